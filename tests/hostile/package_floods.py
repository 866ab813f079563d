"""Archives, images and packs of about a given size that ask for as much work or memory as their bytes can."""

import json
import struct
import tarfile

from tests import build
from tests import build_packages as pack
from tests.build import PROGBITS, Section
from tests.hostile.floods import repeated
from tests.support import ROOT

FLOODS = {}
LOADED = 2


def flood(builder):
    FLOODS[builder.__name__.replace("_", "-")] = builder
    return builder


def _many(size, name, body=b""):
    return b"".join(pack.tar_entry(name.format(n), body, tarfile.USTAR_FORMAT) for n in range(size // 512))


@flood
def empty_tar_members(size):
    return repeated(pack.tar_entry("a"), size) + pack.TAR_END


@flood
def damaged_tar_headers(size):
    sound = pack.tar_entry("a")
    return repeated(sound + b"b" + sound[1:], size) + pack.TAR_END


@flood
def tiny_pax_records(size):
    return repeated(pack.tar_entry("x", b"5 a=\n" * 10_000, type=tarfile.XHDTYPE), size) + pack.tar(
        {"a": b""}
    )


@flood
def sparse_runs(size):
    return repeated(pack.sparse_entry("a", 1 << 40, [(0, b"")] * 10_000), size) + pack.TAR_END


@flood
def empty_cpio_members(size):
    return pack.rpm_around(repeated(pack.cpio_entry("a"), size) + pack.CPIO_END)


@flood
def rpm_tags(size):
    return pack.rpm_around(pack.CPIO_END, dict.fromkeys(range(2000, 2000 + min(size // 17, 20_000)), ""))


@flood
def stripped_rpm_members(size):
    data = pack.stripped_rpm({"a" * 1000: b""}, "none").removesuffix(pack.CPIO_END)
    return data + repeated(data[-16:], size) + pack.CPIO_END


@flood
def empty_layers(size):
    return pack.tar(pack.docker_files(*[pack.tar_entry("a")] * (size // 1600)))


@flood
def one_layer_many_times(size):
    files = pack.docker_files(_many(size // 20, "{}"))
    layer = next(iter(files))
    return pack.tar(
        files | {"manifest.json": json.dumps([{"Layers": [layer] * min(size // 100, 40_000)}]).encode()}
    )


@flood
def whiteouts(size):
    return pack.tar(pack.docker_files(_many(size // 2, "{}/a"), _many(size // 2, ".wh.{}")))


@flood
def deep_paths_in_a_layer(size):
    layer = {f"{n}/" + "a/" * 50_000 + "x": b"" for n in range(size // 100_000)}
    return pack.tar(pack.docker_files(layer, {".wh.b": b""}))


@flood
def images_that_start_their_archive_again(size):
    image = pack.tar(pack.docker_files({}))
    return pack.COMPRESSORS["gzip"](repeated(pack.tar_entry("image.tar", image), size) + pack.TAR_END)


@flood
def empty_pack_entries(size):
    count = size // 21
    return pack.aks2_around((struct.pack("<5I", 0, 0, 0, 0, 1) + b"\0") * count, count, 21 * count)


@flood
def pack_entries_that_share_a_range(size):
    count, image = size // 42, build.with_note(build.metadata()).ljust(size // 2, b"\0")
    directory = (struct.pack("<5I", 0, 0, 0, len(image), 1) + b"\0") * count
    return pack.aks2_around(directory + image, count, len(directory))


@flood
def database_rows(size):
    return pack.kdb(dict.fromkeys(map(str, range(size // 55)), b""), is_compressed=False)


@flood
def tiny_databases(size):
    return repeated(pack.tar_entry("a", pack.kdb({})), size) + pack.TAR_END


@flood
def database_pages_that_repeat(size):
    """Ten levels of pages, each of which names the next a hundred times, above one row."""
    data = pack.kdb({"a": b""}, is_compressed=False)
    pages = [data[:1024]]
    for child in range(3, 13):
        header = struct.pack(">BHHHBI", 5, 0, 100, 1016, 0, child) + struct.pack(">H", 1016) * 100
        pages.append(header.ljust(1016, b"\0") + struct.pack(">IB3x", child, 1))
    return build.patched(b"".join(pages) + data[1024:], 28, ">I", 12).ljust(size, b"\0")


@flood
def data_sections_that_overlap(size):
    sections = [Section(".data", PROGBITS, flags=LOADED, offset=64, size=size // 2)] * (size // 128)
    return build.host(bytes(size // 2), ".pad", sections)


@flood
def near_objects_in_data(size):
    return build.host(
        b"", ".text", [Section(".data", PROGBITS, repeated(build.elf(None), size), flags=LOADED)]
    )


@flood
def needed_libraries(size):
    table = Section(".dynamic", 6, repeated(struct.pack("<QQ", 1, 0), size - 1000), link=1)
    return build.host(b"a" * 500 + b"\0", ".dynstr", [table])


@flood
def lto_constants_at_every_bit(size):
    host = (ROOT / "tests/cases/unseen/lto_mixed.a").read_bytes().partition(b"BC\xc0\xde")[2]
    tiny = int.from_bytes(build.bundle(("host-x", b"")), "little")
    constants = repeated(b"".join((tiny << bits).to_bytes(64, "little") for bits in range(8)), size)
    return b"BC\xc0\xde" + struct.pack("<II", 0xC21, len(constants) // 4) + constants + host
