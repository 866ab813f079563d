"""What Tensile's catalogues say of the files beside them. They are searched, and not decoded."""

import re
import zlib
from itertools import islice
from typing import Literal, NamedTuple

from softgpu.analysis.check.tensile.names import LAZY_PREFIX

_LFS_POINTER = b"version https://git-lfs"
# These two hold for MessagePack and for YAML.
_PART = re.compile(rb"TensileLibrary_[-+\w]{1,240}")
_NO_SOLUTIONS = re.compile(rb"\xa9solutions\x90|\bsolutions: *\[\]")
# A lazy catalogue takes under 1 KB for each part, and a part with no solution a few hundred bytes.
_LARGEST_LAZY_BYTES = 16 << 20
_LARGEST_BLANK_BYTES = 4096
# For all the inputs together. A library has some hundred parts for each GPU.
_MOST_BYTES = 1 << 30
_MOST_PARTS = 200_000


class Catalogue(NamedTuple):
    """What is known of one catalogue. A blank one lists no kernel, and a placeholder only has the name."""

    kind: Literal["ordinary", "blank", "placeholder"] = "ordinary"
    # The parts that it names, without their suffix.
    parts: tuple[str, ...] = ()


def wanted_bytes(name: str) -> int:
    """A larger catalogue of this name is not read."""
    return _LARGEST_LAZY_BYTES if name.startswith(LAZY_PREFIX) else _LARGEST_BLANK_BYTES


class CatalogueSearch:
    """Searches the catalogues of one reading, up to the caps above."""

    def __init__(self) -> None:
        self._bytes_left = _MOST_BYTES
        self._parts_left = _MOST_PARTS

    def search(self, name: str, data: bytes | None) -> Catalogue:
        """`data` is None for a file that is larger than was wanted."""
        if data is None:
            return Catalogue()
        if not data or data.startswith(_LFS_POINTER):
            return Catalogue(kind="placeholder")
        if self._bytes_left <= 0:
            return Catalogue()
        if name.endswith(".zlib"):
            try:
                data = zlib.decompressobj().decompress(data, wanted_bytes(name))
            except zlib.error:
                self._bytes_left -= wanted_bytes(name)  # Damage may show only after all the work.
                return Catalogue()
        parts = tuple(match[0].decode() for match in islice(_PART.finditer(data), self._parts_left))
        self._bytes_left -= len(data)
        self._parts_left -= len(parts)
        if len(data) <= _LARGEST_BLANK_BYTES and not parts and _NO_SOLUTIONS.search(data):
            return Catalogue(kind="blank")
        return Catalogue(parts=parts)
