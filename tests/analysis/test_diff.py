import json

import pytest

from tests import build
from tests.build import HIP, code_object, kernel
from tests.support import ROOT, fixture, run

LEAN, SPILL = "lean_gfx90a.hsaco", "spill_gfx90a.hsaco"
BLEND = "void demo::blend<48>(float volatile*, char, double)"


def diff(*arguments):
    result = run("diff", *arguments, "--format", "json")
    return result.status, result.json


def summary(*arguments):
    status, document = diff(*arguments)
    return status, [(item["demangled"], item["status"]) for item in document["kernels"]]


def baseline(*arguments):
    return run("kernels", *arguments, "--format", "json").out


def library(*objects):
    return build.host(b"".join(build.bundle((HIP + "gfx1201", data)) for data in objects))


@pytest.mark.parametrize(
    "pair", [("libfat.so", "libfat.so"), ("plain.hipfb", "ccob3_zstd.hipfb"), ("libfat.so", "libmixed.so")]
)
def test_order_and_compression_are_no_change(pair):
    status, document = diff(*pair)
    assert (status, document["kernels"], document["targets_added"], document["targets_removed"]) == (
        0,
        [],
        [],
        [],
    )
    assert document["unchanged"] > 0


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be"])
def test_a_baseline_however_it_was_saved(save, encoding):
    text = json.dumps(json.loads(baseline(LEAN, "libfat.so")), indent=4).replace("\n", "\r\n")
    path = save(text.encode(encoding), "baseline.txt")
    both = save(build.zip_file({"a": fixture(LEAN), "b": fixture("libfat.so")}))
    assert summary(path, both) == summary(both, path) == (0, [])


def test_a_baseline_of_the_first_release_still_opens():
    assert summary(ROOT / "tests/saved/kernels-1.json", SPILL) == (1, [(BLEND, "changed")])


def test_a_rebuild_that_spills():
    status, document = diff(LEAN, SPILL)
    (changed,) = document["kernels"]
    assert (status, changed["demangled"], changed["regression"]) == (1, BLEND, True)
    assert {"field": "vgpr_spill_count", "old": 0, "new": 24} in changed["changes"]
    assert BLEND in run("diff", LEAN, SPILL).out
    assert summary(SPILL, LEAN) == (0, [(BLEND, "changed")])


@pytest.mark.parametrize(
    ("options", "status"),
    [
        (["--fail-on", "lds"], 0),
        (["--fail-on", "None"], 0),
        (["--fail-on", "lds,SGPRS"], 1),
        (["--exempt", "*demo::blend<*"], 0),
        (["--exempt", "demo::blend"], 0),
        (["--exempt", "notify"], 1),
        (["--fail-on", "speed"], 2),
    ],
)
def test_what_fails(options, status):
    assert run("diff", LEAN, SPILL, *options).status == status


def test_lower_occupancy_is_a_regression(save):
    old, new = (
        save(code_object(kernel(group_segment_fixed_size=lds), fields={"lds": lds})) for lds in (0, 60000)
    )
    assert (diff(old, new)[0], diff(new, old)[0]) == (1, 0)


def test_kernels_and_targets_come_and_go(save):
    assert summary("two_notes.hsaco", "v6_gfx1201.hsaco") == (1, [("flip", "removed")])
    assert summary("v6_gfx1201.hsaco", "two_notes.hsaco") == (0, [("flip", "added")])
    status, document = diff("plain.hipfb", "v6_gfx1201.hsaco")
    assert (status, document["targets_removed"]) == (1, ["gfx90a:xnack-"])
    assert diff("plain.hipfb", "v6_gfx1201.hsaco", "--target", "gfx1201")[0] == 0
    status, document = diff(save(baseline("no_kernels.hsaco", LEAN).encode()), LEAN)
    assert (status, document["targets_removed"]) == (1, ["gfx1201"])


def test_repeated_names_match_as_multisets(save):
    calm, spilling = code_object(kernel(vgpr_spill_count=0)), code_object(kernel(vgpr_spill_count=5))
    old = save(library(calm, spilling, calm))
    assert summary(old, save(library(spilling, calm, calm))) == (0, [])
    assert summary(old, save(library(spilling, calm))) == (1, [("k", "removed")])
    assert summary(old, save(library(spilling, spilling, calm))) == (1, [("k", "changed")])


def test_the_compilation_units_hash_is_no_change(save):
    old, new = (save(code_object(kernel(f"_ZL1kv.intern.{unit}"))) for unit in ("3f2a", "91bc"))
    assert summary(old, new) == (0, [])


def test_argument_layout(save):
    def with_size(size):
        return save(code_object(kernel(args=[{".offset": 0, ".size": size, ".value_kind": "by_value"}])))

    result = run("diff", with_size(4), with_size(8), "--fail-on", "args")
    assert result.status == 1
    assert "argument 0: by_value of 4 bytes at 0 -> by_value of 8 bytes at 0" in result.out


@pytest.mark.parametrize("filters", [["--target", "gfx1201"], ["--name", "flip"], ["--top", 1], ["--spills"]])
def test_a_filter_is_no_change(save, filters):
    path = save(baseline("libfat.so", *filters).encode())
    assert summary(path, "libfat.so") == summary("libfat.so", path) == (0, [])


def test_a_baseline_of_spills_catches_a_new_one(save):
    assert summary(save(baseline(LEAN, "--spills").encode()), SPILL) == (1, [(BLEND, "added")])
    assert summary(save(baseline(SPILL, "--spills").encode()), LEAN) == (0, [(BLEND, "changed")])


def test_two_targets_of_one_build():
    status, document = diff("plain.hipfb", "--between", "gfx1201", "gfx90a")
    assert {"field": "wavefront_size", "old": 32, "new": 64} in document["kernels"][0]["changes"]
    assert (status, document["targets_removed"]) == (1, [])  # gfx90a has fewer waves.
    assert run("diff", "plain.hipfb", "--between", "gfx1201", "gfx900").status == 2


def test_a_side_that_was_not_read_whole_removes_nothing(save):
    cut = save(fixture("plain.hipfb")[:-100])
    for new in (
        cut,
        save(baseline(cut).encode()),
        "no such file",
        save(b'{"command": "kernels"}'),
        save(b"{ cut"),
    ):
        status, document = diff("libfat.so", new)
        assert (status, document["kernels"], document["targets_removed"], document["complete"]) == (
            3,
            [],
            [],
            False,
        )


def test_another_commands_output_is_no_baseline(save):
    assert "kernels --format json" in run("diff", save(run(LEAN).out.encode()), LEAN).err


def test_markdown_keeps_names_as_text(save):
    name = "a|b <img src=x> `c` [d](e) @f *g*\n# h"
    text = run("diff", save(code_object(kernel(name))), save(code_object()), "--format", "markdown").out
    row = text.splitlines()[-1]
    assert row.count("|") == 5
    assert not any(markup in row for markup in ("<img", "`", "[d]", "@f", "*g*"))
    assert "a&#124;b" in row
