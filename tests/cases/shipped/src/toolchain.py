"""Compiles and links the parts of the cases, in the current folder."""

import subprocess
from functools import cache
from pathlib import Path

HIP = ["clang", "-x", "hip", "-nogpulib", "-nogpuinc", "-O2"]
DEVICE_ONLY = ["--offload-device-only", "--no-gpu-bundle-output"]
WINDOWS = ["--target=x86_64-pc-windows-msvc", "-mno-incremental-linker-compatible"]


def made(*command, output="output"):
    subprocess.run([*command, "-o", output], check=True)
    return Path(output).read_bytes()


def compiled(targets, *options, source="k.hip", kernel="k0", output="output"):
    names = [f"-DNAME={kernel}", f"-cuid={kernel}", f"--offload-arch={targets}"]
    return made(*HIP, source, *names, *options, output=output)


@cache
def code_object(target):
    return compiled(target, *DEVICE_ONLY)


def pal_shader(target):
    Path("shader.ll").write_text("define amdgpu_cs void @main() { ret void }\n")
    return made("llc", "-mtriple=amdgcn-amd-amdpal", f"-mcpu={target}", "-filetype=obj", "shader.ll")


def assembled(kernel, more_metadata="", lds=0):
    """An object for gfx90a whose metadata is edited, as in Tensile's assembly kernels. Gives its name."""
    text = compiled("gfx90a", *DEVICE_ONLY, "-S", kernel=kernel).decode()
    text = text.replace(".group_segment_fixed_size: 0", f".group_segment_fixed_size: {lds}")
    Path("kernel.s").write_text(text.replace("\namdhsa.version:", f"\n{more_metadata}amdhsa.version:"))
    options = ["-triple=amdgcn-amd-amdhsa", "-mcpu=gfx90a", "-filetype=obj"]
    made("llvm-mc", *options, "kernel.s", output=f"{kernel}.o")
    return f"{kernel}.o"


def _dll(name, *inputs):
    options = ["/dll", "/noentry", "/nodefaultlib", "/force:unresolved", "/brepro", f"/out:{name}"]
    subprocess.run(["lld-link", *options, *inputs], check=True, stderr=subprocess.DEVNULL)
    return Path(name).read_bytes()


def hip_library(targets, soname="libk.so", source="k.hip"):
    compiled(targets, "-fPIC", "-c", source=source, output="host.o")
    return made("ld.lld", "-shared", "-soname", soname, "host.o")


def hip_dll(targets):
    compiled(targets, *WINDOWS, "-c", output="host.o")
    Path("hip.def").write_text("LIBRARY amdhip64_7.dll\nEXPORTS\n  __hipRegisterFatBinary\n")
    subprocess.run(["llvm-dlltool", "-m", "i386:x86-64", "-d", "hip.def", "-l", "hip.lib"], check=True)
    return _dll("k.dll", "host.o", "hip.lib")


def _data_object(section, blobs, options=()):
    lines = [f".section {section}", ".globl blobs", "blobs:"]
    for number, blob in enumerate(blobs):
        Path(f"blob{number}").write_bytes(blob)
        lines += [".p2align 5", f'.incbin "blob{number}"']
    Path("data.s").write_text("\n".join(lines) + "\n")
    made("clang", *options, "-c", "data.s", output="data.o")


def library_holding(soname, *blobs, section=".rodata"):
    _data_object(f'{section},"a"', blobs)
    return made("ld.lld", "-shared", "-soname", soname, "data.o")


def dll_holding(name, *blobs):
    _data_object('.rdata,"dr"', blobs, WINDOWS)
    exports = "  blobs DATA\n"
    if name.startswith("amdhip64"):
        exports += "  __hipRegisterFatBinary=blobs\n"
    Path("data.def").write_text(f"LIBRARY {name}\nEXPORTS\n{exports}")
    return _dll(name, "/def:data.def", "data.o")
