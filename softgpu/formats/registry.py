"""Which bytes are what.

To start quickly, a container's module is imported only when its magic turns up, and `re` compiles most
patterns only when they are first used.
"""

import os
import re
from functools import cache
from importlib import import_module
from types import ModuleType

from softgpu.core.region import Region
from softgpu.formats.containers import closed
from softgpu.formats.containers.container import Container
from softgpu.model.image import ImageKind

ELF_MAGIC = b"\x7fELF"
# Either class, a byte order and version 1. At offset 18, in that order, is the machine EM_AMDGPU (0xE0).
AMDGPU_ELF = re.compile(ELF_MAGIC + rb"[\x01\x02](?:\x01\x01.{11}\xe0\0|\x02\x01.{11}\0\xe0)", re.DOTALL)
_MAGIC_BYTES = 64
_BITCODE_MAGICS = (b"BC\xc0\xde", b"\xde\xc0\x17\x0b")
# x86-64, ARM64, x86, ARM64EC and ARM64X.
_COFF_MACHINES = (b"\x64\x86", b"\x64\xaa", b"\x4c\x01", b"\x41\xa6", b"\x4e\xa6")
_BIGOBJ_MAGIC = b"\0\0\xff\xff"

CONTAINERS = (
    Container("host_elf", (ELF_MAGIC,), role="host"),
    Container("pe_coff", (b"MZ", *_COFF_MACHINES, _BIGOBJ_MAGIC), role="host"),
    Container("bitcode", _BITCODE_MAGICS, role="host"),
    Container("bundle", (b"__CLANG_OFFLOAD_BUNDLE__", b"CCOB"), role="device"),
    Container("offload_binary", (b"\x10\xff\x10\xad",), role="device"),
    Container("kpack", (b"KPAK",), role="device"),
    Container("aks2", (b"AKS2",), role="device"),
    Container("kdb", (b"SQLite format 3\0",), role="device"),
    Container("ar", (b"!<arch>\n", b"!<thin>\n"), role="archive"),
    Container("zip", (b"PK\x03\x04", b"PK\x05\x06"), role="archive"),
)

_IMAGE_MAGICS: dict[bytes, ImageKind] = {
    **dict.fromkeys(_BITCODE_MAGICS, "bitcode"),
    b"\x03\x02\x23\x07": "spirv",
    b"\x07\x23\x02\x03": "spirv",
    b"HSA BRIG": "brig",
}
_ALL_MAGICS = (*_IMAGE_MAGICS, *(magic for container in CONTAINERS for magic in container.magics))

_TAR = Container("tar", (b"ustar\x0000", b"ustar  \0"), role="archive", forward=True)
_DOUBTFUL_TAR = Container("doubtful_tar", (), role="archive", forward=True)
_RPM = Container("rpm", (b"\xed\xab\xee\xdb",), role="archive", forward=True)
_CPIO = Container("cpio", (b"070701", b"070702"), role="archive", forward=True)
_CLOSED = Container("closed", (), role="archive", forward=True)
_TAR_MAGIC_OFFSET, _TAR_CHECKSUM_OFFSET = 257, 148
_TAR_CHECKSUM = rb"[0-7 ]{6}\0 "
_CPIO_HEADER = rb"[0-9a-fA-F]{110}[^\0]{1,900}\0"

_CARRIER = Container("carrier", (), role="device")
_CARRIER_HEADERS = (
    # An OpenCL program binary of AMD's older drivers: ELF for machine 0xAF5B, or 0xAF5A with 32 bits.
    ELF_MAGIC + rb".{14}[\x5a\x5b]\xaf",
    # IREE's module or executable, by its FlatBuffer's identifier. That follows up to two numbers, or starts
    # a header of IREE's own (iree/schemas/*_def.fbs, executable_header.c). The NUL rules out text.
    rb"(?=.{0,15}\0)(?:.{4}){0,2}(?:IREE|ROCM|HIP1|AMD1)",
)
_CARRIER_HEADER = b"(?s)" + b"|".join(_CARRIER_HEADERS)

_TAR_SUFFIX = r"tar|tar\.(gz|bz2|xz|zst)|t(gz|bz2?|xz|zst)"
_TAR_NAME = rf"(?i)\.({_TAR_SUFFIX})$"
# Suffixes that hardly any other kind of file has. A `.so` may be a linker script, and a `.co` anything.
_TELLING_NAME = rf"(?i)\.({_TAR_SUFFIX}|whl|conda|deb|rpm|hsaco|hipfb|kpack|aks2|u?kdb(\.bz2)?)$"


@cache
def module_of(container: Container) -> ModuleType:
    return import_module(f"softgpu.formats.containers.{container.module}")


def _has_tar_magic(head: bytes) -> bool:
    return head.startswith(_TAR.magics, _TAR_MAGIC_OFFSET)


def _is_tar(head: bytes, name: str) -> bool:
    """By a sound first header, or by the magic and the name if that header is damaged."""
    if _has_tar_magic(head) and re.search(_TAR_NAME, name):
        return True
    # The oldest form has no magic. The look of its checksum saves parsing the start of every file.
    if not (_has_tar_magic(head) or re.match(_TAR_CHECKSUM, head[_TAR_CHECKSUM_OFFSET:])):
        return False
    from softgpu.formats.containers.tar_entries import BLOCK_BYTES, header_of

    return header_of(head[:BLOCK_BYTES]) is not None


def forward_container(head: bytes, name: str = "") -> Container | None:
    """The formats that are read from start to end. They come first: a tar archive starts with any name."""
    # A lone code object, the quickest input to read, should not wait for the other patterns to compile.
    if AMDGPU_ELF.match(head) and not _has_tar_magic(head):
        return None
    if _is_tar(head, name):
        return _TAR
    if head.startswith(_RPM.magics):
        return _RPM
    if head.startswith(_CPIO.magics) and re.match(_CPIO_HEADER, head):
        return _CPIO
    if re.match(closed.PATTERN, head):
        return _CLOSED
    return _DOUBTFUL_TAR if _has_tar_magic(head) and not may_hold_code(head) else None


def may_hold_code(head: bytes) -> bool:
    """Whether `identify` should see the whole of it."""
    return head.startswith(_ALL_MAGICS) or bool(re.match(_CARRIER_HEADER, head))


def identify(region: Region) -> Container | ImageKind | None:
    """What the bytes are: a container, a kind of image, or None.

    A container's module may define `recognises`, to reject a chance match of its magic.
    """
    head = region.peek(0, _MAGIC_BYTES)
    if not may_hold_code(head):
        return None
    # Nearly every image is known by this, which saves parsing its header twice.
    if len(head) == _MAGIC_BYTES and AMDGPU_ELF.match(head):
        return "code_object"
    if re.match(_CARRIER_HEADER, head):
        return _CARRIER
    if head.startswith(ELF_MAGIC):
        from softgpu.formats.elf import is_amdgpu

        if is_amdgpu(head):
            return "code_object"
    for container in CONTAINERS:
        if head.startswith(container.magics):
            recognises = getattr(module_of(container), "recognises", None)
            if recognises is None or recognises(region):
                return container
    return next((kind for magic, kind in _IMAGE_MAGICS.items() if head.startswith(magic)), None)


def why_suspect(name: str) -> str | None:
    """For a file of no known kind. Damage to its first bytes leaves only its name to tell what it was."""
    match = re.search(_TELLING_NAME, name)
    # macOS keeps the attributes of NAME in a file ._NAME.
    if not match or os.path.basename(name).startswith("._"):
        return None
    return f"it is named as a {match[0].lower()} file, but its first bytes are not those of one"


def why_unrecognized(region: Region) -> str:
    head = region.peek(0, 512)
    if not head:
        return "the input is empty"
    if head.startswith(b"SQLite format 3"):
        return "this is an SQLite database with no table kern_db, so it is no kernel database of MIOpen"
    if head.startswith(b"version https://git-lfs"):
        return "this is a Git LFS pointer, not the file itself: run `git lfs pull`"
    return (
        f"it starts with {head[:8]!r}, expected a code object, bundle, ELF, PE, COFF, archive or "
        "package; --scan looks for code embedded in other data"
    )
