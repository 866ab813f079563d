"""Every segment, symbol and relocation of a code object, for those who ask."""

from collections.abc import Callable, Iterator
from functools import cache
from typing import Literal

from softgpu.core.errors import Error, LimitExceeded
from softgpu.formats.code_object.tables import (
    DYNSYM,
    FIRST_RESERVED_INDEX,
    REL,
    RELA,
    SYMTAB,
    RelocationRow,
    SymbolTable,
    Tables,
)
from softgpu.formats.elf import ESCAPED, Elf, SegmentType, SymbolType
from softgpu.generated.amdgpu_code_object import AmdgpuCodeObject
from softgpu.model.loader import NamedSymbol, Relocation, Segment, SymbolKind

_SEGMENT_TYPES = {int(kind): f"PT_{kind.name.upper()}" for kind in SegmentType} | {0: "PT_NULL"}
_RELOCATION_TYPES = {
    int(kind): f"R_AMDGPU_{kind.name.upper()}" for kind in AmdgpuCodeObject.RelocationTypes
} | {0: "R_AMDGPU_NONE"}
_SYMBOL_TYPES = dict(enumerate(("STT_NOTYPE", "STT_OBJECT", "STT_FUNC", "STT_SECTION", "STT_FILE"))) | {
    5: "STT_COMMON",
    6: "STT_TLS",
    10: "STT_AMDGPU_HSA_KERNEL",
}
_BINDINGS = {0: "local", 1: "global", 2: "weak"}
_VISIBILITIES = ("default", "internal", "hidden", "protected")
_KINDS: dict[int, SymbolKind] = {
    SymbolType.data: "variable",
    SymbolType.code: "function",
    SymbolType.amdgpu_hsa_kernel: "kernel",
}
_TABLES: dict[Literal["dynsym", "symtab"], int] = {"dynsym": DYNSYM, "symtab": SYMTAB}
_SECTION = int(SymbolType.section)


def list_segments(elf: Elf) -> tuple[Segment, ...]:
    return tuple(
        Segment(
            type=row.segment_type,
            type_name=_SEGMENT_TYPES.get(row.segment_type),
            flags=_rights(row.flags64 if elf.root.is_64 else row.flags32),
            offset=row.ofs_body,
            file_size=row.len_body,
            address=row.address,
            memory_size=row.memory_size,
            alignment=row.alignment,
        )
        for row in elf.segments
    )


def _rights(flags: int) -> str:
    return "".join(letter if flags & bit else "-" for letter, bit in (("r", 4), ("w", 2), ("x", 1)))


def _section_namer(tables: Tables) -> Callable[[int], str | None]:
    elf = tables.elf
    if not tables.use_sections or not elf.header.names_section_index:
        return lambda _: None
    names, sections = elf.section_names(), elf.sections
    return cache(lambda index: names.name(sections[index].ofs_name) if 0 < index < len(sections) else None)


def list_symbols(tables: Tables, report: Callable[[Error], None]) -> tuple[NamedSymbol, ...]:
    """Those of both tables, each once, by address, and the undefined ones last."""
    section_name = _section_namer(tables)
    found: dict[tuple[str, int, int, int, int], NamedSymbol] = {}
    for label, table_type in _TABLES.items():
        try:
            for symbol in _symbols_in(tables, table_type, label, section_name):
                key = (symbol.name, symbol.section_index, symbol.address, symbol.size, symbol.type)
                known = found.setdefault(key, symbol)
                if label not in known.tables:
                    found[key] = known._replace(tables=(*known.tables, label))
        except LimitExceeded:
            raise
        except Error as error:
            report(error)
    kernels = {symbol.name.removesuffix(".kd") for symbol in found.values() if symbol.kind == "descriptor"}
    symbols = (
        symbol._replace(kind="kernel") if symbol.name in kernels and _may_be_code(symbol) else symbol
        for symbol in found.values()
    )
    # In a relocatable object, every section starts at 0.
    by_section = tables.elf.is_relocatable
    return tuple(
        sorted(symbols, key=lambda s: (not s.section_index, by_section * s.section_index, s.address))
    )


def _may_be_code(symbol: NamedSymbol) -> bool:
    """Hand-written assembly may give its entry point no type."""
    return symbol.kind == "function" or (symbol.kind == "other" and symbol.type == SymbolType.no_type)


def _symbols_in(
    tables: Tables,
    table_type: int,
    label: Literal["dynsym", "symtab"],
    section_name: Callable[[int], str | None],
) -> Iterator[NamedSymbol]:
    table = tables.symbols(table_type)
    if table is None or not table.count:
        return
    for index, (ofs_name, kind, binding, other, section_index, value, size) in enumerate(table.rows(1), 1):
        in_section = section_index < FIRST_RESERVED_INDEX
        if section_index == ESCAPED and (extended := tables.extended_index(index)) > 0:
            section_index, in_section = extended, True
        name, section = table.names.name(ofs_name), section_name(section_index) if in_section else None
        role = _KINDS.get(kind, "other") if section_index else "undefined"
        yield NamedSymbol(
            name=name or (kind == _SECTION and section) or "",
            kind="descriptor" if role in ("variable", "other") and name.endswith(".kd") else role,
            address=value,
            size=size,
            type=kind,
            type_name=_SYMBOL_TYPES.get(kind),
            binding=_BINDINGS.get(binding) or str(binding),
            visibility=_VISIBILITIES[other % 4],
            section_index=section_index,
            section=section,
            tables=(label,),
        )


def list_relocations(tables: Tables) -> tuple[Relocation, ...]:
    section_name = _section_namer(tables)

    def record(row: RelocationRow, table_name: str | None, symbols: SymbolTable | None) -> Relocation:
        name = None
        if symbols and row.symbol_index:
            ofs_name, kind, _, _, section_index, _, _ = symbols.row(row.symbol_index)
            name = symbols.names.name(ofs_name) or (section_name(section_index) if kind == _SECTION else "")
        return Relocation(
            table=table_name,
            offset=row.place,
            type=row.relocation_type,
            type_name=_RELOCATION_TYPES.get(row.relocation_type),
            symbol=name,
            addend=row.addend,
        )

    if not tables.use_sections:
        return tuple(record(row, None, tables.symbols(DYNSYM)) for row in tables.dynamic_relocations())
    return tuple(
        record(row, section_name(index), tables.symbols_for(section) if row.symbol_index else None)
        for index, section in enumerate(tables.elf.sections)
        if section.section_type in (RELA, REL)
        for row in tables.relocations(section)
    )
