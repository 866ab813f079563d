"""The folders in which one Python looks for packages, on each system and in each kind of environment."""

import os
import re
import sys
from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

from softgpu.reading.import_path import ImportPath, stated_path
from softgpu.reading.rooted import entries, small_text

_PYTHON_FOLDER = re.compile(r"python(3\.([0-9]+)t?)")
_WINDOWS_SITE = "Lib/site-packages"
_DEBIAN_SITE = "lib/python3/dist-packages"


class Python(NamedTuple):
    """An installation or a virtual environment. `program` is its interpreter, where one was named."""

    prefix: Path
    program: Path | None = None
    # Set where a variable says so. Otherwise its files tell.
    is_said_to_be_conda: bool = False


def is_venv(prefix: Path) -> bool:
    return os.path.isfile(prefix / "pyvenv.cfg")


def is_conda(prefix: Path) -> bool:
    return os.path.isdir(prefix / "conda-meta")


def is_embedded(prefix: Path) -> bool:
    """Windows' embeddable Python, which ignores the variables and the user's packages."""
    return prefix.name == "python_embeded" or any(path.suffix == "._pth" for path in entries(prefix))


def _venv_settings(prefix: Path) -> dict[str, str]:
    lines = (line.partition("=") for line in small_text(prefix / "pyvenv.cfg").splitlines())
    return {key.strip().lower(): value.strip() for key, _, value in lines}


def _version(python: Python, settings: Mapping[str, str]) -> str:
    """As in `lib/python3.12`. An upgrade leaves the older version's folder behind."""
    folders = filter(None, (_PYTHON_FOLDER.fullmatch(path.name) for path in entries(python.prefix / "lib")))
    present = [found[1] for found in sorted(folders, key=lambda found: int(found[2]), reverse=True)]
    hints = [settings.get("version", ""), settings.get("version_info", "")]
    if python.program:
        hints.append(os.path.basename(os.path.realpath(python.program)))
    # Windows has no such folder, but a python312.dll.
    hints += [path.name.replace("python3", "3.") for path in entries(python.prefix) if path.suffix == ".dll"]
    stated = [found[0] for hint in hints if (found := re.search(r"3\.[0-9]+t?", hint))]
    usable = [version for version in stated if version in present]
    return next(iter(usable or present or stated), "3")


def _site_folders(prefix: Path, version: str) -> list[Path]:
    """Debian and Fedora each change `site` for their own Python, to search /usr/local first."""
    if os.path.isdir(prefix / _DEBIAN_SITE):
        local, shared = (f"{lib}/python{version}/dist-packages" for lib in ("local/lib", "lib"))
        return [prefix / local, prefix / _DEBIAN_SITE, prefix / shared]
    libraries = ("local/lib64", "local/lib", "lib64", "lib")
    if os.path.realpath(prefix / "lib64") == os.path.realpath(prefix / "lib"):
        libraries = ("local/lib64", "local/lib", "lib", "lib64")
    return [*(prefix / lib / f"python{version}/site-packages" for lib in libraries), prefix / _WINDOWS_SITE]


def _user_site(version: str, variables: Mapping[str, str]) -> list[Path]:
    if variables.get("PYTHONNOUSERSITE", "") not in ("", "0"):
        return []
    base = variables.get("PYTHONUSERBASE")
    if sys.platform == "win32":
        base = base or os.path.join(variables.get("APPDATA", ""), "Python")
        return [Path(base, f"Python{version.replace('.', '')}", "site-packages")]
    base = base or os.path.join(variables.get("HOME") or os.path.expanduser("~"), ".local")
    return [Path(base, f"lib/python{version}/site-packages")]


def _sites(python: Python, root: Path, variables: Mapping[str, str]) -> list[Path]:
    """The folders that `site` adds, in its order."""
    settings = _venv_settings(python.prefix)
    version = _version(python, settings)
    own, user = _site_folders(python.prefix, version), _user_site(version, variables)
    if is_embedded(python.prefix):
        return own
    if not is_venv(python.prefix):
        return [*user, *own]
    if settings.get("include-system-site-packages", "true").lower() != "true" or "home" not in settings:
        return own
    home = stated_path(settings["home"], Path(), root)
    if os.path.islink(home):
        # /bin is a link to /usr/bin on most systems.
        home = Path(os.path.realpath(home))
    return [*own, *user, *_site_folders(home.parent if home.name == "bin" else home, version)]


def import_path_of(python: Python, root: Path, variables: Mapping[str, str]) -> ImportPath:
    import_path = ImportPath(root)
    if not os.path.isdir(python.prefix):
        return import_path
    if not is_embedded(python.prefix):
        for folder in filter(None, variables.get("PYTHONPATH", "").split(os.pathsep)):
            import_path.add_folder(Path(folder))
    for site_folder in _sites(python, root, variables):
        import_path.add_site(site_folder)
    return import_path
