"""Which Python environment is meant, and its packages. Nothing there is imported or run.

docs/environments.md gives the rules.
"""

import os
import re
import sys
from collections.abc import Iterator, Mapping
from pathlib import Path

from softgpu.model.environment import PythonEnvironment
from softgpu.reading.import_path import stated_path
from softgpu.reading.python_modules import PythonModules
from softgpu.reading.python_sites import Python, import_path_of, is_conda, is_embedded, is_venv
from softgpu.reading.rooted import entries, small_text

_LOCAL_ENVIRONMENTS = (".venv", "venv", "python_embeded")
_PYTHON_PROGRAM = re.compile(r"(?i)pythonw?(?:3(?:\.[0-9]+t?)?)?(?:\.exe)?")
# pip starts a script through sh if the path is long or has spaces, and uv if the venv may be moved.
_SCRIPT = re.compile(
    r"#!\s?(?:/bin/sh\n'''exec' [\"']?)?"
    r"(?:\S*/env (?:-S )?|(?P<folder>/.*/)|(?P<beside>\$\(dirname .*/'))(?P<name>python[0-9.t]*)(?![\w/-])"
)
_PYTHON_IN_PREFIX = ("bin/python", "bin/python3", "Scripts/python.exe", "python.exe")
# Not all of the prefix: conda's base also holds the other environments, and a cache of packages.
_CONDA_FOLDERS = ("conda-meta", "bin", "lib", "Lib", "Library")


def candidate_environments(root: Path, variables: Mapping[str, str]) -> Iterator[PythonEnvironment]:
    """The environments that a user who names none may mean, the likeliest first."""
    if active := variables.get("VIRTUAL_ENV"):
        yield _environment(Python(prefix=Path(active)), "VIRTUAL_ENV", root, variables)
        return
    seen = set()
    for python, origin in _candidates(variables):
        if os.path.isdir(python.prefix) and os.path.realpath(python.prefix) not in seen:
            seen.add(os.path.realpath(python.prefix))
            environment = _environment(python, origin, root, variables)
            if environment.import_path or python.is_said_to_be_conda:
                yield environment


def named_environment(path: str, root: Path, variables: Mapping[str, str]) -> PythonEnvironment | None:
    """The environment that a folder is, or that a Python or a script runs in. None for any other path."""
    if os.path.isdir(path):
        folder = Path(path)
        is_environment = is_venv(folder) or is_conda(folder) or is_embedded(folder)
        return _environment(Python(prefix=folder), "named", root, variables) if is_environment else None
    file = path if os.path.lexists(path) else find_program(path, variables)
    program = _interpreter(Path(file), root, variables) if file else None
    if program is None:
        return None
    environment = _environment(_python_of(program, variables), "named", root, variables)
    return environment if environment.import_path else None


def find_program(name: str, variables: Mapping[str, str]) -> str | None:
    """Where a bare name is on PATH. The current folder is not searched, as it would be on Windows."""
    return next(_programs(name, variables), None)


def _programs(name: str, variables: Mapping[str, str]) -> Iterator[str]:
    if os.path.basename(name) != name:
        return
    for folder in filter(None, variables.get("PATH", "").split(os.pathsep)):
        for path in (os.path.join(folder, name), os.path.join(folder, f"{name}.exe")):
            if os.path.isfile(path) and os.access(path, os.X_OK):
                yield path


def _interpreter(file: Path, root: Path, variables: Mapping[str, str]) -> Path | None:
    """The file itself if it is a Python, or the Python that runs it if it is a script."""
    if _PYTHON_PROGRAM.fullmatch(file.name):
        return file
    if not (script := _SCRIPT.match(small_text(file, most=1024))):
        return None
    if script["folder"]:
        return stated_path(script["folder"] + script["name"], Path(), root)
    if script["beside"]:
        return Path(os.path.realpath(file)).with_name(script["name"])
    found = find_program(script["name"], variables)
    return Path(found) if found else None


def _candidates(variables: Mapping[str, str]) -> Iterator[tuple[Python, str]]:
    for name in _LOCAL_ENVIRONMENTS:
        yield Python(prefix=Path(name)), "in the current folder"
    if not _is_for_tools(Path(sys.prefix)):
        yield Python(prefix=Path(sys.prefix), program=Path(sys.executable)), "this tool's own Python"
    if conda := variables.get("CONDA_PREFIX"):
        yield Python(prefix=Path(conda), is_said_to_be_conda=True), "CONDA_PREFIX"
    for name in ("python", "python3"):
        for program in _programs(name, variables):
            python = _python_of(Path(program), variables)
            # uvx puts the tool's environment first on PATH.
            if not _is_for_tools(python.prefix):
                yield python, f"the {name} on PATH"
                return


def _is_for_tools(prefix: Path) -> bool:
    """Whether pipx or uv made the environment for one tool. uvx keeps its own in uv's cache."""
    has_receipt = any(os.path.exists(prefix / name) for name in ("pipx_metadata.json", "uv-receipt.toml"))
    return has_receipt or bool(re.fullmatch(r"pipx|(?:archive|environments)-v[0-9]+", prefix.parent.name))


def _python_of(program: Path, variables: Mapping[str, str]) -> Python:
    """A venv's interpreter is a link to its base's, so the link's own place is looked at first."""
    for folder in (program.parent, Path(os.path.normpath(program.parent / os.pardir))):
        if is_venv(folder):
            return Python(prefix=folder, program=program)
    if program.parent.name == "shims":
        return Python(prefix=_pyenv_prefix(program.parent.parent, variables), program=program)
    folder = Path(os.path.realpath(program)).parent
    return Python(prefix=folder.parent if folder.name == "bin" else folder, program=program)


def _pyenv_prefix(pyenv: Path, variables: Mapping[str, str]) -> Path:
    """The installation that a shim of pyenv would start."""
    here = Path.cwd()
    files = [*(folder / ".python-version" for folder in (here, *here.parents)), pyenv / "version"]
    choices = " ".join([variables.get("PYENV_VERSION", ""), *map(small_text, files)]).replace(":", " ")
    chosen = next(iter(choices.split()), "system")
    # "3.12" stands for the latest 3.12.
    installed = [path for path in entries(pyenv / "versions") if f"{path.name}.".startswith(f"{chosen}.")]
    return max(installed, key=lambda path: (len(path.name), path.name), default=Path("/usr"))


def _environment(python: Python, origin: str, root: Path, variables: Mapping[str, str]) -> PythonEnvironment:
    import_path = import_path_of(python, root, variables)
    modules = PythonModules(import_path)
    beside = []
    if python.is_said_to_be_conda or is_conda(python.prefix):
        beside = [path for path in entries(python.prefix) if path.name in _CONDA_FOLDERS]
    programs = filter(os.path.isfile, (python.prefix / name for name in _PYTHON_IN_PREFIX))
    program = python.program or next(programs, None)
    return PythonEnvironment(
        path=str(python.prefix),
        origin=origin,
        import_path=tuple(map(str, import_path.folders)),
        modules={name: tuple(map(str, paths)) for name, paths in modules.by_name.items()},
        # A folder with no packages is read as it is, which also tells of one that is absent.
        parts=tuple(map(str, modules.parts(beside) or [python.prefix])),
        hidden=tuple(map(str, modules.hidden)),
        python=str(program) if program else None,
    )
