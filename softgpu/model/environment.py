"""Where a machine keeps its Python packages and its ROCm."""

from typing import NamedTuple

from softgpu.core.brief import brief_repr
from softgpu.model.rocm import Release


class PythonEnvironment(NamedTuple):
    """The packages that one Python would import."""

    path: str
    # Why it was chosen, in words for the user, such as "VIRTUAL_ENV".
    origin: str
    # The folders of `sys.path` in order, without the standard library.
    import_path: tuple[str, ...]
    # The file or folder that each top-level name is imported from. A namespace package has several.
    modules: dict[str, tuple[str, ...]]
    # The files and folders to read: the modules, their libraries and their metadata, and none that is hidden.
    parts: tuple[str, ...]
    # Modules that one of the same name, earlier on the path, hides.
    hidden: tuple[str, ...]
    # The program to put before `-m pip`, if it is there.
    python: str | None

    def __repr__(self) -> str:
        return brief_repr(self)


class RocmInstallation(NamedTuple):
    """A ROCm that is installed outside any Python package."""

    path: str
    origin: str
    # The files and folders to read. Of releases that lie side by side, only the one in use.
    parts: tuple[str, ...]
    # The folders that hold its shared libraries.
    library_folders: tuple[str, ...]
    release: Release | None
