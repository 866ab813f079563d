"""Small parts for the inputs. Each function returns bytes, or a tree: a map of paths to bytes."""

import functools
import hashlib
import io
import lzma
import shutil
import struct
import subprocess
import sys
import zipfile
import zlib
from pathlib import Path

HIP = ["clang", "-x", "hip", "-nogpulib", "-nogpuinc", "-O2", "k.hip"]


def run(*words):
    subprocess.run(words, check=True)


def arches(targets):
    return [f"--offload-arch={target}" for target in targets.split()]


@functools.cache
def code(target, name="k0"):
    run(
        *HIP,
        *arches(target),
        f"-DNAME={name}",
        "-cuid=c",
        "--offload-device-only",
        "--no-gpu-bundle-output",
        "-o",
        "t",
    )
    return Path("t").read_bytes()


@functools.cache
def bundle(targets, *flags):
    run(*HIP, *arches(targets), "-DNAME=k0", "-cuid=b", "--offload-device-only", *flags, "-o", "t")
    return Path("t").read_bytes()


@functools.cache
def host(*bundles, kind="so"):
    """A host library with one bundle for each argument, which lists that bundle's targets."""
    flags = (
        ["--target=x86_64-pc-windows-msvc", "-mno-incremental-linker-compatible"]
        if kind == "dll"
        else ["-fPIC"]
    )
    objects = [f"t{n}.o" for n in range(len(bundles))]
    for n, targets in enumerate(bundles):
        run(*HIP, *arches(targets), *flags, f"-DNAME=k{n}", f"-cuid=h{n}", "-c", "-o", objects[n])
    Path("t.out").unlink(missing_ok=True)
    if kind == "dll":
        link = ["lld-link", "/dll", "/noentry", "/nodefaultlib", "/force:unresolved", "/brepro", "/out:t.out"]
        subprocess.run(link + objects, check=True, stderr=subprocess.DEVNULL)
    elif kind == "a":
        run("llvm-ar", "rcsD", "t.out", *objects)
    else:
        run("ld.lld", "-shared", *objects, "-o", "t.out")
    return Path("t.out").read_bytes()


@functools.cache
def cpu_library():
    Path("t.c").write_text("int twice(int x) { return 2 * x; }\n")
    run("clang", "-O2", "-fPIC", "-nostdlib", "-shared", "-fuse-ld=lld", "t.c", "-o", "t.out")
    return Path("t.out").read_bytes()


def pack(x):
    """Just enough MessagePack."""
    if isinstance(x, dict):
        return bytes([0x80 | len(x)]) + b"".join(pack(k) + pack(v) for k, v in x.items())
    if isinstance(x, list):
        return bytes([0x90 | len(x)]) + b"".join(map(pack, x))
    if isinstance(x, str):
        return bytes([0xD9, len(x)]) + x.encode()
    return b"\xce" + struct.pack(">I", x)


def stripped(name, paths, count=1, kind="so"):
    """An imitation of a host library whose `count` bundles have moved into kpack archives."""
    Path("t.in").write_bytes(host(*["gfx900"] * count, kind=kind))
    Path("t.ref").write_bytes(pack({"kpack_search_paths": paths, "kernel_name": name}))
    edits = ["--add-section=.rocm_kpack_ref=t.ref", "--set-section-type=.hip_fatbin=8"]
    run("llvm-objcopy", *(["--add-section=.kpackrf=t.ref"] if kind == "dll" else edits), "t.in", "t.out")
    data = bytearray(Path("t.out").read_bytes())
    for index in range(count):
        at = data.index(b"FPIH\1\0\0\0")
        data[at : at + 4], data[at + 16 : at + 20] = b"HIPK", struct.pack("<I", index)
    return bytes(data)


def kpack(target, name, indexes=(0,)):
    body, blobs, toc = b"", [], {}
    for ordinal, index in enumerate(indexes):
        image = code(target, f"k{index}")
        blobs.append({"offset": 64 + len(body), "size": len(image)})
        toc[f"{name}#{index}"] = {target: {"type": "hsaco", "ordinal": ordinal, "original_size": len(image)}}
        body += image
    table = {
        "format_version": 1,
        "group_name": "demo",
        "gfx_arch_family": target,
        "gfx_arches": [target],
        "compression_scheme": "none",
        "blobs": blobs,
        "toc": toc,
    }
    return struct.pack("<4sIQ48x", b"KPAK", 1, 64 + len(body)) + body + pack(table)


def aks2(image):
    """An AOTriton pack with one kernel."""
    entry = struct.pack("<5I", 0, 64, 0, len(image), 2) + b"a\0"
    return b"AKS2" + struct.pack("<3I", len(entry + image), 1, len(entry)) + lzma.compress(entry + image)


def catalogue(name):
    """A stand-in with the right name and encoding. It lists no solutions."""
    data = b"solutions: []\n" if name.endswith(".yaml") else pack({"solutions": []})
    return {name: zlib.compress(data) if name.endswith(".zlib") else data}


def tensile(gpu, index="TensileLibrary_lazy_{}.dat", kind="SS", header=None):
    """One GPU's files in a Tensile folder. `header` is the GPU that the code is really for."""
    part, image = f"TensileLibrary_Type_{kind}_{gpu}", code(header or gpu)
    files = {f"Kernels.so-000-{gpu}.hsaco": image, f"{part}.co": image, **catalogue(f"{part}.dat")}
    return files | (catalogue(index.format(gpu)) if index else {})


def lfs_pointer(data):
    digest = hashlib.sha256(data).hexdigest()
    return f"version https://git-lfs.github.com/spec/v1\noid sha256:{digest}\nsize {len(data)}\n".encode()


def under(folder, *trees):
    return {f"{folder}/{path}": data for tree in trees for path, data in tree.items()}


def zipped(*trees):
    out = io.BytesIO()
    with zipfile.ZipFile(out, "w") as archive:
        for path, data in sorted({path: data for tree in trees for path, data in tree.items()}.items()):
            entry = zipfile.ZipInfo(path, (2020, 1, 1, 0, 0, 0))
            entry.external_attr = 0o100644 << 16
            archive.writestr(entry, data, zipfile.ZIP_DEFLATED)
    return out.getvalue()


def wheel(name, *trees):
    info = {
        "METADATA": f"Metadata-Version: 2.1\nName: {name}\nVersion: 1.0\n".encode(),
        "WHEEL": b"Wheel-Version: 1.0\nRoot-Is-Purelib: false\nTag: py3-none-linux_x86_64\n",
    }
    return zipped(*trees, under(f"{name}-1.0.dist-info", info))


def write(name, *contents):
    """Replaces one input: a file, given its bytes, or a folder, given trees."""
    top = Path(sys.argv[1], name)
    shutil.rmtree(top, ignore_errors=True)
    files = {top: contents[0]} if isinstance(contents[0], bytes) else under(top, *contents)
    for path, data in files.items():
        Path(path).parent.mkdir(parents=True, exist_ok=True)
        Path(path).write_bytes(data)
