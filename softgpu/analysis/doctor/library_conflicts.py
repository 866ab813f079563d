"""ROCm libraries that are there but do not fit together: a function that one lacks, or two copies of HIP."""

from collections.abc import Iterator

from softgpu.analysis.doctor.owners import owner_of
from softgpu.analysis.doctor.problems import Advice, DoctorProblem
from softgpu.analysis.doctor.process import Process
from softgpu.core.errors import Location
from softgpu.core.words import listed
from softgpu.model.host import RocmFunctions
from softgpu.model.rocm import HIP_RUNTIME, is_library_part, library_name, library_of_function
from softgpu.model.tree_path import file_name

Definers = dict[str, set[str | None]]


def _definers(process: Process) -> Definers:
    """For each function, the loaded libraries that define it. A library's part counts as another library."""
    definers: Definers = {}
    for file, functions in process.software.functions.items():
        if file in process.loaded:
            library = None if is_library_part(file_name(file)) else process.library_name(file)
            for function in functions.exports or ():
                definers.setdefault(function, set()).add(library)
    return definers


def _lacking(needer: Location, library: Location, process: Process, definers: Definers) -> list[str]:
    """Another library may define one of this library's functions, as an older HIP does those of hipRTC."""
    functions, name = process.software.functions, process.library_name(library)
    exports = functions.get(library, RocmFunctions()).exports
    if exports is None:
        return []
    lacking = []
    for function in sorted(functions.get(needer, RocmFunctions()).imports - exports):
        home = library_of_function(function)
        others = definers.get(function, set()) - {name}
        if home and home.name == name and not others:
            lacking.append(function)
    return lacking


def absent_functions(process: Process) -> Iterator[DoctorProblem]:
    definers = _definers(process)
    by_library: dict[Location, dict[Location, list[str]]] = {}
    for link in process.rocm_links:
        if link.found and (names := _lacking(link.needer, link.found, process, definers)):
            by_library.setdefault(link.found, {})[link.needer] = names
    for library, needers in by_library.items():
        needer, names = next(iter(needers.items()))
        owner = owner_of(needer, process)
        if owner.library:
            cure = f"Reinstall {file_name(library)} and {file_name(needer)} from one release of ROCm"
        else:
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


def two_runtimes(process: Process) -> Iterator[DoctorProblem]:
    """Two packages that ask for HIP by one name get one copy. By two names, they get both."""
    found = [link for link in process.rocm_links if link.found and not link.is_stand_in]
    to_hip = [link for link in found if library_name(link.name) == HIP_RUNTIME]
    advice = Advice("If it crashes, use builds that share one ROCm. In Python, import torch first")
    for is_windows in (False, True):
        links = [link for link in to_hip if process.hosts[link.needer].is_windows == is_windows]
        copies = tuple(dict.fromkeys(link.found for link in links if link.found))
        if len(copies) > 1 and len({link.name for link in links}) > 1:
            paths = listed([str(copy) for copy in copies])
            message = f"Two copies of HIP may end up in one process, which can crash it: {paths}."
            yield DoctorProblem("two-runtimes", message, fails=False, files=copies, advice=(advice,))
