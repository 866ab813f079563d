"""Kernel rows as a table for people, with their argument layouts on request."""

import sys
from collections.abc import Collection

from softgpu.analysis.kernels.arguments import describe_slot, layout
from softgpu.analysis.kernels.rows import KernelRow, row_bytes
from softgpu.api.kernels import KernelsResult
from softgpu.core.errors import Location
from softgpu.core.spill import Spill
from softgpu.render.abbreviate import NAMES_COMPARED, abbreviations, file_name, function_name, shared_length
from softgpu.render.text import MISSING, Table, cell, printable, say, shortened, terminal_width

_LEFT_ALIGNED = ("TARGET", "OCC", "FILE")
# Where the figures alone would fill a terminal's line, these give way, the first first.
_DISPENSABLE = ("CUT",)
_DISPENSABLE_WITH_TRACE = ("KARG", "WAVE", "CODE", "AGPR", "SGPR")
_LIMITERS = {"none": "", "workgroup": "wg", "reserved": "res"}
_TIME_UNITS = (("s", 10**9), ("ms", 10**6), ("us", 10**3))
# Among this many, a kernel that is in several bundles is noticed.
_KERNELS_COMPARED = 1_000_000
_PIPED_FILE_WIDTH = 160
_LEGEND = (
    "SCRATCH, LDS, KARG (arguments) and CODE are in bytes. SPILL is VGPRs/SGPRs.",
    "OCC is estimated waves per SIMD, and what limits them.",
    "CUT is what must go to gain a wave: VGPRs (v), SGPRs (s) and bytes of LDS (B).",
)
_ESTIMATE_LEGEND = "~ marks an estimate of a figure that the file does not state."


def _stated_or_estimated(stated: int | None, estimate: int | None) -> str:
    return f"~{estimate}" if stated is None and estimate is not None else cell(stated)


def _duration(nanoseconds: int) -> str:
    for unit, size in _TIME_UNITS:
        if nanoseconds >= size:
            return f"{nanoseconds / size:.2f}{unit}"
    return f"{nanoseconds}ns"


def _occupancy(row: KernelRow) -> str:
    if row.occupancy_limiter is None:
        return MISSING
    limiter = _LIMITERS.get(row.occupancy_limiter, row.occupancy_limiter)
    return f"{row.estimated_occupancy}/{row.max_occupancy} {limiter}".rstrip()


def _cut(row: KernelRow) -> str:
    excess = ((row.excess_vgprs, "v"), (row.excess_sgprs, "s"), (row.excess_lds, "B"))
    return ",".join(f"{amount}{unit}" for amount, unit in excess if amount) or MISSING


def _figures(row: KernelRow) -> dict[str, str]:
    """The cells by their column's title."""
    cells = {}
    if row.total_ns is not None:
        cells = {"TIME": _duration(row.total_ns), "CALLS": cell(row.calls), "BLOCK": cell(row.block_size)}
    return cells | {
        "TARGET": cell(row.target),
        "VGPR": _stated_or_estimated(row.vgpr_count, row.vgprs_allocated),
        "AGPR": _stated_or_estimated(row.agpr_count, row.estimated_agpr_count),
        "SGPR": _stated_or_estimated(row.sgpr_count, row.sgprs_allocated),
        "SPILL": f"{cell(row.vgpr_spill_count)}/{cell(row.sgpr_spill_count)}",
        "SCRATCH": cell(row.private_segment_fixed_size) + ("+" if row.uses_dynamic_stack else ""),
        "LDS": cell(row.group_segment_fixed_size) + (f"+{row.dynamic_lds}" if row.dynamic_lds else ""),
        "KARG": cell(row.kernarg_segment_size),
        "WAVE": cell(row.wavefront_size),
        "CODE": _stated_or_estimated(row.code_size, row.estimated_code_size),
        "OCC": _occupancy(row),
        "CUT": _cut(row),
    }


def _bundle(location: Location) -> str:
    return ".".join(str(step.index) for step in location.path if step.kind == "bundle") or MISSING


class TableWriter:
    """The columns are as wide as their widest cell, so the rows wait until the last is known."""

    def __init__(self, with_arguments: bool) -> None:
        self._with_arguments = with_arguments
        self._rows = Spill(row_bytes)
        self._widest: dict[str, str] = {}
        self._has_estimates = False
        self._files: set[Location] = set()
        self._location: Location | None = None
        self._file, self._bundle, self._widest_bundle = Location(""), MISSING, MISSING
        # Each kernel's first bundle, by a hash of its name, target and file, which takes less room.
        self._bundles: dict[int, str] = {}
        self._shows_bundles = False

    def add(self, row: KernelRow) -> None:
        self._rows.append(row)
        for title, text in _figures(row).items():
            if len(text) > len(self._widest.setdefault(title, title)):
                self._widest[title] = text
            if text.startswith("~"):
                self._has_estimates = True
        if row.location != self._location:
            self._location, self._file, self._bundle = (
                row.location,
                row.location.whole_file,
                _bundle(row.location),
            )
            self._files.add(self._file)
            self._widest_bundle = max(self._widest_bundle, self._bundle, key=len)
        if self._bundle != MISSING and not self._shows_bundles and len(self._bundles) < _KERNELS_COMPARED:
            first_bundle = self._bundles.setdefault(hash((row.name, row.target, self._file)), self._bundle)
            self._shows_bundles = first_bundle != self._bundle

    def _columns(self, width: int | None, files: dict[Location, str]) -> dict[str, str]:
        """The widest cell of each column that is shown, by its title."""
        columns = dict(self._widest)
        if self._shows_bundles:
            columns["BUNDLE"] = max("BUNDLE", self._widest_bundle, key=len)
        for title in _DISPENSABLE_WITH_TRACE if "TIME" in columns else _DISPENSABLE:
            if width and len(" ".join(columns.values())) > width:
                del columns[title]
        # A terminal has no room for a column of files, and gets a heading wherever the file changes.
        if files and not width:
            columns["FILE"] = max(files.values(), key=len)
        return columns

    def _distinct_names(self) -> set[str]:
        names: set[str] = set()
        for row in self._rows:
            names.add(printable(row.demangled))
            if len(names) == NAMES_COMPARED:
                break
        return names

    def close(self, result: KernelsResult) -> None:
        if not self._rows:
            return
        width = terminal_width()
        files = _file_names(self._files, width or _PIPED_FILE_WIDTH)
        columns = self._columns(width, files)
        alignment = "".join("<" if title in _LEFT_ALIGNED else ">" for title in columns)
        table = Table((*columns, "KERNEL"), alignment, [list(columns.values())], width)
        short = (
            abbreviations(self._distinct_names(), table.name_width, function_name) if table.name_width else {}
        )
        table.print_titles()
        heading = None
        for row in self._rows:
            cells = _figures(row)
            if self._shows_bundles:
                cells["BUNDLE"] = _bundle(row.location)
            if files:
                cells["FILE"] = files[row.location.whole_file]
                if width and cells["FILE"] != heading:
                    heading = cells["FILE"]
                    say(shortened(heading, width), "bold cyan")
            table.print_row([*(cells[title] for title in columns), short.get(row.demangled, row.demangled)])
            if self._with_arguments:
                _print_arguments(row)
        for line in _LEGEND:
            say(line, "dim")
        if self._has_estimates:
            say(_ESTIMATE_LEGEND, "dim")


def _file_names(files: Collection[Location], width: int) -> dict[Location, str]:
    """Without the folders that they all share. Empty where there is only one file."""
    if len(files) < 2:
        return {}
    paths = {file: printable("/".join([file.file, *map(str, file.path)])) for file in files}
    shared = next(iter(paths.values())).rfind("/", 0, shared_length(list(paths.values()))) + 1
    short = abbreviations((path[shared:] for path in paths.values()), width, file_name)
    return {file: short.get(path[shared:], path[shared:]) for file, path in paths.items()}


def _print_arguments(row: KernelRow) -> None:
    arguments = row.arguments
    slots = layout(arguments, row.kernarg_segment_size) if arguments else []
    if not arguments:
        say("    the metadata lists no arguments")
    is_hidden = [bool(slot.argument and slot.argument.hidden) for slot in slots]
    hidden_from = is_hidden.index(True) if any(is_hidden) else len(slots)
    for title, part in (("argument", slots[:hidden_from]), ("hidden argument", slots[hidden_from:])):
        if part:
            say(f"    offset  size  {title}", "dim")
            lines = [
                f"    {cell(s.offset):>6} {cell(s.size):>5}  {printable(describe_slot(s))}\n" for s in part
            ]
            sys.stdout.write("".join(lines))
    say()
