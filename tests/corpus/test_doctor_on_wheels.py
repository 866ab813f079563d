"""`doctor` on an environment of real wheels, which are unpacked as data and never imported."""

import zipfile

import pytest

import softgpu
from softgpu.model.tree_path import file_name
from tests.corpus.files import corpus_path, wheel_path
from tests.support import ROOT, run

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def venv(tmp_path_factory):
    root = tmp_path_factory.mktemp("venv")
    for name in ("cupy", "jax"):
        with zipfile.ZipFile(wheel_path(name)) as wheel:
            wheel.extractall(root / "lib/python3.12/site-packages")
    return root


@pytest.fixture(autouse=True)
def activated(venv, monkeypatch):
    monkeypatch.setenv("VIRTUAL_ENV", str(venv))
    monkeypatch.setenv("ROCM_PATH", str(corpus_path("librocrand").parent))
    monkeypatch.delenv("HSA_OVERRIDE_GFX_VERSION", raising=False)


def test_a_log_leads_to_the_wheel_that_lacks_the_gpu(tmp_path):
    log = (ROOT / "tests/cases/devices/rocminfo.txt").read_text().replace("gfx1103", "gfx1151")
    (tmp_path / "rocminfo.txt").write_text(log)
    result = run("doctor", "--log", tmp_path / "rocminfo.txt")
    assert result.status == 1
    assert "cupy-rocm-7-0 14.2.0 has no code for your " in result.out
    assert "have code for your AMD Instinct MI300X (gfx942:sramecc+:xnack-)" in result.out


def test_a_healthy_environment_passes_beside_an_old_library():
    result = run("doctor", "--device", "RX 7900 XTX", "--format", "json")
    (gpu,) = result.json["gpus"]
    assert (result.status, gpu["findings"], gpu["advice"]) == (0, [], [])
    assert [feature["library"] for feature in gpu["unavailable"]] == ["rocrand"]


# aiter, mojolearn and jax-pjrt are left out, since each takes about as long as all of these.
WHEELS = [
    "bitsandbytes",
    "cupy",
    "hip-quant",
    "hipengine",
    "jax",
    "openmm",
    "vapoursynth",
    "vllm",
]


@pytest.mark.parametrize("names", [WHEELS, ["bitsandbytes"], ["openmm"], ["vapoursynth"]], ids="+".join)
def test_the_only_failing_problem_of_real_wheels_is_the_kernel_that_vllm_lacks(names, monkeypatch, tmp_path):
    """`lint` finds the same, and the gfx90a code has that kernel."""
    monkeypatch.delenv("ROCM_PATH")
    result = softgpu.doctor([corpus_path(name) for name in names], devices="gfx1100", root=tmp_path)
    failing = [(each.code, file_name(each.files[0])) for each in result.problems if each.fails]
    assert failing == ([("kernel-missing", "_moe_C.abi3.so")] if "vllm" in names else [])
