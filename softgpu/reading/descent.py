"""The only code that recurses into containers. It finds the images of one input file, and reads none."""

import posixpath
from collections.abc import Callable, Iterator
from functools import partial
from typing import NamedTuple

from softgpu.core.errors import BudgetSpent, Error, ExternalCode, Location, Step, UnrecognizedFormat
from softgpu.core.limits import Budget, inner_name_bytes, text_bytes
from softgpu.core.region import Region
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
from softgpu.model.found import Fact, Notice, PlainFile, Problem, Skipped
from softgpu.model.image import Bundle, External, ImageKind, Packing
from softgpu.reading.ahead import WORTH_A_THREAD_BYTES, Ahead, Task
from softgpu.reading.examine import Content, Data, Examiner, file_name, is_file
from softgpu.reading.exclusions import Exclusions
from softgpu.reading.folders import is_named_as_code
from softgpu.reading.position import Found, Position, WalkItem
from softgpu.reading.request import Request

_Lister = Callable[..., Iterator[Item]]


class Surroundings(NamedTuple):
    """What the descents into all the inputs have in common."""

    request: Request
    exclusions: Exclusions
    # Whether the code that a reference names is among the inputs.
    resolves: Callable[[External, Location], bool]
    ahead: Ahead


class Descent:
    """Goes down through one input file. With `scan`, it also searches the bytes that no table points at."""

    def __init__(
        self, surroundings: Surroundings, budget: Budget, input_number: int, is_named: bool, scan: bool
    ) -> None:
        self.request, self.exclusions = surroundings.request, surroundings.exclusions
        self.resolves, self.ahead = surroundings.resolves, surroundings.ahead
        self.budget, self.input_number, self.is_named, self.scan = budget, input_number, is_named, scan
        self.examiner = Examiner(self.request, scan, budget)
        # A named file is searched afterwards, unless this descent settles what it holds.
        self.needs_search = is_named and not scan and not self.request.files_only
        self._last_error: Error | None = None

    def settle(self) -> None:
        """The file has shown an image, an error, or a part that is left unread on purpose."""
        self.needs_search = False

    def link(self, location: Location, target: str | None = None) -> Iterator[PlainFile]:
        if self.examiner.wanted_bytes(location) is not None:
            yield PlainFile(location, size=0, data=None, is_link=True, link_target=target)

    def passes_over(self, location: Location) -> bool:
        passes_over = self.request.passes_over
        if passes_over is None or (self.is_named and not location.path):
            return False
        return is_file(location) and passes_over(location)

    def _exclusion(self, position: Position, step: Step) -> str | None:
        if not self.exclusions or step.kind != "member":
            return None
        return self.exclusions.reason(position.below(step))

    def _problem(self, error: Error, position: Position) -> Iterator[Problem]:
        if isinstance(error, BudgetSpent):
            raise error.at(position.location)
        # A stream that fails inside a member raises the same error object in each listing around it.
        if error is not self._last_error:
            # This is still the same object. Its traceback would keep the input's data alive.
            self._last_error = error.with_traceback(None)
            self.settle()
            self.budget.count_error()
            yield Problem(
                error.at(position.location),
                scope=position.scope,
                bundle=position.bundle,
                label=position.label,
            )

    def visit(self, position: Position, member: Member) -> Iterator[WalkItem]:
        """An error while opening costs this member. One while listing keeps the members before it."""
        location = position.location
        if self.request.with_locations:
            yield location
        if self.request.files_only and member.step.kind != "member":
            return
        try:
            if self.passes_over(location):
                self.settle()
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
            yield from self._follow(position, content)
        except Error as error:
            yield from self._problem(error, position)

    def _follow(self, position: Position, content: Content) -> Iterator[WalkItem]:
        """Gives an image, goes into a container, or deals with a plain file."""
        identity, data = content.identity, content.data
        if self.request.files_only and not self.examiner.holds_files(identity):
            if identity is None and not registry.may_hold_code(content.head):
                yield from self._wanted_file(position.location, content)
        elif isinstance(identity, Container):
            data = ByteStream.of(data) if identity.forward else data
            yield from self._enter(position.inside(identity), self._lister(identity), data)
        elif identity:
            assert isinstance(data, Region)
            yield self._found(position, identity, data)
        else:
            yield from self._plain_file(position, content)

    def _lister(self, container: Container) -> _Lister:
        lister: _Lister = registry.module_of(container).members
        return _scanning(lister) if self.scan and container.role == "host" else lister

    def _plain_file(self, position: Position, content: Content) -> Iterator[WalkItem]:
        location = position.location
        is_named = self.is_named and not location.path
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
        self.settle()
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
            crowding_bytes=self.budget.crowding_bytes,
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
        bundle_position = position
        # The excluded files that a hard link may still give another name, by their index.
        unread: set[int] = set()
        name_bytes = inner_name_bytes(position.location)
        for item in self.ahead.run(listing, _is_compressed, partial(self._task, position)):
            self.budget.count_results(1, name_bytes + _printed_bytes(item))
            if isinstance(item, Member):
                is_in_bundle = item.label is not None or item.step.kind == "bundle"
                yield from self._member(bundle_position if is_in_bundle else position, item, unread)
            elif isinstance(item, Packing):
                bundle = Bundle(
                    location=position.location,
                    packing=item,
                    embedded=position.scope == "host",
                    input_number=self.input_number,
                )
                bundle_position = position._replace(bundle=bundle, holder=region)
            elif isinstance(item, Error):
                yield from self._problem(item, bundle_position)
            elif isinstance(item, Detail | DeferredDetail):
                try:
                    yield from self._fact(position.location, item)
                except Error as error:
                    yield from self._problem(error, bundle_position)
            else:
                yield from self._statement(position, item)

    def _task(self, position: Position, item: Item) -> Task | None:
        expansion = large_expansion(item)
        if expansion is None:
            return None
        assert isinstance(item, Member)
        location = position.below(item.step)
        if self._exclusion(position, item.step) or self.passes_over(location):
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
                yield from self.link(position.below(member.step))
                return
            inner = inner._replace(is_repeat=True)
        self.budget.limits.check("depth", len(inner.location.path), "the nesting, at least,")
        yield from self.visit(inner, member)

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
            self.settle()
            yield Skipped(position.below(item.step), item.reason)
        elif reason := self._exclusion(position, item.step):
            yield Skipped(position.below(item.step), reason)
        elif isinstance(item, Link):
            yield from self._link_into_excluded_folder(position, item)
            yield from self.link(position.below(item.step), item.target)
        elif isinstance(item, Reference) and not self.request.files_only:
            self.settle()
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

    def _link_into_excluded_folder(self, position: Position, link: Link) -> Iterator[Skipped | Problem]:
        """As on disk, such a link is a name for code that was not excluded and is not read."""
        name = link.step.name or ""
        if not (link.target and (is_named_as_code(name) or is_named_as_code(link.target))):
            return
        target = posixpath.normpath(posixpath.join("/", posixpath.dirname(name), link.target))
        if self._exclusion(position, link.step._replace(name=posixpath.dirname(target))):
            location, reason = position.below(link.step), "a symbolic link into a folder that is excluded"
            yield Skipped(location, reason)
            if self.request.is_verdict:
                error = ExternalCode(f"this is {reason}; exclude it too, or read that folder", location)
                yield Problem(error, is_unfollowed_link=True)


def _is_compressed(item: Item) -> bool:
    return isinstance(item, Member) and isinstance(item.open, Expansion)


def large_expansion(item: Item) -> Expansion | None:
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
