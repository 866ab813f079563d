"""Holds the images of one host binary against one another, and against what the host registers."""

import re
from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from softgpu.analysis.lint.contents import Contents, Layout
from softgpu.analysis.lint.findings import Finding
from softgpu.core.errors import Location, quoted
from softgpu.model.registrations import Registrations
from softgpu.target.identity import Target

_ARGUMENTS_SHOWN = 24
# In a mangled name: the value of a template argument that is a number, a truth value or an enumerator.
_CONSTANT = r"n?[0-9]{1,40}+E"
# These have digits of their own, which must not be taken for a constant.
_SUBSTITUTION = r"[ST][0-9A-Z]{0,3}_"
_IDENTIFIER_AFTER_ITS_LENGTH = "|".join(f"{length}.{{{length}}}" for length in range(99, 0, -1))
# Splitting at this drops the constants, and keeps what the group matches.
_PIECES = re.compile(f"{_CONSTANT}|({_SUBSTITUTION}|{_IDENTIFIER_AFTER_ITS_LENGTH})")


def _family(name: str) -> int:
    """A hash that is equal for a template's instances that differ only in constants.

    rocPRIM registers an instance for each wave size, compiles one for a GPU, and picks at run time.
    """
    return hash(tuple(_PIECES.split(name)) if name.startswith("_Z") else name)


class _BundleImage(NamedTuple):
    location: Location
    # Stands for this image in a set of the bundle's images.
    bit: int
    has_kernels: bool
    is_linted: bool


class _Bundle:
    """Which of a bundle's images have each name. Only the first image for a target is ever used."""

    def __init__(self, location: Location) -> None:
        self.location = location
        self.images: dict[Target, _BundleImage] = {}
        # For each name, the sum of the bits of the images that have it.
        self.holders: dict[str, int] = {}
        self.variables: set[str] = set()
        self.has_unread = False

    @property
    def has_kernels(self) -> bool:
        return any(image.has_kernels for image in self.images.values())

    def add(self, location: Location, contents: Contents) -> None:
        bit = 1 << len(self.images)
        self.images[contents.target] = _BundleImage(
            location=location,
            bit=bit,
            has_kernels=bool(contents.kernels),
            is_linted=contents.layouts is not None,
        )
        self.variables.update(contents.variables)
        for name in (*contents.variables, *contents.kernels):
            self.holders[name] = self.holders.get(name, 0) | bit

    def take_common_names(self) -> list[str]:
        """Gives the names that every image has, and forgets them."""
        every_image = (1 << len(self.images)) - 1
        common = [name for name, bits in self.holders.items() if bits == every_image]
        self.holders = {name: bits for name, bits in self.holders.items() if bits != every_image}
        self.variables &= self.holders.keys()
        return common

    def findings(self, registered: set[str]) -> Iterator[Finding]:
        families = {name: _family(name) for name in self.holders if name in registered}
        family_holders: dict[int, int] = defaultdict(int)
        for name, family in families.items():
            family_holders[family] |= self.holders[name]
        for target, image in self.images.items():
            if image.is_linted:
                lacking = [
                    name for name, family in families.items() if not family_holders[family] & image.bit
                ]
                yield from self._findings_for(target, image, lacking)

    def _findings_for(self, target: Target, image: _BundleImage, lacking: list[str]) -> Iterator[Finding]:
        kernels = [name for name in lacking if name not in self.variables]
        if len(kernels) > 1 and not image.has_kernels:
            message = f"the host registers this and {len(kernels) - 1} more, but the image has no kernels"
            yield Finding("empty-image", message, image.location, kernels[0])
            return
        for name in lacking:
            holder = next(each for each, other in self.images.items() if self.holders[name] & other.bit)
            lack = f"which the {holder} image has and the {target} image lacks"
            if name in self.variables:
                message = f"the host registers the variable {quoted(name, 200)}, {lack}"
                yield Finding("variable-missing", message, image.location)
            else:
                message = f"the host registers this kernel, {lack}"
                yield Finding("kernel-missing", message, image.location, name)


class _Definition(NamedTuple):
    """The arguments that a bundle gives a kernel."""

    layout: Layout
    bundle: Location


def _sizes(layout: Layout) -> str:
    sizes = [str(size) for _, size in layout[:_ARGUMENTS_SHOWN]]
    if len(layout) > _ARGUMENTS_SHOWN:
        sizes.append("...")
    return f"({', '.join(sizes)})"


class HostLinter:
    """Takes a host's images in file order. It keeps only a hash of most names, so that millions fit."""

    def __init__(self, location: Location, registrations: Registrations) -> None:
        self.location = location
        self._registrations = registrations
        self._bundle: _Bundle | None = None
        # The finished bundles in which some name is in only some of the images.
        self._uneven_bundles: list[_Bundle] = []
        # The hashes of the names that some bundle has in every image.
        self._common: set[int] = set()
        # By processor, and then by the hash of a kernel's name.
        self._first_definitions: dict[str, dict[int, _Definition]] = defaultdict(dict)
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
        first_definitions = self._first_definitions[contents.target.processor]
        shared: dict[Layout, _Definition] = {}
        for name, layout in (contents.layouts or {}).items():
            # Static kernels of one name have a stub each, and may differ.
            if self._registrations.stub_counts.get(hash(name)) != 1:
                continue
            own = shared.setdefault(layout, _Definition(layout=layout, bundle=bundle))
            first = first_definitions.setdefault(hash(name), own)
            if first.layout != layout and first.bundle != bundle:
                message = (
                    f"its arguments take {_sizes(layout)} bytes here and {_sizes(first.layout)} in "
                    f"{first.bundle.path[-1]}, but the host has one symbol for both, so HIP launches only one"
                )
                yield Finding("kernel-collision", message, location, name)

    def _close_bundle(self) -> None:
        bundle, self._bundle = self._bundle, None
        if bundle is None:
            return
        if bundle.has_unread and not bundle.has_kernels:
            self.miss_part()
        self._common.update(map(hash, bundle.take_common_names()))
        if bundle.holders:
            self._uneven_bundles.append(bundle)

    def finish(self) -> Iterator[Finding]:
        self._close_bundle()
        # The string of a name that some bundle has in every image may be that bundle's registration.
        held = (name for bundle in self._uneven_bundles for name in bundle.holders)
        uneven = {name for name in held if hash(name) not in self._common}
        absent = self._stubs_without_kernel(uneven)
        registered = self._registrations.strings_among(uneven.union(absent))
        if not self._registrations.may_have_variables:
            for bundle in self._uneven_bundles:
                registered -= bundle.variables
        for bundle in self._uneven_bundles:
            yield from bundle.findings(registered)
        yield from self._findings_for_absent(absent, registered)

    def _stubs_without_kernel(self, uneven: set[str]) -> list[str]:
        if not (self._knows_every_name and self._has_images):
            return []
        hashes = self._registrations.stub_counts.keys() - self._common - set(map(hash, uneven))
        if not hashes:
            return []
        return list(dict.fromkeys(name for name in self._registrations.stub_names() if hash(name) in hashes))

    def _findings_for_absent(self, absent: list[str], registered: set[str]) -> Iterator[Finding]:
        missing = [name for name in absent if name in registered]
        if not missing:
            return
        unserved = set(absent)
        served = {_family(name) for name in self._registrations.stub_names() if name not in unserved}
        for name in missing:
            if _family(name) not in served:
                message = "the host registers this kernel, and no image that was read has it"
                yield Finding("kernel-missing", message, self.location, name)
