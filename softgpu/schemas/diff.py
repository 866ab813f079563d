"""The result of `diff` as JSON records."""

from typing import Any

from softgpu.analysis.compare.diff import Difference
from softgpu.schemas.records import Record


def _plain(value: Any) -> Any:
    if not isinstance(value, tuple):
        return value
    return [list(item) if isinstance(item, tuple) else item for item in value]


def difference_record(difference: Difference) -> Record:
    return {
        "name": difference.name,
        "demangled": difference.demangled,
        "target": difference.target,
        "path": difference.path,
        "status": difference.status,
        "changes": [
            {"field": field, "old": _plain(old), "new": _plain(new)} for field, old, new in difference.changes
        ],
        "regression": difference.regression,
        "exempt": difference.exempt,
    }
