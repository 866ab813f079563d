"""Small parts for the inputs. Each is bytes, or a tree: a map of paths to bytes or to a link's target."""

import atexit
import functools
import io
import json
import shutil
import struct
import subprocess
import sys
import zipfile
from pathlib import Path

Path("k.hip").write_text("""
struct dim3 { unsigned x, y, z; };
extern "C" int hipLaunchKernel(const void *, dim3, dim3, void **, __SIZE_TYPE__, void *);
extern "C" int __hipPushCallConfiguration(dim3, dim3, __SIZE_TYPE__, void *);
extern "C" __attribute__((global)) void NAME(float *p) { p[__builtin_amdgcn_workitem_id_x()] += 1; }
""")
HIP = ["clang", "-x", "hip", "-nogpulib", "-nogpuinc", "-O2", "-fno-ident", "k.hip"]
API = (
    "__hipRegisterFatBinary __hipUnregisterFatBinary __hipRegisterFunction __hipPopCallConfiguration "
    "hipLaunchKernel hipMalloc"
)


def run(*words):
    subprocess.run(words, check=True)


def arches(targets):
    return [f"--offload-arch={target}" for target in targets.split()]


@functools.cache
def code(target, *flags, name="k0"):
    run(
        *HIP,
        *arches(target),
        *flags,
        f"-DNAME={name}",
        "-cuid=c",
        "--offload-device-only",
        "--no-gpu-bundle-output",
        "-o",
        "t",
    )
    return Path("t").read_bytes()


def c_object(defines, calls, *flags, extra=""):
    calls = calls.split()
    Path("t.c").write_text(
        "".join(f"int {f}(void) {{ return 0; }}\n" for f in defines.split())
        + "".join(f"int {f}(void);\n" for f in calls)
        + extra
        + "int entry(void) { return 0"
        + "".join(f" + {f}()" for f in calls)
        + "; }\n"
    )
    run("clang", "-O1", "-fno-ident", "-fno-builtin", *flags, "-c", "t.c", "-o", "c.o")


def so(soname, targets="", needs="", defines="", calls="", runpath="$ORIGIN", link=(), flags=(), extra=""):
    """An ELF library, with a HIP bundle if it has targets."""
    stubs = []
    for index, name in enumerate(needs.split()):
        c_object("", "", "-fPIC")
        run("ld.lld", "-shared", "c.o", "-soname", name, "-o", f"n{index}.so")
        stubs.append(f"n{index}.so")
    c_object(
        defines,
        calls,
        "-fPIC",
        extra=extra + '__attribute__((visibility("hidden"))) int atexit(void *f) { return 0; }\n',
    )
    if targets:
        run(*HIP, *arches(targets), *flags, "-fPIC", "-DNAME=k0", "-cuid=h", "-c", "-o", "h.o")
    run(
        "ld.lld",
        "-shared",
        "-z",
        "now",
        "c.o",
        *["h.o"] * bool(targets),
        *stubs,
        *link,
        "-soname",
        soname,
        *(["-rpath", runpath] if runpath else []),
        "-o",
        "t.out",
    )
    return Path("t.out").read_bytes()


def hip(major, **more):
    """A stand-in for the HIP runtime."""
    return so(f"libamdhip64.so.{major}", defines=API, **more)


def dll(name, targets="", imports=None, exports=""):
    """A DLL. `imports` maps each DLL to the functions taken from it."""
    if imports is None:
        imports = {}
    win, libs = ["--target=x86_64-pc-windows-msvc", "-mno-incremental-linker-compatible"], []
    for index, (other, functions) in enumerate(imports.items()):
        Path("t.def").write_text(f"LIBRARY {other}\nEXPORTS\n" + "\n".join(functions.split()) + "\n")
        run("llvm-dlltool", "-m", "i386:x86-64", "-d", "t.def", "-l", f"i{index}.lib")
        libs.append(f"i{index}.lib")
    c_object(exports + " atexit", " ".join(imports.values()), *win)
    if targets:
        run(*HIP, *arches(targets), *win, "-fno-stack-protector", "-DNAME=k0", "-cuid=h", "-c", "-o", "h.o")
    run(
        "lld-link",
        "/dll",
        "/noentry",
        "/nodefaultlib",
        "/brepro",
        "/noimplib",
        f"/out:{name}",
        "c.o",
        *["h.o"] * bool(targets),
        *libs,
        *(f"/export:{f}" for f in ["entry", *exports.split()]),
    )
    return Path(name).read_bytes()


NV_FATBIN = '__attribute__((section(".nv_fatbin"), used)) const unsigned nv[4] = {0xBA55ED50, 0x100001};\n'


def pack(x):
    """Just enough MessagePack."""
    if isinstance(x, dict):
        return bytes([0x80 | len(x)]) + b"".join(pack(k) + pack(v) for k, v in x.items())
    if isinstance(x, list):
        return bytes([0x90 | len(x)]) + b"".join(map(pack, x))
    if isinstance(x, str):
        return bytes([0xD9, len(x)]) + x.encode()
    return b"\xce" + struct.pack(">I", x)


def split(data, name, path):
    """The host library after its one bundle has moved into kpack archives."""
    Path("t.in").write_bytes(data)
    Path("t.ref").write_bytes(pack({"kpack_search_paths": [path], "kernel_name": name}))
    edits = ["--add-section=.rocm_kpack_ref=t.ref", "--set-section-type=.hip_fatbin=8"]
    run("llvm-objcopy", *(["--add-section=.kpackrf=t.ref"] if data[:2] == b"MZ" else edits), "t.in", "t.out")
    data = bytearray(Path("t.out").read_bytes())
    at = data.index(b"FPIH\1\0\0\0")
    data[at : at + 4], data[at + 16 : at + 20] = b"HIPK", bytes(4)
    return bytes(data)


def kpack(target, name):
    image = code(target)
    table = {
        "format_version": 1,
        "group_name": "demo",
        "gfx_arch_family": target,
        "gfx_arches": [target],
        "compression_scheme": "none",
        "blobs": [{"offset": 64, "size": len(image)}],
        "toc": {f"{name}#0": {target: {"type": "hsaco", "ordinal": 0, "original_size": len(image)}}},
    }
    return struct.pack("<4sIQ48x", b"KPAK", 1, 64 + len(image)) + image + pack(table)


def tensile(folder, *gpus):
    files = {}
    for gpu in gpus:
        part, empty = f"TensileLibrary_Type_SS_{gpu}", pack({"solutions": []})
        files |= {
            f"Kernels.so-000-{gpu}.hsaco": code(gpu),
            f"{part}.co": code(gpu),
            f"{part}.dat": empty,
            f"TensileLibrary_lazy_{gpu}.dat": empty,
        }
    return under(folder, files)


def installed(name, version, *trees, more=""):
    """A package as pip leaves it."""
    files, info = merged(*trees), f"{name.replace('-', '_')}-{version}.dist-info"
    return files | {
        f"{info}/METADATA": f"Metadata-Version: 2.1\nName: {name}\nVersion: {version}\n{more}".encode(),
        f"{info}/RECORD": "".join(f"{path},,\n" for path in files).encode(),
    }


def rocminfo(*gpus, wsl=False):
    """A shortened imitation. Each GPU is (processor, product, integrated)."""

    def field(indent, key, value):
        return f"{' ' * indent}{key + ':':<25}{value}\n"

    text = (
        "WSL environment detected.\n" if wsl else "ROCk module is loaded\n"
    ) + "==========\nHSA Agents\n==========\n"
    for index, (name, product, integrated) in enumerate([("Example CPU", "Example CPU", False), *gpus]):
        text += (
            f"*******\nAgent {index + 1}\n*******\n"
            + field(2, "Name", name)
            + field(2, "Marketing Name", product)
        )
        text += field(2, "Node", index) + field(2, "Device Type", "GPU" if index else "CPU")
        text += field(2, "Memory Properties", "APU" * integrated) + "  ISA Info:\n"
        text += ("    ISA 1\n" + field(6, "Name", f"amdgcn-amd-amdhsa--{name}")) * bool(index)
    return (text + "*** Done ***\n").encode()


def merged(*trees):
    return {path: data for tree in trees for path, data in tree.items()}


def under(folder, *trees):
    return {f"{folder}/{path}": data for path, data in merged(*trees).items()}


def zipped(*trees):
    out = io.BytesIO()
    with zipfile.ZipFile(out, "w") as archive:
        for path, data in sorted(merged(*trees).items()):
            archive.writestr(zipfile.ZipInfo(path, (2020, 1, 1, 0, 0, 0)), data, zipfile.ZIP_DEFLATED)
    return out.getvalue()


def write(name, *contents):
    """Replaces one input: a file, given its bytes, or a folder, given trees."""
    top = Path(sys.argv[1], name)
    shutil.rmtree(top, ignore_errors=True)
    for path, data in (
        {top: contents[0]} if isinstance(contents[0], bytes) else under(top, *contents)
    ).items():
        Path(path).parent.mkdir(parents=True, exist_ok=True)
        Path(path).symlink_to(data) if isinstance(data, str) else Path(path).write_bytes(data)


LINES = []
atexit.register(
    lambda: Path(sys.argv[1], "expected.jsonl").write_text("".join(json.dumps(line) + "\n" for line in LINES))
)


def expect(case, words, status, **keys):
    LINES.append({"case": case, "words": words.split(), "status": status, **keys})
