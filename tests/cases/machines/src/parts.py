"""Small parts for the inputs. Every one is an imitation, built from k.hip."""

import json
import shutil
import subprocess
import sys
from functools import cache
from pathlib import Path

HERE = Path(sys.argv[1])
HIP = ["clang", "-x", "hip", "-nogpulib", "-nogpuinc", "-O2", "-cuid=k"]
CASES, MADE = [], set()


def sh(*words):
    subprocess.run(words, check=True)


@cache
def code(gpu):
    sh(
        *HIP,
        f"--offload-arch={gpu}",
        "--offload-device-only",
        "--no-gpu-bundle-output",
        "k.hip",
        "-o",
        "t.co",
    )
    return Path("t.co").read_bytes()


@cache
def host_object(gpus, text):
    name = f"o{host_object.cache_info().misses}.o"
    if gpus:
        sh(*HIP, f"--offload-arch={gpus}", "-fPIC", "-c", "k.hip", "-o", name)
    else:
        Path("t.c").write_text(text)
        sh("clang", "-fPIC", "-c", "t.c", "-o", name)
    return name


@cache
def lib(gpus="", soname=None, needs=(), runpath=None, text="int nothing;"):
    stubs = []
    for number, name in enumerate(needs):
        stubs.append(f"stub{number}.so")
        sh("ld.lld", "-shared", host_object("", "int nothing;"), "-soname", name, "-o", stubs[-1])
    flags = ["-soname", soname] * bool(soname) + ["-rpath", runpath] * bool(runpath)
    sh("ld.lld", "-shared", host_object(gpus, text), *stubs, *flags, "-o", "t.so")
    return Path("t.so").read_bytes()


def write(folder, files):
    if (top := folder.split("/")[0]) not in MADE:
        MADE.add(top)
        shutil.rmtree(HERE / top, ignore_errors=True)
    for name, data in files.items():
        path = HERE / folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(data.encode() if isinstance(data, str) else data)


def package(name, version, files):
    info = f"{name}-{version}.dist-info"
    files = files | {f"{info}/METADATA": f"Name: {name}\nVersion: {version}\n"}
    return files | {f"{info}/RECORD": "".join(f"{path},,\n" for path in files)}


def under(prefix, files):
    return {f"{prefix}/{name}": data for name, data in files.items()}


def tensile(gpu, key=None):
    key = key or gpu
    part = f"TensileLibrary_Type_SS_{key}"
    return {
        f"Kernels.so-000-{key}.hsaco": code(gpu),
        f"{part}.co": code(gpu),
        f"{part}.dat": b"\x81\xa9solutions\x91\x80",
        f"TensileLibrary_lazy_{key}.dat": b"\x81\xa5value\xd9" + bytes([len(part)]) + part.encode(),
    }


def rocblas(gpu):
    return {"librocblas.so.4": lib(gpu, "librocblas.so.4")} | under("rocblas/library", tensile(gpu))


def machine(name, *versions, capability=1 << 26):
    """A folder for --root. Node 0 is the CPU. None is a GPU that a container was not given."""
    nodes = "sys/class/kfd/kfd/topology/nodes"
    files = {
        "dev/kfd": "",
        f"{nodes}/0/properties": "cpu_cores_count 16\nsimd_count 0\ngfx_target_version 0\n",
    }
    for node, version in enumerate(versions, 1):
        text = f"simd_count 4\ngfx_target_version {version}\n"
        text += f"drm_render_minor {127 + node}\ncapability {capability}\n"
        files |= (
            {f"{nodes}/{node}/properties": text, f"dev/dri/renderD{127 + node}": ""}
            if version
            else {f"{nodes}/{node}/gpu_id": ""}
        )
    write(f"roots/{name}", files)
    return f"roots/{name}"


def case(name, words, status, root=None, **keys):
    CASES.append(
        {"case": name, "words": words.split() + ["--root", root] * bool(root), "status": status, **keys}
    )


SITE = "lib/python3.12/site-packages"


def write_expected():
    (HERE / "expected.jsonl").write_text("".join(json.dumps(each) + "\n" for each in CASES))
