"""The ROCm that is installed outside Python's packages. docs/environments.md gives the order."""

import os
import re
from collections.abc import Mapping
from pathlib import Path

from softgpu.model.environment import RocmInstallation
from softgpu.model.rocm import HIP_RUNTIME, LIBRARIES, library_name, parse_release
from softgpu.reading.rooted import SYSTEM_LIBRARIES, THIS_MACHINE, below, entries, small_text

_VERSION_FILE = ".info/version"


def find_rocm(root: Path, variables: Mapping[str, str]) -> RocmInstallation | None:
    """The installation that a variable names, else the one in /opt, else the distribution's."""
    for variable in ("ROCM_PATH", "ROCM_HOME", "HIP_PATH"):
        folder = variables.get(variable, "")
        # Distributions set it to /usr, of which only ROCm's files are to be read.
        if os.path.isdir(folder) and os.path.realpath(folder) not in ("/", "/usr"):
            installation = _installation(Path(folder), variable, root)
            # Old guides set HIP_PATH to /opt/rocm/hip, which now holds nothing.
            has_libraries = any(library_name(path.name) in LIBRARIES for path in entries(Path(folder)))
            if installation.library_folders or installation.release or has_libraries:
                return installation
    if os.path.isdir(default := below(root, "/opt/rocm")):
        return _installation(default, "the default place", root)
    if versioned := _newest(below(root, "/opt"), "rocm"):
        return _installation(versioned, "the newest in /opt", root)
    return _system_rocm(root)


def rocm_at(path: str | Path, origin: str, root: Path = THIS_MACHINE) -> RocmInstallation | None:
    """None if the folder has neither ROCm's version file nor a release in a `core-X.Y` folder."""
    if os.path.isfile(_release_in_use(Path(path), root) / _VERSION_FILE):
        return _installation(Path(path), origin, root)
    return None


def _installation(folder: Path, origin: str, root: Path) -> RocmInstallation:
    in_use = _release_in_use(folder, root)
    # On Windows the libraries lie beside the programs.
    has_dlls = any(path.suffix.lower() == ".dll" for path in entries(in_use / "bin"))
    library_folders = [in_use / name for name in (["bin"] if has_dlls else ["lib", "lib64"])]
    return RocmInstallation(
        path=str(folder),
        origin=origin,
        parts=(str(in_use),),
        library_folders=tuple(str(path) for path in library_folders if os.path.isdir(path)),
        release=parse_release(small_text(in_use / _VERSION_FILE)),
    )


def _release_in_use(folder: Path, root: Path) -> Path:
    """TheRock's packages put releases side by side as `core-X.Y`, with links to the one in use."""
    newest = _newest(folder, "core")
    if newest is None:
        return folder
    for linked in (_followed(folder / "lib", root).parent, _followed(folder / "core", root)):
        if linked.name.startswith("core-") and os.path.isdir(folder / linked.name):
            return folder / linked.name
    return folder if os.path.isfile(folder / _VERSION_FILE) else newest


def _followed(path: Path, root: Path) -> Path:
    """The links may pass through /etc/alternatives, which for a path inside the root is the root's."""
    path, root = path.absolute(), root.absolute()
    if path.is_relative_to(root):
        path = below(root, Path("/", path.relative_to(root)))
    return Path(os.path.realpath(path))


def _newest(folder: Path, stem: str) -> Path | None:
    """The subfolder `STEM-X.Y` with the highest version."""
    versions = {}
    for path in entries(folder):
        found = re.fullmatch(rf"{stem}-([0-9]+(?:\.[0-9]+)+)", path.name)
        if found and os.path.isdir(path):
            versions[tuple(map(int, found[1].split(".")))] = path
    return versions[max(versions)] if versions else None


def _system_rocm(root: Path) -> RocmInstallation | None:
    """Debian, Fedora and Gentoo put ROCm's libraries, and their folders of kernels, among all others."""
    for name in SYSTEM_LIBRARIES:
        folder = below(root, name)
        ours = [path for path in entries(folder) if (library_name(path.name) or path.name) in LIBRARIES]
        if any(library_name(path.name) == HIP_RUNTIME for path in ours):
            return RocmInstallation(
                path=str(folder),
                origin="the system's libraries",
                parts=tuple(str(path) for path in ours if not path.is_symlink()),
                library_folders=(str(folder),),
                release=None,
            )
    return None
