"""The device functions of an image: the code that kernels call, where it was not inlined."""

from typing import NamedTuple

from softgpu.model.image import Image


class Functions(NamedTuple):
    """`sizes` has each function's name and bytes."""

    target: str | None
    sizes: list[tuple[str, int]]


def functions_of(image: Image) -> Functions:
    """The image must have been read with its symbols."""
    kernels = {kernel.name for kernel in image.kernels or ()}
    sizes = [
        (symbol.name, symbol.size)
        for symbol in image.symbols or ()
        if symbol.kind == "function" and symbol.size and symbol.name not in kernels
    ]
    return Functions(image.target.id if image.target else None, sizes)
