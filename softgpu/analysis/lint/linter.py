"""Lint rules for a whole image and for a bundle, and the `Linter` that applies all rules to a reading."""

from collections.abc import Iterator
from typing import NamedTuple

from softgpu.analysis.check.loading import is_for_hip, load_refusals, why_passed_over
from softgpu.analysis.lint.findings import Finding
from softgpu.analysis.lint.host import Contents, HostLinter, contents_of
from softgpu.analysis.lint.kernel import Fault, kernel_faults
from softgpu.core.errors import Location, quoted
from softgpu.model.found import Fact, ImagePlace, Problem
from softgpu.model.image import HSA, Bundle, Image
from softgpu.model.registrations import Registrations
from softgpu.target.identity import FEATURES, SPIRV, Target, declared_target
from softgpu.target.matching import feature_conflict


class Examined(NamedTuple):
    """An image's own findings, and what the rules that span images need of it."""

    findings: list[Finding]
    contents: Contents | None
    is_for_hip: bool


def examine(image: Image) -> Examined | None:
    """None for an image that a filter rejects."""
    if image.status == "rejected":
        return None
    return Examined(lint_image(image), contents_of(image), is_for_hip(image))


def count_findings(examined: Examined | None) -> int:
    return len(examined.findings) if examined else 0


def lint_image(image: Image) -> list[Finding]:
    findings = [Finding(rule, message, image.location) for rule, message in _image_faults(image)]
    findings += [
        Finding(rule, f"the image cannot be loaded: {reason}", image.location, kernel)
        for rule, reason, kernel in load_refusals(image)
    ]
    processor = image.target.profile if image.target else None
    symbols: set[str] = set()
    for kernel in image.kernels or ():
        faults = list(kernel_faults(kernel, processor))
        symbol = kernel.symbol or f"{kernel.name}.kd"
        if symbol in symbols:
            faults.append(("duplicate-kernel", "the metadata describes this kernel more than once"))
        symbols.add(symbol)
        # Damage is already an error, and may be what hides the other half.
        if not image.errors:
            is_hsa = image.elf is not None and image.elf.os_abi == HSA
            if kernel.descriptor is None and is_hsa:
                faults.append(
                    ("descriptor-missing", "no symbol gives the descriptor that the metadata names")
                )
            if kernel.metadata is None and kernel.descriptor and not kernel.descriptor.amd_kernel_code:
                faults.append(("descriptor-without-metadata", "no metadata note describes this descriptor"))
        findings += [Finding(rule, message, image.location, kernel.name) for rule, message in faults]
    return findings


def _agree(header: Target, stated: Target | None, may_be_looser: bool) -> bool:
    if stated is None or stated.processor != header.processor:
        return False
    actual, claimed = header.stated, stated.stated
    for name in FEATURES:
        differs = getattr(header, name) is not None and actual.get(name) != claimed.get(name)
        if differs and (name in claimed or not may_be_looser):
            return False
    return True


def _image_faults(image: Image) -> Iterator[Fault]:
    claimed = declared_target(image.entry_id) if image.entry_id else None
    if (
        claimed
        and (image.kind == "other" or (image.kind == "spirv") != (claimed.selector == SPIRV))
        and image.kind != "bitcode"
    ):
        yield "entry-not-code", f"the entry is for {claimed}, but its bytes are of kind {image.kind}"
    if reason := why_passed_over(image):
        yield "entry-passed-over", reason
    elf, target = image.elf, image.target
    if elf is None:
        return
    if elf.machine and not (target and target.profile):
        yield "unknown-processor", f"machine number {elf.machine:#x} is unknown, so most checks could not run"
    elif elf.machine and target:
        # Before V4 the header cannot say `any`.
        is_old = (elf.code_object_version or 0) < 4
        if claimed and claimed.selector != SPIRV and not _agree(target, claimed, is_old):
            yield "entry-id-mismatch", f"the entry ID says {claimed}, but the ELF header says {target}"
        noted = [note.content.get("amdhsa.target") for note in image.notes or () if note.content]
        # Linking `any` code with `off` code gives an `off` header, and keeps both notes.
        is_linked = is_old or len(noted) > 1
        for text in dict.fromkeys(text for text in noted if isinstance(text, str)):
            if not _agree(target, declared_target(text), is_linked):
                yield (
                    "metadata-target-mismatch",
                    f"amdhsa.target is {quoted(text)}, but the ELF header says {target}",
                )
                break
        if elf.code_object_version and (target.kind == "generic") != bool(elf.generic_version):
            found = f"V{elf.code_object_version} with generic version {elf.generic_version or 0}"
            expected = "V6 and 1 or more" if target.kind == "generic" else "0"
            yield "generic-version", f"this {target.processor} object is {found}, expected {expected}"
    yield from _note_faults(image)


def _note_faults(image: Image) -> Iterator[Fault]:
    reported = set()
    for note in image.notes or ():
        for key in ("amdhsa.version", "amdhsa.printf", "amdhsa.target"):
            if key in reported or not (note.content and image.metadata and key in note.content):
                continue
            if note.content[key] != image.metadata.get(key):
                reported.add(key)
                if key == "amdhsa.target":
                    yield "notes-differ", "the metadata notes give different values of amdhsa.target"
                else:
                    yield (
                        "conflicting-notes",
                        f"the metadata notes differ in {key}, so comgr skips the later one",
                    )


class BundleLinter:
    """Checks a bundle's composition as its entries go by. ClangOffloadBundler.rst gives the rules."""

    def __init__(self) -> None:
        self._bundle: Bundle | None = None
        self._ids: set[object] = set()
        self._by_processor: dict[str, list[Target]] = {}

    def add(self, found: ImagePlace) -> Iterator[Finding]:
        if (
            not (found.bundle and found.label and found.label.entry_id)
            or found.bundle.packing.format == "kpack"
        ):
            return
        if found.bundle != self._bundle:
            self._bundle, self._ids, self._by_processor = found.bundle, set(), {}
        entry_id, target = found.label.entry_id, found.label.target
        identity = (entry_id.partition("-")[0], target) if target else entry_id
        if identity in self._ids:
            yield Finding(
                "duplicate-entry", f"the bundle has more than one entry {quoted(entry_id)}", found.location
            )
        self._ids.add(identity)
        if target is None or target in (siblings := self._by_processor.setdefault(target.processor, [])):
            return
        # Clang allows the mix where another feature keeps the entries apart.
        for other in siblings:
            if other.stated.keys() != target.stated.keys() and not feature_conflict(other, target):
                message = f"the bundle has both {other} and {target}, which can match the same device"
                yield Finding("mixed-any-feature", message, found.location)
                break
        siblings.append(target)


def _holds(outer: Location, inner: Location) -> bool:
    return inner.file == outer.file and inner.path[: len(outer.path)] == outer.path


class Linter:
    """Takes the items of one reading in file order. Each method gives the findings that are then known.

    With `sees_every_image`, the caller promises to `add` the images that a filter rejects too. Without it,
    a kernel that no image has is not reported, since a whole bundle may have gone by unseen.
    """

    def __init__(self, sees_every_image: bool) -> None:
        self._sees_every_image = sees_every_image
        self._bundles = BundleLinter()
        self._host: HostLinter | None = None

    def add(self, place: ImagePlace, examined: Examined | None) -> Iterator[Finding]:
        if self._host and not _holds(self._host.location, place.location):
            yield from self.finish()
        if examined:
            yield from self._bundles.add(place)
            if examined.is_for_hip and place.label and place.label.obstacle:
                yield Finding("entry-passed-over", place.label.obstacle, place.location)
            yield from examined.findings
        if self._host and place.bundle:
            contents = examined.contents if examined else None
            yield from self._host.add(place.location, place.bundle.location, contents)
        elif self._host and place.external:
            self._host.miss_part()

    def note(self, item: object) -> Iterator[Finding]:
        """Any item that is no image."""
        host = self._host
        if isinstance(item, Problem) and host and (location := item.error.location):
            if _holds(host.location, location) or _holds(location, host.location):
                host.miss_part()
        elif isinstance(item, Fact) and isinstance(item.detail, Registrations):
            # A host inside another ends the outer one early.
            if host and _holds(host.location, item.location) and host.location != item.location:
                host.miss_part()
            yield from self.finish()
            self._host = HostLinter(item.location, item.detail)
            if not self._sees_every_image:
                self._host.miss_part()

    def finish(self) -> Iterator[Finding]:
        host, self._host = self._host, None
        if host:
            yield from host.finish()
