"""Which code counts in `doctor`'s verdict, what an override does to it, and which ROCm it needs."""

import pickle
import shutil

import pytest

import softgpu
from tests.doctor.binaries import binary
from tests.support import FIXTURES, ROOT, fixture

DEVICES, STACKS = ROOT / "tests/cases/devices", ROOT / "tests/cases/stacks"
GFX1030, GFX1100 = ((STACKS / f"override/lib{number}.so").read_bytes() for number in (1030, 1100))
OVERRIDE = "HSA_OVERRIDE_GFX_VERSION"


def verdicts(gpu):
    return [(p["name"], p["version"], p["verdict"]) for p in gpu["packages"] if p["required"]]


def unavailable(gpu):
    return sorted(feature["library"] for feature in gpu["unavailable"])


def test_it_names_the_package_at_fault(pc):
    pc.install("good", "1.0", {"k.so": GFX1100})
    pc.install("stale", "2.3", {"k.so": GFX1030})
    pc.install("plain", "4", {"k.so": binary("libc.so.6")})
    pc.plug_in(110000)
    status, gpu = pc.diagnose()
    assert (status, verdicts(gpu)) == (1, [("stale", "2.3", "missing"), ("good", "1.0", "native")])
    text = pc.run().out
    assert f"{pc.root / 'venv'} (VIRTUAL_ENV)" in text
    assert "stale 2.3 has no code for your gfx1100." in text
    assert "--offload-arch=gfx1100" in text and OVERRIDE not in text


def test_a_large_failure_fits_one_screen(pc):
    for number in range(30):
        pc.install(f"p{number}", "1", {f"k{n}.so": GFX1030 for n in range(4)})
    assert len(pc.run("--device", "gfx1100").out.splitlines()) <= 36


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ([], "no AMD GPU was found on this machine; name it with --device"),
        (["--log", ROOT / "LICENSE"], "the text names no GPU"),
        (["--log", "absent.txt"], "cannot read 'absent.txt'"),
        (["--device", "gfx1100", "--rocm", "new"], "not a version such as 6.4"),
        (["--device", ""], "is empty"),
    ],
)
def test_wrong_usage_says_what_to_give(pc, words, message):
    result = pc.run(*words)
    assert (result.status, result.out, message in result.err) == (2, "", True)


@pytest.mark.parametrize(
    ("line", "times"), [(b" " * 1024, 65_537), (b"Name: gfx900\n", 100_001)], ids=["long", "busy"]
)
def test_a_log_past_the_limits_is_refused(line, times):
    with pytest.raises(softgpu.UsageError, match="keep the lines around the first error"):
        softgpu.doctor(log=line * times)


def test_the_device_goes_before_the_log_and_the_log_before_the_machine(pc):
    pc.plug_in(110000)
    log = ["--log", DEVICES / "hip_list.log"]
    assert [pc.diagnose(*words)[1]["device"] for words in ([*log, "--device", "MI100"], log, [])] == [
        "gfx908",
        "gfx1032",
        "gfx1100",
    ]


def test_a_log_made_under_an_override_is_noticed():
    (advice,) = softgpu.doctor(GFX1030, log=b"Name: gfx1030\nMarketing Name: AMD Radeon RX 6600\n").advice
    assert "--device gfx1032 checks the real GPU" in advice[0]


def test_an_unused_second_gpu_is_explained(pc):
    pc.install("good", "1", {"k.so": GFX1100})
    pc.plug_in(110000, 110000, 100306)
    result = softgpu.doctor(root=pc.root)
    assert [each.verdict for each in result.results] == ["native", "missing"]
    assert result.advice[1][0].endswith("export HIP_VISIBLE_DEVICES=0,1")


def test_rocm_libraries_count_only_when_they_are_linked(pc):
    pc.install("app", "1", {"k.so": GFX1100})
    libraries = {"lib/librocsparse.so.1.0": GFX1030, "lib/libhipsparse.so.4": binary("librocsparse.so.1")}
    pc.install_rocm("6.4.1-83", libraries | {"bin/bench": GFX1030})
    (pc.rocm / "lib/librocsparse.so.1").symlink_to("librocsparse.so.1.0")
    (pc.rocm / "lib/dangling.so").symlink_to("gone.so")
    status, gpu = pc.diagnose("--device", "gfx1100")
    assert (status, gpu["verdict"], unavailable(gpu)) == (0, "native", ["bench", "rocsparse"])
    pc.install("user", "1", {"ext.so": binary("libhipsparse.so.4")})
    status, gpu = pc.diagnose("--device", "gfx1100")
    assert (status, gpu["verdict"], unavailable(gpu)) == (1, "partial", ["bench"])


def test_a_packages_own_copy_hides_the_installations(pc):
    pc.install(
        "torch",
        "2",
        {"ext.so": binary("librocblas.so", rpath="$ORIGIN"), "librocblas.so": GFX1100, "librccl.so": GFX1030},
    )
    shutil.copytree(STACKS / "two_dirs/rocblas", pc.site / "torch/rocblas")
    pc.install_rocm("6.4", {"lib/librocblas.so": GFX1030})
    status, gpu = pc.diagnose("--device", "gfx1100")
    assert (status, unavailable(gpu)) == (0, ["rccl", "rocblas"])


@pytest.mark.parametrize(
    ("linked", "status", "apart"), [("libc.so.6", 0, ["rocblas"]), ("librocblas.so.4", 1, [])]
)
def test_a_kernel_folder_goes_with_its_library(pc, linked, status, apart):
    pc.install("app", "1", {"k.so": GFX1030, "ext.so": binary(linked)})
    pc.install_rocm("6.4", {"lib/librocblas.so.4": GFX1030})
    shutil.copytree(STACKS / "two_dirs/rocblas", pc.rocm / "lib/rocblas")
    actual, gpu = pc.diagnose("--device", "gfx1030")
    assert (actual, unavailable(gpu)) == (status, apart)


@pytest.mark.parametrize(("linked", "is_ok"), [("libc.so.6", True), ("librccl.so.1", False)])
def test_an_absent_kpack_archive_matters_only_to_a_linked_library(pc, linked, is_ok):
    pc.install("app", "1", {"k.so": GFX1100, "ext.so": binary(linked)})
    pc.install_rocm("7.14", {"lib/librccl.so.1": fixture("libkpack.so")})
    result = softgpu.doctor(devices="gfx1100", root=pc.root)
    assert (result.ok, result.complete, bool(result.skipped)) == (is_ok, is_ok, is_ok)


def test_an_optional_kernel_library_is_listed_apart(pc):
    status, gpu = pc.diagnose(STACKS / "two_dirs", "--device", "gfx1151")
    assert (status, gpu["verdict"], unavailable(gpu)) == (0, "native", ["hipBLASLt"])
    assert "programs may do without it: hipBLASLt" in pc.run(STACKS / "two_dirs", "--device", "gfx1151").out


def test_what_is_named_counts(pc):
    pc.install_rocm("6.4", {"lib/librocsparse.so.1": GFX1030, "lib/librocrand.so.1": GFX1100})
    assert pc.diagnose(pc.rocm, "--device", "gfx1100")[1]["verdict"] == "partial"
    named = (pc.rocm / "lib/librocsparse.so.1", STACKS / "override/lib1100.so")
    assert pc.diagnose(*named, "--device", "gfx1100")[1]["verdict"] == "partial"
    assert pc.diagnose(STACKS / "two_dirs/hipblaslt", "--device", "gfx1151")[1]["verdict"] == "missing"


def test_a_library_of_another_maker_is_not_taken_for_rocms(pc):
    pc.install("app", "1", {"k.so": GFX1100, "libhipquant.so": GFX1030})
    assert pc.diagnose("--device", "gfx1100")[0] == 1


def test_what_only_a_build_uses_does_not_count(pc):
    pc.install("app", "1", {"k.so": GFX1100, "libk.a": fixture("gnu.a")})
    status, gpu = pc.diagnose("--device", "gfx1100")
    assert (status, unavailable(gpu)) == (0, ["libk.a"])


def test_an_environment_without_device_code_is_a_no(pc):
    pc.install("torch", "2+cpu", {"k.so": binary("libc.so.6")})
    (bitcode, *_) = softgpu.read(fixture("bitcode.hipfb"), with_data=True)
    pc.install("triton", "3", {"ocml.bc": bitcode.data})
    status, gpu = pc.diagnose("--device", "gfx1100")
    assert (status, gpu["verdict"], "Install the ROCm build" in gpu["advice"][0]) == (
        1,
        "no_device_code",
        True,
    )


def test_damage_makes_the_answer_incomplete(pc):
    pc.install("app", "1", {"k.so": GFX1100, "cut.so": GFX1100[:3000]})
    status, gpu = pc.diagnose("--device", "gfx1100")
    assert (status, gpu["verdict"]) == (3, "unknown")


def test_links_are_followed(pc):
    pc.write({"cache/k.so": GFX1030}, pc.root)
    pc.install("app", "1", {"k.so": b""})
    (pc.site / "app/k.so").unlink()
    (pc.site / "app/k.so").symlink_to(pc.root / "cache/k.so")
    (pc.root / "venv/lib64").symlink_to("lib")
    status, gpu = pc.diagnose("--device", "gfx1100")
    assert (status, verdicts(gpu), len(gpu["bundles"])) == (1, [("app", "1", "missing")], 1)


def test_a_venv_may_include_the_systems_packages(pc):
    pc.install("torch", "2", {"k.so": GFX1100}, pc.root / "base/lib/python3.12/site-packages")
    pc.install("other", "2", {"k.so": GFX1030}, pc.root / "base/lib/python3.9/site-packages")
    settings = f"home = {pc.root}/base/bin\ninclude-system-site-packages = true\nversion = 3.12.1\n"
    (pc.root / "venv/pyvenv.cfg").write_text(settings)
    assert verdicts(pc.diagnose("--device", "gfx1100")[1]) == [("torch", "2", "native")]


def test_conda_leaves_out_its_other_environments(pc, monkeypatch):
    record = b'{"name": "app", "version": "3", "files": ["lib/k.so"]}'
    files = {"lib/k.so": GFX1100, "conda-meta/app-3-0.json": record, "envs/old/lib/k.so": GFX1030}
    pc.write(files, pc.root / "conda")
    monkeypatch.delenv("VIRTUAL_ENV")
    monkeypatch.setenv("CONDA_PREFIX", str(pc.root / "conda"))
    monkeypatch.setenv("ROCM_PATH", str(pc.root / "conda"))
    status, gpu = pc.diagnose("--device", "gfx1100")
    assert (status, verdicts(gpu)) == (0, [("app", "3", "native")])


def test_a_distributions_rocm_is_picked_from_the_systems_libraries(pc):
    pc.install("app", "1", {"k.so": GFX1100, "ext.so": binary("librocrand.so.1")})
    files = {"libamdhip64.so.5": binary("libc.so.6"), "librocrand.so.1.1": GFX1030, "libother.so": GFX1030}
    pc.write(files, pc.root / "usr/lib64")
    status, gpu = pc.diagnose("--device", "gfx1100")
    assert (status, [p["name"].rpartition("/")[2] for p in gpu["packages"] if p["gaps"]]) == (
        1,
        ["librocrand.so.1.1"],
    )


def test_only_lint_errors_in_chosen_images_fail(pc):
    pc.install(
        "app", "1", {"k.hsaco": fixture("two_notes_conflict.hsaco"), "l.hsaco": fixture("v6_gfx1201.hsaco")}
    )
    status, gpu = pc.diagnose("--device", "gfx942")
    assert (status, gpu["verdict"], [f["rule"] for f in gpu["findings"]]) == (
        1,
        "native",
        ["conflicting-notes"],
    )
    assert "[conflicting-notes]" in pc.run("--device", "gfx942").out
    assert pc.diagnose("--device", "gfx942:xnack+")[1]["findings"] == []
    assert pc.diagnose("--device", "gfx1201")[0] == 0


def test_the_override_is_advised_despite_what_does_not_count(pc):
    pc.install("app", "1", {"k.so": GFX1030})
    pc.install_rocm("6.4", {"lib/librocsparse.so.1": GFX1100})
    status, gpu = pc.diagnose("--device", "RX 6600")
    assert (status, gpu["override"]["setting"]) == (1, f"{OVERRIDE}=10.3.0")
    assert "unsupported by AMD" in gpu["advice"][-1]


@pytest.mark.parametrize(
    ("gpu", "code", "value", "status", "effect"),
    [
        (100302, GFX1030, "10.3.0", 0, "cures"),
        (100300, GFX1030, "10.3.0", 0, "harmless"),
        (100300, GFX1030, "10.3.1", 1, "breaks"),
        (110000, GFX1100, "10.3.0", 1, "breaks"),
        (110003, GFX1100, "11.0.0", 1, "risky"),
        (110000, GFX1100, "gfx1100", 1, "invalid"),
        (110000, GFX1100, "", 1, "invalid"),
    ],
    ids=lambda value: "code" if isinstance(value, bytes) else None,
)
def test_an_override_that_is_set(pc, monkeypatch, gpu, code, value, status, effect):
    pc.install("app", "1", {"k.so": code})
    pc.plug_in(gpu)
    monkeypatch.setenv(OVERRIDE, value)
    actual, record = pc.diagnose()
    assert (actual, record["set_override"]["effect"]) == (status, effect)
    assert (f"{OVERRIDE}={value} is set" in pc.run().out) == (effect not in ("cures", "harmless"))


def test_an_override_for_one_node_goes_first(pc, monkeypatch):
    pc.install("app", "1", {"k.so": GFX1030})
    pc.plug_in(100302)
    monkeypatch.setenv(OVERRIDE, "11.0.0")
    monkeypatch.setenv(f"{OVERRIDE}_1", "10.3.0")
    assert pc.diagnose()[0] == 0


def test_an_override_only_warns_about_a_gpu_that_was_named(pc, monkeypatch):
    monkeypatch.setenv(OVERRIDE, "10.3.0")
    result = pc.run(STACKS / "override/lib1100.so", "--device", "gfx1100")
    assert (result.status, f"Note: {OVERRIDE}=10.3.0 is set" in result.out) == (0, True)


@pytest.mark.parametrize(
    ("name", "oldest", "established", "too_old", "new_enough"),
    [
        ("v5_gfx1201.hsaco", "5.2", True, "5.1.3", "5.2"),
        ("v6_gfx1201.hsaco", "6.3", True, "6.2", "rocm6.10"),
        ("generic_gfx12.hsaco", "6.4", True, "6.3.3", "7"),
        ("ccob3_zstd.hipfb", "6.4", True, "6.3.3", "6.4"),
    ],
)
def test_the_oldest_rocm(pc, name, oldest, established, too_old, new_enough):
    status, gpu = pc.diagnose(name, "--device", "gfx1201", "--rocm", too_old)
    assert (status, gpu["too_old"]) == (1, True)
    assert (gpu["oldest_rocm"]["version"], gpu["oldest_rocm"]["established"]) == (oldest, established)
    assert pc.diagnose(name, "--device", "gfx1201", "--rocm", new_enough)[0] == 0


@pytest.mark.parametrize(("version", "status"), [("2.8+rocm6.4", 0), ("2.8", 0), ("2.5+rocm6.2", 1)])
def test_a_packages_own_runtime_goes_before_the_installed_one(pc, version, status):
    pc.install("app", "1", {"k.hsaco": fixture("v6_gfx1201.hsaco")})
    pc.install_rocm("6.1.2-119", {})
    assert pc.diagnose("--device", "gfx1201")[0] == 1
    pc.install("torch", version, {"libamdhip64.so": binary("libc.so.6")})
    assert pc.diagnose("--device", "gfx1201")[0] == status


def test_the_function_answers_as_the_command(pc):
    result = pickle.loads(
        pickle.dumps(softgpu.doctor(FIXTURES["demo.whl"], devices="RX 9070 XT", root=pc.root))
    )
    command = pc.run("demo.whl", "--device", "RX", "9070", "XT", "--format", "json")
    assert (result.to_dict(), result.ok) == (command.json, command.status == 0)


def test_rocblas_needs_its_folder_or_the_one_that_its_variable_names(pc, monkeypatch):
    pc.install("app", "1", {"ext.so": binary("librocblas.so.4")})
    pc.install_rocm("6.4", {"lib/librocblas.so.4": GFX1100})
    assert pc.diagnose("--device", "gfx1100")[0] == 3
    pc.write({"lib/rocblas/library/TensileLibrary_lazy_gfx942.dat": b"\x80"}, pc.rocm)
    assert pc.diagnose("--device", "gfx1100")[0] == 1
    for folder in (pc.root / "own", pc.rocm / "share/own"):
        monkeypatch.setenv("ROCBLAS_TENSILE_LIBPATH", str(folder))
        assert pc.diagnose("--device", "gfx1100")[0] != 0
        shutil.copytree(STACKS / "two_dirs/rocblas/library", folder)
        assert pc.diagnose("--device", "gfx1100")[0] == 0


def test_hipblaslt_tries_no_subfolder_of_the_one_that_its_variable_names(pc, monkeypatch):
    pc.install("app", "1", {"k.so": GFX1100})
    folder = pc.root / "hipblaslt/library"
    shutil.copytree(STACKS / "two_dirs/hipblaslt/library", folder / "gfx1100")
    for path, status in ((folder, 1), (folder / "gfx1100", 0)):
        monkeypatch.setenv("HIPBLASLT_TENSILE_LIBPATH", str(path))
        assert pc.diagnose("--device", "gfx1100")[0] == status


def test_an_optional_library_counts_if_the_packages_have_no_other_code(pc):
    pc.install("engine", "1", {"lib/libaotriton_v2.so": GFX1100})
    status, gpu = pc.diagnose("--device", "gfx1201")
    assert (status, gpu["verdict"], verdicts(gpu)) == (1, "missing", [("engine", "1", "missing")])


@pytest.mark.parametrize(("rocm", "problems"), [("6.4", {}), ("7.2", {"rocm-too-new": True})])
def test_code_object_v3_is_refused_as_on_the_mock(pc, rocm, problems):
    assert pc.problems("v3_gfx906.hsaco", "--device", "gfx906", "--rocm", rocm)[1] == problems
