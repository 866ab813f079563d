"""Expands the next members or files in threads, while the walk is busy with this one.

Decompressors and checksums release the interpreter's lock, and what a thread expands needs no copying.
"""

from collections import deque
from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING, NamedTuple, TypeVar

from softgpu.core.errors import Error
from softgpu.core.limits import MIB
from softgpu.formats.containers.decompress import Expansion, Triage

if TYPE_CHECKING:
    from concurrent.futures import ThreadPoolExecutor

T = TypeVar("T")
WORTH_A_THREAD_BYTES = 1 << 18
# Each thread reserves about 72 MiB of address space for its stack and its heap.
_MOST_THREADS = 8
_MEMORY_BYTES = 640 * MIB
# Past this much in temporary files, only enough is started to keep the threads busy.
_TEMPORARY_BYTES = 1024 * MIB
# How far one listing is run ahead.
_ITEMS_AHEAD = 256
_TASKS_AHEAD = 16


class Task(NamedTuple):
    """An expansion that is worth a thread. With no `triage`, all of its data is kept."""

    expansion: Expansion
    triage: Triage | None


class Ahead:
    """The threads of one walk. Nothing that the walk gives depends on them."""

    def __init__(self, jobs: int) -> None:
        self.thread_count = min(jobs, _MOST_THREADS)
        self._threads: ThreadPoolExecutor | None = None
        self._started: set[Expansion] = set()

    def close(self) -> None:
        """Lets the threads finish and end, as they must before a fork. They start again on demand."""
        if self._threads:
            self._threads.shutdown()
            self._threads = None

    def run(
        self, items: Iterator[T], can_wait: Callable[[T], bool], task_of: Callable[[T], Task | None]
    ) -> Iterator[T]:
        """Gives the same items, and meanwhile starts the tasks of those that follow.

        An item that cannot wait is given before the next is asked for.
        """
        queue: deque[tuple[T, Task | None]] = deque()
        tasks: deque[Task] = deque()

        def give_first() -> Iterator[T]:
            item, task = queue.popleft()
            if task:
                self._start(tasks)
            yield item
            if task:
                self._forget(tasks.popleft())
                self._start(tasks)

        failure = None
        try:
            try:
                for item in items:
                    is_patient = can_wait(item)
                    task = task_of(item) if is_patient else None
                    if not (task or queue):
                        yield item
                        continue
                    queue.append((item, task))
                    if task:
                        tasks.append(task)
                    while queue and not (is_patient and _has_room(len(queue), len(tasks))):
                        yield from give_first()
            except Error as error:
                # The items before the damage come first.
                failure = error
            while queue:
                yield from give_first()
        finally:
            for task in tasks:
                self._forget(task)
        if failure:
            raise failure

    def _start(self, tasks: deque[Task]) -> None:
        """Starts as many as there is memory for, in order."""
        if self.thread_count == 1:
            return
        for expansion, triage in tasks:
            if expansion in self._started:
                continue
            if sum(other.memory_ahead for other in (*self._started, expansion)) > _MEMORY_BYTES:
                return
            bytes_before = sum(other.size for other in self._started)
            if bytes_before > _TEMPORARY_BYTES and len(self._started) > self.thread_count:
                return
            if self._threads is None:
                from concurrent.futures import ThreadPoolExecutor

                self._threads = ThreadPoolExecutor(self.thread_count)
            if not expansion.start(self._threads, triage, bytes_before):
                return
            self._started.add(expansion)

    def _forget(self, task: Task) -> None:
        self._started.discard(task.expansion)
        task.expansion.cancel()


def _has_room(item_count: int, task_count: int) -> bool:
    """Items are held back only behind a task."""
    return 0 < task_count < _TASKS_AHEAD and item_count < _ITEMS_AHEAD
