"""A symbolic link to a file that was read stands for that file, on disk and in an archive alike."""

from collections.abc import Iterator, Mapping
from copy import copy

from softgpu.analysis.check.inventory import File, FileSystem, Inventory
from softgpu.analysis.check.tensile.catalogues import Catalogue
from softgpu.analysis.check.tensile.names import is_catalogue
from softgpu.core.errors import Location
from softgpu.model.tree_path import root_above, way_down

UNREAD_LINK = "it is a link to nothing that was read; --follow-links reads one that leaves the inputs"
# As many as Linux follows.
_LONGEST_CHAIN = 40


def with_links_resolved(files: list[File], inventory: Inventory) -> list[File]:
    """The same files, with what each link leads to in its place. The other links stay links."""
    on_disk = [file for file in files if not file.location.path]
    packed = [file for file in files if file.location.path]
    resolved = dict(_resolve_on_disk(on_disk, inventory)) | dict(_resolve_in_archives(packed))
    return [resolved.get(file, file) for file in files]


def _can_be_linked(file: File) -> bool:
    return file.form not in ("link", "other") or file.catalogue is not None


def _under_the_name_of(link: File, target: File) -> File:
    file = copy(target)
    file.location = link.location
    return file


def _resolve_on_disk(files: list[File], inventory: Inventory) -> Iterator[tuple[File, File]]:
    links = [file for file in files if file.form == "link"]
    if not links:
        return
    real_path, size_of = inventory.file_system.real_path, inventory.file_system.size_of
    inputs = {real_path(name): name for name in inventory.inputs}
    read = {real_path(file.location.file): file for file in files if _can_be_linked(file)}
    for link in links:
        target = real_path(link.location.file)
        if target in read:
            yield link, _under_the_name_of(link, read[target])
        elif is_catalogue(link.path.name) and _was_read(target, inputs, inventory.file_system):
            # It was read under a name that says nothing, as in a store of files by their hashes.
            file = File(link.location, inventory.tree)
            file.catalogue = Catalogue(kind="ordinary" if size_of(target) else "placeholder")
            yield link, file


def _was_read(real_path: str, inputs: Mapping[str, str], file_system: FileSystem) -> bool:
    """Whether the reading came to a file. `inputs` has each input as it was typed, by its real path."""
    root = root_above(real_path, inputs)
    if root is None:
        return False
    way = way_down(real_path, root, inputs[root])
    is_excluded = any(file_system.is_excluded(Location(path)) for path in way)
    return not is_excluded and file_system.size_of(real_path) is not None


def _resolve_in_archives(files: list[File]) -> Iterator[tuple[File, File]]:
    """Names are compared within one archive. An absolute target counts from its root."""
    links = [file for file in files if file.link_target]
    if not links:
        return
    by_path = {str(file.path): file for file in files}
    next_file = {link: by_path.get(str(link.path.beside(link.link_target or ""))) for link in links}
    for link in links:
        target: File | None = link
        for _ in range(_LONGEST_CHAIN):
            if target in next_file:
                target = next_file[target]
        if target and _can_be_linked(target):
            yield link, _under_the_name_of(link, target)
