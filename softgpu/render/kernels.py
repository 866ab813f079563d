"""Kernel rows as a table, as argument layouts, as JSON records and as CSV."""

import csv
import sys
from collections.abc import Collection
from functools import lru_cache
from itertools import islice

import orjson

from softgpu.analysis.kernels.arguments import describe_slot, layout
from softgpu.analysis.kernels.rows import KernelRow, row_bytes
from softgpu.analysis.kernels.templates import Template
from softgpu.api.kernels import KernelsResult
from softgpu.core.errors import Location
from softgpu.core.spill import Spill
from softgpu.render.abbreviate import abbreviations, file_name, function_name, shared_length
from softgpu.render.document import LARGE_BYTES, StreamedDocument, encode
from softgpu.render.text import MISSING, Table, cell, print_table, printable, say, shortened, terminal_width
from softgpu.schemas import checker
from softgpu.schemas.kernels import KERNEL_KEYS, argument_records, row_record

_TITLES = (
    "TARGET",
    "VGPR",
    "AGPR",
    "SGPR",
    "SPILL",
    "SCRATCH",
    "LDS",
    "KARG",
    "WAVE",
    "CODE",
    "OCC",
    "CUT",
)
_ALIGNMENT = "<>>>>>>>>><>"
_CSV_FIELDS = tuple(key for key in KERNEL_KEYS if key not in ("args", "float_mode"))
_LIMITERS = {"none": "", "workgroup": "wg", "reserved": "res"}
# Beyond this many, names are cut at their end.
_NAMES_COMPARED = 50_000
_LONGEST_SHARED_LAYOUT = 8192
_PIPED_FILE_WIDTH = 160
_LEGEND = (
    "SPILL is VGPRs/SGPRs. OCC is estimated waves per SIMD, and what limits them.",
    "CUT is what must go to gain a wave: VGPRs (v), SGPRs (s) and bytes of LDS (B).",
)


def _cells(row: KernelRow) -> list[str]:
    agprs = cell(row.agpr_count) if row.estimated_agpr_count is None else f"~{row.estimated_agpr_count}"
    occupancy = MISSING
    if row.occupancy_limiter:
        limiter = _LIMITERS.get(row.occupancy_limiter, row.occupancy_limiter)
        occupancy = f"{row.estimated_occupancy}/{row.max_occupancy} {limiter}".rstrip()
    excess = ((row.excess_vgprs, "v"), (row.excess_sgprs, "s"), (row.excess_lds, "B"))
    return [
        cell(row.target),
        cell(row.vgpr_count),
        agprs,
        cell(row.sgpr_count),
        f"{cell(row.vgpr_spill_count)}/{cell(row.sgpr_spill_count)}",
        cell(row.private_segment_fixed_size) + ("+" if row.uses_dynamic_stack else ""),
        cell(row.group_segment_fixed_size) + (f"+{row.dynamic_lds}" if row.dynamic_lds else ""),
        cell(row.kernarg_segment_size),
        cell(row.wavefront_size),
        cell(row.code_size),
        occupancy,
        ",".join(f"{amount}{unit}" for amount, unit in excess if amount) or MISSING,
    ]


class TableWriter:
    """The columns are as wide as their widest cell, so the rows wait until the last is known."""

    def __init__(self, with_arguments: bool) -> None:
        self._with_arguments = with_arguments
        self._rows = Spill(row_bytes)
        self._widest = list(_TITLES)
        self._location: Location | None = None
        self._files: set[Location] = set()

    def add(self, row: KernelRow) -> None:
        self._rows.append(row)
        self._widest = [max(pair, key=len) for pair in zip(self._widest, _cells(row), strict=True)]
        if row.location is not self._location:
            self._location = row.location
            self._files.add(row.location.whole_file)

    def close(self, result: KernelsResult) -> None:
        if not self._rows:
            return
        width = terminal_width()
        files = _file_names(self._files, width or _PIPED_FILE_WIDTH)
        # A terminal has no room for a column of files, and gets a heading wherever the file changes.
        column = [max(files.values(), key=len)] if files and not width else []
        # The last figure gives way where the figures alone would fill the line.
        shown = len(_TITLES) - bool(width and len(" ".join(self._widest)) > width)
        titles = (*_TITLES[:shown], *(["FILE"] if column else []), "KERNEL")
        table = Table(titles, _ALIGNMENT[:shown] + "<" * len(column), [self._widest[:shown] + column], width)
        compared = (printable(row.demangled) for row in islice(self._rows, _NAMES_COMPARED))
        short = abbreviations(compared, table.name_width, function_name) if table.name_width else {}
        table.print_titles()
        heading = None
        for row in self._rows:
            file = files[row.location.whole_file] if files else None
            if width and file and file != heading:
                say(shortened(heading := file, width), "bold cyan")
            table.print_row(
                [
                    *_cells(row)[:shown],
                    *([file] if file and column else []),
                    short.get(row.demangled, row.demangled),
                ]
            )
            if self._with_arguments:
                _print_arguments(row)
        for line in _LEGEND:
            say(line, "dim")


def _file_names(files: Collection[Location], width: int) -> dict[Location, str]:
    """Without the folders that they all share. Empty where there is only one file."""
    if len(files) < 2:
        return {}
    paths = {file: printable("/".join([file.file, *map(str, file.path)])) for file in files}
    shared = next(iter(paths.values())).rfind("/", 0, shared_length(list(paths.values()))) + 1
    short = abbreviations((path[shared:] for path in paths.values()), width, file_name)
    return {file: short.get(path[shared:], path[shared:]) for file, path in paths.items()}


class TemplateWriter:
    def __init__(self, as_csv: bool) -> None:
        self._as_csv = as_csv

    def add(self, row: KernelRow) -> None:
        """Only the totals are shown."""

    def close(self, result: KernelsResult) -> None:
        templates = result.templates or ()
        if self._as_csv:
            rows = (map(_csv_cell, template) for template in templates)
            csv.writer(sys.stdout, lineterminator="\n").writerows([Template._fields, *rows])
        elif templates:
            cells = [
                (
                    f"{t.kernels:,}",
                    f"{t.spilling:,}",
                    MISSING if t.code_size is None else f"{t.code_size:,}",
                    t.name,
                )
                for t in templates
            ]
            print_table(("KERNELS", "SPILLING", "CODE", "TEMPLATE"), ">>>", cells)


def _print_arguments(row: KernelRow) -> None:
    arguments = row.arguments
    slots = layout(arguments, row.kernarg_segment_size) if arguments else []
    if not arguments:
        say("    the metadata lists no arguments")
    hidden_from = next(
        (i for i, slot in enumerate(slots) if slot.argument and slot.argument.hidden), len(slots)
    )
    for title, part in (("argument", slots[:hidden_from]), ("hidden argument", slots[hidden_from:])):
        if part:
            say(f"    offset  size  {title}", "dim")
            lines = [
                f"    {cell(s.offset):>6} {cell(s.size):>5}  {printable(describe_slot(s))}\n" for s in part
            ]
            sys.stdout.write("".join(lines))
    say()


def _csv_cell(value: object) -> object:
    if value is None or isinstance(value, int):
        return str(value).lower() if isinstance(value, bool) else value
    text = " ".join(map(str, value)) if isinstance(value, list) else printable(str(value))
    # A spreadsheet takes a cell that starts like this for a formula.
    return f"'{text}" if text.lstrip().startswith(("=", "+", "-", "@")) else text


class CsvWriter:
    def __init__(self) -> None:
        self._writer = csv.writer(sys.stdout, lineterminator="\n")
        self._waiting = [_CSV_FIELDS]  # Wrong usage prints no titles.

    def add(self, row: KernelRow) -> None:
        self._writer.writerows([*self._waiting, [_csv_cell(getattr(row, field)) for field in _CSV_FIELDS]])
        self._waiting.clear()

    def close(self, result: KernelsResult) -> None:
        self._writer.writerows(self._waiting)


@lru_cache(maxsize=4096)
def _encoded_arguments(args: bytes) -> orjson.Fragment:
    """Most kernels share their layout with many others, and it is most of a record."""
    records = argument_records(args)
    checker("kernels", "kernel/properties/args")(records)
    return orjson.Fragment(bytes(memoryview(encode(records))))  # A copy frees orjson's larger buffer.


class JsonWriter:
    def __init__(self) -> None:
        self._document = StreamedDocument("kernels", "kernels")

    def add(self, row: KernelRow) -> None:
        if row.args is None or len(row.args) > _LONGEST_SHARED_LAYOUT:
            self._document.add(row_record(row), "kernel", may_be_large=len(row.args or b"") > LARGE_BYTES)
            return
        record = row_record(row, with_arguments=False)
        checker("kernels", "kernel")(record)
        record["args"] = _encoded_arguments(row.args)
        self._document.add_encoded([encode(record)])

    def close(self, result: KernelsResult) -> None:
        self._document.close(result.to_dict())
