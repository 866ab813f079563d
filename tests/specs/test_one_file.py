"""generated/web-ide/gpu_binary.ksy, against the separate specs and the Python tool."""

import json

import pytest

from tests import build
from tests.corpus.files import corpus_path
from tests.specs.node import FIXTURES, HERE, run_node
from tests.specs.reach import images_in_python, why_out_of_reach

pytestmark = pytest.mark.slow

OBJECT = FIXTURES["v6_gfx1201.hsaco"].read_bytes()
HOST, GPU = ("host-x86_64-unknown-linux-gnu-", b""), (build.HIP + "gfx1201", OBJECT)
ZSTD = 1
BUILT = {
    "hosts anywhere": build.bundle(HOST, GPU) + build.bundle(HOST) + build.bundle(GPU, HOST),
    "padded version 1": build.ccob(build.bundle(GPU), method=ZSTD, version=1) + bytes(100),
    "too large": build.ccob(build.bundle((GPU[0], OBJECT + bytes(2**25))), method=ZSTD),
}
WITH_ZSTD = ["ccob1_zstd.hipfb", "ccob2_zstd.hipfb", "ccob3_zstd.hipfb", "demo_gfx1201.kpack", "libmixed.so"]
HINT = "zstd. To expand it, run: softgpu-ksy extract FILE -o DIR"


def read_all(parsers, paths):
    result = run_node(HERE / "one_file.mjs", parsers, input=json.dumps(list(map(str, paths))))
    assert result.returncode == 0, result.stderr
    return json.loads(result.stdout)


@pytest.fixture(scope="module")
def reports(debug_parsers, tmp_path_factory):
    folder = tmp_path_factory.mktemp("built")
    for name, data in BUILT.items():
        (folder / name).write_bytes(data)
    paths = FIXTURES | {name: folder / name for name in BUILT}
    return dict(zip(paths, read_all(debug_parsers, paths.values()), strict=True))


def labels(rows):
    return [row["label"] for row in rows]


def code_objects_in_rows(rows):
    return [(row["size"], sorted(row["kernels"])) for row in rows if row["kernels"] is not None]


def code_objects_in_tool(images):
    return [
        (image["size"], sorted([row["name"], row["descriptor"]["entry_address"]] for row in image["kernels"]))
        for image in images
    ]


def test_every_value_of_every_fixture_equals_that_of_the_separate_specs(reports):
    assert {name: report["differences"] for name, report in reports.items() if report["differences"]} == {}


def test_the_routine_changes_only_files_with_zstd(reports):
    changed = [name for name in FIXTURES if reports[name]["with_routine"] != reports[name]["without_routine"]]
    assert sorted(changed) == WITH_ZSTD


def test_with_the_routine_zstd_gives_what_the_tool_finds(reports):
    found = images_in_python([FIXTURES[name] for name in WITH_ZSTD])
    for path, images in found.items():
        assert "zstd or xz" in {why_out_of_reach(path, image) for image in images}
        assert code_objects_in_rows(reports[path.name]["with_routine"]) == code_objects_in_tool(images), path


def test_without_the_routine_a_row_says_what_to_do(reports):
    assert labels(reports["ccob3_zstd.hipfb"]["without_routine"]) == [
        f"bundle 0: {HINT}, or paste zstd.js into the console (docs/guides/look-at-the-bytes.md)"
    ]


def test_a_bundle_too_large_for_the_decoder_is_left_alone(reports):
    assert labels(reports["too large"]["with_routine"]) == [f"bundle 0: {HINT}"]


def test_padding_after_a_version_1_bundle_is_not_taken_for_zstd(reports):
    assert [row["size"] for row in reports["padded version 1"]["with_routine"]] == [len(OBJECT)]


def test_rows_give_bundle_and_size_and_leave_out_hosts(reports):
    assert labels(reports["hosts anywhere"]["without_routine"]) == [
        f"bundle {number}: {GPU[0]}, {len(OBJECT)} bytes" for number in (0, 2)
    ]


def test_a_real_library_with_zstd_shows_its_kernels(debug_parsers):
    path = corpus_path("jax") / "jax_rocm7_plugin/_solver.so"
    (report,), images = read_all(debug_parsers, [path]), images_in_python([path])[path]
    assert (len(report["without_routine"]), len(report["with_routine"])) == (2, 54)
    assert code_objects_in_rows(report["with_routine"]) == code_objects_in_tool(images)
