"""An image as text for people. This runs in the workers."""

from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from textwrap import wrap

from softgpu.analysis.kernels.arguments import describe_slot, layout
from softgpu.core.words import count
from softgpu.model.image import (
    DESCRIPTOR_WORDS,
    HSA,
    MESA,
    PAL,
    RELOCATABLE,
    Descriptor,
    ElfInfo,
    Image,
    Kernel,
    Metadata,
    Note,
)
from softgpu.model.registers import InitialRegister
from softgpu.render.text import MISSING, printable

_FIELDS_WIDTH = 64
_WIDEST_COLUMN = 48
_LINES_PER_PIECE = 4096
_OS_ABIS = {0: "none", HSA: "HSA", PAL: "PAL", MESA: "Mesa"}
_FILE_TYPES = {RELOCATABLE: "relocatable", 2: "executable", 3: "linked"}
_WORDS = (*DESCRIPTOR_WORDS, "amd_kernel_code")


def image_text(image: Image) -> list[bytes]:
    pieces, lines = [], []
    for line in _image_lines(image):
        lines.append(printable(line.rstrip(" ")) + "\n")
        if len(lines) == _LINES_PER_PIECE:
            pieces.append("".join(lines).encode())
            lines.clear()
    return [*pieces, "".join(lines).encode()]


def _columns(rows: Iterable[Sequence[object]], indent: int) -> Iterator[str]:
    columns = [
        [MISSING if value is None else str(value) for value in column] for column in zip(*rows, strict=True)
    ]
    template = " " * indent + "  ".join(f"{{:{min(max(map(len, c)), _WIDEST_COLUMN) or 1}}}" for c in columns)
    return map(template.format, *columns) if columns else iter(())


def _section(
    title: str, rows: Sequence[Sequence[object]], titles: str = "", indent: int = 2
) -> Iterator[str]:
    if rows:
        yield " " * indent + title
        yield from _columns([titles.split(), *rows] if titles else rows, indent + 2)


def _image_lines(image: Image) -> Iterator[str]:
    yield str(image.location)
    if image.status == "rejected":
        yield from (f"  not shown: {image.errors[0].message}", "")
        return
    facts: list[tuple[str, object]] = [("kind", image.kind), ("target", image.target), ("bytes", image.size)]
    facts += [("entry ID", image.entry_id), ("key", image.external and image.external.key)]
    facts += _header_facts(image.elf) if image.elf else []
    facts += [("remark", image.remark), *(("error", f"{e.code}: {e.message}") for e in image.errors)]
    yield from _columns((fact for fact in facts if fact[1] is not None), 2)
    for note in image.notes or ():
        yield from _note_lines(note)
    formats = [
        (
            entry.hash or entry.id,
            (entry.argument_sizes and ",".join(map(str, entry.argument_sizes))) or None,
            entry.text,
        )
        for entry in image.printf_formats or ()
    ]
    yield from _section("printf formats", formats, "ID SIZES TEXT")
    yield from _table_lines(image)
    for kernel in image.kernels or ():
        yield from _kernel_lines(kernel)
    yield ""


def _header_facts(elf: ElfInfo) -> list[tuple[str, object]]:
    return [
        ("format", f"{elf.format}, {_FILE_TYPES.get(elf.file_type) or f'type {elf.file_type}'}"),
        ("OS ABI", _OS_ABIS.get(elf.os_abi, elf.os_abi)),
        ("version", elf.code_object_version and f"code object V{elf.code_object_version}"),
        ("generic version", elf.generic_version or None),
        ("flags", f"{elf.flags:#x}"),
    ]


def _note_lines(note: Note) -> Iterator[str]:
    yield f"  note {note.type_name or note.type}, owner {note.owner}, {count(note.size, 'byte')}"
    content = note.content or {}
    if isinstance(text := content.get("text"), str):
        yield from (f"    {line}" for line in text.split("\n"))
    else:
        yield from _columns(((key, value) for key, value in content.items() if key != "amdhsa.printf"), 4)


def _table_lines(image: Image) -> Iterator[str]:
    segments = [
        (s.type_name or hex(s.type), s.flags, *map(hex, (s.offset, s.file_size, s.address, s.memory_size)))
        for s in image.segments or ()
    ]
    yield from _section("segments", segments, "TYPE FLAGS OFFSET FILE_SIZE ADDRESS MEMORY_SIZE")
    symbols = [(hex(s.address), s.size, s.kind, s.binding, s.section, s.name) for s in image.symbols or ()]
    yield from _section("symbols", symbols, "ADDRESS SIZE KIND BIND SECTION NAME")
    relocations = [
        (r.table, hex(r.offset), r.type_name or r.type, r.addend and hex(r.addend), r.symbol)
        for r in image.relocations or ()
    ]
    yield from _section("relocations", relocations, "TABLE OFFSET TYPE ADDEND SYMBOL")


def _kernel_lines(kernel: Kernel) -> Iterator[str]:
    yield from ("", f"  kernel {kernel.name}")
    stated = [(key, value) for key, value in (kernel.metadata or {}).items() if key not in (".args", ".name")]
    yield from _section("metadata", stated, indent=4)
    slots = [
        (slot.offset, slot.size, describe_slot(slot))
        for slot in layout(kernel.args or (), kernel.kernarg_segment_size if kernel.args else None)
    ]
    yield from _section("arguments", slots, "OFFSET SIZE ARGUMENT", indent=4)
    if kernel.descriptor:
        yield from _descriptor_lines(kernel.descriptor)
    registers = [(_place(entry), _content(entry)) for entry in kernel.initial_registers or ()]
    yield from _section("initial registers", registers, indent=4)


def _descriptor_lines(descriptor: Descriptor) -> Iterator[str]:
    rows: list[tuple[str, object]] = [
        (key, hex(value) if key.endswith("address") and value is not None else value)
        for key, value in descriptor._asdict().items()
        if key not in _WORDS and key != "raw"
    ]
    for word in _WORDS:
        lines = _wrapped(_set_fields(getattr(descriptor, word) or {}))
        rows += [("" if number else word, line) for number, line in enumerate(lines)]
    return _section("descriptor (bit fields that are 0 are left out)", rows, indent=4)


@lru_cache(maxsize=1024)
def _wrapped(fields: str) -> list[str]:
    return wrap(fields, _FIELDS_WIDTH, break_long_words=False)


def _set_fields(fields: Metadata) -> str:
    return " ".join(name if value is True else f"{name}={value}" for name, value in fields.items() if value)


def _place(entry: InitialRegister) -> str:
    return entry.register + (f" bits {entry.bits[0]}-{entry.bits[1]}" if entry.bits else "")


def _content(entry: InitialRegister) -> str:
    if entry.kernarg_offset is None:
        return entry.name
    name = entry.name if entry.argument is None else f"argument {entry.argument}"
    return f"{name}, from offset {entry.kernarg_offset}"
