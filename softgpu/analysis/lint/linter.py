"""Applies all of the rules to a reading: those for each image, for each bundle and for each host."""

from collections.abc import Iterator
from typing import NamedTuple

from softgpu.analysis.check.entries import why_nested_fails, why_passed_over
from softgpu.analysis.check.loading import is_linked
from softgpu.analysis.lint.bundle import BundleLinter
from softgpu.analysis.lint.contents import Contents, contents_of
from softgpu.analysis.lint.findings import Fault, Finding
from softgpu.analysis.lint.host import HostLinter
from softgpu.analysis.lint.image import lint_image
from softgpu.core.errors import Location
from softgpu.model.found import Fact, ImagePlace, Problem
from softgpu.model.image import Image
from softgpu.model.registrations import Registrations

_HIP_KINDS = ("hip", "hipv4", "hcc")


class Examined(NamedTuple):
    """An image's own findings, and what the rules that span images need of it."""

    findings: list[Finding]
    contents: Contents | None
    # False if only its names were read, for other images to be compared with.
    is_linted: bool = True
    # An entry that is meant for the runtime. Bundles also carry a build's intermediate files.
    is_for_hip: bool = False
    code_object_version: int | None = None


def examine(image: Image) -> Examined | None:
    """None for an image that a filter rejects, or whose kernels were not asked for."""
    is_skipped = image.kind == "code_object" and image.kernels is None and not image.errors
    if image.status == "rejected" or is_skipped:
        contents = contents_of(image)
        return Examined(findings=[], contents=contents, is_linted=False) if contents else None
    is_finished = is_linked(image) or image.kind == "spirv"
    kind = (image.entry_id or "").partition("-")[0]
    return Examined(
        findings=lint_image(image),
        contents=contents_of(image),
        is_for_hip=is_finished and kind in _HIP_KINDS,
        code_object_version=image.elf.code_object_version if image.elf else None,
    )


def _entry_faults(place: ImagePlace, examined: Examined) -> Iterator[Fault]:
    if not examined.is_for_hip:
        return
    if reason := why_passed_over(place, examined.code_object_version):
        yield Fault("entry-passed-over", reason)
    if reason := why_nested_fails(place):
        yield Fault("nested-bundle", f"the image cannot be loaded: {reason}")


def _holds(outer: Location, inner: Location) -> bool:
    return inner.file == outer.file and inner.path[: len(outer.path)] == outer.path


class Linter:
    """Takes the items of one reading in file order. Each method gives the findings that are then known.

    With `sees_every_image`, the caller promises to `add` the images that a filter rejects too. Without it,
    a kernel that no image has is not reported, since a whole bundle may have gone by unseen.
    """

    def __init__(self, sees_every_image: bool) -> None:
        self._sees_every_image = sees_every_image
        self._bundles = BundleLinter()
        self._host: HostLinter | None = None

    def add(self, place: ImagePlace, examined: Examined | None) -> Iterator[Finding]:
        if self._host and not _holds(self._host.location, place.location):
            yield from self.finish()
        if examined and examined.is_linted:
            for rule, message in (*self._bundles.add(place), *_entry_faults(place, examined)):
                yield Finding(rule, message, place.location)
            yield from examined.findings
        if self._host and place.bundle:
            # HIP never looks a name up in an entry that it passes over.
            is_used = examined is not None and not why_passed_over(place, examined.code_object_version)
            contents = examined.contents if examined and is_used else None
            yield from self._host.add(place.location, place.bundle.location, contents)
        elif self._host and place.external:
            self._host.miss_part()

    def note(self, item: object) -> Iterator[Finding]:
        """Takes any item that is no image."""
        if isinstance(item, Problem):
            self._note_damage(item.error.location)
        elif isinstance(item, Fact) and isinstance(item.detail, Registrations):
            yield from self._start_host(item.location, item.detail)

    def _note_damage(self, location: Location | None) -> None:
        host = self._host
        if host and location and (_holds(host.location, location) or _holds(location, host.location)):
            host.miss_part()

    def _start_host(self, location: Location, registrations: Registrations) -> Iterator[Finding]:
        outer = self._host
        # A host inside another ends the outer one early.
        if outer and _holds(outer.location, location) and outer.location != location:
            outer.miss_part()
        yield from self.finish()
        self._host = HostLinter(location, registrations)
        if not self._sees_every_image:
            self._host.miss_part()

    def finish(self) -> Iterator[Finding]:
        host, self._host = self._host, None
        if host:
            yield from host.finish()
