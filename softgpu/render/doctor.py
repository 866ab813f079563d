"""The result of `doctor`: one screen that can be pasted into a bug report."""

import os
import sys
from collections.abc import Iterator, Sequence

from softgpu import __version__
from softgpu.analysis.check.demands import Gap
from softgpu.analysis.check.result import PackageVerdict
from softgpu.analysis.doctor.diagnosis import Diagnosis, Feature
from softgpu.analysis.lint.findings import Finding
from softgpu.api.doctor import DoctorResult
from softgpu.core.errors import Location, cut
from softgpu.core.words import count, listed
from softgpu.render.check import gap_lines, package_title
from softgpu.render.text import say

# For all the GPUs together, and at least for each.
_GAP_LINES, _FEWEST_GAP_LINES = 10, 2
_PACKAGES_SHOWN, _FINDINGS_SHOWN, _LIBRARIES_SHOWN = 12, 3, 8
_LONGEST_LINE = 400


def _problem(diagnosis: Diagnosis) -> str:
    result = diagnosis.result
    at_fault = [package_title(package) for package in result.packages if package.gaps]
    if result.verdict == "unknown":
        return "something that could not be read, or was not found, could change the answer"
    if result.verdict == "no_device_code":
        return "no package has AMD GPU code"
    if not result.is_yes:
        return f"code for it is lacking in {listed(at_fault)}"
    if diagnosis.is_too_old:
        return "the code is there, but ROCm is too old to load it"
    if diagnosis.findings:
        return "the code is there, but it has lint errors"
    return (
        "all the code that counts is there"
        if diagnosis.is_yes
        else "the code is there, but the override is wrong"
    )


def _shown_gaps(package: PackageVerdict) -> list[Gap]:
    """The line above has named the package, whose location may be only its metadata."""
    return [
        gap._replace(location=Location(gap.loose_code or "as a whole"))
        if gap.location == package.location
        else gap
        for gap in package.gaps
    ]


def _package_lines(packages: Sequence[PackageVerdict], room: int, roots: Sequence[str]) -> Iterator[str]:
    shown = sorted(packages, key=lambda each: (not each.gaps, not each.is_required))[:_PACKAGES_SHOWN]
    share = room // max(sum(bool(package.gaps) for package in shown), 1)
    for package in shown:
        aside = "" if package.is_required else " (does not count)"
        yield f"{package.verdict:<8} {package_title(package)}{aside}"
        if package.gaps and share:
            first = str(package.gaps[0].location)
            known = next((root for root in roots if first.startswith(root)), "")
            yield from (f"{'':<11}{line}" for line in gap_lines(_shown_gaps(package), share, known))
    if len(packages) > len(shown):
        yield f"and {count(len(packages) - len(shown), 'more package')}; --format json lists them all"


def _finding_lines(findings: Sequence[Finding]) -> Iterator[str]:
    for finding in findings[:_FINDINGS_SHOWN]:
        kernel = f"{cut(finding.kernel, 60)}: " if finding.kernel else ""
        yield f"{finding.location.whole_file}: {kernel}{finding.message} [{finding.rule}]"
    if len(findings) > _FINDINGS_SHOWN:
        yield "and more"


def _feature_lines(features: Sequence[Feature]) -> Iterator[str]:
    alike: dict[str, list[str]] = {}
    for feature in features:
        name = f"{feature.library} in {feature.package}" if feature.package else feature.library
        alike.setdefault(feature.why, []).append(name)
    for why, names in alike.items():
        yield f"{listed(names, _LIBRARIES_SHOWN)} ({why})"


def _section(title: str, lines: Sequence[str]) -> None:
    if lines:
        say(f"  {title}", "bold")
    for line in lines:
        say(f"    {cut(line, _LONGEST_LINE)}")


def _print_diagnosis(diagnosis: Diagnosis, advice: list[str], room: int, roots: Sequence[str]) -> None:
    gpu, result, need = diagnosis.gpu, diagnosis.result, diagnosis.need
    name = f" ({gpu.name})" if gpu.name else ""
    conditions = f" ({', '.join(result.conditions)})" if result.conditions else ""
    colour = "green" if diagnosis.is_yes else "yellow" if result.verdict == "unknown" else "red"
    say()
    say(f"{gpu.target}{name}: {result.verdict}{conditions}: {_problem(diagnosis)}", f"bold {colour}")
    _section("Packages", list(_package_lines(result.packages, room, roots)))
    _section("Lint errors in the code that it would load", list(_finding_lines(diagnosis.findings)))
    _section(
        "Features that may be unavailable (they do not count)", list(_feature_lines(diagnosis.unavailable))
    )
    _section("Remarks", [str(remark) for remark in result.remarks[:_FINDINGS_SHOWN]])
    if need:
        doubt = "" if need.is_established else f"; that {need.release} is enough is not established"
        say(f"  Needs ROCm {need.release} or later, for {need.what}{doubt}")
    _section("What to do", advice)


def print_result(result: DoctorResult) -> None:
    say(f"softgpu-ksy {__version__} doctor, on {sys.platform}")
    for place in result.places:
        say(f"Read  {place.path} ({place.origin})")
    say(
        f"ROCm  {result.runtime.release} {result.runtime.origin}"
        if result.runtime
        else "ROCm  version unknown; --rocm gives it"
    )
    say(f"GPU   {', '.join(each.gpu.target.id for each in result.diagnoses)} (from {result.gpu_origin})")
    failures = sum(not diagnosis.result.is_yes for diagnosis in result.diagnoses)
    room = max(_GAP_LINES // max(failures, 1), _FEWEST_GAP_LINES)
    roots = [part + os.sep for place in result.places[:1] for part in place.parts]
    for diagnosis, advice in zip(result.diagnoses, result.advice, strict=True):
        _print_diagnosis(diagnosis, advice, room, roots)
    if not result.complete:
        say(f"{count(len(result.errors), 'part')} could not be read, so this answer is incomplete.", "yellow")
