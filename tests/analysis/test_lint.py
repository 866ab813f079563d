import pytest

from softgpu.analysis.lint.findings import RULES
from tests import build
from tests.build import GFX906, GFX942, HIP, bundle, code_object, kernel, metadata
from tests.support import FIXTURES, ROOT, fixture, run

HEALTHY = code_object(kernel())
WAVE64 = {"properties": 0}
LOADING = ROOT / "tests/cases/loading"
RUNTIME = ROOT / "tests/cases/runtime"


def argument(offset, size):
    return {".offset": offset, ".size": size, ".value_kind": "by_value"}


def function_at(offset):
    return build.symbol(1, build.FUNCTION, 5, build.TEXT_ADDRESS + offset, 4)


def noted(*targets):
    return code_object(
        flags=0x64C, notes=[metadata(target=f"amdgcn-amd-amdhsa--{target}") for target in targets]
    )


TRIPS = {
    "duplicate-entry": bundle((HIP + "gfx1201", HEALTHY), (HIP + "gfx1201", HEALTHY)),
    "mixed-any-feature": bundle(
        (HIP + "gfx942", code_object(flags=GFX942)), (HIP + "gfx942:xnack-", code_object(flags=0x64C))
    ),
    "entry-id-mismatch": bundle((HIP + "gfx1200", HEALTHY)),
    "entry-not-code": bundle((HIP + "gfx1201", b"text")),
    "metadata-target-mismatch": noted("gfx942:xnack+"),
    "notes-differ": noted("gfx942", "gfx942:xnack-"),
    "generic-version": code_object(flags=0x59),
    "unknown-processor": code_object(flags=0xF7),
    "conflicting-notes": fixture("two_notes_conflict.hsaco"),
    "duplicate-kernel": code_object(kernel(), notes=[metadata(kernel(), kernel())]),
    "symbol-name": code_object(kernel(symbol="other.kd")),
    "descriptor-missing": code_object(notes=[metadata(kernel())]),
    "descriptor-without-metadata": code_object(kernel(), kernel("j"), notes=[metadata(kernel())]),
    "descriptor-symbol": code_object(kernel(), descriptor_size=32),
    "entry-alignment": code_object(kernel(), entry_shift=4).replace(function_at(0), function_at(4)),
    "entry-point-mismatch": code_object(kernel(), entry_shift=256),
    "lds-mismatch": code_object(kernel(), fields={"lds": 4}),
    "scratch-mismatch": code_object(kernel(private_segment_fixed_size=4)),
    "scratch-enable": code_object(kernel(private_segment_fixed_size=4), fields={"scratch": 4}),
    "kernarg-size-mismatch": code_object(kernel(), fields={"kernarg": 8}),
    "wave-size-mismatch": code_object(kernel(), fields=WAVE64),
    "wgp-mode-mismatch": code_object(kernel(workgroup_processor_mode=1)),
    "dynamic-stack-mismatch": code_object(kernel(uses_dynamic_stack=True)),
    "vgpr-allocation": code_object(kernel(vgpr_count=9)),
    "sgpr-allocation": code_object(kernel(sgpr_count=9, wavefront_size=64), flags=GFX906, fields=WAVE64),
    "agpr-count": code_object(kernel(agpr_count=5)),
    "accum-offset": code_object(kernel(wavefront_size=64), flags=GFX942, fields=WAVE64 | {"rsrc3": 2}),
    "user-sgpr-count": code_object(kernel(), fields={"properties": 1 << 10 | 1 << 3}),
    "reserved-bits": code_object(kernel(), fields={"rsrc1": 1 << 28}),
    "argument-layout": code_object(kernel(kernarg_segment_size=16, args=[argument(0, 8), argument(4, 4)])),
    "workgroup-size": code_object(kernel(reqd_workgroup_size=[16, 16, 2])),
    "lds-limit": code_object(kernel(group_segment_fixed_size=65540), fields={"lds": 65540}),
    "register-limit": code_object(kernel(vgpr_count=264), fields={"rsrc1": 32}),
    "wave-size-unsupported": code_object(kernel(), flags=GFX906),
    "scratch-limit": (LOADING / "scratch_over.hsaco").read_bytes(),
    "entry-passed-over": (LOADING / "id_few_dashes.hipfb").read_bytes(),
    "symtab-missing": (LOADING / "stripped.hsaco").read_bytes(),
    "undefined-symbol": (LOADING / "undefined.hsaco").read_bytes(),
    "kernel-missing": (LOADING / "libstub.so").read_bytes(),
    "variable-missing": (LOADING / "libvar.so").read_bytes(),
    "empty-image": build.host(
        bundle(
            (HIP + "gfx1200", code_object(flags=0x48)), (HIP + "gfx1201", code_object(kernel(), kernel("j")))
        ),
        more=[build.Section(".rodata", build.PROGBITS, b"k\0j\0")],
    ),
    "kernel-collision": (LOADING / "libcollide.so").read_bytes(),
    "repeated-printf": (LOADING / "printf_same.hsaco").read_bytes(),
    "nested-bundle": (RUNTIME / "nested.hipfb").read_bytes(),
    "elf-header": code_object(kernel(), os_abi=0),
    "elf-tables": (RUNTIME / "no_segments.hsaco").read_bytes(),
    "duplicate-symbol": (RUNTIME / "defined_twice.hsaco").read_bytes(),
    "symbol-type": (RUNTIME / "indirect_function.hsaco").read_bytes(),
    "relocation-type": (RUNTIME / "relocation_none.hsaco").read_bytes(),
    "metadata-unusable": (RUNTIME / "no_note.hsaco").read_bytes(),
    "function-not-exported": (RUNTIME / "function_not_exported.hsaco").read_bytes(),
}


def lint(*arguments):
    return run("lint", *arguments, "--format", "json")


@pytest.mark.parametrize("rule", RULES)
def test_each_rule_has_an_input_that_trips_it_alone(save, rule):
    result = lint(save(TRIPS[rule]))
    assert [(finding["rule"], finding["severity"]) for finding in result.json["findings"]] == [
        (rule, RULES[rule])
    ]
    # Reading the kernels of these two meets the same fault, as an error.
    is_incomplete = rule in ("symbol-type", "metadata-unusable")
    assert result.status == (3 if is_incomplete else RULES[rule] == "error")


@pytest.mark.parametrize("rule", RULES)
def test_each_rule_is_in_the_manual(rule):
    assert f"| `{rule}` | {RULES[rule]} |" in (ROOT / "docs/lint.md").read_text()


FAULTY_FIXTURES = {
    "two_notes_conflict.hsaco": {"conflicting-notes"},
    "header_only_big_endian.elf": {"elf-tables"},
    "header_only_hsa.elf": {"elf-tables"},
    "no_sections.hsaco": {"symtab-missing"},
    "no_sections_gnu_hash.hsaco": {"symtab-missing"},
    "no_symtab.hsaco": {"symtab-missing"},
    "note_only_gfx1201.hsaco": {"elf-header"},
    "note_only_gfx900.hsaco": {"elf-header"},
    "note_only_version_2_0.hsaco": {"elf-header"},
    "ccob1_zstd.hipfb": {"entry-passed-over"},
    # Built without OpenMP's device runtime.
    "libomp_target.so": {"undefined-symbol"},
}


@pytest.mark.parametrize("name", FIXTURES)
def test_healthy_files_raise_no_alarm(name):
    assert {finding["rule"] for finding in lint(name).json["findings"]} == FAULTY_FIXTURES.get(name, set())


def test_a_real_descriptor_that_disagrees_on_lds(save):
    data = fixture("wave64_gfx1201.hsaco")
    offset = data.index(
        (1024).to_bytes(8, "little") + (8).to_bytes(8, "little")
    )  # LDS, scratch and kernarg sizes.
    result = run("lint", save(build.patched(data, offset, "<I", 2048)))
    assert result.status == 1
    assert (
        "flip: error: the metadata has .group_segment_fixed_size 1024, but the descriptor has 2048"
        in result.out
    )


def test_a_descriptor_that_is_only_in_the_static_table(save):
    assert [
        finding["rule"] for finding in lint(save(code_object(kernel(), table=build.SYMTAB))).json["findings"]
    ] == ["function-not-exported"]


def test_oddities_that_clang_produces_raise_no_alarm(save):
    only_agprs = code_object(
        kernel(vgpr_count=8, agpr_count=8, wavefront_size=64), flags=GFX942, fields=WAVE64
    )
    apart = bundle(
        (HIP + "gfx942:xnack-", code_object(flags=0x64C)),
        (HIP + "gfx942:sramecc+:xnack+", code_object(flags=0xF4C)),
    )
    assert lint(save(only_agprs), save(apart)).json["findings"] == []


@pytest.mark.parametrize(
    ("flags", "lanes", "most"),
    [
        (GFX906, 64, 131_056),
        (0x41, 32, 262_136),
        (build.GFX1201, 32, 2_097_144),
        (build.GFX1201, 64, 1_048_572),
    ],
)
def test_scratch_is_held_to_the_figure_of_llvm(save, flags, lanes, most):
    def rules(size):
        fields = {"scratch": size, "rsrc2": 1} | (WAVE64 if lanes == 64 else {})
        data = code_object(
            kernel(private_segment_fixed_size=size, wavefront_size=lanes), flags=flags, fields=fields
        )
        return [finding["rule"] for finding in lint(save(data)).json["findings"]]

    assert (rules(most), rules(most + 1)) == ([], ["scratch-limit"])


def test_strict_and_ignore(save):
    warning, error = save(TRIPS["sgpr-allocation"]), save(TRIPS["lds-mismatch"])
    assert lint(warning, "--strict").status == 1
    assert lint(warning, error, "--strict", "--ignore", "SGPR-allocation, lds-mismatch").status == 0
    assert lint(error, "--ignore", "no-such-rule").status == 2


def test_a_note_may_name_the_processor_of_a_strict_object(save):
    strict = code_object(flags=0xEB, notes=[metadata(target="amdgcn-amd-amdhsa--gfx1250")])
    assert lint(save(strict)).json["findings"] == []


@pytest.mark.parametrize(
    ("name", "device", "rules"),
    [
        ("libstripped.so", "gfx1201", ["symtab-missing"]),
        ("libstripped.so", "gfx90a", []),
        ("stripped.hsaco", "gfx1201", ["symtab-missing"]),
        ("libstub.so", "gfx1201", ["kernel-missing"]),
        ("libstub.so", "gfx90a", []),
        ("libvar.so", "RX 9070", ["variable-missing"]),
        ("libhost_only.so", "gfx90a", ["kernel-missing"]),
    ],
)
def test_a_device_keeps_the_findings_in_the_images_that_it_would_be_given(name, device, rules):
    assert [finding["rule"] for finding in lint(LOADING / name, "--device", device).json["findings"]] == rules
