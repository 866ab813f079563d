"""What clang, lld and objcopy write, under many options, gets the verdict that HIP gives it."""

import pytest

import softgpu
from tests.runtime.compare import Sample, assert_agreement
from tests.runtime.hip import Load, MockMachine
from tests.runtime.toolchain import GPU, code_object, compile_hip, relocatable, run_tool

pytestmark = pytest.mark.slow

COMPILER_OPTIONS = [
    "",
    "-O0",
    "-g",
    "-g -gz",
    "-g -gsplit-dwarf=single",
    "-mcode-object-version=4",
    "-mcode-object-version=5",
    "-mcode-object-version=6",
    "-mwavefrontsize64",
    "-mcumode",
    "-ffunction-sections -fdata-sections",
    "-fvisibility=default",
    "-fvisibility=hidden",
    "-fvisibility=protected",
    "-fgpu-default-stream=per-thread",
    "--gpu-max-threads-per-block=64",
    "--offload-compress",
    "--offload-compress --offload-arch=gfx90a:xnack+ --offload-arch=gfx90a:xnack-",
    "--offload-arch=gfx1100 --offload-arch=gfx906",
    "--no-gpu-bundle-output",
    "-fgpu-rdc -c",
    "-fhip-emit-relocatable -c",
    "-Xoffload-linker --strip-all",
    "-Xoffload-linker --strip-debug",
]
LINKER_OPTIONS = [
    "-shared",
    "-pie",
    "-pie --export-dynamic",
    "-static",
    "-r",
    *(
        f"-shared {options}"
        for options in [
            "--strip-all",
            "--strip-debug",
            "--discard-all",
            "--discard-none",
            "--gc-sections",
            "--icf=all",
            "--emit-relocs",
            "--build-id",
            "--hash-style=gnu",
            "--hash-style=sysv",
            "--no-rosegment",
            "--eh-frame-hdr",
            "--apply-dynamic-relocs",
            "--pack-dyn-relocs=relr",
            "--pack-dyn-relocs=android",
            "--image-base=0x200000",
            "--section-start=.text=0x100000",
            "--defsym=answer=42",
            "--defsym=alias=counter",
            "--undefined=nowhere",
            "-Bsymbolic",
            "-soname=named",
            "-O2",
            "-N",
            "-n",
            "-z now",
            "-z norelro",
            "-z rel",
            "-z nocombreloc",
            "-z separate-code",
            "-z separate-loadable-segments",
            "-z max-page-size=65536",
            "-z nosectionheader",
        ]
    ),
]
VERSION_SCRIPTS = {
    "all local": "{ local: *; };",
    "only descriptors": "{ global: *.kd; local: *; };",
    "only functions": "{ global: k; second; local: *; };",
    "only kernels": "{ global: k; second; *.kd; local: *; };",
    "one kernel": "{ global: k; k.kd; local: *; };",
    "versioned": "V1 { global: *; };",
}
LINKER_SCRIPTS = {
    "packed": "SECTIONS { .text : { *(.text*) } .rodata : { *(.rodata*) } }",
    "no note": "SECTIONS { /DISCARD/ : { *(.note) } }",
}
OBJCOPY_OPTIONS = [
    "",
    "--strip-all",
    "--strip-all-gnu",
    "--strip-debug",
    "--strip-unneeded",
    "--strip-sections",
    "--strip-non-alloc",
    "--strip-all --keep-section=.symtab --keep-section=.strtab",
    "--strip-all --wildcard --keep-symbol=*.kd",
    "--only-keep-debug",
    "--only-section=.text",
    "--discard-all",
    "--compress-debug-sections",
    "--weaken",
    "--localize-hidden",
    "--localize-symbol=k",
    "--localize-symbol=second.kd",
    "--keep-global-symbol=k.kd",
    "--strip-symbol=k",
    "--strip-symbol=second.kd",
    "--redefine-sym=second.kd=other.kd",
    "--redefine-sym=second.kd=k.kd",
    "--redefine-sym=counter=table",
    "--prefix-symbols=my_",
    "--add-symbol=extra=16",
    "--add-symbol=extra=16,global,object",
    "--add-symbol=extra=.data:0,global,object",
    "--add-symbol=extra=.text:0,global,indirect-function",
    "--add-symbol=extra=.comment:0,global,object",
    "--remove-section=.comment",
    "--remove-section=.note",
    "--remove-section=.dynamic",
    "--remove-section=.hash --remove-section=.gnu.hash",
    "--remove-section=.rela.dyn",
    "--remove-section=.rodata",
    "--remove-section=.bss",
    "--allow-broken-links --remove-section=.strtab",
    "--allow-broken-links --remove-section=.dynstr",
    "--rename-section=.text=.code",
    "--rename-section=.note=.other",
    "--rename-section=.strtab=.names",
    "--rename-section=.symtab=.symbols",
    "--add-section=.extra=/dev/null",
    "--set-section-flags=.comment=alloc",
    "--set-section-alignment=.text=4096",
    "--set-section-type=.note=1",
]
EXTRA_ASSEMBLY = {
    "undefined variable": ".globl x\n.type x,@object",
    "undefined function": ".globl x\n.type x,@function\n.data\n.quad x",
    "undefined without a type": ".globl x",
    "absolute variable": ".globl x\n.type x,@object\nx = 16",
    "indirect function": ".text\n.globl x\n.type x,@gnu_indirect_function\nx: s_endpgm",
    "label without a type": ".data\n.globl x\nx: .quad x",
    "label with an addend": ".data\n.globl x\nx: .quad x + 8",
    "common variable": ".comm x, 64, 8",
    "empty variable": '.section .last,"aw",@nobits\n.globl x\n.type x,@object\nx:',
    "thread-local variable": '.section .tdata,"awT"\n.globl x\n.type x,@tls_object\nx: .long 1',
    "another note": '.section .note.other,"a",@note\n.p2align 2\n.long 4, 4, 1\n.asciz "abc"\n.long 0',
}


def sample(name, path):
    return Sample(name=name, path=path, gpu=GPU, kernels=("k",))


def link(output, options, *objects):
    assert run_tool("ld.lld", *options.split(), *objects, "-o", output), options
    return output


def test_compiler_options(tmp_path):
    builds = [("rich.hip", options) for options in COMPILER_OPTIONS]
    builds += [("constructor.hip", f"-fgpu-allow-device-init {level}") for level in ("-O0", "-O2")]
    samples = []
    for version in (22, 19):
        for source, options in builds:
            path = compile_hip(source, tmp_path / str(len(samples)), options, version)
            samples.append(sample(f"clang-{version} {source} {options}".strip(), path))
    assert_agreement("compiler", samples)


def test_linker_options(tmp_path):
    rich = relocatable("rich.hip", tmp_path / "rich.o")
    options = {each: each for each in LINKER_OPTIONS}
    for flag, scripts in (("--version-script", VERSION_SCRIPTS), ("--script", LINKER_SCRIPTS)):
        for name, text in scripts.items():
            script = tmp_path / name.replace(" ", "_")
            script.write_text(text)
            options[f"{flag} {name}"] = f"-shared {flag}={script}"
    samples = [
        sample(name, link(tmp_path / str(number), words, rich))
        for number, (name, words) in enumerate(options.items())
    ]
    assert_agreement("linker", samples)


def test_what_is_linked_in(tmp_path):
    plain, samples = relocatable("plain.hip", tmp_path / "plain.o"), []
    for name, text in EXTRA_ASSEMBLY.items():
        source, extra = tmp_path / "extra.s", tmp_path / "extra.o"
        source.write_text(f"{text}\n")
        assert run_tool("clang", "--target=amdgcn-amd-amdhsa", f"-mcpu={GPU}", "-c", source, "-o", extra), (
            name
        )
        samples.append(sample(name, link(tmp_path / name, "-shared", plain, extra)))
    for kind in ("VARIABLE", "WEAK", "FUNCTION"):
        external = relocatable("external.hip", tmp_path / "external.o", f"-D{kind}")
        samples.append(sample(f"external {kind.lower()}", link(tmp_path / kind, "-shared", external)))
    assert_agreement("linked", samples)


def test_objcopy_options(tmp_path):
    original, samples = code_object("rich.hip", tmp_path / "original", "-g"), []
    for number, options in enumerate(OBJCOPY_OPTIONS):
        copy = tmp_path / str(number)
        assert run_tool("llvm-objcopy", *options.split(), original, copy), options
        samples.append(sample(options, copy))
    assert_agreement("objcopy", samples)


@pytest.mark.parametrize(
    "options", ["-shared", "-pie", "-pie --export-dynamic", "-shared --version-script={}"]
)
def test_lint_warns_where_a_module_hides_its_kernel(tmp_path, options):
    script = tmp_path / "script"
    script.write_text(VERSION_SCRIPTS["only descriptors"])
    path = link(tmp_path / "linked", options.format(script), relocatable("plain.hip", tmp_path / "plain.o"))
    (answer,) = MockMachine(GPU).load([Load(path, ("k",), way="data")])
    rules = [finding.rule for finding in softgpu.lint(path).findings]
    assert rules == (["function-not-exported"] if answer.error else [])
