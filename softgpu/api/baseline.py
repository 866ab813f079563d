"""Turns a build or a saved baseline into one side of a comparison, and runs the comparison."""

import os
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import closing
from functools import lru_cache, partial
from itertools import groupby
from operator import attrgetter
from typing import TypeVar

from softgpu import schemas
from softgpu.analysis.compare.diff import Comparer, Difference, Named
from softgpu.analysis.compare.functions import Functions, functions_of
from softgpu.analysis.compare.sides import Side
from softgpu.analysis.kernels.arguments import decode_arguments
from softgpu.analysis.kernels.names import matches, matches_as_spelt
from softgpu.analysis.kernels.rows import Filters, KernelRow
from softgpu.api.collectors import Collector
from softgpu.api.demangling import Demangling
from softgpu.api.files import STANDARD_INPUT, display_name
from softgpu.api.session import Session
from softgpu.core.errors import Error, ExternalCode, Location
from softgpu.core.limits import Limits
from softgpu.core.region import Region
from softgpu.model.baseline import MODE_FIELDS, Figures, Routine, portable_path
from softgpu.model.found import ImagePlace
from softgpu.model.tree_path import Tree
from softgpu.reading.baseline import read_baseline
from softgpu.reading.kernel_table import KernelTable, Layouts
from softgpu.reading.request import Request
from softgpu.target.identity import parse_target

T = TypeVar("T")
_BATCH_CHARACTERS = 1 << 20
_RECENT_BYTES = 32 << 20
_ROW_FIELDS = [field for field in Figures._fields if field not in MODE_FIELDS]


class Paths:
    """Places within the inputs, which are the same wherever the inputs are and however they were named."""

    def __init__(self, session: Session) -> None:
        inputs = [display_name(path) for path in session.paths if path != STANDARD_INPUT]
        self._tree = Tree(inputs)
        named = [self._tree.path_of(Location(name)).on_disk for name in inputs]
        self._top = tuple(os.path.commonprefix(named))  # noqa: RUF071  Of whole parts, and of any drives.
        self.of = lru_cache(maxsize=1)(self._of)

    def _of(self, location: Location) -> str:
        path, depth = self._tree.path_of(location), len(self._top)
        is_below_top = depth and path.on_disk[:depth] == self._top
        return portable_path(*path.parts[depth if is_below_top else len(path.on_disk) :])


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
        values = {field: getattr(row, field) for field in _ROW_FIELDS}
        values["reqd_workgroup_size"] = tuple(row.reqd_workgroup_size) if row.reqd_workgroup_size else None
        values["args"] = None if row.args is None else self._layout_number(row.args)
        values.update(row.float_mode or {})
        self.add(Routine(row.name, row.target, path, Figures(**values)))


class FunctionCollector(Collector[Functions]):
    """Gives each device function to `found`, with its image's location."""

    def __init__(self, paths: Paths, found: Callable[[Routine, Location], object]) -> None:
        self.summarize = functions_of
        self._paths, self._found = paths, found

    def widen(self, request: Request) -> Request:
        return request._replace(parts=request.parts | {"symbols"})

    def add_image(self, place: ImagePlace, summary: Functions) -> None:
        for name, size in summary.sizes:
            path = self._paths.of(place.location)
            self._found(
                Routine(name, summary.target, path, Figures(code_size=size), "function"), place.location
            )


def saved_side(session: Session, region: Region, place: Location, table: KernelTable) -> Side:
    """Fills the table from a baseline."""
    saved = read_baseline(region, session.limits, table, schemas.load("kernels"), schemas.COMMANDS)
    filters = Filters(**saved.filters)
    targets = tuple(parse_target(target).id for target in filters.targets)
    filters = filters._replace(targets=targets, names=tuple(filters.names), devices=tuple(filters.devices))
    if not saved.complete:
        message = "the baseline was saved from inputs that were not read whole; save it again"
        session.record_error(ExternalCode(message, place))
    return Side(
        saved.targets,
        filters,
        complete=saved.complete,
        is_early=saved.is_early,
        has_functions=saved.has_functions,
    )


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


def _admitted(
    table: KernelTable, filters: Sequence[Callable[..., bool]], names: Demangling
) -> Iterable[Named]:
    """Each filter takes a routine's demangled and mangled name."""
    if not filters:
        return table.by_name()
    flat = ((name, routine) for name, routines in table.by_name() for routine in routines)
    kept = (
        (name, routine)
        for (name, routine), readable in demangled(flat, lambda item: item[1].name, names)
        if all(admits(readable, routine.name) for admits in filters)
    )
    return ((name, [routine for _, routine in group]) for name, group in groupby(kept, lambda item: item[0]))


def differences(
    session: Session,
    place: Location,
    comparer: Comparer,
    old: KernelTable,
    new: KernelTable,
    wanted_names: Sequence[str] = (),
) -> Iterator[Difference]:
    """In order of name. Only the names that are shown or matched get demangled."""
    filters = [partial(matches, wanted_names)] if wanted_names else []
    for side in (comparer.old, comparer.new):
        if side.filters.names:
            filters.append(partial(matches_as_spelt if side.is_early else matches, side.filters.names))
    if remark := comparer.remark_on_what_is_not_compared():
        session.record_notice(remark)
    exempt = comparer.thresholds.exempt
    with closing(Demangling(session, is_needed=bool(filters or exempt))) as names:
        found = comparer.differences(_admitted(old, filters, names), _admitted(new, filters, names))
        try:
            for difference, readable in demangled(found, attrgetter("name"), names):
                yield difference._replace(
                    demangled=readable, exempt=matches(exempt, readable, difference.name)
                )
        except Error as error:
            session.record_error(error.at(place))
