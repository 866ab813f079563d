"""Bombs, streams that disagree with their headers, and magics where none belongs."""

import zipfile
import zlib

import pytest

from tests import build
from tests.build import HIP, patched, zstd
from tests.hostile.floods import zip_sharing
from tests.support import run

MIB = 1 << 20
CODE = build.code_object(build.kernel())
PLAIN = build.bundle((HIP + "gfx1201", CODE))
METHODS = {0: zlib.compress, 1: zstd.compress}
each_header = pytest.mark.parametrize(("version", "method"), [(v, m) for v in (1, 2, 3) for m in METHODS])


def compressed(plain, version, method, **lies):
    return build.ccob(plain, version=version, method=method, stream=METHODS[method](plain), **lies)


def zip_stating(size, data):
    archive = build.zip_file({"a": data})
    return patched(archive, archive.rindex(b"PK\x01\x02") + 24, "<I", size)


@pytest.mark.slow
@each_header
@pytest.mark.parametrize(
    ("lie", "code"),
    [
        ({"size": len(PLAIN) - 1}, "Malformed"),
        ({"size": len(PLAIN) + 1}, "Malformed"),
        ({"size": 2**32 - 1}, "Malformed"),
        ({"digest": b"12345678"}, "ChecksumMismatch"),
    ],
)
def test_a_header_that_lies_costs_only_its_bundle(examine, version, method, lie, code):
    codes, images = examine(compressed(PLAIN, version, method, **lie) + bytes(7) + PLAIN)
    assert (codes, [image["status"] for image in images]) == ([code], ["ok"])


@each_header
def test_a_bomb_stops_at_its_stated_size(save, version, method):
    result = run(save(compressed(bytes(16 * MIB), version, method, size=100)))
    assert result.codes == ["Malformed"]
    assert "expands past its stated size of 100 bytes" in result.err


def test_a_bomb_that_states_its_size_is_not_started(examine):
    assert examine(build.ccob(PLAIN, size=1 << 40)) == (["LimitExceeded"], [])


@pytest.mark.parametrize(
    "bombs",
    [
        lambda plain: compressed(plain, 3, 0) * 40,
        lambda plain: build.ccob(build.bundle(*[(HIP + "gfx1201", build.ccob(plain))] * 40)),
        lambda plain: build.zip_file({str(n): build.zip_file({"a": plain}) for n in range(40)}),
        lambda plain: build.kpack({str(n): {"gfx1201": plain} for n in range(40)}),
    ],
    ids=["zlib", "zstd in zstd", "zip in zip", "kpack"],
)
def test_small_bombs_share_one_budget(save, bombs):
    result = run("ls", save(bombs(build.bundle() + bytes(MIB))), "--limit", "decompressed_bytes=2M")
    assert result.status == 3
    assert "the limit expansion_ratio=200" in result.err


def test_a_huge_zstd_window_is_refused_before_it_is_allocated(save):
    frame = b"\x28\xb5\x2f\xfd\x00" + bytes([(31 - 10) << 3]) + b"\x01\0\0"
    result = run(save(build.ccob(b"", stream=frame)))
    assert result.codes == ["LimitExceeded"]
    assert f"the zstd window is {2**31}" in result.err


@pytest.mark.parametrize(("size", "code"), [(100, "ChecksumMismatch"), (2**32 - 2, "Malformed")])
def test_a_zip_member_with_the_wrong_size(examine, size, code):
    assert examine(zip_stating(size, CODE)) == ([code], [])


def test_a_zip_member_with_the_wrong_checksum(examine):
    archive = build.zip_file({"a": CODE}, zipfile.ZIP_STORED)
    assert examine(patched(archive, 200, "4s", b"junk")) == (["ChecksumMismatch"], [])


@pytest.mark.parametrize("method", [zipfile.ZIP_BZIP2, zipfile.ZIP_LZMA])
def test_bzip2_and_lzma_zip_members_are_read(examine, method):
    codes, images = examine(build.zip_file({"a": CODE, "empty": b""}, method))
    assert (codes, [image["size"] for image in images]) == ([], [len(CODE)])


def test_zip_members_that_overlap_are_not_expanded(examine):
    assert examine(zip_sharing(CODE, 3)) == (["Malformed"] * 3, [])


def test_an_encrypted_member_costs_only_itself(examine):
    archive = build.zip_file({"open": CODE, "secret": CODE})
    codes, images = examine(patched(archive, archive.rindex(b"PK\x01\x02") + 8, "<H", 1))
    assert (codes, len(images)) == (["Unsupported"], 1)


def test_stored_zip_files_nest_without_counting_as_overlap(save):
    data = CODE.ljust(8 * MIB, b"\0")
    for _ in range(8):
        data = build.zip_file({"a": data}, zipfile.ZIP_STORED)
    assert run("ls", save(data)).status == 0


@pytest.mark.slow
@pytest.mark.parametrize("options", [(), ("--scan",)])
@pytest.mark.parametrize(
    "pack",
    [bytes, lambda plain: build.ccob(plain, version=1, method=0, stream=zlib.compress(plain, 0))],
    ids=["plain", "stored in zlib"],
)
@pytest.mark.parametrize("payload", [b"CCOB", build.BUNDLE_MAGIC, PLAIN, build.ccob(PLAIN)], ids=len)
def test_a_magic_inside_a_payload_starts_no_bundle(examine, options, pack, payload):
    bundle = pack(build.bundle((HIP + "gfx1201", CODE + payload)))
    codes, images = examine(build.host(bundle * 2), *options)
    assert (codes, [image["size"] for image in images]) == ([], [len(CODE + payload)] * 2)


@pytest.mark.slow
@pytest.mark.parametrize("junk", [b"junk", b"\0\0CCOB", b"CCOB", build.BUNDLE_MAGIC[:-1] + b"?"])
def test_junk_between_bundles_is_named_and_stepped_over(examine, junk):
    codes, images = examine(PLAIN + junk + build.ccob(PLAIN))
    assert (codes, len(images)) == (["Unsupported" if b"CCOB" in junk else "Malformed"], 2)
