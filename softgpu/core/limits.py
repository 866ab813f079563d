"""The limits on an input, and the two counts that close the holes which limits on single values leave.

A file can point at the same bytes again and again, or ask for many small things that are each within their
limit. So the helpers that open bytes count work and memory here. Counting, and not timing, makes an input
pass or fail alike on every machine.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import NamedTuple

from softgpu.core.errors import BudgetSpent, LimitExceeded, Location

MIB = 1 << 20
GIB = 1 << 30
FREE_OVERLAP_BYTES = 16 * MIB
_IMAGES = -1

# Work is counted in steps. Each byte that is read or expanded earns one, with the default limits.
BYTES_PER_GRANT = 5_000_000
_STEPS_FOR_ANY_PART = 5_000
_BYTES_PER_STEP = 64
_STEPS_PER_ROW = 4
_STEPS_PER_RESULT = 32

# Memory is estimated in bytes, from what Python and the JSON writer take.
_BYTES_PER_VALUE = 60
BYTES_PER_ROW = 400
BYTES_PER_RESULT = 2000
_BYTES_PER_DIRECTORY_BYTE = 8


def text_bytes(text: str) -> int:
    """The memory that a text takes until it is printed. Escaping makes several characters of one."""
    return len(text) * (4 if text.isascii() and text.isprintable() else 24)


def inner_name_bytes(location: Location) -> int:
    """The memory that the names in a location take. The file's own name is the user's, and is left out."""
    return sum(text_bytes(step.name or "") for step in location.path)


class Limits(NamedTuple):
    """What one input file may ask for. docs/security.md explains each; pass them by keyword."""

    file_bytes: int = 64 * GIB
    decompressed_bytes: int = 4 * GIB
    expansion_ratio: int = 200
    zstd_window_bytes: int = 512 * MIB
    depth: int = 24
    overlap_ratio: int = 4
    entries: int = 1_000_000
    table_bytes: int = 256 * MIB
    directory_bytes: int = 64 * MIB
    name_bytes: int = MIB
    notes: int = 65_536
    note_bytes: int = 256 * MIB
    string_bytes: int = 80 * MIB
    collection_items: int = 1_000_000
    metadata_depth: int = 32
    kernels: int = 200_000
    container_memory_bytes: int = 512 * MIB
    image_memory_bytes: int = 1400 * MIB
    result_memory_bytes: int = 640 * MIB
    document_bytes: int = 64 * GIB
    document_memory_bytes: int = 1536 * MIB
    errors: int = 1_000
    work: int = 5_000_000

    def check(self, name: str, found: int, what: str, kind: type[LimitExceeded] = LimitExceeded) -> None:
        if found > getattr(self, name):
            raise kind(self.refusal(name, f"{what} is {found}"))

    def refusal(self, name: str, finding: str) -> str:
        return (
            f"{finding}, more than the limit {name}={getattr(self, name)} allows; "
            f"raise it with --limit {name}=VALUE or softgpu.Limits({name}=VALUE)"
        )


class Meter:
    """The work and the memory that reading one image takes. What it is allowed follows from its size."""

    memory_limit = "image_memory_bytes"
    when_spent = LimitExceeded

    def __init__(self, limits: Limits, size: int = 0) -> None:
        self.limits = limits
        self.steps = 0
        # Little is given for nothing, or else a file of many small images would get it many times.
        self.free_steps = min(limits.work, _STEPS_FOR_ANY_PART)
        self.allowed_steps = self._allowance(size)
        self.held_bytes = 0
        self._allowed_bytes: int = getattr(limits, self.memory_limit)

    def _allowance(self, size: int) -> int:
        return self.free_steps + self.limits.work * size // BYTES_PER_GRANT

    def charge(self, steps: int) -> None:
        self.steps += steps
        if self.steps > self.allowed_steps:
            finding = (
                f"reading takes at least {self.steps} steps of work where {self.allowed_steps} are allowed"
            )
            raise self.when_spent(self.limits.refusal("work", finding))

    def hold(self, size: int) -> None:
        self.held_bytes += size
        if self.held_bytes > self._allowed_bytes:
            self.limits.check(self.memory_limit, self.held_bytes, "the estimated size of the decoded data")

    def count_bytes(self, size: int) -> None:
        """Bytes that are copied, searched or decoded in one call."""
        self.charge(1 + size // _BYTES_PER_STEP)

    def count_text(self, size: int) -> None:
        """Text that is kept. `size` is what `text_bytes` gives."""
        self.count_bytes(size)
        self.hold(size)

    def count_values(self, count: int) -> None:
        """Values that are decoded one by one, and kept."""
        self.charge(count)
        self.hold(count * _BYTES_PER_VALUE)

    def count_rows(self, count: int) -> None:
        """Rows of a table that are parsed and kept."""
        self.charge(count * _STEPS_PER_ROW)
        self.hold(count * BYTES_PER_ROW)

    def count_results(self, count: int, name_bytes: int = 0) -> None:
        """Members, streams, kernels or errors, each of which may be printed with these names."""
        self.charge(count * (_STEPS_PER_RESULT + name_bytes // _BYTES_PER_STEP))


class Budget(Meter):
    """What the walk of one input file may cost, across all of its nesting. Its images have their own."""

    memory_limit = "container_memory_bytes"
    when_spent = BudgetSpent

    def __init__(self, limits: Limits) -> None:
        super().__init__(limits)
        self.allowed_steps = self.free_steps = limits.work
        self.input_bytes = 0
        self.expanded_bytes = 0
        self.claimed_bytes: dict[int, int] = {}
        self.depth = 0
        self.directory_bytes = 0
        self.window_bytes = 0
        self.errors = 0

    def for_part(self, size: int) -> "Budget":
        """A budget of its own for one compressed part, which another thread may use."""
        part = Budget(self.limits)
        part.free_steps = min(self.limits.work, _STEPS_FOR_ANY_PART)
        part.admit(size)
        return part

    @property
    def crowding_bytes(self) -> int:
        """The memory that large windows and large tables take together, beyond what one of them may."""
        room = max(self.limits.zstd_window_bytes, self.limits.container_memory_bytes)
        return max(self.window_bytes + self.held_bytes - room, 0)

    def admit(self, input_bytes: int) -> None:
        self.input_bytes += input_bytes
        self.expand(0)

    def check_expansion(self, size: int) -> None:
        total = self.expanded_bytes + size
        if total > self.limits.decompressed_bytes + self.limits.expansion_ratio * self.input_bytes:
            finding = f"an input of {self.input_bytes} bytes expands to at least {total}"
            raise LimitExceeded(self.limits.refusal("expansion_ratio", finding))

    def expand(self, size: int) -> None:
        self.expanded_bytes += size
        self.allowed_steps = self._allowance(self.input_bytes + self.expanded_bytes)

    def claim(self, size: int, depth: int = _IMAGES) -> None:
        """Count an image or a compressed stream, so that sharing one range cannot multiply the work.

        A container is counted with the others of its depth: in a sound file they have no byte in common.
        """
        total = self.claimed_bytes[depth] = self.claimed_bytes.get(depth, 0) + size
        available = self.input_bytes + self.expanded_bytes
        if total > FREE_OVERLAP_BYTES + self.limits.overlap_ratio * available:
            finding = f"members overlap: they add up to {total} bytes within {available}"
            raise BudgetSpent(self.limits.refusal("overlap_ratio", finding))

    def load_directory(self, size: int) -> None:
        """Count an archive's directory, which stays in memory while the members are read."""
        self.limits.check(
            "directory_bytes", self.directory_bytes + size, "the size of the archive directories"
        )
        self.directory_bytes += size
        self.count_bytes(size)
        self.hold(size * _BYTES_PER_DIRECTORY_BYTE)

    @contextmanager
    def inside(self, depth: int) -> Iterator[None]:
        """A container's tables leave memory when its listing ends."""
        outside = self.depth, self.held_bytes, self.directory_bytes
        self.depth = depth
        try:
            yield
        finally:
            self.depth, self.held_bytes, self.directory_bytes = outside

    def count_error(self) -> None:
        self.errors += 1
        self.limits.check("errors", self.errors, "the number of errors", BudgetSpent)
