"""Holds one kernel's metadata, descriptor and symbols against one another and against the processor."""

from collections.abc import Iterator
from math import prod

from softgpu.core.errors import quoted
from softgpu.model.image import Descriptor, Kernel
from softgpu.target.processors import Processor

# A rule's name and a message.
Fault = tuple[str, str]

_STT_OBJECT = 1
_MAX_WORKGROUP_SIZE = 1024
# `.sgpr_count` includes VCC, flat scratch and the xnack mask, which lie beyond the addressable SGPRs.
# Hand-written kernels state the whole allocation, which on every generation is at most this.
_MAX_SGPR_COUNT = 112
_USER_SGPR_COSTS = {
    "enable_sgpr_private_segment_buffer": 4,
    "enable_sgpr_dispatch_ptr": 2,
    "enable_sgpr_queue_ptr": 2,
    "enable_sgpr_kernarg_segment_ptr": 2,
    "enable_sgpr_dispatch_id": 2,
    "enable_sgpr_flat_scratch_init": 2,
    "enable_sgpr_private_segment_size": 1,
}


def kernel_faults(kernel: Kernel, processor: Processor | None) -> Iterator[Fault]:
    descriptor = kernel.descriptor
    if kernel.metadata is not None:
        yield from _metadata_faults(kernel)
    if processor:
        yield from _limit_faults(kernel, processor)
    if descriptor and not descriptor.amd_kernel_code:
        yield from _symbol_faults(kernel, descriptor)
        yield from _disagreements(kernel, descriptor)
        if descriptor.vgprs_allocated is not None:
            yield from _register_faults(kernel, descriptor, descriptor.vgprs_allocated)


def _metadata_faults(kernel: Kernel) -> Iterator[Fault]:
    if kernel.symbol != f"{kernel.name}.kd":
        yield "symbol-name", f".symbol is {quoted(kernel.symbol)}, expected .name followed by .kd"
    agprs, vgprs = kernel.agpr_count, kernel.vgpr_count
    if agprs is not None and vgprs is not None and agprs > vgprs:
        yield "agpr-count", f".agpr_count is {agprs}, but .vgpr_count, which includes AGPRs, is {vgprs}"

    end, segment_size = 0, kernel.kernarg_segment_size
    for index, argument in enumerate((kernel.metadata or {}).get(".args", ())):
        offset, size = argument.get(".offset"), argument.get(".size")
        if offset is None or size is None:
            yield "argument-layout", f"argument {index} has no .offset or no .size"
            break
        if offset < end:
            yield (
                "argument-layout",
                f"argument {index} starts at {offset}, before the one above it ends at {end}",
            )
            break
        end = offset + size
        if segment_size is not None and end > segment_size:
            yield (
                "argument-layout",
                f"argument {index} ends at {end}, past .kernarg_segment_size {segment_size}",
            )
            break

    largest, required = kernel.max_flat_workgroup_size, prod(kernel.reqd_workgroup_size or [0])
    if largest is not None and not 1 <= largest <= _MAX_WORKGROUP_SIZE:
        yield "workgroup-size", f".max_flat_workgroup_size is {largest}, expected 1 to {_MAX_WORKGROUP_SIZE}"
    elif largest is not None and required > largest:
        yield (
            "workgroup-size",
            f".reqd_workgroup_size makes {required} work-items, but the maximum is {largest}",
        )


def _limit_faults(kernel: Kernel, processor: Processor) -> Iterator[Fault]:
    lds = max(
        kernel.group_segment_fixed_size or 0,
        kernel.descriptor.group_segment_fixed_size if kernel.descriptor else 0,
    )
    if processor.max_lds_bytes and lds > processor.max_lds_bytes:
        yield "lds-limit", f"it needs {lds} bytes of LDS, and {processor.name} has {processor.max_lds_bytes}"
    allocated = kernel.descriptor.vgprs_allocated if kernel.descriptor else None
    if processor.max_vgprs and (kernel.vgpr_count or 0) > processor.max_vgprs:
        yield (
            "register-limit",
            f".vgpr_count is {kernel.vgpr_count}, and {processor.name} has {processor.max_vgprs}",
        )
    elif processor.max_vgprs and (allocated or 0) > processor.max_vgprs:
        yield (
            "register-limit",
            f"the descriptor allocates {allocated} VGPRs, and {processor.name} has {processor.max_vgprs}",
        )
    if processor.max_sgprs and (kernel.sgpr_count or 0) > _MAX_SGPR_COUNT:
        yield (
            "register-limit",
            f".sgpr_count is {kernel.sgpr_count}, and a wave has at most {_MAX_SGPR_COUNT}",
        )
    if processor.generation and kernel.wavefront_size not in (None, *processor.wavefront_sizes):
        yield "wave-size-unsupported", f"{processor.name} has no waves of {kernel.wavefront_size} lanes"
    else:
        yield from _scratch_faults(kernel, processor)


def _scratch_faults(kernel: Kernel, processor: Processor) -> Iterator[Fault]:
    descriptor = kernel.descriptor
    scratch = max(
        kernel.private_segment_fixed_size or 0, descriptor.private_segment_fixed_size if descriptor else 0
    )
    lanes = kernel.wavefront_size or processor.wavefront_size
    if scratch and lanes and (for_wave := processor.max_wave_scratch_bytes) and scratch * lanes > for_wave:
        yield (
            "scratch-limit",
            f"it needs {scratch} bytes of scratch for each work-item, "
            f"and {processor.name} allows {for_wave // lanes} in waves of {lanes}",
        )


def _symbol_faults(kernel: Kernel, descriptor: Descriptor) -> Iterator[Fault]:
    symbol, entry = kernel.descriptor_symbol, descriptor.entry_address
    assert symbol
    if symbol.size != 64 or symbol.address % 64 or symbol.symbol_type != _STT_OBJECT:
        found = f"{symbol.size} bytes of type {symbol.symbol_type} at {symbol.address:#x}"
        yield (
            "descriptor-symbol",
            f"the descriptor's symbol is {found}, expected a 64-byte, 64-aligned object",
        )
    elif not symbol.exported:
        yield "descriptor-symbol", "the descriptor's symbol is not exported, so that no loader finds it"
    if entry is None:
        yield "entry-point-mismatch", "no R_AMDGPU_REL64 relocation gives the entry point"
        return
    if entry % 256:
        yield "entry-alignment", f"the entry point is at {entry:#x}, expected a multiple of 256"
    if kernel.function_symbol and kernel.function_symbol.address != entry:
        yield (
            "entry-point-mismatch",
            f"the entry point is at {entry:#x}, the function at {kernel.function_symbol.address:#x}",
        )


def _disagreements(kernel: Kernel, descriptor: Descriptor) -> Iterator[Fault]:
    properties = descriptor.kernel_code_properties
    pairs = (
        ("lds-mismatch", ".group_segment_fixed_size", descriptor.group_segment_fixed_size),
        ("scratch-mismatch", ".private_segment_fixed_size", descriptor.private_segment_fixed_size),
        ("kernarg-size-mismatch", ".kernarg_segment_size", descriptor.kernarg_size or None),
        ("wave-size-mismatch", ".wavefront_size", 32 if properties["enable_wavefront_size32"] else 64),
        ("wgp-mode-mismatch", ".workgroup_processor_mode", descriptor.compute_pgm_rsrc1.get("wgp_mode")),
        ("dynamic-stack-mismatch", ".uses_dynamic_stack", properties["uses_dynamic_stack"]),
    )
    for rule, key, actual in pairs:
        stated = (kernel.metadata or {}).get(key)
        if stated is not None and actual is not None and stated != actual:
            yield rule, f"the metadata has {key} {int(stated)}, but the descriptor has {int(actual)}"

    needs_scratch = bool(descriptor.private_segment_fixed_size or properties["uses_dynamic_stack"])
    if descriptor.compute_pgm_rsrc2["enable_private_segment"] != needs_scratch:
        state = "clear, but the kernel uses" if needs_scratch else "set, but the kernel has no"
        yield "scratch-enable", f"enable_private_segment is {state} scratch or dynamic stack"


def _register_faults(kernel: Kernel, descriptor: Descriptor, allocated: int) -> Iterator[Fault]:
    vgprs, agprs, sgprs = kernel.vgpr_count, kernel.agpr_count, kernel.sgpr_count
    if vgprs is not None and vgprs > allocated:
        yield "vgpr-allocation", f".vgpr_count is {vgprs}, but the descriptor allocates {allocated}"
    if sgprs is not None and descriptor.sgprs_allocated is not None and sgprs > descriptor.sgprs_allocated:
        yield (
            "sgpr-allocation",
            f".sgpr_count is {sgprs}, but the descriptor allocates {descriptor.sgprs_allocated}",
        )
    if "accum_offset" in descriptor.compute_pgm_rsrc3:
        first_agpr = (descriptor.compute_pgm_rsrc3["accum_offset"] + 1) * 4
        if first_agpr > allocated:
            yield (
                "accum-offset",
                f"AGPRs start at register {first_agpr}, but the descriptor allocates {allocated}",
            )
        # The field cannot say 0, so that a kernel with only AGPRs has them start at 4.
        elif agprs and vgprs not in (None, first_agpr + agprs) and (first_agpr, vgprs) != (4, agprs):
            yield "accum-offset", f"{agprs} AGPRs start at register {first_agpr}, but .vgpr_count is {vgprs}"

    enabled = sum(cost for name, cost in _USER_SGPR_COSTS.items() if descriptor.kernel_code_properties[name])
    needed, stated = (
        enabled + descriptor.kernarg_preload["length"],
        descriptor.compute_pgm_rsrc2["user_sgpr_count"],
    )
    if stated < needed:
        yield (
            "user-sgpr-count",
            f"user_sgpr_count is {stated}, but the enabled and preloaded ones need {needed}",
        )
    if descriptor.reserved_bits_set:
        yield "reserved-bits", "the descriptor has reserved bits set, expected 0"
