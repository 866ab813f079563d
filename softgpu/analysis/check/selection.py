"""Which image of a set HIP would choose for a device, and whether ROCr would then accept it."""

from collections.abc import Iterable
from functools import lru_cache
from itertools import islice
from typing import Literal, NamedTuple

from softgpu.analysis.check.entries import id_requirement, why_nested_fails, why_passed_over
from softgpu.analysis.check.loading import load_refusals
from softgpu.core.errors import Location
from softgpu.model.found import ImagePlace
from softgpu.model.image import MESA, PAL, RELOCATABLE, Image
from softgpu.target.identity import FEATURES, Target, declared_target, legacy_isa_name, with_features
from softgpu.target.matching import MATCHES, Match, compatibility
from softgpu.target.processors import PROCESSORS

# A rank is an index into MATCHES, or this. Lower is better.
NO_MATCH = len(MATCHES)
_NATIVE, _GENERIC, _JIT = (MATCHES.index(match) for match in ("native", "generic", "jit"))
# More than there are processors. Every reference to a kpack key repeats the key's list.
_TARGETS_LISTED = 128

# No code was built for the device; it was, and cannot be loaded or found; it could not be read.
Cause = Literal["absent", "unusable", "unread"]


class Candidate(NamedTuple):
    """An image, or an unreadable part that may be one. The ID selects it; the header must then agree."""

    location: Location
    # The target that its entry ID names, or its header's if it is in no bundle.
    selected_by: Target | None
    # The target that its header names.
    loads_as: Target | None = None
    # Why it is no finished code for HIP, as bitcode is not.
    why_unfinished: str | None = None
    # Why HIP passes over it for every device, and goes on to the other entries.
    why_passed_over: str | None = None
    # Why the loader refuses it although it is finished code.
    refusal: str | None = None
    is_damaged: bool = False
    is_compiled_on_load: bool = False
    # HIP has comgr look it up by its entry ID.
    is_bundle_entry: bool = False
    revisions: tuple[str, ...] = ()
    code_object_version: int | None = None
    generic_version: int | None = None
    compressed_version: int | None = None
    # What the runtime must support to match its entry ID.
    id_requirement: str | None = None

    @property
    def is_listed(self) -> bool:
        return self.why_passed_over is None

    @property
    def obstacle(self) -> str | None:
        """Why it never reaches the loader."""
        return self.why_unfinished or self.why_passed_over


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


def _revisions(image: Image) -> tuple[str, ...]:
    """The ASIC revisions that its kernels are built for. Only their metadata tells."""
    if not (image.target and image.target.profile and image.target.profile.revisions):
        return ()
    stated = {kernel.metadata.get(".gfx1250_revision") for kernel in image.kernels or () if kernel.metadata}
    return tuple(revision for revision in ("A0", "B0") if revision in stated)


def candidate_of(image: Image) -> Candidate:
    """All that a verdict needs of an image."""
    target, elf = _loader_target(image), image.elf
    refusal = next(load_refusals(image), None)
    # Whatever else is damaged, an image with a known refusal does not load.
    is_damaged = bool(image.errors) and refusal is None
    return Candidate(
        location=image.location,
        selected_by=target,
        loads_as=target,
        why_unfinished=None if is_damaged else _why_unfinished(image),
        refusal=refusal.reason if refusal else None,
        is_damaged=is_damaged,
        revisions=_revisions(image),
        code_object_version=elf.code_object_version if elf else None,
        generic_version=elf.generic_version if elf else None,
    )


def as_entry(candidate: Candidate, place: ImagePlace) -> Candidate:
    """The candidate as one of a set of alternatives, from which the runtime picks by the label."""
    label, bundle = place.label, place.bundle
    assert label and bundle
    packing = bundle.packing
    # OpenMP bitcode in a linked file serves its own target, which its functions are tied to.
    is_compiled_on_load = place.kind == "bitcode" and packing.format == "offload_binary" and packing.is_loaded
    if candidate.why_unfinished:
        # A build's intermediate bundles spell their IDs in other ways.
        passed_over = label.obstacle
    else:
        passed_over = why_passed_over(place, candidate.code_object_version)
    return candidate._replace(
        selected_by=label.target,
        why_unfinished=None if is_compiled_on_load else candidate.why_unfinished,
        why_passed_over=passed_over,
        refusal=why_nested_fails(place) or candidate.refusal,
        is_compiled_on_load=is_compiled_on_load,
        is_bundle_entry=packing.format == "bundle",
        compressed_version=packing.compressed_version,
        id_requirement=id_requirement(place),
    )


def _why_unfinished(image: Image) -> str | None:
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
    # The image that HIP would settle on, if that then fails to load or could not be read.
    failing_image: Location | None = None

    @property
    def match(self) -> Match | Literal["missing", "unknown"]:
        if self.worst != self.best:
            return "unknown"
        return "missing" if self.worst == NO_MATCH else MATCHES[self.worst]

    def failed(self, cause: Cause, reason: str) -> "Coverage":
        return self._replace(worst=NO_MATCH, best=NO_MATCH, chosen=None, cause=cause, reason=reason)


@lru_cache(maxsize=4096)
def rank(code: Target | None, device: Target) -> int:
    """How well code for a target matches the device."""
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


def _mismatch(candidate: Candidate, device: Target) -> str | None:
    """Why an image that its ID selects is no finished code for the device after all."""
    code = candidate.loads_as
    if candidate.obstacle or code is None:
        return candidate.obstacle
    if rank(code, device) == NO_MATCH:
        return f"its ELF header says {code}"
    needed = (device.profile.generic_version if device.profile else None) or 0
    found = candidate.generic_version
    if code.kind == "generic" and found is not None and found < needed:
        return f"its generic version is {found}, and {device.processor} needs {needed}"
    own_revision = "A0" if device.kind == "overlay" else "B0"
    if others := set(candidate.revisions) - {own_revision}:
        return f"its kernels are built for revision {min(others)} of gfx1250"
    return None


def _why_shadowed(chosen: Candidate, candidates: list[Candidate]) -> str | None:
    """libomptarget keeps the first image that fits (`registerLib`), and any AMD bitcode fits any AMD GPU."""
    for candidate in candidates:
        if candidate == chosen:
            break
        if candidate.is_compiled_on_load and candidate.selected_by:
            return f"OpenMP's runtime takes the {candidate.selected_by} bitcode before it"
    return None


@lru_cache(maxsize=256)
def _why_family_is_refused(device: Target) -> str | None:
    """HIP's `TargetToGeneric` keeps the device's features, and comgr refuses one that the family lacks."""
    if device.profile is None or device.profile.generic is None:
        return None
    family = PROCESSORS[device.profile.generic]
    for feature in device.profile.features:
        if feature not in family.features:
            return f"HIP asks for {family.name} with {device.processor}'s {feature}, which that family lacks"
    return None


def _candidate_rank(candidate: Candidate, device: Target) -> int:
    """The rank of its target, unless the way in which it is stored makes that worse."""
    if candidate.why_passed_over:
        return NO_MATCH
    target_rank = rank(candidate.selected_by, device)
    if target_rank == _GENERIC and candidate.is_bundle_entry and _why_family_is_refused(device):
        return NO_MATCH
    return max(target_rank, _JIT) if candidate.is_compiled_on_load else target_rank


def _pick(tied: list[Candidate], device: Target) -> Candidate:
    """The first of equally good entries wins. In a compressed bundle any may, so assume one that fails."""
    if len(tied) > 1 and tied[0].compressed_version:
        for candidate in tied:
            if candidate.is_damaged or candidate.refusal or _mismatch(candidate, device):
                return candidate
    return tied[0]


def cover(group: Group, device: Target) -> Coverage:
    """Which image of the group HIP would pick for the device, and whether it would load."""
    candidates = group.candidates
    ranks = [_candidate_rank(candidate, device) for candidate in candidates]
    best_rank = min(ranks)
    # Damage that hides an image's target may hide the best of matches.
    hides_more = any(candidate.is_damaged and candidate.selected_by is None for candidate in candidates)
    coverage = Coverage(
        location=group.location,
        worst=best_rank,
        best=_NATIVE if hides_more else best_rank,
        available=ids_of(candidates),
    )
    if best_rank == NO_MATCH and hides_more:
        return coverage._replace(cause="unread", reason="part of it could not be read")
    if best_rank == NO_MATCH:
        cause, reason = _why_none(candidates, device)
        return coverage._replace(cause=cause, reason=reason)

    tied = [candidate for candidate, own in zip(candidates, ranks, strict=True) if own == best_rank]
    chosen = _pick(tied, device)
    mismatch = _mismatch(chosen, device) or _why_shadowed(chosen, candidates)
    if not (chosen.is_damaged or mismatch or chosen.refusal):
        return coverage._replace(chosen=chosen)

    # A failure to load does not fall through to the next choice.
    coverage = coverage._replace(worst=NO_MATCH, failing_image=chosen.location)
    if chosen.is_damaged:
        return coverage._replace(cause="unread", reason=f"the {chosen.selected_by} image could not be read")
    return coverage._replace(
        best=_NATIVE if hides_more else NO_MATCH,
        cause="unusable",
        reason=f"the {chosen.selected_by} image cannot be loaded: {mismatch or chosen.refusal}",
        # A program that picks among objects can see a mismatch, but cannot foresee a refusal.
        is_refused=mismatch is None,
    )


@lru_cache(maxsize=256)
def no_image_for(device: Target) -> str:
    return f"no image is for {device.selector}"


def _why_none(candidates: list[Candidate], device: Target) -> tuple[Cause, str]:
    """The first candidate that comes close to the device explains the lack."""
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
        obstacle = candidates[0].obstacle or "its ID names no AMD GPU"
        return "unusable", f"the image cannot be loaded: {obstacle}"
    return "absent", no_image_for(device)
