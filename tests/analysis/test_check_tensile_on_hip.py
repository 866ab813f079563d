"""check against the real rocBLAS and hipBLASLt, on pruned copies of their folders.

Only `make runtime-newest` has those libraries. A copy is made of links, so it costs no space.
"""

import os
import shutil
from collections.abc import Callable
from typing import NamedTuple

import pytest

import softgpu
from tests.runtime.hip import MockMachine
from tests.runtime.installed import CHOSEN

pytestmark = pytest.mark.slow
# Not collected for the runtime that CI has, where nothing may skip.
__test__ = CHOSEN != "pinned"

GPU = "gfx1100"
CATALOGUE = f"TensileLibrary_lazy_{GPU}.dat"
HELPERS = f"Kernels.so-000-{GPU}.hsaco"
MAPPING = "TensileLiteLibrary_lazy_Mapping.dat"
# The driver multiplies two untransposed matrices of 32-bit floats, which needs a part with this in its name.
NEEDED = "Type_SS_Contraction_l_Ailk_Bljk_Cijk_Dijk"
# A part for 16-bit floats.
UNNEEDED = "Type_HH_HPA_Contraction_l_Alik_Bjlk_Cijk_Dijk"


def remove(pattern):
    def change(folder):
        paths = list(folder.glob(pattern))
        assert paths
        for path in paths:
            path.unlink()

    return change


def empty(pattern):
    def change(folder):
        paths = list(folder.glob(pattern))
        remove(pattern)(folder)
        for path in paths:
            path.touch()

    return change


def move(pattern, subfolder=GPU):
    def change(folder):
        paths = list(folder.glob(pattern))
        (folder / subfolder).mkdir()
        for path in paths:
            path.rename(folder / subfolder / path.name)

    return change


def move_all_but_the_mapping(folder):
    move("*")(folder)
    (folder / GPU / MAPPING).rename(folder / MAPPING)


class Case(NamedTuple):
    change: Callable
    # What check must say is stopped, and whether the driver's one multiplication is among that.
    stops: str | None
    fails: bool
    by_index: bool = False


BOTH = {
    "whole": Case(lambda folder: None, stops=None, fails=False),
    "in the subfolder": Case(move("*"), stops=None, fails=False),
    "in another GPU's subfolder": Case(move("*", "gfx1101"), stops="library", fails=True),
    "an empty subfolder": Case(move("nothing"), stops="library", fails=True),
    "only the catalogue in the subfolder": Case(move(CATALOGUE), stops="library", fails=True),
    "all but the catalogue in the subfolder": Case(move("*co"), stops="library", fails=True),
    "no catalogue": Case(remove(CATALOGUE), stops="library", fails=True),
    "an empty catalogue": Case(empty(CATALOGUE), stops="library", fails=True),
    "no helper kernels": Case(remove(HELPERS), stops="operations", fails=False),
    "empty helper kernels": Case(empty(HELPERS), stops="operations", fails=False),
    "no needed part": Case(remove(f"*{NEEDED}_{GPU}.dat"), stops="operations", fails=True),
    "no needed code": Case(remove(f"*{NEEDED}_{GPU}.co"), stops="operations", fails=True),
    "empty needed code": Case(empty(f"*{NEEDED}_{GPU}.co"), stops="operations", fails=True),
    "no other part": Case(remove(f"*{UNNEEDED}_{GPU}.dat"), stops="operations", fails=False),
    "no other code": Case(remove(f"*{UNNEEDED}_{GPU}.co"), stops="operations", fails=False),
}
ROCBLAS = {"no shared parts": Case(remove("*_fallback.dat"), stops="operations", fails=False)}
HIPBLASLT = {
    "by index": Case(lambda folder: None, stops=None, fails=False, by_index=True),
    "extension kernels in the subfolder": Case(move("extop_*"), stops="library", fails=True),
    "no mapping": Case(remove(MAPPING), stops="operations", fails=False),
    "no mapping, by index": Case(remove(MAPPING), stops="operations", fails=True, by_index=True),
    "an empty mapping, by index": Case(empty(MAPPING), stops="operations", fails=True, by_index=True),
    "the mapping above, by index": Case(
        move_all_but_the_mapping, stops="operations", fails=True, by_index=True
    ),
}
CASES = [
    pytest.param(library, case, id=f"{library}: {name}")
    for library, own in (("rocblas", ROCBLAS), ("hipblaslt", HIPBLASLT))
    for name, case in (BOTH | own).items()
]


@pytest.fixture(scope="module")
def machine():
    return MockMachine(GPU)


def installed(machine, library):
    """The real library's file."""
    return next(machine.runtime.libraries.glob(f"lib{library}.so.*")).resolve()


def link_or_copy(source, target):
    """The library looks for its folder beside its real path, so a symbolic link would not do."""
    try:
        os.link(source, target)
    except OSError:
        shutil.copy(source, target)


def pruned_copy(machine, library, top):
    """The library, and beside it a folder with the GPU's files and those that all GPUs share."""
    real = installed(machine, library)
    link_or_copy(real, top / real.name)
    folder = top / library / "library"
    folder.mkdir(parents=True)
    for path in next(real.parent.glob(f"{library}/**/library")).iterdir():
        if GPU in path.name or "gfx" not in path.name:
            (folder / path.name).symlink_to(path)
    return top / real.name, folder


@pytest.mark.parametrize(("library", "case"), CASES)
def test_a_pruned_folder(machine, tmp_path, library, case):
    file, folder = pruned_copy(machine, library, tmp_path)
    index = machine.gemm(library, file).index if case.by_index else None
    case.change(folder)

    gemm = machine.gemm(library, file, index=index)
    assert bool(gemm.failed_step) == case.fails, gemm.log
    # Reading all of rocBLAS itself takes long, and only hipBLASLt's file tells anything about its folder.
    result = softgpu.check(
        folder if library == "rocblas" else tmp_path, devices=GPU, follow_links=True
    ).results[0]
    stops = {gap.stops for gap in result.gaps}
    assert stops == ({case.stops} if case.stops else set())
    assert result.is_yes == (case.stops is None)
