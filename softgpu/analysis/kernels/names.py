"""Demangled kernel names: their parts, and the patterns that select them."""

import re
from collections.abc import Collection
from fnmatch import translate
from functools import lru_cache

from softgpu.analysis.kernels.spelling import DESCRIPTOR_SUFFIX, outline, squeezed

_ANONYMOUS = "(anonymous namespace)"
_STEM = re.compile(rf"(?:[^<(]+|{re.escape(_ANONYMOUS)})*+")


def _without_return_type(name: str) -> str:
    """Only a template's name has one, and a kernel's is nearly always written as void."""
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


class _Pattern:
    """What someone typed or pasted. Letter case never counts."""

    def __init__(self, pattern: str) -> None:
        self._text = pattern.strip().lower()
        self._squeezed = squeezed(self._text)
        self._outline = outline(self._text) if "(" in self._text else None
        # In a plain word, spaces count: else `dot` would be a part of `void other`.
        self._is_plain_word = re.fullmatch(r"\w*", self._text) is not None
        self._wildcard = self._squeezed_wildcard = None
        if any(sign in self._text for sign in "*?["):
            self._wildcard = re.compile(translate(self._text)).match
            self._squeezed_wildcard = re.compile(translate(self._squeezed)).match

    def matches_as_spelt(self, name: str) -> bool:
        """`name` is in lower case, here and below."""
        if self._text in name:
            return True
        return self._wildcard is not None and any(map(self._wildcard, self._forms(name)))

    def matches(self, name: str) -> bool:
        if self.matches_as_spelt(name):
            return True
        if self._is_plain_word:
            return False
        return self._is_part_of(name) or self._is_wildcard_for(name) or self._is_another_spelling_of(name)

    def _forms(self, name: str) -> list[str]:
        """What a wildcard pattern may cover in full: the name, with or without its types."""
        bare = _without_return_type(name)
        if self._text.endswith("*"):
            return [name, bare]
        return [name, bare, _without_parameters(bare), template_of(name)]

    def _is_part_of(self, name: str) -> bool:
        # Profilers name a kernel by its descriptor.
        stem = self._squeezed.removesuffix(DESCRIPTOR_SUFFIX)
        if stem and stem != self._squeezed and squeezed(name).endswith(stem):
            return True
        return self._squeezed in squeezed(name)

    def _is_wildcard_for(self, name: str) -> bool:
        if self._squeezed_wildcard is None or not any(sign in self._text for sign in "<(,"):
            return False
        return any(self._squeezed_wildcard(squeezed(form)) for form in self._forms(name))

    def _is_another_spelling_of(self, name: str) -> bool:
        return self._outline is not None and self._outline == outline(name)


_compiled = lru_cache(maxsize=256)(_Pattern)


def matches(patterns: Collection[str], *names: str) -> bool:
    """A pattern is a part of a name, a wildcard pattern for it, or the name as another tool spells it."""
    return any(_compiled(pattern).matches(name.lower()) for name in names for pattern in patterns)


def matches_as_spelt(patterns: Collection[str], *names: str) -> bool:
    """Without other spellings, which is how releases before 0.3.0 chose a baseline's kernels."""
    return any(_compiled(pattern).matches_as_spelt(name.lower()) for name in names for pattern in patterns)
