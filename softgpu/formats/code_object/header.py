"""What a code object's ELF header says: its format, its version and its target."""

from functools import lru_cache
from typing import Any, NamedTuple

from softgpu.formats.elf import Elf
from softgpu.formats.kaitai import stream_of
from softgpu.generated.amdgpu_code_object import AmdgpuCodeObject
from softgpu.model.image import HSA, ElfInfo
from softgpu.target.identity import Feature, Target
from softgpu.target.processors import BY_MACHINE, FIRST_AMDGCN_MACHINE, Processor

# The values of EI_ABIVERSION, which is the code object version less 2. V1 has 0 too.
ABI_V2, ABI_V4, ABI_V6 = 0, 2, 4
# By the two bits that a feature has from V4 on.
_STATES: tuple[Feature, ...] = ("unsupported", "any", "off", "on")


class _Fields(NamedTuple):
    """Most objects of a package have the same, so they are the key of a cache."""

    is_64: bool
    is_le: bool
    os_abi: int
    abi_version: int
    file_type: int
    flags: int

    def is_hsa_from(self, abi_version: int) -> bool:
        return self.os_abi == HSA and self.abi_version >= abi_version


def describe_header(elf: Elf) -> tuple[ElfInfo, Target | None]:
    fields = _Fields(
        is_64=elf.root.is_64,
        is_le=elf.root.is_le,
        os_abi=elf.root.os_abi,
        abi_version=elf.root.abi_version,
        file_type=elf.header.file_type,
        flags=elf.header.flags,
    )
    return _describe(fields)


@lru_cache(maxsize=256)
def _describe(fields: _Fields) -> tuple[ElfInfo, Target | None]:
    flags = AmdgpuCodeObject.AmdgpuFlags(fields.flags, fields.is_hsa_from(ABI_V4), stream_of(b""))
    machine = flags.machine
    # V2 as documented has no machine number, only the bits 1 for xnack and 2 for a trap handler.
    if fields.os_abi == HSA and fields.abi_version == ABI_V2 and machine < FIRST_AMDGCN_MACHINE:
        machine = 0
    name, arch = _format_and_architecture(fields, machine)
    info = ElfInfo(
        format=name,
        arch=arch,
        code_object_version=_code_object_version(fields, machine),
        os_abi=fields.os_abi,
        file_type=fields.file_type,
        flags=fields.flags,
        machine=machine,
        generic_version=flags.generic_version if fields.is_hsa_from(ABI_V6) else None,
    )
    processor = BY_MACHINE.get(machine)
    return info, _target(fields, flags, processor) if processor else None


def _format_and_architecture(fields: _Fields, machine: int) -> tuple[str, str | None]:
    """The format names are those of LLVM review D17144."""
    if fields.is_64 and fields.is_le and fields.os_abi == HSA:
        return "ELF64-amdgpu-hsacobj", "amdgcn"
    name = "ELF64-amdgpu" if fields.is_64 else "ELF32-amdgpu"
    if machine not in BY_MACHINE:
        return name, None
    return name, "amdgcn" if machine >= FIRST_AMDGCN_MACHINE else "r600"


def _code_object_version(fields: _Fields, machine: int) -> int | None:
    if fields.os_abi != HSA or fields.abi_version > ABI_V6:
        return None
    # Of V1 and V2, only V2 can name a processor here. Otherwise a note must tell.
    if fields.abi_version == ABI_V2 and not machine:
        return None
    return fields.abi_version + 2


def _target(fields: _Fields, flags: Any, processor: Processor) -> Target:
    if fields.is_hsa_from(ABI_V4):
        return Target(selector=processor.name, xnack=_STATES[flags.xnack], sramecc=_STATES[flags.sramecc])

    def state(feature: str, is_set: bool) -> Feature | None:
        """Before V4 a feature has one bit, which does not tell `on` from `any`."""
        if feature not in processor.features:
            return "unsupported"
        return None if is_set else "off"

    xnack, sramecc = state("xnack", flags.is_xnack_v3), state("sramecc", flags.is_sramecc_v3)
    return Target(selector=processor.name, xnack=xnack, sramecc=sramecc)
