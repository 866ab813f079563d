"""What HSA_OVERRIDE_GFX_VERSION does, where it is set: the runtime then loads another processor's code."""

from collections.abc import Iterator
from typing import Literal, NamedTuple

from softgpu.analysis.check.override import are_twins, override_for
from softgpu.analysis.check.result import DeviceResult
from softgpu.analysis.doctor.problems import Advice, DoctorProblem, Shell
from softgpu.target.identity import Target
from softgpu.target.names import Gpu

OVERRIDE_VARIABLE = "HSA_OVERRIDE_GFX_VERSION"

Effect = Literal["cures", "harmless", "risky", "breaks", "invalid"]


class SetOverride(NamedTuple):
    """HSA_OVERRIDE_GFX_VERSION as it is set. `claimed` is what the runtime then takes the GPU for."""

    setting: str
    claimed: Target | None
    effect: Effect = "invalid"


def _is_same_generation(first: str, second: str) -> bool:
    """By the first of the version's three numbers."""
    return override_for(first).value.split(".")[0] == override_for(second).value.split(".")[0]


def effect_of(real: DeviceResult, claimed: DeviceResult) -> Effect:
    """From the verdicts for the GPU as it is, and for what the variable claims it to be."""
    processors = real.device.processor, claimed.device.processor
    lacks_claimed_code = not claimed.is_yes and claimed.verdict != "unknown"
    if not _is_same_generation(*processors) or (real.is_yes and lacks_claimed_code):
        return "breaks"
    if not are_twins(*processors):
        return "risky"
    return "cures" if claimed.is_yes and not real.is_yes else "harmless"


def override_problem(
    override: SetOverride, result: DeviceResult, is_this_machine: bool, shell: Shell
) -> Iterator[DoctorProblem]:
    """A GPU that the user names may be another machine's, where the variable is not set."""
    real, start = result.device.processor, f"{override.setting} is set"
    claimed = override.claimed.processor if override.claimed else ""
    unset = (shell.unsetting(override.setting.partition("=")[0]),)
    if override.effect == "cures":
        message = f"Keep {override.setting} set: it makes this GPU load {claimed} code (unsupported by AMD)."
        yield DoctorProblem("override", message, fails=False)
    elif override.effect == "risky":
        message = f"{start}, but {real} differs from {claimed}, whose code may crash or give wrong results."
        yield DoctorProblem("override", message, fails=False, advice=unset if result.is_yes else ())
    elif override.effect != "harmless":
        yield DoctorProblem(
            "override", f"{start}{_harm(real, claimed)}.", fails=is_this_machine, advice=unset
        )


def _harm(real: str, claimed: str) -> str:
    if not claimed:
        return " and names no processor, so ROCm does not start"
    if _is_same_generation(real, claimed):
        return f", so ROCm looks for {claimed} code, and some of that is lacking"
    return f", so ROCm loads {claimed} code, which a {real} cannot run"


def override_in_log(gpu: Gpu, override: SetOverride | None) -> Iterator[DoctorProblem]:
    """Programs print the GPU that the override claims, but rocminfo keeps the true product's name."""
    from softgpu.target.products import products_named

    true = [name for product in products_named(gpu.name or "") for name in product.processors]
    if true and gpu.target.processor not in true:
        message = (
            f"The log has {gpu.target.processor} for a product that is a {' or '.join(true)}, "
            f"so {OVERRIDE_VARIABLE} was probably set."
        )
        advice = Advice(f"--device {true[0]} checks the real GPU")
        yield DoctorProblem("override", message, fails=False, advice=(advice,))
    elif override and override.claimed == gpu.target and not true:
        message = f"{override.setting} is set, so the log may not show the real GPU."
        yield DoctorProblem("override", message, fails=False)
