"""The rules for a bundle's composition. LLVM's ClangOffloadBundler.rst gives them."""

from collections.abc import Iterator

from softgpu.analysis.lint.findings import Fault
from softgpu.core.errors import quoted
from softgpu.model.found import ImagePlace
from softgpu.model.image import Bundle
from softgpu.target.identity import Target
from softgpu.target.matching import feature_conflict


class BundleLinter:
    """Takes entries in file order, and holds each against the earlier ones of its bundle."""

    def __init__(self) -> None:
        self._bundle: Bundle | None = None
        self._identities: set[tuple[str, Target | None]] = set()
        self._by_processor: dict[str, list[Target]] = {}

    def add(self, place: ImagePlace) -> Iterator[Fault]:
        bundle, label = place.bundle, place.label
        if not (bundle and label and label.entry_id) or bundle.packing.format == "kpack":
            return
        if bundle != self._bundle:
            self._bundle, self._identities, self._by_processor = bundle, set(), {}
        yield from self._duplicate(label.entry_id, label.target)
        if label.target:
            yield from self._mixed_features(label.target)

    def _duplicate(self, entry_id: str, target: Target | None) -> Iterator[Fault]:
        """Two IDs of one kind are the same if they name one target, however they spell it."""
        kind = entry_id.partition("-")[0]
        identity = (kind if target else entry_id, target)
        if identity in self._identities:
            yield Fault("duplicate-entry", f"the bundle has more than one entry {quoted(entry_id)}")
        self._identities.add(identity)

    def _mixed_features(self, target: Target) -> Iterator[Fault]:
        siblings = self._by_processor.setdefault(target.processor, [])
        if target in siblings:
            return
        for other in siblings:
            # Clang allows the mix where another feature keeps the entries apart.
            if other.stated.keys() != target.stated.keys() and not feature_conflict(other, target):
                message = f"the bundle has both {other} and {target}, which can match the same device"
                yield Fault("mixed-any-feature", message)
                break
        siblings.append(target)
