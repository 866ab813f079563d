"""What the runtime refuses although the target is right. docs/loading.md gives the source of each rule."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from softgpu.core.errors import quoted
from softgpu.model.image import HSA, RELOCATABLE, Image, ImageKind, Packing
from softgpu.target.identity import FEATURES, SPIRV
from softgpu.target.processors import BY_SELECTOR, GFX125

_HIP_KINDS = ("hip", "hipv4", "hcc")
_NAMES_SHOWN = 8
_WAY_OUT = "the loader reads .dynsym instead only if LOADER_USE_DYNSYM=1 is set"


class Refusal(NamedTuple):
    """`rule` is the lint rule that reports it, and `kernel` the one that causes it, if one does."""

    rule: str
    reason: str
    kernel: str | None = None


def is_linked(image: Image) -> bool:
    """An HSA code object that needs no more linking."""
    return image.elf is not None and image.elf.os_abi == HSA and image.elf.file_type != RELOCATABLE


def load_refusals(image: Image) -> Iterator[Refusal]:
    """Why the image would not load once it is chosen. The runtime then tries no other."""
    loading = image.loading
    if loading is None:
        return
    if loading.symbol_table == "absent":
        yield Refusal("symtab-missing", f"it has no .symtab, as after `strip`; {_WAY_OUT}")
    elif loading.symbol_table == "nameless":
        yield Refusal("symtab-missing", f"its .symtab has no string table; {_WAY_OUT}")
    else:
        for name in loading.unlisted_kernels:
            reason = (
                f"its .symtab lacks the kernel {quoted(name, 200)}, which fails all the others; {_WAY_OUT}"
            )
            yield Refusal("symtab-missing", reason, name)
    if loading.unresolved:
        names = ", ".join(quoted(name, 200) for name in loading.unresolved[:_NAMES_SHOWN])
        if (others := len(loading.unresolved) - _NAMES_SHOWN) > 0:
            names += f" and {others} more"
        yield Refusal("undefined-symbol", f"its relocations need {names}, which the loader finds undefined")


def is_for_hip(image: Image) -> bool:
    """A bundle entry that is meant for the runtime. Bundles also carry a build's intermediate files."""
    is_finished = is_linked(image) or image.kind == "spirv"
    return is_finished and (image.entry_id or "").partition("-")[0] in _HIP_KINDS


def why_passed_over(image: Image) -> str | None:
    """Why no device matches the image's entry ID. The runtime goes on to the bundle's other entries."""
    # The runtimes of V2 and V3 objects read IDs in their own way.
    is_old = image.elf is not None and (image.elf.code_object_version or 0) < 4
    if image.entry_id is None or is_old or not is_for_hip(image):
        return None
    flaw = _id_flaw(image.entry_id)
    return flaw and f"comgr passes over the entry ID {quoted(image.entry_id)}, because {flaw}"


def _id_flaw(entry_id: str) -> str | None:
    """Only what old and new versions of comgr both refuse."""
    parts = entry_id.split("-", 5)
    if len(parts) < 6 or parts[4].startswith("gfx") or parts[5].startswith("-"):
        return "it is not KIND-ARCH-VENDOR-OS-ENVIRONMENT-TARGET, in which the environment may be empty"
    architecture, (selector, *features) = parts[1], parts[5].split(":")
    if not architecture.startswith(("spirv64",) if selector == SPIRV else ("amdgcn", "amdgpu")):
        return f"its architecture is {quoted(architecture)}"
    if not selector:
        return "it names no processor"
    processor = BY_SELECTOR.get(selector)
    if processor and selector in processor.aliases:
        return f"it has an alias in place of {processor.name}"
    if selector != SPIRV and not re.fullmatch(r"gfx[0-9a-z-]+", selector):
        return f"{quoted(selector)} is not how a processor is written"
    # Versions differ on the features of gfx125x, and nothing is known of a processor newer than the table.
    known = processor.features if processor and processor.generation != GFX125 else FEATURES
    for feature in features:
        if not feature.endswith(("+", "-")):
            return f"the feature {quoted(feature)} has no sign"
        if selector == SPIRV or feature[:-1] not in known:
            return f"{quoted(selector)} has no feature {quoted(feature[:-1])}"
    return None


def is_compiled_on_load(kind: ImageKind, packing: Packing | None) -> bool:
    """OpenMP bitcode in a linked file. It serves only its own target, which its functions are tied to."""
    return (
        kind == "bitcode" and packing is not None and packing.format == "offload_binary" and packing.is_loaded
    )
