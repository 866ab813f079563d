"""Code objects with one field changed at random. `check` may refuse what HIP overlooks, seldom the reverse.

SOFTGPU_CHANGES sets their number, and SOFTGPU_SEED the seed.
"""

import io
import os
import random
from typing import NamedTuple

import pytest
from elftools.elf.elffile import ELFFile

from tests.runtime.compare import Sample, check_result, differences
from tests.runtime.toolchain import GPU, code_object

pytestmark = pytest.mark.slow
CHANGES = int(os.environ.get("SOFTGPU_CHANGES", 1000))
SEED = int(os.environ.get("SOFTGPU_SEED", 1))
MOST_FALSE_YESES = 0.02

# The fields of each record and their sizes, in order (the System V ABI).
HEADER = {"magic": 4, "class": 1, "data": 1, "ident_version": 1, "os_abi": 1, "abi_version": 1, "padding": 7}
HEADER |= {"type": 2, "machine": 2, "version": 4, "entry": 8, "phoff": 8, "shoff": 8, "flags": 4}
HEADER |= {"ehsize": 2, "phentsize": 2, "phnum": 2, "shentsize": 2, "shnum": 2, "shstrndx": 2}
SEGMENT = {"type": 4, "flags": 4, "offset": 8, "vaddr": 8, "paddr": 8, "filesz": 8, "memsz": 8, "align": 8}
SECTION = {"name": 4, "type": 4, "flags": 8, "addr": 8, "offset": 8, "size": 8, "link": 4, "info": 4}
SECTION |= {"addralign": 8, "entsize": 8}
SYMBOL = {"name": 4, "info": 1, "other": 1, "shndx": 2, "value": 8, "size": 8}
RELOCATION = {"offset": 8, "type": 4, "symbol": 4, "addend": 8}
NOTE = {"namesz": 4, "descsz": 4, "type": 4, "owner": 8}
ROWS = {
    "SHT_SYMTAB": SYMBOL,
    "SHT_DYNSYM": SYMBOL,
    "SHT_RELA": RELOCATION,
    "SHT_DYNAMIC": {"tag": 8, "value": 8},
}


class Field(NamedTuple):
    name: str
    offset: int
    size: int


def table_fields(name, layout, offset, count=1):
    fields = []
    for row in range(count):
        for field, size in layout.items():
            fields.append(Field(name=f"{name}[{row}].{field}", offset=offset, size=size))
            offset += size
    return fields


def fields_by_table(data):
    elf = ELFFile(io.BytesIO(data))
    tables = [
        table_fields("header", HEADER, 0),
        table_fields("segments", SEGMENT, elf["e_phoff"], elf["e_phnum"]),
        table_fields("sections", SECTION, elf["e_shoff"], elf["e_shnum"]),
    ]
    for section in elf.iter_sections():
        offset, size = section["sh_offset"], section["sh_size"]
        if layout := ROWS.get(section["sh_type"]):
            tables.append(table_fields(section.name, layout, offset, size // sum(layout.values())))
        elif section["sh_type"] == "SHT_NOTE":
            tables.append(table_fields("note", NOTE, offset))
            header_size = sum(NOTE.values())
            tables.append(table_fields("metadata", {"byte": 1}, offset + header_size, size - header_size))
    return tables


def other_value(value, size, chance):
    limit = 1 << 8 * size
    near = [value + 1, value - 1, value + 8, value * 2, value // 2, value ^ 1 << chance.randrange(8 * size)]
    far = [0, 1, limit - 1, chance.randrange(32), chance.randrange(1 << 16)]
    return chance.choice([other % limit for other in near + far if other % limit != value])


def changed_samples(originals, folder):
    chance = random.Random(SEED)
    tables = {name: fields_by_table(data) for name, data in originals.items()}
    for number in range(CHANGES):
        name = chance.choice(list(originals))
        field, data = chance.choice(chance.choice(tables[name])), bytearray(originals[name])
        place = slice(field.offset, field.offset + field.size)
        old = int.from_bytes(data[place], "little")
        new = other_value(old, field.size, chance)
        data[place] = new.to_bytes(field.size, "little")
        path = folder / f"{number}.hsaco"
        path.write_bytes(data)
        yield Sample(
            name=f"{name}: {field.name} from {old:#x} to {new:#x}", path=path, gpu=GPU, kernels=("k",)
        )


def test_few_yeses_are_false(tmp_path):
    originals = {name: code_object(name, tmp_path / name).read_bytes() for name in ("plain.hip", "rich.hip")}
    # HIP is asked only about the yeses. On the rest it may crash, or answer differently from run to run.
    yeses = [sample for sample in changed_samples(originals, tmp_path) if check_result(sample).is_yes]
    false_yeses = [f"{each.sample.name}: {each.explanation}" for each in differences(yeses)]
    print(f"{len(false_yeses)} of {len(yeses)} yeses are false", *false_yeses, sep="\n")
    # Most fields matter to no loader, so refusing nearly everything is no way to pass.
    assert len(yeses) > CHANGES / 3
    assert len(false_yeses) <= MOST_FALSE_YESES * len(yeses)
