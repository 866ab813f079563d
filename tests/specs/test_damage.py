"""JavaScript clamps a bad position and cuts a size to 32 bits, so only `valid` stops a damaged file there."""

import struct
import zlib

import pytest

from tests import build
from tests.build import patched
from tests.specs.node import FIXTURES

pytestmark = pytest.mark.slow

# Added to a size, this leaves what the JavaScript runtime reads unchanged.
WRAP = 2**32


def fixture(name):
    return FIXTURES[name].read_bytes()


def wrapped(data, offset):
    return patched(data, offset, "<Q", struct.unpack_from("<Q", data, offset)[0] + WRAP)


OBJECT = build.code_object(build.kernel())
NOTE, SYMBOLS, STRINGS, RODATA = (struct.unpack_from("<Q", OBJECT, 40)[0] + 64 * n for n in (1, 2, 3, 4))
DESCRIPTOR_SYMBOL = struct.unpack_from("<Q", OBJECT, SYMBOLS + 24)[0] + 48
NO_SECTIONS = fixture("no_sections.hsaco")
BUNDLE = build.bundle((build.HIP + "gfx1201", OBJECT))
OFFLOAD = build.offload_v2([("gfx1201", OBJECT)])
DLL, COFF = fixture("win.dll"), fixture("win_a.obj")
KPACK_CONTENTS = {"lib.so#0": {"gfx1201": OBJECT}}


def with_dynamic_tag(tag, new_tag, value):
    """The dynamic entries of this fixture are the only 16-byte records that start with these tags."""
    start = NO_SECTIONS.index(struct.pack("<QQ", 11, 24)) - 16
    place = next(at for at in range(start, len(NO_SECTIONS), 16) if NO_SECTIONS[at] == tag)
    return patched(NO_SECTIONS, place, "<QQ", new_tag, value)


# What is wrong: (spec, data, the row that is opened).
CASES = {
    "not a GPU's ELF": ("AmdgpuCodeObject", build.host(b""), ""),
    "section table offset": ("AmdgpuCodeObject", wrapped(OBJECT, 40), "elf.firstSection"),
    "section header size": ("AmdgpuCodeObject", patched(OBJECT, 58, "<H", 0), "elf.firstSection"),
    "section count": ("AmdgpuCodeObject", patched(OBJECT, 60, "<H", 999), "elf"),
    "section names index": ("AmdgpuCodeObject", patched(OBJECT, 62, "<H", 99), "elf"),
    "section name": ("AmdgpuCodeObject", patched(OBJECT, NOTE, "<I", 9999), "elf.sections.1.name"),
    "section offset": ("ElfObject", wrapped(OBJECT, RODATA + 24), "sections.4.body"),
    "section size": ("ElfObject", wrapped(OBJECT, RODATA + 32), "sections.4.body"),
    "segment table offset": ("ElfObject", wrapped(NO_SECTIONS, 32), "numSegments"),
    "segment header size": ("ElfObject", patched(NO_SECTIONS, 54, "<H", 0), "numSegments"),
    "segment size": ("ElfObject", wrapped(NO_SECTIONS, 64 + 32), "segments.0.body"),
    "unmapped symbol table": ("ElfObject", with_dynamic_tag(6, 6, WRAP), "symbolSearch"),
    "dynamic string size": ("ElfObject", with_dynamic_tag(10, 10, WRAP + 2), "symbolSearch"),
    "no dynamic strings": ("ElfObject", with_dynamic_tag(5, 21, 0), "symbolSearch"),
    "partial symbol": ("ElfObject", patched(OBJECT, SYMBOLS + 32, "<Q", 50), "sections.2.body"),
    "symbol strings index": (
        "ElfObject",
        patched(OBJECT, SYMBOLS + 40, "<I", 99),
        "sections.2",
    ),
    "symbol strings size": ("ElfObject", wrapped(OBJECT, STRINGS + 32), "sections.2"),
    "symbol name": ("ElfObject", patched(OBJECT, DESCRIPTOR_SYMBOL, "<I", 9999), "sections.2.body.symbols.2"),
    "descriptor section": ("AmdgpuCodeObject", patched(OBJECT, DESCRIPTOR_SYMBOL + 6, "<H", 99), "kernels.0"),
    "no extended index": (
        "AmdgpuCodeObject",
        patched(OBJECT, DESCRIPTOR_SYMBOL + 6, "<H", 0xFFFF),
        "kernels.0",
    ),
    "descriptor too high": ("AmdgpuCodeObject", wrapped(OBJECT, DESCRIPTOR_SYMBOL + 8), "kernels.0"),
    "descriptor too low": ("AmdgpuCodeObject", patched(OBJECT, DESCRIPTOR_SYMBOL + 8, "<Q", 0), "kernels.0"),
    "descriptor cut": ("AmdgpuCodeObject", patched(OBJECT, RODATA + 32, "<Q", 63), "kernels.0"),
    "note section size": ("AmdgpuCodeObject", wrapped(OBJECT, NOTE + 32), "noteAreas.0.body"),
    "note owner size": ("AmdgpuCodeObject", patched(OBJECT, 64, "<I", WRAP - 1), "noteAreas.0.body"),
    "note cut": (
        "AmdgpuCodeObject",
        build.elf([build.note_section(build.note({})[:-4])]),
        "noteAreas.0.body",
    ),
    "MessagePack tag": ("MsgpackValue", b"\x91\xc1", ""),
    "MessagePack count": ("MsgpackValue", b"\xdd\xff\xff\xff\xff\0", ""),
    "bundle magic": ("OffloadBundle", b"x" + BUNDLE[1:], ""),
    "entry count": ("OffloadBundle", wrapped(BUNDLE, 24), ""),
    "entry offset": ("OffloadBundle", wrapped(BUNDLE, 32), "entries.0.body"),
    "entry size": ("OffloadBundle", wrapped(BUNDLE, 40), "entries.0.body"),
    "entry ID size": ("OffloadBundle", wrapped(BUNDLE, 48), ""),
    "second bundle cut": ("HipFatBinary", BUNDLE + BUNDLE[:-1], ""),
    "second compressed bundle cut": ("HipFatBinary", BUNDLE + build.ccob(BUNDLE)[:-1], ""),
    "data between bundles": ("HipFatBinary", BUNDLE + b"\0\1\0" + BUNDLE, ""),
    "compressed size": ("CompressedBundle", wrapped(build.ccob(BUNDLE), 8), ""),
    "compression method": ("CompressedBundle", build.ccob(BUNDLE, method=7), ""),
    "expanded size": (
        "CompressedBundle",
        build.ccob(BUNDLE, method=0, stream=zlib.compress(BUNDLE), size=1),
        "bundle",
    ),
    "fat binary size": ("HostBinary", wrapped(build.host(BUNDLE), -128 + 32), "offloadSections.0.body"),
    "offload total size": ("OffloadBinary", wrapped(OFFLOAD, 8), ""),
    "second offload binary cut": ("OffloadBinary", OFFLOAD + OFFLOAD[:-8], ""),
    "offload entry count": ("OffloadBinary", wrapped(OFFLOAD, 24), "binaries.0.entries"),
    "offload string count": ("OffloadBinary", wrapped(OFFLOAD, 48), "binaries.0.entries.0.strings"),
    "offload image size": ("OffloadBinary", wrapped(OFFLOAD, 64), "binaries.0.entries.0.image"),
    "offload key": ("OffloadBinary", wrapped(OFFLOAD, 72), "binaries.0.entries.0.strings.0.key"),
    "offload value size": ("OffloadBinary", wrapped(OFFLOAD, 88), "binaries.0.entries.0.strings.0"),
    "PE header offset": ("PeCoff", patched(DLL, 60, "<I", WRAP - 1), ""),
    "DLL cut": ("PeCoff", DLL[: len(DLL) // 2], "sections"),
    "COFF machine": ("PeCoff", patched(COFF, 0, "<H", 1), ""),
    "COFF section count": ("PeCoff", patched(COFF, 2, "<H", 9999), "numSections"),
    "COFF strings cut": ("PeCoff", COFF[:-1], "sections"),
    "COFF long name": ("PeCoff", patched(COFF, 20, "8s", b"/999999"), "sections.0"),
    "member cut": ("ArArchive", build.ar(("a.o/", OBJECT))[:-2], ""),
    "member size": ("ArArchive", patched(build.ar(("a.o/", b"ab")), 56, "2s", b"xy"), ""),
    "BSD name size": ("ArArchive", build.ar(("#1/20", b"ab")), ""),
    "long name": ("ArArchive", build.ar(("//", b"a.o/\n"), ("/9", b"")), "members.1"),
    "no name table": ("ArArchive", build.ar(("/0", b"")), "members.0"),
    "kpack table offset": ("KpackArchive", wrapped(build.kpack(KPACK_CONTENTS), 8), ""),
    "kpack frames size": ("KpackArchive", build.kpack(KPACK_CONTENTS, zstd_size=WRAP + 8), "frameList"),
    "kpack frame size": ("KpackArchive", patched(build.kpack(KPACK_CONTENTS), 68, "<I", 9999), "frameList"),
    "kpack scheme": ("KpackArchive", build.kpack(KPACK_CONTENTS, compression_scheme=1), ""),
    "kpack blob": (
        "KpackArchive",
        build.kpack({}, "none", blobs=[{"offset": -1, "size": 4}]),
        "blobs.0.body",
    ),
}


@pytest.fixture(scope="module")
def errors(walk, tmp_path_factory):
    folder = tmp_path_factory.mktemp("damaged")
    for name, (_, data, _) in CASES.items():
        (folder / name).write_bytes(data)
    reports = walk(*((spec, folder / name, [], row) for name, (spec, _, row) in CASES.items()))
    return {name: report["errors"] for name, report in zip(CASES, reports, strict=True)}


@pytest.mark.parametrize("name", CASES)
def test_damage_fails_through_valid(errors, name):
    """Only the first error counts: an instance that has failed gives its bad value next time."""
    assert errors[name], "read without an error"
    assert errors[name][0]["name"].startswith("Validation"), errors[name][0]


def test_the_undamaged_inputs_are_sound(walk_bytes):
    members = [OBJECT, NO_SECTIONS, BUNDLE + BUNDLE, build.host(BUNDLE), OFFLOAD + OFFLOAD, DLL, COFF]
    report = walk_bytes("ArArchive", build.ar(*(("m/", data) for data in members)), "members.*.body.kind")
    assert (report["errors"], report["values"]) == ([], [[1, 1, 3, 2, 4, 2, 2]])


def test_a_damaged_entry_leaves_its_table_and_its_siblings_readable(walk_bytes):
    data = wrapped(build.bundle(("a", OBJECT), ("b", OBJECT)), 40)
    report = walk_bytes("OffloadBundle", data, "entries.*.id", "entries.1.body.codeObject.kernels.*.name")
    assert report["values"] == [["a", "b"], ["k"]]
    assert {error["place"].split(".")[1] for error in report["errors"]} == {"0"}
