"""`extract`: the images, byte for byte."""

import os
import re
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import chain
from typing import IO, NamedTuple, NoReturn, Unpack

from softgpu.api.choosing import keep_only
from softgpu.api.files import display_name, write_file
from softgpu.api.keywords import checks_keywords
from softgpu.api.naming import KernelFinder
from softgpu.api.options import Names, Targets
from softgpu.api.result import Result
from softgpu.api.session import ReadingOptions, Session, Sources
from softgpu.core.errors import Error, Location, UsageError, cut
from softgpu.core.region import Region, io_error, spool
from softgpu.core.words import count
from softgpu.model.image import Image
from softgpu.model.tree_path import file_name
from softgpu.reading.request import HEADERS_ONLY, Request
from softgpu.schemas.records import Record, location_record

_EXTENSIONS = {"code_object": "hsaco", "bitcode": "bc", "spirv": "spv", "brig": "brig", "other": "bin"}
_WINDOWS_DEVICE = re.compile(r"(con|prn|aux|nul|com[0-9]|lpt[0-9])(\.|$)", re.IGNORECASE)
_LONGEST_PART = 64
_IMAGE_SUFFIXES = (".hsaco", ".co", ".o", ".elf", ".bc", ".spv", ".bin", ".hipfb")
_CHOICES_LISTED = 20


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
    # The kernel for which `--name` chose it.
    kernel: str | None = None


class _Contents(NamedTuple):
    target: str | None
    kernel_names: list[str]


def _contents(image: Image) -> _Contents:
    return _Contents(
        target=image.target.id if image.target else None,
        kernel_names=[kernel.name for kernel in image.kernels or ()],
    )


def _safe(text: str) -> str:
    return re.sub(r"[^A-Za-z0-9._+-]+", "_", text[-_LONGEST_PART:])


class _Names:
    """Names that depend only on an image's place, and differ even where letter case does not count."""

    def __init__(self) -> None:
        self._uses: Counter[str] = Counter()

    def name(self, location: Location, target: str | None, extension: str) -> str:
        source = _safe(file_name(location)).strip(".-") or "input"
        place = "".join(f"{step.kind[0]}{step.index}" for step in location.path)
        stem = ".".join(filter(None, (source, place[-_LONGEST_PART:], target and _safe(target))))
        stem = f"_{stem}" if _WINDOWS_DEVICE.match(stem) else stem
        self._uses[key := f"{stem}.{extension}".lower()] += 1
        # No stem holds a tilde, so a numbered name cannot meet another.
        return f"{stem}.{extension}" if self._uses[key] == 1 else f"{stem}~{self._uses[key]}.{extension}"


def _pieces(session: Session, finder: KernelFinder, bundles: bool) -> Iterator[_Piece]:
    last_bundle, has_images = None, False
    request = Request(
        kernels_for=None if finder.patterns else HEADERS_ONLY, with_data=True, keeps_results=True
    )
    for image in session.images(_contents, request):
        place, bundle, kernel = image.place, image.place.bundle, None
        if finder.patterns:
            kernel = finder.first_match(image.summary.kernel_names, place.location)
            if kernel is None:
                continue
        has_images |= place.external is None
        if not bundles and image.data:
            yield _Piece(
                location=place.location,
                target=image.summary.target,
                extension=_EXTENSIONS[place.kind],
                data=image.data,
                kernel=kernel,
            )
        elif bundle and image.bundle_data and bundle.packing.format == "bundle" and bundle != last_bundle:
            last_bundle = bundle
            yield _Piece(
                location=bundle.location,
                target=None,
                extension="hipfb",
                data=image.bundle_data,
                kernel=kernel,
            )
    if bundles and has_images and last_bundle is None:
        session.record_notice("no image is in an offload bundle; leave out --bundles to write the images")


def _picked(session: Session, pieces: Iterator[_Piece], pick: int) -> Iterator[_Piece]:
    number = 0
    for number, piece in enumerate(pieces, 1):
        if number == pick:
            yield piece
    if 0 < number < pick:
        session.record_notice(f"--pick is {pick}, and the choice is among {count(number, 'image')}")


def _write_folder(
    session: Session, pieces: Iterator[_Piece], folder: str, force: bool
) -> Iterator[ExtractedFile]:
    names = _Names()
    for piece in pieces:
        path = os.path.join(folder, names.name(piece.location, piece.target, piece.extension))
        try:
            os.makedirs(folder, exist_ok=True)
        except OSError as error:
            session.record_error(io_error("create the folder", error).at(Location(display_name(folder))))
            return
        try:
            write_file(path, piece.data.chunks(), force)
        except Error as error:
            session.record_error(error.at(piece.location))
        else:
            yield ExtractedFile(
                path=display_name(path), location=piece.location, target=piece.target, bytes=piece.data.size
            )


def _refuse_several(session: Session, pieces: Iterator[_Piece]) -> NoReturn:
    number = 0
    for number, piece in enumerate(pieces, 1):
        if number <= _CHOICES_LISTED:
            target = f" ({piece.target})" if piece.target else ""
            kernel = f" has {cut(piece.kernel)}" if piece.kernel else ""
            session.record_notice(f"--pick {number}: {piece.location}{target}{kernel}")
    raise UsageError(
        f"-o - takes one image, and there are {number:,}; choose one with --pick N, "
        "narrow them with --device, --target or --name, or name a folder"
    )


def _write_stream(session: Session, pieces: Iterator[_Piece], stream: IO[bytes]) -> Iterator[ExtractedFile]:
    """Writes nothing until it is sure that there is only one image."""
    if (first := next(pieces, None)) is None:
        return
    data = spool(first.data.chunks())
    if second := next(pieces, None):
        _refuse_several(session, chain([first, second], pieces))
    if session.complete:
        stream.writelines(data.chunks())
        yield ExtractedFile(path="-", location=first.location, target=first.target, bytes=data.size)


@checks_keywords
def extract(
    *sources: Sources,
    output: str | os.PathLike[str] | IO[bytes],
    target: Targets | None = None,
    device: Targets | None = None,
    name: Names = (),
    pick: int | None = None,
    bundles: bool = False,
    force: bool = False,
    each: Callable[[ExtractedFile], object] | None = None,
    **options: Unpack[ReadingOptions],
) -> ExtractResult:
    """Write the images to files in a folder, or the only image to a binary file object."""
    if pick is not None and pick < 1:
        raise UsageError(f"--pick is {pick}, expected 1 or more")
    session = Session(sources, target, **options)
    files = []
    with KernelFinder(session, name) as finder:
        pieces = _pieces(session, finder, bundles)
        if pick is not None:
            pieces = _picked(session, pieces, pick)
        if isinstance(output, str | os.PathLike):
            if not (folder := os.fspath(output)):
                raise UsageError("-o is empty, expected a folder")
            if folder.lower().endswith(_IMAGE_SUFFIXES) and not os.path.isdir(folder):
                session.record_notice(
                    f"-o names a folder; `-o - > {display_name(folder)}` writes one image to a file"
                )
            session.reader.inputs.skip_directory(folder)
            written = _write_folder(session, pieces, folder, force)
        else:
            written = _write_stream(session, pieces, output)
        keep_only(session, device)
        for file in written:
            files.append(file)
            if each:
                each(file)
    return ExtractResult(outcome=session.outcome, files=tuple(files))
