"""Archives, packages, images and packs that are cut, damaged or built to cost."""

import bz2
import hashlib
import json
import struct
import tarfile

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import softgpu
from tests import build
from tests import build_packages as pack
from tests.build_packages import COMPRESSORS, PACKERS

A, B = (build.code_object(build.kernel(name)) for name in "ab")
FILES = {"a": A, "b": B}
SOUND = {name: packer(FILES) for name, packer in PACKERS.items()}
each_format = pytest.mark.parametrize("name", PACKERS)
examples = settings(max_examples=40, deadline=None, derandomize=True, database=None)


def outcome(data, **limits):
    """The kernels that were read, and the codes of the errors."""
    errors, kernels = [], []
    for image in softgpu.read(data, on_error=errors.append, limits=softgpu.Limits(**limits)):
        errors += image.errors
        kernels += [kernel.name for kernel in image.kernels or ()]
    return "".join(kernels), [error.code for error in errors]


@each_format
def test_a_cut_file_never_looks_whole(name):
    for size in {*range(512, len(SOUND[name]), 512), *range(1, len(SOUND[name]), 97), len(SOUND[name]) - 1}:
        kernels, codes = outcome(SOUND[name][:size])
        assert codes or kernels == "ab", size


@pytest.mark.slow
@each_format
@examples
@given(
    changes=st.lists(
        st.tuples(st.floats(0, 1, exclude_max=True), st.binary(min_size=1, max_size=8)), max_size=4
    )
)
def test_any_change_gives_coded_errors(name, changes):
    data = bytearray(SOUND[name])
    for place, patch in changes:
        offset = int(place * len(data))
        data[offset : offset + len(patch)] = patch
    kernels, codes = outcome(bytes(data), work=100_000)
    assert changes or (kernels, codes) == ("ab", [])


@each_format
@examples
@given(
    files=st.dictionaries(
        st.text("abü .-", min_size=1, max_size=120).map("f{}".format),
        st.one_of(st.integers(0, 600), st.text("ab", max_size=600).map(str.encode)),
        max_size=5,
    )
)
def test_what_is_packed_comes_out(name, files):
    """A number stands for a code object with that much padding."""
    objects = {
        key: A + b"%d" % n + bytes(size) for n, (key, size) in enumerate(files.items()) if type(size) is int
    }
    images = softgpu.read(PACKERS[name]({"readme": b"text"} | files | objects), with_data=True)
    assert {i.location.path[-1].name: i.data for i in images if i.kind == "code_object"} == objects


_PATHS = st.lists(st.sampled_from("de"), min_size=1, max_size=3).map("/".join)
_CHANGES = st.dictionaries(_PATHS, st.sampled_from(["file", "delete", "empty"]), max_size=3)


@settings(examples, max_examples=150)
@given(st.lists(_CHANGES, min_size=1, max_size=4))
def test_layers_give_what_applying_them_in_turn_does(stack):
    layers, tree = [], {}
    for number, changes in enumerate(stack):
        layer = {}
        for path, change in changes.items():
            folder, slash, leaf = path.rpartition("/")
            gone = f"{path}/" if change == "empty" else path
            tree = {
                name: n
                for name, n in tree.items()
                if not (f"{name}/".startswith(f"{path}/") and name.startswith(gone))
            }
            name = {"file": path, "delete": f"{folder}{slash}.wh.{leaf}", "empty": f"{path}/.wh..wh..opq"}[
                change
            ]
            layer[name] = build.code_object(build.kernel(str(number))) if change == "file" else b""
        tree |= {path: str(number) for path, change in changes.items() if change == "file"}
        layers.append(layer)
    images = softgpu.read(pack.tar(pack.oci_files(*layers)))
    assert {image.location.path[0].name: image.kernels[0].name for image in images} == tree


@pytest.mark.slow
@pytest.mark.parametrize("name", ["deb", "rpm", "oci", "aks2", "kdb"])
def test_every_command_takes_a_damaged_member(examine, name):
    codes, images = examine(PACKERS[name]({"a": A, "\x1b[2J\n": B[:200], "b": B}))
    assert (set(codes), [image["status"] for image in images]) == ({"Truncated"}, ["ok", "error", "ok"])
    messages = [error["message"] for error in images[1]["errors"]]
    assert len(messages) == len(set(messages))


@pytest.mark.parametrize("method", ["gzip", "bzip2", "xz", "zstd"])
def test_a_bomb_in_a_tar_stops_at_the_limit(method):
    squeeze = COMPRESSORS[method]
    bomb = (
        squeeze(pack.tar_entry("a", A) + pack.tar_entry("zeros", size=1 << 40)) + squeeze(bytes(4 << 20)) * 50
    )
    assert outcome(bomb, decompressed_bytes=1 << 20, expansion_ratio=2) == ("a", ["LimitExceeded"])


def test_holes_cost_nothing_unless_the_file_is_read():
    log, library = (pack.sparse_entry("x", 1 << 50, [(0, head)]) for head in (b"text", A))
    assert outcome(log + pack.tar({"b": B})) == ("b", [])
    assert outcome(library + pack.tar({"b": B}), decompressed_bytes=1 << 20) == ("b", ["LimitExceeded"])


@pytest.mark.parametrize("runs", [[(0, A), (8, b"x")], [(1 << 20, A)]], ids=["overlap", "past the end"])
def test_a_wrong_sparse_map_costs_its_member(runs):
    assert outcome(pack.sparse_entry("x", 1 << 16, runs) + pack.tar({"b": B})) == ("b", ["Malformed"])


@pytest.mark.parametrize("method", ["none", "xz"])
@pytest.mark.parametrize("position", range(3))
def test_a_damaged_tar_header_costs_its_member(method, position):
    parts = [pack.tar_entry("a", A), pack.tar_entry("b", B)]
    parts.insert(position, b"!" + pack.tar_entry("x", A)[1:])
    assert outcome(COMPRESSORS[method](b"".join(parts) + pack.TAR_END)) == ("ab", ["Malformed"])


@pytest.mark.parametrize(
    ("entry", "code"),
    [
        (pack.tar_entry("x", b"0 a=\n", type=tarfile.XHDTYPE), "Malformed"),
        (pack.tar_entry("x", b"9" * 100_000, type=tarfile.XHDTYPE), "Malformed"),
        (pack.tar_entry("x", pax_headers={"size": "-512"}), "Malformed"),
        (pack.tar_entry("x", form=tarfile.GNU_FORMAT, size=-512), "Malformed"),
        (pack.tar_entry("x", form=tarfile.GNU_FORMAT, size=1 << 70), "Truncated"),
        (
            pack.tar_entry("x", form=tarfile.GNU_FORMAT, size=1 << 40, type=tarfile.GNUTYPE_LONGNAME),
            "LimitExceeded",
        ),
    ],
    ids=["empty record", "digits", "negative in pax", "negative", "huge", "long name"],
)
def test_a_wrong_size_in_a_tar(entry, code):
    kernels = "ab" if code == "Malformed" else "a"
    assert outcome(pack.tar_entry("a", A) + entry + pack.tar({"b": B})) == (kernels, [code])


@pytest.mark.parametrize("name", ["tar-gzip", "rpm"])
def test_the_checksum_after_the_last_member_is_compared(name):
    assert outcome(SOUND[name][:-8] + b"XXXX" + SOUND[name][-4:])[1] == ["ChecksumMismatch"]


def test_a_deb_that_ends_between_its_parts():
    assert outcome(SOUND["deb"].partition(b"data.tar")[0]) == ("", ["Truncated"])


@pytest.mark.parametrize(("offset", "code"), [(0, "Malformed"), (8, "LimitExceeded"), (12, "LimitExceeded")])
def test_a_wrong_rpm_header(offset, code):
    assert outcome(build.patched(SOUND["rpm"], 96 + offset, ">I", 0xFFFF_FFFF)) == ("", [code])


def test_a_damaged_layer_costs_only_itself():
    cut = COMPRESSORS["gzip"](pack.tar({"x": hashlib.shake_128().digest(9000)}))[:5000]
    kernels, codes = outcome(pack.tar(pack.docker_files({"a": A}, cut, {"b": B})))
    assert (sorted(kernels), set(codes)) == (["a", "b"], {"Truncated"})


@pytest.mark.parametrize(
    ("manifest", "code"),
    [
        (b'[{"Layers": ["../../etc/passwd"]}]', "Truncated"),
        (b'[{"Layers": [', "Malformed"),
        (b"[" * 100_000, "Malformed"),
    ],
    ids=["missing layer", "cut", "deep"],
)
def test_a_wrong_manifest(manifest, code):
    assert outcome(pack.tar(pack.docker_files({"a": A}) | {"manifest.json": manifest}))[1] == [code]


def test_a_layer_that_is_no_tar_is_an_error():
    assert outcome(pack.tar(pack.docker_files({"a": A}, b"\xff" * 2000)))[1] == ["Malformed"]


def test_an_index_that_names_itself():
    blob = "blobs/sha256/" + "a" * 64
    index = json.dumps({"manifests": [{"digest": "sha256:" + "a" * 64}] * 2}).encode()
    assert outcome(pack.tar({blob: index, "index.json": index})) == ("", ["Malformed"])


def test_a_layout_opens_nothing_but_its_blobs(save, tmp_path):
    save(pack.tar({"a": A}), "secret.tar")
    manifest = json.dumps({"layers": [{"digest": "../../secret.tar"}]}).encode()
    save(manifest, "image/blobs/sha256/" + "a" * 64)
    save(json.dumps({"manifests": [{"digest": "sha256:" + "a" * 64}]}).encode(), "image/index.json")
    save(b"{}", "image/oci-layout")
    assert outcome(tmp_path / "image") == ("", ["Truncated"])


@pytest.mark.parametrize(
    ("offset", "change", "expected"),
    [
        (4, 1, ("", ["Malformed"])),
        (4, -1, ("", ["Malformed"])),
        (8, -1, ("a", ["Malformed"])),
        (8, 1, ("ab", ["Truncated"])),
        (8, 1 << 30, ("", ["LimitExceeded"])),
        (12, 1 << 30, ("", ["Truncated"])),
    ],
)
def test_a_wrong_aks2_header(offset, change, expected):
    (value,) = struct.unpack_from("<I", SOUND["aks2"], offset)
    assert outcome(build.patched(SOUND["aks2"], offset, "<I", value + change)) == expected


@pytest.mark.parametrize(
    ("row", "code"),
    [
        ((bz2.compress(A), "0" * 32, len(A)), "ChecksumMismatch"),
        ((A, "0" * 32, 0), "ChecksumMismatch"),
        ((bz2.compress(bytes(1 << 20)), "0" * 32, 10), "Malformed"),
        ((bz2.compress(A), "0" * 32, 1 << 40), "LimitExceeded"),
        ((A, "no hash", 0), "Malformed"),
        ((7, "0" * 32, -1), "Malformed"),
    ],
    ids=["hash", "stored hash", "bomb", "size", "no hash", "types"],
)
def test_a_wrong_row_costs_only_itself(row, code):
    rows = [("x", *row), ("b", B, hashlib.md5(B).hexdigest(), 0)]
    assert outcome(pack.database(pack.KDB_TABLE, rows)) == ("b", [code])


@pytest.mark.parametrize(
    "script",
    [
        "CREATE VIEW kern_db AS WITH RECURSIVE n(id) AS "
        "(SELECT 'CREATE TABLE kern_db' UNION ALL SELECT id FROM n) SELECT * FROM n",
        "CREATE TABLE kern_db (kernel_name, kernel_blob AS (zeroblob(1e9)), kernel_hash, uncompressed_size)",
        "CREATE TABLE kern_db (kernel_name)",
    ],
    ids=["view", "computed column", "other columns"],
)
def test_a_database_runs_none_of_its_own_sql(script):
    assert outcome(pack.database(script)) == ("", ["Malformed"])
