"""The kernels and variables that a host can look up in a linked code object."""

from softgpu.formats.code_object.tables import DYNSYM, LOCAL, Tables
from softgpu.formats.elf import SymbolType
from softgpu.model.loader import Definitions

_OBJECT, _LEGACY_KERNEL = int(SymbolType.data), int(SymbolType.amdgpu_hsa_kernel)


def _is_kernel_or_variable(kind: int, binding: int) -> bool:
    return kind == _LEGACY_KERNEL or (kind == _OBJECT and binding != LOCAL)


def read_definitions(tables: Tables) -> Definitions | None:
    """None without a table of exported symbols."""
    table = tables.symbols(DYNSYM)
    if table is None:
        return None
    kernels, variables = set(), set()
    for row in table.rows_where(_is_kernel_or_variable):
        if not row.section_index:
            continue
        name = table.names.name(row.ofs_name)
        if row.kind == _LEGACY_KERNEL or name.endswith(".kd"):
            kernels.add(name.removesuffix(".kd"))
        else:
            variables.add(name)
    return Definitions(kernels=frozenset(kernels), variables=frozenset(variables))
