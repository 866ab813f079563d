"""The result of `doctor`, in plain words: what is wrong, and last, what to type. It fits one screen."""

import os
import re
import sys
from collections.abc import Iterator, Sequence

from softgpu import __version__
from softgpu.analysis.check.demands import Gap
from softgpu.analysis.doctor.advice import Culprit
from softgpu.analysis.doctor.diagnosis import Diagnosis
from softgpu.analysis.doctor.problems import Advice, DoctorProblem
from softgpu.analysis.doctor.verdicts import Feature
from softgpu.api.doctor import DoctorResult
from softgpu.core.errors import Location, cut
from softgpu.core.words import count, listed
from softgpu.model.tree_path import file_name
from softgpu.render.text import say

_CULPRITS_SHOWN, _PROBLEMS_SHOWN, _STEPS_SHOWN, _NAMES_SHOWN = 4, 6, 8, 8
_LONGEST_LINE, _PARTS_SHOWN = 600, 3
# What comes before a file's path in its package: an environment's folder, or an archive.
_BEFORE_THE_PACKAGE = re.compile(r".*(?:[/\\](?:site|dist)-packages[/\\]| > )")


def _say(text: str, indent: int = 0, style: str | None = None) -> None:
    say(" " * indent + cut(text, _LONGEST_LINE), style)


def _short(location: Location) -> str:
    return _BEFORE_THE_PACKAGE.sub("", str(location), count=1)


def _last_parts(location: Location) -> str:
    """Enough of a path to tell it from its neighbours, as in rocblas/5/library."""
    parts = str(location).split(os.sep)
    return str(location) if len(parts) <= _PARTS_SHOWN + 1 else os.sep.join(["...", *parts[-_PARTS_SHOWN:]])


def _gpu_name(diagnosis: Diagnosis) -> str:
    gpu = diagnosis.gpu
    return f"{gpu.name} ({gpu.target})" if gpu.name else str(gpu.target)


def _served(diagnosis: Diagnosis) -> list[str]:
    """The packages that have the GPU's code. Files outside any package stand under their input's name."""
    packages = (each for each in diagnosis.result.packages if each.is_served and not each.gaps)
    return [str(each.package or _last_parts(each.location)) for each in packages]


def _all_of(diagnosis: Diagnosis) -> str:
    served = _served(diagnosis)
    if len(served) == 1:
        return f"{served[0]} has"
    if all(each.package for each in diagnosis.result.packages):
        return "Both packages have" if len(served) == 2 else f"All {len(served):,} packages have"
    return "Everything that would be loaded has"


def _headline(diagnosis: Diagnosis) -> str:
    gpu, result, culprits = f"your {_gpu_name(diagnosis)}", diagnosis.result, diagnosis.culprits
    conditions = f" It {' and '.join(result.conditions)}." if result.conditions else ""
    if diagnosis.is_yes:
        return f"{_all_of(diagnosis)} code for {gpu}.{conditions}"
    if result.is_yes:
        is_override = all(each.code == "override" for each in diagnosis.problems if each.fails)
        start = "Without that variable" if is_override else "Apart from that"
        return f"{start}, there is code for {gpu}.{conditions}"
    if result.verdict == "unknown":
        return f"Something could not be read or found, so it is not known whether there is code for {gpu}."
    if result.verdict == "no_device_code":
        return "Nothing here has code for any AMD GPU."
    if lacking := [each.owner.title for each in culprits if each.has_cause("absent")]:
        return f"{listed(lacking)} {'has' if len(lacking) == 1 else 'have'} no code for {gpu}."
    broken = [each.owner.title for each in culprits]
    return f"The code for {gpu} in {listed(broken)} cannot be loaded."


def _files_of(gaps: Sequence[Gap]) -> str:
    """A gap in a package's loose code lies at the package, and its files are those that were tried."""
    files: list[Location] = []
    for gap in gaps:
        tried = [coverage.location.whole_file for coverage in gap.coverages]
        files += tried if gap.location == gap.owner and tried else [gap.location]
    return listed(list(dict.fromkeys(map(_short, files))), 2)


def _culprit_lines(culprit: Culprit, lists_told: dict[tuple[str, ...], str]) -> Iterator[str]:
    """`lists_told` has each list of GPUs that was printed, with whose it is."""
    if lacking := [gap for gap in culprit.gaps if gap.cause == "absent"]:
        yield f"Without code for it: {_files_of(lacking)}"
        has = tuple(gpu for gpu in lacking[0].has if all(gpu in gap.has for gap in lacking))
        if has and has not in lists_told:
            lists_told[has] = culprit.owner.title
            yield f"Built only for: {', '.join(has)}"
        elif has and lists_told[has] != culprit.owner.title:
            yield f"Built only for: the same GPUs as {lists_told[has]}"
    by_reason: dict[str, list[Gap]] = {}
    for gap in culprit.gaps:
        if gap.cause != "absent":
            by_reason.setdefault(gap.reason, []).append(gap)
    for reason, gaps in list(by_reason.items())[:2]:
        yield f"{_files_of(gaps)}: {reason}."


def _checked_lines(diagnosis: Diagnosis, knows_release: bool) -> Iterator[str]:
    yield f"Checked, without running anything: {listed(_served(diagnosis), _NAMES_SHOWN)}"
    if names := list(dict.fromkeys(map(file_name, diagnosis.libraries))):
        yield f"ROCm's libraries that it loads: {listed(names, _NAMES_SHOWN)}"
    if need := diagnosis.need:
        doubt = "" if need.is_established else f" That {need.release} is enough is not established."
        unchecked = "" if knows_release else " Your version could not be checked."
        yield f"It needs ROCm {need.release} or later.{doubt}{unchecked}"


def _feature_lines(features: Sequence[Feature]) -> Iterator[str]:
    alike: dict[str, list[str]] = {}
    for feature in features:
        name = f"{feature.library} in {feature.package}" if feature.package else feature.library
        alike.setdefault(feature.why, []).append(name)
    for why, names in alike.items():
        yield f"Without code for it, but {why}: {listed(names, _NAMES_SHOWN)}"


def _colour(diagnosis: Diagnosis) -> str:
    if diagnosis.is_yes:
        return "green"
    is_no = not diagnosis.result.is_yes and diagnosis.result.verdict != "unknown"
    return "red" if is_no else "yellow"


def _detail_lines(
    diagnosis: Diagnosis, knows_release: bool, lists_told: dict[tuple[str, ...], str]
) -> Iterator[str]:
    for culprit in diagnosis.culprits[:_CULPRITS_SHOWN]:
        yield from _culprit_lines(culprit, lists_told)
    if len(diagnosis.culprits) > _CULPRITS_SHOWN:
        yield f"--format json has the other {len(diagnosis.culprits) - _CULPRITS_SHOWN:,}."
    if diagnosis.is_yes:
        yield from _checked_lines(diagnosis, knows_release)
    elif not diagnosis.result.is_yes and (served := _served(diagnosis)):
        yield f"With code for it: {listed(served, _NAMES_SHOWN)}"
    yield from _feature_lines(diagnosis.unavailable)


def _print_diagnosis(
    diagnosis: Diagnosis, knows_release: bool, lists_told: dict[tuple[str, ...], str]
) -> None:
    """Nothing is left to say where a problem, such as a CUDA build, explains all the lack of code."""
    if diagnosis.has_failing_problem and not diagnosis.result.is_yes and not diagnosis.culprits:
        return
    say()
    _say(_headline(diagnosis), style=f"bold {_colour(diagnosis)}")
    for line in _detail_lines(diagnosis, knows_release, lists_told):
        _say(line, 2)


def _print_advice(advice: Advice, indent: int) -> None:
    """A command stands alone on its line, and is never cut, so that it can be pasted."""
    _say(f"{advice.text}{':' if advice.command else '.'}", indent)
    if advice.command:
        say(" " * (indent + 2) + advice.command, "bold")


def _is_news(file: Location, problem: DoctorProblem) -> bool:
    """The message has named the package that a folder of metadata stands for."""
    return str(file) not in problem.message and not str(file).endswith(".dist-info")


def _print_problems(problems: Sequence[DoctorProblem]) -> None:
    """The advice of those that fail is among the steps."""
    for problem in problems[:_PROBLEMS_SHOWN]:
        say()
        if problem.fails:
            _say(problem.message, style="bold red")
        else:
            _say(f"Note: {problem.message}")
        if files := [_short(file) for file in problem.files if _is_news(file, problem)]:
            _say(f"This is about {listed(files, 2)}.", 2)
        if not problem.fails:
            for advice in problem.advice:
                _print_advice(advice, 2)
    if len(problems) > _PROBLEMS_SHOWN:
        _say(f"--format json has the other {len(problems) - _PROBLEMS_SHOWN:,}.", 2)


def _print_heading(result: DoctorResult) -> None:
    say(f"softgpu-ksy {__version__} doctor, on {sys.platform}")
    for place in result.places:
        say(f"Read  {place.path} ({place.origin})")
    runtime = result.runtime
    say(
        f"ROCm  {runtime.release} {runtime.origin}"
        if runtime
        else "ROCm  version not found (optional: --rocm 6.4)"
    )
    say(f"GPU   {', '.join(each.gpu.target.id for each in result.diagnoses)} (from {result.gpu_origin})")


def print_result(result: DoctorResult) -> None:
    _print_heading(result)
    _print_problems([problem for problem in result.problems if problem.fails])
    lists_told: dict[tuple[str, ...], str] = {}
    for diagnosis in result.diagnoses:
        _print_diagnosis(diagnosis, result.runtime is not None, lists_told)
    _print_problems([problem for problem in result.problems if not problem.fails])
    if not result.complete:
        say()
        say(f"{count(len(result.errors), 'part')} could not be read, so this answer is incomplete.", "yellow")
    if result.steps:
        say()
        say("What to do", "bold")
        for step in result.steps[:_STEPS_SHOWN]:
            _print_advice(step, 2)
