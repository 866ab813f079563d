"""Turns what the user named into regions: files, directories, pipes, standard input and bytes."""

import os
import stat
import sys
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import IO, NamedTuple

from softgpu.core.errors import Error, Io, Location
from softgpu.core.limits import Limits
from softgpu.core.region import CHUNK_BYTES, NamedFile, Region, io_error, spool, unopenable
from softgpu.reading.exclusions import Exclusions
from softgpu.reading.folders import FolderItem, Folders, LinkKind
from softgpu.reading.folders import display_name as display_name
from softgpu.reading.uri import is_uri, parse_uri

Source = str | os.PathLike[str] | bytes | bytearray | memoryview | IO[bytes]
STANDARD_INPUT = "-"
_SHELL_LEAVES_WILDCARDS = sys.platform == "win32"


class Input(NamedTuple):
    """One with an `exclusion`, which is the reason, or with a `link` is not to be opened."""

    name: str
    open: Callable[[], Region]
    is_named: bool
    exclusion: str | None = None
    link: LinkKind | None = None
    # For a folder that is one input: opens a file in it.
    open_part: Callable[[str], Region] | None = None


def _with_wildcards_expanded(source: Source) -> Sequence[Source]:
    """No file there has * or ? in its name. A pattern that matches nothing stays, and fails to open."""
    if not (_SHELL_LEAVES_WILDCARDS and isinstance(source, str)) or is_uri(source):
        return [source]
    from glob import glob

    if "*" not in source and "?" not in source.removeprefix("\\\\?\\"):
        return [source]
    return sorted(glob(source.replace("[", "[[]"))) or [source]


def _wait_for_writer(fifo: IO[bytes]) -> None:
    """Until one has come, a read would take the FIFO for empty."""
    import select

    waiting = select.poll()
    waiting.register(fifo, select.POLLIN)
    waiting.poll()


class Inputs:
    """Can be gone through twice: a pipe is read once and kept."""

    def __init__(
        self,
        sources: Sequence[Source],
        limits: Limits,
        exclude: Sequence[str] = (),
        follow_links: bool = False,
    ) -> None:
        self.sources = [match for source in sources for match in _with_wildcards_expanded(source)]
        self.paths = [os.fspath(source) for source in self.sources if isinstance(source, str | os.PathLike)]
        self.limits, self.exclusions, self.follow_links = limits, Exclusions(exclude), follow_links
        self.skipped_directory: str | None = None
        self._pipes: dict[str, Region | Error] = {}

    def skip_directory(self, path: str) -> None:
        """Keeps a command's own output out of its inputs."""
        self.skipped_directory = os.path.realpath(path)

    def __iter__(self) -> Iterator[Input]:
        folders = Folders(self.paths, self.exclusions, self.follow_links, self.skipped_directory)
        for number, source in enumerate(self.sources, 1):
            suffix = f" {number}" if number > 1 else ""
            if isinstance(source, bytes | bytearray | memoryview):
                yield Input(f"<bytes{suffix}>", partial(self._from_bytes, source), is_named=True)
            elif not isinstance(source, str | os.PathLike):
                name = getattr(source, "name", None)
                shown = display_name(name) if isinstance(name, str) else f"<stream{suffix}>"
                yield Input(shown, partial(self._from_stream, source), is_named=True)
            elif source != STANDARD_INPUT and os.path.isdir(source):
                yield from map(self._from_folder, folders.below(os.fspath(source)))
            else:
                path = os.fspath(source)
                name, opener = display_name(path), partial(self.open, path, source == STANDARD_INPUT)
                yield Input(name, opener, is_named=True, exclusion=self.exclusions.reason(Location(name)))

    def _from_folder(self, item: FolderItem) -> Input:
        name = display_name(item.path)
        if item.is_image:
            open_nothing = partial(Region, b"", 0, 0, None)
            return Input(name, open_nothing, is_named=False, open_part=partial(self._open_part, item.path))
        if item.error:
            return Input(name, partial(unopenable, item.error), is_named=False)
        opener = partial(self._open_file, item.path, is_named=False)
        return Input(name, opener, is_named=False, exclusion=item.exclusion, link=item.link)

    def _open_part(self, folder: str, name: str) -> Region:
        """`docker save` links a layer that repeats, so a link may be followed within the folder."""
        path = os.path.realpath(os.path.join(folder, name))
        if not (self.follow_links or path.startswith(os.path.join(os.path.realpath(folder), ""))):
            raise Io(f"{name} is a symbolic link that leads out of the image; --follow-links reads it")
        part = self._open_file(path, False)
        assert isinstance(part.store, NamedFile)
        part.store.close()
        # Its offsets are not the folder's.
        return Region(part.store, 0, part.size, None)

    def _from_uri(self, uri: str) -> Region:
        path, offset, size = parse_uri(uri)
        file = self._open_file(path, False)
        return file if size is None else file.slice(offset, size, "the URI's range")

    def _from_bytes(self, source: bytes | bytearray | memoryview) -> Region:
        data = bytes(source)
        self.limits.check("file_bytes", len(data), "the input's size")
        return Region(data, 0, len(data), 0)

    def _from_stream(self, stream: IO[bytes]) -> Region:
        key = f"\0{id(stream)}"  # No path has a NUL.
        if key not in self._pipes:
            self._keep_pipe(key, stream)
        return self.open(key, False)

    def open(self, path: str, is_standard_input: bool) -> Region:
        if is_uri(path):
            return self._from_uri(path)
        if path not in self._pipes and is_standard_input:
            if sys.stdin is None or sys.stdin.isatty():
                raise Io("standard input is not a file or a pipe; redirect one into it")
            self._keep_pipe(path, sys.stdin.buffer)
        if path not in self._pipes:
            return self._open_file(path, True)
        kept = self._pipes[path]
        return kept if isinstance(kept, Region) else unopenable(kept)

    def _open_file(self, path: str, is_named: bool) -> Region:
        store = NamedFile(path)
        try:
            file, status = store.open()
            if is_named and stat.S_ISFIFO(status.st_mode):
                _wait_for_writer(file)
                os.set_blocking(file.fileno(), True)
                self._keep_pipe(path, file)
                return self.open(path, False)
        except OSError as error:
            raise io_error("open the file", error) from None
        except ValueError as error:
            raise Io(f"cannot open the file: {error}") from None
        if not stat.S_ISREG(status.st_mode):
            raise Io("this is a device or a socket, expected a file, a directory or a pipe")
        self.limits.check("file_bytes", status.st_size, "the file's size")
        return Region(store, 0, status.st_size, 0)

    def _keep_pipe(self, path: str, file: IO[bytes]) -> None:
        def chunks() -> Iterator[bytes]:
            size = 0
            try:
                while chunk := file.read(CHUNK_BYTES):
                    size += len(chunk)
                    self.limits.check("file_bytes", size, "the input's size, at least,")
                    yield chunk
            except OSError as error:
                raise io_error("read the input", error) from None

        try:
            self._pipes[path] = spool(chunks(), offset=0)
        except Error as error:
            self._pipes[path] = error
