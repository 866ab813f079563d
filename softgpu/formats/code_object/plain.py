"""Decodes metadata of the shape that compilers write, with no Python visit to each value.

Each function gives None for anything else, which `messagepack.Decoder` then reads with care.
"""

import re
from collections.abc import Callable
from functools import cache, lru_cache
from typing import Any

import msgpack

from softgpu.core.limits import Limits
from softgpu.formats.code_object.metadata import (
    ARGUMENT_KEYS,
    KERNEL_KEYS,
    TARGET,
    VERSION,
    VERSIONS,
    Type,
)

_LONGEST_KERNEL = 1 << 16
_KERNEL_DEPTH = 5
# LLVM sorts a map's keys, so these usually stand around the values of `.args` and `amdhsa.kernels`.
_BEFORE_ARGUMENTS = re.compile(
    rb"(?s)(?:([\x80-\x8f])|\xde\0(.))(?:\xab\.agpr_count(?:[\0-\x7f]|\xcc.))?\xa5\.args"
)
_AFTER_ARGUMENTS = b"\xb9.group_segment_fixed_size"
_BEFORE_ONLY_KERNEL = b"\xaeamdhsa.kernels\x91"
# By a note's first byte: the key that follows its kernels, and the first byte of a map without them.
_ENDINGS = {0x82: (b"\xaeamdhsa.version", b"\x81"), 0x83: (b"\xadamdhsa.target", b"\x82")}
_SHARED_ARGUMENT_BYTES = 8192
_LONGEST_ENDING = 128

KernelMap = dict[str, Any]


def applies(limits: Limits) -> bool:
    """Whether all that is plain is also within these limits."""
    small = min(limits.string_bytes, limits.collection_items)
    return small >= _LONGEST_KERNEL and limits.metadata_depth >= _KERNEL_DEPTH


@cache
def _is_plain_kernel() -> Callable[[object], bool]:
    """Accepts the shape that compilers write, which bounds depth and memory and has no float or binary."""
    import jsonschema_rs

    def schemas(keys: dict[str, Type]) -> dict[str, object]:
        return {key: kind.schema for key, kind in keys.items()}

    argument = {
        "type": "object",
        "properties": schemas(ARGUMENT_KEYS),
        "additionalProperties": False,
        "minProperties": 3,
    }
    kernel = {
        "type": "object",
        "properties": schemas(KERNEL_KEYS) | {".args": {"type": "array", "items": argument}},
        "additionalProperties": {
            "type": ["string", "integer", "boolean", "array"],
            "items": {"type": "integer"},
            "maxItems": 3,
        },
        "required": [".name"],
        "maxProperties": 40,
    }
    # In draft 4, unlike later ones, 1.0 is not an integer.
    return jsonschema_rs.Draft4Validator(kernel).is_valid


def _decode(data: bytes, key_count: int | None = None) -> KernelMap | None:
    """Decoding drops a repeated key. `key_count` finds that, if the kernel is the only map in the data."""
    try:
        kernel: KernelMap = msgpack.unpackb(data)
        if not _is_plain_kernel()(kernel):
            return None
        if key_count is None:
            return kernel if msgpack.Packer(buf_size=len(data) + 64).pack(kernel) == data else None
        return kernel if len(kernel) == key_count else None
    except ValueError:
        return None


@lru_cache(maxsize=512)
def _arguments(data: bytes) -> list[dict[str, object]] | None:
    """`data` must be exactly one array."""
    kernel = _decode(b"\x82\xa5.name\xa0\xa5.args" + data)
    return kernel[".args"] if kernel else None


def _with_shared_arguments(data: bytes) -> KernelMap | None:
    """Most of a kernel's bytes are its arguments, and most kernels have the same as some other."""
    if not (before := _BEFORE_ARGUMENTS.match(data)):
        return None
    start = before.end()
    end = data.rfind(_AFTER_ARGUMENTS, start, start + _SHARED_ARGUMENT_BYTES)
    if end < 0 or (arguments := _arguments(data[start:end])) is None:
        return None
    rest = b"%b\x90%b" % (data[:start], data[end:])
    short_header, long_count = before.groups()
    key_count = ord(short_header) - 0x80 if short_header else ord(long_count)
    kernel = _decode(rest, key_count)
    if kernel is not None:
        kernel[".args"] = arguments
    return kernel


def plain_kernel(data: bytes) -> KernelMap | None:
    """Kernels with equal arguments get the same list, which nobody may change."""
    if len(data) > _LONGEST_KERNEL:
        return None
    return _with_shared_arguments(data) or _decode(data)


def plain_note(data: bytes) -> tuple[dict[str, Any], KernelMap] | None:
    """The other keys and the kernel of a note that has only one, as those of Triton and assemblers do."""
    if not data.startswith(_BEFORE_ONLY_KERNEL, 1) or data[0] not in _ENDINGS:
        return None
    first_key, header = _ENDINGS[data[0]]
    if (end := data.rfind(first_key, -_LONGEST_ENDING)) < 0:
        return None
    try:
        content = msgpack.unpackb(header + data[end:])
    except ValueError:
        return None
    version = content.get(VERSION)
    if (
        type(content.get(TARGET, "")) is not str
        or version not in VERSIONS
        or set(map(type, version)) != {int}
    ):
        return None
    kernel = plain_kernel(data[1 + len(_BEFORE_ONLY_KERNEL) : end])
    return (content, kernel) if kernel else None
