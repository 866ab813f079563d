"""check against what AOTriton and HIP open. docs/check.md has the source of each rule."""

import lzma
import struct

import pytest

from tests import build
from tests.analysis.test_check_stacks import (  # noqa: F401  Fixtures.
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


def bundle(*targets):
    return build.bundle(*((build.HIP + target, code(target)) for target in targets))


def aks2(image):
    entry = struct.pack("<5I", 0, 64, 0, len(image), 2) + b"a\0"
    return b"AKS2" + struct.pack("<3I", len(entry + image), 1, len(entry)) + lzma.compress(entry + image)


@pytest.mark.parametrize(
    ("path", "verdict"),
    [
        ("amd-gfx110x/flash/a___gfx110x.aks2", "native"),
        ("amd-gfx11xx/flash/a.aks2", "native"),
        ("flash/a___Navi31.aks2", "native"),
        ("amd-gfx942/flash/a.aks2", "missing"),
        ("amd-gfx115x/flash/a___gfx110x.aks2", "missing"),
    ],
)
def test_a_pack_serves_only_the_gpus_that_its_path_covers(tree, path, verdict):
    top = tree({f"aotriton.images/{path}": aks2(code(GPU))})
    assert verdicts(GPU, top) == [verdict]
    assert verdicts(GPU, top / "aotriton.images" / path) == ["native"]


def test_hip_does_not_find_gfx9_generic_for_gfx906(save):
    devices = "gfx900,gfx906,gfx906:sramecc-:xnack-"
    assert verdicts(devices, save(host("gfx9-generic"))) == ["generic", "missing", "missing"]
    assert verdicts(devices, save(build.ccob(bundle("gfx9-generic")))) == ["generic", "missing", "missing"]
    assert verdicts(devices, save(code("gfx9-generic"))) == ["generic"] * 3
    assert verdicts("gfx942:sramecc+", save(host("gfx9-4-generic"))) == ["generic"]


def test_a_member_that_hip_does_not_know_is_a_requirement(save):
    def is_required(device, data):
        return any("member of gfx11-generic" in need for need in check(device, save(data)).requires)

    assert is_required("gfx1154", host("gfx11-generic"))
    assert is_required("gfx1153", host("gfx11-generic"))
    assert not is_required("gfx1151", host("gfx11-generic"))
    assert not is_required("gfx1154", code("gfx11-generic"))


def test_one_bundle_file_does_not_hide_what_another_lacks(tree):
    top = tree({"a.hipfb": bundle("gfx90a"), "b.hipfb": bundle("gfx90a", "gfx942")})
    for inputs in ([top], sorted(top.iterdir())):
        assert verdicts("gfx90a,gfx942", *inputs) == ["native", "partial"]
        assert [str(gap.location) for gap in check("gfx942", *inputs).gaps] == [str(top / "a.hipfb")]


def test_bundle_files_that_are_named_for_gpus_are_picked_from(tree):
    top = tree({"a_gfx90a.hipfb": bundle("gfx90a"), "b_gfx942.hipfb": bundle("gfx942")})
    assert (verdicts("gfx942", top), verdicts("gfx942", *top.iterdir())) == (["native"], ["native"])


def test_a_gap_in_loose_code_names_its_files(wheel):
    files = {f"a/{name}.hsaco": code("gfx942") for name in "xyz"} | {"a/libk.so": host(GPU)}
    out = run("check", wheel("a", files), "--device", GPU).out
    assert "its loose code in a (x.hsaco and 2 more): no image is for gfx1100" in out


def test_the_runtimes_own_objects_get_a_remark():
    result = check(GPU, ROOT / "tests/cases/unseen/runtime_only.whl")
    assert result.verdict == "no_device_code"
    assert ["the runtime's own" in remark.message for remark in result.remarks] == [True]


def test_a_groups_packs_do_not_stand_in_for_a_gpus_own_package(wheel):
    packs = {f"aotriton.images/amd-gfx11xx/{gpu}.aks2": aks2(code(gpu)) for gpu in (GPU, "gfx1101")}
    group = wheel("device_gfx11", packs)
    own = [wheel(f"device_{gpu}", tensile(f"{ROCBLAS}/{gpu}", gpu)) for gpu in (GPU, "gfx942")]
    assert verdicts("gfx1100,gfx942,gfx1101,gfx1201", group, *own) == [
        "native",
        "native",
        "partial",
        "missing",
    ]
    assert verdicts("gfx1101", group) == ["native"]
