"""Which ROCm release a runtime is, and the first that loads each kind of code. docs/doctor.md has sources."""

import re
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from softgpu.analysis.check.selection import Candidate
from softgpu.analysis.doctor.frameworks import framework_of
from softgpu.analysis.doctor.software import FoundSoftware
from softgpu.core.errors import Location
from softgpu.model.environment import RocmInstallation
from softgpu.model.package import Package
from softgpu.model.rocm import Release, parse_release
from softgpu.model.tree_path import file_name
from softgpu.target.identity import SPIRV

# The packages whose version is that of the ROCm that they hold: TheRock's, conda-forge's and Debian's.
_RUNTIME_PACKAGES = re.compile(r"rocm[-_]sdk[-_]core|hip-runtime-amd|libamdhip64-[0-9]+")
# HIP's build puts its version in the name of its file, as in libamdhip64.so.5.7.31921.
_HIP_FILE = re.compile(r"libamdhip64(?:-[0-9a-f]{8})*\.so\.([0-9]+\.[0-9]+)\.[0-9]+.*")
# By the version of a code object: the first ROCm that loads it, and the first that was seen to refuse it.
_FIRST_TO_LOAD = {5: Release(5, 2), 6: Release(6, 3)}
_SEEN_TO_REFUSE = {2: Release(6, 3), 3: Release(7, 2)}
# HIP 6.4.3 does not take gfx11-generic for these, and 7.2.4 does.
_LATE_IN_THEIR_FAMILY = ("gfx1152", "gfx1153")


class Runtime(NamedTuple):
    """A ROCm release, and where that was read."""

    release: Release
    origin: str


def _release_of_package(package: Package | None) -> Release | None:
    """For a package that brings a HIP runtime, if its version tells: PyTorch's ends in `+rocm6.4`."""
    if not (package and package.name and package.version):
        return None
    is_rocm = _RUNTIME_PACKAGES.fullmatch(package.name.lower())
    found = re.search(r"^([0-9]+\.[0-9]+)" if is_rocm else r"\+.*rocm([0-9]+\.[0-9]+)", package.version)
    release = parse_release(found[1]) if found else None
    # AMD's Windows wheels of 7.1.1 have the version 0.1.dev0.
    return release if release and release.major else None


def runtime_in(hip: Location, software: FoundSoftware) -> Runtime | None:
    """The release of one copy of HIP: its package's, else its installation's, else that in its name."""
    package, installation = software.package_of(hip), software.installation_of(hip)
    if release := _release_of_package(package):
        return Runtime(release, f"in {package}")
    if installation and installation.release:
        return Runtime(installation.release, f"in {installation.path}")
    found = _HIP_FILE.fullmatch(file_name(hip))
    release = parse_release(found[1]) if found else None
    return Runtime(release, f"in {hip}") if release else None


def unlinked_runtime(
    hip_copies: Sequence[Location], software: FoundSoftware, machines_rocm: RocmInstallation | None
) -> Runtime | None:
    """Where nothing links HIP: that of a package, a framework's first, and else an installation's release."""
    brought = [hip for hip in hip_copies if software.installation_of(hip) is None]
    if brought:
        in_framework = (hip for hip in brought if framework_of(software.package_of(hip), ()))
        return runtime_in(next(in_framework, brought[0]), software)
    for rocm in (*software.installations.values(), machines_rocm):
        if rocm and rocm.release:
            return Runtime(rocm.release, f"in {rocm.path}")
    return runtime_in(hip_copies[0], software) if hip_copies else None


class Need(NamedTuple):
    """No ROCm before `release` loads the image. If that `is_established`, this one does."""

    release: Release
    what: str
    is_established: bool
    location: Location


def _needs(image: Candidate, processor: str) -> Iterator[Need]:
    version, compressed, target = image.code_object_version or 0, image.compressed_version, image.selected_by

    def need(release: Release, what: str, is_established: bool = True) -> Need:
        return Need(release, what, is_established, image.location)

    if version >= 5:
        yield need(_FIRST_TO_LOAD[min(version, 6)], f"code object V{version}", is_established=version <= 6)
    if compressed:
        release = Release(6, 4) if compressed > 2 else Release(6, 2)
        yield need(release, f"compressed bundle version {compressed}", is_established=compressed in (2, 3))
    if target and target.kind == "generic":
        yield need(Release(6, 4), "generic code")
        if compressed:
            yield need(Release(7, 0), "generic code in a compressed bundle")
        if image.is_bundle_entry and processor in _LATE_IN_THEIR_FAMILY:
            yield need(Release(7, 0), f"generic code for {processor}", is_established=False)
    if target and target.selector == SPIRV:
        yield need(Release(6, 4), "SPIR-V")
    if image.id_requirement:
        yield need(Release(7, 3), "newer spelling of the GPU's name", is_established=False)


def newest_need(images: Iterable[Candidate], processor: str, uses_kpack: bool) -> Need | None:
    """What sets the oldest ROCm for all of the images. It is established only if every need is."""
    needs = [need for image in images for need in _needs(image, processor)]
    if not needs:
        return None
    newest = max(needs, key=lambda need: (need.release, need.what))
    # kpack is an option of HIP's build, which no version tells.
    return newest._replace(is_established=not uses_kpack and all(need.is_established for need in needs))


def is_dropped_by(release: Release, image: Candidate) -> bool:
    """Whether the image has a format that this ROCm no longer loads."""
    dropped_in = _SEEN_TO_REFUSE.get(image.code_object_version or 0)
    return dropped_in is not None and release >= dropped_in
