"""Puts one question to `check` and to HIP, and holds their differences against accepted.toml."""

import tomllib
from collections import defaultdict
from dataclasses import dataclass
from fnmatch import fnmatchcase
from pathlib import Path

import softgpu
from tests.runtime.hip import Load, MockMachine
from tests.runtime.installed import CHOSEN

ACCEPTED = tomllib.loads((Path(__file__).parent / "accepted.toml").read_text())
LOGGING = {"AMD_LOG_LEVEL": "1", "LOADER_ENABLE_LOGGING": "1"}


@dataclass(frozen=True)
class Sample:
    """A code object or a bundle, a GPU, and the kernels that a program would look up."""

    name: str
    path: Path
    gpu: str
    kernels: tuple[str, ...]

    @property
    def loads(self):
        """As a compiled program has it loaded, and as a module. The first says nothing without a kernel."""
        return [Load(self.path, self.kernels, way="registered"), Load(self.path, way="data")]


@dataclass(frozen=True)
class Difference:
    sample: Sample
    check_says: str  # "yes" or "no"
    explanation: str


def hip_answers(samples):
    """For each sample, the answer to its registration, unless only its load as a module fails."""
    by_gpu = defaultdict(list)
    for sample in samples:
        by_gpu[sample.gpu].append(sample)
    answers = {}
    for gpu, own in by_gpu.items():
        machine = MockMachine(gpu, variables=LOGGING)
        replies = machine.load([load for sample in own for load in sample.loads])
        for sample, registered, module in zip(own, replies[::2], replies[1::2], strict=True):
            answers[sample] = module if module.error and not registered.error else registered
    return answers


def check_result(sample):
    (result,) = softgpu.check(sample.path, devices=sample.gpu, jobs=1).results
    return result


def _lacks_a_requirement(result):
    """Whether `check` itself says that this runtime will not do."""
    lacking = ACCEPTED["lacks"][CHOSEN]
    return any(fnmatchcase(need, pattern) for need in result.requires for pattern in lacking)


def differences(samples):
    found = []
    for sample, answer in hip_answers(samples).items():
        result = check_result(sample)
        if result.is_yes and _lacks_a_requirement(result):
            if answer.error is None:
                found.append(Difference(sample, "no", f"HIP loads it, yet it requires {result.requires}"))
        elif result.is_yes and answer.error is not None:
            # An earlier, damaged file may have harmed the process, so a new one has the last word.
            if error := hip_answers([sample])[sample].error:
                found.append(Difference(sample, "yes", f"{error}: {answer.log[-400:]}"))
        elif not result.is_yes and answer.error is None:
            found.append(Difference(sample, "no", "; ".join(gap.reason for gap in result.gaps)))
    return found


def assert_agreement(group, samples):
    """Every difference must be accepted, and every accepted difference of the group must still be one."""
    assert samples
    accepted = {
        (pattern, entry["check"])
        for entry in ACCEPTED["difference"]
        if CHOSEN in entry.get("runtimes", [CHOSEN])
        for pattern in entry.get(group, ())
    }
    seen, unexpected = set(), []
    for difference in differences(samples):
        name, says = difference.sample.name, difference.check_says
        matching = {
            (pattern, check) for pattern, check in accepted if check == says and fnmatchcase(name, pattern)
        }
        seen |= matching
        if not matching:
            unexpected.append(
                f"{name} on {difference.sample.gpu}: check says {says}. {difference.explanation}"
            )
    assert not unexpected, "\n".join(["HIP and check differ:", *unexpected])
    assert not accepted - seen, f"accepted.toml lists what no longer differs: {sorted(accepted - seen)}"
