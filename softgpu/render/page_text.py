"""What every table of the report's data is made with: safe text, exact numbers, and numbered keys."""

from collections.abc import Hashable, Iterable
from typing import TypeVar

from softgpu.core.words import count
from softgpu.render.text import printable

Key = TypeVar("Key", bound=Hashable)
# A name in the page's data, and the items of the list that has this name.
Table = tuple[str, Iterable[object]]

_LONGEST_TEXT = 1 << 16
# A browser parses the data as one string, and Chromium's longest has 2**29 characters.
_ROOM_FOR_TEXT = 1 << 27
_LONGEST_TEXT_WITHOUT_ROOM = 120
_LARGEST_EXACT_DOUBLE = 1 << 53


class Wording:
    """Spells out control and bidirectional characters, so that they cannot disguise a name, and cuts text."""

    def __init__(self) -> None:
        self._room = _ROOM_FOR_TEXT

    def __call__(self, value: object) -> str:
        text = str(value)
        width = _LONGEST_TEXT if self._room > 0 else _LONGEST_TEXT_WITHOUT_ROOM
        shown = printable(text[:width])
        if max(len(text), len(shown)) > width:
            shown = f"{shown[:width]}... ({count(len(text), 'character')} in all)"
        self._room -= len(shown)
        return shown


def exact(number: int | None) -> int | str | None:
    """JavaScript would round a large number."""
    return str(number) if number and number > _LARGEST_EXACT_DOUBLE else number


def indexes(keys: Iterable[Key]) -> dict[Key, int]:
    """The position of each distinct key."""
    return {key: index for index, key in enumerate(dict.fromkeys(keys))}
