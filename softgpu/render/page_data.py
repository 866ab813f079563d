"""The tables that the report's scripts draw from. Each distinct name, place and layout is stored once."""

from collections.abc import Hashable, Iterable, Iterator
from itertools import islice
from operator import attrgetter
from typing import TypeVar

from softgpu.analysis.check.result import DeviceResult
from softgpu.analysis.kernels.arguments import Slot, describe_slot, layout
from softgpu.analysis.kernels.rows import KernelRow
from softgpu.analysis.lint.findings import Finding
from softgpu.analysis.report import FileCoverage, PackageContents, Report
from softgpu.analysis.sizes import Total, sorted_targets
from softgpu.api.report import GPUS
from softgpu.core.errors import Location
from softgpu.core.words import count
from softgpu.render.abbreviate import abbreviations, function_name
from softgpu.render.check import SUMMARIES, advice_lines, gap_lines
from softgpu.render.text import printable
from softgpu.target.products import PRODUCTS

Key = TypeVar("Key", bound=Hashable)
Table = tuple[str, Iterable[object]]

_LABEL_WIDTH = 60
# Later names, and the rest of longer ones, are only cut at their end.
_NAMES_COMPARED, _CHARACTERS_COMPARED = 50_000, 4096
_LINES_FOR_A_PACKAGE = 8
_TARGETS_FOR_A_PACKAGE = 64
_LONGEST_TEXT = 1 << 16
# A browser parses the data as one string, and Chromium's longest has 2**29 characters.
_ROOM_FOR_TEXT = 1 << 27
_LONGEST_TEXT_WITHOUT_ROOM = 120
_MOST_SLOTS = 2048
_LARGEST_EXACT_DOUBLE = 1 << 53
_NUMBER_COLUMNS = (
    "vgpr_count",
    "agpr_count",
    "estimated_agpr_count",
    "sgpr_count",
    "vgprs_allocated",
    "vgpr_spill_count",
    "sgpr_spill_count",
    "private_segment_fixed_size",
    "group_segment_fixed_size",
    "kernarg_segment_size",
    "kernarg_segment_align",
    "wavefront_size",
    "max_flat_workgroup_size",
    "code_size",
    "estimated_occupancy",
    "max_occupancy",
    "dynamic_lds",
    "block_size",
    "excess_vgprs",
    "excess_sgprs",
    "excess_lds",
)
_PLAIN_COLUMNS = ("occupancy_limiter", "uses_dynamic_stack", "needs_hostcall")


class Wording:
    """Spells out control and bidirectional characters, so that they cannot disguise a name, and cuts text."""

    def __init__(self) -> None:
        self._room = _ROOM_FOR_TEXT

    def __call__(self, value: object) -> str:
        text = str(value)
        width = _LONGEST_TEXT if self._room > 0 else _LONGEST_TEXT_WITHOUT_ROOM
        shown = printable(text[:width])
        if max(len(text), len(shown)) > width:
            shown = f"{shown[:width]}... ({count(len(text), 'character')} in all)"
        self._room -= len(shown)
        return shown


def _exact(number: int | None) -> int | str | None:
    """JavaScript would round a large number."""
    return str(number) if number and number > _LARGEST_EXACT_DOUBLE else number


def _numbered(keys: Iterable[Key]) -> dict[Key, int]:
    return {key: number for number, key in enumerate(dict.fromkeys(keys))}


def _slot_record(slot: Slot, shown: Wording) -> list[object]:
    kind, label = "padding", "padding"
    if argument := slot.argument:
        kind = "hidden" if argument.hidden else "explicit"
        label = argument.name or argument.type_name or (argument.value_kind or "").removeprefix("hidden_")
    return [_exact(slot.offset), _exact(slot.size), kind, shown(label), shown(describe_slot(slot))]


def _layout_record(row: KernelRow, shown: Wording) -> dict[str, object] | None:
    arguments = row.arguments
    if arguments is None:
        return None
    # A segment with no listed argument is undescribed, which is not the same as padding.
    slots = layout(arguments, row.kernarg_segment_size) if arguments else []
    return {
        "slots": [_slot_record(slot, shown) for slot in slots[:_MOST_SLOTS]],
        "omitted": max(len(slots) - _MOST_SLOTS, 0),
    }


def _file_record(name: str, file: FileCoverage, targets: dict[str | None, int]) -> dict[str, object]:
    return {
        "name": name,
        "bundles": file.bundles,
        "complete": file.is_complete,
        "hasCode": file.has_code,
        "cells": [[targets[t.id], t.images, t.bytes, file.bundles_with[t.id]] for t in file.tally.totals],
    }


def _package_record(location: Location, contents: PackageContents, shown: Wording) -> dict[str, object]:
    package, files = contents.package, contents.files
    targets = sorted_targets(total.id for file in files for total in file.tally.totals if total.id)
    return {
        "name": shown(package or location),
        "place": shown(location) if package and package.name else None,
        "images": sum(file.tally.images for file in files),
        "bytes": sum(file.tally.bytes for file in files),
        "targets": targets[:_TARGETS_FOR_A_PACKAGE],
        "hasCode": any(file.has_code for file in files),
        "complete": all(file.is_complete for file in files),
    }


def _verdict_record(
    result: DeviceResult, rows: dict[Location, PackageContents], shown: Wording
) -> dict[str, object]:
    """Adds a row for a package that only the verdict knows of, such as one whose code is all elsewhere."""
    for package in result.packages:
        rows.setdefault(package.location, PackageContents(package.package))
    numbers = _numbered(rows)
    return {
        "gpu": result.device.id,
        "verdict": result.verdict,
        "conditions": result.conditions,
        "advice": [shown(line) for line in advice_lines(result)],
        "packages": [
            [
                numbers[package.location],
                package.verdict,
                [
                    shown(line)
                    for line in gap_lines(package.gaps, _LINES_FOR_A_PACKAGE, f"{package.location} > ")
                ],
            ]
            for package in result.packages
        ],
    }


def _verdict_tables(report: Report, shown: Wording) -> Iterator[Table]:
    yield "gpus", [gpu.id for gpu in GPUS]
    yield "products", [[product.name, product.processors] for product in PRODUCTS]
    yield "meanings", [[verdict, text] for verdict, (text, _) in SUMMARIES.items()]
    yield "verdicts", (_verdict_record(result, report.packages, shown) for result in report.verdicts)
    yield "packages", (_package_record(*row, shown) for row in report.packages.items())


def _labels(names: list[str]) -> Iterator[str | None]:
    """Null where the name is short enough. Every kernel returns void, so that word only takes room."""
    bare = [
        printable(name[:_CHARACTERS_COMPARED].removeprefix("void "))
        for name in islice(names, _NAMES_COMPARED)
    ]
    return map(abbreviations(bare, _LABEL_WIDTH, function_name).get, bare)


def tables(report: Report) -> Iterator[Table]:
    """Kernels go by column, and name their target, place, name and layout by its number in a table."""
    rows, findings, shown = report.kernels, report.findings, Wording()
    totals: dict[str | None, Total] = {name: Total(name, 0, 0) for name in report.absent_targets}
    totals |= {total.id: total for total in report.tally.totals}
    targets = _numbered(sorted_targets(totals))
    places = _numbered([*(row.location for row in rows), *(finding.location for finding in findings)])
    demangled = {row.name: row.demangled for row in rows}
    names = _numbered([*demangled, *(finding.kernel for finding in findings if finding.kernel is not None)])
    layout_key = attrgetter("args", "kernarg_segment_size")
    layout_rows = {layout_key(row): row for row in rows}
    layouts = _numbered(layout_rows)

    def finding_record(finding: Finding) -> list[object]:
        name = None if finding.kernel is None else names[finding.kernel]
        return [finding.severity, finding.rule, shown(finding.message), places[finding.location], name]

    # The text that matters least comes last, where the room may have run out.
    yield "targets", (totals[target]._asdict() for target in targets)
    yield from _verdict_tables(report, shown)
    yield "skipped", ([shown(item.reason), shown(item.location)] for item in report.skipped)
    yield "errors", ([error.code, shown(error.message), shown(error.location)] for error in report.errors)
    yield "files", (_file_record(shown(place), file, targets) for place, file in report.files.items())
    yield "places", map(shown, places)
    files = _numbered(report.files)
    yield "file_of_place", [files.get(place.whole_file) for place in places]
    yield "findings", map(finding_record, sorted(findings, key=lambda finding: finding.severity != "error"))
    yield "demangled", (shown(demangled.get(name, name)) for name in names)
    yield "labels", _labels([demangled.get(name, name) for name in names])
    yield "layouts", (_layout_record(row, shown) for row in layout_rows.values())
    yield "mangled", map(shown, names)
    yield "name", [names[row.name] for row in rows]
    yield "target", [targets[row.target] for row in rows]
    yield "place", [places[row.location] for row in rows]
    yield "layout", [layouts[layout_key(row)] for row in rows]
    sizes = (row.reqd_workgroup_size for row in rows)
    yield "reqd_workgroup_size", [size and list(map(_exact, size)) for size in sizes]
    for column in _NUMBER_COLUMNS:
        yield column, list(map(_exact, map(attrgetter(column), rows)))
    for column in _PLAIN_COLUMNS:
        yield column, list(map(attrgetter(column), rows))
