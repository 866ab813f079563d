"""For speed, Python repeats a few facts that the specs hold. These tests fail when the two differ."""

import random
from unittest.mock import Mock

import pytest
from kaitaistruct import KaitaiStructError
from softgpu.generated.amd_kernel_code import AmdKernelCode
from softgpu.generated.amdgpu_generation import AmdgpuGeneration
from softgpu.generated.amdgpu_kernel_descriptor import AmdgpuKernelDescriptor
from softgpu.generated.ccob_header import CcobHeader
from softgpu.generated.compressed_bundle import CompressedBundle
from softgpu.generated.elf_object import ElfObject
from softgpu.generated.offload_bundle_header import OffloadBundleHeader

from softgpu.core.limits import Limits
from softgpu.core.region import Region
from softgpu.formats.code_object import descriptor
from softgpu.formats.code_object.tables import SymbolTable
from softgpu.formats.containers.bundle import start_patterns
from softgpu.formats.elf import Elf
from softgpu.formats.kaitai import stream_of
from tests import build

GENERATIONS = sorted(set(AmdgpuGeneration(0, None).numbers))
WORDS = [name for name in descriptor.Descriptor._fields if name.startswith("compute_pgm")]
WORDS += ["kernel_code_properties", "kernarg_preload"]
VALUES = ["group_segment_fixed_size", "private_segment_fixed_size", "kernarg_size"]
VALUES += ["kernel_code_entry_byte_offset", "vgprs_allocated", "sgprs_allocated"]
ZSTD_MAGIC, ZLIB_START = b"\x28\xb5\x2f\xfd", b"\x78\x9c"


@pytest.mark.parametrize("generation", GENERATIONS)
def test_a_descriptor_has_the_values_of_the_spec(generation):
    """The tool parses each word from the sequence's integer, and the spec from its own position."""
    reader, chance = descriptor.DescriptorReader(generation), random.Random(generation)
    for _ in range(20):
        data = chance.randbytes(descriptor.DESCRIPTOR_BYTES)
        found, spec = reader.descriptor(data, 0), AmdgpuKernelDescriptor(generation, stream_of(data))
        assert spec._io.is_eof()
        for name in VALUES:
            assert getattr(found, name) == getattr(spec, name), name
        for word in WORDS:
            for name, value in getattr(found, word).items():
                wanted = getattr(getattr(spec, word), name)
                assert value == getattr(wanted, "name", wanted), name


@pytest.mark.parametrize("name", ["vgprs_allocated", "sgprs_allocated"])
def test_an_edit_to_a_formula_of_the_spec_reaches_the_tool(name, monkeypatch, request):
    descriptor._decode_registers.cache_clear()
    request.addfinalizer(descriptor._decode_registers.cache_clear)
    monkeypatch.setattr(AmdgpuKernelDescriptor, name, 12345)
    reader = descriptor.DescriptorReader(90)
    assert getattr(reader.descriptor(bytes(descriptor.DESCRIPTOR_BYTES), 0), name) == 12345
    assert getattr(reader.kernel_code(bytes(descriptor.KERNEL_CODE_BYTES), 0), name) == 12345


def test_the_entry_field_and_the_legacy_header_end_where_the_specs_say():
    data = (bytes(descriptor.ENTRY_FIELD_OFFSET) + b"\1").ljust(descriptor.DESCRIPTOR_BYTES, b"\0")
    assert AmdgpuKernelDescriptor(0, stream_of(data)).kernel_code_entry_byte_offset == 1
    assert AmdKernelCode(0, stream_of(bytes(1000)))._io.pos() == descriptor.KERNEL_CODE_BYTES


def region_of(data):
    return Region(data, start=0, size=len(data), offset=0)


@pytest.mark.parametrize("byte_order", [1, 2])
@pytest.mark.parametrize("elf_class", [1, 2])
def test_symbol_rows_are_those_of_the_spec(elf_class, byte_order):
    header = (b"\x7fELF" + bytes([elf_class, byte_order])).ljust(64, b"\0")
    root, data = ElfObject.from_bytes(header), random.Random(1).randbytes(48 * 10)
    symbols = ElfObject.ElfSymbolTable(0, 0, stream_of(data), None, root).symbols
    table = SymbolTable(Elf(region_of(header), meter=Mock(limits=Limits())), region_of(data), region_of(b""))
    # The spec names no binding, but says which symbols are local.
    assert [(name, kind, binding == 0, *rest) for name, kind, binding, *rest in table.rows()] == [
        (row.ofs_name, row.symbol_type, row.is_local, row.other, row.section_index, row.value, row.size)
        for row in symbols
    ]


def is_scanned(data):
    return any(pattern.match(data) for pattern in start_patterns())


def header_size(parser, data):
    """None if the spec refuses the header."""
    try:
        return parser(stream_of(data.ljust(100, b"\0")))._io.pos()
    except KaitaiStructError:
        return None


@pytest.mark.parametrize("parser", [CcobHeader, CompressedBundle.CompressedBundleHeader])
@pytest.mark.parametrize("version", range(8))
def test_the_scan_takes_the_compressed_headers_that_the_spec_takes(parser, version):
    for method in range(8):
        fields = b"CCOB" + bytes([version, 0, method, 0, 64])
        size = header_size(parser, fields)
        for stream in (ZSTD_MAGIC, ZLIB_START):
            candidates = {length: fields.ljust(length, b"\0") + stream for length in range(len(fields), 64)}
            taken = [length for length, data in candidates.items() if is_scanned(data)]
            assert taken == ([size] if size else []), method


def test_the_scan_takes_a_plain_header_that_the_spec_takes():
    data = build.bundle((build.HIP + "gfx1201", b"body"))
    assert OffloadBundleHeader.from_bytes(data).num_entries == 1
    assert is_scanned(data)
