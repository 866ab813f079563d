"""Reads rocprofv3's CSV: a kernel trace, or kernel statistics.

The columns are those of rocprofiler-sdk's `source/lib/output/generateCSV.cpp`.
"""

import csv
import io
import re
from collections.abc import Callable, Iterator, Mapping
from math import prod
from typing import IO

from softgpu.core.errors import Error, UsageError, quoted
from softgpu.core.limits import MIB, Limits
from softgpu.model.trace import Timing, Trace, TracedLaunch
from softgpu.reading.inputs import Inputs, display_name

# A row's cells by their column's title, in lower case.
_Row = Mapping[str, str]
_LONGEST_LINE = MIB
# `LDS_Block_Size` is the kernel's static LDS, rounded up to this. Earlier versions wrote the launch's own
# figure as `Group_Segment_Size`.
_LDS_BLOCK_BYTES = 512
_BYTES_PER_LAUNCH = 500
_BLOCK_COLUMNS = ("workgroup_size_x", "workgroup_size_y", "workgroup_size_z")
_HOW_TO_MAKE = "rocprofv3 --kernel-trace --output-format csv -- PROGRAM"


def _number(row: _Row, column: str, bits: int = 64) -> int:
    text = row[column].strip()
    if not re.fullmatch(r"[0-9]{1,20}", text) or int(text) >> bits:
        raise ValueError(f"{column} is {quoted(text)}, expected a whole number of up to {bits} bits")
    return int(text)


def _dispatch(row: _Row) -> tuple[TracedLaunch, Timing]:
    launch = TracedLaunch(name=row["kernel_name"].strip())
    if all(column in row for column in _BLOCK_COLUMNS):
        launch = launch._replace(block_size=prod(_number(row, c, bits=16) for c in _BLOCK_COLUMNS) or None)
    if "group_segment_size" in row:
        launch = launch._replace(lds=_number(row, "group_segment_size", bits=32))
    elif "lds_block_size" in row:
        launch = launch._replace(lds=_number(row, "lds_block_size", bits=32), lds_rounding=_LDS_BLOCK_BYTES)
    start, end = _number(row, "start_timestamp"), _number(row, "end_timestamp")
    if end < start:
        raise ValueError(f"the kernel ends at {end}, before its start at {start}")
    return launch, Timing(calls=1, total_ns=end - start)


def _statistic(row: _Row) -> tuple[TracedLaunch, Timing]:
    timing = Timing(calls=_number(row, "calls"), total_ns=_number(row, "totaldurationns"))
    return TracedLaunch(name=row["name"].strip()), timing


def _row_reader(titles: list[str]) -> Callable[[_Row], tuple[TracedLaunch, Timing]]:
    if "counter_name" in titles:
        raise ValueError(f"these are counters, with several rows for a call; use `{_HOW_TO_MAKE}`")
    if {"kernel_name", "start_timestamp", "end_timestamp"} <= set(titles):
        return _dispatch
    if {"name", "calls", "totaldurationns"} <= set(titles):
        return _statistic
    raise ValueError(
        "expected the columns Kernel_Name, Start_Timestamp and End_Timestamp of a *_kernel_trace.csv, "
        f"or Name, Calls and TotalDurationNs of a *_kernel_stats.csv; found {quoted(','.join(titles))}"
    )


def _lines(text: IO[str]) -> Iterator[str]:
    while line := text.readline(_LONGEST_LINE + 1):
        if len(line) > _LONGEST_LINE:
            raise ValueError(f"a line has more than {_LONGEST_LINE} characters")
        if "\0" in line:
            raise ValueError(f"this is not UTF-8 text; `{_HOW_TO_MAKE}` writes a trace")
        yield line


def _summed(text: IO[str], limits: Limits) -> Trace:
    trace: Trace = {}
    titles, read_row, held_bytes = [], None, 0
    for number, line in enumerate(_lines(text), 1):
        if not line.strip():
            continue
        try:
            # No name holds a line break, so each line is a row.
            cells = next(csv.reader([line], skipinitialspace=True))
            if read_row is None:
                titles = [title.strip().lower() for title in cells]
                read_row = _row_reader(titles)
                continue
            if len(cells) != len(titles):
                raise ValueError(f"it has {len(cells)} cells, expected {len(titles)}")
            launch, timing = read_row(dict(zip(titles, cells, strict=True)))
        except (ValueError, csv.Error) as error:
            raise ValueError(f"line {number}: {error}") from None
        if launch not in trace:
            held_bytes += _BYTES_PER_LAUNCH + len(launch.name.encode()) * 4
            limits.check("result_memory_bytes", held_bytes, "the size of the trace's distinct launches")
        trace[launch] = timing.plus(trace.get(launch, Timing()))
    if not trace:
        raise ValueError("it records no kernel")
    return trace


def read_trace(path: str, limits: Limits) -> Trace:
    """The calls are summed for each kernel and shape of launch."""
    try:
        file = Inputs([], limits).open(path, False).as_file()
        with io.TextIOWrapper(file, encoding="utf-8-sig", errors="replace") as text:
            return _summed(text, limits)
    except (Error, ValueError) as error:
        raise UsageError(f"--trace {display_name(path)}: {error}") from None
