import csv
import io
import json

import pytest
from rich.cells import cell_len

from tests import build
from tests.build import code_object, kernel
from tests.support import ROOT, run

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
