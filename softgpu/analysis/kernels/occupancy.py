"""How many waves of a kernel fit on a SIMD, and what must go to gain one. docs/kernels.md has the rules."""

from collections.abc import Callable, Iterable
from functools import lru_cache
from math import prod
from typing import Literal, NamedTuple

from softgpu.analysis.kernels.compute_unit import ComputeUnit, ceiling, compute_unit
from softgpu.model.image import Kernel
from softgpu.target.processors import Processor

Limiter = Literal["vgpr", "sgpr", "lds", "workgroup", "reserved", "none"]


class KernelResources(NamedTuple):
    """All that the estimate takes from a kernel. A block is a work-group, and counts work-items."""

    wave_size: int
    in_wgp_mode: bool
    vgprs_used: int
    vgprs_allocated: int
    sgprs: int
    lds: int
    smallest_block: int
    largest_block: int


class Launch(NamedTuple):
    """What is chosen only when a kernel is launched. None is not known."""

    block_size: int | None = None
    dynamic_lds: int | None = None

    def over(self, other: "Launch") -> "Launch":
        """This launch, with the other's figures where it has none."""
        return Launch(
            block_size=other.block_size if self.block_size is None else self.block_size,
            dynamic_lds=other.dynamic_lds if self.dynamic_lds is None else self.dynamic_lds,
        )


class Occupancy(NamedTuple):
    """Waves for each SIMD. All of the excess must go to gain one; it is None where no cut would."""

    waves: int
    max_waves: int
    limiter: Limiter
    excess_vgprs: int | None = None
    excess_sgprs: int | None = None
    excess_lds: int | None = None


class _CompilerModel:
    """The waves that each resource allows, as LLVM counts them for any block that the kernel permits."""

    # Of several limits that allow equally many waves, the first gets the blame. LLVM pads the descriptor's
    # count to an occupancy that something else forces, so "reserved" comes last.
    blame: tuple[Limiter, ...] = ("none", "vgpr", "sgpr", "workgroup", "lds", "reserved")

    def __init__(self, unit: ComputeUnit, smallest_block: int, largest_block: int) -> None:
        self.unit = unit
        self.fewest_waves = ceiling(smallest_block, unit.wave_size)
        self.most_waves = ceiling(largest_block, unit.wave_size)

    def by_vgprs(self, vgprs: int) -> int:
        return max(self.unit.waves_with_vgprs(vgprs), 1)

    def by_sgprs(self, sgprs: int) -> int:
        return self.unit.waves_with_sgprs(sgprs)

    def by_lds(self, lds: int) -> int:
        """Follows `getOccupancyWithWorkGroupSizes`."""
        unit = self.unit
        small_blocks = unit.blocks_that_fit(self.fewest_waves, lds)
        waves = self.most_waves * unit.blocks_that_fit(self.most_waves, lds)
        if waves < self.fewest_waves * small_blocks:
            # The small blocks pack better, and each of them may grow until the slots are full.
            waves = small_blocks * min(unit.wave_slots // small_blocks, self.most_waves)
        return max(ceiling(waves, unit.simds), 1)


class _LaunchModel(_CompilerModel):
    """For blocks of one size, each of which fits whole or not at all. It counts the fullest SIMD."""

    # Where the block size alone allows no more waves, fewer registers would not help.
    blame = ("none", "workgroup", "vgpr", "sgpr", "lds", "reserved")

    def _in_whole_blocks(self, waves_per_simd: int) -> int:
        blocks = waves_per_simd * self.unit.simds // self.most_waves
        return ceiling(blocks * self.most_waves, self.unit.simds)

    def by_vgprs(self, vgprs: int) -> int:
        return self._in_whole_blocks(self.unit.waves_with_vgprs(vgprs))

    def by_sgprs(self, sgprs: int) -> int:
        return self._in_whole_blocks(self.unit.waves_with_sgprs(sgprs))


def _excess(used: int, steps: Iterable[int], allowed: Callable[[int], int], waves: int) -> int | None:
    """The least cut with which a resource allows more than `waves`. Its `steps` are the largest first."""
    for amount in (used, *steps):
        if amount <= used and allowed(amount) > waves:
            return used - amount
    return None


def _occupancy(model: _CompilerModel, kernel: KernelResources) -> Occupancy:
    unit, vgprs = model.unit, min(kernel.vgprs_used, kernel.vgprs_allocated)
    limits: dict[Limiter, int] = {
        "none": unit.max_waves,
        "vgpr": model.by_vgprs(vgprs),
        "sgpr": model.by_sgprs(kernel.sgprs),
        "lds": model.by_lds(kernel.lds),
        "reserved": model.by_vgprs(kernel.vgprs_allocated),
    }
    waves = min(limits.values())
    # Less LDS can pack worse, so the figure without any only serves to name the cause.
    limits["workgroup"] = model.by_lds(0)
    limiter = next(limiter for limiter in model.blame if limits[limiter] == waves)
    occupancy = Occupancy(waves=waves, max_waves=unit.max_waves, limiter=limiter)
    if limiter in ("none", "reserved"):
        return occupancy
    excess_vgprs = _excess(vgprs, unit.vgpr_steps(), model.by_vgprs, waves)
    excess_sgprs = _excess(kernel.sgprs, reversed(unit.sgpr_steps), model.by_sgprs, waves)
    excess_lds = _excess(kernel.lds, unit.lds_steps(), model.by_lds, waves)
    if None in (excess_vgprs, excess_sgprs, excess_lds):
        return occupancy
    return occupancy._replace(excess_vgprs=excess_vgprs, excess_sgprs=excess_sgprs, excess_lds=excess_lds)


@lru_cache(maxsize=4096)
def estimate(kernel: KernelResources, processor: Processor) -> Occupancy | None:
    """For the kernel alone. None where the processor table lacks a figure that the estimate needs."""
    unit = compute_unit(processor, kernel.wave_size, kernel.in_wgp_mode)
    if unit is None:
        return None
    return _occupancy(_CompilerModel(unit, kernel.smallest_block, kernel.largest_block), kernel)


@lru_cache(maxsize=4096)
def estimate_launch(kernel: KernelResources, processor: Processor, launch: Launch) -> Occupancy | None:
    """No wave runs where the runtime would refuse the launch."""
    unit = compute_unit(processor, kernel.wave_size, kernel.in_wgp_mode)
    if unit is None:
        return None
    kernel = kernel._replace(lds=kernel.lds + (launch.dynamic_lds or 0))
    smallest, largest = kernel.smallest_block, kernel.largest_block
    if launch.block_size:
        if not smallest <= launch.block_size <= largest:
            return Occupancy(waves=0, max_waves=unit.max_waves, limiter="workgroup")
        smallest = largest = launch.block_size
    if kernel.lds > unit.block_lds_bytes:
        excess = kernel.lds - unit.block_lds_bytes
        return Occupancy(
            waves=0,
            max_waves=unit.max_waves,
            limiter="lds",
            excess_vgprs=0,
            excess_sgprs=0,
            excess_lds=excess,
        )
    model = _LaunchModel if smallest == largest else _CompilerModel
    return _occupancy(model(unit, smallest, largest), kernel)


# Equal resources share one object, which is then sent between processes once.
_shared_resources = lru_cache(maxsize=4096)(KernelResources)


def resources_of(kernel: Kernel) -> KernelResources | None:
    """None where the file lacks a figure."""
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
    return _shared_resources(
        wave_size=wave_size,
        in_wgp_mode=wgp_mode is None or bool(wgp_mode),
        vgprs_used=allocated if used is None else used,
        vgprs_allocated=allocated,
        sgprs=sgprs,
        lds=lds,
        smallest_block=required or 1,
        largest_block=required or largest,
    )
