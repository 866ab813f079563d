"""What the user could do about a verdict that is no yes. None of it changes a verdict."""

import glob
import os
import re
from collections.abc import Iterable
from typing import NamedTuple

from softgpu.analysis.check.demands import Gap
from softgpu.analysis.check.rules import Judgement
from softgpu.analysis.check.tensile.libraries import HIPBLASLT, HIPSPARSELT
from softgpu.core.errors import Location
from softgpu.model.tree_path import file_name
from softgpu.target.identity import Target, declared_target

# Callers often have a slower way around these.
_OPTIONAL_LIBRARIES = {
    HIPBLASLT.name: HIPBLASLT.title,
    HIPSPARSELT.name: HIPSPARSELT.title,
    "aotriton": "AOTriton",
}
# The library's file or its folder of kernels. auditwheel puts a hash before ".so".
_OPTIONAL_NAME = re.compile(
    rf"(?:lib)?({'|'.join(_OPTIONAL_LIBRARIES)})(?:_v2)?(?:\.images|(?:-[0-9a-f]{{8}})*\.(?:so[.0-9]*|dll))?"
)


class OptionalPart(NamedTuple):
    """A library that a program may do without, and the `--exclude` pattern that leaves it out."""

    library: str
    exclude: str


class UnreadableFile(NamedTuple):
    """A file or member that could not be read in full, and the `--exclude` pattern that leaves it out."""

    location: Location
    exclude: str


def optional_library_named(name: str) -> str | None:
    """The library's title, if a file or folder of this name is one that a program may do without."""
    match = _OPTIONAL_NAME.fullmatch(name.lower())
    return _OPTIONAL_LIBRARIES[match[1]] if match else None


def optional_library(location: Location) -> str | None:
    return optional_library_named(file_name(location))


def optional_parts(judgement: Judgement) -> list[OptionalPart]:
    """What to leave out, from a judgement in which the optional libraries were excused."""
    # A named package that would be left with no code must go as a whole.
    emptied = {
        unit.location
        for unit, judged in judgement.units.items()
        if unit.is_named and not judged.own_assessment.worst
    }
    parts = []
    for gap in judgement.assessment.excused:
        assert gap.excused_with and gap.owner
        name = file_name(gap.excused_with)
        if gap.owner in emptied:
            pattern = f"*/{glob.escape(file_name(gap.owner))}"
        elif name.lower().endswith(".dll") or ".so" in name:
            pattern = f"*/{name}"
        else:
            pattern = f"*/{name}/*"
        parts.append(OptionalPart(library=optional_library_named(name) or name, exclude=pattern))
    return list(dict.fromkeys(parts))


def unreadable_file(location: Location) -> UnreadableFile:
    """The pattern has the whole path, so that it leaves out no other file of that name."""
    names = [location.file.replace(os.sep, "/"), *(step.name or "" for step in location.path)]
    parts = [part for name in names for part in name.split("/") if part not in ("", ".", "..")]
    return UnreadableFile(location=location, exclude="*/" + glob.escape("/".join(parts)))


def offload_arch(device: Target, gaps: Iterable[Gap]) -> str | None:
    """None where the device's code is there and cannot be loaded, or where no device code was built."""
    lacking = [gap for gap in gaps if gap.cause == "absent" and (gap.coverages or gap.has)]
    if not lacking:
        return None
    # A build must state the same features for a processor in every entry.
    present = {target for gap in lacking for coverage in gap.coverages for target in coverage.available}
    features_in_use: set[str] = set()
    for target in map(declared_target, present):
        if target and target.processor == device.processor:
            features_in_use.update(target.stated)
    features = [f":{name}{sign}" for name, sign in device.stated.items() if name in features_in_use]
    return device.processor + "".join(features)
