"""What `doctor` has read: the binaries, the ROCm installations and what the packages' metadata offers."""

import re
from collections.abc import Iterable, Sequence
from functools import cached_property
from typing import NamedTuple

from softgpu.analysis.check.inventory import Inventory
from softgpu.analysis.check.tensile.libraries import library_of_folder
from softgpu.analysis.doctor.device_wheels import DeviceExtra, device_extras
from softgpu.analysis.lint.findings import Finding
from softgpu.core.errors import Io, LimitExceeded, Location
from softgpu.model.environment import PythonEnvironment, RocmInstallation
from softgpu.model.found import Fact, PlainFile, Problem
from softgpu.model.host import Host, RocmFunctions
from softgpu.model.package import Package
from softgpu.model.rocm import (
    LIBRARIES,
    Release,
    RocmLibrary,
    is_library_part,
    library_name,
    parse_release,
    rocm_library,
)
from softgpu.model.tree_path import Parts, file_name

_FINDINGS_OF_AN_IMAGE = 5
_VERSION_FILE, _VERSION_FILE_BYTES = ".info/version", 1000
# TheRock's wheels are a ROCm installation inside an environment.
_ROCM_WHEEL = re.compile(r"(?i)rocm[-_]sdk[-_].*")
_MIOPEN_DATABASES = re.compile(r"(^|/)miopen/db(/|$)")
# The names of what a loader, HIP or a ROCm library opens.
_LOADABLE_NAME = re.compile(r"(?i).*\.(so(\.[0-9]+)*|dll|pyd|exe|co|hsaco|hipfb|kpack|aks2|kdb|dat|zlib)")
# What browsers, aria2, wget and Hugging Face's client call a file that is still arriving.
_DOWNLOAD_ENDINGS = (".part", ".partial", ".crdownload", ".download", ".incomplete", ".tmp")
_BACKUP_ENDINGS = (".bak", ".old", ".orig", ".unused", "~")
# The minor version of the Python that a site folder or an extension module is for.
_PYTHON_MINOR = re.compile(r"/python3\.([0-9]+)t?/site-packages(?:/|$)|\.cpython-3([0-9]+)t?-[^/]*$")


def _python_minors(path: str) -> set[str]:
    return {found[1] or found[2] for found in _PYTHON_MINOR.finditer(path)}


class Installation(NamedTuple):
    """A ROCm among what was read. `path` names it in messages."""

    path: str
    release: Release | None


class FoundSoftware:
    """Takes the items of `doctor`'s readings, beside the inventory that takes them too.

    `named` are the paths that the user gave, beside the `environments`.
    """

    def __init__(
        self, inventory: Inventory, named: Iterable[str], environments: Sequence[PythonEnvironment]
    ) -> None:
        self.inventory = inventory
        self.named = frozenset(named)
        self._environment = {self.parts_of(Location(part)) for each in environments for part in each.parts}
        import_path = (folder for each in environments for folder in each.import_path)
        self._python_minors = {minor for folder in import_path for minor in _python_minors(folder)}
        self.hosts: dict[Location, Host] = {}
        self.functions: dict[Location, RocmFunctions] = {}
        self.findings: dict[Location, list[Finding]] = {}
        self.device_extras: list[DeviceExtra] = []
        # By the path of each file or folder that is wholly ROCm's.
        self.installations: dict[Parts, Installation] = {}
        # The files that were read only because the loader finds them.
        self.followed: set[Location] = set()
        # The libraries that --exclude has left out, which are not absent for that.
        self.excluded_libraries: set[str | None] = set()
        self._damaged_without_use: set[str] = set()

    @staticmethod
    def wanted_bytes(path: str) -> int | None:
        return _VERSION_FILE_BYTES if path.replace("\\", "/").endswith(_VERSION_FILE) else None

    def add(self, item: Problem | PlainFile | Fact) -> None:
        if isinstance(item, Problem):
            self._add_damage(item)
        elif isinstance(item, PlainFile):
            self._add_file(item.location.whole_file, item.data)
        elif isinstance(item.detail, Host):
            self.hosts[item.location.whole_file] = item.detail
        elif isinstance(item.detail, RocmFunctions):
            self.functions[item.location.whole_file] = item.detail

    def add_finding(self, finding: Finding) -> None:
        if finding.severity == "error":
            findings = self.findings.setdefault(finding.location, [])
            if len(findings) < _FINDINGS_OF_AN_IMAGE:
                findings.append(finding)

    def add_installation(self, rocm: RocmInstallation) -> None:
        for part in rocm.parts:
            self.installations[self.parts_of(Location(part))] = Installation(rocm.path, rocm.release)

    def _add_file(self, location: Location, data: bytes | None) -> None:
        if data is None:
            return
        name = file_name(location)
        if name == "METADATA":
            self.device_extras += device_extras(location, data)
        elif name == "version" and (release := parse_release(data.decode("utf-8-sig", "replace"))):
            folder = str(location)[: -len(_VERSION_FILE)].rstrip("/\\ >") or "."
            self.installations.setdefault(self.parts_of(location)[:-2], Installation(folder, release))

    def _add_damage(self, problem: Problem) -> None:
        assert problem.error.location
        location = problem.error.location.whole_file
        if library_name(file_name(location)):
            # A loader opens it all the same, so whatever needs it fails here.
            self.hosts.setdefault(location, Host())
        name = file_name(Location(location.file))
        may_hide_anything = isinstance(problem.error, Io | LimitExceeded)
        if problem.scope == "any" and not may_hide_anything and not _LOADABLE_NAME.fullmatch(name):
            self._damaged_without_use.add(location.file)

    def parts_of(self, location: Location) -> Parts:
        return self.inventory.tree.path_of(location).parts

    def package_of(self, location: Location) -> Package | None:
        """The innermost package that has a name. A container image is none."""
        packages = self.inventory.packages.containing(location)
        return next((package for package in packages if package.name and package.kind != "image"), None)

    def installation_of(self, location: Location) -> Installation | None:
        if not self.installations:
            return None
        parts = self.parts_of(location)
        folders = (parts[:length] for length in range(len(parts), 0, -1))
        found = next((self.installations[each] for each in folders if each in self.installations), None)
        # conda's ROCm shares its prefix with Python's packages.
        package = self.package_of(location) if found else None
        return None if package and package.kind == "wheel" else found

    def library_of(self, location: Location) -> RocmLibrary | None:
        """Which of ROCm's libraries a file is, by its name or its SONAME."""
        host = self.hosts.get(location)
        return rocm_library(file_name(location)) or rocm_library(host.soname or "" if host else "")

    def kernel_library(self, location: Location) -> str | None:
        """The library that opens this file or folder, if it is among that library's kernels or parts."""
        parts = self.parts_of(location)
        if library := self.redirected_library(parts):
            return library
        if tensile := library_of_folder(parts):
            return tensile.name
        if is_library_part(name := file_name(location)):
            return library_name(name)
        return "miopen" if _MIOPEN_DATABASES.search("/".join(parts[-4:]).lower()) else None

    def redirected_library(self, parts: Parts) -> str | None:
        """The library whose variable names this folder, or one above it."""
        for library, folder in self.inventory.redirects.items():
            named = self.parts_of(Location(folder))
            if parts[: len(named)] == named:
                return library
        return None

    def is_in_rocm_wheel(self, location: Location) -> bool:
        package = self.package_of(location)
        return bool(package and _ROCM_WHEEL.fullmatch(package.name or ""))

    def is_installed_rocm(self, location: Location) -> bool:
        return self.installation_of(location) is not None or self.is_in_rocm_wheel(location)

    def is_rocm(self, location: Location) -> bool:
        return (
            bool(self.library_of(location)) or self.is_installed_rocm(location) or self._is_helper(location)
        )

    def _is_helper(self, location: Location) -> bool:
        """A program in a folder of a ROCm library's own, such as rocfft/1.0.32/rocfft_rtc_helper."""
        host = self.hosts.get(location)
        if host is None or not host.is_program or self.is_named(location):
            return False
        return not LIBRARIES.isdisjoint(self.parts_of(location)[-3:-1])

    def is_named(self, location: Location) -> bool:
        return not location.path and location.file in self.named

    @property
    def has_environment(self) -> bool:
        return bool(self._environment)

    def is_in_environment(self, location: Location) -> bool:
        parts = self.parts_of(location) if self._environment else ()
        return any(parts[:length] in self._environment for length in range(1, len(parts) + 1))

    def is_leftover(self, location: Location) -> bool:
        """Whether its file was found in a folder, and no process could load it, such as half a download."""
        file = Location(location.file)
        if file.file in self._damaged_without_use or file.file.lower().endswith(
            _DOWNLOAD_ENDINGS + _BACKUP_ENDINGS
        ):
            return self._was_found_in_folder(file) and self._has_unpacked_code
        if self.is_out_of_reach(file):
            return True
        package = self.package_of(location) if location.path else None
        return bool(package and not package.is_installed and self.is_in_environment(file))

    def is_out_of_reach(self, location: Location) -> bool:
        """Whether it is in the environment, but for another Python or left by an interrupted pip."""
        if not self.is_in_environment(location):
            return False
        path = "/" + "/".join(self.parts_of(location))
        is_for_other_python = bool(self._python_minors) and not _python_minors(path) <= self._python_minors
        return is_for_other_python or "/site-packages/~" in path

    def _was_found_in_folder(self, file: Location) -> bool:
        """Standard input and bytes are no files at all."""
        return not self.is_named(file) and self.exists(file)

    def exists(self, file: Location) -> bool:
        return self.inventory.file_system.size_of(file.file) is not None

    @cached_property
    def _has_unpacked_code(self) -> bool:
        """Someone who names a folder of nothing but archives asks about those archives."""
        return self.has_environment or any(not file.path for file in (*self.hosts, *self.inventory.files))
