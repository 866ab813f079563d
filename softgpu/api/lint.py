"""`lint`: disagreements within the device code."""

from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Unpack

from softgpu.analysis.lint.findings import RULES, Finding
from softgpu.analysis.lint.linter import Linter, count_findings, examine
from softgpu.api.options import Names, Targets, chosen_names
from softgpu.api.result import Result
from softgpu.api.session import ReadingOptions, Session, Sources
from softgpu.model.found import ReadImage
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


def with_lint(request: Request) -> Request:
    """Adds what `examine` and `Linter` need, for a question that lints within its own reading."""
    linted, loaded = request.kernels_for, request.loading_for
    return request._replace(
        loading_for=None if linted is None or loaded is None else linted | loaded,
        parts=request.parts | {"definitions"},
        facts=request.facts | {Registrations},
    )


def _findings(session: Session) -> Iterator[Finding]:
    linter = Linter(sees_every_image=True)
    request = with_lint(Request(count_findings=count_findings))
    for item in session.read(examine, request, with_rejected=True):
        if isinstance(item, ReadImage):
            yield from linter.add(item.place, item.summary)
        else:
            yield from linter.note(item)
    yield from linter.finish()


def lint(
    *sources: Sources,
    target: Targets | None = None,
    strict: bool = False,
    ignore: Names = (),
    each: Callable[[Finding], object] | None = None,
    **options: Unpack[ReadingOptions],
) -> LintResult:
    """Disagreements between headers, metadata, descriptors and symbols."""
    session = Session(sources, target, **options)
    ignored = chosen_names("--ignore", ignore, RULES)
    kept: list[Finding] = []
    counts: Counter[str] = Counter()
    for finding in _findings(session):
        if finding.rule not in ignored:
            counts[finding.severity] += 1
            (each or kept.append)(finding)
    return LintResult(session.outcome, tuple(kept), counts["error"], counts["warning"], strict)
