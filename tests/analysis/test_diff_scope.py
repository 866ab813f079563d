"""What `diff` sees beside the kernels' resources, and how it narrows and folds its answer."""

import re

import pytest

import softgpu
from tests import build, oracle
from tests.build import HIP, code_object, kernel
from tests.support import ROOT, run

CASES, SAVED = ROOT / "tests/cases/gates", ROOT / "tests/saved"
PLAIN, GROWN, FLUSH = (CASES / f"{name}.hsaco" for name in ("plain", "grown", "flush"))
# e_flags: the machine, and xnack in bits 8 and 9 and sramecc in bits 10 and 11 (1 any, 2 off, 3 on).
GFX908 = {"gfx908": 0x530, "gfx908:xnack-": 0x630, "gfx908:xnack+": 0x730, "gfx908:sramecc+:xnack-": 0xE30}


def diff(*arguments):
    result = run("diff", *arguments, "--json")
    return result.status, result.json


def gfx908(*targets, spills=0):
    one = kernel(vgpr_spill_count=spills)
    return build.bundle(*((HIP + target, code_object(one, flags=GFX908[target])) for target in targets))


def function_sizes(path):
    rows = re.findall(r"(\d+) FUNC .* (\S+)$", oracle.run("llvm-readelf", "-s", path), re.MULTILINE)
    return {name: int(size) for size, name in rows}


def test_a_callees_growth_and_the_total_are_those_of_llvm():
    old, new = function_sizes(PLAIN), function_sizes(GROWN)
    status, document = diff(PLAIN, GROWN, "--fail-on", "code")
    (heavy,) = document["functions"]
    assert (status, document["kernels"], heavy["demangled"]) == (1, [], "heavy(float volatile*)")
    assert heavy["changes"] == [{"field": "code_size", "old": old[heavy["name"]], "new": new[heavy["name"]]}]
    assert document["code_bytes"] == {"old": sum(old.values()), "new": sum(new.values())}


@pytest.mark.parametrize(
    ("old", "new", "options", "status"),
    [
        (PLAIN, GROWN, [], 0),
        (GROWN, PLAIN, ["--fail-on", "code"], 0),
        (PLAIN, GROWN, ["--fail-on", "code", "--exempt", "heavy"], 0),
        (PLAIN, GROWN, ["--fail-on", "code", "--name", "thin"], 0),
        (PLAIN, GROWN, ["--name", "nothing"], 1),
        (PLAIN, FLUSH, [], 0),
        (PLAIN, FLUSH, ["--fail-on", "modes"], 1),
        (PLAIN, FLUSH, ["--fail-on", "modes", "--device", "MI300X"], 1),
    ],
)
def test_what_fails(old, new, options, status):
    assert diff(old, new, *options)[0] == status


def test_a_baseline_keeps_modes_and_functions(tmp_path):
    policy = tmp_path / "softgpu-ksy.toml"
    policy.write_text('baseline = "kernels.baseline"\nfail-on = ["modes", "code"]')
    assert softgpu.gate(PLAIN, policy=policy, update=True)
    assert (tmp_path / "kernels.baseline").read_text() == (SAVED / "baseline-3.txt").read_text()
    assert softgpu.gate(PLAIN, policy=policy)
    assert [failure.kind for failure in softgpu.gate(FLUSH, policy=policy).failures] == ["modes"]
    assert [failure.name for failure in softgpu.gate(GROWN, policy=policy).failures] == ["_Z5heavyPVf"]


def test_the_json_of_kernels_keeps_modes_and_says_nothing_of_functions(save):
    saved = save(run("kernels", PLAIN, "--json").out.encode())
    assert [diff(saved, new, "--fail-on", "any")[0] for new in (PLAIN, GROWN, FLUSH)] == [0, 0, 1]


@pytest.mark.parametrize(
    ("saved", "unchanged"),
    [
        ("kernels-1-granules-0.1.0.json", "granules.hsaco"),
        ("kernels-1-granules-0.2.0.json", "granules.hsaco"),
        ("baseline-2-granules.txt", "granules.hsaco"),
        ("baseline-2-functions.txt", "flush.hsaco"),
    ],
)
def test_an_unchanged_build_passes_against_what_earlier_releases_saved(saved, unchanged):
    status, document = diff(SAVED / saved, CASES / unchanged, "--fail-on", "any")
    assert (status, document["kernels"], document["functions"], document["unchanged"]) == (0, [], [], 1)


def test_more_lds_still_costs_occupancy_against_an_earlier_release():
    status, document = diff(SAVED / "baseline-2-granules.txt", CASES / "lds.hsaco", "--fail-on", "occupancy")
    fall = {"field": "estimated_occupancy", "old": 3, "new": 2}
    assert (status, fall in document["kernels"][0]["changes"]) == (1, True)


@pytest.mark.parametrize(
    ("old", "new", "lost"),
    [
        (["gfx908:xnack-"], ["gfx908"], []),
        (["gfx908:sramecc+:xnack-"], ["gfx908:xnack-"], []),
        (["gfx908:xnack-", "gfx908:xnack+"], ["gfx908"], []),
        (["gfx908"], ["gfx908:xnack-"], ["gfx908"]),
        (["gfx908:xnack+"], ["gfx908:xnack-"], ["gfx908:xnack+"]),
    ],
)
def test_a_target_is_lost_only_if_a_device_is(save, old, new, lost):
    status, document = diff(save(gfx908(*old)), save(gfx908(*new)))
    assert (status, document["targets_removed"]) == (1 if lost else 0, lost)
    if not lost:
        assert (document["targets_added"], document["unchanged"]) == ([], len(old))


def test_the_kernels_of_a_widened_target_are_compared(save):
    status, document = diff(save(gfx908("gfx908:xnack-")), save(gfx908("gfx908", spills=3)))
    assert (status, document["targets_widened"]) == (1, [{"old": "gfx908:xnack-", "new": "gfx908"}])


def test_a_device_that_lost_its_code_fails_and_others_have_no_say():
    old, new = "plain.hipfb", "v6_gfx1201.hsaco"
    assert diff(old, new, "--device", "MI210,gfx1201")[1]["targets_removed"] == ["gfx90a:xnack-"]
    assert diff(old, new, "--device", "gfx1201")[1]["targets_removed"] == []


def test_lost_targets_come_first_and_a_long_list_is_folded(save):
    def many(spills):
        return code_object(*(kernel(f"k{number}", vgpr_spill_count=spills) for number in range(100)))

    old, new = save(gfx908("gfx908") + build.bundle((HIP + "gfx1201", many(0)))), save(many(1))
    folded, whole = (run("diff", old, new, *more).out.splitlines() for more in ([], ["--all"]))
    assert folded[0] == whole[0] == "- target gfx908 removed [regression]"
    assert [sum(line.startswith("~") for line in lines) for lines in (folded, whole)] == [30, 100]
    assert folded[-2].startswith("... and 70 more, with 70 regressions.")


def test_a_change_of_mode_is_pointed_out_even_where_it_fails_nothing():
    result = run("diff", PLAIN, FLUSH)
    assert (result.status, "The floating-point mode of 1 kernel changed" in result.out) == (0, True)


@pytest.mark.parametrize(("fail_on", "is_remarked"), [("modes", True), ("code", True), ("spills", False)])
def test_what_an_earlier_baseline_cannot_show_is_remarked(fail_on, is_remarked):
    result = run("diff", SAVED / "baseline-2-functions.txt", FLUSH, "--fail-on", fail_on)
    assert (result.status, "the baseline has no" in result.err) == (0, is_remarked)


def test_intels_code_that_earlier_releases_listed_is_no_lost_target(save):
    saved = (SAVED / "baseline-2-functions.txt").read_text().replace("target", "target unknown\ntarget", 1)
    assert diff(save(saved.encode()), FLUSH, "--fail-on", "any")[0] == 0


def test_the_names_of_an_earlier_baseline_match_as_they_did_then():
    """It was saved with `--name thin --name 'hold<150,1024>'`, and the second matched nothing."""
    library = ROOT / "tests/cases/kernels/libtune.so"
    assert diff(SAVED / "kernels-1-names.json", library, "--fail-on", "any")[0] == 0


def test_a_widened_target_is_not_lost_against_what_was_saved_for_a_device(save):
    saved = run("kernels", save(gfx908("gfx908:xnack-")), "--device", "MI100", "--json").out
    status, document = diff(save(saved.encode()), save(gfx908("gfx908")))
    assert (status, document["unchanged"]) == (0, 1)


@pytest.mark.parametrize(
    ("saved", "unchanged"),
    [("kernels-1-modes.json", PLAIN), ("kernels-1-trace.json", ROOT / "tests/cases/kernels/libtune.so")],
)
def test_an_unchanged_build_passes_against_the_json_of_this_release(saved, unchanged):
    assert diff(SAVED / saved, unchanged, "--fail-on", "any")[0] == 0
