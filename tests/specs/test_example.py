"""docs/examples/list_kernels.cjs, against the Python tool."""

import json
import subprocess
import sys

import pytest

from tests import build
from tests.corpus.files import corpus_path
from tests.specs.node import FIXTURES, ROOT, run_node

pytestmark = pytest.mark.slow

EXAMPLE = ROOT / "docs/examples/list_kernels.cjs"
# The example reads single files, not archives.
READABLE = [
    name
    for name, path in FIXTURES.items()
    if path.parent.name not in ("ar", "brig", "kpack", "zip") and name != "libfat_no_sections.so"
]
WITH_ZSTD = ["ccob1_zstd.hipfb", "ccob2_zstd.hipfb", "ccob3_zstd.hipfb", "libmixed.so"]


@pytest.fixture(scope="module")
def example(release_parsers):
    return lambda *arguments: run_node(EXAMPLE, *arguments, modules=[release_parsers])


def code_objects_in_python(*paths):
    command = [sys.executable, "-m", "softgpu", "inspect", "--target", "any", *paths]
    images = json.loads(subprocess.run(command, capture_output=True).stdout)["images"]
    return [image for image in images if image["kind"] == "code_object"]


@pytest.fixture(scope="module")
def fixture_images():
    return code_objects_in_python(*(FIXTURES[name] for name in READABLE))


def kernel_row(kernel):
    descriptor = kernel["descriptor"]
    sizes = ("entry_address", "group_segment_fixed_size", "private_segment_fixed_size", "kernarg_size")
    return {
        "name": kernel["name"],
        **{key: descriptor[key] for key in sizes},
        "granulated_workitem_vgpr_count": descriptor["compute_pgm_rsrc1"]["granulated_workitem_vgpr_count"],
        "user_sgpr_count": descriptor["compute_pgm_rsrc2"]["user_sgpr_count"],
        "enable_wavefront_size32": descriptor["kernel_code_properties"]["enable_wavefront_size32"],
    }


def by_name(kernels):
    return sorted(kernels, key=lambda kernel: kernel["name"])


def assert_agrees(result, images):
    assert result.returncode == (0 if images else 1), result.stderr
    for line, image in zip(map(json.loads, result.stdout.splitlines()), images, strict=True):
        kernels = [kernel_row(kernel) for kernel in image["kernels"] or [] if kernel["descriptor"]]
        assert by_name(line["kernels"]) == by_name(kernels)
        # The tool also asks the notes, for a header that names no processor or has the flags of V3.
        if (image["elf"]["code_object_version"] or 0) >= 4:
            assert line["target"] == image["target"]["id"]
        elif line["target"]:
            assert line["target"].partition("+")[0] == image["target"]["processor"]


@pytest.mark.parametrize("name", READABLE)
def test_agrees_on_a_fixture(example, fixture_images, name):
    result = example(FIXTURES[name])
    if name in WITH_ZSTD and run_node("-p", "typeof zlib.zstdDecompressSync").stdout.strip() != "function":
        assert result.returncode == 3
        assert "this Node.js has no zstd" in result.stderr
    else:
        images = [image for image in fixture_images if image["location"]["file"] == str(FIXTURES[name])]
        assert_agrees(result, images)


def test_agrees_on_librocrand(example):
    path = corpus_path("librocrand")
    images = code_objects_in_python(path)
    assert (len(images), sum(len(image["kernels"]) for image in images)) == (7, 560)
    assert_agrees(example(path), images)


def test_names_cannot_control_the_terminal(example, tmp_path):
    name = "a\x1b[2J\x9b\u202e\n"
    (tmp_path / "file").write_bytes(build.code_object(build.kernel(name)))
    output = example(tmp_path / "file").stdout.removesuffix("\n")
    assert output.isascii() and output.isprintable()
    assert json.loads(output)["kernels"][0]["name"] == name


@pytest.mark.parametrize(
    ("data", "reason"),
    [
        (None, "no such file"),
        (b"", "not a code object"),
        (b"some text that is not a binary", "not a code object"),
        (FIXTURES["libfat.so"].read_bytes()[:9000], "damaged or cut short"),
        (FIXTURES["v6_gfx1201.hsaco"].read_bytes()[:30], "damaged or cut short"),
        (build.patched(FIXTURES["ccob3_zlib.hipfb"].read_bytes(), 16, "<Q", 1), "its stated size"),
    ],
    ids=["missing", "empty", "text", "cut host", "cut header", "wrong size"],
)
def test_bad_input_gets_one_line(example, tmp_path, data, reason):
    if data is not None:
        (tmp_path / "file").write_bytes(data)
    result = example(tmp_path / "file")
    assert (result.returncode, result.stdout, result.stderr.count("\n")) == (3, "", 1)
    assert reason in result.stderr


def test_wrong_usage_and_missing_parsers_are_explained(example):
    no_file, no_parsers = example(), run_node(EXAMPLE, FIXTURES["plain.hipfb"])
    assert (no_file.returncode, no_parsers.returncode) == (2, 2)
    assert "usage:" in no_file.stderr
    assert "make gen TARGET=javascript" in no_parsers.stderr
