"""What the fuzzer drives. Each target takes any bytes, and raises only where the tool has a bug."""

import struct
import tarfile
import tempfile
import zipfile
import zlib
from collections.abc import Callable, Iterable
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path
from typing import NamedTuple

import msgpack

import softgpu
from tests import build
from tests import build_packages as pack
from tests.hostile.promise import COMMAND_LINES, SOUND_INPUT, document_of, run_and_check
from tests.support import FIXTURES, ROOT, fixture, run

# Far below the defaults, so that a run is spent on many inputs and not on a few large ones.
LIMITS = {"work": 300_000, "decompressed_bytes": 1 << 24}
_LIMIT_OPTIONS = [f"--limit={name}={value}" for name, value in LIMITS.items()]
_SMALL_OBJECT = fixture("note_only_gfx1201.hsaco")
_SMALL_FILES = {"lib/k.hsaco": _SMALL_OBJECT, "text": b"text"}
_KPACK_BODY = fixture("demo_gfx1201.kpack")
_KPACK_TABLE_OFFSET = struct.Struct("<8xQ")


class Target(NamedTuple):
    run: Callable[[bytes], None]
    seeds: Callable[[], Iterable[bytes]]


@contextmanager
def _saved(data):
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "input")
        path.write_bytes(data)
        yield path


def _through_commands(wrap, data):
    """The API, then one command line. A checksum chooses it, so that a finding stays a plain file."""
    choice, data = zlib.crc32(data), wrap(data)
    scan = choice % 3 == 0
    for image in softgpu.read(data, scan=scan, limits=softgpu.Limits(**LIMITS), on_error=str):
        assert (image.status == "error") == bool(image.errors)
    with _saved(data) as path:
        line = COMMAND_LINES[choice // 3 % len(COMMAND_LINES)]
        run_and_check(line, path, *_LIMIT_OPTIONS, *["--scan"] * scan)


def _as_metadata(data):
    return build.code_object(build.kernel("scale"), notes=[data])


def _as_kpack_table(data):
    return _KPACK_BODY[: _KPACK_TABLE_OFFSET.unpack_from(_KPACK_BODY)[0]] + data


def _as_zip_member(data):
    name, _, body = data.partition(b"\n")
    return build.zip_file({name[:200].decode("latin-1"): body})


def _target_id(data):
    text = data.decode("utf-8", "replace")
    with suppress(softgpu.UnsupportedTarget):
        target = softgpu.parse_target(text)
        assert softgpu.parse_target(target.id).id == target.id
    result = run("target", "--format", "json", "--", text)
    assert result.status == 2 or any(map(document_of(result).get, ("target", "targets")))
    code = build.with_note(build.metadata(target=text), flags=0)
    _through_commands(lambda _: build.bundle((text, code), (text, b"BC\xc0\xde")), data)


def _saved_document(data):
    with _saved(data) as path:
        assert run("validate", path).status in (0, 1, 3)
        lines = [line for line in COMMAND_LINES if line[0] == "diff"]
        run_and_check(lines[zlib.crc32(data) % len(lines)], path, *_LIMIT_OPTIONS)


def _fixtures(*folders):
    return [path.read_bytes() for path in FIXTURES.values() if not folders or path.parent.name in folders]


def _images():
    return [image for data in _fixtures() for image in softgpu.read(data, on_error=str)]


def _notes():
    for image in _images():
        if image.metadata:
            kernels = [kernel.metadata for kernel in image.kernels or () if kernel.metadata]
            yield msgpack.packb({**image.metadata, "amdhsa.kernels": kernels})


def _plain_bundles():
    small = build.bundle((build.HIP + "gfx1201", fixture("note_only_gfx1201.hsaco")), ("host-x86_64", b""))
    return [small, *(data for data in _fixtures("bundle") if data.startswith(build.BUNDLE_MAGIC))]


def _kpack_tables():
    return [
        data[_KPACK_TABLE_OFFSET.unpack_from(data)[0] :] for data in _fixtures("kpack") if data[:4] == b"KPAK"
    ]


def _zip_files():
    members = {"a/k.hsaco": fixture("note_only_gfx1201.hsaco"), "thin.a": fixture("thin.a"), "a/": b""}
    made = [build.zip_file(members), build.zip_file(members, zipfile.ZIP_STORED), pack.zstd_zip(members)]
    return [*_fixtures("zip"), *made]


def _zip_members():
    return [f"lib/{name}\n".encode() + fixture(name) for name in ("demo.whl", "thin.a", "demo_gfx1201.kpack")]


def _target_ids():
    ids = {text for image in _images() for text in (image.entry_id, image.target and image.target.id)}
    return [text.encode() for text in sorted(filter(None, ids))]


def _documents():
    yield run("inspect", "note_only_gfx1201.hsaco", "--format", "jsonl").out.encode()
    yield run(
        "kernels", "features_gfx942.hsaco", "--format", "json", "--top", "1", "--target", "gfx942"
    ).out.encode()
    for command in ("kernels", "ls", "lint"):
        yield run(command, SOUND_INPUT, "--format", "json").out.encode()


def _cases(*patterns):
    return [
        path.read_bytes()
        for pattern in patterns
        for path in sorted(ROOT.glob(f"tests/cases/unseen/{pattern}"))
    ]


def _packed(*names):
    return [pack.PACKERS[name](_SMALL_FILES) for name in names]


def _with_tar_checksums(data):
    """Mends every block that looks like a header, so that a mutation gets past the checksum."""
    blocks = [data[offset : offset + 512] for offset in range(0, len(data), 512)]
    return b"".join(
        b"%b%06o\0 %b" % (block[:148], 256 + sum(block[:148] + block[156:]), block[156:])
        if block[257:262] == b"ustar"
        else block
        for block in blocks
    )


def _tars():
    files = _SMALL_FILES | {"n" * 120: pack.hard_link("t" * 120), "d": pack.FOLDER}
    files |= {"again": pack.hard_link("lib/k.hsaco"), "once more": pack.hard_link("again")}
    sparse = pack.sparse_entry("s", 9000, [(0, _SMALL_OBJECT), (8000, b"x")])
    old_sparse = build.patched(pack.tar_entry("s", b"x", type=b"S"), 386, "24s", b"%011o\0%011o\0" % (0, 1))
    return [pack.tar(files), pack.tar(files, tarfile.GNU_FORMAT), sparse + old_sparse + pack.TAR_END]


def _saved_images():
    layers = (_SMALL_FILES | {"d/k": pack.hard_link("lib/k.hsaco")}, {".wh.lib": b"", "e/.wh..wh..opq": b""})
    return [pack.tar(pack.docker_files(*layers)), pack.tar(pack.oci_files(*layers, method="none", indexes=2))]


def _as_layer(data):
    """Its digest is right, so that a mutation reaches what comes after that check."""
    layer = _with_tar_checksums(data)
    return pack.tar(pack.oci_files(_SMALL_FILES, layer, method="none"))


def _as_library_data(data):
    return build.host(b"", more=[build.Section(".rodata", build.PROGBITS, data, flags=2)])


def _zstd_frames():
    frames = [build.zstd.compress(data) for data in (_SMALL_OBJECT, _plain_bundles()[0], b"text" * 50)]
    return [*frames, b"".join(frames)]


def _carriers():
    return [pack.opencl_binary(_SMALL_OBJECT), b"\x08\0\0\0HIP1" + _SMALL_OBJECT]


def _as_aks2_content(data):
    """The first two bytes are the number of entries and the size of the directory."""
    return pack.aks2_around(data[2:], *data[:2].ljust(2, b"\0"))


def _aks2_contents():
    directory, body = pack.aks2_content({"k": _SMALL_OBJECT, "failed": b""})
    return [bytes([2, len(directory)]) + directory + body]


def _as_package_metadata(data):
    names = ("x-1.dist-info/METADATA", "x-1.dist-info/RECORD", "conda-meta/x.json", "info/index.json")
    control = pack.tar({"control": data})
    return pack.tar({**dict.fromkeys(names, data), "control.tar": control, **_SMALL_FILES})


def _package_metadata():
    conda = b'{"name": "x", "version": "1", "files": ["lib/k.hsaco"]}'
    return [b"Name: x\nPackage: x\nVersion: 1\n", b'"lib/k.hsaco",sha256=x,1\r\n', conda]


def _file_target(seeds, wrap=bytes):
    return Target(partial(_through_commands, wrap), seeds)


TARGETS = {
    "any": _file_target(_fixtures),
    "code-object": _file_target(partial(_fixtures, "amd-code-object")),
    "metadata": _file_target(_notes, _as_metadata),
    "bundle-in-ccob": _file_target(_plain_bundles, build.ccob),
    "compressed-bundle": _file_target(lambda: [d for d in _fixtures("bundle") if d[:4] == b"CCOB"]),
    "kpack": _file_target(partial(_fixtures, "kpack")),
    "kpack-table": _file_target(_kpack_tables, _as_kpack_table),
    "offload-binary": _file_target(partial(_fixtures, "offload-binary")),
    "host-elf": _file_target(partial(_fixtures, "host-elf")),
    "ar": _file_target(partial(_fixtures, "ar")),
    "pe-coff": _file_target(partial(_fixtures, "pe-coff")),
    "zip": _file_target(_zip_files),
    "zip-member": _file_target(_zip_members, _as_zip_member),
    "tar": _file_target(_tars, _with_tar_checksums),
    "tar-in-gzip": _file_target(_tars, lambda data: pack.COMPRESSORS["gzip"](_with_tar_checksums(data))),
    "compressed-file": _file_target(partial(_cases, "singles/*", "streams/*", "closed/*", "*.hipfb")),
    "deb-and-conda": _file_target(partial(_packed, "deb", "conda")),
    "rpm": _file_target(
        lambda: [
            pack.rpm(_SMALL_FILES, "none"),
            pack.stripped_rpm(_SMALL_FILES, "none"),
            *_packed("rpm", "aligned-rpm", "cpio"),
            pack.cpio_entry("a", links=2) + pack.cpio_entry("b", _SMALL_OBJECT, links=2) + pack.CPIO_END,
        ]
    ),
    "image": _file_target(_saved_images, _with_tar_checksums),
    "layer": _file_target(_tars, _as_layer),
    "zstd-in-data": _file_target(_zstd_frames, _as_library_data),
    "carrier": _file_target(_carriers),
    "package-metadata": _file_target(_package_metadata, _as_package_metadata),
    "aks2": _file_target(partial(_cases, "*.aks2")),
    "aks2-content": _file_target(_aks2_contents, _as_aks2_content),
    "kdb": _file_target(lambda: [pack.kdb(_SMALL_FILES, False), *_packed("kdb")]),
    "host-data": _file_target(
        partial(_cases, "libblob*.so", "blob.dll", "librtc.so", "libuser.so", "arm64ec.obj")
    ),
    "bitcode": _file_target(partial(_cases, "lto_cpu.o", "lto_mixed.a", "device.bc")),
    "target-id": Target(_target_id, _target_ids),
    "saved-document": Target(_saved_document, _documents),
}
