"""What a host binary says of itself, and which of its sections the compiler reserves for device code."""

import re
from typing import Literal, NamedTuple

from softgpu.core.errors import Location

# A PE image cuts each name to 8 bytes.
BUNDLE_SECTIONS = (".hip_fatbin", ".hip_fat")
WRAPPER_SECTIONS = (".hipFatBinSegment", ".hipFatB")
KPACK_SECTIONS = (".rocm_kpack_ref", ".kpackrf")
OFFLOAD_SECTIONS = (".llvm.offloading", ".llvm.offloading.relocatable", ".llvm.of")
ENTRY_SECTION_PREFIX = "__CLANG_OFFLOAD_BUNDLE__"
_RESERVED_SECTIONS = frozenset(BUNDLE_SECTIONS + WRAPPER_SECTIONS + KPACK_SECTIONS + OFFLOAD_SECTIONS)
CUDA_SECTIONS = (".nv_fatbin", ".nv_fatb")
# What glibc searches last, as Debian, Fedora and Arch build it. `ld.so --help` lists them.
DEFAULT_LIBRARY_FOLDERS = (
    "/lib/x86_64-linux-gnu",
    "/usr/lib/x86_64-linux-gnu",
    "/lib/aarch64-linux-gnu",
    "/usr/lib/aarch64-linux-gnu",
    "/lib/powerpc64le-linux-gnu",
    "/usr/lib/powerpc64le-linux-gnu",
    "/lib64",
    "/usr/lib64",
    "/lib",
    "/usr/lib",
)
# ROCr on Linux, where auditwheel may have put a hash before ".so", and HIP on Windows, which has ROCr inside.
_RUNTIME_NAME = re.compile(r"libhsa-runtime64(-[0-9a-f]{8})*\.so(\.[0-9]+)*|(?i:amdhip64(_[0-9]+)?\.dll)")


class Platform(NamedTuple):
    """What a binary is built for. A loader passes over a library of another platform."""

    format: Literal["elf", "pe"]
    machine: int
    is_64: bool


class Host(NamedTuple):
    """A linked program or library, as its headers describe it."""

    # DT_SONAME, or the name in a DLL's export directory.
    soname: str | None = None
    # DT_NEEDED, or the libraries that a PE image imports from.
    needed: tuple[str, ...] = ()
    compiles_at_run_time: bool = False
    # Those of `needed` that Windows loads only at their first use.
    delayed: tuple[str, ...] = ()
    # DT_RPATH and DT_RUNPATH, as they are written: folders with colons between them.
    rpath: str | None = None
    runpath: str | None = None
    platform: Platform | None = None
    is_program: bool = False
    wants_executable_stack: bool = False
    has_offload_sections: bool = False
    has_cuda_code: bool = False
    # It is a hipBLASLt that looks for a mapping file in its Tensile folder.
    opens_tensile_mapping: bool = False

    @property
    def is_runtime(self) -> bool:
        """A runtime holds objects for every GPU, for its own copies and fills. They serve no program."""
        return bool(self.soname and _RUNTIME_NAME.fullmatch(self.soname))

    @property
    def is_damaged(self) -> bool:
        """Nothing could be read of it."""
        return self.platform is None

    @property
    def is_windows(self) -> bool:
        return self.platform is not None and self.platform.format == "pe"


class RocmFunctions(NamedTuple):
    """The functions of ROCm's libraries that a host cannot load without, and those that it defines."""

    imports: frozenset[str] = frozenset()
    # None if its tables do not tell.
    exports: frozenset[str] | None = None


def is_reserved_section(name: str) -> bool:
    return name in _RESERVED_SECTIONS or name.startswith(ENTRY_SECTION_PREFIX)


def is_plain_data(location: Location) -> bool:
    """Whether an image or a bundle is in an ordinary data section, where only the program knows of it."""
    return any(step.kind == "section" and not is_reserved_section(step.name or "") for step in location.path)
