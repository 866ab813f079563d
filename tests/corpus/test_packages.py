"""Real packages whose code is in packs, in plain data or inside a .deb."""

import lzma
import struct
import subprocess
from collections import Counter

import pytest

import softgpu
from tests import oracle
from tests.comparison import assert_same
from tests.corpus.byte_scan import AMDGPU_HEADER, compare
from tests.corpus.files import CACHE, corpus_path, wheel_path
from tests.support import COMMAND, run

pytestmark = pytest.mark.slow


def images_of(path):
    """Each image's target, size and file name, and its place in that file."""
    document = run("ls", path, "--by", "image", "--format", "json").json
    assert document["complete"]

    def described(image):
        steps = image["location"]["path"]
        files = [image["location"]["file"], *(step["name"] for step in steps if step["kind"] == "member")]
        inside = tuple(step["index"] for step in steps if step["kind"] != "member")
        return image["target"], image["bytes"], files[-1].rpartition("/")[2], inside

    return Counter(map(described, document["images"]))


@pytest.mark.parametrize(
    ("name", "images", "targets"),
    [
        ("hipengine", 1_632, 8),
        ("mojolearn", 4_502, 1),
        ("cupy", 27, 9),
        ("openmm", 0, 0),
        ("libhsa", 29, 27),
        ("librocrand", 7, 7),
        ("librocsparse", 777, 7),
    ],
)
def test_a_package_reads_like_its_unpacked_files(name, images, targets):
    found = images_of(wheel_path(name))
    assert (found.total(), len({target for target, *_ in found})) == (images, targets)
    assert found == images_of(CACHE / name)


def test_the_jax_runtime_has_1215_images_for_27_targets():
    totals = run("ls", wheel_path("jax-pjrt"), "--format", "json").json["targets"]
    assert (sum(total["images"] for total in totals), len(totals)) == (1_215, 27)


def test_cupy_has_20304_kernels():
    assert sum(len(image.kernels) for image in softgpu.read(wheel_path("cupy"))) == 20_304


def assert_sample_equals_llvms(path, objects, save):
    images = run(path, "--target", "any").json["images"]
    assert len(images) == len(objects)
    for image, data in list(zip(images, objects, strict=True))[:: 1 + len(objects) // 4]:
        assert_same(image, oracle.read_code_object(save(data)))


def test_the_objects_of_aotritons_packs_equal_llvms(save):
    packs = sorted(corpus_path("hipengine").rglob("*.aks2"))
    assert len(packs) == 12
    for path in packs[::4]:
        data = path.read_bytes()
        content = lzma.decompress(data[16:])[struct.unpack_from("<I", data, 12)[0] :]
        assert_sample_equals_llvms(
            path, [content[hit.start() :] for hit in AMDGPU_HEADER.finditer(content)], save
        )


def test_every_elf_header_in_mojolearn_is_an_image(save):
    libraries = {path: path.read_bytes() for path in sorted(corpus_path("mojolearn").rglob("*.so"))}
    headers = [
        (str(path), hit.start()) for path, data in libraries.items() for hit in AMDGPU_HEADER.finditer(data)
    ]
    images = run("ls", corpus_path("mojolearn"), "--by", "image", "--format", "json").json["images"]
    assert sorted((image["location"]["file"], image["location"]["offset"]) for image in images) == sorted(
        headers
    )
    path, data = min(
        (item for item in libraries.items() if AMDGPU_HEADER.search(item[1])), key=lambda item: len(item[1])
    )
    assert_sample_equals_llvms(path, [data[hit.start() :] for hit in AMDGPU_HEADER.finditer(data)], save)


def test_one_of_openmms_four_plugins_compiles_at_run_time():
    notices = softgpu.ls(wheel_path("openmm")).notices
    files = [notice.location.path[0].name for notice in notices if "at run time" in notice.message]
    assert files == ["OpenMM.libs/lib/plugins/libOpenMMHIP.so"]


def test_a_deb_of_1_gb_is_read_in_250_mb():
    command = [*COMMAND, "ls", wheel_path("librocsparse"), "--jobs", "1"]
    limited = ["sh", "-c", 'ulimit -v 250000 && exec "$@"', "sh", *command]
    assert subprocess.run(limited, stdout=subprocess.DEVNULL, check=False).returncode == 0


@pytest.mark.parametrize("name", ["vapoursynth", "vllm"])
def test_a_byte_scan_finds_the_same_code_objects(name):
    assert compare(wheel_path(name))


def test_the_shaders_of_the_windows_runtime_count_for_nothing():
    """The runtime has shaders for gfx1151, and none for gfx1201. The plug-in has it the other way round."""
    result = softgpu.check(wheel_path("vapoursynth"), devices=["gfx1100", "gfx1201", "gfx1151"])
    assert [answer.verdict for answer in result.results] == ["native", "native", "missing"]


def test_intels_code_in_bitsandbytes_is_no_image():
    libraries = sorted(corpus_path("bitsandbytes").rglob("libbitsandbytes_xpu*.so"))
    assert libraries
    assert all(b"__CLANG_OFFLOAD_BUNDLE__sycl-spir64" in path.read_bytes() for path in libraries)
    assert list(softgpu.read(*libraries)) == []


def test_the_integer_keys_in_rocblas_are_read():
    (path,) = corpus_path("librocblas").rglob("TensileLibrary_gfx90a.co")
    result = softgpu.lint(path)
    assert (result.complete, list(result.errors)) == (True, [])
