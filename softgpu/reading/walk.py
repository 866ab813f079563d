"""The only code that recurses into containers. It finds images, and reads none."""

from collections.abc import Callable, Generator, Iterator
from functools import cache, partial
from itertools import chain
from typing import NamedTuple

from softgpu.core.errors import BudgetSpent, Error, ExternalCode, Location, Step, UnrecognizedFormat
from softgpu.core.limits import Budget, inner_name_bytes, text_bytes
from softgpu.core.region import NamedFile, Region
from softgpu.core.stream import ByteStream
from softgpu.formats import registry
from softgpu.formats.containers.container import (
    Container,
    DeferredDetail,
    Detail,
    Item,
    Link,
    Member,
    Reference,
    Remark,
    Skip,
)
from softgpu.formats.containers.decompress import Expansion
from softgpu.model.found import EntryLabel, Fact, ImagePlace, Notice, PlainFile, Problem, Scope, Skipped
from softgpu.model.image import Bundle, External, ImageKind, Packing
from softgpu.reading.ahead import WORTH_A_THREAD_BYTES, Ahead, Task
from softgpu.reading.examine import Content, Data, Examiner, file_name, is_file
from softgpu.reading.inputs import Input, Inputs
from softgpu.reading.request import Request

OUTSIDE_LINK = "a symbolic link that leads out of the inputs; --follow-links reads it"
# The versions of a compressed bundle that state their size, so that listing one expands nothing.
_SIZED_BUNDLE_MAGICS = (b"CCOB\2\0", b"CCOB\3\0")

_Lister = Callable[..., Iterator[Item]]


class Found(NamedTuple):
    """An image that is not read yet. `holder` is the bytes of its bundle."""

    location: Location
    kind: ImageKind
    size: int | None
    region: Region | None
    label: EntryLabel | None = None
    external: External | None = None
    bundle: Bundle | None = None
    holder: Region | None = None
    stored_share: float = 1.0
    stored_with: str | None = None
    is_repeat: bool = False

    @property
    def place(self) -> ImagePlace:
        return ImagePlace(
            location=self.location,
            kind=self.kind,
            size=self.size,
            label=self.label,
            external=self.external,
            bundle=self.bundle,
            stored_share=self.stored_share,
            stored_with=self.stored_with,
            is_repeat=self.is_repeat,
        )


# A bare location is given only to a request `with_locations`.
WalkItem = Found | Problem | Notice | Skipped | PlainFile | Fact | Location


class Position(NamedTuple):
    """Where the walk is, and what the containers around that place have said of it."""

    location: Location
    scope: Scope = "any"
    bundle: Bundle | None = None
    holder: Region | None = None
    label: EntryLabel | None = None
    is_repeat: bool = False

    def below(self, step: Step, offset: int | None = None) -> Location:
        return Location(self.location.file, (*self.location.path, step), offset)

    def of_member(self, member: Member) -> "Position":
        location = self.below(member.step, member.offset)
        return Position(location, self.scope, self.bundle, self.holder, member.label, self.is_repeat)

    def inside(self, container: Container) -> "Position":
        scope = self.scope
        if container.role == "host":
            scope = "host"
        elif container.role == "device" and scope == "any":
            scope = "loose"
        return Position(self.location, scope=scope, is_repeat=self.is_repeat)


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
        self.inputs, self.request, self.resolves = inputs, request, resolves
        self.scan = scan and not request.files_only
        self.ahead = Ahead(jobs)

    def items(self) -> Generator[WalkItem, None, None]:
        walks: Iterator[_FileWalk] = (
            _FileWalk(self, source, number, self.scan) for number, source in enumerate(self.inputs)
        )
        if self.ahead.thread_count > 1 and not self.request.files_only:
            walks = self.ahead.run(walks, can_wait=lambda _: True, task_of=_FileWalk.first_task)
        for walk in walks:
            yield from walk.items()
            if walk.source.is_named and walk.found_nothing and not (self.scan or self.request.files_only):
                yield from self._search(walk)

    def _search(self, first_walk: "_FileWalk") -> Iterator[WalkItem]:
        """Before a file that was named is said to hold no device code, all of its bytes are searched."""
        for item in _FileWalk(self, first_walk.source, first_walk.number, scan=True).items():
            if isinstance(item, Found | Problem):
                yield item


class _FileWalk:
    """The walk of one input. It has a budget of its own, and shares only the threads with the others."""

    def __init__(self, walk: Walk, source: Input, number: int, scan: bool) -> None:
        self.source, self.number, self.scan = source, number, scan
        self.request, self.resolves, self.ahead = walk.request, walk.resolves, walk.ahead
        self.exclusions = walk.inputs.exclusions
        self.budget = Budget(walk.inputs.limits)
        self.examiner = Examiner(self.request, scan, self.budget)
        self.found_nothing = True
        self._region: Region | None = None
        self._begun_listing: Iterator[Item] | None = None
        self._last_error: Error | None = None

    def _open(self) -> Region:
        if self._region is None:
            self._region = self.source.open()
            self.budget.admit(self._region.size)
        return self._region

    def _close(self) -> None:
        """The file opens again by itself when it is next read."""
        if self._region and isinstance(self._region.store, NamedFile):
            self._region.store.close()

    def first_task(self) -> Task | None:
        """For a file that starts with a large compressed bundle: its expansion, which can begin early."""
        source = self.source
        if source.exclusion or source.link or self._passes_over(Location(source.name)):
            return None
        try:
            region = self._open()
            if not region.peek(0, 8).startswith(_SIZED_BUNDLE_MAGICS):
                return None
            from softgpu.formats.containers import bundle

            listing = bundle.members(region, self.budget)
            first = next(listing)
        except Error:
            # It is met again, and reported, when the file's turn comes.
            return None
        finally:
            self._close()
        self._begun_listing = chain([first], listing)
        expansion = _large_expansion(first)
        return Task(expansion, triage=None) if expansion else None

    def items(self) -> Iterator[WalkItem]:
        location = Location(self.source.name)
        if self.source.exclusion or self.source.link:
            self.found_nothing = False
            yield from self._left_unopened(location)
            return
        try:
            region = self._open()
            whole = Member(Step("member", None, 0), offset=0, open=lambda: region)
            if self.source.open_part:
                whole = whole._replace(lister=partial(_image_folder, self.source.open_part))
            location = location._replace(offset=region.offset)
            yield from self._visit(Position(location), whole, self.source.is_named)
        except Error as error:
            self.found_nothing = False
            yield Problem(error.at(location))
        finally:
            self._close()

    def _left_unopened(self, location: Location) -> Iterator[WalkItem]:
        source = self.source
        if source.link != "harmless":
            yield Skipped(location, source.exclusion or OUTSIDE_LINK)
        if source.link == "outside_code" and self.request.is_verdict:
            yield Problem(ExternalCode(f"this is {OUTSIDE_LINK}, and --exclude leaves it out", location))
        if source.link:
            yield from self._link(location)

    def _link(self, location: Location) -> Iterator[PlainFile]:
        if self.examiner.wanted_bytes(location) is not None:
            yield PlainFile(location, size=0, data=None, is_link=True)

    def _passes_over(self, location: Location) -> bool:
        passes_over = self.request.passes_over
        if passes_over is None or (self.source.is_named and not location.path):
            return False
        return is_file(location) and passes_over(location)

    def _exclusion(self, position: Position, step: Step) -> str | None:
        if not self.exclusions or step.kind != "member":
            return None
        return self.exclusions.reason(position.below(step))

    def _problem(self, error: Error, position: Position) -> Iterator[Problem]:
        if isinstance(error, BudgetSpent):
            raise error.at(position.location)
        # A stream that fails inside a member raises the same error in each listing around it.
        if error is not self._last_error:
            self._last_error = error.with_traceback(None)
            self.found_nothing = False
            self.budget.count_error()
            yield Problem(
                error.at(position.location),
                scope=position.scope,
                bundle=position.bundle,
                label=position.label,
            )

    def _visit(self, position: Position, member: Member, is_named: bool = False) -> Iterator[WalkItem]:
        """An error while opening costs this member. One while listing keeps the members before it."""
        location = position.location
        if self.request.with_locations:
            yield location
        if self.request.files_only and member.step.kind != "member":
            return
        try:
            if self._passes_over(location):
                size = member.open.size if isinstance(member.open, Expansion) else member.open().size
                yield PlainFile(location, size=size or 0, data=None, is_passed_over=True)
                return
            if isinstance(member.open, Expansion):
                data = member.open(self.examiner.triage(location, member))
            else:
                data = member.open()
            if member.lister:
                yield from self._enter(position, member.lister, data)
                return
            content = self.examiner.examine(data, location, position.label)
            offset = content.data.offset if isinstance(content.data, Region) else None
            if offset != location.offset:
                position = position._replace(location=location._replace(offset=offset))
            yield from self._follow(position, content, is_named)
        except Error as error:
            yield from self._problem(error, position)

    def _follow(self, position: Position, content: Content, is_named: bool) -> Iterator[WalkItem]:
        """Gives an image, goes into a container, or deals with a plain file."""
        identity, data = content.identity, content.data
        if self.request.files_only and not self.examiner.holds_files(identity):
            if identity is None and not registry.may_hold_code(content.head):
                yield from self._wanted_file(position.location, content)
        elif isinstance(identity, Container):
            data = ByteStream.of(data) if identity.forward else data
            yield from self._enter(position.inside(identity), self._lister(identity, position), data)
        elif identity:
            assert isinstance(data, Region)
            yield self._found(position, identity, data)
        else:
            yield from self._plain_file(position, content, is_named)

    def _lister(self, container: Container, position: Position) -> _Lister:
        if self._begun_listing and container.module == "bundle" and not position.location.path:
            listing = self._begun_listing
            return lambda region, budget: listing
        lister: _Lister = registry.module_of(container).members
        return _scanning(lister) if self.scan and container.role == "host" else lister

    def _plain_file(self, position: Position, content: Content, is_named: bool) -> Iterator[WalkItem]:
        location = position.location
        if is_named and not self.scan and self.examiner.wanted_bytes(location) is None:
            why = registry.why_unrecognized(Region(content.head, 0, len(content.head), None))
            raise UnrecognizedFormat(f"once expanded, {why}" if content.is_compressed else why)
        yield from self._wanted_file(location, content)
        if not is_named and is_file(location) and (reason := registry.why_suspect(file_name(location))):
            if content.is_compressed:
                # Damage near the start hides what it is, and only the checksum at the end tells of that.
                ByteStream.of(content.data).drain()
            yield Skipped(location, reason)
        if self.scan:
            yield from self._enter(position, _scanning(None), content.data)

    def _wanted_file(self, location: Location, content: Content) -> Iterator[PlainFile]:
        wanted, stored = self.examiner.wanted_bytes(location), content.stored
        if wanted is None:
            return
        data = None
        if isinstance(stored, Region) and stored.size <= wanted:
            data = stored.read(0, stored.size, "the file")
        yield PlainFile(location, size=stored.size or 0, data=data)

    def _found(self, position: Position, kind: ImageKind, region: Region) -> Found:
        self.budget.claim(region.size)
        self.found_nothing = False
        is_entry = position.label is not None
        return Found(
            location=position.location,
            kind=kind,
            size=region.size,
            region=region,
            label=position.label,
            bundle=position.bundle if is_entry else None,
            holder=position.holder if is_entry else None,
            stored_share=region.stored_share,
            stored_with=region.stored_with,
            is_repeat=position.is_repeat,
        )

    def _enter(self, position: Position, lister: _Lister, data: Data) -> Iterator[WalkItem]:
        depth = len(position.location.path)
        region = data if isinstance(data, Region) else data.region
        try:
            self.budget.claim(region.size if region else 0, depth)
            with self.budget.inside(depth + 1):
                yield from self._list(position, region, lister(data, self.budget))
            if isinstance(data, ByteStream):
                data.drain()
        except Error as error:
            yield from self._problem(error, position)

    def _list(self, position: Position, region: Region | None, listing: Iterator[Item]) -> Iterator[WalkItem]:
        # After a Packing, the position of the entries that it makes alternatives to one another.
        in_bundle = position
        # The excluded files that a hard link may still give another name, by their index.
        unread: set[int] = set()
        name_bytes = inner_name_bytes(position.location)
        for item in self.ahead.run(listing, _is_compressed, partial(self._task, position)):
            self.budget.count_results(1, name_bytes + _printed_bytes(item))
            if isinstance(item, Member):
                is_in_bundle = item.label is not None or item.step.kind == "bundle"
                yield from self._member(in_bundle if is_in_bundle else position, item, unread)
            elif isinstance(item, Packing):
                bundle = Bundle(position.location, item, position.scope == "host", self.number)
                in_bundle = position._replace(bundle=bundle, holder=region)
            elif isinstance(item, Error):
                yield from self._problem(item, in_bundle)
            elif isinstance(item, Detail | DeferredDetail):
                try:
                    yield from self._fact(position.location, item)
                except Error as error:
                    yield from self._problem(error, in_bundle)
            else:
                yield from self._statement(position, item)

    def _task(self, position: Position, item: Item) -> Task | None:
        expansion = _large_expansion(item)
        if expansion is None:
            return None
        assert isinstance(item, Member)
        location = position.below(item.step)
        if self._exclusion(position, item.step) or self._passes_over(location):
            return None
        return Task(expansion, self.examiner.triage(location, item))

    def _member(self, position: Position, member: Member, unread: set[int]) -> Iterator[WalkItem]:
        inner = position.of_member(member)
        if reason := self._exclusion(position, member.step):
            if member.same_as is None:
                unread.add(member.step.index)
            yield Skipped(position.below(member.step), reason)
            return
        if member.same_as in unread:
            # This is the first of the file's names that counts.
            unread.remove(member.same_as)
        elif member.same_as is not None:
            if not self._reads_again(inner.location):
                yield from self._link(position.below(member.step))
                return
            inner = inner._replace(is_repeat=True)
        self.budget.limits.check("depth", len(inner.location.path), "the nesting, at least,")
        yield from self._visit(inner, member)

    def _reads_again(self, hard_link: Location) -> bool:
        return self.request.every_name or bool(self.examiner.wanted_bytes(hard_link))

    def _fact(self, location: Location, item: Detail | DeferredDetail) -> Iterator[Fact]:
        if isinstance(item, DeferredDetail) and item.kind not in self.request.facts:
            return
        value = item.read() if isinstance(item, DeferredDetail) else item.value
        if type(value) in self.request.facts:
            yield Fact(location, value)

    def _statement(self, position: Position, item: Reference | Link | Skip | Remark) -> Iterator[WalkItem]:
        """What a container tells, as against the bytes that it holds."""
        if isinstance(item, Remark):
            yield Notice(position.location, item.message)
        elif isinstance(item, Skip):
            # The format has left a part unread on purpose, so the file is not searched either.
            self.found_nothing = False
            yield Skipped(position.below(item.step), item.reason)
        elif reason := self._exclusion(position, item.step):
            yield Skipped(position.below(item.step), reason)
        elif isinstance(item, Link):
            yield from self._link(position.below(item.step))
        elif isinstance(item, Reference) and not self.request.files_only:
            self.found_nothing = False
            external = item.external._replace(resolved=self.resolves(item.external, position.location))
            location = position.below(item.step, item.offset)
            yield Found(
                location,
                kind="external",
                size=item.size,
                region=None,
                external=external,
                is_repeat=position.is_repeat,
            )


def _is_compressed(item: Item) -> bool:
    return isinstance(item, Member) and isinstance(item.open, Expansion)


def _large_expansion(item: Item) -> Expansion | None:
    if isinstance(item, Member) and isinstance(item.open, Expansion):
        return item.open if item.open.size >= WORTH_A_THREAD_BYTES else None
    return None


def _printed_bytes(item: Item) -> int:
    """The memory of the text that an item adds to a result. Many items may share one long name."""
    if isinstance(item, Member | Link | Skip):
        return text_bytes(item.step.name or "")
    if isinstance(item, Reference):
        return sum(text_bytes(text) + 16 for text in (item.external.key, *item.external.search_paths))
    return text_bytes(item.message) if isinstance(item, Remark) else 0


def _scanning(host_lister: _Lister | None) -> _Lister:
    from softgpu.formats.containers import scan

    return partial(scan.members, host_lister)


def _image_folder(open_part: Callable[[str], Region], _: Region, budget: Budget) -> Iterator[Item]:
    from softgpu.formats.containers.image import folder_members

    @cache
    def admitted(name: str) -> Region:
        part = open_part(name)
        budget.admit(part.size)
        return part

    return folder_members(admitted, budget)
