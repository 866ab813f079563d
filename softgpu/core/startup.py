"""Imports the JSON libraries without the parts of Python that they load for features which we never use.

Those parts are a fifth of a run on one small file. Only the command line does this, since the process is its
own. It leaves orjson unable to print UUIDs and dataclasses.
"""

import sys
from importlib import import_module
from types import ModuleType

_UNUSED_BY_LIBRARY = {
    # It only parses the date on which it was built.
    "jsonschema_rs": ("email.utils",),
    # It only looks up two types, to know their instances.
    "orjson": ("uuid", "dataclasses"),
}


class _Unused:
    """Stands for any class or function."""

    def __init__(self, *_: object) -> None:
        pass


class _StandIn(ModuleType):
    def __getattr__(self, name: str) -> type:
        if name.startswith("__"):
            raise AttributeError(name)
        return _Unused


def import_json_libraries() -> None:
    """A stand-in lasts for one import, so whoever needs the real module later gets it."""
    for library, unused in _UNUSED_BY_LIBRARY.items():
        absent = [name for name in unused if name not in sys.modules]
        sys.modules.update({name: _StandIn(name) for name in absent})
        try:
            import_module(library)
        finally:
            for name in absent:
                del sys.modules[name]


import_validator_quickly = import_json_libraries
