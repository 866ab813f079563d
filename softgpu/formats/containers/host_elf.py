"""Host ELF files: objects, libraries and executables."""

from collections.abc import Iterator
from functools import partial

from softgpu.core.errors import Step, Unsupported
from softgpu.core.limits import Budget
from softgpu.core.region import Region
from softgpu.formats.containers import registrations
from softgpu.formats.containers.container import Item, Skip
from softgpu.formats.containers.host import Section, device_sections, keep_section, may_hold_code
from softgpu.formats.elf import Elf, FileType, SectionRow, SectionType
from softgpu.formats.elf_linking import LinkedElf
from softgpu.formats.linking import linkage
from softgpu.model.host import Host

_LOADED, _EXECUTABLE = 0x2, 0x4
_PROGBITS, _NOBITS = int(SectionType.progbits), int(SectionType.nobits)


def _is_loaded_data(row: SectionRow) -> bool:
    """By the section's own flags, since .rodata can share a segment with the code."""
    is_loaded, is_code = row.flags & _LOADED, row.flags & _EXECUTABLE
    return row.section_type == _PROGBITS and bool(is_loaded) and not is_code


def _relevant_sections(elf: Elf) -> list[Section]:
    # Section 0 is always empty.
    if len(elf.sections) < 2 or not elf.header.names_section_index:
        raise Unsupported(
            "the file has no section headers or names to find device code by; --scan searches its bytes"
        )
    names, sections = elf.section_names(), []
    for number, row in enumerate(elf.sections):
        name = names.raw(row.ofs_name)
        data_bytes = row.len_body if _is_loaded_data(row) else 0
        if may_hold_code(name, data_bytes):
            section = Section(
                name=name,
                number=number,
                offset=None if row.section_type == _NOBITS else row.ofs_body,
                size=row.len_body,
                is_loaded=bool(row.flags & _LOADED),
            )
            sections.append(keep_section(section, elf.meter))
    return sections


def _is_linked(elf: Elf) -> bool:
    return elf.header.file_type in (FileType.executable, FileType.dynamic)


def host_of(region: Region, budget: Budget) -> Host | None:
    """What a program or library says of itself, without a look at its device code."""
    elf = Elf(region, budget)
    return LinkedElf(elf).read_host() if _is_linked(elf) else None


def members(region: Region, budget: Budget) -> Iterator[Item]:
    """Facts about what the host links and registers, and then its sections of device code.

    The facts come first, because `lint` must know what a host registers when it sees the host's images.
    """
    elf = Elf(region, budget)
    if elf.header.file_type == FileType.core:
        yield Skip(Step("section", "memory", 0), "it is a core dump, which only --scan searches for code")
        return
    sections = _relevant_sections(elf)
    if _is_linked(elf):
        yield from linkage(LinkedElf(elf), budget)
    yield from registrations.offer(sections, partial(registrations.of_elf, elf, budget))
    yield from device_sections(region, sections, budget)
