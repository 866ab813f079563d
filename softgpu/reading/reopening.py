"""Opens a code object a second time, for a question that only some callers ask of it."""

from collections.abc import Mapping
from typing import NamedTuple

from softgpu.core.limits import Limits, Meter
from softgpu.core.region import Region
from softgpu.formats.elf import Elf


def open_elf(region: Region, limits: Limits) -> Elf:
    return Elf(region, Meter(limits, region.size))


class ImageLoader(NamedTuple):
    """What `Image.load` calls. As a record, it lets images be compared and pickled."""

    limits: Limits

    def __call__(self, data: bytes, base: int, externals: Mapping[str, int]) -> bytes:
        from softgpu.formats.code_object.memory import loaded_bytes

        return loaded_bytes(
            open_elf(Region(data, start=0, size=len(data), offset=None), self.limits), base, externals
        )
