"""The libraries that use Tensile, and how they differ.

The source of each row is `TensileHost::initialize`, in that library's tensile_host.cpp.
"""

import re
from collections.abc import Sequence
from typing import NamedTuple

# As Debian has it in rocblas/5.1.0/library.
_VERSION = re.compile(r"[0-9][0-9.]*")


class TensileLibrary(NamedTuple):
    """One library. `name` is that of its file and of its folder."""

    name: str
    title: str
    # Names a folder that is opened in place of those on the search paths.
    variable: str | None = None
    # From the host library's folder, in the order in which they are tried. With none, no folder is demanded.
    search_paths: tuple[str, ...] = ()
    catalogue_suffixes: tuple[str, ...] = (".dat", ".dat.zlib", ".yaml")
    # Whether it tries library/gfx90a-xnack-/ before library/gfx90a/.
    tries_xnack_subfolder: bool = False
    # Whether it tries the GPU's subfolder in the folder that its variable names, too.
    tries_subfolder_of_variable: bool = True


ROCBLAS = TensileLibrary(
    name="rocblas",
    title="rocBLAS",
    variable="ROCBLAS_TENSILE_LIBPATH",
    search_paths=(
        "../../Tensile/library",
        "library",
        "../rocblas/library",
        "../Tensile/library",
        "rocblas/library",
    ),
    # Only TensileLite, which the other two use, inflates a catalogue.
    catalogue_suffixes=(".dat", ".yaml"),
    tries_xnack_subfolder=True,
)
HIPBLASLT = TensileLibrary(
    name="hipblaslt",
    title="hipBLASLt",
    variable="HIPBLASLT_TENSILE_LIBPATH",
    search_paths=("../Tensile/library", "library", "hipblaslt/library"),
    tries_subfolder_of_variable=False,
)
HIPSPARSELT = TensileLibrary(name="hipsparselt", title="hipSPARSELt")
LIBRARIES = {library.name: library for library in (ROCBLAS, HIPBLASLT, HIPSPARSELT)}

# For a folder whose path does not tell. It accepts what any of the libraries would.
UNKNOWN_LIBRARY = TensileLibrary(name="", title="the library", tries_xnack_subfolder=True)


def without_version(parts: Sequence[str]) -> tuple[str, ...]:
    """rocblas/library for rocblas/5.1.0/library. Any other path stays as it is."""
    if len(parts) >= 2 and parts[-1] == "library" and _VERSION.fullmatch(parts[-2]):
        return (*parts[:-2], "library")
    return tuple(parts)


def library_of_folder(parts: Sequence[str]) -> TensileLibrary | None:
    """The library in whose NAME/library a file or folder lies, at any depth."""
    for end in range(len(parts), 1, -1):
        if parts[end - 1] == "library":
            *above, _ = without_version(parts[max(end - 3, 0) : end])
            if above and above[-1].lower() in LIBRARIES:
                return LIBRARIES[above[-1].lower()]
    return None


def user_of(folder: Sequence[str]) -> TensileLibrary:
    """Whose Tensile code a folder holds, if a library's name is among the last three parts of its path.

    That covers rocblas/library, rocblas/5.1.0/library and rocblas/lib/library. A subfolder for one GPU
    counts as the folder above it.
    """
    if folder and folder[-1].startswith("gfx"):
        folder = folder[:-1]
    for part in reversed(folder[-3:]):
        if part.lower() in LIBRARIES:
            return LIBRARIES[part.lower()]
    return UNKNOWN_LIBRARY
