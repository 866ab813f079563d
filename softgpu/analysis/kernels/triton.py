"""The launch figures that Triton saves as NAME.json beside NAME.hsaco."""

import json
import os
from collections.abc import Sequence
from typing import NamedTuple

from softgpu.analysis.kernels.occupancy import Launch
from softgpu.analysis.kernels.rows import KernelRow
from softgpu.core.errors import Location

_LARGEST_FILE = 1 << 16


class TritonFile(NamedTuple):
    kernel: str | None
    shared: int
    num_warps: int

    def launch(self, row: KernelRow) -> Launch:
        """It says nothing of a kernel of another name."""
        if self.kernel not in (None, row.name):
            return Launch()
        block_size = row.wavefront_size and self.num_warps * row.wavefront_size
        return Launch(block_size=block_size, dynamic_lds=self.shared)


def may_be_tritons(rows: Sequence[KernelRow]) -> bool:
    """For all the kernels of an image. Triton writes each kernel to a file of its own."""
    return len(rows) == 1 and all(step.kind == "member" for step in rows[0].location.path)


def wanted_bytes(path: str) -> int | None:
    return _LARGEST_FILE if path.lower().endswith(".json") else None


def stem(location: Location) -> str:
    """Equal for an object and the file beside it."""
    path = "/".join([location.file, *(step.name or "" for step in location.path)])
    return os.path.splitext(os.path.normpath(path))[0]


def parse(data: bytes) -> TritonFile | None:
    """None for any other JSON file."""
    if b"num_warps" not in data.replace(b"\0", b""):
        return None
    try:
        content = json.loads(data)
    except (ValueError, RecursionError):
        return None
    match content:
        case {"shared": int(shared), "num_warps": int(warps)} if (
            0 <= shared < 1 << 32 and 0 < warps < 1 << 16
        ):
            name = content.get("name")
            return TritonFile(
                kernel=name if isinstance(name, str) else None, shared=int(shared), num_warps=int(warps)
            )
    return None
