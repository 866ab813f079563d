"""The ROCm libraries that a process cannot find: absent, of another version, or off the loader's path."""

import os
from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cache
from typing import NamedTuple

from softgpu.analysis.doctor.gpus import Evidence
from softgpu.analysis.doctor.loader import Link
from softgpu.analysis.doctor.owners import Owner, owner_of, rebuilding
from softgpu.analysis.doctor.package_problems import installing
from softgpu.analysis.doctor.problems import Advice, DoctorProblem, Shell
from softgpu.analysis.doctor.process import Process
from softgpu.core.words import listed
from softgpu.model.host import DEFAULT_LIBRARY_FOLDERS
from softgpu.model.rocm import (
    HIP_RUNTIME,
    library_name,
    major_version,
    rocm_library,
)
from softgpu.model.tree_path import file_name

_NAMES_SHOWN = 12
_SYSTEM_FOLDERS = tuple(folder for folder in DEFAULT_LIBRARY_FOLDERS if folder.startswith("/usr"))


class _Lack(NamedTuple):
    """What the libraries that one owner cannot find have in common."""

    owner: Owner
    has_other_version: bool
    fails: bool


def _each_once(names: Iterable[str]) -> str:
    return listed(list(dict.fromkeys(names)), _NAMES_SHOWN)


class LibraryProblems:
    """What is not found is really absent if the GPU is this machine's, or if a log says so."""

    def __init__(self, process: Process, evidence: Evidence, shell: Shell) -> None:
        self._process, self._software = process, process.software
        self._is_this_machine, self._shell = evidence.is_this_machine, shell
        self._missed_in_log = evidence.log.absent_libraries if evidence.log else ()
        self._names_read = cache(self._find_names_read)
        self._has_read_rocm = self._has_read_installation()

    def all(self, processor: str) -> list[DoctorProblem]:
        """`processor` is the one that a rebuild would be for."""
        return [*self._absent(processor), *self._off_path(), *self._borrowed()]

    def _has_read_installation(self) -> bool:
        """A whole one, which has a version or HIP. A few of ROCm's packages, named as files, are none."""
        software = self._software
        if any(installation.release for installation in software.installations.values()):
            return True
        for hip in self._process.copies_of(HIP_RUNTIME):
            package, folder = software.package_of(hip), "/".join(software.parts_of(hip)[:-1])
            is_unpacked = package is None or package.is_installed
            if is_unpacked and (software.is_installed_rocm(hip) or f"/{folder}".endswith(_SYSTEM_FOLDERS)):
                return True
        return False

    def _versions_read(self, link: Link) -> list[str]:
        """The names of the library's other major versions, among what was read."""
        name, is_windows = link.name.rpartition("/")[2], self._process.hosts[link.needer].is_windows
        return self._of_other_version(name, self._names_read(library_name(name) or "", is_windows))

    def _find_names_read(self, library: str, is_windows: bool) -> list[str]:
        hosts = self._process.hosts
        alike = (copy for copy in self._process.copies_of(library) if hosts[copy].is_windows == is_windows)
        return list(dict.fromkeys(hosts[copy].soname or file_name(copy) for copy in alike))[:_NAMES_SHOWN]

    def _versions_installed(self, link: Link) -> list[str]:
        """The same in the machine's own ROCm."""
        disk, rocm = self._process.context.disk, self._process.context.rocm
        folders = rocm.library_folders if rocm and not link.needer.path else ()
        names = self._of_other_version(link.name, (name for each in folders for name in disk.names_in(each)))
        return names[:1]

    @staticmethod
    def _of_other_version(wanted: str, names: Iterable[str]) -> list[str]:
        library, major = library_name(wanted), major_version(wanted)
        if major is None:
            return []
        same_library = (name for name in names if library_name(name) == library)
        return [name for name in same_library if major_version(name) not in (None, major)]

    def _fails(self, link: Link) -> bool:
        """Inputs that are meant for another machine may find the library there."""
        if link.name in self._process.hosts[link.needer].delayed:
            return False
        if self._has_read_rocm or self._versions_read(link) or link.name in self._missed_in_log:
            return True
        if not link.needer.path:
            return self._is_this_machine
        # This machine is not searched for what an archive needs, but a container image sees nothing of it.
        is_in_image = any(
            each.kind == "image" for each in self._software.inventory.packages.containing(link.needer)
        )
        return self._is_this_machine and (is_in_image or self._process.context.rocm is None)

    def _absent(self, processor: str) -> Iterator[DoctorProblem]:
        lacks: dict[_Lack, list[Link]] = {}
        for link in self._process.rocm_links:
            if link.found is None and library_name(link.name) not in self._software.excluded_libraries:
                has_other = bool(self._versions_read(link) or self._versions_installed(link))
                owner = owner_of(link.needer, self._process)._replace(is_pytorch_extension=False)
                lacks.setdefault(_Lack(owner, has_other, self._fails(link)), []).append(link)
        nowhere: dict[bool, list[Link]] = {}
        for lack, links in lacks.items():
            if lack.has_other_version:
                yield self._other_version(lack, links, processor)
            else:
                nowhere.setdefault(lack.fails, []).extend(links)
        for fails, links in nowhere.items():
            yield self._nowhere(links, fails, processor)

    def _other_version(self, lack: _Lack, links: list[Link], processor: str) -> DoctorProblem:
        title, runtime = lack.owner.title, self._process.runtime
        present = (
            name for link in links for name in self._versions_read(link) or self._versions_installed(link)
        )
        rocm = f"ROCm {runtime.release}" if runtime else "the ROCm that is installed"
        advice = [Advice("Reinstall ROCm, so that all of its libraries are of one release")]
        if not lack.owner.library:
            rebuild = rebuilding(owner_of(links[0].needer, self._process), processor, self._shell)
            rebuild = rebuild or Advice("build it again on this machine")
            advice = [Advice(f"Install a build of {title} for {rocm}"), rebuild.as_alternative()]
        return DoctorProblem(
            code="library-version",
            message=(
                f"{title} was built for another version of ROCm: "
                f"it needs {_each_once(link.name for link in links)}, "
                f"and there is only {_each_once(present)}."
            ),
            fails=lack.fails,
            files=tuple(dict.fromkeys(link.needer for link in links)),
            advice=tuple(advice),
        )

    def _nowhere(self, links: list[Link], fails: bool, processor: str) -> DoctorProblem:
        needers = tuple(dict.fromkeys(link.needer for link in links))
        titles = list(dict.fromkeys(owner_of(needer, self._process).title for needer in needers))
        names = list(dict.fromkeys(link.name for link in links))
        needs = f"{listed(titles)} {'needs' if len(titles) == 1 else 'need'} {_each_once(names)}"
        if fails:
            message = f"{needs}, which {'is' if len(names) == 1 else 'are'} not installed."
        else:
            message = f"{needs}, which could not be found here and checked. It must be there when this runs."
        advice = (self._installing(links, processor),) if fails else ()
        return DoctorProblem("library-missing", message, fails, files=needers, advice=advice)

    def _installing(self, links: list[Link], processor: str) -> Advice:
        titles = _each_once(library.title for link in links if (library := rocm_library(link.name)))
        if any(map(self._software.is_in_rocm_wheel, self._process.copies_of(HIP_RUNTIME))):
            text = (
                f"Install {titles} from the package index that ROCm's wheels came from (add its --index-url)"
            )
            return Advice(text, f'{self._shell.pip_install} "rocm[libraries]"')
        framework = owner_of(links[0].needer, self._process).framework
        cure = framework and installing(framework, processor, self._process, self._shell)
        if framework and framework.brings_rocm and cure:
            return cure._replace(text=f"Install {framework.title} again, which brings these libraries")
        if self._process.hosts[links[0].needer].is_windows:
            return Advice(f"Install AMD's HIP SDK, which has {titles}, and put its bin folder on PATH")
        return Advice(
            f"Install ROCm's {titles}. With AMD's repository for Debian or Ubuntu, this installs all of ROCm",
            "sudo apt install rocm",
        )

    def _is_off_path(self, link: Link, is_at_start: bool) -> bool:
        """Whether it only stands in, and the user should know: it is an installed ROCm's, or a program's."""
        if not (link.found and link.is_stand_in):
            return False
        if link.found.path or link.needer.path or self._process.hosts[link.found].is_windows:
            return False
        if link.name in self._missed_in_log:
            return True
        disk, rocm = self._process.context.disk, self._process.context.rocm
        folders = rocm.library_folders if rocm else ()
        in_machines_rocm = [disk.real_path(os.path.join(folder, link.name)) for folder in folders]
        is_installed = link.found.file in in_machines_rocm or self._software.installation_of(link.found)
        is_in_package = self._software.package_of(link.needer) is not None
        return self._is_this_machine and bool(is_installed or (is_at_start and not is_in_package))

    def _borrowed(self) -> Iterator[DoctorProblem]:
        """A library that a package finds only in another package, which it does not link."""
        software, borrowed = self._software, defaultdict(list)
        for link in self._process.rocm_links:
            if link.found and link.is_stand_in and not software.is_in_rocm_wheel(link.found):
                borrower, lender = software.package_of(link.needer), software.package_of(link.found)
                if borrower and lender and borrower != lender and lender.kind == "wheel":
                    borrowed[borrower, lender].append(link)
        for (borrower, lender), links in borrowed.items():
            names = _each_once(link.name for link in links)
            yield DoctorProblem(
                code="library-off-path",
                message=f"{borrower} finds {names} only in {lender}, so it loads only after that package.",
                fails=False,
                files=tuple(dict.fromkeys(link.needer for link in links)),
                advice=(Advice(f"Import {lender.name} first, or install ROCm"),),
            )

    def _off_path(self) -> Iterator[DoctorProblem]:
        """A program can preload libraries, but not those that it needs to start."""
        loads, hosts = self._process.loads, self._process.hosts
        at_start = {link for root, load in loads.items() if hosts[root].is_program for link in load.links}
        by_folder: dict[str, list[Link]] = {}
        for link in self._process.rocm_links:
            if link.found and self._is_off_path(link, link in at_start):
                by_folder.setdefault(os.path.dirname(os.path.abspath(link.found.file)), []).append(link)
        for folder, links in by_folder.items():
            names = _each_once(link.name for link in links)
            stops_program = any(link in at_start and link.found in self._software.followed for link in links)
            text = 'Add the folder to the loader\'s search, which cures "cannot open shared object file"'
            yield DoctorProblem(
                code="library-off-path",
                message=f"The system's loader does not look in {folder}, which has {names}.",
                fails=stops_program or any(link.name in self._missed_in_log for link in links),
                files=tuple(dict.fromkeys(link.needer for link in links)),
                advice=(Advice(text, self._shell.searching_first(folder)),),
            )
