"""What the waves of a block share on a GPU, and how each resource is handed out."""

from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

from softgpu.target.processors import GFX8, GFX10, GFX125, Processor

# The most SGPRs at which each count of waves, from 10 down, still fits (`getOccupancyWithNumSGPRs`).
_SGPR_STEPS_GFX6 = (48, 56, 64, 72, 80)
_SGPR_STEPS_GFX8 = (80, 88, 100)
# The bytes in which LDS is granted, by the start of the processor's name. The first match counts.
_LDS_GRANULES = (
    ("gfx6", 256),  # AMDGPUUsage, GRANULATED_LDS_SIZE
    ("gfx950", 1280),  # AMDGPUUsage, GRANULATED_LDS_SIZE
    ("gfx125", 2048),  # llvm-project pull request 167614
    ("gfx12-5", 2048),
    ("gfx101", 512),  # AMDGPUUsage, GRANULATED_LDS_SIZE
    ("gfx10-1", 512),
    ("gfx1", 1024),  # llvm-project pull request 219495; rocm-libraries pull request 10078
    ("gfx", 512),  # AMDGPUUsage, GRANULATED_LDS_SIZE
)


def ceiling(dividend: int, divisor: int) -> int:
    return -(-dividend // divisor)


def lds_granule(processor: Processor) -> int:
    return next(size for start, size in _LDS_GRANULES if processor.name.startswith(start))


class ComputeUnit(NamedTuple):
    """A compute unit, or in WGP mode a pair of them. Waves and registers count for one of its SIMDs."""

    wave_size: int
    max_waves: int
    simds: int
    barriers: int
    vgpr_file: int
    vgpr_granule: int
    # Empty where SGPRs never limit the waves.
    sgpr_steps: tuple[int, ...]
    lds_bytes: int
    lds_granule: int
    # The most that one block may have.
    block_lds_bytes: int

    @property
    def wave_slots(self) -> int:
        return self.max_waves * self.simds

    def waves_with_vgprs(self, vgprs: int) -> int:
        granted = ceiling(max(vgprs, 1), self.vgpr_granule) * self.vgpr_granule
        return self.vgpr_file // granted

    def waves_with_sgprs(self, sgprs: int) -> int:
        if not self.sgpr_steps:
            return self.max_waves
        return 10 - sum(sgprs > step for step in self.sgpr_steps)

    def blocks_that_fit(self, waves_per_block: int, lds: int) -> int:
        """By the wave slots, the barriers and the LDS. As in LLVM, one block is taken to have slots."""
        blocks = max(self.wave_slots // waves_per_block, 1)
        if waves_per_block > 1:
            blocks = min(blocks, self.barriers)
        if lds:
            granted = ceiling(lds, self.lds_granule) * self.lds_granule
            blocks = min(blocks, self.lds_bytes // granted)
        return blocks

    def vgpr_steps(self) -> Iterator[int]:
        """The most VGPRs with which one wave fits, then two, and so on."""
        granules = self.vgpr_file // self.vgpr_granule
        return (granules // waves * self.vgpr_granule for waves in range(1, self.max_waves + 1))

    def lds_steps(self) -> Iterator[int]:
        """The most LDS with which one block fits, then two, and so on."""
        granules = self.lds_bytes // self.lds_granule
        return (granules // blocks * self.lds_granule for blocks in range(1, self.wave_slots + 1))


@cache
def compute_unit(processor: Processor, wave_size: int, in_wgp_mode: bool) -> ComputeUnit | None:
    """None where the processor table lacks a figure."""
    if not (
        processor.max_waves and processor.vgpr_file and processor.vgpr_granule and processor.max_lds_bytes
    ):
        return None
    generation = processor.generation
    if generation < GFX10 or generation == GFX125:
        simds, barriers, lds_bytes = 4, 16, processor.max_lds_bytes
    elif in_wgp_mode:
        simds, barriers, lds_bytes = 4, 32, 2 * processor.max_lds_bytes
    else:
        simds, barriers, lds_bytes = 2, 16, processor.max_lds_bytes
    sgpr_steps: tuple[int, ...] = ()
    if generation < GFX10:
        sgpr_steps = _SGPR_STEPS_GFX8 if generation >= GFX8 else _SGPR_STEPS_GFX6
    # The table's register figures are for the default wave size; a wave twice as wide halves them.
    narrowing = 2 if generation >= GFX10 and wave_size == 64 else 1
    return ComputeUnit(
        wave_size=wave_size,
        max_waves=processor.max_waves,
        simds=simds,
        barriers=barriers,
        vgpr_file=processor.vgpr_file // narrowing,
        vgpr_granule=processor.vgpr_granule // narrowing,
        sgpr_steps=sgpr_steps,
        lds_bytes=lds_bytes,
        lds_granule=lds_granule(processor),
        block_lds_bytes=processor.max_lds_bytes,
    )
