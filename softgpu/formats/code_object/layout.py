"""Whether the tables of a linked code object hold together.

HIP, comgr and ROCr each parse the file, and trust most of what its tables say. What they do with a wrong
field ranges from an error to a crash, so there is one validation here and no rule for each field.
"""

from itertools import pairwise
from typing import NamedTuple

from softgpu.core.errors import Malformed
from softgpu.formats.elf import HEADER_BYTES, Elf, FileType, SectionRow, SectionType, SegmentType

_CURRENT_VERSION = 1
_RELOCATION_BYTES = 24
# ROCr allocates everything from address 0 up, in one piece, and no GPU has this much memory.
_MOST_MEMORY_BYTES = 1 << 40
# The sections are compared with plain numbers, which is several times quicker than with the enums.
_UNUSED, _NO_BYTES = int(SectionType.unused), int(SectionType.nobits)
_STRINGS, _RELOCATIONS = int(SectionType.strtab), int(SectionType.rela)
_SYMBOL_TABLES = (int(SectionType.symtab), int(SectionType.dynsym))


class _Part(NamedTuple):
    """A range of the file's bytes."""

    start: int
    end: int
    name: str


def checked_address_range(elf: Elf) -> range:
    """Gives the addresses that the object takes once it is loaded. Raises `Malformed` at the first fault."""
    _check_header(elf)
    addresses = _loaded_addresses(elf)
    if elf.sections:
        _check_parts_are_apart(elf)
        _check_sections(elf)
    return addresses


def _check_header(elf: Elf) -> None:
    if not (elf.root.is_64 and elf.root.is_le):
        raise Malformed("it is not 64-bit and little-endian")
    for field, version in (("EI_VERSION", elf.root.ident_version), ("e_version", elf.header.version)):
        if version != _CURRENT_VERSION:
            raise Malformed(f"{field} is {version}, expected {_CURRENT_VERSION}")
    if elf.header.file_type not in (FileType.dynamic, FileType.executable):
        raise Malformed(f"e_type is {elf.header.file_type}, expected a shared object or an executable")


def _loaded_addresses(elf: Elf) -> range:
    start, end = None, 0
    for index, segment in enumerate(elf.segments):
        if segment.len_body:
            elf.region.check(segment.ofs_body, segment.len_body, f"segment {index}")
        if segment.segment_type != SegmentType.load:
            continue
        if segment.len_body > segment.memory_size:
            raise Malformed(f"segment {index} is larger in the file than in memory")
        if segment.address < end:
            raise Malformed(f"segment {index} starts at {segment.address:#x}, before the one above it ends")
        start = segment.address if start is None else start
        end = segment.address + segment.memory_size
    if start is None:
        raise Malformed("it has no PT_LOAD segment")
    if end > _MOST_MEMORY_BYTES:
        raise Malformed(f"its segments end at {end:#x}, beyond the memory of any GPU")
    return range(start, end)


def _size_that_hip_sees(elf: Elf, section_table: _Part) -> int:
    """HIP is given no size. It takes the end of whatever starts last (`Elf::getElfSize`)."""
    last = max(elf.sections, key=lambda section: section.ofs_body)
    if last.ofs_body <= section_table.start:
        return section_table.end
    return last.ofs_body + (0 if last.section_type == _NO_BYTES else last.len_body)


def _check_parts_are_apart(elf: Elf) -> None:
    header = elf.header
    sections_end = header.ofs_sections + header.num_sections * elf.section_size
    segments_end = header.ofs_segments + header.num_segments * elf.segment_size
    section_table = _Part(start=header.ofs_sections, end=sections_end, name="the section table")
    parts = [
        _Part(start=0, end=HEADER_BYTES, name="the ELF header"),
        _Part(start=header.ofs_segments, end=segments_end, name="the program header table"),
        section_table,
    ]
    for index, section in enumerate(elf.sections):
        if section.len_body and section.section_type != _NO_BYTES:
            end = section.ofs_body + section.len_body
            parts.append(_Part(start=section.ofs_body, end=end, name=f"section {index}"))
    parts.sort()
    for earlier, later in pairwise(parts):
        if later.start < earlier.end:
            raise Malformed(f"{later.name} overlaps {earlier.name}")
    size = _size_that_hip_sees(elf, section_table)
    if (last := parts[-1]).end > size:
        raise Malformed(f"{last.name} ends at {last.end}, past the {size} bytes that HIP takes for the file")
    if size > elf.region.size:
        raise Malformed(f"its sections make it {size} bytes long, but it has {elf.region.size}")


def _check_sections(elf: Elf) -> None:
    names = _linked(elf, elf.header.names_section_index, (_STRINGS,), "the table of section names")
    for index, section in enumerate(elf.sections):
        what, kind = f"section {index}", section.section_type
        if index == 0 and kind != _UNUSED:
            raise Malformed(f"section 0 has the type {kind}, expected 0")
        if index > 0 and kind == _UNUSED:
            raise Malformed(f"{what} has the type 0, which only section 0 may have")
        if section.ofs_name >= names.len_body:
            raise Malformed(f"the name of {what} lies outside the table of section names")
        if kind == _STRINGS and not _ends_in_nul(elf, section):
            raise Malformed(f"the strings of {what} do not end in a NUL")
        if kind in _SYMBOL_TABLES:
            _check_rows(section, elf.symbol_size, what)
        if kind == _RELOCATIONS:
            _check_rows(section, _RELOCATION_BYTES, what)
            _linked(elf, section.link, _SYMBOL_TABLES, f"the symbol table of {what}")
            if section.info:
                elf.section(section.info, f"what {what} relocates")


def _linked(elf: Elf, index: int, types: tuple[int, ...], what: str) -> SectionRow:
    section = elf.section(index, what)
    if section.section_type not in types:
        raise Malformed(f"{what} is section {index}, which has the type {section.section_type}")
    return section


def _ends_in_nul(elf: Elf, strings: SectionRow) -> bool:
    return strings.len_body > 0 and elf.region.peek(strings.ofs_body + strings.len_body - 1, 1) == b"\0"


def _check_rows(section: SectionRow, row_size: int, what: str) -> None:
    if section.len_entry != row_size or section.len_body % row_size:
        found = f"{section.len_body} bytes in rows of {section.len_entry}"
        raise Malformed(f"{what} has {found}, expected whole rows of {row_size}")
