"""The library that stands in where the loader's search finds none.

Programs preload libraries and change that search, which no file tells. So one of the right name is taken.
"""

import os
from collections.abc import Iterable, Sequence
from functools import cache

from softgpu.analysis.doctor.frameworks import framework_of
from softgpu.analysis.doctor.loader import Loader, names_of
from softgpu.analysis.doctor.software import FoundSoftware
from softgpu.core.errors import Location
from softgpu.model.rocm import Release, library_name, rocm_library
from softgpu.model.tree_path import Parts, file_name

_MOST_CANDIDATES = 64
# Whose copy is taken, the likeliest first. Another package's comes last: its user must import that one first.
_OWN, _ROCM_WHEEL, _INSTALLATION, _UNREAD, _UNPACKAGED, _FRAMEWORK, _OTHER_PACKAGE = range(7)


def _shared_depth(first: Parts, second: Parts) -> int:
    """How many folders two paths have in common."""
    return len(os.path.commonprefix([first, second]))  # noqa: RUF071  They are tuples of names.


class StandIns:
    """`rocm_folders` hold the libraries of the machine's own ROCm, which need not have been read."""

    def __init__(self, software: FoundSoftware, loader: Loader, rocm_folders: Sequence[str]) -> None:
        self._software, self._loader, self._rocm_folders = software, loader, rocm_folders
        self._by_name: dict[str, list[Location]] = {}
        self.choose = cache(self._choose)
        # Copies in other installations that might as well have been chosen. A link that was not read decides.
        self.rivals: dict[Location, None] = {}

    def offer(self, libraries: Iterable[Location]) -> None:
        for location in libraries:
            if library_name(file_name(location)):
                for name in names_of(location, self._loader.hosts[location]):
                    self._by_name.setdefault(name, []).append(location)
        self.choose.cache_clear()

    def _choose(self, needer: Location, name: str) -> Location | None:
        offered = self._by_name.get(name.rpartition("/")[2].lower(), [])[:_MOST_CANDIDATES]
        ranks = {library: self._rank(needer, library) for library in offered}
        for library in self._unread(needer, name):
            ranks.setdefault(library, _UNREAD)
        usable = [library for library in ranks if self._loader.is_compatible(needer, library)]
        if len(usable) < 2:
            return next(iter(usable), None)
        best_rank = min(ranks[library] for library in usable)
        best = [library for library in usable if ranks[library] == best_rank]
        if best_rank == _INSTALLATION:
            self.rivals.update(dict.fromkeys(best))
            return max(best, key=self._release_of)
        parts_of = self._software.parts_of
        return max(best, key=lambda library: _shared_depth(parts_of(needer), parts_of(library)))

    def _unread(self, needer: Location, name: str) -> list[Location]:
        """A ROCm library beside a program, or in the machine's ROCm."""
        if needer.path or not rocm_library(name):
            return []
        beside = self._loader.folder_of(needer) if self._loader.hosts[needer].is_program else None
        paths = [os.path.join(folder, name) for folder in (beside, *self._rocm_folders) if folder]
        return list(filter(None, map(self._loader.at_path, paths)))

    def _release_of(self, library: Location) -> Release:
        installation = self._software.installation_of(library)
        return (installation and installation.release) or Release(0, 0)

    def _rank(self, needer: Location, library: Location) -> int:
        software = self._software
        package, installation = software.package_of(library), software.installation_of(library)
        if (package, installation) == (software.package_of(needer), software.installation_of(needer)):
            return _OWN
        if software.is_in_rocm_wheel(library):
            return _ROCM_WHEEL
        if installation:
            return _INSTALLATION
        if package is None:
            return _UNPACKAGED
        return _FRAMEWORK if framework_of(package, ()) else _OTHER_PACKAGE
