"""Cuts long names down to labels, no two of which are equal.

A label keeps the name's *essence*, such as a function's own name, and the word at each *fork*: a position at
which the name parts from others with that essence. A word is kept whole or left out, so that `unsigned int`
never reads `int`.
"""

import re
from collections import Counter
from collections.abc import Callable, Iterable
from itertools import pairwise
from operator import attrgetter
from os.path import commonprefix

from softgpu.analysis.kernels.names import template_of

# Callers pass no more than this, and cut the others at their end. Debian's rocBLAS 5.5 has 51,767 names.
NAMES_COMPARED = 100_000
_GAP = ".."
_MOST_FORKS = 16
# A word is a type with its qualifiers, a value, or one part of a qualified name or of a path.
_SEPARATORS = "<>(),:/"
_WORD_CHARACTERS = re.compile(rf"[^{_SEPARATORS}]*")
# The longest built-in type is `unsigned long long const volatile*`.
_LONGEST_WORD = 36
# An essence and any longer word are taken in pieces, such as `_MT128x64` or `Bf16`.
_LONGEST_PIECE = 24
_PIECE = re.compile(r"(?=\w)_?[0-9]{0,3}[A-Z]{0,8}[a-z0-9]{0,12}", re.ASCII)
_NAMESPACES = re.compile(r"(?:\w{1,80}::){1,8}")


def shared_length(texts: list[str]) -> int:
    return len(commonprefix(texts))  # noqa: RUF071  # Characters are meant, not folders.


def function_name(name: str) -> range:
    """Where a demangled name has the function's own, without namespaces and types."""
    template = template_of(name)
    end = name.find(template) + len(template)
    return range(end - len(template.rpartition("::")[2]), end)


def file_name(path: str) -> range:
    return range(path.rfind("/") + 1, len(path))


def _length_of_word(text: str) -> int:
    """Of the word that the text starts with."""
    word = _WORD_CHARACTERS.match(text)
    assert word
    return word.end()


def _piece_at(name: str, position: int) -> range:
    for piece in _PIECE.finditer(name, max(position - _LONGEST_PIECE, 0), position + _LONGEST_PIECE):
        if piece.start() <= position < piece.end():
            return range(piece.start(), piece.end())
    return range(position, min(position + 1, len(name)))


def _word_at(name: str, position: int, essence: range) -> range:
    """At a separator, that is the word which ends there. It is empty between two separators."""
    if position in essence:
        return _piece_at(name, position)
    before = name[max(position - _LONGEST_WORD - 1, 0) : position]
    after = name[position : position + _LONGEST_WORD + 1]
    word = range(position - _length_of_word(before[::-1]), position + _length_of_word(after))
    if len(word) > _LONGEST_WORD:
        return _piece_at(name, position)
    return word[1:] if name.startswith(" ", word.start) else word


def _telling_part(name: str, fork: int, essence: range) -> range:
    """What a reader needs to see of a name at one of its forks."""
    word = _word_at(name, fork, essence)
    # Of `thrust::detail::complex`, only the end says what the type is.
    if fork >= essence.stop and (namespaces := _NAMESPACES.match(name, word.start)):
        word = _word_at(name, namespaces.end(), essence)
    start, stop = word.start, max(word.stop, fork + 1)
    # The `float` of `complex<float>` would pass for the type itself.
    if name.endswith("<", 0, start):
        start -= 1
        if name.startswith(">", word.stop):
            start, stop = _word_at(name, start, essence).start, word.stop + 1
    return range(start, min(stop, len(name)))


def _earlier_forks(names: list[str]) -> list[list[int]]:
    """For each of some sorted names, the positions at which an earlier one parts from it."""
    forks: list[list[int]] = [[]]
    for before, name in pairwise(names):
        position = shared_length([before, name])
        inherited = [fork for fork in forks[-1] if fork < position]
        forks.append([*inherited, position][-_MOST_FORKS:])
    return forks


def _forks(names: list[str]) -> dict[str, set[int]]:
    """For each name, the positions at which another one parts from it."""
    forks: dict[str, set[int]] = {name: set() for name in names}
    for ordered in (sorted(names), sorted(names, reverse=True)):
        for name, positions in zip(ordered, _earlier_forks(ordered), strict=True):
            forks[name].update(positions)
    return forks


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
    opening = _GAP if kept[0].start > 0 else ""
    closing = _GAP if kept[-1].stop < len(name) else ""
    return opening + _GAP.join([name[part.start : part.stop] for part in kept]) + closing


def _filled(name: str, kept: list[range], essence: range, width: int) -> list[range]:
    """Gives the room that is left to the words that follow the essence."""
    while True:
        end = next(part.stop for part in kept if part.stop >= essence.start)
        stop = end + width - len(_spelled(name, kept))
        if stop + len(_GAP) >= len(name):
            return _merged(kept, range(end, len(name)))
        word = _word_at(name, stop, essence)
        if word.start < stop < word.stop:
            stop = word.start
        if stop <= end:
            return kept
        kept = _merged(kept, range(end, stop))


def _head(name: str, essence: range, width: int) -> range:
    """The part of the essence that every label keeps."""
    head = essence[: width // 2]
    if head == essence:
        return head
    whole_pieces = range(head.start, _piece_at(name, head.stop).start)
    return whole_pieces or head


def _label(name: str, essence: range, forks: set[int], width: int, widest: int) -> str:
    kept = [_head(name, essence, width)]
    # The last fork parts a name from those most like it.
    for fork in sorted(forks, reverse=True):
        with_fork = _merged(kept, _telling_part(name, fork, essence))
        if len(_spelled(name, with_fork)) <= widest:
            kept = with_fork
    return _spelled(name, _filled(name, kept, essence, max(width, len(_spelled(name, kept)))))


def numbered(labels: Iterable[str]) -> list[str]:
    """Each label with its number among those equal to it: `gemm #1`, `gemm #2`."""
    seen: Counter[str] = Counter()
    result = []
    for label in labels:
        seen[label] += 1
        result.append(f"{label} #{seen[label]}")
    return result


def abbreviations(
    names: Iterable[str], width: int, essence: Callable[[str], range], widest: int | None = None
) -> dict[str, str]:
    """A label for each name that is longer than `width`.

    A label may grow to `widest` to hold what tells its name apart. Where that is too little, it is numbered.
    """
    widest = widest or width
    essences = {name: essence(name) for name in sorted(set(names)) if len(name) > width}
    families: dict[str, list[str]] = {}
    for name, part in essences.items():
        head = _head(name, part, width)
        families.setdefault(name[head.start : head.stop], []).append(name)
    forks: dict[str, set[int]] = {}
    for family in families.values():
        forks |= _forks(family)
    labels = {name: _label(name, essences[name], forks[name], width, widest) for name in essences}

    uses = Counter(labels.values())
    alike = [name for name, label in labels.items() if uses[label] > 1]
    room = widest - len(f" #{len(alike)}")
    shorter = (_label(name, essences[name], forks[name], min(width, room), room) for name in alike)
    return labels | dict(zip(alike, numbered(shorter), strict=True))
