"""The diagnoses and problems of `doctor` as JSON records."""

from softgpu.analysis.doctor.diagnosis import Diagnosis
from softgpu.analysis.doctor.problems import DoctorProblem
from softgpu.schemas.lint import finding_record
from softgpu.schemas.records import Record, location_record


def problem_record(problem: DoctorProblem) -> Record:
    return {
        "code": problem.code,
        "message": problem.message,
        "files": list(map(str, problem.files)),
        "advice": list(map(str, problem.advice)),
        "fails": problem.fails,
    }


def diagnosis_record(diagnosis: Diagnosis) -> Record:
    need, override = diagnosis.need, diagnosis.override
    return {
        "device": diagnosis.gpu.target.id,
        "name": diagnosis.gpu.name,
        "ok": diagnosis.is_yes,
        "unavailable": [
            feature._asdict() | {"locations": list(map(location_record, feature.locations))}
            for feature in diagnosis.unavailable
        ],
        "findings": list(map(finding_record, diagnosis.findings)),
        "oldest_rocm": need
        and {"version": str(need.release), "because": need.what, "established": need.is_established},
        "too_old": diagnosis.is_too_old,
        "set_override": override and {"setting": override.setting, "effect": override.effect},
        "advice": diagnosis.advice,
    }
