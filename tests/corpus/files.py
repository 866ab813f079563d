"""The real files that the corpus tests and the benchmark read. They are data: never installed or imported."""

import os
from pathlib import Path
from typing import NamedTuple

from tests.oracle import require

CACHE = Path(os.environ.get("SOFTGPU_CORPUS") or Path(__file__).parents[2] / ".cache" / "corpus")
LIBRARIES = "usr/lib/x86_64-linux-gnu"


class Package(NamedTuple):
    """`platform` is None for a Debian package. `inside` is the path of interest once unpacked."""

    requirement: str
    platform: str | None
    archive: str
    sha256: str
    inside: str = ""
    suite: str = "bookworm"
    python: str = "3.12"


PACKAGES = {
    "librocrand": Package(
        "librocrand1=5.3.3-4",
        None,
        "librocrand1_5.3.3-4_amd64.deb",
        "b145d4e47a26ce14da5f8550a092db8d3c7e2d84174c68885336de40f51b7b81",
        f"{LIBRARIES}/librocrand.so.1.1",
    ),
    "librocsparse": Package(
        "librocsparse0=5.3.0+dfsg-2",
        None,
        "librocsparse0_5.3.0+dfsg-2_amd64.deb",
        "688878bb8cb9ec7970e7b632828d91336a6819860fb0c306372eb6a7199b3b8e",
        f"{LIBRARIES}/librocsparse.so.0.1",
    ),
    "libhsa": Package(
        "libhsa-runtime64-1=5.2.3-3",
        None,
        "libhsa-runtime64-1_5.2.3-3_amd64.deb",
        "9b633756945b16124376b274dbc681e4022c2b9704b8bdfa04637b09c7bfad93",
        f"{LIBRARIES}/libhsa-runtime64.so.1.5.0",
    ),
    "jax": Package(
        "jax-rocm7-plugin==0.12.1",
        "manylinux_2_27_x86_64",
        "jax_rocm7_plugin-0.12.1-cp312-cp312-manylinux_2_27_x86_64.whl",
        "8eea4d7d333efb37c7c4a235c49bd55a43ee20934f8ed8b77121cf625aff5ffb",
    ),
    "hip-quant": Package(
        "hip-quant==2.2.4.post215",
        "win_amd64",
        "hip_quant-2.2.4.post215-cp312-cp312-win_amd64.whl",
        "d9d6a20a940e814b34d60cd35dce01de2dc2fc59033c047834a1f3ac2c5f29f9",
    ),
    "aiter": Package(
        "amd-aiter==0.1.7.post2.dev18",
        "any",
        "amd_aiter-0.1.7.post2.dev18-py3-none-any.whl",
        "fe139d74438217c35e87e3b961166bac8db2d381eadccb371da2e63615f05a31",
    ),
    "hipengine": Package(
        "hipengine==0.8.3",
        "manylinux_2_39_x86_64",
        "hipengine-0.8.3-py3-none-manylinux_2_39_x86_64.whl",
        "826ad653f12cbf25780db0f758e47b4339c435be7291ddd5dcf3f5be30af74b5",
    ),
    "mojolearn": Package(
        "mojolearn-amd==0.8.62",
        "manylinux_2_35_x86_64",
        "mojolearn_amd-0.8.62-py3-none-manylinux_2_35_x86_64.whl",
        "bfd08ff89fa34b09006fd215b1c391585ae2ded73291c6607f1d16aaf3995f8f",
    ),
    "jax-pjrt": Package(
        "jax-rocm7-pjrt==0.12.0",
        "manylinux_2_27_x86_64",
        "jax_rocm7_pjrt-0.12.0-py3-none-manylinux_2_27_x86_64.whl",
        "4551d0714523355f2946ca1958c3f584e95661e467a641d36b726f718a1c7934",
    ),
    "cupy": Package(
        "cupy-rocm-7-0==14.2.0",
        "manylinux2014_x86_64",
        "cupy_rocm_7_0-14.2.0-cp312-cp312-manylinux2014_x86_64.whl",
        "4912fcd48491adc332ebc7ed6f1d7487545ee2b9cf6fcc906b7827dbe182fe7f",
    ),
    "openmm": Package(
        "openmm-hip-7==8.6.1",
        "manylinux_2_34_x86_64",
        "openmm_hip_7-8.6.1-py3-none-manylinux_2_34_x86_64.whl",
        "35f0bf78f9574cd7e044fcd401e7cddc0224874ef47b63b35843c780b291b8f6",
    ),
    "vapoursynth": Package(
        "vapoursynth-nlm-hip==4",
        "win_amd64",
        "vapoursynth_nlm_hip-4-py3-none-win_amd64.whl",
        "f1c2a27104b30d15a258b801119afb8609888ff6a6b08e405889d5d38337a608",
    ),
    "bitsandbytes": Package(
        "bitsandbytes==0.51.0",
        "manylinux_2_24_x86_64",
        "bitsandbytes-0.51.0-py3-none-manylinux_2_24_x86_64.whl",
        "9ba3e1fdb5744408447501cdd47f65a348fe32701f4e93dc15e4896bff678fe4",
    ),
    "vllm": Package(
        "vllm-rocm==0.6.3",
        "manylinux_2_35_x86_64",
        "vllm_rocm-0.6.3-cp310-cp310-manylinux_2_34_x86_64.manylinux_2_35_x86_64.whl",
        "1385fa51555f730a1fe31b8bbd40047915eea0688992cb24e288d3550a4831be",
        python="3.10",
    ),
    "librocblas": Package(
        "librocblas0=5.5.1+dfsg-7",
        None,
        "librocblas0_5.5.1+dfsg-7_amd64.deb",
        "951dfa1a46ee275dace455f396640cfc63a47927455a0903b73c4e50030574c1",
        LIBRARIES,
        suite="trixie",
    ),
}


def _present(path):
    require(path.exists(), "the corpus (make corpus)")
    return path


def corpus_path(name):
    """The library of a Debian package, or the folder of an unpacked wheel."""
    return _present(CACHE / name / PACKAGES[name].inside)


def wheel_path(name):
    return _present(CACHE / PACKAGES[name].archive)
