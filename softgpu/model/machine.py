"""A machine as one process finds it, and what a pasted log tells of one."""

from typing import NamedTuple

from softgpu.target.identity import Target
from softgpu.target.names import Gpu


class Setting(NamedTuple):
    """An environment variable that is set."""

    name: str
    value: str

    def __str__(self) -> str:
        return f"{self.name}={self.value}"


class MachineGpu(NamedTuple):
    """One GPU of this machine, and what the variables make of it."""

    # The hardware, in the modes that HSA_XNACK, HSA_ENABLE_SRAMECC and HSA_DISABLE_GFX12_STRICT choose.
    gpu: Gpu
    # HSA_OVERRIDE_GFX_VERSION, or the variant of it for this GPU's node.
    override: Setting | None
    # The target whose code the runtime loads. None if the override names no processor.
    seen_as: Target | None
    # Its number in HIP_VISIBLE_DEVICES. None if ROCr does not pass it on, so that HIP never counts it.
    hip_index: int | None
    hidden_by: Setting | None
    is_integrated: bool


class Machine(NamedTuple):
    """What a machine offers to a process with certain variables."""

    # The GPUs that HIP shows, in its order.
    gpus: tuple[MachineGpu, ...]
    hidden_gpus: tuple[MachineGpu, ...]
    # Device files that the GPUs need, such as /dev/kfd: those this user may not open, and those absent.
    denied_files: tuple[str, ...]
    absent_files: tuple[str, ...]
    is_wsl: bool
    glibc: tuple[int, int] | None


class DeviceLog(NamedTuple):
    """What a pasted text says about the machine that it came from."""

    gpus: tuple[Gpu, ...]
    # The numbers that HIP_VISIBLE_DEVICES takes for the GPUs of each processor, where the text tells them.
    hip_indices: dict[str, tuple[int, ...]]
    # The ROCm libraries that report an error, and so were loaded, as in `rocblas`.
    blamed_libraries: frozenset[str]
    has_memory_fault: bool
    is_wsl: bool
    # The files that the system's loader says it cannot find, as in `libamdhip64.so.6`.
    absent_libraries: frozenset[str] = frozenset()
    is_device_denied: bool = False
