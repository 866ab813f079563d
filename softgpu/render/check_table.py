"""The table of which package or input serves which device, as text, Markdown and CSV."""

import csv
import sys

from softgpu.analysis.check.result import DeviceResult
from softgpu.analysis.check.table import SupportCell, SupportRow
from softgpu.api.check import CheckResult
from softgpu.render import markdown
from softgpu.render.csv_cells import text_cell
from softgpu.render.text import MISSING, printable, say
from softgpu.render.verdicts import SUMMARIES
from softgpu.target.matching import MATCHES

_ROWS_ON_A_SCREEN = 12
_LONGEST_TITLE = 60
_END_OF_A_NAME = 17


def _first_title(result: CheckResult) -> str:
    return "Input" if result.inputs else "Package"


def _device_titles(result: CheckResult) -> list[str]:
    titles = []
    for each in result.results:
        typed = result.typed_names.get(each.device)
        titles.append(f"{each.device} ({', '.join(typed)})" if typed else str(each.device))
    return titles


def _words(cell: SupportCell | None) -> str:
    if cell is None:
        return MISSING
    notes = cell.conditions if cell.is_required else ("not needed",)
    return f"{cell.verdict} ({', '.join(notes)})" if notes else cell.verdict


def _is_at_fault(row: SupportRow) -> bool:
    return any(cell and cell.is_required and cell.verdict not in MATCHES for cell in row.cells)


def _short_title(title: str) -> str:
    """A package's name stands at the start of its file's name, and what tells builds apart at the end."""
    title = printable(title)
    if len(title) <= _LONGEST_TITLE:
        return title
    name = title.rstrip("/").rpartition("/")[2]
    if len(name) + 3 <= _LONGEST_TITLE:
        return "..." + title[3 - _LONGEST_TITLE :]
    return f"{name[: _LONGEST_TITLE - _END_OF_A_NAME - 3]}...{name[-_END_OF_A_NAME:]}"


def print_text_table(result: CheckResult) -> None:
    """Of many packages, those at fault are shown. Inputs that were judged by themselves are all listed."""
    rows = shown = result.table
    if len(rows) > _ROWS_ON_A_SCREEN and not result.inputs:
        shown = sorted(rows, key=lambda row: not _is_at_fault(row))[:_ROWS_ON_A_SCREEN]
    lines = [[_first_title(result).upper(), *map(printable, _device_titles(result))]]
    titles = [_short_title(row.title) for row in shown]
    if len(set(titles)) < len(titles):
        titles = [printable(row.title) for row in shown]
    lines += [[title, *map(_words, row.cells)] for title, row in zip(titles, shown, strict=True)]
    widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
    for number, line in enumerate(lines):
        text = "  ".join(map(str.ljust, line, widths)).rstrip()
        say(text, "bold" if number == 0 else None)
    if len(shown) < len(rows):
        say(f"and {len(rows) - len(shown):,} more; --format csv lists them all")


def print_markdown(result: CheckResult) -> None:
    titles = [_first_title(result), *map(markdown.text, _device_titles(result))]
    say(f"| {' | '.join(titles)} |")
    say("|---" * len(titles) + "|")
    for row in result.table:
        say(f"| {' | '.join([markdown.text(row.title), *map(_words, row.cells)])} |")
    say()
    if not result.inputs:
        say(f"All together: {'; '.join(map(_overall_words, result.results))}.")
        say()
    shown = {cell.verdict for row in result.table for cell in row.cells if cell}
    for verdict, (meaning, _) in SUMMARIES.items():
        if verdict in shown:
            say(f"- {verdict}: {meaning}")
    if requires := dict.fromkeys(need for each in result.results for need in each.requires):
        say()
        say(f"The runtime must support: {', '.join(map(markdown.text, requires))}.")


def _overall_words(result: DeviceResult) -> str:
    return f"{result.device}: {_words(SupportCell(result.verdict, conditions=tuple(result.conditions)))}"


def print_csv(result: CheckResult) -> None:
    """A cell has the verdict alone, for programs to compare."""
    writer = csv.writer(sys.stdout, lineterminator="\n")
    writer.writerow([_first_title(result).lower(), *(each.device.id for each in result.results)])
    for row in result.table:
        writer.writerow([text_cell(row.title), *(cell.verdict if cell else "" for cell in row.cells)])
