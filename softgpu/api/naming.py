"""`--name` as a filter of images: only those that have such a kernel."""

from typing import Self

from softgpu.analysis.kernels.names import matches
from softgpu.api.demangling import Demangling
from softgpu.api.options import Names, patterns
from softgpu.api.session import Session
from softgpu.core.errors import Location


class KernelFinder:
    """Use it in a `with`, which ends the demangler, and says so if no image had the kernel."""

    def __init__(self, session: Session, name: Names) -> None:
        self.patterns = patterns("--name", name)
        self.found_any = False
        self._session = session
        self._demangling = Demangling(session, is_needed=True)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, error_type: object, *_: object) -> None:
        self._demangling.close()
        if self.patterns and self._session.admitted_images and not self.found_any and error_type is None:
            self._session.record_notice("no kernel matches")

    def first_match(self, names: list[str], location: Location) -> str | None:
        """The demangled name of the first of an image's kernels that a pattern selects."""
        for name, demangled in zip(names, self._demangling.demangle(names, location), strict=True):
            if matches(self.patterns, demangled, name):
                self.found_any = True
                return demangled
        return None
