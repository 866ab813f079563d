"""`ls --without` against really building without the GPU, and the stored sizes of `ls`."""

import pytest

import softgpu
from tests import build, oracle
from tests.corpus.files import wheel_path
from tests.support import ROOT, fixture, run

GPUS = ("gfx90a", "gfx1030", "gfx1031", "gfx1201")
FORMS = {"plain": [], "compressed": ["--offload-compress"]}


@pytest.fixture(scope="module")
def rebuild(tmp_path_factory):
    folder = tmp_path_factory.mktemp("rebuilt")

    def bundle(gpus, form):
        path = folder / "-".join([form, *gpus])
        if not path.exists():
            options = ["-x", "hip", "-nogpulib", "-nogpuinc", "-O2", "-cuid=k", "--offload-device-only"]
            source = ["-DSTORES=300", ROOT / "tests/cases/gates/src/calls.hip"]
            architectures = [f"--offload-arch={gpu}" for gpu in gpus]
            oracle.run("clang", *options, *architectures, *FORMS[form], *source, "-o", path)
        return path.read_bytes()

    return bundle


@pytest.mark.slow
@pytest.mark.parametrize("dropped", [("gfx90a",), ("gfx1201",), ("gfx1030", "gfx1031")], ids="+".join)
@pytest.mark.parametrize("form", FORMS)
@pytest.mark.parametrize("pack", [bytes, lambda data: build.zip_file({"a.hipfb": data})], ids=["bare", "zip"])
def test_a_saving_is_within_a_fifth_of_a_rebuild(rebuild, pack, form, dropped):
    whole = pack(rebuild(GPUS, form))
    real = len(whole) - len(pack(rebuild([gpu for gpu in GPUS if gpu not in dropped], form)))
    assert softgpu.ls(whole, without=dropped).saved_bytes == pytest.approx(real, rel=0.2)


def test_a_compressed_bundle_costs_its_own_size_even_in_a_wheel():
    bundle = fixture("ccob3_zstd.hipfb")
    wheel = build.zip_file({"libx.so": build.host(bundle, more=[build.Section(".data", 1, bytes(100_000))])})
    assert sum(total.stored_bytes for total in softgpu.ls(wheel).targets) == pytest.approx(
        len(bundle), rel=0.05
    )


@pytest.mark.slow
def test_the_total_of_a_real_wheel_is_that_of_its_bundles():
    listing = softgpu.ls(wheel_path("jax"), by="bundle")
    bundles = sum(part.packing.stored_size for part in listing.parts)
    assert sum(total.stored_bytes for total in listing.targets) == pytest.approx(bundles, rel=0.02)


@pytest.mark.parametrize("name", ["MI210", "gfx90a", " GFX90A:xnack-"])
def test_a_gpu_by_any_name(name):
    document = run("ls", "libfat.so", "--without", name, "--json").json
    assert (document["without"], document["saved_bytes"] >= 4496) == (["gfx90a:xnack-"], True)


def test_a_gpu_that_has_no_code_saves_nothing():
    result = run("ls", "libfat.so", "--without", "gfx11-generic", "--json")
    assert (result.json["saved_bytes"], "no image is for gfx11-generic" in result.err) == (0, True)


def test_the_estimate_points_to_the_measurement():
    assert "--without" in run("ls", "ccob3_zstd.hipfb").out
    assert "would save about" in run("ls", "ccob3_zstd.hipfb", "--without", "gfx90a").out
