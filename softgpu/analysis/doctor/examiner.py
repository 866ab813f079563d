"""The whole answer: a diagnosis for each GPU, the problems of them all, and what to do."""

from collections.abc import Sequence
from functools import cache

from softgpu.analysis.doctor.advice import after_a_yes
from softgpu.analysis.doctor.diagnosis import diagnose
from softgpu.analysis.doctor.gpus import AskedGpu, Evidence
from softgpu.analysis.doctor.problems import Advice, DoctorProblem, Shell
from softgpu.analysis.doctor.process import Context, Process
from softgpu.analysis.doctor.software import FoundSoftware
from softgpu.analysis.doctor.steps import Patient, is_better_hidden, with_steps
from softgpu.analysis.doctor.verdicts import ProcessVerdicts
from softgpu.core.errors import Error, ExternalCode, LimitExceeded, Location
from softgpu.model.found import Notice
from softgpu.model.rocm import Release

_MOST_RELEASES_TRIED = 8


class Examiner:
    """Examines the GPUs that were asked about. `diagnoses` has an item for each."""

    def __init__(
        self,
        software: FoundSoftware,
        context: Context,
        gpus: Sequence[AskedGpu],
        evidence: Evidence,
        shell: Shell,
    ) -> None:
        self._software, self._evidence, self._shell = software, evidence, shell
        self._verdicts_assuming = cache(lambda release: ProcessVerdicts(Process(software, context, release)))
        self._verdicts = self._verdicts_assuming(None)
        patients = [self._examine(gpu) for gpu in gpus]
        self._patients = [
            with_steps(each, self._machine_of(each, patients), evidence, shell) for each in patients
        ]
        self.diagnoses = tuple(patient.diagnosis for patient in self._patients)
        self.runtime = self._verdicts.process.runtime

    def _examine(self, asked: AskedGpu) -> Patient:
        """Where the ROCm release is unknown, a package's builds for several releases are alternatives."""
        newest_first: list[Release | None] = [*reversed(self._verdicts.process.open_releases)]
        tried = []
        for release in newest_first[:_MOST_RELEASES_TRIED] or [None]:
            verdicts = self._verdicts_assuming(release)
            tried.append(Patient(asked, diagnose(asked, verdicts, self._evidence, self._shell), verdicts))
        return min(tried, key=lambda each: (each.diagnosis.has_failing_problem, not each.diagnosis.is_yes))

    def _machine_of(self, patient: Patient, patients: Sequence[Patient]) -> Sequence[Patient]:
        """GPUs that the user names may each be in another machine."""
        return [patient] if self._evidence.origin == "--device" else patients

    @property
    def problems(self) -> tuple[DoctorProblem, ...]:
        """Those of all the GPUs, each once, and those that fail first."""
        merged: dict[tuple[str, bool], DoctorProblem] = {}
        for diagnosis in self.diagnoses:
            for problem in diagnosis.problems:
                key = problem.message, problem.fails
                earlier = merged.get(key, problem).advice
                merged[key] = problem._replace(advice=tuple(dict.fromkeys(earlier + problem.advice)))
        return tuple(sorted(merged.values(), key=lambda problem: not problem.fails))

    @property
    def steps(self) -> tuple[Advice, ...]:
        """What to do for all the GPUs. Hiding an integrated one comes first."""
        if all(diagnosis.is_yes for diagnosis in self.diagnoses):
            log = self._evidence.log
            return () if log and log.has_memory_fault else (after_a_yes(log is not None, self._shell),)
        patients = self._patients
        in_order = sorted(
            patients, key=lambda each: not is_better_hidden(each, self._machine_of(each, patients))
        )
        steps = tuple(dict.fromkeys(step for patient in in_order for step in patient.diagnosis.steps))
        environment = self._shell.environment
        uses_pip = any("pip install" in (step.command or "") for step in steps)
        if uses_pip and environment and environment.python is None:
            return Advice(f"Activate the environment {environment.path}, so that pip installs there"), *steps
        return steps

    def why_without_say(self, error: Error) -> str | None:
        """Why something that could not be read leaves the answer complete. None if it does not."""
        if error.location is None or isinstance(error, LimitExceeded):
            return None
        if not isinstance(error, ExternalCode):
            # Damage in an archive may hide any of its members, so the whole archive must be without a say.
            why = self._verdicts.why_unloaded(Location(error.location.file))
            return f"{why}, so its damage does not count: {error.message}" if why else None
        file = error.location.whole_file
        if not any(each.verdicts.counts(file, each.asked.gpu.target) for each in self._patients):
            return "its code is elsewhere, and the library does not count"
        if all(diagnosis.fails_by("device-wheel-missing") for diagnosis in self.diagnoses):
            return "its code is in a wheel that is not installed"
        return None

    def is_of_interest(self, notice: Notice) -> bool:
        """A notice about ROCm's own files, or about what is not loaded, tells the user nothing."""
        if notice.location is None or self._software.is_named(file := notice.location.whole_file):
            return True
        return not (self._software.is_rocm(file) or self._verdicts.why_unloaded(file))
