"""Settings that save time, for processes that are ours alone. The Python functions use none of them."""

import sys
from importlib import import_module
from types import ModuleType


def import_validator_quickly() -> None:
    """jsonschema_rs imports `email.utils` only to parse the date on which it was built.

    That brings in sockets, URLs and calendars, which is a tenth of a run on one small file. So for the length
    of this import, a stand-in leaves the date as text.
    """
    if "email.utils" in sys.modules:
        return
    stand_in = ModuleType("email.utils")
    vars(stand_in)["parsedate_to_datetime"] = str
    sys.modules["email.utils"] = stand_in
    try:
        import_module("jsonschema_rs")
    finally:
        del sys.modules["email.utils"]
