"""Names: bytes from an input as text, and string-table look-ups."""

from softgpu.core import prices
from softgpu.core.errors import Malformed
from softgpu.core.limits import Meter
from softgpu.core.region import Region

_CHEAP_NAME_BYTES = 512


def text(name: bytes) -> str:
    return name.decode("utf-8", "backslashreplace")


def decode_name(name: bytes, meter: Meter) -> str:
    """Escaping what is not UTF-8 takes a hundred times as long as decoding."""
    try:
        return name.decode()
    except UnicodeDecodeError:
        meter.charge(2 + len(name) // prices.ESCAPED_BYTES_PER_STEP)
        return text(name)


def keep_name(name: str, meter: Meter) -> str:
    """Counts a name that stays in memory, and gives it back."""
    meter.hold(prices.HELD_PER_PATH + (len(name) if name.isascii() else 4 * len(name)))
    return name


def read_name(region: Region, offset: int, size: int, what: str, meter: Meter) -> str:
    """A name of stated size, less any NUL padding."""
    region.check(offset, size, what)
    meter.limits.check("name_bytes", size, f"the length of {what}")
    meter.charge(size // prices.NAME_BYTES_PER_STEP)
    return decode_name(region.read(offset, size, what).rstrip(b"\0"), meter)


def read_terminated(region: Region, offset: int, what: str, meter: Meter) -> str:
    """A NUL-terminated name that is in no table."""
    size = _CHEAP_NAME_BYTES
    while (end := (data := region.peek(offset, size)).find(b"\0")) < 0:
        if len(data) < size:
            raise Malformed(f"{what} at offset {offset} has no NUL before the end of the {region.size} bytes")
        meter.limits.check("name_bytes", size, f"the length of {what}, at least,")
        meter.charge(size // prices.NAME_BYTES_PER_STEP)
        size *= 2
    return read_name(region, offset, end, what, meter)


class StringTable:
    def __init__(self, region: Region, what: str, meter: Meter) -> None:
        meter.limits.check("table_bytes", region.size, f"the size of {what}")
        meter.charge(region.size // prices.COPIED_BYTES_PER_STEP)
        meter.hold(region.size)
        self.data = region.read(0, region.size, what)
        self.what = what
        self.meter = meter
        self.cheap_length = min(_CHEAP_NAME_BYTES, meter.limits.name_bytes)

    def raw(self, offset: int, terminator: bytes = b"\0") -> bytes:
        end = self.data.find(terminator, offset)
        if end < 0:
            self.meter.charge(len(self.data) // prices.COPIED_BYTES_PER_STEP)
            raise Malformed(
                f"no name ends after offset {offset} in {self.what}, which has {len(self.data)} bytes"
            )
        if end - offset > self.cheap_length:
            self.meter.charge((end - offset) // prices.SEARCHED_BYTES_PER_STEP)
            self.meter.limits.check("name_bytes", end - offset, f"the length of a name in {self.what}")
        return self.data[offset:end]

    def name(self, offset: int) -> str:
        """For a name that is kept."""
        end = self.data.find(b"\0", offset, offset + self.cheap_length)
        if end >= 0 and (data := self.data[offset:end]).isascii():
            self.meter.hold(end - offset)
            return data.decode()
        name = decode_name(self.raw(offset), self.meter)
        self.meter.hold(len(name) if name.isascii() else 4 * len(name))
        return name
