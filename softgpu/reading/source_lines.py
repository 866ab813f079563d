"""From addresses in a code object to lines of source, through a process that reads its DWARF."""

import marshal
import os
import subprocess
import sys
from collections.abc import Collection
from contextlib import suppress
from importlib.util import find_spec

from softgpu.core.errors import Error, LimitExceeded, Malformed, Unsupported
from softgpu.core.limits import Limits
from softgpu.core.region import Region
from softgpu.formats.elf import Elf
from softgpu.model.loader import SourceFrame
from softgpu.reading import dwarf_process
from softgpu.reading.reopening import open_elf

# Of the child's processor time. Real DWARF earns several times what it takes, so only hostile DWARF runs out.
_SPARE_SECONDS = 5.0
_SECONDS_PER_BYTE = 3e-5
_SECONDS_PER_OBJECT = 0.01
# The sections through which a look-up walks. It only dips into the others.
_WALKED_SECTIONS = (".debug_info", ".debug_line")
_COMPRESSED = 0x800
_USUAL_COMPRESSION = 4


def _walked_bytes(elf: Elf) -> int:
    """About as many as there are once they are expanded. It is 0 where there is no DWARF."""
    if not (elf.sections and elf.header.names_section_index):
        return 0
    names = elf.section_names()
    sections = {names.name(section.ofs_name): section for section in elf.sections}
    return sum(
        elf.body(section, name).size * (_USUAL_COMPRESSION if section.flags & _COMPRESSED else 1)
        for name, section in sections.items()
        if name in _WALKED_SECTIONS
    )


class SourceLines:
    """Once the process has had to be ended, no more DWARF is read, so that hostile files cannot add up."""

    def __init__(self, limits: Limits) -> None:
        self._limits = limits
        self._child: subprocess.Popen[bytes] | None = None
        self._allowed_seconds = _SPARE_SECONDS
        self._has_given_up = False

    def close(self) -> None:
        if self._child:
            with suppress(OSError), self._child as child:
                child.kill()
            self._child = None

    def frames(self, region: Region, addresses: Collection[int]) -> dict[int, list[SourceFrame]] | None:
        """For each address that the DWARF covers, the innermost frame first. None without usable DWARF."""
        elf = open_elf(region, self._limits)
        # The DWARF of an object that is not yet linked has no addresses.
        size = 0 if elf.is_relocatable else _walked_bytes(elf)
        if not size:
            return None
        self._limits.check("table_bytes", region.size, "the size of a code object whose DWARF is read")
        self._allowed_seconds += _SECONDS_PER_OBJECT + size * _SECONDS_PER_BYTE
        answer = self._ask(region.read(0, region.size, "the code object"), list(addresses))
        if isinstance(answer, str):
            raise Malformed(f"the DWARF cannot be read ({answer})")
        return {
            address: [SourceFrame(function=function, file=file, line=line) for function, file, line in frames]
            for address, frames in answer.items()
        }

    def _ask(self, data: bytes, addresses: list[int]) -> dict[int, list[dwarf_process.Frame]] | str:
        if self._has_given_up:
            raise LimitExceeded("the DWARF was not read, because that of an earlier object ended the reader")
        child = self._child = self._child or _start()
        assert child.stdin and child.stdout
        try:
            marshal.dump((data, addresses, self._allowed_seconds), child.stdin)
            child.stdin.flush()
            answer: dict[int, list[dwarf_process.Frame]] | str = marshal.load(child.stdout)
        except (EOFError, OSError):
            status, self._has_given_up = child.wait(), True
            self.close()
            raise _cause_of_death(status) from None
        return answer


def _start() -> "subprocess.Popen[bytes]":
    spec = find_spec("elftools")
    if not (spec and spec.origin):
        raise Unsupported("the reader of DWARF, pyelftools, is not installed")
    folder = os.path.dirname(os.path.dirname(spec.origin))
    command = [sys.executable or "", "-I", "-S", dwarf_process.__file__, folder]
    try:
        return subprocess.Popen(
            command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL
        )
    except OSError as error:
        raise Unsupported(f"the reader of DWARF cannot start: {error.strerror}") from None


def _cause_of_death(status: int) -> Error:
    way_out = "extract the object, and ask llvm-symbolizer"
    if status == dwarf_process.OUT_OF_TIME:
        return LimitExceeded(f"the DWARF takes far longer to read than its size explains; {way_out}")
    if status == dwarf_process.OUT_OF_MEMORY:
        return LimitExceeded(
            f"the DWARF takes more than {dwarf_process.MEMORY_BYTES} bytes to read; {way_out}"
        )
    return Unsupported(f"the reader of DWARF ended with status {status}")
