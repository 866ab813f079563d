"""Collects what one reading finds, file by file. Any command can feed it, and then ask about any device."""

import os
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Literal, NamedTuple, TypeGuard

from softgpu.analysis.check.packages import Packages
from softgpu.analysis.check.selection import Candidate, Group, as_entry
from softgpu.analysis.check.tensile import catalogues, names
from softgpu.analysis.check.tensile.catalogues import Catalogue, CatalogueSearch
from softgpu.analysis.check.tensile.libraries import LIBRARIES, TensileLibrary
from softgpu.core.errors import Location
from softgpu.model.found import Fact, ImagePlace, PlainFile, Problem
from softgpu.model.host import Host, is_plain_data
from softgpu.model.image import Bundle, External
from softgpu.model.rocm import library_name
from softgpu.model.tree_path import Tree, TreePath, file_name
from softgpu.target.identity import Target, declared_target

_CODE_SUFFIXES = (".co", ".hsaco", ".aks2")
# The entries of a pack are different kernels, each loaded by itself. Those of other sets are alternatives.
_PACKS = ("aks2", "kdb")
# In an archive, any file makes a subfolder that a Tensile library takes.
_IN_TENSILE_SUBFOLDER = re.compile(rf"(?:^|/)(?:{'|'.join(LIBRARIES)})/(?:[0-9.]+/)?library/gfx[^/]+/")
_PATH_END = 300

# How a program gets at a group of images.
Role = Literal[
    "registered",  # A host binary registers it with HIP.
    "data",  # It is plain data in a host binary.
    "loose",  # It is a file of its own, or part of one.
    "spare",  # It only helps a compiler, as a bitcode library or MIOpen's cache of kernels does.
]
# What kind of loose code a file holds.
Form = Literal[
    "other",  # None. Host binaries and catalogues are among these.
    "junk",  # It only has the name of a code object.
    "link",  # It is a link that was not followed.
    "object",  # It is one code object.
    "bundle",  # It holds images that are alternatives.
    "pack",  # It holds different kernels, as AOTriton's .aks2 files do.
    "kpack",  # It holds the bundles that were moved out of host binaries.
]
# A file that fits several forms, as a damaged one may, has the first of them.
_FORM_PRECEDENCE: tuple[Form, ...] = ("kpack", "pack", "bundle", "object", "link", "junk", "other")


class FileSystem(NamedTuple):
    """What the rules ask about the disk, beyond what the reading found."""

    # The path with every link resolved.
    real_path: Callable[[str], str]
    # None if nothing is there.
    size_of: Callable[[str], int | None]
    # Whether `--exclude` would leave out what is there.
    is_excluded: Callable[[Location], bool]


class KpackReference(NamedTuple):
    """A bundle that was moved from a host binary into kpack archives."""

    location: Location
    external: External


class File:
    """What one file or member holds."""

    def __init__(self, location: Location, tree: Tree) -> None:
        self.location = location
        self._tree = tree
        self.form: Form = "other"
        self.groups: dict[Role, list[Group]] = {}
        self.references: list[KpackReference] = []
        self.has_data_bundle = False
        # For a symbolic link in an archive, the path that it holds.
        self.link_target: str | None = None
        # Its damage leaves open whether it is a kpack archive.
        self.may_be_kpack = False
        self.catalogue: Catalogue | None = None
        # Set for the host libraries that open a Tensile folder.
        self.tensile_user: TensileLibrary | None = None
        self.opens_tensile_mapping = False

    @property
    def path(self) -> TreePath:
        """Not kept, because it takes many times the memory of the location."""
        return self._tree.path_of(self.location)

    @property
    def is_host(self) -> bool:
        return bool(self.references) or "registered" in self.groups or "data" in self.groups

    def note_form(self, form: Form) -> None:
        self.form = min(self.form, form, key=_FORM_PRECEDENCE.index)

    def candidates(self, role: Role) -> Iterator[Candidate]:
        for group in self.groups.get(role, ()):
            yield from group.candidates


def _is_set_of_alternatives(bundle: Bundle | None) -> TypeGuard[Bundle]:
    return bundle is not None and bundle.packing.format not in _PACKS


def _role_of(location: Location, bundle: Bundle | None, default_role: Role) -> Role:
    """`default_role` holds for what is neither in a bundle nor in a host's data."""
    if is_plain_data(location):
        is_spare = default_role == "spare" and not _is_set_of_alternatives(bundle)
        return "spare" if is_spare else "data"
    if bundle is None:
        return default_role
    if bundle.packing.format == "kdb":
        return "spare"
    return "registered" if bundle.embedded else "loose"


def _form_of(bundle: Bundle | None) -> Form:
    if bundle is None:
        return "object"
    if bundle.packing.format == "kpack":
        return "kpack"
    return "pack" if bundle.packing.format in _PACKS else "bundle"


class Inventory:
    """The files of one reading. `inputs` are the paths that were named."""

    def __init__(self, inputs: Iterable[str], file_system: FileSystem) -> None:
        self.inputs = tuple(inputs)
        self.file_system = file_system
        self.tree = Tree(self.inputs, file_system.real_path)
        self.packages = Packages(self.tree)
        self.files: dict[Location, File] = {}
        # By a library's name, the Tensile folder that its variable tells it to open.
        self.redirects: dict[str, str] = {}
        # Where damage hides what kind of thing is there, so that it could be any code at all.
        self.unidentified_damage: list[Location] = []
        # Every file or member with damage, whether of that kind or within known code.
        self.unreadable: dict[Location, None] = {}
        # The files of HIP and ROCr themselves.
        self.runtimes: set[Location] = set()
        self.targets: set[Target | None] = set()
        self._groups: dict[Bundle, Group] = {}
        self._catalogues = CatalogueSearch()

    def add_inputs(self, inputs: Sequence[str]) -> None:
        """Before a further reading, whose files count together with those so far."""
        self.inputs += tuple(inputs)
        self.tree.add(inputs)

    @staticmethod
    def wanted_bytes(path: str) -> int | None:
        """Of the files that hold no code, those whose presence matters."""
        name = os.path.basename(path)
        if names.is_catalogue(name):
            return catalogues.wanted_bytes(name)
        if name.lower().endswith((*_CODE_SUFFIXES, ".kpack")) or _IN_TENSILE_SUBFOLDER.search(
            path[-_PATH_END:]
        ):
            return 0
        return None

    def add(self, item: object) -> None:
        """Takes any item of the reading but an image, and passes over those that do not matter."""
        self.packages.add(item)
        if isinstance(item, Problem):
            self._add_problem(item)
        elif isinstance(item, PlainFile):
            self._add_plain_file(item)
        elif isinstance(item, Fact) and isinstance(item.detail, Host):
            self._add_host(item.location, item.detail)

    def add_image(self, place: ImagePlace, candidate: Candidate) -> None:
        """`candidate` is what `candidate_of` made of the image."""
        if place.external:
            self._add_external(place.location, place.external)
            return
        if place.label and _is_set_of_alternatives(place.bundle):
            if place.kind == "other" and not place.label.target:
                return  # It is for the host, or for another vendor's GPU.
            candidate = as_entry(candidate, place)
        elif place.bundle and place.kind == "other":
            return
        default_role: Role = "loose" if place.kind == "code_object" else "spare"
        self._add_candidate(candidate._replace(location=place.location), place.bundle, default_role)

    def _add_external(self, location: Location, external: External) -> None:
        if external.kind == "kpack":
            self._file(location).references.append(KpackReference(location, external))
        elif not external.resolved:
            self._add_unidentified_damage(location)

    def _add_host(self, location: Location, host: Host) -> None:
        if host.is_runtime:
            self.runtimes.add(location.whole_file)
            return
        library = LIBRARIES.get(library_name(file_name(location)) or "")
        if library and library.search_paths:
            file = self._file(location)
            file.tensile_user = library
            file.opens_tensile_mapping = host.opens_tensile_mapping

    def _add_problem(self, problem: Problem) -> None:
        location = problem.error.location
        assert location
        # Outside every host and bundle, nothing is known of what was lost.
        if problem.scope == "any" and not problem.bundle:
            self._add_unidentified_damage(location)
            return
        # Device code whose table of contents was lost could have had any key.
        if problem.scope == "loose" and not problem.bundle:
            self._file(location).may_be_kpack = True
        # The damage stands in for an image: in a host one that HIP needs, and elsewhere one on offer.
        target = problem.label.target if problem.label else None
        damage = Candidate(location=location, selected_by=target, is_damaged=True)
        self._add_candidate(damage, problem.bundle, "registered" if problem.scope == "host" else "loose")

    def _add_unidentified_damage(self, location: Location) -> None:
        self.unidentified_damage.append(location)
        self.unreadable[location.whole_file] = None

    def _add_plain_file(self, plain: PlainFile) -> None:
        location = plain.location.whole_file
        name = file_name(location)
        is_code = name.lower().endswith(_CODE_SUFFIXES)
        if plain.is_link and (is_code or names.is_catalogue(name) or name.lower().endswith(".kpack")):
            self._file(location).note_form("link")
            self._file(location).link_target = plain.link_target
        elif names.is_catalogue(name):
            self._file(location).catalogue = self._catalogues.search(name, plain.data)
        elif plain.is_passed_over:
            self._add_unopened_code(location, name)
        elif is_code:
            self._file(location).note_form("junk")
        elif location.path and _IN_TENSILE_SUBFOLDER.search((location.path[-1].name or "")[-_PATH_END:]):
            self._file(location)

    def _add_unopened_code(self, location: Location, name: str) -> None:
        """Tensile code for another GPU is taken at its name."""
        if processor := names.processor_of_code(name):
            target = declared_target(processor)
            self._add_candidate(
                Candidate(location=location, selected_by=target, loads_as=target), None, "loose"
            )

    def _file(self, location: Location) -> File:
        whole = location.whole_file
        if whole not in self.files:
            self.files[whole] = File(whole, self.tree)
        return self.files[whole]

    def _add_candidate(self, candidate: Candidate, bundle: Bundle | None, default_role: Role) -> None:
        self.targets.update((candidate.selected_by, candidate.loads_as))
        if candidate.is_damaged:
            self.unreadable[candidate.location.whole_file] = None
        if bundle and (group := self._groups.get(bundle)):
            group.candidates.append(candidate)
            return
        if _is_set_of_alternatives(bundle):
            group = self._groups[bundle] = Group(location=bundle.location, candidates=[candidate])
        else:
            group = Group(location=candidate.location, candidates=[candidate])
        file = self._file(candidate.location)
        role = _role_of(candidate.location, bundle, default_role)
        file.groups.setdefault(role, []).append(group)
        if role == "loose":
            file.note_form(_form_of(bundle))
        elif role == "data" and _is_set_of_alternatives(bundle):
            file.has_data_bundle = True
