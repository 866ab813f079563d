"""What a library needs in its Tensile folder, on one device."""

import os
from collections.abc import Iterator
from functools import cached_property

from softgpu.analysis.check.demands import Gap
from softgpu.analysis.check.inventory import FileSystem
from softgpu.analysis.check.layout import Node
from softgpu.analysis.check.links import UNREAD_LINK
from softgpu.analysis.check.tensile import names
from softgpu.analysis.check.tensile.libraries import UNKNOWN_LIBRARY, TensileLibrary
from softgpu.analysis.sizes import target_order
from softgpu.target.identity import Target


def flaw_in(catalogue: Node) -> Gap | None:
    """Why a file that has the name of a catalogue is none."""
    for file in catalogue.files:
        if file.form == "link":
            return Gap(catalogue.location, cause="unread", reason=UNREAD_LINK)
        if file.catalogue and file.catalogue.kind == "placeholder":
            reason = "it is no catalogue: it is empty, or a Git LFS pointer"
            return Gap(catalogue.location, cause="unusable", reason=reason)
    return None


def _code_names(folder: Node, processor: str) -> list[str]:
    return [child.name for child in folder.children.values() if child.tensile_processor == processor]


def _has_code(folder: Node) -> bool:
    return any(child.tensile_processor for child in folder.children.values())


def _holds_what_its_name_says(code: Node) -> bool:
    for file in code.files:
        for candidate in file.candidates("loose"):
            if candidate.selected_by and candidate.selected_by.processor == code.tensile_processor:
                return True
    return False


def _parts_listed_in(catalogue: Node) -> set[str]:
    return {part for file in catalogue.files if file.catalogue for part in file.catalogue.parts}


def _is_blank(part: Node) -> bool:
    return any(file.catalogue and file.catalogue.kind == "blank" for file in part.files)


class TensileFolder:
    """A Tensile folder, as its library sees it on one device.

    `top` is the folder, such as rocblas/library. The library reads only `opened`, which is `top` or the
    device's subfolder in it. Catalogue and code must both be there.
    """

    def __init__(
        self,
        top: Node,
        library: TensileLibrary,
        device: Target,
        file_system: FileSystem,
        is_redirect: bool,
    ) -> None:
        """`is_redirect` says that the library's variable names this folder."""
        self.top = top
        self._library = library
        self._device = device
        self._processor = device.processor
        self._file_system = file_system
        tries_subfolders = self._library.tries_subfolder_of_variable or not is_redirect
        self.opened = (self._subfolder() if tries_subfolders else None) or top

    def _subfolder_names(self) -> list[str]:
        """The most specific first."""
        found = []
        if xnack := self._device.stated.get("xnack"):
            found.append(f"{self._processor}-xnack{xnack}")
        if self._device.kind == "overlay":
            found.append(f"{self._processor}v0")
        return [*found, self._processor]

    def _subfolder(self) -> Node | None:
        """A library takes whatever has the name, even an empty folder."""
        for name in self._subfolder_names():
            if "xnack" in name and not self._library.tries_xnack_subfolder:
                continue
            folder = self.top.children.get(name)
            if self._library is UNKNOWN_LIBRARY:
                # With no library's name in the path, the subfolder may be there for another purpose.
                if folder and (_has_code(folder) or self._main_catalogue(folder, self._processor)):
                    return folder
            elif folder := folder or self._unseen_on_disk(name):
                return folder
        return None

    def _unseen_on_disk(self, name: str) -> Node | None:
        """A reading tells nothing of a folder that holds no code."""
        if self.top.path.is_packed:
            return None
        folder = self.top.unread_child(name)
        return None if self._file_system.size_of(folder.location.file) is None else folder

    def _catalogue(self, folder: Node, stem: str) -> Node | None:
        for suffix in self._library.catalogue_suffixes:
            if catalogue := folder.children.get(stem + suffix):
                return catalogue
        return None

    def _main_catalogue(self, folder: Node, processor: str) -> Node | None:
        """The first that exists is the one that is opened."""
        for stem in names.main_stems(processor):
            if catalogue := self._catalogue(folder, stem):
                return catalogue
        return None

    @cached_property
    def lazy_catalogue(self) -> Node | None:
        return self._catalogue(self.opened, names.LAZY_PREFIX + self._processor)

    @property
    def is_xnack_subfolder(self) -> bool:
        return self.opened is not self.top and "xnack" in self.opened.name

    def passes_over(self, child: Node) -> bool:
        """Whether a file or subfolder of `top` is Tensile code that the library never opens."""
        if child.is_gpu_folder:
            return child is not self.opened and _has_code(child)
        return child.tensile_processor is not None and self.opened is not self.top

    def _served_processors(self) -> tuple[str, ...]:
        """Those that have code and a main catalogue."""
        subfolders = [child for child in self.top.children.values() if child.is_gpu_folder]
        served = set()
        for folder in (self.top, *subfolders):
            for code in folder.children.values():
                processor = code.tensile_processor
                if processor and _holds_what_its_name_says(code) and self._main_catalogue(folder, processor):
                    served.add(processor)
        return tuple(sorted(served, key=target_order))

    @cached_property
    def fatal_gap(self) -> Gap | None:
        """What keeps the library from starting, and so all of the folder's code from the device."""
        if not _code_names(self.opened, self._processor):
            gap: Gap | None = self._why_no_code()
        elif catalogue := self._main_catalogue(self.opened, self._processor):
            gap = flaw_in(catalogue)
        else:
            gap = self._no_catalogue(self.opened)
        return gap and gap.stopping("library")

    def _no_catalogue(self, folder: Node) -> Gap:
        lazy = f"{names.LAZY_PREFIX}{self._processor}.dat"
        reason = f"it has code for {self._processor}, but not the catalogue {lazy} that lists it"
        return Gap(folder.location, cause="unusable", reason=reason, has=self._served_processors())

    def _why_no_code(self) -> Gap:
        processor, place = self._processor, self.opened.location
        if self.opened is not self.top:
            if self._is_unread_link(self.opened):
                return Gap(
                    place, cause="unread", reason="it is a link, whose files were not read under this name"
                )
            if _code_names(self.top, processor):
                reason = f"it has no code for {processor}, and is read in place of the folder above it"
                return Gap(place, cause="unusable", reason=reason)
        for name in self._subfolder_names():
            other = self.top.children.get(name)
            if other and _code_names(other, processor):
                if not self._main_catalogue(other, processor):
                    return self._no_catalogue(other)
                reason = f"the code for {processor} is in a subfolder that is not read"
                return Gap(place, cause="unusable", reason=reason)
        reason = f"no Tensile code object is named for {processor}"
        return Gap(place, cause="absent", reason=reason, has=self._served_processors())

    def _is_unread_link(self, subfolder: Node) -> bool:
        if subfolder.children or subfolder.path.is_packed:
            return False
        real_path = self._file_system.real_path
        return real_path(subfolder.location.file) != os.path.join(
            real_path(self.top.location.file), subfolder.name
        )

    def lazy_gaps(self, is_split: bool) -> list[Gap]:
        """What a lazy catalogue leads to and the folder lacks. The library starts all the same.

        If the folder `is_split` into a package for each GPU, the parts that all GPUs share lie in another.
        """
        if self.lazy_catalogue is None:
            return []
        return [gap.stopping("operations") for gap in self._gaps_below(self.lazy_catalogue, is_split)]

    def _gaps_below(self, catalogue: Node, is_split: bool) -> Iterator[Gap]:
        code = _code_names(self.opened, self._processor)
        helpers = [name for name in code if name.startswith(names.HELPERS_PREFIX)]
        # `SolutionAdapter::initializeLazyLoading` opens these by name, and with no other suffix.
        if not any(name.endswith(".hsaco") for name in helpers):
            yield self._lack(f"it lacks the helper kernels, {names.HELPERS_PREFIX}{self._processor}.hsaco")

        listed = _parts_listed_in(catalogue)
        present = self._parts(listed)
        yield from self._faulty_parts(present, code)
        lost = [part for part in listed - present.keys() if self._is_own(part) or not is_split]
        if lost:
            yield self._lack(
                f"it lacks {len(lost):,} of the parts that {catalogue.name} lists, such as {min(lost)}"
            )
        elif code == helpers and not present:
            yield self._lack(f"it has nothing for {self._processor} but the helper kernels")

    def _lack(self, reason: str) -> Gap:
        return Gap(self.opened.location, cause="unusable", reason=reason)

    def _is_own(self, part: str) -> bool:
        """The other parts, such as TensileLibrary_Type_SS_fallback, are shared by all GPUs."""
        return part.endswith(f"_{self._processor}") and part not in names.main_stems(self._processor)

    def _parts(self, listed: set[str]) -> dict[str, Node]:
        """The device's parts in the folder, by their names without the suffix."""
        parts = {}
        for name, child in self.opened.children.items():
            part = name.partition(".")[0]
            is_part = name.startswith(names.PART_PREFIX) and name.endswith(names.CATALOGUE_SUFFIXES)
            if is_part and (part in listed or self._is_own(part)):
                parts[part] = child
        return parts

    def _faulty_parts(self, parts: dict[str, Node], code_names: list[str]) -> Iterator[Gap]:
        """A part that lists kernels has code of its name (`PlaceholderLibrary`)."""
        code = set(map(names.stem_of_code, code_names))
        for name, part in parts.items():
            has_code = name in code or f"{name}_{self._processor}" in code
            if not has_code and not _is_blank(part):
                reason = "there is no .co or .hsaco file with the code that it lists"
                yield Gap(part.location, cause="unusable", reason=reason)
            elif flaw := flaw_in(part):
                yield flaw
