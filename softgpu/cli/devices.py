"""`--device` without quotes: `--device RX 7900 XTX` and `--device gfx90a gfx942`."""

import os
import re
from collections.abc import Sequence
from itertools import takewhile

from softgpu.core.errors import UnsupportedTarget
from softgpu.target.names import AUTO, gpus_named, split_names

_OPTION_OR_PATH = re.compile(r"^-|^\s*$|\\|(?<!^w)/|\.[^0-9]")

_MODELS_WITH_SLASH = re.compile(r"(?i)mi[0-9]+[a-z]?/mi[0-9]+[a-z]?")


def with_devices_joined(arguments: Sequence[str]) -> list[str]:
    """Gives each `--device` the words after its value that are GPUs, or were meant as GPUs."""
    joined, rest = [], list(arguments)
    while rest and rest[0] != "--":
        argument = rest.pop(0)
        if argument == "--device" and rest and not rest[0].startswith("-"):
            argument += "=" + rest.pop(0)
        if argument.startswith("--device="):
            words = list(takewhile(_is_no_input, rest))
            # A word with a digit is more likely a misspelt GPU than a file that is not there.
            if words and (
                re.search("[0-9]", words[0])
                or _are_gpus(words)
                or not _are_gpus([argument.partition("=")[2]])
            ):
                argument, rest = " ".join([argument, *words]), rest[len(words) :]
        joined.append(argument)
    return joined + rest


def _is_no_input(word: str) -> bool:
    if os.path.lexists(word):
        return False
    return bool(_MODELS_WITH_SLASH.fullmatch(word)) or not _OPTION_OR_PATH.search(word)


def _are_gpus(words: list[str]) -> bool:
    try:
        return all(name.lower() == AUTO or gpus_named(name) for name in split_names(" ".join(words)))
    except UnsupportedTarget:
        return False
