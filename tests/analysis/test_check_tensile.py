"""check on Tensile folders. test_check_tensile_on_hip.py holds the same rules to the real libraries."""

import tarfile
import zipfile
import zlib

import msgpack
import pytest

from softgpu.analysis.check.result import Verdicts
from softgpu.api.check import InventoryCollector
from softgpu.api.collectors import collect
from softgpu.api.session import Session
from softgpu.reading.request import Request
from softgpu.target.identity import parse_target
from tests.analysis.test_check_stacks import (  # noqa: F401  Fixtures.
    HIPBLASLT,
    ROCBLAS,
    check,
    code,
    host,
    tensile,
    tree,
    verdicts,
    wheel,
)
from tests.support import ROOT, run

# ruff: noqa: F811  A fixture's name is also an argument's.
GPU = "gfx1100"
LFS_POINTER = b"version https://git-lfs.github.com/spec/v1\noid sha256:" + b"0" * 64 + b"\nsize 9\n"
CATALOGUE = f"{ROCBLAS}/TensileLibrary_lazy_{GPU}.dat"
PART = f"{ROCBLAS}/TensileLibrary_SS_{GPU}"
# Tensile writes such a part, and no code for it, where a problem's logic file has no solution.
BLANK_PART = msgpack.packb({"solutions": [], "library": {"type": "Problem", "rows": []}})


def library():
    """A linked library with code for gfx1100."""
    return (ROOT / "tests/cases/stacks/override/lib1100.so").read_bytes()


def without(files, *words):
    return {path: data for path, data in files.items() if not any(word in path for word in words)}


@pytest.mark.parametrize(
    ("name", "folder"),
    [
        ("opt/rocm/lib/librocblas.so.4.4", "opt/rocm/lib/rocblas/library"),
        ("lib/asan/librocblas.so.4", "lib/rocblas/library"),
        ("rocblas/lib/librocblas.so.0", "rocblas/lib/library"),
        ("build/library/src/librocblas.so", "build/Tensile/library"),
        ("usr/lib/x86_64-linux-gnu/librocblas.so.5", "usr/lib/x86_64-linux-gnu/rocblas/5.1.0/library"),
        ("usr/lib64/rocm/gfx11/lib/librocblas.so.4", "usr/lib64/rocm/gfx11/lib/rocblas/library"),
        ("_rocm_sdk_libraries_gfx110X/bin/rocblas.dll", "_rocm_sdk_libraries_gfx110X/bin/rocblas/library"),
        ("a.libs/librocblas-0123abcd.so.4", "a/rocblas/library"),
        ("lib/libhipblaslt.so.1", f"{HIPBLASLT}/{GPU}"),
    ],
)
def test_a_library_needs_the_folder_that_it_looks_for(tree, wheel, name, folder):
    files = {name: library()}
    assert (verdicts(GPU, tree(files)), verdicts(GPU, wheel("a", files))) == (["unknown"], ["unknown"])
    data = tensile(folder, GPU)
    assert verdicts(GPU, tree(data)) == ["native"]
    assert verdicts(GPU, wheel("b", files | data)) == ["native"]
    assert verdicts(GPU, wheel("c", files), wheel("d", data)) == ["native"]


def test_a_misplaced_folder_counts_once_it_is_named(tree):
    top = tree(
        {"lib/librocblas.so": library()}, tensile("share/rocblas/library", GPU), tensile(HIPBLASLT, GPU)
    )
    assert verdicts(GPU, top) == ["unknown"]
    assert verdicts(GPU, top / "lib", top / HIPBLASLT) == ["unknown"]
    assert verdicts(GPU, top / "lib", top / "share/rocblas/library") == ["native"]


def test_the_advised_exclude_accepts_a_build_without_tensile(tree, wheel):
    files = {"lib/librocblas.so": library()}
    for source in (tree(files), wheel("a", files)):
        assert "--exclude '*/rocblas/*'" in check(GPU, source).gaps[0].reason
        assert check(GPU, source, exclude="*/rocblas/*").verdict == "native"
        assert verdicts("gfx942", source) == ["missing"]


def test_another_gpus_package_does_not_supply_the_folder(wheel):
    own = wheel(f"device_{GPU}", {"lib/k.co": code(GPU)})
    other = wheel("device_gfx942", tensile(f"{ROCBLAS}/gfx942", "gfx942"))
    assert verdicts(GPU, wheel("a", {"lib/librocblas.so": library()}), own, other) == ["partial"]


@pytest.mark.parametrize(
    ("change", "dropped", "reason"),
    [
        ({}, ("co",), "no Tensile code object"),
        ({CATALOGUE: b""}, (), "no catalogue"),
        ({CATALOGUE: LFS_POINTER}, (), "no catalogue"),
        ({f"{CATALOGUE}.zlib": b"x"}, (), None),
        ({f"{PART}.dat": b""}, (), "no catalogue"),
        ({}, ("Kernels",), "helper kernels"),
        ({}, ("_SS_",), "but the helper kernels"),
        ({f"{ROCBLAS}/TensileLibrary_HH_{GPU}.dat": b"\x80"}, (), "the code that it lists"),
        ({f"{ROCBLAS}/TensileLibrary_HH_{GPU}.dat": BLANK_PART}, (), None),
        ({f"{ROCBLAS}/TensileLibrary_HH_{GPU}.dat.zlib": zlib.compress(BLANK_PART)}, (), None),
        ({f"{ROCBLAS}/TensileLibrary_HH_{GPU}.yaml": b"library: {}\nsolutions: []\n"}, (), None),
        ({f"{ROCBLAS}/TensileLibrary_HH_gfx942.dat": b""}, (), None),
        ({f"{ROCBLAS}/TensileLibrary_HH_fallback.dat": b"\x80"}, (), None),
        ({f"{ROCBLAS}/{GPU}/README": b"text"}, (), "in place of the folder above"),
    ],
)
def test_what_a_tensile_folder_needs(tree, wheel, change, dropped, reason):
    files = without(tensile(ROCBLAS, GPU), *dropped) | change | {"libk.so": host(GPU)}
    for source in (tree(files), wheel("a", files)):
        result = check(GPU, source)
        assert result.verdict == ("partial" if reason else "native")
        assert [reason in gap.reason for gap in result.gaps] == [True] * bool(reason)


def lazy(*parts):
    rows = [{"library": {"type": "Placeholder", "value": f"TensileLibrary_{part}"}} for part in parts]
    return msgpack.packb({"solutions": [], "library": {"type": "Problem", "rows": rows}})


FALLBACK = {
    CATALOGUE: lazy(f"SS_{GPU}", "HH_fallback"),
    f"{ROCBLAS}/TensileLibrary_HH_fallback.dat": b"\x80",
    f"{ROCBLAS}/TensileLibrary_HH_fallback_{GPU}.hsaco": code(GPU),
}


@pytest.mark.parametrize(
    ("dropped", "reason", "matters_if_split"),
    [
        ("nothing", None, False),
        (f"SS_{GPU}", f"lacks 1 of the parts that TensileLibrary_lazy_{GPU}.dat lists", True),
        (f"SS_{GPU}.dat", f"such as TensileLibrary_SS_{GPU}", True),
        (f"fallback_{GPU}", "the code that it lists", True),
        ("fallback.dat", "such as TensileLibrary_HH_fallback", False),
    ],
)
def test_a_lazy_catalogue_needs_the_parts_that_it_lists(wheel, dropped, reason, matters_if_split):
    files = without(tensile(ROCBLAS, GPU) | FALLBACK, dropped)
    assert [reason in gap.reason for gap in check(GPU, wheel("a", files)).gaps] == [True] * bool(reason)
    assert check(GPU, wheel(f"device_{GPU}", files)).is_yes != matters_if_split


def test_helper_kernels_are_opened_only_as_hsaco(tree):
    files, helpers = tensile(ROCBLAS, GPU), f"{ROCBLAS}/Kernels.so-000-{GPU}"
    files[f"{helpers}.co"] = files.pop(f"{helpers}.hsaco")
    (gap,) = check(GPU, tree(files)).gaps
    assert "lacks the helper kernels" in gap.reason


def test_a_compressed_catalogue_lists_its_parts_too(tree):
    files = tensile(HIPBLASLT, GPU, "TensileLibrary_lazy_{}.dat.zlib")
    files[f"{HIPBLASLT}/TensileLibrary_lazy_{GPU}.dat.zlib"] = zlib.compress(lazy(f"HH_{GPU}"))
    assert verdicts(GPU, tree(files)) == ["partial"]


@pytest.mark.parametrize(("folder", "is_yes"), [(ROCBLAS, True), (HIPBLASLT, False)])
def test_hipblaslt_tries_no_subfolder_for_xnack(tree, folder, is_yes):
    assert check("gfx90a:xnack-", tree(tensile(f"{folder}/gfx90a-xnack-", "gfx90a"))).is_yes == is_yes


def test_a_part_may_have_source_kernels_alone(tree):
    part = f"{ROCBLAS}/TensileLibrary_HH_gfx90a"
    files = {f"{part}.dat": b"\x80", f"{part}-xnack-.hsaco": code("gfx90a:xnack-")}
    assert verdicts("gfx90a:xnack-", tree(tensile(ROCBLAS, "gfx90a"), files)) == ["native"]


@pytest.mark.parametrize("folder", [ROCBLAS, HIPBLASLT])
def test_an_empty_subfolder_is_taken(tree, folder):
    top = tree(tensile(folder, GPU))
    (top / folder / GPU).mkdir()
    assert [(gap.location.file, gap.stops) for gap in check(GPU, top).gaps] == [
        (str(top / folder / GPU), "library")
    ]


@pytest.mark.parametrize(("folder", "is_yes"), [(ROCBLAS, False), (HIPBLASLT, True)])
def test_only_rocblas_reads_no_compressed_catalogue(tree, folder, is_yes):
    assert check(GPU, tree(tensile(folder, GPU, "TensileLibrary_lazy_{}.dat.zlib"))).is_yes == is_yes


def test_a_catalogue_that_is_a_link(tree, tmp_path):
    top = tree(tensile(ROCBLAS, GPU, None))
    (top / CATALOGUE).symlink_to(tmp_path / "outside")
    assert verdicts(GPU, top) == ["unknown"]
    (tmp_path / "outside").write_bytes(b"\x80")
    assert (check(GPU, top).verdict, check(GPU, top, follow_links=True).verdict) == ("unknown", "native")


def test_extension_kernels_alone_are_no_hipblaslt(tree):
    top = tree({"lib/libhipblaslt.so.1": library(), f"{HIPBLASLT}/extop_{GPU}.co": code(GPU)})
    result = check(GPU, top)
    assert (result.verdict, [part.exclude for part in result.optional]) == ("partial", ["*/hipblaslt/*"])
    assert check(GPU, top, exclude="*/hipblaslt/*").verdict == "native"


@pytest.mark.parametrize(
    ("change", "dropped", "words"),
    [
        ({}, "lazy", "that lists it; the library cannot start"),
        ({CATALOGUE: b""}, "nothing", "LFS pointer; the library cannot start"),
        ({}, "Kernels", "hsaco; only the operations that need it fail"),
        ({f"{PART}.co": b""}, "nothing", "LFS pointer; only the operations that need it fail"),
    ],
)
def test_a_gap_says_how_much_it_stops(tree, change, dropped, words):
    assert words in run("check", tree(without(tensile(ROCBLAS, GPU), dropped), change), "--device", GPU).out


def test_a_subfolder_for_xnack_needs_a_later_rocblas(tree):
    result = check("gfx90a:xnack-", tree(tensile(f"{ROCBLAS}/gfx90a-xnack-", "gfx90a")))
    assert (result.verdict, result.requires[-1]) == (
        "native",
        "a Tensile subfolder for an xnack setting (after rocBLAS 7.2)",
    )


def hipblaslt_with_mapping():
    with zipfile.ZipFile(ROOT / "tests/cases/tensile/lt_whole.whl") as archive:
        return {"lib/libhipblaslt.so.1": archive.read("libhipblaslt.so.1")}


@pytest.mark.parametrize(
    ("mapping", "data", "is_yes"),
    [
        (f"{GPU}/TensileLiteLibrary_lazy_Mapping.dat", b"\x80", True),
        (f"{GPU}/TensileLiteLibrary_lazy_{GPU}_Mapping.dat.zlib", zlib.compress(b"\x80"), True),
        (f"{GPU}/TensileLiteLibrary_lazy_gfx942_Mapping.dat", b"\x80", False),
        (f"{GPU}/TensileLiteLibrary_lazy_Mapping.dat", b"", False),
        ("TensileLiteLibrary_lazy_Mapping.dat", b"\x80", False),
    ],
    ids=["shared", "own", "another's", "empty", "above"],
)
def test_the_mapping_lies_beside_the_catalogue(wheel, mapping, data, is_yes):
    library = hipblaslt_with_mapping() | {f"{HIPBLASLT}/{mapping}": data, "lib/libk.so": host(GPU)}
    folder = tensile(f"{HIPBLASLT}/{GPU}", GPU)
    assert check(GPU, wheel("a", library | folder)).is_yes == is_yes


def test_the_mapping_may_be_in_another_package(wheel):
    library = hipblaslt_with_mapping() | {"lib/libk.so": host(GPU)}
    mapping = {f"{HIPBLASLT}/TensileLiteLibrary_lazy_Mapping.dat": b"\x80"}
    folder = wheel("a", tensile(HIPBLASLT, GPU))
    assert verdicts(GPU, folder, wheel("b", library)) == ["partial"]
    assert verdicts(GPU, folder, wheel("c", library | mapping)) == ["native"]


def test_other_gpus_code_need_not_be_opened(tree):
    broken = {f"{ROCBLAS}/TensileLibrary_SS_gfx942.co": code("gfx942")[:100]}
    session = Session([tree(tensile(ROCBLAS, "gfx1030"), tensile(ROCBLAS, "gfx942"), broken)])
    devices = [parse_target(name) for name in ("gfx1031", GPU)]
    collector = InventoryCollector(session, devices, skips_other_gpus=True)
    collect(session, Request(), [collector])
    twin, lacking = map(Verdicts(collector.inventory).check, devices)
    assert (session.complete, session.admitted_images) == (True, 2)
    assert (twin.override.processor, lacking.verdict) == ("gfx1030", "missing")
    assert lacking.gaps[0].has == ("gfx942", "gfx1030")


def test_the_wheels_in_uvs_cache_install_into_one_tree(tree):
    cache = ".cache/uv/archive-v0"
    top = tree({f"{cache}/a/lib/librocblas.so.4": library()}, tensile(f"{cache}/b/{ROCBLAS}", GPU))
    assert verdicts(GPU, top) == ["native"]
    assert verdicts(GPU, tree({"site/lib/librocblas.so.4": library()})) == ["unknown"]


@pytest.mark.parametrize(("name", "stored"), [(CATALOGUE, "TensileLibrary.dat"), (f"{PART}.co", "k.co")])
@pytest.mark.parametrize(
    ("target", "verdict"), [("second", "native"), ("lost", "unknown"), ("loop", "unknown")]
)
def test_a_link_counts_alike_in_a_folder_and_in_its_tar(tree, tmp_path, name, stored, target, verdict):
    top = tree(tensile(ROCBLAS, GPU))
    link = top / name
    for folder in ("store", "second", "loop"):
        (top / folder).mkdir()
    link.rename(top / "store" / stored)
    (top / "second" / stored).symlink_to(f"../store/{stored}")
    (top / "loop" / stored).symlink_to(stored)
    link.symlink_to(f"../../../{target}/{stored}")
    with tarfile.open(tmp_path / "tree.tar", "w") as archive:
        archive.add(top, "tree")
    assert verdicts(GPU, top) == verdicts(GPU, tmp_path / "tree.tar") == [verdict]
