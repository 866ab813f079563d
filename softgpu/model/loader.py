"""What a loader reads of a code object: its segments, symbols and relocations."""

from typing import Literal, NamedTuple

SymbolKind = Literal["kernel", "descriptor", "function", "variable", "undefined", "other"]


class Definitions(NamedTuple):
    """What a host can look up in an image: the exported kernels, without `.kd`, and variables."""

    kernels: frozenset[str]
    variables: frozenset[str]


class Segment(NamedTuple):
    """One program header. `flags` is `rwx`, with a dash for each right that is missing."""

    type: int
    type_name: str | None
    flags: str
    offset: int
    file_size: int
    address: int
    memory_size: int
    alignment: int


class NamedSymbol(NamedTuple):
    """A symbol of `.dynsym`, `.symtab` or both. A relocatable object's addresses count from the section."""

    name: str
    kind: SymbolKind
    address: int
    size: int
    type: int
    type_name: str | None
    binding: str
    visibility: str
    section_index: int
    section: str | None
    tables: tuple[Literal["dynsym", "symtab"], ...]


class Relocation(NamedTuple):
    """`table` names the section that lists it. `addend` is None where it is stored in the patched bytes."""

    table: str | None
    offset: int
    type: int
    type_name: str | None
    symbol: str | None
    addend: int | None


class SourceFrame(NamedTuple):
    """A place in the source. Line 0 is the compiler's word for code that belongs to no one line."""

    function: str | None
    file: str | None
    line: int | None
