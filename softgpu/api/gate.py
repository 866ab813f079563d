"""`gate`: holds a build to a policy."""

import os
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple, Unpack

from softgpu.analysis.check.result import DeviceResult, Verdicts
from softgpu.analysis.check.selection import Candidate, candidate_of
from softgpu.analysis.compare.gate import (
    RULES,
    Budgets,
    Check,
    Failure,
    byte_count,
    device_failure,
    lint_failure,
    size_failure,
)
from softgpu.analysis.compare.policy import BUDGET_KEYS, Policy, parse_policy
from softgpu.analysis.kernels.rows import KernelRow
from softgpu.analysis.lint.findings import Finding
from softgpu.analysis.lint.linter import Examined, Linter, count_findings, examine
from softgpu.analysis.sizes import Tally
from softgpu.api.baseline import Paths, demangled
from softgpu.api.check import inventory_for, verdict_request
from softgpu.api.demangling import Demangling
from softgpu.api.devices import resolve_devices
from softgpu.api.files import display_name
from softgpu.api.gate_baseline import BaselineFile
from softgpu.api.lint import with_lint
from softgpu.api.listing import ListedImage, Listing, list_image
from softgpu.api.result import Result
from softgpu.api.session import ReadingOptions, Session, Sources
from softgpu.core.errors import UsageError
from softgpu.core.spill import Spill
from softgpu.core.words import count
from softgpu.model.found import ImagePlace, ReadImage
from softgpu.model.image import Image
from softgpu.reading.policy import PolicyExclusions, load_policy
from softgpu.reading.request import Request
from softgpu.schemas.gate import failure_record
from softgpu.schemas.records import Record
from softgpu.target.identity import Target

_LARGEST_SHOWN = 3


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


class _Summary(NamedTuple):
    listed: ListedImage
    candidate: Candidate | None
    examined: Examined | None


def _summarize(judges: bool, lints: bool, image: Image) -> _Summary:
    """The part that runs in the workers."""
    return _Summary(
        list_image(image), candidate_of(image) if judges else None, examine(image) if lints else None
    )


def _count_findings(summary: _Summary) -> int:
    return count_findings(summary.examined)


class _Examination:
    """The one reading of the inputs. `summaries` has a line for each check, once `failures` has ended."""

    def __init__(
        self, session: Session, policy: Policy, devices: tuple[Target, ...], baseline: BaselineFile | None
    ) -> None:
        self.session, self.policy, self.devices, self.baseline = session, policy, devices, baseline
        self.summaries: dict[str, str] = {}
        self.verdicts: list[DeviceResult] = []
        self._paths, self._sizes, self._budgets = Paths(session), Tally(), Budgets(policy.kernels)
        self._inventory = inventory_for(session) if devices else None
        self._linter = None if policy.lint == "off" else Linter(sees_every_image=True)
        self._kernels = self._findings = self._failed_findings = 0

    def failures(self) -> Iterator[Failure]:
        by_name = self._budgets.select_by_name
        with Listing(self.session, needs_names=by_name, demangles=by_name) as listing:
            yield from self._read(listing)
        yield from self._of_the_whole()
        if self.baseline:
            yield from self.baseline.failures(listing.targets)
            self.summaries["baseline"] = self.baseline.summary

    def _read(self, listing: Listing) -> Iterator[Failure]:
        request = Request(is_verdict=True, count_findings=_count_findings)
        request = verdict_request(self.devices, request) if self._inventory else request
        request = with_lint(request) if self._linter else request
        summarize = partial(_summarize, bool(self._inventory), bool(self._linter))
        for item in self.session.read(summarize, request):
            if isinstance(item, ReadImage):
                yield from self._of_image(item.place, item.summary)
                yield from self._of_kernels(listing.add(item.place, item.summary.listed))
                continue
            if self._inventory:
                self._inventory.add(item)
            if self._linter:
                yield from self._of_findings(self._linter.note(item))
        if self._linter:
            yield from self._of_findings(self._linter.finish())

    def _of_image(self, place: ImagePlace, summary: _Summary) -> Iterator[Failure]:
        if not place.external:
            self._sizes.add(summary.listed.target, place)
        if self._inventory and summary.candidate:
            self._inventory.add_image(place, summary.candidate)
        if self._linter:
            for finding in self._linter.add(place, summary.examined):
                target = summary.listed.target if finding.location == place.location else None
                yield from self._of_findings([finding], target)

    def _of_findings(self, findings: Iterable[Finding], target: str | None = None) -> Iterator[Failure]:
        for finding in findings:
            is_serious = finding.severity == "error" or self.policy.lint == "strict"
            self._findings += 1
            if is_serious and finding.rule not in self.policy.lint_ignore:
                self._failed_findings += 1
                yield lint_failure(finding, target, self._paths.of(finding.location))

    def _of_kernels(self, rows: Iterable[KernelRow]) -> Iterator[Failure]:
        for row in rows:
            self._kernels += 1
            path = self._paths.of(row.location)
            if self.baseline:
                self.baseline.add(row, path)
            if self.policy.kernels:
                yield from self._budgets.failures(row, path)

    def _of_the_whole(self) -> Iterator[Failure]:
        policy, sizes, summaries = self.policy, self._sizes, self.summaries
        summaries["device-code"] = f"{count(self._kernels, 'kernel')} in {count(sizes.images, 'image')}"
        if self.session.complete and not sizes.images:
            advice = "Check the paths and the exclude patterns. scan = true searches unknown files too."
            yield Failure("device-code", "the inputs hold no device code, so nothing was examined", advice)
        if self._inventory:
            self.verdicts = list(map(Verdicts(self._inventory).check, self.devices))
            summaries["devices"] = ", ".join(map(_verdict_words, self.verdicts))
            yield from (
                device_failure(r, policy.accept) for r in self.verdicts if r.verdict not in policy.accept
            )
        if policy.max_bytes is not None:
            summaries["max-bytes"] = f"{byte_count(sizes.bytes)} of at most {byte_count(policy.max_bytes)}"
            if sizes.bytes > policy.max_bytes:
                largest = sorted(sizes.totals, key=lambda total: -total.bytes)[:_LARGEST_SHOWN]
                yield size_failure(
                    sizes.bytes, policy.max_bytes, [(total.id, total.bytes) for total in largest]
                )
        if self._linter:
            passed = self._findings - self._failed_findings
            summaries["lint"] = count(self._findings, "finding") + f", {passed:,} tolerated" * bool(passed)
        if policy.kernels:
            summaries["kernels"] = count(len(policy.kernels), "rule")
            if self.session.complete:
                yield from self._budgets.unmatched()


def _verdict_words(result: DeviceResult) -> str:
    return " ".join([result.device.id, result.verdict, *(f"({text})" for text in result.conditions)])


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

    examination, ordered = _Examination(session, rules, devices, baseline), Spill(_weigh, _by_rule)
    ordered.extend(_readable(session, examination.failures()))
    kept: list[Failure] = []
    counts: Counter[str] = Counter()
    for failure in ordered:
        counts["kernels" if failure.rule in BUDGET_KEYS else failure.rule] += 1
        (each or kept.append)(failure)
    if baseline and baseline.is_written and counts:
        examination.summaries["baseline"] = f"wrote {baseline.name} from a build that fails; mend that first"
    return GateResult(
        session.outcome,
        display_name(path),
        tuple(Check(name, counts[name], summary) for name, summary in examination.summaries.items()),
        tuple(kept),
        baseline.name if baseline and baseline.is_written else None,
        session.complete and all(result.verdict != "unknown" for result in examination.verdicts),
    )
