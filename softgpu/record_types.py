"""The types that results hold, gathered for `softgpu` to export. Importing this loads every command."""

from softgpu.analysis.check.advice import OptionalPart, UnreadableFile
from softgpu.analysis.check.demands import Gap
from softgpu.analysis.check.override import Override
from softgpu.analysis.check.result import DeviceResult, PackageVerdict
from softgpu.analysis.check.selection import Candidate, Coverage
from softgpu.analysis.check.table import InputResult, SupportCell, SupportRow
from softgpu.analysis.compare.changes import Change
from softgpu.analysis.compare.diff import CodeBytes, Difference
from softgpu.analysis.compare.gate import Check, Failure
from softgpu.analysis.compare.sides import TargetPair
from softgpu.analysis.doctor.advice import Culprit
from softgpu.analysis.doctor.diagnosis import Diagnosis
from softgpu.analysis.doctor.frameworks import Framework
from softgpu.analysis.doctor.override import SetOverride
from softgpu.analysis.doctor.owners import Owner
from softgpu.analysis.doctor.problems import Advice, DoctorProblem
from softgpu.analysis.doctor.releases import Need, Runtime
from softgpu.analysis.doctor.verdicts import Feature
from softgpu.analysis.kernels.arguments import ArgumentList
from softgpu.analysis.kernels.occupancy import KernelResources
from softgpu.analysis.kernels.rows import Filters, KernelRow
from softgpu.analysis.kernels.symbols import SymbolRow
from softgpu.analysis.kernels.templates import Template
from softgpu.analysis.kernels.traces import UnmatchedKernel
from softgpu.analysis.lint.findings import Finding
from softgpu.analysis.sizes import Part, Total
from softgpu.api.check import CheckResult
from softgpu.api.diff import DiffResult
from softgpu.api.doctor import DoctorResult
from softgpu.api.doctor_inputs import ChosenInput
from softgpu.api.extract import ExtractedFile, ExtractResult
from softgpu.api.gate import GateResult
from softgpu.api.kernels import KernelsResult
from softgpu.api.lint import LintResult
from softgpu.api.ls import LsResult
from softgpu.api.session import Outcome
from softgpu.api.symbols import SymbolsResult
from softgpu.core.errors import Step
from softgpu.model.found import Notice, Skipped
from softgpu.model.image import ElfInfo, External, Note, Packing, Symbol
from softgpu.model.loader import Definitions, NamedSymbol, Relocation, Segment, SourceFrame
from softgpu.model.loading import LoadFlaw, Loading
from softgpu.model.package import Package
from softgpu.model.printf import PrintfFormat
from softgpu.model.registers import InitialRegister
from softgpu.model.rocm import Release
from softgpu.render.report import ReportResult
from softgpu.target.names import Gpu
from softgpu.target.processors import Processor

__all__ = [
    "Advice",
    "ArgumentList",
    "Candidate",
    "Change",
    "Check",
    "CheckResult",
    "ChosenInput",
    "CodeBytes",
    "Coverage",
    "Culprit",
    "Definitions",
    "DeviceResult",
    "Diagnosis",
    "DiffResult",
    "Difference",
    "DoctorProblem",
    "DoctorResult",
    "ElfInfo",
    "External",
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
    "InitialRegister",
    "InputResult",
    "KernelResources",
    "KernelRow",
    "KernelsResult",
    "LintResult",
    "LoadFlaw",
    "Loading",
    "LsResult",
    "NamedSymbol",
    "Need",
    "Note",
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
    "TargetPair",
    "Template",
    "Total",
    "UnmatchedKernel",
    "UnreadableFile",
]
