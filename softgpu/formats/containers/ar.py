"""ar archives: GNU, BSD, COFF and thin. A Debian package is one too."""

import re
from collections.abc import Iterator
from functools import partial
from itertools import count
from typing import NamedTuple

from softgpu.core.errors import Malformed, Step, Truncated, quoted
from softgpu.core.limits import Budget
from softgpu.core.region import Region
from softgpu.formats.containers.container import Detail, Item, Member, Reference
from softgpu.formats.kaitai import parse_at
from softgpu.formats.names import StringTable, decode_name, read_name, text
from softgpu.generated.ar_archive import ArArchive
from softgpu.model.image import External
from softgpu.model.package import Archive

_MAGIC_BYTES = 8
_HEADER_BYTES = 60
_NAME_TABLE = b"//"
_BSD_NAME = b"#1/"
# GNU ar adds a member's position in a nested archive, and leaves the "/" of a name of 15 characters.
_AFTER_THIN_OFFSET = re.compile(rb"(:[0-9]+)? */?$")
_BOOKKEEPING = (b"/", _NAME_TABLE, b"/SYM64/", b"/<ECSYMBOLS>/", b"/<XFGHASHMAP>/")


def _number(digits: str, what: str) -> int:
    if not re.fullmatch(r" *[0-9]+", digits):
        raise Malformed(f"{what} is {quoted(digits)}, expected a decimal number")
    return int(digits)


class _LongNames:
    """The table of names that do not fit a header. GNU ends each with a newline, and COFF with a NUL."""

    def __init__(self, table: Region, is_thin: bool, budget: Budget) -> None:
        budget.load_directory(table.size)
        self._table = StringTable(table, "the archive's name table", budget)
        self._terminator = b"\0" if b"\0" in self._table.data else b"\n"
        self._is_thin, self._budget = is_thin, budget

    def name(self, digits: bytes, what: str) -> str:
        if self._is_thin:
            digits = _AFTER_THIN_OFFSET.sub(b"", digits)
        offset = _number(text(digits), f"the name offset in {what}")
        return decode_name(self._table.raw(offset, self._terminator), self._budget)


class _File(NamedTuple):
    """A thin archive states the size of a file, and does not hold it."""

    name: str
    offset: int
    size: int


def _bsd_file(region: Region, raw_name: bytes, start: int, size: int, what: str, budget: Budget) -> _File:
    """BSD's long name comes first in the member's data."""
    name_size = _number(text(raw_name.removeprefix(_BSD_NAME)), f"the name length in {what}")
    if name_size > size:
        raise Malformed(f"the name length in {what} is {name_size}, more than the member's {size} bytes")
    name = read_name(region, start, name_size, "a member's name", budget)
    return _File(name, offset=start + name_size, size=size - name_size)


def _files(region: Region, is_thin: bool, budget: Budget) -> Iterator[_File]:
    long_names, offset = None, _MAGIC_BYTES
    while offset < region.size:
        what = f"the member header at offset {offset}"
        header = parse_at(region, offset, _HEADER_BYTES, what, ArArchive.ArMemberHeader)
        raw_name, size = header.raw_name, _number(header.len_body_text, f"the size in {what}")
        offset = start = offset + _HEADER_BYTES
        if raw_name in _BOOKKEEPING or not is_thin:
            offset += size + size % 2

        if raw_name in _BOOKKEEPING:
            table = region.slice(start, size, f"the archive's table {quoted(text(raw_name))}")
            if raw_name == _NAME_TABLE:
                long_names = _LongNames(table, is_thin, budget)
        elif raw_name.startswith(_BSD_NAME):
            yield _bsd_file(region, raw_name, start, size, what, budget)
        elif not raw_name.startswith(b"/"):
            yield _File(text(raw_name), offset=start, size=size)
        elif long_names:
            yield _File(long_names.name(raw_name[1:], what), offset=start, size=size)
        else:
            raise Malformed(f"{what} refers to a name table, and none came before it")


def members(region: Region, budget: Budget) -> Iterator[Item]:
    is_thin = parse_at(region, 0, _MAGIC_BYTES, "the archive's magic", ArArchive.ArHeader).is_thin
    indexes, lacks_data = count(), False
    for file in _files(region, is_thin, budget):
        name = file.name.removesuffix("/")
        if name.startswith("__.SYMDEF"):
            region.check(file.offset, file.size, "the archive's symbol table")
            continue
        step = Step("member", name, next(indexes))
        if name == "debian-binary" and step.index == 0:
            lacks_data = True
            yield Detail(Archive("deb"))
        elif name.startswith("data.tar"):
            lacks_data = False
        if is_thin:
            yield Reference(step, None, file.size, External("thin_archive", name, ()))
        else:
            opener = partial(region.slice, file.offset, file.size, "the member")
            yield Member(step, region.place(file.offset), opener)
    if lacks_data:
        raise Truncated("the Debian package ends before its data.tar: it is cut short")
