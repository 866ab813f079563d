"""Decides which kernel of an old build became which of a new one, where they share a name and a target."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from itertools import zip_longest

from softgpu.model.baseline import Entry, Figures

Pair = tuple[Entry | None, Entry | None]
Compared = Callable[[Figures], Figures]

# Paths that agree in this many of their last parts count as equal.
_DEEPEST = 12


def _order(figures: Figures) -> list[tuple[int, ...]]:
    """Spills first, then resources, so that like is paired with like."""
    return [(-1,) if value is None else value if isinstance(value, tuple) else (value,) for value in figures]


def _cancel(olds: list[Entry], news: list[Entry], compared: Compared) -> Iterator[Pair]:
    """Takes the equal kernels out of both lists."""
    unmatched: dict[Figures, list[Entry]] = defaultdict(list)
    for entry in olds:
        unmatched[compared(entry.figures)].append(entry)
    rest = []
    for entry in news:
        if twins := unmatched.get(compared(entry.figures)):
            yield twins.pop(), entry
        else:
            rest.append(entry)
    olds[:], news[:] = [entry for twins in unmatched.values() for entry in twins], rest


def _in_order(olds: list[Entry], news: list[Entry], compared: Compared) -> Iterator[Pair]:
    if len(olds) > 1 or len(news) > 1:
        yield from _cancel(olds, news, compared)
        orders = {
            figures: _order(compared(figures)) for figures in {entry.figures for entry in (*olds, *news)}
        }
        for entries in (olds, news):
            entries.sort(key=lambda entry: (orders[entry.figures], entry.path))
    yield from zip_longest(olds, news)


def _by_ending(entries: list[Entry], depth: int) -> dict[str, list[Entry]]:
    places: dict[str, list[Entry]] = defaultdict(list)
    for entry in entries:
        places["/".join(entry.path.rsplit("/", depth)[-depth:])].append(entry)
    return places


def pair_up(olds: list[Entry], news: list[Entry], compared: Compared) -> Iterator[Pair]:
    """By the longest common ending of the paths, since two builds seldom have the same top folder."""
    if olds and news and len(olds) + len(news) > 2:
        deepest = 1 + max(entry.path.count("/") for entry in (*olds, *news))
        for depth in range(min(deepest, _DEEPEST), 0, -1):
            old_places, new_places = _by_ending(olds, depth), _by_ending(news, depth)
            for place in [place for place in old_places if place in new_places]:
                if len(old_places[place]) == len(new_places[place]):
                    yield from _in_order(old_places.pop(place), new_places.pop(place), compared)
                else:
                    # One came or went, perhaps to another file, so only equality shows which is which.
                    yield from _cancel(old_places[place], new_places[place], compared)
            olds = [entry for entries in old_places.values() for entry in entries]
            news = [entry for entries in new_places.values() for entry in entries]
    yield from _in_order(olds, news, compared)
