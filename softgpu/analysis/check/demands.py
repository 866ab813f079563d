"""The terms in which every verdict is worked out.

A *demand* is something that must have code for the device: a bundle, a file, a folder or a package. An
`Assessment` says how well some demands are met, and assessments combine in three ways:

- A program needs `every` one of its parts.
- A part may have alternatives, `one_of` which must be served in full.
- Code that the program picks from by itself is an *offer* (`offer_any`), which asks nothing alone. A host
  file, a kernel library or a package then needs one of the offers in it to serve (`require_one_offer`).

At the bottom are *coverages*, from `selection`: each says how one bundle or loose object serves the device.
"""

from collections.abc import Iterable, Sequence
from functools import reduce
from typing import Literal, NamedTuple

from softgpu.analysis.check.selection import NO_MATCH, Cause, Coverage
from softgpu.analysis.sizes import target_order
from softgpu.core.brief import brief_repr
from softgpu.core.errors import Location
from softgpu.target.matching import MATCHES

Verdict = Literal["native", "generic", "jit", "unknown", "partial", "missing", "no_device_code"]
# What fails for a gap in a kernel library: its start, or only the operations that need the part.
Stops = Literal["library", "operations"]

_BEST_FIRST: tuple[Verdict | None, ...] = (*MATCHES, "partial", "missing", "no_device_code", None)
_REASONS_SHOWN = 3


class Gap(NamedTuple):
    """A demand that is not met: a file, a folder or a package."""

    location: Location
    cause: Cause
    reason: str
    # The targets that it does have code for. In a host file, those that every bundle has.
    has: tuple[str, ...] = ()
    # The bundles or loose objects in it that fail.
    coverages: tuple[Coverage, ...] = ()
    # How many bundles a host file registers, failing or not. It is 0 for anything else.
    bundles: int = 0
    # Where the package or input is that holds it.
    owner: Location | None = None
    # The file or folder, at or above it, that may be done without.
    excused_with: Location | None = None
    # In a Tensile folder, how much of the library fails for it.
    stops: Stops | None = None
    # Where the gap is a whole package or input, words for the files that were tried, such as
    # "its loose code in a (k.hsaco)". Its other files may well serve.
    loose_code: str | None = None

    def stopping(self, stops: Stops) -> "Gap":
        """What could not be read may stop nothing."""
        return self if self.cause == "unread" else self._replace(stops=stops)

    def __repr__(self) -> str:
        return brief_repr(self)


class Ranks(NamedTuple):
    """How well some code matches: an index into `MATCHES`, or `NO_MATCH`. Lower is better."""

    # If damage hides no code for the device, and if it hides the best possible.
    worst_rank: int
    best_rank: int


NO_OFFER = Ranks(worst_rank=NO_MATCH, best_rank=NO_MATCH)


class Assessment(NamedTuple):
    """How well some demands are met.

    Damage could hide anything, so there are two verdicts: `worst` if it hides no code for the device, and
    `best` if it hides all that is needed. Both are None if nothing is demanded.
    """

    worst: Verdict | None = None
    best: Verdict | None = None
    gaps: Sequence[Gap] = ()
    # What the device loads.
    chosen: Sequence[Coverage] = ()
    # The offers of which none has been required yet.
    offers: Sequence[Coverage] = ()
    # Of all offers so far. A kernel library's code still serves its package once one of it was required.
    best_offer: Ranks = NO_OFFER
    excused: Sequence[Gap] = ()

    @property
    def verdict(self) -> Verdict:
        if self.worst != self.best:
            return "unknown"
        return self.worst or "no_device_code"

    @property
    def is_met(self) -> bool:
        return self.worst is None or self.worst in MATCHES

    @property
    def demands_anything(self) -> bool:
        """Also true if all that it demands is excused."""
        return self.worst is not None or bool(self.excused)


NOTHING = Assessment()


def preference(verdict: Verdict | None) -> int:
    """Lower is better."""
    return _BEST_FIRST.index(verdict)


def _verdict_of(rank: int) -> Verdict:
    return "missing" if rank == NO_MATCH else MATCHES[rank]


def _both(first: Verdict | None, second: Verdict | None) -> Verdict | None:
    """The verdict of two parts that are both needed."""
    # None demands nothing, so the other part decides.
    if first is None or second is None or first == second:
        return first or second
    # Two yeses are as good as the weaker one.
    if first in MATCHES and second in MATCHES:
        return max(first, second, key=preference)
    # Neither has anything for the device.
    if {first, second} == {"missing", "no_device_code"}:
        return "missing"
    # Something is served, and something is not.
    return "partial"


def together(verdicts: Iterable[Verdict | None]) -> Verdict | None:
    """The verdict of parts that are all needed. Their order makes no difference."""
    return reduce(_both, set(verdicts), None)


def _best_of(offers: Sequence[Ranks]) -> Ranks:
    """One offer is enough, so the lowest rank counts, whatever the damage is taken to hide."""
    return Ranks(
        worst_rank=min(offer.worst_rank for offer in offers),
        best_rank=min(offer.best_rank for offer in offers),
    )


def _reasons(failing: Iterable[Coverage]) -> str:
    distinct = list(dict.fromkeys(coverage.reason or "" for coverage in failing))
    return "; ".join(distinct[:_REASONS_SHOWN])


def _main_cause(failing: Sequence[Coverage]) -> Cause:
    causes = {coverage.cause for coverage in failing}
    if "absent" in causes:
        return "absent"
    return "unusable" if "unusable" in causes else "unread"


def _common_targets(coverages: Iterable[Coverage]) -> tuple[str, ...]:
    """The targets that every group has. An ID without features also stands for each setting of them."""
    lists = {coverage.available for coverage in coverages}
    common = {target for targets in lists for target in targets}
    for targets in map(set, lists):
        common = {target for target in common if target in targets or target.partition(":")[0] in targets}
    return tuple(sorted(common, key=target_order))


def unmet(gap: Gap, verdict: Verdict = "missing") -> Assessment:
    # What was not read could be a perfect match.
    best = "native" if gap.cause == "unread" else verdict
    return Assessment(worst=verdict, best=best, gaps=[gap])


def require_each(location: Location, coverages: Sequence[Coverage]) -> Assessment:
    """Each group of a file needs a match."""
    assessment = Assessment(
        worst=together(_verdict_of(coverage.worst) for coverage in coverages),
        best=together(_verdict_of(coverage.best) for coverage in coverages),
        chosen=[coverage for coverage in coverages if coverage.chosen],
    )
    failing = tuple(coverage for coverage in coverages if not coverage.chosen)
    if not failing:
        return assessment
    # Where the device's own code is what fails, the list of targets would read as a yes.
    is_absent = all(coverage.cause == "absent" for coverage in failing)
    gap = Gap(
        location,
        cause=_main_cause(failing),
        reason=_reasons(failing),
        has=_common_targets(coverages) if is_absent else (),
        coverages=failing,
        bundles=len(coverages),
    )
    return assessment._replace(gaps=[gap])


def offer_any(location: Location, coverages: Sequence[Coverage]) -> Assessment:
    """Code that the program may pick from.

    An object for the device that the loader refuses is a gap at once, because the program that picks it
    cannot know that.
    """
    if not coverages:
        return NOTHING
    assessment = Assessment(
        chosen=[coverage for coverage in coverages if coverage.chosen],
        offers=coverages,
        best_offer=_best_of([Ranks(worst_rank=each.worst, best_rank=each.best) for each in coverages]),
    )
    refused = tuple(coverage for coverage in coverages if coverage.is_refused)
    if not refused:
        return assessment
    gap = Gap(location, cause="unusable", reason=_reasons(refused), coverages=refused)
    return assessment._replace(worst="missing", best="missing", gaps=[gap])


def every(parts: Sequence[Assessment]) -> Assessment:
    if len(parts) <= 1:
        return parts[0] if parts else NOTHING
    return Assessment(
        worst=together(part.worst for part in parts),
        best=together(part.best for part in parts),
        gaps=[gap for part in parts for gap in part.gaps],
        chosen=[coverage for part in parts for coverage in part.chosen],
        offers=[coverage for part in parts for coverage in part.offers],
        best_offer=_best_of([part.best_offer for part in parts]),
        excused=[gap for part in parts for gap in part.excused],
    )


def _merit(assessment: Assessment) -> int:
    """Lower is better. An open offer that serves counts as a demand that is met."""
    verdicts = [assessment.worst]
    if assessment.offers and assessment.best_offer.worst_rank < NO_MATCH:
        verdicts.append(MATCHES[assessment.best_offer.worst_rank])
    return preference(together(verdicts))


def serves_at_all(assessment: Assessment) -> bool:
    return _merit(assessment) <= preference("partial")


def one_of(alternatives: Sequence[Assessment]) -> Assessment:
    """The best alternative. If none has anything for the device, all of them are at fault."""
    if len(alternatives) == 1:
        return alternatives[0]
    winner = min(alternatives, key=lambda each: (_merit(each), bool(each.excused)))
    if not serves_at_all(winner):
        winner = every(alternatives)
    if winner.worst is None:
        return winner
    # Damage may hide the code that would make another alternative win.
    return winner._replace(best=min((each.best for each in (winner, *alternatives)), key=preference))


def _nearest(offers: Sequence[Coverage]) -> list[Coverage]:
    """The offers that best explain why none serves.

    Code that may be for the device comes first, then code for other GPUs, then code that is for no GPU.
    """
    failed = [c for c in offers if c.cause != "absent" and (c.available or c.cause == "unread")]
    return failed or [c for c in offers if c.cause == "absent"] or list(offers)


def _is_explained(assessment: Assessment) -> bool:
    """Whether a gap already names one of the offers."""
    in_gaps = {coverage.location for gap in assessment.gaps for coverage in gap.coverages}
    return any(coverage.location in in_gaps for coverage in assessment.offers)


def require_one_offer(assessment: Assessment, location: Location, is_incomplete: bool = False) -> Assessment:
    """Adds the demand that one of the offers serves. `is_incomplete` says that damage may hide more."""
    offers = assessment.offers
    if not offers:
        return assessment
    worst = _verdict_of(assessment.best_offer.worst_rank)
    best = "native" if is_incomplete else _verdict_of(assessment.best_offer.best_rank)
    gaps = []
    if worst == "missing" and not _is_explained(assessment):
        nearest = _nearest(offers)
        has = {target for c in offers if c.cause == "absent" for target in c.available}
        gap = Gap(
            location,
            cause=_main_cause(nearest) if best == "missing" else "unread",
            reason=_reasons(nearest),
            has=tuple(sorted(has, key=target_order)),
            coverages=tuple(nearest),
        )
        gaps.append(gap)
    return every([assessment._replace(offers=()), Assessment(worst=worst, best=best, gaps=gaps)])


def excuse_gaps(assessment: Assessment, location: Location) -> Assessment:
    """The assessment of a part that the program can do without."""
    if assessment.is_met:
        return assessment
    return Assessment(excused=[gap._replace(excused_with=location) for gap in assessment.gaps])
