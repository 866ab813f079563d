"""What is wrong with the ROCm libraries of a process: absent, of another version, or there twice."""

import os
from collections.abc import Iterable, Iterator
from functools import cache, cached_property
from typing import NamedTuple

from softgpu.analysis.doctor.loader import Link
from softgpu.analysis.doctor.owners import Owner, owner_of, rebuilding
from softgpu.analysis.doctor.package_problems import installing
from softgpu.analysis.doctor.problems import Advice, DoctorProblem, Shell
from softgpu.analysis.doctor.process import Process
from softgpu.core.errors import Location
from softgpu.core.words import listed
from softgpu.model.host import DEFAULT_LIBRARY_FOLDERS, RocmFunctions
from softgpu.model.rocm import (
    HIP_RUNTIME,
    is_library_part,
    library_name,
    library_of_function,
    major_version,
    rocm_library,
)
from softgpu.model.tree_path import file_name

_NAMES_SHOWN = 12


class _Lack(NamedTuple):
    """What the libraries that one owner cannot find have in common."""

    owner: Owner
    has_other_version: bool
    fails: bool


def _each_once(names: Iterable[str]) -> str:
    return listed(list(dict.fromkeys(names)), _NAMES_SHOWN)


class LibraryProblems:
    """`is_this_machine` says that the GPU is this machine's, so that what is not found here is absent."""

    def __init__(self, process: Process, is_this_machine: bool, shell: Shell) -> None:
        self._process, self._software = process, process.software
        self._is_this_machine, self._shell = is_this_machine, shell
        self._links = [link for link in process.links if rocm_library(link.name.rpartition("/")[2])]
        self._names_read = cache(self._find_names_read)
        self._has_read_rocm = self._has_read_installation()

    def all(self, processor: str) -> list[DoctorProblem]:
        """`processor` is the one that a rebuild would be for."""
        return [*self._absent(processor), *self._off_path(), *self._absent_functions(), *self._two_runtimes()]

    def _has_read_installation(self) -> bool:
        """A whole one, which has a version or HIP. A few of ROCm's packages, named as files, are none."""
        software = self._software
        if any(installation.release for installation in software.installations.values()):
            return True
        for hip in self._process.copies_of(HIP_RUNTIME):
            package, folder = software.package_of(hip), "/" + "/".join(software.parts_of(hip)[:-1])
            is_systems = folder.endswith(tuple(f for f in DEFAULT_LIBRARY_FOLDERS if f.startswith("/usr")))
            if (is_systems or software.is_installed_rocm(hip)) and (package is None or package.is_installed):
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
        same_library = (name for name in names if library_name(name) == library)
        return [
            name for name in same_library if major is not None and major_version(name) not in (None, major)
        ]

    def _fails(self, link: Link) -> bool:
        """Inputs that are meant for another machine may find the library there."""
        if link.name in self._process.hosts[link.needer].delayed:
            return False
        if self._has_read_rocm or self._versions_read(link):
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
        for link in self._links:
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
        if (
            framework
            and framework.brings_rocm
            and (cure := installing(framework, processor, self._process, self._shell))
        ):
            return cure._replace(text=f"Install {framework.title} again, which brings these libraries")
        if self._process.hosts[links[0].needer].is_windows:
            return Advice(f"Install AMD's HIP SDK, which has {titles}, and put its bin folder on PATH")
        return Advice(
            f"Install ROCm's {titles}. With AMD's repository for Debian or Ubuntu, this installs all of ROCm",
            "sudo apt install rocm",
        )

    def _off_path(self) -> Iterator[DoctorProblem]:
        """A library of ROCm's that only stands in. A program cannot preload those that it starts with."""
        loads, hosts, software = self._process.loads, self._process.hosts, self._software
        at_start = {link for root, load in loads.items() if hosts[root].is_program for link in load.links}
        by_folder: dict[str, list[Link]] = {}
        for link in self._links:
            found = link.found
            if found and link.is_stand_in and not (found.path or link.needer.path or hosts[found].is_windows):
                is_installed = found in software.followed or software.installation_of(found)
                if is_installed and self._is_this_machine:
                    by_folder.setdefault(os.path.dirname(os.path.abspath(found.file)), []).append(link)
        for folder, links in by_folder.items():
            names = _each_once(link.name for link in links)
            setting = self._shell.setting("LD_LIBRARY_PATH", f"{self._shell.quoted(folder)}:$LD_LIBRARY_PATH")
            yield DoctorProblem(
                code="library-off-path",
                message=f"The system's loader does not look in {folder}, which has {names}.",
                fails=any(link in at_start and link.found in software.followed for link in links),
                files=tuple(dict.fromkeys(link.needer for link in links)),
                advice=(
                    Advice(
                        'Add the folder to its search, which cures "cannot open shared object file"', setting
                    ),
                ),
            )

    def _absent_functions(self) -> Iterator[DoctorProblem]:
        functions = self._software.functions
        pairs = dict.fromkeys((link.needer, link.found) for link in self._links if link.found)
        absent: dict[Location, dict[Location, list[str]]] = {}
        for needer, library in pairs:
            exports = functions.get(library, RocmFunctions()).exports
            lacking = functions.get(needer, RocmFunctions()).imports - exports if exports is not None else ()
            if names := sorted(name for name in lacking if self._is_only_from(library, name)):
                absent.setdefault(library, {})[needer] = names
        for library, needers in absent.items():
            needer, names = next(iter(needers.items()))
            owner = owner_of(needer, self._process)
            cure = f"Reinstall {file_name(library)} and {file_name(needer)} from one release of ROCm"
            if not owner.library:
                cure = f"Upgrade ROCm, or install a build of {owner.title} for the ROCm that is installed"
            yield DoctorProblem(
                code="function-missing",
                message=(
                    f"{file_name(needer)} calls {listed(names)}, which {library} lacks: "
                    "the two are for different releases of ROCm."
                ),
                fails=True,
                files=(library, *needers),
                advice=(Advice(cure),),
            )

    def _is_only_from(self, library: Location, function: str) -> bool:
        """Whether it is this library's function, and no other defines it, as an older HIP does hipRTC's."""
        home, name = library_of_function(function), self._process.library_name(library)
        return home is not None and home.name == name and self._definers.get(function, set()) <= {name}

    @cached_property
    def _definers(self) -> dict[str, set[str | None]]:
        """For each function, the libraries that define it. A library's part counts as another library."""
        definers: dict[str, set[str | None]] = {}
        for file, functions in self._software.functions.items():
            name = None if is_library_part(file_name(file)) else self._process.library_name(file)
            for function in functions.exports or () if file in self._process.loaded else ():
                definers.setdefault(function, set()).add(name)
        return definers

    def _two_runtimes(self) -> Iterator[DoctorProblem]:
        """Two packages that ask for HIP by one name get one copy. By two names, they get both."""
        found = (link for link in self._links if link.found and not link.is_stand_in)
        links = [link for link in found if library_name(link.name) == HIP_RUNTIME]
        for is_windows in (False, True):
            alike = [link for link in links if self._process.hosts[link.needer].is_windows == is_windows]
            runtimes = tuple(dict.fromkeys(link.found for link in alike if link.found))
            if len(runtimes) > 1 and len({link.name for link in alike}) > 1:
                yield DoctorProblem(
                    code="two-runtimes",
                    message=(
                        f"Two copies of HIP may end up in one process, which can crash it: "
                        f"{listed(list(map(str, runtimes)))}."
                    ),
                    fails=False,
                    files=runtimes,
                    advice=(
                        Advice(
                            "If it crashes, use builds that share one ROCm. In Python, import torch first"
                        ),
                    ),
                )
