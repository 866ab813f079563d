"""`extract`: the images, byte for byte."""

import os
import re
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from operator import attrgetter
from typing import IO, NamedTuple, Unpack

from softgpu.api.choosing import keep_only
from softgpu.api.files import display_name, write_file
from softgpu.api.keywords import checks_keywords
from softgpu.api.options import Targets
from softgpu.api.result import Result
from softgpu.api.session import ReadingOptions, Session, Sources
from softgpu.core.errors import Error, Location, UsageError
from softgpu.core.region import Region, io_error, spool
from softgpu.reading.request import HEADERS_ONLY, Request
from softgpu.schemas.records import Record, location_record

_EXTENSIONS = {"code_object": "hsaco", "bitcode": "bc", "spirv": "spv", "brig": "brig", "other": "bin"}
_WINDOWS_DEVICE = re.compile(r"(con|prn|aux|nul|com[0-9]|lpt[0-9])(\.|$)", re.IGNORECASE)
_LONGEST_PART = 64


class ExtractedFile(NamedTuple):
    path: str
    location: Location
    target: str | None
    bytes: int


@dataclass(frozen=True)
class ExtractResult(Result):
    command = "extract"
    files: tuple[ExtractedFile, ...]

    def _is_yes(self) -> bool:
        return bool(self.files)

    def _body(self) -> Record:
        return {
            "files": [file._asdict() | {"location": location_record(file.location)} for file in self.files]
        }


class _Piece(NamedTuple):
    location: Location
    target: str | None
    extension: str
    data: Region


def _safe(text: str) -> str:
    return re.sub(r"[^A-Za-z0-9._+-]+", "_", text[-_LONGEST_PART:])


class _Names:
    """Names that depend only on an image's place, and differ even where letter case does not count."""

    def __init__(self) -> None:
        self._uses: Counter[str] = Counter()

    def name(self, location: Location, target: str | None, extension: str) -> str:
        members = [step.name or "" for step in location.path if step.kind == "member"]
        source = _safe(re.split(r"[/\\]", (members or [location.file])[-1])[-1]).strip(".-") or "input"
        place = "".join(f"{step.kind[0]}{step.index}" for step in location.path)
        stem = ".".join(filter(None, (source, place[-_LONGEST_PART:], target and _safe(target))))
        stem = f"_{stem}" if _WINDOWS_DEVICE.match(stem) else stem
        self._uses[key := f"{stem}.{extension}".lower()] += 1
        # No stem holds a tilde, so a numbered name cannot meet another.
        return f"{stem}.{extension}" if self._uses[key] == 1 else f"{stem}~{self._uses[key]}.{extension}"


def _pieces(session: Session, bundles: bool) -> Iterator[_Piece]:
    last_bundle = None
    request = Request(kernels_for=HEADERS_ONLY, with_data=True, keeps_results=True)
    for image in session.images(attrgetter("target"), request):
        place, bundle = image.place, image.place.bundle
        if not bundles and image.data:
            yield _Piece(
                place.location, image.summary and image.summary.id, _EXTENSIONS[place.kind], image.data
            )
        elif bundle and image.bundle_data and bundle.packing.format == "bundle" and bundle != last_bundle:
            last_bundle = bundle
            yield _Piece(bundle.location, None, "hipfb", image.bundle_data)
    if bundles and session.admitted_images and last_bundle is None:
        session.tell("no image is in an offload bundle; leave out --bundles to write the images")


def _write_folder(
    session: Session, pieces: Iterator[_Piece], folder: str, force: bool
) -> Iterator[ExtractedFile]:
    names = _Names()
    for location, target, extension, data in pieces:
        path = os.path.join(folder, names.name(location, target, extension))
        try:
            os.makedirs(folder, exist_ok=True)
        except OSError as error:
            session.fail(io_error("create the folder", error).at(Location(display_name(folder))))
            return
        try:
            write_file(path, data.chunks(), force)
        except Error as error:
            session.fail(error.at(location))
        else:
            yield ExtractedFile(display_name(path), location, target, data.size)


def _write_stream(session: Session, pieces: Iterator[_Piece], stream: IO[bytes]) -> Iterator[ExtractedFile]:
    """Writes nothing until it is sure that there is only one image."""
    if (first := next(pieces, None)) is None:
        return
    data = spool(first.data.chunks())
    if second := next(pieces, None):
        raise UsageError(
            f"-o - takes one image, and there are several, such as {first.location} and {second.location}; "
            "choose one with --target, --device or a URI from `ls --by image`, or name a folder"
        )
    if session.complete:
        stream.writelines(data.chunks())
        yield ExtractedFile("-", first.location, first.target, data.size)


@checks_keywords
def extract(
    *sources: Sources,
    output: str | os.PathLike[str] | IO[bytes],
    target: Targets | None = None,
    device: Targets | None = None,
    bundles: bool = False,
    force: bool = False,
    each: Callable[[ExtractedFile], object] | None = None,
    **options: Unpack[ReadingOptions],
) -> ExtractResult:
    """Write the images to files in a folder, or the only image to a binary file object."""
    session = Session(sources, target, **options)
    if isinstance(output, str | os.PathLike):
        if not (folder := os.fspath(output)):
            raise UsageError("-o is empty, expected a folder")
        session.reader.inputs.skip_directory(folder)
        written = _write_folder(session, _pieces(session, bundles), folder, force)
    else:
        written = _write_stream(session, _pieces(session, bundles), output)
    keep_only(session, device)
    files = []
    for file in written:
        files.append(file)
        if each:
            each(file)
    return ExtractResult(session.outcome, tuple(files))
