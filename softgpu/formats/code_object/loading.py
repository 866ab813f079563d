"""Goes through a linked code object as HIP and ROCr do when they load it, and finds what would stop them.

ROCr loads the segments, then the symbols, then applies the relocations (`ExecutableImpl::LoadCodeObject`).
HIP reads the metadata, and looks each kernel up among the loaded symbols (`LightningKernel::postLoad`).
"""

from collections import defaultdict
from collections.abc import Sequence

from softgpu.core.errors import Error, InvalidMetadata, Io, LimitExceeded, Malformed, quoted
from softgpu.formats.code_object.described import DescribedKernel, described_kernels
from softgpu.formats.code_object.descriptor import DESCRIPTOR_BYTES, KERNEL_CODE_BYTES
from softgpu.formats.code_object.header import ABI_V2
from softgpu.formats.code_object.layout import checked_address_range
from softgpu.formats.code_object.notes import NoteType, RawNote, raw_notes
from softgpu.formats.code_object.tables import DYNSYM, LOCAL, RELA, SYMTAB, NamedRow, SymbolTable, Tables
from softgpu.formats.elf import Elf, SectionRow, SectionType, SegmentRow, SegmentType, SymbolType
from softgpu.generated.amdgpu_code_object import AmdgpuCodeObject
from softgpu.model.loading import FlawKind, LoadFlaw, Loading

_NO_TYPE, _OBJECT, _FUNCTION = int(SymbolType.no_type), int(SymbolType.data), int(SymbolType.code)
_COMMON, _LEGACY_KERNEL = int(SymbolType.common), int(SymbolType.amdgpu_hsa_kernel)
_NO_BYTES = int(SectionType.nobits)
_Relocation = AmdgpuCodeObject.RelocationTypes
_ABSOLUTE_RELOCATIONS = (_Relocation.abs32_lo, _Relocation.abs32_hi, _Relocation.abs64, _Relocation.abs32)


def read_loading(elf: Elf) -> Loading:
    """The flaws of an object. Tables that cannot be read are one more flaw, and not an error."""
    loader = _Loader(elf)
    try:
        loader.load()
    except (LimitExceeded, Io):
        raise
    except Error as error:
        loader.add_flaw("broken_tables", error.message)
    return Loading(flaws=loader.flaws())


class _Loader:
    def __init__(self, elf: Elf) -> None:
        self._elf = elf
        # For each kind of flaw, its subjects in order and without repeats.
        self._subjects: dict[FlawKind, dict[str, None]] = defaultdict(dict)
        self._addresses = range(0)
        self._loaded_names: set[str] = set()

    def add_flaw(self, kind: FlawKind, *subjects: str) -> None:
        self._subjects[kind].update(dict.fromkeys(subjects))

    def flaws(self) -> tuple[LoadFlaw, ...]:
        return tuple(LoadFlaw(kind=kind, subjects=tuple(names)) for kind, names in self._subjects.items())

    def load(self) -> None:
        elf = self._elf
        self._addresses = checked_address_range(elf)
        tables = Tables(elf, use_sections=True)
        if (symbols := self._static_symbols(tables)) is None:
            return
        self._load_symbols(symbols)
        for section in elf.sections:
            # A table that patches one section is left over from `--emit-relocs`, and is skipped.
            if section.section_type == RELA and not section.info:
                self._relocate(tables, section)
        if elf.root.abi_version == ABI_V2:
            self._check_version_note()
        else:
            self._look_up_kernels(tables, symbols)

    def _static_symbols(self, tables: Tables) -> SymbolTable | None:
        if SYMTAB not in tables.index_of:
            self.add_flaw("no_symbol_table")
            return None
        sections = self._elf.sections
        link = sections[tables.index_of[SYMTAB]].link
        # HIP looks for the string table by its name (`Elf::InitElf`), and ROCr by this link.
        has_strings = link < len(sections) and sections[link].section_type == SectionType.strtab
        if not has_strings or self._elf.section_names().raw(sections[link].ofs_name) != b".strtab":
            self.add_flaw("no_symbol_names")
            return None
        return tables.symbols(SYMTAB)

    def _load_symbols(self, table: SymbolTable) -> None:
        sections, loaded_names = self._elf.sections, self._loaded_names
        for row in table.rows_where(_is_loaded):
            name = table.names.name(row.ofs_name)
            if name in loaded_names:
                self.add_flaw("defined_twice", name)
            loaded_names.add(name)
            if row.kind == _COMMON or not 0 < row.section_index < len(sections):
                self.add_flaw("undefined_variable", name)
            elif row.kind == _LEGACY_KERNEL:
                if not _holds(sections[row.section_index], row.address, KERNEL_CODE_BYTES):
                    self.add_flaw("false_kernel", name)
            else:
                self._check_place(name, row.address, sections[row.section_index])

    def _check_place(self, name: str, address: int, section: SectionRow) -> None:
        if name.endswith(".kd") and not _holds(section, address, DESCRIPTOR_BYTES):
            raise Malformed(f"the section of the descriptor {quoted(name, 200)} does not hold its bytes")
        # A variable of no size may lie at the very end.
        if (
            section.address in self._addresses
            and not self._addresses.start <= address <= self._addresses.stop
        ):
            raise Malformed(f"the symbol {quoted(name, 200)} is at {address:#x}, outside the segments")

    def _relocate(self, tables: Tables, section: SectionRow) -> None:
        symbols = tables.symbols_for(section)
        # By a symbol's index: its name if the loader has no address for it, and otherwise None.
        unknown_names: dict[int, str | None] = {}
        for row in tables.relocations(section):
            if row.place not in self._addresses:
                raise Malformed(f"a relocation patches the address {row.place:#x}, outside the segments")
            if row.symbol_index not in unknown_names:
                unknown_names[row.symbol_index] = self._name_if_unknown(symbols, row.symbol_index)
            if row.relocation_type in _ABSOLUTE_RELOCATIONS:
                # An unknown symbol gets the address 0, and only a sum of 0 is refused.
                if (name := unknown_names[row.symbol_index]) is not None and not row.addend:
                    self.add_flaw("unresolved_relocation", name)
            elif row.relocation_type != _Relocation.relative64:
                self.add_flaw("relocation_type", str(row.relocation_type))

    def _name_if_unknown(self, table: SymbolTable, index: int) -> str | None:
        row = NamedRow._make(table.row(index))
        name, kind = table.names.name(row.ofs_name), row.kind
        if kind == _NO_TYPE:
            return None if name in self._loaded_names else name
        if kind not in (_OBJECT, _FUNCTION, _LEGACY_KERNEL):
            raise Malformed(f"a relocation needs the symbol {quoted(name, 200)}, which has the type {kind}")
        if row.address not in self._addresses:
            raise Malformed(
                f"a relocation needs the symbol {quoted(name, 200)}, which is outside the segments"
            )
        return None

    def _notes_in_sections(self) -> list[RawNote]:
        return self._notes_in([row for row in self._elf.sections if row.section_type == SectionType.note])

    def _notes_in(self, areas: Sequence[SectionRow | SegmentRow]) -> list[RawNote]:
        for area in areas:
            if area.len_body % 4 or area.alignment not in (0, 1, 4, 8):
                raise Malformed(
                    f"its notes take {area.len_body} bytes aligned to {area.alignment}, expected words"
                )
        # Notes that are aligned to 8 have another layout, in which AMD's are never written.
        return list(raw_notes(self._elf, [area for area in areas if area.alignment != 8]))

    def _check_version_note(self) -> None:
        """EI_ABIVERSION 0 stands for V1 and V2, and only a note says which."""
        types = [note.known_type for note in self._notes_in_sections()]
        if NoteType.amd_hsa_code_object_version not in types:
            self.add_flaw("no_version_note")

    def _metadata_notes(self) -> list[RawNote]:
        """comgr tries the segments first, and the sections only if those have none (`getElfMetadataRoot`)."""
        segments = [row for row in self._elf.segments if row.segment_type == SegmentType.note]
        notes = [note for note in self._notes_in(segments) if _is_metadata(note)]
        return notes or [note for note in self._notes_in_sections() if _is_metadata(note)]

    def _described_kernels(self) -> list[DescribedKernel]:
        notes = self._metadata_notes()
        if not notes:
            self.add_flaw("no_metadata")
        kernels = []
        for note in notes:
            try:
                kernels += described_kernels(note.body.read(0, note.body.size, "the note"), self._elf.meter)
            except InvalidMetadata as error:
                self.add_flaw("broken_metadata", error.message)
                return []
        if notes and not kernels and any(name.endswith(".kd") for name in self._loaded_names):
            self.add_flaw("broken_metadata", "it describes none of the kernels")
        return kernels

    def _look_up_kernels(self, tables: Tables, static: SymbolTable) -> None:
        kernels = self._described_kernels()
        for kernel in kernels:
            if not kernel.has_workgroup_size:
                self.add_flaw("no_workgroup_size", kernel.name)
        lost = [kernel for kernel in kernels if kernel.symbol not in self._loaded_names]
        if not lost:
            return
        exported, local = _defined_names(tables.symbols(DYNSYM)), _defined_names(static)
        for kernel in lost:
            if kernel.symbol in exported:
                self.add_flaw("descriptor_stripped", kernel.name)
            elif kernel.symbol in local:
                self.add_flaw("descriptor_local", kernel.name)
            else:
                self.add_flaw("descriptor_absent", kernel.name)


def _is_loaded(kind: int, binding: int) -> bool:
    """ROCr takes the variables and descriptors that are not local, and the kernels of V2."""
    return kind == _LEGACY_KERNEL or (binding != LOCAL and kind in (_OBJECT, _COMMON))


def _is_more_than_a_label(kind: int, binding: int) -> bool:
    return kind != _NO_TYPE or binding != LOCAL


def _is_metadata(note: RawNote) -> bool:
    """comgr takes the owner only with exactly one NUL."""
    return note.known_type == NoteType.amdgpu_metadata and note.owner_size == len(note.owner) + 1


def _holds(section: SectionRow, address: int, size: int) -> bool:
    """Whether the file has `size` bytes of the section at this address."""
    return section.section_type != _NO_BYTES and 0 <= address - section.address <= section.len_body - size


def _defined_names(table: SymbolTable | None) -> set[str]:
    if table is None:
        return set()
    rows = table.rows_where(_is_more_than_a_label)
    return {table.names.name(row.ofs_name) for row in rows if row.section_index}
