"""The notes of a code object."""

from collections.abc import Iterable, Iterator
from functools import cache
from typing import NamedTuple

from softgpu.core.errors import Malformed
from softgpu.core.region import Region
from softgpu.formats.elf import Elf, SectionRow, SegmentRow
from softgpu.formats.kaitai import admit_rows, header_stream, parse, stream_of
from softgpu.formats.names import keep_name, read_name, read_text
from softgpu.generated.amdgpu_notes import AmdgpuNotes
from softgpu.model.image import Metadata

NoteType = AmdgpuNotes.NoteTypes
_HEADER_BYTES = 12
_KNOWN = {("AMDGPU" if kind == NoteType.amdgpu_metadata else "AMD", int(kind)): kind for kind in NoteType}
_RECORDS = {
    NoteType.amd_hsa_code_object_version: AmdgpuNotes.CodeObjectVersionNote,
    NoteType.amd_hsa_hsail: AmdgpuNotes.HsailNote,
    NoteType.amd_hsa_isa_version: AmdgpuNotes.IsaVersionNote,
}
_TYPE_NAMES: dict[int | None, str] = {kind: f"NT_{kind.name.upper()}" for kind in NoteType}


class RawNote(NamedTuple):
    """`known_type` is the type again, where the owner gives it a meaning that is known."""

    owner: str
    type: int
    body: Region
    known_type: int | None
    owner_size: int

    @property
    def type_name(self) -> str | None:
        return _TYPE_NAMES.get(self.known_type)


@cache
def _root(is_little_endian: bool) -> object:
    return AmdgpuNotes(is_little_endian, stream_of(b""))


def raw_notes(elf: Elf, areas: Iterable[SectionRow | SegmentRow]) -> Iterator[RawNote]:
    """The notes in these sections or segments."""
    meter, root = elf.meter, _root(elf.root.is_le)
    count = total_bytes = 0
    for row in areas:
        area = elf.body(row, "the notes")
        offset = 0
        while offset < area.size:
            admit_rows(1, "the number of notes", meter)
            what = f"note {count}"
            count += 1
            meter.limits.check("notes", count, "the number of notes, at least,")
            if area.size - offset < _HEADER_BYTES and not any(area.peek(offset, _HEADER_BYTES)):
                break
            stream = header_stream(area.rest(offset, what), _HEADER_BYTES)
            header = parse(what, AmdgpuNotes.NoteHeader, stream, None, root)
            owner = read_name(area, offset + _HEADER_BYTES, header.len_owner, f"the owner of {what}", meter)
            offset += _HEADER_BYTES + header.len_owner + -header.len_owner % 4
            body = area.slice(offset if header.len_body else 0, header.len_body, what)
            total_bytes += body.size
            meter.limits.check("note_bytes", total_bytes, "the size of the notes")
            # Any number of sections may show the same note.
            meter.count_bytes(body.size)
            yield RawNote(
                owner=keep_name(owner, meter),
                type=header.note_type,
                body=body,
                known_type=_KNOWN.get((owner, header.note_type)),
                owner_size=header.len_owner,
            )
            offset += body.size + -body.size % 4


def legacy_content(elf: Elf, note: RawNote) -> Metadata:
    """A note of the owner `AMD`."""
    kind, root, what = note.known_type, _root(elf.root.is_le), str(note.type_name)
    if kind in _RECORDS:
        # The names in these are a few letters long, and the parser reads them byte by byte.
        data = note.body.peek(0, 512)
        fields = vars(parse(what, _RECORDS[kind], stream_of(data), None, root))
        return {name: value for name, value in fields.items() if not name.startswith(("_", "len_"))}
    if kind == NoteType.amd_pal_metadata:
        if note.body.size % 8:
            raise Malformed(f"{what} has {note.body.size} bytes, expected a multiple of 8")
        rows = elf.rows(AmdgpuNotes.PalRegister, note.body, 0, note.body.size // 8, 8, what)
        return {"registers": [{"key": row.key, "value": row.value} for row in rows]}
    key = "isa_name" if kind == NoteType.amd_hsa_isa_name else "text"
    return {key: read_text(note.body, what, elf.meter)}
