"""Holds the estimate against the `; Occupancy:` that LLVM 22 prints, and the advice against the estimate."""

import random
import re

import pytest
from hypothesis import given, settings, strategies

import softgpu
from softgpu.analysis.kernels.compute_unit import lds_granule
from softgpu.analysis.kernels.occupancy import (
    KernelResources,
    Launch,
    estimate,
    estimate_launch,
    resources_of,
)
from softgpu.target.processors import GFX8, GFX10, GFX125, PROCESSORS
from tests import build, oracle

MODES = [
    pytest.param(processor, features, id=f"{processor.name}{features}")
    for processor in PROCESSORS.values()
    if processor.source == "llvm-22" and processor.max_waves
    for features in (["", "+wavefrontsize64", "+cumode"] if GFX10 <= processor.generation < GFX125 else [""])
]


def random_kernel(number, processor, choose):
    size = choose.choice([32, 64, 96, 128, 192, 256, 320, 512, 1024])
    vgprs = choose.randrange(1, 255 if size <= 256 else 60)
    sgprs = choose.randrange(1, 90 if processor.generation >= GFX8 else 98)
    # LLVM 22 does not round LDS up, so it is right only for whole granules.
    granule = lds_granule(processor)
    lds = granule * choose.choice(
        [1, 1, choose.randrange(1, 16), choose.randrange(1, processor.max_lds_bytes // granule)]
    )
    # The smallest size is not recorded unless it is the only one.
    smallest, required = choose.choice(
        [(1, ""), (size, f"!reqd_work_group_size !{{i32 {size}, i32 1, i32 1}}")]
    )
    return f"""
@lds{number} = internal addrspace(3) global [{lds} x i8] poison
define amdgpu_kernel void @k{number}() "amdgpu-flat-work-group-size"="{smallest},{size}" {required} {{
  store volatile i8 1, ptr addrspace(3) @lds{number}
  call void asm sideeffect "", "~{{v{vgprs}}},~{{s{sgprs}}}"()
  ret void
}}"""


@pytest.mark.slow
@pytest.mark.parametrize(("processor", "features"), MODES)
def test_the_estimate_is_llvms_figure(processor, features, tmp_path):
    choose = random.Random(processor.name + features)
    source = "".join(random_kernel(number, processor, choose) for number in range(30))
    options = [
        "-mtriple=amdgcn-amd-amdhsa",
        f"-mcpu={processor.name}",
        f"-mattr={features}",
        "--amdhsa-code-object-version=6",
    ]
    expected = [
        int(waves) for waves in re.findall(r"; Occupancy: (\d+)", oracle.run("llc", *options, input=source))
    ]
    oracle.run("llc", *options, "-filetype=obj", "-o", tmp_path / "k.o", input=source)
    (image,) = softgpu.read(tmp_path / "k.o")
    assert len(expected) == 30
    assert [estimate(resources_of(kernel), processor).waves for kernel in image.kernels] == expected
    # These kernels cap no waves, so padding is never the cause.
    assert "reserved" not in {estimate(resources_of(kernel), processor).limiter for kernel in image.kernels}


@strategies.composite
def kernels_and_launches(draw):
    processor = draw(strategies.sampled_from([each for each in PROCESSORS.values() if each.max_waves]))
    vgprs = draw(strategies.integers(1, processor.max_vgprs))
    largest = draw(strategies.sampled_from([32, 64, 100, 192, 256, 320, 768, 1024]))
    smallest = draw(strategies.sampled_from([1, largest]))
    kernel = KernelResources(
        wave_size=draw(strategies.sampled_from(processor.wavefront_sizes)),
        in_wgp_mode=draw(strategies.booleans()),
        vgprs_used=vgprs,
        vgprs_allocated=vgprs,
        sgprs=draw(strategies.integers(1, 108)),
        lds=draw(strategies.integers(0, 8192) | strategies.integers(0, processor.max_lds_bytes)),
        smallest_block=smallest,
        largest_block=largest,
    )
    launch = draw(strategies.none() | strategies.integers(smallest, largest).map(Launch))
    return processor, kernel, launch


@settings(max_examples=1500, deadline=None, derandomize=True)
@given(kernels_and_launches())
@pytest.mark.slow
def test_each_cut_gains_a_wave_and_one_unit_less_does_not(drawn):
    processor, kernel, launch = drawn

    def without(vgprs, sgprs, lds):
        left = kernel.vgprs_used - vgprs
        smaller = kernel._replace(
            vgprs_used=left, vgprs_allocated=left, sgprs=kernel.sgprs - sgprs, lds=kernel.lds - lds
        )
        return estimate_launch(smaller, processor, launch) if launch else estimate(smaller, processor)

    before = without(0, 0, 0)
    cuts = [before.excess_vgprs, before.excess_sgprs, before.excess_lds]
    if cuts == [None] * 3:
        assert without(kernel.vgprs_used - 1, kernel.sgprs - 1, kernel.lds).waves <= before.waves
        return
    assert without(*cuts).waves > before.waves
    for position in (position for position in range(3) if cuts[position]):
        less = [cut - (index == position) for index, cut in enumerate(cuts)]
        assert without(*less).waves <= before.waves


def one_row(gpu, launch=None, **keys):
    """With no descriptor, the metadata alone decides."""
    processor = PROCESSORS[gpu]
    listed = build.kernel(wavefront_size=processor.wavefront_size, **keys)
    data = build.with_note(build.metadata(listed), flags=processor.machine)
    return softgpu.kernels(data, **(launch or {})).kernels[0]


@pytest.mark.parametrize(
    ("gpu", "fits", "waves"),
    [
        ("gfx90a", 21504, 3),
        ("gfx950", 53760, 3),
        ("gfx1010", 43520, 6),
        ("gfx1030", 43008, 6),
        ("gfx1250", 108544, 6),
    ],
)
def test_three_blocks_fit_only_in_whole_granules(gpu, fits, waves):
    """`fits` is a third of the unit's LDS, rounded down to the granule that the GPU's sources give."""
    assert (
        one_row(gpu, group_segment_fixed_size=fits, max_flat_workgroup_size=256).estimated_occupancy == waves
    )
    row = one_row(gpu, group_segment_fixed_size=fits + 1, max_flat_workgroup_size=256)
    assert (row.estimated_occupancy, row.excess_lds) == (waves * 2 // 3, 1)


@pytest.mark.parametrize(
    ("vgprs", "block", "expected"),
    [
        (80, 1024, (4, "vgpr", 16)),
        (64, 1024, (8, "none", None)),
        (72, 768, (6, "workgroup", None)),
        (80, 256, (6, "vgpr", 8)),
        (136, 1024, (0, "vgpr", 8)),
    ],
)
def test_a_launch_has_its_waves_in_whole_blocks(vgprs, block, expected):
    row = one_row("gfx942", {"block_size": block}, vgpr_count=vgprs, max_flat_workgroup_size=1024)
    assert (row.estimated_occupancy, row.occupancy_limiter, row.excess_vgprs) == expected


@pytest.mark.slow
def test_an_attribute_that_caps_the_waves_is_not_blamed_on_the_registers_in_use(tmp_path):
    attributes = '"amdgpu-waves-per-eu"="1,2" "amdgpu-flat-work-group-size"="1,64"'
    source = f"define amdgpu_kernel void @k() {attributes} {{ ret void }}"
    oracle.run(
        "llc",
        "-mtriple=amdgcn-amd-amdhsa",
        "-mcpu=gfx906",
        "-filetype=obj",
        "-o",
        tmp_path / "k.o",
        input=source,
    )
    (row,) = softgpu.kernels(tmp_path / "k.o").kernels
    assert (row.estimated_occupancy, row.occupancy_limiter, row.excess_vgprs) == (2, "reserved", None)


@pytest.mark.parametrize(
    ("keys", "expected"),
    [
        ({}, (10, "none")),
        ({"vgpr_count": 128}, (2, "vgpr")),
        ({"sgpr_count": 96}, (8, "sgpr")),
        ({"group_segment_fixed_size": 32768}, (2, "lds")),
        ({"reqd_workgroup_size": [1024, 1, 1], "max_flat_workgroup_size": 1024}, (8, "workgroup")),
    ],
)
def test_what_limits_it(keys, expected):
    (image,) = softgpu.read(
        build.with_note(build.metadata(build.kernel(wavefront_size=64, **keys)), flags=build.GFX906)
    )
    occupancy = estimate(resources_of(image.kernels[0]), image.target.profile)
    assert (occupancy.waves, occupancy.limiter) == expected
