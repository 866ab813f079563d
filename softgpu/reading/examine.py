"""Says what some bytes are, once their compression is peeled off. It keeps no more of them than it must."""

from functools import partial
from typing import NamedTuple

from softgpu.core.errors import Location
from softgpu.core.limits import Budget
from softgpu.core.region import Region
from softgpu.core.stream import ByteStream
from softgpu.formats import registry
from softgpu.formats.containers.codecs import codec_of, expand
from softgpu.formats.containers.container import HEAD_BYTES, Container, Member
from softgpu.formats.containers.decompress import Triage, Use
from softgpu.model.found import EntryLabel
from softgpu.model.image import ImageKind
from softgpu.reading.request import Request

Data = Region | ByteStream
Identity = Container | ImageKind | None


class Content(NamedTuple):
    """What a file or a member turned out to be. `identity` is None for a plain file."""

    identity: Identity
    # The bytes as they are stored, and with all compression peeled off. Without any, they are one object.
    stored: Data
    data: Data
    head: bytes
    is_compressed: bool


def file_name(location: Location) -> str:
    """The path of a file, or that of a member within its archive."""
    if location.path:
        return location.path[-1].name or ""
    return location.file


def is_file(location: Location) -> bool:
    """Whether it is a file of its own, once every archive around it is unpacked."""
    return all(step.kind == "member" for step in location.path)


def _head(data: Data) -> bytes:
    return data.peek(0, HEAD_BYTES) if isinstance(data, Region) else data.peek(HEAD_BYTES)


def _identify_entry(region: Region, label: EntryLabel) -> Identity:
    """An entry that its container calls a device image is one, even if its bytes are of no known kind."""
    identity = registry.identify(region)
    if label.is_host:
        # The host's entry is no image, unless its bytes show device code after all.
        return identity if identity == "code_object" or isinstance(identity, Container) else None
    if label.is_foreign and identity in ("bitcode", "spirv"):
        # No AMD runtime would compile it.
        return "other"
    if identity is None or (isinstance(identity, Container) and identity.role == "host"):
        # What looks like a host binary here is code for some other processor, such as NVIDIA's.
        return "other"
    return identity


class Examiner:
    """Finds out what a file or member is, and spools it only if it must be kept.

    With `scan`, data of no known kind is kept too, so that it can be searched.
    """

    def __init__(self, request: Request, scan: bool, budget: Budget) -> None:
        self.request, self.scan, self.budget = request, scan, budget

    def wanted_bytes(self, location: Location) -> int | None:
        """The most bytes of a plain file that the request wants, or None if it does not want the file."""
        if not self.request.wanted_files or not is_file(location):
            return None
        return self.request.wanted_bytes(file_name(location))

    def holds_files(self, identity: Identity) -> bool:
        """Whether a request for files only goes into it."""
        if not isinstance(identity, Container):
            return False
        return identity.role == "archive" or (self.request.with_locations and identity.module == "kpack")

    def examine(self, stored: Data, location: Location, label: EntryLabel | None) -> Content:
        depth = self.budget.depth
        if label:
            region = stored if isinstance(stored, Region) else stored.spool(depth)
            identity = _identify_entry(region, label)
            return Content(identity, stored=region, data=region, head=b"", is_compressed=False)

        if isinstance(stored, ByteStream) and self._is_wanted_whole(location, stored):
            stored = stored.spool(depth)
        data, head, layers = stored, _head(stored), 0
        while codec := codec_of(head):
            layers += 1
            self.budget.limits.check("depth", len(location.path) + layers, "the nesting, at least,")
            data = expand(codec, data, self.budget)
            head = _head(data)
        identity = registry.forward_container(head, file_name(location))
        if identity is None and self._needs_random_access(head):
            data = data if isinstance(data, Region) else data.spool(depth)
            identity = registry.identify(data)
        return Content(identity, stored=stored, data=data, head=head, is_compressed=layers > 0)

    def triage(self, location: Location, member: Member) -> Triage:
        """Decides what becomes of a compressed member. That may happen in another thread."""
        return partial(self._use_of, location, member.lister is not None or member.label is not None)

    def _use_of(self, location: Location, is_known_to_matter: bool, stream: ByteStream) -> Use:
        if is_known_to_matter or self._is_wanted_whole(location, stream):
            return "keep"
        head = _head(stream)
        if registry.forward_container(head, file_name(location)):
            return "stream"
        if codec_of(head) or self._needs_random_access(head):
            return "keep"
        return "skip" if self.request.files_only else "verify"

    def _is_wanted_whole(self, location: Location, stream: ByteStream) -> bool:
        wanted = self.wanted_bytes(location)
        if not wanted:
            return False
        # A stream of unknown size may be small enough.
        return stream.size is None or stream.size <= wanted

    def _needs_random_access(self, head: bytes) -> bool:
        if self.request.files_only:
            return any(head.startswith(kind.magics) for kind in registry.CONTAINERS if self.holds_files(kind))
        return self.scan or registry.may_hold_code(head)
