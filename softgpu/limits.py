"""Limits on single values, and the budgets that bound an input's total cost."""

from typing import NamedTuple

from softgpu.errors import BudgetSpent, LimitExceeded

MIB = 1 << 20
GIB = 1 << 30
BYTES_PER_WORK_GRANT = 100_000_000
FREE_OVERLAP_BYTES = 16 * MIB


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
    directory_bytes: int = 32 * MIB
    name_bytes: int = MIB
    notes: int = 65_536
    note_bytes: int = 128 * MIB
    string_bytes: int = 96 * MIB
    collection_items: int = 1_000_000
    metadata_depth: int = 32
    kernels: int = 200_000
    image_memory_bytes: int = GIB
    result_memory_bytes: int = 640 * MIB
    document_bytes: int = 512 * MIB
    document_memory_bytes: int = 1280 * MIB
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
    """Counts work in steps of roughly a microsecond, and estimates the memory that results hold.

    Counting, not timing, makes an input pass or fail alike on every machine.
    """

    def __init__(self, limits: Limits, allowed_steps: int) -> None:
        self.limits = limits
        self.allowed_steps = allowed_steps
        self.steps = 0
        self.held_bytes = 0

    def charge(self, steps: int) -> None:
        self.steps += steps
        if self.steps > self.allowed_steps:
            finding = f"reading takes at least {self.steps} steps of work where {self.allowed_steps} are left"
            raise BudgetSpent(self.limits.refusal("work", finding))

    def hold(self, size: int) -> None:
        self.held_bytes += size
        if self.held_bytes > self.limits.image_memory_bytes:
            self.limits.check("image_memory_bytes", self.held_bytes, "the estimated size of the decoded data")

    def hold_text(self, text: str) -> None:
        # Text is held once as a string and twice as JSON, where a control character takes six bytes.
        self.hold(56 + len(text) * (4 if text.isascii() and text.isprintable() else 16))


class Budget(Meter):
    """What one input file may still cost, across all of its nesting."""

    def __init__(self, limits: Limits) -> None:
        super().__init__(limits, limits.work)
        self.input_bytes = 0
        self.expanded_bytes = 0
        self.claimed_bytes = 0
        self.directory_bytes = 0
        self.errors = 0
        # The readers of the images run apart from the walk, and report here in file order.
        self.reader_steps = 0
        self.abandoned = False

    def admit(self, input_bytes: int) -> None:
        self.input_bytes = input_bytes
        self.expand(0)

    def check_expansion(self, size: int) -> None:
        total = self.expanded_bytes + size
        if total > self.limits.decompressed_bytes + self.limits.expansion_ratio * self.input_bytes:
            finding = f"an input of {self.input_bytes} bytes expands to at least {total}"
            raise LimitExceeded(self.limits.refusal("expansion_ratio", finding))

    def expand(self, size: int) -> None:
        self.expanded_bytes += size
        earned = self.limits.work * (self.input_bytes + self.expanded_bytes) // BYTES_PER_WORK_GRANT
        self.allowed_steps = self.limits.work + earned

    def claim(self, size: int) -> None:
        """Count an image or a compressed stream, so that sharing one range cannot multiply the work."""
        self.claimed_bytes += size
        available = self.input_bytes + self.expanded_bytes
        if self.claimed_bytes > FREE_OVERLAP_BYTES + self.limits.overlap_ratio * available:
            finding = f"members overlap: they add up to {self.claimed_bytes} bytes within {available}"
            raise BudgetSpent(self.limits.refusal("overlap_ratio", finding))

    def load_directory(self, size: int) -> None:
        """Count an archive's directory, which stays in memory while the members are read."""
        self.limits.check(
            "directory_bytes", self.directory_bytes + size, "the size of the archive directories"
        )
        self.directory_bytes += size
        self.charge(size // 4)

    def count_error(self) -> None:
        self.errors += 1
        self.limits.check("errors", self.errors, "the number of errors", BudgetSpent)
