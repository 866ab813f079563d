"""How one kernel's figures changed, and which kinds of regression that is."""

from collections.abc import Iterator, Mapping, Sequence
from fractions import Fraction
from itertools import islice, zip_longest
from typing import Any, NamedTuple

from softgpu.core.errors import cut
from softgpu.model.baseline import MODE_FIELDS, Figures, Layout, RoutineKind

DEFAULT_FAILURES = ("spills", "scratch", "occupancy", "removed")
FAILURES = (*DEFAULT_FAILURES, "added", "vgprs", "agprs", "sgprs", "lds", "code", "args", "modes", "any")
# The kind of regression that a rise of each figure is. For occupancy it is a fall.
KINDS = {
    "vgpr_spill_count": "spills",
    "sgpr_spill_count": "spills",
    "private_segment_fixed_size": "scratch",
    "uses_dynamic_stack": "scratch",
    "estimated_occupancy": "occupancy",
    "vgpr_count": "vgprs",
    "agpr_count": "agprs",
    "sgpr_count": "sgprs",
    "group_segment_fixed_size": "lds",
    "dynamic_lds": "lds",
    "code_size": "code",
    "kernarg_segment_size": "args",
    "kernarg_segment_align": "args",
    "args": "args",
    **dict.fromkeys(MODE_FIELDS, "modes"),
}
MEASURED_KINDS = tuple(kind for kind in dict.fromkeys(KINDS.values()) if kind not in ("args", "modes"))
SPILL_FIELDS = ("vgpr_spill_count", "sgpr_spill_count")
SCRATCH_FIELDS = ("private_segment_fixed_size", "uses_dynamic_stack")
_COMPARED_FIELDS = Figures._fields[: Figures._fields.index("static_occupancy")]
# Where these are missing there is none. Other missing values say nothing.
_ZERO_IF_MISSING = (*SPILL_FIELDS, "uses_dynamic_stack")


class Change(NamedTuple):
    """`field` is a key of a kernel's JSON row, or of its `float_mode`. For `args` the values are layouts."""

    field: str
    old: Any
    new: Any


def is_mode_change(change: Change) -> bool:
    """A generation that lacks a mode's bit has not changed it."""
    return change.field in MODE_FIELDS and None not in (change.old, change.new)


class Tolerance(NamedTuple):
    amount: Fraction
    is_percentage: bool = False

    def of(self, value: int) -> int:
        return int(self.amount * value / 100 if self.is_percentage else self.amount)


class Thresholds(NamedTuple):
    """Which changes fail."""

    fail_on: frozenset[str] = frozenset(DEFAULT_FAILURES)
    tolerance: Mapping[str, Tolerance] = {}
    exempt: tuple[str, ...] = ()

    def fails_on(self, kind: str) -> bool:
        return kind in self.fail_on or "any" in self.fail_on or kind in self.tolerance

    def limit(self, change: Change) -> int | None:
        """The worst new value that passes; None where the figure is not more or less, or was unknown."""
        kind = KINDS.get(change.field)
        old: int | None = 0 if change.old is None and change.field in _ZERO_IF_MISSING else change.old
        if kind not in MEASURED_KINDS or old is None:
            return None
        if kind not in self.tolerance or change.field == "uses_dynamic_stack":
            return int(old)
        slack = self.tolerance[kind].of(old)
        return max(old - slack, 0) if kind == "occupancy" else old + slack

    def failure(self, change: Change) -> str | None:
        """The kind under which the change fails, if it does."""
        kind, limit = KINDS.get(change.field), self.limit(change)
        is_worse = kind == "args" or is_mode_change(change)
        if limit is not None and change.new is not None:
            is_worse = change.new < limit if kind == "occupancy" else change.new > limit
        if kind and is_worse and self.fails_on(kind):
            return kind
        return "any" if "any" in self.fail_on and kind not in self.tolerance else None

    def failure_of_presence(self, status: str, routine: RoutineKind) -> str | None:
        """The kind under which being added or removed fails, if it does."""
        # Functions come and go with the compiler's choice of what to inline.
        kind = status if routine == "kernel" else "any"
        return kind if status != "changed" and self.fails_on(kind) else None


def changes_between(old: Figures, new: Figures, layouts: Sequence[Layout]) -> tuple[Change, ...]:
    def shown(field: str, value: Any) -> Any:
        return layouts[value] if field == "args" and value is not None else value

    return tuple(
        Change(field, shown(field, before), shown(field, after))
        for field, before, after in zip(_COMPARED_FIELDS, old, new, strict=False)
        if before != after
    )


def _argument(argument: tuple[int | None, int | None, str | None, str | None] | None) -> str:
    if argument is None:
        return "absent"
    offset, size, kind, space = argument
    in_space = "" if space is None else f" in {cut(space)} memory"
    return f"{_shown(kind and cut(kind))}{in_space} of {_shown(size)} bytes at {_shown(offset)}"


def _shown(value: object) -> str:
    return "-" if value is None else str(list(value) if isinstance(value, tuple) else value)


def descriptions(change: Change) -> Iterator[str]:
    """One for a figure, and one for each argument that differs."""
    if change.field != "args":
        yield f"{change.field} {_shown(change.old)} -> {_shown(change.new)}"
    elif change.old is None or change.new is None:
        yield f"arguments are {'no longer' if change.new is None else 'now'} recorded"
    else:
        for index, (old, new) in enumerate(zip_longest(change.old, change.new)):
            if old != new:
                yield f"argument {index}: {_argument(old)} -> {_argument(new)}"


def describe(change: Change) -> str:
    """In one line."""
    first, *others = islice(descriptions(change), 2)
    return f"{first}, and later ones" if others else first
