"""Which Tensile folder a host library opens, and what it misses there."""

import os
import posixpath
import re
from collections import defaultdict

from softgpu.analysis.check.demands import Gap
from softgpu.analysis.check.inventory import File
from softgpu.analysis.check.layout import Layout, Node, Unit
from softgpu.analysis.check.tensile import names
from softgpu.analysis.check.tensile.folder import TensileFolder, flaw_in
from softgpu.analysis.check.tensile.libraries import (
    LIBRARIES,
    UNKNOWN_LIBRARY,
    TensileLibrary,
    without_version,
)
from softgpu.core.errors import Location
from softgpu.model.tree_path import TreePath
from softgpu.target.identity import Target

# rocBLAS knows its own file by "rocblas." in the name. A copy that auditwheel has renamed falls back on the
# path that it was built with, or on the variable that its package sets.
_RENAMED = re.compile(r"-[0-9a-f]{8}\.so")
# Real inputs have one folder at a place, or one for each GPU.
_MOST_FOLDERS = 128


def _usual_folder(host: Location, library: TensileLibrary) -> Location:
    """NAME/library beside a host library, spelt as `--exclude` would see it."""
    folder = f"{library.name}/library"
    if not host.path:
        return Location(os.path.join(os.path.dirname(host.file), folder))
    *outer, member = host.path
    sibling = member._replace(name=posixpath.join(posixpath.dirname(member.name or ""), folder))
    return Location(host.file, (*outer, sibling))


def _may_be_for(folder: Node, library: TensileLibrary) -> bool:
    return folder.tensile_user in (library, UNKNOWN_LIBRARY)


class TensileFolders:
    """The Tensile folders among the inputs, by the places where they are installed."""

    def __init__(self, layout: Layout) -> None:
        self._tree = layout.inventory.tree
        self._file_system = layout.inventory.file_system
        self._redirects = layout.inventory.redirects
        self._units: dict[Node, Unit] = {}
        self._at: dict[TreePath, list[Node]] = defaultdict(list)
        self._of_library: dict[TensileLibrary, list[Node]] = defaultdict(list)
        self._in_unit: dict[Unit, list[Node]] = defaultdict(list)
        self._named: list[Node] = []
        self._mappings: dict[TreePath, Node] = {}
        self._on_devices: dict[tuple[Node, Target], TensileFolder] = {}
        for unit in layout.units:
            for node in unit.root.walk():
                if node.is_tensile_folder:
                    self._add(node, unit, layout.is_named(node.path))
                elif names.is_mapping(node.name):
                    self._mappings[node.path.installed] = node

    def _add(self, folder: Node, unit: Unit, is_named: bool) -> None:
        self._units[folder] = unit
        self._in_unit[unit].append(folder)
        self._of_library[folder.tensile_user].append(folder)
        if is_named:
            self._named.append(folder)
        places = {folder.path.installed}
        if not folder.path.is_packed:
            places.add(self._tree.real_path_of(folder.location))
        for place in places | {
            place.with_inner_parts(without_version(place.inner_parts)) for place in places
        }:
            self._at[place].append(folder)

    def _folders_at(self, place: TreePath) -> list[Node]:
        if place in self._at or place.is_packed:
            return self._at.get(place, [])
        return self._at.get(self._tree.without_links(place), [])

    def _redirect_of(self, library: TensileLibrary) -> list[Node]:
        """The folders that the library's variable leads to."""
        path = self._redirects.get(library.name)
        if path is None:
            return []
        return self._folders_at(self._tree.path_of(Location(os.path.abspath(path))))

    def is_bypassed(self, folder: Node) -> bool:
        """Whether its library's variable leads to another folder."""
        redirect = self._redirect_of(folder.tensile_user)
        return bool(redirect) and folder not in redirect

    def on_device(self, folder: Node, device: Target) -> TensileFolder:
        if (folder, device) not in self._on_devices:
            library = self._library_of(folder)
            is_redirect = folder in self._redirect_of(library)
            self._on_devices[folder, device] = TensileFolder(
                folder, library, device, self._file_system, is_redirect
            )
        return self._on_devices[folder, device]

    def opens_xnack_subfolder(self, unit: Unit, device: Target) -> bool:
        folders = (self.on_device(node, device) for node in self._in_unit[unit])
        return any(folder.is_xnack_subfolder for folder in folders)

    def _library_of(self, folder: Node) -> TensileLibrary:
        """A variable tells whose folder it is, where the path does not."""
        if folder.tensile_user is UNKNOWN_LIBRARY:
            for library in LIBRARIES.values():
                if folder in self._redirect_of(library):
                    return library
        return folder.tensile_user

    def _found_by(self, host: File, library: TensileLibrary) -> list[Node]:
        if library.name in self._redirects:
            return self._redirect_of(library)
        for place in self._tree.places_of(host.location):
            for relative in library.search_paths:
                found = self._folders_at(place.beside(relative))
                if found and _may_be_for(found[0], library):
                    return found
        # The library's variable can lead to any folder, so one that the user names counts wherever it lies.
        if named := [folder for folder in self._named if _may_be_for(folder, library)]:
            return named
        return self._of_library[library] if _RENAMED.search(host.path.name) else []

    def gap_of(self, host: File, unit: Unit, device: Target) -> Gap | None:
        """What a host library misses, beyond the gaps that its folder reports for itself."""
        library = host.tensile_user
        if library is None or self._file_system.is_excluded(_usual_folder(host.location, library)):
            return None
        found = self._found_by(host, library)[:_MOST_FOLDERS]
        if not found:
            return self._no_folder(host, library)
        folders = [self.on_device(folder, device) for folder in found]
        if all(self._lacks_unnoticed(folder, unit) for folder in folders):
            reason = f"its Tensile folder has nothing for {device.processor}"
            return Gap(host.location, cause="absent", reason=reason, stops="library")
        working = [folder for folder in folders if folder.lazy_catalogue and not folder.fatal_gap]
        if host.opens_tensile_mapping and working:
            return self._mapping_gap(working[0].opened, library, device)
        return None

    def _lacks_unnoticed(self, folder: TensileFolder, hosts_unit: Unit) -> bool:
        """A package for another GPU is not required, so nothing else would report what its folder lacks."""
        unit = self._units[folder.top]
        if unit is hosts_unit or not unit.has_alternatives:
            return False
        return folder.fatal_gap is not None and folder.fatal_gap.cause == "absent"

    def _no_folder(self, host: File, library: TensileLibrary) -> Gap:
        if library.name in self._redirects:
            place = f"where {library.variable} leads"
        else:
            place = f"in {library.name}/library beside it"
        reason = (
            f"no Tensile files were found {place}; "
            f"name their folder as an input, or accept that with --exclude '*/{library.name}/*'"
        )
        return Gap(host.location, cause="unread", reason=reason)

    def _mapping_gap(self, opened: Node, library: TensileLibrary, device: Target) -> Gap | None:
        """The mapping lies beside the main catalogue, though perhaps in another package."""
        wanted = names.mapping_names(device.processor)
        for name in wanted:
            if mapping := self._mappings.get(opened.path.installed.below(name)):
                flaw = flaw_in(mapping)
                return flaw and flaw.stopping("operations")
        reason = f"it lacks {wanted[0]}, which {library.title} needs to choose an algorithm by its index"
        return Gap(opened.location, cause="unusable", reason=reason, stops="operations")
