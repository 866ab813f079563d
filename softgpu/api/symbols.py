"""`symbols`: kernels, functions and variables, and which one holds an address."""

import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing
from dataclasses import dataclass
from functools import partial
from typing import Unpack, get_args

from softgpu.analysis.kernels.names import matches
from softgpu.analysis.kernels.spelling import DESCRIPTOR_SUFFIX
from softgpu.analysis.kernels.symbols import SymbolQuery, SymbolRow, select_symbols
from softgpu.api.choosing import keep_only
from softgpu.api.demangling import Demangling
from softgpu.api.keywords import checks_keywords
from softgpu.api.options import Names, Targets, as_tuple, chosen_names, keyword, patterns, split_lists
from softgpu.api.result import Result
from softgpu.api.session import ReadingOptions, Session, Sources
from softgpu.core.errors import Error, UsageError, quoted
from softgpu.model.found import ReadImage
from softgpu.model.loader import SourceFrame, SymbolKind
from softgpu.reading.request import HEADERS_ONLY, Request
from softgpu.reading.source_lines import SourceLines
from softgpu.schemas.records import Record
from softgpu.schemas.symbols import symbol_record

KINDS: tuple[str, ...] = get_args(SymbolKind)
_MOST_ADDRESSES = 1000
Address = int | str


@dataclass(frozen=True)
class SymbolsResult(Result):
    command = "symbols"
    symbols: tuple[SymbolRow, ...]
    count: int
    unmatched_addresses: tuple[int, ...]

    def _is_yes(self) -> bool:
        return self.count > 0 and not self.unmatched_addresses

    def _body(self) -> Record:
        rows = [symbol_record(row) for row in self.symbols]
        return {"symbols": rows, "unmatched_addresses": list(self.unmatched_addresses)}


def _address(option: str, value: Address) -> int:
    """Bare digits are decimal, unless zeros pad them as readelf and debuggers pad hexadecimal."""
    text = keyword(value).replace("_", "") if isinstance(value, str) else f"{value:#x}"
    if re.fullmatch(r"[1-9][0-9]{0,19}", text):
        number = int(text)
    elif re.fullmatch(r"(0x)?[0-9a-f]{1,32}", text):
        number = int(text, 16)
    else:
        raise UsageError(f"{option}: {quoted(value)} is not an address such as 0x1a04")
    if number >> 64:
        raise UsageError(f"{option}: {quoted(value)} has more than 64 bits")
    return number


def _query(
    kind: Names | None, address: Address | Iterable[Address] | None, base: Address | None
) -> SymbolQuery:
    kinds = set(KINDS) - {"other"}
    if kind is not None:
        kinds = chosen_names("--kind", patterns("--kind", kind), (*KINDS, "all"))
    if not kinds:
        raise UsageError(f"--kind is empty, expected one of {', '.join(KINDS)} or all")
    words: list[Address] = []
    for item in [address] if isinstance(address, int | str) else address or ():
        words += split_lists(patterns("--address", item)) if isinstance(item, str) else [item]
    addresses = tuple(dict.fromkeys(_address("--address", word) for word in words))
    if address is not None and not 1 <= len(addresses) <= _MOST_ADDRESSES:
        raise UsageError(f"--address has {len(addresses)} addresses, expected 1 to {_MOST_ADDRESSES}")
    if base is not None and not addresses:
        raise UsageError("--load-base is taken off each --address, and there is none")
    load_base = 0 if base is None else _address("--load-base", base)
    if addresses and min(addresses) < load_base:
        raise UsageError(f"--address {min(addresses):#x} is below --load-base {load_base:#x}")
    return SymbolQuery(
        kinds=frozenset(KINDS if "all" in kinds else kinds), addresses=addresses, load_base=load_base
    )


class _Lookup:
    """Completes the rows with what a worker cannot know: demangled names and source lines."""

    def __init__(self, session: Session, query: SymbolQuery, names: tuple[str, ...]) -> None:
        self._session, self._query, self._names = session, query, names
        self._demangling = Demangling(session, is_needed=bool(names))
        self._lines = SourceLines(session.limits)
        self._has_dwarf = self._lacks_dwarf = False

    def close(self) -> None:
        self._lines.close()
        self._demangling.close()

    def rows(self) -> Iterator[SymbolRow]:
        has_addresses = bool(self._query.addresses)
        parts = frozenset({"symbols", "segments"} if has_addresses else {"symbols"})
        request = Request(kernels_for=HEADERS_ONLY, parts=parts, with_data=has_addresses)
        for image in self._session.images(partial(select_symbols, self._query), request):
            place = image.place
            if place.kind != "code_object" and not place.external:
                self._session.record_notice(
                    f"only code objects have symbols, and this is {place.kind}", place.location
                )
            rows = self._named(image)
            yield from self._with_sources(image, list(rows)) if has_addresses else rows
        if self._lacks_dwarf and not self._has_dwarf:
            self._session.record_notice(
                "source lines need a linked code object that was built with -g or -gline-tables-only"
            )

    def _named(self, image: ReadImage[list[SymbolRow]]) -> Iterator[SymbolRow]:
        # A descriptor shares its kernel's name, which the demangler would show with " (.kd)".
        stems = [row.name.removesuffix(DESCRIPTOR_SUFFIX) for row in image.summary]
        demangled = self._demangling.demangle(stems, image.place.location)
        for row, stem, plain in zip(image.summary, stems, demangled, strict=True):
            if plain != stem:
                row = row._replace(demangled=plain + row.name[len(stem) :])
            if not self._names or matches(self._names, *{row.name, row.demangled, stem, plain}):
                yield row

    def _with_sources(self, image: ReadImage[list[SymbolRow]], rows: list[SymbolRow]) -> Iterator[SymbolRow]:
        base = self._query.load_base
        frames = self._frames(
            image, {row.query - base for row in rows if row.is_code and row.query is not None}
        )
        for row in rows:
            source = frames.get((row.query or 0) - base, [])
            names = self._demangling.demangle([frame.function or "" for frame in source], row.location)
            yield row.with_source(
                frame._replace(function=name or None) for frame, name in zip(source, names, strict=True)
            )

    def _frames(self, image: ReadImage[object], addresses: set[int]) -> dict[int, list[SourceFrame]]:
        if not (addresses and image.data):
            return {}
        try:
            frames = self._lines.frames(image.data, addresses)
        except Error as error:
            self._session.record_error(error.at(image.place.location))
            return {}
        self._has_dwarf |= frames is not None
        self._lacks_dwarf |= frames is None
        return frames or {}


def _no_holder(address: int, load_base: int) -> str:
    message = f"no symbol holds the address {address:#x}"
    if address - load_base >= 1 << 32:
        return f"{message}; an address from a running program needs --load-base"
    return message


@checks_keywords
def symbols(
    *sources: Sources,
    target: Targets | None = None,
    device: Targets | None = None,
    name: Names = (),
    kind: Names | None = None,
    address: Address | Iterable[Address] | None = None,
    load_base: Address | None = None,
    each: Callable[[SymbolRow], object] | None = None,
    **options: Unpack[ReadingOptions],
) -> SymbolsResult:
    """The symbols of each code object, or with `address` the ones that hold those addresses."""
    query, names = _query(kind, address, load_base), patterns("--name", name)
    session = Session(sources, target, **options)
    keep_only(session, device)
    kept: list[SymbolRow] = []
    count, answered = 0, set()
    with closing(_Lookup(session, query, names)) as lookup:
        for row in lookup.rows():
            count += 1
            answered.add(row.query)
            (each or kept.append)(row)
    unmatched = tuple(address for address in query.addresses if address not in answered)
    if session.admitted_images:
        for missing in unmatched:
            session.record_notice(_no_holder(missing, query.load_base))
        if not count and not unmatched:
            session.record_notice(
                "no symbol matches" if names or as_tuple(kind) else "the images have no symbols"
            )
    return SymbolsResult(
        outcome=session.outcome, symbols=tuple(kept), count=count, unmatched_addresses=unmatched
    )
