"""Writes and reads the text baselines that `gate --update` saves. docs/gate.md describes it."""

import json
import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from hashlib import sha256
from itertools import groupby
from operator import attrgetter
from typing import Any

from softgpu.core.errors import LimitExceeded, Malformed, Truncated, Unsupported, quoted
from softgpu.core.limits import Limits
from softgpu.core.region import Region
from softgpu.model.baseline import Figures, Layout, Routine, RoutineKind, Saved
from softgpu.reading.json_stream import decoded_bytes, decoded_chunks
from softgpu.reading.kernel_table import KernelTable

MAGIC, VERSION = "softgpu-ksy baseline", 3
# It has no functions and no floating-point modes. Format 1 is the JSON of `kernels`.
_EARLY_VERSION = 2

# Each word of a row and the figures that it holds, with slashes between them.
_WORDS = {
    "vgprs": ("vgpr_count",),
    "agprs": ("agpr_count",),
    "sgprs": ("sgpr_count",),
    "spills": ("vgpr_spill_count", "sgpr_spill_count"),
    "scratch": ("private_segment_fixed_size",),
    "dynamic-stack": ("uses_dynamic_stack",),
    "lds": ("group_segment_fixed_size",),
    "dynamic-lds": ("dynamic_lds",),
    "code": ("code_size",),
    "occupancy": ("estimated_occupancy",),
    "static-occupancy": ("static_occupancy",),
    "wave": ("wavefront_size",),
    "group": ("max_flat_workgroup_size",),
    "shape": ("reqd_workgroup_size",),
    "wgp": ("workgroup_processor_mode",),
    "kernarg": ("kernarg_segment_size", "kernarg_segment_align"),
    "round": ("float_round_mode_32", "float_round_mode_16_64"),
    "denorm": ("float_denorm_mode_32", "float_denorm_mode_16_64"),
    "ieee": ("enable_ieee_mode", "enable_dx10_clamp"),
    "fp16-overflow": ("fp16_ovfl",),
}
_PLACES = {word: tuple(map(Figures._fields.index, fields)) for word, fields in _WORDS.items()}
_ARGS = Figures._fields.index("args")
# What a row means by leaving a word out.
_USUAL = {
    "kernel": Figures(
        uses_dynamic_stack=False,
        float_round_mode_32="near_even",
        float_round_mode_16_64="near_even",
        float_denorm_mode_32="flush_none",
        float_denorm_mode_16_64="flush_none",
        enable_ieee_mode=True,
        enable_dx10_clamp=True,
        fp16_ovfl=False,
    ),
    "function": Figures(),
}
_UNKNOWN_TARGET = "unknown"
_PLAIN_TARGET = re.compile(r"(?:gfx|amdgcn)[\w:+-]*", re.ASCII)
_FLAG_WORDS = ("dynamic-stack", "ieee", "fp16-overflow")
_NAMED_WORDS = ("round", "denorm")
_MODE_NAME = re.compile(r"[a-z_]{1,30}")
_NUMBER = re.compile(r"-?[0-9]{1,20}")
_NUMBERS = range(-(1 << 63), 1 << 64)
_LABEL_DIGITS = 8
_LONGEST_ROW = 1000
_FREE_REPEATED_BYTES = 1 << 30

_BYTES_PER_CHARACTER = 24


def _written(text: str) -> str:
    is_plain = text and text.isprintable() and text == text.strip() and not text.startswith('"')
    return text if is_plain else json.dumps(text)


def _written_target(target: str | None) -> str:
    if target is None:
        return _UNKNOWN_TARGET
    return target if _PLAIN_TARGET.fullmatch(target) else json.dumps(target).replace(" ", r"\u0020")


def _written_value(value: int | str | tuple[int, ...] | None) -> str:
    if value is None:
        return "-"
    if isinstance(value, tuple):
        return "x".join(map(str, value))
    return value if isinstance(value, str) else str(int(value))


@lru_cache(maxsize=4096)
def _written_figures(figures: Figures, kind: RoutineKind) -> str:
    return "".join(
        f" {word}={'/'.join([_written_value(figures[place]) for place in places])}"
        for word, places in _PLACES.items()
        if any(figures[place] != _USUAL[kind][place] for place in places)
    )


def _labelled(layouts: Sequence[Layout]) -> dict[int, tuple[str, str]]:
    """A label comes from the content, so that it stays when other layouts come and go."""
    labelled: dict[int, tuple[str, str]] = {}
    taken: set[str] = set()
    texts = (json.dumps(layout, separators=(",", ":")) for layout in layouts)
    for number, text in sorted(enumerate(texts), key=lambda pair: pair[1]):
        digest = sha256(text.encode()).hexdigest()
        label = digest if digest[:_LABEL_DIGITS] in taken else digest[:_LABEL_DIGITS]
        taken.add(label)
        labelled[number] = label, text
    return labelled


def baseline_lines(table: KernelTable, targets: Sequence[str | None]) -> Iterator[str]:
    """`targets` gives the order of each kernel's rows."""
    yield f"{MAGIC} {VERSION}\n# Written by `softgpu-ksy gate --update`.\n\n"
    words = {target: (rank, _written_target(target)) for rank, target in enumerate(targets)}
    yield from (f"target {word}\n" for _, word in words.values())
    layouts = _labelled(table.layouts)
    yield "\n"
    yield from (f"layout {label} {text}\n" for label, text in sorted(layouts.values()))

    def row(routine: Routine) -> tuple[int, str]:
        (rank, target), args = words[routine.target], routine.figures.args
        ending = "" if args is None else f" args={layouts[args][0]}"
        return rank, f"    {target}{_written_figures(routine.figures, routine.kind)}{ending}\n"

    for name, routines in table.by_name():
        routines.sort(key=attrgetter("kind", "path"))
        for kind, of_kind in groupby(routines, attrgetter("kind")):
            yield f"\n{kind} {_written(name)}\n"
            for path, in_file in groupby(of_kind, attrgetter("path")):
                if path:
                    yield f"  in {_written(path)}\n"
                yield from (text for _, text in sorted(map(row, in_file)))
    yield "\nend\n"


def _lines(region: Region, limits: Limits) -> Iterator[str]:
    started: list[str] = []
    size = 0
    for chunk in decoded_chunks(region):
        *whole, rest = chunk.split("\n")
        if whole:
            whole[0] = "".join([*started, whole[0]])
            started, size = [], 0
        started.append(rest)
        size += len(rest)
        limits.check("document_memory_bytes", _BYTES_PER_CHARACTER * size, "the estimated size of one line")
        yield from whole
    yield "".join(started)


def _text(written: str) -> str:
    text: str = json.loads(written) if written.startswith('"') else written
    text.encode()  # Half of a surrogate pair fails here.
    return text


def _target(written: str) -> str | None:
    return None if written == _UNKNOWN_TARGET else _text(written)


def _is_argument(item: object) -> bool:
    match item:
        case [int() | None as offset, int() | None as size, str() | None, str() | None]:
            return (offset or 0) in _NUMBERS and (size or 0) in _NUMBERS
    return False


def _layout(written: str) -> Layout:
    items = json.loads(written)
    if not (isinstance(items, list) and all(map(_is_argument, items))):
        raise ValueError("expected a list of [offset, size, kind, address space]")
    json.dumps(items, ensure_ascii=False).encode()
    return tuple(map(tuple, items))


def _number(text: str) -> int:
    if not _NUMBER.fullmatch(text) or int(text) not in _NUMBERS:
        raise ValueError
    return int(text)


def _value(key: str, text: str) -> object:
    if text == "-":
        return None
    if key in _NAMED_WORDS:
        if not _MODE_NAME.fullmatch(text):
            raise ValueError
        return text
    if key == "shape":
        x, y, z = map(_number, text.split("x"))
        return x, y, z
    return bool(_number(text)) if key in _FLAG_WORDS else _number(text)


@lru_cache(maxsize=1 << 14)
def _figures_in(word: str) -> tuple[tuple[int, Any], ...]:
    """Each figure of a word such as spills=19/0: its place in `Figures`, and its value."""
    key, _, text = word.partition("=")
    try:
        values = [_value(key, part) for part in text.split("/")]
        return tuple(zip(_PLACES[key], values, strict=True))
    except (KeyError, ValueError):
        raise ValueError(f"{quoted(word)} is no figure of this format") from None


class _Reader:
    def __init__(self, table: KernelTable, limits: Limits, size: int) -> None:
        self.table, self.limits = table, limits
        self.targets: dict[str, str | None] = {}
        self.layouts: dict[str, int] = {}
        self.name: str | None = None
        self.kind: RoutineKind = "kernel"
        self.path = ""
        self.label_bytes = 0
        self.repeated_bytes = 0
        self.most_repeated_bytes = _FREE_REPEATED_BYTES + limits.expansion_ratio * size

    def take(self, word: str, rest: str) -> None:
        if word in _USUAL:
            self.kind = "kernel" if word == "kernel" else "function"
            self.name, self.path = _text(rest), ""
        elif word == "in":
            self.path = _text(rest)
        elif word == "target":
            self._declare(rest)
            self.targets[rest] = _target(rest)
        elif word == "layout":
            label, _, text = rest.partition(" ")
            self._declare(label)
            self.limits.check("document_memory_bytes", decoded_bytes(text), "the size of a layout")
            self.layouts[f"args={label}"] = self.table.layouts.number(_layout(text))
        elif word in self.targets and self.name is not None and len(rest) <= _LONGEST_ROW:
            self._row(self.name, self.targets[word], rest)
        elif word.startswith(("<<<<<<<", "=======", ">>>>>>>")):
            raise ValueError("a merge conflict is unresolved")
        else:
            raise ValueError(f"{quoted(word)} starts neither a known line nor a row for a listed target")

    def _declare(self, label: str) -> None:
        """Targets and layouts stay in memory until the last row."""
        self.label_bytes += len(label.encode(errors="replace"))
        self.limits.check(
            "entries", len(self.targets) + len(self.layouts), "the number of targets and layouts"
        )
        self.limits.check("string_bytes", self.label_bytes, "the length of the targets and layouts' labels")

    def _row(self, name: str, target: str | None, text: str) -> None:
        figures: list[Any] = list(_USUAL[self.kind])
        for word in text.split():
            if word in self.layouts:
                figures[_ARGS] = self.layouts[word]
            else:
                for place, value in _figures_in(word):
                    figures[place] = value
        # A name, path or layout is written once, and may be stored and printed for each row.
        self.repeated_bytes += len(name) + len(self.path) + len(target or "")
        if figures[_ARGS] is not None:
            self.repeated_bytes += self.table.layouts.printed_sizes[figures[_ARGS]]
        if self.repeated_bytes > self.most_repeated_bytes:
            finding = f"the rows repeat at least {self.repeated_bytes} bytes of names and arguments"
            raise LimitExceeded(self.limits.refusal("expansion_ratio", finding))
        self.table.add(Routine(name, target, self.path, Figures._make(figures), self.kind))


def _version(line: str) -> int:
    version = line.removeprefix(MAGIC).strip()
    if not re.fullmatch(r"[0-9]{1,9}", version) or int(version) < _EARLY_VERSION:
        raise Malformed(f"the baseline starts with {quoted(line)}, expected '{MAGIC} {VERSION}'")
    if int(version) > VERSION:
        raise Unsupported(f"the baseline has format {version}, expected {VERSION}: it needs a later release")
    return int(version)


def read_text_baseline(region: Region, limits: Limits, table: KernelTable) -> Saved:
    """Fills the table."""
    reader = _Reader(table, limits, region.size)
    version, has_ended = None, False
    for number, line in enumerate(map(str.strip, _lines(region, limits)), 1):
        if not line or line.startswith("#"):
            continue
        try:
            if version is None:
                version = _version(line)
            elif has_ended:
                raise ValueError("text follows the line 'end'")
            elif line == "end":
                has_ended = True
            else:
                word, _, rest = line.partition(" ")
                reader.take(word, rest)
        except (ValueError, RecursionError) as error:
            raise Malformed(f"line {number} of the baseline: {error}") from None
    if not has_ended:
        raise Truncated("the baseline lacks its last line, 'end', so it was cut short")
    is_early = version == _EARLY_VERSION
    targets = list(reader.targets.values())
    return Saved(targets, filters={}, complete=True, is_early=is_early, has_functions=not is_early)
