"""`doctor`: why the software cannot use this GPU, and what to do."""

import os
import sys
from dataclasses import dataclass
from pathlib import Path
from typing import Unpack

from softgpu.analysis.check.result import DeviceResult
from softgpu.analysis.doctor.diagnosis import Diagnosis
from softgpu.analysis.doctor.examiner import Examiner
from softgpu.analysis.doctor.gpus import GpuOrigin
from softgpu.analysis.doctor.problems import Advice, DoctorProblem, Shell
from softgpu.analysis.doctor.process import Context
from softgpu.analysis.doctor.releases import Runtime
from softgpu.api.doctor_gpus import asked_gpus
from softgpu.api.doctor_inputs import ChosenInput, doctor_inputs
from softgpu.api.doctor_reading import Readings
from softgpu.api.keywords import checks_keywords
from softgpu.api.options import Targets
from softgpu.api.result import Result
from softgpu.api.session import Outcome, ReadingOptions, Sources, flattened
from softgpu.core.errors import UsageError, quoted
from softgpu.core.limits import Limits
from softgpu.model.found import Skipped
from softgpu.model.rocm import Release, parse_release
from softgpu.reading.inputs import display_name
from softgpu.reading.libraries import Disk
from softgpu.reading.rooted import THIS_MACHINE
from softgpu.schemas.check import result_record
from softgpu.schemas.doctor import diagnosis_record, problem_record
from softgpu.schemas.records import Record


@dataclass(frozen=True)
class DoctorResult(Result):
    """`diagnoses` and `advice` have an item for each GPU. `problems` and `steps` are for all of them."""

    command = "doctor"
    diagnoses: tuple[Diagnosis, ...]
    advice: tuple[list[str], ...]
    gpu_origin: GpuOrigin
    places: tuple[ChosenInput, ...]
    runtime: Runtime | None
    problems: tuple[DoctorProblem, ...] = ()
    steps: tuple[Advice, ...] = ()

    @property
    def results(self) -> tuple[DeviceResult, ...]:
        return tuple(diagnosis.result for diagnosis in self.diagnoses)

    @property
    def is_settled(self) -> bool:
        """False if something that was not read could change the answer."""
        is_open = (
            each.result.verdict == "unknown" and not each.has_failing_problem for each in self.diagnoses
        )
        return self.complete and not any(is_open)

    def _is_yes(self) -> bool:
        return all(diagnosis.is_yes for diagnosis in self.diagnoses)

    def _body(self) -> Record:
        runtime = self.runtime
        return {
            "chosen_inputs": [{"path": display_name(p.path), "origin": p.origin} for p in self.places],
            "rocm": runtime and {"version": str(runtime.release), "origin": runtime.origin},
            "gpu_origin": self.gpu_origin,
            "gpus": list(map(diagnosis_record, self.diagnoses)),
            "problems": list(map(problem_record, self.problems)),
            "results": list(map(result_record, self.results)),
        }


def _stated_release(rocm: str | None) -> Release | None:
    release = None if rocm is None else parse_release(rocm)
    if rocm is not None and release is None:
        raise UsageError(f"--rocm: {quoted(rocm)} is not a version such as 6.4")
    return release


def _root_folder(root: str | os.PathLike[str] | None) -> Path:
    if root is None:
        return THIS_MACHINE
    if not os.path.isdir(root):
        raise UsageError(f"--root: {quoted(os.fspath(root), 200)} is no folder")
    return Path(root)


def _reported(outcome: Outcome, examiner: Examiner, options: ReadingOptions) -> Outcome:
    """Tells the caller what has a say. An error that has none becomes something skipped."""
    errors, skipped = [], list(outcome.skipped)
    for error in outcome.errors:
        if error.location and (reason := examiner.why_without_say(error)):
            skipped.append(Skipped(error.location, reason))
        else:
            errors.append(error)
    notices = tuple(filter(examiner.is_of_interest, outcome.notices))
    if on_error := options.get("on_error"):
        for error in errors:
            on_error(error)
    if on_notice := options.get("on_notice"):
        for notice in notices:
            on_notice(notice)
    return outcome._replace(
        errors=tuple(errors), skipped=tuple(skipped), notices=notices, complete=not errors
    )


@checks_keywords
def doctor(
    *sources: Sources,
    devices: Targets | None = None,
    log: Sources | None = None,
    rocm: str | None = None,
    root: str | os.PathLike[str] | None = None,
    asic_revision: int | None = None,
    **options: Unpack[ReadingOptions],
) -> DoctorResult:
    """Whether what a process would load can use the GPU, and what to do. With no source, it is Python's."""
    release, folder, variables = _stated_release(rocm), _root_folder(root), os.environ
    gpus, evidence = asked_gpus(devices, log, asic_revision, folder, variables)
    named = flattened(sources)
    if sources and not named:
        raise UsageError("the list of sources is empty")
    inputs = doctor_inputs(named, folder, variables, options)
    context = Context(
        disk=Disk(folder, variables, options.get("limits") or Limits()),
        rocm=inputs.machines_rocm,
        release=release,
        blamed_libraries=evidence.log.blamed_libraries if evidence.log else (),
    )
    claimed = [each.override.claimed for each in gpus if each.override and each.override.claimed]
    readings = Readings(inputs, [*(each.gpu.target for each in gpus), *claimed], options)
    readings.follow(context, variables)

    shell = Shell(is_windows=sys.platform == "win32", environment=next(iter(inputs.environments), None))
    examiner = Examiner(readings.software, context, gpus, evidence, shell)
    return DoctorResult(
        outcome=_reported(readings.outcome, examiner, options),
        diagnoses=examiner.diagnoses,
        advice=tuple(diagnosis.advice for diagnosis in examiner.diagnoses),
        gpu_origin=evidence.origin,
        places=tuple(inputs.chosen),
        runtime=examiner.runtime,
        problems=examiner.problems,
        steps=examiner.steps,
    )
