"""tar archives, among them the parts of deb and conda packages, and saved container images."""

from collections.abc import Iterator
from functools import cache, partial
from itertools import count
from typing import NamedTuple

from softgpu.core.errors import Error, Step, Truncated
from softgpu.core.limits import Budget
from softgpu.core.region import Region
from softgpu.core.stream import ByteStream
from softgpu.formats.containers.container import Detail, Item, Link, Member, Remark
from softgpu.formats.containers.image import SavedImages
from softgpu.formats.containers.image_names import OUTSIDE_IMAGE, is_part_of_image, suggests_image
from softgpu.formats.containers.streams import file_member, hard_link_member
from softgpu.formats.containers.tar_entries import TarEntry, entries, normal_path
from softgpu.formats.names import keep_name
from softgpu.model.package import Archive


class _StoredFile(NamedTuple):
    """`number` counts all the entries of the archive."""

    number: int
    step: Step


class _HardLinks:
    """A link follows its file, whose bytes have gone by. A second pass gets them, if they are asked for."""

    def __init__(self, stream: ByteStream, budget: Budget) -> None:
        self._budget = budget
        self._files: dict[str, _StoredFile] = {}
        self._links: dict[_StoredFile, list[Step]] = {}
        self._second_pass = enumerate(entries(stream.again(), budget))

    def add_file(self, path: str, file: _StoredFile) -> None:
        self._files[keep_name(normal_path(path), self._budget)] = file

    def has_file(self, path: str) -> bool:
        return normal_path(path) in self._files

    def add_link(self, link: TarEntry, step: Step) -> None:
        file = self._files[normal_path(link.link)]
        self._links.setdefault(file, []).append(step)
        self.add_file(link.name, file)

    def members(self) -> Iterator[Member]:
        for file in sorted(self._links):
            open_file = cache(partial(self._read_again, file))
            for step in self._links[file]:
                yield hard_link_member(step, file.step, open_file, self._budget)

    def _read_again(self, file: _StoredFile) -> Region:
        for number, entry in self._second_pass:
            if number == file.number and isinstance(entry, TarEntry) and entry.data is not None:
                return ByteStream.of(entry.data).spool(self._budget.depth)
        raise Truncated("the file that this hard link stands for cannot be read")


def members(stream: ByteStream, budget: Budget) -> Iterator[Item]:
    """The files in order, and then the hard links to them."""
    yield Detail(Archive("tar"))
    indexes, hard_links = count(), _HardLinks(stream, budget)
    images: SavedImages | None = None
    has_remarked = False
    for number, entry in enumerate(entries(stream, budget)):
        if isinstance(entry, Error):
            yield entry
        elif entry.kind == "hard_link" and hard_links.has_file(entry.link):
            hard_links.add_link(entry, Step("member", entry.name, next(indexes)))
        elif entry.is_link:
            yield Link(Step("member", entry.name, next(indexes)), entry.symbolic_target)
        elif entry.data is not None:
            if images is None and suggests_image(entry.name, entry.data):
                # The manifest may come last, and any layer may delete from any other.
                images = SavedImages(budget)
                yield from images.survey(entries(stream.again(), budget))
            if images and images.is_layer(entry.name):
                yield from images.layer_members(entry.name, entry.data, indexes)
                continue
            if not has_remarked and is_part_of_image(entry.name):
                has_remarked = True
                yield Remark(OUTSIDE_IMAGE)
            step = Step("member", entry.name, next(indexes))
            hard_links.add_file(entry.name, _StoredFile(number, step))
            yield file_member(step, entry.data)
    yield from hard_links.members()
