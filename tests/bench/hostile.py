"""Runs the commands on large hostile inputs, and on the largest sound ones, within 2 GiB of address space.

Prints the slowest command and the largest peak of each input, and exits 1 where the promise is broken.
"""

import argparse
import os
import re
import resource
import signal
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import NamedTuple

from tests.hostile.floods import FLOODS
from tests.hostile.giants import GIANTS
from tests.hostile.hoards import HOARDS
from tests.hostile.promise import INPUT, JSON, OUTPUT, SOUND_INPUT
from tests.support import COMMAND

FLOOD_BYTES, PROMISED_SECONDS, ADDRESS_SPACE = 100_000_000, 20, 2 << 30
_HANG_SECONDS = 300
LINES = {
    "inspect": ("inspect", INPUT, "--target", "any"),
    "ls": ("ls", INPUT, "--by", "image", *JSON),
    "kernels": ("kernels", INPUT, *JSON),
    "table": ("kernels", INPUT, "--args"),
    "lint": ("lint", INPUT, *JSON),
    "check": ("check", INPUT, "--device", "gfx942,gfx1250", *JSON),
    "diff": ("diff", SOUND_INPUT, INPUT, *JSON),
    "markdown": ("diff", INPUT, SOUND_INPUT, "--format", "markdown"),
    "extract": ("extract", INPUT, "-o", OUTPUT, *JSON),
    "report": ("report", INPUT, "-o", "-"),
}


class Run(NamedTuple):
    command: str
    status: int
    messages: str
    cpu_seconds: float
    wall_seconds: float
    peak_mib: int


def _confine():
    resource.setrlimit(resource.RLIMIT_AS, (ADDRESS_SPACE, ADDRESS_SPACE))
    signal.alarm(_HANG_SECONDS)


def measure(command, path, options):
    with tempfile.TemporaryDirectory() as folder, tempfile.TemporaryFile() as messages:
        words = [{INPUT: path, OUTPUT: folder}.get(word, word) for word in LINES[command]]
        started = time.monotonic()
        child = subprocess.Popen(
            [*COMMAND, *words, *options], stdout=subprocess.DEVNULL, stderr=messages, preexec_fn=_confine
        )
        _, status, usage = os.wait4(child.pid, 0)
        seconds = time.monotonic() - started
        child.returncode = os.waitstatus_to_exitcode(status)
        messages.seek(0)
        text = messages.read().decode(errors="replace")
    return Run(
        command, child.returncode, text, usage.ru_utime + usage.ru_stime, seconds, usage.ru_maxrss >> 10
    )


def _fault(name, run):
    if run.status not in (0, 1, 3) or "Traceback" in run.messages:
        return f"crashed with {run.status}: {run.messages[-200:]!r}"
    if name in GIANTS and run.status == 3:
        return f"refused: {run.messages[-300:]!r}"
    return "too slow" if name in FLOODS and run.cpu_seconds > PROMISED_SECONDS else None


def _write(name, path):
    """In a child: Linux counts the memory of the process that forks in the peak of what it starts."""
    if pid := os.fork():
        assert os.waitpid(pid, 0)[1] == 0, f"cannot build {name}"
        return
    try:
        if name in FLOODS:
            path.write_bytes(FLOODS[name](FLOOD_BYTES))
        else:
            (GIANTS | HOARDS)[name](path, 1)
    except BaseException:
        sys.excepthook(*sys.exc_info())
        os._exit(1)
    os._exit(0)


def main():
    parser = argparse.ArgumentParser(prog="python -m tests.bench.hostile", description=__doc__)
    parser.add_argument("pattern", nargs="?", default="", help="a regular expression for the inputs' names")
    parser.add_argument("--command", action="append", choices=LINES, help="default: all")
    parser.add_argument("--jobs", default="1")
    options, faults = parser.parse_args(), 0
    print(f"{'INPUT':<38}{'MB':>6} {'SLOWEST':<9}{'CPU s':>6}{'WALL s':>7}{'PEAK MiB':>9}  LIMITS REACHED")
    for name in filter(re.compile(options.pattern).search, [*FLOODS, *HOARDS, *GIANTS]):
        with tempfile.TemporaryDirectory() as folder:
            _write(name, path := Path(folder, "input"))
            extra = ["--jobs", options.jobs, *["--scan"] * name.startswith("scan")]
            runs = [measure(command, path, extra) for command in options.command or LINES]
            size = path.stat().st_size
        slowest = max(runs, key=lambda run: run.cpu_seconds)
        limits = sorted({name for run in runs for name in re.findall(r"the limit (\w+)", run.messages)})
        print(
            f"{name:<38}{size / 1e6:6.0f} {slowest.command:<9}{slowest.cpu_seconds:6.1f}"
            f"{slowest.wall_seconds:7.1f}{max(run.peak_mib for run in runs):9}  {' '.join(limits)}",
            flush=True,
        )
        for run in runs:
            if fault := _fault(name, run):
                faults += 1
                print(f"  {run.command}: {fault}", flush=True)
    return 1 if faults else 0


if __name__ == "__main__":
    sys.exit(main())
