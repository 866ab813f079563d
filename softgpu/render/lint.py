"""The result of `lint`, for people."""

from softgpu.analysis.lint.findings import Finding
from softgpu.api.lint import LintResult
from softgpu.core.words import count
from softgpu.render.text import say


def print_finding(finding: Finding) -> None:
    place = f"{finding.location}: {finding.kernel}" if finding.kernel else finding.location
    colour = "red" if finding.severity == "error" else "yellow"
    say(f"{place}: {finding.severity}: {finding.message} [{finding.rule}]", colour)


def print_totals(result: LintResult) -> None:
    totals = f"{count(result.error_count, 'error')}, {count(result.warning_count, 'warning')}"
    unread = "" if result.complete else "; some of the input could not be read"
    say(f"{totals} in {count(result.outcome.images, 'image')}{unread}", "bold")
