"""Compares the kernels of two builds, one name at a time. docs/diff.md states the rules."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import Literal, NamedTuple

from softgpu.analysis.compare.changes import SCRATCH_FIELDS, SPILL_FIELDS, Change, Thresholds, changes_between
from softgpu.analysis.compare.pairing import pair_up
from softgpu.analysis.kernels.rows import Filters
from softgpu.model.baseline import Entry, Figures, Layout

Status = Literal["added", "removed", "changed"]
# The kernels of one name, less any hash of the compilation unit.
Named = tuple[str, list[Entry]]

_HOSTCALL = "hidden_hostcall_buffer"


class Side(NamedTuple):
    """What is known of a build beside its kernels. `targets` are those that are compared."""

    targets: list[str | None]
    filters: Filters
    complete: bool

    @property
    def is_what_if(self) -> bool:
        """Its occupancy is for a launch that someone imagined."""
        return self.filters.block_size is not None or self.filters.dynamic_lds is not None

    @property
    def lists_by_value(self) -> bool:
        """It has every kernel that spills, has scratch or needs hostcall, and no other."""
        filters = self.filters
        return (
            self.complete and filters.top is None and (filters.spills or filters.scratch or filters.hostcall)
        )

    @property
    def lists_all(self) -> bool:
        """Whether a kernel's absence from this side shows that its build lacks it."""
        return self.complete and self.filters.top is None and not self.lists_by_value


class Difference(NamedTuple):
    """One kernel that differs. `failures` are the `--fail-on` kinds that it meets, exempt or not."""

    name: str
    demangled: str
    target: str | None
    path: str
    status: Status
    changes: tuple[Change, ...]
    failures: tuple[str, ...]
    exempt: bool = False

    @property
    def regression(self) -> bool:
        return bool(self.failures) and not self.exempt


def _merged(olds: Iterable[Named], news: Iterable[Named]) -> Iterator[tuple[list[Entry], list[Entry]]]:
    """Both are in order of name."""
    olds, news = iter(olds), iter(news)
    old, new = next(olds, None), next(news, None)
    while old or new:
        name = min(named[0] for named in (old, new) if named)
        has_old, has_new = old and old[0] == name, new and new[0] == name
        yield old[1] if old and has_old else [], new[1] if new and has_new else []
        old, new = next(olds, None) if has_old else old, next(news, None) if has_new else new


def _as_it_is(figures: Figures) -> Figures:
    return figures


class Comparer:
    """The counts are final once `differences` has been gone through."""

    def __init__(
        self, old: Side, new: Side, layouts: Sequence[Layout], thresholds: Thresholds, across_targets: bool
    ) -> None:
        self.old, self.new, self.layouts, self.thresholds = old, new, layouts, thresholds
        self.across_targets = across_targets
        self._old_targets, self._new_targets = set(old.targets), set(new.targets)
        self._shared = self._old_targets & self._new_targets
        self.targets_added = [t for t in new.targets if t not in self._shared]
        self.targets_removed = [t for t in old.targets if t not in self._shared]
        if across_targets or not old.complete:
            self.targets_added = []
        if across_targets or not new.complete:
            self.targets_removed = []
        self._is_what_if = old.is_what_if or new.is_what_if
        self._added = set(self.targets_added)
        self.unchanged = 0
        self.counts: Counter[Status] = Counter()
        self._has_examined = False

    @property
    def failing_targets(self) -> list[tuple[Status, str | None]]:
        lists: dict[Status, list[str | None]] = {"removed": self.targets_removed, "added": self.targets_added}
        return [
            (status, t) for status, some in lists.items() if self.thresholds.fails_on(status) for t in some
        ]

    @property
    def has_compared(self) -> bool:
        """A side that lists the kernels that spill also says something by listing none."""
        by_value = self.old.lists_by_value or self.new.lists_by_value
        return self._has_examined or bool(by_value and (self._shared or self.across_targets))

    def differences(self, olds: Iterable[Named], news: Iterable[Named]) -> Iterator[Difference]:
        """In order of name, and not yet demangled or exempted."""
        for befores, afters in _merged(olds, news):
            for difference in self._of_one_name(befores, afters):
                if difference:
                    self.counts[difference.status] += 1
                    yield difference

    def _of_one_name(self, befores: list[Entry], afters: list[Entry]) -> Iterator[Difference | None]:
        groups: dict[str | None, tuple[list[Entry], list[Entry]]] = defaultdict(lambda: ([], []))
        for position, entries, targets in ((0, befores, self._old_targets), (1, afters, self._new_targets)):
            for entry in entries:
                if entry.target in targets and (self.across_targets or entry.target in self._shared):
                    groups[None if self.across_targets else entry.target][position].append(entry)
        for olds, news in groups.values():
            compared = _as_it_is if self._know_launch(olds, news) else Figures.without_launch
            for before, after in pair_up(olds, news, compared):
                difference = self._paired(before, after) if before and after else self._alone(before, after)
                self._has_examined = self._has_examined or bool(difference or (before and after))
                yield difference
        if self._added and not any(entry.figures.spills for entry in befores):
            # On a new target there is nothing to compare with, but a kernel that never spilled now does.
            for entry in afters:
                if entry.figures.spills and entry.target in self._added:
                    yield self._alone(None, entry)

    def _know_launch(self, olds: Iterable[Entry], news: Iterable[Entry]) -> bool:
        """Whether both sides know the launch. A figure that only one was told of is no change."""
        return not self._is_what_if and all(
            any(entry.figures.dynamic_lds is not None for entry in entries) for entries in (olds, news)
        )

    def _paired(self, before: Entry, after: Entry) -> Difference | None:
        old, new = before.figures, after.figures
        if old != new and not self._know_launch([before], [after]):
            old, new = old.without_launch(), new.without_launch()
        if old == new or not (changes := changes_between(old, new, self.layouts)):
            self.unchanged += 1
            return None
        return self._difference(after, "changed", changes, map(self.thresholds.failure, changes))

    def _alone(self, before: Entry | None, after: Entry | None) -> Difference | None:
        if before:
            return self._difference(before, "removed", (), []) if self.new.lists_all else None
        assert after
        if not (self.old.lists_all or (self.old.lists_by_value and self._would_list(after.figures))):
            return None
        # A side that lists the kernels with scratch shows that this one had none.
        fields = SPILL_FIELDS + (SCRATCH_FIELDS if self.old.filters.scratch else ())
        values = ((field, getattr(after.figures, field)) for field in fields)
        changes = tuple(Change(field, type(value)(0), value) for field, value in values if value)
        return self._difference(after, "added", changes, map(self.thresholds.failure, changes))

    def _would_list(self, figures: Figures) -> bool:
        filters, layout = self.old.filters, () if figures.args is None else self.layouts[figures.args]
        return (
            (not filters.spills or figures.spills > 0)
            and (not filters.scratch or any(getattr(figures, field) for field in SCRATCH_FIELDS))
            and (not filters.hostcall or any(kind == _HOSTCALL for _, _, kind, _ in layout))
        )

    def _difference(
        self, entry: Entry, status: Status, changes: tuple[Change, ...], kinds: Iterable[str | None]
    ) -> Difference:
        if status != "changed" and self.thresholds.fails_on(status):
            kinds = [*kinds, status]
        failures = tuple(dict.fromkeys(filter(None, kinds)))
        return Difference(entry.name, entry.name, entry.target, entry.path, status, changes, failures)
