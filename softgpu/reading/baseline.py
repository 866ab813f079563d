"""Opens a baseline of either format: the JSON of `kernels`, which is format 1, or the text of `gate`."""

import json
import re
from collections.abc import Sequence
from operator import itemgetter
from typing import Any, Literal

from softgpu.core.errors import Malformed, Unsupported, quoted
from softgpu.core.limits import Limits
from softgpu.core.region import Region
from softgpu.model.baseline import MODE_FIELDS, Figures, Routine, Saved, portable_path
from softgpu.reading.baseline_text import MAGIC, read_text_baseline
from softgpu.reading.json_stream import JsonStream
from softgpu.reading.kernel_table import KernelTable
from softgpu.reading.saved import Schema, Validator, command_of

_ARGUMENT = itemgetter("offset", "size", "value_kind", "address_space")


def _head(region: Region) -> str:
    head = region.peek(0, 1024)
    return head.decode(json.detect_encoding(head), "ignore").lstrip()


def baseline_format(region: Region) -> Literal["json", "text"] | None:
    """From its first bytes; None for what can be no baseline."""
    head = _head(region)
    if head.startswith("{"):
        return "json"
    return "text" if head.startswith(MAGIC) else None


def is_baseline(region: Region) -> bool:
    """Whether the file starts as one does, whatever damage follows."""
    return baseline_format(region) == "text" or bool(re.search(r'"command"\s*:\s*"kernels"', _head(region)))


def _routine(kernel: dict[str, Any], table: KernelTable) -> Routine:
    location, arguments, shape = kernel["location"], kernel["args"], kernel["reqd_workgroup_size"]
    kernel["args"] = None if arguments is None else table.layouts.number(tuple(map(_ARGUMENT, arguments)))
    kernel["reqd_workgroup_size"] = shape and tuple(shape)
    modes = kernel.get("float_mode") or {}
    kernel |= {field: modes.get(field) for field in MODE_FIELDS}
    members = (step["name"] or "" for step in location["path"] if step["kind"] == "member")
    path = portable_path(location["file"], *members)
    return Routine(kernel["name"], kernel["target"], path, Figures._make(map(kernel.get, Figures._fields)))


def _read_json(region: Region, limits: Limits, table: KernelTable, schema: Schema) -> Saved:
    stream = JsonStream(region, limits)
    validator = Validator(stream, schema)

    def refuse(faults: Sequence[str]) -> None:
        if faults:
            raise Malformed(f"the baseline breaks its schema at {faults[0]}")

    rest: dict[str, Any] = {}
    is_early = False
    for key in stream.members():
        part = schema["properties"].get(key)
        if part is None or key in rest:
            refuse([f"$: the key {quoted(key)} is unknown or repeated"])
        if key in ("targets", "filters", "complete"):
            rest[key] = stream.whole()
        elif key == "kernels" and stream.peek() == "[":
            rest[key] = []
            for index in stream.items():
                kernel = stream.whole()
                refuse(validator.faults_of(kernel, part["items"], f"$.kernels[{index}]"))
                is_early = is_early or "float_mode" not in kernel
                table.add(_routine(kernel, table))
        elif stream.peek() == "[":
            rest[key] = []
            for fault in validator.faults(part, f"$.{key}"):
                refuse([fault])
        else:
            rest[key] = stream.whole()
        refuse(validator.faults_of(rest[key], part, f"$.{key}"))
    stream.expect_end()
    refuse(validator.faults_of(rest, schema, "$"))
    filters = rest["filters"]
    texts = (*rest["targets"], *filters["targets"], *filters["names"])
    size = sum(len(text or "") + 1 for text in texts)
    limits.check("name_bytes", size, "the length of its targets and filters")
    return Saved(rest["targets"], filters, rest["complete"], is_early, has_functions=False)


def read_baseline(
    region: Region, limits: Limits, table: KernelTable, schema: Schema, commands: Sequence[str]
) -> Saved:
    """Fills the table. `schema` is that of `kernels`."""
    if baseline_format(region) == "text":
        limits.check("document_bytes", region.size, "the baseline's size")
        return read_text_baseline(region, limits, table)
    command = command_of(region, limits, commands, schema["properties"]["schema_version"]["const"])
    if command != "kernels":
        raise Unsupported(
            f"this is the output of `{command or 'inspect'}`; "
            "a baseline comes from `gate --update` or `kernels --format json`"
        )
    return _read_json(region, limits, table, schema)
