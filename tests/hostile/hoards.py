"""Inputs that ask for memory. Zeros behind each image earn it enough work to get that far."""

import msgpack

from tests import build
from tests import build_packages as pack
from tests.build import Section, zstd
from tests.hostile import floods
from tests.hostile.giants import MIB, realistic_kernel

HOARDS = {}


def hoard(builder):
    def write(path, scale):
        images = builder(scale)
        size = max(256 * MIB // scale, *map(len, images))
        with path.open("wb") as file:
            rows = [(4096 + size * n, size, build.HIP + "gfx1201") for n in range(len(images))]
            file.write(build.bundle_table(rows))
            for (offset, _, _), image in zip(rows, images, strict=True):
                file.seek(offset)
                file.write(image)
            file.truncate(4096 + size * len(images))

    HOARDS[f"hoard-{builder.__name__.replace('_', '-')}"] = write
    return builder


@hoard
def empty_maps(scale):
    return [floods.with_extra(floods.packed_array(floods.packed_array(b"\x80", 900_000 // scale), 10))]


@hoard
def long_strings(scale):
    return [floods.with_extra(msgpack.packb([character * (38 * MIB // scale)] * 2)) for character in 'x"']


@hoard
def one_long_string(scale):
    text = '"' * (78 * MIB // scale)
    kernel = {".name": "k", ".args": [{".name": text}]}
    return [floods.with_extra(msgpack.packb([text, "\x80"])), build.with_note(build.metadata(kernel))]


@hoard
def quotes(scale):
    strings = ['"' * 60_000] * (2700 // scale)
    kernels = [{".name": "k", ".language": text} for text in (*strings, "\x80")]
    return [floods.with_extra(msgpack.packb([*strings, "\x80"])), build.with_note(build.metadata(*kernels))]


@hoard
def wide_strings(scale):
    return [floods.with_extra(msgpack.packb(["x" * (40 * MIB // scale) + "\U0001f600"]))]


@hoard
def control_characters(scale):
    kernel = {".name": "k", ".language": "\x01" * 60_000}
    return [
        floods.with_extra(msgpack.packb("\x01" * (48 * MIB // scale))),
        build.with_note(build.metadata(*[kernel] * max(1300 // scale, 1))),
    ]


@hoard
def long_kernels(scale):
    kernel = {".name": "k", ".args": [{".name": "\U0001f600" + '"' * 60_000, ".size": 1, ".offset": 0}]}
    return [build.with_note(build.metadata(*[kernel] * (2700 // scale)))]


@hoard
def long_layouts(scale):
    """The name is that of the kernel on the other side of `diff`, so that the layouts are compared."""

    def kernel(serial):
        return {".name": "scale", ".args": [{".value_kind": serial.ljust(60_000, '"')}]}

    return [
        build.with_note(build.metadata(*(kernel(f"{part}.{n}") for n in range(1300 // scale + 20))))
        for part in range(3)
    ]


@hoard
def one_long_layout(scale):
    kernel = {".name": "scale", ".args": [{".value_kind": '"' * (78 * MIB // scale)}]}
    return [build.with_note(build.metadata(kernel))] * 2


@hoard
def empty_arguments(scale):
    kernels = [{".name": "scale", ".args": [{}] * (900_000 // scale + n)} for n in range(12)]
    return [build.with_note(build.metadata(*kernels[n : n + 3])) for n in range(0, 12, 3)]


@hoard
def sections_and_symbols(scale):
    total = 999_000 // scale
    names = b"".join(b"\0%0250d" % n for n in range(total)) + b"\0"
    symbols = b"".join(build.symbol(1 + 251 * n, build.OBJECT, 1, n, n) for n in range(total))
    return [floods.with_symbols(names, symbols, *[Section("", build.NOBITS, b"", 2**40, size=2**40)] * total)]


@hoard
def kernels_with_words_of_their_own(scale):
    """As many as an object may have, each with a descriptor that is decoded anew, among other symbols."""
    return [floods.bare_kernels(199_000 // scale, other_symbols=250_000 // scale)]


@hoard
def results_then_a_large_object(scale):
    def long_names(part):
        return [{".name": f"{part}.{n}".ljust(60_000, "k")} for n in range(500 // scale)]

    objects = [build.with_note(build.metadata(*long_names(part))) for part in range(4)]
    return [*objects, build.code_object(*map(realistic_kernel, range(115_000 // scale)))]


@hoard
def nested_expansions(scale):
    data = build.bundle()
    for _ in range(10):
        data = build.ccob(
            build.bundle((build.HIP + "gfx1201", data), ("host-x86_64", bytes(31 * MIB // scale)))
        )
    return [data]


def _inside_the_largest_window(path, scale):
    """The window of a compressed tar stays in memory while an image in it is read."""
    largest = {zstd.CompressionParameter.window_log: 29 - (scale.bit_length() - 1)}
    compressor, (code,) = zstd.ZstdCompressor(options=largest), long_kernels(scale)
    pieces = (pack.tar_entry("a", code), pack.TAR_END)
    path.write_bytes(b"".join([*map(compressor.compress, pieces), compressor.flush()]))


HOARDS["hoard-inside-the-largest-window"] = _inside_the_largest_window


def _inside_the_largest_directory(path, scale):
    """The directory of a zip file stays in memory while an image in it is read."""
    (code,) = long_kernels(scale)
    path.write_bytes(floods.zip_with_filler({"a": code}, 63 * MIB // scale))


HOARDS["hoard-inside-the-largest-directory"] = _inside_the_largest_directory
