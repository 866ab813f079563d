"""Kernels as flat rows: what `kernels`, `diff` and `report` work on, and what a baseline stores."""

from collections.abc import Callable, Iterable
from typing import Any, NamedTuple

import msgpack

from softgpu.analysis.kernels.names import matches
from softgpu.analysis.kernels.occupancy import (
    Figures,
    Launch,
    Occupancy,
    estimate,
    estimate_launch,
    figures_of,
)
from softgpu.core.errors import Location
from softgpu.model.image import Argument, Image, Kernel, Metadata
from softgpu.target.identity import declared_target

ARGUMENT_KEYS = ("name", "type_name", "offset", "size", "value_kind", "address_space")
_HOSTCALL = msgpack.packb(".value_kind") + msgpack.packb("hidden_hostcall_buffer")
_DESCRIBING_KEYS = (".value_kind", ".address_space", ".type_name", ".name")


class KernelRow(NamedTuple):
    """A kernel, with the keys of `kernels --format json` as attributes. docs/json.md describes them."""

    name: str
    symbol: str | None
    vgpr_count: int | None
    agpr_count: int | None
    sgpr_count: int | None
    vgpr_spill_count: int | None
    sgpr_spill_count: int | None
    private_segment_fixed_size: int | None
    group_segment_fixed_size: int | None
    kernarg_segment_size: int | None
    kernarg_segment_align: int | None
    wavefront_size: int | None
    max_flat_workgroup_size: int | None
    reqd_workgroup_size: list[int] | None
    uses_dynamic_stack: bool | None
    workgroup_processor_mode: int | None
    demangled: str
    target: str | None
    location: Location
    vgprs_allocated: int | None
    estimated_agpr_count: int | None
    code_size: int | None
    estimated_occupancy: int | None
    max_occupancy: int | None
    occupancy_limiter: str | None
    needs_hostcall: bool | None
    # The metadata's `.args` as MessagePack. Few layouts differ, and bytes are cheap to share and to move.
    args: bytes | None
    dynamic_lds: int | None = None
    block_size: int | None = None
    static_occupancy: int | None = None
    excess_vgprs: int | None = None
    excess_sgprs: int | None = None
    excess_lds: int | None = None
    # What a launch's occupancy is worked out from. It is not in JSON.
    figures: Figures | None = None

    @property
    def spills(self) -> int:
        return (self.vgpr_spill_count or 0) + (self.sgpr_spill_count or 0)

    @property
    def arguments(self) -> tuple[Argument, ...] | None:
        return None if self.args is None else decode_arguments(self.args)


_NO_OCCUPANCY = (None,) * len(Occupancy._fields)


def row_bytes(row: KernelRow) -> int:
    """Roughly what a row holds in memory, for `Spill`."""
    return 600 + 4 * (len(row.name) + len(row.demangled)) + len(row.symbol or "") + len(row.args or b"")


def pack_arguments(arguments: Any) -> bytes:
    """Not JSON: what orjson gives keeps its whole buffer, which can be 30 times the text."""
    data: bytes = msgpack.packb(arguments, buf_size=2048)
    return data


def decode_arguments(args: bytes) -> tuple[Argument, ...]:
    return tuple(map(Argument, msgpack.unpackb(args)))


def encode_arguments(arguments: Iterable[dict[str, Any]]) -> bytes:
    """From arguments as a baseline stores them."""
    return pack_arguments(
        [{f".{key}": item[key] for key in ARGUMENT_KEYS if item.get(key) is not None} for item in arguments]
    )


def _agprs_beyond_accum_offset(kernel: Kernel) -> int | None:
    """Hand-written kernels omit `.agpr_count`, and their descriptor still splits the register file."""
    field = kernel.descriptor.compute_pgm_rsrc3.get("accum_offset") if kernel.descriptor else None
    if field is None or kernel.agpr_count is not None or kernel.vgpr_count is None:
        return None
    return int(max(kernel.vgpr_count - (field + 1) * 4, 0))


def _legacy_metadata(kernel: Kernel) -> Metadata:
    """Before V3 the figures that a note now gives were in `amd_kernel_code_t`."""
    descriptor = kernel.descriptor
    if not (descriptor and (code := descriptor.amd_kernel_code)):
        return {}
    return {
        ".vgpr_count": code["workitem_vgpr_count"],
        ".sgpr_count": code["wavefront_sgpr_count"],
        ".private_segment_fixed_size": descriptor.private_segment_fixed_size,
        ".group_segment_fixed_size": descriptor.group_segment_fixed_size,
        ".kernarg_segment_size": descriptor.kernarg_size,
        **({".wavefront_size": 1 << code["wavefront_size"]} if code["wavefront_size"] in (5, 6) else {}),
    }


def rows_of(image: Image) -> list[KernelRow]:
    """The names stay mangled here: demangling needs a process of its own."""
    target, profile = (image.target.id, image.target.profile) if image.target else (None, None)
    # Kernels with equal arguments mostly share one list, and the image keeps each list alive.
    packed: dict[int, bytes] = {}
    layouts: dict[bytes, bytes] = {}
    rows = []
    for kernel in image.kernels or ():
        metadata, args = kernel.metadata or _legacy_metadata(kernel), None
        if kernel.metadata is not None:
            arguments = metadata.get(".args", ())
            if (args := packed.get(id(arguments))) is None:
                args = pack_arguments(arguments)
                args = packed[id(arguments)] = layouts.setdefault(args, args)
        get, figures = metadata.get, figures_of(kernel)
        occupancy = estimate(figures, profile) if figures and profile else None
        waves, max_waves, limiter, excess_vgprs, excess_sgprs, excess_lds = occupancy or _NO_OCCUPANCY
        row = KernelRow(
            name=kernel.name,
            demangled=kernel.name,
            symbol=get(".symbol"),
            target=target,
            location=image.location,
            vgpr_count=get(".vgpr_count"),
            agpr_count=get(".agpr_count"),
            sgpr_count=get(".sgpr_count"),
            vgpr_spill_count=get(".vgpr_spill_count"),
            sgpr_spill_count=get(".sgpr_spill_count"),
            private_segment_fixed_size=get(".private_segment_fixed_size"),
            group_segment_fixed_size=get(".group_segment_fixed_size"),
            kernarg_segment_size=get(".kernarg_segment_size"),
            kernarg_segment_align=get(".kernarg_segment_align"),
            wavefront_size=get(".wavefront_size"),
            max_flat_workgroup_size=get(".max_flat_workgroup_size"),
            reqd_workgroup_size=get(".reqd_workgroup_size"),
            uses_dynamic_stack=get(".uses_dynamic_stack"),
            workgroup_processor_mode=get(".workgroup_processor_mode"),
            vgprs_allocated=kernel.descriptor.vgprs_allocated if kernel.descriptor else None,
            estimated_agpr_count=_agprs_beyond_accum_offset(kernel),
            code_size=kernel.code_size,
            needs_hostcall=None if args is None else _HOSTCALL in args,
            args=args,
            figures=figures,
            estimated_occupancy=waves,
            max_occupancy=max_waves,
            occupancy_limiter=limiter,
            excess_vgprs=excess_vgprs,
            excess_sgprs=excess_sgprs,
            excess_lds=excess_lds,
        )
        rows.append(row)
    return rows


def launched(row: KernelRow, launch: Launch) -> KernelRow:
    """The row with the occupancy of this launch. That of the object alone stays in `static_occupancy`."""
    row = row._replace(block_size=launch.block_size, dynamic_lds=launch.dynamic_lds)
    target = declared_target(row.target or "")
    if not (row.figures and target and target.profile):
        return row
    if (occupancy := estimate_launch(row.figures, target.profile, launch)) is None:
        return row
    return row._replace(
        static_occupancy=row.estimated_occupancy,
        estimated_occupancy=occupancy.waves,
        occupancy_limiter=occupancy.limiter,
        excess_vgprs=occupancy.excess_vgprs,
        excess_sgprs=occupancy.excess_sgprs,
        excess_lds=occupancy.excess_lds,
    )


def _largest_first(field: str) -> Callable[[KernelRow], Any]:
    return lambda row: 1 if (value := getattr(row, field)) is None else -value


# Each puts the kernels that most deserve a look first, and missing values last.
SORT_KEYS: dict[str, Callable[[KernelRow], Any]] = {
    "name": lambda row: row.demangled,
    "target": lambda row: (row.target is None, row.target),
    "vgprs": _largest_first("vgpr_count"),
    "agprs": _largest_first("agpr_count"),
    "sgprs": _largest_first("sgpr_count"),
    "spills": _largest_first("spills"),
    "vgpr-spills": _largest_first("vgpr_spill_count"),
    "sgpr-spills": _largest_first("sgpr_spill_count"),
    "scratch": _largest_first("private_segment_fixed_size"),
    "lds": _largest_first("group_segment_fixed_size"),
    "kernarg": _largest_first("kernarg_segment_size"),
    "wave": _largest_first("wavefront_size"),
    "code": _largest_first("code_size"),
    "occupancy": lambda row: (row.estimated_occupancy is None, row.estimated_occupancy),
}


# The JSON keys serve as names of the orders too.
_SORT_ALIASES = {
    "vgpr": "vgprs",
    "agpr": "agprs",
    "sgpr": "sgprs",
    "vgpr-count": "vgprs",
    "agpr-count": "agprs",
    "sgpr-count": "sgprs",
    "vgpr-spill-count": "vgpr-spills",
    "sgpr-spill-count": "sgpr-spills",
    "private-segment-fixed-size": "scratch",
    "group-segment-fixed-size": "lds",
    "kernarg-segment-size": "kernarg",
    "wavefront-size": "wave",
    "code-size": "code",
    "estimated-occupancy": "occupancy",
}


def sort_key_name(text: str) -> str:
    name = text.strip().lower().replace("_", "-")
    return _SORT_ALIASES.get(name, name)


class Filters(NamedTuple):
    """What a listing leaves out. A baseline records them, so that `diff` does not take that for a change."""

    targets: tuple[str, ...] = ()
    names: tuple[str, ...] = ()
    spills: bool = False
    hostcall: bool = False
    sort: str | None = None
    top: int | None = None
    scratch: bool = False
    devices: tuple[str, ...] = ()
    block_size: int | None = None
    dynamic_lds: int | None = None

    def admits_values(self, row: KernelRow) -> bool:
        return (
            (not self.spills or row.spills > 0)
            and (not self.hostcall or bool(row.needs_hostcall))
            and (not self.scratch or bool(row.private_segment_fixed_size or row.uses_dynamic_stack))
        )

    def admits_name(self, row: KernelRow) -> bool:
        return not self.names or matches(self.names, row.demangled, row.name)


class Slot(NamedTuple):
    """A run of the kernarg segment: an argument, or the padding between two."""

    offset: int | None
    size: int | None
    argument: Argument | None


def describe_slot(slot: Slot) -> str:
    argument = slot.argument
    if argument is None:
        return "(padding)"
    return " ".join(filter(None, map(argument.metadata.get, _DESCRIBING_KEYS)))


def layout(arguments: Iterable[Argument], segment_size: int | None) -> list[Slot]:
    slots, end = [], 0
    for argument in arguments:
        offset, size = argument.offset, argument.size
        if offset is not None and offset > end:
            slots.append(Slot(end, offset - end, None))
        slots.append(Slot(offset, size, argument))
        end = max(end, (offset or 0) + (size or 0))
    if segment_size is not None and segment_size > end:
        slots.append(Slot(end, segment_size - end, None))
    return slots
