"""`check`'s verdicts on the code that one process loads, and the features that it may do without."""

from functools import cached_property, partial
from typing import NamedTuple

from softgpu.analysis.check.advice import optional_library, optional_library_named
from softgpu.analysis.check.result import DeviceResult, Verdicts
from softgpu.analysis.doctor.frameworks import PYTORCH_NEEDS_HIPBLASLT, is_pytorch_library
from softgpu.analysis.doctor.process import Process
from softgpu.analysis.doctor.unloaded import NOT_LINKED, Unloaded
from softgpu.core.errors import Location
from softgpu.model.package import Package
from softgpu.model.rocm import library_name
from softgpu.model.tree_path import file_name
from softgpu.target.identity import Target

_OPTIONAL = "programs may do without it"
_HIPBLASLT = "hipblaslt"


class Feature(NamedTuple):
    """A library with no code for the GPU, which the software may not need."""

    library: str
    why: str
    package: str | None
    locations: list[Location]


class ProcessVerdicts:
    """Answers for any number of GPUs."""

    def __init__(self, process: Process) -> None:
        self.process, self._software = process, process.software
        self.why_unloaded = Unloaded(process).reason
        inventory = self._software.inventory
        # `check` demands code of each package that is named. Here one of pure Python is no fault.
        self._mere_packages = {
            package.location for package in inventory.packages
        } - inventory.unreadable.keys()
        self._loaded = Verdicts(inventory, only=self._is_loaded)

    def _is_loaded(self, file: Location) -> bool:
        return file not in self._mere_packages and self.why_unloaded(file) is None

    @cached_property
    def _others(self) -> Verdicts:
        """What is not loaded, with the archives that hold its code."""
        inventory = self._software.inventory
        return Verdicts(
            inventory, only=lambda file: bool(self.why_unloaded(file)) or file_name(file).endswith(".kpack")
        )

    def check(self, device: Target) -> DeviceResult:
        """An optional library counts if it is all the code that there is."""
        result = self._loaded.check(device, partial(self._is_optional, self._indispensable(device)))
        if result.verdict == "no_device_code" and result.excused:
            return self._loaded.check(device)
        return result

    def _is_optional(self, indispensable: set[str], location: Location) -> bool:
        library = optional_library(location)
        return (
            library is not None
            and library.lower() not in indispensable
            and not self._software.is_named(location)
        )

    def _indispensable(self, device: Target) -> set[str]:
        """The libraries that count here, although other programs have a way around them."""
        needed = set(self.process.context.blamed_libraries)
        if self._pytorch_needs_hipblaslt(device) or self._is_hipblaslt_alone:
            needed.add(_HIPBLASLT)
        return needed

    def _pytorch_needs_hipblaslt(self, device: Target) -> bool:
        since, runtime = PYTORCH_NEEDS_HIPBLASLT.get(device.processor), self.process.runtime
        if since is None or (runtime and runtime.release < since):
            return False
        users = (link.needer for link in self.process.links if library_name(link.name) == _HIPBLASLT)
        return any(is_pytorch_library(file_name(user)) for user in users)

    @cached_property
    def _is_hipblaslt_alone(self) -> bool:
        """Whether a program that was named links it, and has no rocBLAS to fall back on."""
        for root, load in self.process.loads.items():
            if self.process.hosts[root].is_program and self._software.is_named(root):
                libraries = {library_name(link.name) for link in load.links}
                if _HIPBLASLT in libraries and "rocblas" not in libraries:
                    return True
        return False

    def counts(self, file: Location, device: Target) -> bool:
        """Whether a fault in this file is a fault of the process."""
        if self.why_unloaded(file):
            return False
        optional = filter(None, map(optional_library_named, self._software.parts_of(file)))
        return self._software.is_named(file) or {each.lower() for each in optional} <= self._indispensable(
            device
        )

    def unavailable(self, result: DeviceResult) -> list[Feature]:
        """The optional libraries that lack the device, and then those that are not loaded."""
        others = self._others.check(result.device, self._is_unloaded_part)
        features: dict[tuple[str, str, str | None], list[Location]] = {}
        owners: dict[Location | None, Package | None] = {
            each.location: each.package for each in (*result.packages, *others.packages)
        }
        optional = [(gap, _OPTIONAL) for gap in result.excused]
        unloaded = [(gap, self.why_unloaded(gap.location) or NOT_LINKED) for gap in others.excused]
        for gap, why in optional + unloaded:
            place = gap.excused_with or gap.location
            library = self._software.kernel_library(place) or self.process.library_name(place)
            package = owners.get(gap.owner)
            key = (
                optional_library(place) or library or file_name(place),
                why,
                str(package) if package else None,
            )
            features.setdefault(key, []).append(gap.location)
        return [
            Feature(library, why, package, places) for (library, why, package), places in features.items()
        ]

    def _is_unloaded_part(self, location: Location) -> bool:
        """A whole file or a library's folder of kernels, each of which is told by itself."""
        if file_name(location).endswith(".kpack"):
            return False
        return location in self._files or self._software.kernel_library(location) is not None

    @cached_property
    def _files(self) -> set[Location]:
        """With the static libraries whose members they are."""
        files = self._software.inventory.files
        return {*files, *(Location(file.file) for file in files if file.file.endswith((".a", ".lib")))}
