"""The inventory as packages, and each package as a tree of folders. None of this depends on a device.

A *unit* is what gets a verdict of its own. A *fork* is a set of files or folders, side by side, whose names
differ only in a GPU. A file's *claim* is the GPU that its path says it is for.
"""

import os
import re
from collections.abc import Callable, Iterator, Sequence
from functools import cached_property

from softgpu.analysis.check.gpu_names import GpuName, gpu_name
from softgpu.analysis.check.inventory import File, Inventory
from softgpu.analysis.check.links import with_links_resolved
from softgpu.analysis.check.tensile import names
from softgpu.analysis.check.tensile.libraries import UNKNOWN_LIBRARY, TensileLibrary, user_of
from softgpu.core.errors import LimitExceeded, Location
from softgpu.model.package import Package
from softgpu.model.tree_path import Tree, TreePath

AOTRITON_FOLDER = "aotriton.images"
# The parts of a longer path that lie above these count as one.
_MOST_PARTS = 24
# Each takes about 1 KB. Only the files that bear on a verdict have one, and the folders above those.
_MOST_NODES = 600_000
_TYPED_PART = re.compile(r"[^/\\]+" if os.sep == "\\" else "[^/]+")

# Whether a file or member counts.
FileChoice = Callable[[Location], bool]


def _ancestor(location: Location, levels: int) -> Location:
    """The folder or archive that is this many parts above a file, in the spelling of the file's location."""

    def ends_of_parts(path: str) -> list[int]:
        return [part.end() for part in _TYPED_PART.finditer(path) if part[0] != "."]

    members = list(location.whole_file.path)
    while members:
        member = members.pop()
        ends = ends_of_parts(member.name or "")
        if levels < len(ends):
            folder = member._replace(name=(member.name or "")[: ends[-1 - levels]])
            return Location(location.file, (*members, folder))
        levels -= len(ends)
    ends = ends_of_parts(location.file)
    return Location(location.file[: ends[-1 - levels]] if levels < len(ends) else ".")


class Node:
    """A folder, an archive or a file. It lies `levels` above the file that first led to it."""

    def __init__(self, name: str, location_below: Location, tree: Tree, levels: int = 0) -> None:
        self.name = name
        self.gpu = gpu_name(name)
        self._location_below = location_below
        self._tree = tree
        self._levels = levels
        self.children: dict[str, Node] = {}
        # The children, with those together whose names differ only in a GPU.
        self.forks: list[list[Node]] = []
        # More than one only if a path was read twice.
        self.files: list[File] = []
        self.units: list[Unit] = []
        # The innermost GPU name in its path, within the package.
        self.claim: GpuName | None = None
        self.has_loose_code = False
        self.is_kernel_library = False
        self.is_tensile_folder = False

    @cached_property
    def location(self) -> Location:
        return _ancestor(self._location_below, self._levels) if self._levels else self._location_below

    @cached_property
    def path(self) -> TreePath:
        path = self._tree.path_of(self._location_below)
        for _ in range(self._levels):
            path = path.parent
        return path

    @cached_property
    def tensile_user(self) -> TensileLibrary:
        return user_of(self.path.parts)

    @cached_property
    def tensile_processor(self) -> str | None:
        """For a Tensile code object, the processor in its name."""
        return names.processor_of_code(self.name) if self.files and self.gpu else None

    @property
    def is_gpu_folder(self) -> bool:
        return bool(self.children and self.gpu and self.gpu.selector and self.gpu.is_whole_part)

    def unread_child(self, name: str) -> "Node":
        """What may lie in this folder on disk, although the reading found nothing there."""
        return Node(name, Location(os.path.join(self.location.file, name)), self._tree)

    def walk(self) -> Iterator["Node"]:
        """This node, and all that are below it."""
        pending = [self]
        while pending:
            node = pending.pop()
            yield node
            pending += reversed(node.children.values())

    def settle(self, claim: GpuName | None = None, is_in_library: bool = False) -> None:
        """Works out the claims, forks and kernel libraries below this node, once all files are there."""
        self.claim = claim
        children = self.children.values()
        has_gpu_names = any(child.gpu and child.has_loose_code for child in children)
        # The outermost folder with GPU names is a kernel library. So are the known ones, anywhere.
        self.is_kernel_library = (has_gpu_names and not is_in_library) or self.name == AOTRITON_FOLDER
        forks: dict[str, list[Node]] = {}
        for child in children:
            child.settle(child.gpu or claim, is_in_library or has_gpu_names)
            forks.setdefault(child.gpu.stem if child.gpu else child.name, []).append(child)
        self.forks = list(forks.values())
        self._settle_tensile()

    def _settle_tensile(self) -> None:
        for child in self.children.values():
            if child.tensile_processor and child.has_loose_code:
                self.is_tensile_folder = True
            elif child.is_gpu_folder and child.is_tensile_folder:
                # A subfolder for one GPU is part of the folder above it.
                child.is_tensile_folder = False
                self.is_tensile_folder = True
            elif child.gpu and child.gpu.selector and self.name == "library":
                # A known folder is one even if all its Tensile code is gone.
                self.is_tensile_folder |= self.tensile_user is not UNKNOWN_LIBRARY


class Unit:
    """What gets a verdict of its own: a package, or else the input that some files were found in."""

    def __init__(self, location: Location, tree: Tree, package: Package | None, is_named: bool) -> None:
        self.location = location
        self.path = tree.path_of(location)
        self.package = package
        # True for a package that the user named, which must then hold device code.
        self.is_named = is_named
        self.root = Node(self.path.name, location, tree)
        self.files: list[File] = []
        self.unidentified_damage: list[Location] = []
        # Whether another unit's path differs from this one's only in a GPU's name.
        self.has_alternatives = False

    @property
    def holds_only_packs(self) -> bool:
        return {file.form for file in self.files} == {"pack"}

    def parts_within(self, path: TreePath) -> tuple[str, ...]:
        """An installed package's own path is that of its metadata, which lies beside its files."""
        parts = path.parts
        shared = os.path.commonprefix([parts, self.path.parts])  # noqa: RUF071  Of whole parts.
        return parts[len(shared) :]


class Layout:
    """The units of an inventory, or of `only` some of its files.

    `root` is a tree of the units, in which those whose paths differ only in a GPU are alternatives.
    """

    def __init__(self, inventory: Inventory, only: FileChoice | None = None) -> None:
        is_included = only or (lambda location: True)
        self.inventory = inventory
        self._tree = inventory.tree
        self._inputs = {self._tree.path_of(Location(name)).on_disk: name for name in inventory.inputs}
        self._units: dict[TreePath, Unit] = {}
        self._node_count = 0
        # The runtime's own objects serve no program.
        files = [file for file in inventory.files.values() if file.location not in inventory.runtimes]
        self.files = [file for file in with_links_resolved(files, inventory) if is_included(file.location)]
        hidden = [location for location in inventory.unidentified_damage if is_included(location.whole_file)]
        self.may_hide_kpack = bool(hidden) or any(file.may_be_kpack for file in self.files)
        # The files on disk that have more than spare code, or may have, perhaps in a package that they hold.
        self.inputs_with_code = {location.file for location in hidden} | {
            file.location.file for file in self.files if file.is_host or "loose" in file.groups
        }

        self._add_files()
        for location in hidden:
            self._unit(location, self._package_of(location)).unidentified_damage.append(location)
        for package in inventory.packages:
            if self._is_named_package(package) and is_included(package.location):
                self._unit(package.location, package)
        self.units = list(self._units.values())
        self.root = self._tree_of_units()

    def is_named(self, path: TreePath) -> bool:
        """Whether this is an input itself, and not something that was found in one."""
        return not path.is_packed and self._input_above(path) is None

    def _input_above(self, path: TreePath) -> str | None:
        """The innermost named folder around a file on disk. None if the file was named."""
        if path.on_disk in self._inputs:
            return None
        for length in reversed(range(len(path.on_disk))):
            if path.on_disk[:length] in self._inputs:
                return self._inputs[path.on_disk[:length]]
        return None

    def _is_named_package(self, package: Package) -> bool:
        return self.is_named(self._tree.path_of(package.location))

    def _package_of(self, location: Location) -> Package | None:
        """An archive without a name is a folder, unless the user named it."""
        for package in self.inventory.packages.containing(location):
            if package.name or self._is_named_package(package):
                return package
        return None

    def _add_files(self) -> None:
        """Loose code that was copied into an installed package's folder belongs to that package."""
        owners = {file: self._package_of(file.location) for file in self.files}
        installed = {
            str(_library_folder(file.path)): package
            for file, package in owners.items()
            if package and package.is_installed
        }
        for file, package in owners.items():
            if package is None and installed and (file.form != "other" or file.catalogue):
                package = installed.get(str(_library_folder(file.path)))
            self._add_file(file, self._unit(file.location, package))

    def _add_file(self, file: File, unit: Unit) -> None:
        unit.files.append(file)
        way = self._descend(unit.root, unit.parts_within(file.path), file.location)
        way[-1].files.append(file)
        if file.form in ("object", "bundle", "pack"):
            for node in way:
                node.has_loose_code = True

    def _descend(self, top: Node, parts: Sequence[str], location: Location) -> list[Node]:
        """The nodes on the way down to a file or package, which are made if need be."""
        if len(parts) > _MOST_PARTS:
            parts = ["/".join(parts[: 1 - _MOST_PARTS]), *parts[1 - _MOST_PARTS :]]
        way = [top]
        for depth, part in enumerate(parts, 1):
            children = way[-1].children
            if part not in children:
                children[part] = Node(part, location, self._tree, levels=len(parts) - depth)
                self._node_count += 1
            way.append(children[part])
        if self._node_count > _MOST_NODES:
            message = f"the device code lies in over {_MOST_NODES:,} files and folders; check fewer at a time"
            raise LimitExceeded(message, location)
        return way

    def _unit(self, location: Location, package: Package | None) -> Unit:
        if package:
            place = package.location
        else:
            place = Location(self._input_above(self._tree.path_of(location)) or location.file)
        path = self._tree.path_of(place)
        if path not in self._units:
            self._units[path] = Unit(
                place, self._tree, package, is_named=package is not None and self.is_named(path)
            )
        return self._units[path]

    def _tree_of_units(self) -> Node:
        root = Node("", Location("."), self._tree)
        for unit in self.units:
            unit.root.settle()
            self._descend(root, unit.path.parts, unit.location)[-1].units.append(unit)
        root.settle()
        _mark_alternatives(root, is_alternative=False)
        return root


def _mark_alternatives(node: Node, is_alternative: bool) -> None:
    for unit in node.units:
        unit.has_alternatives = is_alternative
    for fork in node.forks:
        for child in fork:
            _mark_alternatives(child, is_alternative or len(fork) > 1)


def _library_folder(file: TreePath) -> TreePath:
    """The folder of a file. A subfolder for one GPU counts as the folder that holds it."""
    folder = file.parent
    gpu = gpu_name(folder.name)
    return folder.parent if gpu and gpu.is_whole_part else folder
