"""A baseline is an input like any other."""

import pytest

from tests.bench.hostile import measure
from tests.hostile.promise import COMMAND_LINES, SOUND_INPUT, run_and_check
from tests.support import ROOT, run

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


@pytest.mark.slow
@pytest.mark.parametrize("key", ["name", "target", "value_kind"])
def test_a_baseline_that_is_one_long_text_is_refused_within_2_gib(save, key):
    result = measure("diff", save(with_value(key, f'"{"x" * (140 << 20)}"').encode()), [])
    assert result.status == 3
    assert "the limit document_memory_bytes" in result.messages


TEXT = (ROOT / "tests/saved/baseline-2.txt").read_text()
TEXTS = {
    "cut at a line": (TEXT.removesuffix("end\n"), "cut short"),
    "twice": (TEXT * 2, "follows the line 'end'"),
    "merge conflict": (TEXT.replace("\nkernel", "\n<<<<<<< HEAD\nkernel", 1), "merge conflict"),
    "no version": (TEXT.replace("baseline 2", "baseline two"), "expected 'softgpu-ksy baseline 3'"),
    "unknown figure": (TEXT.replace("vgprs=", "vgpr="), "no figure"),
    "huge figure": (TEXT.replace("vgprs=", "vgprs=" + "9" * 18), "no figure"),
    "mode that is no name": (TEXT.replace("vgprs=", "denorm=1/2 vgprs="), "no figure"),
    "half a figure": (TEXT.replace("spills=0/0", "spills=0"), "no figure"),
    "unknown layout": (TEXT.replace("args=", "args=x"), "no figure"),
    "unlisted target": (TEXT.replace("target gfx90a", "target gfx942"), "listed target"),
    "deep layout": (TEXT.replace("\nlayout", f"\nlayout x {'[' * 100_000}\nlayout", 1), "line"),
    "layout of the wrong shape": (TEXT.replace("\nlayout", "\nlayout x [[1]]\nlayout", 1), "expected a list"),
    "surrogate in a name": (TEXT.replace("\nkernel", '\nkernel "\\ud800"\nkernel', 1), "surrogate"),
}


@pytest.mark.parametrize("fault", TEXTS)
def test_a_bad_text_baseline_names_its_fault(save, fault):
    text, cause = TEXTS[fault]
    path, policy = save(text.encode(), "kernels.baseline"), save(b'baseline = "kernels.baseline"')
    results = run("validate", path), run("diff", path, path), run("gate", SOUND_INPUT, "--policy", policy)
    assert [(result.status, cause in result.err) for result in results] == [(1, True), (3, True), (3, True)]


@pytest.mark.parametrize(
    "text", [TEXT.replace("baseline 2", "baseline 4"), with_value("schema_version", 2)], ids=["text", "json"]
)
def test_a_later_format_asks_for_a_later_release(save, text):
    path = save(text.encode())
    for result in (run("validate", path), run("diff", path, SOUND_INPUT)):
        assert (result.status, "a later release" in result.err) == (3, True)


FLOODS = {
    "targets": (
        "entries=100",
        TEXT.replace("\nend", "".join(f"target gfx{n}\n" for n in range(200)) + "end"),
    ),
    "repeated name": (
        "expansion_ratio=1",
        TEXT.replace("\nend", f"kernel {'k' * (16 << 20)}\n" + "gfx90a\n" * 100 + "end"),
    ),
    "one name": ("result_memory_bytes=100K", TEXT.replace("\nend", "gfx90a\n" * 1000 + "end")),
    "layouts": (
        "result_memory_bytes=100K",
        TEXT.replace("\nend", "".join(f"layout {n} [[{n},1,null,null]]\n" for n in range(1000)) + "end"),
    ),
}


@pytest.mark.slow
@pytest.mark.parametrize("flood", FLOODS)
def test_a_flood_stops_at_its_limit(save, flood):
    limit, text = FLOODS[flood]
    result = run("diff", save(text.encode()), SOUND_INPUT, "--limit", limit)
    assert (result.status, f"the limit {limit.partition('=')[0]}=" in result.err) == (3, True)
