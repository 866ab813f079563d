import csv
import importlib
import io
import subprocess
import sys

import pytest
from kaitaistruct import KaitaiStream
from softgpu.generated.amdgpu_code_object import AmdgpuCodeObject

from tests.specs.node import COMPILER, LOADER_SPEC_IDS, ROOT, SPEC_IDS, class_name, generate, run_node

OTHER_TARGETS = [
    "cpp_stl",
    "csharp",
    "go",
    "graphviz",
    "html",
    "java",
    "javascript",
    "lua",
    "nim",
    "perl",
    "php",
    "ruby",
    "rust",
]


@pytest.mark.parametrize("spec_id", SPEC_IDS)
def test_python_module_imports(spec_id):
    assert hasattr(importlib.import_module(f"softgpu.generated.{spec_id}"), class_name(spec_id))


def test_importing_a_parser_loads_no_other():
    program = "import sys, softgpu.generated.gpu_binary; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", program], text=True).split()
    parsers = [name for name in loaded if name.startswith("softgpu.generated.")]
    assert parsers == ["softgpu.generated.gpu_binary"]


def test_every_method_imports_the_parsers_that_it_uses():
    command = [sys.executable, "-m", "ruff", "check", "--isolated", "--select", "F821", ROOT / "generated"]
    result = subprocess.run(command, capture_output=True, text=True)
    assert result.returncode == 0, result.stdout


@pytest.mark.slow
def test_generated_folder_is_what_the_specs_give_with_no_new_warning(tmp_path):
    def contents(folder):
        return {path.name: path.read_text() for path in [*folder.glob("*.py"), *folder.glob("web-ide/*")]}

    result = run_node(COMPILER / "gen.js", "python", tmp_path)
    warned = [line.partition(": warning: ")[0] for line in result.stderr.splitlines() if "warning" in line]
    # One released name serves as a size and as two counts.
    assert warned == ["msgpack_value: /instances/count/id"] * 3
    fresh, committed = contents(tmp_path), contents(ROOT / "generated")
    stale = [name for name in fresh | committed if fresh.get(name) != committed.get(name)]
    assert stale == [], "run `make gen`"


@pytest.mark.slow
@pytest.mark.parametrize("target", OTHER_TARGETS)
def test_target_generates_a_file_for_each_spec(target, tmp_path):
    files = [path for path in generate(target, tmp_path).rglob("*") if path.is_file() and path.stat().st_size]
    spec_ids = LOADER_SPEC_IDS if target in ("go", "rust") else SPEC_IDS
    assert {path.stem.lower().replace("_", "") for path in files} == {i.replace("_", "") for i in spec_ids}


@pytest.mark.slow
def test_unknown_target_is_refused_with_the_list_of_targets(tmp_path):
    result = run_node(COMPILER / "gen.js", "cobol", tmp_path)
    assert result.returncode == 1
    assert sorted(result.stderr.strip().partition("one of ")[2].split(", ")) == sorted(
        [*OTHER_TARGETS, "python", "web-ide"]
    )


def flags_of(machine):
    return AmdgpuCodeObject.AmdgpuFlags(machine, True, KaitaiStream(io.BytesIO()))


def test_spec_agrees_with_the_processor_table():
    """The table may know processors that the spec does not, so that a new GPU needs only a row."""
    with (ROOT / "softgpu/target/processors.csv").open() as file:
        table = {
            int(row["machine"], 0): (row["name"], int(row["generation"])) for row in csv.DictReader(file)
        }
    spec = {
        member.value: (member.name.replace("_", "-"), flags_of(member.value).generation)
        for member in AmdgpuCodeObject.Processors
        if member.value
    }
    assert spec == {machine: table.get(machine) for machine in spec}


def test_unknown_processor_keeps_its_number_and_has_no_generation():
    flags = flags_of(0xFE)
    assert (flags.machine, flags.generation) == (0xFE, 0)
