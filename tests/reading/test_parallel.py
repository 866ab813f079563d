"""Worker processes and expanding threads change nothing in an answer, and end with their parent."""

import gzip
import multiprocessing
import os
import random
import signal
import subprocess
import sys
import threading

import pytest

import softgpu
from softgpu.core.region import spool
from softgpu.reading.reader import Reader
from softgpu.reading.request import Request
from softgpu.reading.workers import Worker
from tests import build
from tests import build_packages as pack
from tests.build import HIP, zstd
from tests.hostile import floods
from tests.support import run

MIB = 1 << 20
CODE = build.code_object(*(build.kernel(f"k{n}") for n in range(100)))
PLAIN = build.bundle((HIP + "gfx1201", CODE), ("host-x86_64", bytes(MIB)))
NOISE = random.Random(1).randbytes(300_000)


def with_large_window(plain):
    compressor = zstd.ZstdCompressor(options={zstd.CompressionParameter.window_log: 28})
    return build.ccob(plain, stream=compressor.compress(plain) + compressor.flush())


BUNDLES = [build.ccob(PLAIN), build.ccob(PLAIN, digest=b"12345678"), with_large_window(PLAIN), PLAIN]
WHEEL = build.zip_file(
    {
        "noise": NOISE,
        "lib.so": build.host(b"".join(BUNDLES * 4)),
        "small": b"text",
        "plain.tar": pack.tar({"a": PLAIN, "b": NOISE}),
        "packed.gz": gzip.compress(PLAIN + bytes(MIB), 0),
        "left-out": PLAIN,
        "last": PLAIN,
    }
)


@pytest.mark.parametrize(
    "limits",
    [
        (),
        ("decompressed_bytes=7M", "expansion_ratio=0"),
        ("work=200",),
        ("errors=2",),
        ("zstd_window_bytes=200M",),
    ],
    ids=" ".join,
)
@pytest.mark.parametrize("command", ["ls", "kernels"])
def test_expanding_ahead_changes_nothing(save, command, limits):
    line = (
        command,
        save(WHEEL),
        "--format=json",
        "--exclude=left-out",
        *(f"--limit={limit}" for limit in limits),
    )
    alone, threads = run(*line, "--jobs=1"), threading.active_count()
    assert ("LimitExceeded" in alone.err) == bool(limits)
    assert run(*line, "--jobs=3") == alone
    assert threading.active_count() == threads


def test_threads_do_the_expanding(monkeypatch):
    threads = set()

    def noting(*arguments, **options):
        threads.add(threading.current_thread())
        return spool(*arguments, **options)

    monkeypatch.setattr("softgpu.core.stream.spool", noting)
    softgpu.ls(build.ccob(PLAIN) * 5, jobs=2)
    assert threads and threading.current_thread() not in threads


def test_threads_expand_the_files_of_a_folder(monkeypatch, tmp_path):
    threads = []

    def noting(*arguments, **options):
        threads.append(threading.current_thread())
        return spool(*arguments, **options)

    for number in range(20):
        (tmp_path / f"{number}.co").write_bytes(build.ccob(PLAIN))
        (tmp_path / f"{number}.dat").write_bytes(b"a catalogue")
    monkeypatch.setattr("softgpu.core.stream.spool", noting)
    assert softgpu.ls(tmp_path, jobs=2).outcome.images == 20
    assert len(threads) == 20 and threading.current_thread() not in threads


@pytest.mark.parametrize("command", [["ls", "--by=bundle"], ["check", "--device=gfx1201,gfx900"]])
def test_beginning_files_early_changes_nothing(tmp_path, command):
    sound = build.ccob(PLAIN)
    named_like_one = pack.tar({sound[:5].decode(): PLAIN})
    files = [*BUNDLES, sound * 2, sound[:-9], sound[:10], build.ccob(PLAIN, version=1), named_like_one, b""]
    for number, data in enumerate(files):
        (tmp_path / str(number)).write_bytes(data)
    line = (*command, tmp_path, "--format=json", "--exclude=3")
    alone = run(*line, "--jobs=1")
    assert sorted(alone.codes) == ["ChecksumMismatch", "Truncated", "Truncated"]
    assert run(*line, "--jobs=3") == alone


@pytest.mark.parametrize("jobs", [1, 2])
def test_a_file_that_is_passed_over_is_never_expanded(tmp_path, jobs):
    damaged = build.ccob(PLAIN, digest=b"12345678")
    (tmp_path / "a.co").write_bytes(damaged)
    (tmp_path / "b.tar").write_bytes(pack.tar({"b.co": damaged}))
    (tmp_path / "c.whl").write_bytes(build.zip_file({"c.co": damaged}))
    request = Request(passes_over=lambda location: str(location).endswith(".co"))

    def read(path):
        return list(Reader([path], softgpu.Limits(), jobs=jobs).read(request, str))

    assert [(item.size, item.is_passed_over) for item in read(tmp_path)] == [(len(damaged), True)] * 3
    assert [item.error.code for item in read(tmp_path / "a.co")] == ["ChecksumMismatch"]


def test_a_system_that_allows_no_threads(monkeypatch):
    def refuse(_):
        raise RuntimeError("can't start new thread")

    monkeypatch.setattr(threading.Thread, "start", refuse)
    assert softgpu.ls(build.ccob(PLAIN) * 5, jobs=2) == softgpu.ls(build.ccob(PLAIN) * 5)


def test_a_member_of_no_interest_is_never_kept(monkeypatch):
    sizes = []

    def noting(*arguments, **options):
        sizes.append((region := spool(*arguments, **options)).size)
        return region

    monkeypatch.setattr("softgpu.core.stream.spool", noting)
    inner = gzip.compress(pack.tar({"noise": NOISE, "noise.gz": gzip.compress(NOISE), "a": CODE}))
    assert len(list(softgpu.read(zstd.compress(pack.tar({"layer": inner}))))) == 1
    assert (
        len(list(softgpu.read(build.zip_file({"noise": NOISE, "t": pack.tar({"n": NOISE, "a": CODE})})))) == 1
    )
    assert sizes == [len(CODE)] * 2


def _first_bytes(region):
    return region.peek(0, 5)


def test_a_worker_can_open_expanded_data():
    region = spool([b"start", NOISE], size=1 << 40).slice(1, 100, "a part").portable()
    worker = Worker(_first_bytes, int)
    try:
        worker.send(region)
        assert worker.receive() == b"tart" + NOISE[:1]
    finally:
        worker.stop()


def _count_images(data):
    return len(list(softgpu.read(data, jobs=2)))


def test_jobs_inside_a_pool_are_done_in_place():
    with multiprocessing.Pool(1) as pool:
        assert pool.apply(_count_images, [PLAIN * 20]) == 20


BUSY_WORKERS = """import os, softgpu.cli, softgpu.reading.pipeline

def spin(*_):
    os.write(2, b"%d\\n" % os.getpid())
    while True:
        pass

softgpu.reading.pipeline._read_batch = spin
if __name__ == "__main__":
    softgpu.cli.main()
"""


@pytest.mark.slow
@pytest.mark.parametrize("ending", [signal.SIGTERM, signal.SIGKILL])
def test_workers_end_with_their_parent(save, ending):
    line = [
        sys.executable,
        save(BUSY_WORKERS.encode()),
        "lint",
        save(floods.tiny_objects(400_000)),
        "--jobs=2",
    ]
    parent = subprocess.Popen(line, stdout=subprocess.PIPE, stderr=subprocess.PIPE)
    workers = [int(parent.stderr.readline()) for _ in range(2)]
    parent.send_signal(ending)
    try:
        # Standard error ends only when every process that has it has ended.
        parent.communicate(timeout=30)
    except subprocess.TimeoutExpired:
        for worker in workers:
            os.kill(worker, signal.SIGKILL)
        raise
    assert parent.returncode in (-ending, 128 + ending)
