"""The names that HIP can look up in an image that a host registers."""

from typing import NamedTuple

from softgpu.analysis.check.loading import is_linked
from softgpu.core.errors import Location
from softgpu.model.host import BUNDLE_SECTIONS
from softgpu.model.image import Image, Kernel
from softgpu.target.identity import Target

# The offset and size of each explicit argument.
Layout = tuple[tuple[int | None, int | None], ...]


class Contents(NamedTuple):
    target: Target
    kernels: list[str]
    variables: list[str]
    # Each kernel's arguments. None if only the names were read: such an image gets no findings of its own.
    layouts: dict[str, Layout] | None


def is_registered(location: Location) -> bool:
    """Whether it is in the section whose bundles the host hands to HIP as it starts."""
    return any(step.kind == "section" and step.name in BUNDLE_SECTIONS for step in location.path)


def contents_of(image: Image) -> Contents | None:
    """None where the image does not tell, or no host registers it."""
    target, definitions = image.target, image.definitions
    if image.status == "error" or definitions is None or target is None or target.profile is None:
        return None
    if not (is_linked(image) and is_registered(image.location)):
        return None
    layouts = None if image.kernels is None else _layouts(image.kernels)
    kernels = sorted(definitions.kernels) if layouts is None else list(layouts)
    return Contents(target=target, kernels=kernels, variables=sorted(definitions.variables), layouts=layouts)


def _layout(kernel: Kernel) -> Layout:
    """Reads the metadata's own maps, which is much quicker than `Kernel.args`."""
    arguments = kernel.metadata.get(".args", ()) if kernel.metadata else ()
    explicit = [each for each in arguments if not each.get(".value_kind", "").startswith("hidden_")]
    return tuple([(each.get(".offset"), each.get(".size")) for each in explicit])


def _layouts(kernels: tuple[Kernel, ...]) -> dict[str, Layout]:
    # Equal layouts are one object, and so are pickled and kept once.
    shared: dict[Layout, Layout] = {}
    layouts = {}
    for kernel in kernels:
        layout = _layout(kernel)
        layouts[kernel.name] = shared.setdefault(layout, layout)
    return layouts
