"""Imitations of what real packages hold. ../README.md names the package behind each one."""

import io
import struct
import sys
import zipfile
from pathlib import Path

import msgpack
import toolchain
from toolchain import code_object, dll_holding, hip_library, library_holding

from tests import build
from tests import build_packages as pack

SITE = "usr/local/lib/python3.12/site-packages"


def write(name, data):
    path = Path(sys.argv[1], name)
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(data)


def under(folder, files):
    return {f"{folder}/{name}": data for name, data in files.items()}


def zipped(files, separator="/", method=zipfile.ZIP_DEFLATED):
    """Dated 1980, and marked as made on MS-DOS, as PowerShell marks them."""
    output = io.BytesIO()
    with zipfile.ZipFile(output, "w") as archive:
        for name, data in files.items():
            info = zipfile.ZipInfo(name.replace("/", separator))
            info.create_system = 0
            archive.writestr(info, data, method)
    return output.getvalue()


def distribution(name, files):
    files = files | {f"{name}-1.0.dist-info/METADATA": f"Name: {name}\nVersion: 1.0\n".encode()}
    return files | {f"{name}-1.0.dist-info/RECORD": "".join(f"{path},,\n" for path in files).encode()}


def write_wheel(name, files):
    write(f"{name}.whl", zipped(distribution(name, under(name, files))))


def write_image(name, files):
    write(f"{name}.tar.gz", pack.COMPRESSORS["gzip"](pack.tar(pack.oci_files(files, method="none"))))


def tensile_folder(target):
    part = f"TensileLibrary_Type_SS_{target}"
    files = {
        f"Kernels.so-000-{target}.hsaco": code_object(target),
        f"{part}.co": code_object(target),
        f"{part}.dat": msgpack.packb({"solutions": [{}]}),
        f"TensileLibrary_lazy_{target}.dat": msgpack.packb({"value": part}),
    }
    return under("rocblas/library", files)


def rocblas(target):
    return {"librocblas.so.4": hip_library(target, "librocblas.so.4")}


def windows_runtime():
    shader = toolchain.pal_shader("gfx1100")
    older = dll_holding("amdhip64_7.dll", shader, toolchain.pal_shader("gfx1030"))
    newer = dll_holding("amdhip64_7.dll", shader, code_object("gfx1100"), code_object("gfx906"))
    plug_in = toolchain.hip_dll("gfx1100,gfx1201")
    write_wheel("win_runtime_only", {"amdhip64_7.dll": newer})
    write_wheel("win_runtime_new", {"amdhip64_7.dll": newer, "k.dll": plug_in})
    write_wheel("win_runtime_pal", {"amdhip64_7.dll": older, "k.dll": plug_in})
    write_wheel("win_own_data", {"own.dll": dll_holding("own.dll", code_object("gfx906")), "k.dll": plug_in})


def code_in_other_forms():
    bundle = toolchain.compiled("gfx1100", "--offload-device-only")
    library = library_holding("librt.so", build.zstd.compress(bundle))
    write("libzstd_data.so", library)
    write_wheel("zstd_data", {"librt.so": library, "libk.so": hip_library("gfx1100,gfx1201")})
    write("libzstd_text.so", library_holding("libtext.so", build.zstd.compress(b"no code here\n" * 100)))

    write("opencl_binary.bin", pack.opencl_binary(code_object("gfx906")))

    # A FlatBuffer starts with the offset of its root and an identifier. The module's has its size in front.
    module = struct.pack("<II4s52x", 60, 8, b"IREE")
    executable = struct.pack("<I4s52xI", 8, b"HIP1", len(code_object("gfx942"))) + code_object("gfx942")
    members = {"module.fb": module, "main_rocm_hsaco_fb.fb": executable}
    write("iree/model.vmfb", zipped(members, method=zipfile.ZIP_STORED))

    spirv = b"\x03\x02\x23\x07" + bytes(60)
    section = "__CLANG_OFFLOAD_BUNDLE__sycl-spir64"
    write("libsycl_intel.so", library_holding("libxpu.so", spirv, section=section))


def assembly_kernels():
    """Tensile links thousands of objects into one, so the file has a note for each."""
    configuration = "custom.config:\n  AssertSizeMultiple:\n    3: 32\n  DepthU: 16\n"
    objects = toolchain.assembled("plain"), toolchain.assembled("custom", configuration)
    write("custom_config.hsaco", toolchain.made("ld.lld", "-shared", *objects))

    softmax = toolchain.assembled("softmax", lds=1024)
    write("named/hipblaslt/library/extop_gfx90a.co", toolchain.made("ld.lld", "-shared", softmax))


def libraries_that_differ():
    releases = {"libk_rocm64.so": hip_library("gfx1100"), "libk_rocm714.so": hip_library("gfx1100,gfx1201")}
    write_wheel("per_rocm", releases)
    write_wheel("wave_size", {"_moe.so": hip_library("gfx90a,gfx1100", "_moe.so", source="wave.hip")})


def hipblaslt_mapping():
    mapping, part = "TensileLiteLibrary_lazy_Mapping.dat", "TensileLibrary_SS_SS_Type_SS_gfx1100"
    no_solutions = msgpack.packb({"solutions": []})
    files = {
        "Kernels.so-000-gfx1100.hsaco": code_object("gfx1100"),
        f"{part}.co": code_object("gfx1100"),
        f"{part}.dat": no_solutions,
        "TensileLibrary_lazy_gfx1100.dat": no_solutions,
    }
    pruned = under("hipblaslt/library", files)
    whole = pruned | {f"hipblaslt/library/{mapping}": msgpack.packb({0: part})}

    def library_that_names(text):
        return {"libhipblaslt.so.1": library_holding("libhipblaslt.so.1", text.encode() + b"\0")}

    write_wheel("lt_pruned", pruned | library_that_names(mapping))
    write_wheel("lt_whole", whole | library_that_names(mapping))
    write_wheel("lt_older", pruned | library_that_names("TensileLibrary_lazy_"))


def as_uv_installs(*distributions):
    """The bytes lie in the cache, and the environment has hard links to them."""
    cached, installed = {}, {}
    for number, files in enumerate(distributions):
        for name, data in files.items():
            path = f"root/.cache/uv/archive-v0/{number}/{name}"
            cached[path] = data
            installed[f"{SITE}/{name}"] = pack.hard_link(path)
    return cached | installed


def hard_links():
    library = distribution("rocm_sdk_libraries", under("sdk/lib", rocblas("gfx1151")))
    kernels = distribution("rocm_sdk_device_gfx1151", under("sdk/lib", tensile_folder("gfx1151")))
    write_image("uv_split", as_uv_installs(library, kernels))
    write_image("pip_split", under(SITE, library | kernels))

    lacking = distribution("lacking", {"lacking/k.so": hip_library("gfx1100")})
    serving = distribution("serving", {"serving/k.so": hip_library("gfx1151")})
    write_image("uv_lacking", as_uv_installs(lacking) | under(SITE, serving))

    files = under("lib", rocblas("gfx1151") | tensile_folder("gfx1100") | tensile_folder("gfx1151"))
    part = "lib/rocblas/library/TensileLibrary_Type_SS_{}.dat"
    files[part.format("gfx1151")] = pack.hard_link(part.format("gfx1100"))
    write_image("linked_part_image", files)
    write("linked_part.tar.gz", pack.COMPRESSORS["gzip"](pack.tar(files)))


def backslashes():
    uncatalogued = {name: data for name, data in tensile_folder("gfx1151").items() if "lazy" not in name}
    write("backslash_sound.zip", zipped(rocblas("gfx1151") | tensile_folder("gfx1151"), "\\"))
    write("backslash_lacking.zip", zipped(uncatalogued, "\\"))
    write("slash_lacking.zip", zipped(uncatalogued))


windows_runtime()
code_in_other_forms()
assembly_kernels()
libraries_that_differ()
hipblaslt_mapping()
hard_links()
backslashes()
