"""One tree has one verdict, whether it is a folder, a tar, a zip or a container image."""

import io
import os
import stat
import tempfile
import zipfile
from pathlib import Path

import msgpack
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import softgpu
from tests import build
from tests import build_packages as pack
from tests.support import fixture

DEVICES = ["gfx1201", "gfx942"]
CODE = {"gfx1201": fixture("v6_gfx1201.hsaco"), "gfx942": fixture("features_gfx942.hsaco")}


def library(*targets):
    return build.host(build.bundle(*((build.HIP + target, CODE[target]) for target in targets)))


def tensile_files(target):
    part = f"TensileLibrary_Type_SS_{target}"
    return {
        f"rocblas/library/Kernels.so-000-{target}.hsaco": CODE[target],
        f"rocblas/library/{part}.co": CODE[target],
        f"rocblas/library/{part}.dat": msgpack.packb({"solutions": [{}]}),
        f"rocblas/library/TensileLibrary_lazy_{target}.dat": msgpack.packb({"value": part}),
    }


# Sets of files that the rules of `check` judge together.
GROUPS = [
    {"libboth.so": library("gfx1201", "gfx942"), "README": b"text"},
    {"libone.so": library("gfx1201"), "libone_again.so": library("gfx1201")},
    {"libcut.so": library("gfx942")[:-40]},
    {"gfx1201/k.hsaco": CODE["gfx1201"], "gfx942/k.hsaco": CODE["gfx942"]},
    tensile_files("gfx1201"),
    tensile_files("gfx1201") | tensile_files("gfx942"),
]
FORMS_OF_A_FILE = ["file", "hard link", "symbolic link"] * 3 + ["absent"]


@st.composite
def trees(draw):
    """From a path to its bytes or to a link. A link leads to an equal file that came before it."""
    groups = draw(st.lists(st.sampled_from(GROUPS), min_size=1, max_size=3))
    files = {name: data for group in groups for name, data in group.items()}
    tree, stored = {"README": b"text"}, {}
    for folder in ("cache", "env/lib"):
        for name, data in files.items():
            path, form = f"{folder}/{name}", draw(st.sampled_from(FORMS_OF_A_FILE))
            if form == "absent":
                continue
            if form == "file" or data not in stored:
                tree[path], stored[data] = data, path
            elif form == "hard link":
                tree[path] = pack.hard_link(stored[data])
            else:
                tree[path] = pack.symbolic_link(os.path.relpath(stored[data], os.path.dirname(path)))
    return tree


def is_hard_link(content):
    return isinstance(content, pack.Special) and content == pack.hard_link(content.target)


def write_folder(tree, root):
    for name, content in tree.items():
        path = root / name
        path.parent.mkdir(parents=True, exist_ok=True)
        if isinstance(content, bytes):
            path.write_bytes(content)
        elif is_hard_link(content):
            path.hardlink_to(root / content.target)
        else:
            path.symlink_to(content.target)


def zip_file(tree, separator):
    """As `zip --symlinks` writes it. The format has no hard links, so they are copies."""
    output = io.BytesIO()
    with zipfile.ZipFile(output, "w") as archive:
        for name, content in tree.items():
            info = zipfile.ZipInfo(name.replace("/", separator))
            if isinstance(content, bytes):
                archive.writestr(info, content)
            elif is_hard_link(content):
                archive.writestr(info, tree[content.target])
            else:
                info.external_attr = stat.S_IFLNK << 16
                archive.writestr(info, content.target)
    return output.getvalue()


def write_forms(tree, root):
    # The lowest layer has a file that the tree replaces, and one that the top layer deletes.
    layers = [
        {"README": library("gfx942"), "old/libold.so": library("gfx942")},
        tree,
        {".wh.old": b""},
    ]
    archives = {
        "tree.tar": pack.tar(tree),
        "tree.tar.gz": pack.PACKERS["tar-gzip"](tree),
        "tree.zip": zip_file(tree, "/"),
        "windows.zip": zip_file(tree, "\\"),
        "oci.tar": pack.tar(pack.oci_files(*layers)),
    }
    write_folder(archives, root)
    write_folder(tree, root / "folder")
    write_folder(pack.docker_files(*layers), root / "untarred")


@pytest.mark.slow
@settings(max_examples=60, deadline=None, derandomize=True, database=None)
@given(tree=trees(), exclude=st.sampled_from([[], ["cache"], ["env"], ["libone.so"]]))
def test_every_form_of_a_tree_has_one_verdict(tree, exclude):
    with tempfile.TemporaryDirectory() as root:
        write_forms(tree, Path(root))
        verdicts = {}
        for path in Path(root).iterdir():
            result = softgpu.check(path, devices=DEVICES, exclude=exclude)
            verdicts[path.name] = [answer.verdict for answer in result.results]
    assert verdicts == dict.fromkeys(verdicts, verdicts["folder"])


def test_excluding_the_folder_that_a_link_leads_into_does_not_make_a_yes(tmp_path):
    tree = {
        "README": b"text",
        "env/libok.so": library("gfx1201"),
        "cache/libk.so": library("gfx942"),
        "env/libk.so": pack.symbolic_link("../cache/libk.so"),
    }
    write_forms(tree, tmp_path)
    for path in tmp_path.iterdir():
        verdicts = [
            softgpu.check(path, devices="gfx1201", exclude=patterns).results[0].verdict
            for patterns in ([], ["cache"], ["cache", "libk.so"])
        ]
        assert verdicts == ["partial", "unknown", "native"], path.name


@pytest.mark.parametrize("damage", [b"", bytes(600), b"<html>"], ids=["empty", "zeroed", "text"])
@pytest.mark.parametrize(
    ("files", "index"), [(pack.oci_files, "index.json"), (pack.docker_files, "manifest.json")]
)
def test_an_image_with_a_damaged_index_is_not_read_as_plain_layers(files, index, damage):
    image = files({"libk.so": library("gfx1201")}, {"libk.so": library("gfx942")})
    result = softgpu.check(pack.tar(image | {index: damage}), devices="gfx1201")
    assert [error.code for error in result.errors] == ["Malformed"]
