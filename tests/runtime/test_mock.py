"""The mock is a fair witness: HIP sees the GPUs that it is given, and says both yes and no."""

from pathlib import Path

import pytest

from tests.runtime.hip import Device, Load, MockMachine

pytestmark = pytest.mark.slow
LIBRARY = Path(__file__).parents[2] / "fixtures/host-elf/libfat.so"


def test_hip_sees_the_gpus():
    assert MockMachine("gfx1100", "gfx90a:sramecc+:xnack-").devices() == [
        Device(node=1, target="gfx1100"),
        Device(node=2, target="gfx90a:sramecc+:xnack-"),
    ]


def test_a_library_loads_only_on_a_gpu_that_it_was_built_for():
    (built_for,) = MockMachine("gfx1201").load([Load(LIBRARY, way="library")])
    (other,) = MockMachine("gfx1010:xnack-").load([Load(LIBRARY, way="library")])
    assert built_for.error is None
    assert set(built_for.symbols) == {"scale", "flip"}
    assert other.error is not None
