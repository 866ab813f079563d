"""`symbols`: kernels, functions and variables, and which one holds an address."""

import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing
from dataclasses import dataclass
from functools import partial
from typing import Unpack, get_args

from softgpu.analysis.kernels.names import matches
from softgpu.analysis.kernels.symbols import Selection, SymbolRow, select_symbols
from softgpu.api.choosing import keep_only
from softgpu.api.demangling import Demangling
from softgpu.api.keywords import checks_keywords
from softgpu.api.options import Names, Targets, as_tuple, chosen_names, keyword, patterns, split_lists
from softgpu.api.result import Result
from softgpu.api.session import ReadingOptions, Session, Sources
from softgpu.core.errors import UsageError, quoted
from softgpu.model.loader import SymbolKind
from softgpu.reading.request import HEADERS_ONLY, Request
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


def _selection(
    kind: Names | None, address: Address | Iterable[Address] | None, base: Address | None
) -> Selection:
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
    return Selection(frozenset(KINDS if "all" in kinds else kinds), addresses, load_base)


def _rows(session: Session, selection: Selection, names: tuple[str, ...]) -> Iterator[SymbolRow]:
    parts = frozenset({"symbols", "segments"} if selection.addresses else {"symbols"})
    request = Request(kernels_for=HEADERS_ONLY, parts=parts)
    with closing(Demangling(session, is_needed=bool(names))) as demangling:
        for image in session.images(partial(select_symbols, selection), request):
            if image.place.kind != "code_object" and not image.place.external:
                session.tell(
                    f"only code objects have symbols, and this is {image.place.kind}", image.place.location
                )
            # A descriptor shares its kernel's name, which the demangler would show with " (.kd)".
            stems = [row.name.removesuffix(".kd") for row in image.summary]
            demangled = demangling.demangle(stems, image.place.location)
            for row, stem, plain in zip(image.summary, stems, demangled, strict=True):
                if plain != stem:
                    row = row._replace(demangled=plain + row.name[len(stem) :])
                if not names or matches(names, row.name, row.demangled, stem, plain):
                    yield row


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
    selection, names = _selection(kind, address, load_base), patterns("--name", name)
    session = Session(sources, target, **options)
    keep_only(session, device)
    kept: list[SymbolRow] = []
    count, answered = 0, set()
    for row in _rows(session, selection, names):
        count += 1
        answered.add(row.query)
        (each or kept.append)(row)
    unmatched = tuple(query for query in selection.addresses if query not in answered)
    if session.admitted_images:
        for query in unmatched:
            hint = "; an address from a running program needs --load-base" * (
                query - selection.load_base >= 1 << 32
            )
            session.tell(f"no symbol holds the address {query:#x}{hint}")
        if not count and not unmatched:
            session.tell("no symbol matches" if names or as_tuple(kind) else "the images have no symbols")
    return SymbolsResult(session.outcome, tuple(kept), count, unmatched)
