"""A baseline is an input like any other."""

import pytest

from tests.bench.hostile import measure
from tests.hostile.promise import COMMAND_LINES, SOUND_INPUT, run_and_check
from tests.support import run

BASELINE = run("kernels", SOUND_INPUT, "--format", "json").out


def with_value(key, value):
    start = BASELINE.index(f'"{key}":')
    end = min(BASELINE.index(mark, start) for mark in ",}")
    return f'{BASELINE[:start]}"{key}":{value}{BASELINE[end:]}'


DOCUMENTS = {
    "deep": '{"a":' * 100_000,
    "deep in a field": with_value("vgpr_count", "[" * 500 + "]" * 500),
    "command of the wrong type": with_value("command", "[]"),
    "huge count": with_value("vgpr_count", 2**70),
    "huge argument offset": with_value("size", 2**70),
    "huge work-group shape": with_value("reqd_workgroup_size", [2**64, 1, 1]),
    "long work-group shape": with_value("reqd_workgroup_size", [1] * 4),
    "huge flag": with_value("workgroup_processor_mode", 2**64),
    "hugely negative flag": with_value("workgroup_processor_mode", -(2**70)),
    "long filter": BASELINE.replace('"names":[]', f'"names":["{"*" * (2 << 20)}"]'),
    "thousands of digits": with_value("vgpr_count", "9" * 5000),
    "infinite count": with_value("vgpr_count", "1e999"),
    "count written as a fraction": with_value("size", "1e30"),
    "not a number": with_value("vgpr_count", "NaN"),
    "surrogate in a name": with_value("name", r'"\ud800"'),
    "surrogate in an argument": with_value("value_kind", r'"\ud800"'),
    "surrogate in a key": BASELINE.replace('"vgpr_count"', r'"\ud800"'),
    "surrogate as the command": with_value("command", r'"\ud800"'),
    "unknown target in the filters": BASELINE.replace('"targets":[]', '"targets":["gfx0"]'),
    "cut short": BASELINE[:-20],
    "two documents": BASELINE * 2,
}


@pytest.mark.parametrize("fault", DOCUMENTS)
def test_a_bad_baseline_is_a_coded_error(save, fault):
    path = save(DOCUMENTS[fault].encode())
    assert run("validate", path).status in (0, 1)
    for line in COMMAND_LINES:
        if line[0] == "diff":
            assert run_and_check(line, path).status == 3


@pytest.mark.parametrize("key", ["name", "target", "value_kind"])
def test_a_baseline_that_is_one_long_text_is_refused_within_2_gib(save, key):
    result = measure("diff", save(with_value(key, f'"{"x" * (140 << 20)}"').encode()), [])
    assert result.status == 3
    assert "the limit document_memory_bytes" in result.messages
