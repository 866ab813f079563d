"""Bytes that can only be read forward, such as the output of a decompressor."""

from collections.abc import Callable, Iterator
from functools import partial

from softgpu.core.errors import Error, Truncated
from softgpu.core.region import CHUNK_BYTES, Region, spool


class ByteStream:
    """`start` gives the bytes from the first, each time that it is called. `size` is None if unknown.

    `stored_share` and `stored_with` are as for a region. The share is that of what has been read so far.
    Once reading has failed, every later read raises the same error object.
    """

    region: Region | None = None

    def __init__(
        self,
        start: Callable[[], Iterator[bytes]],
        size: int | None = None,
        stored_share: Callable[[], float] = lambda: 1.0,
        stored_with: str | None = None,
    ) -> None:
        self.size, self.stored_share, self.stored_with = size, stored_share, stored_with
        self.position = 0
        self._start = start
        self._source: Iterator[bytes] | None = None
        self._buffer = b""
        self._used = 0
        self._error: Error | None = None
        # The part that `take` last gave away: its name, its size and how much of it is still unread.
        self._part_name = ""
        self._part_size = self._part_left = 0

    @staticmethod
    def of(data: "Region | ByteStream") -> "ByteStream":
        return _RegionStream(data) if isinstance(data, Region) else data

    def again(self) -> "ByteStream":
        """The same bytes from the first, which are expanded once more."""
        return ByteStream(self._start, self.size, self.stored_share, self.stored_with)

    def peek(self, size: int) -> bytes:
        """Up to `size` bytes, which stay unread."""
        self._leave_part()
        while len(self._buffer) - self._used < size and (chunk := self._pull()):
            self._buffer, self._used = self._buffer[self._used :] + chunk, 0
        return self._buffer[self._used : self._used + size]

    def read_some(self, size: int = CHUNK_BYTES) -> bytes:
        """Between 1 and `size` bytes, or none at the end."""
        self._leave_part()
        data = self._next(size)
        self.position += len(data)
        return data

    def unread(self, size: int) -> None:
        """Gives back the end of what `read_some` has just returned."""
        self._used -= size
        self.position -= size

    def read(self, size: int) -> bytes:
        """Fewer than `size` bytes only at the end."""
        pieces = []
        while size > 0 and (piece := self.read_some(size)):
            pieces.append(piece)
            size -= len(piece)
        return b"".join(pieces)

    def read_exactly(self, size: int, what: str) -> bytes:
        data = self.read(size)
        if len(data) != size:
            raise _cut_short(what, size, len(data))
        return data

    def skip(self, size: int, what: str) -> None:
        self.take(size, what)
        self._leave_part()

    def take(self, size: int, what: str) -> "Region | ByteStream":
        """The next `size` bytes. They can be read until this stream is next used."""
        self._leave_part()
        offset = self.position
        self._part_name, self._part_size, self._part_left = what, size, size
        self.position += size
        start_again = partial(_range_of, self._start, offset, size, what)
        part = ByteStream(start_again, size, self.stored_share, self.stored_with)
        part._source = self._part_chunks(self.position, size)
        return part

    def chunks(self) -> Iterator[bytes]:
        return iter(self.read_some, b"")

    def drain(self) -> None:
        """Reads to the end, which is where a checksum is compared."""
        for _ in self.chunks():
            pass

    def spool(self, depth: int = 0) -> Region:
        """The rest, with random access."""
        region = spool(self.chunks(), depth=depth, size=self.size)
        region.stored_share, region.stored_with = self.stored_share(), self.stored_with
        return region

    def _pull(self) -> bytes:
        if self._error:
            raise self._error
        try:
            self._source = self._source or self._start()
            return next(filter(None, self._source), b"")
        except Error as error:
            self._error = error
            raise

    def _next(self, size: int) -> bytes:
        if self._used == len(self._buffer):
            self._buffer, self._used = self._pull(), 0
        data = self._buffer[self._used : self._used + size]
        self._used += len(data)
        return data

    def _next_of_part(self) -> bytes:
        data = self._next(self._part_left)
        if not data:
            self._error = _cut_short(self._part_name, self._part_size, self._part_size - self._part_left)
            raise self._error
        self._part_left -= len(data)
        return data

    def _part_chunks(self, end: int, size: int) -> Iterator[bytes]:
        while size:
            assert (self.position, self._part_left) == (end, size), "the stream has moved past this part"
            data = self._next_of_part()
            size -= len(data)
            yield data

    def _leave_part(self) -> None:
        while self._part_left:
            self._next_of_part()


class _RegionStream(ByteStream):
    """Its parts are regions, and what it skips is never read."""

    region: Region

    def __init__(self, region: Region) -> None:
        super().__init__(region.chunks, region.size, lambda: region.stored_share, region.stored_with)
        self.region = region

    def again(self) -> ByteStream:
        return _RegionStream(self.region)

    def peek(self, size: int) -> bytes:
        return self.region.peek(self.position, size)

    def read_some(self, size: int = CHUNK_BYTES) -> bytes:
        data = self.region.peek(self.position, size)
        self.position += len(data)
        return data

    def take(self, size: int, what: str) -> Region:
        part = self.region.slice(self.position, size, what)
        self.position += size
        return part

    def drain(self) -> None:
        self.position = self.region.size

    def spool(self, depth: int = 0) -> Region:
        return self.take(self.region.size - self.position, "the data")


def _range_of(start: Callable[[], Iterator[bytes]], offset: int, size: int, what: str) -> Iterator[bytes]:
    whole = ByteStream(start)
    whole.skip(offset, what)
    return ByteStream.of(whole.take(size, what)).chunks()


def _cut_short(what: str, size: int, present: int) -> Truncated:
    return Truncated(f"{what} needs {size} bytes, but only {present} bytes are there")
