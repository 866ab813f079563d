"""The answer for one device: the verdict, who is at fault, and what would mend it."""

from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

from softgpu.analysis.check import advice
from softgpu.analysis.check.advice import OptionalPart, UnreadableFile
from softgpu.analysis.check.demands import Gap, Verdict
from softgpu.analysis.check.features import Answer, best_answer
from softgpu.analysis.check.inventory import Inventory
from softgpu.analysis.check.layout import FileChoice, Layout
from softgpu.analysis.check.override import Override, override_for, twins_of
from softgpu.analysis.check.requirements import requirements
from softgpu.analysis.check.rules import Excuse, IndexedLayout, Judgement, judge
from softgpu.analysis.check.selection import Candidate, Coverage
from softgpu.core.brief import brief_repr
from softgpu.core.errors import Location
from softgpu.model.found import Notice
from softgpu.model.package import Package
from softgpu.target.identity import FEATURES, Target
from softgpu.target.matching import MATCHES


class PackageVerdict(NamedTuple):
    """A package by itself. Files that belong to none count under the input that they were found in."""

    name: str
    version: str | None
    location: Location
    package: Package | None
    verdict: Verdict
    # What it contributes to the device's verdict. One that fails has none where an alternative serves.
    gaps: tuple[Gap, ...]

    @property
    def is_served(self) -> bool:
        return self.verdict in MATCHES

    @property
    def is_required(self) -> bool:
        return self.is_served or bool(self.gaps)

    def __repr__(self) -> str:
        return brief_repr(self)


class DeviceResult(NamedTuple):
    """Whether the inputs have code for one device."""

    device: Target
    verdict: Verdict
    # The feature settings that the verdict rests on, such as "needs xnack-".
    conditions: list[str]
    # Those at fault come first.
    packages: list[PackageVerdict]
    # What stands between the device and a yes, and what would if the caller had not excused it.
    gaps: list[Gap]
    excused: list[Gap]
    # The images that the device would load.
    chosen: list[Candidate]
    # Every bundle and loose object, whether or not the verdict counts it.
    coverages: list[Coverage]
    uses_kpack: bool
    # What the runtime must support to load the chosen images, such as "code object V6".
    requires: list[str]
    # The value of the compiler's --offload-arch that would add what is lacking, such as "gfx942".
    offload_arch: str | None
    # A value of HSA_OVERRIDE_GFX_VERSION under which everything would be covered.
    override: Override | None
    # Libraries that a program may do without, such as hipBLASLt, if they are all that stands before a yes.
    optional: list[OptionalPart]
    # What is worth knowing, and does not change the verdict.
    remarks: list[Notice]
    # The files that could not be read, if they are all that leaves the verdict unknown.
    unreadable: Sequence[UnreadableFile] = ()

    @property
    def is_yes(self) -> bool:
        return self.verdict in MATCHES

    def __repr__(self) -> str:
        return brief_repr(self)


class Verdicts:
    """Answers for any number of devices, once the inventory is complete.

    With `only`, the other files and their damage count as if they had never been read.
    """

    def __init__(self, inventory: Inventory, only: FileChoice | None = None) -> None:
        self._inventory = inventory
        self._is_included = only or (lambda location: True)
        self._indexed = IndexedLayout(Layout(inventory, only))
        targets = [target for target in inventory.targets if target]
        self._processors = {target.processor for target in targets}
        self._processors_with_features = {target.processor for target in targets if target.stated}
        paths = (str(file.path) for file in self._indexed.layout.files)
        self._paths_name_features = any(name in path for path in paths for name in FEATURES)

    def check(self, device: Target, excuse: Excuse | None = None) -> DeviceResult:
        """What `excuse` accepts counts neither in the verdicts nor against the override."""
        answer = self._answer(device, excuse)
        judgement, assessment = answer.judgement, answer.judgement.assessment
        is_no = answer.verdict in ("partial", "missing")
        return DeviceResult(
            device=device,
            verdict=answer.verdict,
            conditions=answer.conditions,
            packages=_packages(judgement),
            gaps=list(assessment.gaps),
            excused=list(assessment.excused),
            chosen=[coverage.chosen for coverage in assessment.chosen if coverage.chosen],
            coverages=_coverages(judgement),
            uses_kpack=any(lookup.is_found for file in judgement.files for lookup in file.kpack_lookups),
            requires=_requirements(judgement, device),
            offload_arch=advice.offload_arch(device, assessment.gaps),
            override=self._override(device, excuse) if is_no else None,
            optional=self._optional(device, assessment.gaps) if is_no and excuse is None else [],
            remarks=self._remarks(answer, device),
            unreadable=self._unreadable(device, excuse) if answer.verdict == "unknown" else (),
        )

    def _override(self, device: Target, excuse: Excuse | None) -> Override | None:
        """The variable holds for the whole process, so it is advised only if everything is then covered."""
        for twin in twins_of(device):
            if twin.processor in self._processors and self._answer(twin, excuse).verdict in MATCHES:
                return override_for(twin.processor)
        return None

    def _answer(self, device: Target, excuse: Excuse | None) -> Answer:
        return best_answer(
            device, self._open_features(device), lambda each: judge(self._indexed, each, excuse)
        )

    def _open_features(self, device: Target) -> list[str]:
        """Those that the device leaves open. There are none to try unless some code or path states one."""
        family = device.profile.generic if device.profile else None
        if self._paths_name_features or self._processors_with_features & {device.processor, family}:
            return [name for name in FEATURES if getattr(device, name) == "any"]
        return []

    def _optional(self, device: Target, gaps: Sequence[Gap]) -> list[OptionalPart]:
        for gap in gaps:
            if not any(map(advice.optional_library_named, self._inventory.tree.path_of(gap.location).parts)):
                return []
        answer = self._answer(device, lambda location: advice.optional_library(location) is not None)
        return advice.optional_parts(answer.judgement) if answer.verdict in MATCHES else []

    def _unreadable(self, device: Target, excuse: Excuse | None) -> list[UnreadableFile]:
        """The unreadable files, if excluding them would settle the verdict and leave some code."""
        files = [location for location in self._inventory.unreadable if self._is_included(location)]
        if not files:
            return []
        verdict_without_them = self._without_unreadable._answer(device, excuse).verdict
        if verdict_without_them in ("unknown", "no_device_code"):
            return []
        return [advice.unreadable_file(location) for location in files]

    @cached_property
    def _without_unreadable(self) -> "Verdicts":
        def is_left(file: Location) -> bool:
            around = (Location(file.file, file.path[:depth]) for depth in range(len(file.path) + 1))
            return self._is_included(file) and not any(each in self._inventory.unreadable for each in around)

        return Verdicts(self._inventory, only=is_left)

    def _remarks(self, answer: Answer, device: Target) -> list[Notice]:
        remarks = []
        for file in answer.judgement.files:
            for extra in file.extras:
                message = (
                    f"it also holds objects as data, for {', '.join(extra.has)} and not for {device.selector}"
                )
                remarks.append(Notice(extra.location, message))
        if answer.verdict == "no_device_code":
            # `ls` lists these objects, so the verdict needs explaining.
            message = "its objects are the runtime's own, for its image copies, and do not count"
            runtimes = (
                location for location in self._inventory.files if location in self._inventory.runtimes
            )
            remarks += [Notice(location, message) for location in runtimes if self._is_included(location)]
        return remarks


def _packages(judgement: Judgement) -> list[PackageVerdict]:
    """Those at fault come first."""
    gaps: dict[Location | None, list[Gap]] = {}
    for gap in judgement.assessment.gaps:
        gaps.setdefault(gap.owner, []).append(gap)
    packages = []
    for unit, judged in judgement.units.items():
        if not judged.own_assessment.demands_anything:
            continue
        package = PackageVerdict(
            name=(unit.package and unit.package.name) or str(unit.location),
            version=unit.package.version if unit.package else None,
            location=unit.location,
            package=unit.package,
            # With no verdict, all that it demands is unmet and excused.
            verdict=judged.own_assessment.verdict if judged.own_assessment.worst is not None else "missing",
            gaps=tuple(gaps.get(unit.location, ())),
        )
        packages.append(package)
    return sorted(packages, key=lambda package: not package.gaps)


def _coverages(judgement: Judgement) -> list[Coverage]:
    """What hosts register, and then the loose code."""
    counted = {coverage.location for coverage in judgement.assessment.chosen}
    counted.update(coverage.location for gap in judgement.assessment.gaps for coverage in gap.coverages)
    coverages = [
        coverage._replace(is_required=coverage.location in counted)
        for file in judgement.files
        for coverage in file.registered
    ]
    for unit in judgement.units.values():
        coverages += [coverage for file in unit.files for coverage in file.loose]
        coverages += unit.spare
    return coverages


def _requirements(judgement: Judgement, device: Target) -> list[str]:
    """What the runtime must support to find and load the chosen images."""
    needs = list(requirements([each for each in judgement.assessment.chosen if each.chosen], device))
    lookups = [lookup for file in judgement.files for lookup in file.kpack_lookups]
    if any(lookup.is_found for lookup in lookups):
        needs.append("kpack archives")
    if any(lookup.falls_through for lookup in lookups):
        needs.append("a kpack search past an archive that lacks the key (after ROCm 7.14)")
    if any(unit.opens_xnack_subfolder for unit in judgement.units.values()):
        needs.append("a Tensile subfolder for an xnack setting (after rocBLAS 7.2)")
    return needs
