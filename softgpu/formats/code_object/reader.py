"""An AMDGPU code object, read in stages so that a caller pays only for what it needs."""

from __future__ import annotations

from collections.abc import Callable
from functools import cached_property
from typing import TYPE_CHECKING, Any, TypeVar

from softgpu.core.errors import Error, LimitExceeded, NoteNotFound, Truncated, Unsupported
from softgpu.core.limits import Meter
from softgpu.core.region import Region
from softgpu.formats.code_object.header import ABI_V2, ABI_V6, describe_header
from softgpu.formats.code_object.kernels import read_kernels
from softgpu.formats.code_object.metadata import TARGET
from softgpu.formats.code_object.metadata_note import MetadataNote
from softgpu.formats.code_object.notes import NoteType, legacy_content, raw_notes
from softgpu.formats.code_object.symbols import Symbols
from softgpu.formats.code_object.tables import Tables
from softgpu.formats.elf import Elf, SectionType, SegmentType
from softgpu.formats.names import keep_name
from softgpu.model.image import HSA, PAL, Kernel, Metadata, Note
from softgpu.target.identity import Target, declared_target, legacy_isa_name

if TYPE_CHECKING:
    from softgpu.model.loader import Definitions, NamedSymbol, Relocation, Segment
    from softgpu.model.loading import Loading

T = TypeVar("T")
_HSA_SECTION_FLAGS = {
    0x100000: "HSA_GLOBAL",
    0x200000: "HSA_READONLY",
    0x400000: "HSA_CODE",
    0x800000: "HSA_AGENT",
}


class CodeObject:
    """One AMDGPU code object, read in stages.

    1. Constructing it reads the header, which gives `info` and `header_target`.
    2. `read_notes` fills `notes` and `metadata`, and completes `info` and what `target` gives. A caller that
       needs no notes calls `check_header` in its place.
    3. `read_kernels` needs the notes. The other `read_` methods follow in any order.

    Damage costs only the part that it is in: each stage adds to `errors` and goes on.
    """

    def __init__(self, region: Region, meter: Meter) -> None:
        self.elf = Elf(region, meter)
        self.info, self.header_target = describe_header(self.elf)
        self.errors: list[Error] = []
        self._error_messages: set[str] = set()
        # None until they are read, and where damage hid them all.
        self.notes: tuple[Note, ...] | None = None
        self.metadata: dict[str, Any] | None = None
        self.noted_targets: list[str] = []
        self._metadata_notes: list[MetadataNote] = []
        self._has_sections = False

    def _report(self, error: Error) -> None:
        self.elf.meter.limits.check("errors", len(self.errors) + 1, "the number of errors in one image")
        # Several stages may meet the same damage.
        if error.message not in self._error_messages:
            self._error_messages.add(error.message)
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
        if self.info.os_abi == HSA and self.elf.root.abi_version > ABI_V6:
            found = f"EI_ABIVERSION is {self.elf.root.abi_version}"
            self._report(
                Unsupported(f"{found}, expected at most {ABI_V6}; the rest is read as code object V6")
            )

    def read_notes(self) -> None:
        self._has_sections = bool(self._attempt(lambda: self.elf.sections))
        if not self.errors:
            self._attempt(self.elf.extent)
        notes: list[Note] = []
        self._attempt(self._decode_notes, notes)
        if notes or not self.errors:
            self.notes = tuple(notes)

    def _decode_notes(self, notes: list[Note]) -> None:
        """Adds to `notes` one by one, so that damage keeps those before it."""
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
                if content and self.info.os_abi == HSA and elf.root.abi_version == ABI_V2:
                    self._use_legacy(note.known_type, content)
            notes.append(
                Note(
                    owner=note.owner,
                    type=note.type,
                    type_name=note.type_name,
                    size=note.body.size,
                    content=content,
                )
            )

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
        if target and target.xnack is not None and target.sramecc is not None:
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
        """The kernels that the metadata describes or a symbol names. None where damage hid them all."""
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
        """What would stop it from loading. None if ROCr is never given it, or it is cut short or too new."""
        from softgpu.formats.code_object.loading import read_loading

        if self.info.os_abi != HSA or self.elf.is_relocatable or self.info.code_object_version == 1:
            return None
        if any(isinstance(error, Truncated | Unsupported) for error in self.errors):
            return None
        return self._attempt(read_loading, self.elf)

    def read_definitions(self) -> Definitions | None:
        from softgpu.formats.code_object.definitions import read_definitions

        return self._attempt(read_definitions, self._tables)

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
