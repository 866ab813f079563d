"""This machine's GPUs, as the runtime would see them. docs/environments.md gives the rules.

No ROCm library is loaded, so a broken installation does not hide them.
"""

import os
import re
import sys
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from softgpu.core.errors import UnsupportedTarget
from softgpu.model.machine import Machine, MachineGpu, Setting
from softgpu.reading.kfd import KfdNode, kfd_nodes
from softgpu.reading.rooted import SYSTEM_LIBRARIES, THIS_MACHINE, below, small_text
from softgpu.target.groups import is_integrated
from softgpu.target.identity import Feature, Target, parse_target, with_features
from softgpu.target.names import Gpu, at_revision, processor_of_version
from softgpu.target.processors import GFX10, GFX125, PROCESSORS
from softgpu.target.visibility import NO_UUID, chosen_by_hip, chosen_by_rocr

KFD_NODES = Path("/sys/class/kfd/kfd/topology/nodes")
_KFD_FILE = "/dev/kfd"
_OVERRIDE = "HSA_OVERRIDE_GFX_VERSION"
# libhsakmt's topology.c reads an override with sscanf("%u.%u.%u").
_VERSION = re.compile(r"\.".join([r"\s*\+?([0-9]{1,9})"] * 3))
_SWITCH: dict[str, Feature] = {"0": "off", "1": "on"}
_CLINFO_SECONDS = 60


class _Agent(NamedTuple):
    """A GPU before any variable hides it. `gpu` is the reason, where we cannot tell what it is."""

    gpu: MachineGpu | UnsupportedTarget
    uuid: str

    @property
    def is_started(self) -> bool:
        """ROCr passes over a GPU whose override names no processor."""
        return isinstance(self.gpu, UnsupportedTarget) or self.gpu.seen_as is not None


def read_machine(root: Path, variables: Mapping[str, str]) -> Machine:
    """Raises `UnsupportedTarget` if a visible GPU is not in the processor table."""
    if sys.platform == "win32" and root == THIS_MACHINE:
        return _windows_machine(variables)
    nodes = _usable_nodes(root)
    gpus, hidden_gpus = _divided(_agents(nodes, variables), variables)
    needed = [node.render_file for node in nodes if node.render_file]
    if gpus or hidden_gpus:
        needed.insert(0, _KFD_FILE)
    files = [below(root, name) for name in needed]
    present = list(filter(os.path.exists, files))
    return Machine(
        gpus=gpus,
        hidden_gpus=hidden_gpus,
        denied_files=tuple(str(file) for file in present if not os.access(file, os.R_OK | os.W_OK)),
        absent_files=tuple(str(file) for file in files if file not in present),
        is_wsl=_is_wsl(root),
        glibc=_glibc_version(root),
    )


def machine_gpus() -> list[Gpu]:
    """The hardware as it is, for `--device auto`. No variable hides or disguises a GPU here."""
    if sys.platform == "win32":
        return _clinfo_gpus(os.environ)
    return [
        Gpu(target=_with_sramecc(_node_target(node), node, os.environ), node=node.number)
        for node in kfd_nodes(KFD_NODES)
        if node.is_gpu
    ]


def claimed_target(target: Target, override: str) -> Target | None:
    """What a value of HSA_OVERRIDE_GFX_VERSION makes of a GPU. None if it names no processor."""
    version = _parsed_override(override)
    if version is None:
        return None
    processor = processor_of_version(*version)
    if version == (0, 0, 0) or processor == target.processor:
        return target
    if processor not in PROCESSORS or max(version[1:]) > 0xF:
        return None
    shared = [name for name in target.stated if name in PROCESSORS[processor].features]
    return with_features(parse_target(processor), {name: getattr(target, name) for name in shared})


def _parsed_override(value: str) -> tuple[int, int, int] | None:
    if not (found := _VERSION.fullmatch(value)):
        return None
    major, minor, stepping = map(int, found.groups())
    return (major, minor, stepping) if major <= 63 and max(minor, stepping) <= 255 else None


def _setting(variables: Mapping[str, str], *names: str) -> Setting | None:
    """The first of the variables that is set, even to nothing."""
    return next((Setting(name=name, value=variables[name]) for name in names if name in variables), None)


def _usable_nodes(root: Path) -> list[KfdNode]:
    """Without the GPUs whose render file is absent, as in a container that was given only some.

    If that leaves no GPU, all are kept, so that the absent files can be named as the cause.
    """
    folder = below(root, KFD_NODES)
    usable = kfd_nodes(folder, lambda render_file: os.path.exists(below(root, render_file)))
    return usable if any(node.is_gpu for node in usable) else kfd_nodes(folder)


def _node_target(node: KfdNode) -> Target:
    if node.processor is None:
        raise UnsupportedTarget(f"the driver does not say what GPU its node {node.number} is")
    if node.processor not in PROCESSORS:
        raise UnsupportedTarget(
            f"this machine has a {node.processor}, which is newer than this tool's processor table"
        )
    return at_revision(parse_target(node.processor), node.asic_revision)


def _with_sramecc(target: Target, node: KfdNode, variables: Mapping[str, str]) -> Target:
    """As ROCr's `GpuAgent` sets it."""
    if target.sramecc == "unsupported":
        return target
    hardware: Feature = "on" if node.has_sramecc else "off"
    return target._replace(sramecc=_SWITCH.get(variables.get("HSA_ENABLE_SRAMECC", ""), hardware))


def _xnack_mode(nodes: Sequence[KfdNode], variables: Mapping[str, str]) -> Feature:
    """The mode of the whole process. Without HSA_XNACK it is the driver's choice, and stays open."""
    mode = _SWITCH.get(variables.get("HSA_XNACK", ""), "any")
    generations = [PROCESSORS[node.processor].generation for node in nodes if node.processor in PROCESSORS]
    # Linux's kfd_process_xnack_mode refuses it to a process that has any such GPU.
    if mode == "on" and any(GFX10 <= generation < GFX125 for generation in generations):
        return "off"
    return mode


def _in_modes(target: Target, node: KfdNode, xnack: Feature, variables: Mapping[str, str]) -> Target:
    if target.selector == "gfx1250-a0" and variables.get("HSA_DISABLE_GFX12_STRICT") == "0":
        target = parse_target("gfx1250-strict")
    if target.xnack != "unsupported":
        target = target._replace(xnack=xnack)
    return _with_sramecc(target, node, variables)


def _agents(nodes: Sequence[KfdNode], variables: Mapping[str, str]) -> list[_Agent]:
    gpu_nodes = {node.number: node for node in nodes if node.is_gpu}
    overrides = {number: _setting(variables, f"{_OVERRIDE}_{number}", _OVERRIDE) for number in gpu_nodes}
    # One value that is not three numbers stops the runtime for every GPU.
    malformed = next((each for each in overrides.values() if each and not _parsed_override(each.value)), None)
    xnack = _xnack_mode(nodes, variables)
    agents = []
    for number, node in gpu_nodes.items():
        try:
            hardware = _node_target(node)
        except UnsupportedTarget as error:
            agents.append(_Agent(gpu=error, uuid=node.uuid))
            continue
        override = malformed or overrides[number]
        claimed = claimed_target(hardware, override.value) if override else hardware
        gpu = MachineGpu(
            gpu=Gpu(target=_in_modes(hardware, node, xnack, variables), node=number),
            override=override,
            seen_as=claimed and _in_modes(claimed, node, xnack, variables),
            hip_index=None,
            hidden_by=None,
            is_integrated=is_integrated(hardware.processor),
        )
        agents.append(_Agent(gpu=gpu, uuid=node.uuid))
    return agents


class _Selection(NamedTuple):
    """Positions among the agents, after each step by which the runtime narrows them down."""

    let_through: list[int]
    started: list[int]
    visible: list[int]


def _selection(agents: Sequence[_Agent], rocr: Setting | None, hip: Setting | None) -> _Selection:
    """HIP chooses among the GPUs that ROCr lets through and starts, and numbers them anew."""
    uuids = [agent.uuid for agent in agents]
    let_through = chosen_by_rocr(rocr.value, uuids) if rocr else list(range(len(agents)))
    started = [position for position in let_through if agents[position].is_started]
    # These count as visible unless others were asked for, so that the override that loses them is named.
    lost = [position for position in let_through if position not in started]
    visible = started + lost
    if hip:
        indices = chosen_by_hip(hip.value, [uuids[position] for position in started])
        visible = [started[index] for index in indices] or lost
    return _Selection(let_through=let_through, started=started, visible=visible)


def _divided(
    agents: Sequence[_Agent], variables: Mapping[str, str]
) -> tuple[tuple[MachineGpu, ...], tuple[MachineGpu, ...]]:
    """The visible GPUs in HIP's order, and the hidden ones."""
    rocr = _setting(variables, "ROCR_VISIBLE_DEVICES")
    hip = _setting(variables, "HIP_VISIBLE_DEVICES", "CUDA_VISIBLE_DEVICES")
    selection = _selection(agents, rocr, hip)
    visible, hidden = {}, []
    for position, agent in enumerate(agents):
        if isinstance(agent.gpu, UnsupportedTarget):
            if position in selection.visible:
                raise agent.gpu
            continue
        hip_index = selection.started.index(position) if position in selection.started else None
        gpu = agent.gpu._replace(hip_index=hip_index)
        if position in selection.visible:
            visible[position] = gpu
        else:
            hidden.append(gpu._replace(hidden_by=hip if position in selection.let_through else rocr))
    return tuple(visible[position] for position in selection.visible), tuple(hidden)


def _is_wsl(root: Path) -> bool:
    kernel = small_text(below(root, "/proc/sys/kernel/osrelease")) + small_text(below(root, "/proc/version"))
    return "microsoft" in kernel.lower() or os.path.exists(below(root, "/dev/dxg"))


def _glibc_version(root: Path) -> tuple[int, int] | None:
    """From the banner that libc.so.6 prints when it is run."""
    # Older systems keep it in /lib.
    for folder in (*SYSTEM_LIBRARIES, *(name.removeprefix("/usr") for name in SYSTEM_LIBRARIES)):
        text = small_text(below(root, f"{folder}/libc.so.6"))
        if found := re.search(r"release version ([0-9]{1,3})\.([0-9]{1,3})", text):
            return int(found[1]), int(found[2])
    return None


def _windows_machine(variables: Mapping[str, str]) -> Machine:
    """HIP does not use ROCr on Windows, so only its own variables count."""
    agents = []
    for number, gpu in enumerate(_clinfo_gpus(variables)):
        found = MachineGpu(
            gpu=gpu._replace(node=number),
            override=None,
            seen_as=gpu.target,
            hip_index=None,
            hidden_by=None,
            is_integrated=is_integrated(gpu.target.processor),
        )
        agents.append(_Agent(gpu=found, uuid=NO_UUID))
    of_hip = {name: value for name, value in variables.items() if name != "ROCR_VISIBLE_DEVICES"}
    gpus, hidden_gpus = _divided(agents, of_hip)
    return Machine(
        gpus=gpus, hidden_gpus=hidden_gpus, denied_files=(), absent_files=(), is_wsl=False, glibc=None
    )


def _clinfo_gpus(variables: Mapping[str, str]) -> list[Gpu]:
    """Asks the `clinfo` that AMD's Windows driver installs."""
    import subprocess

    from softgpu.reading.device_logs import listed_agents
    from softgpu.reading.environment import find_program

    if not (clinfo := find_program("clinfo", variables)):
        return []
    try:
        output = subprocess.run([clinfo], capture_output=True, timeout=_CLINFO_SECONDS, check=False).stdout
    except (OSError, subprocess.TimeoutExpired) as error:
        raise UnsupportedTarget(f"clinfo could not list this machine's GPUs: {error}") from None
    return listed_agents(output.decode("ascii", "ignore"))
