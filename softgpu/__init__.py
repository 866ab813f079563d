"""Read AMD GPU binaries: targets, kernels, arguments and resources. docs/api.md is the manual.

Only the names in `__all__` are public.
"""

from importlib import import_module
from typing import TYPE_CHECKING

from softgpu.core.errors import (
    ChecksumMismatch,
    Error,
    ExternalCode,
    InvalidMetadata,
    Io,
    LimitExceeded,
    Location,
    Malformed,
    NoteNotFound,
    Truncated,
    UnrecognizedFormat,
    Unsupported,
    UnsupportedMetadataVersion,
    UnsupportedTarget,
    UsageError,
)
from softgpu.core.limits import Limits

if TYPE_CHECKING:
    from softgpu.api.check import check
    from softgpu.api.diff import diff
    from softgpu.api.doctor import doctor
    from softgpu.api.extract import extract
    from softgpu.api.gate import gate
    from softgpu.api.kernels import kernels
    from softgpu.api.lint import lint
    from softgpu.api.ls import ls
    from softgpu.api.read import read
    from softgpu.api.result import Result
    from softgpu.api.symbols import symbols
    from softgpu.model.image import Argument, Descriptor, Image, Kernel
    from softgpu.record_types import *  # noqa: F403
    from softgpu.render.report import report
    from softgpu.target.identity import Target, parse_target
    from softgpu.target.matching import Compatibility, compatibility

__version__ = "0.3.0"

# Imported on first use, so that a command pays only for itself at start-up.
_LAZY_MODULES = {
    **{name: f"api.{name}" for name in ("read", "ls", "extract", "check", "doctor")},
    **{name: f"api.{name}" for name in ("kernels", "symbols", "lint", "diff", "gate")},
    **dict.fromkeys(("Argument", "Descriptor", "Image", "Kernel"), "model.image"),
    **dict.fromkeys(("Target", "parse_target"), "target.identity"),
    **dict.fromkeys(("Compatibility", "compatibility"), "target.matching"),
    "Result": "api.result",
    "report": "render.report",
}

__all__ = [
    "Advice",
    "Argument",
    "ArgumentList",
    "Candidate",
    "Change",
    "Check",
    "CheckResult",
    "ChecksumMismatch",
    "ChosenInput",
    "CodeBytes",
    "Compatibility",
    "Coverage",
    "Culprit",
    "Definitions",
    "Descriptor",
    "DeviceResult",
    "Diagnosis",
    "DiffResult",
    "Difference",
    "DoctorProblem",
    "DoctorResult",
    "ElfInfo",
    "Error",
    "External",
    "ExternalCode",
    "ExtractResult",
    "ExtractedFile",
    "Failure",
    "Feature",
    "Filters",
    "Finding",
    "Framework",
    "Gap",
    "GateResult",
    "Gpu",
    "Image",
    "InitialRegister",
    "InputResult",
    "InvalidMetadata",
    "Io",
    "Kernel",
    "KernelResources",
    "KernelRow",
    "KernelsResult",
    "LimitExceeded",
    "Limits",
    "LintResult",
    "LoadFlaw",
    "Loading",
    "Location",
    "LsResult",
    "Malformed",
    "NamedSymbol",
    "Need",
    "Note",
    "NoteNotFound",
    "Notice",
    "OptionalPart",
    "Outcome",
    "Override",
    "Owner",
    "Package",
    "PackageVerdict",
    "Packing",
    "Part",
    "PrintfFormat",
    "Processor",
    "Release",
    "Relocation",
    "ReportResult",
    "Result",
    "Runtime",
    "Segment",
    "SetOverride",
    "Skipped",
    "SourceFrame",
    "Step",
    "SupportCell",
    "SupportRow",
    "Symbol",
    "SymbolRow",
    "SymbolsResult",
    "Target",
    "TargetPair",
    "Template",
    "Total",
    "Truncated",
    "UnmatchedKernel",
    "UnreadableFile",
    "UnrecognizedFormat",
    "Unsupported",
    "UnsupportedMetadataVersion",
    "UnsupportedTarget",
    "UsageError",
    "check",
    "compatibility",
    "diff",
    "doctor",
    "extract",
    "gate",
    "kernels",
    "lint",
    "ls",
    "parse_target",
    "read",
    "report",
    "symbols",
]

if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        if name not in __all__:
            raise AttributeError(f"module 'softgpu' has no attribute {name!r}")
        module = _LAZY_MODULES.get(name, "record_types")
        return getattr(import_module(f"softgpu.{module}"), name)

    def __dir__() -> list[str]:
        return [*__all__, "__version__"]
