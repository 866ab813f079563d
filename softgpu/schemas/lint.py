"""A finding of `lint` as a JSON record."""

from softgpu.analysis.lint.findings import Finding
from softgpu.schemas.records import Record, location_record


def finding_record(finding: Finding) -> Record:
    return {
        "rule": finding.rule,
        "severity": finding.severity,
        "message": finding.message,
        "location": location_record(finding.location),
        "kernel": finding.kernel,
    }
