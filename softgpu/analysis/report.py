"""What the HTML report shows: its files, packages, kernels, findings and verdicts."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import TypeVar

from softgpu.analysis.check.inventory import Inventory
from softgpu.analysis.check.layout import Layout
from softgpu.analysis.check.result import DeviceResult, Verdicts
from softgpu.analysis.kernels.rows import KernelRow
from softgpu.analysis.lint.findings import Finding
from softgpu.analysis.sizes import Tally
from softgpu.core.errors import Error, Location
from softgpu.model.found import ImagePlace, Skipped
from softgpu.model.image import Bundle
from softgpu.model.package import Package
from softgpu.model.tree_path import Parts, Tree
from softgpu.target.identity import Target, declared_target, parse_target
from softgpu.target.matching import admits
from softgpu.target.processors import GFX8, PROCESSORS

Text = TypeVar("Text", str, bytes)
# The GPUs that a page has verdicts for. HIP has never run on older ones.
GPUS = tuple(parse_target(p.name) for p in PROCESSORS.values() if p.generation >= GFX8 and not p.is_generic)
# What a browser can still open. The page says how many more there are.
MOST_KERNELS = 500_000
MOST_FINDINGS = 100_000
_MOST_CHARACTERS = 200_000_000
# A judgement is one image or file for one GPU. A real image is large enough to earn one for every GPU, but
# thousands of tiny ones leave some GPUs without a verdict, and the page says so.
_SPARE_JUDGEMENTS, _BYTES_PER_JUDGEMENT = 100_000, 1000


@dataclass(slots=True)
class FileCoverage:
    """One row of the matrix. It has no entry for a target that the file lacks."""

    tally: Tally = field(default_factory=Tally)
    bundles: int = 0
    bundles_with: Counter[str | None] = field(default_factory=Counter)
    is_complete: bool = True
    # For any target, admitted or not.
    has_code: bool = False
    # It is HIP or ROCr itself, whose objects serve no program.
    is_runtime: bool = False


@dataclass(slots=True)
class PackageContents:
    """One row of the table of packages. `package` is None for files that belong to none."""

    package: Package | None
    files: list[FileCoverage] = field(default_factory=list)


class _InputFinder:
    """Tells which of the named paths a location was found in."""

    def __init__(self, inputs: Iterable[str], tree: Tree) -> None:
        self._tree = tree
        self._inputs = {self._parts(Location(name)): Location(name) for name in inputs}

    def input_of(self, location: Location) -> Location:
        parts = self._parts(location)
        for length in range(len(parts), -1, -1):
            if parts[:length] in self._inputs:
                return self._inputs[parts[:length]]
        return Location(location.file)

    def _parts(self, location: Location) -> Parts:
        return self._tree.path_of(Location(location.file)).on_disk


@dataclass
class Report:
    """It takes the images, kernels and findings of one reading, and then `finish` is called."""

    inputs: list[str]
    target_filter: tuple[Target, ...]
    errors: tuple[Error, ...] = ()
    skipped: tuple[Skipped, ...] = ()
    tally: Tally = field(default_factory=Tally)
    # Bitcode, SPIR-V and the like, whose kernels are not listed.
    opaque_images: int = 0
    files: dict[Location, FileCoverage] = field(default_factory=dict)
    packages: dict[Location, PackageContents] = field(default_factory=dict)
    # For the devices that were asked about.
    asked: list[DeviceResult] = field(default_factory=list)
    # For the other GPUs. They are worked out one by one, as the page is written.
    other_verdicts: Iterable[DeviceResult] = ()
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
        self._items_to_judge = 0
        self._image_bytes = 0

    @property
    def absent_targets(self) -> list[str]:
        """Those of the filter that no image is for."""
        found = [declared_target(total.id) for total in self.tally.totals if total.id]
        return [one.id for one in self.target_filter if not any(admits((one,), other) for other in found)]

    @property
    def runtime_images(self) -> int:
        return sum(file.tally.images for file in self.files.values() if file.is_runtime)

    def add_item(self, image_bytes: int = 0) -> None:
        """Counts an image, or anything else that each verdict must look at."""
        self._items_to_judge += 1
        self._image_bytes += image_bytes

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
        self.spills_unknown += row.spills_are_unstated
        if len(self.kernels) < MOST_KERNELS and self._characters < _MOST_CHARACTERS:
            name, demangled = self._shared(row.name), self._shared(row.demangled)
            if row.args:
                self._shared(row.args)  # Rows already share their layouts; this only counts a new one.
            self.kernels.append(row._replace(name=name, demangled=demangled, symbol=None))

    def add_finding(self, finding: Finding) -> None:
        self.severities[finding.severity] += 1
        if len(self.findings) < MOST_FINDINGS and self._characters < _MOST_CHARACTERS:
            kernel = finding.kernel and self._shared(finding.kernel)
            self.findings.append(finding._replace(message=self._shared(finding.message), kernel=kernel))

    def finish(
        self,
        inventory: Inventory,
        devices: Sequence[Target],
        errors: tuple[Error, ...],
        skipped: tuple[Skipped, ...],
    ) -> None:
        self.errors, self.skipped = errors, skipped
        for error in errors:
            assert error.location
            self.files.setdefault(error.location.whole_file, FileCoverage()).is_complete = False
        for location, file in self.files.items():
            file.is_runtime = location in inventory.runtimes
        finder = _InputFinder(self.inputs, inventory.tree)
        self._sort_into_packages(inventory, finder)
        self._add_empty_inputs(finder)
        verdicts = Verdicts(inventory)
        self.asked = [verdicts.check(device) for device in devices]
        others = [gpu for gpu in self._gpus_to_judge(inventory) if gpu not in devices]
        self.other_verdicts = map(verdicts.check, others)

    def _sort_into_packages(self, inventory: Inventory, finder: _InputFinder) -> None:
        """The rows are those that `check` judges, and also the packages that have no device code."""
        self.packages = {package.location: PackageContents(package) for package in inventory.packages}
        owners: dict[Location, Location] = {}
        for unit in Layout(inventory).units:
            if unit.files or unit.package:
                self.packages.setdefault(unit.location, PackageContents(unit.package))
            owners.update((file.location, unit.location) for file in unit.files)
        for location, file in self.files.items():
            if location in owners:
                owner = owners[location]
            elif package := inventory.packages.of(location):
                owner = package.location
            elif file.is_complete:
                owner = finder.input_of(location)
            else:
                # It may be a package that is too damaged to tell its name.
                owner = Location(location.file)
            self.packages.setdefault(owner, PackageContents(None)).files.append(file)

    def _add_empty_inputs(self, finder: _InputFinder) -> None:
        """Every input gets its rows, so that one without device code is seen to have none."""
        with_package_row = set(map(finder.input_of, self.packages))
        with_file_row = set(map(finder.input_of, self.files))
        for location in map(Location, self.inputs):
            if finder.input_of(location) not in with_package_row:
                self.packages[location] = PackageContents(None)
            if finder.input_of(location) not in with_file_row:
                self.files[location] = FileCoverage()

    def _gpus_to_judge(self, inventory: Inventory) -> list[Target]:
        """As many as there is time for. Those that some image names come first."""
        named = {target.processor for target in inventory.targets if target}

        def is_absent(gpu: Target) -> bool:
            return named.isdisjoint((gpu.processor, gpu.profile and gpu.profile.generic))

        judgements = _SPARE_JUDGEMENTS + self._image_bytes // _BYTES_PER_JUDGEMENT
        return sorted(GPUS, key=is_absent)[: judgements // (self._items_to_judge + 1)]

    def _shared(self, text: Text) -> Text:
        """One copy for all the targets that a kernel is built for."""
        if text not in self._texts:
            self._characters += len(text) * (1 if isinstance(text, bytes) or text.isascii() else 4)
        shared = self._texts.setdefault(text, text)
        assert isinstance(shared, type(text))
        return shared
