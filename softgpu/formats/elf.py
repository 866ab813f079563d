"""The tables of an ELF file, for hosts and code objects alike."""

from bisect import bisect_right
from functools import cached_property, lru_cache
from typing import Any, Protocol

from softgpu.core.errors import Malformed
from softgpu.core.limits import Meter
from softgpu.core.region import Region
from softgpu.formats.kaitai import Parser, parse, stream_of, table_bytes, table_stream
from softgpu.formats.names import StringTable
from softgpu.generated.elf_object import ElfObject

FileType = ElfObject.FileTypes
SectionType = ElfObject.SectionTypes
SegmentType = ElfObject.SegmentTypes
SymbolType = ElfObject.SymbolTypes
# A 16-bit count or index of this value says that the real one is stored elsewhere.
ESCAPED = 0xFFFF
HEADER_BYTES = 64
_RELOCATABLE, _AMDGPU = int(FileType.rel), int(ElfObject.Machines.amdgpu)
_NO_BYTES = (int(SectionType.unused), int(SectionType.nobits))


class SectionRow(Protocol):
    """The fields of the generated `ElfSection`."""

    ofs_name: int
    section_type: int
    flags: int
    address: int
    ofs_body: int
    len_body: int
    link: int
    info: int
    alignment: int
    len_entry: int


class SegmentRow(Protocol):
    """The fields of the generated `ElfSegment`. It has the flags of its class only."""

    segment_type: int
    flags32: int
    flags64: int
    ofs_body: int
    address: int
    len_body: int
    memory_size: int
    alignment: int


class HeaderRow(Protocol):
    """The fields of the generated `ElfHeader`."""

    file_type: int
    machine: int
    version: int
    flags: int
    ofs_segments: int
    len_segment: int
    num_segments: int
    ofs_sections: int
    len_section: int
    num_sections: int
    names_section_index: int


class Identity:
    """The start of a header. Rows take it as their root, since the real one answers slowly."""

    def __init__(self, is_64: bool, is_le: bool, ident_version: int, os_abi: int, abi_version: int) -> None:
        self.is_64 = is_64
        self.is_le = is_le
        self.ident_version = ident_version
        self.os_abi = os_abi
        self.abi_version = abi_version


_identity = lru_cache(maxsize=64)(Identity)


@lru_cache(maxsize=256)
def _parse_header(head: bytes) -> tuple[Identity, HeaderRow]:
    """Once for both the walk and the reader."""
    root = parse("the ELF header", ElfObject, stream_of(head))
    identity = _identity(root.is_64, root.is_le, root.ident_version, root.os_abi, root.abi_version)
    header = root.header
    root._root = root.header = None  # Else only the cycle collector could free them.
    return identity, header


@lru_cache(maxsize=4096)
def _section_row(root: Identity, data: bytes) -> SectionRow:
    """The objects of one package have most of their rows in common."""
    row: SectionRow = ElfObject.ElfSection(stream_of(data), None, root)
    return row


def is_amdgpu(head: bytes) -> bool:
    return _parse_header(head[:HEADER_BYTES])[1].machine == _AMDGPU


class Elf:
    def __init__(self, region: Region, meter: Meter) -> None:
        self.region = region
        self.meter = meter
        self.root, self.header = _parse_header(region.peek(0, HEADER_BYTES))
        self.is_relocatable = self.header.file_type == _RELOCATABLE
        self.word_size, self.section_size, self.segment_size, self.symbol_size = (
            (8, 64, 56, 24) if self.root.is_64 else (4, 40, 32, 16)
        )
        self._sections: list[SectionRow] | None = None

    def rows(
        self, parser: Parser, region: Region, offset: int, count: int, size: int, what: str
    ) -> list[Any]:
        stream, root = table_stream(region, offset, count, size, what, self.meter), self.root
        return [parser(stream, None, root) for _ in range(count)]

    def _section_rows(self, count: int) -> list[SectionRow]:
        if self.header.len_section != self.section_size:
            raise Malformed(f"e_shentsize is {self.header.len_section}, expected {self.section_size}")
        size, root = self.section_size, self.root
        data = table_bytes(
            self.region, self.header.ofs_sections, count, size, "the section table", self.meter
        )
        return [_section_row(root, data[start : start + size]) for start in range(0, len(data), size)]

    @property
    def section_count(self) -> int:
        if not self.header.ofs_sections:
            return 0
        return self.header.num_sections or self._section_rows(1)[0].len_body

    @property
    def sections(self) -> list[SectionRow]:
        if self._sections is None:
            count = self.section_count
            self._sections = self._section_rows(count) if count else []
        return self._sections

    @cached_property
    def segments(self) -> list[SegmentRow]:
        count = self.header.num_segments if self.header.ofs_segments else 0
        if count == ESCAPED and self.header.ofs_sections:
            count = self._section_rows(1)[0].info
        if not count:
            return []
        if self.header.len_segment != self.segment_size:
            raise Malformed(f"e_phentsize is {self.header.len_segment}, expected {self.segment_size}")
        place = (self.header.ofs_segments, count, self.segment_size)
        return self.rows(ElfObject.ElfSegment, self.region, *place, "the program header table")

    def section(self, index: int, what: str) -> SectionRow:
        if not 0 < index < len(self.sections):
            raise Malformed(f"{what} is section {index}, expected 1 to {len(self.sections) - 1}")
        return self.sections[index]

    def body(self, row: SectionRow | SegmentRow, what: str) -> Region:
        """The bytes of a section or a segment."""
        return self.region.slice(row.ofs_body, row.len_body, what)

    def section_names(self) -> StringTable:
        index = self.header.names_section_index
        section = self.section(
            self.sections[0].link if index == ESCAPED else index, "the table of section names"
        )
        return StringTable(self.body(section, "the section names"), "the section names", self.meter)

    def check_table_fits(self) -> None:
        """The cheapest test for a cut file: the section table comes last, else the last segment does."""
        if self.section_count:
            size = self.section_count * self.section_size
            self.region.check(self.header.ofs_sections, size, "the section table")
        else:
            self.extent()

    def extent(self) -> int:
        """Where the file ends, going by its tables. Everything that they describe must be there."""
        header = self.header
        end = HEADER_BYTES if self.root.is_64 else 52
        if sections := self.sections:
            end = max(end, header.ofs_sections + len(sections) * self.section_size)
            ends = [
                row.ofs_body + row.len_body if row.len_body and row.section_type not in _NO_BYTES else 0
                for row in sections
            ]
        else:
            if self.segments:
                end = max(end, header.ofs_segments + len(self.segments) * self.segment_size)
            ends = [row.ofs_body + row.len_body if row.len_body else 0 for row in self.segments]
        end = max([end, *ends])
        for index, row_end in enumerate(ends if end > self.region.size else ()):
            if row_end:
                self.body(
                    (sections or self.segments)[index], f"{'section' if sections else 'segment'} {index}"
                )
        return end

    @cached_property
    def _loads(self) -> list[tuple[int, int, int]]:
        loads = (row for row in self.segments if row.segment_type == SegmentType.load)
        return sorted((row.address, row.len_body, row.ofs_body) for row in loads)

    def offset_of(self, address: int, what: str) -> int:
        if following := bisect_right(self._loads, address, key=lambda load: load[0]):
            start, size, offset = self._loads[following - 1]
            if address < start + size:
                return offset + address - start
        raise Malformed(f"{what} is at address {address:#x}, which no loadable segment covers")
