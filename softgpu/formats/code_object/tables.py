"""The rows of a code object's symbol and relocation tables, with or without section headers."""

from collections.abc import Callable, Iterator
from functools import cache, cached_property, partial
from itertools import compress
from typing import NamedTuple

from softgpu.core.errors import Malformed
from softgpu.core.region import Region
from softgpu.formats.elf import Elf, SectionRow, SectionType, SegmentType
from softgpu.formats.kaitai import stream_of, table_bytes
from softgpu.formats.names import StringTable
from softgpu.generated.elf_object import ElfObject

Tag = ElfObject.DynamicTags
DYNSYM, SYMTAB, _EXTENDED = int(SectionType.dynsym), int(SectionType.symtab), int(SectionType.symtab_shndx)
RELA, REL = int(SectionType.rela), int(SectionType.rel)
FIRST_RESERVED_INDEX = 0xFF00
NO_SECTION = -1
LOCAL = 0
_ROWS_PER_READ = 1 << 16
# By the size of a row: where its `st_info` is, which holds the type and the binding.
_INFO_OFFSETS = {24: 4, 16: 12}
# The fields of a `NamedRow`. A plain tuple is quicker to make, and whole tables are read as these.
SymbolRow = tuple[int, int, int, int, int, int, int]


class NamedRow(NamedTuple):
    ofs_name: int
    kind: int
    binding: int
    other: int
    section_index: int
    address: int
    size: int


class RelocationRow(NamedTuple):
    place: int
    relocation_type: int
    symbol_index: int
    addend: int | None


@cache
def _marks(is_wanted: Callable[[int, int], bool]) -> bytes:
    """A table for `bytes.translate`, from an `st_info` to 1 if it is wanted, and otherwise to 0."""
    return bytes(is_wanted(info & 0xF, info >> 4) for info in range(256))


class SymbolTable:
    def __init__(self, elf: Elf, table: Region, strings: Region) -> None:
        self.elf = elf
        self.table = table
        self.names = StringTable(strings, "the symbol names", elf.meter)
        self.count = table.size // elf.symbol_size

    def rows(self, first: int = 0, count: int | None = None) -> Iterator[SymbolRow]:
        size = self.elf.symbol_size
        count = self.count - first if count is None else count
        return self._parse(
            table_bytes(self.table, first * size, count, size, "the symbol table", self.elf.meter)
        )

    def rows_where(self, is_wanted: Callable[[int, int], bool]) -> Iterator[NamedRow]:
        """Only the rows whose type and binding are wanted are parsed, and count against the limits.

        A library of kernels in assembly has millions of labels.
        """
        size, meter, marks = self.elf.symbol_size, self.elf.meter, _marks(is_wanted)
        meter.limits.check("table_bytes", self.table.size, "the size of the symbol table")
        total = 0
        for first in range(0, self.count, _ROWS_PER_READ):
            length = min(_ROWS_PER_READ, self.count - first) * size
            data = self.table.read(first * size, length, "the symbol table")
            is_marked = data[_INFO_OFFSETS[size] :: size].translate(marks)
            wanted = [data[start : start + size] for start in compress(range(0, length, size), is_marked)]
            total += len(wanted)
            meter.limits.check("entries", total, "the number of symbols, at least,")
            meter.count_rows(len(wanted))
            yield from map(NamedRow._make, self._parse(b"".join(wanted)))

    def _parse(self, data: bytes) -> Iterator[SymbolRow]:
        """One record parses every row in turn, which takes a third of the time of a record for each."""
        elf, stream, count = self.elf, stream_of(data), len(data) // self.elf.symbol_size
        if not count:
            return
        row, is_64 = ElfObject.ElfSymbol(stream, None, elf.root), elf.root.is_64
        read_next = row._read_le if elf.root.is_le else row._read_be
        for index in range(count):
            if index:
                read_next()
            # The record's instances would keep their values from the first row.
            value, length = (row.value64, row.size64) if is_64 else (row.value32, row.size32)
            yield row.ofs_name, row.info & 0xF, row.info >> 4, row.other, row.section_index, value, length

    def row(self, index: int) -> SymbolRow:
        if index >= self.count:
            raise Malformed(f"a relocation names symbol {index}, but the table has {self.count}")
        return next(self.rows(index, 1))


class Tables:
    def __init__(self, elf: Elf, use_sections: bool) -> None:
        self.elf = elf
        self.use_sections = use_sections
        # The first section of each of these types, by its index.
        self.index_of: dict[int, int] = {}
        self._opened: dict[int, SymbolTable] = {}
        for index, section in enumerate(elf.sections if use_sections else ()):
            if section.section_type in (DYNSYM, SYMTAB, _EXTENDED):
                self.index_of.setdefault(section.section_type, index)

    def symbols(self, kind: int) -> SymbolTable | None:
        if not self.use_sections:
            return self._from_dynamic_segment if kind == DYNSYM else None
        if kind not in self._opened and kind in self.index_of:
            elf, section = self.elf, self.elf.sections[self.index_of[kind]]
            if section.len_entry != elf.symbol_size:
                raise Malformed(
                    f"the symbol table's sh_entsize is {section.len_entry}, expected {elf.symbol_size}"
                )
            strings = elf.body(elf.section(section.link, "the symbols' string table"), "the symbol names")
            table = elf.body(section, "the symbol table")
            self._opened[kind] = SymbolTable(elf, table, strings)
        return self._opened.get(kind)

    def symbols_for(self, relocations: SectionRow) -> SymbolTable:
        for kind in (DYNSYM, SYMTAB):
            if self.index_of.get(kind) == relocations.link and (table := self.symbols(kind)):
                return table
        raise Malformed(f"a relocation table's symbols are in section {relocations.link}, which has none")

    def extended_index(self, symbol_index: int) -> int:
        if _EXTENDED not in self.index_of:
            return NO_SECTION
        what = "the extended section indexes"
        table = self.elf.body(self.elf.sections[self.index_of[_EXTENDED]], what)
        return self._words(table, 4 * symbol_index, 1, what)[0]

    def relocations(self, section: SectionRow) -> list[RelocationRow]:
        return self._relocations(section.ofs_body, section.len_body, section.section_type == RELA)

    def dynamic_relocations(self) -> list[RelocationRow]:
        """For an object without section headers."""
        if Tag.rela not in self._tags:
            return []
        offset = self.elf.offset_of(self._tags[Tag.rela], "DT_RELA")
        return self._relocations(offset, self._tags.get(Tag.relasz, 0), has_addends=True)

    def _relocations(self, offset: int, size: int, has_addends: bool) -> list[RelocationRow]:
        elf, row_size = self.elf, (3 if has_addends else 2) * self.elf.word_size
        parser = partial(ElfObject.ElfRelocation, has_addends)
        return [
            RelocationRow(
                row.place, row.relocation_type, row.symbol_index, row.addend if has_addends else None
            )
            for row in elf.rows(parser, elf.region, offset, size // row_size, row_size, "a relocation table")
        ]

    def _words(self, region: Region, offset: int, count: int, what: str) -> list[int]:
        return [word.value for word in self.elf.rows(ElfObject.ElfWord, region, offset, count, 4, what)]

    @cached_property
    def _tags(self) -> dict[int, int]:
        elf = self.elf
        tags: dict[int, int] = {}
        if segment := next((row for row in elf.segments if row.segment_type == SegmentType.dynamic), None):
            size = 2 * elf.word_size
            place = (segment.ofs_body, segment.len_body // size, size)
            for entry in elf.rows(ElfObject.ElfDynamicEntry, elf.region, *place, "the dynamic table"):
                if entry.tag == Tag.last:
                    break
                tags.setdefault(entry.tag, entry.value)
        return tags

    @cached_property
    def _from_dynamic_segment(self) -> SymbolTable | None:
        elf, tags = self.elf, self._tags
        if Tag.symtab not in tags:
            return None
        if Tag.strtab not in tags or Tag.strsz not in tags:
            raise Malformed("the dynamic table has DT_SYMTAB, but lacks DT_STRTAB or DT_STRSZ")
        table_size = self._count_dynamic_symbols(tags) * elf.symbol_size
        table = elf.region.slice(elf.offset_of(tags[Tag.symtab], "DT_SYMTAB"), table_size, "the symbol table")
        strings = elf.region.slice(
            elf.offset_of(tags[Tag.strtab], "DT_STRTAB"), tags[Tag.strsz], "the symbol names"
        )
        return SymbolTable(elf, table, strings)

    def _count_dynamic_symbols(self, tags: dict[int, int]) -> int:
        elf, what = self.elf, "the hash table"
        if Tag.hash in tags:
            offset = elf.offset_of(tags[Tag.hash], "DT_HASH")
            return int(elf.rows(ElfObject.ElfHashHeader, elf.region, offset, 1, 8, what)[0].num_chains)
        if Tag.gnu_hash not in tags:
            raise Malformed("the dynamic table has neither DT_HASH nor DT_GNU_HASH to count the symbols by")
        offset = elf.offset_of(tags[Tag.gnu_hash], "DT_GNU_HASH")
        header = elf.rows(ElfObject.ElfGnuHashHeader, elf.region, offset, 1, 16, what)[0]
        buckets = offset + 16 + header.num_bloom_words * elf.word_size
        last = max(self._words(elf.region, buckets, header.num_buckets, what), default=0)
        if last < header.first_symbol_index:
            return int(header.first_symbol_index)
        chains = buckets + 4 * (header.num_buckets - header.first_symbol_index)
        while not self._words(elf.region, chains + 4 * last, 1, what)[0] & 1:
            last += 1
        return last + 1
