"""What the dynamic table and symbols of a host ELF file tell its loader."""

from collections.abc import Iterator
from functools import cached_property
from typing import Any

from softgpu.core.region import Region
from softgpu.formats.elf import Elf, FileType, SectionRow, SectionType, SegmentType
from softgpu.formats.kaitai import table_stream
from softgpu.formats.names import StringTable, decode_name, keep_name
from softgpu.generated.elf_object import ElfObject
from softgpu.model.host import CUDA_SECTIONS, Host, Platform, RocmFunctions, is_reserved_section
from softgpu.model.rocm import COMPILE_FUNCTION, FUNCTION_STARTS

_Tag = ElfObject.DynamicTags
_EXECUTABLE_SEGMENT = 0x1
_GLOBAL = 1
_FUNCTION_STARTS = tuple(start.encode() for start in FUNCTION_STARTS)


class LinkedElf:
    """An ELF program or shared library."""

    def __init__(self, elf: Elf) -> None:
        self._elf = elf

    def read_host(self) -> Host:
        elf, section_names = self._elf, self._sections_by_name.keys()
        stacks = [row for row in elf.segments if row.segment_type == SegmentType.gnu_stack]
        stack_flags = [row.flags64 if elf.root.is_64 else row.flags32 for row in stacks]
        host = Host(
            platform=Platform("elf", int(elf.header.machine), elf.root.is_64),
            wants_executable_stack=any(flags & _EXECUTABLE_SEGMENT for flags in stack_flags),
            has_offload_sections=any(map(is_reserved_section, section_names)),
            has_cuda_code=not section_names.isdisjoint(CUDA_SECTIONS),
        )
        if dynamic := self._section(SectionType.dynamic):
            host = self._with_dynamic_table(host, dynamic)
        # A library such as libc names an interpreter too, but it also has a SONAME.
        has_interpreter = any(row.segment_type == SegmentType.interp for row in elf.segments)
        is_program = elf.header.file_type == FileType.executable or (has_interpreter and not host.soname)
        return host._replace(is_program=is_program)

    def read_functions(self) -> RocmFunctions:
        table = self._section(SectionType.dynsym)
        if table is None:
            return RocmFunctions()
        names, imports, exports = self._names_of(table), set(), set()
        for symbol in self._symbols():
            if not names.data.startswith(_FUNCTION_STARTS, symbol.ofs_name):
                continue
            if symbol.section_index:
                exports.add(names.name(symbol.ofs_name))
            # A weak symbol may stay undefined.
            elif symbol.info >> 4 == _GLOBAL:
                imports.add(names.name(symbol.ofs_name))
        return RocmFunctions(imports=frozenset(imports), exports=frozenset(exports))

    def constants(self) -> list[Region]:
        row = self._sections_by_name.get(".rodata")
        if row is None or row.section_type != SectionType.progbits:
            return []
        return [self._elf.body(row, "the constants")]

    @cached_property
    def _sections_by_name(self) -> dict[str, SectionRow]:
        elf = self._elf
        if not (elf.sections and elf.header.names_section_index):
            return {}
        names = elf.section_names()
        return {names.name(row.ofs_name): row for row in elf.sections}

    def _section(self, section_type: int) -> SectionRow | None:
        return next((row for row in self._elf.sections if row.section_type == section_type), None)

    def _names_of(self, section: SectionRow) -> StringTable:
        elf, what = self._elf, "the dynamic names"
        return StringTable(elf.body(elf.section(section.link, what), what), what, elf.meter)

    def _symbols(self) -> Iterator[Any]:
        elf, what = self._elf, "the symbol table"
        if table := self._section(SectionType.dynsym):
            count = table.len_body // elf.symbol_size
            stream = table_stream(elf.region, table.ofs_body, count, elf.symbol_size, what, elf.meter)
            for _ in range(count):
                yield ElfObject.ElfSymbol(stream, None, elf.root)

    def _imports_compiler(self, names: StringTable) -> bool:
        """The name alone is no proof: libhiprtc defines it."""
        wanted = COMPILE_FUNCTION.encode() + b"\0"
        if wanted not in names.data:
            return False
        undefined = (symbol for symbol in self._symbols() if not symbol.section_index)
        return any(names.data.startswith(wanted, symbol.ofs_name) for symbol in undefined)

    def _with_dynamic_table(self, host: Host, dynamic: SectionRow) -> Host:
        elf, names = self._elf, self._names_of(dynamic)
        size, what = 2 * elf.word_size, "the dynamic table"
        count = dynamic.len_body // size
        needed = []
        # Of several entries with one of these tags, glibc takes the last.
        single: dict[int, str | None] = dict.fromkeys((_Tag.soname, _Tag.rpath, _Tag.runpath))
        for entry in elf.rows(ElfObject.ElfDynamicEntry, elf.region, dynamic.ofs_body, count, size, what):
            if entry.tag == _Tag.last:
                break
            if entry.tag == _Tag.needed or entry.tag in single:
                name = keep_name(decode_name(names.raw(entry.value), elf.meter), elf.meter)
                if entry.tag == _Tag.needed:
                    needed.append(name)
                else:
                    single[entry.tag] = name
        return host._replace(
            soname=single[_Tag.soname],
            needed=tuple(needed),
            rpath=single[_Tag.rpath],
            runpath=single[_Tag.runpath],
            compiles_at_run_time=self._imports_compiler(names),
        )
