"""Data with tar's magic in a header that is not sound. It is a damaged archive, or the magic is chance."""

import re
from collections.abc import Iterator

from softgpu.core.errors import Truncated
from softgpu.core.limits import Budget
from softgpu.core.stream import ByteStream
from softgpu.formats.containers import tar
from softgpu.formats.containers.container import Item
from softgpu.formats.containers.tar_entries import BLOCK_BYTES, header_of

# The fields from the mode to the checksum. Chance does not fill them all with digits.
_MODE_TO_CHECKSUM = slice(100, 156)
_OCTAL_FIELDS = re.compile(rb"[0-7 \0]+")


def members(stream: ByteStream, budget: Budget) -> Iterator[Item]:
    """Nothing, unless the header is only cut short, or a later one is sound."""
    head = stream.peek(BLOCK_BYTES)
    if len(head) < BLOCK_BYTES and _OCTAL_FIELDS.fullmatch(head[_MODE_TO_CHECKSUM]):
        raise Truncated("the data ends inside the tar header at offset 0")
    while block := stream.read(BLOCK_BYTES):
        if b"ustar" in block and header_of(block):
            yield from tar.members(stream.again(), budget)
            return
