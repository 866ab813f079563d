"""Demangled kernel names: their parts, and the patterns that select them."""

import re
from collections.abc import Callable, Iterable
from fnmatch import translate
from functools import lru_cache

_ANONYMOUS = "(anonymous namespace)"
_STEM = re.compile(rf"(?:[^<(]+|{re.escape(_ANONYMOUS)})*+")


def _without_return_type(name: str) -> str:
    """Only a template's name has one, and a kernel's is always void."""
    return name.removeprefix("void ")


def template_of(name: str) -> str:
    """The qualified name, less template arguments and parameters."""
    match = _STEM.match(_without_return_type(name))
    return (match and match[0]) or name


def _without_parameters(name: str) -> str:
    depth = 0
    for match in re.finditer(r"[()]", name[::-1]):
        depth += 1 if match[0] == ")" else -1
        if depth <= 0:
            return name[: -match.end()]
    return name


@lru_cache(maxsize=256)
def _matcher(pattern: str) -> Callable[[str], bool]:
    text = pattern.strip().lower()
    if not any(sign in text for sign in "*?["):
        return lambda name: text in name.lower()
    wildcard = re.compile(translate(text), re.IGNORECASE).match

    def is_match(name: str) -> bool:
        if text in name.lower() or wildcard(name) or wildcard(bare := _without_return_type(name)):
            return True
        return not text.endswith("*") and any(map(wildcard, (_without_parameters(bare), template_of(name))))

    return is_match


def matches(patterns: Iterable[str], *names: str) -> bool:
    """A pattern is part of a name, or a wildcard pattern for it, with or without its types."""
    return any(_matcher(pattern)(name) for pattern in patterns for name in names)
