"""Archives, packages, container images and kernel packs."""

import json
import os
import subprocess
import tarfile

import pytest

import softgpu
from tests import build
from tests import build_packages as pack
from tests.build_packages import FOLDER, PACKERS, hard_link, symbolic_link
from tests.support import COMMAND, ROOT, run

UNSEEN = ROOT / "tests/cases/unseen"
A, B, C = (build.code_object(build.kernel(name)) for name in "abc")


def found(source, **options):
    """Each image's own name, and its kernel. An error raises."""
    return [
        (image.location.path[-1].name, image.kernels[0].name) for image in softgpu.read(source, **options)
    ]


def codes(source):
    return [error.code for error in softgpu.ls(source).errors]


@pytest.mark.parametrize("name", PACKERS)
def test_each_format_gives_its_files(name):
    long_name = "ü/" * 200 + "b.co"
    assert found(PACKERS[name]({"lib/a.co": A, "empty": b"", long_name: B})) == [
        ("lib/a.co", "a"),
        (long_name, "b"),
    ]


def test_formats_nest():
    data = pack.aks2({"a": A})
    for name in ("rpm", "tar-xz", "deb", "oci"):
        data = PACKERS[name]({name: data})
    (image,) = softgpu.read(data)
    assert str(image.location) == "<bytes> > oci > data.tar > deb > tar-xz > rpm > bundle 0 > a"


@pytest.mark.parametrize("packer", [pack.tar, pack.cpio, PACKERS["docker"]])
def test_an_uncompressed_member_has_an_offset(packer):
    data = packer({"x": b"text", "a.co": A})
    assert [image.location.offset for image in softgpu.read(data)] == [data.index(A)]


def test_a_package_on_standard_input():
    process = subprocess.run(
        [*COMMAND, "ls", "-"], input=PACKERS["oci"]({"a": A}), capture_output=True, check=True
    )
    assert b"gfx1201" in process.stdout


def test_a_tar_that_starts_with_another_magic():
    assert found(pack.tar({"MZ": A, "CCOB": B})) == [("MZ", "a"), ("CCOB", "b")]


def test_tars_in_a_row_are_all_read():
    assert found(pack.tar({"a": A}) + bytes(5120) + pack.tar({"b": B}) + b"a signature") == [
        ("a", "a"),
        ("b", "b"),
    ]


def test_an_initramfs_is_archives_in_a_row():
    data = build.padded(pack.cpio({"a": A}), 512) + pack.COMPRESSORS["zstd"](pack.cpio({"b": B}))
    assert found(data) == [("a", "a"), ("b", "b")]


@pytest.mark.parametrize(
    "options",
    [
        ["--format=v7"],
        ["--format=ustar"],
        ["--format=gnu", "--sparse"],
        *(["--format=pax", f"--sparse-version={version}"] for version in ("0.0", "0.1", "1.0")),
    ],
    ids=" ".join,
)
def test_what_gnu_tar_writes(tmp_path, options):
    """The library has 40 holes, which is more than a header has room for."""
    parts = [build.bundle((build.HIP + "gfx1201", A)).ljust(1 << 14, b"\0")] * 40
    library = build.host(b"".join(parts))
    with (tmp_path / "lib.so").open("wb") as file:
        for offset in range(0, len(library), 4096):
            if any(block := library[offset : offset + 4096]):
                os.pwrite(file.fileno(), block, offset)
    (tmp_path / "z.co").write_bytes(B)
    data = subprocess.check_output(["tar", "cz", *options, "lib.so", "z.co"], cwd=tmp_path)
    images = list(softgpu.read(data))
    assert [(image.location.path[0].name, image.kernels[0].name) for image in images] == [
        *[("lib.so", "a")] * 40,
        ("z.co", "b"),
    ]


def test_the_hard_links_of_a_stripped_rpm_count_once():
    assert found(pack.stripped_rpm({"a": A, "b": B, "same": A, "c": C})) == [
        ("b", "b"),
        ("same", "a"),
        ("c", "c"),
    ]


LAYERS = {
    "replaced": ([{"x": A}, {"./x": B}], {"x": "b"}),
    "replaced in its own layer": ([pack.tar_entry("x", A) + pack.tar({"x": B})], {"x": "b"}),
    "replaced by a link": ([{"x": A, "y": B}, {"x": symbolic_link("y")}], {"y": "b"}),
    "replaced by a folder": ([{"x": A}, {"x": FOLDER, "x/y": B}], {"x/y": "b"}),
    "folder replaced by a link": ([{"d/x": A, "e/x": B}, {"d": symbolic_link("e")}], {"e/x": "b"}),
    "folders merge": ([{"d/x": A}, {"d": FOLDER, "d/y": B}], {"d/x": "a", "d/y": "b"}),
    "deleted": ([{"d/x": A, "d/xx": B}, {"d/.wh.x": b""}], {"d/xx": "b"}),
    "folder deleted": ([{"d/e/x": A, "dd/x": B}, {".wh.d": b""}], {"dd/x": "b"}),
    "deleted and added again": ([{"x": A}, {".wh.x": b""}, {"x": B}], {"x": "b"}),
    "whiteout spares its own layer": ([{"x": A}, {"x": B, ".wh.x": b""}], {"x": "b"}),
    "opaque": ([{"d/e/x": A, "y": C}, {"d/x": B, "d/.wh..wh..opq": b""}], {"d/x": "b", "y": "c"}),
    "opaque root": ([{"x": A}, {".wh..wh..opq": b"", "y": B}], {"y": "b"}),
    "hard link outlives its file": (
        [{"pkgs/x": A, "lib/x": hard_link("pkgs/x")}, {".wh.pkgs": b""}],
        {"lib/x": "a"},
    ),
    "hard link counts once": ([{"x": A, "y": hard_link("./x")}], {"x": "a"}),
    "empty layer": ([{"x": A}, {}], {"x": "a"}),
    "layer with no end mark": ([pack.tar_entry("/x", A)], {"x": "a"}),
}


@pytest.mark.parametrize("layout", [pack.docker_files, pack.oci_files])
@pytest.mark.parametrize("name", LAYERS)
def test_only_the_final_file_system_counts(name, layout):
    layers, expected = LAYERS[name]
    for method in ("none", "gzip"):
        assert sorted(found(pack.COMPRESSORS[method](pack.tar(layout(*layers))))) == sorted(expected.items())


def test_an_oci_layout_as_a_folder(save, tmp_path):
    for name, data in pack.oci_files({"x": A, "y": B}, {".wh.x": b""}).items():
        save(data, f"image/{name}")
    assert found(tmp_path) == found(tmp_path / "image") == [("y", "b")]


def test_whiteouts_mean_nothing_outside_an_image():
    layers = pack.docker_files({"x": A}, {".wh.x": b""})
    data = pack.tar(layers | {"manifest.json": b'{"name": "a web page"}'})
    assert found(data) == [("x", "a")]
    assert {"outside their image" in notice.message for notice in softgpu.ls(data).notices} == {True}


def test_a_layer_that_docker_links_to_is_applied_again():
    files = pack.docker_files({"x": A}, {"x": B}, {})
    first, _, last = json.loads(files["manifest.json"])[0]["Layers"]
    assert found(pack.tar(files | {last: symbolic_link(f"../{first}")})) == [("x", "a")]


def test_several_images_give_what_is_left_in_any():
    files = pack.docker_files({"x": A, "y": B}, {"x": C, ".wh.y": b""}, {".wh.y": b""})
    base, one, two = json.loads(files["manifest.json"])[0]["Layers"]
    files["manifest.json"] = json.dumps([{"Layers": [base, one]}, {"Layers": [base, two]}]).encode()
    assert sorted(found(pack.tar(files))) == [("x", "a"), ("x", "c")]


def test_a_layer_of_no_image_is_skipped(save):
    stale = "blobs/sha256/" + "a" * 64
    result = run(
        "ls", save(pack.tar({stale: pack.tar({"x": A}), **pack.oci_files({"y": B})})), "--format=json"
    )
    assert (result.status, result.json["targets"][0]["images"]) == (0, 1)
    assert [item["location"]["path"][0]["name"] for item in result.json["skipped"]] == [stale]


def test_an_artifact_holds_files_that_are_no_layers():
    assert [
        kernel
        for _, kernel in found(pack.tar(pack.oci_files(A, b"{}", media_type="application/octet-stream")))
    ] == ["a"]


def test_exclude_applies_to_the_paths_of_an_image():
    assert found(PACKERS["oci"]({"opt/tests/x": A, "opt/y": B}), exclude=["*/tests/*"]) == [("opt/y", "b")]


@pytest.mark.parametrize("is_compressed", [True, False])
def test_a_kernel_database_inside_bzip2(is_compressed):
    assert found(pack.COMPRESSORS["bzip2"](pack.kdb({"a.o": A}, is_compressed))) == [("a.o", "a")]


def test_another_database_is_passed_over():
    other = pack.database("CREATE TABLE perf_db (solver TEXT)")
    assert found(pack.tar({"perf.db": other, "a": A})) == [("a", "a")]
    assert codes(other) == ["UnrecognizedFormat"]


@pytest.mark.parametrize(("name", "form"), [("pair.aks2", "aks2"), ("gfx90a.kdb", "kdb")])
def test_a_pack_is_one_bundle(name, form):
    (bundle,) = run("ls", UNSEEN / name, "--by=bundle", "--format=json").json["bundles"]
    assert (bundle["packing"]["format"], bundle["packing"]["stored_size"]) == (
        form,
        (UNSEEN / name).stat().st_size,
    )


@pytest.mark.parametrize(
    "head",
    [
        (UNSEEN / "closed/demo.7z").read_bytes()[:64],
        (UNSEEN / "closed/demo.sqfs").read_bytes()[:64],
        b"Rar!\x1a\x07\x01\0",
        b"\x04\x22\x4d\x18\x64\x40\xa7\x20\0\0\0\x8f\x7fELF\x02\x01\x01\0",
        b"#!/bin/sh\n# This script was generated using Makeself 2.4.5\n",
        build.patched(build.host(b"", ".text"), 8, "3s", b"AI\x02"),
    ],
    ids=lambda head: head[:4].hex(),
)
def test_what_cannot_be_opened_is_an_error_at_any_depth(head):
    assert codes(head) == codes(PACKERS["tar-gzip"]({"x": head, "a": A})) == ["Unsupported"]


def test_text_in_lz4_is_no_error():
    head = b"\x04\x22\x4d\x18\x40\x40\xc0\x10\x46\0\0\xf0\x37Package: 0ad\nVersion: 0.0.26-3\n"
    assert found(pack.tar({"Packages.lz4": head, "a": A}, tarfile.USTAR_FORMAT)) == [("a", "a")]
