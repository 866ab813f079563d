"""Packages that bring a library for each ROCm release, such as libbitsandbytes_rocm72.so, and open one."""

import re
from collections.abc import Callable, Iterable

from softgpu.core.errors import Location
from softgpu.model.rocm import Release
from softgpu.model.tree_path import Parts

# rocm64 is 6.4, rocm714 is 7.14, and rocm100 is 10.0.
_NAME = re.compile(r"(?P<stem>.+)_rocm(?P<major>1[0-9]|[2-9])(?P<minor>[0-9]{1,2})(?P<ending>\.so|\.dll)")

Builds = dict[Release, Location]


def per_release_builds(libraries: Iterable[Location], parts_of: Callable[[Location], Parts]) -> list[Builds]:
    """The sets of libraries whose paths differ only in the release."""
    sets: dict[tuple[str, ...], Builds] = {}
    for location in libraries:
        if "_rocm" not in str(location):
            continue
        *folder, name = parts_of(location)
        if found := _NAME.fullmatch(name):
            release = Release(int(found["major"]), int(found["minor"]))
            sets.setdefault((*folder, found["stem"], found["ending"]), {})[release] = location
    return list(sets.values())


def opened_build(builds: Builds, release: Release) -> Location:
    """The nearest of the same major version, as bitsandbytes' `get_cuda_bnb_library_path` chooses."""
    same_major = [each for each in builds if each.major == release.major]
    if not_newer := [each for each in same_major if each <= release]:
        return builds[max(not_newer)]
    # With none of that major version, the newest shows what the package would need.
    return builds[min(same_major) if same_major else max(builds)]
