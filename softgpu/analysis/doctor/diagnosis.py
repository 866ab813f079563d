"""What `doctor` makes of the verdicts: what counts, what the runtime would do, and what the user can."""

import re
from collections.abc import Mapping, Sequence
from functools import lru_cache
from typing import Literal, NamedTuple

from softgpu.analysis.check.inventory import Inventory
from softgpu.analysis.check.override import are_twins
from softgpu.analysis.check.paths import parts_of
from softgpu.analysis.check.result import DeviceResult, Verdicts, optional_library
from softgpu.analysis.doctor.linkage import Linkage, library_of, path_of
from softgpu.analysis.doctor.releases import Need, newest_need
from softgpu.analysis.lint.findings import Finding
from softgpu.core.errors import Location
from softgpu.model.package import Package
from softgpu.model.rocm import Release, parse_release
from softgpu.target.identity import Target, parse_target, with_features
from softgpu.target.names import Gpu, processor_of_version
from softgpu.target.processors import PROCESSORS

OVERRIDE_VARIABLE = "HSA_OVERRIDE_GFX_VERSION"
_BUILD_INPUTS = (".a", ".lib", ".o", ".obj", ".bc")
# The packages whose version is that of the ROCm that they hold: TheRock's, conda-forge's and Debian's.
_RUNTIME_PACKAGES = re.compile(r"rocm[-_]sdk[-_]core|hip-runtime-amd|libamdhip64-[0-9]+")

Effect = Literal["cures", "harmless", "risky", "breaks", "invalid"]


class SetOverride(NamedTuple):
    """HSA_OVERRIDE_GFX_VERSION as it is set. `claimed` is what the runtime then takes the GPU for."""

    setting: str
    claimed: Target | None
    effect: Effect = "invalid"


class Feature(NamedTuple):
    """A library with no code for the GPU, which the software may not need."""

    library: str
    why: str
    package: str | None
    locations: list[Location]


class Runtime(NamedTuple):
    release: Release
    origin: str


class Diagnosis(NamedTuple):
    gpu: Gpu
    result: DeviceResult
    unavailable: list[Feature]
    findings: list[Finding]
    need: Need | None
    is_too_old: bool
    override: SetOverride | None

    @property
    def is_yes(self) -> bool:
        # A GPU that the user names may be another machine's, where the variable is not set.
        is_broken = (
            self.override and self.gpu.node is not None and self.override.effect in ("breaks", "invalid")
        )
        return self.result.is_yes and not (self.findings or self.is_too_old or is_broken)


def set_override(gpu: Gpu, environment: Mapping[str, str]) -> SetOverride | None:
    """As libhsakmt's topology.c reads it, for which even an empty value is an error."""
    name = next((n for n in (f"{OVERRIDE_VARIABLE}_{gpu.node}", OVERRIDE_VARIABLE) if n in environment), None)
    if name is None:
        return None
    numbers = re.fullmatch(r"\s*([0-9]{1,3})\.([0-9]{1,3})\.([0-9]{1,3})", environment[name])
    processor = processor_of_version(*map(int, numbers.groups())) if numbers else None
    setting = f"{name}={environment[name][:40]}"
    if processor is None or processor not in PROCESSORS:
        return SetOverride(setting, None)
    if processor == gpu.target.processor:
        return SetOverride(setting, gpu.target)
    shared = (name for name in gpu.target.stated if name in PROCESSORS[processor].features)
    return SetOverride(
        setting, with_features(parse_target(processor), {n: getattr(gpu.target, n) for n in shared})
    )


def bundled_runtime(package: Package | None) -> Runtime | None:
    """The ROCm in a package that brings its own HIP runtime, if its version tells: PyTorch has `+rocm6.4`."""
    if not (package and package.name and package.version):
        return None
    is_rocm = _RUNTIME_PACKAGES.fullmatch(package.name.lower())
    found = re.search(r"^([0-9]+\.[0-9]+)" if is_rocm else r"\+.*rocm([0-9]+\.[0-9]+)", package.version)
    release = parse_release(found[1]) if found else None
    return release and Runtime(release, f"in {package}")


@lru_cache(maxsize=1024)
def _is_optional(name: str) -> bool:
    return optional_library(Location(name)) is not None


class Doctor:
    """`findings` has the lint errors of each image. `was_named` says that the user chose the inputs."""

    def __init__(
        self,
        inventory: Inventory,
        linkage: Linkage,
        findings: Mapping[Location, Sequence[Finding]],
        runtime: Runtime | None,
        was_named: bool,
    ) -> None:
        self._inventory, self._linkage, self._findings = inventory, linkage, findings
        self._verdicts, self._runtime, self._was_named = Verdicts(inventory), runtime, was_named
        self._files_on_disk = {Location(location.file) for location in inventory.files}
        # Whether anything but ROCm itself has device code or links ROCm.
        self.has_software = linkage.links_rocm or not all(map(linkage.is_rocm, inventory.files))

    def _why_apart(self, location: Location) -> str | None:
        if self._was_named and not location.path and location.file in self._inventory.inputs:
            return None
        is_file = location in self._inventory.files or location in self._files_on_disk
        # Someone who names nothing but ROCm asks about ROCm.
        if (is_file or library_of(location)) and (self.has_software or not self._was_named):
            if self._linkage.is_unlinked(location):
                return "nothing links it"
            if is_file and path_of(location).endswith(_BUILD_INPUTS) and self._is_installed(location):
                return "only a build uses it"
        return "programs may do without it" if optional_library(location) else None

    def _is_installed(self, location: Location) -> bool:
        package = self._inventory.packages.of(location)
        return not self._was_named or bool(package and package.is_installed)

    def _check(self, device: Target) -> tuple[DeviceResult, bool]:
        """Also whether anything was set apart. If that would leave nothing of what was named, nothing is.

        Likewise, an optional library counts if it is all the code that the packages have.
        """
        result = self._verdicts.check(device, lambda location: self._why_apart(location) is not None)
        if result.verdict != "no_device_code" or not result.excused:
            return result, True
        if self._was_named:
            return self._verdicts.check(device), False
        return self._verdicts.check(device, self._is_apart_among_nothing), True

    def _is_apart_among_nothing(self, location: Location) -> bool:
        is_packages_own = optional_library(location) and not self._linkage.is_rocm(location)
        return not is_packages_own and self._why_apart(location) is not None

    def counts(self, file: Location) -> bool:
        is_optional = any(map(_is_optional, parts_of(file)))
        return not (is_optional or self._why_apart(file) or self._why_apart(Location(file.file)))

    def diagnose(self, gpu: Gpu, override: SetOverride | None) -> Diagnosis:
        result, sets_apart = self._check(gpu.target)
        if override and override.claimed:
            claimed, _ = self._check(override.claimed)
            override = override._replace(effect=_effect(result, claimed))
            if override.effect == "cures" and gpu.node is not None:
                result = claimed
        files = {image.location.whole_file for image in result.chosen}
        counted = set(filter(self.counts, files)) if sets_apart else files
        chosen = [image for image in result.chosen if image.location.whole_file in counted]
        findings = [finding for image in chosen for finding in self._findings.get(image.location, ())]
        need = newest_need(chosen, result.uses_kpack)
        is_too_old = bool(need and self._runtime and self._runtime.release < need.release)
        # A package that holds nothing but what is set apart is listed there alone.
        apart = {gap.owner for gap in result.excused}
        shown = result._replace(
            packages=[p for p in result.packages if p.is_required or p.location not in apart]
        )
        return Diagnosis(gpu, shown, self._unavailable(result), findings, need, is_too_old, override)

    def _unavailable(self, result: DeviceResult) -> list[Feature]:
        owners = {package.location: package.package for package in result.packages}
        features: dict[tuple[str, str, str | None], list[Location]] = {}
        for gap in result.excused:
            place, owner = gap.excused_with or gap.location, owners.get(gap.owner) if gap.owner else None
            library = optional_library(place) or library_of(place) or parts_of(place)[-1]
            key = library, self._why_apart(place) or "", str(owner) if owner else None
            features.setdefault(key, []).append(gap.location)
        return [Feature(*key, locations) for key, locations in features.items()]


def _effect(real: DeviceResult, claimed: DeviceResult) -> Effect:
    is_twin = are_twins(real.device.processor, claimed.device.processor)
    if not claimed.is_yes and claimed.verdict != "unknown" and real.is_yes:
        return "breaks"
    if not is_twin:
        return "risky"
    return "cures" if claimed.is_yes and not real.is_yes else "harmless"
