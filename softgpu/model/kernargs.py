"""Lays a launch's arguments out as the bytes of the kernarg segment."""

from collections.abc import Mapping, Sequence
from math import prod
from struct import pack
from typing import NamedTuple

from softgpu.core.errors import quoted
from softgpu.model.argument import Argument

Size = int | Sequence[int]
_FLOATS = {2: "<e", 4: "<f", 8: "<d"}
_FLOAT_TYPES = ("half", "float", "double", "f16", "f32", "f64")
_INTEGER_TYPES = ("short", "ushort", "int", "uint", "long", "ulong", "i16", "u16", "i32", "u32", "i64", "u64")
# Far above any runtime's bound. A file can state any size.
_LARGEST_SEGMENT = 1 << 24
_FROM_THE_LAUNCH = ("hidden_block_count_", "hidden_group_size_", "hidden_remainder_", "hidden_grid_dims")


class Signature(NamedTuple):
    """What a kernel's metadata asks of a launch."""

    name: str
    arguments: tuple[Argument, ...] | None
    segment_size: int | None
    largest_block: int | None
    required_block: Sequence[int] | None


def pack_arguments(kernel: Signature, values: Sequence[object], hidden: Mapping[str, object]) -> bytes:
    name, arguments, size = quoted(kernel.name), kernel.arguments, kernel.segment_size
    if arguments is None or size is None or size > _LARGEST_SEGMENT:
        raise ValueError(f"no metadata gives a usable layout for the arguments of {name}")
    explicit = [index for index, argument in enumerate(arguments) if not argument.hidden]
    if len(values) != len(explicit):
        problem = f"{name} takes {len(explicit)} arguments, and {len(values)} were given"
        if len(values) > len(explicit):
            raise ValueError(f"{problem}: there is no argument {len(explicit)}")
        missing = explicit[len(values)]
        raise ValueError(f"{problem}: {_describe(missing, arguments[missing])} has no value")
    given, segment = dict(zip(explicit, values, strict=True)), bytearray(size)
    for index, argument in enumerate(arguments):
        what, kind = f"{_describe(index, argument)} of {name}", argument.value_kind or ""
        if argument.offset is None or argument.size is None or argument.offset + argument.size > size:
            raise ValueError(f"{what} has no place within the {size} bytes of arguments")
        if kind.startswith(_FROM_THE_LAUNCH) and kind not in hidden:
            raise ValueError(f"{what} follows from the launch: give `block`, and `grid` or `global_size`")
        value = given[index] if index in given else hidden.get(kind, 0)
        segment[argument.offset : argument.offset + argument.size] = _encode(value, argument, what)
    return bytes(segment)


def hidden_values(
    kernel: Signature,
    block: Size | None,
    grid: Size | None,
    global_size: Size | None,
    stated: Mapping[str, object],
) -> dict[str, object]:
    """By value kind. What is `stated` wins over what follows from the launch."""
    kinds = {argument.value_kind for argument in kernel.arguments or () if argument.hidden}
    if unknown := [kind for kind in stated if kind not in kinds]:
        has = ", ".join(sorted(map(str, kinds))) or "none"
        raise ValueError(f"{quoted(kernel.name)} has no hidden argument {quoted(unknown[0])}; it has {has}")
    extent = global_size if grid is None else grid
    if block is None and extent is None:
        return dict(stated)
    if block is None or extent is None or (grid is not None and global_size is not None):
        raise ValueError("a launch needs `block`, and one of `grid` and `global_size`")
    blocks = _dimensions("block", block)
    extents = _dimensions("global_size" if grid is None else "grid", extent)
    _check_block(kernel, blocks)
    # HIP makes every launch one of three dimensions (clr, `ihipLaunchKernelCommand`). OpenCL does not.
    dimensions = max(len(blocks), len(extents)) if grid is None else 3
    values: dict[str, object] = {"hidden_grid_dims": dimensions}
    for axis, group, total in zip("xyz", _in_three(blocks), _in_three(extents), strict=True):
        # The count leaves out a last work-group that is not full.
        count, remainder = divmod(total, group) if grid is None else (total, 0)
        values[f"hidden_block_count_{axis}"] = count
        values[f"hidden_group_size_{axis}"] = group
        values[f"hidden_remainder_{axis}"] = remainder
    return values | dict(stated)


def _in_three(sizes: Sequence[int]) -> tuple[int, ...]:
    return (*sizes, 1, 1)[:3]


def _check_block(kernel: Signature, block: tuple[int, ...]) -> None:
    name, required = quoted(kernel.name), kernel.required_block
    if required and all(required) and _in_three(block) != tuple(required):
        raise ValueError(f"`block` is {block}, and {name} requires {tuple(required)}")
    if kernel.largest_block and prod(block) > kernel.largest_block:
        raise ValueError(f"`block` has {prod(block)} work-items, and {name} allows {kernel.largest_block}")


def _dimensions(name: str, size: Size) -> tuple[int, ...]:
    sizes = tuple(size) if isinstance(size, Sequence) else (size,)
    if not 1 <= len(sizes) <= 3 or not all(isinstance(each, int) and each > 0 for each in sizes):
        raise ValueError(f"`{name}` is {quoted(size)}, expected one to three integers of 1 or more")
    return sizes


def _describe(index: int, argument: Argument) -> str:
    label = " ".join(filter(None, (argument.type_name, argument.name))) or argument.value_kind
    return f"argument {index} ({quoted(label)})" if label else f"argument {index}"


def _encode(value: object, argument: Argument, what: str) -> bytes:
    size = argument.size or 0
    is_value = argument.value_kind in (None, "by_value")
    stated_type = argument.type_name or argument.metadata.get(".value_type")
    try:
        if isinstance(value, float) or (isinstance(value, int) and is_value and stated_type in _FLOAT_TYPES):
            if not is_value or size not in _FLOATS or stated_type in _INTEGER_TYPES:
                raise ValueError(f"{what} takes no float")
            return pack(_FLOATS[size], value)
        if isinstance(value, int):
            return value.to_bytes(size, "little", signed=value < 0)
    except OverflowError:
        raise ValueError(f"{what} has {size} bytes, which cannot hold {quoted(value)}") from None
    if value is None and not is_value:
        return bytes(size)
    try:
        data = memoryview(value).tobytes()  # type: ignore[arg-type]  # The TypeError is the test.
    except TypeError:
        raise TypeError(f"{what} takes an int, a float or bytes, not {type(value).__name__}") from None
    if len(data) != size:
        raise ValueError(f"{what} has {size} bytes, and {len(data)} were given")
    return data
