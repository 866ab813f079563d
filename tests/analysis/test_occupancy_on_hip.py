"""The occupancy of a launch against `hipModuleOccupancyMaxActiveBlocksPerMultiprocessor` on the mock GPU.

One small formula gives HIP's answer from HIP's figures, and ours from the hardware's. So the figures in
which the two differ, which docs/kernels.md lists, explain every difference.
"""

import random
from dataclasses import dataclass, replace

import pytest

import softgpu
from tests import oracle
from tests.runtime.hip import Load, MockMachine

BLOCK_SIZES = (64, 128, 192, 256, 1024)


@dataclass(frozen=True)
class Hardware:
    simds: int
    max_waves: int
    vgprs: int
    vgpr_granule: int
    lds: int
    lds_granule: int
    # HIP rounds with a bit mask, which is right only for a power of two.
    rounds_by_mask: bool = False
    # HIP takes the metadata's VGPRs, and the hardware grants what the descriptor asks for.
    ignores_padding: bool = False


CDNA = Hardware(simds=4, max_waves=8, vgprs=512, vgpr_granule=8, lds=65536, lds_granule=512)
GCN = replace(CDNA, max_waves=10, vgprs=256, vgpr_granule=4)
RDNA3_CU = Hardware(simds=2, max_waves=16, vgprs=1536, vgpr_granule=24, lds=65536, lds_granule=1024)
RDNA3 = replace(RDNA3_CU, simds=4, lds=131072)
RDNA2 = replace(RDNA3, vgprs=1024, vgpr_granule=16)


def as_hip_sees(hardware, release):
    seen = replace(hardware, lds=65536, lds_granule=1, rounds_by_mask=True, ignores_padding=True)
    if hardware == GCN:
        return replace(seen, max_waves=8)
    if hardware == RDNA2 and release >= (7, 0):
        seen = replace(seen, vgpr_granule=8)
    if hardware in (RDNA2, RDNA3) and release < (6, 4):
        seen = replace(seen, simds=2)
    return seen


def blocks(hardware, row, block_size):
    granule = hardware.vgpr_granule
    padded = (row.vgpr_count if hardware.ignores_padding else row.vgprs_allocated) + granule - 1
    vgprs = padded & ~(granule - 1) if hardware.rounds_by_mask else padded // granule * granule
    waves = min(hardware.max_waves, hardware.vgprs // vgprs) * hardware.simds
    waves_per_block = block_size // row.wavefront_size
    limits = [waves // waves_per_block]
    if hardware == GCN and waves_per_block > 1:
        limits.append(16)  # Its barriers. The other GPUs run out of wave slots no later.
    if row.group_segment_fixed_size:
        granules = -(-row.group_segment_fixed_size // hardware.lds_granule)
        limits.append(hardware.lds // hardware.lds_granule // granules)
    return min(limits)


def kernel_source(number, choose):
    lds = choose.choice([0, 0, choose.randrange(1, 16) * 1024, choose.randrange(4, 40_000)])
    vgpr = choose.choice([8, choose.randrange(8, 120)])
    variable = f"@lds{number} = internal addrspace(3) global [{lds} x i8] poison" if lds else ""
    use = f"store volatile i8 1, ptr addrspace(3) @lds{number}" if lds else ""
    return f"""{variable}
define amdgpu_kernel void @k{number}() "amdgpu-flat-work-group-size"="1,1024" {{
  {use}
  call void asm sideeffect "", "~{{v{vgpr}}}"()
  ret void
}}
"""


@pytest.mark.slow
@pytest.mark.parametrize(
    ("gpu", "features", "hardware"),
    [
        ("gfx906:sramecc+:xnack-", "", GCN),
        ("gfx942:sramecc+:xnack-", "", CDNA),
        ("gfx1030", "", RDNA2),
        ("gfx1100", "", RDNA3),
        ("gfx1100", "+cumode", RDNA3_CU),
        ("gfx1201", "", RDNA3),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_the_listed_differences_are_all(tmp_path, gpu, features, hardware):
    choose = random.Random(gpu)
    source = "".join(kernel_source(number, choose) for number in range(40))
    target = ["-mtriple=amdgcn-amd-amdhsa", f"-mcpu={gpu.partition(':')[0]}", f"-mattr={features}"]
    oracle.run(
        "llc",
        *target,
        "--amdhsa-code-object-version=5",
        "-filetype=obj",
        "-o",
        tmp_path / "k.o",
        input=source,
    )
    path = tmp_path / "k.co"
    oracle.run("ld.lld", "-shared", tmp_path / "k.o", "-o", path)
    machine = MockMachine(gpu)
    names = tuple(f"k{number}" for number in range(40))
    (answer,) = machine.load([Load(path, names)], launches=[(size, 0) for size in BLOCK_SIZES])
    seen = as_hip_sees(hardware, machine.runtime.release)
    for size in BLOCK_SIZES:
        for row in softgpu.kernels(path, block_size=size).kernels:
            assert answer.symbols[row.name].blocks[size, 0] == blocks(seen, row, size)
            waves = blocks(hardware, row, size) * size // row.wavefront_size
            assert row.estimated_occupancy == -(-waves // hardware.simds), (size, row)
