"""`lint`: disagreements within the device code."""

from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Unpack

from softgpu.analysis.lint.contents import is_registered
from softgpu.analysis.lint.findings import RULES, Finding
from softgpu.analysis.lint.linter import Examined, Linter, examine
from softgpu.api.choosing import keep_only
from softgpu.api.collectors import Collector, collect
from softgpu.api.keywords import checks_keywords
from softgpu.api.options import Names, Targets, chosen_names
from softgpu.api.result import Result
from softgpu.api.session import ReadingOptions, Session, Sources
from softgpu.core.errors import Location
from softgpu.model.found import Fact, ImagePlace, PlainFile, Problem
from softgpu.model.registrations import Registrations
from softgpu.reading.request import Request
from softgpu.schemas.lint import finding_record
from softgpu.schemas.records import Record


@dataclass(frozen=True)
class LintResult(Result):
    command = "lint"
    findings: tuple[Finding, ...]
    error_count: int
    warning_count: int
    strict: bool

    def _is_yes(self) -> bool:
        return self.outcome.images > 0 and not self.error_count and not (self.strict and self.warning_count)

    def _body(self) -> Record:
        return {"findings": [finding_record(finding) for finding in self.findings]}


class LintCollector(Collector[Examined | None]):
    """Gives each finding to `found` as soon as it is known. `Linter` explains `sees_every_image`.

    Where `compares` holds, the images that are not linted still have their names read, so that a name which
    a linted image lacks is noticed. It goes to the workers, and must be picklable.
    """

    def __init__(
        self,
        found: Callable[[Finding], object],
        sees_every_image: bool = True,
        compares: Callable[[Location], bool] | None = None,
    ) -> None:
        self._compares = compares
        self.summarize = examine
        self._found = found
        self._linter = Linter(sees_every_image)

    def widen(self, request: Request) -> Request:
        linted, loaded = request.kernels_for, request.loading_for
        return request._replace(
            loading_for=None if linted is None or loaded is None else linted | loaded,
            parts=request.parts | {"definitions"},
            facts=request.facts | {Registrations},
            names_in=self._compares,
        )

    def add_image(self, place: ImagePlace, summary: Examined | None) -> None:
        self._pass_on(self._linter.add(place, summary))

    def add(self, item: Problem | PlainFile | Fact) -> None:
        self._pass_on(self._linter.note(item))

    def finish(self) -> None:
        self._pass_on(self._linter.finish())

    def _pass_on(self, findings: Iterable[Finding]) -> None:
        for finding in findings:
            self._found(finding)


@checks_keywords
def lint(
    *sources: Sources,
    target: Targets | None = None,
    device: Targets | None = None,
    strict: bool = False,
    ignore: Names = (),
    each: Callable[[Finding], object] | None = None,
    **options: Unpack[ReadingOptions],
) -> LintResult:
    """Disagreements between headers, metadata, descriptors and symbols.

    With `device`, only the images that HIP would pick for it are linted, whether or not they load.
    """
    session = Session(sources, target, **options)
    ignored = chosen_names("--ignore", ignore, RULES)
    keep_only(session, device, with_failing=True)
    kept: list[Finding] = []
    counts: Counter[str] = Counter()

    def found(finding: Finding) -> None:
        if finding.rule not in ignored:
            counts[finding.severity] += 1
            (each or kept.append)(finding)

    collector = LintCollector(found, compares=None if device is None else is_registered)
    collect(session, Request(), [collector], with_rejected=True)
    return LintResult(
        outcome=session.outcome,
        findings=tuple(kept),
        error_count=counts["error"],
        warning_count=counts["warning"],
        strict=strict,
    )
