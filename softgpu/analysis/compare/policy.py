"""What a gate holds a build to, checked and converted from the TOML that docs/gate.md describes."""

import re
from collections.abc import Callable, Collection, Mapping
from difflib import get_close_matches
from fractions import Fraction
from typing import NamedTuple, NoReturn, TypeVar

from softgpu.analysis.compare.changes import DEFAULT_FAILURES, FAILURES, MEASURED_KINDS, Thresholds, Tolerance
from softgpu.analysis.lint.findings import RULES
from softgpu.core.errors import UnsupportedTarget, UsageError, quoted
from softgpu.core.sizes import parse_size
from softgpu.target.identity import Target, parse_target
from softgpu.target.matching import MATCHES

T = TypeVar("T")

BUDGET_KEYS = (
    *(f"max-{kind}" for kind in ("vgprs", "agprs", "sgprs", "spills", "scratch", "lds", "code")),
    "min-occupancy",
)
_RULE_KEYS = ("name", "target", *BUDGET_KEYS)
# The keys that would do nothing without another one.
_NEEDS = {"accept": "devices", "fail-on": "baseline", "tolerance": "baseline", "exempt": "baseline"}
_KEYS = (
    "devices",
    "exclude",
    "scan",
    "max-bytes",
    "max-file-bytes",
    "lint",
    "lint-ignore",
    "baseline",
    "kernels",
    *_NEEDS,
)
_LINT_LEVELS = ("errors", "strict", "off")
_PERCENTAGE = re.compile(r"([0-9]{1,9}(?:\.[0-9]{1,9})?)\s*%")
_LARGEST_NUMBER = (1 << 63) - 1
# Each is tried on every kernel or file.
_MOST_ITEMS = 1000


class KernelRule(NamedTuple):
    """One `[[kernels]]` table. `number` counts from 1."""

    number: int
    names: tuple[str, ...]
    targets: tuple[Target, ...]
    budgets: Mapping[str, int]

    def __str__(self) -> str:
        scope = [quoted(name) for name in self.names[:3]] + [target.id for target in self.targets[:3]]
        return f"[[kernels]] rule {self.number}" + (f" ({', '.join(scope)})" if scope else "")


class Policy(NamedTuple):
    devices: tuple[str, ...]
    accept: tuple[str, ...]
    exclude: tuple[str, ...]
    scan: bool
    max_bytes: int | None
    max_file_bytes: int | None
    lint: str
    lint_ignore: frozenset[str]
    baseline: str | None
    thresholds: Thresholds
    kernels: tuple[KernelRule, ...]


def _refuse(key: str, value: object, expected: str) -> NoReturn:
    try:
        found = str(value).lower() if isinstance(value, bool) else quoted(value)
    except (ValueError, RecursionError):
        found = "too large to show"
    raise UsageError(f"{key} is {found}, expected {expected}")


def _hint(word: str, known: Collection[str]) -> str:
    close = get_close_matches(word[:100], known, 1)
    return f"did you mean {close[0]!r}?" if close else f"expected one of {', '.join(known)}"


def _spelled(word: str) -> str:
    return word.strip().lower().replace("_", "-")


class _Table:
    """A TOML table with known keys. Each getter names the key when it refuses the value."""

    def __init__(self, table: object, known: Collection[str], place: str = "") -> None:
        if not isinstance(table, dict):
            _refuse(place.rstrip(".: "), table, "a table")
        self.place = place
        self.values: dict[str, object] = {}
        for written, value in table.items():
            key = _spelled(written)
            if key not in known:
                raise UsageError(f"{place}unknown key {quoted(written)}; {self._advice(key, known)}")
            if key in self.values:
                raise UsageError(f"{place}{key} is given twice")
            self.values[key] = value

    @staticmethod
    def _advice(key: str, known: Collection[str]) -> str:
        if known is _RULE_KEYS and key in _KEYS:
            return "it belongs above the first [[kernels]]"
        if known is _KEYS and key in BUDGET_KEYS:
            return "it belongs under [[kernels]]"
        return _hint(key, known)

    def get(self, key: str, convert: Callable[[str, object], T], default: T) -> T:
        return convert(self.place + key, self.values[key]) if key in self.values else default


def _texts(key: str, value: object) -> tuple[str, ...]:
    items = value if isinstance(value, list) else [value]
    if not all(isinstance(item, str) and item.strip() and "\0" not in item for item in items):
        _refuse(key, value, "a string or a list of strings, none of them blank")
    if len(items) > _MOST_ITEMS:
        raise UsageError(f"{key} has {len(items)} items, expected at most {_MOST_ITEMS}")
    return tuple(str(item).strip() for item in items)


def _some_texts(key: str, value: object) -> tuple[str, ...]:
    return _texts(key, value) or _refuse(key, value, "at least one item; or leave the key out")


def _words(known: Collection[str], may_be_empty: bool = False) -> Callable[[str, object], tuple[str, ...]]:
    def convert(key: str, value: object) -> tuple[str, ...]:
        texts = (_texts if may_be_empty else _some_texts)(key, value)
        words = tuple(_spelled(word) for text in texts for word in re.split(r"\s*,\s*", text))
        for word in words:
            if word not in known:
                raise UsageError(f"{key}: {quoted(word)} is unknown; {_hint(word, known)}")
        return words

    return convert


def _path(key: str, value: object) -> str:
    return _texts(key, value)[0] if isinstance(value, str) else _refuse(key, value, "a path in quotes")


def _flag(key: str, value: object) -> bool:
    return value if isinstance(value, bool) else _refuse(key, value, "true or false")


def _count(key: str, value: object, expected: str = "a whole number of 0 or more") -> int:
    return value if type(value) is int and 0 <= value <= _LARGEST_NUMBER else _refuse(key, value, expected)


def _size(key: str, value: object, expected: str = 'a number of bytes, or a size such as "400M"') -> int:
    if isinstance(value, str) and (size := parse_size(value)) is not None:
        value = size
    return _count(key, value, expected)


def _is_in_bytes(key: str) -> bool:
    return key.endswith(("scratch", "lds", "code"))


def _tolerance(key: str, value: object) -> Tolerance:
    if isinstance(value, str) and (match := _PERCENTAGE.fullmatch(value.strip())):
        return Tolerance(Fraction(match[1]), is_percentage=True)
    expected = 'a whole number of 0 or more, or a share such as "10%"'
    return Tolerance(Fraction((_size if _is_in_bytes(key) else _count)(key, value, expected)))


def _tolerances(key: str, value: object) -> dict[str, Tolerance]:
    table = _Table(value, MEASURED_KINDS, f"{key}: ")
    return {kind: _tolerance(table.place + kind, amount) for kind, amount in table.values.items()}


def _lint_level(key: str, value: object) -> str:
    if isinstance(value, bool):
        return "errors" if value else "off"
    if isinstance(value, str) and _spelled(value) in _LINT_LEVELS:
        return _spelled(value)
    _refuse(key, value, '"errors", "strict" or "off"')


def _targets(key: str, value: object) -> tuple[Target, ...]:
    try:
        return tuple(map(parse_target, _some_texts(key, value)))
    except UnsupportedTarget as error:
        raise UsageError(f"{key}: {error}") from None


def _rule(number: int, value: object) -> KernelRule:
    table = _Table(value, _RULE_KEYS, f"[[kernels]] rule {number}: ")
    budgets = {
        key: table.get(key, _size if _is_in_bytes(key) else _count, 0)
        for key in BUDGET_KEYS
        if key in table.values
    }
    return KernelRule(number, table.get("name", _some_texts, ()), table.get("target", _targets, ()), budgets)


def _rules(key: str, value: object) -> tuple[KernelRule, ...]:
    if not isinstance(value, list):
        _refuse(key, value, "tables that each start with [[kernels]], in double brackets")
    rules = tuple(_rule(number, table) for number, table in enumerate(value, 1))
    if sum(len(rule.names) or 1 for rule in rules) > _MOST_ITEMS:
        raise UsageError(f"[[kernels]] has more than {_MOST_ITEMS} rules or names")
    return rules


def parse_policy(content: object) -> Policy:
    table = _Table(content, _KEYS)
    no_words: tuple[str, ...] = ()
    fail_on = table.get("fail-on", _words((*FAILURES, "none")), no_words) or DEFAULT_FAILURES
    policy = Policy(
        devices=table.get("devices", _some_texts, ()),
        accept=table.get("accept", _words(MATCHES), tuple(MATCHES)),
        exclude=table.get("exclude", _texts, ()),
        scan=table.get("scan", _flag, False),
        max_bytes=table.get("max-bytes", _size, None),
        max_file_bytes=table.get("max-file-bytes", _size, None),
        lint=table.get("lint", _lint_level, "errors"),
        lint_ignore=frozenset(table.get("lint-ignore", _words(RULES, may_be_empty=True), no_words)),
        baseline=table.get("baseline", _path, None),
        thresholds=Thresholds(
            frozenset(fail_on), table.get("tolerance", _tolerances, {}), table.get("exempt", _texts, ())
        ),
        kernels=table.get("kernels", _rules, ()),
    )
    for key, needed in _NEEDS.items():
        if key in table.values and needed not in table.values:
            raise UsageError(f"{key} does nothing without {needed}; add {needed}, or remove {key}")
    return policy
