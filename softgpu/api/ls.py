"""`ls`: which GPUs, and what they cost in bytes."""

from dataclasses import dataclass
from operator import attrgetter
from typing import Unpack

from softgpu.analysis.sizes import GROUPINGS, Part, Parts, Total, target_order
from softgpu.api.choosing import keep_only
from softgpu.api.keywords import checks_keywords
from softgpu.api.options import Targets, keyword, parse_targets
from softgpu.api.result import Result
from softgpu.api.session import ReadingOptions, Session, Sources
from softgpu.core.errors import UsageError, quoted
from softgpu.reading.request import HEADERS_ONLY, Request
from softgpu.reading.uri import code_object_uri
from softgpu.schemas.ls import part_record, total_record
from softgpu.schemas.records import Record
from softgpu.target.identity import Target
from softgpu.target.matching import admits


@dataclass(frozen=True)
class LsResult(Result):
    """`saved_bytes` is what dropping the targets in `without` would save, where that was asked."""

    command = "ls"
    targets: tuple[Total, ...]
    by: str
    parts: tuple[Part, ...]
    without: tuple[str, ...] = ()
    saved_bytes: int | None = None

    def _body(self) -> Record:
        body: Record = {"targets": [total_record(total) for total in self.targets]}
        if self.by != "target":
            body[f"{self.by}s"] = [part_record(part, self.by) for part in self.parts]
        if self.saved_bytes is not None:
            body |= {"without": list(self.without), "saved_bytes": self.saved_bytes}
        return body


def _uri(image: Part) -> str | None:
    return code_object_uri(image.location, image.bytes) if image.bytes else None


def _targets_to_drop(values: Targets) -> tuple[Target, ...]:
    """IDs of code, such as gfx11-generic, or GPUs by any name."""
    from softgpu.api.devices import resolve_devices

    values = [values] if isinstance(values, str | Target) else list(values)
    try:
        return parse_targets("--without", values)
    except UsageError:
        return resolve_devices(values, option="--without")


def _measure_without(session: Session, parts: Parts, dropped: tuple[Target, ...]) -> tuple[list[str], int]:
    """Fills `parts`. Gives the IDs of the code that would go, and the bytes that this saves."""
    from softgpu.reading.savings import Savings

    savings = Savings()
    found: dict[str, Target] = {}
    request = Request(kernels_for=HEADERS_ONLY, with_data=True, keeps_results=True)
    for image in session.images(attrgetter("target"), request):
        target = image.summary
        parts.add(image.place, target.id if target else None)
        is_dropped = admits(dropped, target)
        if is_dropped:
            found[target.id] = target
        if image.data:
            savings.add(image.place, image.data, image.bundle_data, is_dropped)
    for asked in dropped:
        if not any(admits((asked,), target) for target in found.values()):
            session.record_notice(f"--without: no image is for {asked}, so dropping it saves nothing")
    return sorted(found, key=target_order), savings.finish()


@checks_keywords
def ls(
    *sources: Sources,
    target: Targets | None = None,
    device: Targets | None = None,
    by: str = "target",
    without: Targets | None = None,
    **options: Unpack[ReadingOptions],
) -> LsResult:
    """Which GPUs the sources have code for, and how many images and bytes each has."""
    if (by := keyword(by)) not in GROUPINGS:
        raise UsageError(f"--by: {quoted(by)} is not one of {', '.join(GROUPINGS)}")
    if without is not None and (target is not None or device is not None):
        raise UsageError("--without measures whole bundles, so it takes no --target or --device")
    session, parts = Session(sources, target, **options), Parts(by)
    keep_only(session, device)
    dropped_ids: list[str] = []
    saved_bytes = None
    if without is None:
        request = Request(kernels_for=HEADERS_ONLY, keeps_results=by != "target")
        for image in session.images(attrgetter("target"), request):
            parts.add(image.place, image.summary.id if image.summary else None)
    else:
        dropped_ids, saved_bytes = _measure_without(session, parts, _targets_to_drop(without))
    listed = parts.finished()
    if by == "image":
        listed = tuple(part._replace(uri=_uri(part)) for part in listed)
    return LsResult(
        outcome=session.outcome,
        targets=tuple(parts.everything.totals),
        by=by,
        parts=listed,
        without=tuple(dropped_ids),
        saved_bytes=saved_bytes,
    )
