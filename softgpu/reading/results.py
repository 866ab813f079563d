"""Reads an image for a question, and holds what comes of all the reading to the limits.

The format modules count nothing. What they made of an image is counted here, before a command prints it.
"""

from collections.abc import Callable, Sequence
from typing import Generic, Literal, NamedTuple, TypeVar

from softgpu.core.errors import Error, LimitExceeded, Location
from softgpu.core.limits import (
    BYTES_PER_RESULT,
    BYTES_PER_ROW,
    Limits,
    Meter,
    inner_name_bytes,
    text_bytes,
)
from softgpu.model.found import Fact, PlainFile, Problem, ReadImage, Skipped
from softgpu.model.image import Image, Kernel
from softgpu.reading.images import read_image
from softgpu.reading.position import Found
from softgpu.reading.request import Request

Summary = TypeVar("Summary")
# An image that is refused keeps this many of the errors that came before.
_ERRORS_BEFORE_A_REFUSAL = 3
_REGISTER_WORD_BYTES = 20


class ImageResult(NamedTuple, Generic[Summary]):
    """What a worker sends back for one image. `decoded_bytes` estimates the memory that reading it took."""

    status: Literal["ok", "rejected", "error"]
    errors: tuple[Error, ...]
    remark: str | None
    summary: Summary
    decoded_bytes: int


def read_and_summarize(
    request: Request, summarize: Callable[[Image], Summary], limits: Limits, found: Found
) -> ImageResult[Summary]:
    meter = Meter(limits, found.region.size if found.region else 0)
    meter.held_bytes = found.crowding_bytes
    image = read_image(found, request, meter)
    if image.kind == "code_object" and image.status != "rejected":
        try:
            _count_records(image, meter)
        except LimitExceeded as error:
            image = _refused(image, error)
    return ImageResult(
        status=image.status,
        errors=image.errors,
        remark=image.remark,
        summary=summarize(image),
        decoded_bytes=meter.held_bytes,
    )


def _count_records(image: Image, meter: Meter) -> None:
    """Any number of records may share one long name, which is then printed with each of them."""
    kernels, symbols, relocations = image.kernels or (), image.symbols or (), image.relocations or ()
    if not (kernels or symbols or relocations or image.errors or image.metadata):
        return
    location_bytes = inner_name_bytes(image.location)
    meter.count_results(len(kernels) + len(image.errors), location_bytes)
    meter.hold((len(kernels) + _distinct_descriptors(kernels)) * BYTES_PER_RESULT)
    meter.hold(len(image.errors) * (BYTES_PER_RESULT + location_bytes))
    meter.count_bytes(len(symbols) * location_bytes)

    printf_formats = image.metadata.get("amdhsa.printf") if image.metadata else None
    format_count = len(printf_formats) if isinstance(printf_formats, list) else 0
    meter.count_rows(len(symbols) + len(relocations) + format_count)

    # The names of the other kernels were counted with their metadata.
    names: list[str | None] = [kernel.name for kernel in kernels if kernel.metadata is None]
    for symbol in symbols:
        names += (symbol.name, symbol.section)
    for relocation in relocations:
        names += (relocation.symbol, relocation.table)
    for name in filter(None, names):
        meter.count_text(text_bytes(name))


def _distinct_descriptors(kernels: Sequence[Kernel]) -> int:
    """From V3, descriptors that end in the same register words share the decoded fields."""
    descriptors = [kernel.descriptor for kernel in kernels if kernel.descriptor]
    if any(descriptor.amd_kernel_code for descriptor in descriptors):
        return len(descriptors)
    return len({descriptor.raw[-_REGISTER_WORD_BYTES:] for descriptor in descriptors})


def _refused(image: Image, refusal: LimitExceeded) -> Image:
    """The image with nothing of what was read in it. It names the first limit that was met."""
    damage = [error for error in image.errors if not isinstance(error, LimitExceeded)]
    refusals = [error for error in image.errors if isinstance(error, LimitExceeded)]
    last = refusals[0] if refusals else refusal.at(image.location)
    return Image(
        location=image.location,
        size=image.size,
        kind=image.kind,
        entry_id=image.entry_id,
        status="error",
        errors=(*damage[:_ERRORS_BEFORE_A_REFUSAL], last),
        target=image.target,
        elf=image.elf,
    )


def kept_bytes(item: object, request: Request) -> tuple[int, Location | None]:
    """The memory that a command holds of an item until its end, and the item's location."""
    if isinstance(item, PlainFile):
        size = _record_bytes(BYTES_PER_ROW, item.location) + text_bytes(item.link_target or "")
        return size, item.location
    if isinstance(item, Skipped | Fact):
        return _record_bytes(BYTES_PER_ROW, item.location), item.location
    if isinstance(item, Problem):
        return _error_bytes(item.error), item.error.location
    if isinstance(item, ReadImage) and item.status != "rejected":
        size = sum(map(_error_bytes, item.errors))
        if request.keeps_results:
            size += _record_bytes(BYTES_PER_RESULT, item.place.location)
        return size, item.place.location
    return 0, None


def _error_bytes(error: Error) -> int:
    assert error.location
    return _record_bytes(BYTES_PER_RESULT, error.location) + text_bytes(error.message)


def _record_bytes(own_bytes: int, location: Location) -> int:
    return own_bytes + BYTES_PER_ROW * len(location.path) + text_bytes(str(location))
