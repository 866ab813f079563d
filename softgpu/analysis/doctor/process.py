"""What a process would load of the software that was read: its roots, their libraries and their kernels."""

import os
import re
from collections.abc import Collection, Iterator, Sequence
from functools import cache
from itertools import filterfalse
from typing import NamedTuple

from softgpu.analysis.doctor.frameworks import is_pytorch_library
from softgpu.analysis.doctor.loader import Disk, Link, Load, Loader
from softgpu.analysis.doctor.per_release import Builds, opened_build, per_release_builds
from softgpu.analysis.doctor.releases import Runtime, runtime_in, unlinked_runtime
from softgpu.analysis.doctor.software import FoundSoftware
from softgpu.analysis.doctor.stand_ins import StandIns
from softgpu.core.errors import Location
from softgpu.model.environment import RocmInstallation
from softgpu.model.rocm import HIP_RUNTIME, LIBRARIES, Release, is_library_part, rocm_library
from softgpu.model.tree_path import Parts, file_name

_EXTENSION_MODULE = re.compile(r".*(\.cpython-[^.]*\.so|\.abi3\.so|\.pyd)")


class Context(NamedTuple):
    """What decides the process, besides the files that were read."""

    disk: Disk
    # The machine's own ROCm, whether or not it was read.
    rocm: RocmInstallation | None
    # From --rocm.
    release: Release | None
    # The libraries that a log shows to be loaded, as in `rocblas`.
    blamed_libraries: Collection[str]


class Process:
    """Each root is resolved as the first thing that its process opens, since any may be imported alone.

    Of a package's builds for several ROCm releases, that for the runtime is loaded. Where the runtime's
    release is unknown, it is that for `assumed_release`, and with none assumed, all are.
    """

    def __init__(
        self, software: FoundSoftware, context: Context, assumed_release: Release | None = None
    ) -> None:
        self.software, self.context = software, context
        self._loader = Loader(software.hosts, software.inventory.tree, context.disk)
        # Those that were read, and those that the loader has met on the disk.
        self.hosts = self._loader.hosts
        rocm_folders = context.rocm.library_folders if context.rocm else ()
        self._stand_ins = StandIns(software, self._loader, rocm_folders)
        # The load of each root, by that root.
        self.loads: dict[Location, Load] = {}
        self.links: dict[Link, None] = {}
        # Each file that is loaded, with the HIP runtime of the first process that has it.
        self.loaded: dict[Location, Location | None] = {}
        self._pytorch_in = cache(self._load_pytorch)
        self._copies: dict[str, list[Location]] = {}

        present = [location for location in software.hosts if not software.is_leftover(location)]
        self._offer(present)
        # Someone who names nothing but ROCm asks about ROCm.
        self.is_about_rocm = not (software.has_environment or self._has_own_software(present))
        roots = list(filter(self._is_root, present))
        build_sets = per_release_builds(filterfalse(software.is_named, roots), software.parts_of)
        self.release_builds = {build for builds in build_sets for build in builds.values()}

        self._load_all([root for root in roots if root not in self.release_builds])
        for root in filter(software.is_named, roots):
            self._load_plug_ins(root)
        self._load_all(list(self._stand_ins.rivals))
        for library in sorted(context.blamed_libraries):
            self._load_by_name(library)
        runtime = self._main_runtime()
        # The releases that there are builds for, if the runtime does not tell which is opened.
        self.open_releases = [] if runtime else sorted(set().union(*build_sets))
        self._load_builds(build_sets, runtime.release if runtime else assumed_release)
        self.runtime = self._main_runtime()
        self.rocm_links = [link for link in self.links if rocm_library(link.name.rpartition("/")[2])]

    def _offer(self, libraries: Sequence[Location]) -> None:
        self._stand_ins.offer(libraries)
        for location in libraries:
            if (library := self.software.library_of(location)) and not is_library_part(file_name(location)):
                self._copies.setdefault(library.name, []).append(location)

    def _has_own_software(self, hosts: Sequence[Location]) -> bool:
        """Whether anything that is not ROCm's has device code or links ROCm."""
        software = self.software
        for file in software.inventory.files:
            is_rocms = software.is_rocm(file) or software.kernel_library(file)
            if not is_rocms and not software.is_leftover(file):
                return True
        return any(self.links_rocm(location) and not software.is_rocm(location) for location in hosts)

    def _is_root(self, location: Location) -> bool:
        """A file that was read only because the loader finds it is loaded when that finds it again."""
        if location in self.software.followed:
            return False
        return self.is_about_rocm or self.software.is_named(location) or not self.software.is_rocm(location)

    def links_rocm(self, location: Location) -> bool:
        return any(map(rocm_library, self.hosts[location].needed))

    def _load_all(self, roots: Sequence[Location]) -> None:
        """A library that another root needs is loaded as that root finds it, and not by itself."""
        needed = {name.lower() for root in roots for name in self.hosts[root].needed}

        def is_needed(root: Location) -> bool:
            return not needed.isdisjoint((file_name(root).lower(), (self.hosts[root].soname or "").lower()))

        for root in sorted(roots, key=is_needed):
            if root not in self.loaded:
                self._load(root)

    def _load(self, root: Location) -> None:
        load = self._loader.load([root], self._stand_ins.choose)
        pytorch = next((file for file in load.files if is_pytorch_library(file_name(file))), None)
        if pytorch and self._is_imported(root):
            # `import torch` comes first, and what it has loaded is used again.
            before = self._pytorch_in(self.software.parts_of(pytorch)[:-1], pytorch)
            load = self._loader.load([root], self._stand_ins.choose, after=before)
        self._record(root, load)

    def _is_imported(self, root: Location) -> bool:
        if self.hosts[root].is_program:
            return False
        if self.software.is_in_environment(root) or _EXTENSION_MODULE.fullmatch(file_name(root)):
            return True
        package = self.software.package_of(root)
        return package is not None and package.kind == "wheel"

    def _load_pytorch(self, folder: Parts, first: Location) -> Load:
        libraries = [location for location in self.hosts if is_pytorch_library(file_name(location))]
        beside = [location for location in libraries if self.software.parts_of(location)[:-1] == folder]
        load = self._loader.load(beside, self._stand_ins.choose)
        self._record(first, load)
        return load

    def _record(self, root: Location, load: Load) -> None:
        self.loads[root] = load
        self.links.update(dict.fromkeys(load.links))
        hip = next((file for file in load.files if self.library_name(file) == HIP_RUNTIME), None)
        for location in load.files:
            self.loaded[location] = self.loaded.get(location) or hip

    def library_name(self, location: Location) -> str | None:
        """Which of ROCm's libraries a host is, as in `rocblas`."""
        soname = self.hosts[location].soname if location in self.hosts else None
        library = rocm_library(file_name(location)) or rocm_library(soname or "")
        return library.name if library else None

    def _load_plug_ins(self, program: Location) -> None:
        """A program such as ollama has no device code, and opens the libraries that do by their place."""
        folder = self._loader.folder_of(program)
        if not self.hosts[program].is_program or folder is None:
            return
        if any(map(self._has_device_code, self.loads.get(program, Load()).files)):
            return
        disk = self.context.disk
        name = os.path.basename(disk.real_path(program.file) or program.file).removesuffix(".exe")
        paths = disk.libraries_in(folder, with_subfolders=False)
        # On Windows, lib lies beside the program.
        for prefix in (os.path.dirname(folder), folder):
            paths += disk.libraries_in(os.path.join(prefix, "lib", name), with_subfolders=True)
        found = dict.fromkeys(filter(None, map(self._loader.at_path, paths)))
        plug_ins = [location for location in found if self._loader.is_compatible(program, location)]
        self._offer([location for location in plug_ins if location not in self.software.hosts])
        self._load_all([location for location in plug_ins if not self.library_name(location)])

    def _has_device_code(self, location: Location) -> bool:
        return self.hosts[location].has_offload_sections or location in self.software.inventory.files

    def _load_by_name(self, library: str) -> None:
        """For a library that nothing links, as when TensorFlow opens rocBLAS."""
        copies = self._copies.get(library, [])
        if copies and not any(copy in self.loaded for copy in copies):
            self._load(next(filter(self.software.is_installed_rocm, copies), copies[0]))

    def _load_builds(self, build_sets: Sequence[Builds], release: Release | None) -> None:
        for builds in build_sets:
            self._load_all([opened_build(builds, release)] if release else list(builds.values()))

    def _main_runtime(self) -> Runtime | None:
        """The ROCm of the HIP that is loaded. Of several, it is PyTorch's, which a program imports first."""
        users = [location for location, hip in self.loaded.items() if hip]
        if not users:
            return self.runtime_of(None)
        user = next((location for location in users if is_pytorch_library(file_name(location))), users[0])
        return self.runtime_of(self.loaded[user])

    def runtime_of(self, hip: Location | None) -> Runtime | None:
        if self.context.release:
            return Runtime(self.context.release, "from --rocm")
        if hip:
            return runtime_in(hip, self.software)
        return unlinked_runtime(self._copies.get(HIP_RUNTIME, []), self.software, self.context.rocm)

    def copies_of(self, library: str) -> list[Location]:
        return self._copies.get(library, [])

    def unread(self) -> Iterator[Location]:
        """The loaded libraries that may matter and were not among the inputs."""
        for location in self.loaded:
            if location in self.software.hosts:
                continue
            host = self.hosts[location]
            if library := self.library_name(location):
                if library in LIBRARIES or host.is_damaged:
                    yield location
            elif host.has_offload_sections or host.is_damaged or self.links_rocm(location):
                yield location
