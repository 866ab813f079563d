"""What HIP and ROCr find wrong with a code object as they load it."""

from typing import Literal, NamedTuple

# analysis/check/loading.py says what each means, and docs/loading.md how it is known.
FlawKind = Literal[
    "broken_tables",
    "no_version_note",
    "no_symbol_table",
    "no_symbol_names",
    "undefined_variable",
    "defined_twice",
    "false_kernel",
    "unresolved_relocation",
    "relocation_type",
    "no_metadata",
    "broken_metadata",
    "no_workgroup_size",
    "descriptor_stripped",
    "descriptor_local",
    "descriptor_absent",
]


class LoadFlaw(NamedTuple):
    """One kind of flaw. `subjects` are the kernels, symbols or numbers that have it, or a description."""

    kind: FlawKind
    subjects: tuple[str, ...] = ()


class Loading(NamedTuple):
    """What loading a linked HSA code object would come to. It loads if it has no flaws."""

    flaws: tuple[LoadFlaw, ...]
