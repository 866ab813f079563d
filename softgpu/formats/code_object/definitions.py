"""The kernels and variables that a host can look up in a code object."""

from softgpu.formats.code_object.symbols import Symbols
from softgpu.formats.elf import SymbolType
from softgpu.model.loader import Definitions

_OBJECT, _LEGACY_KERNEL = int(SymbolType.data), int(SymbolType.amdgpu_hsa_kernel)


def read_definitions(symbols: Symbols) -> Definitions:
    kernels, variables = set(), set()
    for name, symbol in symbols.primary.items():
        if symbol.symbol_type == _LEGACY_KERNEL or (symbol.exported and name.endswith(".kd")):
            kernels.add(name.removesuffix(".kd"))
        elif symbol.exported and symbol.symbol_type == _OBJECT:
            variables.add(name)
    return Definitions(kernels=frozenset(kernels), variables=frozenset(variables))
