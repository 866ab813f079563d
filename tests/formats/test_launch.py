"""A wave's initial registers against those that LLVM assigns, and the packing of arguments."""

import ctypes
import re
import runpy
import struct
import sys

import pytest

from softgpu import read
from tests import build, oracle
from tests.support import FIXTURES, ROOT, run

ARGUMENT_TYPES = ("ptr addrspace(1)", "i32", "i16", "i16", "i64")
UNUSED = "queue-ptr dispatch-id dispatch-ptr implicitarg-ptr flat-scratch-init"
FROM_MIR = {
    "privateSegmentBuffer": "private_segment_buffer",
    "dispatchPtr": "dispatch_ptr",
    "queuePtr": "queue_ptr",
    "kernargSegmentPtr": "kernarg_segment_ptr",
    "dispatchID": "dispatch_id",
    "flatScratchInit": "flat_scratch_init",
    "privateSegmentSize": "private_segment_size",
    "privateSegmentWaveByteOffset": "private_segment_wavefront_offset",
    "firstKernArgPreloadReg": "kernarg_preload",
    **{f"workGroupID{axis.upper()}": f"workgroup_id_{axis}" for axis in "xyz"},
    **{f"workItemID{axis.upper()}": f"workitem_id_{axis}" for axis in "xyz"},
}


def source(preload, unused, axes):
    """A kernel with scratch, whose assembly says in comments where each argument and work-group ID is."""
    parameters = ", ".join(f"{kind} {'inreg ' * preload}%a{n}" for n, kind in enumerate(ARGUMENT_TYPES))
    values = {str(n): f"{kind} %a{n}" for n, kind in enumerate(ARGUMENT_TYPES)}
    values |= {f"workgroup_id_{axis}": f"i32 %{axis}" for axis in axes}
    absent = [
        f"{unit}-id-{axis}"
        for unit in ("workgroup", "workitem", "cluster")
        for axis in set("xyz") - set(axes)
    ]
    return "\n".join(
        [
            f"define amdgpu_kernel void @k({parameters}) #0 {{",
            *(f"%{axis} = call i32 @llvm.amdgcn.workgroup.id.{axis}()" for axis in axes),
            *(
                f'call void asm sideeffect "; holds {name} $0", "s"({value})'
                for name, value in values.items()
            ),
            "%slot = alloca i32, addrspace(5)",
            "store volatile i32 1, ptr addrspace(5) %slot",
            "ret void }",
            "attributes #0 = { nounwind "
            + " ".join(f'"amdgpu-no-{name}"' for name in [*unused.split(), *absent])
            + "}",
        ]
    )


def assigned(mir):
    """From MIR's `argumentInfo`: the file, first register, count and bits of each value."""
    found = {}
    for name, file, registers, mask in re.findall(r"(\w+): +\{ reg: '\$([sv])(\w+)'(?:, mask: (\d+))?", mir):
        numbers, mask = re.findall(r"\d+", registers), int(mask or 0)
        bits = ((mask & -mask).bit_length() - 1, mask.bit_length() - 1) if mask else None
        if name in FROM_MIR:
            found[FROM_MIR[name]] = (file, int(numbers[0]), len(numbers), bits)
    if "kernarg_preload" in found:
        count = int(re.search(r"numKernargPreloadSGPRs: (\d+)", mir)[1])
        found["kernarg_preload"] = (*found["kernarg_preload"][:2], count, None)
    return found


def used(assembly):
    """The register and bits that each commented value is taken from."""
    origins, found = {}, {}
    for line in assembly.splitlines():
        if half := re.match(r"\s*s_(and|lshr)_b32 (\w+), (\w+), (?:0xffff|16)$", line):
            origins[half[2]] = (half[3], (0, 15) if half[1] == "and" else (16, 31))
        elif comment := re.match(r"\s*; holds (\w+) (\S+)", line):
            found[comment[1]] = origins.get(comment[2], (comment[2], None))
    return found


@pytest.mark.slow
@pytest.mark.parametrize("preload", [False, True], ids=["plain", "preload"])
@pytest.mark.parametrize(("unused", "axes"), [("", "xyz"), (UNUSED, "xyz"), (UNUSED, "xz"), (UNUSED, "xy")])
@pytest.mark.parametrize("gpu", ["gfx906", "gfx90a", "gfx942", "gfx1030", "gfx1100", "gfx1201"])
def test_the_registers_are_those_that_llvm_assigns(gpu, unused, axes, preload):
    def compiled(*options, **keys):
        text = source(preload, unused, axes)
        command = ["-mtriple=amdgcn-amd-amdhsa", f"-mcpu={gpu}", *options]
        return oracle.run("llc", *command, input=text.encode(), text=False, **keys)

    (kernel,) = next(read(compiled("-filetype=obj"))).kernels
    ours = {entry.name: entry for entry in kernel.initial_registers}
    expected = assigned(compiled("-stop-after=prologepilog").decode())
    in_code = used(compiled().decode())

    # MIR has no entry for trap temporaries or single arguments. The Y of an enabled Z comes with it.
    listed = {name: entry[1:5] for name, entry in ours.items() if entry.file != "ttmp" and name != "argument"}
    if "y" not in axes:
        listed.pop("workitem_id_y")
        expected.pop("workitem_id_y", None)
    assert listed == expected
    for name in (f"workgroup_id_{axis}" for axis in axes):
        assert (ours[name].register, ours[name].bits) == in_code[name]
    preloaded = [entry for entry in kernel.initial_registers if entry.name == "argument"]
    assert bool(preloaded) == (preload and gpu in ("gfx90a", "gfx942"))
    for entry in preloaded:
        assert (entry.register, entry.bits) == in_code[str(entry.argument)]
    if preloaded and unused:
        assert len(preloaded) == len(ARGUMENT_TYPES)


@pytest.mark.slow
def test_the_fields_of_a_cluster_are_where_llvm_reads_them():
    fields = [f"{kind}.{axis}" for kind in ("id", "max.id") for axis in "xyz"] + ["max.flat.id"]
    text = "".join(
        f"define amdgpu_kernel void @k{number}() {{\n"
        f"%value = call i32 @llvm.amdgcn.cluster.workgroup.{field}()\n"
        'call void asm sideeffect "", "s"(i32 %value)\n ret void }\n'
        for number, field in enumerate(fields)
    )
    command = ["llc", "-mtriple=amdgcn-amd-amdhsa", "-mcpu=gfx1250"]
    expected = []
    # The operand of s_bfe has the width in its upper half, and the lowest bit in its lower.
    for mask, operand in re.findall(
        r"s_(?:(and)_b32|bfe_u32) s0, ttmp6, (\w+)", oracle.run(*command, input=text)
    ):
        width, lowest = (int(operand).bit_length(), 0) if mask else divmod(int(operand, 16), 1 << 16)
        expected.append((lowest, lowest + width - 1))
    kernel = next(read(oracle.run(*command, "-filetype=obj", input=text.encode(), text=False))).kernels[0]
    ours = {entry.name: entry.bits for entry in kernel.initial_registers if entry.register == "ttmp6"}
    assert ours == {
        "cluster_workgroup_" + field.replace(".", "_"): bits
        for field, bits in zip(fields, expected, strict=True)
    }


def test_an_unknown_processor_has_no_register_map():
    assert next(read(build.code_object(build.kernel(), flags=0xF7))).kernels[0].initial_registers is None


def compiled_kernel(text, language, *options):
    command = ["-x", language, "-O2", "-nogpulib", *options, "-c", "-", "-o", "-"]
    return next(read(oracle.run("clang", *command, input=text.encode(), text=False))).kernels[0]


@pytest.fixture(scope="module")
def kernel():
    """Taking the address of the hidden arguments makes LLVM keep them all."""
    text = """
    typedef struct { short a; long b; } pair;
    kernel void k(global long *p, char c, float f, pair s, double d, short h) {
      *p = (long)__builtin_amdgcn_implicitarg_ptr();
    }"""
    return compiled_kernel(text, "cl", "-target", "amdgcn-amd-amdhsa", "-mcpu=gfx942")


class Pair(ctypes.Structure):
    _fields_ = (("a", ctypes.c_int16), ("b", ctypes.c_int64))


VALUES = (0x7F00_0000_1000, -2, 1.5, Pair(3, 4), 2, 0xFFFF)
LAUNCH = {"grid": 1, "block": 1}
# C's layout of the parameters, then AMDGPUUsage's of the hidden ones, which start at the next multiple of 8.
EXPLICIT = struct.pack("<Qb3xfh6xqdH6x", 0x7F00_0000_1000, -2, 1.5, 3, 4, 2.0, 0xFFFF)
HIDDEN = struct.Struct("<3I3H3H16x3QH")


@pytest.mark.parametrize(
    ("launch", "hidden"),
    [
        ({"grid": (10, 20), "block": (64, 2)}, (10, 20, 1, 64, 2, 1, 0, 0, 0, 0, 0, 0, 3)),
        ({"global_size": 1000, "block": 256}, (3, 1, 1, 256, 1, 1, 232, 0, 0, 0, 0, 0, 1)),
        (LAUNCH | {"hidden": {"hidden_global_offset_y": 7}}, (1, 1, 1, 1, 1, 1, 0, 0, 0, 0, 7, 0, 3)),
    ],
)
@pytest.mark.slow
def test_arguments_are_packed_as_c_lays_them_out(kernel, launch, hidden):
    expected = (EXPLICIT + HIDDEN.pack(*hidden)).ljust(len(EXPLICIT) + 256, b"\0")
    assert kernel.pack_args(*VALUES, **launch) == expected


def replaced(index, value):
    return (*VALUES[:index], value, *VALUES[index + 1 :])


@pytest.mark.parametrize(
    ("values", "keywords", "message"),
    [
        (VALUES[:5], LAUNCH, r"takes 6 arguments, and 5 were given: argument 5 \('short'\)"),
        ((*VALUES, 1), LAUNCH, "takes 6 arguments, and 7 were given"),
        (replaced(1, 256), LAUNCH, r"argument 1 \('char'\) of 'k' has 1 bytes, which cannot hold 256"),
        (replaced(1, -129), LAUNCH, "argument 1 .* cannot hold -129"),
        (replaced(2, 1e39), LAUNCH, "argument 2 .* cannot hold"),
        (replaced(3, b"1234"), LAUNCH, "argument 3 .* has 16 bytes, and 4 were given"),
        (replaced(0, 1.0), LAUNCH, "argument 0 .* takes no float"),
        (replaced(5, 1.0), LAUNCH, "argument 5 .* takes no float"),
        (VALUES, {}, "hidden_block_count_x.* follows from the launch"),
        (VALUES, {"grid": 1}, "a launch needs `block`"),
        (VALUES, {"grid": (1, 0), "block": 1}, "`grid` is"),
        (VALUES, {"grid": 1 << 32, "block": 1}, "hidden_block_count_x.* cannot hold 4294967296"),
        (VALUES, {"grid": 1, "block": (16, 17)}, "`block` has 272 work-items, and 'k' allows 256"),
        (VALUES, LAUNCH | {"hidden": {"hostcall": 1}}, "has no hidden argument 'hostcall'"),
    ],
)
@pytest.mark.slow
def test_what_does_not_fit_raises_and_is_named(kernel, values, keywords, message):
    with pytest.raises(ValueError, match=message):
        kernel.pack_args(*values, **keywords)


def test_a_required_block_is_the_only_one():
    (kernel,) = next(read(build.code_object(build.kernel(reqd_workgroup_size=[16, 4, 1])))).kernels
    assert kernel.pack_args(grid=1, block=(16, 4)) == bytes(kernel.kernarg_segment_size)
    with pytest.raises(ValueError, match=r"requires \(16, 4, 1\)"):
        kernel.pack_args(grid=1, block=64)


@pytest.mark.slow
def test_text_is_no_argument(kernel):
    with pytest.raises(TypeError, match=r"argument 1 .* not str"):
        kernel.pack_args(*replaced(1, "a"), **LAUNCH)


def test_dynamic_lds_is_passed_where_the_kernel_asks_for_it():
    argument = {".offset": 4, ".size": 4, ".value_kind": "hidden_dynamic_lds_size"}
    (kernel,) = next(read(build.code_object(build.kernel(args=[argument], kernarg_segment_size=8)))).kernels
    assert kernel.pack_args(dynamic_lds=0x1234) == struct.pack("<4xI", 0x1234)


@pytest.mark.parametrize("keys", [{"kernarg_segment_size": 1 << 60}, {"kernarg_segment_size": 4}])
def test_a_layout_that_cannot_be_is_refused(keys):
    data = build.code_object(build.kernel(args=[{".offset": 0, ".size": 8}], **keys))
    with pytest.raises(ValueError, match="'k'"):
        next(read(data)).kernels[0].pack_args(1)


@pytest.mark.slow
def test_the_example_program(monkeypatch, capsys):
    path = ROOT / "docs/examples/launch_state.py"
    monkeypatch.setattr(
        sys, "argv", [str(path), str(FIXTURES["libfat.so"]), "gfx1201", "scale", "0x1000", "2.0"]
    )
    runpy.run_path(str(path), run_name="__main__")
    out = capsys.readouterr().out
    (symbol,) = (
        s for s in oracle.read_tables([FIXTURES["v6_gfx1201.hsaco"]])[0]["symbols"] if s[0] == "scale"
    )
    assert f"entry: {0x7F00_0000_0000 + symbol[1]:#x}" in out
    assert re.search(r"s\[0:1\] +kernarg_segment_ptr", out)
    assert struct.pack("<Qf", 0x1000, 2.0).hex(" ", -4) in out
    assert len(path.read_text().splitlines()) <= 40
    assert f"```text\n{out}```" in (ROOT / "docs/loader.md").read_text()


def test_the_text_format_shows_header_notes_arguments_and_descriptor():
    result = run("inspect", "libfat.so", "--format", "text")
    lines = [" ".join(line.split()) for line in result.out.splitlines()]
    for line in ("version code object V6", "amdhsa.version [1, 2]", "8 4 by_value", "kernarg_size 12"):
        assert line in lines
    assert (result.status, result.out.count("not shown: the target is gfx90a")) == (0, 1)


def test_the_text_format_escapes_what_a_file_says(save):
    name = "a\x1b[2J\nb\u202e"
    note = build.metadata(build.kernel(name, args=[{".name": name}], language=name), printf=[name])
    out = run(save(build.with_note(note)), "--format", "text", "--include", "all").out
    assert out.count(r"a\x1b[2J\nb\u202e") == 5
    assert out.replace("\n", "").isprintable()
