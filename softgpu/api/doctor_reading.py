"""`doctor`'s two readings: of its inputs, and then of the libraries that the loader finds outside them."""

import os
from collections.abc import Mapping, Sequence
from functools import partial

from softgpu.analysis.check.selection import Candidate
from softgpu.analysis.check.tensile.libraries import LIBRARIES as TENSILE_LIBRARIES
from softgpu.analysis.doctor.companions import companions_of
from softgpu.analysis.doctor.linting import is_compared, is_linted
from softgpu.analysis.doctor.process import Context, Process
from softgpu.analysis.doctor.software import FoundSoftware
from softgpu.api.check import InventoryCollector
from softgpu.api.collectors import collect
from softgpu.api.doctor_inputs import ChosenInput, DoctorInputs, is_inside
from softgpu.api.lint import LintCollector
from softgpu.api.session import Outcome, ReadingOptions, Session
from softgpu.model.found import Fact, ImagePlace, PlainFile, Problem
from softgpu.model.host import RocmFunctions
from softgpu.model.rocm import library_name
from softgpu.model.tree_path import file_name
from softgpu.reading.inputs import Source, display_name
from softgpu.reading.request import Request
from softgpu.target.identity import Target


class _SoftwareCollector(InventoryCollector):
    def __init__(self, session: Session, devices: Sequence[Target], inputs: DoctorInputs) -> None:
        super().__init__(session, devices, skips_other_gpus=True)
        named = set(session.paths).difference(inputs.parts)
        self.software = FoundSoftware(self.inventory, map(display_name, named), inputs.environments)

    def widen(self, request: Request) -> Request:
        request = super().widen(request)
        wanted_files = (*request.wanted_files, FoundSoftware.wanted_bytes)
        return request._replace(wanted_files=wanted_files, facts=request.facts | {RocmFunctions})

    def add_image(self, place: ImagePlace, summary: Candidate) -> None:
        # Compilers such as Triton's bring libraries of bitcode, whatever GPU they were installed for.
        is_library = place.kind == "bitcode" and place.bundle is None
        if not is_library or place.location.file in self.inventory.inputs:
            super().add_image(place, summary)

    def add(self, item: Problem | PlainFile | Fact) -> None:
        super().add(item)
        self.software.add(item)


def _request(devices: Sequence[Target], named: frozenset[str]) -> Request:
    """Only the images that these devices might load are read in full."""
    profiles = [device.profile for device in devices if device.profile]
    processors = frozenset(name for profile in profiles for name in (profile.name, profile.generic) if name)
    # The verdict for a GPU with revisions needs the metadata of every kernel.
    has_revisions = any(profile.revisions for profile in profiles)
    kernels_in = None if has_revisions else partial(is_linted, named)
    return Request(kernels_for=processors, kernels_in=kernels_in, is_verdict=True)


class Readings:
    """Reads the inputs at once. Errors and notices are kept back, since what is not loaded has no say."""

    def __init__(self, inputs: DoctorInputs, devices: Sequence[Target], options: ReadingOptions) -> None:
        self._inputs = inputs
        self._options: ReadingOptions = options | {"on_error": None, "on_notice": None}
        self.outcome = Outcome()

        session = self._session([*inputs.named, *inputs.parts], follows_links=bool(inputs.chosen))
        self._paths = session.paths
        self._collector = _SoftwareCollector(session, devices, inputs)
        self.software = self._collector.software
        self._request = _request(devices, self.software.named)
        for rocm in inputs.installations:
            self.software.add_installation(rocm)
        self._read(session)

    def _session(self, sources: Sequence[Source], follows_links: bool) -> Session:
        options = self._options.copy()
        if follows_links:
            options["follow_links"] = True
        session = Session(sources, **options)
        session.explains_no_images = False
        return session

    def _read(self, session: Session) -> None:
        lint = LintCollector(self.software.add_finding, sees_every_image=False, compares=is_compared)
        collect(session, self._request, [self._collector, lint])
        self.outcome = self.outcome.joined(session.outcome)
        left_out = (library_name(file_name(each.location)) for each in session.outcome.skipped)
        self.software.excluded_libraries.update(filter(None, left_out))

    def follow(self, context: Context, variables: Mapping[str, str]) -> None:
        """Reads what the process loads from outside the inputs."""
        process, software = Process(self.software, context), self.software
        libraries = list(process.unread())
        software.followed.update(libraries)
        others = [*companions_of(process), *self._redirect(variables)]
        paths = [library.file for library in libraries]
        for path in dict.fromkeys(others):
            if not is_inside(path, [*self._paths, *paths]):
                paths.append(path)
        if paths:
            software.inventory.add_inputs([display_name(path) for path in paths])
            self._read(self._session(paths, follows_links=True))

    def _redirect(self, variables: Mapping[str, str]) -> list[str]:
        """The Tensile folders that variables name. They hold for what would run here, not for mere files."""
        software, folders = self.software, []
        has_program = any(host.is_program and software.is_named(at) for at, host in software.hosts.items())
        for library in TENSILE_LIBRARIES.values() if software.has_environment or has_program else ():
            if library.variable and (folder := variables.get(library.variable)):
                software.inventory.redirects[library.name] = folder
                if os.path.isdir(folder):
                    self._inputs.chosen.append(ChosenInput(folder, library.variable, (folder,)))
                    folders.append(folder)
        return folders
