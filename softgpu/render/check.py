"""The result of `check`, for people: what fails comes first, and it fits one screen."""

import os
import shlex
from collections.abc import Iterable, Iterator, Sequence

from softgpu.analysis.check.demands import Gap
from softgpu.analysis.check.result import DeviceResult, PackageVerdict
from softgpu.analysis.check.table import package_title
from softgpu.api.check import CheckResult
from softgpu.core.errors import cut
from softgpu.core.words import count, listed
from softgpu.render.check_table import print_text_table
from softgpu.render.text import say
from softgpu.render.verdicts import SUMMARIES

# Lines for packages and their gaps, for all the devices that fail, and at least for each.
_SCREEN_LINES = 16
_FEWEST_LINES = 5
_PACKAGES_SHOWN = 8
_REMARKS_SHOWN = 3
_LONGEST_PATH = 300
_PATTERNS_SHOWN = 8
_EFFECTS = {"library": "the library cannot start", "operations": "only the operations that need it fail"}


def _common_folder(paths: Sequence[str]) -> str:
    """With its separator, or empty."""
    prefix = os.path.commonprefix(paths)  # noqa: RUF071  The members of archives are no paths.
    ends = [
        prefix.rindex(separator) + len(separator) for separator in ("/", os.sep, " > ") if separator in prefix
    ]
    return prefix[: max(ends, default=0)]


def _why(gap: Gap) -> str:
    return f"{gap.reason}; {_EFFECTS[gap.stops]}" if gap.stops else gap.reason


def _path(gap: Gap, shown_prefix: str) -> str:
    return cut(str(gap.location).removeprefix(shown_prefix), _LONGEST_PATH)


def _subject(gap: Gap, shown_prefix: str) -> str:
    """What is at fault. Below a package's title, its loose code needs no path."""
    if gap.loose_code and shown_prefix:
        return gap.loose_code
    path = _path(gap, shown_prefix)
    if gap.loose_code:
        return f"{path}: {gap.loose_code}"
    if gap.bundles > 1:
        return f"{path} ({len(gap.coverages)} of {count(gap.bundles, 'bundle')})"
    return path


def _lines_of_one(gap: Gap, shown_prefix: str) -> list[str]:
    lines = [f"{_subject(gap, shown_prefix)}: {_why(gap)}"]
    if gap.has:
        verb = "every bundle has" if gap.bundles > 1 else "has"
        lines.append(f"  {verb} {', '.join(gap.has)}")
    return lines


def _lines_of_alike(gaps: Sequence[Gap], shown_prefix: str) -> list[str]:
    """Gaps that have one reason."""
    if len(gaps) == 1:
        return _lines_of_one(gaps[0], shown_prefix)
    paths = [gap.loose_code if gap.loose_code and shown_prefix else _path(gap, shown_prefix) for gap in gaps]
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


def gap_lines(gaps: Sequence[Gap], max_lines: int, shown_prefix: str = "") -> list[str]:
    """`shown_prefix` is the start of the paths, which an earlier line has given.

    Gaps that have one reason share a line when there are many. However small `max_lines` is, the first gap
    gets its two lines, and the rest get one that counts them.
    """
    has_room_for_each = 2 * len(gaps) <= max_lines
    groups = [[gap] for gap in gaps] if has_room_for_each else _by_reason(gaps)
    lines: list[str] = []
    gaps_left = len(gaps)
    for gaps_on_one_line in groups:
        new_lines = _lines_of_alike(gaps_on_one_line, shown_prefix)
        closing_lines = 0 if gaps_left == len(gaps_on_one_line) else 1
        if lines and len(lines) + len(new_lines) + closing_lines > max_lines:
            return [*lines, f"and {gaps_left:,} more; --format json lists them all"]
        lines += new_lines
        gaps_left -= len(gaps_on_one_line)
    return lines


def _package_lines(package: PackageVerdict, max_lines: int) -> list[str]:
    place, title = str(package.location), package_title(package)
    is_installed = package.package is not None and package.package.is_installed
    shown_prefix = _common_folder([place]) if is_installed else f"{place} > "
    source = f" ({shown_prefix.rstrip('/ >') or '.'})" if package.name != place else ""
    if package.verdict == "no_device_code":
        return [f"{title}{source}: {package.verdict}: {package.gaps[0].reason}"]
    lines = gap_lines(package.gaps, max_lines - 1, shown_prefix)
    return [f"{title}{source}: {package.verdict}", *(f"  {line}" for line in lines)]


def fault_lines(result: DeviceResult, max_lines: int = _SCREEN_LINES) -> list[str]:
    """The packages at fault with their gaps, then the gaps in files that belong to no package."""
    failing = [package for package in result.packages if package.gaps and package.package]
    others = [gap for package in result.packages if not package.package for gap in package.gaps]
    share = max_lines // max(len(failing) + bool(others), 1)
    other_lines = gap_lines(others, share)
    lines: list[str] = []
    for number, package in enumerate(failing):
        more = _package_lines(package, share)
        if lines and len(lines) + len(more) + len(other_lines) > max_lines:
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


def _print_device(result: DeviceResult, typed: Sequence[str], lines: Iterable[str]) -> None:
    """`typed` has the user's names for the device. Beside a no, a condition would read as the cure."""
    summary, colour = SUMMARIES[result.verdict]
    conditions = ", ".join(result.conditions)
    verdict = f"{result.verdict} ({conditions})" if conditions and result.is_yes else result.verdict
    names = f" ({', '.join(typed)})" if typed else ""
    say(f"{result.device}: {verdict}: {summary}{names}", f"bold {colour}")
    for line in lines:
        say(f"  {line}")
    if conditions and not result.is_yes:
        say(f"  The code that is there {conditions}")


def _beyond_the_table(result: DeviceResult) -> DeviceResult:
    """Without the packages of which `missing` says it all: nothing in them was built for the device."""

    def is_plainly_missing(package: PackageVerdict) -> bool:
        return package.verdict == "missing" and all(gap.cause == "absent" for gap in package.gaps)

    return result._replace(
        packages=[package for package in result.packages if not is_plainly_missing(package)]
    )


def _print_with_table(check: CheckResult, failing_first: Sequence[DeviceResult], max_lines: int) -> None:
    print_text_table(check)
    say()
    for result in failing_first:
        faults = fault_lines(_beyond_the_table(result), max_lines)
        _print_device(result, (), [*faults, *advice_lines(result), *_remark_lines(result)])
    requires = dict.fromkeys(need for result in check.results for need in result.requires)
    for line in _requirement_lines(list(requires)):
        say(line)


def print_check(check: CheckResult) -> None:
    failing_first = sorted(check.results, key=lambda result: result.is_yes)
    failures = sum(not result.is_yes for result in check.results)
    max_lines = max(_SCREEN_LINES // max(failures, 1), _FEWEST_LINES)
    if check.inputs or (len(check.results) > 1 and len(check.table) > 1):
        _print_with_table(check, failing_first, max_lines)
        return
    for result in failing_first:
        lines = [
            *fault_lines(result, max_lines),
            *_other_package_lines(result),
            *advice_lines(result),
            *_remark_lines(result),
            *_requirement_lines(result.requires),
        ]
        _print_device(result, check.typed_names.get(result.device, ()), lines)
