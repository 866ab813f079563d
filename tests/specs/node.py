"""Where the specs are, and how to run the compiler and its JavaScript output."""

import os
import shutil
import subprocess
from functools import cache
from pathlib import Path

import yaml

from tests.oracle import require

HERE = Path(__file__).parent
ROOT = HERE.parent.parent
COMPILER = ROOT / "ksy/compiler"
SPEC_IDS = sorted(path.stem for path in (ROOT / "ksy").glob("*.ksy"))
# These compile in Go and Rust too.
LOADER_SPEC_IDS = [
    "amdgpu_generation",
    "amdgpu_kernel_descriptor",
    "ccob_header",
    "hsa_code_object",
    "offload_bundle_header",
]
FIXTURES = {path.name: path for path in sorted(ROOT.glob("fixtures/*/*")) if path.parent.name != "src"}


@cache
def load_spec(spec_id):
    return yaml.safe_load((ROOT / f"ksy/{spec_id}.ksy").read_text())


def types_of(spec_id):
    """The spec's own type and the nested ones, by name."""
    spec = load_spec(spec_id)
    return {spec_id: spec} | spec.get("types", {})


def imports_of(spec_id):
    return set(load_spec(spec_id)["meta"].get("imports", []))


def fields_of(spec_id):
    for type_name, body in types_of(spec_id).items():
        for field in body.get("seq", []):
            yield f"{type_name}.{field['id']}", field
        for name, field in body.get("instances", {}).items():
            yield f"{type_name}.{name}", field


def type_names(field):
    kind = field.get("type", "")
    kinds = kind["cases"].values() if isinstance(kind, dict) else [kind]
    return [kind.partition("(")[0] for kind in kinds]


def expressions_of(field):
    keys = ("value", "pos", "size", "if", "type", "valid", "repeat-expr", "repeat-until")
    return " ".join(str(field[key]) for key in keys if key in field)


def class_name(type_name):
    return "".join(word.capitalize() for word in type_name.split("_"))


def run_node(*arguments, modules=(), **options):
    node = require(shutil.which("node"), "Node.js")
    require((COMPILER / "node_modules/fzstd").is_dir(), "the packages that `make gen` installs")
    search_path = os.pathsep.join(map(str, [*modules, COMPILER / "node_modules"]))
    options = {"capture_output": True, "text": True, "timeout": 120} | options
    return subprocess.run(
        [node, *map(str, arguments)], env=os.environ | {"NODE_PATH": search_path}, **options
    )


def generate(target, folder, *options):
    result = run_node(COMPILER / "gen.js", target, folder, *options)
    assert result.returncode == 0, result.stderr
    return folder
