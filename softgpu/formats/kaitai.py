"""The boundary with the generated parsers: the only place that catches their exceptions."""

import io
from collections.abc import Callable
from struct import error as StructError
from typing import IO, Any

import kaitaistruct

from softgpu.core.errors import Error, Malformed, Truncated, Unsupported, quoted
from softgpu.core.limits import Meter
from softgpu.core.region import Region

Parser = Callable[..., Any]


def _integer_reader(name: str) -> "Callable[[Stream], int]":
    packer = getattr(kaitaistruct.KaitaiStream, f"packer_{name}")
    size, unpack = packer.size, packer.unpack

    def read(stream: "Stream") -> int:
        try:
            return unpack(stream._io.read(size))[0]  # type: ignore[no-any-return]
        except StructError:
            raise kaitaistruct.EndOfStreamError("", size, 0) from None

    return read


class Stream(kaitaistruct.KaitaiStream):  # type: ignore[misc]
    """A read-only stream of known size. The runtime's own makes four calls for each integer.

    Reading an integer does not drop leftover bits: every run of bit fields in the specs fills whole bytes.
    """

    bits = bits_left = 0
    bits_le = bits_write_mode = False
    read_u1, read_u2le, read_u4le, read_u8le, read_s8le = map(
        _integer_reader, ("u1", "u2le", "u4le", "u8le", "s8le")
    )

    def __init__(self, file: IO[bytes], size: int) -> None:
        self._io = file
        self._size = size

    def size(self) -> int:
        return self._size

    def read_bytes(self, n: int) -> bytes:
        self.bits = self.bits_left = 0
        data = self._io.read(n) if 0 <= n <= self._size else b""
        if len(data) != n:
            raise kaitaistruct.EndOfStreamError("", n, len(data))
        return data


def stream_of(data: bytes) -> Stream:
    return Stream(io.BytesIO(data), len(data))


def stream_over(region: Region) -> Stream:
    return Stream(region.as_file(), region.size)


def header_stream(region: Region, size: int) -> Stream:
    """Only the first bytes, with the whole region's size for the spec's bounds."""
    return Stream(io.BytesIO(region.peek(0, size)), region.size)


def parse(what: str, parser: Parser, *arguments: Any) -> Any:
    try:
        return parser(*arguments)
    except (kaitaistruct.KaitaiStructError, UnicodeDecodeError) as error:
        raise _translated(what, error) from None


def parse_at(region: Region, offset: int, size: int, what: str, parser: Parser) -> Any:
    """A record of fixed size."""
    return parse(what, parser, stream_of(region.read(offset, size, what)))


def admit_rows(count: int, what: str, meter: Meter) -> None:
    """Counts rows that the caller is about to parse and keep. `what` names them in a refusal."""
    meter.limits.check("entries", count, what)
    meter.count_rows(count)


def table_stream(region: Region, offset: int, count: int, row_size: int, what: str, meter: Meter) -> Stream:
    """A whole table in memory, once it has passed the bounds and the limits."""
    return stream_of(table_bytes(region, offset, count, row_size, what, meter))


def table_bytes(region: Region, offset: int, count: int, row_size: int, what: str, meter: Meter) -> bytes:
    if offset + count * row_size > region.size or count > meter.limits.entries:
        region.check(offset, count * row_size, f"{what} of {count} entries")
        meter.limits.check("entries", count, f"the number of entries in {what}")
    meter.count_rows(count)
    return region.read(offset, count * row_size, what)


def _translated(what: str, error: Exception) -> Error:
    if isinstance(error, UnicodeDecodeError):
        return Malformed(f"{what} holds text that is not UTF-8: {quoted(error.object)}")
    if isinstance(error, kaitaistruct.EndOfStreamError):
        return Truncated(f"the data ends inside {what}")
    if not isinstance(error, kaitaistruct.ValidationFailedError):
        return Malformed(f"{what}: {error}")
    field = _failed_field(error)
    found = f"{what}: {field} is {quoted(error.actual)}"
    if isinstance(error, kaitaistruct.ValidationGreaterThanError):
        # Every `max` in the records that we parse comes from the size of the data.
        return Truncated(f"{found}, but the data has room for at most {error.max}")
    if field == "version":
        return Unsupported(f"{found}, which this release does not know")
    if isinstance(error, kaitaistruct.ValidationLessThanError):
        return Malformed(f"{found}, expected at least {error.min}")
    if isinstance(error, kaitaistruct.ValidationNotEqualError):
        return Malformed(f"{found}, expected {error.expected!r}")
    return Malformed(f"{found}, which the format does not define")


def _failed_field(error: Any) -> str:
    """The runtime gives a position in the spec, not a name. The field was the last that its record set."""
    trace = error.__traceback__
    while trace.tb_next:
        trace = trace.tb_next
    return str(list(vars(trace.tb_frame.f_locals["self"]))[-1])
