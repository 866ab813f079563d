"""The result of `diff`, for a terminal, for a pull request and as JSON."""

from collections import Counter
from collections.abc import Callable, Iterator
from itertools import islice
from typing import Protocol

from softgpu.analysis.compare.changes import descriptions
from softgpu.analysis.compare.diff import Difference
from softgpu.api.diff import DiffResult
from softgpu.core.spill import Spill
from softgpu.core.words import count
from softgpu.render import markdown
from softgpu.render.text import cell, say
from softgpu.schemas.diff import difference_record

_MARKS = {"added": "+", "removed": "-", "changed": "~"}
_ARGUMENTS_IN_A_CELL = 5
_DIFFERENCES_SHOWN = 30


class Printer(Protocol):
    def add(self, difference: Difference) -> None: ...
    def close(self, result: DiffResult) -> None: ...


def _note(difference: Difference) -> str:
    return "regression" if difference.regression else "exempt" if difference.exempt else ""


def summary(result: DiffResult) -> str:
    counts = f"{count(result.unchanged, 'kernel')} unchanged, {result.changed:,} changed"
    counts += f", {result.added:,} added, {result.removed:,} removed"
    if result.function_count:
        counts += f"; differences in {count(result.function_count, 'device function')}"
    if not result.complete:
        found = (
            "a regression in what could be read" if result.regression else "a side could not be read whole"
        )
        return f"Incomplete, {found}: {counts}."
    if not result.compared:
        verdict = "Regression, and nothing else" if result.regression else "Nothing"
        return f"{verdict} was compared: the two sides share no target that has kernels."
    if result.regression:
        return f"Regression: {counts}."
    targets_differ = result.targets_added or result.targets_removed or result.targets_widened
    return f"{'No regression' if _listed_count(result) or targets_differ else 'No differences'}: {counts}."


def _listed_count(result: DiffResult) -> int:
    return result.changed + result.added + result.removed + result.function_count


def _remarks(result: DiffResult) -> Iterator[str]:
    """What a reviewer should see even if it fails nothing."""
    if result.mode_changes:
        yield (
            f"The floating-point mode of {count(result.mode_changes, 'kernel')} changed, which can change "
            "results. `--fail-on modes` fails on that."
        )
    if result.code_bytes and result.code_bytes.old != result.code_bytes.new:
        old, new = result.code_bytes.old, result.code_bytes.new
        share = f" ({(new - old) / old:+.1%})" if old else ""
        yield f"Total code: {old:,} -> {new:,} bytes{share}."


def _subject(difference: Difference) -> str:
    return difference.demangled if difference.kind == "kernel" else f"function {difference.demangled}"


def _block(difference: Difference) -> list[str]:
    note = f" [{_note(difference)}]" if _note(difference) else ""
    title = f"{_MARKS[difference.status]} {cell(difference.target)} {_subject(difference)}"
    lines = [f"{title}: {difference.status}{note}"]
    if difference.path:
        lines.append(f"    in {difference.path}")
    return lines + [f"    {line}" for change in difference.changes for line in descriptions(change)]


def _block_bytes(block: tuple[bool, list[str]]) -> int:
    return sum(100 + len(line) for line in block[1])


class Text:
    """Targets come first and are known last, so the differences wait."""

    def __init__(self, shows_all: bool = False) -> None:
        self._shows_all = shows_all
        self._blocks: Spill[tuple[bool, list[str]]] = Spill(_block_bytes, key=lambda block: not block[0])
        self._kept: Counter[str] = Counter()
        self._regressions = 0

    def add(self, difference: Difference) -> None:
        self._regressions += difference.regression
        self._kept[difference.kind] += 1
        if self._shows_all or self._kept[difference.kind] <= _DIFFERENCES_SHOWN:
            self._blocks.append((difference.regression, _block(difference)))

    def close(self, result: DiffResult) -> None:
        for function in result.functions:
            self.add(function)
        _print_targets(result)
        shown = shown_regressions = 0
        for is_regression, (title, *details) in islice(
            self._blocks, None if self._shows_all else _DIFFERENCES_SHOWN
        ):
            shown, shown_regressions = shown + 1, shown_regressions + is_regression
            say(title, "red" if is_regression else None)
            for line in details:
                say(line)
        if hidden := _listed_count(result) - shown:
            regressions = count(self._regressions - shown_regressions, "regression")
            say(f"... and {hidden:,} more, with {regressions}. --all shows them all.")
        for remark in _remarks(result):
            say(remark)
        say(summary(result), "bold")


def _print_targets(result: DiffResult) -> None:
    for status, targets in (("removed", result.targets_removed), ("added", result.targets_added)):
        fails = status in result.failing_targets
        for target in targets:
            line = f"{_MARKS[status]} target {target or 'unknown'} {status}"
            say(f"{line} [regression]" if fails else line, "red" if fails else None)
    for pair in result.targets_widened:
        say(f"~ target {pair.old} became {pair.new}, which serves the same devices and more")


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
            markdown.kernel(_subject(difference), difference.path),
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
        for pair in result.targets_widened:
            say()
            say(f"Target {markdown.code_list([str(pair.old)])} became {markdown.code_list([str(pair.new)])}.")
        for remark in _remarks(result):
            say()
            say(remark)
        for function in result.functions:
            self.add(function)
        if hidden := _listed_count(result) - self._table.print():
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
