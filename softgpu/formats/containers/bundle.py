"""Offload bundles, plain and compressed, alone or many in a row."""

import re
from collections.abc import Callable, Iterator
from functools import partial
from typing import NamedTuple

from softgpu.core.errors import BudgetSpent, Error, Malformed, Step, quoted
from softgpu.core.limits import Budget
from softgpu.core.region import Region, unopenable
from softgpu.core.stream import ByteStream
from softgpu.formats.containers.container import EntryLabel, Item, Member, search, skip_zeros
from softgpu.formats.containers.decompress import Checksum, Expansion
from softgpu.formats.kaitai import admit_rows, header_stream, parse, stream_over
from softgpu.formats.names import keep_name, read_name
from softgpu.generated.compressed_bundle import CompressedBundle
from softgpu.generated.offload_bundle import OffloadBundle
from softgpu.model.image import Packing
from softgpu.target.identity import declared_target

PLAIN_MAGIC, COMPRESSED_MAGIC = b"__CLANG_OFFLOAD_BUNDLE__", b"CCOB"
_HEADER_BYTES = 32
# HIP cannot know a plain bundle's size, and hands comgr this much of it (hip_fatbin.cpp).
_TABLE_BYTES_THAT_HIP_READS = 4096
# A kind and a triple of four parts.
_FEWEST_DASHES = 4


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


class _TableRow(NamedTuple):
    id: str
    offset: int
    size: int


class _Table(NamedTuple):
    entries: list[_TableRow]
    end: int

    @property
    def bundle_size(self) -> int:
        return max([self.end, *(entry.offset + entry.size for entry in self.entries if entry.size)])


def _read_table(region: Region, budget: Budget) -> _Table:
    stream = stream_over(region)
    count = parse("the bundle header", OffloadBundle.BundleHeader, stream).num_entries
    admit_rows(count, "the number of bundle entries", budget)
    entries, offset = [], _HEADER_BYTES
    for index in range(count):
        row = parse(f"bundle entry {index}", OffloadBundle.BundleEntryHeader, stream)
        name = keep_name(read_name(region, stream.pos(), row.len_id, "an entry ID", budget), budget)
        offset = stream.pos() + row.len_id
        budget.limits.check("directory_bytes", offset, "the size of the bundle's table")
        stream.seek(offset)
        entries.append(_TableRow(id=name, offset=row.ofs_body, size=row.len_body))
    return _Table(entries=entries, end=offset)


def _open_entry(region: Region, entry: _TableRow, table_end: int) -> Region:
    if entry.size and entry.offset < table_end:
        raise Malformed(
            f"the entry starts at offset {entry.offset}, inside the table, which ends at {table_end}"
        )
    return region.slice(
        entry.offset if entry.size else min(entry.offset, region.size), entry.size, "the entry"
    )


def _why_hip_gives_up(table: _Table, packing: Packing) -> str | None:
    """Why HIP would find nothing in a bundle (hip_fatbin.cpp; `checkOffloadBundleID` in LLVM's bundler)."""
    if not packing.compression:
        if table.end <= _TABLE_BYTES_THAT_HIP_READS:
            return None
        return (
            f"HIP gives up on a plain bundle whose table is longer than {_TABLE_BYTES_THAT_HIP_READS} bytes; "
            "build with --offload-compress, or for fewer targets"
        )
    if packing.compressed_version == 1 and packing.compression == "zstd":
        return (
            "HIP mistakes the size of a compressed bundle of version 1, and zstd then fails; "
            "build with clang 19 or later, or without --offload-compress"
        )
    for entry in table.entries:
        if entry.id.count("-") < _FEWEST_DASHES:
            return (
                f"HIP gives up on a compressed bundle with an entry ID as short as {quoted(entry.id)}; "
                "write each as KIND-ARCH-VENDOR-OS-ENVIRONMENT-TARGET"
            )
    return None


def _why_passed_over(entry: _TableRow, packing: Packing, is_last_of_its_id: bool) -> str | None:
    """Why HIP would pass over one entry in comgr's look-up, or in LLVM's bundler if it is compressed."""
    kinds = ("hip-", "hipv4-", "openmp-" if packing.compression else "hcc-")
    if not entry.id.startswith(kinds):
        return (
            "HIP reads only entries of kind hip or hipv4, hcc in a plain bundle "
            "and openmp in a compressed one; start the ID with hipv4"
        )
    if packing.compression and not is_last_of_its_id:
        return "a later entry has the same ID, and in a compressed bundle the last wins; bundle only one"
    return None if entry.size else "the entry is empty"


def _entries(
    table: _Table, packing: Packing, region: Region, budget: Budget, *, is_registered: bool
) -> Iterator[Item]:
    """Gives the `Packing` first, which says that the members after it are alternatives."""
    yield packing
    gives_up = _why_hip_gives_up(table, packing)
    last_index = {entry.id: index for index, entry in enumerate(table.entries)}
    has_gpu_entry = False
    for index, entry in enumerate(table.entries):
        obstacle = gives_up or _why_passed_over(entry, packing, last_index[entry.id] == index)
        label = EntryLabel(entry_id=entry.id, target=declared_target(entry.id), obstacle=obstacle)
        has_gpu_entry |= not label.is_host
        # The bundler demands an entry for the host, which clang leaves empty.
        if entry.size or not label.is_host:
            step, opener = Step("entry", entry.id, index), partial(_open_entry, region, entry, table.end)
            yield Member(step=step, offset=region.place(entry.offset), open=opener, label=label)
    if is_registered and not has_gpu_entry:
        yield Malformed("the host registers this bundle, but it has no entry for any GPU")


def _expanded_entries(
    packing: Packing, region: Region, budget: Budget, *, is_registered: bool
) -> Iterator[Item]:
    table = _read_table(region, budget)
    # The entries share out all of the stored bytes, those of the table and the padding too.
    shared = region.slice(0, region.size, "the bundle")
    shared.stored_share *= region.size / max(sum(entry.size for entry in table.entries), 1)
    return _entries(table, packing, shared, budget, is_registered=is_registered)


def bundle_at(region: Region, index: int, budget: Budget, is_registered: bool = False) -> tuple[Member, int]:
    """The bundle at the start of a region, and the size that it claims there."""
    read = _compressed_bundle if region.peek(0, 4) == COMPRESSED_MAGIC else _plain_bundle
    return read(region, Step("bundle", None, index), budget, is_registered)


def _plain_bundle(region: Region, step: Step, budget: Budget, is_registered: bool) -> tuple[Member, int]:
    table = _read_table(region, budget)
    size = table.bundle_size
    # An entry past the end is that entry's error; the others can still be read.
    present = region.slice(0, min(size, region.size), "the bundle")
    packing = Packing(format="bundle", size=present.size, stored_size=present.size)
    lister = partial(_entries, table, packing, is_registered=is_registered)
    return Member(step=step, offset=region.offset, open=lambda: present, lister=lister), size


def _compressed_bundle(region: Region, step: Step, budget: Budget, is_registered: bool) -> tuple[Member, int]:
    stream = header_stream(region, _HEADER_BYTES)
    header = parse("the compressed bundle header", CompressedBundle.CompressedBundleHeader, stream)
    start = stream.pos()

    def expansion_until(end: int) -> Expansion:
        body = region.slice(start, end - start, "the stream")
        checksum = Checksum("MD5", header.hash)
        return Expansion(header.method.name, body, header.uncompressed_size, budget, checksum)

    opener: Callable[[], Region | ByteStream]
    if header.version > 1:
        opener, size = expansion_until(header.total_size), header.total_size
    else:
        # Version 1 does not state its size, so only expanding it shows where the next bundle starts.
        expansion = expansion_until(max(region.size, start))
        expanded = expansion.run()
        opener, size = (lambda: expanded), start + expansion.consumed
    packing = Packing(
        format="bundle",
        size=header.uncompressed_size,
        stored_size=size,
        compression=header.method.name,
        compressed_version=header.version,
    )
    lister = partial(_expanded_entries, packing, is_registered=is_registered)
    return Member(step=step, offset=region.offset, open=opener, lister=lister), size


def members(region: Region, budget: Budget, is_registered: bool = False) -> Iterator[Item]:
    """A linker puts one bundle for each source file in a row, with zeros between.

    `is_registered` says that the region is the section whose bundles a host hands to HIP.
    """
    index = offset = 0
    while (offset := skip_zeros(region, offset, budget)) < region.size:
        rest = region.rest(offset, "a bundle")
        head = rest.peek(0, len(PLAIN_MAGIC))
        # A magic that the end of the data cuts short is still a bundle's.
        if not (head.startswith(COMPRESSED_MAGIC) or PLAIN_MAGIC.startswith(head)):
            start, offset = offset, search(region, offset, region.size, start_patterns(), budget)
            yield Malformed(
                f"{offset - start} bytes at offset {start} are no bundle: {quoted(head)}, expected padding"
            )
            continue
        try:
            member, size = bundle_at(rest, index, budget, is_registered)
        except BudgetSpent:
            raise
        except Error as error:
            step, size = Step("bundle", None, index), None
            member = Member(step=step, offset=rest.offset, open=partial(unopenable, error))
        yield member
        if size is None or size > rest.size:
            # Its end is unknown, and only here is the next bundle found by its looks.
            offset = search(region, offset + 1, region.size, start_patterns(), budget)
        else:
            offset += size
        index += 1
