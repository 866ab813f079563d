"""What is wrong with code that the GPU does have: this ROCm cannot load it, or `lint` finds an error."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from softgpu.analysis.check.result import DeviceResult
from softgpu.analysis.check.selection import Candidate
from softgpu.analysis.doctor.owners import Owner, owner_of
from softgpu.analysis.doctor.problems import Advice, DoctorProblem, Shell
from softgpu.analysis.doctor.process import Process
from softgpu.analysis.doctor.releases import Need, Runtime, is_dropped_by, newest_need
from softgpu.analysis.lint.findings import Finding
from softgpu.core.errors import cut
from softgpu.core.words import count


class RuntimeFit(NamedTuple):
    """How the chosen images fit the runtimes that would load them."""

    need: Need | None
    is_too_old: bool
    problems: list[DoctorProblem]


def fit_of_runtimes(chosen: Sequence[Candidate], result: DeviceResult, process: Process) -> RuntimeFit:
    """Each image is held to the HIP that its file is loaded with."""
    processor, by_hip = result.device.processor, defaultdict(list)
    for image in chosen:
        by_hip[process.loaded.get(image.location.whole_file)].append(image)
    unmet, problems = None, []
    for hip, images in by_hip.items():
        if not (runtime := process.runtime_of(hip) if hip else process.runtime):
            continue
        need = newest_need(images, processor, result.uses_kpack)
        if need and runtime.release < need.release:
            unmet = unmet or need
            problems.append(_too_old(need, runtime, process))
        if dropped := next((image for image in images if is_dropped_by(runtime.release, image)), None):
            problems.append(_too_new(dropped, runtime, process))
    return RuntimeFit(unmet or newest_need(chosen, processor, result.uses_kpack), unmet is not None, problems)


def _too_old(need: Need, runtime: Runtime, process: Process) -> DoctorProblem:
    file = need.location.whole_file
    title, release = owner_of(file, process).title, runtime.release
    return DoctorProblem(
        code="rocm-too-old",
        message=f"ROCm {release} is too old for {title}, whose {need.what} needs {need.release} or later.",
        fails=True,
        files=(file,),
        advice=(Advice(f"Upgrade ROCm to {need.release} or later, or get a build of {title} for {release}"),),
    )


def _too_new(image: Candidate, runtime: Runtime, process: Process) -> DoctorProblem:
    file, version = image.location.whole_file, image.code_object_version
    title, release = owner_of(file, process).title, runtime.release
    return DoctorProblem(
        code="rocm-too-new",
        message=f"{title} was built for a much older ROCm: {release} refuses its code object V{version}.",
        fails=True,
        files=(file,),
        advice=(Advice(f"Install a build of {title} for ROCm {release}, or build it again on this machine"),),
    )


def is_remark(finding: Finding, process: Process) -> bool:
    """ROCm's own libraries register kernels that they launch only on other GPUs. rocBLAS 5.5.1 has 240."""
    return finding.rule == "kernel-missing" and process.software.is_rocm(finding.location.whole_file)


def finding_problems(
    findings: Sequence[Finding], processor: str, process: Process, shell: Shell
) -> Iterator[DoctorProblem]:
    groups: dict[tuple[Owner, bool, bool], list[Finding]] = {}
    for finding in findings:
        owner = owner_of(finding.location.whole_file, process)
        groups.setdefault((owner, finding.rule == "kernel-missing", is_remark(finding, process)), []).append(
            finding
        )
    for (owner, is_absent_kernel, is_only_remark), alike in groups.items():
        first, files = alike[0], tuple(dict.fromkeys(finding.location.whole_file for finding in alike))
        kernel = cut(first.kernel or "", 80)
        if is_absent_kernel:
            message = (
                f"The {processor} code of {owner.title} lacks at least {count(len(alike), 'kernel')} "
                f"that other GPUs have, such as {kernel}. A call that needs one fails."
            )
        else:
            where = f" in {kernel}" if kernel else ""
            message = (
                f"The {processor} code of {owner.title} has a fault{where}: {first.message} [{first.rule}]."
            )
        report = Advice(
            f"Try another release of {owner.title}, and send its makers the output of",
            f"softgpu-ksy lint {shell.quoted(files[0].file)}",
        )
        yield DoctorProblem(
            code="kernel-missing" if is_absent_kernel else "faulty-code",
            message=message,
            fails=not is_only_remark,
            files=files,
            advice=() if is_only_remark else (report,),
        )
