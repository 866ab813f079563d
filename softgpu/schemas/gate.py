"""The result of `gate` as JSON records."""

from softgpu.analysis.compare.gate import Failure
from softgpu.schemas.records import Record

_KEYS = ("rule", "kind", "name", "demangled", "target", "path", "value", "limit", "message", "advice")


def failure_record(failure: Failure) -> Record:
    return {key: getattr(failure, key) for key in _KEYS}
