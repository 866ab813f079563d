"""Lays out the inputs and expected.jsonl. make.sh runs it in a scratch folder."""

from parts import (
    API,
    NV_FATBIN,
    dll,
    expect,
    hip,
    installed,
    kpack,
    rocminfo,
    so,
    split,
    tensile,
    under,
    write,
    zipped,
)

SP, HIP6, HIP7 = "site-packages", "libamdhip64.so.6", "libamdhip64.so.7"


def torch(version, gpus, major=7, **more):
    """As on pytorch.org: it brings a HIP runtime, in a file with no version in its name."""
    return installed(
        "torch",
        version,
        under(
            "torch/lib",
            {
                "libtorch_hip.so": so("libtorch_hip.so", gpus, "libamdhip64.so"),
                "libamdhip64.so": hip(major, **more),
            },
        ),
    )


def rocm(version, *trees):
    return under("rocm", {".info/version": f"{version}\n".encode()}, under("lib", *trees))


# One library for each ROCm release, of which the package opens one (bitsandbytes' cextension.py)
def bnb(**builds):
    return installed(
        "bitsandbytes",
        "0.51.0",
        {
            f"bitsandbytes/libbitsandbytes_{tag}.so": so(
                f"libbitsandbytes_{tag}.so", gpus, f"libamdhip64.so.{tag[4]}"
            )
            for tag, gpus in builds.items()
        },
        {
            "bitsandbytes/libbitsandbytes_cuda128.so": so(
                "libbitsandbytes_cuda128.so", needs="libcudart.so.12", extra=NV_FATBIN
            )
        },
    )


write(
    "per_release",
    under(SP, torch("2.10.0+rocm7.2", "gfx90a gfx942 gfx950"), bnb(rocm64="gfx942", rocm72="gfx942 gfx950")),
)
expect("per_release", f"doctor per_release/{SP} --device MI355X", [0], verdict="native")
expect(
    "per_release_sound",
    f"doctor per_release/{SP} --device gfx90a",
    [1],
    mentions=["libbitsandbytes_rocm72.so"],
)

# A package that links another major version of a ROCm library than the one that is there
for name, needed in (("other_major", HIP6), ("same_major", HIP7)):
    write(
        name,
        rocm("7.0.0", {HIP7: hip(7)}),
        under(
            SP,
            torch("2.8.0+rocm7.0", "gfx1201"),
            installed("graph-ops", "2.1", {"graph_ops/_scatter.so": so("_scatter.so", "gfx1201", needed)}),
        ),
    )
expect(
    "other_major",
    f"doctor other_major/{SP} other_major/rocm --device gfx1201",
    [1],
    mentions=["library-version", HIP6, "_scatter.so"],
)
expect("other_major_sound", f"doctor same_major/{SP} same_major/rocm --device gfx1201", [0], verdict="native")

# A release that leaves out a library that it imports. The machine might have it, so that is a remark
write(
    "release.zip",
    zipped(
        {
            "ggml-hip.dll": dll(
                "ggml-hip.dll", "gfx1201", {"amdhip64_7.dll": API, "hipblas.dll": "hipblasCreate"}
            ),
            "ggml-base.dll": dll("ggml-base.dll"),
        }
    ),
)
expect("left_out", "doctor release.zip --device gfx1201", [0], mentions=["library-missing", "hipblas.dll"])

# The CUDA build of a package, beside others that have AMD code
write(
    "nvidia_build",
    under(
        SP,
        bnb(rocm72="gfx90a"),
        installed(
            "torch",
            "2.10.0",
            {
                "torch/lib/libtorch_cuda.so": so(
                    "libtorch_cuda.so", needs="libcudart.so.12", extra=NV_FATBIN
                ),
                "torch/version.py": b"__version__ = '2.10.0+cu128'\ncuda = '12.8'\nhip = None\n",
            },
        ),
        installed(
            "vllm",
            "0.22.1",
            {"vllm/_C.abi3.so": so("_C.abi3.so", needs="libtorch_cuda.so libcudart.so.12", extra=NV_FATBIN)},
        ),
    ),
)
expect(
    "wrong_build", f"doctor nvidia_build/{SP} --device MI210", [1], mentions=["wrong-build", "torch", "vllm"]
)

# Two HIP runtimes in one process
write(
    "twice",
    rocm("6.4.1", {HIP6: hip(6)}),
    under(SP, torch("2.8.0+rocm6.4", "gfx90a", 6)),
    {
        "libapp.so": so(
            "libapp.so",
            "gfx90a",
            f"{HIP6} libtorch_hip.so",
            runpath=f"$ORIGIN/rocm/lib:$ORIGIN/{SP}/torch/lib",
        )
    },
)
expect(
    "two_runtimes",
    f"doctor twice/libapp.so twice/{SP} twice/rocm --device gfx90a",
    [0],
    mentions=["two-runtimes", "torch/lib/libamdhip64.so", f"rocm/lib/{HIP6}"],
)

# WSL, where the wheel's own HSA runtime finds no GPU
write(
    "subsystem",
    rocm("6.4.2", {"libhsa-runtime64.so.1": so("libhsa-runtime64.so.1", needs="libdxcore.so")}),
    {"agents.txt": rocminfo(("gfx1100", "AMD Radeon RX 7900 XTX", False), wsl=True)},
    under(
        SP,
        installed(
            "torch",
            "2.6.0+rocm6.4.2",
            under(
                "torch/lib",
                {
                    "libtorch_hip.so": so("libtorch_hip.so", "gfx1100", "libamdhip64.so"),
                    "libamdhip64.so": hip(6, needs="libhsa-runtime64.so"),
                    "libhsa-runtime64.so": so("libhsa-runtime64.so.1", defines="hsaKmtOpenKFD"),
                },
            ),
        ),
    ),
)
expect(
    "wsl",
    f"doctor subsystem/{SP} subsystem/rocm --log subsystem/agents.txt",
    [1],
    mentions=["wsl-runtime", "torch/lib/libhsa-runtime64.so", "WSL"],
)

# A library that asks for an executable stack, which dlopen refuses from glibc 2.41 on
write("rwx", under(SP, torch("2.7.0+rocm6.3", "gfx1030", 6, link=("-z", "execstack"))))
expect(
    "executable_stack",
    f"doctor rwx/{SP} --device gfx1030",
    [0],
    mentions=["executable-stack", "libamdhip64.so", "stack"],
)

# Libraries of two releases in one folder: one lacks a function that the other imports
for name, exports in (("mixed", "rocblas_sdot"), ("matched", "rocblas_sdot rocblas_sdot_64")):
    write(
        name,
        tensile("rocblas/library", "gfx1031"),
        {
            "ggml-hip.dll": dll(
                "ggml-hip.dll", "gfx1031", {"amdhip64_6.dll": API, "hipblas.dll": "hipblasCreate"}
            ),
            "amdhip64_6.dll": dll("amdhip64_6.dll", exports=API),
            "hipblas.dll": dll(
                "hipblas.dll", "", {"rocblas.dll": "rocblas_sdot rocblas_sdot_64"}, "hipblasCreate"
            ),
            "rocblas.dll": dll("rocblas.dll", "gfx1031", {"amdhip64_6.dll": API}, exports),
        },
    )
expect(
    "mixed_releases",
    "doctor mixed --device gfx1031",
    [1],
    mentions=["function-missing", "rocblas_sdot_64", "hipblas.dll"],
)
expect("mixed_releases_sound", "doctor matched --device gfx1031", [0], verdict="native")

# TheRock's torch without the device wheel that its metadata offers
NAME = "torch/lib/torch_hip.dll"
host = installed(
    "torch",
    "2.13.0+rocm10.0.0",
    {
        NAME: split(
            dll("torch_hip.dll", "gfx900", {"amdhip64_7.dll": API}), NAME, "../.kpack/torch_@GFXARCH@.kpack"
        )
    },
    more="Provides-Extra: device-gfx1151\n"
    'Requires-Dist: amd-torch-device-gfx1151; extra == "device-gfx1151"\n',
)
core = installed(
    "rocm-sdk-core", "10.0.0", {"_rocm_sdk_core/bin/amdhip64_7.dll": dll("amdhip64_7.dll", exports=API)}
)
write("no_wheel", under(SP, host, core))
write(
    "with_wheel",
    under(
        SP,
        host,
        core,
        installed(
            "amd-torch-device-gfx1151",
            "2.13.0+rocm10.0.0",
            {"torch/.kpack/torch_gfx1151.kpack": kpack("gfx1151", NAME)},
        ),
    ),
)
expect(
    "device_wheel",
    f"doctor no_wheel/{SP} --device gfx1151",
    [1],
    verdict="missing",
    mentions=["torch[device-gfx1151]==2.13.0+rocm10.0.0"],
)
expect("device_wheel_sound", f"doctor with_wheel/{SP} --device gfx1151", [0], verdict="native")

# Code object V6 on a distribution's ROCm 5, which has no .info/version
for name, version in (("v6", 6), ("v5", 5)):
    write(
        f"distro_{name}",
        {
            "libapp.so": so(
                "libapp.so", "gfx1030", "libamdhip64.so.5", flags=(f"-mcode-object-version={version}",)
            )
        },
        under(
            "usr/lib/x86_64-linux-gnu",
            {"libamdhip64.so.5.7.31921": hip(5), "libamdhip64.so.5": "libamdhip64.so.5.7.31921"},
        ),
    )
expect(
    "old_runtime",
    "doctor distro_v6/libapp.so distro_v6/usr --device gfx1030",
    [1],
    mentions=["rocm-too-old", "V6"],
)
expect(
    "old_runtime_sound", "doctor distro_v5/libapp.so distro_v5/usr --device gfx1030", [0], verdict="native"
)

# The log that a user of llama.cpp or Ollama has at hand
write(
    "served",
    {
        "libggml-hip.so": so("libggml-hip.so", "gfx1100"),
        "server.log": b"ggml_cuda_init: found 1 ROCm devices:\n"
        b"  Device 0: AMD Radeon Graphics, gfx1201 (0x1201), VMM: no, Wave Size: 32\n",
    },
)
expect(
    "program_log",
    "doctor served/libggml-hip.so --log served/server.log",
    [1],
    verdict="missing",
    mentions=["gfx1201"],
)
