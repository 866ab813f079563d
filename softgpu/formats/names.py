"""Names: bytes from an input as text, and string-table look-ups."""

from softgpu.core.errors import Malformed
from softgpu.core.limits import Meter, text_bytes
from softgpu.core.region import Region

_SHORT_NAME_BYTES = 512
# What a string and its place in a set or a dictionary take, beside its characters.
_BYTES_PER_KEPT_NAME = 200


def text(name: bytes) -> str:
    return name.decode("utf-8", "backslashreplace")


def decode_name(name: bytes, meter: Meter) -> str:
    """Escaping what is not UTF-8 takes a hundred times as long as decoding."""
    try:
        return name.decode()
    except UnicodeDecodeError:
        meter.charge(len(name) // 2)
        return text(name)


def keep_name(name: str, meter: Meter) -> str:
    """Counts a name that stays in memory, and gives it back."""
    meter.count_bytes(len(name))
    meter.hold(
        _BYTES_PER_KEPT_NAME + (len(name) if name.isascii() and name.isprintable() else text_bytes(name))
    )
    return name


def read_name(region: Region, offset: int, size: int, what: str, meter: Meter) -> str:
    """A name of stated size, less any NUL padding."""
    region.check(offset, size, what)
    meter.limits.check("name_bytes", size, f"the length of {what}")
    meter.count_bytes(size)
    return decode_name(region.read(offset, size, what).rstrip(b"\0"), meter)


def read_text(region: Region, what: str, meter: Meter) -> str:
    """A text of any length, less any NUL padding."""
    data = region.read(0, region.size, what).rstrip(b"\0")
    # It is counted before it is decoded, since a byte that is not UTF-8 becomes four characters.
    meter.count_text(len(data) * (16 if data.isascii() else 32))
    return decode_name(data, meter)


def read_terminated(region: Region, offset: int, what: str, meter: Meter) -> str:
    """A NUL-terminated name that is in no table."""
    size = _SHORT_NAME_BYTES
    while (end := (data := region.peek(offset, size)).find(b"\0")) < 0:
        if len(data) < size:
            raise Malformed(f"{what} at offset {offset} has no NUL before the end of the {region.size} bytes")
        meter.limits.check("name_bytes", size, f"the length of {what}, at least,")
        meter.count_bytes(size)
        size *= 2
    return read_name(region, offset, end, what, meter)


class StringTable:
    """Names that are looked up by their offset. Any number of rows may point into one long name."""

    def __init__(self, region: Region, what: str, meter: Meter) -> None:
        meter.limits.check("table_bytes", region.size, f"the size of {what}")
        meter.count_bytes(region.size)
        meter.hold(region.size)
        self.data = region.read(0, region.size, what)
        self.what = what
        self.meter = meter
        self._short_length = min(_SHORT_NAME_BYTES, meter.limits.name_bytes)

    def raw(self, offset: int, terminator: bytes = b"\0") -> bytes:
        end = self.data.find(terminator, offset)
        if end < 0:
            self.meter.count_bytes(len(self.data))
            raise Malformed(
                f"no name ends after offset {offset} in {self.what}, which has {len(self.data)} bytes"
            )
        if end - offset > self._short_length:
            self.meter.count_bytes(end - offset)
            self.meter.limits.check("name_bytes", end - offset, f"the length of a name in {self.what}")
        return self.data[offset:end]

    def name(self, offset: int) -> str:
        """For a name that is kept."""
        end = self.data.find(b"\0", offset, offset + self._short_length)
        if end >= 0 and (data := self.data[offset:end]).isascii():
            self.meter.hold(end - offset)
            return data.decode()
        return keep_name(decode_name(self.raw(offset), self.meter), self.meter)
