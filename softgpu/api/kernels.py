"""`kernels`: registers, spills, memory and occupancy."""

import heapq
import sys
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from itertools import islice
from typing import Unpack

from softgpu.analysis.kernels.rows import SORT_KEYS, Filters, KernelRow, row_bytes, sort_key_name
from softgpu.analysis.kernels.templates import Template, Templates
from softgpu.api.choosing import keep_only
from softgpu.api.keywords import checks_keywords
from softgpu.api.listing import Listing
from softgpu.api.options import Names, Targets, as_tuple, keyword
from softgpu.api.result import Result
from softgpu.api.session import ReadingOptions, Session, Sources
from softgpu.core.errors import UsageError, quoted
from softgpu.core.spill import Spill
from softgpu.schemas.kernels import row_record
from softgpu.schemas.records import Record

GROUPINGS = ("kernel", "template")
_LARGEST_BLOCK = 1024
_LARGEST_HEAP = 1000


@dataclass(frozen=True)
class KernelsResult(Result):
    command = "kernels"
    kernels: tuple[KernelRow, ...]
    targets: tuple[str | None, ...]
    filters: Filters
    templates: tuple[Template, ...] | None = None

    def _body(self) -> Record:
        filters = {key: list(v) if isinstance(v, tuple) else v for key, v in self.filters._asdict().items()}
        rows = [row_record(row) for row in self.kernels]
        body: Record = {"kernels": rows, "targets": list(self.targets), "filters": filters}
        if self.templates is not None:
            body["templates"] = [template._asdict() for template in self.templates]
        return body


def _ordered(rows: Iterable[KernelRow], sort: str | None, top: int | None) -> Iterable[KernelRow]:
    """Reads to the end even for the first few, since an error there belongs in the answer."""
    key = SORT_KEYS[sort] if sort else None
    if key is None:
        return (row for number, row in enumerate(rows) if top is None or number < top)
    if top and top <= _LARGEST_HEAP:
        return heapq.nsmallest(top, rows, key=key)
    spill = Spill(row_bytes, key)
    spill.extend(rows)
    return islice(spill, top)


def _order(sort: str | None, spills: bool, scratch: bool) -> str | None:
    if sort is None:
        return "spills" if spills else "scratch" if scratch else None
    if sort_key_name(sort) not in SORT_KEYS:
        raise UsageError(f"--sort: {quoted(sort)} is not one of {', '.join(SORT_KEYS)}")
    return sort_key_name(sort)


def _check_range(option: str, value: int | None, least: int, most: int) -> None:
    if value is not None and not least <= value <= most:
        raise UsageError(f"{option} is {value}, expected {least} to {most}")


@checks_keywords
def kernels(
    *sources: Sources,
    target: Targets | None = None,
    device: Targets | None = None,
    name: Names = (),
    spills: bool = False,
    scratch: bool = False,
    hostcall: bool = False,
    block_size: int | None = None,
    dynamic_lds: int | None = None,
    sort: str | None = None,
    top: int | None = None,
    by: str = "kernel",
    each: Callable[[KernelRow], object] | None = None,
    **options: Unpack[ReadingOptions],
) -> KernelsResult:
    """The registers, spills, memory and occupancy of each kernel."""
    _check_range("--block-size", block_size, 1, _LARGEST_BLOCK)
    _check_range("--dynamic-lds", dynamic_lds, 0, (1 << 32) - 1)
    _check_range("--top", top, 1, sys.maxsize)
    if keyword(by) not in GROUPINGS:
        raise UsageError(f"--by: {quoted(by)} is not one of {', '.join(GROUPINGS)}")
    templates = Templates() if keyword(by) == "template" else None
    if templates and sort is not None:
        raise UsageError("--sort orders kernels; --by template always puts the most code first")
    order = None if templates else _order(sort, spills, scratch)
    session = Session(sources, target, **options)
    keep_only(session, device)
    filters = Filters(
        targets=tuple(admitted.id for admitted in session.targets or ()),
        devices=tuple(chosen.id for chosen in session.devices),
        names=as_tuple(name),
        spills=spills,
        scratch=scratch,
        hostcall=hostcall,
        block_size=block_size,
        dynamic_lds=dynamic_lds,
        sort=order,
        top=None if templates else top,
    )
    kept: list[KernelRow] = []
    row = None
    with Listing(session, filters, needs_names=order == "name" or bool(templates)) as listing:
        for row in _ordered(listing.rows(), filters.sort, filters.top):
            (each or kept.append)(row)
            if templates:
                templates.add(row)
    if row is None and session.admitted_images:
        is_filtered = filters.names or spills or scratch or hostcall
        session.tell("no kernel matches" if is_filtered else "the images list no kernels")
    totals = tuple(templates.largest_first()[:top]) if templates else None
    return KernelsResult(session.outcome, tuple(kept), tuple(listing.targets), filters, totals)
