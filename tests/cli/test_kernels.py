import csv
import io
import json
import pickle
import re

import msgpack
import pytest
from rich.cells import cell_len

import softgpu
from tests import build, oracle
from tests.build import code_object, kernel
from tests.support import FIXTURES, ROOT, fixture, run

SPILL = "spill_gfx90a.hsaco"
BLEND = "void demo::blend<48>(float volatile*, char, double)"


def kernels(*arguments):
    return run("kernels", *arguments, "--format", "json").json["kernels"]


def names(*arguments):
    return [row["demangled"] for row in kernels(*arguments)]


def test_rows_have_llvms_numbers():
    llvm = json.loads((ROOT / "fixtures/llvm.json").read_text())
    reading = llvm["code_objects"][llvm["files"][SPILL][0]]
    for row, expected in zip(kernels(SPILL), reading["notes"][0]["amdhsa.kernels"], strict=True):
        for key in (
            "name",
            "vgpr_count",
            "agpr_count",
            "sgpr_count",
            "vgpr_spill_count",
            "private_segment_fixed_size",
        ):
            assert str(row[key]) == expected[f".{key}"]
        assert row["code_size"] == reading["functions"][row["name"]][1]
        assert [str(argument["offset"]) for argument in row["args"]] == [
            a[".offset"] for a in expected[".args"]
        ]


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        (["--spills"], [BLEND]),
        (["--hostcall"], ["demo::notify(long*)"]),
        (["--name", "BLEND<48>"], [BLEND]),
        (["--name", "_ZN4demo5"], [BLEND]),
        (["--name", "void*double)"], [BLEND]),
        (["--name", "["], []),
        (["--sort", "kernarg", "--top", 1], ["demo::notify(long*)"]),
        (["--sort", "vgpr_count", "--top", 5000], [BLEND, "demo::notify(long*)"]),
        (["--target", "gfx942"], []),
    ],
)
def test_filters(options, expected):
    assert names(SPILL, *options) == expected


def test_spills_of_either_kind_come_most_first_and_scratch_is_none(save):
    listed = [
        kernel("v", vgpr_spill_count=2),
        kernel("scratch", private_segment_fixed_size=64),
        kernel("s", sgpr_spill_count=9),
    ]
    assert names(save(code_object(*listed)), "--spills") == ["s", "v"]


def test_a_missing_value_shows_as_missing():
    (row,) = kernels("hand_gfx942.hsaco")
    assert [row[key] for key in ("agpr_count", "vgpr_spill_count", "code_size")] == [None] * 3
    assert row["estimated_agpr_count"] == 256  # hand.s has 512 registers and an accum offset of 256.
    assert run("kernels", "hand_gfx942.hsaco").out.splitlines()[1].split()[:5] == [
        "gfx942",
        "512",
        "~256",
        "96",
        "-/-",
    ]


def test_a_v2_kernel_has_the_figures_of_its_header():
    (row,) = kernels("v2_gfx906.hsaco")
    assert [
        row[key] for key in ("group_segment_fixed_size", "kernarg_segment_size", "wavefront_size", "args")
    ] == [256, 20, 64, None]


def test_a_key_in_the_input_cannot_replace_one_of_ours(save):
    (row,) = kernels(save(code_object(kernel(target="gfx900", demangled="x", code_size=1))))
    assert (row["target"], row["demangled"], row["code_size"]) == ("gfx1201", "k", 4)


def test_argument_layout():
    lines = [line.split() for line in run("kernels", SPILL, "--args").out.splitlines()]
    assert lines[3:7] == [
        ["0", "8", "global_buffer", "global"],
        ["8", "1", "by_value"],
        ["9", "7", "(padding)"],
        ["16", "8", "by_value"],
    ]
    assert lines[lines.index(["offset", "size", "hidden", "argument"]) + 1] == [
        "8",
        "4",
        "hidden_block_count_x",
    ]


def test_a_segment_with_no_listed_arguments_is_not_called_padding(save):
    text = run("kernels", save(code_object(kernel(kernarg_segment_size=16))), "--args").out
    assert ("lists no arguments" in text, "padding" in text) == (True, False)


@pytest.mark.parametrize("width", [80, 100, 130])
@pytest.mark.parametrize("name", ["long_name_" * 40, "漢字" * 90])
def test_the_table_fits_the_terminal(save, monkeypatch, width, name):
    monkeypatch.setenv("COLUMNS", str(width))
    text = run("kernels", save(code_object(kernel(name))), "features_gfx942.hsaco").out
    assert max(map(cell_len, text.splitlines())) <= width
    assert name[:10] in text


@pytest.mark.parametrize("name", ["=cmd|' /C calc'!A0", "+1", "-1", "@SUM(1)", " =1"])
def test_a_csv_cell_is_no_formula(save, name):
    (row,) = csv.DictReader(
        io.StringIO(run("kernels", save(code_object(kernel(name))), "--format", "csv").out)
    )
    assert (row["name"], row["vgpr_count"], row["agpr_count"]) == (f"'{name}", "4", "")


def test_a_name_stays_text_in_the_table(save):
    text = run("kernels", save(code_object(kernel("\x1b[31m[bold]\r\nx"))), "--args").out
    assert r"\x1b[31m[bold]\r\nx" in text


def test_a_name_that_defeats_the_demangler_stays_mangled(save):
    doubling = "_Z1f1a" + "".join(
        f"1bIS{n}_S{n}_E" for n in ["", *"13579BDFHJLNPRTVXZ", "11", "13", "15", "17", "19", "1B", "1D"]
    )
    hostile = [doubling, "_Z1f" + "P" * 60_000 + "i", "_Z1f" + "P" * 500_000 + "i", "_Zinvalid", "_Z1f\0v"]
    path = save(build.with_note(build.metadata(*map(kernel, ["_Z1av", *hostile, "_Z1bi"]))))
    first, *middle, last = names(path)
    assert (first, last) == ("a()", "b(int)")
    assert [middle[0], *middle[2:]] == [hostile[0], *hostile[2:]]
    assert middle[1] in (hostile[1], f"f(int{'*' * 60_000})")


@pytest.mark.parametrize("pattern", ["demo::*", "DEMO::blend<*>", "*::blend", "void demo::*"])
def test_a_pattern_needs_neither_return_type_nor_parameters(pattern):
    assert BLEND in names(SPILL, "--name", pattern)


def test_a_pattern_for_one_namespace_leaves_out_another():
    assert names(SPILL, "--name", "emo::*") == []


def test_instances_of_a_long_template_stay_apart_on_a_terminal(save, monkeypatch):
    filler = "17a_very_long_trait" * 5
    mangled = [f"_ZN5outer4gemmI{filler}Li{m}E{filler}Li{n}EEEvv" for m in (16, 32, 64) for n in (1, 2, 4, 8)]
    monkeypatch.setenv("COLUMNS", "120")
    lines = run("kernels", save(code_object(*map(kernel, mangled)))).out.splitlines()[1:13]
    assert len(set(lines)) == 12
    assert all("gemm" in line and len(line) <= 120 for line in lines)


@pytest.mark.parametrize("columns", [None, "100"])
def test_several_files_are_told_apart(save, monkeypatch, columns):
    if columns:
        monkeypatch.setenv("COLUMNS", columns)
    paths = [save(code_object(kernel()), f"{size}/matmul.hsaco") for size in ("large", "small")]
    assert re.findall(r"\S*matmul\S*", run("kernels", *paths).out) == [
        "large/matmul.hsaco",
        "small/matmul.hsaco",
    ]
    assert "matmul" not in run("kernels", paths[0]).out


def test_scratch_lists_the_most_first(save):
    sizes = {"none": 0, "little": 4, "much": 64}
    listed = [kernel(name, private_segment_fixed_size=size) for name, size in sizes.items()]
    path = save(code_object(*listed, kernel("recursive", uses_dynamic_stack=True)))
    assert names(path, "--scratch") == ["much", "little", "recursive"]


def test_templates_are_summed(save):
    mangled = ["_ZN1a1fILi1EEEvv", "_ZN1a1fILi2EEEvv", "_ZN12_GLOBAL__N_11gEi"]
    path = save(code_object(*map(kernel, mangled)))
    assert run("kernels", path, "--by", "template", "--format", "json").json["templates"] == [
        {"name": "a::f", "kernels": 2, "spilling": 0, "code_size": 8},
        {"name": "(anonymous namespace)::g", "kernels": 1, "spilling": 0, "code_size": 4},
    ]
    assert run("kernels", path, "--by", "template", "--top", "1").out.split()[4:] == ["2", "0", "8", "a::f"]


def test_a_device_gets_only_the_code_that_it_would_load(save):
    entries = [
        (build.HIP + "gfx12-generic", fixture("generic_gfx12.hsaco")),
        (build.HIP + "gfx1201", code_object(kernel())),
    ]
    path = save(build.bundle(*entries))
    assert {row["target"] for row in kernels(path, "--device", "gfx1201")} == {"gfx1201"}
    assert {row["target"] for row in kernels(path, "--device", "gfx1200")} == {"gfx12-generic"}
    result = run("kernels", path, "--device", "gfx90a")
    assert (result.status, result.out, "would load none" in result.err) == (1, "", True)


# gfx1201 in WGP mode has 128 KiB of LDS for 4 SIMDs. Four groups of 4 waves fit beside 32 KiB each.
TRITON = {"name": "k", "shared": 32768, "num_warps": 4}
LAUNCHED = {"dynamic_lds": 32768, "block_size": 128, "estimated_occupancy": 4, "static_occupancy": 16}


def launch_of(*arguments):
    result = run("kernels", *arguments, "--format", "json")
    assert result.status == 0
    return {key: result.json["kernels"][0][key] for key in LAUNCHED}


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_triton_figures_come_from_the_file_beside_the_object(save, encoding):
    files = {
        "k.json": json.dumps(TRITON).encode(encoding),
        "k.hsaco": code_object(kernel(), fields={"rsrc1": 1 << 29}),
    }
    paths = [save(data, f"cache/{name}") for name, data in files.items()]
    for inputs in ([paths[0].parent], paths, paths[::-1], [save(build.zip_file(files))]):
        assert launch_of(*inputs) == LAUNCHED
    assert launch_of(paths[1])["dynamic_lds"] is None
    assert launch_of(paths[1], "--dynamic-lds", "32K", "--block-size", "16x8") == LAUNCHED
    assert launch_of(*paths, "--dynamic-lds", "0")["estimated_occupancy"] == 16


@pytest.mark.parametrize("content", [TRITON | {"name": "other"}, TRITON | {"shared": -1}, ["num_warps"]])
def test_another_json_file_is_not_taken_for_tritons(save, content):
    save(json.dumps(content).encode(), "cache/k.json")
    assert launch_of(save(code_object(kernel()), "cache/k.hsaco").parent)["dynamic_lds"] is None


@pytest.mark.parametrize(
    ("option", "limiter"), [("--block-size=512", "workgroup"), ("--dynamic-lds=65537", "lds")]
)
def test_a_launch_that_cannot_start_has_no_waves(save, option, limiter):
    (row,) = kernels(save(code_object(kernel(max_flat_workgroup_size=256))), option)
    assert (row["estimated_occupancy"], row["occupancy_limiter"]) == (0, limiter)


def test_rows_beyond_memory_are_sorted_on_disk(save, monkeypatch):
    counts = [(number * 37) % 101 for number in range(300)]
    path = save(code_object(*(kernel(f"k{number}", vgpr_count=count) for number, count in enumerate(counts))))
    monkeypatch.setattr("softgpu.core.spill.MEMORY_BYTES", 20_000)
    assert names(path, "--sort", "vgprs") == [f"k{n}" for n in sorted(range(300), key=lambda n: -counts[n])]


def test_a_list_of_block_sizes_is_not_taken_for_a_shape():
    result = run("kernels", SPILL, "--block-size", "64,128")
    assert (result.status, "16x16" in result.err) == (2, True)


def test_spills_says_when_the_counts_are_only_unstated():
    assert "spill counts are not stated for 1 kernel" in run("kernels", "hand_gfx942.hsaco", "--spills").err
    assert "not stated" not in run("kernels", SPILL, "--spills").err


def test_rows_that_would_look_equal_show_their_bundle(save):
    def library(*names):
        bundles = (build.bundle((build.HIP + "gfx1201", code_object(kernel(name)))) for name in names)
        return save(build.host(b"".join(build.padded(bundle, 4096) for bundle in bundles)))

    lines = run("kernels", library("k", "other", "k")).out.splitlines()[:4]
    assert [line.split()[-2:] for line in lines] == [
        ["BUNDLE", "KERNEL"],
        ["0", "k"],
        ["1", "other"],
        ["2", "k"],
    ]
    assert "BUNDLE" not in run("kernels", library("k", "other")).out


def test_a_row_holds_no_raw_bytes_and_keeps_its_released_attributes():
    """pandas makes a column of each field of a named tuple."""
    row = softgpu.kernels(FIXTURES[SPILL], name="blend").kernels[0]
    assert not any(isinstance(value, bytes) for value in row)
    assert [argument.offset for argument in row.argument_list] == [0, 8, 16]
    assert row.arguments == tuple(row.argument_list)
    assert msgpack.unpackb(row.args) == [argument.metadata for argument in row.arguments]
    assert {row} == {pickle.loads(pickle.dumps(row))}


# Sizes in words of 4 bytes. Neither a label nor the next kernel's lack of a type may move an end.
UNSIZED = """
.text
.globl first, second, third
.type first,@function
first: .fill 10, 4
label: .fill 6, 4
.type helper,@function
helper: .fill 48, 4
.type second,@function
second: .fill 64, 4
third: .fill 5, 4
.rodata
"""


@pytest.mark.slow
@pytest.mark.parametrize("is_linked", [True, False])
def test_code_without_a_size_reaches_the_next_function_or_the_sections_end(tmp_path, is_linked):
    descriptors = "".join(
        f".p2align 6\n.amdhsa_kernel {name}\n.amdhsa_next_free_vgpr 21\n.amdhsa_next_free_sgpr 8\n"
        ".amdhsa_group_segment_fixed_size 512\n.end_amdhsa_kernel\n"
        for name in ("first", "second", "third")
    )
    path = tmp_path / "k.o"
    assembler = ["-triple=amdgcn-amd-amdhsa", "-mcpu=gfx906", "-filetype=obj", "-o", path]
    oracle.run("llvm-mc", *assembler, input=UNSIZED + descriptors)
    if is_linked:
        oracle.run("ld.lld", "-shared", path, "-o", path := tmp_path / "k.co")
    rows = kernels(path, "--sort", "code")
    assert [(row["name"], row["code_size"], row["estimated_code_size"]) for row in rows] == [
        ("second", None, 256),
        ("first", None, 64),
        ("third", None, 20),
    ]
    # It has no metadata either, so the other figures are the descriptor's.
    titles, cells = map(str.split, run("kernels", path, "--name", "first").out.splitlines()[:2])
    shown = dict(zip(titles, cells, strict=True))
    assert [shown[title] for title in ("VGPR", "LDS", "WAVE", "CODE")] == ["~24", "512", "64", "~64"]
