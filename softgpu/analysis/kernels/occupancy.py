"""LLVM 22's occupancy, in waves for each SIMD, estimated from a finished binary. See docs/kernels.md."""

from functools import lru_cache
from math import prod
from typing import Literal, NamedTuple

from softgpu.model.image import Kernel
from softgpu.target.processors import GFX8, GFX10, GFX125, Processor

Limiter = Literal["vgpr", "sgpr", "lds", "workgroup", "reserved", "none"]

# The most SGPRs at which each count of waves, from 10 down, still fits.
_SGPR_STEPS_GFX6 = (48, 56, 64, 72, 80)
_SGPR_STEPS_GFX8 = (80, 88, 100)


class Figures(NamedTuple):
    """All that the estimate takes from a kernel. `sizes` are its smallest and largest work-group."""

    wave_size: int
    in_wgp_mode: bool
    vgprs_used: int
    vgprs_allocated: int
    sgprs: int
    lds: int
    sizes: tuple[int, int]


class Launch(NamedTuple):
    """What is chosen only when a kernel is launched. None is not known."""

    block_size: int | None = None
    dynamic_lds: int | None = None


class Occupancy(NamedTuple):
    """All of the excess must go to gain a wave. It is None where no cut would gain one."""

    waves: int
    max_waves: int
    limiter: Limiter
    excess_vgprs: int | None = None
    excess_sgprs: int | None = None
    excess_lds: int | None = None


class _Unit(NamedTuple):
    """What the waves of a work-group share: a compute unit, or a work-group processor."""

    lds_bytes: int
    simds: int
    barriers: int


def _ceil(dividend: int, divisor: int) -> int:
    return -(-dividend // divisor)


def _group_limit(unit: _Unit, max_waves: int, wave_size: int, lds: int, sizes: tuple[int, int]) -> int:
    slots = max_waves * unit.simds
    lds_groups = unit.lds_bytes // max(lds, 1)
    if not lds_groups:
        return 1

    def packing(size: int) -> tuple[int, int]:
        waves = _ceil(size, wave_size)
        return waves, max(min(slots // waves, lds_groups, unit.barriers if waves > 1 else slots), 1)

    (low_waves, low_groups), (high_waves, high_groups) = map(packing, sizes)
    total = high_waves * high_groups
    if total < low_waves * low_groups:
        spare_per_group = (slots - low_waves * low_groups) // low_groups
        total = low_groups * (low_waves + min(spare_per_group, high_waves - low_waves))
    return min(max(_ceil(total, unit.simds), 1), max_waves)


def _unit(processor: Processor, lds_bytes: int, in_wgp_mode: bool) -> _Unit:
    if processor.generation < GFX10 or processor.generation == GFX125:
        return _Unit(lds_bytes, 4, 16)
    return _Unit(2 * lds_bytes, 4, 32) if in_wgp_mode else _Unit(lds_bytes, 2, 16)


@lru_cache(maxsize=4096)
def estimate(figures: Figures, processor: Processor) -> Occupancy | None:
    """None where the processor table lacks a figure that the estimate needs."""
    max_waves, generation = processor.max_waves, processor.generation
    if not (max_waves and processor.vgpr_file and processor.vgpr_granule and processor.max_lds_bytes):
        return None
    # The table's register figures are for the default wave size; a wave twice as wide halves them.
    narrowing = 2 if generation >= GFX10 and figures.wave_size == 64 else 1
    granule = processor.vgpr_granule // narrowing
    granules = processor.vgpr_file // narrowing // granule
    steps = () if generation >= GFX10 else _SGPR_STEPS_GFX8 if generation >= GFX8 else _SGPR_STEPS_GFX6
    unit = _unit(processor, processor.max_lds_bytes, figures.in_wgp_mode)

    def by_vgprs(vgprs: int) -> int:
        return max(granules // _ceil(max(vgprs, 1), granule), 1)

    def by_lds(lds: int) -> int:
        return _group_limit(unit, max_waves, figures.wave_size, lds, figures.sizes)

    limits: dict[Limiter, int] = {
        "none": max_waves,
        "vgpr": by_vgprs(min(figures.vgprs_used, figures.vgprs_allocated)),
        "sgpr": 10 - sum(figures.sgprs > step for step in steps) if steps else max_waves,
        "workgroup": by_lds(0),
        "lds": by_lds(figures.lds),
        # LLVM pads the descriptor's count to an occupancy that something else forces, so this comes last.
        "reserved": by_vgprs(figures.vgprs_allocated),
    }
    # Less LDS can pack worse, so the figure without it only names the cause.
    waves = min(limit for limiter, limit in limits.items() if limiter != "workgroup")
    limiter = next(limiter for limiter, limit in limits.items() if limit == waves)
    # Each further work-group that fits is a step, and the first that adds a wave is the cheapest.
    smaller = (unit.lds_bytes // groups for groups in range(1, max_waves * unit.simds + 1))
    enough = (lds for lds in (figures.lds, *smaller) if lds <= figures.lds and by_lds(lds) > waves)
    if limiter in ("none", "reserved") or (lds := next(enough, None)) is None:
        return Occupancy(waves, max_waves, limiter)
    vgprs = min(figures.vgprs_used, figures.vgprs_allocated) - granules // (waves + 1) * granule
    sgprs = figures.sgprs - steps[9 - waves] if steps and 9 - waves < len(steps) else 0
    return Occupancy(waves, max_waves, limiter, max(vgprs, 0), max(sgprs, 0), figures.lds - lds)


def estimate_launch(figures: Figures, processor: Processor, launch: Launch) -> Occupancy | None:
    """No wave runs where the runtime would refuse the launch."""
    smallest, largest = figures.sizes
    size, lds = launch.block_size, figures.lds + (launch.dynamic_lds or 0)
    occupancy = estimate(figures._replace(lds=lds, sizes=(size, size) if size else figures.sizes), processor)
    if occupancy and size and not smallest <= size <= largest:
        return Occupancy(0, occupancy.max_waves, "workgroup")
    if occupancy and processor.max_lds_bytes and lds > processor.max_lds_bytes:
        return Occupancy(0, occupancy.max_waves, "lds", 0, 0, lds - processor.max_lds_bytes)
    return occupancy


# Equal figures share one object, which is then sent between processes once.
_shared = lru_cache(maxsize=4096)(Figures)


def figures_of(kernel: Kernel) -> Figures | None:
    """None where the file lacks one."""
    descriptor, get = kernel.descriptor, (kernel.metadata or {}).get
    used, sgprs, lds = get(".vgpr_count"), get(".sgpr_count"), get(".group_segment_fixed_size")
    # LLVM pads the descriptor's count when an attribute caps the waves, which the metadata does not record.
    allocated = (descriptor and descriptor.vgprs_allocated) or used
    wave_size, largest = get(".wavefront_size"), get(".max_flat_workgroup_size")
    if allocated is None or sgprs is None or lds is None or not largest or wave_size not in (32, 64):
        return None
    required = prod(get(".reqd_workgroup_size") or [0])
    wgp_mode = (
        descriptor.compute_pgm_rsrc1.get("wgp_mode") if descriptor else get(".workgroup_processor_mode")
    )
    sizes, used = (required, required) if required else (1, largest), allocated if used is None else used
    return _shared(wave_size, wgp_mode is None or bool(wgp_mode), used, allocated, sgprs, lds, sizes)
