"""Kernel rows as JSON records."""

from operator import attrgetter

from softgpu.analysis.kernels.arguments import ARGUMENT_KEYS, decode_arguments
from softgpu.analysis.kernels.rows import KernelRow
from softgpu.analysis.kernels.templates import Template
from softgpu.schemas.records import Record, location_record

_FIELDS = ["args" if field == "argument_list" else field for field in KernelRow._fields if field != "figures"]
KERNEL_KEYS = tuple(dict.fromkeys(("name", "demangled", "target", *_FIELDS)))
_values = attrgetter(*KERNEL_KEYS)
_DOTTED_KEYS = [f".{key}" for key in ARGUMENT_KEYS]


def argument_records(args: bytes) -> list[Record]:
    return [
        dict(zip(ARGUMENT_KEYS, map(a.metadata.get, _DOTTED_KEYS), strict=True), hidden=a.hidden)
        for a in decode_arguments(args)
    ]


def row_record(row: KernelRow, with_arguments: bool = True) -> Record:
    record = dict(zip(KERNEL_KEYS, _values(row), strict=True))
    record["location"] = location_record(row.location)
    record["args"] = argument_records(row.args) if with_arguments and row.args is not None else None
    return record


def template_record(template: Template) -> Record:
    record = template._asdict()
    if template.estimated_code_size is None:
        del record["estimated_code_size"]
    return record
