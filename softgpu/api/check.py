"""`check`: whether there is compatible code for a device."""

import os
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial, reduce
from typing import Unpack

from softgpu.analysis.check.inventory import FileSystem, Inventory
from softgpu.analysis.check.override import twins_of
from softgpu.analysis.check.packages import Packages
from softgpu.analysis.check.result import DeviceResult, Verdicts
from softgpu.analysis.check.selection import Candidate, candidate_of
from softgpu.analysis.check.table import InputResult, SupportRow, all_inputs, rows_of_inputs, rows_of_packages
from softgpu.analysis.check.tensile.names import is_code_for_others
from softgpu.api.collectors import Collector, collect
from softgpu.api.devices import resolve_gpus
from softgpu.api.keywords import checks_keywords
from softgpu.api.options import Targets
from softgpu.api.result import Result
from softgpu.api.session import Outcome, ReadingOptions, Session, Sources
from softgpu.core.errors import Location
from softgpu.model.found import Fact, ImagePlace, PlainFile, Problem
from softgpu.model.host import Host
from softgpu.model.package import Archive
from softgpu.reading.inputs import Source, display_name
from softgpu.reading.request import HEADERS_ONLY, Request
from softgpu.schemas.check import input_record, result_record
from softgpu.schemas.records import Record
from softgpu.target.identity import Target
from softgpu.target.names import Gpu

_HEADERS_REQUEST = Request(kernels_for=HEADERS_ONLY)


@dataclass(frozen=True)
class CheckResult(Result):
    """The answer of `check`: a verdict for each device."""

    command = "check"
    results: tuple[DeviceResult, ...]
    # Each input's own verdicts. It is empty unless each was judged by itself.
    inputs: tuple[InputResult, ...] = ()
    # What the user wrote for a device, where that is not its ID.
    typed_names: Mapping[Target, list[str]] = field(default_factory=dict)

    @property
    def table(self) -> list[SupportRow]:
        """A row for each package or input, with a cell for each of `results`."""
        return rows_of_inputs(self.inputs) if self.inputs else rows_of_packages(self.results)

    @property
    def is_settled(self) -> bool:
        """False if something that was not read could change a verdict."""
        return self.complete and all(result.verdict != "unknown" for result in self.results)

    def _is_yes(self) -> bool:
        return all(result.is_yes for result in self.results)

    def _body(self) -> Record:
        body: Record = {"results": [result_record(result) for result in self.results]}
        if self.inputs:
            body["inputs"] = [input_record(each) for each in self.inputs]
        return body


def _also_for(processors: frozenset[str] | None, more: Iterable[str]) -> frozenset[str] | None:
    """None stands for every processor, and stays None."""
    return None if processors is None else processors.union(more)


def _with_twins(devices: Iterable[Target]) -> list[Target]:
    """An override may make a device pass for any of its twins."""
    return [target for device in devices for target in (device, *twins_of(device))]


def _verdict_request(devices: Iterable[Target], request: Request) -> Request:
    """Adds to a request what the verdicts for these devices need, and the advice on an override."""
    profiles = [target.profile for target in _with_twins(devices) if target.profile]
    choosable = (name for profile in profiles for name in (profile.name, profile.generic) if name)
    return request._replace(
        # Only a revision is recorded in the kernels' metadata.
        kernels_for=_also_for(
            request.kernels_for, (profile.name for profile in profiles if profile.revisions)
        ),
        loading_for=_also_for(request.loading_for, choosable),
        wanted_files=(*request.wanted_files, Inventory.wanted_bytes, Packages.wanted_bytes),
        facts=request.facts | {Archive, Host},
        keeps_results=True,
    )


def _size_of(path: str) -> int | None:
    return os.path.getsize(path) if os.path.exists(path) else None


class InventoryCollector(Collector[Candidate]):
    """Gathers what the verdicts for these devices need.

    With `skips_other_gpus`, Tensile code that is named for other GPUs is not opened. That changes no verdict,
    but hides its damage from this and every other collector.
    """

    sees_every_name = True

    def __init__(self, session: Session, devices: Iterable[Target], skips_other_gpus: bool = False) -> None:
        self._skips_other_gpus = skips_other_gpus
        self.summarize = candidate_of
        self._devices = tuple(devices)
        exclusions = session.reader.inputs.exclusions
        file_system = FileSystem(
            real_path=os.path.realpath,
            size_of=_size_of,
            is_excluded=lambda location: exclusions.reason(location) is not None,
        )
        self.inventory = Inventory(map(display_name, session.paths), file_system)

    def widen(self, request: Request) -> Request:
        if self._skips_other_gpus:
            processors = frozenset(target.processor for target in _with_twins(self._devices))
            request = request._replace(passes_over=partial(is_code_for_others, processors))
        return _verdict_request(self._devices, request)

    def add_image(self, place: ImagePlace, summary: Candidate) -> None:
        self.inventory.add_image(place, summary)

    def add(self, item: Problem | PlainFile | Fact) -> None:
        self.inventory.add(item)


def _read_verdicts(session: Session, devices: tuple[Target, ...], request: Request) -> Verdicts:
    collector = InventoryCollector(session, devices)
    collect(session, request, [collector])
    return Verdicts(collector.inventory)


def chosen_images(
    session: Session, devices: tuple[Target, ...], with_failing: bool = False
) -> frozenset[Location]:
    """Where the images are that any of the devices would load.

    `with_failing` adds those that a device would pick, and then fail to load.
    """
    locations: set[Location] = set()
    verdicts = _read_verdicts(session, devices, _HEADERS_REQUEST)
    for result in map(verdicts.check, devices):
        locations.update(image.location for image in result.chosen)
        if with_failing:
            failing = (coverage.failing_image for gap in result.gaps for coverage in gap.coverages)
            locations.update(filter(None, failing))
    return frozenset(locations)


def _typed_names(gpus: Iterable[Gpu]) -> dict[Target, list[str]]:
    names: dict[Target, list[str]] = {}
    for gpu in gpus:
        if gpu.typed is None or gpu.typed.lower() == gpu.target.id:
            continue
        known = names.setdefault(gpu.target, [])
        if gpu.typed not in known:
            known.append(gpu.typed)
    return names


def _check_together(session: Session, devices: tuple[Target, ...]) -> tuple[DeviceResult, ...]:
    verdicts = _read_verdicts(session, devices, _HEADERS_REQUEST._replace(is_verdict=True))
    return tuple(map(verdicts.check, devices))


def _input_name(session: Session) -> str:
    """Of a session with one source. Bytes and streams have no path, and are named by the reading."""
    if session.paths:
        return display_name(session.paths[0])
    return next(iter(session.reader.inputs)).name


def _check_each(
    sources: Sequence[Source], devices: tuple[Target, ...], options: ReadingOptions
) -> tuple[Outcome, tuple[InputResult, ...]]:
    """Each source has a reading of its own, so that no link or reference can lead to another."""
    outcomes, inputs = [], []
    for source in sources:
        session = Session([source], **options)
        inputs.append(InputResult(input=_input_name(session), results=_check_together(session, devices)))
        outcomes.append(session.outcome)
    return reduce(Outcome.joined, outcomes), tuple(inputs)


@checks_keywords
def check(
    *sources: Sources,
    devices: Targets,
    each: bool = False,
    asic_revision: int | None = None,
    **options: Unpack[ReadingOptions],
) -> CheckResult:
    """Whether the sources have compatible code for each device, and if not, why.

    The sources count as one installation. With `each`, every one of them must pass by itself.
    """
    gpus = resolve_gpus(devices, asic_revision)
    targets = tuple(dict.fromkeys(gpu.target for gpu in gpus))
    session = Session(sources, **options)
    if each and session.sources:
        outcome, inputs = _check_each(session.sources, targets, options)
        results = tuple(all_inputs(inputs, column) for column in range(len(targets)))
        return CheckResult(outcome=outcome, results=results, inputs=inputs, typed_names=_typed_names(gpus))
    results = _check_together(session, targets)
    return CheckResult(outcome=session.outcome, results=results, typed_names=_typed_names(gpus))
