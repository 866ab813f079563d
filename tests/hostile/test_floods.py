"""Small copies of the inputs of tests/bench/hostile.py. Nothing is timed: steps and output are counted."""

import json
import os
import re
import subprocess
import tracemalloc

import pytest

import softgpu
from softgpu.analysis.kernels.rows import rows_of
from softgpu.core.prices import BYTES_PER_WORK_GRANT
from softgpu.reading import demangle
from tests import build
from tests.bench.hostile import LINES, measure
from tests.hostile import floods
from tests.hostile.giants import GIANTS
from tests.hostile.hoards import HOARDS
from tests.hostile.promise import errors_in, run_and_check
from tests.support import COMMAND, run

SIZE, WORK = 1_000_000, 30_000
# What ends each flood. A pattern for the names, then the limit and whose it is; the first that matches holds.
WALK, ONE_IMAGE, ALL_IMAGES = "the walk", "one image", "all images"
ENDINGS = {
    # Their cost follows their size closely enough to need no limit.
    "padding|scan-bare-magics|long-text-with-a-little-unsafe": None,
    "zip-members-sharing-a-range|junk-between-bundles": ("errors", WALK),
    "kernels-below-a-long-name": ("work", ONE_IMAGE),
    "entries-sharing-a-large-object|empty-(sections|notes|maps|arguments)|tiny-(metadata-notes|objects|kernels)"
    "|sections-sharing-a-note|symbols-.*|kernels-.*|short-strings|unsafe-.*|.*arguments.*|damaged-objects"
    "|names-that-expand|readers-then-walk|images-then-.*": ("work", ALL_IMAGES),
    ".*": ("work", WALK),
}


def ending(document):
    """The last limit that was reached, and whose it is."""
    for error in reversed(errors_in(document)):
        if limit := re.search(r"more than the limit (\w+)", error["message"]):
            if error["message"].startswith("the images so far"):
                return limit[1], ALL_IMAGES
            return limit[1], WALK if error in document["errors"] else ONE_IMAGE
    return None


@pytest.mark.parametrize("name", [name for name in floods.FLOODS if not re.search("stall|baseline", name)])
def test_a_flood_runs_into_its_limit(save, name):
    path = save(floods.FLOODS[name](SIZE))
    options = [f"--limit=work={WORK}", "--limit=errors=50", *["--scan"] * name.startswith("scan")]
    results = {command: run_and_check(line, path, *options) for command, line in LINES.items()}
    expected = next(value for pattern, value in ENDINGS.items() if re.fullmatch(pattern, name))
    assert ending(json.loads(results["inspect"].out)) == expected
    assert max(len(result.out) for result in results.values()) < 8 * SIZE


@pytest.mark.parametrize(
    "name", ["entries-sharing-a-large-object", "entries-sharing-a-large-bundle", "sections-sharing-a-bundle"]
)
def test_a_flood_of_shared_bytes_runs_into_the_overlap_limit(save, name):
    result = run(save(floods.FLOODS[name](SIZE)), "--target=gfx900")
    assert ending(result.json) == ("overlap_ratio", WALK)


@pytest.mark.parametrize("name", ["tiny-objects", "readers-then-walk", "kernels-that-break-every-rule"])
def test_a_limit_trips_at_the_same_place_for_any_number_of_jobs(save, name):
    line = [*COMMAND, "lint", save(floods.FLOODS[name](2 * SIZE)), "--format=json", "--limit=work=400000"]
    alone, shared = (subprocess.run([*line, f"-j{n}"], capture_output=True, timeout=120) for n in (1, 3))
    assert b"the limit work=400000" in alone.stdout
    assert (shared.returncode, shared.stdout, shared.stderr) == (3, alone.stdout, alone.stderr)


def test_the_walk_and_the_readers_share_one_budget():
    images, members = floods.tiny_arguments(SIZE), floods.empty_ar_members(SIZE // 3)

    def errors(*parts):
        found = []
        data = build.ar(*(("a", part) for part in parts))
        for image in softgpu.read(data, limits=softgpu.Limits(work=450_000), on_error=found.append):
            found += image.errors
        return [error.code for error in found]

    assert errors(images) == errors(members) == []
    assert errors(images, members) == errors(members, images) == ["LimitExceeded"]


@pytest.mark.parametrize("kernels", [[], [build.kernel()] * 3, None])
def test_a_large_note_is_printed_like_a_small_one(save, monkeypatch, kernels):
    note = build.metadata(*kernels or (), printf=["\xe9\x80\n"], version=[1, 2 if kernels is not None else 9])
    path = save(build.with_note(note))
    whole = run(path)
    monkeypatch.setattr("softgpu.render.inspect.LARGE_BYTES", 0)
    assert json.dumps(run(path).json) == json.dumps(whole.json)


def test_extract_pays_for_each_file(save, tmp_path):
    path, limit = save(floods.sharing(floods.BITCODE, 100)), "--limit=work=20000"
    assert run("ls", path, limit).status == 0
    assert run("extract", path, "-o", tmp_path / "out", limit, "--format=json").codes == ["LimitExceeded"]


def test_lint_pays_for_each_finding(save):
    path, limit = save(floods.kernels_that_break_every_rule(SIZE // 10)), "--limit=work=50000"
    assert run("kernels", path, limit).status == 0
    assert run("lint", path, limit, "--format=json").codes == ["LimitExceeded"]


def test_a_flood_of_errors_ends_at_the_limit(save):
    result = run(save(floods.junk_between_bundles(SIZE)))
    assert result.codes == ["Malformed"] * softgpu.Limits().errors + ["LimitExceeded"]
    assert len(result.err.splitlines()) == 101


def test_references_to_one_key_do_not_repeat_its_entries(save):
    def printed(size):
        return len(
            run(
                "check", save(floods.references_to_one_kpack_key(size)), "--device=gfx1201", "--format=json"
            ).out
        )

    assert printed(2 * SIZE) < 3 * printed(SIZE)


@pytest.mark.parametrize(
    "name", [floods.expanding_name(34), "_Z1f" + "P" * 60_000 + "i"], ids=["bomb", "deep"]
)
def test_a_name_that_would_stop_the_demangler_costs_only_itself(save, name):
    result = run(
        "kernels", save(build.code_object(build.kernel(name), build.kernel("_Z1gi"))), "--format=json"
    )
    assert (result.status, result.json["kernels"][1]["demangled"]) == (0, "g(int)")
    assert len(result.out) < 10 * len(name) + 5000


def test_demangled_text_is_bounded_by_the_mangled(monkeypatch):
    monkeypatch.setattr(demangle, "_SPARE_CHARACTERS", 0)
    names, demangler = [floods.expanding_name(8)] * 1000, demangle.Demangler()
    try:
        results = list(demangler.demangle(names))
    finally:
        demangler.close()
    assert len(results[0]) > 32 * len(names[0])
    assert results[1:] == names[1:]
    assert demangler.failure


@pytest.mark.parametrize("name", GIANTS)
def test_a_hundredth_of_each_giant_is_accepted_with_a_hundredth_of_the_limits(tmp_path, monkeypatch, name):
    monkeypatch.setattr("softgpu.core.prices.BYTES_PER_WORK_GRANT", BYTES_PER_WORK_GRANT // 100)
    GIANTS[name](path := tmp_path / "input", 100)
    scaled = ("work", "note_bytes", "string_bytes", "kernels", "image_memory_bytes", "decompressed_bytes")
    defaults = softgpu.Limits()
    limits = defaults._replace(**{limit: getattr(defaults, limit) // 100 for limit in scaled})
    images = list(softgpu.read(path, limits=defaults if name == "names-of-64-kib" else limits))
    assert {error for image in images for error in image.errors} == set()
    assert all(image.kernels for image in images) and images


@pytest.mark.parametrize("name", HOARDS)
def test_a_hoard_runs_into_the_memory_limit(tmp_path, name):
    HOARDS[name](path := tmp_path / "input", 200)
    result = run("kernels", path, "--limit=image_memory_bytes=2M")
    assert ("the limit image_memory_bytes" in result.err) == (name != "hoard-nested-expansions")


@pytest.mark.parametrize("name", ["code-object-of-1-gib", "note-of-64-mib-in-one-string"])
def test_a_giant_in_a_file_of_8_gib_fits_in_2_gib_of_address_space(tmp_path, name):
    GIANTS[name](path := tmp_path / "input", 1)
    os.truncate(path, 8 << 30)
    result = measure("inspect", path, [])
    path.unlink()
    assert (result.status, result.messages) == (0, "")


@pytest.mark.parametrize("command", ["kernels", "diff", "markdown"])
def test_a_long_argument_fits_in_2_gib_of_address_space(tmp_path, command):
    HOARDS["hoard-one-long-layout"](path := tmp_path / "input", 1)
    os.truncate(path, 160 << 20)
    result = measure(command, path, ["--jobs=1"])
    path.unlink()
    assert not result.has_crashed


def test_kept_layouts_take_no_more_memory_than_their_text():
    kernels = [{".name": "k", ".args": [{".name": str(n).ljust(10_000, "x")}]} for n in range(100)]
    [image] = softgpu.read(build.with_note(build.metadata(*kernels)))
    tracemalloc.start()
    rows = rows_of(image)
    held, _ = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert len(rows) == 100 and held < 2 * 100 * 10_000
