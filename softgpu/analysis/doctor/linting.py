"""Which images `doctor` lints. ROCm's own have so many kernels that they would take most of the time."""

from collections.abc import Collection

from softgpu.analysis.check.tensile.libraries import library_of_folder
from softgpu.analysis.lint.contents import is_registered
from softgpu.core.errors import Location
from softgpu.model.rocm import rocm_library
from softgpu.model.tree_path import Tree, file_name


def is_compared(image: Location) -> bool:
    """Whether the GPU's own image is compared with it, to find a kernel that only other GPUs have."""
    return is_registered(image) and rocm_library(file_name(image)) is None


def is_linted(named: Collection[str], image: Location) -> bool:
    """All but what ROCm's libraries register, and the Tensile files that are not among the `named` paths."""
    if is_registered(image):
        return is_compared(image)
    if not image.whole_file.path and image.file in named:
        return True
    return library_of_folder(Tree(()).path_of(image).parts) is None
