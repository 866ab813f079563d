"""Compares the kernels and device functions of two builds, one name at a time. docs/diff.md has the rules."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from typing import Any, Literal, NamedTuple

from softgpu.analysis.compare.changes import (
    SCRATCH_FIELDS,
    SPILL_FIELDS,
    Change,
    Thresholds,
    changes_between,
    is_mode_change,
)
from softgpu.analysis.compare.pairing import pair_up
from softgpu.analysis.compare.sides import Side, TargetPair, match_targets
from softgpu.model.baseline import MODE_FIELDS, Figures, Layout, Routine, RoutineKind

Status = Literal["added", "removed", "changed"]
# The routines of one name, less any hash of the compilation unit.
Named = tuple[str, list[Routine]]

_HOSTCALL = "hidden_hostcall_buffer"
_NO_MODES: dict[str, Any] = dict.fromkeys(MODE_FIELDS)
# What the occupancy is estimated from, as far as a baseline holds it.
_RESOURCE_FIELDS = (
    "vgpr_count",
    "agpr_count",
    "sgpr_count",
    "group_segment_fixed_size",
    "dynamic_lds",
    "wavefront_size",
    "max_flat_workgroup_size",
    "reqd_workgroup_size",
    "workgroup_processor_mode",
)
# Where the metadata does not list a kernel, releases before 0.3.0 did not take these from its descriptor.
_DESCRIPTOR_FIELDS: dict[str, Any] = dict.fromkeys(
    ("private_segment_fixed_size", "group_segment_fixed_size", "kernarg_segment_size", "wavefront_size")
)


class Difference(NamedTuple):
    """A kernel or function that differs. `failures` are the `--fail-on` kinds it meets, exempt or not."""

    name: str
    demangled: str
    target: str | None
    path: str
    status: Status
    changes: tuple[Change, ...]
    failures: tuple[str, ...]
    exempt: bool = False
    kind: RoutineKind = "kernel"

    @property
    def regression(self) -> bool:
        return bool(self.failures) and not self.exempt


class CodeBytes(NamedTuple):
    """The code of the kernels and device functions on the targets that both sides have."""

    old: int
    new: int


def _merged(olds: Iterable[Named], news: Iterable[Named]) -> Iterator[tuple[list[Routine], list[Routine]]]:
    """The old and the new routines of each name. Both sides come in order of name."""
    olds, news = iter(olds), iter(news)
    old, new = next(olds, None), next(news, None)
    while old or new:
        name = min(named[0] for named in (old, new) if named)
        befores: list[Routine] = []
        afters: list[Routine] = []
        if old and old[0] == name:
            befores, old = old[1], next(olds, None)
        if new and new[0] == name:
            afters, new = new[1], next(news, None)
        yield befores, afters


def _grouped(routines: list[Routine]) -> dict[tuple[RoutineKind, str | None], list[Routine]]:
    groups = defaultdict(list)
    for routine in routines:
        groups[routine.kind, routine.target].append(routine)
    return groups


def _code_bytes(routines: Iterable[Routine]) -> int:
    return sum(routine.figures.code_size or 0 for routine in routines)


def _only_the_estimate_moved(old: Figures, new: Figures) -> bool:
    """Releases before 0.3.0 did not round LDS to granules, nor a launch's waves to whole blocks."""
    is_affected = bool(old.group_segment_fixed_size) or old.dynamic_lds is not None
    return is_affected and all(getattr(old, field) == getattr(new, field) for field in _RESOURCE_FIELDS)


class Comparer:
    """The counts are final once `differences` has been gone through. They leave functions out."""

    def __init__(
        self, old: Side, new: Side, layouts: Sequence[Layout], thresholds: Thresholds, across_targets: bool
    ) -> None:
        self.old, self.new, self.layouts, self.thresholds = old, new, layouts, thresholds
        self.targets = match_targets(old, new, across_targets)
        self.unchanged = 0
        self.mode_changes = 0
        self.counts: Counter[Status] = Counter()
        self._added_targets = set(self.targets.added)
        self._pairs_of_old = {pair.old: pair for pair in self.targets.pairs}
        self._pairs_of_new: dict[str | None, list[TargetPair]] = defaultdict(list)
        for pair in self.targets.pairs:
            self._pairs_of_new[pair.new].append(pair)
        self._has_early_side = old.is_early or new.is_early
        self._compares_functions = old.has_functions and new.has_functions
        self._old_code_bytes = self._new_code_bytes = 0
        self._has_examined = False

    @property
    def failing_targets(self) -> list[tuple[Status, str | None]]:
        failing: list[tuple[Status, str | None]] = []
        if self.thresholds.fails_on("removed"):
            failing += [("removed", target) for target in self.targets.removed]
        if self.thresholds.fails_on("added"):
            failing += [("added", target) for target in self.targets.added]
        return failing

    @property
    def has_compared(self) -> bool:
        """A side that lists the kernels that spill also says something by listing none."""
        by_value = self.old.lists_by_value or self.new.lists_by_value
        return self._has_examined or bool(by_value and self.targets.pairs)

    @property
    def code_bytes(self) -> CodeBytes | None:
        """None where a side lists only some of its kernels."""
        if not (self.old.lists_all and self.new.lists_all and self._has_examined):
            return None
        return CodeBytes(old=self._old_code_bytes, new=self._new_code_bytes)

    def remark_on_what_is_not_compared(self) -> str | None:
        """Where a change would fail, but a side does not have the figures to show it."""
        lacking = []
        if self._has_early_side and self.thresholds.fails_on("modes"):
            lacking.append("floating-point modes")
        if not self._compares_functions and self.thresholds.fails_on("code"):
            lacking.append("device functions")
        if not lacking:
            return None
        return f"the baseline has no {' or '.join(lacking)} to compare; `gate --update` saves one that has"

    def differences(self, olds: Iterable[Named], news: Iterable[Named]) -> Iterator[Difference]:
        """In order of name, and not yet demangled or exempted."""
        for befores, afters in _merged(olds, news):
            for difference in self._of_one_name(befores, afters):
                if difference.kind == "kernel":
                    self.counts[difference.status] += 1
                if any(map(is_mode_change, difference.changes)):
                    self.mode_changes += 1
                yield difference

    def _of_one_name(self, befores: list[Routine], afters: list[Routine]) -> Iterator[Difference]:
        olds, news = _grouped(befores), _grouped(afters)
        present = [
            (kind, self._pairs_of_old[target]) for kind, target in olds if target in self._pairs_of_old
        ]
        present += [(kind, pair) for kind, target in news for pair in self._pairs_of_new.get(target, ())]
        counted = set()
        for kind, pair in dict.fromkeys(present):
            if kind == "function" and not self._compares_functions:
                continue
            old_group, new_group = olds.get((kind, pair.old), []), news.get((kind, pair.new), [])
            self._old_code_bytes += _code_bytes(old_group)
            # Two old targets may have become one.
            if (kind, pair.new) not in counted:
                counted.add((kind, pair.new))
                self._new_code_bytes += _code_bytes(new_group)
            yield from self._of_one_target(list(old_group), list(new_group))
        yield from self._spills_on_added_targets(befores, afters)

    def _of_one_target(self, olds: list[Routine], news: list[Routine]) -> Iterator[Difference]:
        to_pair_by = partial(self._to_pair_by, with_launch=self._both_know_launch(olds, news))
        for before, after in pair_up(olds, news, to_pair_by):
            if before and after:
                difference = self._paired(before, after)
            elif before:
                difference = self._removed(before)
            else:
                assert after
                difference = self._added(after)
            if difference or (before and after):
                self._has_examined = True
            if difference:
                yield difference

    def _spills_on_added_targets(self, befores: list[Routine], afters: list[Routine]) -> Iterator[Difference]:
        """On a new target there is nothing to compare with, but a kernel that never spilled now does."""
        if not self._added_targets or any(routine.figures.spills for routine in befores):
            return
        for routine in afters:
            is_new_spill = routine.figures.spills and routine.target in self._added_targets
            if is_new_spill and (difference := self._added(routine)):
                yield difference

    def _both_know_launch(self, olds: Iterable[Routine], news: Iterable[Routine]) -> bool:
        """A figure that only one side was told of is no change."""
        if self.old.is_what_if or self.new.is_what_if:
            return False
        return all(any(routine.figures.dynamic_lds is not None for routine in side) for side in (olds, news))

    def _known_to_both(self, figures: Figures, with_launch: bool) -> Figures:
        if not with_launch:
            figures = figures.without_launch()
        if not self._has_early_side:
            return figures
        if figures.args is None and figures.vgpr_count is None:
            figures = figures._replace(**_DESCRIPTOR_FIELDS)
        return figures._replace(**_NO_MODES)

    def _to_pair_by(self, figures: Figures, with_launch: bool) -> Figures:
        figures = self._known_to_both(figures, with_launch)
        if self._has_early_side:
            return figures._replace(estimated_occupancy=None, static_occupancy=None)
        return figures

    def _changes(self, before: Routine, after: Routine) -> tuple[Change, ...]:
        if before.figures == after.figures:
            return ()
        with_launch = self._both_know_launch([before], [after])
        old = self._known_to_both(before.figures, with_launch)
        new = self._known_to_both(after.figures, with_launch)
        if self._has_early_side and before.target == after.target and _only_the_estimate_moved(old, new):
            old = old._replace(estimated_occupancy=new.estimated_occupancy)
        return changes_between(old, new, self.layouts)

    def _paired(self, before: Routine, after: Routine) -> Difference | None:
        if changes := self._changes(before, after):
            return self._difference(after, "changed", changes)
        if after.kind == "kernel":
            self.unchanged += 1
        return None

    def _removed(self, routine: Routine) -> Difference | None:
        return self._difference(routine, "removed", ()) if self.new.lists_all else None

    def _added(self, routine: Routine) -> Difference | None:
        if not (self.old.lists_all or (self.old.lists_by_value and self._would_list(routine.figures))):
            return None
        if routine.kind == "function":
            fields: tuple[str, ...] = ("code_size",)
        elif self.old.filters.scratch:
            # A side that lists the kernels with scratch shows that this one had none.
            fields = SPILL_FIELDS + SCRATCH_FIELDS
        else:
            fields = SPILL_FIELDS
        values = {field: getattr(routine.figures, field) for field in fields}
        changes = tuple(Change(field, type(value)(0), value) for field, value in values.items() if value)
        return self._difference(routine, "added", changes)

    def _would_list(self, figures: Figures) -> bool:
        filters = self.old.filters
        layout = () if figures.args is None else self.layouts[figures.args]
        return (
            (not filters.spills or figures.spills > 0)
            and (not filters.scratch or any(getattr(figures, field) for field in SCRATCH_FIELDS))
            and (not filters.hostcall or any(kind == _HOSTCALL for _, _, kind, _ in layout))
        )

    def _difference(self, routine: Routine, status: Status, changes: tuple[Change, ...]) -> Difference:
        failures = [kind for change in changes if (kind := self.thresholds.failure(change))]
        if kind := self.thresholds.failure_of_presence(status, routine.kind):
            failures.append(kind)
        return Difference(
            name=routine.name,
            demangled=routine.name,
            target=routine.target,
            path=routine.path,
            status=status,
            changes=changes,
            failures=tuple(dict.fromkeys(failures)),
            kind=routine.kind,
        )
