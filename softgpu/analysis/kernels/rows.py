"""Kernels as flat rows: what `kernels`, `diff` and `report` work on, and what a baseline stores."""

from collections.abc import Callable, Mapping
from functools import lru_cache
from typing import Any, NamedTuple

from softgpu.analysis.kernels.arguments import ArgumentList, argument_list, decode_arguments
from softgpu.analysis.kernels.names import matches
from softgpu.analysis.kernels.occupancy import (
    KernelResources,
    Launch,
    Occupancy,
    estimate,
    estimate_launch,
    resources_of,
)
from softgpu.core.brief import brief_repr
from softgpu.core.errors import Location
from softgpu.model.descriptor import Descriptor, Fields
from softgpu.model.image import Argument, Image, Kernel, Metadata
from softgpu.target.identity import Target, declared_target
from softgpu.target.processors import GFX10

# The fields of `compute_pgm_rsrc1` that change what arithmetic gives. A generation may lack some.
_FLOAT_MODE_FIELDS = (
    "float_round_mode_32",
    "float_round_mode_16_64",
    "float_denorm_mode_32",
    "float_denorm_mode_16_64",
    "enable_dx10_clamp",
    "enable_ieee_mode",
    "fp16_ovfl",
)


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
    argument_list: ArgumentList | None
    dynamic_lds: int | None = None
    block_size: int | None = None
    static_occupancy: int | None = None
    excess_vgprs: int | None = None
    excess_sgprs: int | None = None
    excess_lds: int | None = None
    # What a launch's occupancy is worked out from. It is not in JSON.
    figures: KernelResources | None = None
    sgprs_allocated: int | None = None
    estimated_code_size: int | None = None
    float_mode: Mapping[str, str | bool] | None = None
    calls: int | None = None
    total_ns: int | None = None

    def __repr__(self) -> str:
        return brief_repr(self)

    @property
    def spills(self) -> int:
        return (self.vgpr_spill_count or 0) + (self.sgpr_spill_count or 0)

    @property
    def spills_are_unstated(self) -> bool:
        """It may spill: hand-written kernels and old objects give no counts."""
        return not self.spills and None in (self.vgpr_spill_count, self.sgpr_spill_count)

    @property
    def code_bytes(self) -> int | None:
        """The stated size of the code, or else the estimate."""
        return self.estimated_code_size if self.code_size is None else self.code_size

    @property
    def args(self) -> bytes | None:
        """The metadata's `.args` as MessagePack: equal for kernels of equal arguments."""
        return None if self.argument_list is None else self.argument_list.packed

    @property
    def arguments(self) -> tuple[Argument, ...] | None:
        return None if self.argument_list is None else decode_arguments(self.argument_list.packed)


def row_bytes(row: KernelRow) -> int:
    """Roughly what a row holds in memory, for `Spill`."""
    return 600 + 4 * (len(row.name) + len(row.demangled)) + len(row.symbol or "") + len(row.args or b"")


def _agprs_beyond_accum_offset(kernel: Kernel) -> int | None:
    """Hand-written kernels omit `.agpr_count`, and their descriptor still splits the register file."""
    field = kernel.descriptor.compute_pgm_rsrc3.get("accum_offset") if kernel.descriptor else None
    if field is None or kernel.agpr_count is not None or kernel.vgpr_count is None:
        return None
    return int(max(kernel.vgpr_count - (field + 1) * 4, 0))


def _descriptor_as_metadata(descriptor: Descriptor | None, target: Target | None) -> Metadata:
    """What stands in where a kernel has no metadata. Before V3, it has the register counts too."""
    if descriptor is None:
        return {}
    stated = {
        ".private_segment_fixed_size": descriptor.private_segment_fixed_size,
        ".group_segment_fixed_size": descriptor.group_segment_fixed_size,
    }
    if code := descriptor.amd_kernel_code:
        stated[".kernarg_segment_size"] = descriptor.kernarg_size
        stated[".vgpr_count"] = code["workitem_vgpr_count"]
        stated[".sgpr_count"] = code["wavefront_sgpr_count"]
        if code["wavefront_size"] in (5, 6):
            stated[".wavefront_size"] = 1 << code["wavefront_size"]
        return stated
    # A size of 0 leaves it unspecified (AMDGPUUsage, KERNARG_SIZE).
    if descriptor.kernarg_size:
        stated[".kernarg_segment_size"] = descriptor.kernarg_size
    if target and target.profile:
        has_wave32 = target.profile.generation >= GFX10
        is_wave32 = has_wave32 and descriptor.kernel_code_properties.get("enable_wavefront_size32")
        stated[".wavefront_size"] = 32 if is_wave32 else 64
    return stated


@lru_cache(maxsize=256)
def _shared_float_mode(values: tuple[object, ...]) -> Fields:
    pairs = zip(_FLOAT_MODE_FIELDS, values, strict=True)
    return Fields({name: value for name, value in pairs if value is not None})


def _float_mode(descriptor: Descriptor) -> Fields:
    return _shared_float_mode(tuple(map(descriptor.compute_pgm_rsrc1.get, _FLOAT_MODE_FIELDS)))


def _row(image: Image, kernel: Kernel, arguments: ArgumentList | None) -> KernelRow:
    descriptor, target = kernel.descriptor, image.target
    get = (kernel.metadata or _descriptor_as_metadata(descriptor, target)).get
    resources = resources_of(kernel)
    occupancy: Occupancy | None = None
    if resources and target and target.profile:
        occupancy = estimate(resources, target.profile)
    return KernelRow(
        name=kernel.name,
        demangled=kernel.name,
        symbol=get(".symbol"),
        target=target.id if target else None,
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
        vgprs_allocated=descriptor.vgprs_allocated if descriptor else None,
        sgprs_allocated=descriptor.sgprs_allocated if descriptor else None,
        float_mode=_float_mode(descriptor) if descriptor else None,
        estimated_agpr_count=_agprs_beyond_accum_offset(kernel),
        code_size=kernel.code_size,
        estimated_code_size=kernel.estimated_code_size,
        needs_hostcall=None if arguments is None else arguments.needs_hostcall,
        argument_list=arguments,
        figures=resources,
        estimated_occupancy=occupancy.waves if occupancy else None,
        max_occupancy=occupancy.max_waves if occupancy else None,
        occupancy_limiter=occupancy.limiter if occupancy else None,
        excess_vgprs=occupancy.excess_vgprs if occupancy else None,
        excess_sgprs=occupancy.excess_sgprs if occupancy else None,
        excess_lds=occupancy.excess_lds if occupancy else None,
    )


def rows_of(image: Image) -> list[KernelRow]:
    """The names stay mangled here: demangling needs a process of its own."""
    # Kernels with equal arguments mostly share one list, which the image keeps alive. It is packed once.
    packed: dict[int, ArgumentList] = {}
    rows = []
    for kernel in image.kernels or ():
        arguments = None
        if kernel.metadata is not None:
            maps = kernel.metadata.get(".args", ())
            if (arguments := packed.get(id(maps))) is None:
                arguments = packed[id(maps)] = argument_list(maps)
        rows.append(_row(image, kernel, arguments))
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
    "code": _largest_first("code_bytes"),
    "occupancy": lambda row: (row.estimated_occupancy is None, row.estimated_occupancy),
    "time": _largest_first("total_ns"),
    "calls": _largest_first("calls"),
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
    "estimated-code-size": "code",
    "total-ns": "time",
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
    # Only the kernels of a profiler's trace are listed, each with the launch that it records.
    traced: bool = False

    def admits_values(self, row: KernelRow) -> bool:
        return (
            (not self.spills or row.spills > 0)
            and (not self.hostcall or bool(row.needs_hostcall))
            and (not self.scratch or bool(row.private_segment_fixed_size or row.uses_dynamic_stack))
        )

    def admits_name(self, row: KernelRow) -> bool:
        return not self.names or matches(self.names, row.demangled, row.name)
