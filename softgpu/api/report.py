"""Gathers what the HTML report shows."""

import os
from collections.abc import Iterator
from functools import partial

from softgpu.analysis.check.inventory import Inventory
from softgpu.analysis.check.result import DeviceResult, Verdicts
from softgpu.analysis.lint.linter import Examined, examine
from softgpu.analysis.report import FileCoverage, PackageContents, Report
from softgpu.api.check import InventoryCollector
from softgpu.api.collectors import Collector, collect
from softgpu.api.files import source_name
from softgpu.api.lint import LintCollector
from softgpu.api.listing import ListedImage, Listing, list_image
from softgpu.api.session import Session
from softgpu.core.errors import Location
from softgpu.model.found import Fact, ImagePlace, PlainFile, Problem
from softgpu.model.image import Image
from softgpu.reading.request import Request
from softgpu.target.identity import Target, declared_target, parse_target
from softgpu.target.matching import admits
from softgpu.target.processors import GFX8, PROCESSORS

# HIP has never run on older ones.
GPUS = tuple(parse_target(p.name) for p in PROCESSORS.values() if p.generation >= GFX8 and not p.is_generic)
# Images times GPUs. Past this, the GPUs that the inputs do not name get no verdict, and the page says so.
# A real image is large enough to earn one for every GPU.
_SPARE_JUDGEMENTS, _BYTES_PER_JUDGEMENT = 100_000, 1000


def _examine_if_wanted(wanted: tuple[Target, ...] | None, image: Image) -> Examined | None:
    return examine(image) if admits(wanted, image.target) else None


class _Contents(Collector[ListedImage]):
    """Gives the report every image, and the kernels of those that --target keeps."""

    def __init__(self, report: Report, listing: Listing, wanted: tuple[Target, ...] | None) -> None:
        self.summarize = list_image
        self._report, self._listing, self._wanted = report, listing, wanted
        self._items, self._bytes = 1, 0

    @property
    def judged_gpus(self) -> int:
        """The number of GPUs that there is time to judge."""
        return (_SPARE_JUDGEMENTS + self._bytes // _BYTES_PER_JUDGEMENT) // self._items

    def add_image(self, place: ImagePlace, summary: ListedImage) -> None:
        self._items += 1
        self._bytes += place.size or 0
        is_wanted = admits(self._wanted, declared_target(summary.target or ""))
        if not place.external:
            self._report.add_image(place, summary.target, is_wanted)
        if is_wanted:
            for row in self._listing.add(place, summary):
                self._report.add_kernel(row)

    def add(self, item: Problem | PlainFile | Fact) -> None:
        self._items += 1


def _read(session: Session, report: Report, inventory: InventoryCollector) -> int:
    """The verdicts need the headers of every image, so --target only chooses whose kernels are read.

    Gives the number of GPUs that there is time to judge.
    """
    wanted, session.targets = session.targets, None
    processors = None if wanted is None else frozenset(target.processor for target in wanted)
    lint = LintCollector(lambda finding: report.add_findings([finding]))
    lint.summarize = partial(_examine_if_wanted, wanted)
    with Listing(session) as listing:
        contents = _Contents(report, listing, wanted)
        request = Request(kernels_for=processors, is_verdict=True)
        collect(session, request, [lint, inventory, contents], skips_links=True)
    return contents.judged_gpus


def _verdicts(inventory: Inventory, most: int) -> Iterator[DeviceResult]:
    named = {target.processor for target in inventory.targets if target}

    def is_absent(gpu: Target) -> bool:
        return named.isdisjoint((gpu.processor, gpu.profile and gpu.profile.generic))

    verdicts = Verdicts(inventory)
    return map(verdicts.check, sorted(GPUS, key=is_absent)[:most])


def _input_of(file: str, inputs: set[str]) -> Location:
    path = file
    while path not in inputs and path + os.sep not in inputs and (folder := os.path.dirname(path)) != path:
        path = folder
    return Location(next((name for name in (path, path + os.sep) if name in inputs), file))


def _sort_into_packages(report: Report, inventory: Inventory) -> None:
    """Every package and every input gets a row, so that one without device code is seen to have none."""
    inputs = set(report.inputs)
    report.packages = {package.location: PackageContents(package) for package in inventory.packages}
    for location, file in report.files.items():
        package = inventory.packages.of(location)
        owner = package.location if package else _input_of(location.file, inputs)
        report.packages.setdefault(owner, PackageContents(package)).files.append(file)
    represented = {_input_of(location.file, inputs) for location in report.packages}
    with_files = {_input_of(location.file, inputs) for location in report.files}
    for location in map(Location, report.inputs):
        if location not in represented:
            report.packages[location] = PackageContents(None)
        if location not in with_files:
            report.files[location] = FileCoverage()


def gather_report(session: Session) -> Report:
    wanted = session.targets or ()
    report = Report(list(map(source_name, session.sources)), [target.id for target in wanted])
    collector = InventoryCollector(session, GPUS)
    judged_gpus = _read(session, report, collector)
    inventory = collector.inventory
    if session.admitted_images and not report.tally.images:
        session.tell(f"no image is for {', '.join(report.target_filter)}")
    if len(report.kernels) < report.kernel_count:
        shown = f"{len(report.kernels):,} of {report.kernel_count:,}"
        session.tell(f"the page lists the first {shown} kernels; --target or --exclude narrows it")
    found = [declared_target(total.id) for total in report.tally.totals if total.id]
    report.absent_targets = [one.id for one in wanted if not any(admits((one,), other) for other in found)]
    report.errors, report.skipped = session.outcome.errors, session.outcome.skipped
    for error in report.errors:
        assert error.location
        report.files.setdefault(error.location.whole_file, FileCoverage()).is_complete = False
    _sort_into_packages(report, inventory)
    report.verdicts = _verdicts(inventory, judged_gpus)
    return report
