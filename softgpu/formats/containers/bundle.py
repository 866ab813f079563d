"""Offload bundles, plain and compressed, alone or many in a row."""

import re
from collections.abc import Iterator
from functools import partial
from typing import NamedTuple

from softgpu.core.errors import BudgetSpent, Error, Malformed, Step, quoted
from softgpu.core.limits import Budget
from softgpu.core.region import Region, unopenable
from softgpu.formats.containers.container import EntryLabel, Item, Member, search, skip_zeros
from softgpu.formats.containers.decompress import Checksum, Expansion
from softgpu.formats.kaitai import header_stream, parse, stream_over
from softgpu.formats.names import read_name
from softgpu.generated.compressed_bundle import CompressedBundle
from softgpu.generated.offload_bundle import OffloadBundle
from softgpu.model.image import Packing
from softgpu.target.identity import declared_target

PLAIN_MAGIC, COMPRESSED_MAGIC = b"__CLANG_OFFLOAD_BUNDLE__", b"CCOB"
_HEADER_BYTES = 32
# HIP cannot know a plain bundle's size, and hands comgr this much of it (hip_fatbin.cpp).
_TABLE_BYTES_THAT_HIP_READS = 4096


def start_patterns() -> list[re.Pattern[bytes]]:
    """Each magic, and what chance or a string constant would not match: a small count, a known stream."""
    compressed = (
        rb"(?:\x01\0[\0\x01]\0.{12}|\x02\0[\0\x01]\0.{16}|\x03\0[\0\x01]\0.{24})"
        rb"(?:\x78|\x28\xb5\x2f\xfd|[\x50-\x5f]\x2a\x4d\x18)"
    )
    return [
        re.compile(PLAIN_MAGIC + rb"(?s:(?!\0\0)..\0{6})"),
        re.compile(COMPRESSED_MAGIC + compressed, re.DOTALL),
    ]


class _Entry(NamedTuple):
    id: str
    offset: int
    size: int


class _Table(NamedTuple):
    entries: list[_Entry]
    end: int

    @property
    def bundle_size(self) -> int:
        return max([self.end, *(entry.offset + entry.size for entry in self.entries if entry.size)])


def _read_table(region: Region, budget: Budget) -> _Table:
    stream = stream_over(region)
    count = parse("the bundle header", OffloadBundle.BundleHeader, stream).num_entries
    budget.limits.check("entries", count, "the number of bundle entries")
    entries, offset = [], _HEADER_BYTES
    for index in range(count):
        row = parse(f"bundle entry {index}", OffloadBundle.BundleEntryHeader, stream)
        name = read_name(region, stream.pos(), row.len_id, "an entry ID", budget)
        offset = stream.pos() + row.len_id
        budget.limits.check("directory_bytes", offset, "the size of the bundle's table")
        stream.seek(offset)
        entries.append(_Entry(name, row.ofs_body, row.len_body))
    return _Table(entries, offset)


def _open_entry(region: Region, entry: _Entry, table_end: int) -> Region:
    if entry.size and entry.offset < table_end:
        raise Malformed(
            f"the entry starts at offset {entry.offset}, inside the table, which ends at {table_end}"
        )
    return region.slice(
        entry.offset if entry.size else min(entry.offset, region.size), entry.size, "the entry"
    )


def _obstacle(entry: _Entry, table: _Table, packing: Packing) -> str | None:
    """Why HIP would pass over an entry (hip_fatbin.cpp, comgr-metadata.cpp)."""
    if not packing.compression and table.end > _TABLE_BYTES_THAT_HIP_READS:
        return (
            f"HIP gives up on a plain bundle whose table is longer than {_TABLE_BYTES_THAT_HIP_READS} bytes"
        )
    if not entry.id.startswith(("hip-", "hipv4-") if packing.compression else ("hip-", "hipv4-", "hcc-")):
        return "HIP reads only entries of kind hip or hipv4, and hcc in a plain bundle"
    return None if entry.size else "the entry is empty"


def _entries(table: _Table, packing: Packing, region: Region, budget: Budget) -> Iterator[Item]:
    yield packing
    for index, entry in enumerate(table.entries):
        label = EntryLabel(entry.id, declared_target(entry.id), _obstacle(entry, table, packing))
        if entry.size or not label.is_host:
            opener = partial(_open_entry, region, entry, table.end)
            yield Member(Step("entry", entry.id, index), region.place(entry.offset), opener, label=label)


def _expanded_entries(packing: Packing, region: Region, budget: Budget) -> Iterator[Item]:
    return _entries(_read_table(region, budget), packing, region, budget)


def bundle_at(region: Region, index: int, budget: Budget) -> tuple[Member, int]:
    """The bundle at the start of a region, and the size that it claims there."""
    step = Step("bundle", None, index)
    if region.peek(0, 4) != COMPRESSED_MAGIC:
        table = _read_table(region, budget)
        size = table.bundle_size
        # An entry past the end is that entry's error; the others can still be read.
        present = region.slice(0, min(size, region.size), "the bundle")
        packing = Packing("bundle", present.size, present.size)
        return Member(step, region.offset, lambda: present, partial(_entries, table, packing)), size

    stream = header_stream(region, _HEADER_BYTES)
    header = parse("the compressed bundle header", CompressedBundle.CompressedBundleHeader, stream)
    start = stream.pos()
    # Version 1 does not state its size, so only expanding it shows where the next bundle starts.
    is_sized = header.version > 1
    body = region.slice(
        start, (header.total_size if is_sized else max(region.size, start)) - start, "the stream"
    )
    expansion = Expansion(
        header.method.name, body, header.uncompressed_size, budget, Checksum("MD5", header.hash)
    )
    plain = None if is_sized else expansion.run()
    size = start + (body.size if is_sized else expansion.consumed)
    opener = expansion if plain is None else lambda: plain
    packing = Packing("bundle", header.uncompressed_size, size, header.method.name, header.version)
    return Member(step, region.offset, opener, partial(_expanded_entries, packing)), size


def members(region: Region, budget: Budget) -> Iterator[Item]:
    """A linker puts one bundle for each source file in a row, with zeros between."""
    index = offset = 0
    while (offset := skip_zeros(region, offset, budget)) < region.size:
        rest = region.rest(offset, "a bundle")
        head = rest.peek(0, len(PLAIN_MAGIC))
        if not (head.startswith(COMPRESSED_MAGIC) or PLAIN_MAGIC.startswith(head)):
            start, offset = offset, search(region, offset, region.size, start_patterns(), budget)
            yield Malformed(
                f"{offset - start} bytes at offset {start} are no bundle: {quoted(head)}, expected padding"
            )
            continue
        try:
            member, size = bundle_at(rest, index, budget)
        except BudgetSpent:
            raise
        except Error as error:
            member, size = Member(Step("bundle", None, index), rest.offset, partial(unopenable, error)), None
        yield member
        if size is None or size > rest.size:
            # Its end is unknown, and only here is the next bundle found by its looks.
            offset = search(region, offset + 1, region.size, start_patterns(), budget)
        else:
            offset += size
        index += 1
