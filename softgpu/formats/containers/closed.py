"""Containers that can be recognised but not opened. They may hold code, so they are never passed over."""

import re
from collections.abc import Iterator

from softgpu.core.errors import Unsupported
from softgpu.core.limits import Budget
from softgpu.core.stream import ByteStream
from softgpu.formats.containers.container import Item

_HEAD_BYTES = 1024
# What each is, its first bytes, and a command that unpacks it.
_FORMATS = (
    ("a 7z archive", rb"7z\xbc\xaf\x27\x1c", "7z x"),
    ("a SquashFS image", rb"hsqs.{24}\x04\0", "unsquashfs"),
    ("a RAR archive", rb"Rar!\x1a\x07[\0\x01]", "unrar x"),
    ("a Windows cabinet", rb"MSCF\0{4}", "cabextract"),
    ("a Windows disk image", rb"MSWIM\0\0\0", "7z x"),
    ("a xar archive", rb"xar!\0\x1c", "xar -xf"),
    ("a cpio archive of the old form", rb"070707[0-7]{70}", "cpio -idF"),
    ("a Singularity image", rb"#!/usr/bin/env run-singularity\n\0SIF_MAGIC", "apptainer build --sandbox DIR"),
    ("an AppImage", rb"\x7fELF.{4}AI[\x01\x02]", "7z x"),
    (
        "a Makeself installer",
        rb"#![^\n]*\n# This script was generated using Makeself",
        "sh FILE --noexec --keep",
    ),
    ("an lzip file", rb"LZIP\x01", "lzip -d"),
    ("an lzop file", rb"\x89LZO\0\r\n", "lzop -d"),
    # LZ4 stores its first bytes as they are, which shows a text such as apt's lists in a container image.
    ("an LZ4 file", rb"\x04\x22\x4d\x18(?!.{8,24}[ -~]{8,80}\n[ -~]{8})", "lz4 -d"),
)
PATTERN = b"(?s)" + b"|".join(b"(%b)" % pattern for _, pattern, _ in _FORMATS)


def members(stream: ByteStream, budget: Budget) -> Iterator[Item]:
    match = re.match(PATTERN, stream.peek(_HEAD_BYTES))
    assert match and match.lastindex
    what, _, command = _FORMATS[match.lastindex - 1]
    raise Unsupported(
        f"this is {what}, which cannot be opened: unpack it ({command}) and name the result, "
        "or leave it out with --exclude"
    )
