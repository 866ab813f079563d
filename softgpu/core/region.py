"""The one bounds-checked window onto bytes, and the stores behind it."""

import errno
import io
import os
import sys
from _thread import allocate_lock
from collections.abc import Iterable, Iterator
from typing import IO, Any

from softgpu.core.errors import Error, Io, Truncated
from softgpu.core.limits import MIB

CHUNK_BYTES = MIB
SPOOL_MEMORY_BYTES = 32 * MIB
# Every level of nesting keeps its own expanded bytes, so only the usual depths get that much.
_USUAL_DEPTH = 4
# Opening a FIFO must not wait for a writer. Windows has neither FIFOs nor the flag.
_OPEN_FLAGS = os.O_RDONLY | getattr(os, "O_NONBLOCK", 0) | getattr(os, "O_BINARY", 0)


def io_error(action: str, error: OSError) -> Io:
    return Io(f"cannot {action}: {error.strerror or error}")


def _read_at(file: IO[bytes], offset: int, size: int) -> bytes:
    # Not mmap: a mapping dies with SIGBUS when the file shrinks, and counts against an address-space limit.
    if sys.platform != "win32":
        return os.pread(file.fileno(), size, offset)
    file.seek(offset)
    return file.read(size)


class NamedFile:
    """A file of the user's. It reopens on demand, so that waiting work holds no descriptor."""

    def __init__(self, path: str, identity: tuple[int, int] | None = None) -> None:
        self.path = path
        self.identity = identity
        self.file: IO[bytes] | None = None
        self._lock = allocate_lock()

    def open(self) -> tuple[IO[bytes], os.stat_result]:
        self.file = open(self.path, "rb", 0, opener=lambda path, _: os.open(path, _OPEN_FLAGS))  # noqa: SIM115
        status = os.fstat(self.file.fileno())
        if self.identity not in (None, (status.st_dev, status.st_ino)):
            self.file.close()
            self.file = None
            raise OSError(errno.ESTALE, "it was replaced while it was being read")
        self.identity = (status.st_dev, status.st_ino)
        return self.file, status

    def read(self, offset: int, size: int) -> bytes:
        with self._lock:
            return _read_at(self.file or self.open()[0], offset, size)

    def close(self) -> None:
        with self._lock:
            if self.file:
                self.file.close()
                self.file = None

    __del__ = close

    def __reduce__(self) -> tuple[Any, ...]:
        return NamedFile, (self.path, self.identity)


class TemporaryFile:
    """An anonymous file that lasts as long as a region refers to it."""

    def __init__(self, file: IO[bytes]) -> None:
        self.file = file
        self._lock = allocate_lock()

    def read(self, offset: int, size: int) -> bytes:
        with self._lock:
            return _read_at(self.file, offset, size)

    def __reduce__(self) -> tuple[Any, ...]:
        """On Linux, another process can open it through this one."""
        status = os.fstat(self.file.fileno())
        return NamedFile, (f"/proc/{os.getpid()}/fd/{self.file.fileno()}", (status.st_dev, status.st_ino))

    def __del__(self) -> None:
        self.file.close()


class Region:
    """A range of bytes. `offset` is its place in the input file, or None inside compressed data.

    `stored_share` estimates how many bytes of the input file each of its bytes takes. `stored_with` is the
    innermost compression method around it, if there is one.
    """

    __slots__ = ("offset", "size", "start", "store", "stored_share", "stored_with")

    def __init__(
        self,
        store: bytes | NamedFile | TemporaryFile,
        start: int,
        size: int,
        offset: int | None,
        stored_share: float = 1.0,
        stored_with: str | None = None,
    ) -> None:
        self.store = store
        self.start = start
        self.size = size
        self.offset = offset
        self.stored_share = stored_share
        self.stored_with = stored_with

    def __reduce__(self) -> tuple[Any, ...]:
        return Region, (self.store, self.start, self.size, self.offset, self.stored_share, self.stored_with)

    def check(self, offset: int, size: int, what: str) -> None:
        if offset < 0 or size < 0 or offset + size > self.size:
            raise Truncated(
                f"{what} needs {size} bytes at offset {offset}, but only {self.size} bytes are there"
            )

    def slice(self, offset: int, size: int, what: str) -> "Region":
        self.check(offset, size, what)
        return Region(
            self.store, self.start + offset, size, self.place(offset), self.stored_share, self.stored_with
        )

    def rest(self, offset: int, what: str) -> "Region":
        return self.slice(offset, max(self.size - offset, 0), what)

    def place(self, offset: int) -> int | None:
        """The offset in the input file, where there is one."""
        return None if self.offset is None or offset > self.size else self.offset + offset

    def read(self, offset: int, size: int, what: str) -> bytes:
        self.check(offset, size, what)
        start = self.start + offset
        if isinstance(self.store, bytes):
            return self.store[start : start + size]
        try:
            data = self.store.read(start, size)
        except OSError as error:
            raise io_error(f"read {what}", error) from None
        if len(data) != size:
            raise Io(f"cannot read {what}: the file shrank while it was being read")
        return data

    def peek(self, offset: int, size: int) -> bytes:
        """Up to `size` bytes."""
        return self.read(offset, min(size, self.size - offset), "the data") if offset < self.size else b""

    def chunks(self, size: int = CHUNK_BYTES) -> Iterator[bytes]:
        return (self.peek(offset, size) for offset in range(0, self.size, size))

    def close(self) -> None:
        """Gives back the descriptor of a user's file, which opens again by itself when it is next read."""
        if isinstance(self.store, NamedFile):
            self.store.close()

    def in_memory(self) -> "Region":
        return Region(
            self.read(0, self.size, "the data"),
            0,
            self.size,
            self.offset,
            self.stored_share,
            self.stored_with,
        )

    def portable(self) -> "Region":
        """For a worker: as it is if the worker can open its file, and else a copy of just these bytes."""
        is_shared = isinstance(self.store, TemporaryFile) and sys.platform == "linux"
        return self if is_shared or isinstance(self.store, NamedFile) else self.in_memory()

    def as_file(self) -> IO[bytes]:
        if isinstance(self.store, bytes) and self.size == len(self.store):
            return io.BytesIO(self.store)
        return io.BufferedReader(RegionFile(self))


class RegionFile(io.RawIOBase):
    """A region as a file with its own cursor."""

    def __init__(self, region: Region) -> None:
        self.region = region
        self.position = 0

    def readable(self) -> bool:
        return True

    def seekable(self) -> bool:
        return True

    def seek(self, offset: int, whence: int = os.SEEK_SET) -> int:
        position = offset + (0, self.position, self.region.size)[whence]
        if position < 0:
            raise OSError(errno.EINVAL, f"offset {position} lies before the start of the data")
        self.position = position
        return position

    def tell(self) -> int:
        return self.position

    def read(self, size: int = -1) -> bytes:
        data = self.region.peek(self.position, self.region.size if size < 0 else size)
        self.position += len(data)
        return data

    def readinto(self, buffer: Any) -> int:
        data = self.read(len(buffer))
        buffer[: len(data)] = data
        return len(data)


def unopenable(error: Error) -> Region:
    """Stands in for the opener of a part that is already known to be unreadable."""
    raise error


def spool(
    chunks: Iterable[bytes], offset: int | None = None, depth: int = 0, size: int | None = None
) -> Region:
    """Collect a stream: in memory while it is small, else in a temporary file. `size` is only a hint."""
    room = SPOOL_MEMORY_BYTES if depth <= _USUAL_DEPTH else CHUNK_BYTES
    kept, remaining = io.BytesIO(), iter(chunks)
    for chunk in remaining:
        kept.write(chunk)
        if max(kept.tell(), size or 0) > room:
            break
    else:
        return Region(kept.getvalue(), 0, kept.tell(), offset)

    import tempfile

    try:
        store = TemporaryFile(tempfile.TemporaryFile(buffering=0))  # noqa: SIM115
        with open(store.file.fileno(), "wb", closefd=False) as writer:
            writer.write(kept.getvalue())
            kept.close()
            writer.writelines(remaining)
            return Region(store, 0, writer.tell(), offset)
    except OSError as error:
        raise io_error("write a temporary file (TMPDIR chooses the folder)", error) from None
