"""Runs each folder's expected.jsonl. The README beside it gives the facts behind the answers.

A line is run from its folder as `softgpu-ksy WORDS... --format json`, with no variables but PATH and its
`env`, where `$PWD` is the folder. Its other keys must hold: `status` (one of), `verdict` (one of), `targets`
(images for each), `kernels` (sorted names), `row` (keys of the first kernel), `mentions` and `absent`
(strings in the output).
"""

import json
import os
from collections import Counter
from pathlib import Path
from unittest import mock

import pytest

from tests.support import run

FOLDER = Path(os.environ.get("CASES", Path(__file__).parent))
CASES = [
    pytest.param(path.parent, case, id=f"{path.parent.name}-{case['case']}")
    for path in sorted(FOLDER.glob("*/expected.jsonl"))
    for case in map(json.loads, path.read_text().splitlines())
]


def images_by_target(document):
    if document["command"] == "ls":
        return {total["id"]: total["images"] for total in document["targets"]}
    return Counter(image["target"]["id"] for image in document["images"] if image["target"])


def kernel_names(document):
    holders = document["images"] if document["command"] == "inspect" else [document]
    return sorted(kernel["name"] for holder in holders for kernel in holder["kernels"] or ())


@pytest.mark.parametrize(("folder", "case"), CASES)
def test_case(folder, case, monkeypatch):
    monkeypatch.chdir(folder)
    variables = {name: value.replace("$PWD", str(folder)) for name, value in case.get("env", {}).items()}
    with mock.patch.dict(os.environ, {"PATH": os.environ["PATH"], **variables}, clear=True):
        result = run(*case["words"], "--format", "json", as_typed=True)
    assert result.status in case["status"], result.err
    document = result.json if result.out else None
    if "verdict" in case:
        verdicts = [case["verdict"]] if isinstance(case["verdict"], str) else case["verdict"]
        assert document["results"][0]["verdict"] in verdicts
    if "targets" in case:
        assert images_by_target(document) == case["targets"]
    if "kernels" in case:
        assert kernel_names(document) == case["kernels"]
    if "row" in case:
        assert {key: document["kernels"][0][key] for key in case["row"]} == case["row"]
    assert [text for text in case.get("mentions", ()) if text not in result.out] == []
    assert [text for text in case.get("absent", ()) if text in result.out] == []
