"""Keeps the fuzzer's targets in working order where atheris is not installed."""

import pytest

from tests.fuzz.targets import TARGETS


@pytest.mark.slow
@pytest.mark.parametrize("name", TARGETS)
def test_a_target_takes_its_seeds_and_their_halves(name):
    seeds = list(TARGETS[name].seeds())
    assert seeds
    for seed in seeds[:10]:
        TARGETS[name].run(seed)
        TARGETS[name].run(seed[: len(seed) // 2])
