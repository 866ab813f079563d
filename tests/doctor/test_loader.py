"""Libraries are resolved as glibc's loader resolves them, which is asked about generated layouts."""

import os
import random
import re
import subprocess
from pathlib import Path

import pytest

from softgpu.analysis.doctor.loader import Loader
from softgpu.core.limits import Limits
from softgpu.model.tree_path import Tree
from softgpu.reading.libraries import Disk
from tests import oracle
from tests.doctor.binaries import AARCH64, INTERPRETER, binary

LD_SO = INTERPRETER.rstrip(b"\0").decode()
LAYOUTS = 200
FOLDERS = ("bin", "lib", "lib/sub", "opt/a", "opt/b")
NAMES = [f"libgenerated{number}.so.1" for number in range(6)]


def search_path(chance, top, own_folder):
    """Absolute folders, folders from $ORIGIN in both spellings, and folders that do not exist."""
    entries = []
    for folder in chance.sample([*FOLDERS, "nowhere", "linked"], chance.randint(1, 3)):
        relative = os.path.relpath(top / folder, top / own_folder)
        entries.append(chance.choice([str(top / folder), f"$ORIGIN/{relative}", f"${{ORIGIN}}/{relative}/"]))
    return ":".join(entries)


def generated_binary(chance, top, folder, **options):
    needs = chance.sample(NAMES, chance.randint(2 if options.get("is_program") else 0, 3))
    if chance.random() < 0.1:
        needs.append(str(top / chance.choice(FOLDERS) / chance.choice(NAMES)))
    paths = {tag: search_path(chance, top, folder) for tag in ("rpath", "runpath") if chance.random() < 0.5}
    return binary(*needs, **paths, **options)


def write_layout(chance, top):
    """Gives LD_LIBRARY_PATH. Some libraries are links, have another's SONAME, or are for another CPU."""
    for folder in FOLDERS:
        (top / folder).mkdir(parents=True, exist_ok=True)
    (top / "linked").symlink_to("lib/sub")
    for folder in FOLDERS:
        for name in chance.sample(NAMES, chance.randint(2, 5)):
            if chance.random() < 0.15:
                (top / folder / name).symlink_to(top / chance.choice(FOLDERS) / f"{chance.choice(NAMES)}.2")
                continue
            options = {"soname": chance.choice([name, name, name, None, chance.choice(NAMES)])}
            options |= {"machine": AARCH64} if chance.random() < 0.1 else {}
            (top / folder / name).write_bytes(generated_binary(chance, top, folder, **options))
            (top / folder / f"{name}.2").write_bytes(generated_binary(chance, top, folder, soname=name))
    (top / "bin/program").write_bytes(generated_binary(chance, top, "bin", is_program=True))
    return ":".join(str(top / folder) for folder in chance.sample(FOLDERS, chance.randint(0, 2)))


def as_glibc_loads(program, variables):
    """The list of `ld.so --list`. Asked for with this variable, it goes on past a library that is absent."""
    tracing = variables | {"LD_TRACE_LOADED_OBJECTS": "1"}
    text = subprocess.run([LD_SO, program], env=tracing, capture_output=True, text=True, check=True).stdout
    files = re.findall(r"(?m)(?:=> |^\t)(/\S+) \(0x", text)
    return [os.path.realpath(file) for file in files if file != LD_SO], set(
        re.findall(r"(\S+) => not found", text)
    )


def as_we_load(program, variables):
    loader = Loader({}, Tree([]), Disk(Path("/"), variables, Limits()))
    load = loader.load([loader.at_path(str(program))], lambda needer, name: None)
    return [file.file for file in load.files][1:], {link.name for link in load.links if link.found is None}


@pytest.mark.slow
def test_generated_layouts_load_as_with_glibc(tmp_path):
    oracle.require(os.path.exists(LD_SO), "glibc's loader for x86-64")
    loaded = lacking = 0
    for seed in range(LAYOUTS):
        top = tmp_path / str(seed)
        variables = {"LD_LIBRARY_PATH": write_layout(random.Random(seed), top)}
        files, absent = as_glibc_loads(top / "bin/program", variables)
        assert as_we_load(top / "bin/program", variables) == (files, absent), f"seed {seed}"
        loaded, lacking = loaded + len(files), lacking + len(absent)
    assert loaded > 2 * LAYOUTS and lacking > LAYOUTS // 4


def test_the_systems_folders_are_those_of_ld_so_conf_and_then_the_defaults(pc):
    files = {
        "etc/ld.so.conf": "/first # a comment\ninclude /etc/ld.so.conf.d/*.conf\ninclude ld.so.conf\n/last\n",
        "etc/ld.so.conf.d/b.conf": "/b\n/absent\n",
        "etc/ld.so.conf.d/a.conf": "/a\n",
    }
    pc.write(files | {f"{folder}/file": "" for folder in ("first", "a", "b", "last", "usr/lib")})
    folders = Disk(pc.root, {}, Limits()).system_folders
    assert folders == [str(pc.root / folder) for folder in ("first", "a", "b", "last", "usr/lib")]
