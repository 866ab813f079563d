"""Reads JSON of any size in bounded memory, from the events that ijson makes of each chunk of text."""

import codecs
import json
import re
from collections.abc import Iterator
from decimal import Decimal
from itertools import chain, islice
from math import isfinite
from typing import Any, Final

from softgpu.core.errors import Malformed
from softgpu.core.limits import Limits
from softgpu.core.region import Region

# Stands for an array or object that reaches past the next chunk. The caller goes through its parts instead.
LARGE: Final = object()
WINDOW_CHARACTERS = 1 << 16

_DEEPEST = 100
# A text grows when it is escaped for printing. Each bracket or comma becomes an object many times its size.
_BYTES_PER_TEXT_CHARACTER, _BYTES_PER_CHARACTER, _BYTES_PER_BRACKET, _BYTES_PER_COMMA = 24, 8, 100, 40
_ESCAPE = re.compile(r"\\(?:ud[89ab]..\\ud[c-f]..|(?P<half_of_a_pair>ud[89a-f])|.|$)", re.I | re.S)
_LONGEST_ESCAPE = len(r"\ud800\udc00")
_TOO_DEEP = "the JSON is nested more deeply than any document of this tool"

# ijson's name for a token, such as "start_map" or "string", and its value.
_Event = tuple[str, Any]
_STARTS = {"start_map": "{", "start_array": "["}
_ENDS = frozenset(["end_map", "end_array"])


def decoded_chunks(region: Region) -> Iterator[str]:
    """Text in UTF-8, UTF-16 or UTF-32, with or without a BOM, that starts with an ASCII character."""
    decoder = codecs.getincrementaldecoder(json.detect_encoding(region.peek(0, 4)))()
    try:
        yield from map(decoder.decode, region.chunks(WINDOW_CHARACTERS))
        yield decoder.decode(b"", final=True)
    except UnicodeError as error:
        raise Malformed(f"this is not Unicode text: {getattr(error, 'reason', error)}") from None


def decoded_bytes(text: str) -> int:
    """At most what this JSON takes as Python objects."""
    brackets = text.count("[") + text.count("{")
    return (
        _BYTES_PER_CHARACTER * len(text) + _BYTES_PER_COMMA * text.count(",") + _BYTES_PER_BRACKET * brackets
    )


def _check_room(size: int, limits: Limits) -> None:
    limits.check("document_memory_bytes", size, "the estimated size of one decoded value")


def _without_half_pairs(chunks: Iterator[str]) -> Iterator[str]:
    """Half of a surrogate pair is no character. ijson would read it as a question mark."""
    unchecked = ""
    for chunk in chain(chunks, [" " * _LONGEST_ESCAPE]):
        text, unchecked = unchecked + chunk, ""
        for escape in _ESCAPE.finditer(text):
            if escape.start() + _LONGEST_ESCAPE > len(text):
                unchecked = text[escape.start() :]
                break
            if escape["half_of_a_pair"]:
                raise Malformed("this is not valid JSON: a text holds half of a surrogate pair")
        yield chunk


class _Parser:
    """Turns chunks of text into lists of events."""

    def __init__(self, region: Region, limits: Limits) -> None:
        import ijson

        self._limits = limits
        self._chunks = _without_half_pairs(decoded_chunks(region))
        self._events: list[_Event] = ijson.sendable_list()
        self._parser = ijson.basic_parse_coro(self._events, multiple_values=True)
        self._json_error: type[Exception] = ijson.JSONError
        self._line_number = 1
        self._has_ended = False
        # The memory that all the text so far would take as Python objects.
        self.decoded_bytes = 0

    def more_events(self) -> list[_Event]:
        """At least one, or none at the end."""
        waiting = 0
        while not (self._events or self._has_ended):
            # ijson goes through an unfinished token again with each piece, so the pieces grow with it.
            chunks = list(islice(self._chunks, 1 + waiting // (16 * WINDOW_CHARACTERS)))
            text = "".join(chunks)
            waiting += len(text)
            _check_room(_BYTES_PER_TEXT_CHARACTER * waiting, self._limits)
            self.decoded_bytes += decoded_bytes(text)
            self._has_ended = not chunks
            self._feed(text)
        events = self._events[:]
        self._events.clear()
        return events

    def _feed(self, text: str) -> None:
        """Line by line, because ijson does not say where a fault is."""
        try:
            for line in text.encode().splitlines(keepends=True):
                self._parser.send(line)
                self._line_number += line.endswith(b"\n")
            if self._has_ended:
                self._parser.close()
            return
        except self._json_error as error:
            cause = str(error).partition("\n")[0].removesuffix(".")
        except (ValueError, ArithmeticError, SystemError):
            # ijson 3 raises SystemError for an integer of more digits than Python converts.
            cause = "a number is too large"
        raise Malformed(f"this is not valid JSON: line {self._line_number}: {cause}")


def _as_float(number: Decimal) -> float:
    """ijson can give floats itself, but then refuses the integers from 2 ** 63."""
    if not isfinite(value := float(number)):
        raise Malformed("this is not valid JSON: a number is too large")
    return value


def _build(events: list[_Event], start: int) -> tuple[Any, int]:
    """The value that starts at an event, and the index after it. It is LARGE if the events end inside it."""
    outermost: list[Any] = []
    holder: Any = outermost
    around: list[Any] = []
    key = None
    for index in range(start, len(events)):
        kind, value = events[index]
        if kind == "map_key":
            key = value
            continue
        if kind in _ENDS:
            holder = around.pop()
        else:
            if is_start := kind in _STARTS:
                value = {} if kind == "start_map" else []
            elif type(value) is Decimal:
                value = _as_float(value)
            if type(holder) is dict:
                holder[key] = value
            else:
                holder.append(value)
            if is_start:
                around.append(holder)
                holder = value
                if len(around) > _DEEPEST:
                    raise Malformed(_TOO_DEEP)
        if not around:
            return outermost[0], index + 1
    return LARGE, start


class JsonStream:
    """A cursor. After each step of `items` or `members`, the caller must take exactly one value."""

    def __init__(self, region: Region, limits: Limits) -> None:
        self.limits = limits
        self._parser = _Parser(region, limits)
        self._events: list[_Event] = []
        self._position = 0
        # Where the events of the newest chunk begin.
        self._newest = 0
        self._depth = 0

    def _read_on(self) -> None:
        unused = self._events[self._position :]
        self._events = unused + self._parser.more_events()
        self._position, self._newest = 0, len(unused)

    def _next_kind(self) -> str | None:
        if self._position == len(self._events):
            self._read_on()
        return self._events[self._position][0] if self._events else None

    def peek(self) -> str:
        """The bracket that comes next, or else the kind of the next value. It is empty at the end."""
        kind = self._next_kind() or ""
        return _STARTS.get(kind, kind)

    def first_key(self) -> str | None:
        """Of the object that comes next, without moving."""
        if self.peek() != "{":
            return None
        if self._position + 1 == len(self._events):
            self._read_on()
        key: str | None = self._events[self._position + 1][1]
        return key

    def expect_end(self) -> None:
        if self.peek():
            raise Malformed("this is not valid JSON: found more after the end, expected one document")

    def small(self) -> Any:
        """The next value, or LARGE with the cursor still before it."""
        self._next_kind()
        value, self._position = _build(self._events, self._position)
        if value is LARGE and self._position >= self._newest:
            self._read_on()
            value, self._position = _build(self._events, self._position)
        return value

    def _parts(self, bracket: str) -> Iterator[None]:
        if (found := self.peek()) != bracket:
            raise Malformed(f"this is not the JSON of this tool: found {found!r}, expected {bracket!r}")
        self._position += 1
        self._depth += 1
        if self._depth > _DEEPEST:
            raise Malformed(_TOO_DEEP)
        while self._next_kind() not in _ENDS:
            yield
        self._position += 1
        self._depth -= 1

    def items(self) -> Iterator[int]:
        """Steps through an array, and gives each index."""
        return (index for index, _ in enumerate(self._parts("[")))

    def members(self) -> Iterator[str]:
        """Steps through an object, and gives each key."""
        for _ in self._parts("{"):
            _, key = self._events[self._position]
            self._position += 1
            yield key

    def skip(self) -> None:
        depth = 0
        while kind := self._next_kind():
            self._position += 1
            depth += (kind in _STARTS) - (kind in _ENDS)
            if depth > _DEEPEST:
                raise Malformed(_TOO_DEEP)
            if depth == 0:
                return

    def whole(self) -> Any:
        """The next value, however long, within the limit on memory."""
        return self._assemble(bytes_before=self._parser.decoded_bytes)

    def _assemble(self, bytes_before: int) -> Any:
        value = self.small()
        _check_room(self._parser.decoded_bytes - bytes_before, self.limits)
        if value is not LARGE:
            return value
        if self.peek() == "[":
            return [self._assemble(bytes_before) for _ in self.items()]
        return {key: self._assemble(bytes_before) for key in self.members()}
