"""`kernels`: registers, spills, memory and occupancy."""

import os
import sys
from collections.abc import Callable
from dataclasses import dataclass
from typing import Unpack

from softgpu.analysis.kernels.occupancy import Launch
from softgpu.analysis.kernels.rows import SORT_KEYS, Filters, KernelRow, sort_key_name
from softgpu.analysis.kernels.selection import Selection, default_order, ordered
from softgpu.analysis.kernels.templates import Template, Templates
from softgpu.analysis.kernels.traces import TraceJoin, UnmatchedKernel
from softgpu.api.choosing import keep_only
from softgpu.api.keywords import checks_keywords
from softgpu.api.listing import Listing
from softgpu.api.options import Names, Targets, as_tuple, keyword
from softgpu.api.result import Result
from softgpu.api.session import ReadingOptions, Session, Sources
from softgpu.core.errors import UsageError, quoted
from softgpu.schemas.kernels import row_record, template_record
from softgpu.schemas.records import Record

GROUPINGS = ("kernel", "template")
_LARGEST_BLOCK = 1024


@dataclass(frozen=True)
class KernelsResult(Result):
    command = "kernels"
    kernels: tuple[KernelRow, ...]
    targets: tuple[str | None, ...]
    filters: Filters
    templates: tuple[Template, ...] | None = None
    # None without a trace.
    unmatched_trace: tuple[UnmatchedKernel, ...] | None = None
    misses_whole_trace: bool = False

    def _is_yes(self) -> bool:
        return super()._is_yes() and not self.misses_whole_trace

    def _body(self) -> Record:
        filters = {key: list(v) if isinstance(v, tuple) else v for key, v in self.filters._asdict().items()}
        rows = [row_record(row) for row in self.kernels]
        body: Record = {"kernels": rows, "targets": list(self.targets), "filters": filters}
        if self.templates is not None:
            body["templates"] = [template_record(template) for template in self.templates]
        if self.unmatched_trace is not None:
            body["unmatched_trace"] = [kernel._asdict() for kernel in self.unmatched_trace]
        return body


def _sort_key(sort: str, has_trace: bool) -> str:
    key = sort_key_name(sort)
    if key not in SORT_KEYS:
        raise UsageError(f"--sort: {quoted(sort)} is not one of {', '.join(SORT_KEYS)}")
    if key in ("time", "calls") and not has_trace:
        raise UsageError(f"--sort {key} needs --trace")
    return key


def _is_by_template(by: str, sort: str | None, has_trace: bool) -> bool:
    if keyword(by) not in GROUPINGS:
        raise UsageError(f"--by: {quoted(by)} is not one of {', '.join(GROUPINGS)}")
    if keyword(by) == "kernel":
        return False
    if sort is not None:
        raise UsageError("--sort orders kernels; --by template always puts the most code first")
    if has_trace:
        raise UsageError("--trace lists launches, and --by template sums code; give one of them")
    return True


def _check_range(option: str, value: int | None, least: int, most: int) -> None:
    if value is not None and not least <= value <= most:
        raise UsageError(f"{option} is {value}, expected {least} to {most}")


def _join(session: Session, trace: str | os.PathLike[str], launch: Launch) -> TraceJoin:
    from softgpu.reading.trace import read_trace

    return TraceJoin(read_trace(os.fspath(trace), session.limits), launch)


def _list(
    session: Session,
    filters: Filters,
    join: TraceJoin | None,
    needs_names: bool,
    found: Callable[[KernelRow], object],
) -> tuple[str | None, ...]:
    """Gives each row to `found`, and returns the targets that were read."""
    selection = Selection(filters)
    launch = Launch(block_size=filters.block_size, dynamic_lds=filters.dynamic_lds)
    with Listing(session, needs_names=needs_names, wanted=selection.may_want, launch=launch) as listing:
        rows = join.rows(listing.rows()) if join else listing.rows()
        for row in ordered(selection.rows(rows), filters.sort, filters.top):
            found(row)
    if session.admitted_images:
        for remark in (*(join.remarks() if join else ()), *selection.remarks()):
            session.record_notice(remark)
    return tuple(listing.targets)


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
    trace: str | os.PathLike[str] | None = None,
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
    has_trace = trace is not None
    templates = Templates() if _is_by_template(by, sort, has_trace) else None
    filters = Filters(
        names=as_tuple(name),
        spills=spills,
        scratch=scratch,
        hostcall=hostcall,
        block_size=block_size,
        dynamic_lds=dynamic_lds,
        traced=has_trace,
    )
    if not templates:
        order = default_order(filters) if sort is None else _sort_key(sort, has_trace)
        filters = filters._replace(sort=order, top=top)
    session = Session(sources, target, **options)
    launch = Launch(block_size=block_size, dynamic_lds=dynamic_lds)
    join = None if trace is None else _join(session, trace, launch)
    keep_only(session, device)
    filters = filters._replace(
        targets=tuple(admitted.id for admitted in session.targets or ()),
        devices=tuple(chosen.id for chosen in session.devices),
    )
    kept: list[KernelRow] = []

    def found(row: KernelRow) -> None:
        (each or kept.append)(row)
        if templates:
            templates.add(row)

    needs_names = bool(filters.names or templates or join) or filters.sort == "name"
    targets = _list(session, filters, join, needs_names, found)
    return KernelsResult(
        outcome=session.outcome,
        kernels=tuple(kept),
        targets=targets,
        filters=filters,
        templates=tuple(templates.largest_first()[:top]) if templates else None,
        unmatched_trace=tuple(join.unmatched()) if join else None,
        misses_whole_trace=bool(join and not join.found_any),
    )
