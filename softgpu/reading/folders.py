"""The files below the folders that the user named, and what becomes of the symbolic links among them."""

import os
import re
import stat
from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import Literal, NamedTuple

from softgpu.core.errors import Error, Location
from softgpu.core.region import NamedFile, Region, io_error
from softgpu.formats.containers.image_names import DOCKER_INDEX, OCI_INDEX, may_be_layer, suggests_image
from softgpu.model.tree_path import root_above, way_down
from softgpu.reading.exclusions import Exclusions

_CODE_SUFFIX = (
    r"(?i)\.(so(\.\d+)*|a|o|obj|lib|dll|pyd|co|hsaco|hipfb|bc|spv|kpack|aks2|kdb|whl|deb|rpm|conda)$"
)
_Kind = Literal["file", "folder", "link"]
_OCI_LAYOUT: dict[str, _Kind] = {"oci-layout": "file", OCI_INDEX: "file", "blobs": "folder"}

OUTSIDE_LINK = "a symbolic link that leads out of the inputs; --follow-links reads it"
# A harmless link dangles, or leads to what is read anyway. The other two lead out of the inputs.
LinkKind = Literal["harmless", "outside", "outside_code"]


class FolderItem(NamedTuple):
    """A file to read, unless one of the other fields says why not."""

    path: str
    exclusion: str | None = None
    link: LinkKind | None = None
    error: Error | None = None
    # A container image, which is one input: its layers count only together.
    is_image: bool = False


def display_name(path: str) -> str:
    """A file name need not be text."""
    if path.isascii():
        return path
    return path.encode("utf-8", "surrogateescape").decode("utf-8", "backslashreplace")


class _Path(NamedTuple):
    """One that is still to be visited. `real` has no link in it, unless the path itself is one."""

    path: str
    real: str
    kind: _Kind
    # Below a link that was followed.
    is_linked: bool = False


class Folders:
    """Serves one pass over the inputs, because it remembers which links it has followed."""

    def __init__(
        self, named: Sequence[str], exclusions: Exclusions, follows_links: bool, output: str | None
    ) -> None:
        self._named = named
        self._exclusions = exclusions
        self._follows_links = follows_links
        self._output = output

    @cached_property
    def _typed_roots(self) -> dict[str, str]:
        """What was named, by its real path."""
        return {os.path.realpath(path): path for path in self._named if "\0" not in path}

    @cached_property
    def _roots(self) -> set[str]:
        """The real paths of what was named, and of what the links so far led to."""
        return set(self._typed_roots)

    def below(self, top: str) -> Iterator[FolderItem]:
        """In the order of the names, and with no recursion, so that depth costs no stack."""
        pending = [_Path(top, os.path.realpath(top), "folder")]
        while pending:
            current = pending.pop()
            if reason := self._exclusions.reason(Location(display_name(current.path))):
                yield FolderItem(current.path, exclusion=reason)
                continue
            if current.is_linked and current.real in self._roots:
                continue
            if current.kind == "link":
                real = os.path.realpath(current.path)
                link = self._link_kind(current.path, real)
                if link == "harmless" or not self._follows_links:
                    yield FolderItem(current.path, link=link)
                    continue
                self._roots.add(real)
                kind: _Kind = "folder" if os.path.isdir(real) else "file"
                current = _Path(current.path, real, kind, is_linked=True)
            if current.kind == "file":
                yield FolderItem(current.path)
            elif current.path == top or current.real != self._output:
                yield from _open_folder(current, pending)

    def _is_read_anyway(self, real: str) -> bool:
        """A link from outside an excluded folder is a name that was not excluded, as a hard link is."""
        root = root_above(real, self._roots)
        if root is None:
            return False
        if root == real or not self._exclusions:
            return True
        folders = way_down(os.path.dirname(real), root, self._typed_roots.get(root, root))
        return not any(self._exclusions.reason(Location(display_name(folder))) for folder in folders)

    def _link_kind(self, path: str, real: str) -> LinkKind:
        if _leads_nowhere(path) or self._is_read_anyway(real):
            return "harmless"
        is_code = os.path.isdir(path) or is_named_as_code(path) or is_named_as_code(real)
        return "outside_code" if is_code else "outside"


def is_named_as_code(path: str) -> bool:
    return re.search(_CODE_SUFFIX, path) is not None


def _leads_nowhere(link: str) -> bool:
    """Whether it dangles, loops, or leads to a pipe, a socket or a device."""
    try:
        mode = os.stat(link).st_mode
    except PermissionError:
        return False
    except OSError:
        return True
    return not (stat.S_ISREG(mode) or stat.S_ISDIR(mode))


def _open_folder(folder: _Path, pending: list[_Path]) -> Iterator[FolderItem]:
    """Adds what it holds to `pending`, with the first name on top."""
    try:
        with os.scandir(folder.path) as entries:
            kinds = {entry.name: kind for entry in entries if (kind := _kind(entry))}
    except OSError as error:
        yield FolderItem(folder.path, error=io_error("list the directory", error))
        return
    image_parts = _image_parts(folder.path, kinds)
    if image_parts:
        yield FolderItem(folder.path, is_image=True)
    for name in sorted(kinds.keys() - image_parts, reverse=True):
        path, real = os.path.join(folder.path, name), os.path.join(folder.real, name)
        pending.append(_Path(path, real, kinds[name], folder.is_linked))


def _kind(entry: os.DirEntry[str]) -> _Kind | None:
    """None for a pipe, a socket or a device, which are never opened."""
    if entry.is_symlink():
        return "link"
    if entry.is_dir():
        return "folder"
    return "file" if entry.is_file() else None


def _image_parts(folder: str, kinds: dict[str, _Kind]) -> set[str]:
    """The names in a folder that together are a container image, if it holds one."""
    if _OCI_LAYOUT.items() <= kinds.items():
        return set(_OCI_LAYOUT)
    if kinds.get(DOCKER_INDEX) != "file":
        return set()
    layers = {name for name in kinds if name == "blobs" or may_be_layer(name) or _holds_layer(name)}
    return (
        {DOCKER_INDEX, *layers} if layers and _is_docker_index(os.path.join(folder, DOCKER_INDEX)) else set()
    )


def _holds_layer(name: str) -> bool:
    return may_be_layer(f"{name}/layer.tar")


def _is_docker_index(path: str) -> bool:
    """Many other files are called manifest.json. One that cannot be read is reported as a file."""
    try:
        return suggests_image(DOCKER_INDEX, Region(NamedFile(path), 0, os.path.getsize(path), 0))
    except (OSError, Error):
        return False
