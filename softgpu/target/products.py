"""The product table: what GPUs are called on the box. docs/devices.md explains the sources of its rows."""

import csv
import os
import re
from collections import defaultdict
from difflib import get_close_matches
from typing import NamedTuple

_BOARD_MAKERS = (
    "acer|asrock|asus|aorus|biostar|gigabyte|msi|powercolor|power color|sapphire|sparkle|vastarmor|visiontek"
    "|xfx|yeston"
)
_CARD_MODEL = r"(?:rx ?|[rw])?[4-9][0-9]{1,2}0[ms]?(?: ?(?:xtx|xt|gre))?|(?:rx ?)?vega ?(?:56|64)|vii"
# The same makers sell NVIDIA's cards, whose numbers look alike.
_UP_TO_THE_MODEL = rf"(?:(?!\b(?:{_CARD_MODEL})\b|\b[gr]tx).)*"
# Without this, a name in a list would swallow the one after it.
_START_OF_A_NAME = r"(?:rx|mi|navi)(?: ?[0-9]|$)|[5-9][0-9][05]0 ?(?:xtx|xt|gre)\b|[rw][5-9][0-9]00"
_NO_GPU_FOLLOWS = rf"(?!.*\b(?:{_START_OF_A_NAME}))"

# How a name in lower case becomes a key. Both rules are written so that JavaScript reads them alike.
# First, a board maker's name for a card is cut down to the group of this pattern.
CARD_PATTERN = rf"^(?:{_BOARD_MAKERS})\b{_UP_TO_THE_MODEL}\b({_CARD_MODEL})\b{_NO_GPU_FOLLOWS}"
# Then every match of each of these is removed, in this order.
NOISE_PATTERNS = (
    r"\((?:tm|r|radv [a-z0-9_]+)\)",  # Trade marks, and what Mesa's Vulkan driver adds
    rf"\b(?:w/|with\b){_NO_GPU_FOLLOWS}.*",  # The graphics that a CPU's own name ends with
    r"\b(?:[0-9]{1,3}|dual|quad|six|eight)[- ]cores?\b|\b(?:processor|apu)\b",
    r"\b[0-9]{1,3} ?gb\b|\b[0-9]{1,2}g\b|\b(?:gddr[5-7]|hbm[23]?e?)\b",  # Memory
    r"\b(?:vf|mxgpu|hf|oam|pcie|oem)\b",  # Virtual functions and forms of one accelerator
    r"\b(?:oc|gaming|series|card|gpu)\b",
    r"\b(?:nitro|pulse|hellhound|red devil|taichi|tuf|speedster|steel legend)\b",  # Board makers' lines
    r"[^a-z0-9]",
    r"amd|radeon|instinct|graphics|accelerator|edition",
    r"(?<=ryzen[3579])pro(?=[0-9]{4})",  # A PRO model has the graphics of the plain one
    r"(?<=phoenix)[12]$|(?<=hawkpoint)[12]$",  # The PCI ID list numbers their dies
)
# The PCI ID list's form of a name: a chip, and its models in brackets.
PCI_NAME_PATTERN = r"([^\[\]]*)\[([^\[\]]*)\]\s*"
# The graphics that a Ryzen's own name ends with.
RYZEN_GRAPHICS_PATTERN = r"\s*(?:amd )?ryzen\b.*\b(?:w/|with\b)\W*(radeon\S* [0-9]+[ms](?: graphics)?)\s*"
_NOISE = tuple(map(re.compile, NOISE_PATTERNS))
_SERIES = re.compile(r"Radeon (?:RX|PRO|AI PRO) |Ryzen (?:AI )?(?:[3579] )?")


class Product(NamedTuple):
    """One row. A name has several processors if it was used for several chips, or its sources disagree."""

    name: str
    kind: str
    processors: tuple[str, ...]
    sources: tuple[str, ...]

    def __str__(self) -> str:
        return f"{self.name} ({' or '.join(self.processors)})"


def _key(name: str) -> str:
    key = name.lower().strip()
    if card := re.match(CARD_PATTERN, key):
        key = card[1]
    for pattern in _NOISE:
        key = pattern.sub("", key)
    return key


with open(os.path.join(os.path.dirname(__file__), "products.csv"), encoding="utf-8", newline="") as _file:
    PRODUCTS = tuple(
        Product(row["name"], row["kind"], tuple(row["processors"].split()), tuple(row["source"].split()))
        for row in csv.DictReader(_file)
    )

_BY_NAME: dict[str, list[Product]] = defaultdict(list)
_BY_MODEL: dict[str, list[Product]] = defaultdict(list)
for _product in PRODUCTS:
    _BY_NAME[_key(_product.name)].append(_product)
    if _series := _SERIES.match(_product.name):
        _model = _key(_product.name[_series.end() :])
        _BY_MODEL[_model].append(_product)
        if _product.name.startswith("Ryzen"):
            _BY_MODEL[f"ryzen{_model}"].append(_product)
        elif "AI PRO" in _product.name:
            _BY_MODEL[f"pro{_model}"].append(_product)
# A whole name goes before a model without its series.
PRODUCTS_BY_KEY = dict(_BY_MODEL | _BY_NAME)


def products_named(name: str) -> list[Product]:
    """The rows that a name can mean. Empty for a name that is not known."""
    if found := _one_model(name):
        return found
    # The PCI ID list has "Navi 31 [Radeon RX 7900 XT/7900 XTX]". It gives one chip's name to two
    # processors, so the first model goes before the chip. The later models lack their series.
    if listed := re.fullmatch(PCI_NAME_PATTERN, name):
        chip, models = listed.groups()
        return _alternative_models(models) or _one_model(models.split("/")[0]) or _alternative_models(chip)
    # A Ryzen that the table lacks may name its graphics.
    if ryzen := re.fullmatch(RYZEN_GRAPHICS_PATTERN, name.lower()):
        return _one_model(ryzen[1])
    return _alternative_models(name)


def _one_model(name: str) -> list[Product]:
    """By the whole name, else by the model without its series. A bare number is too little to go by."""
    key = _key(name)
    return [] if key.isdigit() else PRODUCTS_BY_KEY.get(key, [])


def _alternative_models(name: str) -> list[Product]:
    """The rows of "MI250X/MI250". Empty unless every model is known; bare numbers are passed over."""
    models = [_one_model(model) for model in name.split("/") if not _key(model).isdigit()]
    return [product for found in models for product in found] if all(models) else []


def products_near(name: str, most: int = 5) -> list[Product]:
    key = _key(name)
    if len(key) < 3:
        return []
    known = PRODUCTS_BY_KEY
    keys = sorted((other for other in known if key in other), key=len) or get_close_matches(
        key, known, most, 0.75
    )
    return list(dict.fromkeys(product for other in keys for product in known[other]))[:most]
