"""How many images and bytes each target has."""

import re
from collections.abc import Iterable
from typing import NamedTuple

from softgpu.core.errors import Location
from softgpu.model.found import ImagePlace
from softgpu.model.image import ImageKind, Packing

GROUPINGS = ("target", "file", "bundle", "image")


class Total(NamedTuple):
    """`stored_bytes` is an estimate where some of the images share compressed data with others."""

    id: str | None
    images: int = 0
    bytes: int = 0
    stored_bytes: int = 0
    is_stored_estimated: bool = False


def target_order(target: str | None) -> tuple[int, int, bool, str]:
    """By generation, so that gfx90a comes before gfx1030; unknown targets last."""
    if match := re.match(r"gfx(\d{1,2}?)([0-9a-f]{2}(?![0-9a-f])|-)(.*)", target or ""):
        return 0, int(match[1]), match[2] == "-", match[0]
    return 1 if target else 2, 0, False, target or ""


def sorted_targets(targets: Iterable[str | None]) -> list[str | None]:
    return sorted(set(targets), key=target_order)


class Tally:
    def __init__(self) -> None:
        self._totals: dict[str | None, Total] = {}

    def add(self, target: str | None, place: ImagePlace) -> None:
        total, size = self._totals.get(target) or Total(target), place.size or 0
        self._totals[target] = Total(
            id=target,
            images=total.images + 1,
            bytes=total.bytes + size,
            stored_bytes=total.stored_bytes + round(size * place.stored_share),
            is_stored_estimated=total.is_stored_estimated or place.location.offset is None,
        )

    @property
    def totals(self) -> list[Total]:
        return [self._totals[target] for target in sorted_targets(self._totals)]

    @property
    def images(self) -> int:
        return sum(total.images for total in self._totals.values())

    @property
    def bytes(self) -> int:
        return sum(total.bytes for total in self._totals.values())


class Part(NamedTuple):
    """A file, a bundle or an image, and what it holds. `kind` is that of its first image."""

    location: Location
    targets: tuple[Total, ...]
    kind: ImageKind
    packing: Packing | None
    uri: str | None = None

    @property
    def images(self) -> int:
        return sum(total.images for total in self.targets)

    @property
    def bytes(self) -> int:
        return sum(total.bytes for total in self.targets)


class Parts:
    """Totals for everything, and for each file, bundle or image."""

    def __init__(self, by: str) -> None:
        self.everything = Tally()
        self._by = by
        self._parts: list[tuple[Part, Tally]] = []

    def add(self, place: ImagePlace, target: str | None) -> None:
        if self._by == "image" or (self._by != "target" and not place.external):
            location = self._location(place)
            if self._by == "image" or not self._parts or self._parts[-1][0].location != location:
                packing = place.bundle.packing if place.bundle and self._by == "bundle" else None
                self._parts.append((Part(location, (), place.kind, packing), Tally()))
        if not place.external:
            for tally in (self.everything, *(tally for _, tally in self._parts[-1:])):
                tally.add(target, place)

    def _location(self, place: ImagePlace) -> Location:
        if self._by == "file":
            return place.location.whole_file
        return place.bundle.location if self._by == "bundle" and place.bundle else place.location

    def finished(self) -> tuple[Part, ...]:
        return tuple(part._replace(targets=tuple(tally.totals)) for part, tally in self._parts)
