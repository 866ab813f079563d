"""Skims a metadata note for the little that decides whether HIP loads its kernels.

Nearly all of a note is the kernels' arguments. Stepping over them takes a tenth of the time of decoding them.
"""

from collections.abc import Iterator
from typing import NamedTuple

import msgpack

from softgpu.core.errors import InvalidMetadata
from softgpu.core.limits import Meter
from softgpu.formats.code_object.metadata import KERNELS, VERSION
from softgpu.formats.kaitai import admit_rows

_WANTED_KEYS = frozenset([".name", ".symbol", ".max_flat_workgroup_size"])
# A kernel counts as one row, unless it has more keys than any compiler writes.
_USUAL_KEYS = 40


class DescribedKernel(NamedTuple):
    name: str
    symbol: str | None
    has_workgroup_size: bool


def described_kernels(note: bytes, meter: Meter) -> list[DescribedKernel]:
    """Raises `InvalidMetadata` for a note that HIP could not use."""
    # No list or map is ever built, so memory follows from the number of kernels.
    unpacker = msgpack.Unpacker(
        max_buffer_size=len(note) + 1, max_array_len=0, max_map_len=0, unicode_errors="backslashreplace"
    )
    unpacker.feed(note)
    kernels: list[DescribedKernel] = []
    has_version = False
    try:
        for key in _keys(unpacker, meter):
            if key == KERNELS:
                kernels = _kernels(unpacker, meter)
            elif key == VERSION:
                has_version = _skip_list(unpacker, meter) >= 2
            else:
                unpacker.skip()
    except (msgpack.UnpackException, ValueError):
        raise InvalidMetadata(
            f"it is not MessagePack of the right shape near byte {unpacker.tell()}"
        ) from None
    if not has_version:
        raise InvalidMetadata(f"it has no {VERSION} of two numbers")
    return kernels


def _keys(unpacker: msgpack.Unpacker, meter: Meter) -> Iterator[object]:
    """The caller must read or skip the value of each."""
    count = unpacker.read_map_header()
    admit_rows(count, "the number of keys in the metadata", meter)
    for _ in range(count):
        yield unpacker.unpack()


def _skip_list(unpacker: msgpack.Unpacker, meter: Meter) -> int:
    count: int = unpacker.read_array_header()
    admit_rows(count, f"the length of {VERSION}", meter)
    for _ in range(count):
        unpacker.skip()
    return count


def _kernels(unpacker: msgpack.Unpacker, meter: Meter) -> list[DescribedKernel]:
    count = unpacker.read_array_header()
    meter.limits.check("kernels", count, "the number of kernels")
    admit_rows(count, "the number of kernels", meter)
    return [_kernel(unpacker, index, meter) for index in range(count)]


def _kernel(unpacker: msgpack.Unpacker, index: int, meter: Meter) -> DescribedKernel:
    count, unpack, skip = unpacker.read_map_header(), unpacker.unpack, unpacker.skip
    if count > _USUAL_KEYS:
        admit_rows(count, "the number of a kernel's keys", meter)
    values = {}
    for _ in range(count):
        key = unpack()
        if type(key) is str and key in _WANTED_KEYS:
            values[key] = unpack()
        else:
            skip()
    name, symbol, size = values.get(".name"), values.get(".symbol"), values.get(".max_flat_workgroup_size")
    if not isinstance(name, str):
        raise InvalidMetadata(f"kernel {index} has no .name")
    return DescribedKernel(
        name=name,
        symbol=symbol if isinstance(symbol, str) else None,
        has_workgroup_size=isinstance(size, int) and size != 0,
    )
