"""Reads the images that a walk finds, here or in worker processes, and keeps everything in file order.

What comes of an image follows from the image alone, so it does not matter which process reads it.
"""

from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator
from functools import partial
from typing import TYPE_CHECKING, Generic, TypeVar

from softgpu.core.errors import Error, Io, Location
from softgpu.core.garbage import relax_garbage_collection
from softgpu.core.limits import MIB, Limits
from softgpu.core.region import SPOOL_MEMORY_BYTES
from softgpu.model.found import Fact, Notice, PlainFile, Problem, ReadImage, Skipped
from softgpu.model.image import Image
from softgpu.reading.position import Found, WalkItem
from softgpu.reading.request import Request
from softgpu.reading.results import ImageResult, read_and_summarize

if TYPE_CHECKING:
    from softgpu.reading.workers import Worker

Summary = TypeVar("Summary")
ReadItem = ReadImage[Summary] | Problem | Notice | Skipped | PlainFile | Fact

# Workers take longer to start than a small job takes. They start once this much has been decoded.
_DECODED_BYTES_BEFORE_WORKERS = 8 * MIB
# An image with nothing in it takes as long to read as this much takes to decode.
_BYTES_FOR_ANY_IMAGE = 40_000
_BATCH_ITEMS = 96
_BATCH_BYTES = 4 * MIB
_WAITING_BATCHES_PER_JOB = 3
# The most memory for one worker's reply, and for all the replies that wait for their turn.
_REPLY_BYTES = 256 * MIB


def _close(found: Found) -> None:
    """The walk has left the image's file by now, and a batch may have images from many files."""
    if found.region:
        found.region.close()


def _read_batch(
    read: Callable[[Found], ImageResult[Summary]], images: list[Found]
) -> list[ImageResult[Summary]]:
    """Runs in a worker. The parent reads whatever is missing from the end of the reply."""
    results: list[ImageResult[Summary]] = []
    reply_bytes = 0
    for found in images:
        result = read(found)
        _close(found)
        reply_bytes += result.decoded_bytes
        # The parent has the file open, and may be able to read what a worker cannot.
        if reply_bytes > _REPLY_BYTES or any(isinstance(error, Io) for error in result.errors):
            break
        results.append(result)
    return results


def _portable(found: Found) -> Found | None:
    """A copy with no hold on its container's memory, or None if the image has to be read here and now."""
    if found.kind != "code_object" or found.region is None:
        return found._replace(region=None, holder=None)
    if found.region.size > SPOOL_MEMORY_BYTES:
        return None
    try:
        return found._replace(region=found.region.portable(), holder=None)
    except Error:  # Reading it here reports this with its location.
        return None


class _Batch(Generic[Summary]):
    """A run of items. Its `images` go to one worker, whose `results` answer the first of them."""

    def __init__(self) -> None:
        self.items: list[WalkItem] = []
        self.images: list[Found] = []
        self.size = 0
        self.ends_with_unsent_image = False
        self.worker: Worker | None = None
        self.results: list[ImageResult[Summary]] = []

    def add(self, item: WalkItem) -> None:
        if isinstance(item, PlainFile):
            self.size += len(item.data or b"")
        elif isinstance(item, Found):
            if portable := _portable(item):
                item = portable
                self.images.append(portable._replace(bundle=None))
                self.size += portable.size or 0
            else:
                self.ends_with_unsent_image = True
        self.items.append(item)

    @property
    def is_ready(self) -> bool:
        """No worker has it: it was answered, its worker was lost, or it was never sent."""
        return self.worker is None

    @property
    def is_full(self) -> bool:
        return self.ends_with_unsent_image or len(self.items) >= _BATCH_ITEMS or self.size >= _BATCH_BYTES


class Pipeline(Generic[Summary]):
    """Turns each image of a walk into its summary.

    `summarize` runs in the workers, so it and what it gives must be picklable.
    """

    def __init__(
        self,
        request: Request,
        summarize: Callable[[Image], Summary],
        limits: Limits,
        jobs: int,
        before_fork: Callable[[], None],
    ) -> None:
        self.request, self.jobs, self._before_fork = request, jobs, before_fork
        self.lost_workers = 0
        self._read = partial(read_and_summarize, request, summarize, limits)
        self._decoded_bytes = 0
        self._idle: list[Worker] = []
        self._waiting: deque[_Batch[Summary]] = deque()

    def run(self, items: Iterable[WalkItem]) -> Generator[ReadItem[Summary], None, None]:
        remaining = iter(items)
        yield from self._run_until_worth_workers(remaining)
        try:
            yield from self._run_with_workers(remaining)
        finally:
            for worker in self._idle + self._busy():
                worker.stop()

    def _finish(self, item: WalkItem, result: ImageResult[Summary] | None) -> ReadItem[Summary]:
        """Reads an image for which no worker gave a result. Other items pass through."""
        assert not isinstance(item, Location)
        if not isinstance(item, Found):
            return item
        result = result or self._read(item)
        self._decoded_bytes += _BYTES_FOR_ANY_IMAGE + result.decoded_bytes
        with_data = self.request.with_data
        return ReadImage(
            place=item.place,
            status=result.status,
            errors=result.errors,
            remark=result.remark,
            summary=result.summary,
            data=item.region if with_data else None,
            bundle_data=item.holder if with_data else None,
        )

    def _run_until_worth_workers(self, items: Iterator[WalkItem]) -> Iterator[ReadItem[Summary]]:
        """With one job or little to do, that is all of the items."""
        for item in items:
            yield self._finish(item, None)
            if self.jobs > 1 and self._decoded_bytes > _DECODED_BYTES_BEFORE_WORKERS:
                return

    def _run_with_workers(self, items: Iterator[WalkItem]) -> Iterator[ReadItem[Summary]]:
        batch: _Batch[Summary] = _Batch()
        for item in items:
            batch.add(item)
            if batch.is_full:
                self._submit(batch)
                may_wait = 0 if batch.ends_with_unsent_image else self.jobs * _WAITING_BATCHES_PER_JOB
                yield from self._give_answered(may_wait)
                batch = _Batch()
        has_started_workers = bool(self._idle or self._waiting)
        if has_started_workers:
            self._submit(batch)
        else:
            # It is the only batch, and not worth starting a worker for.
            self._waiting.append(batch)
        yield from self._give_answered(may_wait=0)

    def _busy(self) -> "list[Worker]":
        return [batch.worker for batch in self._waiting if batch.worker]

    def _submit(self, batch: _Batch[Summary]) -> None:
        from softgpu.reading.workers import Worker, WorkerLost, may_start_workers

        if batch.images and self.lost_workers < self.jobs and may_start_workers():
            self._receive(block=not self._idle and len(self._busy()) >= self.jobs)
            try:
                if not self._idle:
                    self._before_fork()
                    self._idle.append(Worker(partial(_read_batch, self._read), relax_garbage_collection))
                worker = self._idle.pop()
                worker.send(batch.images)
                batch.worker = worker
            except WorkerLost:
                self.lost_workers += 1
        self._waiting.append(batch)

    def _receive(self, block: bool) -> None:
        """Takes the replies that are ready. With `block`, it waits until there is one."""
        from softgpu.reading.workers import WorkerLost, ready

        answered = ready(self._busy(), None if block else 0)
        for batch in self._waiting:
            if batch.worker in answered:
                try:
                    batch.results = batch.worker.receive()
                    self._idle.append(batch.worker)
                except WorkerLost:
                    self.lost_workers += 1
                batch.worker = None

    def _give_answered(self, may_wait: int) -> Iterator[ReadItem[Summary]]:
        """Gives the answered batches at the front, and waits for more until `may_wait` are left."""
        while self._waiting:
            if self._waiting[0].is_ready:
                batch = self._waiting.popleft()
                # Results pair with images in order. An image that was not sent is the last of its batch.
                results = iter(batch.results)
                for item in batch.items:
                    if isinstance(item, Found):
                        yield self._finish(item, next(results, None))
                        _close(item)
                    else:
                        yield self._finish(item, None)
            elif len(self._waiting) > may_wait or self._waiting_bytes() > _REPLY_BYTES:
                self._receive(block=True)
            else:
                return

    def _waiting_bytes(self) -> int:
        return sum(result.decoded_bytes for batch in self._waiting for result in batch.results)
