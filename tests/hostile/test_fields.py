"""Counts, offsets and sizes that lie, and containers that hold themselves."""

import struct

import pytest

from tests import build
from tests.build import HIP, Section, patched
from tests.hostile.floods import BITCODE, sharing
from tests.support import fixture

CODE = build.code_object(build.kernel())
ID = HIP + "gfx1201"
OFFLOAD = build.offload_v2([("gfx1201", CODE)])
E_PHOFF, E_SHOFF, E_PHENTSIZE, E_SHENTSIZE, E_SHNUM, E_SHSTRNDX = 32, 40, 54, 58, 60, 62
SECTION_TABLE = struct.unpack_from("<Q", CODE, E_SHOFF)[0]
HUGE_32 = (2**31, 2**32 - 1)
HUGE_64 = (2**32 - 1, 2**32, 2**63, 2**64 - 1)
REFUSALS = {"Truncated", "Malformed", "LimitExceeded"}


def in_section(index, field_offset, layout, value):
    return patched(CODE, SECTION_TABLE + 64 * index + field_offset, layout, value)


FIELDS_64 = {
    "bundle count": lambda n: build.bundle_table([], count=n),
    "entry offset": lambda n: build.bundle_table([(n, 8, ID)]) + CODE,
    "entry size": lambda n: build.bundle_table([(100, n, ID)]) + CODE,
    "entry offset and size that wrap": lambda n: build.bundle_table([(n, 2**64 - n + 100, ID)]) + CODE,
    "entry ID length": lambda n: patched(build.bundle((ID, CODE)), 48, "<Q", n),
    "compressed total size": lambda n: patched(build.ccob(build.bundle()), 8, "<Q", n),
    "uncompressed size": lambda n: build.ccob(build.bundle(), size=n),
    "e_shoff": lambda n: patched(CODE, E_SHOFF, "<Q", n),
    "e_phoff": lambda n: patched(fixture("no_sections.hsaco"), E_PHOFF, "<Q", n),
    "extended section count": lambda n: patched(in_section(0, 32, "<Q", n), E_SHNUM, "<H", 0),
    "note section offset": lambda n: in_section(1, 24, "<Q", n),
    "symbol table size": lambda n: in_section(2, 32, "<Q", n),
    "string table size": lambda n: in_section(3, 32, "<Q", n),
    "descriptor section address": lambda n: in_section(4, 16, "<Q", n),
    "host section size": lambda n: build.host(b"", more=[Section(".hip_fatbin", build.PROGBITS, size=n)]),
    "offload size": lambda n: patched(OFFLOAD, 8, "<Q", n),
    "offload entry offset": lambda n: patched(OFFLOAD, 16, "<Q", n),
    "offload entry count": lambda n: patched(OFFLOAD, 24, "<Q", n),
    "offload string count": lambda n: patched(OFFLOAD, 48, "<Q", n),
    "offload image size": lambda n: patched(OFFLOAD, 64, "<Q", n),
    "offload key offset": lambda n: patched(OFFLOAD, 72, "<Q", n),
    "kpack table offset": lambda n: patched(build.kpack({}), 8, "<Q", n),
    "kpack area size": lambda n: build.kpack({"k": {"gfx1201": CODE}}, zstd_size=n),
    "kpack blob": lambda n: build.kpack({"k": {"gfx1201": CODE}}, "none", blobs=[{"offset": n, "size": n}]),
}
ZIP = build.zip_file({"a": CODE})
FIELDS_32 = {
    "note owner length": lambda n: patched(CODE, 64, "<I", n),
    "note size": lambda n: patched(CODE, 68, "<I", n),
    "symbol table link": lambda n: in_section(2, 40, "<I", n),
    "MessagePack map count": lambda n: build.with_note(b"\xdf" + struct.pack(">I", n)),
    "MessagePack string length": lambda n: build.with_note(b"\x81\xdb" + struct.pack(">I", n)),
    "kpack frame count": lambda n: patched(build.kpack({"k": {"gfx1201": CODE}}), 64, "<I", n),
    "ar member size": lambda n: patched(build.ar(("a", CODE)), 56, "10s", b"%-10d" % n),
    "ar name length": lambda n: build.ar((f"#1/{n}", CODE)),
    "ar name offset": lambda n: build.ar(("//", b"a/\n"), (f"/{n}", CODE)),
    "COFF symbol count": lambda n: patched(fixture("win_rdc.obj"), 12, "<I", n),
    "zip member size": lambda n: patched(ZIP, ZIP.rindex(b"PK\x01\x02") + 20, "<I", n),
    "zip member offset": lambda n: patched(ZIP, ZIP.rindex(b"PK\x01\x02") + 42, "<I", n),
    "zip directory size": lambda n: patched(ZIP, len(ZIP) - 10, "<I", n),
    "zip directory offset": lambda n: patched(ZIP, len(ZIP) - 6, "<I", n),
}


@pytest.mark.slow
@pytest.mark.parametrize("field", [*FIELDS_64, *FIELDS_32])
def test_a_huge_value_is_a_coded_error(examine, field):
    for value in HUGE_64 if field in FIELDS_64 else HUGE_32:
        codes, _ = examine((FIELDS_64 | FIELDS_32)[field](value))
        assert codes, value
        assert set(codes) <= ({"InvalidMetadata"} if "MessagePack" in field else REFUSALS), value


ZERO_SIZES = {
    "e_shentsize": patched(CODE, E_SHENTSIZE, "<H", 0),
    "e_phentsize": patched(fixture("no_sections.hsaco"), E_PHENTSIZE, "<H", 0),
    "sh_entsize": in_section(2, 56, "<Q", 0),
    "offload binary": patched(OFFLOAD, 8, "<Q", 0),
    "offload entry": patched(fixture("two_images.offload"), 24, "<Q", 0),
    "compressed bundle": patched(build.ccob(build.bundle()), 8, "<Q", 0),
}


@pytest.mark.parametrize("field", ZERO_SIZES)
def test_a_size_of_zero_is_no_endless_loop(examine, field):
    assert set(examine(ZERO_SIZES[field])[0]) == {"Malformed"}


@pytest.mark.parametrize(
    "data",
    [
        build.bundle_table([(0, 56 + len(ID), ID)]),
        patched(OFFLOAD, 56, "<QQ", 0, len(OFFLOAD)),
        build.kpack({"k": {"gfx1201": CODE}}, "none", blobs=[{"offset": 0, "size": len(CODE)}]),
        build.host(b"", more=[Section(".hip_fatbin", build.PROGBITS, offset=0, size=200)]),
    ],
    ids=["bundle", "offload binary", "kpack", "host"],
)
def test_a_container_cannot_hold_itself(examine, data):
    assert examine(data) == (["Malformed"], [])


WRAPPERS = {
    "bundle": lambda data: build.bundle((ID, data)),
    "compressed bundle": lambda data: build.ccob(build.bundle((ID, data))),
    "offload binary": lambda data: build.offload_v2([("gfx1201", data)]),
    "kpack": lambda data: build.kpack({"k": {"gfx1201": data}}),
    "ar": lambda data: build.ar(("a", data)),
    "zip": lambda data: build.zip_file({"a": data}),
}


@pytest.mark.slow
@pytest.mark.parametrize("kind", WRAPPERS)
@pytest.mark.parametrize(("depth", "codes", "images"), [(8, [], 1), (400, ["LimitExceeded"], 0)])
def test_nesting(examine, kind, depth, codes, images):
    data = CODE
    for _ in range(depth):
        data = WRAPPERS[kind](data)
    found_codes, found_images = examine(data)
    assert (found_codes, len(found_images)) == (codes, images)


def test_a_few_entries_may_share_a_range(examine):
    codes, images = examine(sharing(BITCODE, 3))
    assert (codes, [image["kind"] for image in images]) == ([], ["bitcode"] * 3)
