"""The entries that comgr and libomptarget pass over. tests/cases/loading has the loader's refusals."""

import pytest

import softgpu
from tests import build
from tests.build import GFX90A, GFX1250, HIP, bundle, code_object


def passed_over(data):
    return [finding.message for finding in softgpu.lint(data).findings if finding.rule == "entry-passed-over"]


@pytest.mark.parametrize(
    ("entry_id", "flaw"),
    [
        ("hipv4-amdgcn-amd-amdhsa-gfx90a", "KIND-ARCH"),
        ("hipv4-amdgcn-amd-amdhsa-gfx90a:xnack-", "KIND-ARCH"),
        ("hip-amdgcn-amd-amdhsa-gfx9-4-generic", "KIND-ARCH"),
        (HIP + "-gfx90a", "KIND-ARCH"),
        ("hipv4-x86_64-amd-amdhsa--gfx90a", "architecture is 'x86_64'"),
        (HIP, "names no processor"),
        (HIP + "GFX90A", "not how a processor is written"),
        (HIP + "gfx90a ", "not how a processor is written"),
        (HIP + "gfx90a+xnack", "not how a processor is written"),
        (HIP + "fiji", "alias in place of gfx803"),
        (HIP + "gfx90a:xnack", "has no sign"),
        (HIP + "gfx90a:", "has no sign"),
        (HIP + "gfx90a:sram-ecc+", "no feature 'sram-ecc'"),
        (HIP + "gfx900:sramecc-", "no feature 'sramecc'"),
    ],
)
def test_an_id_that_matches_no_device(entry_id, flaw):
    (message,) = passed_over(bundle((entry_id, code_object(flags=GFX90A))))
    assert flaw in message


@pytest.mark.parametrize(
    ("entry_id", "options"),
    [
        ("hip-amdgcn-amd-amdhsa--gfx90a:xnack-:sramecc+", {}),
        ("hipv4-amdgcn-amd-amdhsa-unknown-gfx90a", {}),
        ("hipv4-amdgpu9.0a-amd-amdhsa--gfx90a", {}),
        (HIP + "gfx9-4-generic:xnack-", {}),
        (HIP + "gfx1250:sramecc+", {"flags": GFX1250}),
        (HIP + "gfx1400:xnack+", {}),
        ("hip-amdgcn-amd-amdhsa-gfx90a", {"abi_version": 1}),
        ("hip-amdgcn-amd-amdhsa-gfx90a", {"file_type": 1}),
        ("openmp-amdgcn-amd-amdhsa-gfx90a", {}),
    ],
)
def test_an_id_that_is_sound_or_not_for_comgr(entry_id, options):
    assert passed_over(bundle((entry_id, code_object(**{"flags": GFX90A} | options)))) == []


def test_a_table_that_is_longer_than_hip_reads():
    padding = ("host-" + "x" * 4096, b"")
    (message,) = passed_over(bundle(padding, (HIP + "gfx90a", code_object(flags=GFX90A))))
    assert "4096 bytes" in message


def test_only_the_first_openmp_bitcode_is_compiled():
    bitcode = b"BC\xc0\xde" + bytes(28)
    images = b"".join(build.offload_v2([(gpu, bitcode)]) for gpu in ("gfx90a", "gfx1201"))
    section = build.Section(".llvm.offloading", build.PROGBITS, images, flags=2)
    first, second = softgpu.check(build.host(b"", ".text", [section]), devices="gfx90a,gfx1201").results
    assert (first.verdict, second.verdict) == ("jit", "missing")
    assert "takes the gfx90a bitcode" in second.gaps[0].reason


def test_local_labels_do_not_count_against_the_limit_on_symbols():
    data = code_object(build.kernel(), labels=100)
    (result,) = softgpu.check(data, devices="gfx1201", limits=softgpu.Limits(entries=50)).results
    assert result.verdict == "native"


def test_emptying_a_registered_bundle_does_not_turn_a_no_into_a_yes():
    own = bundle((HIP + "gfx90a", code_object(flags=GFX90A)))
    other = bundle((HIP + "gfx1201", code_object()))
    emptied = bundle(("host-x86_64-unknown-linux-gnu-", b""))
    results = [softgpu.check(build.host(own + second), devices="gfx90a") for second in (other, emptied)]
    assert [result.results[0].verdict for result in results] == ["partial", "unknown"]
