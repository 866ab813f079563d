"""A second opinion on real packages: `python -m tests.corpus.byte_scan FILE...`.

It counts the headers of AMDGPU ELF files in each file of a package, and inside every compressed stream
that it can see there. It shares no code with the tool. Each file where the two disagree is printed.
"""

import bz2
import io
import lzma
import re
import subprocess
import sys
import tarfile
import zipfile
import zlib
from collections import Counter
from functools import partial
from pathlib import Path

import softgpu
from tests.build import zstd

AMDGPU_HEADER = re.compile(rb"\x7fELF[\x01\x02]\x01\x01.{11}\xe0\0", re.DOTALL)
DECOMPRESSORS = {
    re.compile(rb"\x28\xb5\x2f\xfd"): zstd.ZstdDecompressor,
    re.compile(rb"\x1f\x8b\x08"): partial(zlib.decompressobj, 31),
    re.compile(rb"\x78[\x9c\xda]"): zlib.decompressobj,
    re.compile(rb"\xfd7zXZ\0"): lzma.LZMADecompressor,
    re.compile(rb"BZh[1-9]1AY&SY"): bz2.BZ2Decompressor,
}
STREAM_ERRORS = (zstd.ZstdError, zlib.error, lzma.LZMAError, OSError)
PIECE_BYTES = 1 << 14


def stream_at(data, start, decompressor):
    """What a stream holds and where it ends, or None if there is none."""
    pieces = []
    for offset in range(start, len(data), PIECE_BYTES):
        piece = data[offset : offset + PIECE_BYTES]
        try:
            pieces.append(decompressor.decompress(piece))
        except STREAM_ERRORS:
            return None
        if decompressor.eof:
            return b"".join(pieces), offset + len(piece) - len(decompressor.unused_data)
    return None


def count_headers(data):
    count = len(AMDGPU_HEADER.findall(data))
    for magic, decompressor in DECOMPRESSORS.items():
        position = 0
        while hit := magic.search(data, position):
            position = hit.end()
            if stream := stream_at(data, hit.start(), decompressor()):
                content, position = stream
                count += len(AMDGPU_HEADER.findall(content))
    return count


def tar_files(file):
    with tarfile.open(fileobj=file, mode="r|") as archive:
        for member in archive:
            if member.isfile():
                yield member.name.removeprefix("./"), archive.extractfile(member).read()


def zip_files(file):
    with zipfile.ZipFile(file) as archive:
        for name in archive.namelist():
            data = archive.read(name)
            if name.endswith(".tar.zst"):
                yield from tar_files(zstd.open(io.BytesIO(data)))
            elif name.endswith((".zip", ".whl")):
                yield from zip_files(io.BytesIO(data))
            else:
                yield name, data


def files_of(path):
    if path.suffix == ".deb":
        with subprocess.Popen(["dpkg-deb", "--fsys-tarfile", path], stdout=subprocess.PIPE) as process:
            yield from tar_files(process.stdout)
    elif zipfile.is_zipfile(path):
        yield from zip_files(path)
    else:
        yield "", path.read_bytes()


def compare(path):
    """Prints one line for the package, and one for each difference and error."""
    scanned = Counter()
    for name, data in files_of(path):
        scanned[name] += count_headers(data)

    read, errors = Counter(), []
    for image in softgpu.read(path, on_error=errors.append):
        errors += image.errors
        if image.kind == "code_object":
            names = [step.name for step in image.location.path if step.kind == "member"]
            read[next((name for name in reversed(names) if name in scanned), "")] += 1

    print(f"{path.name}: {scanned.total()} headers, {read.total()} code objects, {len(errors)} errors")
    for name in sorted((scanned - read) | (read - scanned)):
        print(f"  {name}: {scanned[name]} headers, {read[name]} code objects")
    for error in errors:
        print(f"  {error.code}: {error}")
    return scanned == read and not errors


if __name__ == "__main__":
    agreements = [compare(Path(argument)) for argument in sys.argv[1:]]
    sys.exit(0 if all(agreements) else 1)
