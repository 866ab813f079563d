"""What a container format gives the walker."""

import re
from collections.abc import Callable, Iterator, Sequence
from typing import Literal, NamedTuple

from softgpu.core.errors import Error, Step
from softgpu.core.limits import Budget
from softgpu.core.region import CHUNK_BYTES, Region
from softgpu.core.stream import ByteStream
from softgpu.model.found import EntryLabel as EntryLabel
from softgpu.model.image import External, Packing

# The walk shows this much of a member to the registry before it decides what to do with the rest.
HEAD_BYTES = 1024


class Member(NamedTuple):
    """A part that opens lazily. With no `lister`, its bytes decide what it is.

    A `lister` is given whatever `open` returned. If `open` is an `Expansion`, the walk may ask for the items
    after it first. Otherwise it is done with a member before it asks for the next.
    """

    step: Step
    offset: int | None
    open: Callable[[], Region | ByteStream]
    lister: "Lister | ForwardLister | None" = None
    label: EntryLabel | None = None
    # For a hard link: the step index of the name under which the same file came first.
    same_as: int | None = None


class Reference(NamedTuple):
    """An image whose code is in another file."""

    step: Step
    offset: int | None
    size: int | None
    external: External


class Skip(NamedTuple):
    """A part that is recognised, and left unread on purpose."""

    step: Step
    reason: str


class Link(NamedTuple):
    """A symbolic or hard link in an archive. It has no bytes, and is never followed."""

    step: Step
    # The path that a symbolic link holds, with forward slashes.
    target: str | None = None


class Detail(NamedTuple):
    """What the container says of itself. It becomes a `Fact` if the request wants its type."""

    value: object


class DeferredDetail(NamedTuple):
    """A `Detail` that takes work, so it is read only if the request wants its type."""

    kind: type
    read: Callable[[], object]


class Remark(NamedTuple):
    """Something to tell the user that is no error."""

    message: str


# A Packing says that the images after it are alternatives to one another. An Error is damage that the
# listing has stepped over; one that is raised ends the listing.
Item = Member | Reference | Packing | Skip | Link | Detail | DeferredDetail | Remark | Error
Lister = Callable[[Region, Budget], Iterator[Item]]
ForwardLister = Callable[[ByteStream, Budget], Iterator[Item]]


class Container(NamedTuple):
    """A registry line. The module has `members`, and `recognises` if the magic is not proof enough.

    A `forward` container lists a `ByteStream`, so that it can lie in compressed data that is never kept.
    """

    module: str
    magics: tuple[bytes, ...]
    role: Literal["archive", "host", "device"]
    forward: bool = False


def skip_zeros(region: Region, offset: int, budget: Budget) -> int:
    """The first offset from here that is not padding, or the region's size."""
    size = 4096
    while chunk := region.peek(offset, size):
        budget.count_bytes(len(chunk))
        if chunk != bytes(len(chunk)):
            return offset + len(chunk) - len(chunk.lstrip(b"\0"))
        offset += len(chunk)
        size = min(size * 2, CHUNK_BYTES)
    return region.size


def search(
    region: Region, start: int, end: int, patterns: Sequence[re.Pattern[bytes]], budget: Budget
) -> int:
    """The first offset before `end` at which a pattern of at most 64 bytes matches, or else `end`."""
    size = 4096
    while start < end:
        chunk = region.peek(start, size + 64)
        budget.count_bytes(len(chunk))
        hits = [match.start() for pattern in patterns if (match := pattern.search(chunk))]
        if hits and min(hits) < size:
            return min(start + min(hits), end)
        start += size
        size = min(size * 2, CHUNK_BYTES)
    return end
