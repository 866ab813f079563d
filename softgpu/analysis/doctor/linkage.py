"""Which of ROCm's libraries the software links. One that nothing links is not why that software fails."""

import os
import re
from collections import defaultdict
from collections.abc import Iterable, Mapping

from softgpu.core.errors import Location
from softgpu.model.host import Host
from softgpu.model.rocm import HIP_RUNTIME, LIBRARIES, library_name

_KERNEL_FOLDER = re.compile(
    r"(?:^|/)(?:(rocblas|hipblaslt|hipsparselt)/(?:[0-9.]+/)?library|(miopen)/db)(?:/|$)"
)


def path_of(location: Location) -> str:
    """The innermost file's path, with forward slashes."""
    members = [step.name or "" for step in location.path if step.kind == "member"]
    return (members[-1] if members else location.file).replace("\\", "/")


def _file_name(location: Location) -> str:
    return path_of(location).rpartition("/")[2]


def library_of(location: Location) -> str | None:
    """The library that a file is, or whose kernels it holds."""
    if name := library_name(_file_name(location)):
        return name
    folder = _KERNEL_FOLDER.search(path_of(location).lower())
    return folder[folder.lastindex or 0] if folder else None


class Linkage:
    """Follows what every binary that is not ROCm's needs, and what those libraries need in turn.

    A copy among the packages, as PyTorch brings, is taken before the one in the `installation`.
    """

    def __init__(self, hosts: Mapping[Location, Host], installation: Iterable[str]) -> None:
        self._installation = tuple(os.path.join(path, "") for path in installation)
        # Both are by whether the library is in the installation, and its name.
        self._needs: dict[tuple[bool, str | None], set[str]] = defaultdict(set)
        self._linked: set[tuple[bool, str | None]] = set()
        self.bundled_runtime: Location | None = None
        bundled, pending = set(), set[str]()
        for location, host in hosts.items():
            if not self.is_rocm(location):
                pending.update(host.needed)
                continue
            key = self._key(location)
            self._needs[key].update(host.needed)
            if not key[0]:
                bundled |= {_file_name(location).lower(), (host.soname or "").lower()}
            if key == (False, HIP_RUNTIME):
                self.bundled_runtime = location
        while pending:
            needed = pending.pop().lower()
            key = (needed not in bundled, library_name(needed))
            if key[1] and key not in self._linked:
                self._linked.add(key)
                pending |= self._needs.get(key, set())
        self.links_rocm = any(name in LIBRARIES for _, name in self._linked)

    def _key(self, location: Location) -> tuple[bool, str | None]:
        return (location.file + os.sep).startswith(self._installation), library_of(location)

    def is_rocm(self, location: Location) -> bool:
        is_installed, name = self._key(location)
        return is_installed or name in LIBRARIES

    def is_unlinked(self, location: Location) -> bool:
        """Of a file or kernel folder. Outside the installation, kernels without their library count."""
        key = is_installed, _ = self._key(location)
        return key not in self._linked and (is_installed or key in self._needs)
