"""What a linked host tells the walk about the libraries and functions that it needs."""

import re
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import TYPE_CHECKING

from softgpu.core.errors import Malformed, Truncated
from softgpu.core.limits import Budget
from softgpu.core.region import Region
from softgpu.formats.containers.container import DeferredDetail, Detail, Item, Remark, search
from softgpu.model.host import Host, RocmFunctions
from softgpu.model.rocm import COMPILE_FUNCTION as COMPILE_FUNCTION
from softgpu.model.rocm import library_name, rocm_library

if TYPE_CHECKING:
    from softgpu.formats.containers.host import Section

_CONSTANT_SECTIONS = (b".rodata", b".rdata")
_MAPPING_FILE = re.compile(b"TensileLiteLibrary_lazy_")


def linkage(
    read_host: Callable[[], Host],
    read_functions: Callable[[], RocmFunctions],
    region: Region,
    sections: Sequence["Section"],
    budget: Budget,
) -> Iterator[Item]:
    """Packers leave odd tables in sound programs, and no device code hides behind them."""
    try:
        host = read_host()
    except (Malformed, Truncated) as error:
        host = Host()
        yield Remark(f"the libraries that it needs are unknown: {error.message}")
    if library_name(host.soname or "") == "hipblaslt":
        host = host._replace(opens_tensile_mapping=_names_mapping_file(region, sections, budget))
    yield Detail(host)
    if host.compiles_at_run_time:
        yield Remark(f"it compiles kernels at run time ({COMPILE_FUNCTION}), and those cannot be seen here")
    if any(rocm_library(name) for name in (host.soname or "", *host.needed)):
        yield DeferredDetail(RocmFunctions, partial(_functions_if_sound, read_functions))


def _functions_if_sound(read_functions: Callable[[], RocmFunctions]) -> RocmFunctions:
    try:
        return read_functions()
    except (Malformed, Truncated):
        return RocmFunctions()


def _names_mapping_file(region: Region, sections: Sequence["Section"], budget: Budget) -> bool:
    for section in sections:
        if section.name in _CONSTANT_SECTIONS and section.offset is not None:
            end = min(section.offset + section.size, region.size)
            if search(region, section.offset, end, [_MAPPING_FILE], budget) < end:
                return True
    return False
