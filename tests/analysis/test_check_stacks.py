"""check on packages and folders. tests/cases/stacks has the same rules on compiled inputs."""

import pickle
import shlex

import msgpack
import pytest

import softgpu
from softgpu.analysis.check.gpu_names import gpu_name
from softgpu.analysis.check.override import override_for
from tests import build
from tests.support import ROOT, fixture, run

ROCBLAS, HIPBLASLT = "lib/rocblas/library", "lib/hipblaslt/library"
STRIPPED = fixture("no_symtab.hsaco")
DEVICE_BITCODE = b"BC\xc0\xde" + bytes(28) + b"amdgcn-amd-amdhsa"
_XNACK_FLAGS = {"any": 0x100, "off": 0x200, "on": 0x300, "unsupported": 0}


def code(target):
    target = softgpu.parse_target(target)
    flags = target.profile.machine | _XNACK_FLAGS[target.xnack] | 0x400 * (target.sramecc == "any")
    return build.code_object(flags=flags | (target.kind == "generic") << 24)


def host(*bundles):
    """Each argument lists the targets of one bundle."""
    rows = ([(build.HIP + target, code(target)) for target in targets.split()] for targets in bundles)
    return build.host(b"".join(build.bundle(*entries) for entries in rows))


def kpack_host(*paths):
    marker = msgpack.packb({"kernel_name": "k", "kpack_search_paths": list(paths)})
    return build.host(b"", ".text", [build.Section(".rocm_kpack_ref", 1, marker)])


def kpack(target):
    return build.kpack({"k#0": {target: code(target)}})


def tensile(folder, gpu, catalogue="TensileLibrary_lazy_{}.dat"):
    files = {f"Kernels.so-000-{gpu}.hsaco": code(gpu), f"TensileLibrary_SS_{gpu}.co": code(gpu)}
    files |= {catalogue.format(gpu): b"\x80", f"TensileLibrary_SS_{gpu}.dat": b"\x80"} if catalogue else {}
    return {f"{folder}/{name}": data for name, data in files.items()}


def distribution(name, files):
    """The files of a wheel, or of the same wheel once installed."""
    return files | {
        f"{name}-1.0.dist-info/METADATA": f"Name: {name}\nVersion: 1.0\n".encode(),
        f"{name}-1.0.dist-info/RECORD": "".join(f"{path},,\n" for path in files).encode(),
    }


@pytest.fixture
def tree(save, tmp_path):
    def write(*contents):
        for files in contents:
            for path, data in files.items():
                save(data, f"tree/{path}")
        return tmp_path / "tree"

    return write


@pytest.fixture
def wheel(save):
    return lambda name, files: save(build.zip_file(distribution(name, files)), f"{name}-1.0.whl")


def check(device, *inputs, **options):
    return softgpu.check(*inputs, devices=device, **options).results[0]


def verdicts(devices, *inputs):
    return [result.verdict for result in softgpu.check(*inputs, devices=devices).results]


def chosen(device, *inputs):
    return sorted(
        str(image.location.whole_file).rpartition("/")[2] for image in check(device, *inputs).chosen
    )


@pytest.mark.parametrize(
    ("part", "selector", "covered"),
    [
        ("Kernels.so-000-gfx90a-xnack+.hsaco", "gfx90a", "gfx90a"),
        ("libck_gfx950_xnackp.so", "gfx950", "gfx950"),
        ("GFX1100", "gfx1100", "gfx1100"),
        ("gfx1250v0", "gfx1250-a0", "gfx1250-a0"),
        ("gfx1250", "gfx1250", "gfx1250 gfx1250-a0"),
        ("x_gfx1250-strict.co", "gfx1250-strict", ""),
        ("k_gfx11-generic.co", None, "gfx1100 gfx1151"),
        ("rocm-gfx110X-all-7.0", None, "gfx1100"),
        ("amd-gfx11xx", None, "gfx1100 gfx1151"),
        ("gfx12_0", None, "gfx1201"),
        ("blas-gfx11_7.0_amd64.deb", None, "gfx1100 gfx1151"),
        ("uk_gfx9_32x128.co", None, "gfx90a gfx950"),
        ("k_gfx90a_gfx1100.co", None, "gfx90a gfx1100"),
    ],
)
def test_gpu_names(part, selector, covered):
    name, devices = gpu_name(part), "gfx90a gfx950 gfx1100 gfx1151 gfx1201 gfx1250 gfx1250-a0"
    assert name.selector == selector
    assert [id for id in devices.split() if name.covers(softgpu.parse_target(id))] == covered.split()


@pytest.mark.parametrize("part", ["gfx90878.db.txt", "gfx", "gfx2d", "libgfxstream.so", "MI300"])
def test_what_is_no_gpu_name(part):
    assert gpu_name(part) is None


def test_the_alternative_that_is_named_for_the_device_is_the_one_that_counts(tree):
    folder = tree({"libk_gfx942.so": host("gfx90a"), "libk_gfx90a.so": host("gfx90a gfx942 gfx950")})
    assert verdicts("gfx942,gfx90a,gfx950", folder) == ["missing", "native", "native"]


def test_libraries_with_other_stems_are_no_alternatives(tree):
    assert verdicts(
        "gfx906", tree({"libfft_gfx906.so": host("gfx906"), "librng_gfx1101.so": host("gfx1101")})
    ) == ["partial"]


def test_a_library_that_is_passed_over_is_neither_required_nor_chosen(tree):
    folder = tree({"libk_gfx942.so": host("gfx942"), "libk_gfx90a.so": host("gfx90a gfx942")})
    assert chosen("gfx942", folder) == ["libk_gfx942.so"]
    assert [coverage.is_required for coverage in check("gfx942", folder).coverages] == [False, True]


def test_a_name_above_the_input_says_nothing_of_the_code(tree):
    assert verdicts("gfx942", tree({"build-gfx90a/k.co": code("gfx942")}) / "build-gfx90a") == ["native"]


def test_each_kernel_library_needs_its_own_match(tree):
    folder = tree({"a/gfx942/k.co": code("gfx942"), "b/k_gfx90a.co": code("gfx90a")})
    assert [str(gap.location) for gap in check("gfx942", folder).gaps] == [str(folder / "b")]


def test_a_kernel_library_may_fall_back_on_generic_code(tree):
    folder = tree({"k/k_gfx1100.co": code("gfx1100"), "k/k_gfx11-generic.co": code("gfx11-generic")})
    assert verdicts("gfx1100,gfx1101,gfx1200", folder) == ["native", "generic", "missing"]
    assert chosen("gfx1100", folder) == ["k_gfx1100.co"]


def test_one_stripped_object_among_sound_ones_is_a_fault(tree):
    folder = tree({"a.hsaco": code("gfx1201"), "b.hsaco": STRIPPED, "c.hsaco": code("gfx942")})
    assert verdicts("gfx1201,gfx942", folder) == ["partial", "native"]
    result = check("gfx1201", folder)
    assert ([gap.cause for gap in result.gaps], result.offload_arch) == (["unusable"], None)
    assert "LOADER_USE_DYNSYM" in result.gaps[0].reason


def test_an_empty_file_counts_against_the_folder_that_was_named(tree):
    folder = tree({"gfx942/a.co": code("gfx942"), "gfx942/b.co": b""})
    assert verdicts("gfx942", folder / "gfx942") == ["partial"]


def test_a_wheels_name_makes_no_claim_on_its_files(wheel):
    assert verdicts("gfx942", wheel("a_gfx942", {"k.hsaco": code("gfx942"), "page.co": b"x = 1"})) == [
        "native"
    ]


@pytest.mark.parametrize("library", [ROCBLAS, HIPBLASLT])
def test_a_subfolder_with_no_catalogue_hides_the_folder_above_it(tree, library):
    folder = tree(tensile(library, "gfx942"), tensile(f"{library}/gfx942", "gfx942", None))
    assert [(gap.location.file, gap.stops) for gap in check("gfx942", folder).gaps] == [
        (str(folder / library / "gfx942"), "library")
    ]


def test_the_subfolder_for_the_xnack_setting_hides_the_others(tree):
    folder = tree(tensile(f"{ROCBLAS}/gfx90a", "gfx90a"), tensile(f"{ROCBLAS}/gfx90a-xnack+", "gfx90a", None))
    assert verdicts("gfx90a:xnack-,gfx90a:xnack+", folder) == ["native", "partial"]
    assert check("gfx90a", folder).conditions == ["needs xnack-"]


def test_extension_kernels_do_not_stand_in_for_tensile_code(tree):
    folder = tree(tensile(HIPBLASLT, "gfx942"), {f"{HIPBLASLT}/extop_gfx1100.co": code("gfx1100")})
    assert [(gap.cause, gap.has) for gap in check("gfx1100", folder).gaps] == [("absent", ("gfx942",))]


def test_a_tensile_object_may_be_a_compressed_bundle(tree):
    packed = {gpu: build.ccob(build.bundle((build.HIP + gpu, code(gpu)))) for gpu in ("gfx942", "gfx950")}
    files = {f"{ROCBLAS}/TensileLibrary_HH_{gpu}.co": packed["gfx942"] for gpu in packed}
    files |= {f"{ROCBLAS}/TensileLibrary_HH_{gpu}.dat": b"\x80" for gpu in packed}
    folder = tree(tensile(ROCBLAS, "gfx942"), tensile(ROCBLAS, "gfx950"), files)
    assert verdicts("gfx942,gfx950", folder) == ["native", "partial"]


def test_a_tensile_folder_below_a_group_needs_its_own_match(tree):
    folder = tree(tensile(f"gfx11/{ROCBLAS}", "gfx1151"), tensile(f"gfx11/{HIPBLASLT}", "gfx1100"))
    assert verdicts("gfx1151", folder) == ["partial"]


def test_links_stand_for_their_files(tree):
    folder = tree(tensile(ROCBLAS, "gfx1030", None), {"store/catalogue": b"\x80"})
    library = folder / ROCBLAS
    for path in list(library.iterdir()):
        (library / path.name.replace("1030", "1031")).symlink_to(path.name)
    for gpu in ("gfx1030", "gfx1031"):
        (library / f"TensileLibrary_lazy_{gpu}.dat").symlink_to(folder / "store/catalogue")
    assert verdicts("gfx1030,gfx1031", folder) == ["native", "missing"]
    assert check("gfx1030", folder, exclude="store").verdict == "unknown"


def test_a_kpack_archive_may_be_a_link(tree):
    folder = tree({"lib/libk.so": kpack_host("k_@GFXARCH@.kpack"), "store/archive.kpack": kpack("gfx942")})
    assert verdicts("gfx942", folder) == ["partial"]
    (folder / "lib/k_gfx942.kpack").symlink_to("../store/archive.kpack")
    assert verdicts("gfx942", folder) == ["native"]


def test_kpack_looks_for_the_family_but_never_for_a_group(tree):
    archives = {"k_gfx11-generic.kpack": kpack("gfx11-generic"), "k_gfx120X.kpack": kpack("gfx1201")}
    folder = tree({"libk.so": kpack_host("k_@GFXARCH@.kpack")}, archives)
    assert verdicts("gfx1100,gfx1201", folder) == ["generic", "partial"]


def test_kpack_takes_the_most_specific_archive(tree):
    archives = {f"k_{target}.kpack": kpack(target) for target in ("gfx90a", "gfx90a:xnack-")}
    folder = tree({"libk.so": kpack_host("k_@GFXARCH@.kpack")}, archives)
    assert chosen("gfx90a:xnack-", folder) == ["k_gfx90a:xnack-.kpack"]
    assert check("gfx90a:xnack-", folder).requires == ["code object V6", "kpack archives"]


def test_a_search_that_goes_past_an_archive_is_a_requirement():
    result = check("gfx90a:sramecc+:xnack-", ROOT / "tests/cases/stacks/kpack_shadow.zip")
    assert "7.14" in result.requires[-1]


def test_a_wheels_data_folder_installs_at_the_root(wheel):
    library = wheel("a", {"a-1.0.data/platlib/a/libk.so": kpack_host("../b/k.kpack")})
    assert verdicts("gfx942", library, wheel("b", {"b/k.kpack": kpack("gfx942")})) == ["native"]


def test_installed_packages_have_verdicts_of_their_own(tree):
    folder = tree(
        distribution("good", {"good/k.so": host("gfx942 gfx1151")}),
        distribution("old", {"old/k.hsaco": code("gfx942")}),
        distribution("cpu", {"cpu/data.bin": b"data"}),
        distribution("compiler", {"compiler/ocml.bc": DEVICE_BITCODE}),
    )
    (result,) = run("check", folder, "--device", "gfx1151", "--format", "json").json["results"]
    rows = [(package["name"], package["version"], package["verdict"]) for package in result["packages"]]
    assert (result["verdict"], rows) == ("partial", [("old", "1.0", "missing"), ("good", "1.0", "native")])
    assert verdicts("gfx942", folder) == ["native"]


def test_bitcode_in_a_named_archive_asks_nothing_beside_the_packages_in_it(save):
    installed = {f"site/{path}": data for path, data in distribution("a", {"a/k.so": host("gfx942")}).items()}
    bitcode = {"rocm/ocml.bc": DEVICE_BITCODE}
    assert verdicts("gfx942", save(build.zip_file(installed | bitcode))) == ["native"]
    assert verdicts("gfx942", save(build.zip_file(bitcode)), save(host("gfx942"))) == ["partial"]


def test_bitcode_beside_loose_code_for_another_gpu(save):
    result = check("gfx942", save(DEVICE_BITCODE), save(code("gfx90a"), "k.co"))
    assert (result.verdict, [gap.has for gap in result.gaps]) == ("missing", [("gfx90a",)])


def test_installed_packages_for_other_gpus_are_not_at_fault(tree):
    gpus = ("gfx942", "gfx1100")
    folder = tree(*(distribution(f"device_{gpu}", tensile(f"{ROCBLAS}/{gpu}", gpu)) for gpu in gpus))
    result = check("gfx942", folder)
    rows = {package.name: (package.verdict, package.is_required) for package in result.packages}
    assert (result.verdict, rows) == (
        "native",
        {"device_gfx942": ("native", True), "device_gfx1100": ("missing", False)},
    )
    assert [package.is_required for package in check("gfx1201", folder).packages] == [True, True]


def test_files_that_were_copied_into_a_packages_library_count_for_it(tree):
    folder = tree(distribution("torch", tensile(ROCBLAS, "gfx1030")), tensile(ROCBLAS, "gfx1031"))
    assert verdicts("gfx1031", folder) == ["native"]


def test_a_groups_package_is_loaded_beside_the_devices_own(wheel):
    own = wheel("device_gfx1100", {"a/own.co": code("gfx1100")})
    shared = wheel("device_gfx11", {"a/shared.co": code("gfx1100")})
    assert chosen("gfx1100", own, shared) == ["own.co", "shared.co"]


def test_damage_that_may_hide_a_catalogue_is_unknown(save):
    files = tensile(ROCBLAS, "gfx942", None) | {"rest.zip": b"PK\3\4" + bytes(60)}
    result = check("gfx942", save(build.zip_file(files)))
    assert (result.verdict, result.offload_arch) == ("unknown", None)


def test_two_inputs_with_one_name_keep_their_bundles_apart():
    assert verdicts("gfx942", host("gfx942"), host("gfx950")) == ["partial"]


@pytest.mark.parametrize("is_own_package", [False, True])
def test_the_advised_exclude_gives_a_yes(wheel, is_own_package):
    core = {"lib/libk.so": host("gfx942 gfx1151")}
    optional = tensile(HIPBLASLT, "gfx942") | {"lib/libhipblaslt.so.1": host("gfx942")}
    wheels = [wheel("a", core), wheel("b", optional)] if is_own_package else [wheel("a", core | optional)]
    refused = run("check", *wheels, "--device", "gfx1151")
    assert (refused.status, "All that lacks it is hipBLASLt" in refused.out) == (1, True)
    options = shlex.split(refused.out.partition("To accept that, add ")[2].splitlines()[0])
    assert run("check", *wheels, "--device", "gfx1151", *options).status == 0


def test_no_exclude_is_advised_if_more_lacks_or_nothing_would_be_left(tree):
    folder = tree(tensile(HIPBLASLT, "gfx942"))
    assert check("gfx1151", folder).optional == []
    assert check("gfx1151", tree({"libk.so": host("gfx942", "gfx1151")})).optional == []


def test_an_override_must_cure_the_kernel_libraries_too(tree):
    folder = tree({"libk.so": host("gfx1030")}, tensile(ROCBLAS, "gfx1030"))
    assert check("gfx1032", folder).override == ("gfx1030", "10.3.0")
    assert check("gfx1032", tree(tensile(HIPBLASLT, "gfx1032"))).override is None


def test_the_overrides_value_is_decimal():
    assert [override_for(name).value for name in ("gfx90c", "gfx1201")] == ["9.0.12", "12.0.1"]


def test_an_object_for_no_gpu_does_not_hide_the_advice(tree):
    folder = tree({"a.hsaco": fixture("header_only_hsa.elf"), "b.hsaco": code("gfx942")})
    result = check("gfx950", folder)
    assert ([gap.reason for gap in result.gaps], result.offload_arch) == (
        ["no image is for gfx950"],
        "gfx950",
    )


def test_has_lists_only_what_every_bundle_has(save):
    (gap,) = check("gfx1201", save(host("gfx90a gfx942 gfx1100", "gfx90a:xnack- gfx942"))).gaps
    assert gap.has == ("gfx90a:xnack-", "gfx942")


def test_hundreds_of_failures_fit_a_screen_and_come_first(tree):
    libraries = ({f"p{n}/lib{m}.so": host("gfx942") for m in range(12)} for n in range(30))
    folder = tree(*(distribution(f"p{n}", files) for n, files in enumerate(libraries)))
    lines = run("check", folder, "--device", "gfx1151").out.splitlines()
    assert len(lines) <= 24
    assert lines[0].startswith("gfx1151: missing")
    assert "p0/lib0.so, lib1.so, lib10.so and 9 more: no image is for gfx1151" in lines[2]


def test_references_to_one_key_repeat_only_so_much_of_it(save):
    archive = build.kpack({"k#0": {f"gfx{n:0{3 + n % 2 * 200}}": b"BC\xc0\xde" for n in range(500)}}, "none")
    path = save(build.ar(("k.kpack", archive), *[("libk.so", kpack_host("k.kpack"))] * 500))
    bundles = softgpu.check(path, devices="gfx1201").to_dict()["results"][0]["bundles"]
    assert max(len(str(bundle)) for bundle in bundles if bundle["required"]) < 2000


def test_a_path_of_any_depth(save):
    path = save(build.zip_file({"gfx942/" * 5000 + "k.co": code("gfx942")}))
    assert verdicts("gfx942,gfx950", path) == ["native", "missing"]


def test_too_many_folders_are_refused(save, monkeypatch):
    monkeypatch.setattr("softgpu.analysis.check.layout._MOST_NODES", 50)
    path = save(build.zip_file({f"{n}/a/b/c/k.co": b"" for n in range(20)}))
    result = run("check", path, "--device", "gfx942")
    assert (result.status, "over 50 files and folders" in result.err) == (3, True)


def test_a_result_can_be_pickled():
    result = softgpu.check(ROOT / "tests/cases/stacks/uneven.whl", devices="gfx942,gfx90a")
    assert pickle.loads(pickle.dumps(result)).to_dict() == result.to_dict()
