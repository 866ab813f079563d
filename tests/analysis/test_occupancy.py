"""Holds the estimate against the `; Occupancy:` that LLVM 22 prints for the same kernels."""

import random
import re

import pytest

import softgpu
from softgpu.analysis.kernels.occupancy import estimate, figures_of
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
    lds = choose.choice([4, 4, choose.randrange(4, 8192), choose.randrange(4, processor.max_lds_bytes)])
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
    assert [estimate(figures_of(kernel), processor).waves for kernel in image.kernels] == expected
    for kernel in image.kernels:
        check_cause_and_cure(figures_of(kernel), processor)


def check_cause_and_cure(figures, processor):
    """These kernels cap no waves, so padding is never the cause; and the excess is enough, and no more."""
    occupancy = estimate(figures, processor)
    assert occupancy.limiter != "reserved"
    if occupancy.excess_vgprs is None:
        return

    def waves_without(vgprs, sgprs, lds):
        used = figures.vgprs_used - vgprs
        less = {
            "vgprs_used": used,
            "vgprs_allocated": used,
            "sgprs": figures.sgprs - sgprs,
            "lds": figures.lds - lds,
        }
        return estimate(figures._replace(**less), processor).waves

    excess = [occupancy.excess_vgprs, occupancy.excess_sgprs, occupancy.excess_lds]
    assert waves_without(*excess) > occupancy.waves
    for position in (position for position in range(3) if excess[position]):
        assert waves_without(*(cut - (n == position) for n, cut in enumerate(excess))) <= occupancy.waves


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
    occupancy = estimate(figures_of(image.kernels[0]), image.target.profile)
    assert (occupancy.waves, occupancy.limiter) == expected
