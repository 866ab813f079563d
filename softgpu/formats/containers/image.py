"""Container images from `docker save` and in OCI layouts. Only the final file system counts."""

import hashlib
import json
import posixpath
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from itertools import count
from typing import Any

from softgpu.core.errors import (
    BudgetSpent,
    ChecksumMismatch,
    Error,
    Io,
    LimitExceeded,
    Malformed,
    Step,
    Truncated,
    quoted,
)
from softgpu.core.limits import MIB, Budget
from softgpu.core.region import Region
from softgpu.core.stream import ByteStream
from softgpu.formats.containers.codecs import unpacked
from softgpu.formats.containers.container import Detail, Item, Link, Skip
from softgpu.formats.containers.image_layers import Layer, mark_visible
from softgpu.formats.containers.image_manifests import LayerReference, read_manifests
from softgpu.formats.containers.image_names import (
    DOCKER_INDEX,
    OCI_INDEX,
    digest_in_name,
    may_be_document,
    may_be_layer,
)
from softgpu.formats.containers.streams import file_member, members_of_file
from softgpu.formats.containers.tar_entries import BLOCK_BYTES, TarEntry, entries, header_of, normal_path
from softgpu.formats.names import keep_name

# What registries accept for a manifest.
_LARGEST_DOCUMENT_BYTES = 4 * MIB
_BEFORE_JSON = b"\xef\xbb\xbf \t\r\n"
_NAME_WIDTH = 200


@dataclass
class _Part:
    """What the first pass learns of one file of the archive."""

    size: int | None
    layer: Layer | None = None
    document: bytes | None = None
    # None if the file is damaged, which the second pass reports.
    digest: str | None = None


@contextmanager
def _left_to_the_second_pass() -> Iterator[None]:
    """It meets the same damage, and reports it in its place."""
    try:
        yield
    except LimitExceeded:
        raise
    except Error:
        pass


def _observed(source: ByteStream, observe: Callable[[bytes], None]) -> ByteStream:
    def chunks() -> Iterator[bytes]:
        for chunk in source.chunks():
            observe(chunk)
            yield chunk

    return ByteStream(chunks, source.size, source.stored_share)


def _looks_like_tar(head: bytes) -> bool:
    """An empty layer is all zeros."""
    return bool(header_of(head)) or head.startswith(b"ustar", 257) or not any(head)


def _read_part(name: str, data: Region | ByteStream, part: _Part, budget: Budget) -> None:
    """Lists a layer and takes its digest, or keeps a JSON document."""
    stated = digest_in_name(name)
    digest = hashlib.sha512() if stated and stated.startswith("sha512:") else hashlib.sha256()
    # A blob's digest is that of its stored bytes, and any other layer's that of its expanded bytes.
    if stated:
        hashed = _observed(ByteStream.of(data), digest.update)
        content = unpacked(hashed, budget)
    else:
        content = hashed = _observed(unpacked(data, budget), digest.update)

    head, is_damaged = content.peek(BLOCK_BYTES), False
    # An index is kept whatever it holds, so that a damaged one is an error and not "no image".
    is_index = name in (DOCKER_INDEX, OCI_INDEX)
    if _looks_like_tar(head) and not is_index:
        part.layer = Layer()
        for number, entry in enumerate(entries(content, budget, needs_end=False)):
            if isinstance(entry, Error):
                is_damaged = True
            else:
                part.layer.add(number, entry, budget)
    elif is_index or (may_be_document(name) and head.lstrip(_BEFORE_JSON).startswith((b"{", b"["))):
        part.document = content.read(_LARGEST_DOCUMENT_BYTES)
        budget.load_directory(len(part.document))
    if part.layer and not is_damaged:
        content.drain()
        part.digest = f"{digest.name}:{digest.hexdigest()}"


def _fault(reference: LayerReference, part: _Part | None) -> Error | None:
    """A layer that is empty, zeroed or cut between two members is still a sound tar. This finds it out."""
    layer = f"the image's layer {quoted(reference.name, _NAME_WIDTH)}"
    if part is None:
        return Truncated(f"the archive lacks {layer}")
    if reference.size is not None and part.size is not None and part.size < reference.size:
        return Truncated(f"{layer} has {part.size} bytes, but its manifest says {reference.size}")
    if reference.digest and part.digest:
        algorithm = reference.digest.partition(":")[0]
        if part.digest.startswith(f"{algorithm}:") and part.digest != reference.digest:
            return ChecksumMismatch(f"{layer} has the digest {part.digest}, expected {reference.digest}")
    return None


def _in_layer(name: str, error: Error) -> Error:
    return type(error)(f"in the layer {quoted(name, _NAME_WIDTH)}, {error.message}")


class SavedImages:
    """A first pass learns which entries of each layer are left in the end, and a second reads those.

    An archive with several images gives each file that is left in any of them, once.
    `open_file` is for an image in a folder, whose files are looked at only when an index leads to them.
    """

    def __init__(self, budget: Budget, open_file: Callable[[str], Region] | None = None) -> None:
        self._budget, self._open_file = budget, open_file
        self._parts: dict[str, _Part] = {}
        self._links: dict[str, str] = {}
        self._layers_read: set[str] = set()
        # By the name that each layer's bytes are stored under.
        self.layers_in_use: dict[str, LayerReference] = {}

    def survey(self, files: Iterable[TarEntry | Error]) -> Iterator[Item]:
        """The first pass. It gives the image's name, and the faults of its layers."""
        with _left_to_the_second_pass():
            for entry in files:
                if isinstance(entry, TarEntry):
                    self._look_at(entry)
        try:
            identity, stacks = read_manifests(self._document, self.has, self._budget)
        except Malformed as error:
            yield error
            return
        if stacks:
            yield Detail(identity)
        layer_stacks = []
        for stack in stacks:
            layers = []
            for reference in stack:
                name = self._links.get(reference.name, reference.name)
                part = self._part(name)
                if name not in self.layers_in_use and (fault := _fault(reference, part)):
                    yield fault
                self.layers_in_use[name] = reference
                if part and part.layer:
                    layers.append(part.layer)
            layer_stacks.append(layers)
        mark_visible(layer_stacks, self._budget)

    def has(self, name: str) -> bool:
        return self._part(name) is not None

    def is_layer(self, name: str) -> bool:
        if reference := self.layers_in_use.get(name):
            return self._is_tar(name) or not reference.is_attachment
        return self._is_tar(name) and may_be_layer(name) and bool(self.layers_in_use)

    def layer_members(self, name: str, data: Region | ByteStream, indexes: Iterator[int]) -> Iterator[Item]:
        """The second pass, over one layer."""
        if name not in self.layers_in_use or name in self._layers_read:
            yield Skip(Step("member", name, next(indexes)), "no image in the archive uses this layer")
            return
        self._layers_read.add(name)
        part = self._parts.get(name)
        names = part.layer.visible_names() if part and part.layer else {}
        try:
            stream = unpacked(data, self._budget)
            for number, entry in enumerate(entries(stream, self._budget, needs_end=False)):
                steps = [Step("member", path, next(indexes)) for path in names.get(number, ())]
                if isinstance(entry, Error):
                    yield _in_layer(name, entry)
                elif entry.data is None:
                    yield from (Link(step, entry.symbolic_target) for step in steps)
                elif steps:
                    yield from members_of_file(steps, entry.data, self._budget)
            stream.drain()
        except BudgetSpent:
            raise
        except Error as error:
            yield _in_layer(name, error)

    def _is_tar(self, name: str) -> bool:
        return name in self._parts and self._parts[name].layer is not None

    def _look_at(self, entry: TarEntry) -> None:
        name = keep_name(entry.name, self._budget)
        if entry.data is not None:
            # Of two layers of one name, the second pass reads the first.
            if not self._is_tar(name):
                self._parts[name] = _Part(entry.data.size)
                with _left_to_the_second_pass():
                    _read_part(name, entry.data, self._parts[name], self._budget)
        elif entry.is_link:
            # `docker save` links a layer that repeats.
            folder = posixpath.dirname(name) if entry.kind == "symbolic_link" else ""
            self._links[name] = keep_name(normal_path(posixpath.join(folder, entry.link)), self._budget)

    def _part(self, name: str) -> _Part | None:
        # No other path from a manifest is ever opened.
        if self._open_file and name not in self._parts and (may_be_layer(name) or may_be_document(name)):
            with suppress(Io):
                self._look_at(TarEntry(name, "file", data=self._open_file(name)))
        return self._parts.get(name)

    def _document(self, name: str) -> Any:
        """Each is given once, which ends a circle of indexes."""
        part = self._part(name)
        if part is None or part.document is None:
            return None
        text, part.document = part.document, None
        try:
            return json.loads(text)
        except (ValueError, RecursionError):
            raise Malformed(f"the image's {quoted(name, _NAME_WIDTH)} is not JSON") from None


def folder_members(open_file: Callable[[str], Region], budget: Budget) -> Iterator[Item]:
    """An OCI layout, or the output of `docker save`, that is not in a tar archive."""
    images, indexes = SavedImages(budget, open_file), count()
    yield from images.survey(())
    if not images.layers_in_use:
        raise Malformed("the folder is laid out as a container image, but its index leads to no layer")
    for name in filter(images.has, images.layers_in_use):
        if images.is_layer(name):
            yield from images.layer_members(name, open_file(name), indexes)
        else:
            yield file_member(Step("member", name, next(indexes)), open_file(name))
