"""Which package a file belongs to, from the metadata in archives and in installed trees."""

import csv
import io
import json
import os
import posixpath
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import islice
from typing import Any

from softgpu.core.errors import Location, cut
from softgpu.model.found import Fact, PlainFile
from softgpu.model.package import Archive, Package, PackageKind

# A file, then the names of the members that lead down from it.
_Path = tuple[str, ...]

_METADATA = re.compile(
    r"(?:^|/)(?:(?P<dist>[^/]+\.dist-info)/(?:METADATA|RECORD)|conda-meta/[^/]+\.json)$"
    r"|^(?:info/index\.json|control)$"
)
_LARGEST_FILE_BYTES = 16 << 20
_HEADER_BYTES = 1 << 16
# What lies past these bounds gets no package. The largest environments list a few hundred thousand files.
_MOST_LISTED_FILES = 2_000_000
_MOST_PACKAGES = 100_000
_LONGEST_PATH = 1024
_SOURCE_SUFFIXES = (".py", ".pyc", ".pyi", ".h", ".hpp")


def _normal(path: str) -> str:
    return posixpath.normpath(path.replace(os.sep, "/"))


def _path_of(location: Location) -> _Path:
    names = (step.name or "" for step in location.path if step.kind == "member")
    return tuple(map(_normal, (location.file, *names)))


def _field(data: bytes, key: str) -> str | None:
    """A wheel's METADATA and a deb's control file both start with lines of `Key: value`."""
    text = data[:_HEADER_BYTES].decode("utf-8-sig", "replace")
    match = re.search(rf"^{key}:[ \t]*(\S+)", text, re.MULTILINE | re.IGNORECASE)
    return cut(match[1]) if match else None


def _json_object(data: bytes) -> dict[str, Any]:
    with suppress(ValueError, RecursionError):
        if isinstance(document := json.loads(data), dict):
            return document
    return {}


def _conda_identity(document: dict[str, Any]) -> tuple[str | None, str | None]:
    name, version = (document.get(key) for key in ("name", "version"))
    return cut(name) if isinstance(name, str) else None, cut(version) if isinstance(version, str) else None


def _recorded(data: bytes) -> Iterator[str]:
    with suppress(csv.Error):
        for row in csv.reader(io.StringIO(data.decode("utf-8-sig", "replace"), newline="")):
            yield row[0] if row else ""


class Packages:
    """Takes the items of one reading, and answers once that has ended. Faulty metadata names nothing.

    The reading must ask for `Packages.wanted_bytes` among its files, and for `Archive` among its facts.
    """

    def __init__(self) -> None:
        self._archives: dict[_Path, Package] = {}
        self._installed: dict[_Path, Package] = {}
        # For each archive, the dist-info folders at its top. A wheel has one.
        self._top_folders: dict[_Path, set[_Path]] = {}
        # By the hash of a file's path, which is much smaller. conda and pip may both list a file.
        self._owners: dict[PackageKind, dict[int, _Path]] = {"wheel": {}, "conda": {}}
        self._listed = 0

    @staticmethod
    def wanted_bytes(path: str) -> int | None:
        if not path.endswith(("METADATA", "RECORD", ".json", "control")):
            return None
        return _LARGEST_FILE_BYTES if _METADATA.search(_normal(path)[-_LONGEST_PATH:]) else None

    def add(self, item: object) -> None:
        """Passes over items that say nothing of a package."""
        if isinstance(item, Fact) and isinstance(item.detail, Archive):
            if not item.location.path or (item.detail.name and self._has_room(item.location)):
                self._name_archive(item.location, *item.detail)
        elif isinstance(item, PlainFile) and item.data is not None and self._has_room(item.location):
            self._add_file(item.location.whole_file, item.data)

    def containing(self, location: Location) -> list[Package]:
        """Innermost first, as in: a wheel that is installed in a container image, then the image."""
        path, found = _path_of(location), []
        for depth in range(len(path), 0, -1):
            if path[:depth] in self._archives:
                found.append(self._archive(path[:depth]))
            owners = (owners.get(hash(path[:depth])) for owners in self._owners.values())
            found += [self._installed[key] for key in owners if key and not self._is_whole_archive(key)]
        return found

    def of(self, location: Location) -> Package | None:
        return next(iter(self.containing(location)), None)

    def __iter__(self) -> Iterator[Package]:
        """Every package, with device code or without. An archive with no name counts only as a file."""
        yield from map(self._archive, self._archives)
        yield from (package for key, package in self._installed.items() if not self._is_whole_archive(key))

    def _has_room(self, location: Location) -> bool:
        count = len(self._archives) + len(self._installed)
        return count < _MOST_PACKAGES and len(str(location)) <= _LONGEST_PATH

    def _is_whole_archive(self, folder: _Path) -> bool:
        return self._top_folders.get(folder[:-1]) == {folder} and self._archives[folder[:-1]].kind == "zip"

    def _archive(self, path: _Path) -> Package:
        archive, folder = self._archives[path], next(iter(self._top_folders.get(path, ())), None)
        if folder and self._is_whole_archive(folder):
            return self._installed[folder]._replace(location=archive.location, is_installed=False)
        return archive

    def _name_archive(
        self, location: Location, kind: PackageKind, name: str | None, version: str | None
    ) -> None:
        self._archives[_path_of(location)] = Package(kind, name, version, location.whole_file)

    def _add_file(self, location: Location, data: bytes) -> None:
        path = _path_of(location)
        if not (match := _METADATA.search(path[-1])):
            return
        holder = path[-2] if len(path) > 2 else ""
        if match["dist"]:
            self._add_dist_info(location, path, data)
        elif path[-1] == "control":
            if holder.startswith("control.tar"):
                deb = Location(location.file, location.path[:-2])
                self._name_archive(deb, "deb", _field(data, "Package"), _field(data, "Version"))
        elif not (identity := _conda_identity(document := _json_object(data)))[0]:
            return
        elif path[-1] != "info/index.json":
            self._installed[path] = Package("conda", *identity, location, is_installed=True)
            files = document.get("files")
            self._own(path, "../..", files if isinstance(files, list) else ())
        elif location.path:
            levels = 2 if holder.startswith("info-") else 1
            self._name_archive(Location(location.file, location.path[:-levels]), "conda", *identity)

    def _add_dist_info(self, location: Location, path: _Path, data: bytes) -> None:
        folder, leaf = posixpath.split(path[-1])
        key = (*path[:-1], folder)
        if key not in self._installed:
            name, _, version = posixpath.basename(folder).removesuffix(".dist-info").partition("-")
            if location.path:
                place = Location(
                    location.file, (*location.path[:-1], location.path[-1]._replace(name=folder))
                )
            else:
                place = Location(os.path.dirname(location.file))
            self._installed[key] = Package("wheel", cut(name), cut(version) or None, place, is_installed=True)
        if location.path and "/" not in folder:
            archive = Location(location.file, location.path[:-1])
            self._archives.setdefault(path[:-1], Package("zip", None, None, archive))
            self._top_folders.setdefault(path[:-1], set()).add(key)
        if leaf == "RECORD":
            self._own(key, "..", _recorded(data))
        else:
            known = self._installed[key]
            name, version = _field(data, "Name") or "", _field(data, "Version") or ""
            self._installed[key] = known._replace(name=name or known.name, version=version or known.version)

    def _own(self, key: _Path, way_to_root: str, files: Iterable[object]) -> None:
        root, owners = posixpath.join(key[-1], way_to_root), self._owners[self._installed[key].kind]
        for file in islice(files, _MOST_LISTED_FILES - self._listed):
            self._listed += 1
            if file and isinstance(file, str) and not file.endswith(_SOURCE_SUFFIXES):
                owners[hash((*key[:-1], _normal(posixpath.join(root, file))))] = key
