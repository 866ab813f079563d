"""Holds kernels, sizes and differences to a policy, and words each failure with what to do about it."""

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from softgpu.analysis.check.result import DeviceResult
from softgpu.analysis.compare.changes import Change, Thresholds, describe
from softgpu.analysis.compare.diff import Comparer, Difference
from softgpu.analysis.compare.policy import BUDGET_KEYS, KernelRule
from softgpu.analysis.kernels.names import matches
from softgpu.analysis.kernels.rows import KernelRow
from softgpu.analysis.lint.findings import Finding
from softgpu.core.errors import cut, quoted
from softgpu.core.words import count
from softgpu.target.identity import declared_target
from softgpu.target.matching import admits

# In the order of the output.
RULES = ("device-code", "devices", "max-bytes", "max-file-bytes", "lint", "kernels", *BUDGET_KEYS, "baseline")


class Failure(NamedTuple):
    """`rule` is the policy's key. `kind` is the lint rule, the verdict, or what `fail-on` would name."""

    rule: str
    message: str
    advice: str
    kind: str | None = None
    name: str | None = None
    demangled: str | None = None
    target: str | None = None
    path: str | None = None
    value: int | None = None
    limit: int | None = None


class Check(NamedTuple):
    """One part of the policy, and in a few words what it found."""

    name: str
    failures: int
    summary: str


class _Measure(NamedTuple):
    unit: str
    of: Callable[[KernelRow], int | None]


def _lds(row: KernelRow) -> int | None:
    static = row.group_segment_fixed_size
    return None if static is None else static + (row.dynamic_lds or 0)


_MEASURES = {
    "vgprs": _Measure("VGPRs", lambda row: row.vgpr_count),
    "agprs": _Measure("AGPRs", lambda row: row.agpr_count or row.estimated_agpr_count or 0),
    "sgprs": _Measure("SGPRs", lambda row: row.sgpr_count),
    "spills": _Measure("spills", lambda row: row.spills),
    "scratch": _Measure("bytes of scratch", lambda row: row.private_segment_fixed_size),
    "lds": _Measure("bytes of LDS", _lds),
    "code": _Measure("bytes of code", lambda row: row.code_size),
    "occupancy": _Measure("waves for each SIMD", lambda row: row.estimated_occupancy),
}
_GAPS_SHOWN = 3
_FEWER_REGISTERS = "Keep fewer values alive at once, as with a smaller tile or less unrolling"
_REMEDIES = {
    "vgprs": _FEWER_REGISTERS,
    "agprs": _FEWER_REGISTERS,
    "sgprs": "Keep fewer uniform values and arguments alive at once",
    "spills": f"{_FEWER_REGISTERS}, or allow more registers with __launch_bounds__",
    "scratch": "Look for spills, local arrays with a variable index, and calls that are not inlined",
    "lds": "Use smaller __shared__ arrays, or fewer pipeline stages",
    "code": "Look for more unrolling or inlining",
    "occupancy": "`softgpu-ksy kernels INPUT --name NAME` shows what limits the waves. Use less of that",
    "args": "Restore the arguments, or rebuild all that launches the kernel",
    "modes": "Look for changed floating-point options, such as -fgpu-flush-denormals-to-zero",
    "removed": "Check that the build still compiles it, and that it is among the inputs",
    "added": "Check that it is meant to ship",
    "any": "Check that the change is meant",
}


def byte_count(size: int) -> str:
    return f"{size:,} bytes" + (f" ({size / (1 << 20):,.1f} MiB)" if size >= 1 << 20 else "")


def size_failure(size: int, limit: int, largest: Sequence[tuple[str | None, int]]) -> Failure:
    shares = ", ".join(f"{target or 'unknown'} {byte_count(size)}" for target, size in largest)
    return Failure(
        "max-bytes",
        f"the device code takes {byte_count(size)}, and the limit is {byte_count(limit)}; largest: {shares}",
        "`softgpu-ksy ls INPUT --by file` shows where the bytes are. Build fewer kernels or GPUs, "
        "or raise max-bytes.",
        value=size,
        limit=limit,
    )


def file_size_failure(name: str, size: int, limit: int) -> Failure:
    return Failure(
        "max-file-bytes",
        f"the file takes {byte_count(size)}, and the limit is {byte_count(limit)}",
        "`softgpu-ksy ls INPUT --without GPU` measures what dropping a GPU saves. Build fewer GPUs, "
        "compress with --offload-compress, or raise max-file-bytes.",
        path=name,
        value=size,
        limit=limit,
    )


def device_failure(result: DeviceResult, accept: Sequence[str]) -> Failure:
    gaps = [
        ": ".join(filter(None, (cut(str(gap.location), 300), gap.loose_code, gap.reason)))
        for gap in result.gaps[:_GAPS_SHOWN]
    ]
    gaps += [f"and {len(result.gaps) - len(gaps):,} more"] if len(result.gaps) > len(gaps) else []
    message = "; ".join(
        [f"the verdict is {result.verdict}, and the policy accepts {', '.join(accept)}", *gaps]
    )
    details = f"`softgpu-ksy check INPUT --device {result.device}` gives the details."
    if result.is_yes:
        remedy = f"Build with --offload-arch={result.device.processor}, or add {result.verdict} to accept."
    elif result.offload_arch:
        remedy = f"Build with --offload-arch={result.offload_arch}, or take the GPU out of devices."
    elif result.unreadable:
        pattern = quoted(result.unreadable[0].exclude, 300)
        remedy = f"Mend what could not be read. If no program loads it, add {pattern} to exclude."
    else:
        remedy = "Give the gate all of the build's files, whole and in a form that the runtime loads."
    return Failure("devices", message, f"{remedy} {details}", result.verdict, target=result.device.id)


def lint_failure(finding: Finding, target: str | None, path: str) -> Failure:
    advice = (
        "Rebuild the file; the manual's docs/lint.md says what this does at run time. "
        f'To accept it, add "{finding.rule}" to lint-ignore.'
    )
    return Failure(
        "lint", finding.message, advice, finding.rule, finding.kernel, finding.kernel, target, path
    )


class KernelBudgets:
    """The `[[kernels]]` rules. Every one that matches a kernel applies to it."""

    def __init__(self, rules: Sequence[KernelRule]) -> None:
        self.rules = rules
        self._matched: set[int] = set()
        self._by_target: dict[str | None, list[KernelRule]] = {}

    def for_target(self, target: str | None) -> list[KernelRule]:
        if target not in self._by_target:
            code = declared_target(target or "")
            self._by_target[target] = [rule for rule in self.rules if admits(rule.targets or None, code)]
        return self._by_target[target]

    def failures(self, row: KernelRow, path: str) -> Iterator[Failure]:
        for rule in self.for_target(row.target):
            if rule.names and not matches(rule.names, row.demangled, row.name):
                continue
            self._matched.add(rule.number)
            for key, limit in rule.budgets.items():
                if failure := _over_budget(rule, key, limit, row):
                    yield failure._replace(
                        name=row.name, demangled=row.demangled, target=row.target, path=path, limit=limit
                    )

    @property
    def select_by_name(self) -> bool:
        return any(rule.names for rule in self.rules)

    def unmatched(self) -> Iterator[Failure]:
        advice = "`softgpu-ksy kernels INPUT` lists the names and targets. Correct the rule, or remove it."
        for rule in self.rules:
            if rule.number not in self._matched:
                yield Failure("kernels", f"{rule} matches no kernel", advice)


def _over_budget(rule: KernelRule, key: str, limit: int, row: KernelRow) -> Failure | None:
    bound, kind = key.split("-")
    unit, value = _MEASURES[kind].unit, _MEASURES[kind].of(row)
    is_unbounded = kind == "scratch" and row.uses_dynamic_stack
    if value is not None and not is_unbounded and (value <= limit if bound == "max" else value >= limit):
        return None
    wanted = f"{rule} asks for at {'most' if bound == 'max' else 'least'} {limit}"
    if value is None:
        advice = "The budget cannot be checked. Narrow the rule's name or target to leave this kernel out."
        return Failure(key, f"the file does not give its {unit}, and {wanted}", advice, kind)
    found = f"{value} {unit}" + (" and a dynamic stack of unknown size" if is_unbounded else "")
    if kind == "occupancy" and row.occupancy_limiter not in (None, "none"):
        found += f", limited by {row.occupancy_limiter}"
    advice = f"{_REMEDIES[kind]}; or {'raise' if bound == 'max' else 'lower'} {key} in the policy."
    return Failure(key, f"{found}, and {wanted}", advice, kind, value=value)


def _regression(kind: str, message: str, remedy: str | None = None) -> Failure:
    accept = "If it is intended, run the gate again with --update and commit the baseline."
    return Failure("baseline", message, f"{remedy or _REMEDIES[kind]}. {accept}", kind)


def target_failure(target: str | None, status: str) -> Failure:
    if status == "added":
        return _regression(status, "this target is new: the baseline lacks it")._replace(target=target)
    remedy = "Put it back in the build's list of GPUs (--offload-arch, GPU_TARGETS)"
    message = "the baseline has this target, and the build has no code for it"
    return _regression(status, message, remedy)._replace(target=target)


def _change_failure(kind: str, change: Change, thresholds: Thresholds, difference: Difference) -> Failure:
    limit = thresholds.limit(change) if kind != "any" else None
    if difference.status == "added":
        found = f"a new {difference.kind} with {change.field} {change.new}"
    else:
        found = describe(change)
    if limit is None or change.field == "uses_dynamic_stack":
        return _regression(kind, found)
    message = f"{found}, and the baseline allows at {'least' if kind == 'occupancy' else 'most'} {limit}"
    return _regression(kind, message)._replace(value=change.new, limit=limit)


def baseline_failures(difference: Difference, thresholds: Thresholds) -> Iterator[Failure]:
    """Of a difference that is a regression."""
    failures = [
        _change_failure(kind, change, thresholds, difference)
        for change in difference.changes
        if (kind := thresholds.failure(change))
    ]
    if kind := thresholds.failure_of_presence(difference.status, difference.kind):
        who_lacks = "the baseline lacks" if difference.status == "added" else "the build no longer has"
        failures.append(_regression(kind, f"{who_lacks} this {difference.kind}"))
    for failure in failures:
        yield failure._replace(
            name=difference.name,
            demangled=difference.demangled,
            target=difference.target,
            path=difference.path,
        )


def comparison_words(comparer: Comparer) -> str:
    words = [f"{count(comparer.unchanged, 'kernel')} unchanged"]
    words += [f"{number:,} {status}" for status, number in sorted(comparer.counts.items())]
    for status, targets in (("added", comparer.targets.added), ("removed", comparer.targets.removed)):
        if targets:
            words.append(f"{count(len(targets), 'target')} {status}")
    return ", ".join(words)
