"""Which process `doctor` judges: its environment or program, its libraries and its plug-ins."""

import os
import shutil

import pytest

import softgpu
from softgpu.analysis.doctor import loader
from tests import build
from tests.doctor.binaries import CASES, binary

RX_7900 = ("--device", "gfx1100")
HIP, ROCRAND = "libamdhip64.so.7", "librocrand.so.1"
GOOD, STALE = binary(gpu="gfx1100"), binary(gpu="gfx1030")


def at_fault(gpu):
    return [
        os.path.basename(gap["location"]["file"]) for package in gpu["packages"] for gap in package["gaps"]
    ]


def test_a_program_fails_with_the_library_on_its_run_path(pc):
    program = binary("libkernels.so", gpu="gfx1100", runpath="/app/lib", is_program=True)
    pc.write({"app/run": program, "app/lib/libkernels.so": STALE, "app/lib/libunused.so": STALE})
    status, gpu = pc.diagnose(pc.root / "app/run", *RX_7900)
    assert (status, at_fault(gpu)) == (1, ["libkernels.so"])


def test_ld_library_path_is_taken_as_it_is_and_comes_before_the_run_path(pc):
    program = binary("libkernels.so", runpath="$ORIGIN/../lib", is_program=True)
    pc.write({"app/bin/run": program, "app/lib/libkernels.so": STALE, "new/libkernels.so": GOOD})
    os.environ["LD_LIBRARY_PATH"] = str(pc.root / "new")
    assert pc.run(pc.root / "app/bin/run", *RX_7900).status == 0


def test_an_absolute_link_stays_below_the_root(pc):
    pc.write({"run": binary("libk.so", gpu="gfx1100", is_program=True), "usr/lib/x": "", "store/k.so": STALE})
    (pc.root / "usr/lib/libk.so").symlink_to("/store/k.so")
    assert at_fault(pc.diagnose(pc.root / "run", *RX_7900)[1]) == ["k.so"]


def test_a_path_inside_an_archive_is_never_opened(pc):
    pc.write({"lib/libkernels.so": STALE, "usr/lib/libkernels.so": STALE})
    os.environ["LD_LIBRARY_PATH"] = str(pc.root / "lib")
    needs = ("libkernels.so", str(pc.root / "lib/libkernels.so"), "/lib/libkernels.so")
    packed = binary(*needs, gpu="gfx1100", runpath=f"/lib:{pc.root}/lib:$ORIGIN/../lib:$ORIGIN/lib")
    pc.write({"app.zip": build.zip_file({"libapp.so": packed}), "libapp.so": packed})
    assert [pc.run(pc.root / name, *RX_7900).status for name in ("app.zip", "libapp.so")] == [0, 1]


@pytest.fixture
def ollama(pc):
    files = {
        "bin/ollama": binary(is_program=True),
        "lib/ollama/libggml-base.so": binary(),
        "lib/ollama/cuda_v13/libggml-cuda.so": binary("libggml-base.so", is_cuda=True),
        "lib/other/libunrelated.so": STALE,
    }
    pc.write(files, pc.root / "usr/local")
    (pc.root / "usr/local/bin/ollama").chmod(0o755)
    return pc.root / "usr/local/lib/ollama"


@pytest.mark.parametrize(("gpu", "status"), [("gfx1100", 0), ("gfx1030", 1)])
def test_a_program_on_the_path_gets_its_plug_ins_and_their_libraries(pc, ollama, gpu, status):
    plug_in = binary("libggml-base.so", ROCRAND, gpu="gfx1100", runpath="$ORIGIN")
    files = {"libggml-hip.so": plug_in, ROCRAND: binary(gpu=gpu), "librccl.so.1": STALE}
    pc.write(files, ollama / "rocm")
    assert pc.problems("ollama", *RX_7900) == (status, {})
    assert "bin/ollama (on PATH)" in pc.run("ollama", *RX_7900).out


def test_a_plug_in_finds_rocm_in_a_subfolder_as_the_program_arranges(pc, ollama):
    files = {
        "libggml-hip.so": binary(HIP, gpu="gfx1100"),
        f"rocm/{HIP}": binary("libamd_comgr.so.3", soname=HIP),
        "rocm/libamd_comgr.so.3": binary(),
    }
    pc.write(files, ollama)
    pc.plug_in(110000)
    assert pc.problems("ollama") == (0, {})
    shutil.rmtree(ollama / "rocm")
    assert pc.problems("ollama") == (1, {"library-missing": True})
    assert pc.last_line("ollama") == "curl -fsSL https://ollama.com/install.sh | sh"


def test_a_program_without_its_plug_in_for_rocm_is_the_wrong_build(pc, ollama):
    assert pc.problems("ollama", *RX_7900) == (1, {"wrong-build": True})
    assert pc.last_line("ollama", *RX_7900) == "curl -fsSL https://ollama.com/install.sh | sh"


def test_a_program_with_device_code_gets_no_plug_ins(pc):
    pc.write({"app/run": binary(gpu="gfx1100", is_program=True), "app/libother.so": STALE})
    assert pc.run(pc.root / "app/run", *RX_7900).status == 0


@pytest.mark.parametrize(("needs", "status"), [(["libc10.so"], 0), ([], 1)], ids=["extension", "by itself"])
def test_an_extension_of_pytorch_gets_the_libraries_that_pytorch_has_loaded(pc, needs, status):
    pc.install_rocm("7.0", {f"lib/{ROCRAND}": binary(soname=ROCRAND, gpu="gfx1030")})
    files = {
        "lib/libc10.so": binary(),
        "lib/libtorch_hip.so": binary("librocrand.so", gpu="gfx1100", rpath="$ORIGIN"),
        "lib/librocrand.so": binary(soname=ROCRAND, gpu="gfx1100"),
    }
    pc.install("torch", "2.9", files)
    pc.install("ops", "1", {"_C.so": binary(ROCRAND, *needs, gpu="gfx1100")})
    assert pc.run(*RX_7900).status == status


def test_a_packages_own_library_stands_in_before_the_installations(pc):
    pc.install_rocm("7.0", {f"lib/{ROCRAND}": STALE})
    (pc.root / "etc/ld.so.conf").unlink()
    pc.install("app", "1", {"ext.so": binary(ROCRAND, gpu="gfx1100"), f"libs/{ROCRAND}.0": GOOD})
    assert pc.run(*RX_7900).status == 0
    pc.install("other", "1", {"ext.so": binary(ROCRAND, gpu="gfx1100")})
    assert pc.run(*RX_7900).status == 1


@pytest.mark.parametrize("name", ["venv", "venv/bin/python"])
def test_a_named_environment_is_read_with_rocm(pc, name):
    del os.environ["VIRTUAL_ENV"]
    pc.write({"bin/python": binary(is_program=True)}, pc.venv)
    pc.install("app", "1", {"ext.so": binary(ROCRAND, gpu="gfx1100")})
    pc.install_rocm("7.0", {f"lib/{ROCRAND}": STALE})
    assert at_fault(pc.diagnose(pc.root / name, *RX_7900)[1]) == [ROCRAND]


def test_with_no_input_the_first_environment_with_gpu_code_is_taken(pc, monkeypatch):
    del os.environ["VIRTUAL_ENV"]
    shutil.copytree(pc.venv, pc.root / ".venv")
    pc.install("app", "1", {"ext.so": STALE})
    monkeypatch.chdir(pc.root)
    (place,) = softgpu.doctor(devices="gfx1100", root=pc.root).places
    assert os.path.samefile(place.path, pc.venv)


@pytest.mark.parametrize("helper", [None, "gfx1100"])
def test_a_helper_program_does_not_hide_its_rocm_library(pc, helper):
    program = binary(HIP, gpu=helper, is_program=True)
    pc.write({"deb/lib/librocfft.so.0": STALE, "deb/lib/rocfft/1.0.32/rocfft_rtc_helper": program})
    assert at_fault(pc.diagnose(pc.root / "deb", *RX_7900)[1]) == ["librocfft.so.0"]


def test_rocm_that_nothing_loads_earns_no_yes(pc):
    pc.install_rocm("7.0", {f"lib/{ROCRAND}": GOOD})
    pc.install("plain", "1", {"ext.so": binary("libc.so.6")})
    status, gpu = pc.diagnose(*RX_7900)
    assert (status, gpu["verdict"]) == (1, "no_device_code")


CORE_DUMP = build.patched(STALE, 16, "<H", 4)[:600]
WHEEL = build.zip_file({"old/k.so": STALE, "old-1.dist-info/METADATA": b"Name: old\nVersion: 1\n"})


@pytest.mark.parametrize(
    ("name", "data"),
    [
        ("old-1-py3-none-any.whl", WHEEL[:-40]),
        ("old-1-py3-none-any.whl", WHEEL),
        ("libk.so.part", STALE[:2000]),
        ("models.7z", b"7z\xbc\xaf\x27\x1c" + bytes(100)),
        ("core.1234", CORE_DUMP),
        ("~orch/lib/libtorch_hip.so", STALE),
        ("app/k.so.bak", STALE),
        ("app/k.cpython-310-x86_64-linux-gnu.so", STALE),
    ],
    ids=[
        "half a wheel",
        "a wheel",
        "half a library",
        "7z",
        "core dump",
        "pip's",
        "backup",
        "another Python's",
    ],
)
def test_what_no_process_loads_has_no_say(pc, name, data):
    pc.install("app", "1", {"k.so": GOOD})
    pc.write({name: data}, pc.site)
    result = pc.run(*RX_7900)
    assert (result.status, result.err) == (0, "")


def test_damage_counts_where_it_is_named_or_is_all_there_is(pc):
    pc.write({"wheels/old.whl": WHEEL[:-40], "libk.so": GOOD})
    assert pc.run(pc.root / "wheels", *RX_7900).status == 3
    assert pc.run(pc.root / "wheels/old.whl", pc.root / "libk.so", *RX_7900).status == 3
    assert pc.run(pc.root / "wheels", pc.root / "libk.so", *RX_7900).status == 0
    assert not softgpu.doctor(WHEEL[:-40], pc.root / "libk.so", devices="gfx1100").complete


@pytest.mark.parametrize(("needs", "status"), [([ROCRAND], 3), ([], 0)])
def test_a_damaged_library_of_rocm_counts_if_it_is_loaded(pc, needs, status):
    pc.install_rocm("7.0", {f"lib/{ROCRAND}": GOOD[:2000]})
    pc.install("app", "1", {"ext.so": binary(*needs, gpu="gfx1100")})
    assert pc.run(*RX_7900).status == status


def test_a_named_package_of_pure_python_is_not_blamed(pc):
    pc.install("torch", "2.9", {"k.so": GOOD})
    pc.install("torchsde", "1", {"__init__.py": ""})
    pc.write(
        {"torchsde-1-py3-none-any.whl": build.zip_file({"torchsde-1.dist-info/METADATA": b"Name: torchsde"})}
    )
    assert pc.run(*pc.site.glob("torch*"), *pc.root.glob("torch*"), *RX_7900).status == 0


@pytest.mark.parametrize(
    ("rocm", "status"), [(None, 0), ("6.4", 1), ("7.0", 0), ("7.2", 0), ("7.14", 1), ("7.20", 1)]
)
def test_the_build_for_the_nearest_release_is_opened(pc, rocm, status):
    pc.install("bnb", "1", {"libb_rocm64.so": STALE, "libb_rocm71.so": GOOD, "libb_rocm714.so": STALE})
    assert pc.run(*RX_7900, *(["--rocm", rocm] if rocm else [])).status == status


def test_each_package_is_held_to_the_hip_that_it_loads(pc):
    """Both have code object V6, which needs ROCm 6.3."""
    pc.install_rocm("7.0", {f"lib/{HIP}": binary(soname=HIP)})
    own = {
        "k.so": binary("libamdhip64.so", rpath="$ORIGIN"),
        "libamdhip64.so": binary(soname="libamdhip64.so.6"),
    }
    pc.install("old", "1+rocm6.1", own)
    pc.install("new", "1", {"k.so": binary(HIP, gpu="gfx1100")})
    assert pc.problems(*RX_7900) == (0, {"two-runtimes": False})
    pc.install("old", "1+rocm6.1", own | {"k.so": binary("libamdhip64.so", rpath="$ORIGIN", gpu="gfx1100")})
    assert pc.problems(*RX_7900)[1]["rocm-too-old"]


def test_a_search_past_the_limit_is_refused(pc, monkeypatch):
    monkeypatch.setattr(loader, "_MOST_LOOKS", 100)
    pc.install("app", "1", {"k.so": binary(*(f"lib{n}.so" for n in range(20)), rpath=":".join("/abcdefgh"))})
    result = pc.run(*RX_7900)
    assert (result.status, "more than 100 looks" in result.err) == (3, True)


@pytest.mark.parametrize("stale", ["6.3.0", "6.4.1"])
def test_installations_that_could_each_stand_in_all_count(pc, stale):
    files = {"usr/bin/app": binary(ROCRAND, runpath="/opt/rocm/lib", is_program=True)}
    for version in ("6.3.0", "6.4.1"):
        files[f"opt/rocm-{version}/.info/version"] = version.encode()
        files[f"opt/rocm-{version}/lib/{ROCRAND}"] = STALE if version == stale else GOOD
    assert not softgpu.doctor(build.zip_file(files), devices="gfx1100").ok


def test_plug_ins_are_found_through_links(pc, ollama):
    pc.write({"disk/libggml-hip.so": GOOD})
    (ollama / "rocm").symlink_to("../../../../disk")
    (ollama / "loop").symlink_to(".")
    (pc.root / "other-name").symlink_to("usr/local/bin/ollama")
    assert pc.problems(pc.root / "other-name", *RX_7900) == (0, {})


def test_an_unavailable_feature_names_its_package(pc):
    (feature,) = pc.diagnose(CASES / "lt/lacking", "--device", "gfx1030")[1]["unavailable"]
    assert (feature["library"], feature["package"]) == ("hipBLASLt", "torch 2.8.0")
