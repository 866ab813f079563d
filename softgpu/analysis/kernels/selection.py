"""Which rows a listing keeps, and in what order."""

import heapq
from collections.abc import Iterable, Iterator
from itertools import islice

from softgpu.analysis.kernels.rows import SORT_KEYS, Filters, KernelRow, row_bytes
from softgpu.core.spill import Spill
from softgpu.core.words import count

_LARGEST_HEAP = 1000


def default_order(filters: Filters) -> str | None:
    """A filter that asks for something bad puts the worst first."""
    if filters.traced:
        return "time"
    if filters.spills:
        return "spills"
    return "scratch" if filters.scratch else None


def ordered(rows: Iterable[KernelRow], sort: str | None, top: int | None) -> Iterable[KernelRow]:
    """Reads to the end even for the first few, since an error there belongs in the answer."""
    if sort is None:
        return (row for number, row in enumerate(rows) if top is None or number < top)
    if top and top <= _LARGEST_HEAP:
        return heapq.nsmallest(top, rows, key=SORT_KEYS[sort])
    spill = Spill(row_bytes, SORT_KEYS[sort])
    spill.extend(rows)
    return islice(spill, top)


class Selection:
    """Applies the filters, and can then say what they passed over."""

    def __init__(self, filters: Filters) -> None:
        self._filters = filters
        self._kept = self._unstated_spills = 0

    def may_want(self, row: KernelRow) -> bool:
        """Needs no demangled name. A trace must meet every kernel, to know which ones the inputs lack."""
        filters = self._filters
        return filters.traced or filters.admits_values(row) or (filters.spills and row.spills_are_unstated)

    def rows(self, rows: Iterable[KernelRow]) -> Iterator[KernelRow]:
        for row in rows:
            if not self._filters.admits_name(row):
                continue
            if self._filters.admits_values(row):
                self._kept += 1
                yield row
            elif self._filters.spills and row.spills_are_unstated:
                self._unstated_spills += 1

    def remarks(self) -> Iterator[str]:
        if self._unstated_spills:
            kernels = count(self._unstated_spills, "kernel")
            yield f"spill counts are not stated for {kernels}, which --spills cannot judge; try --scratch"
        if not self._kept:
            filters = self._filters
            is_filtered = (
                filters.names or filters.spills or filters.scratch or filters.hostcall or filters.traced
            )
            yield "no kernel matches" if is_filtered else "the images list no kernels"
