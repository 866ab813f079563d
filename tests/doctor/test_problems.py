"""The causes other than code that lacks the GPU, and the advice for each."""

import os
import shlex

import pytest

from softgpu.reading import machine
from tests import build
from tests.doctor.binaries import binary
from tests.support import fixture

RX_7900 = ("--device", "gfx1100")
HIP, ROCRAND = "libamdhip64.so.7", "librocrand.so.1"
GOOD, STALE = binary(gpu="gfx1100"), binary(gpu="gfx1030")
OVERRIDE = "HSA_OVERRIDE_GFX_VERSION"


def test_an_absent_library_is_a_no_only_where_it_must_be_here(pc):
    pc.install("app", "1", {"k.so": binary(HIP, "libunrelated.so.9", gpu="gfx1100")})
    pc.plug_in(110000)
    assert pc.problems(*RX_7900) == (0, {"library-missing": False})
    assert pc.problems() == (1, {"library-missing": True})
    assert "libunrelated" not in pc.run().out
    pc.install_rocm("7.0", {})
    assert pc.problems(*RX_7900) == (1, {"library-missing": True})


def test_a_wheel_may_need_the_rocm_of_this_machine(pc):
    pc.write({"app.whl": build.zip_file({"k.so": binary(HIP, gpu="gfx1100")})})
    pc.plug_in(110000)
    assert pc.problems(pc.root / "app.whl") == (1, {"library-missing": True})
    pc.install_rocm("7.0", {f"lib/{HIP}": binary(soname=HIP)})
    assert pc.problems(pc.root / "app.whl") == (0, {"library-missing": False})


def test_a_library_that_is_excluded_is_not_absent(pc):
    pc.install("app", "1", {"k.so": binary("librccl.so.1", gpu="gfx1100"), "libs/librccl.so.1": STALE})
    pc.plug_in(110000)
    assert pc.problems("--exclude", "*/librccl*") == (0, {})


def test_a_program_for_another_major_version(pc):
    pc.install_rocm("7.0", {f"lib/{HIP}": binary(soname=HIP)})
    pc.write({"run": binary("libamdhip64.so.6", gpu="gfx1100", is_program=True)})
    pc.plug_in(110000)
    status, gpu = pc.diagnose(pc.root / "run")
    (problem,) = gpu["problems"]
    assert (status, problem["code"], problem["files"]) == (1, "library-version", [str(pc.root / "run")])
    assert f"it needs libamdhip64.so.6, and there is only {HIP}" in problem["message"]


def test_rocm_off_the_loaders_path_stops_a_program_and_the_advice_cures_it(pc):
    pc.install_rocm("7.0", {f"lib/{HIP}": binary(soname=HIP)})
    (pc.root / "etc/ld.so.conf").unlink()
    pc.write({"run": binary(HIP, gpu="gfx1100", is_program=True)})
    pc.install("app", "1", {"k.so": binary(HIP, gpu="gfx1100")})
    pc.plug_in(110000)
    assert pc.problems() == (0, {"library-off-path": False})
    assert pc.problems(pc.root / "run") == (1, {"library-off-path": True})
    assert pc.last_line(pc.root / "run") == f"export LD_LIBRARY_PATH={pc.rocm}/lib:$LD_LIBRARY_PATH"
    os.environ["LD_LIBRARY_PATH"] = str(pc.rocm / "lib")
    assert pc.problems(pc.root / "run") == (0, {})


@pytest.mark.parametrize(
    ("imported", "problems"),
    [("hipMalloc", {}), ("hipNewer", {"function-missing": True}), ("hipquant_own", {}), ("hiprtcOld", {})],
)
def test_a_function_that_the_library_lacks(pc, imported, problems):
    files = {
        f"lib/{HIP}": binary(soname=HIP, exports=["hipMalloc", "hiprtcOld"]),
        "lib/libhiprtc.so.7": binary(soname="libhiprtc.so.7"),
    }
    pc.install_rocm("7.0", files)
    pc.install("app", "1", {"k.so": binary(HIP, "libhiprtc.so.7", gpu="gfx1100", imports=[imported])})
    assert pc.problems(*RX_7900)[1] == problems


@pytest.mark.parametrize(
    ("version", "files", "words"),
    [
        ("2.9.0", {"lib/libtorch_cuda.so": binary(is_cuda=True)}, "NVIDIA's GPUs"),
        ("2.9.0+cu128", {}, "NVIDIA's GPUs"),
        ("2.9.0", {"lib/libtorch_cpu.so": binary()}, "the CPU"),
    ],
)
def test_other_amd_code_does_not_hide_the_wrong_pytorch(pc, version, files, words):
    pc.install("torch", version, files)
    pc.install("torchvision", "1", {"__init__.py": ""})
    pc.install("kernels", "1", {"k.so": GOOD})
    status, gpu = pc.diagnose(*RX_7900)
    assert (status, gpu["verdict"], words in gpu["problems"][0]["message"]) == (1, "native", True)
    assert pc.last_line(*RX_7900).endswith('"torch[device-gfx1100]" "torchvision[device-gfx1100]"')


def test_a_framework_that_hides_the_environments_own_is_pointed_out(pc):
    pc.write({"pyvenv.cfg": "version = 3.12.3\ninclude-system-site-packages = true\n"}, pc.venv)
    pc.install("torch", "2.9", {"__init__.py": "", "k.so": GOOD})
    pc.install("torch", "2.4", {"__init__.py": "", "k.so": STALE}, pc.root / "elsewhere")
    assert pc.problems(*RX_7900) == (0, {})
    os.environ["PYTHONPATH"] = str(pc.root / "elsewhere")
    assert pc.problems(*RX_7900) == (1, {"package-hidden": False})


def test_a_cpu_framework_beside_one_for_rocm_is_a_remark(pc):
    pc.install("onnxruntime", "1.20", {"capi.so": binary()})
    pc.install("torch", "2.9", {"k.so": GOOD})
    assert pc.problems(*RX_7900) == (0, {"wrong-build": False})


def test_a_frameworks_plug_in_makes_it_a_rocm_build(pc):
    pc.install("jaxlib", "0.12", {"xla.so": binary()})
    pc.install("jax-rocm7-pjrt", "0.12", {"plugin.so": GOOD})
    assert pc.problems(*RX_7900) == (0, {})


def test_no_package_is_invented_for_a_gpu_that_has_none(pc):
    pc.install("torch", "2.9", {"k.so": GOOD})
    assert pc.last_line("--device", "gfx803").endswith(
        "PYTORCH_ROCM_ARCH=gfx803 pip install --no-build-isolation ."
    )


@pytest.mark.parametrize(
    ("module", "start"), [("pip", "{} -m pip install "), ("other", "uv pip install -p {} ")]
)
def test_a_command_installs_into_the_environment_that_was_read(pc, module, start):
    pc.write({"bin/python": binary(is_program=True)}, pc.venv)
    pc.install(module, "1", {"__init__.py": ""})
    pc.install("torch", "2.9", {"k.so": STALE})
    assert pc.last_line(*RX_7900).startswith(start.format(pc.venv / "bin/python"))


def test_a_name_from_an_input_cannot_steer_a_command(pc):
    extra = 'Requires-Dist: wheel-gfx1100; extra == "device-gfx1100"\n'
    pc.install("app", '1";reboot;"', {"k.so": STALE}, metadata=extra)
    pc.install("stack", "1", {"a b;reboot.so": binary(HIP, executable_stack=True)})
    lines = [line.strip() for line in pc.run(*RX_7900).out.splitlines() if line.startswith("    ")]
    assert [shlex.split(line) for line in lines] == [
        ["patchelf", "--clear-execstack", str(pc.site / "stack/a b;reboot.so")]
    ]


def test_a_device_wheel_is_not_blamed_for_another_packages_lack(pc):
    pc.install("app", "1", {"k.so": GOOD}, metadata='Requires-Dist: app-gfx11; extra == "device-gfx1100"\n')
    pc.install(
        "jax", "1", {"k.so": GOOD}, metadata='Requires-Dist: rocm[device-gfx1100]; extra == "device-gfx1100"'
    )
    pc.install("other", "1", {"k.so": STALE})
    assert pc.problems(*RX_7900) == (1, {"device-wheel-missing": False})
    assert pc.last_line(*RX_7900) == "--offload-arch=gfx1100" and "jax[" not in pc.run(*RX_7900).out


def test_loose_code_is_named_by_its_files(pc):
    pc.install("app", "1", {f"{name}.hsaco": fixture("v6_gfx1201.hsaco") for name in "xyz"})
    assert "Without code for it: app/x.hsaco, app/y.hsaco and 1 more" in pc.run(*RX_7900).out


def test_an_absent_device_wheel_is_a_remark_while_no_code_is_lacking(pc):
    pc.install(
        "app", "1", {"k.so": GOOD}, metadata='Requires-Dist: app-gfx11==1; extra == "device-gfx1100"\n'
    )
    assert pc.problems(*RX_7900) == (0, {"device-wheel-missing": False})
    pc.install("app_gfx11", "1", {"packs": ""})
    assert pc.problems(*RX_7900) == (0, {})


@pytest.mark.parametrize(("glibc", "problems"), [("2.36", {}), ("2.41", {"executable-stack": True})])
def test_an_executable_stack_fails_from_glibc_2_41(pc, glibc, problems):
    pc.write(
        {"usr/lib/x86_64-linux-gnu/libc.so.6": f"GNU C Library (GNU libc) stable release version {glibc}.\n"}
    )
    pc.install_rocm("7.0", {f"lib/{HIP}": binary(soname=HIP, executable_stack=True)})
    pc.install("app", "1", {"k.so": binary(HIP, gpu="gfx1100")})
    pc.write({"run": binary(HIP, gpu="gfx1100", is_program=True)})
    pc.plug_in(110000)
    assert (pc.problems()[1], pc.problems(pc.root / "run")[1]) == (problems, {})


def test_no_permission_for_the_driver(pc, monkeypatch):
    pc.install("app", "1", {"k.so": GOOD})
    pc.plug_in(110000)
    # Root may open any file, so the refusal is imitated.
    monkeypatch.setattr(machine.os, "access", lambda path, mode: not str(path).endswith("dev/kfd"))
    assert pc.problems() == (1, {"device-permission": True})
    assert pc.last_line() == "sudo usermod -aG render,video $USER"


def test_a_container_without_the_driver(pc):
    pc.install("app", "1", {"k.so": GOOD})
    pc.plug_in(110000)
    (pc.root / "dev/kfd").unlink()
    assert pc.problems() == (1, {"device-absent": True})


def test_a_memory_fault_points_to_symbols_and_adds_to_this_machine(pc):
    pc.install("app", "1", {"k.so": GOOD})
    pc.plug_in(110000)
    pc.write(
        {"log": "Memory access fault by GPU node-1 (Agent handle: 0x5) on address 0x7f00. Reason: Unknown.\n"}
    )
    assert pc.problems("--log", pc.root / "log") == (0, {"memory-fault": False})
    assert pc.last_line("--log", pc.root / "log") == "softgpu-ksy symbols FILE --address OFFSET"


def test_several_logs_add_up(pc):
    pc.install("app", "1", {"k.so": GOOD})
    pc.write({"a": "gcnArchName: gfx1100\n", "b": "gcnArchName: gfx1201\n"})
    document = pc.run("--log", pc.root / "a", "--log", pc.root / "b", "--format=json").json
    assert [gpu["device"] for gpu in document["gpus"]] == ["gfx1100", "gfx1201"]


def test_an_integrated_gpu_without_code_is_hidden_and_the_advice_cures_it(pc):
    pc.install("app", "1", {"k.so": GOOD})
    pc.plug_in(100306, 110000, 110000)
    text = pc.run().out
    assert text.endswith("export HIP_VISIBLE_DEVICES=1,2\n") and "--offload-arch" not in text
    os.environ["HIP_VISIBLE_DEVICES"] = "1,2"
    assert pc.run().status == 0


@pytest.mark.parametrize(
    ("other", "commands"),
    [
        (100300, ["--offload-arch=gfx1032", f"export {OVERRIDE}=10.3.0", "export HIP_VISIBLE_DEVICES=1"]),
        (110003, ["export HIP_VISIBLE_DEVICES=0", "--offload-arch=gfx1032", f"export {OVERRIDE}=10.3.0"]),
        (120001, ["--offload-arch=gfx1032", "--offload-arch=gfx1201"]),
    ],
    ids=["a twin", "an integrated GPU", "another card"],
)
def test_no_override_is_advised_that_would_harm_the_other_gpu(pc, other, commands):
    pc.install("app", "1", {"k.so": STALE})
    pc.plug_in(100302, other)
    assert [line.strip() for line in pc.run().out.splitlines() if line.startswith("    ")] == commands


def test_a_list_of_gpus_is_printed_once_and_no_jargon_at_all(pc):
    for name in "abc":
        pc.install(name, "1", {"k.so": STALE, "l.so": STALE})
    text = pc.run("--device", "gfx1100,gfx1201").out
    assert text.count("gfx1030") == 1
    assert [word for word in ("image", "bundle", "Tensile") if word in text] == []


def test_a_yes_says_what_was_checked_and_what_to_try_next(pc):
    pc.install("a", "1", {"k.so": GOOD})
    pc.install("b", "2", {"k.so": GOOD})
    text = pc.run("--device", "RX 7900 XTX").out
    assert "Both packages have code for your Radeon RX 7900 XTX (gfx1100)." in text
    assert "Checked, without running anything: a 1, b 2" in text and "AMD_LOG_LEVEL=1" in text


def test_an_extension_for_rocm_fails_beside_the_wrong_or_a_broken_pytorch(pc):
    pc.install("vllm", "1", {"_C.so": binary("libtorch_hip.so", gpu="gfx1100")})
    assert pc.problems(*RX_7900) == (0, {})
    pc.install("torch", "2.9", {"lib/libtorch_cuda.so": binary(is_cuda=True)})
    assert pc.problems(*RX_7900) == (1, {"wrong-build": True})
    pc.install("torch", "2.9", {"lib/libtorch_cuda.so": b"", "lib/libc10_hip.so": GOOD})
    assert pc.problems(*RX_7900) == (1, {"library-missing": True})


def test_a_library_that_only_another_package_has_is_a_remark(pc):
    pc.install("torch", "2.9", {f"lib/{ROCRAND}": GOOD})
    pc.install("cupy", "14", {"k.so": binary(ROCRAND, gpu="gfx1100")})
    assert pc.problems(*RX_7900) == (0, {"library-off-path": False})


def test_a_library_beside_a_program_without_a_run_path(pc):
    pc.write({"app/run": binary(ROCRAND, gpu="gfx1100", is_program=True), f"app/{ROCRAND}": GOOD})
    pc.plug_in(110000)
    assert pc.problems(pc.root / "app/run") == (1, {"library-off-path": True})
    assert pc.problems(pc.root / "app") == (0, {"library-off-path": False})


def test_an_empty_file_stops_the_loader_before_a_sound_copy(pc):
    pc.install_rocm("7.0", {f"lib/{ROCRAND}": GOOD})
    pc.write(
        {"app/run": binary(ROCRAND, gpu="gfx1100", runpath="$ORIGIN", is_program=True), f"app/{ROCRAND}": ""}
    )
    result = pc.run(pc.root / "app/run", *RX_7900)
    assert (result.status, f"Reinstall rocRAND: {ROCRAND} is damaged" in result.out) == (3, True)


def test_a_wrapper_script_is_explained(pc):
    pc.write({"ollama": "#!/bin/sh\nexec /opt/ollama\n"})
    result = pc.run(pc.root / "ollama", *RX_7900)
    assert (result.status, "is a script; name the program" in result.err) == (2, True)


def test_a_log_from_this_machine_switches_none_of_its_checks_off(pc):
    pc.install("app", "1", {"k.so": STALE})
    pc.plug_in(120001)
    pc.write({"own": "gcnArchName: gfx1030\n"})
    assert pc.problems("--log", pc.root / "own") == (0, {})
    os.environ[OVERRIDE] = "10.3.0"
    assert pc.problems("--log", pc.root / "own") == (1, {"override": True})


def test_a_card_that_is_hidden_is_advised_before_a_build_for_the_integrated_gpu(pc):
    pc.install("torch", "2.9", {"k.so": GOOD})
    pc.plug_in(110000, 100306)
    os.environ["HIP_VISIBLE_DEVICES"] = "1"
    assert pc.last_line() == "export HIP_VISIBLE_DEVICES=0"


def test_the_right_build_is_installed_once_for_a_card_beside_an_integrated_gpu(pc):
    pc.install("torch", "2.9+cu128", {})
    pc.plug_in(110000, 100306)
    assert pc.run().out.count("pip install --") == 1


def test_a_program_that_does_not_exist(pc):
    assert pc.last_line("./llama-cli", *RX_7900) == "There is no ./llama-cli, here or on PATH. Give its path."


def test_a_log_that_states_the_cause_makes_it_a_no(pc):
    pc.install("app", "1", {"k.so": binary(HIP, gpu="gfx1100")})
    pc.write({"log": f"ImportError: {HIP}: cannot open shared object file: No such file or directory\n"})
    words = (*RX_7900, "--log", pc.root / "log")
    assert pc.problems(*words) == (1, {"library-missing": True})
    pc.install_rocm("7.0", {f"lib/{HIP}": binary(soname=HIP)})
    (pc.root / "etc/ld.so.conf").unlink()
    assert pc.problems(*words) == (1, {"library-off-path": True})
    pc.write({"log": "Unable to open /dev/kfd read-write: Permission denied\n"})
    assert pc.problems(*words) == (1, {"device-permission": True})
