"""AOTriton's kernel packs. The rules are its loader's (`PackedKernel`)."""

from collections.abc import Iterator
from functools import partial
from typing import Any

from softgpu.core.errors import Malformed, Step
from softgpu.core.limits import Budget
from softgpu.core.region import Region
from softgpu.formats.containers.container import Item, Member
from softgpu.formats.containers.decompress import Expansion
from softgpu.formats.kaitai import parse_at
from softgpu.formats.names import read_name
from softgpu.generated.aks2_pack import Aks2Pack
from softgpu.model.found import EntryLabel
from softgpu.model.image import Packing

_HEADER_BYTES = 16
_ENTRY_BYTES = 20


def recognises(region: Region) -> bool:
    """Text that starts with the magic has no NUL, and any count of entries has one."""
    return b"\0" in region.peek(0, _HEADER_BYTES)


def _entries(header: Any, packing: Packing, expanded: Region, budget: Budget) -> Iterator[Item]:
    directory = expanded.slice(0, header.len_directory, "the directory")
    images = expanded.rest(header.len_directory, "the images")
    budget.limits.check("entries", header.num_entries, "the number of entries in the pack")
    yield packing
    offset = 0
    for index in range(header.num_entries):
        entry = parse_at(
            directory, offset, _ENTRY_BYTES, f"entry {index} of the directory", Aks2Pack.Aks2Entry
        )
        name = read_name(directory, offset + _ENTRY_BYTES, entry.len_name, "an entry's name", budget)
        offset += _ENTRY_BYTES + entry.len_name
        # An empty entry stands for a kernel that failed to compile.
        if entry.len_image:
            opener = partial(images.slice, entry.ofs_image, entry.len_image, "the code object")
            yield Member(
                Step("entry", name, index), None, opener, label=EntryLabel(entry_id=None, target=None)
            )
    if offset != directory.size:
        raise Malformed(
            f"the {header.num_entries} entries fill {offset} bytes of a directory of {directory.size}"
        )


def members(region: Region, budget: Budget) -> Iterator[Item]:
    header = parse_at(region, 0, _HEADER_BYTES, "the AKS2 header", Aks2Pack.Aks2Header)
    expansion = Expansion("xz", region.rest(_HEADER_BYTES, "the stream"), header.uncompressed_size, budget)
    packing = Packing("aks2", size=header.uncompressed_size, stored_size=region.size, compression="xz")
    yield Member(Step("bundle", None, 0), region.offset, expansion, partial(_entries, header, packing))
