"""A kernel descriptor, and the bit fields of its register words."""

from typing import Any, NamedTuple, NoReturn

from softgpu.core.brief import brief_repr
from softgpu.model.argument import Metadata


class Fields(dict[str, Any]):
    """The bit fields of one register word. Read-only, because kernels with equal words share them."""

    __slots__ = ("_hash",)
    _hash: int

    def _refuse(self, *_: object, **__: object) -> NoReturn:
        raise TypeError("descriptor fields are read-only")

    __setitem__ = __delitem__ = __ior__ = clear = pop = popitem = setdefault = update = _refuse

    def __hash__(self) -> int:  # type: ignore[override]  # It cannot change, unlike a dict.
        try:
            return self._hash
        except AttributeError:
            self._hash = hash(frozenset(self.items()))
            return self._hash

    def __reduce__(self) -> tuple[Any, ...]:
        return Fields, (dict(self),)


# The fields of a `Descriptor` that are maps of bit fields.
DESCRIPTOR_WORDS = (
    "compute_pgm_rsrc1",
    "compute_pgm_rsrc2",
    "compute_pgm_rsrc3",
    "kernel_code_properties",
    "kernarg_preload",
)


class Descriptor(NamedTuple):
    """What the hardware reads to launch a kernel. The maps hold the fields of the processor's generation."""

    group_segment_fixed_size: int
    private_segment_fixed_size: int
    kernarg_size: int
    kernel_code_entry_byte_offset: int
    entry_address: int | None
    vgprs_allocated: int | None
    sgprs_allocated: int | None
    compute_pgm_rsrc1: Metadata
    compute_pgm_rsrc2: Metadata
    compute_pgm_rsrc3: Metadata
    kernel_code_properties: Metadata
    kernarg_preload: Metadata
    reserved_bits_set: bool
    amd_kernel_code: Metadata | None = None
    address: int | None = None
    # Its bytes in the file: 64, or the 256 of an `amd_kernel_code_t`.
    raw: bytes = b""

    def __repr__(self) -> str:
        return brief_repr(self)
