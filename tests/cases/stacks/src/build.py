"""Lays out the inputs. README.md says what each one is."""

from parts import (
    aks2,
    catalogue,
    code,
    cpu_library,
    host,
    kpack,
    lfs_pointer,
    stripped,
    tensile,
    under,
    wheel,
    write,
    zipped,
)

ROC, LT = "rocblas/library", "hipblaslt/library"

# Kernel libraries
write("two_dirs", under(ROC, tensile("gfx1100"), tensile("gfx1151")), under(LT, tensile("gfx1100")))
write("no_catalogue", under(ROC, tensile("gfx1100"), tensile("gfx1151", None)))
write(
    "catalogues.zip",
    zipped(
        under(f"lazy/{ROC}", tensile("gfx90a")),
        under(
            f"split/{ROC}",
            {"TensileLibrary_gfx90a.co": code("gfx90a")},
            catalogue("TensileLibrary_gfx90a.dat"),
        ),
        under(f"merged/{ROC}", {"TensileLibrary_gfx90a.co": code("gfx90a")}, catalogue("TensileLibrary.dat")),
        under(f"yaml/{ROC}", tensile("gfx90a", "TensileLibrary_lazy_{}.yaml")),
        under(f"folder/{ROC}/gfx90a", tensile("gfx90a")),
        under(f"xnack/{ROC}/gfx90a-xnack-", tensile("gfx90a", header="gfx90a:xnack-")),
        under(f"zlib/{LT}/gfx90a", tensile("gfx90a", "TensileLibrary_lazy_{}.dat.zlib")),
        under(f"extop/{LT}", tensile("gfx90a"), {"extop_gfx90a.co": code("gfx90a")}),
    ),
)
write("extop_subfolder.zip", zipped(under(LT, tensile("gfx90a"), {"gfx90a/extop_gfx90a.co": code("gfx90a")})))
write(
    "bad_name.zip",
    zipped(under(ROC, tensile("gfx1031"), {"TensileLibrary_Type_HH_gfx1031.co": code("gfx1030")})),
)
write("renamed.zip", zipped(under(ROC, tensile("gfx1031", header="gfx1030"))))
write(
    "bad_xnack.zip",
    zipped(
        under(
            ROC,
            catalogue("TensileLibrary_lazy_gfx90a.dat"),
            {
                "TensileLibrary_Type_SS_gfx90a.co": code("gfx90a"),
                "Kernels.so-000-gfx90a-xnack-.hsaco": code("gfx90a:xnack-"),
                "Kernels.so-000-gfx90a-xnack+.hsaco": code("gfx90a:xnack-"),
            },
        )
    ),
)
write(
    "empty_file", under(ROC, tensile("gfx90a"), tensile("gfx942"), {"TensileLibrary_Type_HH_gfx942.co": b""})
)
write(
    "lfs_pointer.whl",
    wheel(
        "lfs_pointer",
        under("demo/hsa/gfx942", {"add.co": code("gfx942"), "gemm.co": lfs_pointer(code("gfx942"))}),
    ),
)
write(
    "uneven.whl",
    wheel(
        "uneven",
        under(
            "demo",
            {
                "hsa/gfx942/__init__.py": b"",
                "hsa/gfx942/add.co": code("gfx942"),
                "hsa/gfx942/mm_gfx9_f16.co": code("gfx942"),
                "hsa/gfx942/int8/mm.co": code("gfx942"),
                "hsa/gfx942/fwd/MI300/f.co": code("gfx942"),
                "hsa/gfx950/add.co": code("gfx950"),
                "hsa/gfx950/fp4/mm.co": code("gfx950"),
                "aot/m1/gemm.hsaco": code("gfx950"),
                "aot/m2/gemm.hsaco": code("gfx950"),
                "scripts/skip_gfx90a.txt": b"",
                "scripts/page.co": b"x = 1\n",
            },
        ),
    ),
)

# kpack
NAME, SEARCH = "lib/libdemo.so", ["../.kpack/demo_@GFXARCH@.kpack"]
one = {NAME: stripped(NAME, SEARCH)}


def archive(gpu, *more):
    return {f".kpack/demo_{gpu}.kpack": kpack(gpu, NAME, *more)}


write("kpack_path", one, {"share/demo_gfx1100.kpack": kpack("gfx1100", NAME)})
write("kpack_tree", one, archive("gfx1100"))
write("host.whl", wheel("host", under("demo", one)))
for gpu in ("gfx942", "gfx1100"):
    write(
        f"device_{gpu}.whl",
        wheel(f"device_{gpu}", under("demo", archive(gpu), under(f"lib/{ROC}/{gpu}", tensile(gpu)))),
    )
write(
    "device_gfx11.whl",
    wheel("device_gfx11", {"demo/lib/aotriton.images/amd-gfx11xx/flash/fwd.aks2": aks2(code("gfx1100"))}),
)
write("elsewhere.whl", wheel("elsewhere", under("demo_libs", archive("gfx1100"))))
write(
    "kpack_shadow.zip",
    zipped(
        {NAME: stripped(NAME, SEARCH, 2)},
        archive("gfx90a", (0, 1)),
        archive("gfx90a:xnack-"),
        archive("gfx90a:xnack+"),
    ),
)

# Several packages
a = wheel("a", {"a/k.hsaco": code("gfx942")})
cpu_only = wheel("cpu_only", {"cpu_only/_ext.so": cpu_library()})
write("a.whl", a)
write("b.whl", wheel("b", {"b/k.hsaco": code("gfx90a")}))
write("cpu_only.whl", cpu_only)
write("libcpu.so", cpu_library())
write("wheelhouse", {"a.whl": a, "cpu_only.whl": cpu_only})

# One host library for each GPU
write("perarch", {f"libk_{gpu}.so": host(gpu) for gpu in ("gfx90a", "gfx1100")})
write("perarch_dirs.zip", zipped({f"{gpu}/libk.so": host(gpu) for gpu in ("gfx90a", "gfx1100")}))
write(
    "perarch_families.zip",
    zipped(
        *(
            under(f"rocm/{family}/lib", {"libk.so": host(gpu)}, under(ROC, tensile(gpu)))
            for family, gpu in (("gfx10", "gfx1030"), ("gfx11", "gfx1100"))
        )
    ),
)
write(
    "perarch_gaps.zip",
    zipped(
        {
            "libk_gfx90a.so": host("gfx90a"),
            "libk_gfx942.so": host("gfx942"),
            "libk_gfx1100.so": host("gfx1100", "gfx90a"),
            "libcore.so": host("gfx90a gfx1100"),
        }
    ),
)

# HSA_OVERRIDE_GFX_VERSION
write(
    "override",
    {f"lib{gpu[3:]}.so": host(gpu) for gpu in ("gfx1030", "gfx1100", "gfx90a")},
    {"libsplit.so": host("gfx1030", "gfx1032"), "libsome.so": host("gfx1030", "gfx1030 gfx1032")},
)
