"""A kernel's arguments as a row keeps them, and their layout in the kernarg segment."""

from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from typing import Any, NamedTuple

import msgpack

from softgpu.core.words import count
from softgpu.model.image import Argument

ARGUMENT_KEYS = ("name", "type_name", "offset", "size", "value_kind", "address_space")
_HOSTCALL = msgpack.packb(".value_kind") + msgpack.packb("hidden_hostcall_buffer")
_DESCRIBING_KEYS = (".value_kind", ".address_space", ".type_name", ".name")
_LARGEST_SHARED_BYTES = 8192


def decode_arguments(packed: bytes) -> tuple[Argument, ...]:
    return tuple(map(Argument, msgpack.unpackb(packed)))


class ArgumentList(Sequence[Argument]):
    """Arguments that are decoded on use. Few layouts differ, and bytes are cheap to share and to move."""

    __slots__ = ("needs_hostcall", "packed")

    def __init__(self, packed: bytes) -> None:
        self.packed = packed
        self.needs_hostcall: bool = _HOSTCALL in packed

    def __iter__(self) -> Iterator[Argument]:
        return iter(decode_arguments(self.packed))

    def __len__(self) -> int:
        return len(decode_arguments(self.packed))

    def __getitem__(self, index: Any) -> Any:
        return decode_arguments(self.packed)[index]

    def __eq__(self, other: object) -> bool:
        return isinstance(other, ArgumentList) and other.packed == self.packed

    def __hash__(self) -> int:
        return hash(self.packed)

    def __repr__(self) -> str:
        return f"<{count(len(self), 'argument')}>"

    def __reduce__(self) -> tuple[Any, ...]:
        return _shared_list, (self.packed,)


_cached_list = lru_cache(maxsize=4096)(ArgumentList)


def _shared_list(packed: bytes) -> ArgumentList:
    return _cached_list(packed) if len(packed) <= _LARGEST_SHARED_BYTES else ArgumentList(packed)


def argument_list(maps: object) -> ArgumentList:
    """From the metadata's `.args`. Not as JSON: orjson's text keeps a buffer of up to 30 times its size."""
    return _shared_list(msgpack.packb(maps, buf_size=2048))


class Slot(NamedTuple):
    """A run of the kernarg segment: an argument, or the padding between two."""

    offset: int | None
    size: int | None
    argument: Argument | None


def describe_slot(slot: Slot) -> str:
    argument = slot.argument
    if argument is None:
        return "(padding)"
    return " ".join(filter(None, map(argument.metadata.get, _DESCRIBING_KEYS)))


def layout(arguments: Iterable[Argument], segment_size: int | None) -> list[Slot]:
    slots, end = [], 0
    for argument in arguments:
        offset, size = argument.offset, argument.size
        if offset is not None and offset > end:
            slots.append(Slot(offset=end, size=offset - end, argument=None))
        slots.append(Slot(offset=offset, size=size, argument=argument))
        end = max(end, (offset or 0) + (size or 0))
    if segment_size is not None and segment_size > end:
        slots.append(Slot(offset=end, size=segment_size - end, argument=None))
    return slots
