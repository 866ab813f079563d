"""What a runtime must support to load the chosen images, where releases differ."""

import re
from collections.abc import Sequence

from softgpu.analysis.check.selection import Candidate, Coverage
from softgpu.target.identity import Target

# The processors in HIP's `TargetGenericMap`, which lags behind LLVM's table of families.
_MAPPED_BY_HIP = re.compile(r"gfx(?:90[02469c]|942|950|101[0-3]|103[0-6]|110[0-3]|115[0-3]|120[01]|1250)")
# Those of them whose family's code HIP 6.4.3 refuses, and 7.2.4 loads.
_MAPPED_SINCE_HIP_7 = ("gfx1152", "gfx1153")


def requirements(coverages: Sequence[Coverage], device: Target) -> list[str]:
    """`coverages` are those that serve the device."""
    chosen = [coverage.chosen for coverage in coverages if coverage.chosen]
    versions = sorted({image.code_object_version for image in chosen if image.code_object_version})
    compressed = sorted({image.compressed_version for image in chosen if image.compressed_version})
    needs = [f"code object V{version}" for version in versions]
    if versions and versions[0] < 4:
        needs.append("code objects before V4 (HIP 7.2 does not)")
    needs += [f"compressed bundle version {version}" for version in compressed]
    needs += sorted({image.id_requirement for image in chosen if image.id_requirement})
    matches = {each.match for each in coverages if each.chosen and not each.chosen.is_compiled_on_load}
    if "generic" in matches:
        needs += ["generic processors", *_membership(chosen, device)]
    if "jit" in matches:
        needs.append("SPIR-V")
    if any(image.is_compiled_on_load for image in chosen):
        needs.append("OpenMP's JIT")
    return needs


def _membership(chosen: Sequence[Candidate], device: Target) -> list[str]:
    """HIP finds a bundle's generic entry only if its own table gives the device that family."""
    targets = [image.selected_by for image in chosen if image.is_bundle_entry and image.selected_by]
    family = next((target.processor for target in targets if target.kind == "generic"), None)
    if family is None:
        return []
    if not _MAPPED_BY_HIP.fullmatch(device.processor):
        return [f"{device.processor} as a member of {family} (HIP's table may lack it)"]
    if device.processor in _MAPPED_SINCE_HIP_7:
        return [f"{device.processor} as a member of {family} (HIP 6.4 lacks it)"]
    return []
