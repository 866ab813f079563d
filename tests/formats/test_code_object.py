import hashlib
import json
import struct

import pytest

from softgpu import read
from tests import build
from tests.comparison import assert_same
from tests.support import FIXTURES, ROOT, fixture, run

LLVM = json.loads((ROOT / "fixtures/llvm.json").read_text())


def image_of(source):
    (image,) = run(source, "--target", "any").json["images"]
    return image


@pytest.mark.parametrize("name", [name for name in LLVM["files"] if name != "note_only_version_2_0.hsaco"])
def test_each_fixture_reads_as_llvm_reads_it(name):
    objects = [image.data for image in read(FIXTURES[name], with_data=True) if image.kind == "code_object"]
    digests = [hashlib.sha256(data).hexdigest()[:16] for data in objects]
    assert sorted(digests) == LLVM["files"][name]
    images = [
        image for image in run(name, "--target", "any").json["images"] if image["kind"] == "code_object"
    ]
    for image, digest in zip(images, digests, strict=True):
        assert_same(image, LLVM["code_objects"][digest])


@pytest.mark.parametrize(
    ("name", "format_name", "arch", "version"),
    [
        ("v2_gfx906.hsaco", "ELF64-amdgpu-hsacobj", "amdgcn", 2),
        ("v3_gfx906.hsaco", "ELF64-amdgpu-hsacobj", "amdgcn", 3),
        ("v4_gfx1201.hsaco", "ELF64-amdgpu-hsacobj", "amdgcn", 4),
        ("v5_gfx1201.hsaco", "ELF64-amdgpu-hsacobj", "amdgcn", 5),
        ("v6_gfx1201.hsaco", "ELF64-amdgpu-hsacobj", "amdgcn", 6),
        ("pal_gfx1201.o", "ELF64-amdgpu", "amdgcn", None),
        ("mesa_gfx1030.o", "ELF64-amdgpu", "amdgcn", None),
        ("r600_cypress.o", "ELF32-amdgpu", "r600", None),
        ("header_only_hsa.elf", "ELF64-amdgpu-hsacobj", "amdgcn", None),
        ("header_only_no_os.elf", "ELF64-amdgpu", None, None),
        ("header_only_big_endian.elf", "ELF64-amdgpu", None, None),
    ],
)
def test_format_architecture_and_version(name, format_name, arch, version):
    image = image_of(name)
    assert [image["elf"][key] for key in ("format", "arch", "code_object_version")] == [
        format_name,
        arch,
        version,
    ]
    assert image["status"] == "ok"


@pytest.mark.parametrize(
    ("name", "target_id", "xnack", "sramecc"),
    [
        ("v6_gfx1201.hsaco", "gfx1201", "unsupported", "unsupported"),
        ("features_gfx942.hsaco", "gfx942:sramecc+:xnack-", "off", "on"),
        ("hand_gfx942.hsaco", "gfx942", "any", "any"),
        ("v6_gfx1250.hsaco", "gfx1250", "any", "any"),
        ("v3_gfx906.hsaco", "gfx906", None, None),
        ("v3_unaligned.hipfb", "gfx906:xnack+", "on", "any"),
        ("note_only_gfx900.hsaco", "gfx900", "any", "unsupported"),
    ],
)
def test_feature_states(name, target_id, xnack, sramecc):
    target = image_of(name)["target"]
    assert (target["id"], target["xnack"], target["sramecc"]) == (target_id, xnack, sramecc)


@pytest.mark.parametrize("name", ["no_symtab.hsaco", "no_sections.hsaco"])
def test_stripping_changes_no_kernel(name):
    assert image_of(name)["kernels"] == image_of("v6_gfx1201.hsaco")["kernels"]


def test_gnu_hash_counts_the_symbols_of_an_object_without_sections():
    kernels = image_of("no_sections_gnu_hash.hsaco")["kernels"]
    assert [(k["name"], k["descriptor"]["group_segment_fixed_size"]) for k in kernels] == [
        ("scale", 0),
        ("flip", 1024),
    ]


def test_the_entry_offset_is_signed():
    descriptor = image_of("negative_entry.hsaco")["kernels"][0]["descriptor"]
    assert descriptor["kernel_code_entry_byte_offset"] < 0
    assert descriptor["entry_address"] == 0x1000  # Where the linker script puts .text.


def test_the_first_note_wins_a_repeated_key():
    image = image_of("two_notes_conflict.hsaco")
    assert [note["content"]["amdhsa.version"] for note in image["notes"]] == [[1, 0], [1, 2]]
    assert image["metadata"] == {
        "amdhsa.version": [1, 0],
        "amdhsa.target": "amdgcn-amd-amdhsa--gfx942:xnack-",
    }


def test_an_object_without_a_note_still_lists_its_descriptors(save):
    result = run(save(build.code_object(build.kernel("a"), notes=[], fields={"lds": 64})))
    (kernel,) = result.json["images"][0]["kernels"]
    assert (kernel["name"], kernel["metadata"], kernel["descriptor"]["group_segment_fixed_size"]) == (
        "a",
        None,
        64,
    )
    assert (result.status, result.codes) == (3, ["NoteNotFound"])


def test_undescribed_descriptors_follow_the_described_kernels(save):
    first, second = build.kernel("first"), build.kernel("second")
    image = image_of(save(build.code_object(first, second, notes=[build.metadata(second)])))
    assert [(k["name"], k["metadata"]) for k in image["kernels"]] == [("second", second), ("first", None)]


@pytest.mark.parametrize(
    ("flags", "word", "value", "expected"),
    [
        (build.GFX1250, "rsrc2", 40 << 1, {"user_sgpr_count": 40}),
        (build.GFX1201, "rsrc2", 40 << 1, {"user_sgpr_count": 8, "enable_dynamic_vgpr": True}),
        (build.GFX906, "rsrc2", 40 << 1, {"user_sgpr_count": 8, "enable_trap_handler": True}),
        (
            build.GFX906,
            "rsrc1",
            1 << 21 | 2 << 12,
            {"enable_dx10_clamp": True, "float_round_mode_32": "minus_infinity"},
        ),
        (build.GFX1201, "rsrc1", 1 << 21 | 1 << 31, {"enable_wg_rr_en": True, "fwd_progress": True}),
        (build.GFX1250, "rsrc1", 1 << 27, {"flat_scratch_is_nv": True}),
        (build.GFX942, "rsrc3", 5 | 1 << 16, {"accum_offset": 5, "tg_split": True}),
        (0x36, "rsrc3", 9, {"shared_vgpr_count": 9}),
        (
            0x41,
            "rsrc3",
            0xFF << 4 | 1 << 31,
            {"inst_pref_size": 63, "trap_on_start": True, "trap_on_end": True, "image_op": True},
        ),
        (build.GFX1201, "rsrc3", 0xFF << 4 | 1 << 13, {"inst_pref_size": 255, "glg_en": True}),
        # gfx1310: the words that clang 23.1's assembler writes for these directives.
        (0x50, "rsrc2", 0x40, {"user_sgpr_count": 32}),
        (0x50, "rsrc3", 0x1CFF0, {"inst_pref_size": 255, "named_bar_cnt": 7}),
        (0x50, "rsrc1", 0x20200000, {"enable_wg_rr_en": True, "wgp_mode": True}),
        (
            build.GFX1250,
            "rsrc3",
            5 << 14 | 3 << 18 | 1 << 21,
            {"named_bar_cnt": 5, "tcp_split": 3, "enable_didt_throttle": True},
        ),
    ],
)
def test_register_bits_mean_what_the_generation_says(save, flags, word, value, expected):
    image = image_of(save(build.code_object(build.kernel(), flags=flags, fields={word: value})))
    fields = image["kernels"][0]["descriptor"][f"compute_pgm_{word}"]
    defaults = (0, "near_even", "flush_src_dst", "x")
    assert {name: found for name, found in fields.items() if found not in defaults} == expected


def test_preload_fields(save):
    image = image_of(save(build.code_object(build.kernel(), fields={"preload": 14 | 300 << 7})))
    assert image["kernels"][0]["descriptor"]["kernarg_preload"] == {"length": 14, "offset": 300}


def test_an_unknown_machine_is_reported_and_read(save):
    result = run(save(build.code_object(build.kernel(), flags=0xF7, fields={"lds": 8})), "--target", "any")
    (image,) = result.json["images"]
    descriptor = image["kernels"][0]["descriptor"]
    assert (result.status, image["target"], image["elf"]["machine"]) == (0, None, 0xF7)
    assert (
        descriptor["group_segment_fixed_size"],
        descriptor["vgprs_allocated"],
        descriptor["compute_pgm_rsrc3"],
    ) == (8, None, {})
    assert "0xf7" in result.err


def test_extended_section_numbering(save):
    filler = [build.Section(".x", build.PROGBITS)] * 0xFF00
    data = build.elf([*filler, build.note_section(build.note(build.metadata(build.kernel("late"))))])
    assert data[60:62] == b"\0\0"
    assert [kernel["name"] for kernel in image_of(save(data))["kernels"]] == ["late"]
    assert (
        len(
            run("ls", save(build.host(fixture("plain.hipfb"), more=filler)), "--format", "json").json[
                "targets"
            ]
        )
        == 2
    )


def test_big_endian_tables_and_notes(save):
    note = build.note(build.metadata(build.kernel("big")), order=">")
    assert image_of(save(build.elf([build.note_section(note)], order=">")))["kernels"][0]["name"] == "big"


def test_v2_notes_and_kernel():
    image = image_of("v2_gfx906.hsaco")
    version, isa, isa_name, yaml = (note["content"] for note in image["notes"])
    assert version == {"major_version": 2, "minor_version": 1}
    assert isa == {
        "major_version": 9,
        "minor_version": 0,
        "stepping": 7,
        "vendor": "AMD",
        "architecture": "AMDGPU",
    }
    assert isa_name == {"isa_name": "amdgcn-amd-amdhsa--gfx907"}
    assert "SymbolName:      'mirror@kd'" in yaml["text"]
    (kernel,) = image["kernels"]
    # k.cl has 64 ints of LDS, and two pointers and an int as arguments.
    assert (
        kernel["name"],
        kernel["descriptor"]["group_segment_fixed_size"],
        kernel["descriptor"]["kernarg_size"],
    ) == ("mirror", 256, 20)
    assert kernel["descriptor"]["amd_kernel_code"]["wavefront_size"] == 6


@pytest.mark.parametrize("flags", [1, 2, 3])
def test_the_documented_v2_flags_are_no_machine_number(save, flags):
    image = image_of(save(build.patched(fixture("v2_gfx906.hsaco"), 48, "<I", flags)))
    assert (image["target"]["id"], image["elf"]["code_object_version"]) == ("gfx906:sramecc-:xnack+", 2)


def test_v1_takes_its_target_from_the_isa_note(save):
    notes = build.note_section(
        build.note(struct.pack("<II", 1, 0), b"AMD", 1),
        build.note(struct.pack("<HHIII", 4, 7, 8, 0, 1) + b"AMD\0AMDGPU", b"AMD", 3),
        build.note(b"??", b"AMD", 4),
        build.note(struct.pack("<II", 0x2E12, 7), b"AMD", 12),
    )
    text = build.Section(".hsatext", build.PROGBITS, flags=0xC00007)
    image = image_of(save(build.elf([notes, text], abi_version=0, flags=0, file_type=1)))
    assert (image["elf"]["code_object_version"], image["target"]["id"]) == (1, "gfx801:xnack+")
    assert image["elf"]["hsa_sections"] == [{"name": ".hsatext", "flags": ["HSA_CODE", "HSA_AGENT"]}]
    assert [note["content"] for note in image["notes"][2:]] == [
        None,
        {"registers": [{"key": 0x2E12, "value": 7}]},
    ]


def test_pal_integer_keys_are_decimal():
    assert image_of("pal_gfx1201.o")["metadata"]["amdpal.pipelines"][0][".registers"]["11776"] == 32768


def sorted_kernel(name, arguments, **keys):
    return dict(sorted(build.kernel(name, args=arguments, **keys).items()))


def test_kernels_with_equal_arguments_do_not_share_them():
    arguments = [{".offset": 0, ".size": 8, ".value_kind": "by_value"}]
    listed = [
        sorted_kernel("a", arguments),
        sorted_kernel("b", arguments, agpr_count=200, cluster_dims=[1, 1, 1]),
    ]
    data = build.code_object(*listed)
    next(read(data)).kernels[0].metadata[".args"][0].clear()
    assert [kernel.metadata for kernel in next(read(data)).kernels] == listed


def test_a_repeated_key_among_sorted_arguments_is_found(save):
    kernel = sorted_kernel("a", [{".offset": 0, ".size": 8, ".sizf": 4, ".value_kind": "by_value"}])
    assert run(save(build.code_object(kernel).replace(b".sizf", b".size"))).codes == ["InvalidMetadata"]


def test_unknown_metadata_keys_are_kept(save):
    kernel = build.kernel(future={"nested": [1.5, None]}, name_2="x")
    image = image_of(save(build.with_note(build.metadata(kernel, later=[1]))))
    assert (image["kernels"][0]["metadata"], image["metadata"]["amdhsa.later"]) == (kernel, [1])


@pytest.mark.parametrize(("properties", "field"), [(1 << 10, 4), (0, 9)])
def test_gfx13_allocates_vgprs_by_wave_size(properties, field):
    """clang 23.1 writes these fields for `.amdhsa_next_free_vgpr 40`."""
    data = build.code_object(build.kernel(), flags=0x50, fields={"rsrc1": field, "properties": properties})
    assert next(read(data)).kernels[0].descriptor.vgprs_allocated == 40


ARGUMENTS = [{".offset": 0, ".size": 8, ".value_kind": "by_value"}]


def sorted_note(*kernels, **keys):
    """With its keys in LLVM's order, which is decoded by a shorter way."""
    return dict(sorted(build.metadata(*kernels, **keys).items()))


@pytest.mark.parametrize("kernel_count", [1, 2])
@pytest.mark.parametrize(
    ("keys", "old", "new", "code"),
    [
        ({}, b".sgpr_count", b".vgpr_count", "InvalidMetadata"),
        ({}, b".vgpr_count\x04", b".vgpr_count\xff", "InvalidMetadata"),
        ({}, b"\xa5.name\xa1k", b"\xa5.name\xa1\xb0", "InvalidMetadata"),
        ({"version": [True, 2]}, b"", b"", "InvalidMetadata"),
        ({"version": [1.0, 2]}, b"", b"", "InvalidMetadata"),
        ({"version": [1, 3]}, b"", b"", "UnsupportedMetadataVersion"),
        ({"target": 5}, b"", b"", "InvalidMetadata"),
        ({"target": "text"}, b"\xa4text", b"\xa4t\xb0xt", "InvalidMetadata"),
    ],
)
def test_a_fault_is_found_in_metadata_of_the_usual_shape(kernel_count, keys, old, new, code):
    kernels = [sorted_kernel(name, ARGUMENTS) for name in "kl"[:kernel_count]]
    data = build.code_object(*kernels, notes=[sorted_note(*kernels, **keys)])
    assert old in data
    assert [error.code for error in next(read(data.replace(old, new))).errors] == [code]


def test_a_printf_format_may_hold_any_bytes():
    data = build.with_note(build.metadata(build.kernel(), printf=["1:1:4:%d ?C"]))
    image = next(read(data.replace(b"%d ?C", b"%d \xb0C")))
    assert (image.errors, image.kernels[0].vgpr_count) == ((), 4)
    assert image.printf_formats[0].text == "%d \\xb0C"


@pytest.mark.parametrize(
    ("entry", "expected"),
    [
        # As clang 22 writes them for OpenCL, and for HIP with -mprintf-kind=buffered.
        ("1:2:4:8:a\\72 %d\t%f\\n", (1, (4, 8), "a: %d\t%f\n", None)),
        ("12:0:hello", (12, (), "hello", None)),
        ("0:0:6ddb397fb7eaf022,a: %d \\n", (0, None, "a: %d \\n", "6ddb397fb7eaf022")),
        ("1:3:4:short", (None, None, "1:3:4:short", None)),
        ("text", (None, None, "text", None)),
    ],
)
def test_printf_formats_are_records(save, entry, expected):
    (record,) = image_of(save(build.with_note(build.metadata(printf=[entry]))))["printf_formats"]
    sizes = record["argument_sizes"]
    assert (
        record["id"],
        sizes if sizes is None else tuple(sizes),
        record["text"],
        record["hash"],
    ) == expected


@pytest.mark.parametrize(
    ("file_type", "kernels", "errors"),
    [(1, [], []), (1, [build.kernel()], ["NoteNotFound"]), (3, [], ["NoteNotFound"])],
)
def test_only_an_unlinked_object_without_kernels_needs_no_note(file_type, kernels, errors):
    (image,) = read(build.code_object(*kernels, notes=[], file_type=file_type, table=build.SYMTAB))
    assert [type(error).__name__ for error in image.errors][:1] == errors
