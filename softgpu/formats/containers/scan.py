"""Finds bundles and code objects by their bytes, where no table points at them."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import partial
from itertools import chain
from typing import NamedTuple

from softgpu.core.errors import BudgetSpent, Error, Malformed, Step, Truncated, Unsupported
from softgpu.core.limits import Budget
from softgpu.core.region import Region, spool
from softgpu.core.stream import ByteStream
from softgpu.formats.containers import bundle
from softgpu.formats.containers.codecs import decode
from softgpu.formats.containers.container import Item, Lister, Member, search
from softgpu.formats.elf import Elf
from softgpu.formats.registry import AMDGPU_ELF, ELF_MAGIC

_ZSTD_MAGIC = b"\x28\xb5\x2f\xfd"
_PLAIN_BUNDLE, _COMPRESSED_BUNDLE = bundle.start_patterns()
_ZSTD_FRAME = re.compile(re.escape(_ZSTD_MAGIC))
# Every library's data is searched, so there a plain bundle must also start its table with a likely ID.
_LIKELY_PLAIN_BUNDLE = re.compile(bundle.PLAIN_MAGIC + rb"(?!\0\0)..\0{6}.{16}[^\0].\0{6}[a-z]{3}", re.DOTALL)

_CODE_PATTERNS = (_PLAIN_BUNDLE, _COMPRESSED_BUNDLE, AMDGPU_ELF)
_SCAN_PATTERNS = (*_CODE_PATTERNS, _ZSTD_FRAME)
_DATA_PATTERNS = (_LIKELY_PLAIN_BUNDLE, _COMPRESSED_BUNDLE, AMDGPU_ELF, _ZSTD_FRAME)


class _Find(NamedTuple):
    """`size` is what the member claims, which may be more than is there."""

    member: Member
    size: int


class _Scanner:
    """Scans the gaps of one file in order, numbering what it finds."""

    def __init__(
        self, region: Region, budget: Budget, patterns: Sequence[re.Pattern[bytes]], start: int = 0
    ) -> None:
        self._region, self._budget, self._patterns = region, budget, patterns
        self._position = start
        self._count = 0

    def pass_over(self, end: int) -> None:
        self._position = max(self._position, end)

    def until(self, end: int) -> Iterator[Item]:
        while (hit := search(self._region, self._position, end, self._patterns, self._budget)) < end:
            self._position = hit + 1
            try:
                find = self._examine(self._region.rest(hit, "a match"))
            except BudgetSpent:
                raise
            except Error as error:
                yield error
                continue
            if find is None:
                continue
            if hit + find.size <= self._region.size:
                self._position = hit + find.size
            self._count += 1
            yield find.member
        self.pass_over(end)

    def _examine(self, rest: Region) -> _Find | None:
        """None if the match is chance."""
        magic = rest.peek(0, 4)
        if magic == _ZSTD_MAGIC:
            return _zstd_frames(rest, self._count, self._budget)
        with suppress(Malformed, Truncated):
            if magic == ELF_MAGIC:
                return _code_object(rest, self._count, self._budget)
            member, size = bundle.bundle_at(rest, self._count, self._budget)
            return _Find(member, size)
        return None


def _code_object(rest: Region, index: int, budget: Budget) -> _Find | None:
    elf = Elf(rest, budget)
    with budget.inside(budget.depth):
        size = elf.extent()
        if not (elf.sections or elf.segments):
            return None
    opener = partial(rest.slice, 0, size, "the code object")
    return _Find(Member(Step("entry", None, index), rest.offset, opener), size)


def _zstd_frames(rest: Region, index: int, budget: Budget) -> _Find | None:
    """HIPRT keeps its bundle so. Only frames that start with device code are expanded to their end."""
    source = ByteStream.of(rest)
    chunks = filter(None, decode("zstd", source, budget))
    try:
        head = next(chunks, b"")
    except BudgetSpent:
        raise
    except Error:
        return None
    if not any(pattern.match(head) for pattern in _CODE_PATTERNS):
        return None
    content = spool(chain([head], chunks), depth=budget.depth)
    content.stored_share = rest.stored_share * source.position / content.size
    member = Member(Step("entry", None, index), rest.offset, lambda: content, _code_in_frames)
    return _Find(member, source.position)


def _code_in_frames(content: Region, budget: Budget) -> Iterator[Item]:
    """Frames that touch are expanded as one, so there may be several things."""
    return _Scanner(content, budget, _CODE_PATTERNS).until(content.size)


def _data_members(section: Region, budget: Budget, start: int) -> Iterator[Item]:
    return _Scanner(section, budget, _DATA_PATTERNS, start).until(section.size)


def data_lister(section: Region, budget: Budget) -> Lister | None:
    """For a host's data section. Most hold nothing, and get None."""
    start = search(section, 0, section.size, _DATA_PATTERNS, budget)
    return partial(_data_members, start=start) if start < section.size else None


def _span(item: Item, region: Region) -> tuple[int, int]:
    """Where a host's section starts and ends in the file. Anything else comes first, and takes no room."""
    # The walk reports a section that is cut when it opens it.
    with suppress(Truncated):
        if isinstance(item, Member) and isinstance(section := item.open(), Region):
            start = section.start - region.start
            return start, start + section.size
    return 0, 0


def members(host: Lister | None, region: Region, budget: Budget) -> Iterator[Item]:
    """What a host file's own tables give, if it is one, and what lies between."""
    try:
        listed = list(host(region, budget)) if host else []
    except BudgetSpent:
        raise
    except Unsupported:
        listed = []
    except Error as error:
        listed = [error]

    scanner = _Scanner(region, budget, _SCAN_PATTERNS)
    for item in sorted(listed, key=partial(_span, region=region)):
        start, end = _span(item, region)
        yield from scanner.until(start)
        scanner.pass_over(end)
        yield item
    yield from scanner.until(region.size)
