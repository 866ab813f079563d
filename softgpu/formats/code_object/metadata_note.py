"""The `amdhsa` metadata note: its version and its kernels."""

from typing import Any

from softgpu.core.errors import InvalidMetadata, UnsupportedMetadataVersion, quoted
from softgpu.core.limits import Meter
from softgpu.formats.code_object import plain
from softgpu.formats.code_object.metadata import (
    COUNTS,
    KERNELS,
    PRINTF,
    TOP_KEYS,
    VERSION,
    VERSIONS,
    check_kernel,
    check_keys,
)
from softgpu.formats.code_object.plain import KernelMap
from softgpu.formats.messagepack import Decoder, count_decoded


class MetadataNote:
    """Decodes one note. `content` is all of it but the kernels."""

    def __init__(self, data: bytes, meter: Meter, is_pal: bool) -> None:
        # For each item of `amdhsa.kernels`, whether the fast path took it and so has checked its types.
        self._is_checked: list[bool] = []
        self._only_kernel: KernelMap | None = None
        may_be_plain = not is_pal and plain.applies(meter.limits)
        if may_be_plain and (whole := plain.plain_note(data)):
            count_decoded(data, meter)
            self.content, self._only_kernel = whole
            return
        self.content = Decoder(
            data,
            meter,
            "the metadata note",
            InvalidMetadata,
            is_pal=is_pal,
            shortcuts={KERNELS: self._plain_kernel} if may_be_plain else None,
            # LLVM copies a format string's bytes from the source, in whatever encoding that has.
            raw_text_key=PRINTF,
        ).document()
        self._kernels: dict[str, Any] = (
            {KERNELS: self.content.pop(KERNELS)} if KERNELS in self.content else {}
        )

    def _plain_kernel(self, data: bytes) -> KernelMap | None:
        kernel = plain.plain_kernel(data)
        self._is_checked.append(kernel is not None)
        return kernel

    def checked_kernels(self) -> list[KernelMap]:
        """The kernels, once the version says that the keys mean what we think."""
        if self._only_kernel:
            return [self._only_kernel]
        check_keys(self.content, {VERSION: COUNTS}, "")
        if (version := self.content.get(VERSION)) not in VERSIONS:
            found = "missing" if version is None else quoted(version)
            raise UnsupportedMetadataVersion(f"{VERSION} is {found}, expected [1, 0], [1, 1] or [1, 2]")
        check_keys(self.content | self._kernels, TOP_KEYS, "")
        kernels: list[KernelMap] = self._kernels.get(KERNELS, [])
        for index, kernel in enumerate(kernels):
            if not (self._is_checked and self._is_checked[index]):
                check_kernel(kernel, f"{KERNELS}[{index}]")
        return kernels
