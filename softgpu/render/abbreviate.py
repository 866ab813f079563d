"""Cuts long names so that what tells them apart survives."""

import re
from collections.abc import Callable, Iterable
from itertools import pairwise
from operator import attrgetter
from os.path import commonprefix

from softgpu.analysis.kernels.names import template_of

_GAP = ".."
_MOST_FORKS = 8
_LONGEST_WORD = 12
_WORD_END = re.compile(rf"\w{{1,{_LONGEST_WORD}}}|.?", re.DOTALL)
_WORD_START = re.compile(r"[A-Za-z0-9]{0,4}\Z")


def shared_length(texts: list[str]) -> int:
    return len(commonprefix(texts))  # noqa: RUF071  # Characters are meant, not folders.


def _forks(names: list[str]) -> list[list[int]]:
    """For each of some sorted names, the positions at which an earlier one parts from it."""
    forks: list[list[int]] = [[]]
    for before, name in pairwise(names):
        position = shared_length([before, name])
        forks.append([*(fork for fork in forks[-1] if fork < position), position][-_MOST_FORKS:])
    return forks


def _word_at(name: str, position: int) -> range:
    start, end = _WORD_START.search(name, max(position - 4, 0), position), _WORD_END.match(name, position)
    assert start and end
    return range(start.start(), end.end())


def _merged(kept: list[range], more: range) -> list[range]:
    """In order. A gap that is no longer than its mark is filled."""
    merged: list[range] = []
    for part in sorted([*kept, more], key=attrgetter("start")):
        if merged and part.start <= merged[-1].stop + len(_GAP):
            merged[-1] = range(merged[-1].start, max(merged[-1].stop, part.stop))
        else:
            merged.append(part)
    return merged


def _spelled(name: str, kept: list[range]) -> str:
    text = _GAP.join([name[part.start : part.stop] for part in kept])
    return _GAP * (kept[0].start > 0) + text + _GAP * (kept[-1].stop < len(name))


def _cut(name: str, forks: set[int], width: int, essence: range) -> str:
    kept = [essence[: width // 2]]
    # The last fork parts a name from those most like it.
    for fork in sorted(forks, reverse=True):
        if len(_spelled(name, more := _merged(kept, _word_at(name, fork)))) <= width:
            kept = more
    # The room that is left goes to what follows the essence.
    while (spare := width - len(_spelled(name, kept))) > 0:
        end = next(part.stop for part in kept if part.stop >= essence.start)
        if end >= len(name):
            break
        kept = _merged(kept, range(end, end + spare))
    return _spelled(name, kept)


def function_name(name: str) -> range:
    """Where a demangled name has the function's own, without namespaces and types."""
    template = template_of(name)
    end = name.find(template) + len(template)
    return range(end - len(template.rpartition("::")[2]), end)


def file_name(path: str) -> range:
    return range(path.rfind("/") + 1, len(path))


def abbreviations(names: Iterable[str], width: int, essence: Callable[[str], range]) -> dict[str, str]:
    """For each name longer than `width`: its essence, and the words in which it differs from others."""
    ordered = sorted({name for name in names if len(name) > width})
    forks = zip(ordered, _forks(ordered), reversed(_forks(ordered[::-1])), strict=False)
    return {name: _cut(name, {*earlier, *later}, width, essence(name)) for name, earlier, later in forks}
