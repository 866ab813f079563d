"""Holds the images of one host binary against one another, and against what the host registers."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from softgpu.analysis.check.loading import is_linked, why_passed_over
from softgpu.analysis.lint.findings import Finding
from softgpu.core.errors import Location, quoted
from softgpu.model.host import BUNDLE_SECTIONS
from softgpu.model.image import Image, Kernel
from softgpu.model.registrations import Registrations
from softgpu.target.identity import Target

# The offset and size of each explicit argument.
Layout = tuple[tuple[int | None, int | None], ...]

_ARGUMENTS_SHOWN = 24
# In a mangled name: the value of a template argument that is a number, a truth value or an enumerator. The
# group steps over what has digits of its own: a substitution, or an identifier after its length.
_IDENTIFIER = "|".join(f"{length}.{{{length}}}" for length in range(99, 0, -1))
_CONSTANT = re.compile(rf"n?[0-9]{{1,40}}+E|([ST][0-9A-Z]{{0,3}}_|{_IDENTIFIER})")


class Contents(NamedTuple):
    """What HIP can look up in an image: each kernel with its arguments, and each variable with None."""

    target: Target
    names: dict[str, Layout | None]


def _is_registered(location: Location) -> bool:
    """In the section whose bundles the host hands to HIP as it starts."""
    return any(step.kind == "section" and step.name in BUNDLE_SECTIONS for step in location.path)


def _layout(kernel: Kernel) -> Layout:
    return tuple((argument.offset, argument.size) for argument in kernel.args or () if not argument.hidden)


def contents_of(image: Image) -> Contents | None:
    """None where the image does not tell, or HIP would never look."""
    if image.errors or image.kernels is None or image.definitions is None or not is_linked(image):
        return None
    if not (image.target and image.target.profile and _is_registered(image.location)) or why_passed_over(
        image
    ):
        return None
    # Equal layouts are one object, and so are pickled and kept once.
    layouts: dict[Layout, Layout] = {}
    names: dict[str, Layout | None] = dict.fromkeys(sorted(image.definitions.variables))
    for kernel in image.kernels:
        layout = _layout(kernel)
        names[kernel.name] = layouts.setdefault(layout, layout)
    return Contents(image.target, names)


def _family(name: str) -> int:
    """Equal for a template's instances that differ only in constants.

    rocPRIM registers an instance for each wave size, compiles one for a GPU, and picks at run time.
    """
    return hash(tuple(_CONSTANT.split(name)) if name.startswith("_Z") else name)


class _Bundle:
    """Which images have each name, as one bit for each image. Only the first for a target is ever used."""

    def __init__(self, location: Location) -> None:
        self.location = location
        self.images: dict[Target, Location] = {}
        self.holders: dict[str, int] = {}
        self.variables: set[str] = set()
        self.with_kernels = 0
        self.has_unread = False

    def add(self, location: Location, contents: Contents) -> None:
        bit, holders = 1 << len(self.images), self.holders
        self.images[contents.target] = location
        for name, layout in contents.names.items():
            holders[name] = holders.get(name, 0) | bit
            if layout is None:
                self.variables.add(name)
            else:
                self.with_kernels |= bit

    def keep_uneven(self) -> None:
        everywhere = (1 << len(self.images)) - 1
        self.holders = {name: bits for name, bits in self.holders.items() if bits != everywhere}
        self.variables &= self.holders.keys()

    def findings(self, registered: set[str]) -> Iterator[Finding]:
        families = {name: _family(name) for name in self.holders if name in registered}
        served: dict[int, int] = {}
        for name, family in families.items():
            served[family] = served.get(family, 0) | self.holders[name]
        for index, (target, location) in enumerate(self.images.items()):
            lacking = [name for name, family in families.items() if not served[family] >> index & 1]
            kernels = [name for name in lacking if name not in self.variables]
            if len(kernels) > 1 and not self.with_kernels >> index & 1:
                message = f"the host registers this and {len(kernels) - 1} more, but the image has no kernels"
                yield Finding("empty-image", message, location, kernels[0])
                continue
            for name in lacking:
                lack = f"which the {self._first_holder(name)} image has and the {target} image lacks"
                if name in self.variables:
                    message = f"the host registers the variable {quoted(name, 200)}, {lack}"
                    yield Finding("variable-missing", message, location)
                else:
                    yield Finding("kernel-missing", f"the host registers this kernel, {lack}", location, name)

    def _first_holder(self, name: str) -> Target:
        return next(target for index, target in enumerate(self.images) if self.holders[name] >> index & 1)


class _Definition(NamedTuple):
    layout: Layout
    bundle: Location


def _sizes(layout: Layout) -> str:
    shown = ", ".join(str(size) for _, size in layout[:_ARGUMENTS_SHOWN])
    return f"({shown}{', ...' if len(layout) > _ARGUMENTS_SHOWN else ''})"


class HostLinter:
    """Takes a host's images in file order. It keeps a hash for most names, so that millions fit."""

    def __init__(self, location: Location, registrations: Registrations) -> None:
        self.location = location
        self._registrations = registrations
        self._bundle: _Bundle | None = None
        self._uneven: list[_Bundle] = []
        self._everywhere: set[int] = set()
        self._first: dict[str, dict[int, _Definition]] = {}
        self._knows_every_name = True
        self._has_images = False

    def miss_part(self) -> None:
        """Something in the host was not read, and may have any name."""
        self._knows_every_name = False

    def add(self, location: Location, bundle: Location, contents: Contents | None) -> Iterator[Finding]:
        if self._bundle is None or self._bundle.location != bundle:
            self._close_bundle()
            self._bundle = _Bundle(bundle)
        if contents is None:
            self._bundle.has_unread = True
        elif contents.target not in self._bundle.images:
            self._has_images = True
            self._bundle.add(location, contents)
            yield from self._collisions(location, bundle, contents)

    def _collisions(self, location: Location, bundle: Location, contents: Contents) -> Iterator[Finding]:
        stubs, first = self._registrations.stub_counts, self._first.setdefault(contents.target.processor, {})
        definitions: dict[Layout, _Definition] = {}
        for name, layout in contents.names.items():
            # Static kernels of one name have a stub each.
            if layout is None or stubs.get(hash(name)) != 1:
                continue
            own = definitions.setdefault(layout, _Definition(layout, bundle))
            other = first.setdefault(hash(name), own)
            if other.layout != layout and other.bundle != bundle:
                message = (
                    f"its arguments take {_sizes(layout)} bytes here and {_sizes(other.layout)} in "
                    f"{other.bundle.path[-1]}, but the host has one symbol for both, so HIP launches only one"
                )
                yield Finding("kernel-collision", message, location, name)

    def _close_bundle(self) -> None:
        bundle, self._bundle = self._bundle, None
        if bundle is None:
            return
        if bundle.has_unread and not bundle.with_kernels:
            self.miss_part()
        names = bundle.holders
        bundle.keep_uneven()
        self._everywhere.update(hash(name) for name in names if name not in bundle.holders)
        if bundle.holders:
            self._uneven.append(bundle)

    def finish(self) -> Iterator[Finding]:
        self._close_bundle()
        # The string of a name that some bundle has in every image may be that bundle's registration.
        uneven = {
            name for bundle in self._uneven for name in bundle.holders if hash(name) not in self._everywhere
        }
        absent = self._absent(uneven) if self._knows_every_name and self._has_images else []
        registered = self._registrations.strings_among(uneven.union(absent))
        if not self._registrations.may_have_variables:
            registered.difference_update(*(bundle.variables for bundle in self._uneven))
        for bundle in self._uneven:
            yield from bundle.findings(registered)
        if missing := [name for name in absent if name in registered]:
            unserved = set(absent)
            served = {_family(name) for name in self._registrations.stub_names() if name not in unserved}
            message = "the host registers this kernel, and no image that was read has it"
            for name in missing:
                if _family(name) not in served:
                    yield Finding("kernel-missing", message, self.location, name)

    def _absent(self, uneven: set[str]) -> list[str]:
        keys = self._registrations.stub_counts.keys() - self._everywhere - set(map(hash, uneven))
        names = self._registrations.stub_names() if keys else ()
        return list(dict.fromkeys(name for name in names if hash(name) in keys))
