"""What is wrong with the packages: a framework that is not built for ROCm, or an absent device wheel."""

import os
import re
from collections.abc import Collection, Iterator
from dataclasses import dataclass, field
from pathlib import Path

from softgpu.analysis.check.demands import Gap
from softgpu.analysis.check.result import DeviceResult
from softgpu.analysis.doctor.device_wheels import normal_name
from softgpu.analysis.doctor.frameworks import AMD_INDEX, MODULES, Framework, framework_of, install_command
from softgpu.analysis.doctor.loader import Link
from softgpu.analysis.doctor.owners import Owner, rebuilding
from softgpu.analysis.doctor.problems import Advice, DoctorProblem, Shell, is_plain_word
from softgpu.analysis.doctor.process import Process
from softgpu.core.errors import Location
from softgpu.core.words import listed
from softgpu.model.environment import PythonEnvironment
from softgpu.model.package import Package
from softgpu.model.rocm import library_name

_CUDA_LIBRARY = re.compile(r"(?i)(lib)?(cuda|cudart|cublas|nvcuda|torch_cuda)([-.0-9_].*)?\.(so[.0-9]*|dll)")
# What a package's name or version says of its build, as in torch 2.8.0+cu128 and cupy-cuda12x.
_ROCM_LABEL = re.compile(r"rocm|migraphx|-hip")
_CUDA_LABEL = re.compile(r"\+cu[0-9]|cuda")
_CPU_LABEL = re.compile(r"[+-]cpu")
# The stable releases on AMD's index, which starts with ROCm 10.0 (TheRock's RELEASES.md).
_AMD_RELEASE = re.compile(r"(torch(vision)? [0-9.]+\+rocm|rocm )1[0-9]\.[0-9]+\.[0-9]+")
_USER_SITE = re.compile(r"[/\\](\.local|Roaming)[/\\]")
_ROCM_BACK_END = re.compile(r"[-_]hip\.")
# They must be of the same build as torch.
_PYTORCH_COMPANIONS = {"torchvision": '"torchvision[device-{gpu}]"', "torchaudio": "torchaudio"}


@dataclass
class _Build:
    """All that was found of one framework."""

    packages: list[Package] = field(default_factory=list)
    files: list[Location] = field(default_factory=list)
    cuda_files: list[Location] = field(default_factory=list)
    has_rocm_files: bool = False

    def is_labelled(self, label: re.Pattern[str]) -> bool:
        return any(label.search(f"{package.name} {package.version}".lower()) for package in self.packages)

    @property
    def is_rocm(self) -> bool:
        return self.has_rocm_files or self.is_labelled(_ROCM_LABEL)

    @property
    def is_cuda(self) -> bool:
        return bool(self.cuda_files) or self.is_labelled(_CUDA_LABEL)

    @property
    def is_known(self) -> bool:
        """False for metadata alone, as an editable install leaves."""
        return bool(self.files) or self.is_cuda or self.is_labelled(_CPU_LABEL)


def _builds(process: Process) -> dict[Framework, _Build]:
    software = process.software
    builds: dict[Framework, _Build] = {}
    for package in software.inventory.packages:
        is_in_use = package.is_installed or not software.is_in_environment(package.location)
        if (
            is_in_use
            and not software.is_out_of_reach(package.location)
            and (framework := framework_of(package, ()))
        ):
            builds.setdefault(framework, _Build()).packages.append(package)
    with_code = (file for file in software.inventory.files if not software.is_leftover(file))
    for file in dict.fromkeys([*process.loaded, *with_code]):
        if framework := framework_of(software.package_of(file), software.parts_of(file)):
            build, host = builds.setdefault(framework, _Build()), process.hosts.get(file)
            build.files.append(file)
            build.has_rocm_files |= file in software.inventory.files or bool(
                host and process.links_rocm(file)
            )
            if host and (host.has_cuda_code or any(map(_CUDA_LIBRARY.fullmatch, host.needed))):
                build.cuda_files.append(file)
    return builds


def installing(framework: Framework, processor: str, process: Process, shell: Shell) -> Advice | None:
    """How to get a framework's ROCm build for a GPU, where that is known."""
    command = install_command(framework, processor)
    if command is None or (shell.is_windows and not command.startswith("{pip}")):
        return None
    if AMD_INDEX in command:
        names = {normal_name(package.name or "") for package in process.software.inventory.packages}
        command = " ".join([command, *(each for name, each in _PYTORCH_COMPANIONS.items() if name in names)])
    return Advice(f"install the ROCm build of {framework.title}", shell.filled(command, processor))


def _lacking_gpu_libraries(process: Process) -> dict[Framework, list[Link]]:
    """The links to a framework's own library for ROCm, such as libtorch_hip.so, that lead nowhere."""
    lacking: dict[Framework, list[Link]] = {}
    for link in process.links:
        is_absent = link.found is None and library_name(link.name) not in process.software.excluded_libraries
        if is_absent and _ROCM_BACK_END.search(link.name) and (framework := framework_of(None, (link.name,))):
            lacking.setdefault(framework, []).append(link)
    return lacking


def framework_problems(process: Process, processor: str, shell: Shell) -> Iterator[DoctorProblem]:
    builds, lacking = _builds(process), _lacking_gpu_libraries(process)
    yield from _wrong_builds(builds, lacking.keys(), process, processor, shell)
    for framework, links in lacking.items():
        # An extension that is asked about without its framework is not at fault.
        is_there = framework in builds and builds[framework].is_rocm
        is_for_program = any(process.hosts[link.needer].is_program and not link.needer.path for link in links)
        if is_there or (is_for_program and framework not in builds):
            yield DoctorProblem(
                code="library-missing",
                message=f"{links[0].name} is missing, which is the part of {framework.title} for AMD GPUs.",
                fails=True,
                files=tuple(dict.fromkeys(link.needer for link in links)),
                advice=(_getting(framework, processor, process, shell),),
            )


def _getting(framework: Framework, processor: str, process: Process, shell: Shell) -> Advice:
    owner = Owner(framework.title, framework=framework)
    cure = installing(framework, processor, process, shell) or rebuilding(owner, processor, shell)
    return (cure or Advice(f"install the ROCm build of {framework.title} in its place")).capitalized()


def _wrong_builds(
    builds: dict[Framework, _Build],
    needed: Collection[Framework],
    process: Process,
    processor: str,
    shell: Shell,
) -> Iterator[DoctorProblem]:
    """Beside a framework for ROCm, one that is not is only a remark, unless its ROCm build is `needed`."""
    has_rocm_build = any(build.is_rocm for build in builds.values())
    wrong = {framework: build for framework, build in builds.items() if build.is_known and not build.is_rocm}
    if any(build.is_rocm and not framework.packages for framework, build in builds.items()):
        # Ollama and llama.cpp are told apart only by a path, which a link to one back end may not have.
        wrong = {framework: build for framework, build in wrong.items() if framework.packages}
    brought = {framework.brings for framework in wrong if installing(framework, processor, process, shell)}
    for framework, build in wrong.items():
        title = listed(list(map(str, build.packages))) or framework.title
        kind = "for NVIDIA's GPUs (CUDA)" if build.is_cuda else "without ROCm, probably for the CPU"
        fails = framework in needed or not has_rocm_build
        needs_cure = fails and framework.title not in brought
        yield DoctorProblem(
            code="wrong-build",
            message=f"{title} is built {kind}, so it cannot use an AMD GPU through ROCm.",
            fails=fails,
            files=tuple(build.cuda_files or build.files),
            advice=(_getting(framework, processor, process, shell),) if needs_cure else (),
        )


def _absent_device_wheels(process: Process, processor: str) -> dict[Package, list[str]]:
    """For each package that has an extra for this GPU, the wheels of that extra that are not there."""
    software = process.software
    present = {normal_name(package.name or "") for package in software.inventory.packages}
    by_place = {software.parts_of(package.location): package for package in software.inventory.packages}
    absent: dict[Package, list[str]] = {}
    for extra in software.device_extras:
        if extra.processor != processor or extra.is_conditional or normal_name(extra.wheel) in present:
            continue
        # An installed package is located at its dist-info folder, and a wheel at the archive above that.
        folder = software.parts_of(extra.metadata)[:-1]
        if package := by_place.get(folder) or by_place.get(folder[:-1]):
            absent.setdefault(package, []).append(extra.wheel)
    return absent


def is_for_device_wheel(gap: Gap, packages: Collection[Location], process: Process) -> bool:
    """Whether the device wheels of these packages would fill a gap. They bring those of ROCm with them."""
    return bool(packages) and (gap.owner in packages or process.software.is_in_rocm_wheel(gap.location))


def device_wheel_problems(result: DeviceResult, process: Process, shell: Shell) -> list[DoctorProblem]:
    """A wheel that is absent while none of its code is lacking is a remark."""
    processor, problems = result.device.processor, []
    for package, wheels in _absent_device_wheels(process, processor).items():
        fails = any(is_for_device_wheel(gap, [package.location], process) for gap in result.gaps)
        problem = DoctorProblem(
            code="device-wheel-missing",
            message=f"{package} keeps its code for {processor} in {listed(wheels)}, which is not installed.",
            fails=fails,
            files=(package.location,),
            advice=(_installing_device_wheel(package, processor, shell),),
        )
        problems.append(problem)
    return problems


def _installing_device_wheel(package: Package, processor: str, shell: Shell) -> Advice:
    """Nothing records a package's index, and another one's wheels would not fit. AMD's releases have one."""
    name, version, text = package.name or "", package.version or "", f"Install the code for {processor}"
    if not (is_plain_word(name) and is_plain_word(version)):
        return Advice(text)
    requirement = f'"{name}[device-{processor}]=={version}"'
    if _AMD_RELEASE.fullmatch(f"{name} {version}"):
        return Advice(text, f"{shell.pip_install} --index-url {AMD_INDEX} {requirement}")
    text += f" from the index that {name} came from (add its --index-url)"
    return Advice(text, f"{shell.pip_install} {requirement}")


def hidden_frameworks(environment: PythonEnvironment, shell: Shell) -> Iterator[DoctorProblem]:
    """The copy that was installed into the environment may be sound, and not the one that Python imports."""
    for hidden in environment.hidden:
        module = os.path.basename(hidden)
        if module not in MODULES or not Path(hidden).is_relative_to(environment.path):
            continue
        imported = environment.modules[module][0]
        if _USER_SITE.search(imported):
            advice = Advice("To use the environment's own", shell.setting("PYTHONNOUSERSITE", "1"))
        else:
            advice = Advice("To use the environment's own, take the other's folder off PYTHONPATH")
        message = f"Python imports {module} from {imported}, which hides the one in {environment.path}."
        yield DoctorProblem("package-hidden", message, fails=False, advice=(advice,))
