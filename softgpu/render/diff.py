"""The result of `diff`, for a terminal, for a pull request and as JSON."""

from collections.abc import Callable
from itertools import islice
from typing import Protocol

from softgpu.analysis.compare.changes import descriptions
from softgpu.analysis.compare.diff import Difference
from softgpu.api.diff import DiffResult
from softgpu.core.words import count
from softgpu.render import markdown
from softgpu.render.text import cell, say
from softgpu.schemas.diff import difference_record

_MARKS = {"added": "+", "removed": "-", "changed": "~"}
_ARGUMENTS_IN_A_CELL = 5


class Printer(Protocol):
    def add(self, difference: Difference) -> None: ...
    def close(self, result: DiffResult) -> None: ...


def _note(difference: Difference) -> str:
    return "regression" if difference.regression else "exempt" if difference.exempt else ""


def summary(result: DiffResult) -> str:
    counts = f"{count(result.unchanged, 'kernel')} unchanged, {result.changed:,} changed"
    counts += f", {result.added:,} added, {result.removed:,} removed"
    if not result.complete:
        found = (
            "a regression in what could be read" if result.regression else "a side could not be read whole"
        )
        return f"Incomplete, {found}: {counts}."
    if not result.compared:
        verdict = "Regression, and nothing else" if result.regression else "Nothing"
        return f"{verdict} was compared: the two sides share no target that has kernels."
    differs = (
        result.changed or result.added or result.removed or result.targets_added or result.targets_removed
    )
    verdict = "Regression" if result.regression else "No regression" if differs else "No differences"
    return f"{verdict}: {counts}."


class Text:
    def add(self, difference: Difference) -> None:
        note = f" [{_note(difference)}]" if _note(difference) else ""
        title = f"{_MARKS[difference.status]} {cell(difference.target)} {difference.demangled}"
        say(f"{title}: {difference.status}{note}", "red" if difference.regression else None)
        if difference.path:
            say(f"    in {difference.path}")
        for change in difference.changes:
            for line in descriptions(change):
                say(f"    {line}")

    def close(self, result: DiffResult) -> None:
        for status, targets in (("removed", result.targets_removed), ("added", result.targets_added)):
            fails = status in result.failing_targets
            for target in targets:
                line = f"{_MARKS[status]} target {target or 'unknown'} {status}"
                say(f"{line} [regression]" if fails else line, "red" if fails else None)
        say(summary(result), "bold")


class Markdown:
    def __init__(self) -> None:
        self._table = markdown.Table("Kernel", "Target", "Status", "Changes")

    def add(self, difference: Difference) -> None:
        if self._table.is_full:
            return
        lines = []
        for change in difference.changes:
            described = list(islice(descriptions(change), _ARGUMENTS_IN_A_CELL + 1))
            if len(described) > _ARGUMENTS_IN_A_CELL:
                described[-1] = "and later arguments"
            lines += described
        self._table.add(
            markdown.kernel(difference.demangled, difference.path),
            markdown.text(cell(difference.target), 200),
            difference.status + (f", **{_note(difference)}**" if _note(difference) else ""),
            "<br>".join(map(markdown.text, lines)),
        )

    def close(self, result: DiffResult) -> None:
        say(f"**{summary(result)}**")
        for status, targets in (("removed", result.targets_removed), ("added", result.targets_added)):
            if targets:
                note = ", **regression**" if status in result.failing_targets else ""
                say()
                say(f"Targets {status}{note}: {markdown.code_list([t or 'unknown' for t in targets])}")
        if hidden := result.changed + result.added + result.removed - self._table.print():
            say()
            say(f"{hidden:,} more are not shown. Regressions come first.")


class Json:
    def __init__(self) -> None:
        from softgpu.render.document import StreamedDocument

        self._document = StreamedDocument("diff", "kernels")

    def add(self, difference: Difference) -> None:
        has_layouts = any(change.field == "args" for change in difference.changes)
        self._document.add(difference_record(difference), "difference", may_be_large=has_layouts)

    def close(self, result: DiffResult) -> None:
        self._document.close(result.to_dict())


FORMATS: dict[str, Callable[[], Printer]] = {"text": Text, "json": Json, "markdown": Markdown}
