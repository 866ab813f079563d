"""Which package or input serves which device: several answers, side by side."""

from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import chain
from typing import NamedTuple, TypeVar

from softgpu.analysis.check.demands import Gap, Verdict, together
from softgpu.analysis.check.result import DeviceResult, PackageVerdict
from softgpu.analysis.check.rules import NO_CODE
from softgpu.core.brief import brief_repr
from softgpu.core.errors import Location

Item = TypeVar("Item")


class InputResult(NamedTuple):
    """One input, judged by itself. It has a result for each device."""

    input: str
    results: tuple[DeviceResult, ...]

    def __repr__(self) -> str:
        return brief_repr(self)


class SupportCell(NamedTuple):
    verdict: Verdict
    # False if it fails and that does not count, as when another package is its alternative.
    is_required: bool = True
    conditions: tuple[str, ...] = ()


class SupportRow(NamedTuple):
    """A package or input, with a cell for each device. A cell is None if nothing is asked of that device."""

    title: str
    cells: tuple[SupportCell | None, ...]


def package_title(package: PackageVerdict) -> str:
    return f"{package.name} {package.version}" if package.version else package.name


def rows_of_packages(results: Sequence[DeviceResult]) -> list[SupportRow]:
    """Sorted by title. Packages with one title, such as a wheel for each Python, get their paths too."""
    columns = [{package.location: package for package in result.packages} for result in results]
    titles: dict[Location, str] = {}
    for column in columns:
        titles |= {location: package_title(package) for location, package in column.items()}
    uses = Counter(titles.values())
    rows = []
    for location, title in titles.items():
        packages = [column.get(location) for column in columns]
        cells = [
            each and SupportCell(verdict=each.verdict, is_required=each.is_required) for each in packages
        ]
        rows.append(
            SupportRow(title=title if uses[title] == 1 else f"{title} ({location})", cells=tuple(cells))
        )
    return sorted(rows, key=lambda row: row.title.casefold())


def rows_of_inputs(inputs: Sequence[InputResult]) -> list[SupportRow]:
    rows = []
    for each in inputs:
        cells = [
            SupportCell(verdict=result.verdict, conditions=tuple(result.conditions))
            for result in each.results
        ]
        rows.append(SupportRow(title=each.input, cells=tuple(cells)))
    return rows


def _distinct(lists: Iterable[Iterable[Item]]) -> list[Item]:
    return list(dict.fromkeys(chain.from_iterable(lists)))


def _agreed(values: Iterable[Item | None]) -> Item | None:
    distinct = set(values)
    return distinct.pop() if len(distinct) == 1 else None


def _with_input_listed(result: DeviceResult, name: str) -> DeviceResult:
    """An input with no device code fails by itself, so it must be among those at fault."""
    if result.verdict != "no_device_code" or result.packages:
        return result
    place = Location(name)
    gap = Gap(place, cause="absent", reason=NO_CODE, owner=place)
    package = PackageVerdict(
        name=name, version=None, location=place, package=None, verdict=result.verdict, gaps=(gap,)
    )
    return result._replace(packages=[package], gaps=[gap])


def _with_shared_advice(whole: DeviceResult, failing: Sequence[DeviceResult]) -> DeviceResult:
    """An override or an exclusion is advised only if it mends every input that fails."""
    is_all_optional = all(result.optional for result in failing)
    return whole._replace(
        offload_arch=_agreed(result.offload_arch for result in failing if result.offload_arch),
        override=_agreed(result.override for result in failing),
        optional=_distinct(result.optional for result in failing) if is_all_optional else [],
        unreadable=_distinct(result.unreadable for result in failing),
    )


def all_inputs(inputs: Sequence[InputResult], column: int) -> DeviceResult:
    """The answer for one device where each input must pass by itself."""
    results = [_with_input_listed(each.results[column], each.input) for each in inputs]
    verdicts = {result.verdict for result in results}
    packages = chain.from_iterable(result.packages for result in results)
    whole = results[0]._replace(
        verdict="unknown" if "unknown" in verdicts else together(verdicts) or "no_device_code",
        conditions=_distinct(result.conditions for result in results),
        packages=sorted(packages, key=lambda package: not package.gaps),
        gaps=list(chain.from_iterable(result.gaps for result in results)),
        chosen=list(chain.from_iterable(result.chosen for result in results)),
        coverages=list(chain.from_iterable(result.coverages for result in results)),
        uses_kpack=any(result.uses_kpack for result in results),
        requires=_distinct(result.requires for result in results),
        remarks=_distinct(result.remarks for result in results),
    )
    return _with_shared_advice(whole, [result for result in results if not result.is_yes])
