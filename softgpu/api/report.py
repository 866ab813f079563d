"""Gathers what the HTML report shows."""

import os
from collections.abc import Iterator
from functools import partial
from typing import NamedTuple

from softgpu.analysis.check.inventory import Inventory
from softgpu.analysis.check.result import DeviceResult, Verdicts
from softgpu.analysis.check.selection import Candidate, candidate_of
from softgpu.analysis.lint.linter import Examined, Linter, count_findings, examine
from softgpu.analysis.report import FileCoverage, PackageContents, Report
from softgpu.api.check import inventory_for, verdict_request
from softgpu.api.files import source_name
from softgpu.api.lint import with_lint
from softgpu.api.listing import ListedImage, Listing, list_image
from softgpu.api.session import Session
from softgpu.core.errors import Location
from softgpu.model.found import ReadImage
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


class _Summary(NamedTuple):
    """`examined` is None for an image that --target leaves out."""

    listed: ListedImage
    candidate: Candidate
    examined: Examined | None


def _summarize(wanted: tuple[Target, ...] | None, image: Image) -> _Summary:
    return _Summary(
        list_image(image), candidate_of(image), examine(image) if admits(wanted, image.target) else None
    )


def _count_findings(summary: _Summary) -> int:
    return count_findings(summary.examined)


def _read(session: Session, report: Report, inventory: Inventory) -> int:
    """The verdicts need the headers of every image, so --target only chooses whose kernels are read.

    Gives the number of GPUs that there is time to judge.
    """
    wanted, session.targets = session.targets, None
    processors = None if wanted is None else frozenset(target.processor for target in wanted)
    request = Request(kernels_for=processors, is_verdict=True, count_findings=_count_findings)
    linter, items, size = Linter(sees_every_image=True), 1, 0
    with Listing(session) as listing:
        for item in session.read(
            partial(_summarize, wanted), verdict_request(GPUS, with_lint(request)), skips_links=True
        ):
            items += 1
            if not isinstance(item, ReadImage):
                inventory.add(item)
                report.add_findings(linter.note(item))
                continue
            place, (listed, candidate, examined) = item.place, item.summary
            size += place.size or 0
            inventory.add_image(place, candidate)
            report.add_findings(linter.add(place, examined))
            if not place.external:
                report.add_image(place, listed.target, examined is not None)
            if examined:
                for row in listing.add(place, listed):
                    report.add_kernel(row)
    report.add_findings(linter.finish())
    return (_SPARE_JUDGEMENTS + size // _BYTES_PER_JUDGEMENT) // items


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
    inventory = inventory_for(session)
    judged_gpus = _read(session, report, inventory)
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
