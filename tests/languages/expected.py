"""The lines that the examples must print, from the Python tool's reading of the same files."""

from softgpu.generated.elf_object import ElfObject

from tests.specs.reach import why_out_of_reach

ADDRESS_SPACE = 2**64
LINKED_FILE = 3


def line(*fields):
    return "\t".join(map(str, fields))


def in_order(lines):
    """The specs list kernels as their symbols come, and the tool as its metadata does."""
    ordered, kernels = [], []
    for text in lines:
        if text.startswith("kernel\t"):
            kernels.append(text)
        else:
            ordered += [*sorted(kernels), text]
            kernels = []
    return ordered + sorted(kernels)


def kernels_of(image):
    return [kernel for kernel in image["kernels"] or [] if kernel["descriptor"]]


def summary(descriptor):
    vgprs, sgprs = descriptor["vgprs_allocated"], descriptor["sgprs_allocated"]
    if legacy := descriptor["amd_kernel_code"]:
        registers = f"{legacy['workitem_vgpr_count']} VGPRs, {legacy['wavefront_sgpr_count']} SGPRs, "
    elif sgprs:
        registers = f"{vgprs} VGPRs and {sgprs} SGPRs allocated, "
    else:
        registers = f"{vgprs} VGPRs allocated, " if vgprs else ""
    return f"{registers}LDS {descriptor['group_segment_fixed_size']}"


def whole_set_lines(path, images, expands_zstd=False):
    """For the examples that start at `gpu_binary`. None if they must refuse the file."""
    lines = []
    for image in images:
        reason = why_out_of_reach(path, image)
        if reason == "zstd or xz":
            is_bundle = path.suffix != ".kpack"
            if not (expands_zstd and is_bundle):
                return None
        elif reason:
            continue
        if image["kind"] == "code_object":
            lines += [line("code object", image["elf"]["machine"]), *map(whole_set_kernel, kernels_of(image))]
    return lines or None


def whole_set_kernel(kernel):
    descriptor = kernel["descriptor"]
    signed_entry = (descriptor["entry_address"] + 2**63) % ADDRESS_SPACE - 2**63
    user_sgprs = descriptor["compute_pgm_rsrc2"]["user_sgpr_count"]
    keys = 0 if descriptor["amd_kernel_code"] else len(kernel["metadata"] or {})
    return line("kernel", kernel["name"], signed_entry, summary(descriptor), user_sgprs, keys)


def loader_finds(path, image):
    """A loader is given a code object, bundles, or an ELF file with `.hip_fatbin`."""
    steps = image["location"]["path"]
    with path.open("rb") as file:
        magic = file.read(4)
    if magic == b"\x7fELF":
        return not steps or steps[0]["name"] == ".hip_fatbin"
    return magic in (b"__CL", b"CCOB")


def loader_takes(path, image):
    """It takes a linked code object of V3 or later that has section headers."""
    if any(kernel["descriptor"]["amd_kernel_code"] for kernel in kernels_of(image)):
        return False
    if image["location"]["path"]:
        return True
    elf = ElfObject.from_bytes(path.read_bytes())
    return elf.header.file_type == LINKED_FILE and any(row.name == ".dynsym" for row in elf.sections)


def loader_lines(path, images):
    """For the examples in Go and Rust. None if they must refuse the file."""
    images = [image for image in images if loader_finds(path, image)]
    objects = [image for image in images if image["kind"] == "code_object"]
    if not objects or not all(loader_takes(path, image) for image in objects):
        return None
    lines = []
    for image in images:
        if image["entry_id"]:
            lines.append(line("entry", image["entry_id"], image["size"]))
        if image["kind"] == "code_object":
            lines.append(line("code object", image["elf"]["machine"]))
            lines += [line("note", note["owner"], note["type"], note["size"]) for note in image["notes"]]
            lines += map(loader_kernel, kernels_of(image))
    return lines


def loader_kernel(kernel):
    descriptor = kernel["descriptor"]
    return line(
        "kernel",
        kernel["name"],
        hex(descriptor["entry_address"]),
        descriptor["group_segment_fixed_size"],
        descriptor["vgprs_allocated"] or 0,
        descriptor["compute_pgm_rsrc2"]["user_sgpr_count"],
    )
