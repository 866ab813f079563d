"""Symbol rows as text and as JSON, each printed as it comes."""

from softgpu.analysis.kernels.symbols import SymbolRow
from softgpu.api.symbols import SymbolsResult
from softgpu.core.errors import Location
from softgpu.render.document import StreamedDocument
from softgpu.render.text import MISSING, cell, say, shortened, terminal_width
from softgpu.schemas.symbols import symbol_record

_LINE = "{:>10} {:>8}  {:<10}  {:<6}  {}"
_NEAREST = "nearest symbol: it states no size, so the address may lie beyond it"


class TextWriter:
    """The columns have fixed widths, so that no row waits for the rest."""

    def __init__(self) -> None:
        self._location: Location | None = None
        self._width = terminal_width()

    def add(self, row: SymbolRow) -> None:
        is_new_image = row.location != self._location
        if is_new_image:
            if self._location:
                say()
            self._location = row.location
            say(f"{row.location} ({cell(row.target)})", "bold cyan")
        if row.query is not None:
            role = f"{row.kind}; {_NEAREST}" if row.nearest else row.kind
            say(f"  {row.query:#x}: {row.demangled} + {row.offset:#x} ({role})")
            for depth, frame in enumerate(row.source or ()):
                relation = "inlined into" if depth else "in"
                say(f"    {relation} {frame.function or '??'} at {frame.file or '??'}:{frame.line or 0}")
            return
        if is_new_image:
            say(_LINE.format("ADDRESS", "SIZE", "KIND", "BIND", "NAME"), "bold")
        address = MISSING if row.address is None else f"{row.address:#x}"
        say(shortened(_LINE.format(address, row.size, row.kind, row.binding, row.demangled), self._width))

    def close(self, result: SymbolsResult) -> None:
        """All is printed."""


class JsonWriter:
    def __init__(self) -> None:
        self._document = StreamedDocument("symbols", "symbols")

    def add(self, row: SymbolRow) -> None:
        self._document.add(symbol_record(row), "symbol")

    def close(self, result: SymbolsResult) -> None:
        self._document.close(result.to_dict())
