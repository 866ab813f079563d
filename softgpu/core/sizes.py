"""Sizes as people type them, in an option or a policy."""

import re

_SIZE = re.compile(r"(?P<whole>[0-9][0-9_]{0,24})(?:\.(?P<fraction>[0-9]{1,9}))?\s*(?:(?P<unit>[kmgt])i?)?b?")
_UNITS = {None: 1, "k": 1 << 10, "m": 1 << 20, "g": 1 << 30, "t": 1 << 40}


def parse_size(text: str) -> int | None:
    """5000, 8G or "1.5 GiB" as a number, rounded down; None for what is no size. Units count in 1,024s."""
    match = _SIZE.fullmatch(text.strip().lower())
    if match is None:
        return None
    fraction = match["fraction"] or ""
    digits = int(match["whole"].replace("_", "") + fraction)
    divisor: int = 10 ** len(fraction)
    return digits * _UNITS[match["unit"]] // divisor
