"""Holds the processor table against LLVM 22."""

import re
import subprocess

import pytest

from softgpu.target.processors import BY_SELECTOR, PROCESSORS
from tests import oracle

AMDGCN = [
    processor for processor in PROCESSORS.values() if processor.source == "llvm-22" and processor.generation
]
CLANG = ["-x", "cl", "-nogpulib", "--target=amdgcn-amd-amdhsa"]


def clang(*arguments, source=""):
    return subprocess.run(
        [oracle.tool("clang"), *arguments], input=source, capture_output=True, text=True, check=False
    )


@pytest.mark.parametrize("triple", ["amdgcn", "r600"])
def test_every_processor_of_clang_is_known(triple):
    output = clang(f"--target={triple}", "--print-supported-cpus")
    names = set(re.findall(r"^\t(\S+)$", output.stdout + output.stderr, re.MULTILINE)) - {
        "generic",
        "generic-hsa",
    }
    assert len(names) > 10
    assert names <= set(BY_SELECTOR)


@pytest.mark.parametrize("processor", AMDGCN, ids=lambda processor: processor.name)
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
    assert tuple(accepted) == processor.features

    too_much = f"kernel void k(int i) {{ volatile local char t[{processor.max_lds_bytes + 1}]; t[i] = 1; }}"
    refusal = clang(*CLANG, f"-mcpu={name}", "-S", "-o", "-", "-", source=too_much).stderr
    assert f"exceeds limit ({processor.max_lds_bytes})" in refusal


def test_machine_numbers_are_distinct_and_families_exist():
    assert len({processor.machine for processor in PROCESSORS.values()}) == len(PROCESSORS)
    assert all(
        PROCESSORS[processor.generic].is_generic for processor in PROCESSORS.values() if processor.generic
    )
