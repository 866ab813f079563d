"""Whether the inputs have code for a device, by HIP's rules. docs/check.md states them."""

from collections.abc import Iterable, Iterator
from itertools import combinations, product
from typing import Literal, NamedTuple

from softgpu.errors import Location
from softgpu.limits import location_bytes
from softgpu.model import Bundle, Image
from softgpu.target.identity import FEATURES, SIGNS, Feature, Target, with_features
from softgpu.target.matching import MATCHES, Match, compatibility
from softgpu.walk import Found, Problem

Verdict = Literal["native", "generic", "jit", "unknown", "partial", "missing", "no_device_code"]
_PREFERENCE: tuple[Verdict, ...] = (*MATCHES, "unknown", "partial", "missing", "no_device_code")
_SETTINGS: tuple[Feature, ...] = ("off", "on")
_NO_MATCH = len(MATCHES)
_ET_REL, _PAL, _MESA = 1, 65, 66


class Candidate(NamedTuple):
    """An image, or an unreadable part that may be one. The ID selects it; the header must then agree."""

    location: Location
    selected_by: Target | None
    loads_as: Target | None = None
    obstacle: str | None = None
    is_damaged: bool = False
    is_listed: bool = True
    revisions: frozenset[str] = frozenset()
    code_object_version: int | None = None
    generic_version: int | None = None
    compressed_version: int | None = None


def candidate_of(image: Image) -> Candidate:
    target, elf = image.target, image.elf
    if target and elf and (elf.code_object_version or 0) < 4 and elf.machine:
        # Before V4 a set bit means on or any, and ROCr takes it for on.
        target = with_features(
            target, {name: "on" for name in FEATURES if getattr(target, name) in ("any", None)}
        )
    revisions = {
        kernel.metadata.get(".gfx1250_revision") for kernel in image.kernels or () if kernel.metadata
    }
    return Candidate(
        image.location,
        target,
        target,
        None if image.errors else _obstacle(image),
        bool(image.errors),
        revisions=frozenset(revision for revision in ("A0", "B0") if revision in revisions),
        code_object_version=elf.code_object_version if elf else None,
        generic_version=elf.generic_version if elf else None,
    )


def _obstacle(image: Image) -> str | None:
    if image.kind == "bitcode":
        return "it is bitcode that still needs linking"
    if image.kind == "brig":
        return "it is BRIG, which needs a finalizer"
    if image.kind == "other":
        return "its bytes are no code object"
    if image.elf and image.elf.os_abi in (_PAL, _MESA):
        return "it is for a graphics driver (PAL or Mesa), not for HSA"
    if image.elf and image.elf.file_type == _ET_REL and image.elf.code_object_version != 1:
        return "it is a relocatable object that still needs linking"
    return None if image.target else "it names no known processor"


class Group(NamedTuple):
    """Alternatives, of which a runtime picks one."""

    location: Location
    candidates: list[Candidate]
    kpack_keys: tuple[str, ...] = ()


class Coverage(NamedTuple):
    """How a group serves a device. The ranks index `MATCHES`, and differ where damage hides the answer."""

    group: Group
    is_required: bool
    worst: int
    best: int
    chosen: Candidate | None = None
    reason: str | None = None

    @property
    def match(self) -> Match | Literal["missing", "unknown"]:
        if self.worst != self.best:
            return "unknown"
        return "missing" if self.worst == _NO_MATCH else MATCHES[self.worst]

    @property
    def available(self) -> list[str]:
        return list(dict.fromkeys(c.selected_by.id for c in self.group.candidates if c.selected_by))


class Result(NamedTuple):
    device: Target
    verdict: Verdict
    conditions: list[str]
    coverages: list[Coverage]

    @property
    def lacking(self) -> list[Coverage]:
        """What stands between the device and a yes. Loose code lacks it only when all of it does."""
        has_loose = any(not c.is_required and c.worst < _NO_MATCH for c in self.coverages)
        return [c for c in self.coverages if c.worst == _NO_MATCH and (c.is_required or not has_loose)]


class Inventory:
    """Sorts what a walk finds into the groups that HIP chooses from."""

    def __init__(self) -> None:
        self._embedded: list[Group] = []
        self._loose: list[Group] = []
        self._unlinked: list[Group] = []
        self._kpacks: dict[str, list[Candidate]] = {}
        self._current: tuple[Bundle, Group] | None = None
        self._has_unknown_part = False
        self._has_unknown_loose_part = False

    def add_image(self, found: Found, candidate: Candidate) -> None:
        if found.external and found.external.kind == "kpack":
            self._embedded.append(Group(found.location, [], found.external.accepted_keys))
        elif found.external:
            self._has_unknown_part |= not found.external.resolved
        elif found.bundle and found.claim:
            if found.kind == "other" and not found.claim.target:
                return
            candidate = candidate._replace(
                selected_by=found.claim.target,
                is_listed=not found.claim.obstacle,
                obstacle=candidate.obstacle or found.claim.obstacle,
                compressed_version=found.bundle.packing.compressed_version,
            )
            self._add_to_bundle(found.bundle, candidate)
        else:
            # Device libraries ship as bitcode beside finished code, and ask nothing of it.
            groups = self._loose if found.kind == "code_object" else self._unlinked
            groups.append(Group(found.location, [candidate]))

    def add_problem(self, problem: Problem) -> None:
        location = problem.error.location
        assert location
        damage = Candidate(location, problem.claim.target if problem.claim else None, is_damaged=True)
        if problem.bundle:
            self._add_to_bundle(problem.bundle, damage)
        elif problem.scope == "any":
            self._has_unknown_part = True
        else:
            self._has_unknown_loose_part |= problem.scope == "loose"
            (self._embedded if problem.scope == "host" else self._loose).append(Group(location, [damage]))

    def repeated_coverage(self) -> Iterator[tuple[Location, int]]:
        """Each further reference to one kpack key repeats what the key holds: where, and how many bytes."""
        sizes: dict[str, int] = {}
        for group in self._embedded:
            if (key := self._kpack_key(group)) in sizes:
                yield group.location, sizes[key]
            elif key is not None:
                sizes[key] = sum(location_bytes(candidate.location) for candidate in self._kpacks[key])

    def drop_references(self) -> None:
        self._embedded = [group for group in self._embedded if not group.kpack_keys]
        self._has_unknown_part = True

    def _kpack_key(self, group: Group) -> str | None:
        return next((key for key in group.kpack_keys if key in self._kpacks), None)

    def _add_to_bundle(self, bundle: Bundle, candidate: Candidate) -> None:
        if self._current is None or self._current[0] is not bundle:
            self._current = (bundle, Group(bundle.location, []))
            (self._embedded if bundle.embedded else self._loose).append(self._current[1])
        self._current[1].candidates.append(candidate)
        if bundle.packing.format == "kpack":
            self._kpacks.setdefault(bundle.location.path[-1].name or "", []).append(candidate)

    def check(self, device: Target) -> Result:
        """Tries each setting of the features that the device leaves open: all bundles must share one."""
        open_features = [name for name in FEATURES if getattr(device, name) == "any"]
        settings = [
            dict(zip(open_features, states, strict=True))
            for states in product(_SETTINGS, repeat=len(open_features))
        ]
        trials = [(setting, *self._judge(with_features(device, setting))) for setting in settings]
        setting, verdict, coverages = min(trials, key=lambda trial: _PREFERENCE.index(trial[1]))
        as_good = [other for other, other_verdict, _ in trials if other_verdict == verdict]
        # The fewest features whose setting is enough for this verdict.
        subsets = (names for size in range(3) for names in combinations(open_features, size))
        needed = next(
            names
            for names in subsets
            if all(
                other in as_good for other in settings if all(other[name] == setting[name] for name in names)
            )
        )
        conditions = [f"needs {name}{SIGNS[setting[name]]}" for name in needed]
        return Result(device, verdict, conditions, coverages)

    def _judge(self, device: Target) -> tuple[Verdict, list[Coverage]]:
        resolved: dict[str, Coverage] = {}
        required = [self._cover_required(group, device, resolved) for group in self._embedded]
        loose = [
            _cover(group, device, False) for group in self._loose or ([] if required else self._unlinked)
        ]
        ranks = [(coverage.worst, coverage.best) for coverage in required]
        if loose:
            best = 0 if self._has_unknown_part else min(coverage.best for coverage in loose)
            ranks.append((min(coverage.worst for coverage in loose), best))
        if self._has_unknown_part:
            ranks.append((_NO_MATCH, 0))
        if not ranks:
            return "no_device_code", []
        at_worst, at_best = (_verdict(side) for side in zip(*ranks, strict=True))
        return at_worst if at_worst == at_best else "unknown", required + loose

    def _cover_required(self, group: Group, device: Target, resolved: dict[str, Coverage]) -> Coverage:
        if not group.kpack_keys:
            return _cover(group, device, True)
        key = self._kpack_key(group)
        if key is None:
            return Coverage(group, True, _NO_MATCH, 0, reason="its kpack archive is not among the inputs")
        if key not in resolved:
            resolved[key] = _cover(Group(group.location, self._kpacks[key]), device, True)
        coverage = resolved[key]
        if coverage.chosen is None and (self._has_unknown_part or self._has_unknown_loose_part):
            coverage = coverage._replace(best=0, reason="an archive that could not be read may hold it")
        return coverage._replace(group=coverage.group._replace(location=group.location))


def _verdict(ranks: Iterable[int]) -> Verdict:
    distinct = set(ranks)
    if _NO_MATCH not in distinct:
        return MATCHES[max(distinct)]
    return "partial" if len(distinct) > 1 else "missing"


def _rank(code: Target | None, device: Target) -> int:
    if code and code.selector == device.processor:
        code = code._replace(selector=device.selector)  # The revision is in the kernels' metadata.
    match = compatibility(code, device).match if code else None
    return MATCHES.index(match) if match else _NO_MATCH


def _load_failure(candidate: Candidate, device: Target) -> str | None:
    code = candidate.loads_as
    if candidate.obstacle or code is None:
        return candidate.obstacle
    if _rank(code, device) == _NO_MATCH:
        return f"its ELF header says {code}"
    needed = (device.profile and device.profile.generic_version) or 0
    if (
        code.kind == "generic"
        and candidate.generic_version is not None
        and candidate.generic_version < needed
    ):
        return f"its generic version is {candidate.generic_version}, and {device.processor} needs {needed}"
    if code.processor == "gfx1250" and (
        others := candidate.revisions - {"A0" if device.kind == "overlay" else "B0"}
    ):
        return f"its kernels are for revision {min(others)} of gfx1250"
    return None


def _cover(group: Group, device: Target, is_required: bool) -> Coverage:
    ranks = [
        _rank(candidate.selected_by, device) if candidate.is_listed else _NO_MATCH
        for candidate in group.candidates
    ]
    rank = min(ranks)
    hides_more = any(c.is_damaged and c.selected_by is None for c in group.candidates)
    best = 0 if hides_more else rank
    if rank == _NO_MATCH:
        reason = "part of it could not be read" if hides_more else _why_none(group, device)
        return Coverage(group, is_required, _NO_MATCH, best, reason=reason)
    # A failure to load does not fall through to the next choice.
    chosen = group.candidates[ranks.index(rank)]
    if chosen.is_damaged:
        return Coverage(
            group, is_required, _NO_MATCH, best, reason=f"the {chosen.selected_by} image could not be read"
        )
    if failure := _load_failure(chosen, device):
        reason = f"the {chosen.selected_by} image cannot be loaded: {failure}"
        return Coverage(group, is_required, _NO_MATCH, 0 if hides_more else _NO_MATCH, reason=reason)
    return Coverage(group, is_required, rank, best, chosen)


def _why_none(group: Group, device: Target) -> str:
    family = device.profile.generic if device.profile else None
    for candidate in group.candidates:
        code = candidate.selected_by
        if code and _rank(code, device) < _NO_MATCH:
            return f"the {code} image cannot be loaded: {candidate.obstacle}"
        if code and code.selector in (device.processor, family):
            return str(compatibility(code, device).reason)
    if not any(candidate.selected_by for candidate in group.candidates):
        return f"the image cannot be loaded: {group.candidates[0].obstacle or 'its ID names no AMD GPU'}"
    return f"no image is for {device.selector}"
