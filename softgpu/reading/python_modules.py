"""What `import` finds on a path, and what an earlier module of the same name hides."""

import os
import re
from collections.abc import Iterable, Sequence
from pathlib import Path

from softgpu.reading.import_path import ImportPath
from softgpu.reading.rooted import entries

_EXTENSIONS = (".so", ".pyd")
_MODULE_FILES = (".py", ".pyc", *_EXTENSIONS)
_METADATA = (".dist-info", ".egg-info")
_PROJECT_FILES = ("pyproject.toml", "setup.py", ".git")
_SITE_NAMES = ("site-packages", "dist-packages")
_BUILD_OUTPUT = ("build", "dist")
# Namespace packages nest two or three deep. The limit ends a loop of links.
_DEEPEST_NAMESPACE = 8


class PythonModules:
    """The top-level modules of an import path."""

    def __init__(self, import_path: ImportPath) -> None:
        self.hidden: list[Path] = []
        self._roots: list[Path] = []
        found: list[Path] = []
        for folder in import_path.folders:
            if _is_checkout(folder):
                packages = list(filter(_is_package_of_project, entries(folder)))
                found += packages
                self._roots += packages
            else:
                found += entries(folder)
                self._roots.append(folder)
        self._distributions = {(path.parent, _distribution(path)) for path in found if _is_metadata(path)}
        visible = self._visible(found, depth=0)
        self.by_name = {name: paths for name, paths in visible.items() if name.isidentifier()}
        for name, path in import_path.editables.items():
            self._add_editable(name, path)

    def parts(self, beside: Iterable[Path] = ()) -> list[Path]:
        """The fewest paths that hold every visible module and the folders `beside`, and nothing hidden."""
        roots = dict.fromkeys([*beside, *self._roots])
        hidden = set(self.hidden)
        holders = {folder for path in hidden for folder in path.parents}
        outermost = [path for path in roots if not any(folder in roots for folder in path.parents)]
        return [part for path in outermost for part in _without(path, hidden, holders)]

    def _visible(self, found: Sequence[Path], depth: int) -> dict[str, list[Path]]:
        """A module or a regular package hides the later ones of its name. Namespace packages add up."""
        visible: dict[str, list[Path]] = {}
        for path in found:
            earlier = visible.setdefault(_import_name(path), [])
            if any(other.parent != path.parent and not self._is_namespace(other) for other in earlier):
                self.hidden.append(path)
            else:
                earlier.append(path)
        for paths in visible.values():
            portions = [path for path in paths if len(paths) > 1 and self._is_namespace(path)]
            if len(portions) > 1 and depth < _DEEPEST_NAMESPACE:
                self._visible([path for portion in portions for path in entries(portion)], depth + 1)
        return visible

    def _is_namespace(self, path: Path) -> bool:
        """A folder that is named after its distribution belongs to that alone, `__init__` or not."""
        if not (path.name.isidentifier() and os.path.isdir(path)):
            return False
        return not _is_regular_package(path) and (path.parent, path.name.lower()) not in self._distributions

    def _add_editable(self, name: str, path: Path) -> None:
        """Finders are asked after the path. They name a module's file without its suffix."""
        files = [path] if os.path.exists(path) else _module_files(path)
        if any(map(_is_regular_package, self.by_name.get(name, []))):
            self.hidden += [file for file in files if file not in self.by_name[name]]
        elif files:
            self.by_name.setdefault(name.partition(".")[0], []).extend(files)
            self._roots += files


def _is_metadata(path: Path) -> bool:
    return path.name.endswith(_METADATA)


def _distribution(metadata: Path) -> str:
    return re.sub(r"[_.]+", "_", metadata.stem.partition("-")[0].lower())


def _import_name(path: Path) -> str:
    """What is not a module keeps a name that is no identifier, so it hides only its like."""
    if _is_metadata(path):
        return f"{_distribution(path)}.dist-info"
    if path.name.endswith(_MODULE_FILES):
        return path.name.partition(".")[0]
    return path.name


def _module_files(stem: Path) -> list[Path]:
    return [path for path in entries(stem.parent) if _import_name(path) == stem.name]


def _is_regular_package(path: Path) -> bool:
    return os.path.isfile(path / "__init__.py") or any(map(os.path.isfile, _module_files(path / "__init__")))


def _is_checkout(folder: Path) -> bool:
    """Careless wheels leave a setup.py in the site, which is still no checkout."""
    return folder.name not in _SITE_NAMES and any(os.path.exists(folder / name) for name in _PROJECT_FILES)


def _is_package_of_project(path: Path) -> bool:
    """A checkout also holds build folders, data and environments, which nobody imports."""
    if _is_metadata(path) or path.name.endswith(_EXTENSIONS):
        return True
    if not path.name.isidentifier() or path.name in _BUILD_OUTPUT:
        return False
    inside = entries(path)
    return any(each.name.endswith(_MODULE_FILES) or _is_regular_package(each) for each in inside)


def _without(path: Path, hidden: set[Path], holders: set[Path]) -> list[Path]:
    if path in hidden:
        return []
    if path not in holders:
        return [path]
    # conda's lib/python3.1 is a link to lib/python3.12, which would bring the hidden files back.
    inside = [each for each in entries(path) if not _is_alias(each)]
    return [part for each in inside for part in _without(each, hidden, holders)]


def _is_alias(path: Path) -> bool:
    return os.path.islink(path) and os.path.isdir(path) and os.sep not in os.readlink(path)
