"""The baseline of a gate: comparing a build with it, and writing it anew."""

import os
from collections.abc import Callable, Iterator

from softgpu.analysis.compare.changes import Thresholds
from softgpu.analysis.compare.diff import Comparer
from softgpu.analysis.compare.gate import Failure, baseline_failures, comparison_words, target_failure
from softgpu.analysis.compare.sides import Side, in_common_scope
from softgpu.analysis.kernels.rows import Filters, KernelRow
from softgpu.api.baseline import Build, differences, saved_side
from softgpu.api.files import display_name, write_file
from softgpu.api.session import Session
from softgpu.core.errors import Error, Location, Malformed, UsageError
from softgpu.core.region import Region, io_error
from softgpu.model.baseline import Routine
from softgpu.reading.baseline import baseline_format, is_baseline
from softgpu.reading.baseline_text import baseline_lines
from softgpu.reading.inputs import Inputs
from softgpu.reading.kernel_table import KernelTable, Layouts

_UPDATE = "run the gate with --update on a good build, and commit the file"


class BaselineFile:
    """Takes the rows of a build. `summary` says what happened, once `failures` has ended."""

    def __init__(self, session: Session, path: str, thresholds: Thresholds, updates: bool) -> None:
        self._session, self._path, self._thresholds, self._updates = session, path, thresholds, updates
        self.name = display_name(path)
        self.summary = f"{self.name} was not {'written' if updates else 'compared'}"
        self.is_written = False
        self._place = Location(self.name)
        self._build: Build | None = Build(Layouts(session.limits), session.limits)
        if updates and os.path.lexists(path) and not self._may_replace():
            raise UsageError(f"{self.name} is no baseline, so --update leaves it; delete it, or name another")

    def _open(self) -> Region:
        return Inputs([], self._session.limits).open(self._path, False)

    def _may_replace(self) -> bool:
        """A slip in the policy must not cost a file that is something else."""
        try:
            region = self._open()
            return not region.size or is_baseline(region)
        except Error:
            return False

    def add_kernel(self, row: KernelRow, path: str) -> None:
        self._add(lambda build: build.add_row(row, path), row.location)

    def add_function(self, function: Routine, location: Location) -> None:
        self._add(lambda build: build.add(function), location)

    def _add(self, add_to: Callable[[Build], None], location: Location) -> None:
        """A build that passes a limit is given up, and the policy's other checks go on."""
        try:
            if self._build is not None:
                add_to(self._build)
        except Error as error:
            self._build = None
            self._session.record_error(error.at(location))

    def failures(self, targets: list[str | None]) -> Iterator[Failure]:
        if self._build is None:
            return
        try:
            if self._updates:
                yield from self._write(self._build, targets)
            elif os.path.exists(self._path):
                yield from self._compare(self._build, Side(targets, Filters(), self._session.complete))
            else:
                yield Failure("baseline", f"{self.name} does not exist", f"To make it, {_UPDATE}.", "missing")
        except Error as error:
            if error.code in ("Malformed", "Truncated"):
                error = type(error)(f"{error.message}. Restore it, or {_UPDATE}")
            self._session.record_error(error.at(self._place))

    def _write(self, build: Build, targets: list[str | None]) -> Iterator[Failure]:
        if not self._session.complete:
            self.summary += ", since the inputs were not read whole"
        elif not build.kernel_count:
            message = f"the inputs hold no kernel, so {self.name} was not written"
            yield Failure("baseline", message, "Give the gate a build that has kernels.", "nothing-compared")
        else:
            try:
                os.makedirs(os.path.dirname(self._path) or os.curdir, exist_ok=True)
            except OSError as error:
                raise io_error("make the baseline's folder", error) from None
            write_file(self._path, map(str.encode, baseline_lines(build, targets)), overwrite=True)
            self.is_written, self.summary = True, f"wrote {self.name}; review and commit it"

    def _compare(self, build: Build, new: Side) -> Iterator[Failure]:
        session, region = self._session, self._open()
        if not baseline_format(region):
            raise Malformed("this is no baseline")
        saved = KernelTable(build.layouts, session.limits)
        old, new = in_common_scope(saved_side(session, region, self._place, saved), new)
        comparer = Comparer(old, new, build.layouts, self._thresholds, across_targets=False)
        yield from (target_failure(target, status) for status, target in comparer.failing_targets)
        for difference in differences(session, self._place, comparer, saved, build):
            if difference.regression:
                yield from baseline_failures(difference, self._thresholds)
        if session.complete and not comparer.has_compared:
            message = f"the build and {self.name} share no target that has kernels, so nothing was compared"
            advice = f"Check the inputs. If the build has moved to other GPUs, {_UPDATE}."
            yield Failure("baseline", message, advice, "nothing-compared")
        self.summary = f"{self.name}: {comparison_words(comparer)}"
