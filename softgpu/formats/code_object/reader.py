"""An AMDGPU code object, read in stages so that a caller pays only for what it needs."""

from __future__ import annotations

from collections.abc import Callable
from functools import cached_property, lru_cache
from typing import TYPE_CHECKING, Any, TypeVar

from softgpu.core.errors import Error, LimitExceeded, NoteNotFound, Truncated, Unsupported
from softgpu.core.limits import Meter
from softgpu.core.region import Region
from softgpu.formats.code_object.kernels import read_kernels
from softgpu.formats.code_object.metadata import TARGET
from softgpu.formats.code_object.metadata_note import MetadataNote
from softgpu.formats.code_object.notes import NoteType, legacy_content, raw_notes
from softgpu.formats.code_object.symbols import Symbols
from softgpu.formats.code_object.tables import Tables
from softgpu.formats.elf import Elf, SectionType, SegmentType
from softgpu.formats.kaitai import stream_of
from softgpu.formats.names import keep_name
from softgpu.generated.amdgpu_code_object import AmdgpuCodeObject
from softgpu.model.image import ElfInfo, Kernel, Metadata, Note
from softgpu.target.identity import Feature, Target, declared_target, legacy_isa_name
from softgpu.target.processors import BY_MACHINE, FIRST_AMDGCN_MACHINE

if TYPE_CHECKING:
    from softgpu.model.loader import Definitions, NamedSymbol, Relocation, Segment
    from softgpu.model.loading import Loading

T = TypeVar("T")
HSA, PAL = int(AmdgpuCodeObject.OsAbis.hsa), int(AmdgpuCodeObject.OsAbis.pal)
_LATEST_VERSION = 6
_STATES: tuple[Feature, ...] = ("unsupported", "any", "off", "on")
_HSA_SECTION_FLAGS = {
    0x100000: "HSA_GLOBAL",
    0x200000: "HSA_READONLY",
    0x400000: "HSA_CODE",
    0x800000: "HSA_AGENT",
}


@lru_cache(maxsize=256)
def _describe(
    is_64: bool, is_le: bool, os_abi: int, abi_version: int, file_type: int, word: int
) -> tuple[ElfInfo, Target | None]:
    is_v4_layout = os_abi == HSA and abi_version >= 2
    flags = AmdgpuCodeObject.AmdgpuFlags(word, is_v4_layout, stream_of(b""))
    # V2 as documented has no machine number, only the bits 1 for xnack and 2 for a trap handler.
    machine = (
        0 if os_abi == HSA and abi_version == 0 and flags.machine < FIRST_AMDGCN_MACHINE else flags.machine
    )
    processor = BY_MACHINE.get(machine)

    # The format names are those of LLVM review D17144.
    if is_64 and is_le and os_abi == HSA:
        name, arch = "ELF64-amdgpu-hsacobj", "amdgcn"
    else:
        name = "ELF64-amdgpu" if is_64 else "ELF32-amdgpu"
        arch = "amdgcn" if machine >= FIRST_AMDGCN_MACHINE else "r600"
    # ABI version 0 is V1 or V2, and only V2 names a processor here.
    is_known = os_abi == HSA and abi_version + 2 <= _LATEST_VERSION and (abi_version or machine)
    version = abi_version + 2 if is_known else None
    generic_version = flags.generic_version if is_v4_layout and abi_version >= 4 else None
    has_arch = processor or name.endswith("hsacobj")
    info = ElfInfo(
        format=name,
        arch=arch if has_arch else None,
        code_object_version=version,
        os_abi=os_abi,
        file_type=file_type,
        flags=word,
        machine=machine,
        generic_version=generic_version,
    )

    if processor is None:
        return info, None
    if is_v4_layout:
        return info, Target(processor.name, _STATES[flags.xnack], _STATES[flags.sramecc])

    def v3_state(feature: str, is_set: bool) -> Feature | None:
        if feature not in processor.features:
            return "unsupported"
        return None if is_set else "off"

    return info, Target(
        processor.name, v3_state("xnack", flags.is_xnack_v3), v3_state("sramecc", flags.is_sramecc_v3)
    )


class CodeObject:
    """Damage costs only the part that it is in: each stage adds to `errors` and goes on."""

    def __init__(self, region: Region, meter: Meter) -> None:
        self.elf = Elf(region, meter)
        root, header = self.elf.root, self.elf.header
        identity = (root.is_64, root.is_le, root.os_abi, root.abi_version, header.file_type, header.flags)
        self.info, self.header_target = _describe(*identity)
        self.errors: list[Error] = []
        self.notes: list[Note] = []
        self.metadata: dict[str, Any] | None = None
        self.noted_targets: list[str] = []
        self._metadata_notes: list[MetadataNote] = []
        self._has_sections = False

    def _report(self, error: Error) -> None:
        self.elf.meter.limits.check("errors", len(self.errors) + 1, "the number of errors in one image")
        if not self.errors or self.errors[-1].message != error.message:
            self.errors.append(error.with_traceback(None))

    def _attempt(self, action: Callable[..., T], *arguments: Any) -> T | None:
        try:
            return action(*arguments)
        except LimitExceeded:
            raise
        except Error as error:
            self._report(error)
            return None

    def check_header(self) -> None:
        self._attempt(self.elf.check_table_fits)
        self._check_abi_version()

    def _check_abi_version(self) -> None:
        if self.info.os_abi == HSA and self.elf.root.abi_version + 2 > _LATEST_VERSION:
            found = f"EI_ABIVERSION is {self.elf.root.abi_version}"
            self._report(Unsupported(f"{found}, expected at most 4; the rest is read as code object V6"))

    def read_notes(self) -> tuple[Note, ...] | None:
        """None where damage hid them all."""
        self._has_sections = bool(self._attempt(lambda: self.elf.sections))
        if not self.errors:
            self._attempt(self.elf.extent)
        self._attempt(self._decode_notes)
        return tuple(self.notes) if self.notes or not self.errors else None

    def _decode_notes(self) -> None:
        # A linked object shows the same notes through a section and a segment.
        elf = self.elf
        note_type = int(SectionType.note)
        sections = (
            [row for row in elf.sections if row.section_type == note_type] if self._has_sections else []
        )
        segments = (row for row in (() if sections else elf.segments) if row.segment_type == SegmentType.note)
        for note in raw_notes(elf, sections or segments):
            content = None
            if note.known_type == NoteType.amdgpu_metadata:
                content = self._attempt(self._decode_metadata, note.body)
            elif note.known_type:
                content = self._attempt(legacy_content, elf, note)
                if content and self.info.os_abi == HSA and elf.root.abi_version == 0:
                    self._use_legacy(note.known_type, content)
            self.notes.append(Note(note.owner, note.type, note.type_name, note.body.size, content))

    def _decode_metadata(self, body: Region) -> Metadata:
        note = MetadataNote(
            body.read(0, body.size, "the metadata note"), self.elf.meter, self.info.os_abi == PAL
        )
        self._metadata_notes.append(note)
        if self.metadata is None:
            self.metadata = {}
        for key, value in note.content.items():
            self.metadata.setdefault(key, value)
        if isinstance(target := note.content.get(TARGET), str):
            self.noted_targets.append(target)
        return note.content

    def _use_legacy(self, kind: int, content: Metadata) -> None:
        if kind == NoteType.amd_hsa_code_object_version and content["major_version"] in (1, 2):
            self.info = self.info._replace(code_object_version=content["major_version"])
        elif kind == NoteType.amd_hsa_isa_version and not self.info.machine:
            self.noted_targets.append(legacy_isa_name(content))

    def target(self, entry_target: Target | None) -> Target | None:
        """The header's target. What it cannot tell comes from the notes, or else the entry ID."""
        target = self.header_target
        if target and target.xnack and target.sramecc:
            return target
        for other in (*map(declared_target, self.noted_targets), entry_target):
            if target is None:
                target = other
            elif other and other.processor == target.processor:
                # A set V3 bit rules out `off`.
                xnack, sramecc = (None if state == "off" else state for state in (other.xnack, other.sramecc))
                target = Target(target.selector, target.xnack or xnack, target.sramecc or sramecc)
        return target

    def read_kernels(self, target: Target | None, estimates_sizes: bool) -> tuple[Kernel, ...] | None:
        """None where damage hid them all."""
        elf = self.elf
        described: list[Metadata] = []
        if self.info.os_abi != PAL:
            for note in self._metadata_notes:
                described += self._attempt(note.checked_kernels) or ()
        self._check_abi_version()
        if not self._metadata_notes and not self.errors and self._needs_metadata():
            version = self.info.code_object_version
            message = f"code object V{version} must have an NT_AMDGPU_METADATA note, and has none"
            self._report(NoteNotFound(message))
        elif not self._metadata_notes and self._has_sections:
            self.info = self.info._replace(hsa_sections=self._attempt(self._hsa_sections) or None)
        symbols = self._symbols
        processor = target.profile if target else None
        kernels = self._attempt(
            read_kernels, elf, symbols, processor, described, self._report, estimates_sizes
        )
        if kernels is None:
            kernels = read_kernels(elf, None, processor, described, self._report)
        return kernels if kernels or not self.errors else None

    def _needs_metadata(self) -> bool:
        """An assembler writes no note for plain functions, and none is due until they are linked."""
        if (self.info.code_object_version or 0) < 3:
            return False
        if not self.elf.is_relocatable:
            return True
        return self._symbols is not None and any(name.endswith(".kd") for name in self._symbols.primary)

    @cached_property
    def _tables(self) -> Tables:
        return Tables(self.elf, use_sections=bool(self._attempt(lambda: self.elf.sections)))

    @cached_property
    def _symbols(self) -> Symbols | None:
        return self._attempt(Symbols, self._tables)

    def read_loading(self) -> Loading | None:
        """None for an object that ROCr is not given, and where damage hides the answer."""
        from softgpu.formats.code_object.loading import read_loading

        if self.info.os_abi != HSA or self.elf.is_relocatable or self.info.code_object_version == 1:
            return None
        if any(isinstance(error, Truncated | Unsupported) for error in self.errors):
            return None
        return self._attempt(read_loading, self.elf)

    def read_definitions(self) -> Definitions | None:
        from softgpu.formats.code_object.loading import read_definitions

        symbols = self._symbols
        return read_definitions(symbols) if symbols else None

    def read_segments(self) -> tuple[Segment, ...] | None:
        from softgpu.formats.code_object.listing import list_segments

        return self._attempt(list_segments, self.elf)

    def read_symbols(self) -> tuple[NamedSymbol, ...] | None:
        from softgpu.formats.code_object.listing import list_symbols

        return self._attempt(list_symbols, self._tables, self._report)

    def read_relocations(self) -> tuple[Relocation, ...] | None:
        from softgpu.formats.code_object.listing import list_relocations

        return self._attempt(list_relocations, self._tables)

    def _hsa_sections(self) -> tuple[Metadata, ...]:
        flagged = [row for row in self.elf.sections if row.flags & sum(_HSA_SECTION_FLAGS)]
        if not flagged:
            return ()
        names, sections = self.elf.section_names(), []
        for row in flagged:
            name = keep_name(names.name(row.ofs_name), self.elf.meter)
            sections.append(
                {"name": name, "flags": [flag for bit, flag in _HSA_SECTION_FLAGS.items() if row.flags & bit]}
            )
        return tuple(sections)
