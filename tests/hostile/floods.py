"""Inputs of about a given size that ask for as much work or memory as their bytes can."""

import bz2
import gzip
import io
import json
import lzma
import struct
import zipfile
import zlib
from itertools import count, islice

import msgpack

from tests import build
from tests.build import HIP, Section, zstd
from tests.support import run

BITCODE = b"BC\xc0\xde"
TINY_OBJECT = build.with_note(build.metadata())
NOT_UTF8 = b"\xff"
UNSAFE = "".join(map(chr, [*range(0x80, 0xA0), *range(0x2028, 0x202F), *range(0x2066, 0x206A)]))
FLOODS = {}


def flood(builder):
    FLOODS[builder.__name__.replace("_", "-")] = builder
    return builder


def repeated(unit, size):
    return unit * max(size // len(unit), 1)


def filled(data, size):
    """Zeros earn work as any other bytes do."""
    return data.ljust(size, b"\0")


def sharing(data, entries, name=HIP + "gfx1201"):
    """A bundle whose entries are all the same range."""
    offset = len(build.bundle_table([(0, 0, name)] * entries))
    return build.bundle_table([(offset, len(data), name)] * entries) + data


def earning(data, factor):
    """An image with enough zeros behind it to earn the work that it takes, and so to be printed."""
    return filled(data, int(len(data) * factor))


def in_bundles(data, size):
    return repeated(build.bundle((HIP + "gfx1201", data)), size)


def packed_array(item, length):
    return b"\xdd" + struct.pack(">I", length) + item * length


def with_extra(value):
    """A code object whose metadata holds this packed value under an unknown key."""
    return build.with_note(b"\x82" + msgpack.packb({"amdhsa.version": [1, 2]})[1:] + b"\xa1x" + value)


def with_symbols(names, symbols, *more):
    sections = [
        build.note_section(build.note(build.metadata())),
        Section(".dynsym", build.DYNSYM, bytes(24) + symbols, link=3, entry_size=24),
        Section(".dynstr", build.STRTAB, names),
    ]
    return build.elf([*sections, *more])


def with_long_name(data, length):
    return build.ar((f"#1/{length}", b"n" * length + data))


def zip_sharing(data, members):
    """A zip file whose directory lists one member many times."""
    single = build.zip_file({"m": data})
    start, end = single.rindex(b"PK\x01\x02"), single.rindex(b"PK\x05\x06")
    directory = single[start:end] * members
    return single[:start] + directory + build.patched(single[end:], 12, "<I", len(directory))


def zip_with_filler(files, size):
    """A zip file whose directory goes on with this many bytes of entries for folders."""
    data = build.zip_file(files | {"/": b""})
    start, last, end = data.index(b"PK\x01\x02"), data.rindex(b"PK\x01\x02"), data.rindex(b"PK\x05\x06")
    # The copies point past the other members, so that they overlap none of them.
    directory = data[start:last] + repeated(data[last:end], size)
    return data[:start] + directory + build.patched(data[end:], 12, "<I", len(directory))


def bare_kernels(total, other_symbols=0):
    """Kernels that only a symbol names. Each has register words of its own, most of which break a rule."""
    names = b"".join(b"\0%07d.kd" % n for n in range(total))
    names += b"".join(b"\0%010d" % n for n in range(other_symbols)) + b"\0"
    symbols = b"".join(
        build.symbol(1 + 11 * n, build.FUNCTION, 4, 4 * n, 1) for n in range(total + other_symbols)
    )
    words = b"".join(struct.pack("<I", n * 2654435761 % 2**32) for n in range(total + 16))
    return with_symbols(names, symbols, Section(".rodata", build.PROGBITS, words))


def expanding_name(doublings, serial=0):
    """Each substitution doubles the demangled text."""
    digits = "0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ"
    return f"_Z8f{serial:07}1AIiiE" + "".join(f"S_IS{digits[n]}_S{digits[n]}_E" for n in range(doublings))


@flood
def entries_sharing_an_object(size):
    return filled(sharing(build.code_object(build.kernel()), size // 200), size)


@flood
def entries_sharing_a_large_object(size):
    return sharing(with_extra(msgpack.packb("x" * (size * 9 // 10))), 1000)


@flood
def entries_sharing_bundles(size):
    return filled(sharing(sharing(sharing(build.bundle(), 1000), 1000), 1000), size)


@flood
def sections_sharing_a_bundle(size):
    shared = Section(".hip_fatbin", build.PROGBITS, offset=64, size=size // 2)
    return build.host(filled(build.bundle(), size // 2), more=[shared] * (size // 1000))


@flood
def sections_sharing_a_note(size):
    note = build.note(build.metadata(*[build.kernel()] * 100))
    shared = Section(".note", build.NOTE, offset=64, size=len(note))
    return in_bundles(build.elf([build.note_section(note), *[shared] * 1000]), size)


@flood
def empty_sections(size):
    return in_bundles(build.elf([Section("", build.PROGBITS)] * (size // 640)), size)


@flood
def empty_host_sections(size):
    member = build.host(b"", more=[Section(".hip_fatbin", build.NOBITS)] * (size // 6400))
    return build.ar(*[("a.o", member)] * 100)


@flood
def symbols_sharing_a_name(size):
    names = b"\0" + NOT_UTF8 * 500 + b".kd\0"
    return in_bundles(with_symbols(names, build.symbol(1, build.OBJECT, 1, 0, 64) * (size // 2400)), size)


@flood
def symbols_sharing_a_long_name(size):
    length = min(size // 100, 1 << 19)
    symbols = b"".join(build.symbol(1 + n, build.OBJECT, 4, 0, 64) for n in range(50))
    rodata = Section(".rodata", build.PROGBITS, bytes(64))
    return in_bundles(with_symbols(b"\0" + b"\x01" * length + b".kd\0", symbols, rodata), size)


@flood
def kernels_of_symbols_alone(size):
    return in_bundles(earning(bare_kernels(min(size // 100, 10_000)), 1.5), size)


@flood
def kernels_with_one_bad_relocation_table(size):
    total = size // 1000
    names = b"".join(b"\0%07d.kd" % n for n in range(total)) + b"\0"
    symbols = b"".join(build.symbol(1 + 11 * n, build.OBJECT, 4, 0, 64) for n in range(total))
    sections = [
        build.note_section(build.note(build.metadata())),
        Section(".symtab", build.SYMTAB, bytes(24) + symbols, link=3, entry_size=24),
        Section(".strtab", build.STRTAB, names),
        Section(".rodata", build.PROGBITS, bytes(64)),
        Section(".rela", build.RELA, link=2, info=4, size=2**40),
    ]
    return in_bundles(build.elf(sections, file_type=1), size)


@flood
def entries_sharing_a_large_bundle(size):
    return sharing(
        build.bundle((HIP + "gfx1201", filled(BITCODE, 8)), ("host-x86_64", bytes(size // 2))), 1000
    )


@flood
def tiny_deflate_blocks(size):
    """Each block has Huffman tables of its own, and yields just enough bytes to earn its work."""
    compressor = zlib.compressobj(wbits=-15, strategy=zlib.Z_HUFFMAN_ONLY)
    block = compressor.compress(b"a" * 16) + compressor.flush(zlib.Z_FULL_FLUSH)
    blocks = size // 10 // len(block)
    stream = b"\x78\x9c" + block * blocks
    bundle = build.ccob(b"", method=0, stream=stream, size=16 * blocks)
    return sharing(bundle, (size - len(bundle)) // (16 * blocks))


def _empty_streams(name, compress):
    FLOODS[f"empty-{name}-streams"] = lambda size: repeated(compress(b""), size)
    FLOODS[f"tiny-{name}-files"] = lambda size: (
        b"!<arch>\n" + repeated(build.ar(("a", compress(b"a")))[8:], size)
    )


for _codec in (
    ("gzip", gzip.compress),
    ("bzip2", bz2.compress),
    ("xz", lzma.compress),
    ("zstd", zstd.compress),
):
    _empty_streams(*_codec)


@flood
def skippable_frames_in_bundles(size):
    frames = repeated(b"\x50\x2a\x4d\x18" + bytes(4), size // 10)
    return repeated(build.ccob(build.bundle(), stream=frames + zstd.compress(build.bundle())), size)


@flood
def empty_bzip2_zip_members(size):
    archive = build.zip_file({str(n): b"" for n in range(1000)}, zipfile.ZIP_BZIP2)
    return build.ar(*[("a.zip", archive)] * (size // len(archive)))


@flood
def zip_extra_fields(size):
    buffer, info = io.BytesIO(), zipfile.ZipInfo("m")
    with zipfile.ZipFile(buffer, "w") as archive:
        archive.writestr(info, b"")
        info.extra = bytes(65532)
    return build.ar(*[("a.zip", buffer.getvalue())] * (size // 65536))


@flood
def zip_members_sharing_a_range(size):
    return build.ar(("a.zip", zip_sharing(TINY_OBJECT, size // 500)), ("pad", bytes(size * 9 // 10)))


@flood
def empty_zip_members(size):
    archive = build.zip_file({str(n): b"" for n in range(1000)}, zipfile.ZIP_DEFLATED)
    return build.ar(*[("a.zip", archive)] * (size // len(archive)))


@flood
def empty_zip_files(size):
    return b"!<arch>\n" + repeated(build.ar(("a.zip", build.zip_file({})))[8:], size)


@flood
def empty_ar_members(size):
    return b"!<arch>\n" + repeated(build.ar(("a.o", b""))[8:], size)


@flood
def thin_members(size):
    return b"!<thin>\n" + repeated(build.ar(("a.o", b""))[8:], size)


@flood
def empty_notes(size):
    return in_bundles(build.elf([build.note_section(bytes(12 * min(size // 120, 60_000)))]), size)


@flood
def tiny_metadata_notes(size):
    return in_bundles(build.elf([build.note_section(build.note(build.metadata()) * 1000)]), size)


@flood
def empty_bundles(size):
    return repeated(build.bundle(), size)


@flood
def empty_compressed_bundles(size):
    return repeated(build.ccob(build.bundle()), size)


@flood
def empty_offload_binaries(size):
    return repeated(build.offload_v2([("gfx1201", BITCODE)]), size)


@flood
def tiny_images(size):
    return repeated(build.bundle(*[(f"{HIP}gfx{n}", BITCODE) for n in range(300)]), size)


@flood
def tiny_objects(size):
    return in_bundles(TINY_OBJECT, size)


@flood
def empty_maps(size):
    return in_bundles(earning(with_extra(packed_array(b"\x80", min(size // 10, 50_000))), 3.2), size)


@flood
def short_strings(size):
    return in_bundles(with_extra(packed_array(b"\xa2ab", min(size // 30, 900_000))), size)


@flood
def unsafe_text(size):
    return in_bundles(with_extra(msgpack.packb(UNSAFE * (size // 2000))), size)


@flood
def unsafe_text_in_kernels(size):
    return in_bundles(build.code_object(*[build.kernel(language=UNSAFE * 200)] * 10), size)


@flood
def long_text_with_a_little_unsafe(size):
    return in_bundles(with_extra(msgpack.packb([UNSAFE, "x" * (size // 11)])), size)


@flood
def tiny_kernels(size):
    return in_bundles(build.with_note(build.metadata(*[{".name": ""}] * 140)), size)


@flood
def tiny_arguments(size):
    kernel = {".name": "k", ".args": [{".name": "", ".size": 1, ".offset": 2}] * 2000}
    return in_bundles(build.with_note(build.metadata(kernel, kernel)), size)


@flood
def arguments_with_gaps(size):
    """`kernels --args` prints a line for each gap too."""
    arguments = [{".name": "", ".size": 1, ".offset": 2 * n} for n in range(2000)]
    return in_bundles(build.with_note(build.metadata({".name": "k", ".args": arguments})), size)


@flood
def empty_arguments(size):
    return in_bundles(build.with_note(build.metadata({".name": "k", ".args": [{}] * 2000})), size)


@flood
def kernels_that_break_every_rule(size):
    large = dict.fromkeys(("vgpr_count", "sgpr_count", "group_segment_fixed_size", "wavefront_size"), 2**20)
    kernel = build.kernel(symbol="s", agpr_count=2**21, private_segment_fixed_size=1, args=[], **large)
    fields = {"rsrc1": 0xFFFF_FFFF, "kernarg": 4, "properties": 0xFFFF}
    notes = [build.metadata(*[kernel] * min(size // 10_000, 10_000))]
    return in_bundles(build.code_object(kernel, notes=notes, fields=fields, entry_shift=1), size)


@flood
def kernels_below_a_long_name(size):
    code = build.with_note(build.metadata(*[{".name": "k"}] * (size // 10_000)))
    return with_long_name(filled(code, size), min(size // 10, 1 << 20))


@flood
def errors_below_a_long_name(size):
    names = b"".join(b"\0%03d.kd" % n for n in range(900)) + b"\0"
    code = with_symbols(names, b"".join(build.symbol(1 + 7 * n, build.OBJECT, 9, 0, 64) for n in range(900)))
    return with_long_name(in_bundles(code, size), min(size // 10, 1 << 20))


@flood
def damaged_objects(size):
    return in_bundles(build.elf(None), size)


@flood
def junk_between_bundles(size):
    return repeated(build.bundle(("host-x86_64", b"")) + b"junk", size)


@flood
def padding(size):
    return filled(build.bundle(), size)


@flood
def references_to_one_kpack_key(size):
    total = size // 10_000
    archive = build.kpack({"k#0": {f"gfx{n}": BITCODE for n in range(total)}}, "none")
    marker = Section(".rocm_kpack_ref", 1, msgpack.packb({"kernel_name": "k", "kpack_search_paths": []}))
    libraries = [("a.so", build.host(b"", ".text", [marker]))] * total
    return build.ar(("a.kpack", archive), *libraries, ("pad", bytes(size * 9 // 10)))


@flood
def names_that_expand(size):
    serials = count()
    objects = (
        build.code_object(*(build.kernel(expanding_name(9, n)) for n in islice(serials, 100)))
        for _ in range(size // 100_000)
    )
    return filled(build.bundle(*((HIP + "gfx1201", code) for code in objects)), size)


@flood
def names_that_stall_the_demangler(size):
    return filled(
        build.code_object(*(build.kernel(expanding_name(34, n)) for n in range(size // 10**5))), size
    )


def _baseline(size, change):
    document = run("kernels", "v6_gfx1201.hsaco", "--format", "json").json
    kernel = json.dumps(document["kernels"][0] | change, separators=(",", ":"))
    return (
        json.dumps(document | {"kernels": [0]})
        .replace("[0]", f"[{repeated(kernel + ',', size)[:-1]}]")
        .encode()
    )


@flood
def baseline_of_one_name(size):
    return _baseline(size, {"args": []})


@flood
def baseline_of_empty_arguments(size):
    return _baseline(size, {"args": [{}] * 100, "name": "x" * 1000})


@flood
def scan_near_elf_headers(size):
    return b"x" + repeated(build.elf(None)[:20], size)


@flood
def scan_near_bundles(size):
    return b"x" + repeated(build.bundle_table([], count=0xFFFF), size)


@flood
def scan_near_compressed_bundles(size):
    return b"x" + repeated(build.ccob(b"x", version=1, size=2), size)


@flood
def scan_bare_magics(size):
    return b"x" + repeated(b"CCOB\x7fELF\x02", size)
