"""Joins a profiler's trace to the kernels of the inputs."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from softgpu.analysis.kernels.compute_unit import ceiling
from softgpu.analysis.kernels.names import template_of
from softgpu.analysis.kernels.occupancy import Launch
from softgpu.analysis.kernels.rows import KernelRow, launched
from softgpu.analysis.kernels.spelling import outline
from softgpu.core.errors import cut
from softgpu.core.words import count
from softgpu.model.trace import Timing, Trace, TracedLaunch

_NAMED_IN_REMARKS = 10


class UnmatchedKernel(NamedTuple):
    """A kernel of the trace that no input has."""

    name: str
    calls: int
    total_ns: int


def _dynamic_lds(traced: TracedLaunch, static: int | None) -> int | None:
    """None where the trace does not tell: a rounded figure may hold the static LDS alone."""
    if traced.lds is None or static is None or traced.lds < static:
        return None
    if traced.lds_rounding > 1 and traced.lds <= ceiling(static, traced.lds_rounding) * traced.lds_rounding:
        return None
    return traced.lds - static


class TraceJoin:
    """`stated` is what the options say of the launch. It wins over the trace."""

    def __init__(self, trace: Trace, stated: Launch) -> None:
        self._trace, self._stated = trace, stated
        self._by_outline: dict[str, list[TracedLaunch]] = defaultdict(list)
        for traced in trace:
            self._by_outline[outline(traced.name)].append(traced)
        self._found: set[str] = set()
        self._targets: set[str | None] = set()
        self._kernel_counts: Counter[tuple[str, str | None]] = Counter()
        # Names of the trace that are no more than the function's own name of some kernel.
        self._truncated: set[str] = set()

    def rows(self, rows: Iterable[KernelRow]) -> Iterator[KernelRow]:
        """A row for each way in which a kernel was launched, and none for a kernel that did not run."""
        for row in rows:
            keys = [
                k for k in dict.fromkeys(map(outline, (row.name, row.demangled))) if k in self._by_outline
            ]
            if keys:
                self._found.update(keys)
                self._targets.add(row.target)
                self._kernel_counts.update((key, row.target) for key in keys)
                yield from self._launched(row, [traced for key in keys for traced in self._by_outline[key]])
            elif (function := template_of(row.demangled).rpartition("::")[2]) in self._by_outline:
                self._truncated.add(function)

    def _launched(self, row: KernelRow, launches: list[TracedLaunch]) -> Iterator[KernelRow]:
        known = Launch(block_size=row.block_size, dynamic_lds=row.dynamic_lds)
        timings: dict[Launch, Timing] = defaultdict(Timing)
        for traced in launches:
            dynamic_lds = _dynamic_lds(traced, row.group_segment_fixed_size)
            recorded = Launch(block_size=traced.block_size, dynamic_lds=dynamic_lds)
            launch = self._stated.over(recorded).over(known)
            timings[launch] = timings[launch].plus(self._trace[traced])
        for launch, timing in timings.items():
            yield launched(row, launch)._replace(calls=timing.calls, total_ns=timing.total_ns)

    @property
    def found_any(self) -> bool:
        return bool(self._found)

    def unmatched(self) -> list[UnmatchedKernel]:
        """The slowest first."""
        kernels = []
        for key, launches in self._by_outline.items():
            if key not in self._found:
                total = Timing()
                for traced in launches:
                    total = total.plus(self._trace[traced])
                kernels.append(
                    UnmatchedKernel(name=launches[0].name, calls=total.calls, total_ns=total.total_ns)
                )
        return sorted(kernels, key=lambda kernel: -kernel.total_ns)

    def remarks(self) -> Iterator[str]:
        unmatched = self.unmatched()
        for kernel in unmatched[:_NAMED_IN_REMARKS]:
            cost = f"{count(kernel.calls, 'call')}, {kernel.total_ns:,} ns"
            yield f"the trace has a kernel that is in no input ({cost}): {cut(kernel.name)}"
        if (others := len(unmatched) - _NAMED_IN_REMARKS) > 0:
            yield f"so it is with {count(others, 'faster kernel')}; --format json lists all"
        if self._truncated - self._found:
            yield "the trace's names look truncated; record it again without --truncate-kernels"
        if shared := {key for (key, _), kernels in self._kernel_counts.items() if kernels > 1}:
            name = cut(self._by_outline[min(shared)][0].name)
            yield (
                f"several kernels fit {count(len(shared), 'name')} of the trace, "
                f"and each of them shows all of that name's time: {name}"
            )
        if len(self._targets) > 1:
            yield "a trace does not say which GPU ran it, so each target has a row; --device chooses one"
