"""Superseded by `softgpu.model.tree_path`."""

from softgpu.core.errors import Location


def parts_of(location: Location) -> list[str]:
    names = (location.file, *(step.name or "" for step in location.path if step.kind == "member"))
    return [part for name in names for part in name.split("/") if part not in ("", ".")]
