"""Whether the code that a reference names is among the inputs."""

import os
from collections.abc import Callable
from contextlib import suppress
from functools import cached_property, lru_cache

from softgpu.core.errors import LimitExceeded, Location
from softgpu.core.limits import Budget
from softgpu.formats.names import keep_name
from softgpu.model.image import External
from softgpu.reading.inputs import Inputs
from softgpu.reading.request import Request
from softgpu.reading.walk import Walk


class References:
    """Compares names with those of the inputs. A path from inside a file is never opened.

    The file that holds the code may come later than the reference. So the first reference that turns up costs
    one more pass over the inputs. That pass lists archives and the tables of kpack files, and reads no image.
    """

    def __init__(self, inputs: Inputs) -> None:
        self._inputs = inputs
        self._real_path = lru_cache(maxsize=1)(os.path.realpath)

    def resolves(self, external: External, holder: Location) -> bool:
        if external.kind == "kpack":
            return external.key in self._kpack_keys
        path = os.path.join(os.path.dirname(self._flat_path(holder)), external.key)
        return os.path.normpath(path) in self._paths

    @cached_property
    def _kpack_keys(self) -> set[str]:
        return self._survey(_kpack_key)

    @cached_property
    def _paths(self) -> set[str]:
        return self._survey(self._flat_path)

    def _flat_path(self, location: Location) -> str:
        """A member's path as if every archive were a folder."""
        names = [step.name or "" for step in location.path]
        return os.path.normpath("/".join([self._real_path(location.file), *names]))

    def _survey(self, name_of: Callable[[Location], str | None]) -> set[str]:
        walk = Walk(self._inputs, Request(files_only=True, with_locations=True), lambda *_: False)
        budget = Budget(self._inputs.limits)
        names = set()
        # A reference to a name that there is no room for stays unresolved, which is an error.
        with suppress(LimitExceeded):
            for item in walk.items():
                if isinstance(item, Location) and (name := name_of(item)):
                    budget.admit(len(name))
                    names.add(keep_name(name, budget))
        return names


def _kpack_key(location: Location) -> str | None:
    if location.path and location.path[-1].kind == "bundle":
        return location.path[-1].name
    return None
