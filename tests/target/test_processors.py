"""Holds the processor table against LLVM 22, and against the stored answers of clang 23."""

import json
import re
import subprocess
from pathlib import Path

import pytest

from softgpu.target.processors import BY_SELECTOR, GFX125, PROCESSORS
from tests import oracle

AMDGCN = [
    processor for processor in PROCESSORS.values() if processor.source == "llvm-22" and processor.generation
]
CLANG = ["-x", "cl", "-nogpulib", "--target=amdgcn-amd-amdhsa"]
CLANG_23 = json.loads(Path(__file__).with_name("llvm23.json").read_text())["processors"]


def clang(*arguments, source=""):
    return subprocess.run(
        [oracle.tool("clang"), *arguments], input=source, capture_output=True, text=True, check=False
    )


@pytest.mark.parametrize("triple", ["amdgcn", "r600"])
@pytest.mark.slow
def test_every_processor_of_clang_is_known(triple):
    output = clang(f"--target={triple}", "--print-supported-cpus")
    names = set(re.findall(r"^\t(\S+)$", output.stdout + output.stderr, re.MULTILINE)) - {
        "generic",
        "generic-hsa",
    }
    assert len(names) > 10
    assert names <= set(BY_SELECTOR)


@pytest.mark.parametrize("processor", AMDGCN, ids=lambda processor: processor.name)
@pytest.mark.slow
def test_a_row_agrees_with_clang(processor, tmp_path):
    output = tmp_path / "k.o"
    for name in (processor.name, *processor.aliases):
        assert (
            clang(*CLANG, f"-mcpu={name}", "-c", "-o", output, "-", source="kernel void k() {}").returncode
            == 0
        )
        reading = oracle.read_code_object(output, descriptors=False)
        flags = int(reading["flags"][0], 16)
        assert (flags & 0xFF, flags >> 24) == (
            processor.machine,
            processor.generic_version if processor.is_generic else 0,
        )
    assert reading["notes"][0]["amdhsa.kernels"][0][".wavefront_size"] == str(processor.wavefront_size)
    accepted = [
        f
        for f in ("sramecc", "xnack")
        if "invalid target ID" not in clang(*CLANG, f"-mcpu={name}:{f}+", "-###", "-").stderr
    ]
    # Clang has taken sramecc on gfx125x since 23.
    assert tuple(accepted) == (() if processor.generation == GFX125 else processor.features)

    too_much = f"kernel void k(int i) {{ volatile local char t[{processor.max_lds_bytes + 1}]; t[i] = 1; }}"
    refusal = clang(*CLANG, f"-mcpu={name}", "-S", "-o", "-", "-", source=too_much).stderr
    assert f"exceeds limit ({processor.max_lds_bytes})" in refusal


@pytest.mark.parametrize("name", CLANG_23)
def test_a_row_agrees_with_clang_23(name):
    processor, answers = PROCESSORS[name], CLANG_23[name]
    assert answers["flags"] & 0xFF == processor.machine
    assert answers["flags"] >> 24 == (processor.generic_version if processor.is_generic else 0)
    # LLVM gave this family its members' sramecc after 23.
    assert processor.features == (("sramecc",) if name == "gfx12-5-generic" else tuple(answers["features"]))
    assert processor.wavefront_sizes == tuple(answers["wavefront_sizes"])
    assert processor.max_lds_bytes == answers["max_lds_bytes"]
    assert processor.max_wave_scratch_bytes // processor.wavefront_size == answers["max_scratch_bytes"]

    waves = {int(vgprs): count for vgprs, count in answers["waves_by_vgprs"].items()}
    # A hardware bug makes every kernel of these take 96 SGPRs, which then limit the smallest.
    assert waves.pop(1) == processor.max_waves or name in ("gfx802", "gfx805")
    assert len(waves) > 10
    for vgprs, count in waves.items():
        allocated = -(-vgprs // processor.vgpr_granule) * processor.vgpr_granule
        assert count == min(processor.vgpr_file // allocated, processor.max_waves)


def test_every_row_from_llvm_23_has_stored_answers():
    assert {name for name, row in PROCESSORS.items() if row.source == "llvm-23"} <= set(CLANG_23)


def test_machine_numbers_are_distinct_and_families_exist():
    assert len({processor.machine for processor in PROCESSORS.values()}) == len(PROCESSORS)
    assert all(
        PROCESSORS[processor.generic].is_generic for processor in PROCESSORS.values() if processor.generic
    )
