"""`check`: whether there is compatible code for a device."""

import os
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Unpack

from softgpu.analysis.check.inventory import Inventory, Surroundings
from softgpu.analysis.check.override import twins_of
from softgpu.analysis.check.packages import Packages
from softgpu.analysis.check.result import DeviceResult, Verdicts
from softgpu.analysis.check.selection import Candidate, candidate_of
from softgpu.api.collectors import Collector, collect
from softgpu.api.devices import resolve_devices
from softgpu.api.keywords import checks_keywords
from softgpu.api.options import Targets
from softgpu.api.result import Result
from softgpu.api.session import ReadingOptions, Session, Sources
from softgpu.core.errors import Location
from softgpu.model.found import Fact, ImagePlace, PlainFile, Problem
from softgpu.model.host import Host
from softgpu.model.package import Archive
from softgpu.reading.inputs import display_name
from softgpu.reading.request import HEADERS_ONLY, Request
from softgpu.schemas.check import result_record
from softgpu.schemas.records import Record
from softgpu.target.identity import Target

_HEADERS = Request(kernels_for=HEADERS_ONLY)


@dataclass(frozen=True)
class CheckResult(Result):
    command = "check"
    results: tuple[DeviceResult, ...]

    @property
    def is_settled(self) -> bool:
        """False if something that was not read could change a verdict."""
        return self.complete and all(result.verdict != "unknown" for result in self.results)

    def _is_yes(self) -> bool:
        return all(result.is_yes for result in self.results)

    def _body(self) -> Record:
        return {"results": [result_record(result) for result in self.results]}


def _with(processors: frozenset[str] | None, more: Iterable[str]) -> frozenset[str] | None:
    return None if processors is None else processors.union(more)


def verdict_request(devices: Iterable[Target], request: Request = _HEADERS) -> Request:
    """Adds to a request what the verdicts for these devices need, and the advice on an override."""
    profiles = [t.profile for device in devices for t in (device, *twins_of(device)) if t.profile]
    choosable = (name for profile in profiles for name in (profile.name, profile.generic) if name)
    return request._replace(
        # Only a revision is recorded in the kernels' metadata.
        kernels_for=_with(request.kernels_for, (profile.name for profile in profiles if profile.revisions)),
        loading_for=_with(request.loading_for, choosable),
        wanted_files=(*request.wanted_files, Inventory.wanted_bytes, Packages.wanted_bytes),
        facts=request.facts | {Archive, Host},
        keeps_results=True,
    )


def _size_of(path: str) -> int | None:
    return os.path.getsize(path) if os.path.exists(path) else None


class InventoryCollector(Collector[Candidate]):
    """Gathers what the verdicts for these devices need."""

    def __init__(self, session: Session, devices: Iterable[Target]) -> None:
        self.summarize = candidate_of
        self._devices = tuple(devices)
        exclusions = session.reader.inputs.exclusions
        surroundings = Surroundings(os.path.realpath, _size_of, lambda at: exclusions.reason(at) is not None)
        self.inventory = Inventory(map(display_name, session.paths), surroundings)

    def widen(self, request: Request) -> Request:
        return verdict_request(self._devices, request)

    def add_image(self, place: ImagePlace, summary: Candidate) -> None:
        self.inventory.add_image(place, summary)

    def add(self, item: Problem | PlainFile | Fact) -> None:
        self.inventory.add(item)


def _read(session: Session, devices: tuple[Target, ...], request: Request) -> Verdicts:
    collector = InventoryCollector(session, devices)
    collect(session, request, [collector])
    return Verdicts(collector.inventory)


def chosen_images(session: Session, devices: tuple[Target, ...]) -> frozenset[Location]:
    """Where the images are that any of the devices would load."""
    verdicts = _read(session, devices, _HEADERS)
    return frozenset(image.location for device in devices for image in verdicts.check(device).chosen)


@checks_keywords
def check(
    *sources: Sources, devices: Targets, asic_revision: int | None = None, **options: Unpack[ReadingOptions]
) -> CheckResult:
    """Whether the sources have compatible code for each device, and if not, why."""
    resolved = resolve_devices(devices, asic_revision)
    session = Session(sources, **options)
    verdicts = _read(session, resolved, _HEADERS._replace(is_verdict=True))
    return CheckResult(session.outcome, tuple(map(verdicts.check, resolved)))
