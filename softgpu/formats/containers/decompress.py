"""Compressed data of a stated size. It never gives more, and may be expanded ahead of its turn."""

import zlib
from collections.abc import Callable, Iterator
from functools import partial
from typing import TYPE_CHECKING, Literal, NamedTuple

from softgpu.core.errors import ChecksumMismatch, Error, LimitExceeded, Malformed
from softgpu.core.limits import MIB, Budget
from softgpu.core.region import SPOOL_MEMORY_BYTES, Region
from softgpu.core.stream import ByteStream
from softgpu.formats.containers.codecs import crc32, decode

if TYPE_CHECKING:
    import hashlib
    from concurrent.futures import Executor, Future

STORED = "stored"
_SMALL_BYTES = 8192
# Several threads run at once, so a stream whose window is out of proportion waits for its turn.
_LEAST_WINDOW_AHEAD, _LARGEST_WINDOW_AHEAD = 16 * MIB, 128 * MIB

# Looks at the first bytes, and says whether the data is kept whole, read forward, only verified, or left.
Use = Literal["keep", "stream", "verify", "skip"]
Triage = Callable[[ByteStream], Use]


class Checksum(NamedTuple):
    """`expected` is the digest, most significant byte first, or the start of it."""

    kind: Literal["MD5", "CRC-32"]
    expected: bytes


class _Crc32:
    def __init__(self) -> None:
        self._value = 0

    def update(self, data: bytes) -> None:
        self._value = crc32(data, self._value)

    def digest(self) -> bytes:
        return self._value.to_bytes(4)


class _Result(NamedTuple):
    """`data` is None for what is to be read forward."""

    data: Region | ByteStream | Error | None
    expanded_bytes: int


class Expansion:
    """Compressed data of a stated size, which serves as a member's `open`.

    It is expanded on a budget of its own, so it gives the same result in whichever thread that happens.

    With `is_cut_to_size`, what lies past the stated size is ignored, as in a zip file.
    """

    def __init__(
        self,
        method: str,
        stream: Region,
        size: int,
        budget: Budget,
        checksum: Checksum | None = None,
        *,
        is_cut_to_size: bool = False,
    ) -> None:
        self.method, self.stream, self.size, self.budget = method, stream, size, budget
        self.checksum, self.is_cut_to_size = checksum, is_cut_to_size
        self.consumed = 0
        self._depth = budget.depth
        self._ahead: Future[_Result] | None = None
        self._is_cancelled = False

    def __call__(self, triage: Triage | None = None) -> Region | ByteStream:
        """What `triage` has no use for comes back as a stream that has a size and no bytes."""
        self._admit()
        if self.method != STORED:
            self.budget.claim(self.stream.size)
        if small := self._small_zip_member():
            return small
        result = self._ahead.result() if self._ahead else None
        self._ahead = None
        if result is None or isinstance(result.data, LimitExceeded):
            result = self._collect(triage, self.budget.limits.zstd_window_bytes)
        self.budget.expand(result.expanded_bytes)
        if isinstance(result.data, Error):
            raise result.data
        return result.data or self._expanded(self.budget)

    def run(self, observe: Callable[[bytes], None] | None = None) -> Region:
        """For a stream that other data may follow. `consumed` then tells where it ended."""
        self._admit()
        return self._expanded(self.budget, observe, is_alone=False).spool(self._depth)

    def check_all_consumed(self) -> None:
        if self.consumed < self.stream.size:
            raise Malformed(
                f"{self.stream.size - self.consumed} bytes follow the {self.method} stream, expected none"
            )

    @property
    def _window_ahead(self) -> int:
        """A compressor that knows the size rounds it up to a power of two for the window."""
        return min(max(2 * self.size, _LEAST_WINDOW_AHEAD), _LARGEST_WINDOW_AHEAD)

    @property
    def memory_ahead(self) -> int:
        """The most memory that expanding ahead takes from now on."""
        is_done = self._ahead is not None and self._ahead.done()
        in_memory = self.size if self.size <= SPOOL_MEMORY_BYTES else 0
        return in_memory + (0 if is_done else self._window_ahead)

    def start(self, threads: "Executor", triage: Triage | None, bytes_before: int) -> bool:
        """Expands ahead, unless a limit is going to refuse it."""
        try:
            self._admit(bytes_before)
        except LimitExceeded:
            return False
        try:
            self._ahead = threads.submit(self._collect, triage, self._window_ahead)
        except RuntimeError:  # The system allows no more threads.
            return False
        return True

    def cancel(self) -> None:
        self._is_cancelled, self._ahead = True, None

    def _expanded(
        self, budget: Budget, observe: Callable[[bytes], None] | None = None, is_alone: bool = True
    ) -> ByteStream:
        stored_with = self.stream.stored_with if self.method == STORED else self.method
        chunks = partial(self._chunks, budget, observe, is_alone)
        return ByteStream(chunks, self.size, self._stored_share, stored_with)

    def _stored_share(self) -> float:
        """What is compressed already does not shrink again in the archive around it."""
        if self.method == STORED:
            return self.stream.stored_share
        return (self.consumed or self.stream.size) / (self.size or 1)

    def _admit(self, bytes_before: int = 0) -> None:
        if not self.is_cut_to_size:
            self.budget.limits.check("decompressed_bytes", self.size, "the stated decompressed size")
        if self.method != STORED:
            self.budget.check_expansion(bytes_before + self.size)

    def _small_zip_member(self) -> Region | None:
        """In one call, because a package has them by the ten thousand. None for anything unusual."""
        is_usual = self.method in (STORED, "deflate") and self.checksum and self.checksum.kind == "CRC-32"
        if not is_usual or max(self.size, self.stream.size) > _SMALL_BYTES:
            return None
        data = self.stream.read(0, self.stream.size, "the member")
        if self.method != STORED:
            try:
                data = zlib.decompressobj(-zlib.MAX_WBITS).decompress(data, self.size + 1)
            except zlib.error:
                return None
        if len(data) != self.size or self.checksum != ("CRC-32", zlib.crc32(data).to_bytes(4)):
            return None
        if self.method == STORED:
            return self.stream
        self.budget.expand(self.size)
        return Region(data, 0, self.size, None, self._stored_share(), self.method)

    def _collect(self, triage: Triage | None, largest_window: int) -> _Result:
        budget = self.budget.for_part(self.stream.size)
        budget.window_bytes = max(budget.limits.zstd_window_bytes - largest_window, 0)
        stream = self._expanded(budget)
        data: Region | ByteStream | Error | None
        try:
            data = self._put_to_use(stream, triage(stream) if triage else "keep")
        except Error as error:
            data = error
        return _Result(data, budget.expanded_bytes)

    def _put_to_use(self, stream: ByteStream, use: Use) -> Region | ByteStream | None:
        if self.method == STORED and use != "skip":
            stream.drain()
            return self.stream.slice(0, self.size, "the data")
        if use == "keep":
            return stream.spool(self._depth)
        if use == "stream":
            return None
        if use == "verify":
            stream.drain()
        return ByteStream(lambda: iter(()), self.size)

    def _digest(self) -> "hashlib._Hash | _Crc32 | None":
        if self.checksum and self.checksum.kind == "MD5":
            import hashlib

            return hashlib.md5(usedforsecurity=False)
        return _Crc32() if self.checksum else None

    def _chunks(
        self, budget: Budget, observe: Callable[[bytes], None] | None, is_alone: bool
    ) -> Iterator[bytes]:
        digest = self._digest()
        source, produced = ByteStream.of(self.stream), 0
        chunks = source.chunks() if self.method == STORED else decode(self.method, source, budget, self.size)
        for chunk in chunks:
            if self._is_cancelled:
                return
            if self.is_cut_to_size:
                chunk = chunk[: self.size - produced]
            produced += len(chunk)
            if produced > self.size:
                raise Malformed(f"the {self.method} stream expands past its stated size of {self.size} bytes")
            if digest:
                digest.update(chunk)
            if observe:
                observe(chunk)
            yield chunk
            if self.is_cut_to_size and produced == self.size:
                break
        if produced < self.size:
            raise Malformed(f"the {self.method} stream expands to {produced} bytes, but states {self.size}")
        self.consumed = source.position
        if is_alone and not self.is_cut_to_size:
            self.check_all_consumed()
        if digest and self.checksum:
            kind, expected = self.checksum
            if (found := digest.digest()[: len(expected)]) != expected:
                raise ChecksumMismatch(
                    f"the data's {kind} is {found.hex()}, but its header says {expected.hex()}"
                )
