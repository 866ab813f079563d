"""Kernels and device functions as a comparison needs them, from a build or from a baseline."""

import re
from typing import Any, Literal, NamedTuple

# Each argument's offset, size, value kind and address space.
Layout = tuple[tuple[int | None, int | None, str | None, str | None], ...]
RoutineKind = Literal["kernel", "function"]

# The floating-point mode that a wave starts in, under the descriptor's names.
MODE_FIELDS = (
    "float_round_mode_32",
    "float_round_mode_16_64",
    "float_denorm_mode_32",
    "float_denorm_mode_16_64",
    "enable_ieee_mode",
    "enable_dx10_clamp",
    "fp16_ovfl",
)

# Clang makes a static kernel's name unique with a hash of the compilation unit's ID.
_UNIT_SUFFIX = re.compile(r"(?:\.intern\.|\.static\.|__intern__|__static__)[0-9a-f]+\Z")


class Figures(NamedTuple):
    """What is compared, under the keys of `kernels --format json`. A function has only a `code_size`."""

    vgpr_spill_count: int | None = None
    sgpr_spill_count: int | None = None
    private_segment_fixed_size: int | None = None
    uses_dynamic_stack: bool | None = None
    estimated_occupancy: int | None = None
    vgpr_count: int | None = None
    agpr_count: int | None = None
    sgpr_count: int | None = None
    group_segment_fixed_size: int | None = None
    dynamic_lds: int | None = None
    code_size: int | None = None
    kernarg_segment_size: int | None = None
    kernarg_segment_align: int | None = None
    wavefront_size: int | None = None
    max_flat_workgroup_size: int | None = None
    reqd_workgroup_size: tuple[int, ...] | None = None
    workgroup_processor_mode: int | None = None
    # The number of the layout in the comparison's table.
    args: int | None = None
    float_round_mode_32: str | None = None
    float_round_mode_16_64: str | None = None
    float_denorm_mode_32: str | None = None
    float_denorm_mode_16_64: str | None = None
    enable_ieee_mode: bool | None = None
    enable_dx10_clamp: bool | None = None
    fp16_ovfl: bool | None = None
    # The estimate from the code object alone, where `estimated_occupancy` also rests on launch figures.
    static_occupancy: int | None = None

    @property
    def spills(self) -> int:
        return (self.vgpr_spill_count or 0) + (self.sgpr_spill_count or 0)

    def without_launch(self) -> "Figures":
        if self.dynamic_lds is None and self.static_occupancy is None:
            return self
        occupancy = self.estimated_occupancy if self.static_occupancy is None else self.static_occupancy
        return self._replace(estimated_occupancy=occupancy, dynamic_lds=None, static_occupancy=None)


class Routine(NamedTuple):
    """A kernel or a device function, for one target. `path` is its file's place within the input."""

    name: str
    target: str | None
    path: str
    figures: Figures
    kind: RoutineKind = "kernel"


class Saved(NamedTuple):
    """What a baseline says beside its kernels. `filters` is as `kernels --format json` prints it."""

    targets: list[str | None]
    filters: dict[str, Any]
    complete: bool
    # Release 0.1.0 or 0.2.0 saved it.
    is_early: bool
    has_functions: bool


def stable_name(name: str) -> str:
    """The part of a name that stays the same when the source is built in another folder."""
    return _UNIT_SUFFIX.sub("", name) if "intern" in name or "static" in name else name


def portable_path(*parts: str) -> str:
    names = re.split(r"[/\\]", "/".join(parts))
    return "/".join(name for name in names if name not in ("", "."))
