"""Decides which kernel of an old build became which of a new one, where they share a name and a target."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from itertools import zip_longest
from operator import attrgetter

from softgpu.model.baseline import MODE_FIELDS, Figures, Routine

Pair = tuple[Routine | None, Routine | None]
Compared = Callable[[Figures], Figures]

# Paths that agree in this many of their last parts count as equal.
_DEEPEST = 12
_ORDERED_FIGURES = attrgetter(*(field for field in Figures._fields if field not in MODE_FIELDS))


def _order(figures: Figures) -> list[tuple[object, ...]]:
    """Spills first, then resources, so that like is paired with like."""
    return [() if value is None else (value,) for value in _ORDERED_FIGURES(figures)]


def _cancel(olds: list[Routine], news: list[Routine], compared: Compared) -> Iterator[Pair]:
    """Takes the equal kernels out of both lists."""
    unmatched: dict[Figures, list[Routine]] = defaultdict(list)
    for routine in olds:
        unmatched[compared(routine.figures)].append(routine)
    rest = []
    for routine in news:
        if twins := unmatched.get(compared(routine.figures)):
            yield twins.pop(), routine
        else:
            rest.append(routine)
    olds[:], news[:] = [routine for twins in unmatched.values() for routine in twins], rest


def _in_order(olds: list[Routine], news: list[Routine], compared: Compared) -> Iterator[Pair]:
    if len(olds) > 1 or len(news) > 1:
        yield from _cancel(olds, news, compared)
        orders = {
            figures: _order(compared(figures)) for figures in {routine.figures for routine in (*olds, *news)}
        }
        for routines in (olds, news):
            routines.sort(key=lambda routine: (orders[routine.figures], routine.path))
    yield from zip_longest(olds, news)


def _by_ending(routines: list[Routine], depth: int) -> dict[str, list[Routine]]:
    places: dict[str, list[Routine]] = defaultdict(list)
    for routine in routines:
        places["/".join(routine.path.rsplit("/", depth)[-depth:])].append(routine)
    return places


def pair_up(olds: list[Routine], news: list[Routine], compared: Compared) -> Iterator[Pair]:
    """By the longest common ending of the paths, since two builds seldom have the same top folder."""
    if olds and news and len(olds) + len(news) > 2:
        deepest = 1 + max(routine.path.count("/") for routine in (*olds, *news))
        for depth in range(min(deepest, _DEEPEST), 0, -1):
            old_places, new_places = _by_ending(olds, depth), _by_ending(news, depth)
            for place in [place for place in old_places if place in new_places]:
                if len(old_places[place]) == len(new_places[place]):
                    yield from _in_order(old_places.pop(place), new_places.pop(place), compared)
                else:
                    # One came or went, perhaps to another file, so only equality shows which is which.
                    yield from _cancel(old_places[place], new_places[place], compared)
            olds = [routine for routines in old_places.values() for routine in routines]
            news = [routine for routines in new_places.values() for routine in routines]
    yield from _in_order(olds, news, compared)
