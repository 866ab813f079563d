"""TheRock's packages keep each GPU's code in a wheel that an extra such as `device-gfx1151` installs."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from softgpu.core.errors import Location

_REQUIREMENT = re.compile(
    rb"(?m)^Requires-Dist: *(?P<wheel>[\w.-]{1,100})[^;\n]{0,200};(?P<marker>[^\n]{0,200}"
    rb"extra *== *['\"]device[-_](?P<processor>gfx[0-9a-z]{3,5})['\"][^\n]{0,200})"
)


class DeviceExtra(NamedTuple):
    """One wheel that a package's extra for a GPU installs. `metadata` is the file that says so."""

    metadata: Location
    processor: str
    wheel: str
    # Its marker also asks for a platform or a Python, which may not be this one.
    is_conditional: bool


def device_extras(metadata: Location, data: bytes) -> Iterator[DeviceExtra]:
    for found in _REQUIREMENT.finditer(data) if b"device" in data else ():
        # JAX's extras ask for `rocm` itself, which a ROCm outside the environment can replace.
        if b"gfx" in found["wheel"]:
            yield DeviceExtra(
                metadata=metadata,
                processor=found["processor"].decode(),
                wheel=found["wheel"].decode(),
                is_conditional=b" and " in found["marker"],
            )


def normal_name(package_name: str) -> str:
    """As pip compares names (PEP 503)."""
    return re.sub(r"[-_.]+", "-", package_name).lower()
