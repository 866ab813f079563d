"""`doctor`: which installed package has no code for this GPU, and what to do."""

import os
import sys
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from io import BytesIO
from pathlib import Path
from typing import NamedTuple, Unpack

from softgpu.analysis.check.inventory import TENSILE_HOSTS, Inventory
from softgpu.analysis.check.result import DeviceResult
from softgpu.analysis.check.selection import Candidate
from softgpu.analysis.doctor.advice import advice_for
from softgpu.analysis.doctor.diagnosis import (
    Diagnosis,
    Doctor,
    Runtime,
    SetOverride,
    bundled_runtime,
    set_override,
)
from softgpu.analysis.doctor.linkage import Linkage
from softgpu.analysis.lint.findings import Finding
from softgpu.analysis.lint.linter import Examined, examine
from softgpu.api.check import InventoryCollector
from softgpu.api.collectors import collect
from softgpu.api.devices import resolve_gpus
from softgpu.api.keywords import checks_keywords
from softgpu.api.lint import LintCollector
from softgpu.api.options import BadTarget, Targets
from softgpu.api.result import Result
from softgpu.api.session import Outcome, ReadingOptions, Session, Sources, flattened
from softgpu.core.errors import Error, ExternalCode, Location, UnsupportedTarget, UsageError, quoted
from softgpu.model.found import Fact, ImagePlace, PlainFile, Problem, Skipped
from softgpu.model.host import Host
from softgpu.model.image import Image
from softgpu.model.rocm import parse_release
from softgpu.reading.device_logs import logged_gpus
from softgpu.reading.environment import Place, installed_release, python_environment, rocm_installation
from softgpu.reading.inputs import STANDARD_INPUT, Source, display_name
from softgpu.reading.machine import machine_gpus
from softgpu.reading.request import Request
from softgpu.schemas.check import result_record
from softgpu.schemas.doctor import diagnosis_record
from softgpu.schemas.records import Record
from softgpu.target.identity import Target
from softgpu.target.names import Gpu

_FINDINGS_OF_AN_IMAGE = 5
_HOW_TO_NAME = (
    'name it with --device, such as --device "RX 7900 XTX", or give the output of rocminfo with --log'
)


@dataclass(frozen=True)
class DoctorResult(Result):
    """`diagnoses` and `advice` have an item for each GPU. `places` is empty if the inputs were named."""

    command = "doctor"
    diagnoses: tuple[Diagnosis, ...]
    advice: tuple[list[str], ...]
    gpu_origin: str
    places: tuple[Place, ...]
    runtime: Runtime | None

    @property
    def results(self) -> tuple[DeviceResult, ...]:
        return tuple(diagnosis.result for diagnosis in self.diagnoses)

    @property
    def is_settled(self) -> bool:
        """False if something that was not read could change a verdict."""
        return self.complete and all(result.verdict != "unknown" for result in self.results)

    def _is_yes(self) -> bool:
        return all(diagnosis.is_yes for diagnosis in self.diagnoses)

    def _body(self) -> Record:
        runtime = self.runtime
        return {
            "chosen_inputs": [{"path": display_name(p.path), "origin": p.origin} for p in self.places],
            "rocm": runtime and {"version": str(runtime.release), "origin": runtime.origin},
            "gpu_origin": self.gpu_origin,
            "gpus": list(map(diagnosis_record, self.diagnoses, self.advice)),
            "results": [result_record(result) for result in self.results],
        }


class _Reading(NamedTuple):
    inventory: Inventory
    hosts: dict[Location, Host]
    findings: dict[Location, list[Finding]]


def _gpus_in_log(log: Source) -> list[Gpu]:
    try:
        if isinstance(log, bytes | bytearray | memoryview):
            gpus = logged_gpus(BytesIO(log))
        elif not isinstance(log, str | os.PathLike):
            gpus = logged_gpus(log)
        else:
            with open(0 if log == STANDARD_INPUT else log, "rb", closefd=log != STANDARD_INPUT) as file:
                gpus = logged_gpus(file)
    except OSError as error:
        raise UsageError(f"--log: cannot read {quoted(str(log), 200)}: {error.strerror}") from None
    except Error as error:
        raise UsageError(f"--log: {error}") from None
    if not gpus:
        raise UsageError(
            "--log: the text names no GPU. Save the output of rocminfo, or of the failing program run with "
            'AMD_LOG_LEVEL=1, or name the GPU, as in --device "RX 7900 XTX"'
        )
    return gpus


def _gpus(devices: Targets | None, log: Source | None, asic_revision: int | None) -> tuple[list[Gpu], str]:
    if devices is not None:
        return resolve_gpus(devices, asic_revision), "--device"
    if asic_revision is not None:
        raise UsageError("--asic-revision needs --device")
    if log is not None:
        return _gpus_in_log(log), "--log"
    try:
        if gpus := machine_gpus():
            return gpus, "this machine"
    except UnsupportedTarget as error:
        raise BadTarget(f"{error}; {_HOW_TO_NAME}") from None
    raise UsageError(f"no AMD GPU was found on this machine; {_HOW_TO_NAME}")


def _default_places(system: Place | None) -> list[Place]:
    """ROCM_PATH may lead into the environment, as it does with conda's and TheRock's packages."""
    python = python_environment()
    if system is None:
        return [python]
    ours, theirs = ([Path(os.path.realpath(part)) for part in place.parts] for place in (python, system))
    is_inside = any(a.is_relative_to(b) or b.is_relative_to(a) for a in ours for b in theirs)
    return [python] if is_inside else [python, system]


def _redirects() -> dict[str, Place]:
    """The Tensile folders that rocBLAS and hipBLASLt are told to open."""
    variables = {library: f"{library.upper()}_TENSILE_LIBPATH" for library in TENSILE_HOSTS}
    return {
        library: Place(path, variable, (path,))
        for library, variable in variables.items()
        if (path := os.environ.get(variable))
    }


def _is_inside(place: Place, others: Sequence[Place]) -> bool:
    path = Path(os.path.realpath(place.path))
    return any(path.is_relative_to(os.path.realpath(part)) for other in others for part in other.parts)


class _SoftwareCollector(InventoryCollector):
    def __init__(self, session: Session, devices: Sequence[Target]) -> None:
        super().__init__(session, devices)
        self.hosts: dict[Location, Host] = {}

    def add_image(self, place: ImagePlace, summary: Candidate) -> None:
        # Compilers such as Triton's bring libraries of bitcode, whatever GPU they were installed for.
        is_library = place.kind == "bitcode" and place.bundle is None
        if not is_library or place.location.file in self.inventory.inputs:
            super().add_image(place, summary)

    def add(self, item: Problem | PlainFile | Fact) -> None:
        super().add(item)
        if isinstance(item, Fact) and isinstance(item.detail, Host):
            self.hosts[item.location.whole_file] = item.detail


def _examine_if_read(image: Image) -> Examined | None:
    return examine(image) if image.kernels is not None else None


def _read(session: Session, devices: Sequence[Target]) -> _Reading:
    """Only the images that these devices might load are read further than their headers."""
    profiles = [device.profile for device in devices if device.profile]
    processors = frozenset(name for profile in profiles for name in (profile.name, profile.generic) if name)
    findings: dict[Location, list[Finding]] = defaultdict(list)

    def keep(finding: Finding) -> None:
        if finding.severity == "error" and len(findings[finding.location]) < _FINDINGS_OF_AN_IMAGE:
            findings[finding.location].append(finding)

    software, lint = _SoftwareCollector(session, devices), LintCollector(keep, sees_every_image=False)
    lint.summarize = _examine_if_read
    collect(session, Request(kernels_for=processors, is_verdict=True), [software, lint])
    return _Reading(software.inventory, software.hosts, findings)


def _installed_runtime(roots: Iterable[str]) -> Runtime | None:
    found = (
        Runtime(release, f"in {display_name(root)}") for root in roots if (release := installed_release(root))
    )
    return next(found, None)


def _outcome(session: Session, examiner: Doctor) -> Outcome:
    """Code that was not installed for a library that does not count leaves nothing open."""
    outcome, errors, skipped = session.outcome, [], []
    for error in outcome.errors:
        if (
            isinstance(error, ExternalCode)
            and error.location
            and not examiner.counts(error.location.whole_file)
        ):
            skipped.append(Skipped(error.location, "its code is elsewhere, and the library does not count"))
        else:
            errors.append(error)
    if not skipped:
        return outcome
    return outcome._replace(errors=tuple(errors), skipped=(*outcome.skipped, *skipped), complete=not errors)


@checks_keywords
def doctor(
    *sources: Sources,
    devices: Targets | None = None,
    log: Source | None = None,
    rocm: str | None = None,
    asic_revision: int | None = None,
    **options: Unpack[ReadingOptions],
) -> DoctorResult:
    """Which package has no code for the GPU, and what to do. With no source, reads the active environment."""
    release = parse_release(rocm) if rocm is not None else None
    if rocm is not None and release is None:
        raise UsageError(f"--rocm: {quoted(rocm)} is not a version such as 6.4")
    gpus, origin = _gpus(devices, log, asic_revision)
    variables = {} if sys.platform == "win32" else os.environ
    # GPUs of one kind get one diagnosis, unless the override differs between them.
    kinds: dict[tuple[Target, SetOverride | None], Gpu] = {}
    for gpu in gpus:
        kinds.setdefault((gpu.target, set_override(gpu, variables)), gpu)

    named, system = flattened(sources), rocm_installation()
    if sources and not named:
        raise UsageError("the list of sources is empty")
    paths = [os.fspath(source) for source in named if isinstance(source, str | os.PathLike)]
    roots = [path for path in paths if installed_release(path)]
    places = [] if named else _default_places(system)
    installation = places[1].parts if len(places) > 1 else roots
    redirects = {} if named else _redirects()
    for place in redirects.values():
        if os.path.isdir(place.path) and not _is_inside(place, places):
            places.append(place)
    if not named:
        options["follow_links"] = True
    session = Session(named or [part for place in places for part in place.parts], **options)
    claimed = [override.claimed for _, override in kinds if override and override.claimed]
    inventory, hosts, findings = _read(session, [*(target for target, _ in kinds), *claimed])
    inventory.redirects = {library: place.path for library, place in redirects.items()}

    linkage = Linkage(hosts, map(display_name, installation))
    if release:
        runtime: Runtime | None = Runtime(release, "from --rocm")
    elif linkage.bundled_runtime:
        runtime = bundled_runtime(inventory.packages.of(linkage.bundled_runtime))
    else:
        runtime = _installed_runtime([*roots, *([system.path] if system else [])])
    examiner = Doctor(inventory, linkage, findings, runtime, was_named=bool(named))
    if inventory.files and not (named or examiner.has_software):
        session.tell("no package in the environment has AMD GPU code or links ROCm; is it the right one?")
    diagnoses = [examiner.diagnose(gpu, override) for (_, override), gpu in kinds.items()]
    served = [each.gpu.target for each in diagnoses if each.is_yes and origin != "--device"]
    compiles = any(host.compiles_at_run_time and not linkage.is_rocm(at) for at, host in hosts.items())
    advice = (advice_for(each, runtime, served, origin == "--log", compiles) for each in diagnoses)
    return DoctorResult(
        _outcome(session, examiner), tuple(diagnoses), tuple(advice), origin, tuple(places), runtime
    )
