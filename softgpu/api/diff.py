"""`diff`: what changed between two builds."""

import os
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Unpack

from softgpu.analysis.compare.changes import DEFAULT_FAILURES, FAILURES, Thresholds
from softgpu.analysis.compare.diff import Comparer, Difference, Side
from softgpu.analysis.kernels.rows import Filters
from softgpu.api.baseline import Build, Paths, differences, in_common_scope, saved_side
from softgpu.api.files import STANDARD_INPUT, source_name
from softgpu.api.keywords import checks_keywords
from softgpu.api.listing import Listing
from softgpu.api.options import Names, Targets, as_tuple, chosen_names, parse_targets, patterns, split_lists
from softgpu.api.result import Result
from softgpu.api.session import ReadingOptions, Session, Sources
from softgpu.core.errors import Error, Location, UsageError
from softgpu.core.region import Region
from softgpu.core.spill import Spill
from softgpu.reading.baseline import baseline_format
from softgpu.reading.kernel_table import KernelTable, Layouts
from softgpu.reading.request import Request
from softgpu.schemas.diff import difference_record
from softgpu.schemas.records import Record
from softgpu.target.identity import Target, declared_target
from softgpu.target.matching import admits


@dataclass(frozen=True)
class DiffResult(Result):
    """`changed`, `added` and `removed` count the kernels that differ, even where `each` took them."""

    command = "diff"
    kernels: tuple[Difference, ...]
    targets_added: tuple[str | None, ...]
    targets_removed: tuple[str | None, ...]
    unchanged: int
    changed: int
    added: int
    removed: int
    regression: bool
    compared: bool
    # Which of "added" and "removed" are regressions for a whole target.
    failing_targets: frozenset[str]

    def _is_yes(self) -> bool:
        return self.compared and not self.regression

    def _body(self) -> Record:
        return {
            "kernels": [difference_record(difference) for difference in self.kernels],
            "targets_added": list(self.targets_added),
            "targets_removed": list(self.targets_removed),
            "unchanged": self.unchanged,
            "regression": self.regression,
            "compared": self.compared,
        }


def _place(session: Session) -> Location:
    return Location(source_name(session.sources[0]) if session.sources else "<nothing>")


def _baseline_in(session: Session) -> Region | None:
    sources = session.sources
    if len(sources) != 1 or (isinstance(sources[0], str | os.PathLike) and os.path.isdir(sources[0])):
        return None
    try:
        region = next(iter(session.reader.inputs)).open()
        return region if baseline_format(region) else None
    except Error:
        return None  # Reading it as a build reports that.


def _read_side(session: Session, layouts: Layouts) -> tuple[Side, KernelTable]:
    table = Build(layouts, session.limits)
    try:
        if region := _baseline_in(session):
            return saved_side(session, region, _place(session), table), table
        paths = Paths(session)
        with Listing(session, demangles=False) as listing:
            for row in listing.rows(Request(is_verdict=True)):
                table.add_row(row, paths.of(row.location))
        return Side(listing.targets, Filters(), session.complete), table
    except Error as error:
        session.fail(error.at(_place(session)))
        return Side([], Filters(), False), KernelTable(layouts, session.limits)


def _one_target(side: Side, wanted: Target) -> Side:
    matching = [target for target in side.targets if admits((wanted,), declared_target(target or ""))]
    if wanted.id in matching:
        matching = [wanted.id]
    if len(matching) != 1 and side.complete:
        choices = ", ".join(str(target) for target in (matching or side.targets)[:100]) or "none"
        raise UsageError(
            f"--between: {wanted} matches {len(matching)} targets, expected one; choose from: {choices}"
        )
    return side._replace(targets=matching)


def _two_targets(between: Sequence[str | Target]) -> list[Target]:
    is_pair = not isinstance(between, str | Target) and len(between) == 2
    lists = [parse_targets("--between", item) for item in between] if is_pair else []
    if [len(targets) for targets in lists] != [1, 1]:
        raise UsageError("--between takes one old target and one new one; run diff once for each pair")
    return [targets[0] for targets in lists]


def _failures(fail_on: Names | None) -> frozenset[str]:
    values = DEFAULT_FAILURES if fail_on is None else as_tuple(fail_on)
    if not (values and all(map(split_lists, values))):
        raise UsageError(f"--fail-on is empty, expected some of {', '.join(FAILURES)}, or none")
    return frozenset(chosen_names("--fail-on", values, (*FAILURES, "none")))


def _weigh(difference: Difference) -> int:
    layouts = (side for change in difference.changes if change.field == "args" for side in change[1:])
    texts = len(difference.name) + len(difference.demangled) + len(difference.path)
    return 400 + 200 * len(difference.changes) + 4 * texts + sum(200 * len(side or ()) for side in layouts)


def _regressions_first(difference: Difference) -> tuple[bool, str]:
    return not difference.regression, difference.target or ""


@checks_keywords
def diff(
    old: Sources,
    new: Sources | None = None,
    *,
    target: Targets | None = None,
    between: Sequence[str | Target] | None = None,
    fail_on: Names | None = None,
    exempt: Names | None = None,
    each: Callable[[Difference], object] | None = None,
    **options: Unpack[ReadingOptions],
) -> DiffResult:
    """What changed between two builds or baselines, or between two targets of one."""
    thresholds = Thresholds(_failures(fail_on), exempt=patterns("--exempt", exempt))
    pair = [] if between is None else _two_targets(between)
    if new is None and not pair:
        raise UsageError("NEW is missing; to compare two targets of one build, add --between OLD_ID NEW_ID")
    if all(isinstance(side, str) and side == STANDARD_INPUT for side in (old, new)):
        raise UsageError("only one side can be standard input")
    sessions = [Session([side], target, **options) for side in (old, new) if side is not None]
    first, last = sessions[0], sessions[-1]
    layouts = Layouts(first.limits)
    before, olds = _read_side(first, layouts)
    after, news = (before, olds) if new is None else _read_side(last, layouts)
    if pair:
        before, after = _one_target(before, pair[0]), _one_target(after, pair[1])
    else:
        before, after = in_common_scope(before, after, first.targets)

    comparer = Comparer(before, after, layouts, thresholds, across_targets=bool(pair))
    ordered = Spill(_weigh, _regressions_first)
    ordered.extend(differences(last, _place(last), comparer, olds, news))
    kept: list[Difference] = []
    regression = bool(comparer.failing_targets)
    for difference in ordered:
        regression = regression or difference.regression
        (each or kept.append)(difference)
    return DiffResult(
        first.outcome if new is None else first.outcome.joined(last.outcome),
        tuple(kept),
        tuple(comparer.targets_added),
        tuple(comparer.targets_removed),
        comparer.unchanged,
        comparer.counts["changed"],
        comparer.counts["added"],
        comparer.counts["removed"],
        regression,
        comparer.has_compared,
        frozenset(status for status, _ in comparer.failing_targets),
    )
