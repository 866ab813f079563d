"""Hostile names and directories, and a machine that fails while the tool runs."""

import os
import resource
import subprocess
import sys

import pytest

import softgpu
from tests import build
from tests.hostile import floods
from tests.support import COMMAND, fixture, run

CODE = build.code_object(build.kernel())
NAMES = [
    "../../escape",
    "/absolute",
    "a/../../b",
    "..",
    "C:\\windows\\con",
    "bell\x07\x1b[2J\n",
    "-rf",
    "n" * 999,
]
HANG_SECONDS = 120


def in_process(*arguments, program=None, **options):
    start = [sys.executable, program] if program else COMMAND
    return subprocess.run(
        [*start, *arguments], capture_output=True, text=True, timeout=HANG_SECONDS, **options
    )


@pytest.mark.slow
@pytest.mark.parametrize(
    "archive",
    [
        build.zip_file(dict.fromkeys(NAMES, CODE)),
        build.ar(*((f"#1/{len(name)}", name.encode() + CODE) for name in NAMES)),
        build.bundle(*((name, CODE) for name in NAMES)),
        build.kpack({name: {name: CODE} for name in NAMES}),
    ],
    ids=["zip", "ar", "bundle", "kpack"],
)
def test_no_name_leads_out_of_the_output_folder(examine, save, tmp_path, archive):
    assert examine(archive)[0] == []
    path, folder = save(archive), tmp_path / "a" / "b" / "out"
    before = set(tmp_path.rglob("*"))
    assert run("extract", path, "-o", folder).status == 0
    written = [file for file in set(tmp_path.rglob("*")) - before if file.is_file()]
    assert [(file.parent, file.read_bytes()) for file in written] == [(folder, CODE)] * len(NAMES)
    assert all(file.name.isprintable() and file.name[0] not in ".-" for file in written)


def test_extract_does_not_write_through_a_link(save, tmp_path):
    path, folder, victim = save(CODE), tmp_path / "out", save(b"precious")
    run("extract", path, "-o", folder)
    (output,) = folder.iterdir()
    output.unlink()
    output.symlink_to(victim)
    assert run("extract", path, "-o", folder).status == 3
    assert run("extract", path, "-o", folder, "--force").status == 0
    assert (victim.read_bytes(), output.read_bytes()) == (b"precious", CODE)


def test_a_path_inside_a_file_is_never_opened(save, tmp_path):
    save(CODE, "member.o")
    program = """import sys, softgpu
sys.addaudithook(lambda event, arguments: event == "open" and print(arguments[0]))
print([error.code for image in softgpu.read(sys.argv[1]) for error in image.errors])"""
    archive = save(b"!<thin>\n" + build.ar(("member.o/", b""))[8:], "thin.a")
    output = in_process(archive, program=save(program.encode())).stdout
    assert "thin.a" in output and "member.o" not in output
    assert output.endswith("['ExternalCode']\n")


def test_links_pipes_and_devices_in_a_directory_are_passed_over(save, tmp_path):
    save(CODE, "outside")
    folder = save(CODE, "folder/code").parent
    for name, target in {"self": ".", "a": "b", "b": "a", "out": "../outside", "device": os.devnull}.items():
        (folder / name).symlink_to(target)
    os.mkfifo(folder / "pipe")
    result = in_process("ls", folder, "--by", "image")
    assert (result.returncode, len(result.stderr.splitlines())) == (0, 1)
    assert "1 symbolic link leads out" in result.stderr
    assert [str(folder / "code") in line for line in result.stdout.splitlines()[1:]] == [True]


def test_a_named_device_or_link_loop_is_a_coded_error(tmp_path):
    (tmp_path / "loop").symlink_to("loop")
    result = in_process("ls", os.devnull, tmp_path / "loop")
    assert result.returncode == 3
    assert [line.split(": ")[1] for line in result.stderr.splitlines()] == ["Io", "Io"]


def test_a_file_name_that_is_not_text(save):
    folder = save(CODE, os.fsdecode(b"folder/\xff\x1b")).parent
    assert run(folder).json["images"][0]["location"]["file"].endswith("\\xff\x1b")


@pytest.mark.parametrize("call", ["open", "scandir"])
def test_what_is_unreadable_costs_only_itself(save, monkeypatch, call):
    """The refusal is injected, since no permission stops root."""
    save(CODE, "folder/locked/code")
    folder, real = save(CODE, "folder/sound").parent, getattr(os, call)

    def refusing(path, *arguments):
        if "folder/locked" in os.fspath(path):
            raise PermissionError(13, "Permission denied")
        return real(path, *arguments)

    with monkeypatch.context() as patch:
        patch.setattr(os, call, refusing)
        result = run(folder)
    assert (result.status, result.codes, len(result.json["images"])) == (3, ["Io"], 1)


@pytest.mark.parametrize("name", ["libfat.so", "gnu.a", "plain.hipfb"])
def test_a_file_that_shrinks_while_it_is_read(save, name):
    path, errors = save(fixture(name)), []
    images = softgpu.read(path, on_error=errors.append)
    assert next(images).status == "ok"
    os.truncate(path, 100)
    errors += [error for image in list(images) for error in image.errors]
    assert errors
    assert all(error.code == "Io" and "the file shrank" in error.message for error in errors)


def _fill_the_disk():
    resource.setrlimit(resource.RLIMIT_FSIZE, (len(CODE) + 1, len(CODE) + 1))


def test_a_full_disk_leaves_no_partial_file(save, tmp_path):
    path = save(build.ar(("large", CODE + bytes(100_000)), ("small", CODE)))
    result = in_process("extract", path, "-o", tmp_path / "out", preexec_fn=_fill_the_disk)
    assert result.returncode == 3
    assert "Io: " in result.stderr and "cannot write the file" in result.stderr
    assert [file.read_bytes() for file in (tmp_path / "out").iterdir()] == [CODE]


def test_a_full_temporary_folder(save):
    result = in_process("ls", save(build.ccob(build.bundle() + bytes(40 << 20))), preexec_fn=_fill_the_disk)
    assert result.returncode == 3
    assert "cannot write a temporary file (TMPDIR chooses the folder)" in result.stderr


def test_a_full_disk_under_standard_output(save, tmp_path):
    with (tmp_path / "output").open("wb") as output:
        result = subprocess.run(
            [*COMMAND, save(floods.tiny_objects(50_000))],
            stdout=output,
            stderr=subprocess.PIPE,
            preexec_fn=_fill_the_disk,
            timeout=HANG_SECONDS,
        )
    assert (result.returncode, result.stderr) == (
        3,
        b"softgpu-ksy: Io: cannot write the output: File too large\n",
    )


DYING_WORKERS = """import os, signal, softgpu.cli, softgpu.reading.pipeline

def die(*_):
    os.kill(os.getpid(), signal.SIGKILL)

softgpu.reading.pipeline._read_batch = die
if __name__ == "__main__":
    softgpu.cli.main()
"""


@pytest.mark.slow
def test_a_worker_that_dies_changes_nothing_in_the_answer(save):
    path = save(floods.tiny_objects(400_000))
    result = in_process(path, "--jobs=2", program=save(DYING_WORKERS.encode()))
    assert (result.returncode, result.stdout) == (0, run(path, "--jobs=1").out)
    assert "a worker process died" in result.stderr
