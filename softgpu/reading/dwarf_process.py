"""The process that reads DWARF: a code object and addresses in, their source frames out, both by `marshal`.

pyelftools trusts the counts and sizes that it reads, so it runs here, where time and memory have an end.
This is a script, and imports nothing of the package. It follows `llvm-symbolizer --inlines`.
"""

import io
import marshal
import ntpath
import os
import posixpath
import sys
import threading
import time
from bisect import bisect_left
from collections.abc import Iterator
from typing import Any, NamedTuple

MEMORY_BYTES = 1280 << 20
OUT_OF_TIME, OUT_OF_MEMORY = 70, 71
# Where the system enforces no limit on memory, the number of Python's objects stands in for it.
_MOST_OBJECTS = MEMORY_BYTES // 80
_LONGEST_ANSWER = 32 << 20
_LONGEST_CHAIN_OF_ORIGINS = 16
_SUBPROGRAM, _INLINED = "DW_TAG_subprogram", "DW_TAG_inlined_subroutine"
# A function's name, its file and the line.
Frame = tuple[str | None, str | None, int | None]


class _Call(NamedTuple):
    """A function's entry in the DWARF, and for an inlined one the function that it was inlined into."""

    entry: Any
    caller: "_Call | None"


def _value(entry: Any, attribute: str) -> Any:
    found = entry.attributes.get(attribute)
    return None if found is None else found.value


def _text(value: bytes) -> str:
    return value.decode("utf-8", "backslashreplace")


def _ranges(entry: Any) -> Iterator[tuple[int, int]]:
    low, high = _value(entry, "DW_AT_low_pc"), entry.attributes.get("DW_AT_high_pc")
    if low is not None and high is not None:
        yield low, high.value if high.form.startswith("DW_FORM_addr") else low + high.value
    elif (offset := _value(entry, "DW_AT_ranges")) is not None:
        base = _value(entry.cu.get_top_DIE(), "DW_AT_low_pc") or 0
        for item in entry.dwarfinfo.range_lists().get_range_list_at_offset(offset, entry.cu):
            if hasattr(item, "base_address"):
                base = item.base_address
            elif item.is_absolute:
                yield item.begin_offset, item.end_offset
            else:
                yield base + item.begin_offset, base + item.end_offset


def _between(addresses: list[int], low: int, high: int) -> list[int]:
    return addresses[bisect_left(addresses, low) : bisect_left(addresses, high)]


def _covered(entry: Any, addresses: list[int]) -> set[int]:
    # The linker moves what describes discarded code to address 0, where a code object has its header.
    return {address for low, high in _ranges(entry) if low for address in _between(addresses, low, high)}


def _innermost_calls(unit: Any, addresses: list[int]) -> dict[int, _Call]:
    """pyelftools' own iterators keep every entry, and a unit can have millions."""
    from elftools.dwarf.die import DIE

    found: dict[int, _Call] = {}
    # For each open entry, the function that it is or lies in.
    enclosing: list[_Call | None] = [None]
    offset, end = unit.cu_die_offset, unit.cu_offset + unit.size
    while offset < end and enclosing and (enclosing[-1] or len(found) < len(addresses)):
        entry = DIE(unit, unit.dwarfinfo.debug_info_sec.stream, offset)
        offset += entry.size
        if entry.is_null():
            enclosing.pop()
            continue
        call = enclosing[-1]
        if entry.tag in (_SUBPROGRAM, _INLINED):
            call = _Call(entry=entry, caller=call if entry.tag == _INLINED else None)
            found |= dict.fromkeys(_covered(entry, addresses), call)
        if entry.has_children:
            enclosing.append(call)
    return found


def _function_name(entry: Any) -> str | None:
    """The mangled name if there is one. A copy of a function refers to the entry that has its names."""
    plain_name = None
    for _ in range(_LONGEST_CHAIN_OF_ORIGINS):
        if name := _value(entry, "DW_AT_linkage_name") or _value(entry, "DW_AT_MIPS_linkage_name"):
            return _text(name)
        plain_name = plain_name or _value(entry, "DW_AT_name")
        links = [
            link for link in ("DW_AT_abstract_origin", "DW_AT_specification") if link in entry.attributes
        ]
        if not links:
            break
        entry = entry.get_DIE_from_attribute(links[0])
    return _text(plain_name) if plain_name else None


def _line_rows(program: Any, addresses: list[int]) -> dict[int, Any]:
    """For each address, the last row of the line table at or before it."""
    found: dict[int, Any] = {}
    previous, is_discarded = None, False
    for row in (entry.state for entry in program.get_entries() if entry.state):
        if previous is None:
            is_discarded = row.address == 0
        elif not is_discarded:
            found |= dict.fromkeys(_between(addresses, previous.address, row.address), previous)
        previous = None if row.end_sequence else row
    return found


def _file_name(unit: Any, program: Any, index: int | None) -> str | None:
    """Before DWARF 5, files and folders count from 1, and folder 0 is the compiler's working folder."""
    if program is None or index is None:
        return None
    first = 0 if program["version"] >= 5 else 1
    files, folders = program["file_entry"] or (), program["include_directory"] or ()
    if not first <= index < first + len(files):
        return None
    file = files[index - first]
    parts, folder = [file.name], file.dir_index or 0
    if first <= folder < first + len(folders):
        parts.insert(0, folders[folder - first])
    if first or folder:
        parts.insert(0, _value(unit.get_top_DIE(), "DW_AT_comp_dir") or b"")
    path = ""
    for part in map(_text, parts):
        path = part if ntpath.splitdrive(part)[0] else posixpath.join(path, part)
    return path


def _frames_in(unit: Any, addresses: list[int]) -> Iterator[tuple[int, Frame]]:
    """The frames of each address, the innermost first. A caller's line is that of the call."""
    program = unit.dwarfinfo.line_program_for_CU(unit)
    rows = {} if program is None else _line_rows(program, addresses)
    calls = _innermost_calls(unit, addresses)
    for address in addresses:
        row, call = rows.get(address), calls.get(address)
        file, line = (row.file, row.line) if row else (None, None)
        if row and call is None:
            yield address, (None, _file_name(unit, program, file), line)
        while call:
            yield address, (_function_name(call.entry), _file_name(unit, program, file), line)
            file, line = _value(call.entry, "DW_AT_call_file"), _value(call.entry, "DW_AT_call_line")
            call = call.caller


def _frames(data: bytes, addresses: list[int]) -> dict[int, list[Frame]]:
    from elftools.common.exceptions import ELFCompressionError
    from elftools.elf.elffile import ELFFile

    try:
        dwarf = ELFFile(io.BytesIO(data)).get_dwarf_info(relocate_dwarf_sections=False, follow_links=False)
    except ELFCompressionError as error:
        raise ValueError(f"{error}; zlib is read, and zstd is not, so build with -gz=zlib") from None
    frames: dict[int, list[Frame]] = {}
    size = 0
    for unit in dwarf.iter_CUs():
        covered = sorted(_covered(unit.get_top_DIE(), addresses) - frames.keys())
        for address, (function, file, line) in _frames_in(unit, covered) if covered else ():
            size += 200 + len(function or "") + len(file or "")
            if size > _LONGEST_ANSWER:
                raise ValueError(f"the frames take more than {_LONGEST_ANSWER} bytes")
            is_line = isinstance(line, int) and 0 <= line < 1 << 32
            frames.setdefault(address, []).append((function, file, int(line or 0) if is_line else None))
    return frames


class _Watch(threading.Thread):
    """Ends the process once it has used up its processor time, which other load on the machine does not."""

    allowed_seconds = float("inf")

    def run(self) -> None:
        while True:
            time.sleep(0.1)
            if time.process_time() > self.allowed_seconds:
                os._exit(OUT_OF_TIME)
            if sys.getallocatedblocks() > _MOST_OBJECTS:
                os._exit(OUT_OF_MEMORY)


def _serve(package_folder: str) -> None:
    sys.path.append(package_folder)
    watch = _Watch(daemon=True)
    watch.start()
    if sys.platform == "linux":
        import resource

        inherited = resource.getrlimit(resource.RLIMIT_AS)[0]
        limit = MEMORY_BYTES if inherited == resource.RLIM_INFINITY else min(inherited, MEMORY_BYTES)
        resource.setrlimit(resource.RLIMIT_AS, (limit, limit))
    while True:
        data, addresses, watch.allowed_seconds = marshal.load(sys.stdin.buffer)
        answer: dict[int, list[Frame]] | str
        try:
            answer = _frames(data, sorted(addresses))
        except MemoryError:
            os._exit(OUT_OF_MEMORY)
        except Exception as error:  # Damage surfaces in pyelftools as any kind of exception.
            answer = f"{type(error).__name__}: {str(error)[:200]}"
        marshal.dump(answer, sys.stdout.buffer)
        sys.stdout.buffer.flush()


if __name__ == "__main__":
    _serve(sys.argv[1])
