"""Which files of a container image's layers are left in the end (the OCI specification, layer.md)."""

from collections.abc import Sequence

from softgpu.core.limits import Budget
from softgpu.formats.containers.image_names import OPAQUE_WHITEOUT, WHITEOUT, is_whiteout
from softgpu.formats.containers.tar_entries import BLOCK_BYTES, TarEntry, normal_path
from softgpu.formats.names import keep_name

_FOLDER, _NO_DATA = -1, -2


class Layer:
    """The paths of one layer, and those among them that some image still shows."""

    def __init__(self) -> None:
        # To the number of the entry that has the path's content, or else to _FOLDER or _NO_DATA.
        self.paths: dict[str, int] = {}
        self.visible: set[str] = set()
        # The size of the layer's headers, with the path of every folder above each file written out.
        self.listing_bytes = 0

    def add(self, number: int, entry: TarEntry, budget: Budget) -> None:
        path = keep_name(normal_path(entry.name), budget)
        if not path:
            return
        self.listing_bytes += BLOCK_BYTES + len(path) * path.count("/")
        if entry.kind == "hard_link":
            # The data outlives the name that it is stored under, as after `conda clean`.
            self.paths[path] = self.paths.get(normal_path(entry.link), _NO_DATA)
        elif entry.kind == "folder":
            self.paths[path] = _FOLDER
        elif entry.kind == "device":
            self.paths[path] = _NO_DATA
        else:
            self.paths[path] = number

    def visible_names(self) -> dict[int, list[str]]:
        """From an entry's number to the names that it has in the end. Hard links give it several."""
        names: dict[int, list[str]] = {}
        for path, number in self.paths.items():
            if path in self.visible:
                names.setdefault(number, []).append(path)
        return names


class _Hidden:
    """What the layers above hide of those below: single paths, and all that lies in some folders."""

    def __init__(self) -> None:
        self._paths: set[str] = set()
        self._folders: set[str] = set()

    def add(self, layer: Layer) -> None:
        for path, number in layer.paths.items():
            folder, slash, name = path.rpartition("/")
            if name == OPAQUE_WHITEOUT:
                self._folders.add(folder)
            elif name.startswith(WHITEOUT):
                deleted = folder + slash + name.removeprefix(WHITEOUT)
                self._paths.add(deleted)
                self._folders.add(deleted)
            else:
                self._paths.add(path)
                if number != _FOLDER:
                    self._folders.add(path)

    def __contains__(self, path: str) -> bool:
        if path in self._paths:
            return True
        while path:
            path = path.rpartition("/")[0]
            if path in self._folders:
                return True
        return False


def mark_visible(stacks: Sequence[Sequence[Layer]], budget: Budget) -> None:
    """Each stack is one image, from its lowest layer up."""
    # Images share layers, so a small manifest can stand for a vast listing.
    budget.check_expansion(sum(layer.listing_bytes for stack in stacks for layer in stack))
    for stack in stacks:
        hidden = _Hidden()
        for layer in reversed(stack):
            for path, number in layer.paths.items():
                if number >= 0 and not is_whiteout(path) and path not in hidden:
                    layer.visible.add(path)
            hidden.add(layer)
