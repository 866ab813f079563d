"""`report`: the one function whose answer is a page."""

import os
import stat
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import IO, Unpack

from softgpu.api.devices import resolve_devices
from softgpu.api.files import STANDARD_INPUT, display_name, write_file
from softgpu.api.keywords import checks_keywords
from softgpu.api.options import Targets
from softgpu.api.report import gather_report
from softgpu.api.result import Result
from softgpu.api.session import ReadingOptions, Session, Sources
from softgpu.core.errors import UsageError
from softgpu.render.html import DOCTYPE, render_page
from softgpu.schemas.records import Record


@dataclass(frozen=True)
class ReportResult(Result):
    command = "report"
    images: int
    kernels: int
    # False if the devices that were named would load none of the images.
    _is_any_loaded: bool = field(default=True, repr=False)

    def _is_yes(self) -> bool:
        return self.images > 0 and self._is_any_loaded

    def _body(self) -> Record:
        return {"images": self.images, "kernels": self.kernels}


def _is_among_inputs(path: str, status: os.stat_result, inputs: list[str]) -> bool:
    for name in inputs:
        with suppress(OSError, ValueError):
            if os.path.samestat(status, os.stat(0 if name == STANDARD_INPUT else name)):
                return True
            if Path(os.path.realpath(path)).is_relative_to(os.path.realpath(name)):
                # An earlier report in a directory of inputs is no input.
                with open(path, "rb") as file:
                    return file.read(len(DOCTYPE)) not in (DOCTYPE, b"")
    return False


def _check_destination(path: str, inputs: list[str]) -> None:
    """Before the reading, which can take minutes."""
    if not path:
        raise UsageError("-o is empty, expected a file name such as report.html")
    name, folder = display_name(path), os.path.dirname(path) or os.curdir
    if not os.path.isdir(folder):
        raise UsageError(f"-o {name}: there is no directory {display_name(folder)}")
    try:
        status = os.lstat(path)
    except OSError:
        return
    if stat.S_ISDIR(status.st_mode):
        raise UsageError(f"-o {name} is a directory, expected a file name such as report.html")
    # Renaming the page into place would replace the node itself, and /dev/stdout is a link.
    if not stat.S_ISREG(status.st_mode):
        kind = "a symbolic link" if stat.S_ISLNK(status.st_mode) else "a device, a pipe or a socket"
        raise UsageError(f"-o {name} is {kind}, expected a regular file; -o - writes to standard output")
    if _is_among_inputs(path, status, inputs):
        raise UsageError(f"-o {name} is one of the inputs; choose another name for the page")


@checks_keywords
def report(
    *sources: Sources,
    output: str | os.PathLike[str] | IO[bytes],
    target: Targets | None = None,
    device: Targets | None = None,
    **options: Unpack[ReadingOptions],
) -> ReportResult:
    """Write coverage, sizes, kernels and findings as one HTML page, to a path or a binary file object.

    With `device`, the page opens on that GPU's verdict and on the kernels that it would load.
    """
    devices = () if device is None else resolve_devices(device)
    session = Session(sources, target, **options)
    if isinstance(output, str | os.PathLike):
        _check_destination(os.fspath(output), session.paths)
    content = gather_report(session, devices)
    if isinstance(output, str | os.PathLike):
        write_file(os.fspath(output), render_page(content), overwrite=True)
    else:
        output.writelines(render_page(content))
    return ReportResult(
        outcome=session.outcome,
        images=content.tally.images,
        kernels=content.kernel_count,
        _is_any_loaded=not devices or any(result.chosen for result in content.asked),
    )
