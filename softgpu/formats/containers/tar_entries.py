"""The entries of a tar stream: POSIX, GNU and pax, sparse files too.

`tarfile` decodes each header. Its reader is not used, because it keeps every member, trusts the size of
extended headers, and before Python 3.11.10 takes quadratic time over their records.
"""

import posixpath
import re
import tarfile
from collections.abc import Iterator
from itertools import pairwise
from typing import Literal, NamedTuple

from softgpu.core.errors import Error, Malformed, Truncated, quoted
from softgpu.core.limits import Budget
from softgpu.core.region import CHUNK_BYTES, Region
from softgpu.core.stream import ByteStream
from softgpu.formats.containers.streams import member_name, skip_padding
from softgpu.formats.kaitai import admit_rows
from softgpu.formats.names import decode_name

BLOCK_BYTES = 512
_ZEROS = bytes(BLOCK_BYTES)
_LONG_NAME_KEYS = {tarfile.GNUTYPE_LONGNAME: b"path", tarfile.GNUTYPE_LONGLINK: b"linkpath"}
_EXTENSIONS = (tarfile.XHDTYPE, b"X", tarfile.XGLTYPE, *_LONG_NAME_KEYS)
_PAX_RECORD = re.compile(rb"([0-9]{1,8}) ([^=]{1,4096})=")
_USED_KEYS = (b"path", b"linkpath", b"size", b"GNU.sparse.")
_RUN_KEYS = (b"GNU.sparse.offset", b"GNU.sparse.numbytes", b"GNU.sparse.map")
_GNU_NUMBER_BYTES = 12

TarEntryKind = Literal["file", "folder", "hard_link", "symbolic_link", "device"]
_KINDS_WITHOUT_DATA: dict[bytes, TarEntryKind] = {
    tarfile.DIRTYPE: "folder",
    tarfile.LNKTYPE: "hard_link",
    tarfile.SYMTYPE: "symbolic_link",
    **dict.fromkeys((tarfile.CHRTYPE, tarfile.BLKTYPE, tarfile.FIFOTYPE), "device"),
}


class TarEntry(NamedTuple):
    """Only a file has `data`, which lasts until the next entry is asked for."""

    name: str
    kind: TarEntryKind
    link: str = ""
    data: Region | ByteStream | None = None

    @property
    def is_link(self) -> bool:
        return self.kind in ("hard_link", "symbolic_link")

    @property
    def symbolic_target(self) -> str | None:
        return self.link if self.kind == "symbolic_link" else None


class _BadField(Exception):
    """Costs one member. Damage in the stream below is an `Error`, and ends the archive."""


class _Extended:
    """What the extended headers say of the next entry. `runs` is a sparse file's offsets and sizes."""

    def __init__(self, budget: Budget) -> None:
        self.budget = budget
        self.values: dict[bytes, bytes] = {}
        self.runs: list[int] = []

    def read(self, header: tarfile.TarInfo, stream: ByteStream) -> None:
        what = "an extended tar header"
        self.budget.limits.check("name_bytes", header.size, f"the size of {what}")
        data = stream.read_exactly(header.size + -header.size % BLOCK_BYTES, what)[: header.size]
        if header.type in _LONG_NAME_KEYS:
            self.values[_LONG_NAME_KEYS[header.type]] = data.partition(b"\0")[0]
        elif header.type != tarfile.XGLTYPE:
            self._read_records(data.rstrip(b"\0"))

    def _read_records(self, data: bytes) -> None:
        offset = 0
        while offset < len(data):
            match = _PAX_RECORD.match(data, offset)
            end = offset + int(match[1]) if match else 0
            if not match or not match.end() < end <= len(data):
                raise _BadField(
                    f"a pax record starts {quoted(data[offset : offset + 40])}, expected its length"
                )
            key, value = match[2], data[match.end() : end - 1]
            offset = end
            if key in _RUN_KEYS:
                self.add_runs([_decimal(digits) for digits in value.split(b",")])
            elif key.startswith(_USED_KEYS) and len(self.values) < 16:
                self.values[key] = value

    def add_runs(self, numbers: list[int]) -> None:
        admit_rows((len(numbers) + 1) // 2, "the number of runs in a sparse file", self.budget)
        self.runs += numbers
        self.budget.limits.check("entries", len(self.runs) // 2, "the number of runs in a sparse file")

    def text(self, *keys: bytes) -> str | None:
        return next((decode_name(self.values[key], self.budget) for key in keys if key in self.values), None)

    def number(self, *keys: bytes) -> int | None:
        return next((_decimal(self.values[key]) for key in keys if key in self.values), None)


def _decimal(digits: bytes) -> int:
    if not (digits.isdigit() and len(digits) <= 40):
        raise _BadField(f"an extended tar header has {quoted(digits)}, expected a decimal number")
    return int(digits)


def _gnu_numbers(fields: bytes) -> list[int]:
    """Octal, or binary after a first byte of 0x80. An empty field ends them."""
    numbers = []
    for offset in range(0, len(fields), _GNU_NUMBER_BYTES):
        field = fields[offset : offset + _GNU_NUMBER_BYTES]
        if not field[0]:
            break
        if field[0] != 0x80 and not re.fullmatch(rb" *[0-7]+[ \0]*", field):
            raise _BadField(f"a sparse file's map has {quoted(field)}, expected an octal number")
        numbers.append(int.from_bytes(field[1:]) if field[0] == 0x80 else int(field.strip(b" \0"), 8))
    return numbers


def _read_gnu_map(block: bytes, stream: ByteStream, extended: _Extended) -> int:
    """The header has four runs, and blocks of 21 may follow it. Gives the file's size."""
    size, fields, has_more = sum(_gnu_numbers(block[483:495])), block[386:482], block[482]
    extended.add_runs(_gnu_numbers(fields))
    while has_more:
        block = stream.read_exactly(BLOCK_BYTES, "a sparse file's map")
        extended.add_runs(_gnu_numbers(block[:504]))
        has_more = block[504]
    return size


def _read_leading_map(stream: ByteStream, extended: _Extended) -> None:
    """Format 1.0 starts the data with whole blocks of lines: a count of runs, then their numbers."""
    wanted, rest = None, b""
    while wanted is None or len(extended.runs) < wanted:
        *lines, rest = (rest + stream.read_exactly(BLOCK_BYTES, "a sparse file's map")).split(b"\n")
        if wanted is None:
            wanted = 2 * _decimal(lines.pop(0) if lines else rest)
        lines = lines[: wanted - len(extended.runs)]
        if wanted and not lines:
            raise _BadField("a sparse file's map ends before its last run")
        extended.add_runs([_decimal(line) for line in lines])


def _with_holes(stored: Region | ByteStream, runs: list[int], size: int, budget: Budget) -> ByteStream:
    """Holes are made only as they are read, and count as expanded bytes."""
    stream, is_used = ByteStream.of(stored), False

    def chunks() -> Iterator[bytes]:
        nonlocal is_used
        source = stream.again() if is_used else stream
        is_used, position = True, 0
        spans = [*zip(runs[::2], runs[1::2], strict=False), (size, 0)]
        overlaps = any(start + length > following for (start, length), (following, _) in pairwise(spans))
        if overlaps or len(runs) % 2:
            raise Malformed(f"the runs of a sparse file of {size} bytes overlap, or lie past its end")
        for start, length in spans:
            while position < start:
                # Small at first: most files are only looked at.
                hole = min(start - position, position + 4096, CHUNK_BYTES)
                budget.check_expansion(hole)
                budget.expand(hole)
                position += hole
                yield bytes(hole)
            yield from ByteStream.of(source.take(length, "a run of the sparse file")).chunks()
            position += length

    return ByteStream(chunks, size)


def normal_path(path: str) -> str:
    """Where an entry lies once it is unpacked. Archives spell one path in several ways."""
    return posixpath.normpath(f"/{path}").lstrip("/")


def header_of(block: bytes) -> tarfile.TarInfo | None:
    try:
        header = tarfile.TarInfo.frombuf(block, "utf-8", "backslashreplace")
    except tarfile.HeaderError:
        return None
    return header if header.size >= 0 else None


def _entry(header: tarfile.TarInfo, block: bytes, stream: ByteStream, extended: _Extended) -> TarEntry:
    name = member_name(extended.text(b"GNU.sparse.name", b"path") or header.name)
    if kind := _KINDS_WITHOUT_DATA.get(header.type):
        return TarEntry(name, kind, extended.text(b"linkpath") or header.linkname)
    size = extended.number(b"size") or header.size
    full_size = extended.number(b"GNU.sparse.realsize", b"GNU.sparse.size")
    if header.type == tarfile.GNUTYPE_SPARSE:
        full_size = _read_gnu_map(block, stream, extended)
    elif extended.number(b"GNU.sparse.major") == 1:
        start = stream.position
        _read_leading_map(stream, extended)
        size -= stream.position - start
        if size < 0:
            raise _BadField(f"the map of the sparse file {quoted(name)} is larger than the member")
    data = stream.take(size, f"the member {quoted(name)}")
    if full_size is None:
        return TarEntry(name, "file", data=data)
    return TarEntry(name, "file", data=_with_holes(data, extended.runs, full_size, extended.budget))


def entries(stream: ByteStream, budget: Budget, needs_end: bool = True) -> Iterator[TarEntry | Error]:
    """Like `tar --ignore-zeros`, it reads on after a damaged header and into an archive that is appended.

    Without its closing zeros, an archive cannot be told from one that was cut between two members.
    """
    extended, zeros = _Extended(budget), 0
    # From a damaged header to the next sound one.
    is_lost = False
    while block := stream.read(BLOCK_BYTES):
        offset = stream.position - len(block)
        if _ZEROS.startswith(block):
            zeros = len(block) + skip_padding(stream, BLOCK_BYTES)
            continue
        if not (header := header_of(block)):
            if not is_lost:
                if zeros >= 2 * BLOCK_BYTES and b"ustar" not in block:
                    # Something else follows the end mark, such as a signature.
                    return
                if len(block) < BLOCK_BYTES:
                    raise Truncated(f"the data ends inside the tar header at offset {offset}")
                yield Malformed(
                    f"the tar header at offset {offset} is damaged: its checksum or a number is wrong"
                )
            extended, is_lost = _Extended(budget), True
            continue
        zeros, is_lost = 0, False
        try:
            if header.type in _EXTENSIONS:
                extended.read(header, stream)
                continue
            yield _entry(header, block, stream, extended)
        except _BadField as error:
            yield Malformed(f"the tar header at offset {offset} is damaged: {error}")
            is_lost = True
        stream.read(-stream.position % BLOCK_BYTES)
        extended = _Extended(budget)
    if not (zeros or is_lost) and (needs_end or extended.values):
        raise Truncated(
            f"the tar archive stops at offset {stream.position} with no end mark: it is cut short"
        )
