"""No spelling of a path changes a verdict."""

import os
import random
from pathlib import Path

import pytest

import softgpu
from softgpu.core.errors import Location, Step
from softgpu.model.tree_path import Tree
from tests.analysis.test_check_stacks import code, distribution, host, kpack, kpack_host, tensile
from tests.analysis.test_check_tensile import library

GPUS = ("gfx942", "gfx1100")
FOLDERS = (
    "rocblas/library",
    "rocblas/5.1.0/library",
    "rocblas/library/gfx942",
    "hipblaslt/library",
    "hipblaslt/library/gfx1100",
    "build-gfx90a/kernels",
    "kernels/gfx942",
    "gfx1100",
)


def random_tree(rng):
    """A few sound pieces in folders whose names matter, with some files then lost or emptied."""
    files = {}
    for folder in rng.sample(FOLDERS, 2):
        gpu = rng.choice(GPUS)
        pieces = [
            tensile(folder, gpu),
            tensile(folder, gpu, "TensileLibrary_lazy_{}.dat.zlib"),
            {f"{folder}/a.co": code(gpu), f"{folder}/b.co": code(rng.choice(GPUS))},
            {f"{folder}/extop_{gpu}.co": code(gpu), f"{folder}/{gpu}/README": b"text"},
            {
                f"{folder}/libk.so": kpack_host("../k_@GFXARCH@.kpack"),
                f"{folder}/../k_{gpu}.kpack": kpack(gpu),
            },
            distribution("a", {f"{folder}/libk.so": host(gpu)}),
            {"librocblas.so.4": library()},
        ]
        for piece in rng.sample(pieces, 2):
            files |= piece
    for name in rng.sample(sorted(files), rng.randrange(3)):
        if rng.random() < 0.5:
            del files[name]
        else:
            files[name] = b""
    return files


def spellings(folder, link):
    """Pairs of a working folder and a path that leads from there to `folder`."""
    link.unlink(missing_ok=True)
    link.symlink_to(folder)
    found = [(folder, "."), (folder, "./"), (folder.parent, folder.name), (folder, f"../{folder.name}//")]
    found += [(link.parent, link.name), (link, "."), (Path("/"), os.path.relpath(folder, "/"))]
    return found + [(child, "..") for child in sorted(folder.iterdir()) if child.is_dir()][:1]


def answer(path):
    results = softgpu.check(path, devices=GPUS).results
    return [
        (result.verdict, sorted((gap.cause, str(gap.stops)) for gap in result.gaps)) for result in results
    ]


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(20))
def test_every_spelling_of_every_folder_gives_one_answer(seed, save, tmp_path, monkeypatch):
    for name, data in random_tree(random.Random(seed)).items():
        save(data, os.path.normpath(f"top/{name}"))
    top = tmp_path / "top"
    for folder in [top, *(path for path in top.rglob("*") if path.is_dir() and "dist-info" not in path.name)]:
        expected = answer(folder)
        for start, typed in spellings(folder, tmp_path / "gfx906"):
            monkeypatch.chdir(start)
            assert answer(typed) == expected, (folder, start, typed)


@pytest.mark.parametrize(
    ("folder", "files"),
    [
        ("gfx942", {"gfx942/a.co": code("gfx942"), "gfx942/b.co": b""}),
        ("rocblas/library", {"rocblas/library/extop_gfx942.co": code("gfx942")}),
        ("rocblas/library", tensile("rocblas/library", "gfx942", "TensileLibrary_lazy_{}.dat.zlib")),
    ],
)
def test_the_current_folder_counts_by_its_real_name(folder, files, save, tmp_path, monkeypatch):
    for name, data in files.items():
        save(data, name)
    monkeypatch.chdir(tmp_path / folder)
    assert softgpu.check(".", devices="gfx942").results[0].verdict == "partial"


def test_a_link_below_the_named_folder_keeps_its_name(tmp_path):
    (tmp_path / "store").mkdir()
    (tmp_path / "library").symlink_to("store")
    tree, file = Tree([str(tmp_path)]), Location(str(tmp_path / "library/k.co"))
    assert [path.parts[-2:] for path in tree.places_of(file)] == [("library", "k.co"), ("store", "k.co")]


def test_a_member_is_installed_without_its_archive():
    member = Step("member", "./a-1.data/platlib/a/x/../lib.so", 0)
    path = Tree([]).path_of(Location("a.whl", (member,)))
    assert (path.name, path.installed.parts) == ("lib.so", ("a", "lib.so"))
    assert path.installed.beside("../../../b").parts == ("b",)
