"""What a linked host tells the walk about the libraries and functions that it needs."""

from collections.abc import Callable, Iterator
from functools import partial

from softgpu.core.errors import Malformed, Truncated
from softgpu.formats.containers.container import DeferredDetail, Detail, Item, Remark
from softgpu.model.host import Host, RocmFunctions
from softgpu.model.rocm import COMPILE_FUNCTION as COMPILE_FUNCTION
from softgpu.model.rocm import rocm_library


def linkage(read_host: Callable[[], Host], read_functions: Callable[[], RocmFunctions]) -> Iterator[Item]:
    """Packers leave odd tables in sound programs, and no device code hides behind them."""
    try:
        host = read_host()
    except (Malformed, Truncated) as error:
        host = Host()
        yield Remark(f"the libraries that it needs are unknown: {error.message}")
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
