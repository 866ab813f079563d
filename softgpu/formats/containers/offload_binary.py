"""LLVM offload binaries, versions 1 and 2, alone or many in a row."""

from collections.abc import Iterator
from functools import partial
from typing import Any

from softgpu.core.errors import Malformed, Step
from softgpu.core.limits import Budget
from softgpu.core.region import Region
from softgpu.formats.containers.container import EntryLabel, Item, Member, skip_zeros
from softgpu.formats.kaitai import header_stream, parse, table_stream
from softgpu.formats.names import read_name, read_terminated
from softgpu.generated.offload_binary import OffloadBinary
from softgpu.model.image import Packing
from softgpu.target.identity import SPIRV, Target, declared_target

_HEADER_BYTES = 32
_ENTRY_BYTES = 40


def _strings(region: Region, version: int, entry: Any, budget: Budget) -> dict[str, str]:
    row_size = 16 if version == 1 else 24
    stream = table_stream(region, entry.ofs_strings, entry.num_strings, row_size, "the string map", budget)
    strings = {}
    for _ in range(entry.num_strings):
        row = OffloadBinary.OffloadString(version, stream)
        key = read_terminated(region, row.ofs_key, "a key", budget)
        if key not in ("triple", "arch"):
            continue
        if version == 1:
            strings[key] = read_terminated(region, row.ofs_value, f"the {key}", budget)
        else:
            strings[key] = read_name(region, row.ofs_value, row.len_value, f"the {key}", budget)
    return strings


def _target(triple: str, arch: str) -> Target | None:
    if triple == "spirv64-amd-amdhsa":
        arch = SPIRV
    return declared_target(f"{triple}--{arch}" if triple else arch)


def _entries(header: Any, region: Region, budget: Budget) -> Iterator[Item]:
    if header.version == 1 and header.entry_size_or_count != _ENTRY_BYTES:
        raise Malformed(f"the entry size is {header.entry_size_or_count}, expected {_ENTRY_BYTES}")
    stream = table_stream(
        region, header.ofs_entries, header.num_entries, _ENTRY_BYTES, "the entry table", budget
    )
    for index in range(header.num_entries):
        entry = OffloadBinary.OffloadEntry(stream)
        if header.version > 1 and entry.is_metadata_only:
            continue
        strings = _strings(region, header.version, entry, budget)
        triple, arch = strings.get("triple", ""), strings.get("arch", "")
        opener = partial(_open_image, region, entry.ofs_image, entry.len_image)
        yield Member(
            Step("entry", arch or None, index),
            region.place(entry.ofs_image),
            opener,
            label=EntryLabel(None, _target(triple, arch), triple=triple or None),
        )


def _open_image(region: Region, offset: int, size: int) -> Region:
    if size and offset < _HEADER_BYTES:
        raise Malformed(f"the image starts at offset {offset}, inside the {_HEADER_BYTES}-byte header")
    return region.slice(offset, size, "the image")


def members(region: Region, budget: Budget, is_loaded: bool = False) -> Iterator[Item]:
    """Each target gets a binary of its own, so all that are in a row are alternatives."""
    yield Packing("offload_binary", size=region.size, stored_size=region.size, is_loaded=is_loaded)
    index = offset = 0
    while (offset := skip_zeros(region, offset, budget)) < region.size:
        what = f"offload binary {index}"
        header = parse(
            what, OffloadBinary.OffloadHeader, header_stream(region.rest(offset, what), _HEADER_BYTES)
        )
        opener = partial(region.slice, offset, header.total_size, what)
        yield Member(Step("bundle", None, index), region.place(offset), opener, partial(_entries, header))
        offset += header.total_size
        index += 1
