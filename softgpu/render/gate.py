"""The result of `gate`, for a terminal, for a pull request and as JSON."""

from collections import Counter
from collections.abc import Callable
from typing import Protocol

from softgpu.analysis.compare.gate import Check, Failure
from softgpu.api.gate import GateResult
from softgpu.core.words import count
from softgpu.render import markdown
from softgpu.render.text import say
from softgpu.schemas.gate import failure_record

# So that a flood of one kind does not push the others out of a comment.
_ROWS_OF_ONE_KIND = 15


class Printer(Protocol):
    def add(self, failure: Failure) -> None: ...
    def close(self, result: GateResult) -> None: ...


def _title(failure: Failure) -> str:
    names_kind = failure.kind and failure.rule in ("lint", "baseline")
    return f"{failure.rule} ({failure.kind})" if names_kind else failure.rule


def _mark(check: Check, result: GateResult) -> str:
    return "FAIL" if check.failures else "ok" if result.complete else "?"


def summary(result: GateResult) -> str:
    failures = f"{count(result.failure_count, 'failure')} under {result.policy}"
    if not result.is_settled:
        return f"Incomplete: not all could be read. {failures} in the rest."
    return f"Passed {result.policy}." if result.ok else f"Failed: {failures}."


class Text:
    """Advice follows each run of failures that share it."""

    def __init__(self) -> None:
        self._advice: str | None = None

    def _advise(self, following: str | None) -> None:
        if self._advice not in (None, following):
            say(f"  To do: {self._advice}", "bold")
            say()
        self._advice = following

    def add(self, failure: Failure) -> None:
        self._advise(failure.advice)
        subject = " ".join(filter(None, (failure.target, failure.demangled)))
        say(": ".join(filter(None, (_title(failure), subject, failure.message))), "red")
        if failure.path:
            say(f"    in {failure.path}")

    def close(self, result: GateResult) -> None:
        self._advise(None)
        width = max((len(check.name) for check in result.checks), default=0)
        for check in result.checks:
            say(f"{_mark(check, result):<4}  {check.name:<{width}}  {check.summary}")
        say(summary(result), "bold green" if result.ok else "bold red")


class Markdown:
    def __init__(self) -> None:
        self._table = markdown.Table("Rule", "Target", "Kernel", "Failure")
        self._counts: Counter[tuple[str, str]] = Counter()

    def add(self, failure: Failure) -> None:
        if self._table.is_full:
            return
        self._counts[kind := (_title(failure), failure.advice)] += 1
        if self._counts[kind] <= _ROWS_OF_ONE_KIND:
            advice = f"<br>**To do:** {markdown.prose(failure.advice)}" if self._counts[kind] == 1 else ""
            self._table.add(
                markdown.text(_title(failure)),
                markdown.text(failure.target or "", 200),
                markdown.kernel(failure.demangled, failure.path),
                markdown.text(failure.message) + advice,
            )

    def close(self, result: GateResult) -> None:
        say(f"**{markdown.text(summary(result))}**")
        say()
        for check in result.checks:
            mark = f"**{count(check.failures, 'failure')}**" if check.failures else _mark(check, result)
            say(f"- {check.name}: {mark} ({markdown.text(check.summary)})")
        if hidden := result.failure_count - self._table.print():
            say()
            say(f"{hidden:,} more are not shown. The text and JSON formats have them all.")


class Json:
    def __init__(self) -> None:
        from softgpu.render.document import StreamedDocument

        self._document = StreamedDocument("gate", "failures")

    def add(self, failure: Failure) -> None:
        self._document.add(failure_record(failure), "failure")

    def close(self, result: GateResult) -> None:
        self._document.close(result.to_dict())


FORMATS: dict[str, Callable[[], Printer]] = {"text": Text, "json": Json, "markdown": Markdown}
