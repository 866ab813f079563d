"""The installed package, away from the checkout."""

import os
import shutil
import subprocess
import sys
import sysconfig
import zipfile

import pytest

from tests.support import FIXTURES, ROOT

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def wheel(tmp_path_factory):
    """`build` makes the sdist, and the wheel from it."""
    folder = tmp_path_factory.mktemp("package")
    ignored = shutil.ignore_patterns(".*", "build", "dist", "node_modules", "*.egg-info", "__pycache__")
    shutil.copytree(ROOT, folder / "source", ignore=ignored)
    command = [sys.executable, "-m", "build", "--no-isolation", "--outdir", folder, folder / "source"]
    subprocess.run(command, check=True, capture_output=True, cwd=folder)
    return next(folder.glob("*.whl"))


def test_the_wheel_has_the_specs_and_no_top_level_but_the_package(wheel):
    with zipfile.ZipFile(wheel) as archive:
        names = set(archive.namelist())
    assert {"softgpu/py.typed", *(f"softgpu/ksy/{path.name}" for path in ROOT.glob("ksy/*.ksy"))} <= names
    sources = (path for path in ROOT.glob("softgpu/**/*.*") if path.suffix != ".pyc")
    assert {path.relative_to(ROOT).as_posix() for path in sources} - names == set()
    assert {name.split("/")[0] for name in names if ".dist-info" not in name} == {"softgpu"}


@pytest.mark.parametrize("arguments", [["inspect"], ["report", "-o", "-"]])
def test_the_wheel_runs_without_the_checkout(wheel, tmp_path, arguments):
    shutil.unpack_archive(wheel, tmp_path, "zip")
    # -S keeps the editable install out, and the path brings the dependencies back in.
    environment = os.environ | {"PYTHONPATH": sysconfig.get_path("platlib")}
    command = [sys.executable, "-S", "-m", "softgpu", *arguments, FIXTURES["libmixed.so"]]
    assert (
        b"libmixed.so"
        in subprocess.run(command, cwd=tmp_path, env=environment, check=True, capture_output=True).stdout
    )
