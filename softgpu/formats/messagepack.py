"""MessagePack decoding that fails closed: whatever JSON cannot show faithfully is an error."""

import io
from collections.abc import Callable, Mapping
from math import isfinite
from typing import Any

import msgpack

from softgpu.core.errors import Error, quoted
from softgpu.core.limits import Meter, text_bytes
from softgpu.formats.names import decode_name

_MAPS = frozenset([*range(0x80, 0x90), 0xDE, 0xDF])
_ARRAYS = frozenset([*range(0x90, 0xA0), 0xDC, 0xDD])
_EXTENSIONS = frozenset([0xC7, 0xC8, 0xC9, *range(0xD4, 0xD9)])
_LONG_STRINGS = (0xC6, 0xDB)

# Decodes one item of a known array from its bytes, or gives None to have it decoded with care.
Shortcut = Callable[[bytes], object]
_PRINTABLE = bytes(range(0x20, 0x7F))
_BYTES_PER_PACKED_BYTE, _BYTES_PER_ESCAPED_BYTE = 5, 20
# Python may take four bytes for each character, and orjson reserves eight more to print it.
_BYTES_PER_LONG_STRING_BYTE = 12


def count_decoded(data: bytes, meter: Meter) -> None:
    """Counts MessagePack that was decoded in one call.

    A fifth of the bytes may be tags and numbers, which are not printable. Any more are taken for text that
    has to be escaped.
    """
    unprintable = len(data.translate(None, _PRINTABLE))
    escaped = max(unprintable - len(data) // 5, 0)
    meter.count_text(_BYTES_PER_PACKED_BYTE * len(data) + _BYTES_PER_ESCAPED_BYTE * escaped)


class Decoder:
    """Decodes value by value, so that every limit is checked before memory is spent."""

    def __init__(
        self,
        data: bytes,
        meter: Meter,
        what: str,
        error: type[Error],
        *,
        is_pal: bool = False,
        shortcuts: Mapping[str, Shortcut] | None = None,
        base: int = 0,
        raw_text_key: str | None = None,
    ) -> None:
        """Strings below the top-level `raw_text_key` may hold any bytes, which are then escaped."""
        self.data, self.meter, self.what, self.error = data, meter, what, error
        self.is_pal = is_pal
        self.shortcuts = shortcuts or {}
        self.base = base
        self.raw_text_key = raw_text_key
        self._in_raw_text = False
        size = len(data) + 1
        self.unpacker = msgpack.Unpacker(
            io.BytesIO(data),
            read_size=min(size, 1 << 16),
            max_buffer_size=size,
            unicode_errors="surrogateescape",
        )

    def document(self, padding_allowed: bool = False) -> dict[str, Any]:
        if not self.data or self.data[0] not in _MAPS:
            raise self._problem(0, f"found {quoted(self.data[:8])}, expected a map")
        result: dict[str, Any] = self._value(1)
        end = self.unpacker.tell()
        if end < len(self.data) and not (padding_allowed and not self.data[end:].strip(b"\0")):
            raise self._problem(end, f"{len(self.data) - end} bytes follow the map, expected none")
        return result

    def _problem(self, offset: int, cause: str) -> Error:
        return self.error(f"{self.what}, at byte {self.base + offset}: {cause}")

    def _call(self, read: Callable[[], Any], offset: int) -> Any:
        try:
            return read()
        except (msgpack.UnpackException, ValueError):
            raise self._problem(offset, "a value is cut short or is not MessagePack") from None

    def _value(self, depth: int, shortcut: Shortcut | None = None) -> Any:
        offset = self.unpacker.tell()
        tag = self.data[offset] if offset < len(self.data) else None
        if tag in _MAPS:
            return self._map(self._open(self.unpacker.read_map_header, offset, depth, 2), depth)
        if tag in _ARRAYS:
            count = self._open(self.unpacker.read_array_header, offset, depth, 1)
            if shortcut:
                return self._items_by(shortcut, count, depth + 1)
            return [self._value(depth + 1) for _ in range(count)]
        if tag in _EXTENSIONS:
            raise self._problem(offset, f"an extension value (tag {tag:#x}) is not allowed")
        if tag in _LONG_STRINGS:
            self._check_long_string(offset)
        value = self._call(self.unpacker.unpack, offset)
        if type(value) is bytes:
            if not self.is_pal:
                raise self._problem(offset, "binary data is not allowed")
            value = value.hex()
        if type(value) is str:
            if len(value) > self.meter.limits.string_bytes:
                self.meter.limits.check("string_bytes", len(value), f"the length of a string in {self.what}")
            self.meter.count_text(text_bytes(value))
            if not value.isascii():
                value = self._as_utf8(value, offset)
        elif type(value) is float and not isfinite(value):
            raise self._problem(offset, f"the number {value} is not finite")
        return value

    def _as_utf8(self, value: str, offset: int) -> str:
        try:
            value.encode()
        except UnicodeEncodeError:
            if not self._in_raw_text:
                raise self._problem(offset, "a string is not UTF-8") from None
            value = decode_name(value.encode(errors="surrogateescape"), self.meter)
        return value

    def _check_long_string(self, offset: int) -> None:
        """Counts a string before it is decoded."""
        # msgpack has no call for a string's length alone, and msgpack_value.ksy reads the whole string.
        size = int.from_bytes(self.data[offset + 1 : offset + 5], "big")
        if size <= len(self.data) - offset:
            self.meter.limits.check("string_bytes", size, f"the length of a string in {self.what}")
            self.meter.hold(_BYTES_PER_LONG_STRING_BYTE * size)

    def _open(self, read_header: Callable[[], int], offset: int, depth: int, values_per_item: int) -> int:
        count: int = self._call(read_header, offset)
        values = count * values_per_item
        if values > len(self.data) - offset:
            raise self._problem(
                offset, f"{count} items cannot fit in the {len(self.data) - offset} bytes left"
            )
        limits = self.meter.limits
        if depth > limits.metadata_depth or count > limits.collection_items:
            limits.check("metadata_depth", depth, f"the nesting in {self.what}")
            limits.check("collection_items", count, f"the number of items in an array or map of {self.what}")
        # An empty list or dictionary takes as much as two values.
        self.meter.count_values(2 + values)
        return count

    def _map(self, count: int, depth: int) -> dict[str, Any]:
        result: dict[str, Any] = {}
        for _ in range(count):
            offset = self.unpacker.tell()
            key = self._value(depth + 1)
            if type(key) is int:
                key = str(key)
            if type(key) is not str:
                raise self._problem(
                    offset, f"a key is of type {type(key).__name__}, expected a string or an integer"
                )
            if key in result:
                raise self._problem(offset, f"the key {quoted(key)} appears twice")
            if depth == 1:
                self._in_raw_text = key == self.raw_text_key
            result[key] = self._value(depth + 1, self.shortcuts.get(key) if depth == 1 else None)
        return result

    def _items_by(self, shortcut: Shortcut, count: int, depth: int) -> list[object]:
        items = []
        data, meter, skip, tell = self.data, self.meter, self.unpacker.skip, self.unpacker.tell
        end = tell()
        for _ in range(count):
            start = end
            try:
                skip()
                end = tell()
            except (msgpack.UnpackException, ValueError):
                end = len(data)
                self._apart(start, end)._value(depth)  # Says what is wrong, and where.
                raise self._problem(start, "a value is nested too deeply") from None
            packed = data[start:end]
            item = shortcut(packed)
            if item is None:
                item = self._apart(start, end)._value(depth)
            else:
                count_decoded(packed, meter)
            items.append(item)
        return items

    def _apart(self, start: int, end: int) -> "Decoder":
        self.meter.count_results(1)
        return Decoder(self.data[start:end], self.meter, self.what, self.error, base=self.base + start)
