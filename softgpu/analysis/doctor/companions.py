"""The files that a library on disk opens by their place beside it, which are read with it."""

import os
from collections.abc import Iterator

from softgpu.analysis.check.tensile.libraries import LIBRARIES as TENSILE_LIBRARIES
from softgpu.analysis.doctor.loader import Disk
from softgpu.analysis.doctor.process import Process


def companions_of(process: Process) -> Iterator[str]:
    """The paths of Tensile folders, of folders of kpack archives, and of the file that has ROCm's version."""
    disk = process.context.disk
    for location in process.loaded:
        host, library = process.hosts[location], process.library_name(location)
        if location.path or not (library or host.has_offload_sections):
            continue
        if not (real_path := disk.real_path(location.file)):
            continue
        folder = os.path.dirname(real_path)
        if library in TENSILE_LIBRARIES:
            yield from _tensile_folder(library, folder, disk)
        if host.has_offload_sections:
            archives = (os.path.join(parent, ".kpack") for parent in (folder, os.path.dirname(folder)))
            yield from filter(disk.names_in, archives)
        if library and disk.real_path(version := os.path.join(os.path.dirname(folder), ".info", "version")):
            yield version


def _tensile_folder(library: str, folder: str, disk: Disk) -> list[str]:
    """The first that has anything. Debian's has a version in its path, as in rocblas/5.1.0/library."""
    versions = [name for name in disk.names_in(os.path.join(folder, library)) if name[0].isdigit()]
    places = [*TENSILE_LIBRARIES[library].search_paths, *(f"{library}/{each}/library" for each in versions)]
    paths = (os.path.normpath(os.path.join(folder, place)) for place in places)
    return [path for path in paths if disk.names_in(path)][:1]
