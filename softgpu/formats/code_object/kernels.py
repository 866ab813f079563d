"""Joins the metadata's kernels with the symbols and descriptors."""

from collections.abc import Callable, Iterator

from softgpu.core.errors import Malformed
from softgpu.core.region import Region
from softgpu.formats.code_object.descriptor import (
    ADDRESS_SPACE,
    DESCRIPTOR_BYTES,
    ENTRY_FIELD_OFFSET,
    KERNEL_CODE_BYTES,
    DescriptorReader,
)
from softgpu.formats.code_object.symbols import Symbols
from softgpu.formats.elf import Elf, SymbolType
from softgpu.model.image import Descriptor, Kernel, Metadata, Symbol
from softgpu.target.processors import UNKNOWN_GENERATION, Processor

_WINDOW_BYTES = 8192
_LEGACY_KERNEL = int(SymbolType.amdgpu_hsa_kernel)


class _Window:
    """Descriptors lie side by side, so that one read serves many."""

    def __init__(self, region: Region) -> None:
        self._region, self._start, self._data = region, 0, b""

    def read(self, offset: int, size: int) -> bytes:
        if not 0 <= offset - self._start <= len(self._data) - size:
            self._region.check(offset, size, "a kernel descriptor")
            self._start = offset - offset % _WINDOW_BYTES
            self._data = self._region.peek(self._start, _WINDOW_BYTES + size)
        return self._data[offset - self._start : offset - self._start + size]


def _named_kernels(
    described: list[Metadata], symbols: Symbols | None
) -> Iterator[tuple[str, str, Metadata | None]]:
    """Each kernel's name, the name of its descriptor's symbol, and its metadata if it has any."""
    symbol_names = set()
    for metadata in described:
        symbol_name = metadata.get(".symbol") or f"{metadata['.name']}.kd"
        symbol_names.add(symbol_name)
        yield metadata[".name"], symbol_name, metadata
    if symbols is None:
        return
    for name, symbol in symbols.primary.items():
        if name in symbol_names:
            continue
        if symbol.symbol_type == _LEGACY_KERNEL or (symbol.exported and name.endswith(".kd")):
            yield name.removesuffix(".kd"), name, None


def _function_of(symbols: Symbols, descriptor_symbol: Symbol, symbol_name: str) -> Symbol | None:
    """The symbol of a kernel's code. Before V3, one symbol stood for both the descriptor and the code."""
    if descriptor_symbol.symbol_type == _LEGACY_KERNEL or not symbol_name.endswith(".kd"):
        return None
    return symbols.find(symbol_name.removesuffix(".kd"))


def read_kernels(
    elf: Elf,
    symbols: Symbols | None,
    processor: Processor | None,
    described: list[Metadata],
    report: Callable[[Malformed], None],
    estimates_sizes: bool = True,
) -> tuple[Kernel, ...]:
    """The described kernels in order, then those that only a symbol names."""
    limits = elf.meter.limits
    named = list(_named_kernels(described, symbols))
    limits.check("kernels", len(named), "the number of kernels")
    longest_name = max((len(name) for name, _, _ in named), default=0)
    limits.check("name_bytes", longest_name, "the length of a kernel's name")

    reader = DescriptorReader(processor.generation if processor else UNKNOWN_GENERATION)
    processor_name = processor.name if processor else None
    window = _Window(elf.region)
    kernels = []
    for name, symbol_name, metadata in named:
        descriptor = function = None
        symbol = symbols.find(symbol_name) if symbols else None
        if symbols and symbol:
            function = _function_of(symbols, symbol, symbol_name)
            try:
                descriptor = _descriptor_at(window, symbols, symbol, symbol_name, reader)
            except Malformed as error:
                report(error)
        kernels.append(
            Kernel(
                name=name,
                metadata=metadata,
                descriptor=descriptor,
                descriptor_symbol=symbol,
                function_symbol=function,
                processor=processor_name,
            )
        )
    if symbols and estimates_sizes and not all(kernel.code_size for kernel in kernels):
        from softgpu.formats.code_object.code_sizes import with_estimated_sizes

        return with_estimated_sizes(tuple(kernels), symbols)
    return tuple(kernels)


def _descriptor_at(
    window: _Window, symbols: Symbols, symbol: Symbol, name: str, reader: DescriptorReader
) -> Descriptor:
    is_legacy = symbol.symbol_type == _LEGACY_KERNEL
    size = KERNEL_CODE_BYTES if is_legacy else DESCRIPTOR_BYTES
    data = window.read(symbols.offset(symbol, name, size), size)
    if is_legacy:
        return reader.kernel_code(data, symbol.address)
    descriptor = reader.descriptor(data, symbol.address)
    if not symbols.is_relocatable:
        return descriptor
    # The field is relative to its own place, which the addend makes up for.
    target = symbols.rel64_target(symbol.section_index, symbol.address + ENTRY_FIELD_OFFSET)
    return descriptor._replace(
        entry_address=None if target is None else (target - ENTRY_FIELD_OFFSET) % ADDRESS_SPACE
    )
