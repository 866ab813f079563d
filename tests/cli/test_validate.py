"""Saved documents are read through a window. A tiny one makes small documents take the path of huge ones."""

import json

import pytest

from softgpu.reading import json_stream
from tests.support import ROOT, reference_validator, run

DOCUMENTS = {
    "inspect": ["libmixed.so", "--target", "any"],
    "kernels": ["kernels", "libfat.so", "--format", "json"],
    "check": ["check", "libfat.so", "--device", "gfx1201,gfx900", "--format", "json"],
    "diff": ["diff", "lean_gfx90a.hsaco", "spill_gfx90a.hsaco", "--format", "json"],
}
FORMS = {
    "as printed": lambda text: text.encode(),
    "one line": lambda text: json.dumps(json.loads(text), separators=(",", ":")).encode(),
    "sorted": lambda text: json.dumps(json.loads(text), indent=2, sort_keys=True).encode("utf-8-sig"),
    "reversed": lambda text: json.dumps(dict(reversed(json.loads(text).items()))).encode("utf-32"),
    "PowerShell": lambda text: text.replace("\n", "\r\n").encode("utf-16"),
}


@pytest.fixture(params=[32, 1000, json_stream.WINDOW_CHARACTERS])
def window(request, monkeypatch):
    monkeypatch.setattr(json_stream, "WINDOW_CHARACTERS", request.param)


@pytest.mark.parametrize("form", FORMS)
@pytest.mark.parametrize("command", DOCUMENTS)
def test_any_formatting_reads_back(save, window, command, form):
    path = save(FORMS[form](run(*DOCUMENTS[command]).out))
    assert run("validate", path).out.endswith(f"a valid `{command}` document\n")
    if command == "kernels":
        assert run("diff", path, "libfat.so", "--fail-on", "any").status == 0


def test_json_lines_need_their_last_line(save, window):
    lines = run("libmixed.so", "--target", "any", "--format", "jsonl").out.splitlines(keepends=True)
    variants = (lines, lines[-1:], lines[:-1], lines[:1], [*lines, lines[0]], ["{}\n", *lines])
    assert [run("validate", save("".join(some).encode())).status for some in variants] == [0, 0, 1, 1, 1, 1]


def test_every_saved_document_is_valid():
    paths = sorted((ROOT / "tests/saved").iterdir())
    assert {path.name: run("validate", path).status for path in paths} == {path.name: 0 for path in paths}


def damaged_copies(holder):
    """Damages each value in turn, in place, and mends it again."""
    for key in list(holder) if isinstance(holder, dict) else range(min(len(holder), 1)):
        value = holder[key]
        for holder[key] in ({"x": "y" * 200}, [[]] * 50):
            yield
        if isinstance(holder, dict):
            del holder[key]
            yield
        holder[key] = value
        if isinstance(value, dict | list):
            yield from damaged_copies(value)


@pytest.mark.slow
def test_it_agrees_with_the_reference_validator(save, monkeypatch):
    monkeypatch.setattr(json_stream, "WINDOW_CHARACTERS", 64)
    document = run("kernels", "v6_gfx1201.hsaco", "--format", "json").json
    for _ in damaged_copies(document):
        is_valid = reference_validator("kernels").is_valid(document)
        path = save(json.dumps(document).encode(), "damaged.json")
        assert run("validate", path).status == (0 if is_valid else 1), document
        assert is_valid or run("diff", path, "--between", "gfx1201", "gfx1201").status == 3


def test_a_fault_is_placed(save, window):
    text = json.dumps(run("kernels", "libfat.so", "--format", "json").json, indent=1)
    line = text[: text.rindex('"sgpr_count"')].count("\n") + 1
    broken = '"sgpr_count" oops'.join(text.rsplit('"sgpr_count"', 1))
    assert f"line {line}: " in run("validate", save(broken.encode())).err
    wrong = text.replace('"hidden": false', '"hidden": 0', 1)
    assert "$.kernels[0].args[0].hidden: " in run("validate", save(wrong.encode())).err
