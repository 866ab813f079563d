"""The table of compression methods, and the one loop that runs their decoders within the limits."""

import re
import sys
import zlib
from collections.abc import Callable, Iterator
from functools import cache, partial
from importlib import import_module
from types import ModuleType
from typing import NamedTuple, Protocol

from softgpu.core.errors import ChecksumMismatch, Error, LimitExceeded, Malformed, Truncated
from softgpu.core.limits import Budget
from softgpu.core.region import CHUNK_BYTES, Region
from softgpu.core.stream import ByteStream

_MAGIC_BYTES = 10
_LARGEST_INPUT_BYTES = 1 << 18
_ZSTD_MAGIC = b"\x28\xb5\x2f\xfd"
_SKIPPABLE_MAGICS = tuple(bytes([0x50 + n]) + b"\x2a\x4d\x18" for n in range(16))
_SHORT_GZIP_HEADER = rb"(?s)...(?:\0.{6}|\x08.{6}[^\0]*\0)"
# "BZh" occurs in text, so the mark of a block or of the stream's end must follow the block size.
_BZIP2_MAGICS = tuple(b"BZh%d%b" % (n, mark) for n in range(1, 10) for mark in (b"1AY&SY", b"\x17rE8P\x90"))


class _Decompressor(Protocol):
    @property
    def eof(self) -> bool: ...
    @property
    def needs_input(self) -> bool: ...
    @property
    def unused_data(self) -> bytes: ...
    def decompress(self, data: bytes, max_length: int, /) -> bytes: ...


class _Decoder(NamedTuple):
    """`error` is what it raises on bad data, and `preamble` what it must be fed before the stream."""

    decompressor: _Decompressor
    error: type[Exception]
    window_bytes: int = 0
    preamble: bytes = b""


class Codec(NamedTuple):
    """A method with magics is known by them, and may have several streams in a row."""

    decoder: Callable[[ByteStream, Budget], _Decoder]
    magics: tuple[bytes, ...] = ()
    first_output_bytes: int = 4096


class _ZlibDecompressor:
    """The standard library's inflate, in the shape of the other decompressors."""

    def __init__(self, wbits: int) -> None:
        self._inner = zlib.decompressobj(wbits)
        self.eof, self.needs_input, self.unused_data = False, True, b""

    def decompress(self, data: bytes, max_length: int, /) -> bytes:
        inner = self._inner
        chunk = inner.decompress(inner.unconsumed_tail + data, max_length)
        self.eof, self.needs_input, self.unused_data = inner.eof, not inner.unconsumed_tail, inner.unused_data
        return chunk


@cache
def _isal() -> ModuleType | None:
    """It inflates in half the time, and has no wheel for Windows on Arm."""
    try:
        return import_module("isal.igzip_lib")
    except ImportError:
        return None


def _inflater(wrapper: str, source: ByteStream, budget: Budget) -> _Decoder:
    # isal 1.9 loses its place in a gzip header that comes in pieces, so it gets a short one whole or none.
    header = re.match(_SHORT_GZIP_HEADER, source.peek(300)) if wrapper == "GZIP" else None
    if (isal := _isal()) and (header or wrapper != "GZIP"):
        decompressor = isal.IgzipDecompressor(getattr(isal, f"DECOMP_{wrapper}"))
        return _Decoder(decompressor, isal.IsalError, preamble=source.read(header.end()) if header else b"")
    return _Decoder(_ZlibDecompressor({"GZIP": 31, "ZLIB": 15, "DEFLATE": -15}[wrapper]), zlib.error)


def crc32(data: bytes, value: int) -> int:
    return int((import_module("isal.isal_zlib") if _isal() else zlib).crc32(data, value))


def _bzip2(source: ByteStream, budget: Budget) -> _Decoder:
    import bz2

    return _Decoder(bz2.BZ2Decompressor(), OSError)


def _xz(source: ByteStream, budget: Budget) -> _Decoder:
    """liblzma does not tell what a stream needs, so each is given half of what is left."""
    import lzma

    room = max((budget.limits.zstd_window_bytes - budget.window_bytes) // 2, 1)
    return _Decoder(lzma.LZMADecompressor(lzma.FORMAT_AUTO, min(room, sys.maxsize)), lzma.LZMAError, room)


def _zip_lzma(source: ByteStream, budget: Budget) -> _Decoder:
    """After a version and a length come the five bytes that start an .lzma file (APPNOTE.TXT 5.8.8)."""
    properties, unknown_size = source.read_exactly(9, "the LZMA header")[4:], b"\xff" * 8
    return _xz(source, budget)._replace(preamble=properties + unknown_size)


def _zstd(source: ByteStream, budget: Budget) -> _Decoder:
    if sys.version_info >= (3, 14):
        from compression import zstd
    else:
        from backports import zstd
    from softgpu.formats.kaitai import parse, stream_of
    from softgpu.generated.zstd_frame_header import ZstdFrameHeader

    head, window = source.peek(18), 0
    if not head.startswith(_SKIPPABLE_MAGICS):
        frame = parse("the zstd frame header", ZstdFrameHeader, stream_of(head))
        if frame.is_single_segment:
            window = frame.content_size + (256 if frame.content_size_flag == 1 else 0)
        else:
            window = (8 + frame.window_mantissa) << (frame.window_exponent + 7)
    what = "the zstd window" + (", with those of the streams around it," if budget.window_bytes else "")
    budget.limits.check("zstd_window_bytes", budget.window_bytes + window, what)
    parameter = zstd.DecompressionParameter.window_log_max
    return _Decoder(zstd.ZstdDecompressor(options={parameter: parameter.bounds()[1]}), zstd.ZstdError, window)


CODECS = {
    "gzip": Codec(partial(_inflater, "GZIP"), (b"\x1f\x8b\x08",)),
    # bzip2 decodes a whole block to give its first byte, so all of the block is taken and counted.
    "bzip2": Codec(_bzip2, _BZIP2_MAGICS, CHUNK_BYTES),
    "xz": Codec(_xz, (b"\xfd7zXZ\0",)),
    "zstd": Codec(_zstd, (_ZSTD_MAGIC, *_SKIPPABLE_MAGICS)),
    "zlib": Codec(partial(_inflater, "ZLIB")),
    "deflate": Codec(partial(_inflater, "DEFLATE")),
    "lzma": Codec(_zip_lzma),
}
_NAME_BY_FIRST_BYTE = {magic[:1]: name for name, codec in CODECS.items() for magic in codec.magics}


def codec_of(head: bytes) -> str | None:
    name = _NAME_BY_FIRST_BYTE.get(head[:1])
    return name if name and head.startswith(CODECS[name].magics) else None


def expand(name: str, data: Region | ByteStream, budget: Budget) -> ByteStream:
    """A compressed file of unknown size: any number of streams, with zeros between and after them."""
    source = ByteStream.of(data)
    offset, unused = source.position, [source]
    share = 1.0

    def chunks() -> Iterator[bytes]:
        nonlocal share
        stream, produced = unused.pop() if unused else source.again(), 0
        stream.skip(offset - stream.position, "the compressed data")
        for chunk in filter(None, _file_chunks(name, stream, budget)):
            produced += len(chunk)
            share = (stream.position - offset) / produced
            yield chunk

    return ByteStream(chunks, None, lambda: share, stored_with=name)


def unpacked(data: Region | ByteStream, budget: Budget) -> ByteStream:
    """Expanded if it is compressed, and else as it is."""
    stream = ByteStream.of(data)
    name = codec_of(stream.peek(_MAGIC_BYTES))
    return expand(name, stream, budget) if name else stream


def _file_chunks(name: str, source: ByteStream, budget: Budget) -> Iterator[bytes]:
    while True:
        yield from decode(name, source, budget)
        while (head := source.peek(4096)).startswith(b"\0"):
            source.skip(len(head) - len(head.lstrip(b"\0")), "the padding")
        if not head:
            return
        if not source.peek(_MAGIC_BYTES).startswith(CODECS[name].magics):
            raise Malformed(f"{head[:8]!r} follows the {name} stream, expected another stream or nothing")


def decode(name: str, source: ByteStream, budget: Budget, stated_size: int | None = None) -> Iterator[bytes]:
    """The streams that follow one another directly. It leaves `source` at the first byte after them.

    Reads start small: the caller may want only the first bytes, or not know where the stream ends.
    """
    codec, produced = CODECS[name], 0
    output_bytes = codec.first_output_bytes if stated_size is None else min(stated_size + 1, CHUNK_BYTES)
    while True:
        budget.count_results(1)
        decompressor, error_type, window_bytes, preamble = codec.decoder(source, budget)
        input_bytes = 256 if produced or not stated_size else max(output_bytes // 2, 256)
        budget.window_bytes += window_bytes
        try:
            while not decompressor.eof:
                is_hungry = decompressor.needs_input
                data = source.read_some(min(input_bytes, _LARGEST_INPUT_BYTES)) if is_hungry else b""
                try:
                    chunk = decompressor.decompress(preamble + data, output_bytes)
                except error_type as error:
                    raise _failure(name, error, produced, window_bytes, budget) from None
                if is_hungry and not (data or chunk or decompressor.eof):
                    whole = "" if stated_size is None else f" of {stated_size}"
                    raise Truncated(f"the {name} stream ends after {produced}{whole} bytes")
                unused = len(decompressor.unused_data) if decompressor.eof else 0
                source.unread(unused)
                produced += len(chunk)
                budget.check_expansion(len(chunk))
                budget.expand(len(chunk))
                budget.claim(len(data) - unused)
                preamble, input_bytes = b"", min(4 * input_bytes, _LARGEST_INPUT_BYTES)
                output_bytes = min(4 * output_bytes, CHUNK_BYTES) if chunk else output_bytes
                yield chunk
        finally:
            budget.window_bytes -= window_bytes
        if not (codec.magics and source.peek(_MAGIC_BYTES).startswith(codec.magics)):
            return


def _failure(name: str, error: Exception, produced: int, window_bytes: int, budget: Budget) -> Error:
    """The libraries tell their failures apart only by the message."""
    cause = str(error)
    if "Memory usage limit" in cause:
        finding = f"the {name} stream needs a window of over {window_bytes} bytes"
        return LimitExceeded(budget.limits.refusal("zstd_window_bytes", finding))
    if name != "zlib" and ("checksum" in cause.lower() or "data check" in cause):
        return ChecksumMismatch(f"the {name} stream does not match its checksum")
    return Malformed(f"the {name} stream is damaged after {produced} bytes: {cause}")
