"""A Python's `sys.path`, as CPython's `site` would build it. `.pth` files and finders are read, never run."""

import ast
import os
import re
import warnings
from collections.abc import Iterator
from pathlib import Path

from softgpu.reading.rooted import NOWHERE, below, entries, small_text

# How uv and others chain one environment to another.
_ADDED_SITE = re.compile(r"""addsitedir\(r?["']([^"']+)["']\)""")
_FINDER = re.compile(r"\bimport\s+(\w*editable\w*)")


class ImportPath:
    """The folders that `import` searches, and the modules that editable installs supply after them."""

    def __init__(self, root: Path) -> None:
        self.folders: list[Path] = []
        # Each editable module's dotted name, and its file or folder.
        self.editables: dict[str, Path] = {}
        self._root = root
        self._known_folders: set[str] = set()
        self._known_sites: set[str] = set()

    def add_folder(self, folder: Path) -> None:
        """Each once, though lib64 may be a link to lib."""
        if os.path.isdir(folder) and os.path.realpath(folder) not in self._known_folders:
            self._known_folders.add(os.path.realpath(folder))
            self.folders.append(folder)

    def add_site(self, folder: Path) -> None:
        """A folder whose `.pth` files count."""
        if not os.path.isdir(folder) or os.path.realpath(folder) in self._known_sites:
            return
        self._known_sites.add(os.path.realpath(folder))
        self.add_folder(folder)
        for file in entries(folder):
            if file.suffix == ".pth" and not file.name.startswith("."):
                for line in dict.fromkeys(small_text(file).splitlines()):
                    self._add_line(line.rstrip(), folder)

    def _add_line(self, line: str, site: Path) -> None:
        if line.startswith(("import ", "import\t")):
            for path in _ADDED_SITE.findall(line):
                self.add_site(stated_path(path, site, self._root))
            if finder := _FINDER.search(line):
                for name, path in _editable_modules(small_text(site / f"{finder[1]}.py")):
                    self.editables.setdefault(name, stated_path(path, site, self._root))
        elif line and not line.startswith("#"):
            self.add_folder(stated_path(line, site, self._root))


def stated_path(text: str, base: Path, root: Path) -> Path:
    """A path from an environment's own files. An absolute one is taken below the root, if it is there."""
    if "\0" in text or not text.strip():
        return NOWHERE
    if os.path.isabs(text) and os.path.exists(rooted := below(root, text)):
        return rooted
    return Path(os.path.normpath(base / text))


def _editable_modules(source: str) -> Iterator[tuple[str, str]]:
    """The names and paths that a finder's last lines state as constants."""
    try:
        with warnings.catch_warnings(action="ignore"):
            statements = ast.parse(source).body
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return
    for statement in statements:
        match statement:
            # setuptools
            case ast.Assign(targets=[ast.Name("MAPPING")]) | ast.AnnAssign(target=ast.Name("MAPPING")):
                yield from _constant_items(statement.value)
            # The `editables` package, for Hatch and PDM
            case ast.Expr(
                ast.Call(ast.Attribute(attr="map_module"), [ast.Constant(str(name)), ast.Constant(str(path))])
            ):
                yield name, re.sub(r"[/\\]__init__\.py$", "", path)
            # meson-python, whose binaries stay in the build folder
            case ast.Expr(
                ast.Call(
                    ast.Name("install"), [ast.Constant(str(name)), ast.Set(), ast.Constant(str(path)), *_]
                )
            ):
                yield name, path


def _constant_items(mapping: ast.expr | None) -> Iterator[tuple[str, str]]:
    if isinstance(mapping, ast.Dict):
        for item in zip(mapping.keys, mapping.values, strict=True):
            match item:
                case ast.Constant(str(name)), ast.Constant(str(path)):
                    yield name, path
