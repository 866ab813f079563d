"""The GPUs that `doctor` is asked about, each kind once, and what is known of their machine."""

from collections.abc import Iterable, Mapping
from typing import Literal, NamedTuple

from softgpu.analysis.doctor.override import SetOverride
from softgpu.core.errors import cut
from softgpu.model.machine import DeviceLog, Machine, Setting
from softgpu.target.identity import Target
from softgpu.target.names import Gpu

GpuOrigin = Literal["--device", "--log", "this machine"]


class Evidence(NamedTuple):
    """What is known of the machine that runs the software. `machine` is set only if that is this one."""

    origin: GpuOrigin
    machine: Machine | None
    log: DeviceLog | None
    variables: Mapping[str, str]

    @property
    def is_this_machine(self) -> bool:
        return self.machine is not None


class AskedGpu(NamedTuple):
    """One kind of GPU, of which a machine may have several."""

    gpu: Gpu
    override: SetOverride | None
    is_integrated: bool
    # Their numbers in HIP_VISIBLE_DEVICES, where those are known.
    hip_indices: tuple[int, ...] = ()


def set_override(setting: Setting | None, claimed: Target | None) -> SetOverride | None:
    return SetOverride(f"{setting.name}={cut(setting.value, 40)}", claimed) if setting else None


def each_kind_once(gpus: Iterable[AskedGpu]) -> list[AskedGpu]:
    """GPUs of one kind get one diagnosis, unless the override differs between them."""
    kinds: dict[tuple[Target, SetOverride | None], AskedGpu] = {}
    for asked in gpus:
        key = asked.gpu.target, asked.override
        first = kinds.setdefault(key, asked)
        kinds[key] = first._replace(hip_indices=tuple(sorted({*first.hip_indices, *asked.hip_indices})))
    return list(kinds.values())


def gpus_of_machine(machine: Machine) -> list[AskedGpu]:
    """If the variables hide them all, which is a problem by itself, the hidden ones are judged."""
    return each_kind_once(
        AskedGpu(
            gpu=each.gpu,
            override=set_override(each.override, each.seen_as),
            is_integrated=each.is_integrated,
            hip_indices=() if each.hip_index is None else (each.hip_index,),
        )
        for each in machine.gpus or machine.hidden_gpus
    )
