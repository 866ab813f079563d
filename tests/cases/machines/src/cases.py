# Run by build.py. A name that ends in _ok is a look-alike whose answer must not change.

# A stale override that claims another generation.
write("stale", package("torch", "2.8.0", {"torch/k.so": lib("gfx1030,gfx1100,gfx1201")}))
rx9070 = machine("gfx1201", 120001)
case("override_other_generation", "doctor stale", [1], root=rx9070, env={"HSA_OVERRIDE_GFX_VERSION": "11.0.0"})
case("override_own_ok", "doctor stale", [0], root=rx9070, env={"HSA_OVERRIDE_GFX_VERSION": "12.0.1"})

# HSA_XNACK.
write("xnack/off", package("ext", "1", {"ext/k.so": lib("gfx90a:xnack-")}))
write("xnack/on", package("ext", "1", {"ext/k.so": lib("gfx90a:xnack+")}))
mi210 = machine("gfx90a", 90010)
case("xnack_set_on", "doctor xnack/off", [1], root=mi210, env={"HSA_XNACK": "1"})
case("xnack_set_off", "doctor xnack/on", [1], root=mi210, env={"HSA_XNACK": "0"})
case("xnack_agrees_ok", "doctor xnack/off", [0], root=mi210, env={"HSA_XNACK": "0"})

# A GPU that is already hidden.
desktop = machine("gfx1100_gfx1036", 110000, 100306)
write("only1100", package("torch", "2.8.0", {"torch/k.so": lib("gfx1100")}))
for variable in ("HIP_VISIBLE_DEVICES", "ROCR_VISIBLE_DEVICES", "CUDA_VISIBLE_DEVICES"):
    case(f"hidden_by_{variable.lower()}", "doctor only1100", [0], root=desktop, env={variable: "0"})
case("not_hidden_ok", "doctor only1100", [1], root=desktop, mentions=["HIP_VISIBLE_DEVICES=0"])
case("all_hidden", "doctor only1100", [1], root=machine("gfx1100", 110000), env={"ROCR_VISIBLE_DEVICES": "1"})

# The number in HSA_OVERRIDE_GFX_VERSION_<n> counts only the nodes that the process can open.
write("only1030", package("torch", "2.8.0", {"torch/k.so": lib("gfx1030")}))
boxed = machine("container", None, 100301)
case("node_renumbered", "doctor only1030", [0], root=boxed, env={"HSA_OVERRIDE_GFX_VERSION_1": "10.3.0"})
case("node_of_sysfs", "doctor only1030", [1], root=boxed, env={"HSA_OVERRIDE_GFX_VERSION_2": "10.3.0"})

# Which librocblas the dynamic linker takes. `ldd` confirms each.
write("ld/rocm", under("lib", rocblas("gfx1100")) | {".info/version": "6.4.1\n"})
write("ld/rocm-new", under("lib", rocblas("gfx1151")) | {".info/version": "6.4.4\n"})
cupy = package("cupy", "14", {"cupy/blas.so": lib("gfx1151", None, ("librocblas.so.4",), "$ORIGIN/../../../../../rocm/lib")})
torch = under("torch/lib", rocblas("gfx1151") | {"libtorch_hip.so": lib("gfx1151", None, ("librocblas.so.4",), "$ORIGIN")})
write(f"ld/alone/{SITE}", cupy)
write(f"ld/with_torch/{SITE}", cupy | package("torch", "2.8.0", torch))
ask = "doctor --device gfx1151"
case("system_rocblas_ok", ask, [1], env={"VIRTUAL_ENV": "ld/alone", "ROCM_PATH": "ld/rocm"})
case("another_packages_copy", ask, [1], env={"VIRTUAL_ENV": "ld/with_torch", "ROCM_PATH": "ld/rocm"})
case("runpath_to_other_rocm", ask, [1], env={"VIRTUAL_ENV": "ld/alone", "ROCM_PATH": "ld/rocm-new"})
case("needed_library_not_read", ask, [1], env={"VIRTUAL_ENV": "ld/alone"})
case("needed_library_not_named", f"doctor ld/alone/{SITE}/cupy/blas.so --device gfx1151", [1], mentions=["librocblas"])

# rocBLAS opened by name, as TensorFlow does. The log shows that it was loaded.
write(f"dl/venv/{SITE}", package("tensorflow_rocm", "2.19", {"tensorflow/k.so": lib("gfx1151", None, ("libamdhip64.so.6",))}))
write("dl", {"rocblas.log": "rocBLAS error: Cannot read /opt/rocm/lib/rocblas/library/TensileLibrary.dat: Illegal seek for GPU arch : gfx1151\n"})
case("log_blames_rocblas", "doctor --log dl/rocblas.log", [1], env={"VIRTUAL_ENV": "dl/venv", "ROCM_PATH": "ld/rocm"})

# Python's search order.
new, old = (package("torch", v, {"torch/k.so": lib(g)}) for v, g in (("2.9.0", "gfx1151"), ("2.4.0", "gfx1100")))
write("py/conda", under(SITE, new) | {"conda-meta/history": ""})
write(f"py/home/.local/{SITE}", old)
case("conda_user_site", ask, [1], env={"CONDA_PREFIX": "py/conda", "HOME": "$PWD/py/home"})
case("conda_no_user_site_ok", ask, [0], env={"CONDA_PREFIX": "py/conda", "HOME": "$PWD/py/home", "PYTHONNOUSERSITE": "1"})
write(f"py/base/{SITE}", old)
write("py/venv", under(SITE, new) | {"pyvenv.cfg": "home = py/base/bin\ninclude-system-site-packages = true\nversion = 3.12.3\n"})
case("venv_shadows_system", ask, [0], env={"VIRTUAL_ENV": "py/venv"})
write("py/upgraded", under(SITE, new) | under("lib/python3.10/site-packages", old) | {"pyvenv.cfg": "home = /usr/bin\ninclude-system-site-packages = false\nversion = 3.12.3\n"})
case("venv_of_older_python", ask, [0], env={"VIRTUAL_ENV": "py/upgraded"})

# The runtime's version.
API = "".join(f"void {name}(void) {{}}" for name in "__hipRegisterFatBinary __hipUnregisterFatBinary __hipRegisterFunction __hipPopCallConfiguration hipLaunchKernel".split())
hip = {"libamdhip64.so.7": lib("", "libamdhip64.so.7", text=API)}
user = package("torch", "2.9.0+rocmsdk20251116", {"torch/k.so": lib("gfx1151", None, ("libamdhip64.so.7",))})
write("version/dev0", user | package("rocm_sdk_core", "0.1.dev0", under("_rocm_sdk_core/lib", hip)))
case("rocm_sdk_core_dev0", "doctor version/dev0 --device gfx1151", [0], absent=["Upgrade ROCm"])
hip = {"libamdhip64.so": lib("", "libamdhip64.so.6", text=API)}
older = package("torch", "2.5.1+rocm6.1", under("torch/lib", hip)) | package("ext", "1", {"ext/k.so": lib("gfx1100", None, ("libamdhip64.so.6",))})
write("version/torch", older)
write("version/triton", older | package("pytorch_triton_rocm", "3.1.0", under("triton/backends/amd/lib", hip)))
case("too_old_ok", "doctor version/torch --device gfx1100", [1])
case("too_old_beside_triton", "doctor version/triton --device gfx1100", [1])

# TheRock's deb and rpm packages: /opt/rocm/core-X.Y, side by side, and links to the one in use.
for name in ("one", "two"):
    write(f"therock/{name}/core-7.13", under("lib", rocblas("gfx1151")) | {".info/version": "7.13.0\n"})
    os.symlink("core-7.13", HERE / f"therock/{name}/core")
    os.symlink("core-7.13/lib", HERE / f"therock/{name}/lib")
write("therock/two/core-7.11", under("lib", rocblas("gfx1100")) | {".info/version": "7.11.0\n"})
write("therock/one/core-7.13", {"bin/rocblas-bench": lib("gfx1100")})
write(f"therock/venv/{SITE}", package("ext", "1", {"ext/k.so": lib("gfx1151", None, ("librocblas.so.4",))}))
case("therock_version", ask, [0], env={"VIRTUAL_ENV": "therock/venv", "ROCM_PATH": "therock/one"}, mentions=['"7.13"'])
case("therock_side_by_side", ask, [0], env={"VIRTUAL_ENV": "therock/venv", "ROCM_PATH": "therock/two"})
case("therock_named", "doctor therock/venv therock/one --device gfx1151", [0])
case("therock_named_core_ok", "doctor therock/venv therock/one/core-7.13 --device gfx1151", [0])


# A container image with ROCm in /opt.
def tar(items):
    out = io.BytesIO()
    with tarfile.open(fileobj=out, mode="w") as archive:
        for name, data in items.items():
            info = tarfile.TarInfo(name)
            data = data.encode() if isinstance(data, str) else data
            info.size = len(data)
            archive.addfile(info, io.BytesIO(data))
    return out.getvalue()


def image(items):
    layer = tar(items)
    name = "blobs/sha256/" + hashlib.sha256(layer).hexdigest()
    manifest = json.dumps([{"Config": "config", "RepoTags": ["app:1"], "Layers": [name]}])
    return gzip.compress(tar({name: layer, "manifest.json": manifest}), mtime=0)


write("links", {
    "rocm.tar.gz": image(
        under("opt/rocm-6.4.4", under("lib", rocblas("gfx1151")) | {".info/version": "6.4.4\n", "lib/librccl.so.1": lib("gfx1100", "librccl.so.1"), "bin/rocblas-bench": lib("gfx1100")})
        | under(f"usr/local/{SITE}", package("ext", "1", {"ext/k.so": lib("gfx1151", None, ("librocblas.so.4",))}))
    ),
})
case("rocm_in_image", "doctor links/rocm.tar.gz --device gfx1151", [0], mentions=['"6.4"'])

# gfx1250-strict is the code of gfx1250 revision 0. LLVM 22 cannot build it, so the machine in e_flags is patched.
strict = bytearray(code("gfx1250"))
strict[48] = 0xEB
write("strict", {"strict.hsaco": bytes(strict), "plain.hsaco": code("gfx1250")})
opted = {"root": machine("gfx1250_a0", 120500, capability=0), "env": {"HSA_DISABLE_GFX12_STRICT": "0"}}
case("strict_on_a0", "doctor strict/strict.hsaco", [0], **opted)
case("plain_on_strict_agent", "doctor strict/plain.hsaco", [1], **opted)

# PyTorch has no way around hipBLASLt on the GPUs for which it prefers it.
for name, served in (("lacking", "gfx942"), ("sound", "gfx1201")):
    files = {"libhipblaslt.so": lib("", "libhipblaslt.so.0"), "libtorch_hip.so": lib("gfx1030,gfx1201", None, ("libhipblaslt.so.0",), "$ORIGIN")}
    write(f"lt/{name}", package("torch", "2.8.0", under("torch/lib", files | under("hipblaslt/library", tensile(served)))))
write("lt", {"rocblaslt.log": 'rocblaslt error: Cannot read "TensileLibrary_lazy_gfx1201.dat": No such file or directory\n'})
case("hipblaslt_preferred", "doctor lt/lacking --device gfx1201", [1])
case("hipblaslt_there_ok", "doctor lt/sound --device gfx1201", [0])
case("hipblaslt_not_preferred_ok", "doctor lt/lacking --device gfx1030", [0])

# Messages that name the GPU.
write("logs", {
    "kpack.log": "Could not load device type specific kpack object for ISA amdgcn-amd-amdhsa--gfx1036, err: 5, host binary: k.so\n",
    "torch.txt": "_CudaDeviceProperties(name='AMD Radeon Graphics', major=11, minor=5, gcnArchName='gfx1151', total_memory=1MB)\n",
})
for log in ("logs/kpack.log", "logs/torch.txt", "lt/rocblaslt.log"):
    case(f"log_{Path(log).stem}", f"doctor only1100 --log {log}", [1], verdict="missing")
