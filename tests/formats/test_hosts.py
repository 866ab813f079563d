"""Host binaries: their data sections, what they link to, and the objects of -flto."""

import re

import pytest

import softgpu
from softgpu.api.session import Session
from softgpu.model.found import Fact
from softgpu.model.host import Host, RocmFunctions, is_plain_data
from softgpu.reading.request import HEADERS_ONLY, Request
from tests import build, oracle
from tests.build import HIP, PROGBITS, Section
from tests.support import FIXTURES, ROOT, run

UNSEEN = ROOT / "tests/cases/unseen"
CODE = build.code_object(build.kernel())
BUNDLE = build.bundle((HIP + "gfx1201", CODE))
LOADED, WRITABLE, EXECUTABLE = 2, 1, 4
WINDOWS = "--target=x86_64-pc-windows-msvc"


def with_data(data, flags=LOADED, name=".rodata"):
    return build.host(BUNDLE, more=[Section(name, PROGBITS, data, flags=flags)])


def hosts(source, fact=Host):
    request = Request(kernels_for=HEADERS_ONLY, facts=frozenset({fact}))
    return [item.detail for item in Session([source], "any").read(str, request) if isinstance(item, Fact)]


def test_plain_data_is_told_from_the_fat_binary():
    data = with_data(b"odd" + CODE + b"x" + build.ccob(BUNDLE) + BUNDLE)
    images = list(softgpu.read(data))
    assert [(str(image.location), is_plain_data(image.location)) for image in images] == [
        (f"<bytes> > .hip_fatbin > bundle 0 > {HIP}gfx1201", False),
        ("<bytes> > .rodata > entry 0", True),
        (f"<bytes> > .rodata > bundle 1 > {HIP}gfx1201", True),
        (f"<bytes> > .rodata > bundle 2 > {HIP}gfx1201", True),
    ]
    assert (images[1].location.offset, images[1].size) == (data.index(b"odd") + 3, len(CODE))


@pytest.mark.parametrize(("flags", "count"), [(LOADED | WRITABLE, 2), (LOADED | EXECUTABLE, 1), (0, 1)])
def test_flags_decide_what_is_data(flags, count):
    data = with_data(CODE, flags, "any_name")
    assert (len(list(softgpu.read(data))), len(list(softgpu.read(data, scan=True)))) == (count, 2)


@pytest.mark.parametrize("after", [b"\0\x01" + bytes(9000), b"\0a string" * 99, b"\x01" + bytes(99)])
def test_the_magic_as_a_string_is_no_bundle(after):
    assert len(list(softgpu.read(with_data(build.BUNDLE_MAGIC + after)))) == 1


def test_damage_in_an_embedded_bundle_is_reported():
    result = softgpu.ls(with_data(build.ccob(BUNDLE, digest=b"12345678")))
    assert [error.code for error in result.errors] == ["ChecksumMismatch"]


def test_a_cut_data_section_is_reported():
    data = build.host(BUNDLE, more=[Section(".data", PROGBITS, flags=LOADED, size=1 << 20)])
    assert [error.code for error in softgpu.ls(data).errors] == ["Truncated"]


@pytest.mark.parametrize(
    "path", [UNSEEN / "libuser.so", UNSEEN / "librtc.so", FIXTURES["libfat.so"]], ids=str
)
def test_linkage_is_what_llvm_reads(path):
    table = oracle.run("llvm-readelf", "--dynamic", path)
    (host,) = hosts(path)
    assert list(host.needed) == re.findall(r"Shared library: \[(.*)\]", table)
    assert list(filter(None, [host.soname])) == re.findall(r"Library soname: \[(.*)\]", table)
    assert (host.compiles_at_run_time, host.is_runtime) == (path.name == "librtc.so", False)


def test_only_linked_files_are_hosts():
    assert hosts(FIXTURES["gnu.a"]) == hosts(FIXTURES["win_a.obj"]) == []


def test_the_runtime_is_known_by_its_soname():
    assert [host.is_runtime for host in hosts(UNSEEN / "runtime_and_lib.whl")] == [True, False]
    assert not Host("libhsa-runtime64-tools.so.1").is_runtime
    assert Host("amdhip64_7.dll").is_runtime and not Host("libamdhip64.so.7").is_runtime


def test_compiling_at_run_time_is_a_remark():
    result = run("ls", UNSEEN / "librtc.so", "--format=json")
    assert (result.status, result.json["complete"]) == (1, True)
    assert "librtc.so: it compiles kernels at run time" in result.err


def test_the_compiler_itself_gets_no_remark(tmp_path):
    oracle.run("clang", "-DSTUB", "-fPIC", "-c", UNSEEN / "src/rtc.c", "-o", tmp_path / "stub.o")
    oracle.run("ld.lld", "-shared", tmp_path / "stub.o", "-o", tmp_path / "stub.so")
    assert [host.compiles_at_run_time for host in hosts(tmp_path / "stub.so")] == [False]


@pytest.mark.slow
@pytest.mark.parametrize("target", [WINDOWS, "--target=i686-pc-windows-msvc"])
@pytest.mark.parametrize("options", [[], ["/delayload:hiprtc0700.dll"]], ids=["at start", "delayed"])
def test_the_imports_of_a_dll(tmp_path, target, options):
    link = ("lld-link", "/dll", "/noentry", "/nodefaultlib", "/safeseh:no")
    (tmp_path / "helper.c").write_text("void *__stdcall __delayLoadHelper2(void *a, void *b) { return 0; }")
    oracle.run("clang", target, "-DSTUB", "-c", UNSEEN / "src/rtc.c", "-o", "stub.obj", cwd=tmp_path)
    oracle.run("clang", target, "-c", UNSEEN / "src/rtc.c", "helper.c", cwd=tmp_path)
    exports = ("/export:hiprtcCreateProgram", "/export:hiprtcCompileProgram")
    oracle.run(*link, "stub.obj", *exports, "/out:hiprtc0700.dll", cwd=tmp_path)
    oracle.run(*link, "rtc.o", "helper.o", "hiprtc0700.lib", "/export:build", *options, cwd=tmp_path)
    (user,), (compiler,) = hosts(tmp_path / "rtc.dll"), hosts(tmp_path / "hiprtc0700.dll")
    assert (user.soname, user.needed, user.compiles_at_run_time) == ("rtc.dll", ("hiprtc0700.dll",), True)
    assert user.delayed == (user.needed if options else ())
    assert (compiler.needed, compiler.compiles_at_run_time, compiler.is_program) == ((), False, False)
    functions = {"hiprtcCreateProgram", "hiprtcCompileProgram"}
    assert hosts(tmp_path / "hiprtc0700.dll", RocmFunctions) == [(set(), functions)]
    assert hosts(tmp_path / "rtc.dll", RocmFunctions) == [(set() if options else functions, set())]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("options", "expected"),
    [
        (["-shared", "-rpath=$ORIGIN:/a"], {"runpath": "$ORIGIN:/a", "rpath": None, "is_program": False}),
        (["-shared", "-rpath=/a", "--disable-new-dtags"], {"runpath": None, "rpath": "/a"}),
        (["-shared", "-zexecstack"], {"wants_executable_stack": True}),
        (["-pie", "--dynamic-linker=/ld.so"], {"is_program": True, "wants_executable_stack": False}),
    ],
)
def test_what_an_elf_file_tells_its_loader(tmp_path, options, expected):
    (tmp_path / "a.c").write_text("void _start(void) {}")
    oracle.run("clang", "-fPIC", "-c", "a.c", cwd=tmp_path)
    oracle.run("ld.lld", "a.o", *options, "-o", "a.out", cwd=tmp_path)
    (host,) = hosts(tmp_path / "a.out")
    assert {key: getattr(host, key) for key in expected} == expected


@pytest.mark.slow
def test_only_rocms_functions_that_must_be_there_are_imports(tmp_path):
    (tmp_path / "a.c").write_text(
        "int hipMalloc(), puts(); __attribute__((weak)) int hipFree();"
        "int rocblas_sdot() { return hipMalloc() + hipFree() + puts(); }"
    )
    oracle.run("clang", "-w", "-fPIC", "-c", "a.c", cwd=tmp_path)
    oracle.run("ld.lld", "-shared", "a.o", "-soname=librocblas.so.4", "-o", "a.so", cwd=tmp_path)
    assert hosts(tmp_path / "a.so", RocmFunctions) == [({"hipMalloc"}, {"rocblas_sdot"})]


def test_a_core_dump_is_no_host_binary():
    core = bytearray(build.host(BUNDLE))
    core[16] = 4  # e_type becomes ET_CORE.
    result = softgpu.ls(bytes(core))
    assert (result.complete, result.outcome.images) == (True, 0)
    assert ["core dump" in each.reason for each in result.skipped] == [True]
    assert len(list(softgpu.read(bytes(core), scan=True))) == 1


def compile_hip(output, *options):
    hip = ("-x", "hip", "-nogpulib", "-nogpuinc", "-O2", "--offload-arch=gfx90a,gfx1100")
    oracle.run("clang", *hip, *options, "-c", UNSEEN / "src/k.hip", "-o", output)
    return output


@pytest.mark.slow
@pytest.mark.parametrize(
    "options",
    [
        ["-flto"],
        ["-flto=thin", "--offload-compress"],
        ["-flto", "-fgpu-rdc", "--offload-new-driver"],
        ["-flto", "-fgpu-rdc", "--no-offload-new-driver"],
        ["-flto", WINDOWS],
    ],
    ids=" ".join,
)
def test_an_lto_object_holds_what_an_ordinary_one_does(tmp_path, options):
    def images(*options):
        return sorted(
            (image.target.id, image.kind) for image in softgpu.read(compile_hip(tmp_path / "k.o", *options))
        )

    assert images(*options) == images(*options[1:])
    assert [target for target, _ in images(*options)] == ["gfx1100", "gfx90a"]


@pytest.mark.parametrize("bits", range(8))
def test_a_constant_is_found_at_any_bit(bits):
    """The module's block is overwritten with a bundle, which leaves the outer blocks as they were."""
    host = oracle.run("llvm-ar", "p", UNSEEN / "lto_mixed.a", "lto.o", text=False)
    constant = (int.from_bytes(BUNDLE, "little") << bits).to_bytes(len(BUNDLE) + 1, "little")
    data = build.patched(host, 100, f"{len(host) - 1500}s", constant)
    assert [image.kernels[0].name for image in softgpu.read(data)] == ["k"]


@pytest.mark.parametrize("target", ["x86_64-linux-gnu", "aarch64-linux-gnu", "arm64-apple-macos"])
def test_bitcode_for_a_cpu_is_no_device_code(tmp_path, target):
    oracle.run(
        "clang", f"--target={target}", "-flto", "-c", UNSEEN / "src/cpu.c", "-o", tmp_path / "amdgcn.o"
    )
    assert list(softgpu.read(tmp_path / "amdgcn.o")) == []
