"""What a linked host tells the walk about the libraries and functions that it needs."""

import re
from collections.abc import Iterator
from functools import partial
from typing import Protocol

from softgpu.core.errors import Malformed, Truncated
from softgpu.core.limits import Budget
from softgpu.core.region import Region
from softgpu.formats.containers.container import DeferredDetail, Detail, Item, Remark, search
from softgpu.model.host import Host, RocmFunctions
from softgpu.model.rocm import COMPILE_FUNCTION, library_name, rocm_library

_MAPPING_FILE = re.compile(b"TensileLiteLibrary_lazy_")


class LinkedFile(Protocol):
    """A program or shared library, ELF or PE."""

    def read_host(self) -> Host: ...
    def read_functions(self) -> RocmFunctions: ...
    def constants(self) -> list[Region]: ...


def linkage(file: LinkedFile, budget: Budget) -> Iterator[Item]:
    """Gives facts, and no member. Odd tables are a remark: packers leave them in sound programs."""
    try:
        host = file.read_host()
        if library_name(host.soname or "") == "hipblaslt":
            host = host._replace(opens_tensile_mapping=_names_mapping_file(file, budget))
    except (Malformed, Truncated) as error:
        host = Host()
        yield Remark(f"the libraries that it needs are unknown: {error.message}")
    yield Detail(host)
    if host.compiles_at_run_time:
        yield Remark(f"it compiles kernels at run time ({COMPILE_FUNCTION}), and those cannot be seen here")
    if any(rocm_library(name) for name in (host.soname or "", *host.needed)):
        yield DeferredDetail(RocmFunctions, partial(_functions_if_sound, file))


def _names_mapping_file(file: LinkedFile, budget: Budget) -> bool:
    return any(search(each, 0, each.size, [_MAPPING_FILE], budget) < each.size for each in file.constants())


def _functions_if_sound(file: LinkedFile) -> RocmFunctions:
    try:
        return file.read_functions()
    except (Malformed, Truncated):
        return RocmFunctions()
