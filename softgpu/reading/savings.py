"""Measures what dropping some images would save, by compressing the rest again in memory.

Images for similar GPUs share most of their bytes, so a compressed bundle shrinks far less than their sizes
suggest. Only compressing again shows by how much.
"""

import sys
import zlib
from collections.abc import Iterable
from typing import NamedTuple

from softgpu.core.region import Region
from softgpu.model.found import ImagePlace

if sys.version_info >= (3, 14):
    from compression import zstd
else:
    from backports import zstd

_SHORT_WINDOW_METHODS = ("deflate", "gzip", "zlib")
# clang-offload-bundler's defaults: level 3, and matches as far back as 128 MiB.
_ZSTD_OPTIONS: dict[int, int] = {
    zstd.CompressionParameter.compression_level: 3,
    zstd.CompressionParameter.enable_long_distance_matching: 1,
}


def _stored_size(pieces: list[Region], method: str | None) -> int:
    """zstd stands in for xz and bzip2: it too finds what distant images share, and is many times faster."""
    size = sum(piece.size for piece in pieces)
    if method is None or not size:
        return size
    compressor: zlib._Compress | zstd.ZstdCompressor
    if method in _SHORT_WINDOW_METHODS:
        compressor = zlib.compressobj()
    else:
        compressor = zstd.ZstdCompressor(options=_ZSTD_OPTIONS)
        compressor.set_pledged_input_size(size)
    written = sum(len(compressor.compress(chunk)) for piece in pieces for chunk in piece.chunks())
    return written + len(compressor.flush())


class _Span(NamedTuple):
    """An image's bytes within its bundle."""

    start: int
    end: int
    is_dropped: bool


def _remaining(bundle: Region, spans: Iterable[_Span]) -> list[Region]:
    """The table, and each image that stays. The padding between two images goes with the first."""
    ordered = sorted(spans)
    kept = [index for index, span in enumerate(ordered) if not span.is_dropped]
    pieces = [bundle.slice(0, ordered[0].start, "the table")]
    for index in kept:
        start = ordered[index].start
        end = ordered[index].end if index == kept[-1] else ordered[index + 1].start
        pieces.append(bundle.slice(start, end - start, "an image"))
    return pieces


class Savings:
    """Takes every image in file order. `finish` gives the bytes saved."""

    def __init__(self) -> None:
        self._saved = 0
        self._first: ImagePlace | None = None
        self._bundle: Region | None = None
        self._spans: list[_Span] = []

    def add(self, place: ImagePlace, data: Region, bundle: Region | None, is_dropped: bool) -> None:
        if self._first and self._first.bundle != place.bundle:
            self._close_bundle()
        if place.bundle and bundle and bundle.store is data.store:
            self._first, self._bundle = self._first or place, bundle
            start = data.start - bundle.start
            self._spans.append(_Span(start, start + data.size, is_dropped))
        elif is_dropped:
            self._saved += _stored_size([data], place.stored_with)

    def finish(self) -> int:
        self._close_bundle()
        return self._saved

    def _close_bundle(self) -> None:
        first, bundle, spans = self._first, self._bundle, self._spans
        self._first, self._bundle, self._spans = None, None, []
        if not (first and first.bundle and bundle and any(span.is_dropped for span in spans)):
            return
        whole = _stored_size([bundle], first.stored_with)
        saved = max(whole - _stored_size(_remaining(bundle, spans), first.stored_with), 0)
        packing = first.bundle.packing
        if packing.compression and packing.stored_size:
            # The bundle does not record its level of compression, but its size shows the effect.
            saved = round(saved * packing.stored_size / whole)
        self._saved += saved
