"""The table of which package or input serves which device, as text, Markdown and CSV."""

import csv
import sys

from softgpu.analysis.check.table import SupportCell, SupportRow
from softgpu.api.check import CheckResult
from softgpu.render import markdown
from softgpu.render.csv_cells import text_cell
from softgpu.render.text import MISSING, printable, say
from softgpu.target.matching import MATCHES

_ROWS_ON_A_SCREEN = 12
_LONGEST_TITLE = 60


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
    """Paths differ at their ends."""
    title = printable(title)
    return title if len(title) <= _LONGEST_TITLE else "..." + title[3 - _LONGEST_TITLE :]


def print_text_table(result: CheckResult) -> None:
    """Of many packages, those at fault are shown. Inputs that were judged by themselves are all listed."""
    rows = shown = result.table
    if len(rows) > _ROWS_ON_A_SCREEN and not result.inputs:
        shown = sorted(rows, key=lambda row: not _is_at_fault(row))[:_ROWS_ON_A_SCREEN]
    lines = [[_first_title(result).upper(), *map(printable, _device_titles(result))]]
    lines += [[_short_title(row.title), *map(_words, row.cells)] for row in shown]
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
    verdicts = [
        f"{each.device}: {_words(SupportCell(each.verdict, conditions=tuple(each.conditions)))}"
        for each in result.results
    ]
    say(f"All together: {'; '.join(verdicts)}.")


def print_csv(result: CheckResult) -> None:
    """A cell has the verdict alone, for programs to compare."""
    writer = csv.writer(sys.stdout, lineterminator="\n")
    writer.writerow([_first_title(result).lower(), *(each.device.id for each in result.results)])
    for row in result.table:
        writer.writerow([text_cell(row.title), *(cell.verdict if cell else "" for cell in row.cells)])
