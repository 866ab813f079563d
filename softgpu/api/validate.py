"""`validate`: checks a saved document or baseline."""

from itertools import islice
from typing import NamedTuple

from softgpu import schemas
from softgpu.api.files import STANDARD_INPUT, source_name
from softgpu.core.errors import Error, Location, Malformed, Truncated
from softgpu.core.limits import Limits
from softgpu.core.region import Region
from softgpu.reading.baseline import baseline_format, read_baseline
from softgpu.reading.inputs import Inputs
from softgpu.reading.kernel_table import KernelTable, Layouts
from softgpu.reading.saved import command_of, document_faults

_FAULTS_SHOWN = 10


class Validation(NamedTuple):
    """`command` is None for a baseline of `gate`, and where the file does not say."""

    name: str
    command: str | None
    faults: tuple[str, ...]


def _validate(name: str, region: Region, limits: Limits) -> Validation:
    command = None
    faults: list[str] = []
    try:
        if baseline_format(region) == "text":
            table = KernelTable(Layouts(limits), limits)
            read_baseline(region, limits, table, schemas.load("kernels"), schemas.COMMANDS)
        else:
            stated = command_of(region, limits, schemas.COMMANDS, schemas.SCHEMA_VERSION)
            command = stated or "inspect"
            for fault in islice(
                document_faults(region, limits, stated, schemas.load(command)), _FAULTS_SHOWN
            ):
                faults.append(fault)
    except (Malformed, Truncated) as error:
        faults.append(error.message)
    return Validation(name, command, tuple(faults))


def validate(source: str, limits: Limits) -> Validation:
    """Raises where the file cannot be read, passes a limit or needs a later release."""
    name = source_name(source)
    try:
        return _validate(name, Inputs([], limits).open(source, source == STANDARD_INPUT), limits)
    except Error as error:
        raise error.at(Location(name)) from None
