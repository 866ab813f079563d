"""The first ROCm that loads each kind of code. docs/doctor.md gives the sources."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from softgpu.analysis.check.selection import Candidate
from softgpu.core.errors import Location
from softgpu.model.rocm import Release
from softgpu.target.identity import SPIRV


class Need(NamedTuple):
    """No ROCm before `release` loads the image. If that `is_established`, this one does."""

    release: Release
    what: str
    is_established: bool
    location: Location


def _needs(image: Candidate) -> Iterator[tuple[Release, str, bool]]:
    version, compressed, target = image.code_object_version or 0, image.compressed_version, image.selected_by
    if version >= 5:
        yield Release(5, 2) if version == 5 else Release(6, 3), f"code object V{version}", version <= 6
    if compressed:
        release = Release(6, 3) if compressed > 2 else Release(6, 2)
        yield release, f"compressed bundle version {compressed}", compressed == 2
    if target and target.kind == "generic":
        yield Release(6, 4), "generic code", True
        if compressed:
            yield Release(7, 0), "generic code in a compressed bundle", True
    if target and target.selector == SPIRV:
        yield Release(6, 4), "SPIR-V", True


def newest_need(images: Iterable[Candidate], uses_kpack: bool) -> Need | None:
    """What sets the oldest ROCm for all of the images. It is established only if every need is."""
    needs = {need: image.location for image in images for need in _needs(image)}
    if not needs:
        return None
    release, what, _ = newest = max(needs)
    # kpack is an option of HIP's build, which no version tells.
    is_established = not uses_kpack and all(need[2] for need in needs)
    return Need(release, what, is_established, needs[newest])
