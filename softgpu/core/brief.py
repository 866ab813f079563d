"""A `repr` that fits a screen, for records that may hold thousands of others."""

from collections.abc import Iterable
from typing import Any

from softgpu.core.errors import cut
from softgpu.core.words import count

_FIELD_CHARACTERS = 100
_ITEMS_SHOWN = 4


def _brief_value(value: Any) -> str:
    if isinstance(value, bytes):
        return f"<{count(len(value), 'byte')}>"
    is_collection = type(value) in (tuple, list, set, frozenset) or isinstance(value, dict)
    if is_collection and (len(value) > _ITEMS_SHOWN or len(repr(value)) > _FIELD_CHARACTERS):
        return f"<{count(len(value), 'item')}>"
    return cut(repr(value), _FIELD_CHARACTERS)


def describe(record: object, names: Iterable[str]) -> str:
    """The record with these attributes, less those that are None."""
    values = {name: getattr(record, name) for name in names}
    shown = [f"{name}={_brief_value(value)}" for name, value in values.items() if value is not None]
    return f"{type(record).__name__}({', '.join(shown)})"


def brief_repr(record: Any) -> str:
    """For a named tuple."""
    return describe(record, record._fields)
