"""Collects what one reading finds, file by file. Any command can feed it, and then ask about any device."""

import re
from collections.abc import Callable, Iterable
from typing import Literal, NamedTuple

from softgpu.analysis.check import catalogues
from softgpu.analysis.check.catalogues import Catalogues, is_catalogue
from softgpu.analysis.check.loading import is_compiled_on_load
from softgpu.analysis.check.packages import Packages
from softgpu.analysis.check.paths import parts_of
from softgpu.analysis.check.selection import Candidate, Group
from softgpu.core.errors import Location
from softgpu.model.found import Fact, ImagePlace, PlainFile, Problem
from softgpu.model.host import Host, is_plain_data
from softgpu.model.image import Bundle, External
from softgpu.model.rocm import library_name
from softgpu.target.identity import Target

_CODE_SUFFIXES = (".co", ".hsaco", ".aks2")
# Their entries are different kernels, each loaded by itself.
_PACKS = ("aks2", "kdb")
# Any file makes a subfolder that rocBLAS takes.
_IN_SUBFOLDER = re.compile(r"(?:^|/)rocblas/(?:[0-9.]+/)?library/gfx[^/]+/")
# The host libraries that open a Tensile folder beside them.
TENSILE_HOSTS = ("rocblas", "hipblaslt")

# How a program gets at a group: HIP registers it; it is data in a host file; it is a file or part of one;
# it only helps a compiler, as a bitcode library or MIOpen's cache of kernels does.
Role = Literal["registered", "data", "loose", "spare"]
# Junk only has the name of a code object.
Form = Literal[
    "host", "object", "bundle", "pack", "kpack", "catalogue", "blank", "placeholder", "junk", "link"
]


class Surroundings(NamedTuple):
    """What a reading does not tell. `real_path` resolves links, and `size_of` is None if nothing is there."""

    real_path: Callable[[str], str]
    size_of: Callable[[str], int | None]
    is_excluded: Callable[[Location], bool]


class File:
    """What one file or member holds. `form` says what kind of loose code it is, or what else."""

    __slots__ = ("form", "groups", "has_data_bundle", "location", "parts", "references", "tensile_user")

    def __init__(self, location: Location) -> None:
        self.location = location
        self.form: Form = "host"
        self.groups: dict[Role, list[Group]] = {}
        self.references: list[tuple[Location, External]] = []
        self.has_data_bundle = False
        # What a lazy Tensile catalogue leads to.
        self.parts: tuple[str, ...] = ()
        # Which of `TENSILE_HOSTS` it is.
        self.tensile_user: str | None = None

    @property
    def is_host(self) -> bool:
        return bool(self.references) or "registered" in self.groups or "data" in self.groups


class _Open(NamedTuple):
    """The bundle whose entries are arriving, and where the last one was."""

    bundle: Bundle
    group: Group
    position: tuple[int, ...]


class Inventory:
    """`inputs` are the paths that were named."""

    def __init__(self, inputs: Iterable[str], surroundings: Surroundings) -> None:
        self.inputs, self.surroundings = tuple(inputs), surroundings
        # The Tensile folder that a library is told to open in place of its own.
        self.redirects: dict[str, str] = {}
        self.packages = Packages()
        self.files: dict[Location, File] = {}
        # Unreadable parts that could be anything, and whether one that may be a kpack archive is among them.
        self.hidden: list[Location] = []
        self.may_hide_archive = False
        self.runtimes: set[Location] = set()
        self.targets: set[Target | None] = set()
        self._current: _Open | None = None
        self._catalogues = Catalogues()

    @staticmethod
    def wanted_bytes(path: str) -> int | None:
        """Of the files that hold no code, those whose presence matters."""
        if is_catalogue(path):
            return catalogues.wanted_bytes(path)
        is_wanted = path.lower().endswith((*_CODE_SUFFIXES, ".kpack")) or _IN_SUBFOLDER.search(path[-300:])
        return 0 if is_wanted else None

    def add(self, item: object) -> None:
        """Takes any item of the reading but an image, and passes over those that do not matter."""
        self.packages.add(item)
        if isinstance(item, Problem):
            self._add_problem(item)
        elif isinstance(item, PlainFile):
            self._add_plain_file(item)
        elif isinstance(item, Fact) and isinstance(item.detail, Host):
            if item.detail.is_runtime:
                self.runtimes.add(item.location.whole_file)
            elif (name := library_name("".join(parts_of(item.location)[-1:]))) in TENSILE_HOSTS:
                self._file(item.location).tensile_user = name

    def add_image(self, place: ImagePlace, candidate: Candidate) -> None:
        """`candidate` is what `candidate_of` made of the image."""
        location, label, bundle = place.location, place.label, place.bundle
        if place.external:
            if place.external.kind == "kpack":
                self._file(location).references.append((location, place.external))
            elif not place.external.resolved:
                self._hide(location)
            return
        if bundle and label and bundle.packing.format not in _PACKS:
            if place.kind == "other" and not label.target:
                return
            is_jit = is_compiled_on_load(place.kind, bundle.packing)
            candidate = candidate._replace(
                selected_by=label.target,
                is_listed=candidate.is_listed and not label.obstacle,
                is_compiled_on_load=is_jit,
                is_bundle_entry=bundle.packing.format == "bundle",
                obstacle=None if is_jit else candidate.obstacle or label.obstacle,
                compressed_version=bundle.packing.compressed_version,
            )
        elif bundle and place.kind == "other":
            return
        role: Role = "loose" if place.kind == "code_object" else "spare"
        self._add(candidate._replace(location=location), bundle, role)

    def _add_problem(self, problem: Problem) -> None:
        location = problem.error.location
        assert location
        if problem.scope == "any" and not problem.bundle:
            self._hide(location)
            return
        self.may_hide_archive |= problem.scope == "loose" and not problem.bundle
        damage = Candidate(location, problem.label.target if problem.label else None, is_damaged=True)
        self._add(damage, problem.bundle, "registered" if problem.scope == "host" else "loose")

    def _hide(self, location: Location) -> None:
        self.hidden.append(location)
        self.may_hide_archive = True

    def _add_plain_file(self, plain: PlainFile) -> None:
        location = plain.location.whole_file
        name = (location.path[-1].name or "") if location.path else location.file
        is_code = name.lower().endswith(_CODE_SUFFIXES)
        if plain.is_link and (is_code or is_catalogue(name) or name.lower().endswith(".kpack")):
            self._file(location).form = "link"
        elif is_catalogue(name):
            file = self._file(location)
            file.form, file.parts = self._catalogues.search(name, plain.data)
        elif is_code:
            self._file(location).form = "junk"
        elif _IN_SUBFOLDER.search(name[-300:]):
            self._file(location)

    def _file(self, location: Location) -> File:
        whole = location.whole_file
        if whole not in self.files:
            self.files[whole] = File(whole)
        return self.files[whole]

    def _add(self, candidate: Candidate, bundle: Bundle | None, role: Role) -> None:
        """`role` holds for what is in no bundle."""
        self.targets.update((candidate.selected_by, candidate.loads_as))
        position = tuple(step.index for step in candidate.location.path)
        last = self._current
        # Two inputs may have one name, and then only the count of entries tells where a bundle ends.
        if last and last.bundle == bundle and (candidate.is_damaged or position > last.position):
            last.group.candidates.append(candidate)
            self._current = last._replace(position=max(position, last.position))
            return
        file, packing = self._file(candidate.location), bundle.packing.format if bundle else None
        is_set = bundle is not None and packing not in _PACKS
        group = Group(bundle.location if bundle and is_set else candidate.location, [candidate])
        self._current = _Open(bundle, group, position) if bundle and is_set else None
        if is_plain_data(candidate.location):
            role = "data" if is_set or role != "spare" else role
            file.has_data_bundle |= is_set
        elif bundle:
            role = "spare" if packing == "kdb" else "registered" if bundle.embedded else "loose"
        if role == "loose" and bundle:
            file.form = "kpack" if packing == "kpack" else "bundle" if is_set else "pack"
        elif role == "loose" and file.form == "host":
            file.form = "object"
        file.groups.setdefault(role, []).append(group)
