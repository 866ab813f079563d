"""Kernels summed by the template that they are instances of."""

from typing import NamedTuple

from softgpu.analysis.kernels.names import template_of
from softgpu.analysis.kernels.rows import KernelRow

_LARGEST_JSON_NUMBER = (1 << 64) - 1


class Template(NamedTuple):
    """`code_size` leaves out the kernels that state none, and is None if all do."""

    name: str
    kernels: int = 0
    spilling: int = 0
    code_size: int | None = None


class Templates:
    def __init__(self) -> None:
        self._totals: dict[str, Template] = {}

    def add(self, row: KernelRow) -> None:
        name = template_of(row.demangled)
        name, kernels, spilling, code_size = self._totals.get(name) or Template(name)
        if row.code_size is not None:
            code_size = min((code_size or 0) + row.code_size, _LARGEST_JSON_NUMBER)
        self._totals[name] = Template(name, kernels + 1, spilling + (row.spills > 0), code_size)

    def largest_first(self) -> list[Template]:
        return sorted(self._totals.values(), key=lambda total: (-(total.code_size or 0), -total.kernels))
