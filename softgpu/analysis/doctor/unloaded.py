"""The files that a process does not load, and why. They have no say in its verdict."""

from functools import cache

from softgpu.analysis.doctor.process import Process
from softgpu.core.errors import Location
from softgpu.model.tree_path import Parts, file_name

NOT_LINKED = "nothing links it"
_BUILD_INPUTS = (".a", ".lib", ".o", ".obj", ".bc")


class Unloaded:
    """Outside ROCm, a file counts unless there is a reason, since a program may open it by its name."""

    def __init__(self, process: Process) -> None:
        self._process, self._software = process, process.software
        files = self._software.inventory.files
        self._uses_kpack = any(files[location].references for location in process.loaded if location in files)
        self.reason = cache(self._find_reason)
        self._folders_with = cache(self._find_folders_with)

    def _find_reason(self, file: Location) -> str | None:
        """None if the process loads it, or may."""
        process, software = self._process, self._software
        if software.is_named(file) or file in process.loaded:
            return None
        if software.is_leftover(file):
            return "no process could load it"
        if file in process.release_builds:
            return "it is for another ROCm release"
        if file in software.followed:
            return NOT_LINKED
        if process.is_about_rocm:
            return None
        if library := software.kernel_library(file):
            return None if self._is_opened(library, file) else NOT_LINKED
        if software.is_rocm(file):
            return None if self._uses_kpack and file_name(file).endswith(".kpack") else NOT_LINKED
        return "only a build uses it" if self._is_build_input(file) else None

    def _is_opened(self, library: str, file: Location) -> bool:
        """Kernels belong to the nearest copy of their library. Outside ROCm, those without one count."""
        software, parts = self._software, self._software.parts_of(file)
        if software.redirected_library(parts) == library:
            copies = self._process.copies_of(library)
            return not copies or any(copy in self._process.loaded for copy in copies)
        is_installed_rocm = software.is_installed_rocm(file)
        has_loaded_copy = self._folders_with(library, is_installed_rocm)
        for length in reversed(range(len(parts))):
            if parts[:length] in has_loaded_copy:
                return has_loaded_copy[parts[:length]]
        return not is_installed_rocm

    def _find_folders_with(self, library: str, is_installed_rocm: bool) -> dict[Parts, bool]:
        """For each folder that has a copy of the library, at any depth, whether one of those is loaded."""
        folders: dict[Parts, bool] = {}
        for copy in self._process.copies_of(library):
            if self._software.is_installed_rocm(copy) == is_installed_rocm:
                parts, is_loaded = self._software.parts_of(copy), copy in self._process.loaded
                for length in range(len(parts)):
                    folders[parts[:length]] = folders.get(parts[:length], False) or is_loaded
        return folders

    def _is_build_input(self, file: Location) -> bool:
        """A static library, an object or bitcode, in a package that is installed."""
        if not any(file_name(each).endswith(_BUILD_INPUTS) for each in (file, Location(file.file))):
            return False
        package = self._software.package_of(file)
        return self._software.is_in_environment(file) or bool(package and package.is_installed)
