"""The one loop that reads the inputs and feeds whichever collectors a question needs."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any, Generic, TypeVar

from softgpu.api.session import Session
from softgpu.model.found import Fact, ImagePlace, PlainFile, Problem, ReadImage
from softgpu.model.image import Image
from softgpu.reading.request import Request

Summary = TypeVar("Summary")


class Collector(Generic[Summary]):
    """Gathers what one analysis needs, such as the verdicts or lint, while the inputs are read."""

    # Cuts an image down to what `add_image` needs. It runs in the workers, so it must be picklable.
    summarize: Callable[[Image], Summary]
    # Whether it takes an image again under each further name of a hard link.
    sees_every_name = False

    def widen(self, request: Request) -> Request:
        """The request, with whatever else this collector needs of the inputs."""
        return request

    def add_image(self, place: ImagePlace, summary: Summary) -> None:
        raise NotImplementedError

    def add(self, item: Problem | PlainFile | Fact) -> None:
        """Takes a problem, a plain file or a fact."""

    def finish(self) -> None:
        """Called once the inputs have ended."""


def _summarize_for_all(summarizers: Sequence[Callable[[Image], Any]], image: Image) -> list[Any]:
    return [summarize(image) for summarize in summarizers]


def collect(
    session: Session,
    request: Request,
    collectors: Sequence[Collector[Any]],
    *,
    with_rejected: bool = False,
    skips_links: bool = False,
) -> None:
    """Reads the sources once. Each item goes to the collectors in the order given."""
    for collector in collectors:
        request = collector.widen(request)
    request = request._replace(every_name=any(collector.sees_every_name for collector in collectors))
    summarize = partial(_summarize_for_all, [collector.summarize for collector in collectors])
    for item in session.read(summarize, request, with_rejected=with_rejected, skips_links=skips_links):
        if isinstance(item, ReadImage):
            for collector, summary in zip(collectors, item.summary, strict=True):
                if collector.sees_every_name or not item.place.is_repeat:
                    collector.add_image(item.place, summary)
        else:
            for collector in collectors:
                collector.add(item)
    for collector in collectors:
        collector.finish()
