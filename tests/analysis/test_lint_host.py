"""The rules that hold images against what their host registers."""

import pytest

import softgpu
from softgpu.core.region import CHUNK_BYTES
from tests import build, oracle
from tests.build import HIP, PROGBITS, STRTAB, SYMTAB, Section, code_object, kernel
from tests.support import ROOT

LOADING = ROOT / "tests/cases/loading"
FLAGS = {"gfx1200": 0x48, "gfx1201": build.GFX1201}


def taking(name, size):
    arguments = [{".offset": 0, ".size": size, ".value_kind": "by_value"}]
    return kernel(name, args=arguments, kernarg_segment_size=size)


def bundle(**kernels):
    """Kernels, or their names, for each processor."""
    return build.bundle(
        *(
            (
                HIP + gpu,
                code_object(*(kernel(k) if isinstance(k, str) else k for k in held), flags=FLAGS[gpu]),
            )
            for gpu, held in kernels.items()
        )
    )


def host(*bundles, strings=b"", stubs=()):
    names, symbols = bytearray(b"\0"), bytearray(24)
    for stub in stubs:
        symbols += build.symbol(len(names), build.FUNCTION, 1, 0, 0)
        names += stub.encode() + b"\0"
    sections = [
        Section(".rodata", PROGBITS, strings),
        Section(".symtab", SYMTAB, bytes(symbols), link=4, entry_size=24),
        Section(".strtab", STRTAB, bytes(names)),
    ]
    return build.host(b"".join(build.padded(data, 4096) for data in bundles), more=sections)


def found(*sources, **options):
    return [(finding.rule, finding.kernel) for finding in softgpu.lint(*sources, **options).findings]


@pytest.mark.parametrize(
    ("name", "strings", "is_registered"),
    [
        ("scan", b"scan\0", True),
        ("scan", b"\x01scan\0", True),
        ("scan", bytes(CHUNK_BYTES - 2) + b"scan\0", True),
        ("scan", b"block_scan\0could not scan\0scanner\0scan", False),
        ("scan", b"x" * CHUNK_BYTES + b"scan\0", False),
        ("_Z4scanv", b"in _Z3runv: _Z4scanv\0", True),
    ],
    ids=["whole", "after data", "across chunks", "part", "end of a long one", "mangled tail"],
)
def test_a_name_counts_only_as_a_string_of_its_own(name, strings, is_registered):
    data = host(bundle(gfx1200=[name], gfx1201=[]), strings=strings)
    assert found(data) == [("kernel-missing", name)] * is_registered


WAVE32, WAVE64, OF_INT = (
    "_Z4scanIfLN4wave4sizeE0EEvv",
    "_Z4scanIfLN4wave4sizeE1EEvv",
    "_Z4scanIiLN4wave4sizeE1EEvv",
)


def registering(*names):
    stubs = [name.replace("4scan", "19__device_stub__scan") for name in names]
    return {"strings": "".join(f"{name}\0" for name in names).encode(), "stubs": stubs}


@pytest.mark.parametrize(
    ("images", "registered", "missing"),
    [
        ({"gfx1200": [WAVE64], "gfx1201": [WAVE32]}, [WAVE32, WAVE64], []),
        ({"gfx1201": [WAVE32]}, [WAVE32, WAVE64], []),
        ({"gfx1200": [WAVE64], "gfx1201": [WAVE32]}, [WAVE64], [WAVE64]),
        ({"gfx1201": [WAVE32]}, [WAVE64], [WAVE64]),
        ({"gfx1200": [WAVE32, WAVE64], "gfx1201": [WAVE32]}, [WAVE32, WAVE64], [WAVE64]),
        ({"gfx1201": [WAVE32]}, [WAVE32, OF_INT], [OF_INT]),
    ],
)
def test_a_host_may_choose_among_instances_that_it_registers(images, registered, missing):
    data = host(bundle(**images), **registering(*registered))
    assert found(data) == [("kernel-missing", name) for name in missing]


@pytest.mark.parametrize(
    ("held", "other", "is_missing"),
    [
        ("_ZN2ns4scan7stage_1Ev", "_ZN2ns4scan7stage_2Ev", True),
        ("_Z4scanI10block_q4_0Evv", "_Z4scanI10block_q4_1Evv", True),
        ("_Z4scanI6STAGE1Evv", "_Z4scanI6STAGE2Evv", True),
        ("_Z4scanI10block_q4_0Li32EEvv", "_Z4scanI10block_q4_0Lin1EEvv", False),
        ("_Z4scanI4kindLS0_1EEvv", "_Z4scanI4kindLS0_12EEvv", False),
        ("_Z4scanIL4kind0EEvv", "_Z4scanIL4kind1EEvv", False),
    ],
)
def test_digits_in_an_identifier_are_no_constant(held, other, is_missing):
    data = host(bundle(gfx1201=[held]), **registering(held, other))
    assert found(data) == [("kernel-missing", other)] * is_missing


def test_an_empty_image_is_no_error_under_a_filter_either():
    data = host(bundle(gfx1200=[WAVE32, OF_INT], gfx1201=[]), **registering(WAVE32, OF_INT))
    assert (found(data), found(data, target="gfx1201")) == ([("empty-image", WAVE32)], [])


def test_the_finding_is_at_the_image_that_lacks_it():
    (finding,) = softgpu.lint(LOADING / "libstub.so").findings
    assert (finding.kernel, finding.location.path[-1].name) == ("_Z4wipeIiEvPT_", HIP + "gfx1201")
    assert "gfx90a image has" in finding.message


@pytest.mark.parametrize(
    ("stub", "name"),
    [
        ("__device_stub__fill", "fill"),
        ("_Z19__device_stub__fillv", "_Z4fillv"),
        ("_ZN2v119__device_stub__fillEv", "_ZN2v14fillEv"),
        (f"_Z115__device_stub__{'f' * 100}v", f"_Z100{'f' * 100}v"),
    ],
)
def test_a_stub_gives_the_name_of_its_kernel(stub, name):
    registers = {"strings": name.encode() + b"\0", "stubs": [stub]}
    assert found(host(bundle(gfx1201=["other"]), **registers)) == [("kernel-missing", name)]
    assert found(host(bundle(gfx1201=[name]), **registers)) == []


def test_a_stub_whose_name_is_not_registered():
    """With -fgpu-rdc a static kernel's device name has a suffix."""
    data = host(bundle(gfx1201=["k.static.1"]), strings=b"k.static.1\0", stubs=["__device_stub__k"])
    assert found(data) == []


@pytest.mark.parametrize(
    ("other", "options"),
    [
        (bundle(gfx1200=["k"]), {"target": "gfx1201"}),
        (build.bundle(("hip-spirv64-amd-amdhsa--amdgcnspirv", b"\x03\x02\x23\x07" + bytes(16))), {}),
        (build.BUNDLE_MAGIC + b"\xff" * 8, {}),
        (build.bundle((HIP + "gfx1201", code_object(kernel())[:-8])), {}),
    ],
    ids=["filtered", "spirv", "damaged bundle", "damaged image"],
)
def test_a_bundle_that_was_not_read_may_have_the_kernel(other, options):
    data = host(bundle(gfx1201=["other"]), other, strings=b"k\0", stubs=["__device_stub__k"])
    assert found(data, **options) == []


@pytest.mark.parametrize(
    ("second", "stubs", "collides"),
    [
        ({"gfx1201": [taking("k", 8)]}, ["__device_stub__k"], True),
        ({"gfx1201": [taking("k", 4)]}, ["__device_stub__k"], False),
        ({"gfx1200": [taking("k", 8)]}, ["__device_stub__k"], False),
        ({"gfx1201": [taking("k", 8)]}, ["__device_stub__k", "__device_stub__k.llvm.7"], False),
        ({"gfx1201": [taking("k", 8)]}, [], False),
    ],
)
def test_kernels_collide_only_behind_one_stub(second, stubs, collides):
    data = host(bundle(gfx1201=[taking("k", 4)]), bundle(**second), stubs=stubs)
    assert found(data) == [("kernel-collision", "k")] * collides


def test_each_host_stands_alone(save):
    lacking, sound = (
        save(host(bundle(gfx1200=["k"], gfx1201=[]), strings=b"k\0")),
        save(host(bundle(gfx1201=["k"]))),
    )
    assert found(lacking, sound, lacking) == [("kernel-missing", "k")] * 2


def compiled(triple, output, source=LOADING / "src/stub.hip"):
    options = ["-x", "hip", "-nogpulib", "-nogpuinc", "-O2", "-w", f"--target={triple}", "-c"]
    gpus = ["--offload-arch=gfx1201", "--offload-arch=gfx90a", f"-I{ROOT / 'fixtures/src'}"]
    oracle.run("clang", *options, *gpus, source, "-o", output)
    return output


@pytest.mark.slow
def test_a_host_that_is_not_linked_yet(tmp_path):
    assert found(compiled("x86_64-linux-gnu", tmp_path / "stub.o")) == [("kernel-missing", "_Z4wipeIiEvPT_")]


@pytest.mark.slow
def test_a_string_is_no_variable_in_a_host_that_registers_none(save, tmp_path):
    source = b"""
        #include "mini.h"
        #ifdef __gfx90a__
        __attribute__((used)) __device__ int table[4];
        #endif
        extern "C" __global__ void k() {}
        const char *option() { return "table"; }
    """
    assert found(compiled("x86_64-linux-gnu", tmp_path / "a.o", save(source, "a.hip"))) == []


def test_the_new_driver_keeps_the_names_in_a_section_of_their_own():
    names = Section(".llvm.rodata.offloading", PROGBITS, b"k\0")
    assert found(build.host(bundle(gfx1200=["k"], gfx1201=[]), more=[names])) == [("kernel-missing", "k")]


@pytest.mark.slow
def test_a_windows_library(tmp_path):
    source = compiled("x86_64-pc-windows-msvc", tmp_path / "stub.obj")
    library = tmp_path / "stub.dll"
    oracle.run(
        "lld-link", "/dll", "/noentry", "/nodefaultlib", "/force:unresolved", source, f"/out:{library}"
    )
    assert found(library) == [("kernel-missing", "_Z4wipeIiEvPT_")]
