"""Estimates the size of a kernel's code where its symbol states none, as is usual in assembly."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress

from softgpu.core.errors import Malformed, Truncated
from softgpu.formats.code_object.symbols import Symbols
from softgpu.formats.code_object.tables import SYMTAB
from softgpu.formats.elf import SymbolType
from softgpu.model.image import Kernel, Symbol

_FUNCTION = int(SymbolType.code)
_LEGACY_KERNEL = int(SymbolType.amdgpu_hsa_kernel)
# Where `st_info` lies in a symbol's row, by the row's size.
_INFO_OFFSETS = {24: 4, 16: 12}
# `st_info` of a local function: the binding, which is 0, and the type.
_LOCAL_FUNCTION_INFO = bytes([_FUNCTION])
_ROWS_PER_READ = 1 << 14


def _entry_symbol(kernel: Kernel) -> Symbol | None:
    """Before V3, one symbol stood for the header and the code that follows it."""
    symbol = kernel.descriptor_symbol
    return symbol if symbol and symbol.symbol_type == _LEGACY_KERNEL else kernel.function_symbol


def _local_functions(symbols: Symbols) -> Iterator[tuple[int, int]]:
    """The section and address of each. Only their rows are parsed, since labels far outnumber them."""
    elf, table = symbols.elf, symbols.tables.symbols(SYMTAB)
    if table is None:
        return
    size = elf.symbol_size
    for number, chunk in enumerate(table.table.chunks(_ROWS_PER_READ * size)):
        infos = chunk[_INFO_OFFSETS[size] :: size]
        position = -1
        while (position := infos.find(_LOCAL_FUNCTION_INFO, position + 1)) >= 0:
            *_, section_index, address, _ = table.row(number * _ROWS_PER_READ + position)
            yield section_index, address


def _function_starts(symbols: Symbols, kernels: tuple[Kernel, ...]) -> dict[int, list[int]]:
    """In rising order, for each section. A hand-written kernel's symbol may have no type."""
    functions = [symbol for symbol in symbols.primary.values() if symbol.symbol_type == _FUNCTION]
    starts = defaultdict(list)
    for symbol in (*functions, *filter(None, map(_entry_symbol, kernels))):
        starts[symbol.section_index].append(symbol.address)
    # Damage to a table that only an estimate needs must not fail the image here.
    with suppress(Malformed, Truncated):
        for section_index, address in _local_functions(symbols):
            starts[section_index].append(address)
    return {section_index: sorted(addresses) for section_index, addresses in starts.items()}


def _section_end(symbols: Symbols, symbol: Symbol) -> int | None:
    sections = symbols.elf.sections if symbols.tables.use_sections else []
    if not 0 < symbol.section_index < len(sections):
        return None
    section = sections[symbol.section_index]
    return section.len_body + (0 if symbols.is_relocatable else section.address)


def with_estimated_sizes(kernels: tuple[Kernel, ...], symbols: Symbols) -> tuple[Kernel, ...]:
    """The code is taken to reach the next function, or else the end of its section."""
    if all(kernel.code_size for kernel in kernels):
        return kernels
    starts = _function_starts(symbols, kernels)

    def estimate(kernel: Kernel) -> int | None:
        symbol = _entry_symbol(kernel)
        if symbol is None or kernel.code_size:
            return None
        addresses = starts[symbol.section_index]
        following = bisect_right(addresses, symbol.address)
        end = addresses[following] if following < len(addresses) else _section_end(symbols, symbol)
        start = symbol.address
        if kernel.descriptor and kernel.descriptor.amd_kernel_code:
            start += max(kernel.descriptor.kernel_code_entry_byte_offset, 0)
        return end - start if end is not None and start < end < 1 << 64 else None

    return tuple(kernel._replace(estimated_code_size=estimate(kernel)) for kernel in kernels)
