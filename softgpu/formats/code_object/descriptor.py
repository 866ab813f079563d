"""Kernel descriptors, and the `amd_kernel_code_t` that came before them.

Places, bit fields and formulas come from the spec. Register words repeat heavily, so each is decoded once.
"""

from enum import Enum
from functools import lru_cache
from typing import Any, NamedTuple

from softgpu.formats.kaitai import stream_of
from softgpu.generated.amdgpu_kernel_descriptor import AmdgpuKernelDescriptor
from softgpu.model.descriptor import Descriptor, Fields

# tests/specs/test_one_truth.py holds these three to the specs.
DESCRIPTOR_BYTES = 64
KERNEL_CODE_BYTES = 256
ENTRY_FIELD_OFFSET = 16
ADDRESS_SPACE = 1 << 64
_NO_ROOT = object()
_KERNEL_CODE_FIELDS = (
    "version_major",
    "version_minor",
    "machine_kind",
    "machine_version_major",
    "machine_version_minor",
    "machine_version_stepping",
    "gds_segment_byte_size",
    "wavefront_sgpr_count",
    "workitem_vgpr_count",
    "kernarg_segment_alignment",
    "group_segment_alignment",
    "private_segment_alignment",
    "wavefront_size",
)


class _Word(NamedTuple):
    """One register word: the parser's record of it, and the fields that users see."""

    parsed: Any
    fields: Fields
    reserved_bits_set: bool


class _Registers(NamedTuple):
    """The part of a `Descriptor` that follows from the register words alone."""

    vgprs_allocated: int | None
    sgprs_allocated: int | None
    rsrc1: Fields
    rsrc2: Fields
    rsrc3: Fields
    properties: Fields
    preload: Fields
    reserved_bits_set: bool


class _Allocation(AmdgpuKernelDescriptor):  # type: ignore[misc]
    """The spec's `vgprs_allocated` and `sgprs_allocated`, over words that are parsed already."""

    # Plain attributes, in place of the instances that would read the stream.
    compute_pgm_rsrc1 = kernel_code_properties = None

    def __init__(self, generation: int, rsrc1: _Word, properties: _Word) -> None:
        self.generation = generation
        self.compute_pgm_rsrc1 = rsrc1.parsed
        self.kernel_code_properties = properties.parsed


def _word(parsed: object) -> _Word:
    """From a bit-field record. The spec leaves out the fields of other generations."""
    fields, reserved_bits_set = {}, False
    for name, value in list(vars(parsed).items()):
        if name.endswith("_low"):  # A field whose width depends on the generation is stored in two parts.
            name = name.removesuffix("_low")
            value = getattr(parsed, name)
        if name.startswith("reserved"):
            reserved_bits_set |= bool(value)
        elif name[0] != "_" and name != "generation" and not name.endswith("_high"):
            fields[name] = value.name if isinstance(value, Enum) else value
    return _Word(parsed=parsed, fields=Fields(fields), reserved_bits_set=reserved_bits_set)


_NO_WORD = _Word(parsed=None, fields=Fields(), reserved_bits_set=False)


@lru_cache(maxsize=4096)
def _decode_word(parser: Any, value: int, *parameters: int) -> _Word:
    """Each word is decoded alone, since far fewer differ than do their combinations."""
    return _word(parser(*parameters, stream_of(value.to_bytes(4, "little"))))


@lru_cache(maxsize=8192)
def _decode_registers(
    generation: int, rsrc1: int, rsrc2: int, rsrc3: int, properties: int, preload: int
) -> _Registers:
    return _registers(
        generation,
        rsrc1=_decode_word(AmdgpuKernelDescriptor.Rsrc1Fields, rsrc1, generation),
        rsrc2=_decode_word(AmdgpuKernelDescriptor.Rsrc2Fields, rsrc2, generation),
        rsrc3=_decode_word(AmdgpuKernelDescriptor.Rsrc3Fields, rsrc3, generation),
        properties=_decode_word(AmdgpuKernelDescriptor.PropertyFields, properties),
        preload=_decode_word(AmdgpuKernelDescriptor.PreloadFields, preload),
    )


def _registers(
    generation: int, *, rsrc1: _Word, rsrc2: _Word, rsrc3: _Word, properties: _Word, preload: _Word
) -> _Registers:
    allocation = _Allocation(generation, rsrc1, properties)
    return _Registers(
        vgprs_allocated=allocation.vgprs_allocated,
        sgprs_allocated=allocation.sgprs_allocated,
        rsrc1=rsrc1.fields,
        rsrc2=rsrc2.fields,
        rsrc3=rsrc3.fields,
        properties=properties.fields,
        preload=preload.fields,
        reserved_bits_set=any(word.reserved_bits_set for word in (rsrc1, rsrc2, rsrc3, properties, preload)),
    )


class DescriptorReader:
    """Reads the descriptors of one code object."""

    def __init__(self, generation: int) -> None:
        self.generation = generation
        # One record parses every descriptor in turn. With no root given, it would be its own, and only the
        # cycle collector could free it.
        self._parsed = AmdgpuKernelDescriptor(generation, stream_of(bytes(DESCRIPTOR_BYTES)), None, _NO_ROOT)

    def descriptor(self, data: bytes, address: int) -> Descriptor:
        parsed = self._parsed
        parsed._io = stream_of(data)
        parsed._read()
        registers = _decode_registers(
            self.generation,
            parsed.rsrc1_word,
            parsed.rsrc2_word,
            parsed.rsrc3_word,
            parsed.properties_word,
            parsed.preload_word,
        )
        reserved_bytes_set = bool((parsed.reserved1 + parsed.reserved2 + parsed.reserved3).strip(b"\0"))
        return Descriptor(
            group_segment_fixed_size=parsed.group_segment_fixed_size,
            private_segment_fixed_size=parsed.private_segment_fixed_size,
            kernarg_size=parsed.kernarg_size,
            kernel_code_entry_byte_offset=parsed.kernel_code_entry_byte_offset,
            entry_address=(address + parsed.kernel_code_entry_byte_offset) % ADDRESS_SPACE,
            vgprs_allocated=registers.vgprs_allocated,
            sgprs_allocated=registers.sgprs_allocated,
            compute_pgm_rsrc1=registers.rsrc1,
            compute_pgm_rsrc2=registers.rsrc2,
            compute_pgm_rsrc3=registers.rsrc3,
            kernel_code_properties=registers.properties,
            kernarg_preload=registers.preload,
            reserved_bits_set=registers.reserved_bits_set or reserved_bytes_set,
            address=address,
            raw=data,
        )

    def kernel_code(self, data: bytes, address: int) -> Descriptor:
        from softgpu.generated.amd_kernel_code import AmdKernelCode

        parsed = AmdKernelCode(self.generation, stream_of(data))
        registers = _registers(
            self.generation,
            rsrc1=_word(parsed.compute_pgm_rsrc1),
            rsrc2=_word(parsed.compute_pgm_rsrc2),
            rsrc3=_NO_WORD,
            properties=_word(parsed.code_properties),
            preload=_NO_WORD,
        )
        return Descriptor(
            group_segment_fixed_size=parsed.workgroup_group_segment_byte_size,
            private_segment_fixed_size=parsed.workitem_private_segment_byte_size,
            kernarg_size=parsed.kernarg_segment_byte_size,
            kernel_code_entry_byte_offset=parsed.kernel_code_entry_byte_offset,
            entry_address=(address + parsed.kernel_code_entry_byte_offset) % ADDRESS_SPACE,
            vgprs_allocated=registers.vgprs_allocated,
            sgprs_allocated=registers.sgprs_allocated,
            compute_pgm_rsrc1=registers.rsrc1,
            compute_pgm_rsrc2=registers.rsrc2,
            compute_pgm_rsrc3=registers.rsrc3,
            kernel_code_properties=registers.properties,
            kernarg_preload=registers.preload,
            reserved_bits_set=registers.reserved_bits_set,
            amd_kernel_code=Fields({name: getattr(parsed, name) for name in _KERNEL_CODE_FIELDS}),
            address=address,
            raw=data,
        )
