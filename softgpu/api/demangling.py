"""Demangles for one question, and tells it when names had to stay mangled."""

from collections.abc import Iterator, Sequence

from softgpu.api.files import source_name
from softgpu.api.session import Session
from softgpu.core.errors import Location
from softgpu.reading.demangle import Demangler


class Demangling:
    """`is_needed` says that the answer selects or compares by demangled name, and is incomplete without."""

    def __init__(self, session: Session, is_needed: bool) -> None:
        self._session, self._is_needed = session, is_needed
        self._demangler = Demangler()
        self._location: Location | None = None

    def demangle(self, names: Sequence[str], location: Location | None = None) -> Iterator[str]:
        if not self._demangler.failure:
            self._location = location
        return self._demangler.demangle(names)

    def close(self) -> None:
        self._demangler.close()
        if (failure := self._demangler.failure) is None:
            return
        location = self._location or Location(source_name(self._session.sources[0]))
        message = f"{failure.message}, so the rest stay mangled"
        if self._is_needed:
            self._session.record_error(type(failure)(f"{message}, and the answer depends on them", location))
        else:
            self._session.record_notice(message, location)
