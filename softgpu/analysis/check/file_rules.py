"""What one file demands of a device, or offers to it."""

from collections.abc import Sequence
from typing import NamedTuple

from softgpu.analysis.check.demands import (
    NO_OFFER,
    NOTHING,
    Assessment,
    Gap,
    every,
    offer_any,
    require_each,
    require_one_offer,
    unmet,
)
from softgpu.analysis.check.gpu_names import GpuName, gpu_name
from softgpu.analysis.check.inventory import File, Role
from softgpu.analysis.check.kpack import KpackSearch, Lookup, key_of
from softgpu.analysis.check.layout import AOTRITON_FOLDER
from softgpu.analysis.check.links import UNREAD_LINK
from softgpu.analysis.check.selection import NO_MATCH, Coverage, cover
from softgpu.analysis.check.tensile.names import is_catalogue
from softgpu.target.identity import Target

_TARGETS_SHOWN = 8


class JudgedFile(NamedTuple):
    """A file's assessment, with all that is listed of it whether or not the verdict counts the file."""

    assessment: Assessment = NOTHING
    registered: Sequence[Coverage] = ()
    # All that HIP does not register, and so a host's data too.
    loose: Sequence[Coverage] = ()
    kpack_lookups: Sequence[Lookup] = ()
    # The objects that a host holds as data, if they are extras and none of them is for the device.
    extras: Sequence[Gap] = ()


def cover_all(file: File, role: Role, device: Target) -> list[Coverage]:
    return [cover(group, device) for group in file.groups.get(role, ())]


def judge_file(
    file: File, claim: GpuName | None, unit_gpu: GpuName | None, device: Target, kpack: KpackSearch
) -> JudgedFile:
    """`claim` is the innermost GPU name in the file's path within its unit. `unit_gpu` is the unit's own."""
    if file.is_host:
        return _host(file, device, kpack)
    if file.form in ("junk", "link"):
        # A named folder such as gfx942/ speaks for these too. A wheel's name does not.
        if claim is None and unit_gpu and unit_gpu.is_whole_part:
            claim = unit_gpu
        return JudgedFile(_no_code(file, claim, device))
    coverages = cover_all(file, "loose", device)
    if file.form == "kpack":
        return _kpack_archive(file, coverages, kpack)
    if file.form == "pack":
        return _pack(file, coverages, claim, device)
    if claim:
        return _named_code(file, coverages, claim, device)
    offered = offer_any(file.location, coverages)
    if file.form == "bundle" and not unit_gpu and _has_finished_code(file):
        # HIP picks among its entries, and its path gives a program no way to pick another file.
        offered = _demanded(offered, file)
    return JudgedFile(offered, loose=coverages)


def _demanded(offered: Assessment, file: File) -> Assessment:
    """The file must serve the device. It stays on offer to the folder and package around it."""
    return require_one_offer(offered, file.location)._replace(offers=offered.offers)


def _has_finished_code(file: File) -> bool:
    return any(entry.is_bundle_entry and not entry.obstacle for entry in file.candidates("loose"))


def _data_is_only_extra(file: File, judged: JudgedFile) -> bool:
    """Whether a host can do without the code that it holds as data.

    Beside bundles that serve the device, bare objects for other GPUs are faster paths for those GPUs, as when
    PyTorch embeds aiter's kernels. A bundle is different: it is meant to cover every GPU.
    """
    bundles_serve = bool(judged.registered) and judged.assessment.is_met
    is_all_for_other_gpus = all(coverage.cause == "absent" for coverage in judged.loose)
    return bundles_serve and is_all_for_other_gpus and not file.has_data_bundle


def _host(file: File, device: Target, kpack: KpackSearch) -> JudgedFile:
    """HIP chooses for each bundle that is registered. From what is plain data, the program chooses."""
    lookups = kpack.look_up(file)
    registered = cover_all(file, "registered", device) + [lookup.coverage for lookup in lookups]
    data = cover_all(file, "data", device) + cover_all(file, "loose", device)
    judged = JudgedFile(
        require_each(file.location, registered), registered=registered, loose=data, kpack_lookups=lookups
    )
    if not data:
        return judged
    picked = require_one_offer(offer_any(file.location, data), file.location)
    if _data_is_only_extra(file, judged):
        return judged._replace(extras=picked.gaps)
    gaps = [gap._replace(reason=f"in the code that it holds as data, {gap.reason}") for gap in picked.gaps]
    # What one host holds serves no other file.
    picked = picked._replace(gaps=gaps, best_offer=NO_OFFER)
    return judged._replace(assessment=every([judged.assessment, picked]))


def _no_code(file: File, claim: GpuName | None, device: Target) -> Assessment:
    """HIP refuses a file that is empty, or is neither ELF nor a bundle."""
    if claim is None or not claim.covers(device) or is_catalogue(file.path.name):
        return NOTHING
    if file.form == "link" and claim.is_for(device):
        return unmet(Gap(file.location, cause="unread", reason=UNREAD_LINK))
    if file.form == "link":
        reason = f"its files for {device.selector} are links that were not followed"
        unread = Coverage(location=file.location, worst=NO_MATCH, best=0, cause="unread", reason=reason)
        return offer_any(file.location, [unread])
    reason = "it is no code object: it may be empty, or a Git LFS pointer"
    return unmet(Gap(file.location, cause="unusable", reason=reason))


def _kpack_archive(file: File, coverages: list[Coverage], kpack: KpackSearch) -> JudgedFile:
    """Which archive serves a key that a host refers to is for that host's search to say."""
    offered = offer_any(file.location, coverages)
    chosen = [each for each in offered.chosen if key_of(each.location) not in kpack.archives.referenced_keys]
    return JudgedFile(offered._replace(chosen=chosen), loose=coverages)


def _pack(file: File, coverages: list[Coverage], claim: GpuName | None, device: Target) -> JudgedFile:
    """A pack's name does not promise code for each GPU that it covers, so it is only ever an offer."""
    if claim and not _is_pack_opened(file, device):
        reason = f"the code for {device.selector} is in packs whose paths name other GPUs"
        coverages = _never_opened(coverages, reason)
    return JudgedFile(offer_any(file.location, coverages), loose=coverages)


def _is_pack_opened(pack: File, device: Target) -> bool:
    """AOTriton makes a pack's path from the GPU (`AOTRITON_ARCH_TO_DIRECTORY`, `PackedKernel::open`)."""
    parts = pack.path.parts
    if AOTRITON_FOLDER not in parts:
        return True
    gpus = map(gpu_name, parts[parts.index(AOTRITON_FOLDER) :])
    return all(gpu.covers(device) for gpu in gpus if gpu)


def _named_code(file: File, coverages: list[Coverage], claim: GpuName, device: Target) -> JudgedFile:
    """A file that is named for a processor is found by that name, and must then load."""
    if not claim.is_for(device):
        if claim.selector and file.form == "object":
            reason = f"the code for {device.selector} is in files that are named for other GPUs"
            coverages = _never_opened(coverages, reason)
        return JudgedFile(offer_any(file.location, coverages), loose=coverages)
    offered = offer_any(file.location, coverages)
    if offered.gaps:
        return JudgedFile(offered, loose=coverages)
    demand = _demanded(offered, file)
    if demand.gaps and demand.gaps[0].cause == "absent" and not _has_processor(coverages, device):
        has = ", ".join(demand.gaps[0].has[:_TARGETS_SHOWN])
        reason = f"it is named for {claim.selector}, but holds code for {has}"
        gap = Gap(file.location, cause="unusable", reason=reason, coverages=tuple(coverages))
        demand = demand._replace(gaps=[gap])
    return JudgedFile(demand, loose=coverages)


def _never_opened(coverages: Sequence[Coverage], reason: str) -> list[Coverage]:
    """Code for the device neither serves nor fails in a file that no program opens on it."""
    return [
        each if each.cause == "absent" else each.failed("unusable", reason)._replace(is_refused=False)
        for each in coverages
    ]


def _has_processor(coverages: Sequence[Coverage], device: Target) -> bool:
    targets = (target for coverage in coverages for target in coverage.available)
    return any(target.partition(":")[0] == device.processor for target in targets)
