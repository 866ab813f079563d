"""The lint rules' names and severities. docs/lint.md says why each matters."""

from typing import Literal, NamedTuple

from softgpu.core.errors import Location

Severity = Literal["error", "warning"]

_ERRORS = """
    duplicate-entry mixed-any-feature entry-id-mismatch entry-not-code metadata-target-mismatch
    generic-version conflicting-notes duplicate-kernel symbol-name descriptor-missing
    descriptor-without-metadata descriptor-symbol entry-alignment entry-point-mismatch lds-mismatch
    scratch-mismatch scratch-enable kernarg-size-mismatch wave-size-mismatch wgp-mode-mismatch
    dynamic-stack-mismatch vgpr-allocation agpr-count accum-offset user-sgpr-count reserved-bits
    argument-layout workgroup-size lds-limit register-limit scratch-limit wave-size-unsupported
    entry-passed-over symtab-missing undefined-symbol kernel-missing variable-missing kernel-collision
"""
_WARNINGS = "sgpr-allocation unknown-processor notes-differ empty-image"

RULES: dict[str, Severity] = {
    **{name: "error" for name in _ERRORS.split()},  # noqa: C420
    **{name: "warning" for name in _WARNINGS.split()},  # noqa: C420
}


class Finding(NamedTuple):
    rule: str
    message: str
    location: Location
    kernel: str | None = None

    @property
    def severity(self) -> Severity:
        return RULES[self.rule]
