"""Reads the inputs once for all that the HTML report shows."""

from functools import partial

from softgpu.analysis.lint.linter import Examined, examine
from softgpu.analysis.report import GPUS, Report
from softgpu.api.check import InventoryCollector
from softgpu.api.collectors import Collector, collect
from softgpu.api.files import source_name
from softgpu.api.lint import LintCollector
from softgpu.api.listing import ListedImage, Listing, list_image
from softgpu.api.session import Session
from softgpu.model.found import Fact, ImagePlace, PlainFile, Problem
from softgpu.model.image import Image
from softgpu.reading.request import Request
from softgpu.target.identity import Target, declared_target
from softgpu.target.matching import admits


def _examine_if_wanted(wanted: tuple[Target, ...] | None, image: Image) -> Examined | None:
    return examine(image) if admits(wanted, image.target) else None


class _ContentsCollector(Collector[ListedImage]):
    """Gives the report every image, and the kernels of those that --target keeps."""

    def __init__(self, report: Report, listing: Listing, wanted: tuple[Target, ...] | None) -> None:
        self.summarize = list_image
        self._report, self._listing, self._wanted = report, listing, wanted

    def add_image(self, place: ImagePlace, summary: ListedImage) -> None:
        self._report.add_item(place.size or 0)
        is_wanted = admits(self._wanted, declared_target(summary.target or ""))
        if not place.external:
            self._report.add_image(place, summary.target, is_wanted)
        if is_wanted:
            for row in self._listing.add(place, summary):
                self._report.add_kernel(row)

    def add(self, item: Problem | PlainFile | Fact) -> None:
        self._report.add_item()


def _tell_of_gaps(session: Session, report: Report) -> None:
    if session.admitted_images and not report.tally.images:
        session.record_notice(f"no image is for {', '.join(target.id for target in report.target_filter)}")
    if len(report.kernels) < report.kernel_count:
        shown = f"{len(report.kernels):,} of {report.kernel_count:,}"
        session.record_notice(f"the page lists the first {shown} kernels; --target or --exclude narrows it")
    for result in report.asked:
        if not result.is_yes:
            session.record_notice(f"the verdict for {result.device} is {result.verdict}; the page says why")


def gather_report(session: Session, devices: tuple[Target, ...]) -> Report:
    # The verdicts need the headers of every image, so --target only chooses whose kernels are read.
    wanted, session.targets = session.targets, None
    processors = None if wanted is None else frozenset(target.processor for target in wanted)
    report = Report(inputs=list(map(source_name, session.sources)), target_filter=wanted or ())
    inventory = InventoryCollector(session, (*GPUS, *devices))
    lint = LintCollector(report.add_finding)
    lint.summarize = partial(_examine_if_wanted, wanted)
    with Listing(session) as listing:
        collectors = (lint, inventory, _ContentsCollector(report, listing, wanted))
        collect(session, Request(kernels_for=processors, is_verdict=True), collectors, skips_links=True)
    report.finish(inventory.inventory, devices, session.outcome.errors, session.outcome.skipped)
    _tell_of_gaps(session, report)
    return report
