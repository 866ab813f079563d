"""What the archive formats share: members, links and padding."""

import re
from collections.abc import Callable, Iterator, Sequence
from functools import cache

from softgpu.core.errors import Step
from softgpu.core.limits import Budget
from softgpu.core.region import CHUNK_BYTES, Region
from softgpu.core.stream import ByteStream
from softgpu.formats.containers.container import Link, Member
from softgpu.formats.names import decode_name

_HERE = re.compile(r"(?:\./+)*")
_LONGEST_PATH_BYTES = 4096


def member_name(path: str) -> str:
    """Without the "./" that many archives put before every name."""
    return _HERE.sub("", path, count=1) if path.startswith("./") else path


def file_member(step: Step, data: Region | ByteStream) -> Member:
    return Member(step, data.offset if isinstance(data, Region) else None, lambda: data)


def symbolic_link(step: Step, data: Region | ByteStream, budget: Budget) -> Link:
    """For the formats that store a link's target as its data."""
    return Link(step, decode_name(ByteStream.of(data).read(_LONGEST_PATH_BYTES), budget))


def hard_link_member(step: Step, first: Step, open_file: Callable[[], Region], budget: Budget) -> Member:
    """Another name of the file `first`. A link stands for many bytes, so it counts as expansion."""

    def open_again() -> Region:
        data = open_file()
        budget.check_expansion(data.size)
        budget.expand(data.size)
        return data

    return Member(step, None, open_again, same_as=first.index)


def members_of_file(names: Sequence[Step], data: Region | ByteStream, budget: Budget) -> Iterator[Member]:
    """A member for each name. A stream can be read only once, so a file with several names is kept."""
    first, *others = names
    if not others:
        yield file_member(first, data)
        return
    open_file = cache(lambda: ByteStream.of(data).spool(budget.depth))
    yield Member(first, None, open_file)
    for step in others:
        yield hard_link_member(step, first, open_file, budget)


def skip_padding(stream: ByteStream, unit: int = 1) -> int:
    """Steps over whole units of zeros, and gives their size."""
    start, size = stream.position, 4096
    while True:
        chunk = stream.peek(size)
        # Comparing is many times quicker than stripping.
        zeros = len(chunk) if chunk == bytes(len(chunk)) else len(chunk) - len(chunk.lstrip(b"\0"))
        stream.skip(zeros - zeros % unit, "the padding")
        if zeros < size:
            return stream.position - start
        size = min(2 * size, CHUNK_BYTES)
