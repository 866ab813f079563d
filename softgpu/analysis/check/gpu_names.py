"""The GPUs that the name of a file or folder speaks of."""

import re
from typing import NamedTuple

from softgpu.target.identity import Target

# As rocm-kpack's database_handlers.py and TheRock's therock_amdgpu_targets.cmake write them.
_NAME = re.compile(
    r"gfx(?:(?P<family>[0-9]{1,2}(?:[-_][0-9])?[-_]generic)"
    r"|(?P<number>(?:[6-9]|1[0-9])[0-9][0-9a-f])(?P<variant>v0|-a0|[-_]strict)?"
    r"|(?P<group>(?:[6-9]|1[0-9])(?:_[0-9](?!\.[0-9])|[0-9]?x{0,2})))"
    r"(?:[-_:](?:xnack|sramecc)(?:[-+pnm]|_on|_off)?){0,2}(?P<kind>-(?:all|dcgpu|dgpu|igpu))?(?![0-9a-z])",
    re.IGNORECASE,
)
# Stands in a stem where a GPU's name was. No file name has it.
_BLANK = "\0"
_ROW_OF_BLANKS = re.compile(r"\0(?:[-_+.,;]\0)+")
_LONGEST_PART = 512


class GpuName(NamedTuple):
    """What one part of a path says. `stem` is the part without it, which alternatives have in common."""

    stem: str
    # Set if the part names one processor and nothing else.
    selector: str | None
    families: tuple[str, ...]
    # How the processors start that it names, singly or as a group.
    prefixes: tuple[str, ...]

    @property
    def processor(self) -> str | None:
        return self.selector and self.selector.removesuffix("-a0")

    @property
    def is_whole_part(self) -> bool:
        """True for gfx942, and false for libk_gfx942.so."""
        return self.stem == _BLANK

    def is_for(self, device: Target) -> bool:
        return self.selector in (device.selector, device.processor)

    def is_group_of(self, device: Target) -> bool:
        return self.selector is None and device.processor.startswith(self.prefixes)

    def covers(self, device: Target) -> bool:
        family = device.profile.generic if device.profile else None
        return self.is_for(device) or self.is_group_of(device) or family in self.families


def gpu_name(part: str) -> GpuName | None:
    """None if this part of a path names no GPU."""
    part = part[-_LONGEST_PART:]
    if not (matches := list(_NAME.finditer(part))):
        return None
    selectors: set[str] = set()
    families: list[str] = []
    groups: list[str] = []
    for match in matches:
        if match["family"]:
            families.append("gfx" + match["family"].lower().replace("_", "-"))
        elif match["group"]:
            groups.append("gfx" + match["group"].lower().replace("_", "").rstrip("x"))
        else:
            variant = (match["variant"] or "").lower().replace("v0", "-a0").replace("_", "-")
            selectors.add(f"gfx{match['number'].lower()}{variant}")
    is_one_processor = len(selectors) == 1 and not families and not groups
    return GpuName(
        stem=_ROW_OF_BLANKS.sub(_BLANK, _NAME.sub(_BLANK, part)),
        selector=min(selectors) if is_one_processor else None,
        families=tuple(families),
        prefixes=(*sorted(selectors), *groups),
    )
