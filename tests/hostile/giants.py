"""Sound inputs that the default limits must accept. Each writes a file, which `scale` shrinks."""

import bz2
import hashlib
import json
import tarfile
import zipfile

from tests import build
from tests import build_packages as pack
from tests.build import HIP, Section, zstd
from tests.support import fixture

MIB, GIB = 1 << 20, 1 << 30
GIANTS = {}
_HIDDEN = ("block_count_x", "block_count_y", "block_count_z", "group_size_x", "group_size_y", "grid_dims")


def giant(writer):
    GIANTS[writer.__name__.replace("_", "-")] = writer
    return writer


def realistic_kernel(serial):
    """Fourteen arguments and a templated name, as in rocSPARSE."""
    pointers = [
        {".address_space": "global", ".offset": 8 * n, ".size": 8, ".value_kind": "global_buffer"}
        for n in range(8)
    ]
    hidden = [
        {".offset": 64 + 4 * n, ".size": 4, ".value_kind": f"hidden_{kind}"} for n, kind in enumerate(_HIDDEN)
    ]
    return build.kernel(
        f"_ZN9rocsparseL21csrmvn_general_kernelILj{serial}ELj64EiifPKfEEvT2_T4_PKT1_S7_PKS3_PKT3_SC_S4_PSA_",
        args=pointers + hidden,
        kernarg_segment_size=88,
        language="OpenCL C",
        language_version=[2, 0],
        sgpr_spill_count=0,
        vgpr_spill_count=0,
        uses_dynamic_stack=False,
    )


def sparse(path, data, size):
    with path.open("wb") as file:
        file.write(data)
        file.truncate(size)


@giant
def file_of_8_gib(path, scale):
    """One bundle, and then padding that has to be read."""
    sparse(path, build.bundle((HIP + "gfx1201", fixture("v6_gfx1201.hsaco"))), 8 * GIB // scale)


@giant
def bundle_of_2_gib_decompressed(path, scale):
    code = fixture("v6_gfx1201.hsaco").ljust(MIB, b"\0")
    names = [HIP + "gfx1201"] * max(2048 // scale, 1)
    start = len(build.bundle_table([(0, 0, name) for name in names]))
    table = build.bundle_table([(start + MIB * n, MIB, name) for n, name in enumerate(names)])
    # Clang asks for long-distance matching, whose window is 128 MiB.
    compressor = zstd.ZstdCompressor(options={zstd.CompressionParameter.window_log: 27})
    digest, stream = hashlib.md5(), b""
    for piece in (table, *[code] * len(names)):
        digest.update(piece)
        stream += compressor.compress(piece)
    size = start + MIB * len(names)
    path.write_bytes(
        build.ccob(b"", stream=stream + compressor.flush(), size=size, digest=digest.digest()[:8])
    )


@giant
def code_object_of_1_gib(path, scale):
    note = build.note_section(build.note(build.metadata(build.kernel())))
    text = Section(".text", build.PROGBITS, offset=4096, size=GIB // scale)
    sparse(path, build.elf([note, text]), 4096 + GIB // scale)


@giant
def note_of_64_mib_of_kernels(path, scale):
    total = 64 * MIB // len(build.note(realistic_kernel(0))[20:-4]) // scale
    path.write_bytes(build.code_object(*map(realistic_kernel, range(total))))


@giant
def note_of_64_mib_in_one_string(path, scale):
    path.write_bytes(build.with_note(build.metadata(build.kernel(), printf=["x" * (64 * MIB // scale)])))


@giant
def minimal_kernels_100000(path, scale):
    path.write_bytes(build.code_object(*(build.kernel(f"k{n}") for n in range(100_000 // scale))))


@giant
def realistic_kernels_100000(path, scale):
    path.write_bytes(build.code_object(*map(realistic_kernel, range(100_000 // scale))))


@giant
def names_of_64_kib(path, scale):
    code = build.code_object(build.kernel("k" * 65536))
    path.write_bytes(build.ar(("#1/65536", b"m" * 65536 + build.bundle((HIP + "e" * 65536, code)))))


@giant
def containers_8_deep(path, scale):
    """Of the kind that takes the most steps of a location: a bundle has one, and its entry another."""
    data = fixture("v6_gfx1201.hsaco")
    for _ in range(5):
        data = build.ccob(build.bundle((HIP + "gfx1201", data)))
    path.write_bytes(build.zip_file({"lib.a": build.ar(("a.o", build.host(data)))}))


def _small_files(count, folder="package"):
    paths = (f"{folder}/include/library/detail/part{n // 100}/generated_header_{n}.hpp" for n in range(count))
    return dict.fromkeys(paths, b"#pragma once\n") | {f"{folder}/lib.so": fixture("libfat.so")}


def _layer(files):
    return b"".join(pack.tar_entry(*file, tarfile.USTAR_FORMAT) for file in files.items()) + pack.TAR_END


@giant
def wheel_of_200000_small_files(path, scale):
    path.write_bytes(build.zip_file(_small_files(200_000 // scale), zipfile.ZIP_DEFLATED))


@giant
def container_image_of_200000_small_files(path, scale):
    path.write_bytes(pack.tar(pack.docker_files(_layer(_small_files(200_000 // scale)))))


@giant
def container_image_of_2_platforms_with_400000_files_each(path, scale):
    files, manifests = {}, []
    for platform in ("x86_64", "aarch64"):
        image = pack.oci_files(_layer(_small_files(400_000 // scale, platform)), method="zstd")
        manifests += json.loads(image["index.json"])["manifests"][:1]
        files |= image
    path.write_bytes(pack.tar(files | {"index.json": json.dumps({"manifests": manifests}).encode()}))


@giant
def kernel_database_of_50000_rows(path, scale):
    code = build.code_object(realistic_kernel(0))
    row = (bz2.compress(code), hashlib.md5(code).hexdigest(), len(code))
    path.write_bytes(pack.database(pack.KDB_TABLE, ((f"k{n}.o", *row) for n in range(50_000 // scale))))


@giant
def archive_of_20000_objects(path, scale):
    path.write_bytes(build.ar(*[("a.o", fixture("fat_a.o"))] * (20_000 // scale)))


@giant
def library_dense_in_kernels(path, scale):
    """300,000 kernels with no debug information and 256 bytes of code each."""
    code = build.code_object(*map(realistic_kernel, range(100)))
    path.write_bytes(build.host(build.bundle((HIP + "gfx1201", code)) * max(3000 // scale, 1)))
