"""Which GPUs the variables leave visible. Each function takes the UUIDs of the GPUs, and gives positions."""

import re
from collections.abc import Sequence

NO_UUID = "GPU-XX"


def chosen_by_rocr(value: str, uuids: Sequence[str]) -> list[int]:
    """ROCR_VISIBLE_DEVICES, as ROCr's `RvdFilter` reads it. An invalid or repeated item ends the list."""
    chosen: list[int] = []
    for item in value.removesuffix(",").split(",")[: len(uuids)]:
        if not item.strip():
            # ROCr throws an exception here, and does not start.
            return []
        position = _rocr_position(item.strip().upper(), uuids)
        if position is None or position >= len(uuids) or position in chosen:
            break
        chosen.append(position)
    return chosen


def _rocr_position(item: str, uuids: Sequence[str]) -> int | None:
    if item.startswith("GPU-") and item != "GPU-":
        matches = [n for n, uuid in enumerate(uuids) if uuid != NO_UUID and uuid.upper().startswith(item)]
        return matches[0] if len(matches) == 1 else None
    # The forms of C's strtol.
    for pattern, base in (("0X[0-9A-F]{1,9}", 16), ("0[0-7]{0,9}", 8), ("[1-9][0-9]{0,9}", 10)):
        if re.fullmatch(rf"\+?{pattern}", item):
            return int(item, base)
    return None


def chosen_by_hip(value: str, uuids: Sequence[str]) -> list[int]:
    """HIP_ or CUDA_VISIBLE_DEVICES, as clr's `Device::init` reads it. Even a space ends the list."""
    numbers = {str(position): position for position in range(len(uuids))}
    chosen: list[int] = []
    for item in value.split(","):
        if item.startswith("GPU-"):
            position = next((n for n, uuid in enumerate(uuids) if uuid.startswith(item)), None)
        else:
            position = numbers.get(item)
        if position is None:
            break
        if position not in chosen:
            chosen.append(position)
    return chosen
