"""Kernels summed by the template that they are instances of."""

from typing import NamedTuple

from softgpu.analysis.kernels.names import template_of
from softgpu.analysis.kernels.rows import KernelRow

_LARGEST_JSON_NUMBER = (1 << 64) - 1


class Template(NamedTuple):
    """`code_size` sums the kernels that state one, and the estimate sums the others, if there are any."""

    name: str
    kernels: int = 0
    spilling: int = 0
    code_size: int | None = None
    estimated_code_size: int | None = None

    @property
    def code_bytes(self) -> int:
        return (self.code_size or 0) + (self.estimated_code_size or 0)


def _sum(total: int | None, size: int | None) -> int | None:
    return total if size is None else min((total or 0) + size, _LARGEST_JSON_NUMBER)


class Templates:
    def __init__(self) -> None:
        self._totals: dict[str, Template] = {}

    def add(self, row: KernelRow) -> None:
        name = template_of(row.demangled)
        total = self._totals.get(name) or Template(name)
        self._totals[name] = Template(
            name=name,
            kernels=total.kernels + 1,
            spilling=total.spilling + (row.spills > 0),
            code_size=_sum(total.code_size, row.code_size),
            estimated_code_size=_sum(total.estimated_code_size, row.estimated_code_size),
        )

    def largest_first(self) -> list[Template]:
        return sorted(self._totals.values(), key=lambda total: (-total.code_bytes, -total.kernels))
