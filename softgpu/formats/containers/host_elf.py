"""Host ELF files: objects, libraries and executables."""

from collections.abc import Iterator
from functools import partial

from softgpu.core.errors import Step, Unsupported
from softgpu.core.limits import Budget
from softgpu.core.region import Region
from softgpu.formats.containers import registrations
from softgpu.formats.containers.container import Item, Skip
from softgpu.formats.containers.host import Section, device_sections, keeps
from softgpu.formats.elf import Elf, FileType, SectionType
from softgpu.formats.elf_linking import LinkedElf
from softgpu.formats.linking import linkage
from softgpu.model.host import Host

_LOADED, _EXECUTABLE = 0x2, 0x4
_PROGBITS, _NOBITS = int(SectionType.progbits), int(SectionType.nobits)


def _relevant_sections(elf: Elf) -> list[Section]:
    if len(elf.sections) < 2 or not elf.header.names_section_index:
        raise Unsupported(
            "the file has no section headers or names to find device code by; --scan searches its bytes"
        )
    names, sections = elf.section_names(), []
    for number, row in enumerate(elf.sections):
        # By the section's flags, since .rodata can share a segment with the code.
        is_data = row.section_type == _PROGBITS and row.flags & (_LOADED | _EXECUTABLE) == _LOADED
        if keeps(name := names.raw(row.ofs_name), row.len_body if is_data else 0, elf.meter):
            offset = None if row.section_type == _NOBITS else row.ofs_body
            sections.append(Section(name, number, offset, row.len_body, bool(row.flags & _LOADED)))
    return sections


def _is_linked(elf: Elf) -> bool:
    return elf.header.file_type in (FileType.executable, FileType.dynamic)


def host_of(region: Region, budget: Budget) -> Host | None:
    """What a program or library says of itself, without a look at its device code."""
    elf = Elf(region, budget)
    return LinkedElf(elf).read_host() if _is_linked(elf) else None


def members(region: Region, budget: Budget) -> Iterator[Item]:
    elf = Elf(region, budget)
    if elf.header.file_type == FileType.core:
        yield Skip(Step("section", "memory", 0), "it is a core dump, which only --scan searches for code")
        return
    sections = _relevant_sections(elf)
    if _is_linked(elf):
        yield from linkage(LinkedElf(elf), budget)
    yield from registrations.offer(sections, partial(registrations.of_elf, elf, budget))
    yield from device_sections(region, sections, budget)
