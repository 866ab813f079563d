"""Where a file lies in its installed tree. Every rule about the names of files and folders starts here.

A `Location` keeps a path as the user typed it, because that is what they will recognise in a message. A
`TreePath` is the same for every spelling: `.`, `../library`, `library/` and a link to that folder.
"""

import os
from collections.abc import Callable, Container, Iterable, Iterator
from functools import lru_cache
from itertools import accumulate
from typing import NamedTuple

from softgpu.core.errors import Location

Parts = tuple[str, ...]

_STANDARD_INPUT = "-"
# An installer moves what is in NAME.data/platlib/ and NAME.data/purelib/ to the wheel's root (PEP 427).
_WHEEL_ROOTS = ("platlib", "purelib")
# uv keeps each wheel unpacked in a folder of its own, below this one in its cache.
_UV_CACHE = "archive-v0"
# In a member's name, the parts above these count as one. Each part takes far more memory than its bytes.
_MOST_PARTS = 32


def _followed(start: Parts, relative: str) -> Parts:
    """Where a path with forward slashes leads from a folder. No `..` leads above the root."""
    parts = [] if relative.startswith("/") else list(start)
    for part in relative.split("/"):
        if part == "..":
            del parts[-1:]
        elif part not in ("", "."):
            parts.append(part)
    return tuple(parts)


def _with_slashes(path: str) -> str:
    return path.replace(os.sep, "/").rstrip("/")


def _disk_parts(path: str) -> Parts:
    return _followed((), _with_slashes(path))


class TreePath(NamedTuple):
    """A file or folder: its path on disk and, if that is an archive, its path in each archive on the way."""

    on_disk: Parts
    in_archives: tuple[Parts, ...] = ()

    @property
    def is_packed(self) -> bool:
        return bool(self.in_archives)

    @property
    def parts(self) -> Parts:
        """The whole path, in which an archive is one more folder."""
        return self.on_disk + tuple(part for member in self.in_archives for part in member)

    @property
    def inner_parts(self) -> Parts:
        """The path from the root of the innermost archive, or from that of the disk."""
        return self.in_archives[-1] if self.in_archives else self.on_disk

    @property
    def name(self) -> str:
        return self.inner_parts[-1] if self.inner_parts else ""

    @property
    def parent(self) -> "TreePath":
        """The folder that holds it. At the root of an archive, that is the archive."""
        if not self.in_archives:
            return TreePath(self.on_disk[:-1])
        if len(self.inner_parts) > 1:
            return self.with_inner_parts(self.inner_parts[:-1])
        archive = TreePath(self.on_disk, self.in_archives[:-1])
        # A member with no name is the archive under another form.
        return archive if self.inner_parts else archive.parent

    @property
    def installed(self) -> "TreePath":
        """Where it is once installed. All packages unpack into one tree, and the disk is another."""
        parts = self.inner_parts
        if _UV_CACHE in parts[:-2]:
            parts = parts[parts.index(_UV_CACHE) + 2 :]
        elif not self.in_archives:
            return self
        if len(parts) > 2 and parts[0].endswith(".data") and parts[1] in _WHEEL_ROOTS:
            parts = parts[2:]
        return TreePath((), (parts,))

    def beside(self, relative: str) -> "TreePath":
        """Where a path such as `../lib/a.so` leads from this file's folder. It never leaves an archive."""
        return self.with_inner_parts(_followed(self.inner_parts[:-1], relative))

    def below(self, relative: str) -> "TreePath":
        """Where a path leads from this folder."""
        return self.with_inner_parts(_followed(self.inner_parts, relative))

    def with_inner_parts(self, parts: Parts) -> "TreePath":
        if self.in_archives:
            return TreePath(self.on_disk, (*self.in_archives[:-1], parts))
        return TreePath(parts)

    def __str__(self) -> str:
        return "/".join(self.parts)


def _member_parts(location: Location) -> tuple[Parts, ...]:
    members = []
    for step in location.path:
        if step.kind == "member":
            parts = _followed((), step.name or "")
            if len(parts) > _MOST_PARTS:
                parts = ("/".join(parts[:-_MOST_PARTS]), *parts[-_MOST_PARTS:])
            members.append(parts)
    return tuple(members)


def file_name(location: Location) -> str:
    """The last part of the tree path. It needs no `Tree`, unless the location is a link to a folder."""
    if members := _member_parts(location):
        return TreePath((), members).name
    name = _with_slashes(location.file).rpartition("/")[2]
    return os.path.basename(os.path.realpath(location.file)) if name in (".", "..") else name


def root_above(real_path: str, roots: Container[str]) -> str | None:
    """The nearest of some real paths that is this one, or a folder above it."""
    while real_path not in roots:
        real_path, name = os.path.split(real_path)
        if not name:
            return None
    return real_path


def way_down(real_path: str, root: str, typed_root: str) -> Iterator[str]:
    """Each path from a root down to a real path, spelt as a walk from the typed root spells it."""
    names = filter(None, real_path.removeprefix(root).split(os.sep))
    return accumulate(names, os.path.join, initial=typed_root)


class Tree:
    """Gives the tree path of each location of one reading. `inputs` are the paths that the user named.

    A folder that was named counts by its real path, and so does the folder of a file that was named. Below
    those, a link keeps its own name, since that is the name by which a program opens it.
    """

    def __init__(self, inputs: Iterable[str], real_path: Callable[[str], str] = os.path.realpath) -> None:
        self._real_path = real_path
        self._named: dict[str, Parts] = {}
        # The files of a folder arrive one after the other.
        self._parts_of_folder = lru_cache(maxsize=256)(self._find_folder)
        self.add(inputs)

    def add(self, inputs: Iterable[str]) -> None:
        for name in inputs:
            if name != _STANDARD_INPUT and "\0" not in name:
                self._named[_with_slashes(name)] = self._real_parts_of_input(name)
        self._parts_of_folder.cache_clear()

    def path_of(self, location: Location) -> TreePath:
        """Of the file or member that holds the location."""
        return TreePath(self._on_disk(location.file), _member_parts(location))

    def real_path_of(self, location: Location) -> TreePath:
        """The same, with every link on disk resolved."""
        return TreePath(_disk_parts(self._real_path(location.file)), _member_parts(location))

    def without_links(self, path: TreePath) -> TreePath:
        """The same, for a path on disk at which nothing was read."""
        root = "" if os.name == "nt" else "/"
        return path._replace(on_disk=_disk_parts(self._real_path(root + "/".join(path.on_disk))))

    def places_of(self, location: Location) -> list[TreePath]:
        """Each path that a program may know a file by once it is installed: with links and without."""
        path = self.path_of(location)
        if path.is_packed:
            return [path.installed]
        return list(dict.fromkeys([path.installed, self.real_path_of(location)]))

    def _real_parts_of_input(self, name: str) -> Parts:
        if os.path.isdir(name):
            return _disk_parts(self._real_path(name))
        folder, file = os.path.split(name)
        return (*_disk_parts(self._real_path(folder or ".")), file)

    def _on_disk(self, file: str) -> Parts:
        """What is not on disk, such as standard input, has only its name."""
        typed = _with_slashes(file)
        if typed in self._named:
            return self._named[typed]
        folder, slash, name = typed.rpartition("/")
        return _followed(self._parts_of_folder(folder) if slash else (), name)

    def _find_folder(self, folder: str) -> Parts:
        above = folder
        while above not in self._named:
            above, slash, _ = above.rpartition("/")
            if not slash:
                return _disk_parts(self._real_path(folder or "/"))
        return _followed(self._named[above], folder[len(above) :].lstrip("/"))
