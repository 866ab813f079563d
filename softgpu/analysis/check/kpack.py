"""Where a host library finds the code that was moved into kpack archives (`kpack_load_code_object`)."""

from collections.abc import Sequence
from functools import cache
from itertools import combinations, groupby
from typing import NamedTuple

from softgpu.analysis.check.inventory import File, KpackReference
from softgpu.analysis.check.layout import Layout
from softgpu.analysis.check.selection import NO_MATCH, Candidate, Coverage, Group, cover, rank
from softgpu.core.errors import Location, cut, quoted
from softgpu.model.image import External
from softgpu.model.tree_path import TreePath
from softgpu.target.identity import Target

_PLACEHOLDER = "@GFXARCH@"
# Real libraries have one or two.
_MOST_PATHS = 32
_PATHS_SHOWN = 8
# Every reference to a key repeats its archive's path and its targets. No loader can open a longer path.
_LONGEST_PATH = 4096
_LONGEST_ID = 40


def _spellings(device: Target) -> list[str]:
    """The device's ID and each form of it with fewer features, then its family's."""
    features = [f":{name}{sign}" for name, sign in device.stated.items()]
    endings = []
    for size in reversed(range(len(features) + 1)):
        endings += ["".join(some) for some in combinations(features, size)]
    family = device.profile.generic if device.profile else None
    return [name + ending for name in (device.processor, family) if name for ending in endings]


def key_of(location: Location) -> str:
    """The key under which an archive holds a bundle."""
    return next((step.name or "" for step in reversed(location.path) if step.kind == "bundle"), "")


class Archives:
    """The kpack archives among the inputs, by their places and keys."""

    def __init__(self, layout: Layout) -> None:
        self.tree = layout.inventory.tree
        self.may_be_incomplete = layout.may_hide_kpack
        self.at: dict[TreePath, list[File]] = {}
        # For each key, the entries that each archive has under it.
        self.entries: dict[str, dict[File, list[Candidate]]] = {}
        self.listed_targets: dict[File, set[Target]] = {}
        # ROCM_KPACK_PATH can name any archive, so one that the user names counts wherever it lies.
        self.named: list[File] = []
        self.referenced_keys = {each.external.key for file in layout.files for each in file.references}
        for file in layout.files:
            if file.form in ("kpack", "link"):
                for place in self.tree.places_of(file.location):
                    self.at.setdefault(place, []).append(file)
            if file.form == "kpack" and len(str(file.location)) <= _LONGEST_PATH:
                self._add(file)
                if layout.is_named(file.path):
                    self.named.append(file)

    def _add(self, archive: File) -> None:
        listed = (entry.selected_by for entry in archive.candidates("loose") if entry.is_listed)
        self.listed_targets[archive] = {target for target in listed if target}
        for group in archive.groups["loose"]:
            holders = self.entries.setdefault(key_of(group.location), {})
            holders.setdefault(archive, []).extend(group.candidates)


class Lookup(NamedTuple):
    """What became of one reference."""

    coverage: Coverage
    is_found: bool = False
    # It is found only after a more specific archive has lacked the key.
    falls_through: bool = False


class KpackSearch:
    """Resolves references for one device. Each archive and each key is gone through once."""

    def __init__(self, archives: Archives, device: Target) -> None:
        self.archives = archives
        self._device = device
        self._spellings = _spellings(device)
        self._best_entry = cache(self._find_best_entry)
        self._best_listed = cache(self._find_best_listed)
        self._cover_anywhere = cache(self._find_cover_anywhere)

    def look_up(self, host: File) -> list[Lookup]:
        lookups = []
        for paths, references in groupby(host.references, lambda each: each.external.search_paths):
            searched = self._archives_on(paths[:_MOST_PATHS], host)
            lookups += [self._look_up(reference, searched) for reference in references]
        return lookups

    def _order(self, target: Target | None) -> tuple[int, int]:
        """Lower is tried first: the processor before its family, and more features before fewer."""
        match = rank(target, self._device)
        features = len(target.stated) if target and match < NO_MATCH else 0
        return match, -features

    def _order_of_entry(self, entry: Candidate) -> tuple[int, int]:
        return self._order(entry.selected_by)

    def _archives_on(self, search_paths: Sequence[str], host: File) -> list[File]:
        found: list[File] = []
        for place in self.archives.tree.places_of(host.location):
            for pattern in search_paths:
                for path in dict.fromkeys(pattern.replace(_PLACEHOLDER, name, 1) for name in self._spellings):
                    found += self.archives.at.get(place.beside(path), [])[:_MOST_PATHS]
        return list(dict.fromkeys(found))

    def _find_best_entry(self, archive: File, key: str) -> Candidate | None:
        """The entry that the loader would take from one archive."""
        entries = self.archives.entries[key].get(archive, ())
        fitting = [e for e in entries if e.is_listed and rank(e.selected_by, self._device) < NO_MATCH]
        return min(fitting, key=self._order_of_entry, default=None)

    def _find_best_listed(self, archive: File) -> tuple[int, int]:
        return min(map(self._order, self.archives.listed_targets.get(archive, ())), default=self._order(None))

    def _find_cover_anywhere(self, key: str) -> Coverage:
        """How a key would serve if the loader searched every archive."""
        entries = [entry for held in self.archives.entries[key].values() for entry in held]
        coverage = cover(Group(location=entries[0].location, candidates=entries), self._device)
        available = tuple(target for target in coverage.available if len(target) <= _LONGEST_ID)
        return coverage._replace(available=available)

    def _look_up(self, reference: KpackReference, searched: list[File]) -> Lookup:
        location, key = reference.location, reference.external.key
        if key not in self.archives.entries:
            reason = f"no kpack archive among the inputs has the key {quoted(key)}"
            return Lookup(Coverage(location=location, worst=NO_MATCH, best=0, cause="unread", reason=reason))
        entries = (self._best_entry(archive, key) for archive in (*searched, *self.archives.named))
        entry = min(filter(None, entries), key=self._order_of_entry, default=None)
        if entry is None:
            return Lookup(self._not_found(reference.external, searched)._replace(location=location))
        coverage = cover(Group(location=location, candidates=[entry]), self._device)
        return Lookup(
            coverage._replace(available=self._cover_anywhere(key).available),
            is_found=True,
            falls_through=any(self._best_listed(each) < self._order_of_entry(entry) for each in searched),
        )

    def _not_found(self, external: External, searched: list[File]) -> Coverage:
        coverage = self._cover_anywhere(external.key)
        if coverage.chosen:
            paths = ", ".join(external.search_paths[:_PATHS_SHOWN]).replace(
                _PLACEHOLDER, self._device.processor
            )
            archive = cut(str(coverage.chosen.location.whole_file), 400)
            coverage = coverage.failed(
                "unusable", f"its code is in {archive}, but it looks only in {cut(paths)}"
            )
        if any(file.form == "link" for file in searched):
            return coverage._replace(
                best=0, cause="unread", reason="its archive is a link that was not followed"
            )
        if self.archives.may_be_incomplete:
            return coverage._replace(
                best=0, cause="unread", reason="an archive that could not be read may hold it"
            )
        return coverage
