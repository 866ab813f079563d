"""Where a walk is, and what it gives there."""

from typing import NamedTuple

from softgpu.core.errors import Location, Step
from softgpu.core.region import Region
from softgpu.formats.containers.container import (
    Container,
    Member,
)
from softgpu.model.found import EntryLabel, Fact, ImagePlace, Notice, PlainFile, Problem, Scope, Skipped
from softgpu.model.image import Bundle, External, ImageKind


class Found(NamedTuple):
    """An image that is not read yet. `holder` is the bytes of its bundle."""

    location: Location
    kind: ImageKind
    size: int | None
    region: Region | None
    label: EntryLabel | None = None
    external: External | None = None
    bundle: Bundle | None = None
    holder: Region | None = None
    stored_share: float = 1.0
    stored_with: str | None = None
    is_repeat: bool = False
    # What the containers around it take out of the memory for reading it. It is 0 but for hostile input.
    crowding_bytes: int = 0

    @property
    def place(self) -> ImagePlace:
        return ImagePlace(
            location=self.location,
            kind=self.kind,
            size=self.size,
            label=self.label,
            external=self.external,
            bundle=self.bundle,
            stored_share=self.stored_share,
            stored_with=self.stored_with,
            is_repeat=self.is_repeat,
        )


# A bare location is given only to a request `with_locations`.
WalkItem = Found | Problem | Notice | Skipped | PlainFile | Fact | Location


class Position(NamedTuple):
    """Where the walk is, and what the containers around that place have said of it."""

    location: Location
    scope: Scope = "any"
    bundle: Bundle | None = None
    holder: Region | None = None
    label: EntryLabel | None = None
    is_repeat: bool = False

    def below(self, step: Step, offset: int | None = None) -> Location:
        return Location(self.location.file, (*self.location.path, step), offset)

    def of_member(self, member: Member) -> "Position":
        location = self.below(member.step, member.offset)
        return Position(location, self.scope, self.bundle, self.holder, member.label, self.is_repeat)

    def inside(self, container: Container) -> "Position":
        scope = self.scope
        if container.role == "host":
            scope = "host"
        elif container.role == "device" and scope == "any":
            scope = "loose"
        return Position(self.location, scope=scope, is_repeat=self.is_repeat)
