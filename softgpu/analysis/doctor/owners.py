"""Whose a file is, as a user knows it: a package, one of ROCm's libraries, a framework or just a file."""

from typing import NamedTuple

from softgpu.analysis.doctor.frameworks import PYTORCH, Framework, framework_of, is_pytorch_library
from softgpu.analysis.doctor.problems import Advice, Shell
from softgpu.analysis.doctor.process import Process
from softgpu.core.errors import Location
from softgpu.model.package import Package
from softgpu.model.rocm import BY_NAME
from softgpu.model.tree_path import file_name


class Owner(NamedTuple):
    """What a user would reinstall or rebuild to change a file."""

    title: str
    package: Package | None = None
    framework: Framework | None = None
    # Set for one of ROCm's libraries that no framework brings, as in `rocblas`.
    library: str | None = None
    is_pytorch_extension: bool = False


def owner_of(location: Location, process: Process, package: Package | None = None) -> Owner:
    """`package` is for a location that no package lists, such as a folder."""
    software = process.software
    package = software.package_of(location) or package
    framework = framework_of(package, software.parts_of(location))
    library = software.kernel_library(location) or process.library_name(location)
    if library and not framework:
        installation = software.installation_of(location)
        place = package or (installation.path if installation else None)
        title = f"{BY_NAME[library].title} in {place}" if place else BY_NAME[library].title
        return Owner(title, package, library=library)
    host = process.hosts.get(location)
    links_pytorch = host is not None and any(map(is_pytorch_library, host.needed))
    return Owner(
        title=str(package) if package else framework.title if framework else file_name(location),
        package=package,
        framework=framework,
        is_pytorch_extension=links_pytorch and framework is not PYTORCH,
    )


def rebuilding(owner: Owner, processor: str, shell: Shell) -> Advice | None:
    """How to build it on this machine, where that is known."""
    command = owner.framework.build if owner.framework else None
    if command is None and owner.is_pytorch_extension:
        # torch.utils.cpp_extension reads the variable.
        command = "PYTORCH_ROCM_ARCH={gpu} {pip} --force-reinstall --no-deps --no-build-isolation ."
    if command is None or (shell.is_windows and not command.startswith("cmake")):
        return None
    return Advice(
        f"build {owner.title} for {processor}, in its source folder", shell.filled(command, processor)
    )
