"""What the user can do about code that is lacking. Advice for any other cause stands beside its problem."""

import os
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from softgpu.analysis.check.demands import Gap
from softgpu.analysis.check.result import DeviceResult
from softgpu.analysis.doctor.owners import Owner, rebuilding
from softgpu.analysis.doctor.package_problems import installing
from softgpu.analysis.doctor.problems import Advice, Shell
from softgpu.analysis.doctor.process import Process
from softgpu.analysis.doctor.unloaded import NOT_LINKED
from softgpu.analysis.doctor.verdicts import Feature
from softgpu.core.words import listed
from softgpu.model.rocm import library_name
from softgpu.model.tree_path import file_name
from softgpu.target.identity import Feature as FeatureState
from softgpu.target.identity import Target

_PATTERNS_SHOWN = 8


class Culprit(NamedTuple):
    """A package, library or file whose code stands between a GPU and a yes."""

    owner: Owner
    gaps: tuple[Gap, ...]

    def has_cause(self, cause: str) -> bool:
        return any(gap.cause == cause for gap in self.gaps)


def after_a_yes(has_log: bool, shell: Shell) -> Advice:
    if has_log:
        return Advice(
            "No problem was found. If a script or service starts your program, it may set variables such as "
            "HSA_OVERRIDE_GFX_VERSION: set the same here, and run doctor again"
        )
    setting = "set AMD_LOG_LEVEL=1 &&" if shell.is_windows else "AMD_LOG_LEVEL=1"
    return Advice(
        "No problem was found. If your program still fails, save ROCm's log and add --log rocm.log",
        f"{setting} YOUR_PROGRAM > rocm.log 2>&1",
    )


def _showing_only(text: str, indices: Sequence[int], shell: Shell) -> Advice:
    """`indices` are HIP's numbers for the GPUs that stay, or none if those are not known."""
    if not indices:
        return Advice(f"{text}. Set HIP_VISIBLE_DEVICES to the other GPU's number, which counts from 0")
    return Advice(text, shell.setting("HIP_VISIBLE_DEVICES", ",".join(map(str, indices))))


def hiding_integrated(processor: str, cards: Sequence[int], shell: Shell) -> Advice:
    text = f"Hide your processor's built-in graphics ({processor}), which can crash programs"
    return _showing_only(f"{text}. Your card stays in use", cards, shell)


def hiding(processor: str, others: Sequence[int], shell: Shell) -> Advice:
    text = f"Or hide the {processor}, which can crash a program even when it computes on another GPU"
    return _showing_only(text, others, shell)


def showing_cards(cards: Sequence[int], shell: Shell) -> Advice:
    return _showing_only(
        "A variable hides your card and leaves the built-in graphics. Use the card", cards, shell
    )


def _known_cure(owner: Owner, processor: str, process: Process, shell: Shell) -> Advice | None:
    """An install command that names no GPU would fetch the same code again."""
    framework = owner.framework
    names_gpu = framework is not None and "{gpu}" in (framework.install or "")
    if framework and names_gpu and (install := installing(framework, processor, process, shell)):
        return install._replace(text=f"install a build of {framework.title} that has {processor}")
    return rebuilding(owner, processor, shell)


def _for_lacking_code(
    owners: Sequence[Owner], result: DeviceResult, process: Process, shell: Shell
) -> Iterator[Advice]:
    processor, others = result.device.processor, []
    for owner in owners:
        if cure := _known_cure(owner, processor, process, shell):
            yield cure.capitalized()
        elif not owner.library:
            others.append(owner.title)
    if any(owner.library for owner in owners):
        yield Advice(f"Install a release of ROCm that is built for {processor}")
    if others:
        text = f"Install a build of {listed(others)} for {processor}, or build it with this compiler option"
        yield Advice(text, f"--offload-arch={result.offload_arch or processor}")


def for_code(
    culprits: Sequence[Culprit], result: DeviceResult, process: Process, shell: Shell
) -> Iterator[Advice]:
    """For a GPU whose code is lacking, or cannot be loaded."""
    lacking = [culprit.owner for culprit in culprits if culprit.has_cause("absent")]
    yield from _for_lacking_code(lacking, result, process, shell)
    unusable = [culprit.owner for culprit in culprits if culprit.has_cause("unusable")]
    if broken := [owner.title for owner in unusable if owner not in lacking]:
        yield Advice(f"Reinstall {listed(broken)}. If that changes nothing, send this report to its makers")
    unreadable = process.software.inventory.unreadable
    for culprit in culprits:
        damaged = [file_name(gap.location) for gap in culprit.gaps if gap.location.whole_file in unreadable]
        if libraries := list(filter(library_name, damaged)):
            yield Advice(f"Reinstall {culprit.owner.title}: {listed(libraries)} is damaged or cannot be read")
    named = (file for file in unreadable if process.software.is_named(file))
    if absent := [file.file for file in named if not process.software.exists(file)]:
        yield Advice(f"There is no {listed(absent)}, here or on PATH. Give its path")
    if patterns := [f"--exclude {shell.quoted(file.exclude)}" for file in result.unreadable]:
        yield Advice(
            "For an answer without what could not be read, add", " ".join(patterns[:_PATTERNS_SHOWN])
        )
    if result.override:
        text = f"Or let this GPU load the {result.override.processor} code, which is unsupported by AMD"
        yield Advice(text, f"export {result.override}")


def for_other_rocm(
    culprits: Sequence[Culprit], unavailable: Sequence[Feature], process: Process, shell: Shell
) -> Advice | None:
    """Where only ROCm's libraries lack the code, and another installation that was read has them with it."""
    libraries = {culprit.owner.library for culprit in culprits}
    lacking_too = {feature.library.lower() for feature in unavailable if feature.why == NOT_LINKED}
    links = [link for link in process.links if link.found and process.library_name(link.found) in libraries]
    # LD_LIBRARY_PATH comes after an RPATH, but before a RUNPATH.
    has_rpath = any(process.hosts[link.needer].rpath for link in links)
    if None in libraries or libraries & lacking_too or has_rpath or shell.is_windows:
        return None
    folders = {_folder_of_unloaded_copy(link.name, process) for link in links}
    if len(folders) != 1 or not (folder := folders.pop()):
        return None
    return Advice("Load the libraries of your other ROCm, which have the code", shell.searching_first(folder))


def _folder_of_unloaded_copy(soname: str, process: Process) -> str | None:
    for copy in process.copies_of(library_name(soname) or ""):
        is_spare = not copy.path and copy not in process.loaded and process.hosts[copy].soname == soname
        if is_spare and process.software.installation_of(copy):
            return os.path.dirname(os.path.abspath(copy.file))
    return None


def for_xnack(device: Target, check: Callable[[Target], DeviceResult], shell: Shell) -> Advice | None:
    """Where all the code is there for the GPU's other mode, which a variable chooses for a process."""
    if device.xnack not in ("on", "off"):
        return None
    mode: FeatureState = "off" if device.xnack == "on" else "on"
    if not check(device._replace(xnack=mode)).is_yes:
        return None
    text = f"Switch the GPU's XNACK mode {mode}, which is what the code is built for"
    return Advice(text, shell.setting("HSA_XNACK", "1" if mode == "on" else "0"))


def for_no_code(process: Process) -> Advice:
    software = process.software
    if any(
        process.hosts[file].compiles_at_run_time and not software.is_rocm(file) for file in process.loaded
    ):
        return Advice(
            "The kernels here are compiled at run time, so the files cannot tell whether they will run"
        )
    if software.named:
        return Advice("This may be a build for the CPU or for CUDA: install the ROCm build")
    return Advice(
        "No GPU software was found here. Name your program, or its Python environment, as in",
        "softgpu-ksy doctor build/bin/llama-cli",
    )
