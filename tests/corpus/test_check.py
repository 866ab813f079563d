"""Every real package passes `check` for the GPUs that it was built for, and for no other."""

import pytest

import softgpu
from tests.corpus.files import corpus_path, wheel_path

pytestmark = pytest.mark.slow

DEBIAN = "gfx803 gfx900 gfx906 gfx908 gfx90a gfx1030"
# The name and version in each package's metadata, GPUs that its images are for, and one that is not.
BUILT_FOR = {
    "librocrand": ("librocrand1", "5.3.3-4", DEBIAN, "gfx1100"),
    "jax": ("jax-rocm7-plugin", "0.12.1", "gfx90a gfx942 gfx950 gfx1100 gfx1151 gfx1201", "gfx803"),
    "hip-quant": ("hip-quant", "2.2.4.post215", "gfx942 gfx1100 gfx1201", "gfx1151"),
    "aiter": ("amd-aiter", "0.1.7.post2.dev18", "gfx942 gfx950", "gfx90a"),
    "hipengine": ("hipengine", "0.8.3", "gfx1100 gfx1103 gfx1151 gfx1153", "gfx942"),
    "mojolearn": ("mojolearn-amd", "0.8.62", "gfx942", "gfx950"),
    "cupy": ("cupy-rocm-7-0", "14.2.0", "gfx942 gfx1100 gfx1201", "gfx803"),
}


@pytest.mark.parametrize("name", BUILT_FOR)
def test_a_package_as_it_is_shipped(name):
    project, version, covered, other = BUILT_FOR[name]
    *yes, no = softgpu.check(wheel_path(name), devices=[*covered.split(), other]).results
    assert [result.verdict for result in yes] == ["native"] * len(yes)
    assert [(p.name.replace("_", "-"), p.version, p.verdict) for p in no.packages] == [
        (project, version, "missing")
    ]


@pytest.mark.parametrize(("name", "devices"), [("librocsparse", DEBIAN), ("jax-pjrt", "gfx942 gfx1151")])
def test_the_large_libraries(name, devices):
    assert softgpu.check(corpus_path(name), devices=devices.split()).ok


@pytest.mark.parametrize("name", ["libhsa", "openmm"])
def test_the_runtime_and_code_that_is_compiled_later_are_no_yes(name):
    assert softgpu.check(wheel_path(name), devices="gfx1030").results[0].verdict == "no_device_code"
