"""The tables that the report's scripts draw from. Each distinct name, place and layout is stored once."""

from collections.abc import Iterator
from operator import attrgetter

from softgpu.analysis.kernels.arguments import Slot, describe_slot, layout
from softgpu.analysis.kernels.rows import KernelRow
from softgpu.analysis.lint.findings import Finding
from softgpu.analysis.report import FileCoverage, Report
from softgpu.analysis.sizes import Total, sorted_targets
from softgpu.core.errors import Error
from softgpu.model.found import Skipped
from softgpu.render.page_labels import kernel_labels, place_labels
from softgpu.render.page_text import Table, Wording, exact, indexes
from softgpu.render.page_verdicts import naming_rules, verdict_tables

Record = dict[str, object]

_MOST_SLOTS = 2048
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
    "estimated_code_size",
    "estimated_occupancy",
    "max_occupancy",
    "dynamic_lds",
    "block_size",
    "excess_vgprs",
    "excess_sgprs",
    "excess_lds",
)
_PLAIN_COLUMNS = ("occupancy_limiter", "uses_dynamic_stack", "needs_hostcall")
_layout_key = attrgetter("args", "kernarg_segment_size")


def _target_totals(report: Report) -> dict[str | None, Total]:
    """In the order of the matrix. A target that was asked for has a column even if no file has it."""
    totals: dict[str | None, Total] = {name: Total(id=name) for name in report.absent_targets}
    totals |= {total.id: total for total in report.tally.totals}
    return {target: totals[target] for target in sorted_targets(totals)}


def _demangled_names(report: Report) -> dict[str, str]:
    """By the mangled name. A finding may name a kernel that no row has."""
    names = {row.name: row.demangled for row in report.kernels}
    for finding in report.findings:
        if finding.kernel is not None:
            names.setdefault(finding.kernel, finding.kernel)
    return names


class _PageData:
    """A record refers to a target, file, place, name or layout by its index in the table of those."""

    def __init__(self, report: Report) -> None:
        self._report = report
        self._shown = Wording()
        self._totals = _target_totals(report)
        self._demangled = _demangled_names(report)
        self._row_of_layout = {_layout_key(row): row for row in report.kernels}
        self._targets = indexes(self._totals)
        self._files = indexes(report.files)
        places = [row.location for row in report.kernels] + [finding.location for finding in report.findings]
        self._places = indexes(places)
        self._names = indexes(self._demangled)
        self._layouts = indexes(self._row_of_layout)

    def tables(self) -> Iterator[Table]:
        """The text that matters least comes last, where the room may have run out."""
        report, shown = self._report, self._shown
        yield "naming", [naming_rules()]
        yield "targets", [total._asdict() for total in self._totals.values()]
        yield from verdict_tables(report, shown)
        yield "devices", self._device_records()
        yield "skipped", map(self._skipped_record, report.skipped)
        yield "errors", map(self._error_record, report.errors)
        yield "files", (self._file_record(shown(place), file) for place, file in report.files.items())
        yield "places", self._place_records()
        errors_first = sorted(report.findings, key=lambda finding: finding.severity != "error")
        yield "findings", map(self._finding_record, errors_first)
        yield "demangled", map(shown, self._demangled.values())
        yield "labels", kernel_labels(list(self._demangled.values()))
        yield "layouts", map(self._layout_record, self._row_of_layout.values())
        yield "mangled", map(shown, self._names)
        yield from self._references_of_kernels()
        yield from self._figures_of_kernels()

    def _references_of_kernels(self) -> Iterator[Table]:
        """Kernels are stored by column, which compresses far better than by row."""
        rows = self._report.kernels
        yield "name", [self._names[row.name] for row in rows]
        yield "target", [self._targets[row.target] for row in rows]
        yield "place", [self._places[row.location] for row in rows]
        yield "layout", [self._layouts[_layout_key(row)] for row in rows]

    def _figures_of_kernels(self) -> Iterator[Table]:
        rows = self._report.kernels
        sizes = (row.reqd_workgroup_size for row in rows)
        yield "reqd_workgroup_size", [size and list(map(exact, size)) for size in sizes]
        for column in _NUMBER_COLUMNS:
            yield column, list(map(exact, map(attrgetter(column), rows)))
        for column in _PLAIN_COLUMNS:
            yield column, list(map(attrgetter(column), rows))

    def _device_records(self) -> Iterator[Record]:
        """For each device that was asked about, the places of the images that it would load."""
        for result in self._report.asked:
            loaded = [image.location for image in result.chosen if image.location in self._places]
            yield {"id": result.device.id, "places": [self._places[location] for location in loaded]}

    def _place_records(self) -> Iterator[Record]:
        labels = place_labels(list(self._places), self._report.kernels)
        for place, label in zip(self._places, labels, strict=True):
            yield {"text": self._shown(place), "label": label, "file": self._files.get(place.whole_file)}

    def _skipped_record(self, skipped: Skipped) -> Record:
        return {"reason": self._shown(skipped.reason), "place": self._shown(skipped.location)}

    def _error_record(self, error: Error) -> Record:
        shown = self._shown
        return {"code": error.code, "message": shown(error.message), "place": shown(error.location)}

    def _finding_record(self, finding: Finding) -> Record:
        return {
            "severity": finding.severity,
            "rule": finding.rule,
            "message": self._shown(finding.message),
            "place": self._places[finding.location],
            "name": None if finding.kernel is None else self._names[finding.kernel],
        }

    def _file_record(self, name: str, file: FileCoverage) -> Record:
        cells = [
            {
                "target": self._targets[total.id],
                "images": total.images,
                "bytes": total.bytes,
                "bundles": file.bundles_with[total.id],
            }
            for total in file.tally.totals
        ]
        return {
            "name": name,
            "bundles": file.bundles,
            "complete": file.is_complete,
            "hasCode": file.has_code,
            "isRuntime": file.is_runtime,
            "cells": cells,
        }

    def _layout_record(self, row: KernelRow) -> Record | None:
        arguments = row.arguments
        if arguments is None:
            return None
        # A segment with no listed argument is undescribed, which is not the same as padding.
        slots = layout(arguments, row.kernarg_segment_size) if arguments else []
        return {
            "slots": [self._slot_record(slot) for slot in slots[:_MOST_SLOTS]],
            "omitted": max(len(slots) - _MOST_SLOTS, 0),
        }

    def _slot_record(self, slot: Slot) -> Record:
        kind, label = "padding", "padding"
        if argument := slot.argument:
            kind = "hidden" if argument.hidden else "explicit"
            label = argument.name or argument.type_name or (argument.value_kind or "").removeprefix("hidden_")
        return {
            "offset": exact(slot.offset),
            "size": exact(slot.size),
            "kind": kind,
            "label": self._shown(label),
            "text": self._shown(describe_slot(slot)),
        }


def tables(report: Report) -> Iterator[Table]:
    return _PageData(report).tables()
