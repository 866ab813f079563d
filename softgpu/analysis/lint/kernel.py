"""Holds one kernel's metadata, descriptor and symbols against one another and against the processor."""

from collections.abc import Iterator
from math import prod

from softgpu.analysis.lint.findings import Fault
from softgpu.core.errors import quoted
from softgpu.model.image import Descriptor, Kernel
from softgpu.target.processors import Processor

_STT_OBJECT = 1
_DESCRIPTOR_BYTES = 64
_ENTRY_ALIGNMENT = 256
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
        yield from _argument_faults(kernel)
        yield from _workgroup_faults(kernel)
    if processor:
        yield from _lds_limit_faults(kernel, processor)
        yield from _register_limit_faults(kernel, processor)
        yield from _wave_faults(kernel, processor)
    if descriptor and not descriptor.amd_kernel_code:
        yield from _symbol_faults(kernel, descriptor)
        yield from _disagreements(kernel, descriptor)
        # Without a known processor, the descriptor's fields cannot be told apart.
        if descriptor.vgprs_allocated is not None:
            yield from _allocation_faults(kernel, descriptor, descriptor.vgprs_allocated)
            yield from _accum_offset_faults(kernel, descriptor, descriptor.vgprs_allocated)
            yield from _descriptor_faults(descriptor)


def _metadata_faults(kernel: Kernel) -> Iterator[Fault]:
    if kernel.symbol != f"{kernel.name}.kd":
        yield Fault("symbol-name", f".symbol is {quoted(kernel.symbol)}, expected .name followed by .kd")
    agprs, vgprs = kernel.agpr_count, kernel.vgpr_count
    if agprs is not None and vgprs is not None and agprs > vgprs:
        yield Fault(
            "agpr-count", f".agpr_count is {agprs}, but .vgpr_count, which includes AGPRs, is {vgprs}"
        )


def _argument_faults(kernel: Kernel) -> Iterator[Fault]:
    """Only the first, since one wrong offset usually puts the rest wrong too."""
    end, segment_size = 0, kernel.kernarg_segment_size
    for index, argument in enumerate((kernel.metadata or {}).get(".args", ())):
        offset, size = argument.get(".offset"), argument.get(".size")
        if offset is None or size is None:
            problem = "has no .offset or no .size"
        elif offset < end:
            problem = f"starts at {offset}, before the one above it ends at {end}"
        elif segment_size is not None and offset + size > segment_size:
            problem = f"ends at {offset + size}, past .kernarg_segment_size {segment_size}"
        else:
            end = offset + size
            continue
        yield Fault("argument-layout", f"argument {index} {problem}")
        return


def _workgroup_faults(kernel: Kernel) -> Iterator[Fault]:
    largest, required = kernel.max_flat_workgroup_size, prod(kernel.reqd_workgroup_size or [0])
    if largest is None:
        return
    if not 1 <= largest <= _MAX_WORKGROUP_SIZE:
        message = f".max_flat_workgroup_size is {largest}, expected 1 to {_MAX_WORKGROUP_SIZE}"
        yield Fault("workgroup-size", message)
    elif required > largest:
        message = f".reqd_workgroup_size makes {required} work-items, but the maximum is {largest}"
        yield Fault("workgroup-size", message)


def _lds_limit_faults(kernel: Kernel, processor: Processor) -> Iterator[Fault]:
    in_descriptor = kernel.descriptor.group_segment_fixed_size if kernel.descriptor else 0
    lds, limit = max(kernel.group_segment_fixed_size or 0, in_descriptor), processor.max_lds_bytes
    if limit and lds > limit:
        yield Fault("lds-limit", f"it needs {lds} bytes of LDS, and {processor.name} has {limit}")


def _register_limit_faults(kernel: Kernel, processor: Processor) -> Iterator[Fault]:
    used, limit = kernel.vgpr_count or 0, processor.max_vgprs
    allocated = (kernel.descriptor.vgprs_allocated if kernel.descriptor else None) or 0
    if limit and used > limit:
        yield Fault("register-limit", f".vgpr_count is {used}, and {processor.name} has {limit}")
    elif limit and allocated > limit:
        message = f"the descriptor allocates {allocated} VGPRs, and {processor.name} has {limit}"
        yield Fault("register-limit", message)
    if processor.max_sgprs and (kernel.sgpr_count or 0) > _MAX_SGPR_COUNT:
        message = f".sgpr_count is {kernel.sgpr_count}, and a wave has at most {_MAX_SGPR_COUNT}"
        yield Fault("register-limit", message)


def _wave_faults(kernel: Kernel, processor: Processor) -> Iterator[Fault]:
    if processor.generation and kernel.wavefront_size not in (None, *processor.wavefront_sizes):
        yield Fault(
            "wave-size-unsupported", f"{processor.name} has no waves of {kernel.wavefront_size} lanes"
        )
        return
    in_descriptor = kernel.descriptor.private_segment_fixed_size if kernel.descriptor else 0
    scratch = max(kernel.private_segment_fixed_size or 0, in_descriptor)
    lanes, limit = kernel.wavefront_size or processor.wavefront_size, processor.max_wave_scratch_bytes
    if lanes and limit and scratch * lanes > limit:
        message = (
            f"it needs {scratch} bytes of scratch for each work-item, "
            f"and {processor.name} allows {limit // lanes} in waves of {lanes}"
        )
        yield Fault("scratch-limit", message)


def _symbol_faults(kernel: Kernel, descriptor: Descriptor) -> Iterator[Fault]:
    symbol, function, entry = kernel.descriptor_symbol, kernel.function_symbol, descriptor.entry_address
    assert symbol
    is_aligned = symbol.address % _DESCRIPTOR_BYTES == 0
    if symbol.size != _DESCRIPTOR_BYTES or symbol.symbol_type != _STT_OBJECT or not is_aligned:
        found = f"{symbol.size} bytes of type {symbol.symbol_type} at {symbol.address:#x}"
        message = f"the descriptor's symbol is {found}, expected a 64-byte, 64-aligned object"
        yield Fault("descriptor-symbol", message)
    if entry is None:
        yield Fault("entry-point-mismatch", "no R_AMDGPU_REL64 relocation gives the entry point")
        return
    if entry % _ENTRY_ALIGNMENT:
        message = f"the entry point is at {entry:#x}, expected a multiple of {_ENTRY_ALIGNMENT}"
        yield Fault("entry-alignment", message)
    if function and function.address != entry:
        message = f"the entry point is at {entry:#x}, the function at {function.address:#x}"
        yield Fault("entry-point-mismatch", message)


def _disagreements(kernel: Kernel, descriptor: Descriptor) -> Iterator[Fault]:
    properties = descriptor.kernel_code_properties
    # A rule, a key of the metadata, and what the descriptor has for that key.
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
            yield Fault(rule, f"the metadata has {key} {int(stated)}, but the descriptor has {int(actual)}")

    needs_scratch = bool(descriptor.private_segment_fixed_size or properties["uses_dynamic_stack"])
    if descriptor.compute_pgm_rsrc2["enable_private_segment"] != needs_scratch:
        state = "clear, but the kernel uses" if needs_scratch else "set, but the kernel has no"
        yield Fault("scratch-enable", f"enable_private_segment is {state} scratch or dynamic stack")


def _allocation_faults(kernel: Kernel, descriptor: Descriptor, vgprs_allocated: int) -> Iterator[Fault]:
    vgprs, sgprs, sgprs_allocated = kernel.vgpr_count, kernel.sgpr_count, descriptor.sgprs_allocated
    if vgprs is not None and vgprs > vgprs_allocated:
        message = f".vgpr_count is {vgprs}, but the descriptor allocates {vgprs_allocated}"
        yield Fault("vgpr-allocation", message)
    if sgprs is not None and sgprs_allocated is not None and sgprs > sgprs_allocated:
        message = f".sgpr_count is {sgprs}, but the descriptor allocates {sgprs_allocated}"
        yield Fault("sgpr-allocation", message)


def _accum_offset_faults(kernel: Kernel, descriptor: Descriptor, allocated: int) -> Iterator[Fault]:
    if "accum_offset" not in descriptor.compute_pgm_rsrc3:
        return
    vgprs, agprs = kernel.vgpr_count, kernel.agpr_count
    first_agpr = (descriptor.compute_pgm_rsrc3["accum_offset"] + 1) * 4
    # The field cannot say 0, so a kernel with only AGPRs has them start at 4.
    has_only_agprs = first_agpr == 4 and vgprs == agprs
    if first_agpr > allocated:
        message = f"AGPRs start at register {first_agpr}, but the descriptor allocates {allocated}"
        yield Fault("accum-offset", message)
    elif agprs and vgprs not in (None, first_agpr + agprs) and not has_only_agprs:
        yield Fault(
            "accum-offset", f"{agprs} AGPRs start at register {first_agpr}, but .vgpr_count is {vgprs}"
        )


def _descriptor_faults(descriptor: Descriptor) -> Iterator[Fault]:
    enabled = sum(cost for name, cost in _USER_SGPR_COSTS.items() if descriptor.kernel_code_properties[name])
    needed = enabled + descriptor.kernarg_preload["length"]
    stated = descriptor.compute_pgm_rsrc2["user_sgpr_count"]
    if stated < needed:
        message = f"user_sgpr_count is {stated}, but the enabled and preloaded ones need {needed}"
        yield Fault("user-sgpr-count", message)
    if descriptor.reserved_bits_set:
        yield Fault("reserved-bits", "the descriptor has reserved bits set, expected 0")
