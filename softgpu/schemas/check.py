"""The result of `check` as JSON records."""

from softgpu.analysis.check.demands import Gap
from softgpu.analysis.check.result import DeviceResult, PackageVerdict
from softgpu.analysis.check.selection import Coverage
from softgpu.analysis.check.table import InputResult
from softgpu.schemas.records import Record, location_record


def gap_record(gap: Gap) -> Record:
    return {
        "location": location_record(gap.location),
        "cause": gap.cause,
        "reason": gap.reason,
        "has": list(gap.has),
        "stops": gap.stops,
    }


def package_record(package: PackageVerdict) -> Record:
    return {
        "name": package.name,
        "version": package.version,
        "verdict": package.verdict,
        "location": location_record(package.location),
        "required": package.is_required,
        "gaps": [gap_record(gap) for gap in package.gaps],
    }


def _bundle_record(coverage: Coverage) -> Record:
    chosen = coverage.chosen
    return {
        "location": location_record(coverage.location),
        "required": coverage.is_required,
        "match": coverage.match,
        "image": chosen and {"location": location_record(chosen.location), "target": str(chosen.selected_by)},
        "reason": coverage.reason,
        "available": list(coverage.available),
    }


def result_record(result: DeviceResult) -> Record:
    override = result.override
    return {
        "device": result.device.id,
        "verdict": result.verdict,
        "conditions": result.conditions,
        "requires": result.requires,
        "offload_arch": result.offload_arch,
        "override": override and {"processor": override.processor, "setting": str(override)},
        "optional": [part._asdict() for part in result.optional],
        "unreadable": [
            {"location": location_record(file.location), "exclude": file.exclude}
            for file in result.unreadable
        ],
        "remarks": [str(remark) for remark in result.remarks],
        "packages": [package_record(package) for package in result.packages],
        "bundles": [_bundle_record(coverage) for coverage in result.coverages],
    }


def input_record(judged: InputResult) -> Record:
    results = [
        {"device": result.device.id, "verdict": result.verdict, "conditions": result.conditions}
        for result in judged.results
    ]
    return {"input": judged.input, "results": results}
