"""The GPU frameworks: how to know each one, and how its makers say to get it for ROCm."""

import re
from typing import NamedTuple

from softgpu.analysis.doctor.device_wheels import normal_name
from softgpu.model.package import Package
from softgpu.model.tree_path import Parts


class Framework(NamedTuple):
    """In a command, {gpu} stands for the processor and {pip} for the environment's `pip install`."""

    title: str
    # Where the commands and the names of the packages come from.
    source: str
    # Patterns for the names of its packages, and for the paths of its libraries where no package owns them.
    packages: str | None = None
    libraries: str | None = None
    # The name by which Python imports it.
    module: str | None = None
    # What installs its ROCm build. With {gpu} in it, that also cures a lack of code.
    install: str | None = None
    # What builds it for one GPU, in a checkout of its source.
    build: str | None = None
    # The framework that its `install` replaces too.
    brings: str | None = None
    # Its `install` also installs the ROCm libraries that it needs.
    brings_rocm: bool = False


AMD_INDEX = "https://stable.repo.amd.com/rocm/whl-next/"
# The GPUs that have a `device-*` extra there, from the table in TheRock's RELEASES.md.
_ON_AMD_INDEX = re.compile(r"gfx(90[068a]|942|950|101[0-2]|103[0-6]|110[0-3]|115[0-3]|120[01])")
_GGML = r"(lib)?ggml(-[\w.-]+)?\.(so[.0-9]*|dll)"

PYTORCH = Framework(
    title="PyTorch",
    source="TheRock's RELEASES.md; PyTorch's README",
    packages=r"(py|lib)?torch",
    libraries=r"(.*/)?(lib)?(torch(_cpu|_hip|_cuda|_python|_global_deps)?|c10(_hip|_cuda)?)\.(so|dll)",
    module="torch",
    install=f'{{pip}} --force-reinstall --index-url {AMD_INDEX} "torch[device-{{gpu}}]"',
    build="python tools/amd_build/build_amd.py && PYTORCH_ROCM_ARCH={gpu} {pip} --no-build-isolation .",
    brings_rocm=True,
)
# The first row that fits a file is its framework.
FRAMEWORKS = (
    PYTORCH,
    Framework(
        title="vLLM",
        source="vLLM's installation guide",
        packages=r"vllm(-rocm)?",
        module="vllm",
        # pip would take PyPI's CUDA build over that of an extra index. uv does not.
        install="uv pip install --reinstall vllm --extra-index-url https://wheels.vllm.ai/rocm/",
        build="PYTORCH_ROCM_ARCH={gpu} {pip} --no-build-isolation .",
        brings="PyTorch",
    ),
    Framework(
        title="JAX",
        source="PyPI's jax-rocm7-plugin and jax-rocm7-pjrt",
        packages=r"jaxlib|jax-(rocm|cuda)[0-9]*-(plugin|pjrt)",
        module="jaxlib",
        install="{pip} jax-rocm7-plugin jax-rocm7-pjrt",
    ),
    Framework(
        title="CuPy",
        source="CuPy's installation guide; PyPI's cupy-rocm-7-0",
        packages=r"(amd-)?cupy(-(rocm|cuda).*)?",
        module="cupy",
        build="CUPY_INSTALL_USE_HIP=1 ROCM_HOME=/opt/rocm HCC_AMDGPU_TARGET={gpu} {pip} .",
    ),
    Framework(
        title="TensorFlow",
        source="PyPI's tensorflow and tensorflow-rocm",
        packages=r"tensorflow(-rocm|-cpu|-gpu)?",
        module="tensorflow",
    ),
    Framework(
        title="ONNX Runtime",
        source="PyPI's onnxruntime and its variants",
        packages=r"onnxruntime(-gpu|-rocm|-migraphx|-directml)?",
        module="onnxruntime",
    ),
    Framework(
        title="OpenMM", source="PyPI's openmm-hip-7", packages=r"openmm(-(hip|cuda).*)?", module="openmm"
    ),
    Framework(
        title="llama-cpp-python",
        source="llama.cpp's docs/build.md",
        packages=r"llama-cpp-python",
        module="llama_cpp",
        install=(
            'CMAKE_ARGS="-DGGML_HIP=ON -DGPU_TARGETS={gpu}" '
            "{pip} --force-reinstall --no-cache-dir llama-cpp-python"
        ),
    ),
    Framework(
        title="Ollama",
        source="Ollama's docs/development.md and scripts/install.sh; its pull request 15811",
        libraries=rf".*/lib/ollama/(.*/)?{_GGML}",
        install="curl -fsSL https://ollama.com/install.sh | sh",
        build="cmake -B build -DAMDGPU_TARGETS={gpu} && cmake --build build",
        brings_rocm=True,
    ),
    Framework(
        title="llama.cpp",
        source="llama.cpp's docs/build.md",
        libraries=rf"(.*/)?{_GGML}",
        build="cmake -B build -DGGML_HIP=ON -DGPU_TARGETS={gpu} && cmake --build build --config Release",
    ),
)
MODULES = frozenset(framework.module for framework in FRAMEWORKS if framework.module)
# The GPUs on which PyTorch multiplies matrices with hipBLASLt alone, and the ROCm from which it does so.
# From `CUDAHooks::getHipblasltPreferredArchs`.
PYTORCH_NEEDS_HIPBLASLT = {
    "gfx90a": (0, 0),
    "gfx942": (0, 0),
    "gfx1200": (6, 4),
    "gfx1201": (6, 4),
    "gfx950": (7, 0),
}
_PARTS_LOOKED_AT = 4


def framework_of(package: Package | None, parts: Parts) -> Framework | None:
    """Of a package, or else of the library at a path. A copy in another wheel is that wheel's."""
    if package and package.name:
        name = normal_name(package.name)
        by_name = (each for each in FRAMEWORKS if each.packages and re.fullmatch(each.packages, name))
        framework = next(by_name, None)
        if framework or package.kind == "wheel":
            return framework
    path = "/" + "/".join(parts[-_PARTS_LOOKED_AT:])
    return next((each for each in FRAMEWORKS if each.libraries and re.fullmatch(each.libraries, path)), None)


def is_pytorch_library(file_name: str) -> bool:
    return bool(PYTORCH.libraries and re.fullmatch(PYTORCH.libraries, file_name))


def install_command(framework: Framework, processor: str) -> str | None:
    """None where no ROCm build for this GPU is known."""
    if framework.install and AMD_INDEX in framework.install and not _ON_AMD_INDEX.fullmatch(processor):
        return None
    return framework.install
