"""Writers of archives, packages, container images and kernel packs."""

import bz2
import gzip
import hashlib
import io
import json
import lzma
import sqlite3
import stat
import struct
import tarfile
import zlib
from contextlib import closing
from functools import partial
from typing import NamedTuple

from tests import build

COMPRESSORS = {
    "none": bytes,
    "gzip": partial(gzip.compress, mtime=0),
    "bzip2": bz2.compress,
    "xz": partial(lzma.compress, preset=0),
    "zstd": build.zstd.compress,
}
TAR_END = bytes(1024)
KDB_TABLE = (
    "CREATE TABLE `kern_db` (`id` INTEGER PRIMARY KEY ASC,`kernel_name` TEXT NOT NULL,"
    "`kernel_args` TEXT NOT NULL,`kernel_blob` BLOB NOT NULL,`kernel_hash` TEXT NOT NULL,"
    "`uncompressed_size` INT NOT NULL)"
)


class Special(NamedTuple):
    """A tar entry with no data."""

    kind: bytes
    target: str = ""


FOLDER = Special(tarfile.DIRTYPE)
symbolic_link, hard_link = partial(Special, tarfile.SYMTYPE), partial(Special, tarfile.LNKTYPE)


def tar_entry(name, body=b"", form=tarfile.PAX_FORMAT, **fields):
    info = tarfile.TarInfo(name)
    if isinstance(body, Special):
        (info.type, info.linkname), body = body, b""
    for key, value in {"size": len(body), **fields}.items():
        setattr(info, key, value)
    return info.tobuf(form) + build.padded(body, 512)


def tar(files, form=tarfile.PAX_FORMAT):
    return b"".join(tar_entry(name, body, form) for name, body in files.items()) + TAR_END


def sparse_entry(name, size, runs):
    """GNU's format 1.0. Runs are (offset, bytes)."""
    lines = "".join(f"{offset}\n{len(data)}\n" for offset, data in runs)
    body = build.padded(f"{len(runs)}\n{lines}".encode(), 512) + b"".join(data for _, data in runs)
    keys = {"major": 1, "minor": 0, "name": name, "realsize": size}
    return tar_entry("x", body, pax_headers={f"GNU.sparse.{key}": str(value) for key, value in keys.items()})


def cpio_entry(name, body=b"", mode=stat.S_IFREG, inode=1, links=1):
    name = name.encode() + b"\0"
    fields = (inode, mode, 0, 0, links, 0, len(body), 0, 0, 0, 0, len(name), 0)
    return build.padded(b"070701" + b"%08x" * 13 % fields + name, 4) + build.padded(body, 4)


CPIO_END = cpio_entry("TRAILER!!!", mode=0)


def cpio(files):
    return b"".join(cpio_entry(f"./{name}", body) for name, body in files.items()) + CPIO_END


def rpm_header(tags):
    """A value is a string, a list of strings, or (struct code, numbers)."""
    index = data = b""
    for tag, value in sorted(tags.items()):
        if isinstance(value, tuple):
            code, numbers = value
            kind, count = {"H": 3, "I": 4, "Q": 5}[code], len(numbers)
            data, packed = build.padded(data, struct.calcsize(code)), struct.pack(f">{count}{code}", *numbers)
        else:
            kind, strings = (6, [value]) if isinstance(value, str) else (8, value)
            count, packed = len(strings), b"".join(text.encode() + b"\0" for text in strings)
        index += struct.pack(">4I", tag, kind, len(data), count)
        data += packed
    return b"\x8e\xad\xe8\x01\0\0\0\0" + struct.pack(">II", len(tags), len(data)) + index + data


def rpm_around(payload, tags=None):
    signature = build.padded(rpm_header({269: "digest"}), 8)
    header = rpm_header({1000: "demo", 1001: "1.0", 1002: "1", **(tags or {})})
    return b"\xed\xab\xee\xdb".ljust(96, b"\0") + signature + header + payload


def rpm(files, method="gzip"):
    return rpm_around(COMPRESSORS[method](cpio(files)))


def stripped_rpm(files, method="zstd", alignment=None):
    """The payload of format 6, whose names and sizes are in the header. Equal files become hard links."""
    bodies, count, payload = list(files.values()), len(files), b""
    for index, body in enumerate(bodies):
        payload += b"07070X%08x\0\0" % index
        if body not in bodies[index + 1 :]:
            if alignment and len(body) >= alignment:
                payload = build.padded(payload, alignment)
            payload += build.padded(body, 4)
    tags = {
        1030: ("H", [stat.S_IFREG] * count),
        1037: ("I", [0] * count),
        1095: ("I", [1] * count),
        1096: ("I", [1 + bodies.index(body) for body in bodies]),
        1116: ("I", [0] * count),
        1117: list(files),
        1118: ["/"],
        5008: ("Q", list(map(len, bodies))),
    }
    if alignment:
        tags[5125] = ("I", [alignment])
    headers = rpm_around(b"", tags)
    if alignment and method == "none":
        headers = build.padded(headers, alignment)
    return headers + COMPRESSORS[method](payload + CPIO_END)


def deb(files, method="xz"):
    control = tar({"./control": b"Package: demo\nVersion: 1.0-1\n"})
    parts = {"control.tar": control, "data.tar": tar({f"./{name}": body for name, body in files.items()})}
    return build.ar(
        ("debian-binary", b"2.0\n"), *((name, COMPRESSORS[method](part)) for name, part in parts.items())
    )


def _json(value):
    return json.dumps(value).encode()


def conda(files, method="zstd"):
    index = {"info/index.json": _json({"name": "demo", "version": "1.0"})}
    parts = {"pkg-demo.tar.zst": tar(files), "info-demo.tar.zst": tar(index)}
    return build.zip_file({name: COMPRESSORS[method](part) for name, part in parts.items()}, 0)


def _layer(layer):
    return layer if isinstance(layer, bytes) else tar(layer)


def docker_files(*layers):
    """The layout of `docker save` before version 25. A layer is its files, or its bytes."""
    names = [f"{hashlib.sha256(b'%d' % number).hexdigest()}/layer.tar" for number in range(len(layers))]
    files = dict(sorted(zip(names, map(_layer, layers), strict=True)))
    digests = [f"sha256:{hashlib.sha256(files[name]).hexdigest()}" for name in names]
    configuration = _json({"rootfs": {"type": "layers", "diff_ids": digests}})
    configuration_name = f"{hashlib.sha256(configuration).hexdigest()}.json"
    manifest = _json([{"Config": configuration_name, "RepoTags": ["demo:1.0"], "Layers": names}])
    return files | {configuration_name: configuration, "manifest.json": manifest}


def oci_files(*layers, method="gzip", indexes=1, media_type="application/vnd.oci.image.layer.v1.tar"):
    blobs = {}

    def blob(data):
        digest = hashlib.sha256(data).hexdigest()
        blobs[f"blobs/sha256/{digest}"] = data
        return {"digest": f"sha256:{digest}", "size": len(data)}

    stack = [blob(COMPRESSORS[method](_layer(layer))) for layer in layers]
    top = _json({"layers": [layer | {"mediaType": media_type} for layer in stack]})
    for _ in range(indexes):
        top = _json({"manifests": [blob(top), {"digest": "sha256:" + "0" * 64}]})
    return dict(sorted(blobs.items())) | {"index.json": top, "oci-layout": b'{"imageLayoutVersion":"1.0.0"}'}


def zstd_zip(files):
    """Method 93, which zipfile writes only from Python 3.14."""
    body = directory = b""
    for name, data in files.items():
        name, packed = name.encode(), build.zstd.compress(data)
        fields = struct.pack("<3H4x3IH2x", 63, 0x800, 93, zlib.crc32(data), len(packed), len(data), len(name))
        directory += b"PK\x01\x02\x3f\0" + fields + struct.pack("<10xI", len(body)) + name
        body += b"PK\x03\x04" + fields + name + packed
    end = struct.pack("<4s4x2H2I2x", b"PK\x05\x06", len(files), len(files), len(directory), len(body))
    return body + directory + end


def opencl_binary(code):
    """What `clGetProgramInfo` gives on AMD's older drivers: ELF, with a code object as its `.text`."""
    return build.patched(build.host(code, ".text"), 18, "<H", 0xAF5B)


def aks2_content(images):
    directory, body = io.BytesIO(), io.BytesIO()
    for name, image in images.items():
        name = name.encode() + b"\0"
        directory.write(struct.pack("<5I", 0, 64, body.tell(), len(image), len(name)) + name)
        body.write(image)
    return directory.getvalue(), body.getvalue()


def aks2_around(content, count, directory_size):
    return b"AKS2" + struct.pack("<3I", len(content), count, directory_size) + COMPRESSORS["xz"](content)


def aks2(images):
    directory, body = aks2_content(images)
    return aks2_around(directory + body, len(images), len(directory))


def database(script, rows=()):
    with closing(sqlite3.connect(":memory:")) as connection:
        connection.executescript(f"PRAGMA page_size = 1024; {script}")
        for row in rows:
            connection.execute("INSERT INTO kern_db VALUES (NULL, ?, '', ?, ?, ?)", row)
        connection.commit()
        return connection.serialize()


def kdb(images, is_compressed=True):
    rows = (
        (name, bz2.compress(data) if size else data, hashlib.md5(data).hexdigest(), size)
        for name, data in images.items()
        for size in [len(data) * is_compressed]
    )
    return database(KDB_TABLE, rows)


# Each takes {name: bytes}.
PACKERS = {
    "tar": tar,
    "gnu-tar": partial(tar, form=tarfile.GNU_FORMAT),
    **{
        f"tar-{method}": lambda files, squeeze=squeeze: squeeze(tar(files))
        for method, squeeze in list(COMPRESSORS.items())[1:]
    },
    "cpio": cpio,
    "rpm": rpm,
    "stripped-rpm": stripped_rpm,
    "aligned-rpm": partial(stripped_rpm, method="none", alignment=256),
    "zstd-zip": zstd_zip,
    "deb": deb,
    "conda": conda,
    "docker": lambda files: tar(docker_files(files)),
    "oci": lambda files: COMPRESSORS["zstd"](tar(oci_files(files, indexes=2))),
    "aks2": aks2,
    "kdb": kdb,
}
