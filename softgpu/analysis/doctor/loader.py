"""Which file a loader opens for each library that a binary needs: glibc's order, and that of Windows."""

import os
import posixpath
import re
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple, Protocol

from softgpu.core.errors import LimitExceeded, Location
from softgpu.model.host import DEFAULT_LIBRARY_FOLDERS, Host
from softgpu.model.tree_path import Tree, file_name

_ORIGIN = re.compile(r"\$(?:ORIGIN(?!\w)|\{ORIGIN\})")
_VERSION_ENDING = re.compile(r"\.[0-9]+$")
_MOST_VERSION_PARTS = 4
# The real packages of the tests' corpus, all together, take about 200,000.
_MOST_LOOKS = 10_000_000
# A link stays in memory.
_LOOKS_FOR_A_LINK = 10
# A path that is new takes a system call for each of its folders, and an answer that is known takes none.
_LOOKS_FOR_A_FOLDER_OF_A_NEW_PATH = 3
# Linux's PATH_MAX. No loader can open a longer path.
_LONGEST_PATH = 4096


class Disk(Protocol):
    """What the loader asks of a machine. `reading.libraries.Disk` answers."""

    @property
    def real_path(self) -> Callable[[str], str | None]: ...
    @property
    def host_at(self) -> Callable[[str], Host | None]: ...
    @property
    def names_in(self) -> Callable[[str], list[str]]: ...
    @property
    def library_path(self) -> Sequence[str]: ...
    @property
    def system_folders(self) -> Sequence[str]: ...
    @property
    def windows_folders(self) -> Sequence[str]: ...
    @property
    def below_root(self) -> Callable[[str], str]: ...
    def spelling(self, folder: str, name: str) -> str: ...
    def libraries_in(self, folder: str, with_subfolders: bool) -> list[str]: ...


class Link(NamedTuple):
    """One library that a binary needs. `found` is None if it is nowhere."""

    needer: Location
    name: str
    found: Location | None
    # The loader's own search finds nothing, and `found` has the right name.
    is_stand_in: bool = False


@dataclass
class Load:
    """The libraries of one process, in the order in which they are mapped."""

    files: dict[Location, None] = field(default_factory=dict)
    # By SONAME, and by each name under which one was asked for.
    by_name: dict[str, Location] = field(default_factory=dict)
    links: list[Link] = field(default_factory=list)

    def continued(self) -> "Load":
        """A process that has loaded all of this, and goes on to load more."""
        return Load(files=dict(self.files), by_name=dict(self.by_name))


class _Mapped(NamedTuple):
    location: Location
    # The folder in which it was found, which is what $ORIGIN stands for. None for standard input.
    origin: str | None
    # The RPATH folders of the binaries that led to it. On Windows, their own folders.
    inherited: tuple[str, ...] = ()


StandIn = Callable[[Location, str], Location | None]


def names_of(location: Location, host: Host) -> set[str]:
    """What a library answers to, in lower case. libz.so.1.2 stands for its links libz.so.1 and libz.so."""
    name = file_name(location).lower()
    names = {name, (host.soname or name).lower()}
    for _ in range(_MOST_VERSION_PARTS):
        name = _VERSION_ENDING.sub("", name)
        names.add(name)
    return names


class Loader:
    """Resolves libraries among the `hosts` that were read and on the disk. Those on the disk join `hosts`.

    A binary in an archive finds only what archives hold: none of its paths is looked up on the disk.
    """

    def __init__(self, hosts: Mapping[Location, Host], tree: Tree, disk: Disk) -> None:
        self.hosts = dict(hosts)
        self._tree, self._disk = tree, disk
        self._looks = 0
        self._paths_asked: set[str] = set()
        self._by_real_path: dict[str, Location] = {}
        # By the folder, from the archive's root, and the name.
        self._packed: dict[tuple[str, str], list[Location]] = {}
        for location, host in hosts.items():
            if location.path:
                for name in names_of(location, host):
                    self._packed.setdefault((self._packed_folder(location), name), []).append(location)
            elif real_path := disk.real_path(location.file):
                self._by_real_path.setdefault(real_path, location)

    def at_path(self, path: str, is_opened: bool = False) -> Location | None:
        """The program or library at a path on the disk, under the location that it was read by, if it was.

        With `is_opened`, any other file is a damaged library: a loader fails there, and looks no further.
        """
        real_path = self._disk.real_path(path)
        if real_path is None:
            return None
        if real_path not in self._by_real_path:
            host = self._disk.host_at(real_path)
            if host is not None or is_opened:
                self._by_real_path[real_path] = Location(real_path)
                self.hosts[Location(real_path)] = host or Host()
        return self._by_real_path.get(real_path)

    def folder_of(self, location: Location) -> str | None:
        """A program's is that of its real file, from /proc/self/exe. A library's is where it was opened."""
        if location.path:
            return self._packed_folder(location)
        if not (real_path := self._disk.real_path(location.file)):
            return None
        return os.path.dirname(real_path if self.hosts[location].is_program else location.file) or "."

    def is_compatible(self, needer: Location, library: Location) -> bool:
        wanted, actual = self.hosts[needer].platform, self.hosts[library].platform
        return wanted is None or actual is None or wanted == actual

    def load(self, roots: Iterable[Location], stand_in: StandIn, after: Load | None = None) -> Load:
        """Opens each root in turn, with all that it needs, breadth first."""
        load = after.continued() if after else Load()
        self._count(len(load.files))
        for root in roots:
            waiting = deque(self._map(load, _Mapped(root, self.folder_of(root))))
            while waiting:
                needer = waiting.popleft()
                for name in self.hosts[needer.location].needed:
                    waiting += self._resolve(load, needer, name, stand_in)
        return load

    def _map(self, load: Load, mapped: _Mapped) -> list[_Mapped]:
        """Gives it back if it is new to the process, with the folders that its own libraries inherit."""
        if mapped.location in load.files:
            return []
        host = self.hosts[mapped.location]
        load.files[mapped.location] = None
        if host.is_windows:
            load.by_name.setdefault(file_name(mapped.location).lower(), mapped.location)
            own = [mapped.origin] if mapped.origin else []
        else:
            if host.soname:
                load.by_name.setdefault(host.soname, mapped.location)
            # A RUNPATH switches the RPATH of the same file off.
            own = self._folders(mapped, host.rpath) if host.runpath is None else []
        self._count(len(mapped.inherited))
        return [mapped._replace(inherited=tuple(dict.fromkeys([*own, *mapped.inherited])))]

    def _resolve(self, load: Load, needer: _Mapped, name: str, stand_in: StandIn) -> list[_Mapped]:
        """Records what the name leads to, and gives that library if it was not loaded yet."""
        self._count(_LOOKS_FOR_A_LINK)
        key = name.lower() if self.hosts[needer.location].is_windows else name
        if key in load.by_name:
            load.links.append(Link(needer.location, name, load.by_name[key]))
            return []
        library = self._search(needer, name)
        is_stand_in = library is None
        if library is None and (other := stand_in(needer.location, name)):
            is_same_tree = bool(other.path) == bool(needer.location.path)
            library = _Mapped(other, self.folder_of(other), needer.inherited if is_same_tree else ())
        if library is None:
            load.links.append(Link(needer.location, name, found=None))
            return []
        load.links.append(Link(needer.location, name, library.location, is_stand_in))
        load.by_name[key] = library.location
        return self._map(load, library)

    def _search(self, needer: _Mapped, name: str) -> _Mapped | None:
        folder, slash, base_name = name.rpartition("/")
        folders = self._folders(needer, folder or "/") if slash else self._search_order(needer)
        for folder in folders:
            self._count(1)
            for library in self._in_folder(needer.location, folder, base_name):
                if self.is_compatible(needer.location, library):
                    return _Mapped(library, folder, needer.inherited)
        return None

    def _search_order(self, needer: _Mapped) -> Iterator[str]:
        """As `_dl_map_object` has it, and "Dynamic-link library search order" for Windows."""
        host, is_packed = self.hosts[needer.location], bool(needer.location.path)
        if host.is_windows:
            yield from needer.inherited
            yield from () if is_packed else self._disk.windows_folders
            return
        if host.runpath is None:
            yield from needer.inherited
        yield from () if is_packed else self._disk.library_path
        yield from self._folders(needer, host.runpath)
        yield from DEFAULT_LIBRARY_FOLDERS if is_packed else self._disk.system_folders

    def _folders(self, owner: _Mapped, run_path: str | None) -> list[str]:
        """The folders of an RPATH or RUNPATH. One that depends on $LIB or $PLATFORM is left out."""
        folders = []
        for entry in run_path.split(":") if run_path else ():
            self._count(1)
            pieces = _ORIGIN.split(entry)
            if (
                len(entry) > _LONGEST_PATH
                or any("$" in piece for piece in pieces)
                or (len(pieces) > 1 and owner.origin is None)
            ):
                continue
            folder = (owner.origin or "").join(pieces) or "."
            is_machines_own = entry.startswith("/") and not owner.location.path
            folders.append(self._disk.below_root(self._counted(folder)) if is_machines_own else folder)
        return folders

    def _in_folder(self, needer: Location, folder: str, name: str) -> list[Location]:
        if needer.path:
            found = self._packed.get((posixpath.normpath("/" + folder.lstrip("/")), name.lower()), [])
            self._count(len(found))
            # All archives unpack into one tree, but two container images are two trees.
            return sorted(found, key=lambda location: location.file != needer.file)
        if self.hosts[needer].is_windows:
            name = self._disk.spelling(folder, name)
        library = self.at_path(self._counted(os.path.join(folder, name)), is_opened=True)
        return [library] if library else []

    def _packed_folder(self, location: Location) -> str:
        return "/" + "/".join(self._tree.path_of(location).installed.inner_parts[:-1])

    def _counted(self, path: str) -> str:
        """Counts a path that the disk is about to be asked for, and gives it back."""
        if path not in self._paths_asked:
            self._paths_asked.add(path)
            depth = 1 + path.count("/")
            # Below a root, each folder is looked up by its whole path.
            self._count(_LOOKS_FOR_A_FOLDER_OF_A_NEW_PATH * depth + depth * len(path) // 100)
        return path

    def _count(self, looks: int) -> None:
        self._looks += looks
        if self._looks > _MOST_LOOKS:
            raise LimitExceeded(
                f"finding the libraries takes more than {_MOST_LOOKS:,} looks; name fewer inputs"
            )
