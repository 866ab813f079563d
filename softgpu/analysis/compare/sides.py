"""What is known of each build in a comparison, and which of their targets are compared with which."""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from softgpu.analysis.kernels.rows import Filters
from softgpu.core.errors import UsageError
from softgpu.target.identity import Target, declared_target, parse_target
from softgpu.target.matching import admits, compatibility

_CHOICES_SHOWN = 100


class Side(NamedTuple):
    """What is known of a build beside its kernels. `targets` are those that are compared."""

    targets: list[str | None]
    filters: Filters
    complete: bool
    # A baseline of release 0.1.0 or 0.2.0: it has no floating-point modes, and a coarser occupancy.
    is_early: bool = False
    # False for the JSON of `kernels`, and for an early baseline.
    has_functions: bool = True

    @property
    def is_what_if(self) -> bool:
        """Its occupancy is for a launch that someone imagined or traced."""
        filters = self.filters
        return filters.traced or filters.block_size is not None or filters.dynamic_lds is not None

    @property
    def lists_by_value(self) -> bool:
        """It has every kernel that spills, has scratch or needs hostcall, and no other."""
        filters = self.filters
        return self._is_uncut and (filters.spills or filters.scratch or filters.hostcall)

    @property
    def lists_all(self) -> bool:
        """Whether a kernel's absence from this side shows that its build lacks it."""
        return self._is_uncut and not self.lists_by_value

    @property
    def _is_uncut(self) -> bool:
        return self.complete and self.filters.top is None and not self.filters.traced


class TargetPair(NamedTuple):
    old: str | None
    new: str | None


class MatchedTargets(NamedTuple):
    """`pairs` are compared kernel by kernel. `widened` are those whose new code runs on more devices."""

    pairs: list[TargetPair]
    widened: list[TargetPair]
    added: list[str | None]
    removed: list[str | None]


def _target(target_id: str | None) -> Target | None:
    return declared_target(target_id or "")


def _widenings(lost: Sequence[str | None], new: Sequence[str | None]) -> list[TargetPair]:
    """Code that no longer states a feature, as gfx908 after gfx908:xnack-, still serves the old devices."""
    by_selector: dict[str, dict[frozenset[tuple[str, str]], str | None]] = defaultdict(dict)
    for target_id in new:
        if (target := _target(target_id)) and target.profile:
            by_selector[target.selector][frozenset(target.stated.items())] = target_id
    pairs = []
    for target_id in lost:
        if target := _target(target_id):
            successors = by_selector.get(target.selector, {})
            wider = [features for features in successors if features < frozenset(target.stated.items())]
            if wider:
                pairs.append(TargetPair(old=target_id, new=successors[max(wider, key=len)]))
    return pairs


def match_targets(old: Side, new: Side, across_targets: bool) -> MatchedTargets:
    """A target that is absent from a side which was not read whole is neither added nor removed."""
    if across_targets:
        pairs = [TargetPair(before, after) for before in old.targets for after in new.targets]
        return MatchedTargets(pairs, widened=[], added=[], removed=[])
    shared = set(old.targets) & set(new.targets)
    widened = _widenings([target for target in old.targets if target not in shared], new.targets)
    pairs = [TargetPair(target, target) for target in old.targets if target in shared] + widened
    paired_olds, paired_news = {pair.old for pair in pairs}, {pair.new for pair in pairs}
    if old.is_early:
        # Those releases listed Intel's code, and processors that they did not know, under no target.
        paired_olds.add(None)
    return MatchedTargets(
        pairs,
        widened,
        added=[target for target in new.targets if old.complete and target not in paired_news],
        removed=[target for target in old.targets if new.complete and target not in paired_olds],
    )


def in_common_scope(old: Side, new: Side, targets: tuple[Target, ...] | None = None) -> tuple[Side, Side]:
    """A target that an option or either side left out on purpose is not compared."""
    stated = (side.filters.targets for side in (old, new) if side.filters.targets)
    scopes = [targets, *(tuple(map(parse_target, dict.fromkeys(ids))) for ids in stated)]

    def narrowed(side: Side, other: Side) -> Side:
        kept = [each for each in side.targets if all(admits(scope, _target(each)) for scope in scopes)]
        if other.filters.devices and other.filters.devices != side.filters.devices:
            loaded = set(other.targets)
            loaded |= {pair.new for pair in _widenings(other.targets, kept)}
            loaded |= {pair.old for pair in _widenings(kept, other.targets)}
            kept = [target for target in kept if target in loaded]
        return side._replace(targets=list(dict.fromkeys(kept)))

    return narrowed(old, new), narrowed(new, old)


def for_devices(side: Side, devices: Sequence[Target]) -> Side:
    """Only the targets whose code suits one of the devices."""

    def suits(code: Target | None) -> bool:
        return code is not None and any(compatibility(code, device) for device in devices)

    return side._replace(targets=[target for target in side.targets if suits(_target(target))])


def with_one_target(side: Side, wanted: Target) -> Side:
    """For `--between`."""
    matching = [target for target in side.targets if admits((wanted,), _target(target))]
    if wanted.id in matching:
        matching = [wanted.id]
    if len(matching) != 1 and side.complete:
        choices = ", ".join(str(target) for target in (matching or side.targets)[:_CHOICES_SHOWN]) or "none"
        raise UsageError(
            f"--between: {wanted} matches {len(matching)} targets, expected one; choose from: {choices}"
        )
    return side._replace(targets=matching[:1])
