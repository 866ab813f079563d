"""GPUs as people name them: IDs, products, chips, versions and groups. docs/devices.md lists the forms."""

import re
from itertools import groupby
from typing import NamedTuple

from softgpu.core.errors import UnsupportedTarget, quoted
from softgpu.target.groups import group_members
from softgpu.target.identity import Target, parse_target
from softgpu.target.processors import BY_SELECTOR

AUTO = "auto"
_MOST_WORDS, _LONGEST_NAME = 20, 200
_VERSION = re.compile(r"([0-9]{1,2})\.([0-9]{1,3})\.([0-9]{1,3})")
_TECHNICAL = re.compile(r"gfx\S|amdgcn|amdgpu|--|^[0-9]+\.[0-9]")
# As PyTorch describes a device: "AMD Radeon Graphics (gfx1151)". The ID tells more than the name.
NAME_WITH_ID_PATTERN = r"\s*(?:amd|radeon)\b.{0,100}\((gfx[\w:+-]+)\)\s*"


class Gpu(NamedTuple):
    """One GPU that was named, logged or found on this machine."""

    target: Target
    # The product's name, where that is known.
    name: str | None = None
    # The runtime's number for the node of a GPU of this machine.
    node: int | None = None
    # What the user wrote for it. Each member of a group has the group's name.
    typed: str | None = None


def processor_of_version(major: int, minor: int, stepping: int) -> str:
    return f"gfx{major}{minor:x}{stepping:x}"


def at_revision(target: Target, asic_revision: int) -> Target:
    """The target of hardware of that revision. A later one than the table lists runs the latest's code."""
    if not (target.profile and target.profile.revisions and target.kind == "exact"):
        return target
    revisions = target.profile.revisions
    return target._replace(selector=revisions[min(asic_revision, len(revisions) - 1)])


def _is_id(word: str) -> bool:
    """Whether the product table, which takes time to load, has nothing to say."""
    word = word.lower()
    return word == AUTO or word.partition(":")[0] in BY_SELECTOR or bool(_TECHNICAL.search(word))


def _product_names(words: list[str]) -> list[str]:
    """The longest names that the words divide into, else all of them as one, for the error to quote."""
    from softgpu.target.products import products_named

    names, start = [], 0
    while start < len(words):
        for end in range(min(len(words), start + _MOST_WORDS), start, -1):
            name, _, features = (text := " ".join(words[start:end])).partition(":")
            if " " not in features and products_named(name):
                break
        else:
            return [" ".join(words)]
        names.append(text)
        start = end
    return names


def split_names(text: str) -> list[str]:
    """A list may have commas, semicolons or spaces, though a product's name has spaces too."""
    text = ":".join(part.strip() for part in text.removeprefix("\ufeff").split(":"))
    names: list[str] = []
    for item in re.split(r"[,;\n]", re.sub(r"(?i)\bgfx\s(?=[0-9])", "gfx", text)):
        if described := re.fullmatch(NAME_WITH_ID_PATTERN, item, re.IGNORECASE):
            names.append(described[1])
            continue
        for are_ids, run in groupby(item.split(), _is_id):
            words = list(run)
            names += words if are_ids else _product_names(words)
    return names


def gpus_named(name: str, asic_revision: int | None = None) -> list[Gpu]:
    """One GPU, or a group's members. Raises `UnsupportedTarget` for an unknown or ambiguous name."""
    # Tensile's file names have a dash for the colon.
    text = re.sub(r"-(?=(?:xnack|sramecc)[+-])", ":", name.strip().lower())
    head, colon, features = text.partition(":")
    product = None
    if version := _VERSION.fullmatch(head):
        processors = [processor_of_version(*map(int, version.groups()))]
    elif _is_id(text):
        processors = group_members(head) or [head]
    else:
        product, processor = _product(name.strip()[: len(head)])
        processors = [processor]
    targets = [parse_target(processor + colon + features, asic_revision) for processor in processors]
    return [Gpu(target=target, name=product, typed=name.strip()) for target in targets]


def one_device(name: str) -> Target:
    first, *others = gpus_named(name)
    if others:
        raise UnsupportedTarget(f"{quoted(name)} is a group, expected one GPU such as {first.target}")
    return first.target


def _product(name: str) -> tuple[str | None, str]:
    """The product's full name and its processor."""
    from softgpu.target.products import products_named, products_near

    found = products_named(name) if len(name) <= _LONGEST_NAME else []
    processors = {processor for product in found for processor in product.processors}
    if len(processors) == 1:
        return found[0].name, processors.pop()
    if found:
        raise UnsupportedTarget(
            f"{quoted(name)} is ambiguous: {', '.join(map(str, found))}. "
            "Give the processor, which rocminfo prints, or auto"
        )
    near = (
        [f"gfx{name.lower()}"] if f"gfx{name.lower()}" in BY_SELECTOR else products_near(name[:_LONGEST_NAME])
    )
    if not near and name.isalnum():
        # It may be a misspelt alias, for which the parser of IDs has suggestions.
        return None, name
    advice = f"did you mean {', '.join(map(str, near))}? " if near else ""
    raise UnsupportedTarget(f"unknown GPU {quoted(name)}; {advice}`softgpu-ksy target --products` lists them")
