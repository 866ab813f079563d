"""Files of other projects that carry code objects unchanged, so that a search of their bytes finds them."""

from collections.abc import Iterator

from softgpu.core.limits import Budget
from softgpu.core.region import Region
from softgpu.formats.containers import scan
from softgpu.formats.containers.container import Item


def members(region: Region, budget: Budget) -> Iterator[Item]:
    return scan.members(None, region, budget)
