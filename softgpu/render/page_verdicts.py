"""The report's data on packages, on their verdicts, and on the names of GPUs."""

from collections.abc import Iterator
from itertools import chain

from softgpu.analysis.check.result import DeviceResult, PackageVerdict
from softgpu.analysis.report import GPUS, PackageContents, Report
from softgpu.analysis.sizes import sorted_targets
from softgpu.core.errors import Location
from softgpu.render.check import advice_lines, gap_lines
from softgpu.render.page_text import Table, Wording, indexes
from softgpu.render.verdicts import SUMMARIES
from softgpu.target import products
from softgpu.target.groups import group_members, group_names
from softgpu.target.identity import parse_target
from softgpu.target.names import NAME_WITH_ID_PATTERN
from softgpu.target.processors import BY_SELECTOR

_LINES_FOR_A_PACKAGE = 8
_TARGETS_FOR_A_PACKAGE = 64
_REMARKS_SHOWN = 8


def naming_rules() -> dict[str, object]:
    """The patterns and tables by which gpu_names.js reads a name as `softgpu.target.names` does."""
    rows = indexes(products.PRODUCTS)
    processors = {spelling: [parse_target(spelling).id] for spelling in BY_SELECTOR}
    groups = {name: group_members(name) for name in group_names()}
    return {
        "card": products.CARD_PATTERN,
        "noise": products.NOISE_PATTERNS,
        "pciName": products.PCI_NAME_PATTERN,
        "ryzenGraphics": products.RYZEN_GRAPHICS_PATTERN,
        "nameWithId": NAME_WITH_ID_PATTERN,
        "ids": processors | groups,
        "families": {gpu.id: gpu.profile.generic for gpu in GPUS if gpu.profile},
        "products": [{"name": product.name, "ids": product.processors} for product in products.PRODUCTS],
        "keys": {key: [rows[each] for each in found] for key, found in products.PRODUCTS_BY_KEY.items()},
    }


def _package_record(location: Location, contents: PackageContents, shown: Wording) -> dict[str, object]:
    package, files = contents.package, contents.files
    targets = sorted_targets(total.id for file in files for total in file.tally.totals if total.id)
    return {
        "name": shown(package or location),
        "place": shown(location) if package and package.name else None,
        "images": sum(file.tally.images for file in files),
        "runtimeImages": sum(file.tally.images for file in files if file.is_runtime),
        "bytes": sum(file.tally.bytes for file in files),
        "targets": targets[:_TARGETS_FOR_A_PACKAGE],
        "hasCode": any(file.has_code for file in files),
        "complete": all(file.is_complete for file in files),
    }


def _verdict_record(result: DeviceResult, rows: dict[Location, int], shown: Wording) -> dict[str, object]:
    def package_record(package: PackageVerdict) -> dict[str, object]:
        reasons = gap_lines(package.gaps, _LINES_FOR_A_PACKAGE, f"{package.location} > ")
        return {"row": rows[package.location], "verdict": package.verdict, "reasons": [*map(shown, reasons)]}

    meaning, _colour = SUMMARIES[result.verdict]
    return {
        "gpu": result.device.id,
        "verdict": result.verdict,
        "meaning": meaning,
        "conditions": result.conditions,
        "advice": [shown(line) for line in (*advice_lines(result), *result.remarks[:_REMARKS_SHOWN])],
        # A folder whose only fault is a damaged file has no row: that file has its own.
        "packages": [package_record(package) for package in result.packages if package.location in rows],
    }


def verdict_tables(report: Report, shown: Wording) -> Iterator[Table]:
    rows = indexes(report.packages)
    results = chain(report.asked, report.other_verdicts)
    yield "verdicts", (_verdict_record(result, rows, shown) for result in results)
    yield "packages", (_package_record(place, contents, shown) for place, contents in report.packages.items())
