"""What to do for each GPU, in order, and so that no step undoes another or harms another GPU."""

from collections.abc import Sequence
from typing import NamedTuple

from softgpu.analysis.check.override import are_twins
from softgpu.analysis.doctor import advice
from softgpu.analysis.doctor.diagnosis import Diagnosis
from softgpu.analysis.doctor.gpus import AskedGpu, Evidence
from softgpu.analysis.doctor.problems import Advice, Shell
from softgpu.analysis.doctor.verdicts import ProcessVerdicts


class Patient(NamedTuple):
    """A GPU, its diagnosis, and the process that the diagnosis is about."""

    asked: AskedGpu
    diagnosis: Diagnosis
    verdicts: ProcessVerdicts


def is_better_hidden(patient: Patient, machine: Sequence[Patient]) -> bool:
    """An integrated GPU without code, beside a card. `machine` has all the GPUs of its machine."""
    return patient.asked.is_integrated and patient.diagnosis.lacks_code and _has_card(machine)


def _has_card(machine: Sequence[Patient]) -> bool:
    return any(not each.asked.is_integrated for each in machine)


def _hidden_cards(evidence: Evidence) -> list[int]:
    """HIP's numbers for the cards that its own variables hide."""
    hidden = evidence.machine.hidden_gpus if evidence.machine and evidence.machine.gpus else ()
    return [gpu.hip_index for gpu in hidden if gpu.hip_index is not None and not gpu.is_integrated]


def with_steps(patient: Patient, machine: Sequence[Patient], evidence: Evidence, shell: Shell) -> Patient:
    diagnosis, processor = patient.diagnosis, patient.asked.gpu.target.processor
    others = [each for each in machine if each.asked != patient.asked]
    staying = [each for each in others if not is_better_hidden(each, machine)]
    is_hidden = is_better_hidden(patient, machine)
    if is_hidden or not _may_override(diagnosis, staying, shell):
        diagnosis = diagnosis._replace(result=diagnosis.result._replace(override=None))
    if is_hidden:
        steps = [advice.hiding_integrated(processor, _hip_indices(staying), shell)]
    elif patient.asked.is_integrated and diagnosis.lacks_code and (hidden := _hidden_cards(evidence)):
        steps = [advice.showing_cards(hidden, shell)]
    elif patient.asked.is_integrated and diagnosis.fails_by("wrong-build") and _has_card(machine):
        # The card's own step installs the right build.
        steps = []
    else:
        steps = _for_problems(diagnosis)
        steps += _for_code(diagnosis, patient.verdicts, shell)
        cards = [each for each in staying if each.diagnosis.result.is_yes and not each.asked.is_integrated]
        if diagnosis.lacks_code and cards:
            steps.append(advice.hiding(processor, _hip_indices(cards), shell))
    return patient._replace(diagnosis=diagnosis._replace(steps=tuple(dict.fromkeys(steps))))


def _hip_indices(patients: Sequence[Patient]) -> list[int]:
    return sorted(index for patient in patients for index in patient.asked.hip_indices)


def _may_override(diagnosis: Diagnosis, staying: Sequence[Patient], shell: Shell) -> bool:
    """The variable holds for every GPU that stays visible, and it cures nothing but a lack of code."""
    override = diagnosis.result.override
    if override is None or diagnosis.has_failing_problem or shell.is_windows:
        return False
    if diagnosis.override and diagnosis.override.effect == "cures":
        return False
    return all(are_twins(each.asked.gpu.target.processor, override.processor) for each in staying)


def _for_problems(diagnosis: Diagnosis) -> list[Advice]:
    """There is no use in adding to a ROCm, or in rebuilding for one, that is about to be replaced."""
    rocm_lacks_gpu = any(each.owner.library and each.has_cause("absent") for each in diagnosis.culprits)
    is_replaced = rocm_lacks_gpu or diagnosis.fails_by("wrong-build")
    moot = {"library-missing", "library-version"} if is_replaced else set()
    if diagnosis.fails_by("library-version"):
        # This ROCm could not supply the other version's libraries.
        moot.add("library-missing")
    problems = (each for each in diagnosis.problems if each.fails and each.code not in moot)
    return [step for problem in problems for step in problem.advice]


def _for_code(diagnosis: Diagnosis, verdicts: ProcessVerdicts, shell: Shell) -> list[Advice]:
    """A variable that cures it is advised in place of installing or building anything."""
    result, process = diagnosis.result, verdicts.process
    if diagnosis.fails_by("wrong-build"):
        return []
    if result.verdict == "no_device_code":
        return [] if diagnosis.has_failing_problem else [advice.for_no_code(process)]
    if diagnosis.lacks_code:
        setting = advice.for_xnack(result.device, verdicts.check, shell)
        setting = setting or advice.for_other_rocm(diagnosis.culprits, diagnosis.unavailable, process, shell)
        if setting:
            return [setting]
    return list(advice.for_code(diagnosis.culprits, result, process, shell))
