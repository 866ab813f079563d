"""What packages bring as they are really shipped: hard links, odd zips, damage, and code in other forms."""

import hashlib
import json
import stat
import subprocess
import zipfile

import pytest

import softgpu
from tests import build
from tests import build_packages as pack
from tests.build_packages import COMPRESSORS, hard_link
from tests.support import run

A, B = (build.code_object(build.kernel(name)) for name in "ab")
NOISE = hashlib.shake_128().digest(20_000)
BUNDLE = build.bundle((build.HIP + "gfx1201", A))


def names(source, **options):
    """Of the files that hold an image. An error raises."""
    return sorted(image.location.path[0].name for image in softgpu.read(source, **options))


def kernels(source):
    return [image.kernels[0].name for image in softgpu.read(source)]


def codes(source):
    return [error.code for error in softgpu.ls(source).errors]


def library_holding(data):
    """As loaded data, in a library whose own bundle has the kernel b."""
    constants = build.Section(".rodata", build.PROGBITS, data, flags=2)
    return build.host(build.bundle((build.HIP + "gfx1201", B)), more=[constants])


LINKED = {"cache/a": A, "cache/b": B, "one/b": hard_link("cache/b"), "one/a": hard_link("./cache/a")}
LINKED["two/a"] = hard_link("one/a")
LINKED_CPIO = [
    pack.cpio_entry("one/a", inode=1, links=3),
    pack.cpio_entry("two/a", inode=1, links=3),
    pack.cpio_entry("one/b", inode=2, links=2),
    pack.cpio_entry("cache/b", B, inode=2, links=2),
    pack.cpio_entry("cache/a", A, inode=1, links=3),
]
WITH_HARD_LINKS = {
    **{name: pack.PACKERS[name](LINKED) for name in ("tar", "tar-zstd", "docker", "oci")},
    "rpm": pack.rpm_around(COMPRESSORS["gzip"](b"".join(LINKED_CPIO) + pack.CPIO_END)),
    "stripped-rpm": pack.stripped_rpm({"one/a": A, "two/a": A, "one/b": B, "cache/b": B, "cache/a": A}),
}


@pytest.mark.parametrize("form", WITH_HARD_LINKS)
def test_a_file_with_hard_links_is_listed_once_under_a_name_that_is_left(form):
    data = WITH_HARD_LINKS[form]
    assert names(data) == ["cache/a", "cache/b"]
    assert names(data, exclude=["cache"]) == ["one/a", "one/b"]
    assert names(data, exclude=["cache", "one"]) == ["two/a"]


@pytest.mark.parametrize("form", WITH_HARD_LINKS)
def test_a_verdict_names_every_hard_link(form, save):
    result = run("check", save(WITH_HARD_LINKS[form]), "--device=gfx90a", "--format=json")
    assert [name for name in LINKED if name not in result.out] == []


def test_hundreds_of_links_to_one_program_are_no_overlap():
    """As in BusyBox's image."""
    files = {"busybox": build.host(bytes(1 << 20), ".text"), "a": A}
    files |= {f"bin/{number}": hard_link("busybox") for number in range(400)}
    assert softgpu.check(pack.PACKERS["tar-gzip"](files), devices="gfx1201").ok


def test_backslashes_in_a_zip_are_slashes():
    data = build.zip_file({"lib\\": b"", "lib\\a.co": A, "tests\\b.co": B})
    assert names(data, exclude=["tests"]) == ["lib/a.co"]


def layer_name(files):
    return max(files, key=lambda name: len(files[name]))


LAYER_DAMAGE = {
    "empty": lambda layer: b"",
    "zeroed": lambda layer: bytes(len(layer)),
    "cut between members": lambda layer: layer[: len(pack.tar_entry("a", A))],
    "changed": lambda layer: layer.replace(b"text", b"next"),
}


def oci_files(*layers):
    return pack.oci_files(*layers, method="none")


def docker_25_files(*layers):
    """An OCI layout, with the older index beside it."""
    files = oci_files(*layers)
    return files | {"manifest.json": json.dumps([{"Layers": [layer_name(files)]}]).encode()}


@pytest.mark.parametrize("layout", [pack.docker_files, oci_files, docker_25_files])
@pytest.mark.parametrize("damage", LAYER_DAMAGE)
def test_a_layer_must_be_what_its_manifest_says(layout, damage, save, tmp_path):
    files = layout({"a": A, "b": B, "readme": b"text"})
    assert codes(pack.tar(files)) == []
    name = layer_name(files)
    files[name] = LAYER_DAMAGE[damage](files[name])
    for path, data in files.items():
        save(data, path)
    has_size = layout is oci_files and damage in ("empty", "cut between members")
    assert codes(pack.tar(files)) == codes(tmp_path) == ["Truncated" if has_size else "ChecksumMismatch"]


def test_every_saved_platform_counts_though_dockers_index_names_one(save, tmp_path):
    first, second, absent = (oci_files({name: code}) for name, code in [("a", A), ("b", B), ("c", A)])
    manifests = [json.loads(files["index.json"])["manifests"][0] for files in (first, second, absent)]
    del absent[layer_name(absent)]
    files = first | second | absent
    files["index.json"] = json.dumps({"manifests": manifests}).encode()
    files["manifest.json"] = json.dumps([{"Layers": [layer_name(first)]}]).encode()
    for path, data in files.items():
        save(data, path)
    assert names(pack.tar(files)) == names(tmp_path) == ["a", "b"]


def test_a_docker_save_that_was_untarred(save, tmp_path):
    files = pack.docker_files({"x": A, "y": A}, {"x": B, ".wh.y": b""})
    for path, data in files.items():
        save(data, f"image/{path}")
    assert kernels(tmp_path) == kernels(tmp_path / "image") == ["b"]


def test_an_untarred_layer_may_be_a_link_within_its_image_only(save, tmp_path):
    files = pack.docker_files({"x": A}, {"x": B}, {"x": A})
    for path, data in files.items():
        save(data, f"image/{path}")
    first, _, last = json.loads(files["manifest.json"])[0]["Layers"]
    link = tmp_path / "image" / last
    link.rename(tmp_path / "outside.tar")
    link.symlink_to(f"../{first}")
    assert kernels(tmp_path / "image") == ["a"]
    link.unlink()
    link.symlink_to(tmp_path / "outside.tar")
    assert codes(tmp_path / "image") == ["Truncated"]


def test_another_manifest_makes_no_image(save, tmp_path):
    save(b'{"name": "a web page"}', "manifest.json")
    save(A, "blobs/a")
    assert kernels(tmp_path) == ["a"]


@pytest.mark.parametrize("packer", [pack.tar, build.zip_file])
@pytest.mark.parametrize("layout", [pack.docker_files, pack.oci_files])
def test_an_image_that_cannot_be_read_as_one_gets_a_remark(packer, layout):
    files = {f"saved/{name}": data for name, data in layout({"x": A}, {"x": B}).items()}
    assert ["outside their image" in notice.message for notice in softgpu.ls(packer(files)).notices] == [True]


DAMAGED_EARLY = {
    "x.tar.zst": COMPRESSORS["zstd"](pack.tar({"a": A})),
    "x.tar.bz2": COMPRESSORS["bzip2"](pack.tar({"a": A})),
    "x.kdb": pack.kdb({"a": A}),
}


@pytest.mark.parametrize("name", DAMAGED_EARLY)
def test_early_damage_in_a_folder_is_never_silent(name, save, tmp_path):
    sound = DAMAGED_EARLY[name]
    for offset in [*range(16), *range(16, min(len(sound), 1024), 7)]:
        save(sound[:offset] + bytes([sound[offset] ^ 0x15]) + sound[offset + 1 :], name)
        listing = softgpu.ls(tmp_path)
        assert listing.targets or listing.errors or listing.skipped, offset


@pytest.mark.parametrize(
    ("name", "is_skipped"),
    [("gfx90a.kdb", True), ("X.WHL", True), ("._x.whl", False), ("libc.so", False), ("notes.txt", False)],
)
def test_a_file_that_is_not_what_its_name_says_is_skipped(name, is_skipped):
    listing = softgpu.ls(build.zip_file({name: b"version https://git-lfs.github.com/spec/v1\n", "a": A}))
    assert (len(listing.skipped), list(listing.errors)) == (is_skipped, [])


FALSE_TAR = NOISE[:257] + b"ustar\x0000" + NOISE[265:1024]


@pytest.mark.parametrize(
    ("name", "data", "expected"),
    [
        ("noise.bin", FALSE_TAR + NOISE, []),
        ("noise.bin", FALSE_TAR[:300], []),
        ("noise.tar", FALSE_TAR + NOISE, ["Malformed"]),
        ("noise.bin", FALSE_TAR + pack.tar({"b": B}), ["Malformed"]),
    ],
    ids=["noise", "short noise", "named as a tar", "with a later header"],
)
def test_a_magic_alone_makes_no_tar(name, data, expected):
    assert codes(build.zip_file({name: data, "a": A})) == expected


@pytest.mark.parametrize("method", ["none", "zstd"])
def test_an_aligned_rpm(method):
    files = {"small": b"text", "a": A + bytes(4096), "b": B, "c": BUNDLE + bytes(4097)}
    assert names(pack.stripped_rpm(files, method, alignment=4096)) == ["a", "b", "c"]


@pytest.mark.parametrize(
    ("data", "expected"),
    [
        (build.zstd.compress(BUNDLE), "ba"),
        (build.zstd.compress(A) + build.zstd.compress(A), "baa"),
        (build.zstd.compress(NOISE) + build.zstd.compress(A), "ba"),
        (build.zstd.compress(b"text" * 100).ljust(100), "b"),
        (b"\x28\xb5\x2f\xfd" + NOISE, "b"),
        (b"\x28\xb5\x2f\xfd\0\xf8" + NOISE, "b"),
    ],
    ids=["bundle", "frames that touch", "after other data", "text", "magic alone", "vast window"],
)
def test_zstd_frames_in_a_librarys_data(data, expected):
    assert "".join(kernels(library_holding(b"x" + data))) == expected


def test_a_cut_zstd_frame_of_code_is_an_error():
    frame = build.zstd.compress(A + hashlib.shake_128().digest(300_000))
    assert codes(library_holding(frame[:-100])) == ["Truncated"]


def test_an_opencl_binary_is_read_in_a_package_too():
    assert names(pack.tar({"kernel.bin": pack.opencl_binary(A)})) == ["kernel.bin"]


def test_a_named_file_is_searched_before_it_is_said_to_have_no_code():
    assert kernels(build.host(A, ".comment")) == ["a"]
    assert kernels(build.zip_file({"model.data": NOISE + A})) == ["a"]


def test_a_symbolic_link_in_a_zip_is_no_file(tmp_path):
    link = zipfile.ZipInfo("other.whl")
    link.create_system, link.external_attr = 3, stat.S_IFLNK << 16
    with zipfile.ZipFile(tmp_path / "links.zip", "w") as archive:
        archive.writestr(link, "real.whl")
    assert list(softgpu.ls(tmp_path).skipped) == []


@pytest.mark.slow
def test_the_hard_links_that_gnu_tar_writes(save, tmp_path):
    (tmp_path / "installed").hardlink_to(save(A, "cached"))
    data = subprocess.check_output(["tar", "cz", "./cached", "./installed"], cwd=tmp_path)
    assert names(data, exclude=["cached"]) == ["installed"]
