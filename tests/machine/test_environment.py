"""Python environments and ROCm installations. CPython itself is the oracle for the import path."""

import json
import os
import subprocess
import sys
import venv
from pathlib import Path

import pytest

from softgpu.reading.environment import candidate_environments, find_program, named_environment
from softgpu.reading.rocm_installations import find_rocm, rocm_at
from softgpu.reading.rooted import THIS_MACHINE, below

SITE = "lib/python{}.{}/site-packages".format(*sys.version_info)
ASK_CPYTHON = """
import importlib.util, json, sys
def origin(name):
    spec = importlib.util.find_spec(name)
    return spec and (list(spec.submodule_search_locations or []) or [spec.origin])
print(json.dumps({"path": sys.path, "modules": {name: origin(name) for name in sys.argv[1:]}}))
"""


def write(folder, files):
    """`files` maps names to texts, or lists the names of empty files."""
    for name, text in (files if isinstance(files, dict) else dict.fromkeys(files, "")).items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)
    return folder


def named(path, **variables):
    return named_environment(str(path), THIS_MACHINE, {"HOME": os.devnull} | variables)


def files_read(environment, folder):
    parts = map(Path, environment.parts)
    found = [file for part in parts for file in (part, *part.rglob("*")) if file.suffix == ".so"]
    return sorted(str(file.relative_to(folder)) for file in found)


@pytest.mark.parametrize("with_system", [False, True])
@pytest.mark.parametrize(
    "variables",
    [{}, {"PYTHONNOUSERSITE": "1"}, {"PYTHONUSERBASE": "{}/base"}, {"PYTHONPATH": "{0}/first:{0}/absent"}],
    ids=["plain", "no_user_site", "user_base", "pythonpath"],
)
def test_the_path_and_the_modules_are_cpythons(tmp_path, with_system, variables):
    venv.create(tmp_path / "env", symlinks=True, system_site_packages=with_system)
    user_site = f"home/.local/{SITE}"
    write(tmp_path, [f"{folder}/both/__init__.py" for folder in (f"env/{SITE}", user_site, "first", "src")])
    write(tmp_path, [f"{folder}/space/{folder[0]}.py" for folder in (f"env/{SITE}", user_site, "src")])
    write(tmp_path, [f"{user_site}/mine.py", f"base/{SITE}/mine.py", "chained/far.py", "late/x", "deep/x"])
    write(
        tmp_path,
        {
            f"env/{SITE}/b.pth": f"# {tmp_path}/first\n\n{tmp_path}/src \nabsent\n{tmp_path}/src\n",
            f"env/{SITE}/a.pth": "../../../../late\r\n",
            f"env/{SITE}/c.pth": f'import site; site.addsitedir("{tmp_path}/chained")\n',
            "chained/d.pth": "../deep\n",
            "src/unread.pth": "../first\n",
        },
    )
    variables = {name: value.format(tmp_path) for name, value in variables.items()}
    variables["HOME"] = str(tmp_path / "home")
    python, names = tmp_path / "env/bin/python", ["both", "space", "mine", "far"]
    output = subprocess.check_output([python, "-P", "-c", ASK_CPYTHON, *names], env=variables)
    real = json.loads(output)

    environment = named(python, **variables)
    standard_library = Path(os.__file__).parent
    is_standard = {str(standard_library), str(standard_library / "lib-dynload")}.__contains__
    assert list(environment.import_path) == [
        p for p in real["path"] if os.path.isdir(p) and not is_standard(p)
    ]
    assert {name: list(environment.modules.get(name, [])) or None for name in names} == real["modules"]


def test_the_base_python_has_cpythons_sites(tmp_path):
    python, variables = os.path.realpath(sys.executable), {"HOME": str(tmp_path)}
    write(tmp_path, [f".local/{SITE}/mine.py"])
    real = json.loads(subprocess.check_output([python, "-P", "-c", ASK_CPYTHON], env=variables))
    sites = [path for path in real["path"] if path.endswith("-packages")]
    assert [path for path in named(python, **variables).import_path if path.endswith("-packages")] == sites


def test_what_is_hidden_is_not_read(tmp_path):
    shared = ["torch/__init__.py", "torch/k.so", "torch.libs/libx.so", "plugins/rocm/__init__.py"]
    write(tmp_path / "conda" / SITE, [*shared, "torch-1.dist-info/RECORD", "plugins/rocm/p.so", "only/o.so"])
    write(tmp_path / "conda", ["conda-meta/history", "lib/libown.so", "pkgs/cache.so", "envs/b/lib/other.so"])
    (tmp_path / "conda/lib/python3.1").symlink_to(Path(SITE).parent.name)
    write(tmp_path / ".local" / SITE, [*shared, "torch-2.dist-info/RECORD"])
    environment = named(tmp_path / "conda", HOME=str(tmp_path))
    assert files_read(environment, tmp_path) == [
        f".local/{SITE}/torch.libs/libx.so",
        f".local/{SITE}/torch/k.so",
        "conda/lib/libown.so",
        f"conda/{SITE}/only/o.so",
    ]
    assert str(tmp_path / "conda" / SITE / "torch-1.dist-info") in environment.hidden


def test_the_folder_of_an_older_python_is_left_out(tmp_path):
    write(tmp_path, [f"lib/python3.{minor}/site-packages/k.so" for minor in (9, 12, 13)])
    write(tmp_path, {"pyvenv.cfg": "version_info = 3.12.4\ninclude-system-site-packages = false"})
    assert files_read(named(tmp_path), tmp_path) == ["lib/python3.12/site-packages/k.so"]


@pytest.mark.parametrize(
    "finder",
    [
        "MAPPING: dict[str, str] = {{'ext': '{}/project/ext'}}",
        "MAPPING = {{'ext': '{}/project/ext'}}",
        "F.install()\nF.map_module('ext', '{}/project/ext/__init__.py')",
        "install('ext', {{'ext'}}, '{}/project/ext', ['ninja'], False)",
    ],
    ids=["setuptools", "older_setuptools", "editables", "meson_python"],
)
def test_an_editable_finder_is_read_and_not_run(tmp_path, finder):
    write(tmp_path, ["env/pyvenv.cfg", "project/ext/__init__.py", "project/ext/k.so", "project/build/old.so"])
    source = f"open('{tmp_path}/ran', 'w')\n" + finder.format(tmp_path)
    write(tmp_path / "env" / SITE, {"e.pth": "import _editable_ext; pass", "_editable_ext.py": source})
    environment = named(tmp_path / "env")
    assert files_read(environment, tmp_path) == ["project/ext/k.so"]
    assert "ext" in environment.modules and not (tmp_path / "ran").exists()


def test_this_projects_own_finder_or_folder_is_found():
    import softgpu

    found = named(sys.executable, PYTHONPATH=os.environ.get("PYTHONPATH", "")).modules["softgpu"]
    assert any(os.path.samefile(path, softgpu.__path__[0]) for path in found)


def test_of_a_checkout_on_the_path_only_the_packages_are_read(tmp_path):
    write(tmp_path / "project", ["setup.py", "ext/__init__.py", "ext/lib/k.so", "top.so", "build/old.so"])
    write(tmp_path / "project", [".venv/lib/other.so", "data/deep/other.so"])
    write(tmp_path, {"env/pyvenv.cfg": "", f"env/{SITE}/e.pth": str(tmp_path / "project")})
    assert files_read(named(tmp_path / "env"), tmp_path) == ["project/ext/lib/k.so", "project/top.so"]
    write(tmp_path / "project", ["space/core.py", "space/ops/lib/k.so"])
    assert "project/space/ops/lib/k.so" in files_read(named(tmp_path / "env"), tmp_path)


def test_a_stray_setup_script_does_not_make_the_site_a_checkout(tmp_path):
    write(tmp_path, ["pyvenv.cfg", f"{SITE}/setup.py", f"{SITE}/acme/ops/lib/k.so", f"{SITE}/acme.libs/a.so"])
    assert len(files_read(named(tmp_path), tmp_path)) == 2


@pytest.mark.parametrize("finder", ["MAPPING = {", "\0", "(" * 10_000, "MAPPING = {'ext': '\\0'}"])
def test_damaged_files_add_nothing(tmp_path, finder):
    lines = "import __editable___x\n\0\n/\0/x\n" + "x" * 10_000
    write(tmp_path, {"pyvenv.cfg": "home = /\0", f"{SITE}/e.pth": lines, f"{SITE}/__editable___x.py": finder})
    os.mkfifo(tmp_path / SITE / "pipe.pth")
    for root in (THIS_MACHINE, tmp_path):
        environment = named_environment(str(tmp_path), root, {"HOME": os.devnull})
        assert environment.parts == (str(tmp_path / SITE),)


def test_the_order_of_the_candidates(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name in (".venv", "venv", "conda", "other", "cache/archive-v0/tool"):
        write(tmp_path / name, ["pyvenv.cfg", f"{SITE}/a.py", "bin/python"])
        (tmp_path / name / "bin/python").chmod(0o755)
    write(tmp_path, ["python_embeded/Lib/site-packages/a.py"])
    path = f"{tmp_path}/cache/archive-v0/tool/bin:{tmp_path}/other/bin"
    variables = {"CONDA_PREFIX": "conda", "PATH": path, "HOME": os.devnull}

    def candidates(**more):
        return [each.path for each in candidate_environments(THIS_MACHINE, variables | more)]

    local, later = [".venv", "venv", "python_embeded"], ["conda", f"{tmp_path}/other"]
    assert candidates() == [*local, sys.prefix, *later]
    assert candidates(VIRTUAL_ENV="venv") == ["venv"]
    for tool in ("cache/archive-v0/tool", "pipx/venvs/tool"):
        write(tmp_path, [f"pipx/venvs/tool/{name}" for name in ("pipx_metadata.json", f"{SITE}/a.py")])
        monkeypatch.setattr(sys, "prefix", str(tmp_path / tool))
        assert candidates() == [*local, *later]


def test_a_python_is_named_by_its_folder_its_path_or_its_name(tmp_path):
    venv.create(tmp_path / "env", symlinks=True)
    on_path = {"PATH": str(tmp_path / "env/bin")}
    found = [named(path, **on_path) for path in (tmp_path / "env", tmp_path / "env/bin/python3", "python")]
    assert {environment.parts for environment in found} == {(str(tmp_path / "env" / SITE),)}
    assert [named(path, **on_path) for path in (tmp_path, tmp_path / "env/pyvenv.cfg", "ollama")] == [
        None
    ] * 3
    assert [find_program(name, on_path) for name in ("absent", "activate", "../bin/python")] == [None] * 3


@pytest.mark.parametrize(
    "start",
    [
        "#!{}/bin/python3 -s\n",
        "#!/usr/bin/env python3\r\n",
        '#!/bin/sh\n\'\'\'exec\' "{}/bin/python" "$0" "$@"\n',
        '#!/bin/sh\n\'\'\'exec\' "$(dirname -- "$(realpath -- "$0")")"/\'python3\' "$0" "$@"\n',
    ],
    ids=["plain", "env", "through_sh", "movable"],
)
def test_a_script_names_the_python_that_runs_it(tmp_path, start):
    prefix = tmp_path / "env"
    venv.create(prefix, symlinks=True)
    write(prefix, {"bin/serve": start.format(prefix), "bin/shell": "#!/bin/sh\npython3 x"})
    (prefix / "bin/serve").chmod(0o755)
    assert named("serve", PATH=str(prefix / "bin")).path == str(prefix)
    assert named(prefix / "bin/shell", PATH=str(prefix / "bin")) is None


def test_a_shim_of_pyenv_stands_for_the_chosen_version(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write(tmp_path, [f"versions/{name}/{SITE}/a.py" for name in ("3.12.9", "3.12.10", "3.13.0")])
    write(tmp_path, {"shims/python": "", "version": "3.13.0\n", ".python-version": "3.12\n"})
    assert named(tmp_path / "shims/python").path == str(tmp_path / "versions/3.12.10")
    assert named(tmp_path / "shims/python", PYENV_VERSION="3.13.0").path == str(tmp_path / "versions/3.13.0")


def test_no_link_leads_out_of_the_root(tmp_path):
    for name, target in {"absolute": "/usr/lib", "climbing": "../../../etc", "loop": "/loop"}.items():
        (tmp_path / name).symlink_to(target)
    assert below(tmp_path, "/absolute/../bin") == tmp_path / "usr/bin"
    assert below(tmp_path, "/climbing/passwd") == tmp_path / "etc/passwd"
    assert not os.path.lexists(below(tmp_path, "/loop/x"))


def test_the_order_of_the_rocm_installations(tmp_path):
    def found(**variables):
        rocm = find_rocm(tmp_path, variables)
        return [os.path.relpath(part, tmp_path) for part in rocm.parts], rocm.release and str(rocm.release)

    assert find_rocm(tmp_path, {}) is None
    write(tmp_path / "usr/lib64", ["libamdhip64.so.6.4.1", "libz.so.1", "rocblas/library/x.dat"])
    assert found(ROCM_PATH="/usr") == (["usr/lib64/libamdhip64.so.6.4.1", "usr/lib64/rocblas"], None)
    write(tmp_path, {f"opt/rocm-{each}/.info/version": each for each in ("6.4.1", "7.2.0", "7.10.0")})
    assert found() == (["opt/rocm-7.10.0"], "7.10")
    (tmp_path / "opt/rocm").symlink_to("/opt/rocm-6.4.1")
    assert found() == (["opt/rocm-6.4.1"], "6.4")
    (tmp_path / "hollow").mkdir()
    assert found(HIP_PATH=str(tmp_path / "hollow")) == found()
    assert found(ROCM_PATH="absent", HIP_PATH=str(tmp_path / "opt/rocm-7.2.0")) == (["opt/rocm-7.2.0"], "7.2")


def test_of_releases_side_by_side_the_linked_one_is_in_use(tmp_path):
    rocm = tmp_path / "opt/rocm"
    for release in ("7.9", "7.11", "7.13"):
        write(rocm / f"core-{release}", {".info/version": release, "lib/libamdhip64.so.7": ""})
    assert rocm_at(rocm, "named").parts == (str(rocm / "core-7.13"),)
    (rocm / "core").symlink_to("core-7.9")
    assert rocm_at(rocm, "named").release == (7, 9)
    (tmp_path / "etc/alternatives").mkdir(parents=True)
    (tmp_path / "etc/alternatives/lib").symlink_to("/opt/rocm/core-7.11/lib")
    (rocm / "lib").symlink_to("/etc/alternatives/lib")
    assert find_rocm(tmp_path, {}).library_folders == (str(rocm / "core-7.11/lib"),)
    assert rocm_at(tmp_path, "named") is None
