"""The one way into this layer: from sources and a request to items in file order."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import closing
from typing import TypeVar

from softgpu.core.errors import LimitExceeded
from softgpu.core.limits import Limits
from softgpu.model.found import Notice, Problem, Skipped
from softgpu.model.image import Image
from softgpu.reading.folders import OUTSIDE_LINK
from softgpu.reading.inputs import Inputs, Source
from softgpu.reading.pipeline import Pipeline, ReadItem
from softgpu.reading.request import Request
from softgpu.reading.results import kept_bytes
from softgpu.reading.survey import References
from softgpu.reading.walk import Walk

Summary = TypeVar("Summary")


class Reader:
    """Turns sources into images and problems, in file order. It can do so more than once."""

    def __init__(
        self,
        sources: Sequence[Source],
        limits: Limits,
        scan: bool = False,
        jobs: int = 1,
        exclude: Sequence[str] = (),
        follow_links: bool = False,
    ) -> None:
        self.inputs = Inputs(sources, limits, exclude, follow_links)
        self.limits, self.scan, self.jobs = limits, scan, jobs
        self.kept_bytes = 0
        self._references = References(self.inputs)

    def read(self, request: Request, summarize: Callable[[Image], Summary]) -> Iterator[ReadItem[Summary]]:
        """`summarize` runs in the workers, so it and what it gives must be picklable."""
        walk = Walk(self.inputs, request, resolves=self._references.resolves, scan=self.scan, jobs=self.jobs)
        # Headers are quicker to read than to send to a worker.
        jobs = self.jobs if request.reads_all_kernels and not request.with_data else 1
        pipeline = Pipeline(request, summarize, self.limits, jobs=jobs, before_fork=walk.ahead.close)
        with closing(walk.ahead), closing(walk.items()) as found, closing(pipeline.run(found)) as items:
            yield from _with_count_of_links(self._within_memory(items, request))
        if pipeline.lost_workers:
            yield Notice(None, "a worker process died; its share was read again here")

    def _within_memory(
        self, items: Iterator[ReadItem[Summary]], request: Request
    ) -> Iterator[ReadItem[Summary]]:
        self.kept_bytes = 0
        for item in items:
            yield item
            size, location = kept_bytes(item, request)
            self.kept_bytes += size
            if self.kept_bytes > self.limits.result_memory_bytes:
                finding = f"the results so far take about {self.kept_bytes} bytes"
                refusal = self.limits.refusal("result_memory_bytes", finding)
                yield Problem(LimitExceeded(f"{refusal}. The rest was not read", location))
                return


def _with_count_of_links(items: Iterator[ReadItem[Summary]]) -> Iterator[ReadItem[Summary]]:
    """One notice at the end stands for all the links that were not followed."""
    links = 0
    for item in items:
        yield item
        if isinstance(item, Skipped) and item.reason == OUTSIDE_LINK:
            links += 1
    if links:
        counted = "1 symbolic link leads" if links == 1 else f"{links:,} symbolic links lead"
        yield Notice(None, f"{counted} out of the inputs; --follow-links reads what is there")
