"""Kernel rows as JSON records, as CSV, and summed by template."""

import csv
import sys
from functools import lru_cache

import orjson

from softgpu.analysis.kernels.rows import KernelRow
from softgpu.analysis.kernels.templates import Template
from softgpu.api.kernels import KernelsResult
from softgpu.render.csv_cells import text_cell
from softgpu.render.document import LARGE_BYTES, StreamedDocument, encode
from softgpu.render.text import MISSING, print_table
from softgpu.schemas import checker
from softgpu.schemas.kernels import KERNEL_KEYS, argument_records, row_record

_CSV_FIELDS = tuple(key for key in KERNEL_KEYS if key not in ("args", "float_mode"))
_LONGEST_SHARED_LAYOUT = 8192


def _template_code(template: Template) -> str:
    if template.estimated_code_size is not None:
        return f"~{template.code_bytes:,}"
    return MISSING if template.code_size is None else f"{template.code_size:,}"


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
            cells = [(f"{t.kernels:,}", f"{t.spilling:,}", _template_code(t), t.name) for t in templates]
            print_table(("KERNELS", "SPILLING", "CODE", "TEMPLATE"), ">>>", cells)


def _csv_cell(value: object) -> object:
    if value is None or isinstance(value, int):
        return str(value).lower() if isinstance(value, bool) else value
    return text_cell(" ".join(map(str, value)) if isinstance(value, list) else str(value))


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
