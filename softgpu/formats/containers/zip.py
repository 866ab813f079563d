"""Wheels and other zip files, through `zipfile`."""

import stat
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from itertools import pairwise

from softgpu.core.errors import Error, Malformed, Step, Truncated, Unsupported
from softgpu.core.limits import Budget
from softgpu.core.region import Region, RegionFile, unopenable
from softgpu.formats.containers.container import Detail, Item, Member, Remark
from softgpu.formats.containers.decompress import STORED, Checksum, Expansion
from softgpu.formats.containers.image_names import OUTSIDE_IMAGE, is_part_of_image
from softgpu.formats.containers.streams import symbolic_link
from softgpu.model.package import Archive

_ENCRYPTED = 0x1
_METHODS = {
    zipfile.ZIP_STORED: STORED,
    zipfile.ZIP_DEFLATED: "deflate",
    zipfile.ZIP_BZIP2: "bzip2",
    zipfile.ZIP_LZMA: "lzma",
    # APPNOTE.TXT 4.4.5 gave zstd the first number, and later moved it to the second.
    20: "zstd",
    93: "zstd",
}
_LOCAL_HEADER_BYTES = 30
_MADE_ON_UNIX = 3
_LONGEST_LINK_BYTES = 255


class _ArchiveFile(RegionFile):
    """zipfile loads the central directory in one read, which is where the budget can stop it."""

    budget: Budget | None = None

    def read(self, size: int = -1) -> bytes:
        if self.budget and size > 0:
            self.budget.load_directory(min(size, max(self.region.size - self.position, 0)))
        return super().read(size)


@contextmanager
def _translating(what: str) -> Iterator[None]:
    """zipfile has no one exception for bad input."""
    try:
        yield
    except EOFError:
        raise Truncated(f"the data ends inside {what}") from None
    except NotImplementedError as error:
        raise Unsupported(f"{what} uses a zip feature that cannot be read: {error}") from None
    except (zipfile.BadZipFile, ValueError, OverflowError, OSError) as error:
        cause = str(error)[:200]
        if cause == "File is not a zip file":
            raise Truncated("the zip file has no end record: it is cut short or damaged") from None
        raise Malformed(f"{what} is damaged: {cause}") from None


def _overlapping(infos: list[zipfile.ZipInfo]) -> set[int]:
    """The offsets of members that reach into the next. Only newer releases of zipfile look for these."""
    spans = sorted((info.header_offset, info.compress_size) for info in infos)
    return {
        offset
        for (offset, size), (following, _) in pairwise(spans)
        if offset + _LOCAL_HEADER_BYTES + size > following
    }


def _expansion(
    archive: zipfile.ZipFile, file: RegionFile, overlapping: set[int], info: zipfile.ZipInfo, budget: Budget
) -> Expansion:
    """Every member is expanded whole: only its CRC tells a damaged binary from a file of no interest."""
    if info.flag_bits & _ENCRYPTED:
        raise Unsupported("the member is encrypted: unpack the archive and name the folder")
    if info.compress_type not in _METHODS:
        raise Unsupported(
            f"the compression method is {info.compress_type}, expected stored, deflate, bzip2, LZMA or zstd: "
            "unpack the archive and name the folder"
        )
    file.region.check(info.header_offset, info.compress_size, "the member")
    if info.header_offset in overlapping:
        raise Malformed(
            f"the member's {info.compress_size} bytes at offset {info.header_offset} overlap another member"
        )
    # zipfile only checks the header and finds the data, for which the member may as well be stored.
    # It puts no cap on what bzip2 or LZMA expand to, and before Python 3.14 it refuses zstd.
    method = _METHODS[info.compress_type]
    info.compress_type = zipfile.ZIP_STORED
    with _translating("the member's header"):
        archive.open(info).close()
    data = file.region.slice(file.position, info.compress_size, "the member")
    checksum = Checksum("CRC-32", info.CRC.to_bytes(4))
    return Expansion(method, data, info.file_size, budget, checksum, is_cut_to_size=True)


def _is_symbolic_link(info: zipfile.ZipInfo) -> bool:
    """Its data is the path that it leads to. pip ignores the mark, so anything longer is read as a file."""
    is_marked = info.create_system == _MADE_ON_UNIX and stat.S_ISLNK(info.external_attr >> 16)
    return is_marked and info.file_size <= _LONGEST_LINK_BYTES


def members(region: Region, budget: Budget) -> Iterator[Item]:
    file = _ArchiveFile(region)
    file.budget = budget
    with _translating("the zip directory"):
        archive = zipfile.ZipFile(file)
    file.budget = None
    yield Detail(Archive("zip"))
    has_remarked = False
    with archive:
        overlapping = _overlapping(archive.infolist())
        for index, info in enumerate(archive.infolist()):
            # Windows PowerShell's Compress-Archive writes backslashes, against the format's rule.
            name = info.filename.replace("\\", "/")
            if name.endswith("/") and not info.file_size:
                continue
            if not has_remarked and is_part_of_image(f"/{name}"):
                has_remarked = True
                yield Remark(OUTSIDE_IMAGE)
            step = Step("member", name, index)
            item: Item
            try:
                expansion = _expansion(archive, file, overlapping, info, budget)
                if _is_symbolic_link(info):
                    item = symbolic_link(step, expansion(), budget)
                else:
                    item = Member(step, None, expansion)
            except Error as error:
                item = Member(step, None, partial(unopenable, error))
            yield item
