"""Limits on single values, and the budgets that bound an input's total cost."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import NamedTuple

from softgpu.core import prices
from softgpu.core.errors import BudgetSpent, LimitExceeded, Location

MIB = 1 << 20
GIB = 1 << 30
FREE_OVERLAP_BYTES = 16 * MIB
_IMAGES = -1


def text_bytes(text: str) -> int:
    """Text is held once as a string and twice as JSON, where a control character takes six bytes."""
    # Other text is weighted for the time that escaping may take.
    return len(text) * (128 if not text.isascii() else 4 if text.isprintable() else 16)


def location_bytes(location: Location) -> int:
    return prices.HELD_PER_LOCATION_STEP * len(location.path) + text_bytes(str(location))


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

    def earned(self, size: int) -> int:
        return self.work * size // prices.BYTES_PER_WORK_GRANT

    def work_for(self, size: int) -> int:
        """The steps that an image or an input of this size may take."""
        return self.work + self.earned(size)

    def refusal(self, name: str, finding: str) -> str:
        return (
            f"{finding}, more than the limit {name}={getattr(self, name)} allows; "
            f"raise it with --limit {name}=VALUE or softgpu.Limits({name}=VALUE)"
        )


class Meter:
    """Counts work in steps of roughly a microsecond, and estimates the memory that results hold.

    Counting, not timing, makes an input pass or fail alike on every machine.
    """

    memory_limit = "image_memory_bytes"
    when_spent = LimitExceeded

    def __init__(self, limits: Limits, allowed_steps: int) -> None:
        self.limits = limits
        self.allowed_steps = allowed_steps
        self.steps = 0
        self.held_bytes = 0
        self.allowed_bytes: int = getattr(limits, self.memory_limit)
        self.location_bytes = 0

    def charge(self, steps: int) -> None:
        self.steps += steps
        if self.steps > self.allowed_steps:
            finding = (
                f"reading takes at least {self.steps} steps of work where {self.allowed_steps} are allowed"
            )
            raise self.when_spent(self.limits.refusal("work", finding))

    def hold(self, size: int) -> None:
        self.held_bytes += size
        if self.held_bytes > self.allowed_bytes:
            self.limits.check(self.memory_limit, self.held_bytes, "the estimated size of the decoded data")

    def hold_text(self, text: str) -> None:
        if text.isascii() and text.isprintable():
            self.hold(prices.HELD_PER_STRING + prices.HELD_PER_PLAIN_CHARACTER * len(text))
        else:
            self.charge(len(text) // (prices.NAME_BYTES_PER_STEP if text.isascii() else 1))
            self.hold(prices.HELD_PER_STRING + prices.HELD_PER_ESCAPED_CHARACTER * len(text))

    def charge_results(self, count: int, own_bytes: int = 0) -> None:
        """Each kernel, error and finding is printed with the image's location, whose names may be long."""
        self.charge(count * (self.location_bytes + own_bytes) // prices.PRINTED_BYTES_PER_STEP)


class Budget(Meter):
    """What the walk of one input file may still cost, across all of its nesting."""

    memory_limit = "container_memory_bytes"
    when_spent = BudgetSpent

    def __init__(self, limits: Limits) -> None:
        super().__init__(limits, limits.work)
        self.input_bytes = 0
        self.expanded_bytes = 0
        self.claimed_bytes: dict[int, int] = {}
        self.depth = 0
        self.directory_bytes = 0
        self.window_bytes = 0
        self.errors = 0
        # Each image has a meter of its own. The pipeline adds them up here, in file order.
        self.image_steps = 0
        self.abandoned = False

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
        self.allowed_steps = self.limits.work_for(self.input_bytes + self.expanded_bytes)

    def absorb(self, part: "Budget") -> None:
        """Adds what one expansion has cost on a budget of its own."""
        self.expand(part.expanded_bytes)
        self.claim(part.claimed_bytes.get(_IMAGES, 0))
        self.charge(part.steps)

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
        self.charge(size // prices.DIRECTORY_BYTES_PER_STEP)
        self.hold(size * prices.HELD_PER_ZIP_DIRECTORY_BYTE)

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
