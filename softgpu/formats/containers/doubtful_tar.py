"""Data with tar's magic in a header that is not sound. It is a damaged archive, or the magic is chance."""

from collections.abc import Iterator

from softgpu.core.limits import Budget
from softgpu.core.stream import ByteStream
from softgpu.formats.containers import tar
from softgpu.formats.containers.container import Item
from softgpu.formats.containers.tar_entries import BLOCK_BYTES, header_of


def members(stream: ByteStream, budget: Budget) -> Iterator[Item]:
    """Nothing, unless a later header is sound."""
    while block := stream.read(BLOCK_BYTES):
        if b"ustar" in block and header_of(block):
            yield from tar.members(stream.again(), budget)
            return
