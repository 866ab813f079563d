"""`read` and `inspect`: everything about each image."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import TypeVar, Unpack

from softgpu.api.choosing import keep_only
from softgpu.api.keywords import checks_keywords
from softgpu.api.options import Names, Targets, admitted_targets, chosen_names, patterns, target_words
from softgpu.api.session import Outcome, ReadingOptions, Session, Sources
from softgpu.model.found import Problem, ReadImage
from softgpu.model.image import Image
from softgpu.reading.reopening import ImageLoader
from softgpu.reading.request import Request

Summary = TypeVar("Summary")
PARTS = ("segments", "symbols", "relocations", "registers")


def chosen_parts(include: Names) -> frozenset[str]:
    names = chosen_names("--include", patterns("--include", include), (*PARTS, "all"))
    return frozenset(PARTS if "all" in names else names)


@checks_keywords
def read(
    *sources: Sources,
    targets: Targets | None = None,
    target: Targets | None = None,
    device: Targets | None = None,
    with_data: bool = False,
    include: Names = (),
    **options: Unpack[ReadingOptions],
) -> Iterator[Image]:
    """Yield the device images in the sources, lazily and in file order.

    `targets` leaves out the images for other processors, and `device` all that the GPU would not load.
    `include` names any of "segments", "symbols" and "relocations", and fills those attributes.
    `with_data` fills `data`, which `Image.load` needs.
    An image's own errors are in its `errors`. Any other error is raised, unless `on_error` is given:
    then it gets the error and reading goes on.
    """
    on_error = options.pop("on_error", None)
    request = Request(with_data=with_data, parts=chosen_parts(include))
    session = Session(sources, target, **options)
    if targets is not None:
        # An empty list admits nothing here, where a command refuses it.
        words = target_words(targets)
        session.targets = admitted_targets(words) if words else ()

    def images() -> Iterator[Image]:
        keep_only(session, device)
        for item in session.read(_whole, request, keeps_image_errors=False):
            if isinstance(item, ReadImage):
                _unshare_arguments(item.summary)
                if with_data and item.data:
                    data = item.data.read(0, item.data.size, "the image")
                    yield item.summary._replace(data=data, loader=ImageLoader(session.limits))
                else:
                    yield item.summary
            elif isinstance(item, Problem):
                if on_error is None:
                    raise item.error
                on_error(item.error)

    return images()


def _whole(image: Image) -> Image:
    return image


def _unshare_arguments(image: Image) -> None:
    """Reading gives kernels with equal arguments one list, and a caller may change what it is given."""
    for kernel in image.kernels or ():
        if isinstance(kernel.metadata, dict) and ".args" in kernel.metadata:
            kernel.metadata[".args"] = list(map(dict, kernel.metadata[".args"]))


def _with_kernel_names(summarize: Callable[[Image], Summary], image: Image) -> tuple[Summary, list[str]]:
    return summarize(image), [kernel.name for kernel in image.kernels or ()]


def _inspect_named(
    session: Session,
    request: Request,
    name: Names,
    summarize: Callable[[Image], Summary],
    each: Callable[[Summary], object],
) -> Outcome:
    """A damaged image is kept too, since it may hide the kernel. The outcome counts only what was kept."""
    # Most runs name no kernel, and start sooner without the demangler.
    from softgpu.api.naming import KernelFinder

    kept = 0
    with KernelFinder(session, name) as finder:
        summarize_both = partial(_with_kernel_names, summarize)
        for item in session.read(summarize_both, request, keeps_image_errors=False):
            if isinstance(item, ReadImage):
                summary, names = item.summary
                if finder.first_match(names, item.place.location) is not None or item.errors:
                    kept += 1
                    each(summary)
    return session.outcome._replace(images=kept)


def inspect(
    *sources: Sources,
    summarize: Callable[[Image], Summary],
    each: Callable[[Summary], object],
    target: Targets | None = None,
    device: Targets | None = None,
    name: Names = (),
    parts: frozenset[str] = frozenset(),
    **options: Unpack[ReadingOptions],
) -> Outcome:
    """Gives `each` what `summarize` makes of every image, rejected ones too. Images keep their own errors."""
    session = Session(sources, target, **options)
    keep_only(session, device)
    request = Request(parts=parts, estimates_sizes=False)
    if name:
        return _inspect_named(session, request, name, summarize, each)
    for item in session.read(summarize, request, with_rejected=True, keeps_image_errors=False):
        if isinstance(item, ReadImage):
            each(item.summary)
    return session.outcome
