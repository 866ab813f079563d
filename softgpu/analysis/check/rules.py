"""What folders, packages and all the inputs together demand of a device, for one setting of its features."""

import os
from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

from softgpu.analysis.check.demands import (
    NOTHING,
    Assessment,
    Gap,
    every,
    excuse_gaps,
    offer_any,
    one_of,
    require_one_offer,
    serves_at_all,
    unmet,
)
from softgpu.analysis.check.file_rules import JudgedFile, cover_all, judge_file
from softgpu.analysis.check.inventory import File
from softgpu.analysis.check.kpack import Archives, KpackSearch
from softgpu.analysis.check.layout import Layout, Node, Unit
from softgpu.analysis.check.selection import Coverage
from softgpu.analysis.check.tensile.search import TensileFolders
from softgpu.core.errors import Location, cut
from softgpu.target.identity import Target

# Whether the program can do without a file or folder. It is asked of the outermost first.
Excuse = Callable[[Location], bool]

NO_CODE = "it holds no AMD GPU code that counts"
_LONGEST_FOLDER = 100
_LONGEST_NAME = 50


class IndexedLayout:
    """The layout, with the indexes that the rules look things up in. It serves for every device."""

    def __init__(self, layout: Layout) -> None:
        self.layout = layout
        self.archives = Archives(layout)
        self.tensile_folders = TensileFolders(layout)


class JudgedUnit(NamedTuple):
    """A package, or the files of an input that belong to none."""

    # What it adds to the verdict of all inputs. The offers of what is no package are still open here.
    contribution: Assessment
    # Its own verdict, as if it were the only input.
    own_assessment: Assessment
    files: Sequence[JudgedFile]
    # Its spare code, if it has no other.
    spare: Sequence[Coverage] = ()
    # It has only spare code, which counts only if no other unit demands anything.
    is_last_resort: bool = False
    opens_xnack_subfolder: bool = False


class Judgement(NamedTuple):
    """The assessment of all inputs, and that of each unit."""

    assessment: Assessment
    units: Mapping[Unit, JudgedUnit]

    @property
    def files(self) -> list[JudgedFile]:
        return [file for unit in self.units.values() for file in unit.files]


def judge(indexed: IndexedLayout, device: Target, excuse: Excuse | None) -> Judgement:
    kpack = KpackSearch(indexed.archives, device)
    units = {unit: _UnitJudge(indexed, unit, device, kpack).judge(excuse) for unit in indexed.layout.units}
    assessment = _all_below(indexed.layout.root, units, device)
    if assessment.offers:
        assessment = _require_loose_code(assessment, units)

    last_resorts = [judged.own_assessment for judged in units.values() if judged.is_last_resort]
    if last_resorts and not assessment.demands_anything:
        return Judgement(one_of(last_resorts), units)
    return Judgement(assessment, _without_last_resorts(units))


def _without_last_resorts(units: Mapping[Unit, JudgedUnit]) -> dict[Unit, JudgedUnit]:
    """Beside real code, a unit with only spare code has no verdict. Its files are still listed."""
    return {
        unit: judged._replace(own_assessment=NOTHING) if judged.is_last_resort else judged
        for unit, judged in units.items()
    }


def _all_below(node: Node, units: Mapping[Unit, JudgedUnit], device: Target) -> Assessment:
    """Of a node in the tree of units."""
    parts = [units[unit].contribution for unit in node.units]
    for fork in node.forks:
        parts.append(_choose({child: _all_below(child, units, device) for child in fork}, device))
    return every(parts)


def _require_loose_code(assessment: Assessment, units: Mapping[Unit, JudgedUnit]) -> Assessment:
    """The loose code outside all packages needs one match, in whichever input."""
    # There is at least one, since packages leave no offer open.
    pooled = [unit for unit, judged in units.items() if unit.package is None and not judged.is_last_resort]
    whole = require_one_offer(
        assessment, pooled[0].location, is_incomplete=any(unit.unidentified_damage for unit in pooled)
    )
    has_new_gap = len(whole.gaps) > len(assessment.gaps)
    if not has_new_gap:
        return whole
    # No input has a match, so each is at fault for its own loose code.
    known = {(gap.location, gap.reason) for gap in assessment.gaps}
    own = [
        gap
        for unit in pooled
        for gap in units[unit].own_assessment.gaps
        if (gap.location, gap.reason) not in known
    ]
    return whole._replace(gaps=[*assessment.gaps, *own])


def _choose(fork: Mapping[Node, Assessment], device: Target) -> Assessment:
    """Among files, folders or packages whose names differ only in a GPU.

    A program opens what is named for its GPU, and looks at the rest only if there is no such thing.
    """
    if len(fork) == 1:
        return next(iter(fork.values()))
    if own := _named_for(device.selector, fork) or _named_for(device.processor, fork):
        # A package for a group of GPUs is installed beside the one for a single GPU.
        groups = [each for node, each in fork.items() if node.gpu and node.gpu.is_group_of(device)]
        return every([one_of(own), *(Assessment(chosen=each.chosen) for each in groups if each.is_met)])
    # AOTriton's packs serve a group of GPUs, so rocm-kpack gives them a wheel of their own. That does not
    # stand in for the libraries that the packages of other GPUs hold.
    packs = [each for node, each in fork.items() if _is_package_of_packs(node)]
    others = [each for node, each in fork.items() if not _is_package_of_packs(node)]
    if packs and others:
        return every([one_of(others), *filter(serves_at_all, packs)])
    return one_of(list(fork.values()))


def _named_for(selector: str, fork: Mapping[Node, Assessment]) -> list[Assessment]:
    named = [each for node, each in fork.items() if node.gpu and node.gpu.selector == selector]
    return [each for each in named if each.demands_anything or serves_at_all(each)]


def _is_package_of_packs(node: Node) -> bool:
    return bool(node.units) and all(unit.holds_only_packs for unit in node.units)


class _UnitJudge:
    """Judges each file of a unit, and then combines them folder by folder."""

    def __init__(self, indexed: IndexedLayout, unit: Unit, device: Target, kpack: KpackSearch) -> None:
        self._layout = indexed.layout
        self._tensile_folders = indexed.tensile_folders
        self._unit = unit
        self._device = device
        self._is_incomplete = bool(unit.unidentified_damage)
        self._files = {
            file: judge_file(file, node.claim, unit.root.gpu, device, kpack)
            for node in unit.root.walk()
            for file in node.files
        }

    def judge(self, excuse: Excuse | None) -> JudgedUnit:
        unit = self._unit
        damage = [
            unmet(Gap(place, cause="unread", reason="it could not be read"))
            for place in unit.unidentified_damage
        ]
        contribution = every([self._judge_alternatives([unit.root], excuse), *damage])
        if not contribution.demands_anything and not contribution.offers:
            return self._judge_without_code()
        own_assessment = self._with_owner(require_one_offer(contribution, unit.location, self._is_incomplete))
        # A package's loose code needs a match within the package.
        contribution = own_assessment if unit.package else self._with_owner(contribution)
        return JudgedUnit(
            contribution=contribution,
            own_assessment=own_assessment,
            files=list(self._files.values()),
            opens_xnack_subfolder=self._tensile_folders.opens_xnack_subfolder(unit, self._device),
        )

    def _judge_without_code(self) -> JudgedUnit:
        """A package that was named must hold device code. Spare code counts where there is no other."""
        unit = self._unit
        must_have_code = unit.is_named and unit.location.file not in self._layout.inputs_with_code
        spare = [coverage for file in self._files for coverage in cover_all(file, "spare", self._device)]
        own_assessment = require_one_offer(offer_any(unit.location, spare), unit.location)
        if must_have_code and not spare:
            gap = Gap(unit.location, cause="absent", reason=NO_CODE)
            own_assessment = unmet(gap, "no_device_code")
        own_assessment = self._with_owner(own_assessment)
        return JudgedUnit(
            contribution=own_assessment if must_have_code else NOTHING,
            own_assessment=own_assessment,
            files=list(self._files.values()),
            spare=spare,
            is_last_resort=bool(spare) and not must_have_code,
        )

    def _judge_alternatives(self, fork: Sequence[Node], excuse: Excuse | None) -> Assessment:
        if excuse and all(excuse(node.location) for node in fork):
            place = fork[0].location
            return excuse_gaps(
                require_one_offer(self._judge_alternatives(fork, None), place, self._is_incomplete), place
            )
        return _choose({node: self._judge_node(node, excuse) for node in fork}, self._device)

    def _judge_node(self, node: Node, excuse: Excuse | None) -> Assessment:
        if node.is_tensile_folder:
            return self._judge_tensile_folder(node, excuse)
        parts = [self._judge_file(file) for file in node.files] + [
            self._judge_alternatives(fork, excuse) for fork in node.forks
        ]
        if node.is_kernel_library:
            return require_one_offer(every(parts), node.location, self._is_incomplete)
        return every(parts)

    def _judge_file(self, file: File) -> Assessment:
        """A library whose own bundles fail is a no, wherever its Tensile folder is."""
        assessment = self._files[file].assessment
        if file.tensile_user and assessment.is_met:
            gap = self._tensile_folders.gap_of(file, self._unit, self._device)
            return every([assessment, self._missing_unless_damaged(gap)]) if gap else assessment
        return assessment

    def _judge_tensile_folder(self, node: Node, excuse: Excuse | None) -> Assessment:
        if self._tensile_folders.is_bypassed(node):
            return NOTHING
        folder = self._tensile_folders.on_device(node, self._device)
        forks = ([child for child in fork if not folder.passes_over(child)] for fork in node.forks)
        code = every([self._judge_alternatives(fork, excuse) for fork in forks if fork])
        if folder.fatal_gap:
            return every(
                [self._missing_unless_damaged(folder.fatal_gap), code._replace(chosen=(), offers=())]
            )
        code = require_one_offer(code, node.location, self._is_incomplete)
        # The library starts although a code object fails to load.
        code = code._replace(gaps=[gap.stopping("operations") for gap in code.gaps])
        is_split = bool(self._unit.package and self._unit.root.gpu)
        return every([code, *map(self._missing_unless_damaged, folder.lazy_gaps(is_split))])

    def _missing_unless_damaged(self, gap: Gap) -> Assessment:
        """Damage may hide a file that seems to be absent."""
        return unmet(gap._replace(cause="unread", stops=None) if self._is_incomplete else gap)

    def _with_owner(self, assessment: Assessment) -> Assessment:
        def owned(gaps: Sequence[Gap]) -> list[Gap]:
            return [gap._replace(owner=self._unit.location, loose_code=self._loose_code(gap)) for gap in gaps]

        return assessment._replace(gaps=owned(assessment.gaps), excused=owned(assessment.excused))

    def _loose_code(self, gap: Gap) -> str | None:
        """For a gap that is the whole unit's, the files that were tried, in words."""
        if gap.location != self._unit.location:
            return None
        files = dict.fromkeys(coverage.location.whole_file for coverage in gap.coverages)
        paths = [self._unit.parts_within(self._layout.inventory.tree.path_of(file)) for file in files]
        if not paths or not paths[0]:
            return None
        folder = "/".join(os.path.commonprefix([path[:-1] for path in paths]))  # noqa: RUF071  Of whole parts.
        place = f" in {cut(folder, _LONGEST_FOLDER)}" if folder else ""
        others = f" and {len(paths) - 1:,} more" if len(paths) > 1 else ""
        return f"its loose code{place} ({cut(paths[0][-1], _LONGEST_NAME)}{others})"
