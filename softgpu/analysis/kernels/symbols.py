"""Symbols as flat rows, and the symbol that holds an address."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from softgpu.core.errors import Location
from softgpu.model.image import RELOCATABLE, Image
from softgpu.model.loader import NamedSymbol, Segment, SourceFrame, SymbolKind

_PT_LOAD = 1
_SPECIAL_SECTIONS = range(0xFF00, 0x10000)
_PREFERENCE = ("kernel", "descriptor", "function", "variable", "other")


class SymbolRow(NamedTuple):
    """A symbol, with the keys of `symbols --format json` as attributes. The last four answer an address."""

    name: str
    demangled: str
    kind: SymbolKind
    address: int | None
    size: int
    target: str | None
    location: Location
    binding: str
    section: str | None
    query: int | None = None
    offset: int | None = None
    nearest: bool | None = None
    # The innermost inlined frame first. It is empty where no DWARF covers the address.
    source: tuple[SourceFrame, ...] | None = None

    @property
    def is_code(self) -> bool:
        """A label in hand-written code has no type, and so is of the kind `other`."""
        return self.kind in ("kernel", "function", "other")

    def with_source(self, frames: Iterable[SourceFrame]) -> "SymbolRow":
        """The outermost frame is the symbol itself, which assembly names in no DWARF."""
        source = list(frames)
        if source and self.kind != "other":
            source[-1] = source[-1]._replace(function=self.demangled)
        return self._replace(source=tuple(source))


class SymbolQuery(NamedTuple):
    """`addresses` are as the user has them, before `load_base` is taken off."""

    kinds: frozenset[str]
    addresses: tuple[int, ...] = ()
    load_base: int = 0


def select_symbols(query: SymbolQuery, image: Image) -> list[SymbolRow]:
    """Runs in the workers, so the names are not yet demangled."""
    target = image.target.id if image.target else None
    symbols = [symbol for symbol in image.symbols or () if symbol.kind in query.kinds]

    def row(symbol: NamedSymbol) -> SymbolRow:
        return SymbolRow(
            name=symbol.name,
            demangled=symbol.name,
            kind=symbol.kind,
            address=symbol.address if symbol.section_index else None,
            size=symbol.size,
            target=target,
            location=image.location,
            binding=symbol.binding,
            section=symbol.section,
        )

    if not query.addresses:
        return list(map(row, symbols))
    addresses = sorted(address - query.load_base for address in query.addresses)
    loads = [segment for segment in image.segments or () if segment.type == _PT_LOAD]
    return [
        row(symbol)._replace(
            query=address + query.load_base, offset=address - symbol.address, nearest=not symbol.size
        )
        for space in _address_spaces(image, symbols)
        for address, symbol in _holders(space, addresses, loads)
    ]


def _holders(
    symbols: list[NamedSymbol], addresses: list[int], loads: list[Segment]
) -> Iterator[tuple[int, NamedSymbol]]:
    """For each address in rising order: the innermost symbol around it, else a sizeless one just before."""
    # They are taken from the end. Of those at one address, the best is taken last.
    waiting = sorted(symbols, key=lambda s: (-s.address, not s.size, _PREFERENCE.index(s.kind)))
    begun: list[NamedSymbol] = []
    last = None
    for address in addresses:
        while waiting and waiting[-1].address <= address:
            begun.append(last := waiting.pop())
        while begun and begun[-1].address + begun[-1].size <= address:
            begun.pop()
        if begun:
            yield address, begun[-1]
        elif last and not last.size and _are_loaded_together(loads, last.address, address):
            yield address, last


def _are_loaded_together(loads: list[Segment], low: int, high: int) -> bool:
    return low == high or any(
        load.address <= low and high < load.address + load.memory_size for load in loads
    )


def _address_spaces(image: Image, symbols: list[NamedSymbol]) -> Iterable[list[NamedSymbol]]:
    """In a relocatable object, each section has addresses of its own."""
    is_relocatable = image.elf is not None and image.elf.file_type == RELOCATABLE
    spaces: dict[int, list[NamedSymbol]] = {}
    for symbol in _placed(symbols):
        spaces.setdefault(symbol.section_index if is_relocatable else 0, []).append(symbol)
    return spaces.values()


def _placed(symbols: list[NamedSymbol]) -> Iterator[NamedSymbol]:
    """An absolute symbol's value, such as a register count, is no address."""
    return (s for s in symbols if s.section_index and (s.section or s.section_index not in _SPECIAL_SECTIONS))
