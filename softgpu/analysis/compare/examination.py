"""Applies a policy to a build, piece by piece as it is read."""

from collections.abc import Iterator, Mapping, Sequence

from softgpu.analysis.check.result import DeviceResult
from softgpu.analysis.compare.gate import (
    Failure,
    KernelBudgets,
    byte_count,
    device_failure,
    file_size_failure,
    lint_failure,
    size_failure,
)
from softgpu.analysis.compare.policy import Policy
from softgpu.analysis.kernels.rows import KernelRow
from softgpu.analysis.lint.findings import Finding
from softgpu.analysis.sizes import Tally
from softgpu.core.words import count

_LARGEST_SHOWN = 3


def _verdict_words(result: DeviceResult) -> str:
    return " ".join([result.device.id, result.verdict, *(f"({text})" for text in result.conditions)])


class Examination:
    """Each method gives the failures that are then known. `summaries` gains a line for each check."""

    def __init__(self, policy: Policy) -> None:
        self.policy = policy
        self.budgets = KernelBudgets(policy.kernels)
        self.summaries: dict[str, str] = {}
        self._kernels = 0
        self._findings = 0
        self._tolerated_findings = 0

    def of_finding(self, finding: Finding, target: str | None, path: str) -> Iterator[Failure]:
        self._findings += 1
        is_serious = finding.severity == "error" or self.policy.lint == "strict"
        if is_serious and finding.rule not in self.policy.lint_ignore:
            yield lint_failure(finding, target, path)
        else:
            self._tolerated_findings += 1

    def of_kernel(self, row: KernelRow, path: str) -> Iterator[Failure]:
        self._kernels += 1
        if self.policy.kernels:
            yield from self.budgets.failures(row, path)

    def of_the_whole(
        self, sizes: Tally, verdicts: Sequence[DeviceResult], is_complete: bool
    ) -> Iterator[Failure]:
        """Once everything has been read. What is absent from an incomplete reading is no failure."""
        self.summaries["device-code"] = f"{count(self._kernels, 'kernel')} in {count(sizes.images, 'image')}"
        if is_complete and not sizes.images:
            advice = "Check the paths and the exclude patterns. scan = true searches unknown files too."
            yield Failure("device-code", "the inputs hold no device code, so nothing was examined", advice)
        if verdicts:
            yield from self._of_verdicts(verdicts)
        if self.policy.max_bytes is not None:
            yield from self._of_code_size(sizes, self.policy.max_bytes)
        if self.policy.lint != "off":
            self.summaries["lint"] = count(self._findings, "finding")
            if self._tolerated_findings:
                self.summaries["lint"] += f", {self._tolerated_findings:,} only a warning or ignored"
        if self.policy.kernels:
            self.summaries["kernels"] = count(len(self.policy.kernels), "rule")
            if is_complete:
                yield from self.budgets.unmatched()

    def of_named_files(self, sizes: Mapping[str, int | None]) -> Iterator[Failure]:
        """`sizes` has the inputs that are no folders, with None for a pipe or a stream."""
        if (limit := self.policy.max_file_bytes) is None:
            return
        known = {name: size for name, size in sizes.items() if size is not None}
        if not known or len(known) < len(sizes):
            self.summaries["max-file-bytes"] = "not every size is known"
            advice = "Name the wheel or archive that you upload, not a folder or a pipe."
            yield Failure("max-file-bytes", "an input is no file, so its size was not checked", advice)
        else:
            largest = byte_count(max(known.values()))
            self.summaries["max-file-bytes"] = f"the largest has {largest} of at most {byte_count(limit)}"
        for name, size in known.items():
            if size > limit:
                yield file_size_failure(name, size, limit)

    def _of_verdicts(self, verdicts: Sequence[DeviceResult]) -> Iterator[Failure]:
        self.summaries["devices"] = ", ".join(map(_verdict_words, verdicts))
        for result in verdicts:
            if result.verdict not in self.policy.accept:
                yield device_failure(result, self.policy.accept)

    def _of_code_size(self, sizes: Tally, limit: int) -> Iterator[Failure]:
        self.summaries["max-bytes"] = f"{byte_count(sizes.bytes)} of at most {byte_count(limit)}"
        if sizes.bytes > limit:
            largest = sorted(sizes.totals, key=lambda total: -total.bytes)[:_LARGEST_SHOWN]
            yield size_failure(sizes.bytes, limit, [(total.id, total.bytes) for total in largest])
