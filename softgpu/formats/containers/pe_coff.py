"""Windows host files: PE images, COFF objects and bigobj."""

from base64 import b64decode
from collections.abc import Iterable, Iterator
from functools import cache, partial
from typing import Any, NamedTuple

from softgpu.core.errors import Malformed, Truncated, Unsupported, quoted
from softgpu.core.limits import Budget
from softgpu.core.region import Region
from softgpu.formats.containers import registrations
from softgpu.formats.containers.container import Item
from softgpu.formats.containers.host import Section, device_sections, keep_section, may_hold_code
from softgpu.formats.kaitai import admit_rows, parse_at, table_stream
from softgpu.formats.linking import linkage
from softgpu.formats.names import StringTable
from softgpu.formats.pe_linking import PeImage
from softgpu.generated.pe_coff import PeCoff
from softgpu.model.host import Host

_SECTION_BYTES = 40
_PLAUSIBLE_STUB_BYTES = 4096
_INITIALIZED_DATA = 0x40
# LNK_REMOVE, MEM_DISCARDABLE and MEM_EXECUTE.
_NOT_LOADED_DATA = 0x800 | 0x0200_0000 | 0x2000_0000
_BIGOBJ_CLASS_START = b"\xc7\xa1\xba\xd1"


class _Layout(NamedTuple):
    header: Any
    sections_offset: int
    symbol_size: int
    is_image: bool


def _layout(region: Region) -> _Layout:
    start = region.peek(0, 2)
    if start == b"MZ":
        offset = parse_at(region, 0, 64, "the DOS header", PeCoff.DosHeader).ofs_pe_header
        header = parse_at(region, offset, 24, "the PE header", PeCoff.PeHeader).coff
        return _Layout(header, offset + 24 + header.len_optional_header, symbol_size=18, is_image=True)
    if start == b"\0\0":
        header = parse_at(region, 0, 56, "the bigobj header", PeCoff.BigobjHeader)
        return _Layout(header, sections_offset=56, symbol_size=20, is_image=False)
    header = parse_at(region, 0, 20, "the COFF header", PeCoff.CoffHeader)
    return _Layout(header, sections_offset=20, symbol_size=18, is_image=False)


def recognises(region: Region) -> bool:
    """Two bytes of magic also start files of other kinds, which are no error."""
    start = region.peek(0, 2)
    try:
        layout = _layout(region)
    except (Malformed, Unsupported):
        return False
    except Truncated:
        if start == b"MZ" and region.size >= 64:
            return bool(
                parse_at(region, 0, 64, "the DOS header", PeCoff.DosHeader).ofs_pe_header
                < _PLAUSIBLE_STUB_BYTES
            )
        return start == b"\0\0" and region.peek(12, 4) == _BIGOBJ_CLASS_START
    return layout.is_image or start == b"\0\0" or not layout.header.len_optional_header


def _long_name_offset(name: bytes) -> int:
    if name[1:].isdigit():
        return int(name[1:])
    if name.startswith(b"//"):
        try:
            return int.from_bytes(b64decode(name[2:].rjust(8, b"A"), validate=True))
        except ValueError:
            pass
    raise Malformed(f"the section name {quoted(name)} starts with a slash, but is no string table offset")


def _relevant_sections(region: Region, layout: _Layout, rows: Iterable[Any], budget: Budget) -> list[Section]:
    header, _, symbol_size, is_image = layout

    @cache
    def strings() -> StringTable:
        offset = header.ofs_symbols + header.num_symbols * symbol_size
        size = parse_at(region, offset, 4, "the string table", PeCoff.CoffStringsHeader).total_size
        return StringTable(region.slice(offset, size, "the string table"), "the string table", budget)

    sections = []
    for number, row in enumerate(rows):
        name = row.short_name
        if name.startswith(b"/") and header.ofs_symbols:
            name = strings().raw(_long_name_offset(name))
        size = min(row.virtual_size, row.len_raw_data) if is_image and row.virtual_size else row.len_raw_data
        is_data = (
            bool(row.ofs_body)
            and row.characteristics & (_INITIALIZED_DATA | _NOT_LOADED_DATA) == _INITIALIZED_DATA
        )
        if may_hold_code(name, size if is_data else 0):
            section = Section(
                name=name, number=number, offset=row.ofs_body or None, size=size, is_loaded=is_image
            )
            sections.append(keep_section(section, budget))
    return sections


def _section_rows(region: Region, layout: _Layout, budget: Budget) -> Iterator[Any]:
    count = layout.header.num_sections
    stream = table_stream(region, layout.sections_offset, count, _SECTION_BYTES, "the section table", budget)
    return (PeCoff.CoffSection(stream) for _ in range(count))


def _image(region: Region, layout: _Layout, budget: Budget) -> PeImage:
    admit_rows(layout.header.num_sections, "the number of sections", budget)
    rows = list(_section_rows(region, layout, budget))
    optional_header_offset = layout.sections_offset - layout.header.len_optional_header
    return PeImage(region, layout.header, optional_header_offset, rows, budget)


def host_of(region: Region, budget: Budget) -> Host | None:
    """What a program or DLL says of itself, without a look at its device code."""
    layout = _layout(region)
    return _image(region, layout, budget).read_host() if layout.is_image else None


def members(region: Region, budget: Budget) -> Iterator[Item]:
    """Facts about what the host links and registers, and then its sections of device code, as for ELF."""
    layout = _layout(region)
    if layout.is_image:
        image = _image(region, layout, budget)
        sections = _relevant_sections(region, layout, image.sections, budget)
        yield from linkage(image, budget)
    else:
        sections = _relevant_sections(region, layout, _section_rows(region, layout, budget), budget)
    yield from registrations.offer(sections, partial(registrations.of_coff, region, sections, budget))
    yield from device_sections(region, sections, budget)
