"""`doctor` against real runs on the mock GPU, with Debian's HIP, rocBLAS and hipBLASLt.

The program is tests/runtime's gemm.c, linked with the library that it uses.
"""

import os
import subprocess
from unittest import mock

import pytest

import softgpu
from tests.runtime.hip import MockMachine
from tests.runtime.installed import CHOSEN, SOURCES, chosen_runtime

pytestmark = pytest.mark.slow
# Only the newest runtime has the BLAS libraries. In CI, which has the pinned one, nothing may skip.
__test__ = CHOSEN != "pinned"


@pytest.fixture
def runtime():
    return chosen_runtime()


def linked_program(runtime, library, folder):
    """Gives the program, and the SONAME of its library."""
    file = min(runtime.libraries.glob(f"lib{library}.so.*"))
    options = ["-rdynamic", "-Wl,--no-as-needed,--allow-shlib-undefined", file, runtime.hip]
    subprocess.run(["gcc", SOURCES / "gemm.c", "-o", folder / "gemm", *options], check=True)
    return folder / "gemm", file.name


def multiplies(machine, program, library, soname):
    process = machine.run(program, library, soname, 1024)
    return process.returncode == 0 and "@kernel" in process.stdout


@pytest.mark.parametrize(
    ("library", "gpu", "works"),
    [
        ("rocblas", "gfx1100", True),
        ("rocblas", "gfx1103", False),
        ("hipblaslt", "gfx1102", True),
        ("hipblaslt", "gfx1030", False),
    ],
)
def test_a_gpu_that_the_libraries_have_or_lack(runtime, tmp_path, library, gpu, works):
    program, soname = linked_program(runtime, library, tmp_path)
    with mock.patch.dict(os.environ, clear=True):
        result = softgpu.doctor(program, devices=gpu, root=runtime.libraries.parent / "root")
    assert (multiplies(MockMachine(gpu), program, library, soname), result.ok) == (works, works)
    assert (result.is_settled, result.problems, result.runtime.release) == (True, (), runtime.release)


@pytest.mark.parametrize("removed", ["librocblas", "libhsa-runtime64", "libroctx64"])
def test_a_library_that_was_removed(runtime, tmp_path, removed):
    program, soname = linked_program(runtime, "rocblas", tmp_path)
    (libraries := tmp_path / "libraries").mkdir()
    for file in runtime.libraries.iterdir():
        if not file.name.startswith(removed):
            (libraries / file.name).symlink_to(file)
    machine = MockMachine("gfx1100", variables={"LD_LIBRARY_PATH": str(libraries)})
    (machine.root / "dev/dri").mkdir(parents=True)
    for name in ("kfd", "dri/renderD128"):
        (machine.root / "dev" / name).touch()
    with mock.patch.dict(os.environ, {"LD_LIBRARY_PATH": str(libraries)}, clear=True):
        result = softgpu.doctor(program, root=machine.root)
    (problem,) = result.problems
    assert (result.ok, problem.code, removed in problem.message) == (False, "library-missing", True)
    assert (
        f"error while loading shared libraries: {removed}"
        in machine.run(program, "rocblas", soname, 64).stderr
    )
