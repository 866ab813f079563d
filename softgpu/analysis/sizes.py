"""How many images and bytes each target has."""

import re
from collections.abc import Iterable
from typing import Any, NamedTuple


class Total(NamedTuple):
    id: str | None
    images: int
    bytes: int


def target_order(target: str | None) -> list[Any]:
    """By generation, so that gfx90a comes before gfx1030; unknown targets last."""
    if match := re.match(r"gfx(\d{1,2}?)([0-9a-f]{2}(?![0-9a-f])|-)(.*)", target or ""):
        return [0, int(match[1]), match[2] == "-", target]
    return [1 if target else 2, 0, False, target or ""]


def sorted_targets(targets: Iterable[str | None]) -> list[str | None]:
    return sorted(set(targets), key=target_order)


class Tally:
    def __init__(self) -> None:
        self._totals: dict[str | None, tuple[int, int]] = {}

    def __contains__(self, target: str | None) -> bool:
        return target in self._totals

    def add(self, target: str | None, size: int) -> None:
        images, total = self._totals.get(target, (0, 0))
        self._totals[target] = (images + 1, total + size)

    @property
    def totals(self) -> list[Total]:
        return [Total(target, *self._totals[target]) for target in sorted_targets(self._totals)]

    @property
    def images(self) -> int:
        return sum(images for images, _ in self._totals.values())

    @property
    def bytes(self) -> int:
        return sum(size for _, size in self._totals.values())
