"""Which paths `--exclude` leaves out."""

import os
from collections.abc import Sequence
from fnmatch import fnmatchcase

from softgpu.core.errors import Location


def _parts(path: str) -> list[str]:
    return [part for part in path.replace(os.sep, "/").split("/") if part not in ("", ".", "..")]


class Exclusions:
    """A pattern with a slash may match any run of whole parts of a path, and one without any one name.

    An archive counts as a folder.
    """

    def __init__(self, patterns: Sequence[str]) -> None:
        self._patterns = {pattern: "/".join(_parts(pattern.strip())) for pattern in patterns}

    def __len__(self) -> int:
        return len(self._patterns)

    def reason(self, location: Location) -> str | None:
        """Why this file or member is left out, or None."""
        if not self._patterns:
            return None
        outer = _parts(location.file)
        inner = [part for step in location.path for part in _parts(step.name or "")]
        # `lib*` must not match /usr/lib above the input. Folders below it were each tried on the way down.
        names = (outer[-1:] if os.path.isabs(location.file) else outer) + inner
        # Two slashes let a pattern that starts with "*/" match at the top.
        path = "/".join(["/", *outer, *inner, ""])
        for pattern, plain in self._patterns.items():
            if "/" in plain:
                matches = fnmatchcase(path, f"*/{plain}/*")
            else:
                matches = any(fnmatchcase(name, plain) for name in names)
            if matches:
                return f"excluded by {pattern}"
        return None
