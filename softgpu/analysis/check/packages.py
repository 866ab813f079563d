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
from softgpu.model.tree_path import Tree, TreePath

_METADATA = re.compile(
    r"(?:^|/)(?:[^/]+\.dist-info/(?:METADATA|RECORD)|conda-meta/[^/]+\.json)$"
    r"|^(?:\./|/)*(?:info/index\.json|control)$"
)
_LARGEST_FILE_BYTES = 16 << 20
_HEADER_BYTES = 1 << 16
# What lies past these bounds gets no package. The largest environments list a few hundred thousand files.
_MOST_LISTED_FILES = 2_000_000
_MOST_PACKAGES = 100_000
_LONGEST_PATH = 1024
_SOURCE_SUFFIXES = (".py", ".pyc", ".pyi", ".h", ".hpp")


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


def _text(document: dict[str, Any], key: str) -> str | None:
    value = document.get(key)
    return cut(value) if isinstance(value, str) else None


def _archive_around(location: Location, levels: int = 1) -> Location:
    return Location(location.file, location.path[:-levels])


def _folder_of(location: Location) -> Location:
    if not location.path:
        return Location(os.path.dirname(location.file))
    *outer, member = location.path
    return Location(location.file, (*outer, member._replace(name=posixpath.dirname(member.name or ""))))


def _recorded(data: bytes) -> Iterator[str]:
    with suppress(csv.Error):
        for row in csv.reader(io.StringIO(data.decode("utf-8-sig", "replace"), newline="")):
            yield row[0] if row else ""


class Packages:
    """Takes the items of one reading, and answers once that has ended. Faulty metadata names nothing.

    The reading must ask for `Packages.wanted_bytes` among its files, and for `Archive` among its facts.
    """

    def __init__(self, tree: Tree) -> None:
        self._tree = tree
        self._archives: dict[TreePath, Package] = {}
        # By their dist-info folders and conda-meta files.
        self._installed: dict[TreePath, Package] = {}
        # For each archive, the dist-info folders at its top. A wheel has one.
        self._top_folders: dict[TreePath, set[TreePath]] = {}
        # The installed package that lists a file, by the hash of that file's path, which is much smaller
        # than the path. conda and pip may both list a file.
        self._owners: dict[PackageKind, dict[int, TreePath]] = {"wheel": {}, "conda": {}}
        self._listed = 0

    @staticmethod
    def wanted_bytes(path: str) -> int | None:
        if not path.endswith(("METADATA", "RECORD", ".json", "control")):
            return None
        return _LARGEST_FILE_BYTES if _METADATA.search(path[-_LONGEST_PATH:].replace(os.sep, "/")) else None

    def add(self, item: object) -> None:
        """Passes over items that say nothing of a package."""
        if isinstance(item, Fact) and isinstance(item.detail, Archive):
            if not item.location.path or (item.detail.name and self._has_room(item.location)):
                self._name_archive(item.location, item.detail)
        elif isinstance(item, PlainFile) and item.data is not None and self._has_room(item.location):
            self._add_file(item.location.whole_file, item.data)

    def containing(self, location: Location) -> list[Package]:
        """Innermost first, as in: a wheel that is installed in a container image, then the image."""
        path = self._tree.path_of(location)
        found = []
        for depth in reversed(range(len(path.in_archives) + 1)):
            file = TreePath(path.on_disk, path.in_archives[:depth])
            if file in self._archives:
                found.append(self._archive(file))
            for owners in self._owners.values():
                metadata = owners.get(hash(file))
                if metadata and not self._is_of_a_wheel_file(metadata):
                    found.append(self._installed[metadata])
        return found

    def of(self, location: Location) -> Package | None:
        return next(iter(self.containing(location)), None)

    def __iter__(self) -> Iterator[Package]:
        """Every package, with device code or without. An archive with no name counts only as a file."""
        yield from map(self._archive, self._archives)
        for metadata, package in self._installed.items():
            if not self._is_of_a_wheel_file(metadata):
                yield package

    def _has_room(self, location: Location) -> bool:
        count = len(self._archives) + len(self._installed)
        return count < _MOST_PACKAGES and len(str(location)) <= _LONGEST_PATH

    def _is_of_a_wheel_file(self, metadata: TreePath) -> bool:
        """A zip with one dist-info folder at its top is that wheel, and owns all that it holds."""
        archive = metadata.parent
        return self._top_folders.get(archive) == {metadata} and self._archives[archive].kind == "zip"

    def _archive(self, path: TreePath) -> Package:
        archive = self._archives[path]
        metadata = next(iter(self._top_folders.get(path, ())), None)
        if metadata and self._is_of_a_wheel_file(metadata):
            return self._installed[metadata]._replace(location=archive.location, is_installed=False)
        return archive

    def _name_archive(self, location: Location, archive: Archive) -> None:
        self._archives[self._tree.path_of(location)] = Package(
            kind=archive.kind, name=archive.name, version=archive.version, location=location.whole_file
        )

    def _add_file(self, location: Location, data: bytes) -> None:
        path = self._tree.path_of(location)
        # A deb and a .conda keep their metadata in a tar inside the package.
        inner_tar = TreePath(path.on_disk, path.in_archives[:-1]).name if len(path.in_archives) > 1 else ""
        if path.name in ("METADATA", "RECORD") and path.parent.name.endswith(".dist-info"):
            self._add_dist_info(location, path, data)
        elif path.name.endswith(".json") and path.parent.name == "conda-meta":
            self._add_conda_record(location, path, _json_object(data))
        elif path.inner_parts == ("control",) and inner_tar.startswith("control.tar"):
            deb = Archive(kind="deb", name=_field(data, "Package"), version=_field(data, "Version"))
            self._name_archive(_archive_around(location, levels=2), deb)
        elif path.inner_parts == ("info", "index.json") and path.is_packed:
            index = _json_object(data)
            conda = Archive(kind="conda", name=_text(index, "name"), version=_text(index, "version"))
            if conda.name:
                self._name_archive(
                    _archive_around(location, levels=2 if inner_tar.startswith("info-") else 1), conda
                )

    def _add_conda_record(self, location: Location, path: TreePath, record: dict[str, Any]) -> None:
        name, files = _text(record, "name"), record.get("files")
        if name:
            self._installed[path] = Package(
                kind="conda",
                name=name,
                version=_text(record, "version"),
                location=location,
                is_installed=True,
            )
            # The paths start at the folder above conda-meta.
            self._own(path, path.parent, files if isinstance(files, list) else ())

    def _add_dist_info(self, location: Location, path: TreePath, data: bytes) -> None:
        folder = path.parent
        if folder not in self._installed:
            name, _, version = folder.name.removesuffix(".dist-info").partition("-")
            self._installed[folder] = Package(
                kind="wheel",
                name=cut(name),
                version=cut(version) or None,
                location=_folder_of(location),
                is_installed=True,
            )
        if path.is_packed and len(path.inner_parts) == 2:
            nameless = Package(kind="zip", name=None, version=None, location=_archive_around(location))
            self._archives.setdefault(folder.parent, nameless)
            self._top_folders.setdefault(folder.parent, set()).add(folder)
        if path.name == "RECORD":
            self._own(folder, folder, _recorded(data))
        else:
            known = self._installed[folder]
            self._installed[folder] = known._replace(
                name=_field(data, "Name") or known.name, version=_field(data, "Version") or known.version
            )

    def _own(self, metadata: TreePath, folder: TreePath, files: Iterable[object]) -> None:
        """`files` start beside `folder`. Of two packages that list a file, the later by its path has it."""
        owners = self._owners[self._installed[metadata].kind]
        for file in islice(files, _MOST_LISTED_FILES - self._listed):
            self._listed += 1
            if file and isinstance(file, str) and not file.endswith(_SOURCE_SUFFIXES):
                key = hash(folder.beside(file))
                owners[key] = max(metadata, owners.get(key, metadata))
