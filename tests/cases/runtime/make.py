"""`python -m tests.cases.runtime.make` rebuilds every input beside it. It needs clang, lld and llvm 22."""

import tempfile
from pathlib import Path

from elftools.elf.elffile import ELFFile

from tests.build import HIP, bundle, ccob, patched
from tests.runtime.toolchain import GPU, code_object, relocatable, run_tool

HERE = Path(__file__).parent
# Offsets in the ELF header, and in a relocation.
OS_ABI, ABI_VERSION, FLAGS, SEGMENT_COUNT, RELOCATION_TYPE = 7, 8, 48, 56, 8
GFX1030, XNACK_OFF = 0x36, 0x200


def output_of(work, tool, *arguments):
    output = work / "output"
    place = [output] if tool == "llvm-objcopy" else ["-o", output]
    assert run_tool(tool, *arguments, *place), arguments
    return output.read_bytes()


def linked(work):
    plain = relocatable("plain.hip", work / "plain.o")

    def with_script(text):
        (work / "script").write_text(text)
        return output_of(work, "ld.lld", "-shared", f"--version-script={work / 'script'}", plain)

    def with_assembly(text):
        (work / "extra.s").write_text(text)
        target = ["--target=amdgcn-amd-amdhsa", f"-mcpu={GPU}"]
        (work / "extra.o").write_bytes(output_of(work, "clang", *target, "-c", work / "extra.s"))
        return output_of(work, "ld.lld", "-shared", plain, work / "extra.o")

    return {
        "pie": output_of(work, "ld.lld", "-pie", plain),
        "function_not_exported": with_script("{ global: *.kd; local: *; };"),
        "local_descriptors": with_script("{ local: *; };"),
        "undefined_object": with_assembly(".globl x\n.type x,@object\n.data\n.quad x\n"),
        "undefined_object_unused": with_assembly(".globl x\n.type x,@object\n"),
        "absolute_object": with_assembly(".globl x\n.type x,@object\nx = 16\n"),
        "indirect_function": with_assembly(".globl x\n.type x,@gnu_indirect_function\nx: s_endpgm\n"),
        "device_init": code_object("constructor.hip", work / "init", "-fgpu-allow-device-init").read_bytes(),
    }


def copied(work, control):
    return {
        "defined_twice": output_of(
            work, "llvm-objcopy", "--add-symbol=k.kd=.rodata:0,global,object", control
        ),
        "no_note": output_of(work, "llvm-objcopy", "--remove-section=.note", control),
        "only_debug": output_of(work, "llvm-objcopy", "--only-keep-debug", control),
    }


def edited(work, good):
    rich = code_object("rich.hip", work / "rich")
    with rich.open("rb") as file:
        first_type = ELFFile(file).get_section_by_name(".rela.dyn")["sh_offset"] + RELOCATION_TYPE
    return {
        "described_without_symbol": good.replace(b"\xa4k.kd", b"\xa4j.kd"),
        "no_max_workgroup": good.replace(b".max_flat_workgroup_size", b".max_flat_workgroup_xxxx"),
        "relocation_none": patched(rich.read_bytes(), first_type, "<I", 0),
        "relocation_rel64": patched(rich.read_bytes(), first_type, "<I", 5),
        "no_machine": patched(good, FLAGS, "<I", 0),
        "feature_not_had": patched(good, FLAGS, "<I", GFX1030 | XNACK_OFF),
        "osabi_none": patched(good, OS_ABI, "B", 0),
        "abi_zero": patched(good, ABI_VERSION, "B", 0),
        "no_segments": patched(good, SEGMENT_COUNT, "<H", 0),
    }


def bundled(good, bad):
    own = HIP + GPU
    return {
        "id_amdpal": bundle((f"hipv4-amdgcn-amd-amdpal--{GPU}", good)),
        "id_vendor": bundle((f"hipv4-amdgcn-unknown-amdhsa--{GPU}", good)),
        "id_environment": bundle((f"hipv4-amdgcn-amd-amdhsa-gnu-{GPU}", good)),
        "id_amdgpu": bundle((f"hipv4-amdgpu10.30-amd-amdhsa--{GPU}", good)),
        "nested": bundle((own, bundle((own, good)))),
        "compressed_openmp": ccob(bundle((f"openmp-amdgcn-amd-amdhsa--{GPU}", good)), version=2),
        "compressed_duplicate": ccob(bundle((own, good), (own, bad)), version=2),
        "compressed_version_1": ccob(bundle((own, good)), version=1),
    }


def main(work):
    control = code_object("plain.hip", work / "control")
    good = control.read_bytes()
    objects = {"control": good} | linked(work) | copied(work, control) | edited(work, good)
    for name, data in objects.items():
        (HERE / f"{name}.hsaco").write_bytes(data)
    for name, data in bundled(good, objects["no_max_workgroup"]).items():
        (HERE / f"{name}.hipfb").write_bytes(data)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        main(Path(folder))
