"""Holds the kernels of one build for a comparison: in order of name, and on disk when they are many."""

from collections.abc import Iterator
from itertools import groupby
from operator import itemgetter
from typing import Any

from softgpu.core.errors import quoted
from softgpu.core.limits import Limits, text_bytes
from softgpu.core.spill import Spill
from softgpu.model.baseline import Figures, Layout, Routine, RoutineKind, stable_name

# The stable name, the rest of the name, the target, the path, the figures and the kind.
# Plain tuples pickle fastest.
_Stored = tuple[str, str, str | None, str, tuple[Any, ...], RoutineKind]

_STORED_BYTES = 500
# What a kernel takes while those of its name are paired, and what each distinct value of theirs adds.
_ROUTINE_BYTES, _DISTINCT_BYTES = 250, 1500
_ARGUMENT_BYTES, _PRINTED_ARGUMENT_BYTES = 400, 40


class Layouts(list[Layout]):
    """The distinct argument layouts. Both sides share them, so equal layouts have equal numbers."""

    def __init__(self, limits: Limits) -> None:
        self._limits = limits
        self._numbers: dict[Layout, int] = {}
        self._held_bytes = 0
        self.printed_sizes: list[int] = []

    def number(self, layout: Layout) -> int:
        number = self._numbers.get(layout)
        if number is None:
            texts = sum(text_bytes(kind or "") + text_bytes(space or "") for _, _, kind, space in layout)
            self._held_bytes += _ARGUMENT_BYTES * (1 + len(layout)) + texts
            self._limits.check("result_memory_bytes", self._held_bytes, "the size of the distinct arguments")
            number = self._numbers[layout] = len(self)
            self.append(layout)
            self.printed_sizes.append(_PRINTED_ARGUMENT_BYTES * len(layout) + texts // 4)
        return number


def _weigh(stored: _Stored) -> int:
    size = len(stored[0]) + len(stored[1]) + len(stored[2] or "") + len(stored[3])
    return _STORED_BYTES + size * (1 if stored[0].isascii() and stored[3].isascii() else 4)


class KernelTable:
    def __init__(self, layouts: Layouts, limits: Limits) -> None:
        self.layouts, self._limits = layouts, limits
        self._stored: Spill[_Stored] = Spill(_weigh, itemgetter(0))
        self.kernel_count = 0

    def add(self, routine: Routine) -> None:
        self.kernel_count += routine.kind == "kernel"
        name = stable_name(routine.name)
        self._stored.append(
            (
                name,
                routine.name[len(name) :],
                routine.target,
                routine.path,
                tuple(routine.figures),
                routine.kind,
            )
        )

    def by_name(self) -> Iterator[tuple[str, list[Routine]]]:
        """Each stable name with its kernels, which share their equal values."""
        for name, group in groupby(self._stored, itemgetter(0)):
            routines, size = [], 0
            names: dict[str, str] = {}
            paths: dict[str, str] = {}
            distinct: dict[tuple[Any, ...], Figures] = {}
            for _, suffix, target, path, values, kind in group:
                if suffix not in names:
                    names[suffix] = name + suffix
                    size += text_bytes(names[suffix])
                if path not in paths:
                    paths[path] = path
                    size += _ROUTINE_BYTES + text_bytes(path)
                if (figures := distinct.get(values)) is None:
                    figures = distinct[values] = Figures._make(values)
                    size += _DISTINCT_BYTES
                routines.append(Routine(names[suffix], target, paths[path], figures, kind))
                size += _ROUTINE_BYTES
                if size > self._limits.result_memory_bytes:
                    self._limits.check(
                        "result_memory_bytes", size, f"the size of the kernels named {quoted(name)}"
                    )
            yield name, routines
