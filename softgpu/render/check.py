"""The result of `check`, for people: what fails comes first, and it fits one screen."""

import os
import shlex
from collections.abc import Iterable, Iterator, Sequence

from softgpu.analysis.check.demands import Gap
from softgpu.analysis.check.result import DeviceResult, PackageVerdict
from softgpu.analysis.check.table import package_title
from softgpu.api.check import CheckResult
from softgpu.core.errors import Location, cut
from softgpu.core.words import count, listed
from softgpu.render.text import say

# Lines for packages and their gaps, for all the devices that fail, and at least for each.
_SCREEN_LINES = 16
_FEWEST_LINES = 5
_PACKAGES_SHOWN = 8
_REMARKS_SHOWN = 3
_LONGEST_PATH = 300
_PATTERNS_SHOWN = 8
_EFFECTS = {"library": "the library cannot start", "operations": "only the operations that need it fail"}
SUMMARIES = {
    "native": ("has compatible code, built for this processor", "green"),
    "generic": ("has compatible code, some of it built for the processor's generic family", "green"),
    "jit": ("has compatible code, some of which the runtime compiles when it loads", "green"),
    "partial": ("only some of the device code is compatible with this device", "red"),
    "missing": ("none of the device code is compatible with this device", "red"),
    "no_device_code": ("the inputs hold no AMD GPU code that a program could load", "red"),
    "unknown": ("something that could not be read, or was not given, could change the answer", "yellow"),
}


def _common_folder(paths: Sequence[str]) -> str:
    """With its separator, or empty."""
    prefix = os.path.commonprefix(paths)  # noqa: RUF071  The members of archives are no paths.
    ends = [
        prefix.rindex(separator) + len(separator) for separator in ("/", os.sep, " > ") if separator in prefix
    ]
    return prefix[: max(ends, default=0)]


def _why(gap: Gap) -> str:
    return f"{gap.reason}; {_EFFECTS[gap.stops]}" if gap.stops else gap.reason


def _path(gap: Gap, known: str) -> str:
    return cut(str(gap.location).removeprefix(known), _LONGEST_PATH)


def _lines_of_one(gap: Gap, known: str) -> list[str]:
    subject = _path(gap, known)
    if gap.bundles > 1:
        subject += f" ({len(gap.coverages)} of {count(gap.bundles, 'bundle')})"
    if gap.loose_code:
        subject += f": {gap.loose_code}"
    lines = [f"{subject}: {_why(gap)}"]
    if gap.has:
        lines.append(f"  has {', '.join(gap.has)}")
    return lines


def _lines_of_alike(gaps: Sequence[Gap], known: str) -> list[str]:
    """Gaps that have one reason."""
    if len(gaps) == 1:
        return _lines_of_one(gaps[0], known)
    paths = [_path(gap, known) for gap in gaps]
    folder = _common_folder(paths)
    lines = [f"{folder}{listed([path.removeprefix(folder) for path in paths])}: {_why(gaps[0])}"]
    if has := [target for target in gaps[0].has if all(target in gap.has for gap in gaps)]:
        lines.append(f"  each has {', '.join(has)}")
    return lines


def _by_reason(gaps: Sequence[Gap]) -> list[list[Gap]]:
    alike: dict[str, list[Gap]] = {}
    for gap in gaps:
        alike.setdefault(_why(gap), []).append(gap)
    return list(alike.values())


def gap_lines(gaps: Sequence[Gap], room: int, known: str = "") -> list[str]:
    """At most `room` lines, or three. `known` is the start of the paths, which an earlier line has given.

    Gaps that have one reason share a line when there are many.
    """
    has_room_for_each = 2 * len(gaps) <= room
    lines: list[str] = []
    left = len(gaps)
    for some in [[gap] for gap in gaps] if has_room_for_each else _by_reason(gaps):
        more = _lines_of_alike(some, known)
        closing_lines = 0 if left == len(some) else 1
        if lines and len(lines) + len(more) + closing_lines > room:
            return [*lines, f"and {left:,} more; --format json lists them all"]
        lines += more
        left -= len(some)
    return lines


def _package_lines(package: PackageVerdict, room: int) -> list[str]:
    place, title = str(package.location), package_title(package)
    is_installed = package.package is not None and package.package.is_installed
    known = _common_folder([place]) if is_installed else f"{place} > "
    source = f" ({known.rstrip('/ >') or '.'})" if package.name != place else ""
    if package.verdict == "no_device_code":
        return [f"{title}{source}: {package.verdict}: {package.gaps[0].reason}"]
    # A package's loose code is spread over its folders, and the rest of the package may have other targets.
    gaps = [
        gap._replace(location=Location(gap.loose_code), loose_code=None) if gap.loose_code else gap
        for gap in package.gaps
    ]
    lines = gap_lines(gaps, room - 1, known)
    return [f"{title}{source}: {package.verdict}", *(f"  {line}" for line in lines)]


def fault_lines(result: DeviceResult, room: int = _SCREEN_LINES) -> list[str]:
    """The packages at fault with their gaps, then the gaps in files that belong to no package."""
    failing = [package for package in result.packages if package.gaps and package.package]
    others = [gap for package in result.packages if not package.package for gap in package.gaps]
    share = room // max(len(failing) + bool(others), 1)
    other_lines = gap_lines(others, share)
    lines: list[str] = []
    for number, package in enumerate(failing):
        more = _package_lines(package, share)
        if lines and len(lines) + len(more) + len(other_lines) > room:
            lines.append(
                f"Also at fault: {listed(list(map(package_title, failing[number:])), _PACKAGES_SHOWN)}"
            )
            break
        lines += more
    return lines + other_lines


def _override_line(result: DeviceResult) -> str:
    assert result.override
    return (
        f"With {result.override} it would load the {result.override.processor} code instead "
        "(Linux only; unsupported by AMD)"
    )


def _exclude_options(patterns: Sequence[str]) -> str:
    options = " ".join(f"--exclude {shlex.quote(pattern)}" for pattern in patterns[:_PATTERNS_SHOWN])
    if len(patterns) > _PATTERNS_SHOWN:
        return f"{options} and {len(patterns) - _PATTERNS_SHOWN:,} more, which --format json lists"
    return options


def unreadable_line(result: DeviceResult) -> str:
    options = _exclude_options([file.exclude for file in result.unreadable])
    return f"For a verdict without what could not be read, add {options}"


def advice_lines(result: DeviceResult) -> Iterator[str]:
    if result.unreadable:
        yield unreadable_line(result)
    if result.optional:
        libraries = " and ".join(dict.fromkeys(part.library for part in result.optional))
        yield f"All that lacks it is {libraries}, which a program may do without"
        yield f"To accept that, add {_exclude_options([part.exclude for part in result.optional])}"
    if result.offload_arch:
        yield f"To add it, build with --offload-arch={result.offload_arch}"
    if result.override:
        yield _override_line(result)


def _other_package_lines(result: DeviceResult) -> Iterator[str]:
    titles: dict[str, list[str]] = {}
    for package in result.packages:
        if package.package and not package.gaps:
            heading: str = package.verdict if package.is_required else "not needed for this device"
            titles.setdefault(heading, []).append(package_title(package))
    for heading, names in titles.items():
        yield f"{heading}: {listed(list(dict.fromkeys(names)), _PACKAGES_SHOWN)}"


def _requirement_lines(requires: Sequence[str]) -> list[str]:
    return [f"The runtime must support: {', '.join(requires)}"] if requires else []


def _remark_lines(result: DeviceResult) -> list[str]:
    return [str(remark) for remark in result.remarks[:_REMARKS_SHOWN]]


def _print_device(result: DeviceResult, lines: Iterable[str]) -> None:
    summary, colour = SUMMARIES[result.verdict]
    conditions = f" ({', '.join(result.conditions)})" if result.conditions else ""
    say(f"{result.device}: {result.verdict}{conditions}: {summary}", f"bold {colour}")
    for line in lines:
        say(f"  {line}")


def _beyond_the_table(result: DeviceResult) -> DeviceResult:
    """Without the packages of which `missing` says it all: nothing in them was built for the device."""

    def is_plainly_missing(package: PackageVerdict) -> bool:
        return package.verdict == "missing" and all(gap.cause == "absent" for gap in package.gaps)

    return result._replace(
        packages=[package for package in result.packages if not is_plainly_missing(package)]
    )


def _print_with_table(check: CheckResult, failing_first: Sequence[DeviceResult], room: int) -> None:
    from softgpu.render.check_table import print_text_table

    print_text_table(check)
    say()
    for result in failing_first:
        faults = fault_lines(_beyond_the_table(result), room)
        _print_device(result, [*faults, *advice_lines(result), *_remark_lines(result)])
    requires = dict.fromkeys(need for result in check.results for need in result.requires)
    for line in _requirement_lines(list(requires)):
        say(line)


def print_check(check: CheckResult) -> None:
    failing_first = sorted(check.results, key=lambda result: result.is_yes)
    failures = sum(not result.is_yes for result in check.results)
    room = max(_SCREEN_LINES // max(failures, 1), _FEWEST_LINES)
    if check.inputs or (len(check.results) > 1 and len(check.table) > 1):
        _print_with_table(check, failing_first, room)
        return
    for result in failing_first:
        lines = [
            *fault_lines(result, room),
            *_other_package_lines(result),
            *advice_lines(result),
            *_remark_lines(result),
            *_requirement_lines(result.requires),
        ]
        _print_device(result, lines)
