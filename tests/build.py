"""Writers of the formats, so that a test can state its input, sound or damaged, in a line or two."""

import hashlib
import io
import struct
import sys
import zipfile
from dataclasses import dataclass

import msgpack

if sys.version_info >= (3, 14):
    from compression import zstd
else:
    from backports import zstd

BUNDLE_MAGIC = b"__CLANG_OFFLOAD_BUNDLE__"
HIP = "hipv4-amdgcn-amd-amdhsa--"
GFX1201, GFX1250, GFX942, GFX90A, GFX906 = 0x4E, 0x549, 0x54C, 0x53F, 0x52F
PROGBITS, SYMTAB, STRTAB, RELA, NOTE, NOBITS, DYNSYM = 1, 2, 3, 4, 7, 8, 11
OBJECT, FUNCTION = 1, 2
LOAD = 1
TEXT_ADDRESS, RODATA_ADDRESS = 0x1000_0000, 0x1000


def padded(data, alignment):
    return data + bytes(-len(data) % alignment)


def patched(data, offset, layout, *values):
    copy = bytearray(data)
    struct.pack_into(layout, copy, offset, *values)
    return bytes(copy)


@dataclass
class Section:
    name: str
    kind: int
    data: bytes = b""
    address: int = 0
    link: int = 0
    info: int = 0
    entry_size: int = 0
    flags: int = 0
    offset: int | None = None  # These two override the true place.
    size: int | None = None
    is_segment: bool = False  # A PT_LOAD of its own maps it.


def elf(sections, *, machine=224, os_abi=64, abi_version=4, flags=GFX1201, file_type=3, order="<"):
    """An ELF64 whose sections are numbered from 1; with None, only a header.

    The program headers follow the sections' bytes, and the section table comes last.
    """

    def header(table_offset, count, names_index, segments_offset=0, segment_count=0):
        ident = b"\x7fELF" + bytes([2, 1 if order == "<" else 2, 1, os_abi, abi_version]) + bytes(7)
        segments = (56, segment_count) if segment_count else (0, 0)
        places = (segments_offset if segment_count else 0, table_offset)
        fields = (file_type, machine, 1, 0, *places, flags, 64, *segments, 64, count, names_index)
        return ident + struct.pack(order + "HHIQQQIHHHHHH", *fields)

    if sections is None:
        return header(0, 0, 0)
    names, name_offsets = bytearray(b"\0"), {}
    for name in dict.fromkeys([*(section.name for section in sections), ".shstrtab"]):
        name_offsets[name] = len(names)
        names += name.encode() + b"\0"
    sections = [*sections, Section(".shstrtab", STRTAB, bytes(names))]
    count, layout = len(sections) + 1, struct.Struct(order + "IIQQQQIIQQ")
    extended = count >= 0xFF00
    body, segments = bytearray(), []
    table = bytearray(layout.pack(0, 0, 0, 0, 0, count * extended, (count - 1) * extended, 0, 0, 0))
    for s in sections:
        place = (64 + len(body) if s.offset is None else s.offset, len(s.data) if s.size is None else s.size)
        table += layout.pack(
            name_offsets[s.name], s.kind, s.flags, s.address, *place, s.link, s.info, 4, s.entry_size
        )
        if s.is_segment:
            offset, size = place
            segments.append(struct.pack(order + "IIQQQQQQ", LOAD, 4, offset, s.address, 0, size, size, 8))
        body += padded(s.data, 8)
    segments_offset = 64 + len(body)
    body += b"".join(segments)
    counts = (0, 0xFFFF) if extended else (count, count - 1)
    return header(64 + len(body), *counts, segments_offset, len(segments)) + bytes(body + table)


def host(fatbin, name=".hip_fatbin", more=()):
    return elf([Section(name, PROGBITS, fatbin), *more], machine=62, os_abi=0, abi_version=0, flags=0)


def note(content, owner=b"AMDGPU", kind=32, order="<"):
    body = content if isinstance(content, bytes) else msgpack.packb(content)
    return (
        struct.pack(order + "III", len(owner) + 1, len(body), kind)
        + padded(owner + b"\0", 4)
        + padded(body, 4)
    )


def note_section(*notes):
    return Section(".note", NOTE, b"".join(notes))


def with_note(content, **options):
    return elf([note_section(note(content))], **options)


def kernel(name="k", **keys):
    """Metadata that agrees with the default `descriptor()`. Keywords lack the dot."""
    defaults = {
        "name": name,
        "symbol": f"{name}.kd",
        "group_segment_fixed_size": 0,
        "private_segment_fixed_size": 0,
        "kernarg_segment_size": 0,
        "kernarg_segment_align": 8,
        "max_flat_workgroup_size": 256,
        "sgpr_count": 8,
        "vgpr_count": 4,
        "wavefront_size": 32,
    }
    return {f".{key}": value for key, value in (defaults | keys).items()}


def metadata(*kernels, **keys):
    defaults = {"version": [1, 2], "kernels": list(kernels)}
    return {f"amdhsa.{key}": value for key, value in (defaults | keys).items()}


def descriptor(entry, lds=0, scratch=0, kernarg=0, rsrc1=0, rsrc2=0, rsrc3=0, properties=1 << 10, preload=0):
    return struct.pack(
        "<III4xq20xIIIHH4x", lds, scratch, kernarg, entry, rsrc3, rsrc1, rsrc2, properties, preload
    )


def symbol(name_offset, kind, section, value, size):
    return struct.pack("<IBBHQQ", name_offset, 0x10 | kind, 0, section, value, size)


def code_object(
    *kernels, notes=None, entry_shift=0, descriptor_size=64, table=DYNSYM, fields=None, labels=0, **options
):
    """An object that HIP loads, with each kernel's descriptor and function. `fields` go to `descriptor`."""
    names, symbols, descriptors = bytearray(b"\0"), bytearray(24), bytearray()
    for index, item in enumerate(kernels):
        address, entry = RODATA_ADDRESS + 64 * index, TEXT_ADDRESS + 256 * index
        descriptors += descriptor(entry - address + entry_shift, **(fields or {}))
        symbols += symbol(len(names), FUNCTION, 5, entry, 4)
        names += item[".name"].encode() + b"\0"
        symbols += symbol(len(names), OBJECT, 4, address, descriptor_size)
        names += item[".symbol"].encode() + b"\0"
    sections = [
        note_section(*map(note, [metadata(*kernels)] if notes is None else notes)),
        Section(".dynsym", table, bytes(symbols), link=3, entry_size=24),
        Section(".strtab", STRTAB, bytes(names)),
        Section(".rodata", PROGBITS, bytes(descriptors), RODATA_ADDRESS, is_segment=True),
        Section(".text", PROGBITS, bytes(256 * len(kernels)), TEXT_ADDRESS, is_segment=True),
    ]
    if table == DYNSYM:  # The loader reads only this one.
        with_labels = bytes(24 * labels) + symbols
        sections.append(Section(".symtab", SYMTAB, with_labels, link=3, entry_size=24))
    return elf(sections, **options)


def bundle_table(rows, count=None):
    """Rows are (offset, size, ID)."""
    entries = (
        struct.pack("<QQQ", offset, size, len(name.encode())) + name.encode() for offset, size, name in rows
    )
    return BUNDLE_MAGIC + struct.pack("<Q", len(rows) if count is None else count) + b"".join(entries)


def bundle(*entries):
    """Entries are (ID, bytes)."""
    rows, offset = [], len(bundle_table([(0, 0, name) for name, _ in entries]))
    for name, data in entries:
        rows.append((offset, len(data), name))
        offset += len(data)
    return bundle_table(rows) + b"".join(data for _, data in entries)


def ccob(plain, *, version=3, method=1, stream=None, size=None, digest=None):
    stream = zstd.compress(plain) if stream is None else stream
    size = len(plain) if size is None else size
    if version == 3:
        sizes = struct.pack("<QQ", 32 + len(stream), size)
    else:
        sizes = struct.pack("<I", size) if version == 1 else struct.pack("<II", 24 + len(stream), size)
    return (
        b"CCOB"
        + struct.pack("<HH", version, method)
        + sizes
        + (digest or hashlib.md5(plain).digest()[:8])
        + stream
    )


def kpack(contents, scheme="zstd-per-kernel", **overrides):
    """Contents map a key to {target: bytes}."""
    blobs, toc = [], {}
    for key, images in contents.items():
        for target, data in images.items():
            toc.setdefault(key, {})[target] = {
                "type": "hsaco",
                "ordinal": len(blobs),
                "original_size": len(data),
            }
            blobs.append(data)
    table = {"format_version": 1, "group_name": "demo", "gfx_arch_family": "demo", "toc": toc}
    table["gfx_arches"] = sorted({target for images in contents.values() for target in images})
    if scheme == "none":
        body, table["blobs"] = b"", []
        for blob in blobs:
            table["blobs"].append({"offset": 64 + len(body), "size": len(blob)})
            body += blob
    else:
        frames = [zstd.compress(blob) for blob in blobs]
        body = struct.pack("<I", len(frames)) + b"".join(struct.pack("<I", len(f)) + f for f in frames)
        table |= {"zstd_offset": 64, "zstd_size": len(body)}
    table |= {"compression_scheme": scheme, **overrides}
    return struct.pack("<4sIQ48x", b"KPAK", 1, 64 + len(body)) + body + msgpack.packb(table)


def offload_v2(images):
    """Images are (arch, bytes); None makes an entry that is only metadata."""
    strings_offset = 32 + 40 * len(images)
    data_offset = strings_offset + 48 * len(images)
    entries, strings, data = b"", b"", b""
    for arch, image in images:
        first_string = strings_offset + len(strings)
        for key, value in ((b"triple", b"amdgcn-amd-amdhsa"), (b"arch", arch.encode())):
            key_offset = data_offset + len(data)
            strings += struct.pack("<QQQ", key_offset, key_offset + len(key) + 1, len(value))
            data += padded(key + b"\0" + value, 8)
        entries += struct.pack(
            "<HHIQQQQ", 1, 4, image is None, first_string, 2, data_offset + len(data), len(image or b"")
        )
        data += padded(image or b"", 8)
    header = b"\x10\xff\x10\xad" + struct.pack("<IQQQ", 2, data_offset + len(data), 32, len(images))
    return header + entries + strings + data


def ar(*members):
    """Members are (header name, bytes)."""
    headers = (
        f"{name:<16}{0:<12}{0:<6}{0:<6}{644:<8}{len(data):<10}`\n".encode() + data for name, data in members
    )
    return b"!<arch>\n" + b"".join(padded(member, 2) for member in headers)


def zip_file(members, method=zipfile.ZIP_DEFLATED):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name, data in members.items():
            archive.writestr(zipfile.ZipInfo(name), data, method)
    return buffer.getvalue()
