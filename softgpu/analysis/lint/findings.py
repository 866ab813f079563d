"""The lint rules' names and severities. docs/lint.md says why each matters."""

from typing import Literal, NamedTuple

from softgpu.core.errors import Location

Severity = Literal["error", "warning"]

RULES: dict[str, Severity] = {
    # A bundle's entries
    "duplicate-entry": "error",
    "mixed-any-feature": "error",
    "entry-id-mismatch": "error",
    "entry-not-code": "error",
    "entry-passed-over": "error",
    "nested-bundle": "error",
    # What stops a whole image from loading
    "elf-header": "error",
    "elf-tables": "error",
    "symtab-missing": "error",
    "undefined-symbol": "error",
    "duplicate-symbol": "error",
    "symbol-type": "error",
    "relocation-type": "error",
    "metadata-unusable": "error",
    "generic-version": "error",
    # What the host registers
    "kernel-missing": "error",
    "variable-missing": "error",
    "empty-image": "warning",
    "kernel-collision": "error",
    # An image's header and notes
    "metadata-target-mismatch": "error",
    "notes-differ": "warning",
    "conflicting-notes": "error",
    "repeated-printf": "warning",
    "unknown-processor": "warning",
    # A kernel's symbols
    "duplicate-kernel": "error",
    "symbol-name": "error",
    "descriptor-missing": "error",
    "descriptor-without-metadata": "error",
    "descriptor-symbol": "error",
    "function-not-exported": "warning",
    "entry-alignment": "error",
    "entry-point-mismatch": "error",
    # A kernel's metadata and descriptor
    "lds-mismatch": "error",
    "scratch-mismatch": "error",
    "scratch-enable": "error",
    "kernarg-size-mismatch": "error",
    "wave-size-mismatch": "error",
    "wgp-mode-mismatch": "error",
    "dynamic-stack-mismatch": "error",
    "vgpr-allocation": "error",
    "sgpr-allocation": "warning",
    "agpr-count": "error",
    "accum-offset": "error",
    "user-sgpr-count": "error",
    "reserved-bits": "error",
    "argument-layout": "error",
    # The processor's limits
    "workgroup-size": "error",
    "lds-limit": "error",
    "register-limit": "error",
    "scratch-limit": "error",
    "wave-size-unsupported": "error",
}


class Fault(NamedTuple):
    """A finding that does not know its place yet."""

    rule: str
    message: str


class Finding(NamedTuple):
    rule: str
    message: str
    location: Location
    kernel: str | None = None

    @property
    def severity(self) -> Severity:
        return RULES[self.rule]
