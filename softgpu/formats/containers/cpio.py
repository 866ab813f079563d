"""cpio archives in the "new ASCII" form, which is the payload of an RPM package."""

import re
import stat
from collections.abc import Callable, Iterator
from itertools import count
from typing import NamedTuple

from softgpu.core.errors import Malformed, Step, quoted
from softgpu.core.limits import Budget
from softgpu.core.stream import ByteStream
from softgpu.formats.containers.codecs import unpacked
from softgpu.formats.containers.container import Item, Link
from softgpu.formats.containers.streams import member_name, members_of_file, skip_padding, symbolic_link
from softgpu.formats.names import decode_name, keep_name

_MAGICS = (b"070701", b"070702")
_STRIPPED_MAGIC = b"07070X"
_LAST_NAME = "TRAILER!!!"
_ALIGNMENT = 4
_HEXADECIMAL = re.compile(rb"[0-9a-fA-F]+")
# A header's fields, in order.
_FIELDS = (
    *("inode", "mode", "user", "group", "links", "time", "size"),
    *("major", "minor", "special_major", "special_minor", "name_size", "checksum"),
)


class CpioFile(NamedTuple):
    """What a header says. A file's hard links share an `inode`, and only the last of them has a `size`."""

    name: str
    mode: int
    size: int
    # None for a file that has one name.
    inode: tuple[int, ...] | None


# RPM's stripped headers hold only a file's number in the package's own list.
FileByNumber = Callable[[int], CpioFile]


def _numbers(stream: ByteStream, fields: int, what: str) -> list[int]:
    digits = stream.read_exactly(8 * fields, what)
    if not _HEXADECIMAL.fullmatch(digits):
        raise Malformed(f"{what} has {quoted(digits)}, expected hexadecimal numbers")
    return [int(digits[offset : offset + 8], 16) for offset in range(0, len(digits), 8)]


def _read_header(stream: ByteStream, budget: Budget, file_by_number: FileByNumber | None) -> CpioFile:
    what = f"the cpio header at offset {stream.position}"
    magic = stream.read_exactly(len(_STRIPPED_MAGIC), what)
    if magic == _STRIPPED_MAGIC and file_by_number:
        (number,) = _numbers(stream, 1, what)
        return file_by_number(number)
    if magic not in _MAGICS:
        raise Malformed(f"{what} starts with {magic!r}, expected {_MAGICS[0]!r}")
    fields = dict(zip(_FIELDS, _numbers(stream, len(_FIELDS), what), strict=True))
    budget.limits.check("name_bytes", fields["name_size"], "the length of a member's name")
    name = stream.read_exactly(fields["name_size"], "a member's name").partition(b"\0")[0]
    return CpioFile(
        name=decode_name(name, budget),
        mode=fields["mode"] & 0xFFFF,
        size=fields["size"],
        inode=(fields["major"], fields["minor"], fields["inode"]) if fields["links"] > 1 else None,
    )


def archive_members(
    stream: ByteStream,
    budget: Budget,
    indexes: Iterator[int],
    file_by_number: FileByNumber | None = None,
    data_alignment: int = _ALIGNMENT,
) -> Iterator[Item]:
    """One archive. A file of at least `data_alignment` bytes starts on a multiple of that."""
    start = stream.position
    links_without_data: dict[tuple[int, ...] | None, list[Step]] = {}
    while True:
        file = _read_header(stream, budget, file_by_number)
        is_regular = stat.S_ISREG(file.mode)
        alignment = data_alignment if is_regular and file.size >= data_alignment else _ALIGNMENT
        stream.read((start - stream.position) % alignment)
        if file.name == _LAST_NAME:
            break
        data = stream.take(file.size, f"the member {quoted(file.name)}")
        name = member_name(file.name)
        if stat.S_ISLNK(file.mode):
            yield symbolic_link(Step("member", name, next(indexes)), data, budget)
        elif is_regular and file.inode and not file.size:
            step = Step("member", keep_name(name, budget), next(indexes))
            links_without_data.setdefault(file.inode, []).append(step)
        elif is_regular:
            names = [Step("member", name, next(indexes)), *links_without_data.pop(file.inode, ())]
            yield from members_of_file(names, data, budget)
        stream.read((start - stream.position) % _ALIGNMENT)
    for steps in links_without_data.values():
        yield from map(Link, steps)


def members(stream: ByteStream, budget: Budget) -> Iterator[Item]:
    """An initramfs is several archives in a row, and the last of them may be compressed."""
    indexes, is_stored = count(), True
    while stream.peek(1):
        if is_stored and not stream.peek(6).startswith(_MAGICS):
            stream, is_stored = unpacked(stream, budget), False
        yield from archive_members(stream, budget, indexes)
        skip_padding(stream)
