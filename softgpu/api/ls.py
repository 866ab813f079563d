"""`ls`: which GPUs, and what they cost in bytes."""

from dataclasses import dataclass
from operator import attrgetter
from typing import Unpack

from softgpu.analysis.sizes import GROUPINGS, Part, Parts, Total
from softgpu.api.keywords import checks_keywords
from softgpu.api.options import Targets, keyword
from softgpu.api.result import Result
from softgpu.api.session import ReadingOptions, Session, Sources
from softgpu.core.errors import UsageError, quoted
from softgpu.reading.request import HEADERS_ONLY, Request
from softgpu.reading.uri import code_object_uri
from softgpu.schemas.ls import part_record, total_record
from softgpu.schemas.records import Record


@dataclass(frozen=True)
class LsResult(Result):
    command = "ls"
    targets: tuple[Total, ...]
    by: str
    parts: tuple[Part, ...]

    def _body(self) -> Record:
        body = {"targets": [total_record(total) for total in self.targets]}
        if self.by != "target":
            body[f"{self.by}s"] = [part_record(part, self.by) for part in self.parts]
        return body


def _uri(image: Part) -> str | None:
    return code_object_uri(image.location, image.bytes) if image.bytes else None


@checks_keywords
def ls(
    *sources: Sources, target: Targets | None = None, by: str = "target", **options: Unpack[ReadingOptions]
) -> LsResult:
    """Which GPUs the sources have code for, and how many images and bytes each has."""
    if (by := keyword(by)) not in GROUPINGS:
        raise UsageError(f"--by: {quoted(by)} is not one of {', '.join(GROUPINGS)}")
    session, parts = Session(sources, target, **options), Parts(by)
    request = Request(kernels_for=HEADERS_ONLY, keeps_results=by != "target")
    for image in session.images(attrgetter("target"), request):
        parts.add(image.place, image.summary.id if image.summary else None)
    listed = parts.finished()
    if by == "image":
        listed = tuple(part._replace(uri=_uri(part)) for part in listed)
    return LsResult(session.outcome, tuple(parts.everything.totals), by, listed)
