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
}


def _present(path):
    require(path.exists(), "the corpus (make corpus)")
    return path


def corpus_path(name):
    """The library of a Debian package, or the folder of an unpacked wheel."""
    return _present(CACHE / name / PACKAGES[name].inside)


def wheel_path(name):
    return _present(CACHE / PACKAGES[name].archive)
