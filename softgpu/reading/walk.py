"""Goes through the inputs in order: opens each file, and hands it to a descent."""

from collections.abc import Callable, Generator, Iterator
from functools import cache, partial
from itertools import chain

from softgpu.core.errors import Error, ExternalCode, Location, Step
from softgpu.core.limits import Budget
from softgpu.core.region import Region
from softgpu.formats import registry
from softgpu.formats.containers.container import HEAD_BYTES, Item, Lister, Member
from softgpu.model.found import Problem, Scope, Skipped
from softgpu.model.image import External
from softgpu.reading.ahead import Ahead, Task
from softgpu.reading.descent import Descent, Surroundings, large_expansion
from softgpu.reading.folders import OUTSIDE_LINK
from softgpu.reading.inputs import Input, Inputs
from softgpu.reading.position import Found, Position, WalkItem
from softgpu.reading.request import Request

# The versions of a compressed bundle that state their size, so that listing one expands nothing.
_SIZED_BUNDLE_MAGICS = (b"CCOB\2\0", b"CCOB\3\0")


class Walk:
    """Every image and problem of the inputs, in file order.

    `resolves` says whether the code that a reference names is among the inputs.
    """

    def __init__(
        self,
        inputs: Inputs,
        request: Request,
        resolves: Callable[[External, Location], bool],
        scan: bool = False,
        jobs: int = 1,
    ) -> None:
        self.inputs, self.request = inputs, request
        self.scan = scan and not request.files_only
        self.ahead = Ahead(jobs)
        self._surroundings = Surroundings(
            request=request, exclusions=inputs.exclusions, resolves=resolves, ahead=self.ahead
        )

    def items(self) -> Generator[WalkItem, None, None]:
        files: Iterator[_File] = (
            self._file(source, number, self.scan) for number, source in enumerate(self.inputs)
        )
        if self.ahead.thread_count > 1 and not self.request.files_only:
            files = self.ahead.run(files, can_wait=lambda _: True, task_of=_File.begin_early)
        for file in files:
            if file.source.exclusion or file.source.link:
                yield from self._left_unopened(file)
                continue
            yield from file.items()
            if file.descent.needs_search:
                yield from self._search(file)

    def _file(self, source: Input, number: int, scan: bool) -> "_File":
        budget = Budget(self.inputs.limits)
        return _File(source, Descent(self._surroundings, budget, number, source.is_named, scan))

    def _left_unopened(self, file: "_File") -> Iterator[WalkItem]:
        location, link_kind = Location(file.source.name), file.source.link
        if link_kind == "harmless":
            pass  # What it leads to is read under its own name, or holds no code.
        elif file.source.exclusion:
            yield Skipped(location, file.source.exclusion)
        else:
            yield Skipped(location, OUTSIDE_LINK)
        if link_kind == "outside_code" and self.request.is_verdict:
            error = ExternalCode(f"this is {OUTSIDE_LINK}, and --exclude leaves it out", location)
            yield Problem(error, is_unfollowed_link=True)
        if link_kind is not None:
            yield from file.descent.link(location)

    def _search(self, file: "_File") -> Iterator[WalkItem]:
        """Before a file that was named is said to hold no device code, all of its bytes are searched."""
        for item in self._file(file.source, file.descent.input_number, scan=True).items():
            # The first pass has given everything else already.
            if isinstance(item, Found | Problem):
                yield item


class _File:
    """One input. It has a budget of its own, so nothing in it depends on when it is begun."""

    def __init__(self, source: Input, descent: Descent) -> None:
        self.source, self.descent = source, descent
        self._region: Region | None = None
        self._begun_bundles: Iterator[Item] | None = None

    def _open(self) -> Region:
        if self._region is None:
            self._region = self.source.open()
            self.descent.budget.admit(self._region.size)
        return self._region

    def _close(self) -> None:
        if self._region:
            self._region.close()

    def begin_early(self) -> Task | None:
        """If the file starts with a large compressed bundle, gives the expansion of that."""
        source = self.source
        if source.exclusion or source.link or self.descent.passes_over(Location(source.name)):
            return None
        try:
            region = self._open()
            head = region.peek(0, HEAD_BYTES)
            if not head.startswith(_SIZED_BUNDLE_MAGICS) or registry.forward_container(head, source.name):
                return None
            from softgpu.formats.containers import bundle

            listing = bundle.members(region, self.descent.budget)
            first = next(listing)
        except Error:
            # It is met again, and reported, when the file's turn comes.
            return None
        finally:
            self._close()
        self._begun_bundles = chain([first], listing)
        expansion = large_expansion(first)
        return Task(expansion, triage=None) if expansion else None

    def _as_member(self, region: Region) -> Member:
        """A descent treats the input like a member with no name. With no lister, its bytes say what it is."""
        lister: Lister | None = None
        if self.source.open_part:
            # A folder that is a container image is one input, and has no bytes of its own.
            lister = partial(_container_image_files, self.source.open_part)
        elif self._begun_bundles:
            lister = self._go_on_with_bundles
        return Member(Step("member", None, 0), offset=0, open=lambda: region, lister=lister)

    def _go_on_with_bundles(self, region: Region, budget: Budget) -> Iterator[Item]:
        assert self._begun_bundles
        return self._begun_bundles

    def items(self) -> Iterator[WalkItem]:
        location = Location(self.source.name)
        try:
            region = self._open()
            location = Location(self.source.name, offset=region.offset)
            # The descent gives this scope to a file of bundles, but does not look at one that has been begun.
            scope: Scope = "loose" if self._begun_bundles else "any"
            yield from self.descent.visit(Position(location, scope=scope), self._as_member(region))
        except Error as error:
            self.descent.settle()
            yield Problem(error.at(location))
        finally:
            self._close()


def _container_image_files(open_part: Callable[[str], Region], _: Region, budget: Budget) -> Iterator[Item]:
    from softgpu.formats.containers.image import folder_members

    @cache
    def admitted(name: str) -> Region:
        part = open_part(name)
        budget.admit(part.size)
        return part

    return folder_members(admitted, budget)
