"""What a wave's registers hold when its kernel starts (AMDGPUUsage, "Initial Kernel Execution State")."""

from collections.abc import Iterator, Sequence
from typing import Literal, NamedTuple

from softgpu.model.argument import Argument
from softgpu.model.descriptor import Descriptor
from softgpu.target.processors import GFX11, GFX12, GFX90A, GFX125, Processor

# In the order in which the command processor fills them, with their sizes in SGPRs.
_USER_SGPRS = {
    "private_segment_buffer": 4,
    "dispatch_ptr": 2,
    "queue_ptr": 2,
    "kernarg_segment_ptr": 2,
    "dispatch_id": 2,
    "flat_scratch_init": 2,
    "private_segment_size": 1,
    "grid_workgroup_count_x": 1,
    "grid_workgroup_count_y": 1,
    "grid_workgroup_count_z": 1,
}
_PACKED_ID_BITS = 10


class InitialRegister(NamedTuple):
    """A value in `count` registers from `first` on. `bits` are its lowest and highest, if it shares them.

    For a preloaded argument, `argument` is its index in `kernel.args`, and `kernarg_offset` its first byte.
    """

    name: str
    file: Literal["s", "v", "ttmp"]
    first: int
    count: int = 1  # type: ignore[assignment]  # tuple.count is of no use here.
    bits: tuple[int, int] | None = None
    kernarg_offset: int | None = None
    argument: int | None = None

    @property
    def register(self) -> str:
        """As the assembler writes it."""
        last = self.first + self.count - 1
        return f"{self.file}{last}" if self.count == 1 else f"{self.file}[{self.first}:{last}]"


# The fields of ttmp6 on a GPU with clusters, 4 bits each from bit 0 on.
_CLUSTER_FIELDS = (
    "cluster_workgroup_id_x",
    "cluster_workgroup_id_y",
    "cluster_workgroup_id_z",
    "cluster_workgroup_max_id_x",
    "cluster_workgroup_max_id_y",
    "cluster_workgroup_max_id_z",
    "cluster_workgroup_max_flat_id",
)


def initial_registers(
    descriptor: Descriptor, arguments: Sequence[Argument], gpu: Processor
) -> Iterator[InitialRegister]:
    first = 0
    for name, count in _USER_SGPRS.items():
        if descriptor.kernel_code_properties.get(f"enable_sgpr_{name}"):
            yield InitialRegister(name, "s", first, count)
            first += count
    if descriptor.kernarg_preload.get("length"):
        yield from _preloaded(descriptor, arguments, first)
    yield from _system_sgprs(descriptor, gpu)
    dimensions = {"x": "x", "x_y": "xy"}.get(descriptor.compute_pgm_rsrc2["enable_vgpr_workitem_id"], "xyz")
    is_packed = gpu.generation == GFX90A or gpu.generation >= GFX11
    for index, axis in enumerate(dimensions):
        bits = (index * _PACKED_ID_BITS, (index + 1) * _PACKED_ID_BITS - 1) if is_packed else None
        yield InitialRegister(f"workitem_id_{axis}", "v", 0 if is_packed else index, bits=bits)


def _preloaded(
    descriptor: Descriptor, arguments: Sequence[Argument], first: int
) -> Iterator[InitialRegister]:
    """The whole run of SGPRs, then each argument that lies within it."""
    start, count = 4 * descriptor.kernarg_preload["offset"], descriptor.kernarg_preload["length"]
    yield InitialRegister("kernarg_preload", "s", first, count, kernarg_offset=start)
    end = start
    for index, argument in enumerate(arguments):
        offset, size = argument.offset, argument.size
        if offset is None or not size or offset < end or offset + size > start + 4 * count:
            continue
        end = offset + size
        words, skipped = divmod(offset - start, 4)
        bits = (8 * skipped, 8 * (skipped + size) - 1) if skipped or size % 4 else None
        yield InitialRegister(
            name="argument",
            file="s",
            first=first + words,
            count=(skipped + size + 3) // 4,
            bits=bits,
            kernarg_offset=offset,
            argument=index,
        )


def _system_sgprs(descriptor: Descriptor, gpu: Processor) -> Iterator[InitialRegister]:
    """They follow the stated number of user SGPRs, which may be more than are in use."""
    rsrc2 = descriptor.compute_pgm_rsrc2
    axes = [axis for axis in "xyz" if rsrc2[f"enable_sgpr_workgroup_id_{axis}"]]
    has_architected_ids = gpu.generation >= GFX12
    has_architected_scratch = gpu.generation >= GFX11 or (gpu.generation == GFX90A and gpu.name != "gfx90a")
    names = [] if has_architected_ids else [f"workgroup_id_{axis}" for axis in axes]
    if rsrc2["enable_sgpr_workgroup_info"]:
        names.append("workgroup_info")
    if rsrc2["enable_private_segment"] and not has_architected_scratch:
        names.append("private_segment_wavefront_offset")
    for number, name in enumerate(names, rsrc2["user_sgpr_count"]):
        yield InitialRegister(name, "s", number)
    if has_architected_ids:
        yield from _trap_temporaries(axes, gpu)


def _trap_temporaries(axes: list[str], gpu: Processor) -> Iterator[InitialRegister]:
    if "x" in axes:
        yield InitialRegister("workgroup_id_x", "ttmp", 9)
    if "y" in axes:
        # Without Z, LLVM's code takes the whole register for Y.
        yield InitialRegister("workgroup_id_y", "ttmp", 7, bits=(0, 15) if "z" in axes else None)
    if "z" in axes:
        yield InitialRegister("workgroup_id_z", "ttmp", 7, bits=(16, 31))
    if gpu.generation == GFX125:
        for index, name in enumerate(_CLUSTER_FIELDS):
            yield InitialRegister(name, "ttmp", 6, bits=(4 * index, 4 * index + 3))
