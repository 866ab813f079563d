"""Which image of a set HIP would choose for a device, and whether ROCr would then accept it."""

from collections.abc import Iterable
from functools import lru_cache
from itertools import islice
from typing import Literal, NamedTuple

from softgpu.analysis.check.loading import load_refusals, why_passed_over
from softgpu.core.errors import Location
from softgpu.model.image import MESA, PAL, RELOCATABLE, Image
from softgpu.target.identity import (
    FEATURES,
    Target,
    declared_target,
    legacy_isa_name,
    with_features,
)
from softgpu.target.matching import MATCHES, Match, compatibility
from softgpu.target.processors import PROCESSORS

NO_MATCH = len(MATCHES)
_GENERIC, _JIT = MATCHES.index("generic"), MATCHES.index("jit")
# More than there are processors. Every reference to a kpack key repeats the key's list.
_TARGETS_LISTED = 128

# No code was built for the device; it was, and cannot be loaded or found; it could not be read.
Cause = Literal["absent", "unusable", "unread"]


class Candidate(NamedTuple):
    """An image, or an unreadable part that may be one. The ID selects it; the header must then agree."""

    location: Location
    selected_by: Target | None
    loads_as: Target | None = None
    # Why it is no finished code for HIP, or why HIP passes over it if it is not `is_listed`.
    obstacle: str | None = None
    # Why the loader refuses it although it is finished code.
    refusal: str | None = None
    is_damaged: bool = False
    is_listed: bool = True
    is_compiled_on_load: bool = False
    # HIP has comgr look it up by its entry ID.
    is_bundle_entry: bool = False
    revisions: tuple[str, ...] = ()
    code_object_version: int | None = None
    generic_version: int | None = None
    compressed_version: int | None = None


def _loader_target(image: Image) -> Target | None:
    """The target as ROCr's `GetIsa` reads it."""
    target, version = image.target, image.elf.code_object_version if image.elf else None
    if target is None or version is None or version >= 4:
        return target
    for note in image.notes or ():
        if version < 3 and note.type_name == "NT_AMD_HSA_ISA_VERSION" and note.content:
            return declared_target(legacy_isa_name(note.content))
    # A set bit means on or any, and the loader takes it for on.
    return with_features(target, {name: "on" for name in FEATURES if getattr(target, name) in ("any", None)})


def candidate_of(image: Image) -> Candidate:
    """All that a verdict needs of an image."""
    target, elf, flaw = _loader_target(image), image.elf, why_passed_over(image)
    kernels = image.kernels if target and target.profile and target.profile.revisions else None
    revisions = {kernel.metadata.get(".gfx1250_revision") for kernel in kernels or () if kernel.metadata}
    return Candidate(
        image.location,
        target,
        target,
        obstacle=flaw or (None if image.errors else _obstacle(image)),
        refusal=next((refusal.reason for refusal in load_refusals(image)), None),
        is_damaged=bool(image.errors),
        is_listed=not flaw,
        revisions=tuple(revision for revision in ("A0", "B0") if revision in revisions),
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
    if image.elf and image.elf.os_abi in (PAL, MESA):
        return "it is for a graphics driver (PAL or Mesa), not for HSA"
    if image.elf and image.elf.file_type == RELOCATABLE and image.elf.code_object_version != 1:
        return "it is a relocatable object that still needs linking"
    return None if image.target else "it names no known processor"


class Group(NamedTuple):
    """Images of which a runtime picks one."""

    location: Location
    candidates: list[Candidate]


class Coverage(NamedTuple):
    """How a group serves a device. The ranks index `MATCHES`, and differ where damage hides the answer."""

    location: Location
    worst: int
    best: int
    # The IDs of the group's targets.
    available: tuple[str, ...] = ()
    chosen: Candidate | None = None
    cause: Cause | None = None
    reason: str | None = None
    # The loader would be given finished code for this device, and would refuse it.
    is_refused: bool = False
    # A host binary registers it, and the verdict counts that binary.
    is_required: bool = False

    @property
    def match(self) -> Match | Literal["missing", "unknown"]:
        if self.worst != self.best:
            return "unknown"
        return "missing" if self.worst == NO_MATCH else MATCHES[self.worst]

    def failed(self, cause: Cause, reason: str) -> "Coverage":
        return self._replace(worst=NO_MATCH, best=NO_MATCH, chosen=None, cause=cause, reason=reason)


@lru_cache(maxsize=4096)
def rank(code: Target | None, device: Target) -> int:
    if code and code.selector == device.processor:
        code = code._replace(selector=device.selector)  # The revision is in the kernels' metadata.
    match = compatibility(code, device).match if code else None
    return MATCHES.index(match) if match else NO_MATCH


@lru_cache(maxsize=1024)
def _ids(targets: tuple[Target, ...]) -> tuple[str, ...]:
    """Cached, so that groups with the same targets share one list."""
    return tuple(dict.fromkeys(target.id for target in targets))


def ids_of(candidates: Iterable[Candidate]) -> tuple[str, ...]:
    targets = dict.fromkeys(c.selected_by for c in candidates if c.selected_by)
    return _ids(tuple(islice(targets, _TARGETS_LISTED)))


def _load_failure(candidate: Candidate, device: Target) -> str | None:
    code = candidate.loads_as
    if candidate.obstacle or code is None:
        return candidate.obstacle
    if rank(code, device) == NO_MATCH:
        return f"its ELF header says {code}"
    needed = (device.profile and device.profile.generic_version) or 0
    if (
        code.kind == "generic"
        and candidate.generic_version is not None
        and candidate.generic_version < needed
    ):
        return f"its generic version is {candidate.generic_version}, and {device.processor} needs {needed}"
    if others := set(candidate.revisions) - {"A0" if device.kind == "overlay" else "B0"}:
        return f"its kernels are built for revision {min(others)} of gfx1250"
    return None


def _why_shadowed(chosen: Candidate, candidates: list[Candidate]) -> str | None:
    """libomptarget keeps the first image that fits (`registerLib`), and any AMD bitcode fits any AMD GPU."""
    first = next(c for c in candidates if c is chosen or (c.is_compiled_on_load and c.selected_by))
    return None if first is chosen else f"OpenMP's runtime takes the {first.selected_by} bitcode before it"


@lru_cache(maxsize=256)
def _why_family_is_refused(device: Target) -> str | None:
    """HIP's `TargetToGeneric` keeps the device's features, and comgr refuses one that the family lacks."""
    family = PROCESSORS.get(device.profile.generic or "") if device.profile else None
    if not (family and device.profile):
        return None
    name = next((name for name in device.profile.features if name not in family.features), None)
    return name and f"HIP asks for {family.name} with {device.processor}'s {name}, which that family lacks"


def _rank_of(candidate: Candidate, device: Target) -> int:
    found = rank(candidate.selected_by, device) if candidate.is_listed else NO_MATCH
    if found == _GENERIC and candidate.is_bundle_entry and _why_family_is_refused(device):
        return NO_MATCH
    return max(found, _JIT) if candidate.is_compiled_on_load else found


def cover(group: Group, device: Target) -> Coverage:
    location, candidates = group
    ranks = [_rank_of(candidate, device) for candidate in candidates]
    first, available = min(ranks), ids_of(candidates)
    hides_more = any(c.is_damaged and c.selected_by is None for c in candidates)
    best = 0 if hides_more else first
    if first == NO_MATCH:
        if hides_more:
            return Coverage(
                location, NO_MATCH, best, available, None, "unread", "part of it could not be read"
            )
        return Coverage(location, NO_MATCH, best, available, None, *_why_none(candidates, device))
    # A failure to load does not fall through to the next choice.
    chosen = candidates[ranks.index(first)]
    if chosen.is_damaged:
        reason = f"the {chosen.selected_by} image could not be read"
        return Coverage(location, NO_MATCH, best, available, None, "unread", reason)
    mismatch = _load_failure(chosen, device) or _why_shadowed(chosen, candidates)
    if failure := mismatch or chosen.refusal:
        reason = f"the {chosen.selected_by} image cannot be loaded: {failure}"
        best = 0 if hides_more else NO_MATCH
        return Coverage(location, NO_MATCH, best, available, None, "unusable", reason, not mismatch)
    return Coverage(location, first, best, available, chosen)


@lru_cache(maxsize=256)
def no_image_for(device: Target) -> str:
    return f"no image is for {device.selector}"


def _why_none(candidates: list[Candidate], device: Target) -> tuple[Cause, str]:
    family = device.profile.generic if device.profile else None
    for candidate in candidates:
        code = candidate.selected_by
        if candidate.is_listed and rank(code, device) == _GENERIC:
            return "absent", str(_why_family_is_refused(device))
        if code and rank(code, device) < NO_MATCH:
            return "unusable", f"the {code} image cannot be loaded: {candidate.obstacle}"
        if code and code.selector in (device.processor, family):
            return "absent", str(compatibility(code, device).reason)
    if not any(candidate.selected_by for candidate in candidates):
        return (
            "unusable",
            f"the image cannot be loaded: {candidates[0].obstacle or 'its ID names no AMD GPU'}",
        )
    return "absent", no_image_for(device)
