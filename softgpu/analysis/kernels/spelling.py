"""One spelling for a kernel's name, which GNU's demangler, LLVM's and profilers each write differently."""

import re
from dataclasses import dataclass
from functools import lru_cache

DESCRIPTOR_SUFFIX = ".kd"
# Real names have up to some thousands of characters. A longer one is compared as it is written.
_LONGEST_OUTLINED = 1 << 16
# GNU writes a symbol's suffix as ` [clone .a] [clone .b]`, and LLVM as ` (.a.b)`.
_SUFFIX = re.compile(r" ?(?:\[clone ?(\.[\w.$]+)\]|\((\.[\w.$]+)\))")
_ANONYMOUS = re.compile(r"\(anonymous ?namespace\)")
# A lambda or a class that was declared in a function has that function, with its parameters, as its scope.
_LOCAL_SCOPE = re.compile(r"\)(?: const)?::")
_LLVM_UNNAMED = re.compile(r"'(lambda|unnamed)(\d{0,9})'")
_GNU_UNNAMED = re.compile(r"\{(lambda|unnamed)(?: type)?#(\d+)\}")
_GNU_VECTOR = re.compile(r"__vector\((\d+)\)")
_BRACKET_OR_GAP = re.compile(r"[<>(),]| (?![>,])")


def _with_plain_suffix(name: str) -> str:
    return _SUFFIX.sub(lambda match: match[1] or match[2], name) if "." in name else name


@lru_cache(maxsize=4)
def squeezed(name: str) -> str:
    """Without spaces, and with a suffix as the symbol has it. This suits a part of a name too."""
    return "".join(_with_plain_suffix(name).split())


@dataclass
class _Item:
    """The part of a name that is being read: the whole, or one item of a list in brackets."""

    start: int
    # Where the word after its last space starts. Before a function's name, all the rest is the return type.
    last_word: int
    open_bracket: int = 0


def _signature_parts(name: str, drops_parameters: bool) -> list[tuple[int, int]]:
    """The ranges that hold return types, and on request those that hold parameter lists. They may nest."""
    ranges = []
    items = [_Item(start=0, last_word=0)]
    for token in _BRACKET_OR_GAP.finditer(name):
        item, after = items[-1], token.end()
        if token[0] in "<(":
            item.open_bracket = token.start()
            items.append(_Item(start=after, last_word=after))
        elif token[0] == ",":
            item.start = item.last_word = after
        elif token[0] == " ":
            item.last_word = after
        elif len(items) > 1:
            items.pop()
            item = items[-1]
            # A bracket that follows no name holds a cast, an expression or a part of a function's type.
            follows_name = item.open_bracket > item.last_word and name[item.open_bracket - 1] != ")"
            if token[0] == ")" and follows_name:
                if item.last_word > item.start:
                    ranges.append((item.start, item.last_word))
                if drops_parameters:
                    ranges.append((item.open_bracket, after))
                item.start = item.last_word = after
    return ranges


def _without(name: str, ranges: list[tuple[int, int]]) -> str:
    kept, position = [], 0
    for start, end in sorted(ranges):
        kept.append(name[position:start])
        position = max(position, end)
    return "".join(kept) + name[position:]


def _numbered(match: re.Match[str]) -> str:
    """LLVM counts 'lambda', 'lambda0', 'lambda1', where GNU counts from 1."""
    return f"{match[1]}#{int(match[2]) + 2 if match[2] else 1}"


@lru_cache(maxsize=4)
def outline(name: str) -> str:
    """Equal for every tool's spelling of one whole name, be it the kernel's or its descriptor's.

    It has no return types, since GNU leaves out some. Where a name involves a lambda or a local class, it has
    no parameter lists either: there the two demanglers resolve the types differently.
    """
    name = _with_plain_suffix(name.strip()).removesuffix(DESCRIPTOR_SUFFIX)
    name = _GNU_VECTOR.sub(r"vector[\1]", name).replace("decltype(nullptr)", "std::nullptr_t")
    if len(name) > _LONGEST_OUTLINED or "<" not in name:
        return "".join(name.split())
    name = _ANONYMOUS.sub("anonymous", name).replace(") const::", ")::").replace("operator()", "operator")
    name = _without(name, _signature_parts(name, drops_parameters=bool(_LOCAL_SCOPE.search(name))))
    name = _GNU_UNNAMED.sub(r"\1#\2", _LLVM_UNNAMED.sub(_numbered, name))
    # Each demangler puts its own brackets into an expression.
    return "".join(name.split()).replace("(", "").replace(")", "")
