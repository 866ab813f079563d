"""Builds the sources in src/ with LLVM."""

import shutil
import subprocess
from pathlib import Path

from tests.oracle import require

SOURCES = Path(__file__).parent / "src"
HEADERS = Path(__file__).parents[2] / "fixtures" / "src"
GPU = "gfx1030"


def run_tool(name, *arguments, version=22):
    """False if the tool refuses. It is called in its own folder, where it finds the others of its version."""
    program = Path(require(shutil.which(f"clang-{version}"), f"clang-{version}")).resolve().with_name(name)
    require(program.exists(), f"{name}-{version}")
    return subprocess.run([program, *map(str, arguments)], capture_output=True, check=False).returncode == 0


def compile_hip(source, output, options="", version=22):
    """Gives a bundle, unless the options say otherwise."""
    common = f"-x hip -nogpulib -nogpuinc -O2 -w --offload-device-only --offload-arch={GPU}".split()
    arguments = [*common, f"-I{HEADERS}", *options.split(), SOURCES / source, "-o", output]
    assert run_tool("clang", *arguments, version=version), arguments
    return output


def code_object(source, output, options=""):
    return compile_hip(source, output, f"--no-gpu-bundle-output {options}")


def relocatable(source, output, options=""):
    return code_object(source, output, f"-fhip-emit-relocatable -c {options}")
