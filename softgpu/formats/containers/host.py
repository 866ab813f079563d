"""Which sections of a host file hold device code, for ELF and COFF alike."""

from collections.abc import Iterator
from functools import partial
from typing import NamedTuple

from softgpu.core.errors import Step
from softgpu.core.limits import Budget, Meter
from softgpu.core.region import Region
from softgpu.formats.containers import bundle
from softgpu.formats.containers.container import EntryLabel, Item, Lister, Member, Remark
from softgpu.formats.containers.scan import data_lister
from softgpu.formats.names import decode_name, keep_name, text
from softgpu.model.host import BUNDLE_SECTIONS, KPACK_SECTIONS, OFFLOAD_SECTIONS, WRAPPER_SECTIONS
from softgpu.model.image import Packing
from softgpu.target.identity import declared_target

_BUNDLES = frozenset(map(str.encode, BUNDLE_SECTIONS))
_WRAPPERS = frozenset(map(str.encode, WRAPPER_SECTIONS))
_KPACK_MARKERS = frozenset(map(str.encode, KPACK_SECTIONS))
_OFFLOAD_BINARIES = frozenset(map(str.encode, OFFLOAD_SECTIONS))
_KNOWN_NAMES = _BUNDLES | _WRAPPERS | _KPACK_MARKERS | _OFFLOAD_BINARIES
# Intel's SYCL compiler names its sections as `-fgpu-rdc` does, with the triple of the GPU.
_SYCL_PREFIX = bundle.PLAIN_MAGIC + b"sycl-"
# An ELF header and one row of a table.
_SMALLEST_IMAGE_BYTES = 84


class Section(NamedTuple):
    """A section of an ELF or COFF host that may hold device code. `offset` is None if it has no bytes."""

    name: bytes
    number: int
    offset: int | None
    size: int
    is_loaded: bool


def may_hold_code(name: bytes, data_bytes: int) -> bool:
    """By a section's name, or by its size as loaded data, which is 0 for any other section."""
    is_for_another_vendor = name.startswith(_SYCL_PREFIX) and b"amd" not in name
    if is_for_another_vendor:
        return False
    return data_bytes >= _SMALLEST_IMAGE_BYTES or name in _KNOWN_NAMES or name.startswith(bundle.PLAIN_MAGIC)


def keep_section(section: Section, meter: Meter) -> Section:
    """Counts a section that stays in memory, and gives it back."""
    keep_name(decode_name(section.name, meter), meter)
    return section


def _member(
    region: Region, section: Section, lister: Lister | None = None, label: EntryLabel | None = None
) -> Member:
    assert section.offset is not None
    step = Step("section", text(section.name), section.number)
    opener = partial(region.slice, section.offset, section.size, "the section")
    return Member(step, region.place(section.offset), opener, lister=lister, label=label)


def _first_present(sections: list[Section], names: frozenset[bytes]) -> Section | None:
    present = (section for section in sections if section.offset is not None and section.name in names)
    return next(present, None)


def _kpack_references(region: Region, marker: Section, sections: list[Section]) -> Member:
    from softgpu.formats.containers.kpack import references

    wrappers = _first_present(sections, _WRAPPERS)
    open_wrappers = _member(region, wrappers).open if wrappers else None
    return _member(region, marker, partial(references, open_wrappers))


def _offload_binaries(region: Region, section: Section) -> Member:
    from softgpu.formats.containers import offload_binary

    return _member(region, section, partial(offload_binary.members, is_loaded=section.is_loaded))


def _relocatable_image(region: Region, section: Section) -> Member:
    """`-fgpu-rdc` gives each target a section, with the entry's ID in its name."""
    entry_id = text(section.name.removeprefix(bundle.PLAIN_MAGIC))
    return _member(region, section, label=EntryLabel(entry_id, declared_target(entry_id)))


def _code_in_data(region: Region, section: Section, budget: Budget) -> Iterator[Member]:
    assert section.offset is not None
    if section.offset + section.size > region.size:
        # Opening it reports the cut.
        yield _member(region, section)
    elif lister := data_lister(region.slice(section.offset, section.size, "the section"), budget):
        yield _member(region, section, lister)


def device_sections(region: Region, sections: list[Section], budget: Budget) -> Iterator[Item]:
    """A member for each section that holds device code, with the lister for its format."""
    # What kpack's stripping leaves of .hip_fatbin is not a bundle, so the marker decides.
    marker = _first_present(sections, _KPACK_MARKERS)
    has_announced_rdc = False
    for section in sections:
        # The wrappers only point at the bundles.
        if section.name in _WRAPPERS or (marker and section.name in _BUNDLES):
            continue
        if section.offset is None:
            yield Remark(
                f"{text(section.name)} has no bytes in the file, as in a split debug file: "
                "the device code is in the library itself"
            )
        elif section == marker:
            yield _kpack_references(region, section, sections)
        elif section.name in _BUNDLES:
            yield _member(region, section, partial(bundle.members, is_registered=True))
        elif section.name in _OFFLOAD_BINARIES:
            yield _offload_binaries(region, section)
        elif section.name.startswith(bundle.PLAIN_MAGIC):
            if not has_announced_rdc:
                has_announced_rdc = True
                # This section and those like it that follow are alternatives.
                yield Packing(format="rdc", size=None, stored_size=None)
            yield _relocatable_image(region, section)
        elif section.name not in _KNOWN_NAMES:
            yield from _code_in_data(region, section, budget)
