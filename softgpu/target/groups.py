"""Groups of GPUs, as AMD's packages are named for them. A group is not a generic family."""

import re

# What TheRock builds for (therock_amdgpu_targets.cmake). Processors that nobody ships code for, such as
# gfx940 and gfx1013, are in no group: they would fail every package.
_DATA_CENTRE = "gfx906 gfx908 gfx90a gfx942 gfx950 gfx1250"
_DISCRETE = (
    "gfx900 gfx906 gfx1010 gfx1011 gfx1012 gfx1030 gfx1031 gfx1032 gfx1034 "
    "gfx1100 gfx1101 gfx1102 gfx1200 gfx1201"
)
_INTEGRATED = "gfx90c gfx1033 gfx1035 gfx1036 gfx1103 gfx1150 gfx1151 gfx1152 gfx1153"
# The other APUs of LLVM's processor table that ROCm has run on.
_OLDER_INTEGRATED = "gfx801 gfx810 gfx902 gfx909 gfx1013"
_KINDS = {
    "dcgpu": _DATA_CENTRE,
    "dgpu": _DISCRETE,
    "igpu": _INTEGRATED,
    "all": f"{_DATA_CENTRE} {_DISCRETE} {_INTEGRATED}",
}
_GROUP = re.compile(
    r"gfx(?P<major>9|1[0-9])(?:xx|_(?P<family>[0-9])|(?P<minor>[0-9])(?:x|(?P<stepping>[0-9a-f])(?=-)))?"
    rf"(?:-(?P<kind>{'|'.join(_KINDS)}))?"
)


def group_members(name: str) -> list[str]:
    """The processors of `gfx110x`, `gfx110x-dgpu`, `gfx11`, `gfx11xx` or `gfx12_0`. Empty for other names."""
    if not (group := _GROUP.fullmatch(name)):
        return []
    pattern = f"gfx{group['major']}{group['minor'] or group['family'] or '.'}{group['stepping'] or '.'}"
    return sorted(
        {member for member in _KINDS[group["kind"] or "all"].split() if re.fullmatch(pattern, member)}
    )


def group_names() -> list[str]:
    """Every spelling of every group that has members."""
    stems = set()
    for processor in _KINDS["all"].split():
        major, minor = processor[:-2], processor[-2]
        stems |= {major, f"{major}xx", f"{major}_{minor}", f"{major}{minor}x", processor}
    names = (stem + ending for stem in sorted(stems) for ending in ("", *(f"-{kind}" for kind in _KINDS)))
    return [name for name in names if group_members(name)]


def is_integrated(processor: str) -> bool:
    """Whether the processor is the graphics of a desktop or laptop CPU."""
    return processor in f"{_INTEGRATED} {_OLDER_INTEGRATED}".split()
