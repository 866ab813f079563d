"""Markdown for a pull request, in which text from an input stays text."""

import re
from collections.abc import Sequence

from softgpu.core.errors import cut
from softgpu.render.text import printable, say

_MOST_ROWS = 100
# A comment on a pull request holds 65,536 characters. The rest is for what stands around the table.
_TABLE_CHARACTERS = 45_000
_LIST_CHARACTERS = 2_000


def text(value: str, width: int = 500) -> str:
    """A character reference is always text: it ends no cell and starts no link or tag."""
    return re.sub(
        r"[^\w ,.()=;:/+-]|:(?! )|(?<![^\W_])_|_(?![^\W_])",
        lambda match: f"&#{ord(match[0])};",
        printable(cut(value, width)),
    )


def code(value: str) -> str:
    return f"<code>{text(value, 200)}</code>"


def prose(value: str) -> str:
    """What stands between backticks becomes code."""
    return "".join((code if number % 2 else text)(part) for number, part in enumerate(value.split("`")))


def kernel(name: str | None, path: str | None) -> str:
    return "<br>in ".join(code(part) for part in (name, path) if part)


def code_list(values: Sequence[str]) -> str:
    listed = ""
    for shown, value in enumerate(values):
        if len(listed) > _LIST_CHARACTERS:
            return f"{listed}and {len(values) - shown:,} more"
        listed += f"{code(value)}, "
    return listed.removesuffix(", ")


class Table:
    """Keeps the first rows, as many as fit in a comment."""

    def __init__(self, *titles: str) -> None:
        self._titles = titles
        self._rows: list[str] = []
        self._room = _TABLE_CHARACTERS

    @property
    def is_full(self) -> bool:
        return self._room < 0 or len(self._rows) >= _MOST_ROWS

    def add(self, *cells: str) -> None:
        row = f"| {' | '.join(cells)} |"
        self._room -= len(row) + 1
        if not self.is_full:
            self._rows.append(row)

    def print(self) -> int:
        """Gives the number of rows."""
        if self._rows:
            for line in (
                "",
                f"| {' | '.join(self._titles)} |",
                "|---" * len(self._titles) + "|",
                *self._rows,
            ):
                say(line)
        return len(self._rows)
