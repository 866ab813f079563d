"""RPM packages of formats 4 and 6. The rules are those of RPM's format_header.md and format_v6.md."""

import stat
from collections import Counter
from collections.abc import Iterator
from functools import cache
from itertools import count

from softgpu.core.errors import Malformed, cut
from softgpu.core.limits import MIB, Budget
from softgpu.core.stream import ByteStream
from softgpu.formats.containers import cpio
from softgpu.formats.containers.codecs import expand, unpacked
from softgpu.formats.containers.container import Detail, Item
from softgpu.formats.containers.streams import skip_padding
from softgpu.formats.kaitai import admit_rows, parse, stream_of
from softgpu.formats.names import decode_name, text
from softgpu.generated.rpm_package import RpmPackage
from softgpu.model.package import Archive

_LEAD_BYTES = 96
_INTRO_BYTES = _ENTRY_BYTES = 16
# From rpmtag.h.
_NAME, _VERSION, _RELEASE, _COMPRESSOR, _PAYLOAD_ALIGNMENT = 1000, 1001, 1002, 1125, 5125
_MODES, _FLAGS, _DEVICES, _INODES, _LONG_SIZES = 1030, 1037, 1095, 1096, 5008
_FOLDER_INDEXES, _BASE_NAMES, _FOLDER_NAMES = 1116, 1117, 1118
# A ghost is listed in the header, and is not in the payload.
_GHOST = 1 << 6
_USUAL_ALIGNMENT, _LARGEST_ALIGNMENT = 4, MIB


class _Header:
    """Values by their tags. A tag that is absent has no values."""

    def __init__(self, stream: ByteStream, what: str, budget: Budget) -> None:
        intro = parse(what, RpmPackage.RpmHeaderIntro, stream_of(stream.read_exactly(_INTRO_BYTES, what)))
        admit_rows(intro.num_entries, f"the number of tags in {what}", budget)
        budget.limits.check("table_bytes", intro.len_data, f"the size of {what}")
        budget.load_directory(intro.len_data)
        index = stream_of(stream.read_exactly(intro.num_entries * _ENTRY_BYTES, what))
        rows = (RpmPackage.RpmIndexEntry(index) for _ in range(intro.num_entries))
        self._tags = {row.tag: (row.ofs_values, row.num_values) for row in rows}
        self._data = stream.read_exactly(intro.len_data, what)
        self._budget = budget

    def string(self, tag: int) -> str:
        if tag not in self._tags:
            return ""
        offset, _ = self._tags[tag]
        return cut(text(self._data[offset : offset + 1024].partition(b"\0")[0]))

    def strings(self, tag: int) -> list[bytes]:
        data, length = self._values(tag, 1)
        admit_rows(length, f"the number of values of tag {tag}", self._budget)
        return data.split(b"\0", length)[:length]

    def numbers(self, tag: int, size: int) -> list[int]:
        data, length = self._values(tag, size)
        self._budget.limits.check("entries", length, f"the number of values of tag {tag}")
        read = getattr(stream_of(data), f"read_u{size}be")
        return [read() for _ in range(length)]

    def _values(self, tag: int, least_bytes: int) -> tuple[bytes, int]:
        """The data from the tag's first value on, and the number of its values."""
        offset, length = self._tags.get(tag, (0, 0))
        if offset + length * least_bytes > len(self._data):
            raise Malformed(f"the {length} values of tag {tag} lie past the end of the RPM header")
        return self._data[offset:], length


class _FileList:
    """The header's list of files, which stands in for the cpio headers of a stripped payload."""

    def __init__(self, header: _Header, budget: Budget) -> None:
        self._budget = budget
        self._folders = header.strings(_FOLDER_NAMES)
        self._names = header.strings(_BASE_NAMES)
        self._folder_indexes = header.numbers(_FOLDER_INDEXES, 4)
        self._modes = header.numbers(_MODES, 2)
        self._sizes = header.numbers(_LONG_SIZES, 8)
        flags, devices, inodes = (header.numbers(tag, 4) for tag in (_FLAGS, _DEVICES, _INODES))

        columns = (self._folder_indexes, self._modes, self._sizes, flags, devices, inodes)
        is_square = all(len(column) == len(self._names) for column in columns)
        if not is_square or any(index >= len(self._folders) for index in self._folder_indexes):
            raise Malformed("the RPM header's lists of files do not agree with one another")

        self._inodes = {
            number: (devices[number], inodes[number])
            for number, mode in enumerate(self._modes)
            if stat.S_ISREG(mode) and inodes[number] and not flags[number] & _GHOST
        }
        self._link_counts = Counter(self._inodes.values())
        self._last_links = {inode: number for number, inode in self._inodes.items()}

    def file(self, number: int) -> cpio.CpioFile:
        if number >= len(self._names):
            raise Malformed(f"the payload holds file {number}, but the header lists {len(self._names)}")
        path = self._folders[self._folder_indexes[number]] + self._names[number]
        self._budget.limits.check("name_bytes", len(path), "the length of a member's name")
        # Many files share a folder's name, so that it is a kind of compression.
        self._budget.check_expansion(len(path))
        self._budget.expand(len(path))

        mode, inode = self._modes[number], self._inodes.get(number)
        is_linked = inode is not None and self._link_counts[inode] > 1
        is_last_link = inode is None or self._last_links[inode] == number
        has_data = is_last_link and (stat.S_ISREG(mode) or stat.S_ISLNK(mode))
        return cpio.CpioFile(
            name=decode_name(path, self._budget).lstrip("/"),
            mode=mode,
            size=self._sizes[number] if has_data else 0,
            inode=inode if is_linked else None,
        )


def _alignment(header: _Header) -> int:
    """Since RPM 6.2, large files may start on a block's boundary. RPM ignores a value that is not valid."""
    for alignment in header.numbers(_PAYLOAD_ALIGNMENT, 4)[:1]:
        if _USUAL_ALIGNMENT < alignment <= _LARGEST_ALIGNMENT and alignment.bit_count() == 1:
            return alignment
    return _USUAL_ALIGNMENT


def _payload(stream: ByteStream, header: _Header, budget: Budget) -> ByteStream:
    # Zeros come before a payload that is aligned and not compressed.
    skip_padding(stream)
    if header.string(_COMPRESSOR) == "lzma" and not stream.peek(5).startswith(b"07070"):
        # This older format has no magic, and the xz decoder reads it too.
        return expand("xz", stream, budget)
    return unpacked(stream, budget)


def members(stream: ByteStream, budget: Budget) -> Iterator[Item]:
    stream.skip(_LEAD_BYTES, "the RPM lead")
    _Header(stream, "the RPM signature", budget)
    stream.skip(-stream.position % 8, "the RPM signature")
    header = _Header(stream, "the RPM header", budget)
    version = "-".join(filter(None, [header.string(_VERSION), header.string(_RELEASE)]))
    yield Detail(Archive("rpm", name=header.string(_NAME) or None, version=version or None))

    # Only a stripped payload needs the list, and only then must it be sound.
    file_list = cache(lambda: _FileList(header, budget))
    payload = _payload(stream, header, budget)
    yield from cpio.archive_members(
        payload, budget, count(), lambda number: file_list().file(number), _alignment(header)
    )
    payload.drain()
