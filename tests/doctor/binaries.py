"""Small x86-64 programs and libraries that glibc's loader accepts, written without a compiler."""

import io
import struct
from functools import cache

from elftools.elf.elffile import ELFFile

from tests.support import ROOT

CASES = ROOT / "tests/cases/machines"
X86_64, AARCH64 = 62, 183
INTERPRETER = b"/lib64/ld-linux-x86-64.so.2\0"
NEEDED, HASH, STRTAB, SYMTAB, STRSZ, SYMENT, SONAME, RPATH, RUNPATH = 1, 4, 5, 6, 10, 11, 14, 15, 29
BODIES_START = 0x200


@cache
def fat_binary(processor):
    """What clang made of one kernel, for gfx1030 or gfx1100."""
    data = (CASES / f"only{processor[3:]}/torch/k.so").read_bytes()
    return ELFFile(io.BytesIO(data)).get_section_by_name(".hip_fatbin").data()


class Strings:
    def __init__(self):
        self.data = b"\0"

    def add(self, text):
        offset = len(self.data)
        self.data += text.encode() + b"\0"
        return offset


def binary(
    *needs,
    soname=None,
    gpu=None,
    rpath=None,
    runpath=None,
    imports=(),
    exports=(),
    is_program=False,
    is_cuda=False,
    executable_stack=False,
    machine=X86_64,
):
    """The whole file is one segment, so an address is an offset."""
    names = Strings()
    texts = [(NEEDED, name) for name in needs] + [(SONAME, soname), (RPATH, rpath), (RUNPATH, runpath)]
    tags = [(tag, names.add(text)) for tag, text in texts if text is not None]
    functions = [(name, 0) for name in imports] + [(name, 1) for name in exports]
    symbols = bytes(24) + b"".join(struct.pack("<IBBH16x", names.add(n), 0x12, 0, at) for n, at in functions)

    body, sections = bytearray(BODIES_START), []

    def section(name, kind, data, link=0):
        body.extend(bytes(-len(body) % 8))
        sections.append((name, kind, len(body), len(data), link))
        body.extend(data)
        return sections[-1][2]

    tags += [(STRTAB, section(".dynstr", 3, names.data)), (STRSZ, len(names.data)), (SYMENT, 24)]
    tags += [(SYMTAB, section(".dynsym", 11, symbols, link=1))]
    tags += [(HASH, section(".hash", 5, struct.pack("<4I", 1, 1, 0, 0)))]
    dynamic = b"".join(struct.pack("<qQ", *tag) for tag in [*tags, (0, 0)])
    segments = [
        (2, 6, section(".dynamic", 6, dynamic, link=1), len(dynamic)),
        (0x6474E551, 6 + executable_stack, 0, 0),
    ]
    if is_program:
        segments.insert(0, (3, 4, section(".interp", 1, INTERPRETER), len(INTERPRETER)))
    if gpu:
        section(".hip_fatbin", 1, fat_binary(gpu))
    if is_cuda:
        section(".nv_fatbin", 1, bytes(16))
    segments.append((1, 6, 0, len(body)))

    section_names = Strings()
    offsets = [section_names.add(name) for name, *_ in sections] + [section_names.add(".shstrtab")]
    section(".shstrtab", 3, section_names.data)
    table = bytes(64)
    for name_offset, (_, kind, offset, size, link) in zip(offsets, sections, strict=True):
        table += struct.pack("<IIQQQQIIQQ", name_offset, kind, 2, offset, offset, size, link, 0, 1, 0)
    header = b"\x7fELF\2\1\1" + bytes(9)
    header += struct.pack("<HHIQQQIHH", 3, machine, 1, 0, 64, len(body), 0, 64, 56)
    header += struct.pack("<HHHH", len(segments), 64, len(sections) + 1, len(sections))
    for kind, flags, offset, size in segments:
        header += struct.pack(
            "<IIQQQQQQ", kind, flags, offset, offset, offset, size, size, 4096 if kind == 1 else 1
        )
    body[: len(header)] = header
    return bytes(body) + table
