"""One question's reading of its sources. It gathers the errors, the notices and what was skipped."""

import io
import os
from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple, TypedDict, TypeVar

from softgpu.api.options import Names, Targets, admitted_targets, patterns
from softgpu.core.brief import brief_repr
from softgpu.core.errors import Error, Location, UnrecognizedFormat, UsageError
from softgpu.core.limits import Limits
from softgpu.core.words import count
from softgpu.model.found import Fact, Notice, PlainFile, Problem, ReadImage, Skipped
from softgpu.model.image import Image
from softgpu.reading.inputs import Source
from softgpu.reading.reader import Reader
from softgpu.reading.request import Request
from softgpu.target.identity import Target

Summary = TypeVar("Summary")
Sources = Source | Iterable[Source]
_NOTICES_KEPT = 1000
EVERYTHING = Request()


class ReadingOptions(TypedDict, total=False):
    """The keywords that every function takes. docs/api.md describes them."""

    scan: bool
    exclude: Names | None
    follow_links: bool
    limits: Limits | None
    jobs: int
    on_error: Callable[[Error], object] | None
    on_notice: Callable[[Notice], object] | None
    on_progress: Callable[[Location], object] | None


class Outcome(NamedTuple):
    """How the reading went. `images` counts those that were admitted."""

    errors: tuple[Error, ...] = ()
    skipped: tuple[Skipped, ...] = ()
    notices: tuple[Notice, ...] = ()
    complete: bool = True
    images: int = 0

    def __repr__(self) -> str:
        return brief_repr(self)

    def joined(self, other: "Outcome") -> "Outcome":
        return Outcome(
            errors=self.errors + other.errors,
            skipped=self.skipped + other.skipped,
            notices=self.notices + other.notices,
            complete=self.complete and other.complete,
            images=self.images + other.images,
        )


def flattened(sources: Iterable[Sources]) -> list[Source]:
    flat: list[Source] = []
    for source in sources:
        if isinstance(source, io.TextIOBase):
            raise TypeError("a file object must be opened in binary mode, with 'rb'")
        if isinstance(source, str | os.PathLike | bytes | bytearray | memoryview) or hasattr(source, "read"):
            flat.append(source)  # type: ignore[arg-type]  # mypy cannot tell a file by its `read`.
        else:
            flat += flattened(source)
    return flat


def _identity(error: Error) -> tuple[str, Location | None]:
    return error.message, error.location


class Session:
    """One question's reading. It gathers the errors, the notices and what was skipped."""

    def __init__(
        self,
        sources: Iterable[Sources],
        target: Targets | None = None,
        /,
        *,
        scan: bool = False,
        exclude: Names | None = None,
        follow_links: bool = False,
        limits: Limits | None = None,
        jobs: int = 1,
        on_error: Callable[[Error], object] | None = None,
        on_notice: Callable[[Notice], object] | None = None,
        on_progress: Callable[[Location], object] | None = None,
    ) -> None:
        if jobs < 1:
            raise UsageError(f"--jobs is {jobs}, expected 1 or more")
        self.targets = admitted_targets(target)
        self.limits = limits or Limits()
        self.reader = Reader(
            flattened(sources),
            self.limits,
            scan=scan,
            jobs=jobs,
            exclude=patterns("--exclude", exclude),
            follow_links=follow_links,
        )
        self.sources, self.paths = self.reader.inputs.sources, self.reader.inputs.paths
        # Files that say something of an image beside them, and are no error for being named.
        self.companions: set[str] = set()
        self.complete = True
        self.admitted_images = 0
        # Whether a reading that admits no image says why.
        self.explains_no_images = True
        self._scan = scan
        self._on_error = on_error
        self._on_notice = on_notice
        self._on_progress = on_progress
        self.devices: tuple[Target, ...] = ()
        self._chosen: frozenset[Location] | None = None
        self._first_rejection: Error | None = None
        self._rejections = 0
        self._errors: list[Error] = []
        self._skipped: dict[Skipped, None] = {}
        self._notices: list[Notice] = []
        # What an earlier pass over the sources has reported.
        self._earlier_errors: set[tuple[str, Location | None]] = set()
        self._earlier_notices: set[Notice] = set()

    @property
    def outcome(self) -> Outcome:
        return Outcome(
            errors=tuple(self._errors),
            skipped=tuple(self._skipped),
            notices=tuple(self._notices),
            complete=self.complete,
            images=self.admitted_images,
        )

    def start_over(self, devices: tuple[Target, ...], chosen: frozenset[Location]) -> None:
        """Prepares a second pass, which admits only the images that these devices chose in the first."""
        self.devices, self._chosen = devices, chosen
        self.admitted_images = 0
        self._earlier_errors = set(map(_identity, self._errors))
        self._earlier_notices = set(self._notices)

    def read(
        self,
        summarize: Callable[[Image], Summary],
        request: Request = EVERYTHING,
        *,
        with_rejected: bool = False,
        keeps_image_errors: bool = True,
        skips_links: bool = False,
    ) -> Iterator[ReadImage[Summary] | Problem | PlainFile | Fact]:
        """Yields each admitted image, problem, plain file and fact, in file order.

        `summarize` runs in the workers, so it and what it gives must be picklable.
        `with_rejected` also yields the images that a filter leaves out.
        Without `keeps_image_errors`, an image's errors are left to the caller, who prints them with it.
        With `skips_links`, a link that leads outside sways the verdicts, but is no error.
        """
        request = request._replace(targets=self.targets, chosen=self._chosen)
        self._first_rejection, self._rejections = None, 0
        for item in self.reader.read(request, summarize):
            if isinstance(item, Notice):
                self.record_notice(item.message, item.location)
            elif isinstance(item, Skipped):
                self._skipped[item] = None
            elif isinstance(item, ReadImage):
                self._note_image(item, keeps_image_errors)
                if with_rejected or item.status != "rejected":
                    yield item
            elif isinstance(item, Problem):
                if not self._is_about_a_companion(item.error):
                    if not (skips_links and item.is_unfollowed_link):
                        self.record_error(item.error)
                    yield item
            else:
                yield item
        if not self.admitted_images and self.explains_no_images:
            self._explain_no_images()

    def images(
        self, summarize: Callable[[Image], Summary], request: Request = EVERYTHING
    ) -> Iterator[ReadImage[Summary]]:
        return (item for item in self.read(summarize, request) if isinstance(item, ReadImage))

    def _is_about_a_companion(self, error: Error) -> bool:
        if not isinstance(error, UnrecognizedFormat) or error.location is None:
            return False
        return error.location.file in self.companions

    def _note_image(self, image: ReadImage[object], keeps_errors: bool) -> None:
        if self._on_progress:
            self._on_progress(image.place.location)
        if image.status == "rejected":
            self._first_rejection = self._first_rejection or image.errors[0]
            self._rejections += 1
            return
        if not image.place.external:
            self.admitted_images += 1
        if image.remark:
            self.record_notice(image.remark, image.place.location)
        for error in image.errors:
            self.record_error(error, keeps_errors)

    def _explain_no_images(self) -> None:
        rejection = self._first_rejection
        if rejection and self._chosen is not None and self.targets is None:
            self.record_notice("the device would load none of the images; `check` says why")
        elif rejection:
            others = f" (and {count(self._rejections - 1, 'more image')})" if self._rejections > 1 else ""
            self.record_notice(f"{rejection.code}: {rejection}{others}")
        elif self.complete:
            hint = "" if self._scan else "; --scan also searches files of unknown kinds"
            self.record_notice(f"no device code found{hint}")

    def record_error(self, error: Error, keep: bool = True) -> None:
        self.complete = False
        if _identity(error) in self._earlier_errors:
            return
        if keep:
            self._errors.append(error)
        if self._on_error:
            self._on_error(error)

    def record_notice(self, message: str, location: Location | None = None) -> None:
        notice = Notice(location, message)
        if notice in self._earlier_notices:
            return
        if len(self._notices) < _NOTICES_KEPT:
            self._notices.append(notice)
        if self._on_notice:
            self._on_notice(notice)
