"""`gate`: holds a build to a policy."""

import os
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing
from dataclasses import dataclass
from operator import attrgetter
from typing import Any, Unpack

from softgpu.analysis.check.result import DeviceResult, Verdicts
from softgpu.analysis.compare.examination import Examination
from softgpu.analysis.compare.gate import (
    RULES,
    Check,
    Failure,
)
from softgpu.analysis.compare.policy import BUDGET_KEYS, Policy, parse_policy
from softgpu.analysis.kernels.rows import KernelRow
from softgpu.analysis.lint.findings import Finding
from softgpu.analysis.sizes import Tally
from softgpu.api.baseline import FunctionCollector, Paths, demangled
from softgpu.api.check import InventoryCollector
from softgpu.api.collectors import Collector, collect
from softgpu.api.demangling import Demangling
from softgpu.api.devices import resolve_devices
from softgpu.api.files import display_name, source_name
from softgpu.api.gate_baseline import BaselineFile
from softgpu.api.keywords import checks_keywords
from softgpu.api.lint import LintCollector
from softgpu.api.listing import Listing, RowCollector
from softgpu.api.result import Result
from softgpu.api.session import ReadingOptions, Session, Sources
from softgpu.core.errors import Location, UsageError
from softgpu.core.spill import Spill
from softgpu.model.found import ImagePlace
from softgpu.reading.policy import PolicyExclusions, load_policy
from softgpu.reading.request import Request
from softgpu.schemas.gate import failure_record
from softgpu.schemas.records import Record
from softgpu.target.identity import Target


@dataclass(frozen=True)
class GateResult(Result):
    """`checks` count the failures even where `each` took them. `updated` is the baseline that was written."""

    command = "gate"
    policy: str
    checks: tuple[Check, ...]
    failures: tuple[Failure, ...]
    updated: str | None
    # False if something that was not read, or not given, could change the answer.
    is_settled: bool

    @property
    def failure_count(self) -> int:
        return sum(check.failures for check in self.checks)

    def _is_yes(self) -> bool:
        return not self.failure_count

    def _body(self) -> Record:
        return {
            "failures": [failure_record(failure) for failure in self.failures],
            "checks": [check._asdict() for check in self.checks],
            "policy": self.policy,
            "updated": self.updated,
            "passed": self.ok,
        }


class _Sizes(Collector[Target | None]):
    """Also knows the target of the image that is being read, which a lint failure names."""

    def __init__(self) -> None:
        self.summarize = attrgetter("target")
        self.tally = Tally()
        self.latest_location: Location | None = None
        self.latest_target: str | None = None

    def add_image(self, place: ImagePlace, summary: Target | None) -> None:
        self.latest_location = place.location
        self.latest_target = summary.id if summary else None
        if not place.external:
            self.tally.add(self.latest_target, place)


def _named_file_sizes(session: Session) -> dict[str, int | None]:
    sizes: dict[str, int | None] = {}
    for source in session.sources:
        if not isinstance(source, str | os.PathLike):
            sizes["<stream>"] = None
        elif not os.path.isdir(source):
            sizes[source_name(source)] = os.path.getsize(source) if os.path.isfile(source) else None
    return sizes


def _examine(
    session: Session,
    examination: Examination,
    devices: tuple[Target, ...],
    baseline: BaselineFile | None,
    failures: Spill[Failure],
) -> list[DeviceResult]:
    """The one reading of the inputs. Fills `failures`, and gives the verdicts."""
    paths, sizes = Paths(session), _Sizes()

    def found_finding(finding: Finding) -> None:
        target = sizes.latest_target if finding.location == sizes.latest_location else None
        failures.extend(examination.of_finding(finding, target, paths.of(finding.location)))

    def found_kernel(row: KernelRow) -> None:
        path = paths.of(row.location)
        failures.extend(examination.of_kernel(row, path))
        if baseline:
            baseline.add_kernel(row, path)

    collectors: list[Collector[Any]] = [sizes]
    inventory = InventoryCollector(session, devices) if devices else None
    if inventory:
        collectors.append(inventory)
    if examination.policy.lint != "off":
        collectors.append(LintCollector(found_finding))
    if baseline:
        collectors.append(FunctionCollector(paths, baseline.add_function))
    by_name = examination.budgets.select_by_name
    with Listing(session, needs_names=by_name, demangles=by_name) as listing:
        collect(session, Request(is_verdict=True), [*collectors, RowCollector(listing, found_kernel)])

    verdicts = list(map(Verdicts(inventory.inventory).check, devices)) if inventory else []
    failures.extend(examination.of_the_whole(sizes.tally, verdicts, session.complete))
    failures.extend(examination.of_named_files(_named_file_sizes(session)))
    if baseline:
        failures.extend(baseline.failures(listing.targets))
        examination.summaries["baseline"] = baseline.summary
    return verdicts


def _readable(session: Session, failures: Iterable[Failure]) -> Iterator[Failure]:
    """Demangles the names that nothing had to match."""

    def still_mangled(failure: Failure) -> str:
        return failure.name if failure.name and failure.name == failure.demangled else ""

    with closing(Demangling(session, is_needed=False)) as names:
        for failure, name in demangled(failures, still_mangled, names):
            yield failure._replace(demangled=name) if name else failure


def _weigh(failure: Failure) -> int:
    return 400 + 4 * sum(len(value) for value in failure if isinstance(value, str))


def _by_rule(failure: Failure) -> tuple[int, str]:
    """Keeps those with the same advice together, and devices in the policy's order."""
    return RULES.index(failure.rule), "" if failure.rule == "devices" else failure.kind or ""


def _open_policy(path: str | None, update: bool) -> tuple[str, Policy, tuple[Target, ...]]:
    if path is not None and not path.strip():
        raise UsageError("--policy is empty, expected a file")
    path, table = load_policy(path)
    try:
        policy = parse_policy(table)
        if update and policy.baseline is None:
            raise UsageError('--update needs the key baseline, as in baseline = "kernels.baseline"')
        return path, policy, resolve_devices(policy.devices, option="devices") if policy.devices else ()
    except UsageError as error:
        raise UsageError(f"{display_name(path)}: {error}") from None


@checks_keywords
def gate(
    *sources: Sources,
    policy: str | os.PathLike[str] | None = None,
    update: bool = False,
    each: Callable[[Failure], object] | None = None,
    **options: Unpack[ReadingOptions],
) -> GateResult:
    """Holds the sources to a policy file. With `update`, writes its baseline instead of comparing with it."""
    path, rules, devices = _open_policy(None if policy is None else os.fspath(policy), update)
    folder = os.path.dirname(path)
    options["scan"] = options.get("scan", False) or rules.scan
    session = Session(sources, **options)
    if not session.sources:
        raise UsageError("no input was given")
    inputs = session.reader.inputs
    inputs.exclusions = PolicyExclusions(rules.exclude, folder, inputs.exclusions)
    baseline = None
    if rules.baseline is not None:
        baseline = BaselineFile(session, os.path.join(folder, rules.baseline), rules.thresholds, update)

    examination, failures = Examination(rules), Spill(_weigh, _by_rule)
    verdicts = _examine(session, examination, devices, baseline, failures)
    kept: list[Failure] = []
    counts: Counter[str] = Counter()
    for failure in _readable(session, failures):
        counts["kernels" if failure.rule in BUDGET_KEYS else failure.rule] += 1
        (each or kept.append)(failure)
    if baseline and baseline.is_written and counts:
        examination.summaries["baseline"] = f"wrote {baseline.name} from a build that fails; mend that first"
    return GateResult(
        outcome=session.outcome,
        policy=display_name(path),
        checks=tuple(Check(name, counts[name], summary) for name, summary in examination.summaries.items()),
        failures=tuple(kept),
        updated=baseline.name if baseline and baseline.is_written else None,
        is_settled=session.complete and all(result.verdict != "unknown" for result in verdicts),
    )
