"""What is found for one GPU: the verdict on what the process loads, and the other problems."""

from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

from softgpu.analysis.check.demands import Gap
from softgpu.analysis.check.result import DeviceResult
from softgpu.analysis.doctor.advice import Culprit
from softgpu.analysis.doctor.code_problems import finding_problems, fit_of_runtimes, is_remark
from softgpu.analysis.doctor.gpus import AskedGpu, Evidence
from softgpu.analysis.doctor.library_conflicts import absent_functions, two_runtimes
from softgpu.analysis.doctor.library_problems import LibraryProblems
from softgpu.analysis.doctor.machine_problems import machine_problems
from softgpu.analysis.doctor.override import SetOverride, effect_of, override_in_log, override_problem
from softgpu.analysis.doctor.owners import Owner, owner_of
from softgpu.analysis.doctor.package_problems import (
    device_wheel_problems,
    framework_problems,
    hidden_frameworks,
    is_for_device_wheel,
)
from softgpu.analysis.doctor.problems import Advice, DoctorProblem, ProblemCode, Shell
from softgpu.analysis.doctor.process import Process
from softgpu.analysis.doctor.releases import Need
from softgpu.analysis.doctor.verdicts import Feature, ProcessVerdicts
from softgpu.analysis.lint.findings import Finding
from softgpu.core.brief import brief_repr
from softgpu.core.errors import Location
from softgpu.target.names import Gpu


class Diagnosis(NamedTuple):
    """What `doctor` found for one GPU. `problems` has those of the whole process too."""

    gpu: Gpu
    result: DeviceResult
    unavailable: list[Feature]
    findings: list[Finding]
    need: Need | None
    is_too_old: bool
    override: SetOverride | None
    problems: tuple[DoctorProblem, ...] = ()
    culprits: tuple[Culprit, ...] = ()
    # What to do, in order.
    steps: tuple[Advice, ...] = ()
    # The ROCm libraries that the process loads.
    libraries: tuple[Location, ...] = ()

    @property
    def has_failing_problem(self) -> bool:
        return any(problem.fails for problem in self.problems)

    @property
    def is_yes(self) -> bool:
        return self.result.is_yes and not self.has_failing_problem

    @property
    def lacks_code(self) -> bool:
        return self.result.verdict in ("partial", "missing")

    @property
    def advice(self) -> list[str]:
        """The steps as sentences, after what there is to say of an override that is set."""
        remarks = (each for each in self.problems if each.code == "override" and not each.fails)
        on_override = [" ".join([each.message, *map(str, each.advice)]) for each in remarks]
        return [*on_override, *map(str, self.steps)]

    def fails_by(self, code: ProblemCode) -> bool:
        return any(problem.code == code and problem.fails for problem in self.problems)

    def __repr__(self) -> str:
        return brief_repr(self)


def diagnose(asked: AskedGpu, verdicts: ProcessVerdicts, evidence: Evidence, shell: Shell) -> Diagnosis:
    """All but the steps, which depend on the machine's other GPUs."""
    process, override, processor = verdicts.process, asked.override, asked.gpu.target.processor
    result = real = verdicts.check(asked.gpu.target)
    if override and override.claimed:
        claimed = verdicts.check(override.claimed)
        override = override._replace(effect=effect_of(real, claimed))
        if override.effect == "cures" and evidence.is_this_machine:
            result = claimed
    counts = cache(lambda file: verdicts.counts(file, result.device))
    chosen = [image for image in result.chosen if counts(image.location.whole_file)]
    findings = [each for image in chosen for each in process.software.findings.get(image.location, ())]
    fit = fit_of_runtimes(chosen, result, process)
    absent_wheels = device_wheel_problems(result, process, shell)
    if result.verdict == "unknown" and any(problem.fails for problem in absent_wheels):
        # The code that was not found is known to be absent.
        result = result._replace(verdict="partial" if result.chosen else "missing")
    problems = (
        *machine_problems(evidence, process, shell),
        *(override_problem(override, real, evidence.is_this_machine, shell) if override else ()),
        *(override_in_log(asked.gpu, override) if evidence.origin == "--log" else ()),
        *framework_problems(process, processor, shell),
        *(hidden_frameworks(shell.environment, shell) if shell.environment else ()),
        *absent_wheels,
        *LibraryProblems(process, evidence, shell).all(processor),
        *absent_functions(process),
        *two_runtimes(process),
        *fit.problems,
        *finding_problems(findings, result.device.processor, process, shell),
    )
    return Diagnosis(
        gpu=asked.gpu,
        result=_without_excused_packages(result),
        unavailable=verdicts.unavailable(result),
        findings=[finding for finding in findings if not is_remark(finding, process)],
        need=fit.need,
        is_too_old=fit.is_too_old,
        override=override,
        problems=problems,
        culprits=_culprits(result, process, absent_wheels),
        libraries=tuple(filter(process.library_name, process.loaded)),
    )


def _without_excused_packages(result: DeviceResult) -> DeviceResult:
    """A package that holds nothing but an optional library is listed among the features alone."""
    excused = {gap.owner for gap in result.excused}
    return result._replace(
        packages=[p for p in result.packages if p.is_required or p.location not in excused]
    )


def _culprits(
    result: DeviceResult, process: Process, absent_wheels: Sequence[DoctorProblem]
) -> tuple[Culprit, ...]:
    """Without the packages whose lack a device wheel that is not installed explains."""
    explained = {file for problem in absent_wheels for file in problem.files}
    gaps: dict[str, list[Gap]] = {}
    owners: dict[str, Owner] = {}
    for verdict in result.packages:
        package = verdict.package
        is_software = package is not None and package.name is not None and package.kind != "image"
        for gap in verdict.gaps:
            if is_for_device_wheel(gap, explained, process):
                continue
            owner = owner_of(gap.location, process, package if is_software else None)
            gaps.setdefault(owner.title, []).append(gap)
            # One file that links PyTorch is enough to tell how its package is built.
            if owner.is_pytorch_extension or owner.title not in owners:
                owners[owner.title] = owner
    return tuple(Culprit(owners[title], tuple(gaps[title])) for title in gaps)
