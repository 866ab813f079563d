"""What a profiler recorded of the kernels that ran."""

from typing import NamedTuple


class TracedLaunch(NamedTuple):
    """A kernel's name as the profiler spells it, and how it was launched. Statistics have only the name."""

    name: str
    block_size: int | None = None
    # Static and dynamic LDS together.
    lds: int | None = None
    # `lds` may be no more than the static size, rounded up to a multiple of this.
    lds_rounding: int = 1


class Timing(NamedTuple):
    calls: int = 0
    total_ns: int = 0

    def plus(self, other: "Timing") -> "Timing":
        most = (1 << 64) - 1  # What a JSON number may hold.
        return Timing(
            calls=min(self.calls + other.calls, most), total_ns=min(self.total_ns + other.total_ns, most)
        )


Trace = dict[TracedLaunch, Timing]
