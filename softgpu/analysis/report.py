"""What the HTML report shows."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import TypeVar

from softgpu.analysis.check.result import DeviceResult
from softgpu.analysis.kernels.rows import KernelRow
from softgpu.analysis.lint.findings import Finding
from softgpu.analysis.sizes import Tally
from softgpu.core.errors import Error, Location
from softgpu.model.found import ImagePlace, Skipped
from softgpu.model.image import Bundle
from softgpu.model.package import Package

Text = TypeVar("Text", str, bytes)
# What a browser can still open. The page says how many more there are.
MOST_KERNELS = 500_000
MOST_FINDINGS = 100_000
_MOST_CHARACTERS = 200_000_000


@dataclass(slots=True)
class FileCoverage:
    """One row of the matrix. It has no entry for a target that the file lacks."""

    tally: Tally = field(default_factory=Tally)
    bundles: int = 0
    bundles_with: Counter[str | None] = field(default_factory=Counter)
    is_complete: bool = True
    # For any target, admitted or not.
    has_code: bool = False


@dataclass(slots=True)
class PackageContents:
    """`package` is None for an input's files that belong to no package."""

    package: Package | None
    files: list[FileCoverage] = field(default_factory=list)


@dataclass
class Report:
    """`opaque_images` counts bitcode, SPIR-V and the like, whose kernels are not listed."""

    inputs: list[str]
    target_filter: list[str]
    errors: tuple[Error, ...] = ()
    skipped: tuple[Skipped, ...] = ()
    absent_targets: list[str] = field(default_factory=list)
    tally: Tally = field(default_factory=Tally)
    opaque_images: int = 0
    files: dict[Location, FileCoverage] = field(default_factory=dict)
    packages: dict[Location, PackageContents] = field(default_factory=dict)
    # Worked out one by one, as the page is written.
    verdicts: Iterable[DeviceResult] = ()
    kernels: list[KernelRow] = field(default_factory=list)
    findings: list[Finding] = field(default_factory=list)
    # These count what the two lists leave out too.
    kernel_count: int = 0
    spilling: int = 0
    spills_unknown: int = 0
    severities: Counter[str] = field(default_factory=Counter)

    def __post_init__(self) -> None:
        self._bundle: Bundle | None = None
        self._targets_in_bundle: set[str | None] = set()
        self._texts: dict[object, object] = {}
        self._characters = 0

    def add_image(self, place: ImagePlace, target: str | None, is_admitted: bool) -> None:
        """A file or a bundle that has only images that --target rejects is a gap to show."""
        file = self.files.setdefault(place.location.whole_file, FileCoverage())
        file.has_code = True
        if place.bundle and place.bundle != self._bundle:
            self._bundle, self._targets_in_bundle = place.bundle, set()
            file.bundles += 1
        if not is_admitted:
            return
        for tally in (file.tally, self.tally):
            tally.add(target, place)
        self.opaque_images += place.kind != "code_object"
        if place.bundle and target not in self._targets_in_bundle:
            self._targets_in_bundle.add(target)
            file.bundles_with[target] += 1

    def add_kernel(self, row: KernelRow) -> None:
        self.kernel_count += 1
        self.spilling += row.spills > 0
        self.spills_unknown += not row.spills and None in (row.vgpr_spill_count, row.sgpr_spill_count)
        if len(self.kernels) < MOST_KERNELS and self._characters < _MOST_CHARACTERS:
            name, demangled = self._shared(row.name), self._shared(row.demangled)
            if row.args:
                self._shared(row.args)  # Rows already share their layouts; this only counts a new one.
            self.kernels.append(row._replace(name=name, demangled=demangled, symbol=None))

    def add_findings(self, findings: Iterable[Finding]) -> None:
        for finding in findings:
            self.severities[finding.severity] += 1
            if len(self.findings) < MOST_FINDINGS and self._characters < _MOST_CHARACTERS:
                kernel = finding.kernel and self._shared(finding.kernel)
                self.findings.append(finding._replace(message=self._shared(finding.message), kernel=kernel))

    def _shared(self, text: Text) -> Text:
        """One copy for all the targets that a kernel is built for."""
        if text not in self._texts:
            self._characters += len(text) * (1 if isinstance(text, bytes) or text.isascii() else 4)
        shared = self._texts.setdefault(text, text)
        assert isinstance(shared, type(text))
        return shared
