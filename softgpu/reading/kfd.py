"""The GPUs that Linux's compute driver, KFD, lists in sysfs."""

import re
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from softgpu.reading.rooted import entries, small_text
from softgpu.target.names import processor_of_version
from softgpu.target.visibility import NO_UUID

# Fields of `capability`, from Linux's kfd_sysfs.h.
_SRAMECC_BIT, _REVISION_SHIFT, _REVISION_MASK = 1 << 26, 22, 0xF


class KfdNode(NamedTuple):
    """A CPU or a GPU of the driver's topology."""

    # The runtime's number for it, which counts only the nodes that the process can open.
    number: int
    is_gpu: bool
    # None if the driver is too old to say.
    processor: str | None
    asic_revision: int
    has_sramecc: bool
    uuid: str
    render_file: str | None


def kfd_nodes(folder: Path, is_present: Callable[[str], bool] = lambda render_file: True) -> list[KfdNode]:
    """The nodes in order, without those that the driver refuses to show or whose render file is absent."""
    numbered = {int(path.name): path for path in entries(folder) if path.name.isdecimal()}
    nodes, skipped = [], 0
    for number in sorted(numbered):
        text = small_text(numbered[number] / "properties")
        node = _node(number - skipped, text)
        if text and (node.render_file is None or is_present(node.render_file)):
            nodes.append(node)
        else:
            skipped += 1
    return nodes


def _node(number: int, text: str) -> KfdNode:
    properties = {key: int(value) for key, value in re.findall(r"(?m)^(\w+) ([0-9]{1,20})[ \t]*$", text)}
    version = properties.get("gfx_target_version", 0)
    capability = properties.get("capability", 0)
    unique_id = properties.get("unique_id")
    render_minor = properties.get("drm_render_minor")
    processor = processor_of_version(version // 10000, version // 100 % 100, version % 100)
    return KfdNode(
        number=number,
        is_gpu=bool(properties.get("simd_count")),
        processor=processor if version else None,
        asic_revision=capability >> _REVISION_SHIFT & _REVISION_MASK,
        has_sramecc=bool(capability & _SRAMECC_BIT),
        uuid=f"GPU-{unique_id:016x}" if unique_id else NO_UUID,
        render_file=f"/dev/dri/renderD{render_minor}" if render_minor else None,
    )
