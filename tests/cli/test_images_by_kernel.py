"""`extract --name`, `extract --pick` and `inspect --name`."""

import io
import subprocess

import pytest

import softgpu
from tests import build, oracle
from tests.support import COMMAND, ROOT, run

OBJECTS = [
    build.code_object(build.kernel("_Z4gemmIfEvPT_"), build.kernel("copy")),
    build.code_object(build.kernel("_Z4gemmIdEvPT_")),
    build.code_object(build.kernel("fill"), build.kernel("copy")),
]


@pytest.fixture
def library(save):
    bundles = (build.ccob(build.bundle((build.HIP + "gfx1201", data))) for data in OBJECTS)
    return save(build.host(b"".join(build.padded(bundle, 4096) for bundle in bundles)))


def extracted(source, **options):
    stream = io.BytesIO()
    return softgpu.extract(source, output=stream, **options).ok, stream.getvalue()


def test_a_name_chooses_the_image_that_has_the_kernel(library):
    assert extracted(library, name="void gemm<double>(double*) [clone .kd]") == (True, OBJECTS[1])
    assert extracted(library, name="absent") == (False, b"")


def test_several_images_are_listed_and_one_can_be_picked(library):
    result = run("extract", library, "--name", "copy", "-o", "-")
    listed = [line for line in result.err.splitlines() if "has copy" in line]
    assert (result.status, result.out, len(listed)) == (2, "", 2)
    assert ("--pick 2" in listed[1], "bundle 2" in listed[1]) == (True, True)
    assert extracted(library, name="copy", pick=2) == (True, OBJECTS[2])
    assert extracted(library, name="copy", pick=3) == (False, b"")


def test_a_folder_takes_all_that_have_it(library, tmp_path):
    files = softgpu.extract(library, name="gemm", output=tmp_path / "out").files
    assert [(tmp_path / file.path).read_bytes() for file in files] == OBJECTS[:2]


def test_inspect_keeps_the_images_that_have_it(library):
    (image,) = run("inspect", library, "--name", "fill").json["images"]
    assert [kernel["name"] for kernel in image["kernels"]] == ["fill", "copy"]
    result = run("inspect", library, "--name", "absent")
    assert (result.status, result.json["images"], "no kernel matches" in result.err) == (1, [], True)


def test_inspect_keeps_a_damaged_image_that_may_hide_it(save):
    result = run("inspect", save(build.with_note(b"\xc1")), "--name", "k")
    assert (result.status, result.codes) == (3, ["InvalidMetadata"])


@pytest.mark.slow
def test_one_pipe_leads_to_a_disassembly():
    library = ROOT / "tests/cases/kernels/libtune.so"
    command = [*COMMAND, "extract", library, "--device", "MI300X", "--name", "tile<8192,256>", "-o", "-"]
    image = subprocess.run(command, capture_output=True, check=True).stdout
    assert b"<_ZN3app4tileILi8192ELi256EEEvPf>:" in oracle.run(
        "llvm-objdump", "-d", "-", input=image, text=False
    )
