"""LLVM bitcode for a CPU, as `-flto` makes it. A HIP or OpenMP object holds its device code as a constant."""

import re
from collections.abc import Iterator
from functools import partial

from softgpu.core.errors import Malformed, Step, Truncated
from softgpu.core.limits import Budget
from softgpu.core.region import CHUNK_BYTES, Region, spool
from softgpu.formats.containers import bundle, offload_binary
from softgpu.formats.containers.container import Item, Member, search
from softgpu.formats.kaitai import header_stream, parse, parse_at
from softgpu.generated.llvm_bitcode import LlvmBitcode
from softgpu.generated.offload_binary import OffloadBinary

_WRAPPER_MAGIC = b"\xde\xc0\x17\x0b"
_OFFLOAD_MAGIC = b"\x10\xff\x10\xad"
_STRING_TABLE, _SYMBOL_TABLE = 23, 25
_MOST_BLOCKS = 16
_BLOCK_HEADER_BYTES = 8
_DEVICE_TRIPLES = (b"amdgcn", b"amdgpu", b"r600", b"spir")
_OFFLOAD_PATTERNS = [re.compile(_OFFLOAD_MAGIC + rb"[\x01\x02]\0\0\0")]


def _blocks(region: Region) -> dict[int, Region]:
    if region.peek(0, 4) == _WRAPPER_MAGIC:
        wrapper = parse_at(region, 0, 16, "the bitcode wrapper", LlvmBitcode.BitcodeWrapper)
        region = region.slice(wrapper.ofs_bitcode, wrapper.len_bitcode, "the bitcode")
    blocks, offset = {}, 4
    for _ in range(_MOST_BLOCKS):
        if not region.peek(offset, _BLOCK_HEADER_BYTES).strip(b"\0\n"):
            break
        header = parse_at(region, offset, _BLOCK_HEADER_BYTES, "a block", LlvmBitcode.BitcodeBlockHeader)
        offset += _BLOCK_HEADER_BYTES
        blocks[header.block_id] = region.slice(offset, 4 * header.num_words, "a block")
        offset += 4 * header.num_words
    return blocks


def recognises(region: Region) -> bool:
    """By the triple in the table for linkers. Bitcode without that table counts as a device image."""
    try:
        blocks = _blocks(region)
        if not {_STRING_TABLE, _SYMBOL_TABLE} <= blocks.keys():
            return False
        symbols = parse_at(blocks[_SYMBOL_TABLE], 0, 60, "the symbol table", LlvmBitcode.BitcodeSymbolTable)
    except (Malformed, Truncated):
        return False
    strings = blocks[_STRING_TABLE]
    # The length of a blob of under 32 bytes still fits the block's first word.
    blob_offset = 8 if strings.size > 40 else 4
    triple = strings.peek(blob_offset + symbols.ofs_triple, min(symbols.len_triple, 8))
    return bool(triple) and not triple.startswith(_DEVICE_TRIPLES)


def _little_endian(data: bytes) -> int:
    return int.from_bytes(data, "little")


def _shifted(region: Region, bits: int) -> Iterator[bytes]:
    for offset in range(0, region.size, CHUNK_BYTES):
        data = region.peek(offset, CHUNK_BYTES + 1)
        yield (_little_endian(data) >> bits).to_bytes(len(data), "little")[:CHUNK_BYTES]


def _shifted_pattern(magic: bytes, bits: int) -> re.Pattern[bytes]:
    """The whole bytes of a magic that starts so many bits into a byte."""
    shifted = (_little_endian(magic) << bits).to_bytes(len(magic) + 1, "little")
    return re.compile(re.escape(shifted[1:-1]))


def _views(region: Region, magics: tuple[bytes, ...], budget: Budget) -> Iterator[Region]:
    """A constant starts at any bit. These are the file from each bit at which a magic may start."""
    yield region
    for bits in range(1, 8):
        patterns = [_shifted_pattern(magic, bits) for magic in magics]
        if search(region, 0, region.size, patterns, budget) < region.size:
            yield spool(_shifted(region, bits), depth=budget.depth)


def _size_at(rest: Region, budget: Budget) -> int:
    if rest.peek(0, 4) == _OFFLOAD_MAGIC:
        header = parse("an offload binary", OffloadBinary.OffloadHeader, header_stream(rest, 32))
        return int(header.total_size)
    _, size = bundle.bundle_at(rest, 0, budget)
    return size


def _section(
    region: Region, magics: tuple[bytes, ...], patterns: list[re.Pattern[bytes]], budget: Budget
) -> Region:
    """The constants in a row, as a linker would put them."""

    def chunks() -> Iterator[bytes]:
        for view in _views(region, magics, budget):
            offset = 0
            while (offset := search(view, offset, view.size, patterns, budget)) < view.size:
                size = _size_at(view.rest(offset, "a constant"), budget)
                budget.claim(size)
                yield from view.slice(offset, size, "the device code").chunks()
                offset += size

    return spool(chunks(), depth=budget.depth)


def members(region: Region, budget: Budget) -> Iterator[Item]:
    """The names of the constants are in the string table, which starts on a whole byte."""
    strings = _blocks(region)[_STRING_TABLE]

    def has(name: bytes) -> bool:
        return search(strings, 0, strings.size, [re.compile(re.escape(name))], budget) < strings.size

    if has(b"__hip_fatbin_wrapper"):
        magics = (bundle.PLAIN_MAGIC, bundle.COMPRESSED_MAGIC)
        opener = partial(_section, region, magics, bundle.start_patterns(), budget)
        yield Member(Step("section", ".hip_fatbin", 0), None, opener, bundle.members)
    if has(b"llvm.embedded.object"):
        opener = partial(_section, region, (_OFFLOAD_MAGIC,), _OFFLOAD_PATTERNS, budget)
        yield Member(Step("section", ".llvm.offloading", 1), None, opener, offload_binary.members)
