"""The traces that registering with HIP leaves in a host binary: launch stubs, and names as strings."""

import re
from array import array
from collections import Counter
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from functools import partial
from itertools import islice
from typing import Any

from softgpu.core.limits import Budget, Meter
from softgpu.core.region import Region
from softgpu.formats.containers.container import DeferredDetail, search
from softgpu.formats.containers.host import Section
from softgpu.formats.elf import Elf, SectionType, SymbolType
from softgpu.formats.kaitai import table_stream
from softgpu.formats.names import read_terminated
from softgpu.generated.elf_object import ElfObject
from softgpu.model.host import BUNDLE_SECTIONS
from softgpu.model.registrations import Registrations

_STUB = "__device_stub__"
_BUNDLE_SECTIONS = tuple(name.encode() for name in BUNDLE_SECTIONS)
# The last has the names under `-fgpu-rdc --offload-new-driver` (LLVM's `getOffloadingEntryInitializer`).
_CONSTANT_SECTIONS = (b".rodata", b".lrodata", b".llvm.rodata.offloading")
_REGISTERS_VARIABLE = rb"__hipRegister(?:Var|ManagedVar|Surface|Texture)"
_ROWS_AT_ONCE = 4096
_LENGTH_DIGITS = 4
_TAILS_TRIED = 16
_STRING = re.compile(rb"(?<![\t-\r -\xff])([\t-\r -\xff]++)\0")
_MANGLED_START = re.compile(b"_Z")


def offer(sections: Iterable[Section], read: Callable[[], Registrations]) -> Iterator[DeferredDetail]:
    """To come before the host's images, if it has any that it registers."""
    if any(section.offset is not None and section.name in _BUNDLE_SECTIONS for section in sections):
        yield DeferredDetail(Registrations, read)


def of_elf(elf: Elf, budget: Budget) -> Registrations:
    names = elf.section_names()
    constants = [
        elf.body(row, "a section of constants")
        for row in elf.sections
        if row.section_type == SectionType.progbits and names.raw(row.ofs_name).startswith(_CONSTANT_SECTIONS)
    ]
    registrations = _of_constants(constants)
    tables = {row.section_type: row for row in elf.sections}
    table = tables.get(int(SectionType.symtab)) or tables.get(int(SectionType.dynsym))
    return _with_symbols(registrations, elf, table, budget) if table else registrations


def of_coff(region: Region, sections: Iterable[Section], budget: Budget) -> Registrations:
    """A Windows program keeps its symbols in another file, so only its strings tell."""
    constants = [
        region.slice(section.offset, section.size, "a section of constants")
        for section in sections
        if section.offset is not None and section.name.startswith(b".rdata")
    ]
    return _of_constants(constants)


def _of_constants(sections: Sequence[Region]) -> Registrations:
    return Registrations(stub_counts={}, stub_names=tuple, strings_among=partial(_strings_among, sections))


def _with_symbols(registrations: Registrations, elf: Elf, table: Any, budget: Budget) -> Registrations:
    strings = elf.body(elf.section(table.link, "the symbols' string table"), "the symbol names")

    def names(pattern: bytes) -> bool:
        return search(strings, 0, strings.size, [re.compile(pattern)], budget) < strings.size

    if names(b"__hipRegisterFatBinary") and not names(_REGISTERS_VARIABLE):
        registrations = registrations._replace(may_have_variables=False)
    if not names(_STUB.encode()):
        return registrations
    counts: Counter[int] = Counter()
    offsets = array("L")
    for symbol in _symbols(elf, elf.body(table, "the symbol table"), budget):
        is_function = symbol.section_index and symbol.symbol_type == SymbolType.code
        if is_function and (kernels := list(_names_at(strings, symbol.ofs_name, budget))):
            counts.update(map(hash, kernels))
            offsets.append(symbol.ofs_name)

    def stub_names() -> Iterator[str]:
        # The walk may be over by now, so reading them again has a budget of its own.
        again = Budget(budget.limits)
        again.admit(elf.region.size)
        return (name for offset in offsets for name in _names_at(strings, offset, again))

    return registrations._replace(stub_counts=counts, stub_names=stub_names)


def _names_at(strings: Region, offset: int, meter: Meter) -> Iterable[str]:
    # Link-time optimisation keeps static functions of one name apart with a suffix.
    name = read_terminated(strings, offset, "a symbol's name", meter).partition(".")[0]
    return _device_names(name) if _STUB in name else ()


def _symbols(elf: Elf, table: Region, budget: Budget) -> Iterator[Any]:
    """In pieces, since a host may have millions."""
    size = 24 if elf.root.is_64 else 16
    total = table.size // size
    for first in range(0, total, _ROWS_AT_ONCE):
        count = min(_ROWS_AT_ONCE, total - first)
        stream = table_stream(table, first * size, count, size, "the symbol table", budget)
        for _ in range(count):
            yield ElfObject.ElfSymbol(stream, None, elf.root)


def _device_names(stub: str) -> Iterator[str]:
    """A mangled name gives each identifier's length, whose digits may follow digits of the one before."""
    before, _, after = stub.partition(_STUB)
    if not before:
        yield after
    for digits in range(2, min(len(before), _LENGTH_DIGITS) + 1):
        number = before[-digits:]
        if re.fullmatch("[1-9][0-9]+", number) and 0 < (length := int(number) - len(_STUB)) <= len(after):
            yield f"{before[:-digits]}{length}{after}"


def _strings_among(sections: Sequence[Region], names: Collection[str]) -> set[str]:
    wanted = {name.encode(): name for name in names}
    found: set[bytes] = set()
    longest = max(map(len, wanted), default=0)
    for section in sections if wanted else ():
        rest = b""
        for chunk in section.chunks():
            data = rest + chunk
            rest = data[data.rfind(b"\0") + 1 :][-longest - 1 :]
            strings = set(_STRING.findall(data))
            found |= wanted.keys() & strings
            # A linker lets a string be the end of a longer one. A plain name would be there by chance.
            for string in strings:
                if b"_Z" in string:
                    starts = islice(_MANGLED_START.finditer(string, 1), _TAILS_TRIED)
                    found |= wanted.keys() & {string[start.start() :] for start in starts}
    return {wanted[name] for name in found}
