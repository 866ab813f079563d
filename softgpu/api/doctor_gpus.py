"""Which GPUs `doctor` is asked about: those that are named, those of a log, or this machine's."""

import os
import sys
from collections.abc import Mapping
from io import BytesIO
from pathlib import Path
from typing import NamedTuple

from softgpu.analysis.doctor.gpus import AskedGpu, Evidence, each_kind_once, gpus_of_machine, set_override
from softgpu.analysis.doctor.override import OVERRIDE_VARIABLE
from softgpu.api.devices import resolve_gpus
from softgpu.api.options import BadTarget, Targets
from softgpu.api.session import Sources, flattened
from softgpu.core.errors import Error, UnsupportedTarget, UsageError, quoted
from softgpu.model.machine import DeviceLog, Machine, Setting
from softgpu.reading.device_logs import merged_logs, read_log
from softgpu.reading.inputs import STANDARD_INPUT, Source
from softgpu.reading.machine import claimed_target, read_machine
from softgpu.target.groups import is_integrated
from softgpu.target.names import Gpu

_HOW_TO_NAME = (
    'name it with --device, such as --device "RX 7900 XTX", or give the output of rocminfo with --log'
)
_NO_GPU_IN_LOG = (
    "--log: the text names no GPU. Save the output of rocminfo, or of the failing program run with "
    'AMD_LOG_LEVEL=1, or name the GPU, as in --device "RX 7900 XTX"'
)


class AskedGpus(NamedTuple):
    gpus: list[AskedGpu]
    evidence: Evidence


def asked_gpus(
    devices: Targets | None,
    logs: Sources | None,
    asic_revision: int | None,
    root: Path,
    variables: Mapping[str, str],
) -> AskedGpus:
    """A log that names no GPU, or only this machine's, adds to what this machine shows."""
    if devices is None and asic_revision is not None:
        raise UsageError("--asic-revision needs --device")
    sources = [] if logs is None else flattened([logs])
    log = merged_logs([_read_log(source) for source in sources]) if sources else None
    if devices is not None:
        gpus = [_asked(gpu, (), variables) for gpu in resolve_gpus(devices, asic_revision)]
        return AskedGpus(
            each_kind_once(gpus), Evidence("--device", machine=None, log=log, variables=variables)
        )
    if log and log.gpus and not _is_from_this_machine(log, root, variables):
        gpus = [_asked(gpu, log.hip_indices.get(gpu.target.processor, ()), variables) for gpu in log.gpus]
        return AskedGpus(each_kind_once(gpus), Evidence("--log", machine=None, log=log, variables=variables))
    machine = _machine(root, variables)
    if not (machine.gpus or machine.hidden_gpus):
        raise UsageError(_NO_GPU_IN_LOG if log else f"no AMD GPU was found on this machine; {_HOW_TO_NAME}")
    return AskedGpus(gpus_of_machine(machine), Evidence("this machine", machine, log, variables))


def _is_from_this_machine(log: DeviceLog, root: Path, variables: Mapping[str, str]) -> bool:
    """Whether this machine has all the log's GPUs, as they are or as an override shows them."""
    try:
        machine = read_machine(root, variables)
    except UnsupportedTarget:
        return False
    gpus = (*machine.gpus, *machine.hidden_gpus)
    processors = {target.processor for each in gpus for target in (each.gpu.target, each.seen_as) if target}
    return all(gpu.target.processor in processors for gpu in log.gpus)


def _machine(root: Path, variables: Mapping[str, str]) -> Machine:
    try:
        return read_machine(root, variables)
    except UnsupportedTarget as error:
        raise BadTarget(f"{error}; {_HOW_TO_NAME}") from None


def _asked(gpu: Gpu, hip_indices: tuple[int, ...], variables: Mapping[str, str]) -> AskedGpu:
    """HIP on Windows does not use ROCr, which is what reads the override."""
    override = None
    if OVERRIDE_VARIABLE in variables and sys.platform != "win32":
        setting = Setting(OVERRIDE_VARIABLE, variables[OVERRIDE_VARIABLE])
        override = set_override(setting, claimed_target(gpu.target, setting.value))
    return AskedGpu(gpu, override, is_integrated(gpu.target.processor), hip_indices)


def _read_log(log: Source) -> DeviceLog:
    try:
        if isinstance(log, bytes | bytearray | memoryview):
            return read_log(BytesIO(log))
        if not isinstance(log, str | os.PathLike):
            return read_log(log)
        with open(0 if log == STANDARD_INPUT else log, "rb", closefd=log != STANDARD_INPUT) as file:
            return read_log(file)
    except OSError as error:
        raise UsageError(f"--log: cannot read {quoted(str(log), 200)}: {error.strerror}") from None
    except Error as error:
        raise UsageError(f"--log: {error}") from None
