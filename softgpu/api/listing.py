"""Completes kernel rows with what a worker cannot know, for every question that works on them."""

from collections.abc import Callable, Iterator
from functools import cached_property
from typing import NamedTuple, Self

from softgpu.analysis.kernels import triton
from softgpu.analysis.kernels.occupancy import Launch
from softgpu.analysis.kernels.rows import KernelRow, launched, rows_of
from softgpu.analysis.sizes import sorted_targets
from softgpu.api.collectors import Collector
from softgpu.api.demangling import Demangling
from softgpu.api.files import source_name
from softgpu.api.session import EVERYTHING, Session
from softgpu.core.errors import Location
from softgpu.model.found import ImagePlace, PlainFile
from softgpu.model.image import Image
from softgpu.reading.request import Request


class ListedImage(NamedTuple):
    target: str | None
    rows: list[KernelRow]


def list_image(image: Image) -> ListedImage:
    """The part that runs in the workers."""
    return ListedImage(image.target.id if image.target else None, rows_of(image))


class Listing:
    """Use it in a `with`, which ends the demangler and reports on it.

    `needs_names` says that the answer selects or compares by demangled name, and is incomplete without.
    Unless it `demangles`, the rows' names stay mangled, and the caller demangles those that it needs.
    Rows that are not `wanted` are dropped before that work. `launch` wins over Triton's figures.
    """

    def __init__(
        self,
        session: Session,
        *,
        needs_names: bool = False,
        demangles: bool = True,
        wanted: Callable[[KernelRow], bool] | None = None,
        launch: Launch | None = None,
    ) -> None:
        self._session = session
        self._demangles, self._wanted, self._launch = demangles, wanted, launch or Launch()
        self._targets: set[str | None] = set()
        self._names = Demangling(session, needs_names)
        self.demangle = self._names.demangle
        if any(triton.wanted_bytes(source_name(source)) for source in session.sources):
            session.companions.update(location.file for location, _ in self._triton_files.values())

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._names.close()

    @property
    def targets(self) -> list[str | None]:
        """Those without kernels too."""
        return sorted_targets(self._targets)

    def add(self, place: ImagePlace, listed: ListedImage) -> Iterator[KernelRow]:
        """The finished rows of one image that are wanted."""
        if not place.external:
            self._targets.add(listed.target)
        rows = list(filter(self._wanted, listed.rows))
        launch = self._launch
        if rows and triton.may_be_tritons(listed.rows):
            launch = launch.over(self._triton_launch(rows[0]))
        if launch != Launch():
            rows = [launched(row, launch) for row in rows]
        if not self._demangles:
            yield from rows
            return
        names = self.demangle([row.name for row in rows], place.location)
        for row, demangled in zip(rows, names, strict=True):
            yield row if demangled == row.name else row._replace(demangled=demangled)

    def rows(self, request: Request = EVERYTHING) -> Iterator[KernelRow]:
        """Reads the sources, for a question that needs nothing else of them."""
        for image in self._session.images(list_image, request):
            yield from self.add(image.place, image.summary)

    def _triton_launch(self, row: KernelRow) -> Launch:
        _, file = self._triton_files.get(triton.stem(row.location), (None, None))
        return file.launch(row) if file else Launch()

    @cached_property
    def _triton_files(self) -> dict[str, tuple[Location, triton.TritonFile]]:
        """A pass of its own, since a file may come after its object."""
        files = {}
        request = Request(wanted_files=(triton.wanted_bytes,), files_only=True)
        for item in self._session.reader.read(request, list_image):
            if isinstance(item, PlainFile) and item.data and (file := triton.parse(item.data)):
                files[triton.stem(item.location)] = item.location, file
        return files


class RowCollector(Collector[ListedImage]):
    """Gives each finished row to `found`, for a question that needs more of its reading than the rows."""

    def __init__(self, listing: Listing, found: Callable[[KernelRow], object]) -> None:
        self.summarize = list_image
        self._listing, self._found = listing, found

    def add_image(self, place: ImagePlace, summary: ListedImage) -> None:
        for row in self._listing.add(place, summary):
            self._found(row)
