"""The defined symbols of a code object by name, and where their bytes are."""

from functools import cached_property

from softgpu.core.errors import Malformed, quoted
from softgpu.formats.code_object.tables import (
    DYNSYM,
    FIRST_RESERVED_INDEX,
    LOCAL,
    NO_SECTION,
    RELA,
    SYMTAB,
    Tables,
)
from softgpu.formats.elf import ESCAPED, SectionType, SymbolType
from softgpu.generated.amdgpu_code_object import AmdgpuCodeObject
from softgpu.model.image import Symbol, record

_NEVER_A_KERNEL = (int(SymbolType.section), int(SymbolType.file))
_NOBITS = int(SectionType.nobits)


class Symbols:
    """`primary` holds those that a linker sees. The static table is read only for a name that it lacks."""

    def __init__(self, tables: Tables) -> None:
        self.tables = tables
        self.elf = tables.elf
        self.is_relocatable = self.elf.is_relocatable
        self._rel64_targets: dict[tuple[int, int], int] | None = None
        has_dynamic = DYNSYM in tables.index_of or not tables.use_sections
        self.primary = self._read(DYNSYM) if has_dynamic else self.static

    def find(self, name: str) -> Symbol | None:
        return self.primary.get(name) or self.static.get(name)

    def offset(self, symbol: Symbol, name: str, size: int) -> int:
        """Where `size` bytes at a symbol are in the file."""
        if not self.tables.use_sections:
            return self.elf.offset_of(symbol.address, f"the symbol {quoted(name)}")
        sections = self.elf.sections
        if 0 < symbol.section_index < len(sections):
            section = sections[symbol.section_index]
            inner = symbol.address - (0 if self.is_relocatable else section.address)
            if 0 <= inner <= section.len_body - size and section.section_type != _NOBITS:
                return section.ofs_body + inner
        raise Malformed(
            f"the symbol {quoted(name)} needs {size} bytes at {symbol.address:#x}, "
            f"which section {symbol.section_index} does not hold"
        )

    @cached_property
    def static(self) -> dict[str, Symbol]:
        return self._read(SYMTAB)

    def _read(self, table_type: int) -> dict[str, Symbol]:
        table = self.tables.symbols(table_type)
        if table is None:
            return {}
        exports, name_at = table_type == DYNSYM or self.is_relocatable, table.names.name
        symbols: dict[str, Symbol] = {}
        for index, (ofs_name, kind, binding, _, section_index, value, size) in enumerate(table.rows()):
            if not section_index or kind in _NEVER_A_KERNEL:
                continue
            if section_index >= FIRST_RESERVED_INDEX:
                section_index = self.tables.extended_index(index) if section_index == ESCAPED else NO_SECTION
            name, exported = name_at(ofs_name), exports and binding != LOCAL
            if exported or name not in symbols:
                symbols[name] = record(Symbol, (value, size, kind, section_index, exported))
        return symbols

    def rel64_target(self, section_index: int, offset: int) -> int | None:
        """Symbol value plus addend of the R_AMDGPU_REL64 that patches this place."""
        if self._rel64_targets is None:
            # Damage is raised for the first kernel only, and leaves the others without an entry point.
            self._rel64_targets = {}
            self._rel64_targets = self._read_rel64_targets()
        return self._rel64_targets.get((section_index, offset))

    def _read_rel64_targets(self) -> dict[tuple[int, int], int]:
        elf, table = self.elf, self.tables.symbols(SYMTAB)
        if table is None:
            return {}
        data_sections = {s.section_index for name, s in self.primary.items() if name.endswith(".kd")}
        targets = {}
        for section in elf.sections:
            if section.section_type != RELA or section.link != self.tables.index_of[SYMTAB]:
                continue
            for row in self.tables.relocations(section) if section.info in data_sections else ():
                if row.relocation_type == AmdgpuCodeObject.RelocationTypes.rel64:
                    *_, section_index, value, _ = table.row(row.symbol_index)
                    if section_index:
                        targets[section.info, row.place] = value + (row.addend or 0)
        return targets
