"""Why the runtime refuses an image although its target is right, and what to change in the build.

docs/loading.md gives the source of each rule, and the releases on which it was run.
"""

from collections.abc import Iterator
from typing import NamedTuple

from softgpu.core.errors import quoted
from softgpu.model.image import HSA, MESA, PAL, RELOCATABLE, ElfInfo, Image
from softgpu.model.loading import FlawKind, LoadFlaw
from softgpu.target.identity import Target
from softgpu.target.processors import BY_MACHINE, FIRST_AMDGCN_MACHINE

_NAMES_SHOWN = 8
_KEEP_SYMBOLS = (
    "leave code objects unstripped, or use --strip-debug "
    "(the loader reads .dynsym instead only if LOADER_USE_DYNSYM=1 is set)"
)
_ONLY_HIP = "only a program that calls HSA itself can do without"
_REBUILD = "build it for the triple amdgcn-amd-amdhsa, and leave the ELF header as the linker wrote it"


class Refusal(NamedTuple):
    """`rule` is the lint rule that reports it, and `kernel` the one that causes it, if one does."""

    rule: str
    reason: str
    kernel: str | None = None


class _Wording(NamedTuple):
    """`problem` has a place for one kernel, for a list of names, or for a detail as it stands."""

    rule: str
    problem: str
    cure: str


_WORDINGS: dict[FlawKind, _Wording] = {
    "broken_tables": _Wording(
        rule="elf-tables",
        problem="its ELF tables do not hold together ({detail})",
        cure="ship the linker's output, not a copy that was edited or kept only for debugging",
    ),
    "no_version_note": _Wording(
        rule="elf-header",
        problem="its EI_ABIVERSION is 0, which means V1 or V2, and it lacks the note that says which",
        cure="set EI_ABIVERSION to the code object version less 2",
    ),
    "no_symbol_table": _Wording(
        rule="symtab-missing", problem="it has no .symtab, as after `strip`", cure=_KEEP_SYMBOLS
    ),
    "no_symbol_names": _Wording(
        rule="symtab-missing", problem="its .symtab has no string table named .strtab", cure=_KEEP_SYMBOLS
    ),
    "descriptor_stripped": _Wording(
        rule="symtab-missing",
        problem="its .symtab lacks the kernel {kernel}, which fails all the others",
        cure=_KEEP_SYMBOLS,
    ),
    "descriptor_local": _Wording(
        rule="descriptor-symbol",
        problem="the descriptor of the kernel {kernel} is not a global object, which fails all the others",
        cure=(
            "make its .kd symbol global: export it in any version script, give it .globl in assembly, "
            "and do without -fgpu-allow-device-init"
        ),
    ),
    "descriptor_absent": _Wording(
        rule="descriptor-missing",
        problem="no symbol gives the descriptor of the kernel {kernel}, which fails all the others",
        cure="link the kernel in under the name that .symbol gives, or take it out of the metadata",
    ),
    "undefined_variable": _Wording(
        rule="undefined-symbol",
        problem="no section holds the global variable {names}, which crashes the loader",
        cure="define it in a section, or drop its declaration",
    ),
    "unresolved_relocation": _Wording(
        rule="undefined-symbol",
        problem="its relocations need {names}, which the loader finds undefined",
        cure="link in the code or the device library that defines it",
    ),
    "defined_twice": _Wording(
        rule="duplicate-symbol", problem="it defines {names} twice", cure="give each symbol a name of its own"
    ),
    "false_kernel": _Wording(
        rule="symbol-type",
        problem="{names} has the symbol type 10, which the loader takes for a kernel of V2",
        cure="do without @gnu_indirect_function, which has that number",
    ),
    "relocation_type": _Wording(
        rule="relocation-type",
        problem="it has a dynamic relocation of type {detail}, and the loader applies only 1, 2, 3, 6 and 13",
        cure="link it with ld.lld -shared, which resolves the other types",
    ),
    "no_metadata": _Wording(
        rule="metadata-unusable",
        problem="it has no metadata note, which HIP needs",
        cure=f"keep the .note section, or add an .amdgpu_metadata block to assembly; {_ONLY_HIP}",
    ),
    "broken_metadata": _Wording(
        rule="metadata-unusable",
        problem="HIP cannot read its metadata note ({detail})",
        cure=f"have the compiler or the assembler write the note; {_ONLY_HIP}",
    ),
    "no_workgroup_size": _Wording(
        rule="workgroup-size",
        problem="the kernel {kernel} has no .max_flat_workgroup_size above 0, which fails all the others",
        cure=f"state it in the metadata; {_ONLY_HIP}",
    ),
}


def is_linked(image: Image) -> bool:
    """An HSA code object that needs no more linking."""
    return image.elf is not None and image.elf.os_abi == HSA and image.elf.file_type != RELOCATABLE


def load_refusals(image: Image) -> Iterator[Refusal]:
    """Why the image would not load once it is chosen. The runtime then tries no other."""
    if image.elf and image.target and (problem := _header_problem(image.elf, image.target)):
        yield Refusal(rule="elf-header", reason=f"{problem}; {_REBUILD}")
    for flaw in image.loading.flaws if image.loading else ():
        yield from _refusals_for(flaw)


def _header_problem(elf: ElfInfo, target: Target) -> str | None:
    """`target` may come from a note or the entry ID, but the runtime goes by the header alone."""
    if elf.file_type == RELOCATABLE or elf.os_abi in (PAL, MESA) or target.profile is None:
        return None
    if elf.os_abi != HSA:
        is_amdgcn = target.profile.machine >= FIRST_AMDGCN_MACHINE
        return f"its OS ABI is {elf.os_abi}, not HSA's {HSA}" if is_amdgcn else None
    if (elf.code_object_version or 0) < 3:
        return None
    if elf.machine not in BY_MACHINE:
        return f"its e_flags do not name {target.processor}"
    for feature in target.stated:
        if feature not in target.profile.features:
            return f"its e_flags set {feature}, which {target.processor} does not have"
    return None


def _refusals_for(flaw: LoadFlaw) -> Iterator[Refusal]:
    wording = _WORDINGS[flaw.kind]
    if "{kernel}" in wording.problem:
        for kernel in flaw.subjects:
            problem = wording.problem.format(kernel=quoted(kernel, 200))
            yield Refusal(rule=wording.rule, reason=f"{problem}; {wording.cure}", kernel=kernel)
    else:
        detail = ", ".join(flaw.subjects[:_NAMES_SHOWN])
        problem = wording.problem.format(names=_some_names(flaw.subjects), detail=detail)
        yield Refusal(rule=wording.rule, reason=f"{problem}; {wording.cure}")


def _some_names(names: tuple[str, ...]) -> str:
    shown = ", ".join(quoted(name, 200) for name in names[:_NAMES_SHOWN])
    others = len(names) - _NAMES_SHOWN
    return f"{shown} and {others} more" if others > 0 else shown
