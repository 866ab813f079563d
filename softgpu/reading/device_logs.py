"""What a pasted text says about its machine's GPUs. log_shapes.py has the lines that are known."""

import re
from collections.abc import Iterable, Sequence
from itertools import chain, islice
from typing import IO

from softgpu.core.errors import LimitExceeded
from softgpu.model.machine import DeviceLog
from softgpu.reading import log_shapes as shapes
from softgpu.target.identity import Target, parse_target
from softgpu.target.names import Gpu, at_revision, processor_of_version
from softgpu.target.pci import PROCESSOR_OF_DEVICE

_MOST_BYTES, _MOST_LINES = 64 << 20, 100_000
_CUT_IT = "keep the lines around the first error"
_COLOURS = re.compile(r"\x1b\[[0-9;?]{0,32}[A-Za-z]")
# What rocm_agent_enumerator prints for a CPU.
_CPU = "gfx000"
# Some releases of rocm-smi print the stepping as two decimal digits, so that gfx9010 is gfx90a.
_DECIMAL_ID = re.compile(r"gfx(9|1[0-9])([0-9])([0-9]{2})")


def read_log(file: IO[bytes]) -> DeviceLog:
    """The GPUs come in the order of the text. What code was built for is never taken for a device."""
    data = file.read(_MOST_BYTES + 1)
    if len(data) > _MOST_BYTES:
        raise LimitExceeded(f"it is longer than {_MOST_BYTES >> 20} MiB; {_CUT_IT}")
    # All that matters is ASCII, so dropping the zeros decodes UTF-16, with or without a byte order mark.
    text = _COLOURS.sub("", data.replace(b"\0", b"").decode("ascii", "ignore"))
    agents = listed_agents(text)
    lines = _matches(shapes.ID_SHAPES, text)
    gpus = [*agents, *map(_stated_gpu, lines), *_enumerated_gpus(text)]
    blamed = [name for name, errors in shapes.LIBRARY_ERRORS.items() if any(each in text for each in errors)]
    return DeviceLog(
        gpus=_each_once(gpus or _gpus_by_hardware(text)),
        hip_indices=_hip_indices(agents, lines),
        blamed_libraries=frozenset(blamed),
        has_memory_fault=any(words in text for words in shapes.MEMORY_FAULTS),
        is_wsl=any(words in text for words in shapes.WSL_SIGNS),
        absent_libraries=frozenset(line["file"] for line in _matches([shapes.ABSENT_LIBRARY], text)),
        is_device_denied=shapes.DENIED_DEVICE in text,
    )


def merged_logs(logs: Sequence[DeviceLog]) -> DeviceLog:
    """What several texts about one machine say together."""
    return DeviceLog(
        gpus=_each_once([gpu for log in logs for gpu in log.gpus]),
        hip_indices=max((log.hip_indices for log in logs), key=len, default={}),
        blamed_libraries=frozenset(name for log in logs for name in log.blamed_libraries),
        has_memory_fault=any(log.has_memory_fault for log in logs),
        is_wsl=any(log.is_wsl for log in logs),
        absent_libraries=frozenset(name for log in logs for name in log.absent_libraries),
        is_device_denied=any(log.is_device_denied for log in logs),
    )


def listed_agents(text: str) -> list[Gpu]:
    """Every GPU that rocminfo or clinfo lists, in its order."""
    names = _matches([shapes.AGENT], text)
    # "gcnArchName:" and the like end with the same word.
    names = [name for name in names if not text[name.start() - 1 : name.start()].isalpha()]
    ends = [*(name.start() for name in names[1:]), len(text)]
    return [_agent(name["id"], text[name.end() : end]) for name, end in zip(names, ends, strict=False)]


def _agent(name: str, following: str) -> Gpu:
    block = shapes.NEXT_AGENT.split(following, maxsplit=1)[0]
    target = _target(name)
    isa = shapes.AGENT_ISA.search(block)
    if isa and _target(isa["id"]).processor == target.processor:
        target = _target(isa["id"])
    if revision := shapes.AGENT_REVISION.search(block):
        target = at_revision(target, int(revision["revision"]))
    product = shapes.AGENT_PRODUCT.search(block)
    return Gpu(target=target, name=_product_name(product) if product else None)


def _matches(patterns: Iterable[re.Pattern[str]], text: str) -> list[re.Match[str]]:
    found = list(islice(chain.from_iterable(each.finditer(text) for each in patterns), _MOST_LINES + 1))
    if len(found) > _MOST_LINES:
        raise LimitExceeded(f"it speaks of devices more than {_MOST_LINES:,} times; {_CUT_IT}")
    return sorted(found, key=lambda match: match.start())


def _target(text: str) -> Target:
    if decimal := _DECIMAL_ID.fullmatch(text):
        text = processor_of_version(*map(int, decimal.groups()))
    return parse_target(f"amdgcn-amd-amdhsa--{text}")


def _product_name(line: re.Match[str]) -> str | None:
    return (line.groupdict().get("name") or "").strip() or None


def _stated_gpu(line: re.Match[str]) -> Gpu:
    return Gpu(target=_target(line["id"]), name=_product_name(line))


def _enumerated_gpus(text: str) -> list[Gpu]:
    starts = [0, *(command.end() for command in _matches(shapes.ENUMERATORS, text))]
    outputs = filter(None, (shapes.BARE_IDS.match(text, start) for start in starts))
    lines = _matches([shapes.BARE_ID], "\n".join(output[0] for output in outputs))
    return [_stated_gpu(line) for line in lines if line["id"] != _CPU]


def _gpus_by_hardware(text: str) -> list[Gpu]:
    """A name that is unknown or ambiguous is passed over: it may be a sound card, or another maker's."""
    from softgpu.target.products import products_named

    lines = _matches(shapes.HARDWARE_SHAPES, text)
    gpus = []
    for name, device in dict.fromkeys((_product_name(line), line.groupdict().get("pci")) for line in lines):
        processors = {each for product in products_named(name or "") for each in product.processors}
        if device in PROCESSOR_OF_DEVICE:
            gpus.append(Gpu(target=parse_target(PROCESSOR_OF_DEVICE[device])))
        elif len(processors) == 1:
            gpus.append(Gpu(target=parse_target(processors.pop()), name=name))
    return gpus


def _each_once(gpus: Sequence[Gpu]) -> tuple[Gpu, ...]:
    """One of each kind. Some lines give only the processor of a device that others describe in full."""
    described = {gpu.target.processor for gpu in gpus if gpu.target.id != gpu.target.processor}
    names = {gpu.target.processor: gpu.name for gpu in reversed(gpus) if gpu.name}
    targets = dict.fromkeys(gpu.target for gpu in gpus if gpu.target.id not in described)
    return tuple(Gpu(target=target, name=names.get(target.processor)) for target in targets)


def _hip_indices(agents: Sequence[Gpu], lines: Sequence[re.Match[str]]) -> dict[str, tuple[int, ...]]:
    """From the order of rocminfo's agents, else from the numbers that a program prints."""
    processors = {index: agent.target.processor for index, agent in enumerate(agents)}
    if not processors:
        numbered = [line for line in lines if "index" in line.re.groupindex]
        processors = {int(line["index"]): _target(line["id"]).processor for line in numbered}
    indices: dict[str, list[int]] = {}
    for index, processor in sorted(processors.items()):
        indices.setdefault(processor, []).append(index)
    return {processor: tuple(numbers) for processor, numbers in indices.items()}
