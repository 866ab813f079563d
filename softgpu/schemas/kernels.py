"""Kernel rows as JSON records."""

from operator import attrgetter

from softgpu.analysis.kernels.rows import ARGUMENT_KEYS, KernelRow, decode_arguments
from softgpu.schemas.records import Record, location_record

_KEYS = [
    key for key in dict.fromkeys(("name", "demangled", "target", *KernelRow._fields)) if key != "figures"
]
_values = attrgetter(*_KEYS)
_DOTTED_KEYS = [f".{key}" for key in ARGUMENT_KEYS]


def argument_records(args: bytes) -> list[Record]:
    return [
        dict(zip(ARGUMENT_KEYS, map(a.metadata.get, _DOTTED_KEYS), strict=True), hidden=a.hidden)
        for a in decode_arguments(args)
    ]


def row_record(row: KernelRow, with_arguments: bool = True) -> Record:
    record = dict(zip(_KEYS, _values(row), strict=True))
    record["location"] = location_record(row.location)
    record["args"] = argument_records(row.args) if with_arguments and row.args is not None else None
    return record
