"""What the user can do about a diagnosis, in words. docs/doctor.md gives the rules."""

from collections.abc import Iterator, Sequence

from softgpu.analysis.doctor.diagnosis import OVERRIDE_VARIABLE, Diagnosis, Runtime
from softgpu.core.words import listed
from softgpu.target.identity import Target


def _on_set_override(diagnosis: Diagnosis) -> Iterator[str]:
    if not (override := diagnosis.override):
        return
    real, start = diagnosis.gpu.target.processor, f"{override.setting} is set"
    claimed = override.claimed.processor if override.claimed else None
    if override.effect == "invalid":
        yield f"Warning: {start} and names no processor, so ROCm will not start. Unset it."
    elif override.effect == "breaks":
        yield f"Warning: {start}, so the runtime looks for {claimed} code, and some is lacking. Unset it."
    elif override.effect == "risky":
        yield (
            f"Warning: {start}, but {real} differs from {claimed}, whose code may crash on it or give "
            f"wrong results. {'Unset it' if diagnosis.result.is_yes else 'Prefer a build for ' + real}."
        )
    elif override.effect == "cures":
        yield f"Keep {override.setting} set: it makes {real} load the {claimed} code (unsupported by AMD)."


def _on_code(diagnosis: Diagnosis, compiles: bool) -> Iterator[str]:
    result = diagnosis.result
    lacking = [
        p.name
        for p in result.packages
        if any(gap.cause == "absent" for gap in p.gaps) and p.verdict != "no_device_code"
    ]
    broken = [p.name for p in result.packages if any(gap.cause == "unusable" for gap in p.gaps)]
    if lacking and result.offload_arch:
        yield (
            f"Install a build of {listed(lacking)} for {result.device.processor}, "
            f"or build with --offload-arch={result.offload_arch}"
        )
    if broken:
        yield f"Reinstall {listed(broken)}, or report this to its makers: its code cannot be loaded."
    if result.verdict == "no_device_code" and compiles:
        yield "The kernels here are compiled at run time, so the files cannot tell whether they will run."
    elif result.verdict == "no_device_code":
        yield "Activate the right environment, or install the ROCm build: this may be for the CPU or CUDA."
    if result.override and not (diagnosis.override and diagnosis.override.effect == "cures"):
        yield (
            f"Or set {result.override} to load the {result.override.processor} code "
            "(Linux only; unsupported by AMD)."
        )
    if diagnosis.findings:
        yield "Report the lint errors to the makers of those files; `softgpu-ksy lint FILE` lists them all."


def _on_log(diagnosis: Diagnosis) -> Iterator[str]:
    """Programs print the GPU that the override claims, but rocminfo keeps the true product's name."""
    from softgpu.target.products import products_named

    gpu, override = diagnosis.gpu, diagnosis.override
    true = [name for product in products_named(gpu.name or "") for name in product.processors]
    if true and gpu.target.processor not in true:
        yield (
            f"Warning: the log has {gpu.target.processor} for a product that is a {' or '.join(true)}, "
            f"so {OVERRIDE_VARIABLE} was probably set. --device {true[0]} checks the real GPU."
        )
    elif override and override.claimed == gpu.target and not true:
        yield f"{override.setting} is set, so the log may not show the real GPU."


def advice_for(
    diagnosis: Diagnosis, runtime: Runtime | None, served: Sequence[Target], from_log: bool, compiles: bool
) -> list[str]:
    """`served` are the machine's other GPUs that have all their code. `compiles`: something uses hiprtc."""
    advice = [*_on_set_override(diagnosis), *(_on_log(diagnosis) if from_log else ())]
    if diagnosis.is_too_old and diagnosis.need and runtime:
        file, what = diagnosis.need.location.whole_file, diagnosis.need.what
        advice.append(f"Upgrade ROCm, or install a build for ROCm {runtime.release}: {file} has {what}.")
    advice += _on_code(diagnosis, compiles)
    if served and not diagnosis.result.is_yes:
        advice.append(
            f"If you compute only on the {served[0].processor}, hide this GPU with HIP_VISIBLE_DEVICES, "
            f"and ask with --device {served[0].processor}"
        )
    return advice
