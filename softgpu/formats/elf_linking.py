"""What the dynamic table and symbols of a host ELF file tell its loader."""

from collections.abc import Iterator
from typing import Any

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


def _section(elf: Elf, section_type: int) -> SectionRow | None:
    return next((row for row in elf.sections if row.section_type == section_type), None)


def _names_of(elf: Elf, section: SectionRow) -> StringTable:
    what = "the dynamic names"
    return StringTable(elf.body(elf.section(section.link, what), what), what, elf.meter)


def _symbols(elf: Elf) -> Iterator[Any]:
    if table := _section(elf, SectionType.dynsym):
        count = table.len_body // elf.symbol_size
        what = "the symbol table"
        stream = table_stream(elf.region, table.ofs_body, count, elf.symbol_size, what, elf.meter)
        for _ in range(count):
            yield ElfObject.ElfSymbol(stream, None, elf.root)


def _imports_compiler(elf: Elf, names: StringTable) -> bool:
    """The name alone is no proof: libhiprtc defines it."""
    wanted = COMPILE_FUNCTION.encode() + b"\0"
    if wanted not in names.data:
        return False
    return any(not row.section_index and names.data.startswith(wanted, row.ofs_name) for row in _symbols(elf))


def _with_dynamic_table(host: Host, elf: Elf, dynamic: SectionRow) -> Host:
    names, size = _names_of(elf, dynamic), 2 * elf.word_size
    count, what = dynamic.len_body // size, "the dynamic table"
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
        compiles_at_run_time=_imports_compiler(elf, names),
    )


def _wants_executable_stack(elf: Elf) -> bool:
    stacks = [row for row in elf.segments if row.segment_type == SegmentType.gnu_stack]
    return any((row.flags64 if elf.root.is_64 else row.flags32) & _EXECUTABLE_SEGMENT for row in stacks)


def _section_names(elf: Elf) -> set[str]:
    if not (elf.sections and elf.header.names_section_index):
        return set()
    names = elf.section_names()
    return {decode_name(names.raw(row.ofs_name), elf.meter) for row in elf.sections}


def read_host(elf: Elf) -> Host:
    section_names = _section_names(elf)
    host = Host(
        platform=Platform("elf", int(elf.header.machine), elf.root.is_64),
        wants_executable_stack=_wants_executable_stack(elf),
        has_offload_sections=any(map(is_reserved_section, section_names)),
        has_cuda_code=not section_names.isdisjoint(CUDA_SECTIONS),
    )
    if dynamic := _section(elf, SectionType.dynamic):
        host = _with_dynamic_table(host, elf, dynamic)
    # A library such as libc names an interpreter too, but it also has a SONAME.
    has_interpreter = any(row.segment_type == SegmentType.interp for row in elf.segments)
    is_program = elf.header.file_type == FileType.executable or (has_interpreter and not host.soname)
    return host._replace(is_program=is_program)


def read_functions(elf: Elf) -> RocmFunctions:
    table = _section(elf, SectionType.dynsym)
    if table is None:
        return RocmFunctions()
    names, imports, exports = _names_of(elf, table), set(), set()
    for symbol in _symbols(elf):
        if not names.data.startswith(_FUNCTION_STARTS, symbol.ofs_name):
            continue
        if symbol.section_index:
            exports.add(names.name(symbol.ofs_name))
        # A weak symbol may stay undefined.
        elif symbol.info >> 4 == _GLOBAL:
            imports.add(names.name(symbol.ofs_name))
    return RocmFunctions(imports=frozenset(imports), exports=frozenset(exports))
