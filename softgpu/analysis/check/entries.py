"""Which entries of a bundle HIP can match to a device, going by their IDs.

comgr reads the IDs of a plain bundle, and LLVM's bundler those of a compressed one (docs/loading.md).
"""

import re
from typing import NamedTuple

from softgpu.core.errors import quoted
from softgpu.model.found import ImagePlace
from softgpu.target.identity import FEATURES, SPIRV
from softgpu.target.processors import BY_SELECTOR, GFX125


class _EntryId(NamedTuple):
    architecture: str
    vendor: str
    system: str
    environment: str
    selector: str
    features: list[str]


def _parse(entry_id: str) -> _EntryId | None:
    parts = entry_id.split("-", 5)
    if len(parts) < 6:
        return None
    _, architecture, vendor, system, environment, target = parts
    # With a dash too few, the dashes in a name such as gfx11-generic still make six parts.
    if environment.startswith("gfx") or target.startswith("-"):
        return None
    selector, *features = target.split(":")
    return _EntryId(
        architecture=architecture,
        vendor=vendor,
        system=system,
        environment=environment,
        selector=selector,
        features=features,
    )


def _bundle_entry_id(place: ImagePlace) -> str | None:
    is_in_bundle = place.bundle is not None and place.bundle.packing.format == "bundle"
    return place.label.entry_id if place.label and is_in_bundle else None


def why_passed_over(place: ImagePlace, code_object_version: int | None) -> str | None:
    """Why no device matches this entry of finished code. The runtime goes on to the other entries."""
    if place.label and place.label.obstacle:
        return place.label.obstacle
    entry_id = _bundle_entry_id(place)
    # The runtimes of V2 and V3 objects read IDs in their own way.
    if entry_id is None or code_object_version in (1, 2, 3):
        return None
    if (flaw := _flaw_in(entry_id)) is None:
        return None
    return (
        f"comgr passes over the entry ID {quoted(entry_id)}, because {flaw}; "
        "give the bundler an ID such as hipv4-amdgcn-amd-amdhsa--gfx942"
    )


def _flaw_in(entry_id: str) -> str | None:
    """Only what every version of comgr refuses."""
    parsed = _parse(entry_id)
    if parsed is None:
        return "it is not KIND-ARCH-VENDOR-OS-ENVIRONMENT-TARGET, in which the environment may be empty"
    return _flaw_in_triple(parsed) or _flaw_in_selector(parsed.selector) or _flaw_in_features(parsed)


def _flaw_in_triple(parsed: _EntryId) -> str | None:
    architectures = "spirv64" if parsed.selector == SPIRV else r"amdgcn|amdgpu(?:[0-9][0-9a-z.]*)?"
    if not re.fullmatch(architectures, parsed.architecture):
        return f"its architecture is {quoted(parsed.architecture)}"
    if parsed.vendor != "amd":
        return f"its vendor is {quoted(parsed.vendor)}"
    if parsed.system != "amdhsa":
        return f"its OS is {quoted(parsed.system)}"
    if parsed.environment not in ("", "unknown"):
        return f"its environment is {quoted(parsed.environment)}"
    return None


def _flaw_in_selector(selector: str) -> str | None:
    if not selector:
        return "it names no processor"
    processor = BY_SELECTOR.get(selector)
    if processor and selector in processor.aliases:
        return f"it has an alias in place of {processor.name}"
    if selector != SPIRV and not re.fullmatch(r"gfx[0-9a-z-]+", selector):
        return f"{quoted(selector)} is not how a processor is written"
    return None


def _flaw_in_features(parsed: _EntryId) -> str | None:
    processor = BY_SELECTOR.get(parsed.selector)
    # Versions differ on the features of gfx125x, and nothing is known of a processor newer than the table.
    known = processor.features if processor and processor.generation != GFX125 else FEATURES
    for feature in parsed.features:
        if not feature.endswith(("+", "-")):
            return f"the feature {quoted(feature)} has no sign"
        if parsed.selector == SPIRV or feature[:-1] not in known:
            return f"{quoted(parsed.selector)} has no feature {quoted(feature[:-1])}"
    return None


def id_requirement(place: ImagePlace) -> str | None:
    """What the runtime must support, if the ID is spelt in a way that only newer versions of comgr match."""
    entry_id = _bundle_entry_id(place)
    parsed = _parse(entry_id) if entry_id else None
    if parsed is None or place.bundle is None:
        return None
    if parsed.architecture.startswith("amdgpu"):
        return "entry IDs with the architecture amdgpu (after ROCm 7.2)"
    if parsed.environment and not place.bundle.packing.compression:
        return "entry IDs with the environment unknown in a plain bundle (after ROCm 7.2)"
    return None


def why_nested_fails(place: ImagePlace) -> str | None:
    """HIP takes a chosen entry for a code object, and does not open a bundle that it finds there."""
    kinds = [step.kind for step in place.location.path[-4:]]
    if kinds != ["bundle", "entry", "bundle", "entry"]:
        return None
    return (
        "it is in a bundle inside a bundle, which HIP does not open; "
        "give the bundler bare code objects, as clang writes with --no-gpu-bundle-output"
    )
