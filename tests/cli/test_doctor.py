"""`doctor` on imitations of environments, ROCm installations, logs and machines."""

import io
import pickle
import shutil

import pytest

import softgpu
from softgpu.reading import environment, machine
from tests.support import FIXTURES, ROOT, fixture, run

DEVICES, STACKS = ROOT / "tests/cases/devices", ROOT / "tests/cases/stacks"
GFX1030, GFX1100 = ((STACKS / f"override/lib{number}.so").read_bytes() for number in (1030, 1100))
OVERRIDE = "HSA_OVERRIDE_GFX_VERSION"


def linking(name):
    placeholder = b"PLACEHOLDER_FOR_THE_NAME_OF_A_LIBRARY"
    return (
        (DEVICES / "needs.so").read_bytes().replace(placeholder, name.encode().ljust(len(placeholder), b"\0"))
    )


def write(root, files):
    for name, data in files.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_bytes(data)


class Machine:
    def __init__(self, root):
        self.root, self.rocm = root, root / "rocm"
        self.site = root / "venv/lib/python3.12/site-packages"
        self.site.mkdir(parents=True)

    def install(self, name, version, files, site=None):
        files = {f"{name}/{path}": data for path, data in files.items()}
        folder = f"{name}-{version}.dist-info"
        files[f"{folder}/METADATA"] = f"Name: {name}\nVersion: {version}\n".encode()
        write(
            site or self.site, files | {f"{folder}/RECORD": "".join(f"{path},,\n" for path in files).encode()}
        )

    def install_rocm(self, version, files):
        write(self.rocm, files | {".info/version": f"{version}\n".encode()})

    def plug_in(self, *versions):
        for node, version in enumerate(versions, 1):
            write(
                self.root,
                {f"kfd/{node}/properties": f"simd_count 4\ngfx_target_version {version}\n".encode()},
            )


@pytest.fixture(autouse=True)
def pc(tmp_path, monkeypatch):
    libraries = ("ROCBLAS_TENSILE_LIBPATH", "HIPBLASLT_TENSILE_LIBPATH")
    for name in ("CONDA_PREFIX", "ROCM_PATH", "ROCM_HOME", "HIP_PATH", OVERRIDE, *libraries):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setenv("VIRTUAL_ENV", str(tmp_path / "venv"))
    monkeypatch.setattr(environment, "DEFAULT_ROCM", tmp_path / "rocm")
    monkeypatch.setattr(environment, "SYSTEM_LIBRARIES", (tmp_path / "usr/lib64",))
    monkeypatch.setattr(machine, "KFD_NODES", tmp_path / "kfd")
    return Machine(tmp_path)


def diagnose(*words):
    """The status, and the first GPU's records as one."""
    result = run("doctor", *words, "--format", "json")
    return result.status, result.json["gpus"][0] | result.json["results"][0]


def verdicts(gpu):
    return [(p["name"], p["version"], p["verdict"]) for p in gpu["packages"] if p["required"]]


def unavailable(gpu):
    return sorted(feature["library"] for feature in gpu["unavailable"])


def test_it_names_the_package_at_fault(pc):
    pc.install("good", "1.0", {"k.so": GFX1100})
    pc.install("stale", "2.3", {"k.so": GFX1030})
    pc.install("plain", "4", {"k.so": linking("libc.so.6")})
    pc.plug_in(110000)
    status, gpu = diagnose()
    assert (status, verdicts(gpu)) == (1, [("stale", "2.3", "missing"), ("good", "1.0", "native")])
    text = run("doctor").out
    assert f"{pc.root / 'venv'} (VIRTUAL_ENV)" in text
    assert "gfx1100: partial: code for it is lacking in stale 2.3" in text
    assert "--offload-arch=gfx1100" in text and OVERRIDE not in text


def test_a_large_failure_fits_one_screen(pc):
    for number in range(30):
        pc.install(f"p{number}", "1", {f"k{n}.so": GFX1030 for n in range(4)})
    assert len(run("doctor", "--device", "gfx1100").out.splitlines()) <= 36


LOGS = {
    "rocminfo.txt": ["gfx942:sramecc+:xnack-", "gfx1103"],
    "hip_list.log": ["gfx1032"],
    "hip_compatible.log": ["gfx1152"],
    "hip_bundle.log": ["gfx90a:sramecc+:xnack-"],
    "hip_rebuild.log": ["gfx1201"],
}


def logged(log):
    return [result.device.id for result in softgpu.doctor(log=log).results]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be"])
@pytest.mark.parametrize("name", LOGS)
def test_a_log_gives_its_devices_however_it_was_saved(name, encoding, tmp_path):
    text = (DEVICES / name).read_text()
    (tmp_path / "saved").write_bytes(text.replace("\n", "\r\n").encode(encoding))
    assert logged(tmp_path / "saved") == logged(io.BytesIO(text.encode())) == LOGS[name]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("> Name: gfx1100\n>   Name: amdgcn-amd-amdhsa--gfx1100\n> Name: gfx1036", ["gfx1100", "gfx1036"]),
        ("Name: gfx1250\nASIC Revision: 0(0x0)\nName: amdgcn-amd-amdhsa--gfx1250:xnack-", ["gfx1250-a0"]),
        ("Name: gfx1250\nASIC Revision: 1(0x1)\nAgent 3\nName: CPU\nASIC Revision: 0(0x0)", ["gfx1250"]),
        ("Name: \x1b[01;31m\x1b[Kgfx\x1b[m\x1b[K90a", ["gfx90a"]),
        ("Name: AMD Radeon RX 7600\ngcnArchName: gfx1102", ["gfx1102"]),
        ("Illegal seek for GPU arch : gfx1103\nTensileLibrary_lazy_gfx1100.dat", ["gfx1103"]),
        ("Rebuild the application with\r\noption --offload-arch=gfx1201", ["gfx1201"]),
        ("for device: amdgcn-amd-amdhsa--gfx90a:xnack- code objects found for: gfx90a,", ["gfx90a:xnack-"]),
    ],
)
def test_other_text_that_names_a_device(text, expected):
    assert logged(text.encode()) == expected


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
def test_wrong_usage_says_what_to_give(words, message):
    result = run("doctor", *words)
    assert (result.status, result.out, message in result.err) == (2, "", True)


@pytest.mark.parametrize(
    ("line", "times"), [(b" " * 1024, 65_537), (b"Agent 1\n", 100_001)], ids=["long", "busy"]
)
def test_a_log_past_the_limits_is_refused(line, times):
    with pytest.raises(softgpu.UsageError, match="keep the lines around the first error"):
        softgpu.doctor(log=line * times)


def test_the_device_goes_before_the_log_and_the_log_before_the_machine(pc):
    pc.plug_in(110000)
    log = ["--log", DEVICES / "hip_list.log"]
    assert [diagnose(*words)[1]["device"] for words in ([*log, "--device", "MI100"], log, [])] == [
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
    result = softgpu.doctor()
    assert [each.verdict for each in result.results] == ["native", "missing"]
    assert "ask with --device gfx1100" in result.advice[1][-1]


def test_rocm_libraries_count_only_when_they_are_linked(pc):
    pc.install("app", "1", {"k.so": GFX1100})
    libraries = {"lib/librocsparse.so.1.0": GFX1030, "lib/libhipsparse.so.4": linking("librocsparse.so.1")}
    pc.install_rocm("6.4.1-83", libraries | {"bin/bench": GFX1030})
    (pc.rocm / "lib/librocsparse.so.1").symlink_to("librocsparse.so.1.0")
    (pc.rocm / "lib/dangling.so").symlink_to("gone.so")
    status, gpu = diagnose("--device", "gfx1100")
    assert (status, gpu["verdict"], unavailable(gpu)) == (0, "native", ["bench", "rocsparse"])
    pc.install("user", "1", {"ext.so": linking("libhipsparse.so.4")})
    status, gpu = diagnose("--device", "gfx1100")
    assert (status, gpu["verdict"], unavailable(gpu)) == (1, "partial", ["bench"])


def test_a_packages_own_copy_hides_the_installations(pc):
    pc.install(
        "torch", "2", {"ext.so": linking("librocblas.so"), "librocblas.so": GFX1100, "librccl.so": GFX1030}
    )
    shutil.copytree(STACKS / "two_dirs/rocblas", pc.site / "torch/rocblas")
    pc.install_rocm("6.4", {"lib/librocblas.so": GFX1030})
    status, gpu = diagnose("--device", "gfx1100")
    assert (status, unavailable(gpu)) == (0, ["rccl", "rocblas"])


@pytest.mark.parametrize(
    ("linked", "status", "apart"), [("libc.so.6", 0, ["rocblas"]), ("librocblas.so.4", 1, [])]
)
def test_a_kernel_folder_goes_with_its_library(pc, linked, status, apart):
    pc.install("app", "1", {"k.so": GFX1030, "ext.so": linking(linked)})
    pc.install_rocm("6.4", {"lib/librocblas.so.4": GFX1030})
    shutil.copytree(STACKS / "two_dirs/rocblas", pc.rocm / "lib/rocblas")
    actual, gpu = diagnose("--device", "gfx1030")
    assert (actual, unavailable(gpu)) == (status, apart)


@pytest.mark.parametrize(("linked", "is_ok"), [("libc.so.6", True), ("librccl.so.1", False)])
def test_an_absent_kpack_archive_matters_only_to_a_linked_library(pc, linked, is_ok):
    pc.install("app", "1", {"k.so": GFX1100, "ext.so": linking(linked)})
    pc.install_rocm("7.14", {"lib/librccl.so.1": fixture("libkpack.so")})
    result = softgpu.doctor(devices="gfx1100")
    assert (result.ok, result.complete, bool(result.skipped)) == (is_ok, is_ok, is_ok)


def test_an_optional_kernel_library_is_listed_apart():
    status, gpu = diagnose(STACKS / "two_dirs", "--device", "gfx1151")
    assert (status, gpu["verdict"], unavailable(gpu)) == (0, "native", ["hipBLASLt"])
    assert (
        "hipBLASLt (programs may do without it)"
        in run("doctor", STACKS / "two_dirs", "--device", "gfx1151").out
    )


def test_what_is_named_counts(pc):
    pc.install_rocm("6.4", {"lib/librocsparse.so.1": GFX1030, "lib/librocrand.so.1": GFX1100})
    assert diagnose(pc.rocm, "--device", "gfx1100")[1]["verdict"] == "partial"
    named = (pc.rocm / "lib/librocsparse.so.1", STACKS / "override/lib1100.so")
    assert diagnose(*named, "--device", "gfx1100")[1]["verdict"] == "partial"
    assert diagnose(STACKS / "two_dirs/hipblaslt", "--device", "gfx1151")[1]["verdict"] == "missing"


def test_a_library_of_another_maker_is_not_taken_for_rocms(pc):
    pc.install("app", "1", {"k.so": GFX1100, "libhipquant.so": GFX1030})
    assert diagnose("--device", "gfx1100")[0] == 1


def test_what_only_a_build_uses_does_not_count(pc):
    pc.install("app", "1", {"k.so": GFX1100, "libk.a": fixture("gnu.a")})
    status, gpu = diagnose("--device", "gfx1100")
    assert (status, unavailable(gpu)) == (0, ["libk.a"])


def test_an_environment_without_device_code_is_a_no(pc):
    pc.install("torch", "2+cpu", {"k.so": linking("libc.so.6")})
    (bitcode, *_) = softgpu.read(fixture("bitcode.hipfb"), with_data=True)
    pc.install("triton", "3", {"ocml.bc": bitcode.data})
    status, gpu = diagnose("--device", "gfx1100")
    assert (status, gpu["verdict"], "install the ROCm build" in gpu["advice"][0]) == (
        1,
        "no_device_code",
        True,
    )


def test_damage_makes_the_answer_incomplete(pc):
    pc.install("app", "1", {"k.so": GFX1100, "cut.so": GFX1100[:3000]})
    status, gpu = diagnose("--device", "gfx1100")
    assert (status, gpu["verdict"]) == (3, "unknown")


def test_links_are_followed(pc):
    write(pc.root, {"cache/k.so": GFX1030})
    pc.install("app", "1", {"k.so": b""})
    (pc.site / "app/k.so").unlink()
    (pc.site / "app/k.so").symlink_to(pc.root / "cache/k.so")
    (pc.root / "venv/lib64").symlink_to("lib")
    status, gpu = diagnose("--device", "gfx1100")
    assert (status, verdicts(gpu), len(gpu["bundles"])) == (1, [("app", "1", "missing")], 1)


def test_a_venv_may_include_the_systems_packages(pc):
    pc.install("torch", "2", {"k.so": GFX1100}, pc.root / "base/lib/python3.12/site-packages")
    pc.install("other", "2", {"k.so": GFX1030}, pc.root / "base/lib/python3.9/site-packages")
    settings = f"home = {pc.root}/base/bin\ninclude-system-site-packages = true\nversion = 3.12.1\n"
    (pc.root / "venv/pyvenv.cfg").write_text(settings)
    assert verdicts(diagnose("--device", "gfx1100")[1]) == [("torch", "2", "native")]


def test_conda_leaves_out_its_other_environments(pc, monkeypatch):
    record = b'{"name": "app", "version": "3", "files": ["lib/k.so"]}'
    files = {"lib/k.so": GFX1100, "conda-meta/app-3-0.json": record, "envs/old/lib/k.so": GFX1030}
    write(pc.root / "conda", files)
    monkeypatch.delenv("VIRTUAL_ENV")
    monkeypatch.setenv("CONDA_PREFIX", str(pc.root / "conda"))
    monkeypatch.setenv("ROCM_PATH", str(pc.root / "conda"))
    status, gpu = diagnose("--device", "gfx1100")
    assert (status, verdicts(gpu)) == (0, [("app", "3", "native")])


def test_a_distributions_rocm_is_picked_from_the_systems_libraries(pc):
    pc.install("app", "1", {"k.so": GFX1100, "ext.so": linking("librocrand.so.1")})
    files = {"libamdhip64.so.5": linking("libc.so.6"), "librocrand.so.1.1": GFX1030, "libother.so": GFX1030}
    write(pc.root / "usr/lib64", files)
    status, gpu = diagnose("--device", "gfx1100")
    assert (status, [p["name"].rpartition("/")[2] for p in gpu["packages"] if p["gaps"]]) == (
        1,
        ["librocrand.so.1.1"],
    )


def test_only_lint_errors_in_chosen_images_fail(pc):
    pc.install(
        "app", "1", {"k.hsaco": fixture("two_notes_conflict.hsaco"), "l.hsaco": fixture("v6_gfx1201.hsaco")}
    )
    status, gpu = diagnose("--device", "gfx942")
    assert (status, gpu["verdict"], [f["rule"] for f in gpu["findings"]]) == (
        1,
        "native",
        ["conflicting-notes"],
    )
    assert "[conflicting-notes]" in run("doctor", "--device", "gfx942").out
    assert diagnose("--device", "gfx942:xnack+")[1]["findings"] == []
    assert diagnose("--device", "gfx1201")[0] == 0


def test_the_override_is_advised_despite_what_does_not_count(pc):
    pc.install("app", "1", {"k.so": GFX1030})
    pc.install_rocm("6.4", {"lib/librocsparse.so.1": GFX1100})
    status, gpu = diagnose("--device", "RX 6600")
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
    actual, record = diagnose()
    assert (actual, record["set_override"]["effect"]) == (status, effect)
    assert ("Warning" in run("doctor").out) == (effect not in ("cures", "harmless"))


def test_an_override_for_one_node_goes_first(pc, monkeypatch):
    pc.install("app", "1", {"k.so": GFX1030})
    pc.plug_in(100302)
    monkeypatch.setenv(OVERRIDE, "11.0.0")
    monkeypatch.setenv(f"{OVERRIDE}_1", "10.3.0")
    assert diagnose()[0] == 0


def test_an_override_only_warns_about_a_gpu_that_was_named(monkeypatch):
    monkeypatch.setenv(OVERRIDE, "10.3.0")
    result = run("doctor", STACKS / "override/lib1100.so", "--device", "gfx1100")
    assert (result.status, f"Warning: {OVERRIDE}=10.3.0 is set" in result.out) == (0, True)


@pytest.mark.parametrize(
    ("name", "oldest", "established", "too_old", "new_enough"),
    [
        ("v5_gfx1201.hsaco", "5.2", True, "5.1.3", "5.2"),
        ("v6_gfx1201.hsaco", "6.3", True, "6.2", "rocm6.10"),
        ("generic_gfx12.hsaco", "6.4", True, "6.3.3", "7"),
        ("ccob3_zstd.hipfb", "6.3", False, "6.2", "6.3"),
    ],
)
def test_the_oldest_rocm(name, oldest, established, too_old, new_enough):
    status, gpu = diagnose(name, "--device", "gfx1201", "--rocm", too_old)
    assert (status, gpu["too_old"]) == (1, True)
    assert (gpu["oldest_rocm"]["version"], gpu["oldest_rocm"]["established"]) == (oldest, established)
    assert diagnose(name, "--device", "gfx1201", "--rocm", new_enough)[0] == 0


@pytest.mark.parametrize(("version", "status"), [("2.8+rocm6.4", 0), ("2.8", 0), ("2.5+rocm6.2", 1)])
def test_a_packages_own_runtime_goes_before_the_installed_one(pc, version, status):
    pc.install("app", "1", {"k.hsaco": fixture("v6_gfx1201.hsaco")})
    pc.install_rocm("6.1.2-119", {})
    assert diagnose("--device", "gfx1201")[0] == 1
    pc.install("torch", version, {"libamdhip64.so": linking("libc.so.6")})
    assert diagnose("--device", "gfx1201")[0] == status


def test_the_function_answers_as_the_command():
    result = pickle.loads(pickle.dumps(softgpu.doctor(FIXTURES["demo.whl"], devices="RX 9070 XT")))
    command = run("doctor", "demo.whl", "--device", "RX", "9070", "XT", "--format", "json")
    assert (result.to_dict(), result.ok) == (command.json, command.status == 0)


def test_rocblas_needs_its_folder_or_the_one_that_its_variable_names(pc, monkeypatch):
    pc.install("app", "1", {"ext.so": linking("librocblas.so.4")})
    pc.install_rocm("6.4", {"lib/librocblas.so.4": GFX1100})
    assert diagnose("--device", "gfx1100")[0] == 3
    write(pc.rocm, {"lib/rocblas/library/TensileLibrary_lazy_gfx942.dat": b"\x80"})
    assert diagnose("--device", "gfx1100")[0] == 1
    for folder in (pc.root / "own", pc.rocm / "share/own"):
        monkeypatch.setenv("ROCBLAS_TENSILE_LIBPATH", str(folder))
        assert diagnose("--device", "gfx1100")[0] != 0
        shutil.copytree(STACKS / "two_dirs/rocblas/library", folder)
        assert diagnose("--device", "gfx1100")[0] == 0


def test_hipblaslt_tries_no_subfolder_of_the_one_that_its_variable_names(pc, monkeypatch):
    pc.install("app", "1", {"k.so": GFX1100})
    folder = pc.root / "hipblaslt/library"
    shutil.copytree(STACKS / "two_dirs/hipblaslt/library", folder / "gfx1100")
    for path, status in ((folder, 1), (folder / "gfx1100", 0)):
        monkeypatch.setenv("HIPBLASLT_TENSILE_LIBPATH", str(path))
        assert diagnose("--device", "gfx1100")[0] == status


def test_an_optional_library_counts_if_the_packages_have_no_other_code(pc):
    pc.install("engine", "1", {"lib/libaotriton_v2.so": GFX1100})
    status, gpu = diagnose("--device", "gfx1201")
    assert (status, gpu["verdict"], verdicts(gpu)) == (1, "missing", [("engine", "1", "missing")])
