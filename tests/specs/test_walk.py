"""Sound files in the JavaScript debug build, with every instance opened as the Web IDE would."""

import io
import json
import lzma
import random
import struct

import msgpack
import pytest
from kaitaistruct import KaitaiStream
from softgpu.generated.amdgpu_kernel_descriptor import AmdgpuKernelDescriptor

from tests import build
from tests.oracle import as_text
from tests.specs.node import FIXTURES, ROOT, SPEC_IDS, class_name, types_of

pytestmark = pytest.mark.slow

LLVM = json.loads((ROOT / "fixtures/llvm.json").read_text())
CODE_OBJECTS = [name for name in LLVM["files"] if FIXTURES[name].parent.name == "amd-code-object"]
GFX1201_OBJECT = FIXTURES["v6_gfx1201.hsaco"].read_bytes()
BUNDLE = build.bundle((build.HIP + "gfx1201", GFX1201_OBJECT))
SPECS_WALKED_ELSEWHERE = {"aks2_pack", "hsa_code_object", "llvm_bitcode", "pe_imports", "rpm_package"}
# No fixture has these; the tests below build them.
BUILT_TYPES = {
    "BigobjHeader",
    "CoffBase64Digit",
    "ElfWordTable",
    "HsailNote",
    "PalRegister",
    "PalRegistersNote",
}


def llvm_reading(name):
    return LLVM["code_objects"][LLVM["files"][name][0]]


@pytest.fixture(scope="module")
def reports(walk):
    jobs = [("GpuBinary", path, []) for path in FIXTURES.values()]
    return dict(zip(FIXTURES, walk(*jobs), strict=True))


@pytest.fixture
def select(walk_bytes):
    def run(spec_class, data, *paths):
        report = walk_bytes(spec_class, data, *paths)
        assert report["errors"] == []
        return report["values"]

    return run


def test_every_instance_of_every_fixture_opens(reports):
    assert {name: report["errors"] for name, report in reports.items() if report["errors"]} == {}


def test_fixtures_reach_every_type(reports):
    reached = {name for report in reports.values() for name in report["types"]}
    spec_ids = set(SPEC_IDS) - SPECS_WALKED_ELSEWHERE
    assert {class_name(name) for spec_id in spec_ids for name in types_of(spec_id)} - reached <= BUILT_TYPES


def test_every_code_object_that_llvm_finds_is_reached_unless_zstd_hides_it(reports):
    missed = [name for name in LLVM["files"] if "AmdgpuCodeObject" not in reports[name]["types"]]
    assert sorted(missed) == ["ccob1_zstd.hipfb", "ccob2_zstd.hipfb", "ccob3_zstd.hipfb"]


def test_kernels_and_descriptors_are_what_llvm_reads(walk):
    directives = {
        "group_segment_fixed_size": "groupSegmentFixedSize",
        "private_segment_fixed_size": "privateSegmentFixedSize",
        "kernarg_size": "kernargSize",
        "float_denorm_mode_32": "computePgmRsrc1.floatDenormMode32",
        "workgroup_processor_mode": "computePgmRsrc1.wgpMode",
        "system_sgpr_workgroup_id_x": "computePgmRsrc2.enableSgprWorkgroupIdX",
        "system_vgpr_workitem_id": "computePgmRsrc2.enableVgprWorkitemId",
        "inst_pref_size": "computePgmRsrc3.instPrefSize",
        "wavefront_size32": "kernelCodeProperties.enableWavefrontSize32",
    }
    names = [name for name in CODE_OBJECTS if llvm_reading(name)["functions"]]
    fields = ["name", "entryAddress", *(f"descriptor.{path}" for path in directives.values())]
    jobs = [
        ("AmdgpuCodeObject", FIXTURES[name], [f"kernels.*.{field}" for field in fields]) for name in names
    ]
    assert jobs
    for name, report in zip(names, walk(*jobs), strict=True):
        reading, rows = llvm_reading(name), list(zip(*report["values"], strict=True))
        assert sorted(row[:2] for row in rows) == sorted((k, v[0]) for k, v in reading["functions"].items())
        for kernel, _, *values in rows:
            expected = reading["descriptors"].get(kernel, {})
            for directive, value in zip(directives, values, strict=True):
                assert value == expected.get(directive, value), (name, kernel, directive)


def test_a_kernels_code_is_the_function_that_llvm_finds(walk):
    names = [name for name in CODE_OBJECTS if llvm_reading(name)["functions"]]
    jobs = [("AmdgpuCodeObject", FIXTURES[name], ["kernels.*.name", "kernels.*.code"]) for name in names]
    for name, report in zip(names, walk(*jobs), strict=True):
        sizes = {kernel: len(code or []) for kernel, code in zip(*report["values"], strict=True)}
        assert sizes == {kernel: size for kernel, (_, size) in llvm_reading(name)["functions"].items()}, name


@pytest.mark.parametrize("name", ["v2_gfx906.hsaco", "v3_gfx906.hsaco"])
def test_a_kernels_code_ends_with_s_endpgm(select, name):
    (codes,) = select("AmdgpuCodeObject", FIXTURES[name].read_bytes(), "kernels.*.code")
    assert {bytes(code[-4:]) for code in codes} == {struct.pack("<I", 0xBF810000)}


def test_each_metadata_note_appears_once_with_llvms_keys(walk):
    names = [name for name in CODE_OBJECTS if llvm_reading(name)["notes"]]
    paths = ["noteAreas.*.body.notes.*.body.entries.*.key.text"]
    assert "no_sections.hsaco" in names
    for name, report in zip(
        names, walk(*(("AmdgpuCodeObject", FIXTURES[n], paths) for n in names)), strict=True
    ):
        found = [sorted(keys) for area in report["values"][0] for keys in area if keys]
        assert found == [sorted(note) for note in llvm_reading(name)["notes"]], name


def test_bit_fields_are_the_same_as_in_python_for_every_generation(walk, tmp_path):
    machines = {0: 0, 60: 0x20, 90: 0x2C, 91: 0x3F, 100: 0x36, 110: 0x41, 120: 0x4E, 125: 0x49, 130: 0x50}
    words = dict(
        zip(("rsrc1", "rsrc2", "rsrc3"), struct.unpack("<3I", random.Random(1).randbytes(12)), strict=True)
    )
    jobs, expected = [], []
    for generation, machine in machines.items():
        file = tmp_path / str(generation)
        file.write_bytes(build.code_object(build.kernel(), fields=words, flags=machine))
        descriptor = AmdgpuKernelDescriptor(
            generation, KaitaiStream(io.BytesIO(build.descriptor(0, **words)))
        )
        values = {
            f"kernels.0.descriptor.computePgm{word.capitalize()}.{name[0]}{class_name(name)[1:]}": value
            for word in words
            for name, value in vars(getattr(descriptor, f"compute_pgm_{word}")).items()
            if name[0] != "_"
        }
        jobs.append(("AmdgpuCodeObject", file, list(values)))
        expected.append(list(values.values()))
    assert [report["values"] for report in walk(*jobs)] == expected


@pytest.mark.parametrize(
    ("name", "kernels"), [("no_sections.hsaco", ["scale"]), ("no_sections_gnu_hash.hsaco", ["flip", "scale"])]
)
def test_kernels_are_found_without_section_headers(select, name, kernels):
    assert sorted(*select("AmdgpuCodeObject", FIXTURES[name].read_bytes(), "kernels.*.name")) == kernels


def test_extended_section_numbering(select):
    """The count, the index of the names and a symbol's section are each stored in their second place."""
    data = build.elf(
        [
            build.Section(
                ".symtab", build.SYMTAB, bytes(24) + build.symbol(1, build.OBJECT, 0xFFFF, 0, 64), link=2
            ),
            build.Section(".strtab", build.STRTAB, b"\0k.kd\0"),
            build.Section(".symtab_shndx", 18, struct.pack("<II", 0, 4), link=1),
            build.Section(".rodata", build.PROGBITS, build.descriptor(0, lds=512)),
        ]
    )
    first_section = len(data) - 6 * 64
    data = build.patched(build.patched(data, 60, "<HH", 0, 0xFFFF), first_section + 32, "<QI", 6, 5)
    paths = ("elf.numSections", "elf.sections.4.name", "kernels.*.descriptor.groupSegmentFixedSize")
    assert select("AmdgpuCodeObject", data, *paths) == [6, ".rodata", [512]]


def test_notes_of_several_sections_and_owners(select):
    older = build.note_section(
        build.note(struct.pack(">IIBBB", 1, 0, 1, 1, 2), b"AMD", 2, ">"),
        build.note(struct.pack(">II", 0x2C0A, 7), b"AMD", 12, ">"),
    )
    foreign = build.note_section(build.note(b"\xc1", b"GNU", 32, ">"))
    data = build.elf([older, build.Section(".text", build.PROGBITS), foreign], order=">")
    paths = (
        "0.body.notes.0.body.hsailMajorVersion",
        "0.body.notes.1.body.registers.*.key",
        "1.body.notes.0.body",
    )
    assert select("AmdgpuCodeObject", data, *(f"noteAreas.{path}" for path in paths)) == [1, [0x2C0A], [0xC1]]


@pytest.mark.parametrize("gap", [0, 1, 5000])
def test_bundles_follow_each_other_at_any_distance(select, gap):
    parts = [BUNDLE, build.ccob(BUNDLE), build.bundle(), build.ccob(BUNDLE, version=2), BUNDLE]
    starts = [sum(len(part) + gap for part in parts[:index]) for index in range(len(parts))]
    data = b"".join(part + bytes(gap) for part in parts)
    assert select("HipFatBinary", data, "bundles.*.offset") == [starts]


@pytest.mark.parametrize("name", [b"/4", b"//AAAAAE"])
def test_bigobj_with_a_long_section_name(select, name):
    class_id = bytes.fromhex("c7a1bad1eebaa94baf20faf66aa4dcb8")
    header = struct.pack("<4sHHI16s16xIII", b"\0\0\xff\xff", 2, 0x8664, 0, class_id, 1, 96 + len(BUNDLE), 1)
    section = struct.pack("<8sIIII16x", name, 0, 0, len(BUNDLE), 96)
    data = header + section + BUNDLE + bytes(20) + struct.pack("<I", 16) + b".hip_fatbin\0"
    path = "content.offloadSections.0.body.bundles.0.plain.entries.0.body.codeObject.kernels.*.name"
    assert select("GpuBinary", data, path) == [["scale"]]


@pytest.mark.parametrize(
    ("name", "members"),
    [
        ("gnu.a", ["/", "//", "fat_a.o", "member_with_a_long_name.o", "rdc_a.o"]),
        ("bsd.a", ["__.SYMDEF", "fat_a.o", "member_with_a_long_name.o"]),
        ("thin.a", ["/", "//", "fat_a.o", "fat_b.o"]),
        ("coff.lib", ["/", "/", "//", "t_member_with_a_long_name.obj", "win_a.obj"]),
    ],
)
def test_archive_member_names(select, name, members):
    assert sorted(*select("ArArchive", FIXTURES[name].read_bytes(), "members.*.name")) == members


def test_offload_binary_strings(walk):
    paths = ["binaries.*.entries.*.strings.*.value"]
    jobs = [
        ("OffloadBinary", FIXTURES[name], paths) for name in ("two_images.offload", "two_images_v2.offload")
    ]
    for report in walk(*jobs):
        values = {value for binary in report["values"][0] for entry in binary for value in entry}
        assert values - {""} == {"amdgcn-amd-amdhsa", "gfx1201", "gfx942:sramecc+:xnack-"}


def test_messagepack_values_of_every_width(select):
    edges = [2**bits + step for bits in (5, 7, 8, 15, 16, 31, 32, 52) for step in (-1, 0, 1)]
    negative = [-edge for edge in edges if edge <= 2**31]  # The runtime misreads lower ones.
    scalars = [
        0,
        True,
        False,
        *edges,
        *negative,
        *("é" * n for n in (0, 15, 16, 128, 2**15)),
    ]
    others = [
        (None, "nil"),
        ([1, 2], "[1, 2]"),
        ({".args": [], ".name": "k"}, "map for k"),
        *((bytes(n), f"{n} bytes") for n in (0, 256, 2**16)),
        *((msgpack.ExtType(1, bytes(n)), f"{n} bytes") for n in (1, 2, 3, 4, 8, 16, 256, 2**16)),
        *(([0] * n, f"array of {n}") for n in (0, 15, 16)),
        *((dict.fromkeys(range(n)), f"map of {n}") for n in (0, 15, 16)),
    ]
    data = msgpack.packb([1.5, *scalars, *(value for value, _ in others)])
    real, summaries = select("MsgpackValue", data, "items.0.real", "items.*.summary")
    assert (real, summaries[1:]) == (1.5, as_text(scalars) + [summary for _, summary in others])


@pytest.mark.parametrize("field", ["/0", "/0             /", "/0:68", "/0:68          /"])
def test_long_name_offsets_as_gnu_ar_writes_them_in_thin_archives(select, field):
    data = build.ar(("//", b"name_of_15_long/\n"), (field, b""))
    assert select("ArArchive", data, "members.1.name") == ["name_of_15_long"]


@pytest.mark.parametrize("machine", [0x8664, 0xAA64, 0xA641, 0xA64E, 0x14C])
def test_coff_objects_of_every_machine(select, machine):
    data = build.patched(FIXTURES["win_a.obj"].read_bytes(), 0, "<H", machine)
    assert select("GpuBinary", data, "images.1.kernels.*.name") == [["scale"]]


def test_images_run_through_every_section_and_skip_the_empty_ones(select):
    offload = build.offload_v2([("gfx1201", GFX1201_OBJECT), ("gfx942", GFX1201_OBJECT)])
    sections = [
        build.Section(".hipFatBinSegment", build.PROGBITS, bytes(24)),
        build.Section(".hip_fatbin", build.PROGBITS, build.bundle() + BUNDLE + build.ccob(BUNDLE, method=1)),
        build.Section(".hip_fatbin", build.PROGBITS),
        build.Section(".llvm.offloading.relocatable", build.PROGBITS, offload),
    ]
    data = build.patched(build.elf(sections), 18, "<H", 62)
    hint = "zstd. To expand it, run: softgpu-ksy extract FILE -o DIR"
    labels = ["empty", build.HIP + "gfx1201", hint, "gfx1201", "gfx942"]
    assert select("GpuBinary", data, "images.*.label") == [labels]
    summaries = [f"bundle 2: {hint}", f"binary 0: gfx942, {len(GFX1201_OBJECT)} bytes"]
    assert select("GpuBinary", data, "images.2.summary", "images.4.summary") == summaries


def test_an_aotriton_pack_says_how_to_expand_it(select):
    data = struct.pack("<4s3I", b"AKS2", 0, 0, 0) + lzma.compress(b"")
    hint = "xz. To expand it, run: softgpu-ksy extract FILE -o DIR"
    assert select("GpuBinary", data, "images.*.label") == [[hint]]


def test_a_descriptor_opened_by_itself_has_the_shared_fields_in_their_places(select):
    """The Web IDE leaves the parameter undefined."""
    data = build.descriptor(0, lds=512, rsrc1=1 << 24, rsrc2=1 << 7 | 5 << 1)
    paths = (
        "computePgmRsrc1.bulky",
        "computePgmRsrc2.userSgprCount",
        "computePgmRsrc2.enableSgprWorkgroupIdX",
    )
    assert select("AmdgpuKernelDescriptor", data, "groupSegmentFixedSize", *paths) == [512, True, 5, True]
