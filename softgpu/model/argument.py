"""A kernel argument, and the metadata maps that describe arguments and kernels."""

from collections.abc import Mapping
from typing import Any, Generic, NamedTuple, TypeVar

T = TypeVar("T")
Metadata = Mapping[str, Any]


class MetadataKey(Generic[T]):
    """A documented metadata key as an attribute; None where the file lacks it."""

    def __set_name__(self, owner: type, name: str) -> None:
        self.key = f".{name}"

    def __get__(self, instance: Any, owner: type | None = None) -> T | None:
        value: T | None = instance.metadata.get(self.key) if instance and instance.metadata else None
        return value


class _Argument(NamedTuple):
    metadata: Metadata


class Argument(_Argument):
    """One kernel argument. `metadata` is its map, verbatim."""

    __slots__ = ()
    name = MetadataKey[str]()
    type_name = MetadataKey[str]()
    offset = MetadataKey[int]()
    size = MetadataKey[int]()
    value_kind = MetadataKey[str]()
    address_space = MetadataKey[str]()
    access = MetadataKey[str]()
    actual_access = MetadataKey[str]()
    pointee_align = MetadataKey[int]()
    is_const = MetadataKey[bool]()
    is_restrict = MetadataKey[bool]()
    is_volatile = MetadataKey[bool]()
    is_pipe = MetadataKey[bool]()

    @property
    def hidden(self) -> bool:
        """The runtime supplies it, not the caller."""
        return (self.value_kind or "").startswith("hidden_")
