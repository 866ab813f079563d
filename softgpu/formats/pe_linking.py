"""What the import and export tables of a Windows program or DLL tell its loader."""

from bisect import bisect_right
from collections.abc import Iterator
from functools import cached_property, partial
from itertools import count
from typing import Any, NamedTuple

from softgpu.core.errors import Malformed
from softgpu.core.limits import Meter
from softgpu.core.region import Region
from softgpu.formats.kaitai import Parser, admit_rows, parse, parse_at, stream_of, table_stream
from softgpu.formats.names import keep_name, read_terminated, text
from softgpu.generated.pe_imports import PeImports
from softgpu.model.host import CUDA_SECTIONS, Host, Platform, RocmFunctions, is_reserved_section
from softgpu.model.rocm import COMPILE_FUNCTION, FUNCTION_STARTS, HIP_RUNTIME, library_name, rocm_library

_OPTIONAL_HEADER_BYTES, _HINT_BYTES = 240, 2
# The numbers of the optional header's directories.
_EXPORTS, _IMPORTS, _DELAYED_IMPORTS = 0, 1, 13
_IS_DLL = 0x2000
# Older releases have the compiler in HIP's own library.
_COMPILER_LIBRARIES = ("hiprtc", HIP_RUNTIME)


class _Import(NamedTuple):
    library: str
    # Of the list of its functions, or 0.
    lookup_address: int
    is_delayed: bool


class PeImage:
    """A PE image, read by address. `sections` are the rows of its section table."""

    def __init__(
        self, region: Region, coff_header: Any, optional_header_offset: int, sections: list[Any], meter: Meter
    ) -> None:
        self.sections = sections
        self._region, self._meter = region, meter
        self._coff_header, self._optional_header_offset = coff_header, optional_header_offset
        with_bytes = (row for row in sections if row.len_raw_data)
        self._by_address = sorted(with_bytes, key=lambda row: int(row.address))

    def read_host(self) -> Host:
        exports, imports = self._exports, self._imports
        compilers = [each for each in imports if library_name(each.library) in _COMPILER_LIBRARIES]
        section_names = {text(row.short_name) for row in self.sections}
        return Host(
            soname=self._name(exports.name_address) if exports and exports.name_address else None,
            needed=tuple(each.library for each in imports),
            compiles_at_run_time=any(COMPILE_FUNCTION in self._functions(each) for each in compilers),
            delayed=tuple(each.library for each in imports if each.is_delayed),
            platform=Platform("pe", int(self._coff_header.machine), self._header.is_64),
            is_program=not self._coff_header.characteristics & _IS_DLL,
            has_offload_sections=any(map(is_reserved_section, section_names)),
            has_cuda_code=not section_names.isdisjoint(CUDA_SECTIONS),
        )

    def read_functions(self) -> RocmFunctions:
        at_start = [each for each in self._imports if rocm_library(each.library) and not each.is_delayed]
        imported = (name for each in at_start for name in self._functions(each))
        return RocmFunctions(
            imports=frozenset(name for name in imported if name.startswith(FUNCTION_STARTS)),
            exports=frozenset(name for name in self._exported() if name.startswith(FUNCTION_STARTS)),
        )

    def constants(self) -> list[Region]:
        row = next((row for row in self.sections if row.short_name == b".rdata"), None)
        return [self._region.slice(row.ofs_body, row.len_raw_data, "the constants")] if row else []

    @cached_property
    def _header(self) -> Any:
        head = self._region.peek(self._optional_header_offset, _OPTIONAL_HEADER_BYTES)
        return parse("the optional header", PeImports, stream_of(head))

    def _directory_address(self, number: int) -> int:
        directories = self._header.directories
        return int(directories[number].address) if number < len(directories) else 0

    @cached_property
    def _exports(self) -> Any:
        if not (address := self._directory_address(_EXPORTS)):
            return None
        what = "the export directory"
        return parse_at(self._region, self._offset_of(address, what), 40, what, PeImports.PeExports)

    @cached_property
    def _imports(self) -> list[_Import]:
        return [
            *self._import_table(_IMPORTS, 20, PeImports.PeImport),
            *self._import_table(_DELAYED_IMPORTS, 32, PeImports.PeDelayedImport),
        ]

    def _import_table(self, number: int, row_size: int, parser: Parser) -> Iterator[_Import]:
        if address := self._directory_address(number):
            for row in self._rows(address, row_size, parser, "the import table"):
                if not row.name_address:
                    return
                library = self._name(row.name_address)
                yield _Import(library, row.lookup_address, is_delayed=number == _DELAYED_IMPORTS)

    def _functions(self, imported: _Import) -> Iterator[str]:
        if not imported.lookup_address:
            return
        is_64 = self._header.is_64
        parser = partial(PeImports.PeLookup, is_64)
        for row in self._rows(imported.lookup_address, 8 if is_64 else 4, parser, "a library's imports"):
            if row.is_last:
                return
            if not row.is_ordinal:
                yield self._name(row.low_word + _HINT_BYTES)

    def _exported(self) -> Iterator[str]:
        if not (self._exports and self._exports.num_names):
            return
        what = "the exported names"
        offset = self._offset_of(self._exports.names_address, what)
        stream = table_stream(self._region, offset, self._exports.num_names, 4, what, self._meter)
        for _ in range(self._exports.num_names):
            yield self._name(PeImports.PeExportName(stream).name_address)

    def _offset_of(self, address: int, what: str) -> int:
        if following := bisect_right(self._by_address, address, key=lambda row: int(row.address)):
            row = self._by_address[following - 1]
            if address - row.address < row.len_raw_data:
                return int(row.ofs_body + address - row.address)
        raise Malformed(f"{what} is at address {address:#x}, which no section covers")

    def _rows(self, address: int, size: int, parser: Parser, what: str) -> Iterator[Any]:
        """A table whose end only its rows tell."""
        for offset in count(self._offset_of(address, what), size):
            admit_rows(1, what, self._meter)
            yield parse_at(self._region, offset, size, what, parser)

    def _name(self, address: int) -> str:
        what = "the name of a library or function"
        name = read_terminated(self._region, self._offset_of(address, what), what, self._meter)
        return keep_name(name, self._meter)
