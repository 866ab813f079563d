"""Small copies of the inputs of tests/bench/hostile.py. Nothing is timed: steps and output are counted."""

import json
import os
import re
import subprocess
import tracemalloc

import pytest

import softgpu
from softgpu.analysis.kernels.rows import rows_of
from softgpu.reading import demangle
from tests import build
from tests.bench.hostile import FLOODS, LINES, measure, with_little_to_start_with
from tests.hostile import floods
from tests.hostile.giants import GIANTS
from tests.hostile.hoards import HOARDS
from tests.hostile.promise import errors_in, run_and_check
from tests.support import COMMAND, run

SIZE = 1_000_000
BINARY_FLOODS = [name for name in FLOODS if not re.search("stall|baseline", name)]
# The floods that ask for more than their size earns, by the last limit that they reach. The cost of every
# other flood follows from its size, so it is read to its end.
ENDINGS = {
    "overlap_ratio": [
        "entries-sharing-an-object",
        "entries-sharing-a-large-object",
        "sections-sharing-a-bundle",
        "entries-sharing-a-large-bundle",
        "pack-entries-that-share-a-range",
        "database-pages-that-repeat",
    ],
    "work": [
        "entries-sharing-bundles",
        "sections-sharing-a-note",
        "symbols-sharing-a-name",
        "symbols-sharing-a-long-name",
        "empty-gzip-streams",
        "empty-bzip2-streams",
        "empty-zstd-streams",
        "skippable-frames-in-bundles",
        "empty-bundles",
        "scan-near-elf-headers",
        "scan-near-bundles",
        "scan-near-compressed-bundles",
        "data-sections-that-overlap",
        "lto-constants-at-every-bit",
    ],
    "errors": [
        "zip-members-sharing-a-range",
        "errors-below-a-long-name",
        "junk-between-bundles",
        "damaged-tar-headers",
    ],
    "expansion_ratio": ["sparse-runs", "deep-paths-in-a-layer"],
}
# No flood may make a command print more than this many times its size.
MOST_GROWTH = 200


def last_limit(document):
    limits = re.findall(r"more than the limit (\w+)", " ".join(e["message"] for e in errors_in(document)))
    return limits[-1] if limits else None


@pytest.fixture
def run_on_flood(save, monkeypatch):
    little_work = with_little_to_start_with(monkeypatch.setattr)

    def run_commands(name, size, commands):
        path = save(FLOODS[name](size))
        options = [
            little_work,
            "--limit=errors=10",
            "--limit=decompressed_bytes=4M",
            *["--scan"] * name.startswith("scan"),
        ]
        results = [run_and_check(LINES[command], path, *options) for command in commands]
        # The report's page has a fixed part, and the smallest flood of some kinds is larger than was asked.
        assert max(len(result.out) for result in results) < MOST_GROWTH * max(size, path.stat().st_size)
        return results

    return run_commands


@pytest.mark.slow
@pytest.mark.parametrize("name", BINARY_FLOODS)
def test_a_flood_is_read_or_meets_its_limit(run_on_flood, name):
    (result,) = run_on_flood(name, SIZE // 10, ["parts"])
    expected = next((limit for limit, names in ENDINGS.items() if name in names), None)
    assert last_limit(json.loads(result.out)) == expected


@pytest.mark.slow
@pytest.mark.parametrize("name", BINARY_FLOODS)
def test_every_kind_of_command_takes_a_flood(run_on_flood, name):
    run_on_flood(name, SIZE // 100, ["text", "table", "doctor", "diff", "gate", "extract", "report"])


@pytest.mark.slow
@pytest.mark.parametrize("name", ["sections-sharing-a-note", "entries-sharing-an-object"])
def test_a_limit_trips_at_the_same_place_for_any_number_of_jobs(save, name):
    line = [*COMMAND, "lint", save(FLOODS[name](SIZE // 2)), "--format=json", "--limit=work=30000"]
    alone, shared = (subprocess.run([*line, f"-j{n}"], capture_output=True, timeout=120) for n in (1, 3))
    assert b"the limit work=30000" in alone.stdout
    assert (shared.returncode, shared.stdout, shared.stderr) == (3, alone.stdout, alone.stderr)


def test_an_image_reads_alike_whatever_came_before_it():
    costly, sound = floods.sections_sharing_a_note(1), build.code_object(build.kernel())
    images = softgpu.read(build.ar(*[("a", costly)] * 3, ("b", sound)))
    assert [image.status for image in images] == ["error", "error", "error", "ok"]


@pytest.mark.parametrize("kernels", [[], [build.kernel()] * 3, None])
def test_a_large_note_is_printed_like_a_small_one(save, monkeypatch, kernels):
    note = build.metadata(*kernels or (), printf=["\xe9\x80\n"], version=[1, 2 if kernels is not None else 9])
    path = save(build.with_note(note))
    whole = run(path)
    monkeypatch.setattr("softgpu.render.inspect.LARGE_BYTES", 0)
    assert json.dumps(run(path).json) == json.dumps(whole.json)


def test_a_flood_of_errors_ends_at_the_limit(save):
    result = run(save(floods.junk_between_bundles(SIZE // 10)))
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


@pytest.mark.slow
@pytest.mark.parametrize("name", GIANTS)
def test_a_hundredth_of_each_giant_is_accepted_with_a_hundredth_of_the_limits(tmp_path, monkeypatch, name):
    with_little_to_start_with(monkeypatch.setattr)
    GIANTS[name](path := tmp_path / "input", 100)
    scaled = ["work", "note_bytes", "string_bytes", "kernels", "decompressed_bytes", "directory_bytes"]
    scaled += ["image_memory_bytes", "container_memory_bytes"]
    defaults = softgpu.Limits()
    limits = defaults._replace(**{limit: getattr(defaults, limit) // 100 for limit in scaled})
    images = list(softgpu.read(path, limits=defaults if name == "names-of-64-kib" else limits))
    assert {error for image in images for error in image.errors} == set()
    assert all(image.kernels for image in images) and images


@pytest.mark.slow
@pytest.mark.parametrize("name", HOARDS)
def test_a_hoard_runs_into_the_memory_limit(tmp_path, name):
    HOARDS[name](path := tmp_path / "input", 200)
    result = run("kernels", path, "--limit=image_memory_bytes=2M")
    assert ("the limit image_memory_bytes" in result.err) == (name != "hoard-nested-expansions")


@pytest.mark.slow
@pytest.mark.parametrize("name", ["code-object-of-1-gib", "note-of-64-mib-in-one-string"])
def test_a_giant_in_a_file_of_8_gib_fits_in_2_gib_of_address_space(tmp_path, name):
    GIANTS[name](path := tmp_path / "input", 1)
    os.truncate(path, 8 << 30)
    result = measure("inspect", path, [])
    path.unlink()
    assert (result.status, result.messages) == (0, "")


@pytest.mark.slow
@pytest.mark.parametrize("command", ["kernels", "diff"])
def test_a_long_argument_fits_in_2_gib_of_address_space(tmp_path, command):
    HOARDS["hoard-one-long-layout"](path := tmp_path / "input", 1)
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
