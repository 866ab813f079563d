"""Turns a build or a saved baseline into one side of a comparison, and runs the comparison."""

import os
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import closing
from functools import lru_cache
from itertools import groupby
from operator import attrgetter
from typing import TypeVar

from softgpu import schemas
from softgpu.analysis.compare.diff import Comparer, Difference, Named, Side
from softgpu.analysis.kernels.names import matches
from softgpu.analysis.kernels.rows import Filters, KernelRow, decode_arguments
from softgpu.api.demangling import Demangling
from softgpu.api.files import STANDARD_INPUT, display_name
from softgpu.api.session import Session
from softgpu.core.errors import Error, ExternalCode, Location
from softgpu.core.limits import Limits
from softgpu.core.region import Region
from softgpu.model.baseline import Entry, Figures, portable_path
from softgpu.reading.baseline import read_baseline
from softgpu.reading.kernel_table import KernelTable, Layouts
from softgpu.target.identity import Target, declared_target, parse_target
from softgpu.target.matching import admits

T = TypeVar("T")
_BATCH_CHARACTERS = 1 << 20
_RECENT_BYTES = 32 << 20
_FIGURES = attrgetter(*Figures._fields)
_SHAPE, _ARGS = map(Figures._fields.index, ("reqd_workgroup_size", "args"))


class Paths:
    """Places within the inputs, which are the same wherever the inputs are and however they were named."""

    def __init__(self, session: Session) -> None:
        lists = [self._parts(display_name(path)) for path in session.paths if path != STANDARD_INPUT]
        self._top = list(os.path.commonprefix(lists))  # noqa: RUF071  Of whole parts, and of any drives.
        self.of = lru_cache(maxsize=1)(self._of)

    @staticmethod
    def _parts(path: str) -> list[str]:
        return os.path.abspath(path).split(os.sep)

    def _of(self, location: Location) -> str:
        parts, top = self._parts(location.file), self._top
        is_below = top and parts[: len(top)] == top and location.file != STANDARD_INPUT
        members = (step.name or "" for step in location.whole_file.path)
        return portable_path(*(parts[len(top) :] if is_below else ()), *members)


class Build(KernelTable):
    """The kernels of a build, as its rows arrive."""

    def __init__(self, layouts: Layouts, limits: Limits) -> None:
        super().__init__(layouts, limits)
        self._recent: dict[bytes, int] = {}
        self._recent_bytes = 0

    def _layout_number(self, args: bytes) -> int:
        if args not in self._recent:
            self._recent_bytes += 200 + len(args)
            if self._recent_bytes > _RECENT_BYTES:
                self._recent, self._recent_bytes = {}, 0
            layout = tuple((a.offset, a.size, a.value_kind, a.address_space) for a in decode_arguments(args))
            self._recent[args] = self.layouts.number(layout)
        return self._recent[args]

    def add_row(self, row: KernelRow, path: str) -> None:
        values = list(_FIGURES(row))
        values[_SHAPE] = tuple(row.reqd_workgroup_size) if row.reqd_workgroup_size else None
        values[_ARGS] = None if row.args is None else self._layout_number(row.args)
        self.add(Entry(row.name, row.target, path, Figures._make(values)))


def saved_side(session: Session, region: Region, place: Location, table: KernelTable) -> Side:
    """Fills the table from a baseline."""
    saved = read_baseline(region, session.limits, table, schemas.load("kernels"), schemas.COMMANDS)
    filters = Filters(**saved.filters)
    targets = tuple(parse_target(target).id for target in filters.targets)
    filters = filters._replace(targets=targets, names=tuple(filters.names), devices=tuple(filters.devices))
    if not saved.complete:
        message = "the baseline was saved from inputs that were not read whole; save it again"
        session.fail(ExternalCode(message, place))
    return Side(saved.targets, filters, saved.complete)


def in_common_scope(old: Side, new: Side, targets: tuple[Target, ...] | None = None) -> tuple[Side, Side]:
    """A target that an option or either side left out on purpose is not compared."""
    stated = (side.filters.targets for side in (old, new) if side.filters.targets)
    gates = [targets, *(tuple(map(parse_target, dict.fromkeys(ids))) for ids in stated)]

    def narrowed(side: Side, other: Side) -> Side:
        kept = [t for t in side.targets if all(admits(gate, declared_target(t or "")) for gate in gates)]
        if other.filters.devices and other.filters.devices != side.filters.devices:
            loaded = set(other.targets)
            kept = [target for target in kept if target in loaded]
        return side._replace(targets=list(dict.fromkeys(kept)))

    return narrowed(old, new), narrowed(new, old)


def demangled(items: Iterable[T], name_of: Callable[[T], str], names: Demangling) -> Iterator[tuple[T, str]]:
    """In batches, since each request to the demangler has its cost."""

    def answered(batch: list[T]) -> Iterator[tuple[T, str]]:
        return zip(batch, names.demangle([name_of(item) for item in batch]), strict=True)

    batch, size = [], 0
    for item in items:
        batch.append(item)
        size += 500 + len(name_of(item))
        if size > _BATCH_CHARACTERS:
            yield from answered(batch)
            batch, size = [], 0
    yield from answered(batch)


def _admitted(table: KernelTable, patterns: Sequence[Sequence[str]], names: Demangling) -> Iterable[Named]:
    if not patterns:
        return table.by_name()
    flat = ((name, entry) for name, entries in table.by_name() for entry in entries)
    kept = (
        (name, entry)
        for (name, entry), readable in demangled(flat, lambda item: item[1].name, names)
        if all(matches(some, readable, entry.name) for some in patterns)
    )
    return ((name, [entry for _, entry in group]) for name, group in groupby(kept, lambda item: item[0]))


def differences(
    session: Session, place: Location, comparer: Comparer, old: KernelTable, new: KernelTable
) -> Iterator[Difference]:
    """In order of name. Only the names that are shown or matched get demangled."""
    patterns = [side.filters.names for side in (comparer.old, comparer.new) if side.filters.names]
    exempt = comparer.thresholds.exempt
    with closing(Demangling(session, is_needed=bool(patterns or exempt))) as names:
        found = comparer.differences(_admitted(old, patterns, names), _admitted(new, patterns, names))
        try:
            for difference, readable in demangled(found, attrgetter("name"), names):
                yield difference._replace(
                    demangled=readable, exempt=matches(exempt, readable, difference.name)
                )
        except Error as error:
            session.fail(error.at(place))
