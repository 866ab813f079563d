"""A linked code object as it lies in memory. It follows `ApplyDynamicRelocation` of ROCr's loader."""

from collections.abc import Iterator, Mapping

from softgpu.core.errors import Malformed, Unsupported, quoted
from softgpu.formats.code_object.tables import DYNSYM, RELA, RelocationRow, SymbolTable, Tables
from softgpu.formats.elf import Elf, SegmentType
from softgpu.generated.amdgpu_code_object import AmdgpuCodeObject

_Type = AmdgpuCodeObject.RelocationTypes
# For each type that a loader applies: how far the address is shifted right, and how many bytes are written.
_FIELDS: dict[int, tuple[int, int]] = {
    _Type.abs32_lo: (0, 4),
    _Type.abs32_hi: (32, 4),
    _Type.abs32: (0, 4),
    _Type.abs64: (0, 8),
    _Type.relative64: (0, 8),
}
_ABSOLUTE_SECTION = 0xFFF1


def _segments_in_place(elf: Elf) -> bytearray:
    loads = [segment for segment in elf.segments if segment.segment_type == SegmentType.load]
    if elf.is_relocatable or not loads:
        raise Unsupported("the object has no loadable segment; link it first, with `ld.lld -shared`")
    size = max(segment.address + segment.memory_size for segment in loads)
    # The bytes are held twice for a moment, and segments that overlap must not multiply the work.
    held = size + max(size, sum(segment.len_body for segment in loads))
    elf.meter.limits.check("image_memory_bytes", held, "the memory that loading takes")
    memory = bytearray(size)
    for segment in loads:
        if segment.len_body > segment.memory_size:
            raise Malformed(
                f"a segment has {segment.len_body} bytes, and takes {segment.memory_size} in memory"
            )
        data = elf.region.read(segment.ofs_body, segment.len_body, "a loadable segment")
        memory[segment.address : segment.address + len(data)] = data
    return memory


def _dynamic_relocations(tables: Tables) -> Iterator[RelocationRow]:
    """A table that names a section to patch was applied by the linker, and only kept by `--emit-relocs`."""
    if not tables.use_sections:
        yield from tables.dynamic_relocations()
        return
    for section in tables.elf.sections:
        if section.section_type == RELA and not section.info:
            yield from tables.relocations(section)


def _symbol_address(symbols: SymbolTable | None, index: int, base: int, externals: Mapping[str, int]) -> int:
    if not index:
        return 0
    if symbols is None:
        raise Malformed(f"a relocation names symbol {index}, and there is no dynamic symbol table")
    ofs_name, _, _, _, section_index, value, _ = symbols.row(index)
    if section_index:
        return value if section_index == _ABSOLUTE_SECTION else base + value
    name = symbols.names.name(ofs_name)
    if name not in externals:
        raise Unsupported(f"the object needs the symbol {quoted(name)}; give its address in `externals`")
    return externals[name]


def loaded_bytes(elf: Elf, base: int, externals: Mapping[str, int]) -> bytes:
    memory = _segments_in_place(elf)
    tables = Tables(elf, use_sections=bool(elf.sections))
    for row in _dynamic_relocations(tables):
        if row.relocation_type not in _FIELDS:
            raise Unsupported(
                f"the relocation at {row.place:#x} has type {row.relocation_type}, which no loader applies"
            )
        shift, size = _FIELDS[row.relocation_type]
        if row.place + size > len(memory):
            raise Malformed(
                f"a relocation is at {row.place:#x}, beyond the {len(memory):#x} bytes that are loaded"
            )
        if row.relocation_type == _Type.relative64:
            address = base
        else:
            address = _symbol_address(tables.symbols(DYNSYM), row.symbol_index, base, externals)
        value = (address + (row.addend or 0)) >> shift
        memory[row.place : row.place + size] = (value % (1 << 8 * size)).to_bytes(size, "little")
    return bytes(memory)
