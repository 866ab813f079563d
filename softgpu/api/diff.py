"""`diff`: what changed between two builds."""

import os
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Unpack

from softgpu.analysis.compare.changes import DEFAULT_FAILURES, FAILURES, Thresholds
from softgpu.analysis.compare.diff import CodeBytes, Comparer, Difference
from softgpu.analysis.compare.sides import Side, TargetPair, for_devices, in_common_scope, with_one_target
from softgpu.analysis.kernels.rows import Filters
from softgpu.api.baseline import Build, FunctionCollector, Paths, differences, saved_side
from softgpu.api.collectors import collect
from softgpu.api.devices import resolve_devices
from softgpu.api.files import STANDARD_INPUT, source_name
from softgpu.api.keywords import checks_keywords
from softgpu.api.listing import Listing, RowCollector
from softgpu.api.options import Names, Targets, as_tuple, chosen_names, parse_targets, patterns, split_lists
from softgpu.api.result import Result
from softgpu.api.session import Outcome, ReadingOptions, Session, Sources
from softgpu.core.errors import Error, Location, UsageError
from softgpu.core.region import Region
from softgpu.core.spill import Spill
from softgpu.reading.baseline import baseline_format
from softgpu.reading.kernel_table import KernelTable, Layouts
from softgpu.reading.request import Request
from softgpu.schemas.diff import difference_record
from softgpu.schemas.records import Record
from softgpu.target.identity import Target

_FUNCTION_BYTES_KEPT = 64 << 20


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
    # The device functions that differ, regressions first. Of a flood, only the first are kept.
    functions: tuple[Difference, ...]
    function_count: int
    targets_widened: tuple[TargetPair, ...]
    code_bytes: CodeBytes | None
    # The number of kernels whose floating-point mode changed.
    mode_changes: int

    def _is_yes(self) -> bool:
        return self.compared and not self.regression

    def _body(self) -> Record:
        return {
            "kernels": [difference_record(difference) for difference in self.kernels],
            "functions": [difference_record(difference) for difference in self.functions],
            "function_count": self.function_count,
            "targets_added": list(self.targets_added),
            "targets_removed": list(self.targets_removed),
            "targets_widened": [pair._asdict() for pair in self.targets_widened],
            "code_bytes": self.code_bytes._asdict() if self.code_bytes else None,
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
            kernels = RowCollector(listing, lambda row: table.add_row(row, paths.of(row.location)))
            functions = FunctionCollector(paths, lambda function, _: table.add(function))
            collect(session, Request(is_verdict=True), [kernels, functions])
        return Side(listing.targets, Filters(), session.complete), table
    except Error as error:
        session.record_error(error.at(_place(session)))
        return Side([], Filters(), False), KernelTable(layouts, session.limits)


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


def _result(
    outcome: Outcome,
    comparer: Comparer,
    found: Iterable[Difference],
    each: Callable[[Difference], object] | None,
) -> DiffResult:
    kernels: list[Difference] = []
    functions: list[Difference] = []
    function_count = function_bytes = 0
    regression = bool(comparer.failing_targets)
    for difference in found:
        regression = regression or difference.regression
        if difference.kind == "kernel":
            (each or kernels.append)(difference)
            continue
        function_count += 1
        function_bytes += _weigh(difference)
        if function_bytes <= _FUNCTION_BYTES_KEPT:
            functions.append(difference)
    return DiffResult(
        outcome=outcome,
        kernels=tuple(kernels),
        targets_added=tuple(comparer.targets.added),
        targets_removed=tuple(comparer.targets.removed),
        unchanged=comparer.unchanged,
        changed=comparer.counts["changed"],
        added=comparer.counts["added"],
        removed=comparer.counts["removed"],
        regression=regression,
        compared=comparer.has_compared,
        failing_targets=frozenset(status for status, _ in comparer.failing_targets),
        functions=tuple(functions),
        function_count=function_count,
        targets_widened=tuple(comparer.targets.widened),
        code_bytes=comparer.code_bytes,
        mode_changes=comparer.mode_changes,
    )


@checks_keywords
def diff(
    old: Sources,
    new: Sources | None = None,
    *,
    target: Targets | None = None,
    device: Targets | None = None,
    name: Names = (),
    between: Sequence[str | Target] | None = None,
    fail_on: Names | None = None,
    exempt: Names | None = None,
    each: Callable[[Difference], object] | None = None,
    **options: Unpack[ReadingOptions],
) -> DiffResult:
    """What changed between two builds or baselines, or between two targets of one."""
    thresholds = Thresholds(_failures(fail_on), exempt=patterns("--exempt", exempt))
    names = patterns("--name", name)
    devices = () if device is None else resolve_devices(device)
    pair = [] if between is None else _two_targets(between)
    if pair and devices:
        raise UsageError("--between names both targets, so it takes no --device")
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
        before, after = with_one_target(before, pair[0]), with_one_target(after, pair[1])
    else:
        before, after = in_common_scope(before, after, first.targets)
    if devices:
        before, after = for_devices(before, devices), for_devices(after, devices)

    comparer = Comparer(before, after, layouts, thresholds, across_targets=bool(pair))
    ordered = Spill(_weigh, _regressions_first)
    ordered.extend(differences(last, _place(last), comparer, olds, news, names))
    if names and last.complete and not comparer.has_compared:
        last.record_notice("--name matches no kernel on a target that both sides have")
    outcome = first.outcome if new is None else first.outcome.joined(last.outcome)
    return _result(outcome, comparer, ordered, each)
