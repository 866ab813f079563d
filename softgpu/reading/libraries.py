"""The shared libraries on a machine's disk, as a loader looks for them. Only their headers are read here."""

import glob
import os
from collections.abc import Iterator, Mapping
from functools import cache, cached_property
from pathlib import Path

from softgpu.core.errors import Error
from softgpu.core.limits import Budget, Limits
from softgpu.core.region import NamedFile, Region
from softgpu.formats import registry
from softgpu.model.host import DEFAULT_LIBRARY_FOLDERS, Host
from softgpu.model.rocm import library_name
from softgpu.reading.folders import display_name
from softgpu.reading.rooted import THIS_MACHINE, below, entries, small_text

_MOST_CONFIGURATION_FILES, _MOST_FOLDERS = 1000, 10_000


class Disk:
    """The folders of a machine whose own places lie below `root`, for a process with these variables."""

    def __init__(self, root: Path, variables: Mapping[str, str], limits: Limits) -> None:
        self._root, self._variables, self._limits = root, variables, limits
        self._real_root = os.path.realpath(root)
        self.below_root = cache(self._find_below_root)
        self.real_path = cache(self._find_real_path)
        self.host_at = cache(self._read_host)
        self.names_in = cache(self._list_names)
        self._names_by_lower_case = cache(self._index_names)

    def _find_below_root(self, absolute_path: str) -> str:
        return str(below(self._root, absolute_path))

    @cached_property
    def library_path(self) -> list[str]:
        """glibc takes semicolons too, and an empty item for the current folder."""
        value = self._variables.get("LD_LIBRARY_PATH", "")
        return [folder or "." for folder in value.replace(";", ":").split(":")] if value else []

    @cached_property
    def system_folders(self) -> list[str]:
        folders = dict.fromkeys([*self._configured_folders(), *DEFAULT_LIBRARY_FOLDERS])
        return [path for path in map(self.below_root, folders) if os.path.isdir(path)]

    @cached_property
    def windows_folders(self) -> list[str]:
        """Where Windows looks after a program's own folder. AMD's driver puts HIP in System32."""
        windows = self._variables.get("SYSTEMROOT")
        on_path = [folder for folder in self._variables.get("PATH", "").split(os.pathsep) if folder]
        return [os.path.join(windows, "System32"), *on_path] if windows else on_path

    def _configured_folders(self) -> Iterator[str]:
        """The folders of ld.so.conf and of the files that it includes, in the order that ldconfig has."""
        lines, files = ["include /etc/ld.so.conf"], 0
        while lines:
            line = lines.pop().partition("#")[0].strip()
            if line.startswith("/") and "\0" not in line:
                yield line
            elif line.split()[:1] == ["include"]:
                included = [file for pattern in line.split()[1:] for file in self._matching(pattern)]
                files += len(included)
                # A file may include itself.
                if files <= _MOST_CONFIGURATION_FILES:
                    lines += reversed([each for file in included for each in small_text(file).splitlines()])

    def _matching(self, pattern: str) -> list[Path]:
        folder, name = os.path.split(os.path.join("/etc", pattern.replace("\0", "")))
        names = sorted(glob.glob(name, root_dir=below(self._root, folder)))
        return [below(self._root, f"{folder}/{name}") for name in names]

    def _find_real_path(self, path: str) -> str | None:
        """Of a regular file, or None. Inside the root, an absolute link leads to a place in the root."""
        if "\0" in path:
            return None
        if self._root != THIS_MACHINE:
            folder, name = os.path.split(path)
            inside = Path(os.path.realpath(folder), name)
            if inside.is_relative_to(self._real_root):
                path = self.below_root(f"/{inside.relative_to(self._real_root).as_posix()}")
        if not os.path.isfile(path):
            return None
        real = os.path.realpath(path)
        # A result could not name a path that is no text.
        return real if display_name(real) == real else None

    def _list_names(self, folder: str) -> list[str]:
        return [] if "\0" in folder else [path.name for path in entries(Path(folder))]

    def _index_names(self, folder: str) -> dict[str, str]:
        return {name.lower(): name for name in self.names_in(folder)}

    def spelling(self, folder: str, name: str) -> str:
        """The name as a folder has it, for Windows, which ignores case."""
        return self._names_by_lower_case(folder).get(name.lower(), name)

    def libraries_in(self, folder: str, with_subfolders: bool) -> list[str]:
        """The paths of the files that are named as shared libraries are. Links to folders are followed."""
        found: list[str] = []
        seen: set[str] = set()
        for parent, subfolders, names in os.walk(folder, followlinks=True):
            is_new = os.path.realpath(parent) not in seen and len(seen) < _MOST_FOLDERS
            seen.add(os.path.realpath(parent))
            subfolders[:] = sorted(subfolders) if with_subfolders and is_new else []
            if is_new:
                found += [os.path.join(parent, name) for name in sorted(names) if library_name(name)]
        return found

    def _read_host(self, path: str) -> Host | None:
        """None for what is no program or library. A damaged one is a host of which nothing is known."""
        file = NamedFile(path)
        try:
            region = Region(file, 0, file.open()[1].st_size, 0)
            container = registry.identify(region)
            if container is None or isinstance(container, str):
                return None
            host_of = getattr(registry.module_of(container), "host_of", None)
            return host_of(region, Budget(self._limits)) if host_of else None
        except (OSError, Error):
            return Host()
        finally:
            file.close()
