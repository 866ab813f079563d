"""Holds the commands to the promise of docs/security.md, one input at a time, in 2 GiB of address space.

floods  ask for time. The commands run on a small copy, and the slowest of them on two larger ones, where its
        time must grow no faster than the size. The slowest floods then run at full size.
hoards  ask for memory. The command that took the most on a small copy runs at full size.
giants  are sound, run in the same way as hoards, and must be read whole with the default limits.

Exits 1 where the promise is broken.
"""

import argparse
import re
import resource
import sys
import tempfile
from functools import partial
from pathlib import Path

import softgpu
from softgpu import cli
from softgpu.core import limits
from tests.bench.running import ADDRESS_SPACE, build_apart, confined, in_child
from tests.hostile import floods, package_floods
from tests.hostile.giants import GIANTS
from tests.hostile.hoards import HOARDS
from tests.hostile.promise import INPUT, JSON, OUTPUT, POLICY, SOUND_INPUT
from tests.support import run

FLOODS = floods.FLOODS | package_floods.FLOODS
MB = 1_000_000
_TRIAL_BYTES, _SMALLER_BYTES, _LARGER_BYTES = MB // 20, MB // 8, MB // 2
# Four times the bytes may take this many times as long. Quadratic work would take 16.
_LINEAR_GROWTH, _NOISE_SECONDS = 7, 0.2
_SMALL_SCALE = 100
LINES = {
    "inspect": ("inspect", INPUT, "--target", "any"),
    "text": ("inspect", INPUT, "--target", "any", "--include", "all", "--format", "text"),
    "parts": ("inspect", INPUT, "--target", "any", "--include", "all"),
    "ls": ("ls", INPUT, "--by", "image", *JSON),
    "kernels": ("kernels", INPUT, *JSON),
    "table": ("kernels", INPUT, "--args"),
    "symbols": ("symbols", INPUT, *JSON),
    "lint": ("lint", INPUT, *JSON),
    "check": ("check", INPUT, "--device", "gfx942,gfx1201,gfx1250", *JSON),
    "doctor": ("doctor", INPUT, "--device", "gfx1201", *JSON),
    "diff": ("diff", SOUND_INPUT, INPUT, *JSON),
    "markdown": ("diff", INPUT, SOUND_INPUT, "--format", "markdown"),
    "gate": ("gate", INPUT, "--policy", POLICY, *JSON),
    "extract": ("extract", INPUT, "-o", OUTPUT, *JSON),
    "report": ("report", INPUT, "-o", "-"),
}
# Between them, these do every costly thing that the others do.
_COSTLIEST = ("text", "parts", "table", "doctor", "diff", "extract", "report")


def measure(command, path, options, runner=confined):
    with tempfile.TemporaryDirectory() as folder:
        places = {INPUT: str(path), OUTPUT: folder}
        return runner([*(places.get(word, word) for word in LINES[command]), *options])


def with_little_to_start_with(patch):
    """A small flood acts like a large one if it gets less for nothing. Each byte earns as much as ever."""
    patch(limits, "BYTES_PER_GRANT", limits.BYTES_PER_GRANT // _SMALL_SCALE)
    patch(limits, "FREE_OVERLAP_BYTES", limits.FREE_OVERLAP_BYTES // _SMALL_SCALE)
    return f"--limit=work={softgpu.Limits().work // _SMALL_SCALE}"


def _forked(words):
    """With nothing left to import, so that start-up hides no difference between the commands."""

    def start():
        resource.setrlimit(resource.RLIMIT_AS, (ADDRESS_SPACE, ADDRESS_SPACE))
        return cli.run([*words, with_little_to_start_with(setattr)])

    return in_child(start)


def _fault(name, result):
    if result.has_crashed:
        return f"crashed with {result.status}: {result.messages[-200:]!r}"
    if name in GIANTS and result.status == 3:
        return f"refused: {result.messages[-300:]!r}"
    return None


class Bench:
    def __init__(self, path, commands, jobs):
        self.path, self.commands, self.jobs = path, commands, jobs
        self.faults = []
        self.idle = {command: measure(command, SOUND_INPUT, [], _forked) for command in commands}

    def run(self, name, command, runner):
        options = ["--jobs", self.jobs, *["--scan"] * name.startswith("scan")]
        result = measure(command, self.path, options, runner)
        if fault := _fault(name, result):
            self.faults.append(f"{name}, {command}: {fault}")
        return result

    def show(self, name, command, result, remark=""):
        reached = " ".join(sorted(set(re.findall(r"the limit (\w+)", result.messages))))
        figures = f"{self.path.stat().st_size / MB:8.1f}{result.cpu_seconds:7.1f}{result.peak_mib:6}"
        print(f"{name:<42}{command:<9}{figures}  {remark:<8}{reached}", flush=True)

    def costliest(self, name, figure):
        """The command whose figure on the written input is furthest above that on a tiny one."""
        if len(self.commands) == 1:
            return self.commands[0]

        def cost(command):
            return getattr(self.run(name, command, _forked), figure) - getattr(self.idle[command], figure)

        return max(self.commands, key=cost)

    def write_flood(self, name, size):
        build_apart(lambda: self.path.write_bytes(FLOODS[name](size)))

    def try_growth(self, name):
        """Gives the slowest command, and its seconds on the larger copy."""
        self.write_flood(name, _TRIAL_BYTES)
        command = self.costliest(name, "cpu_seconds")
        self.write_flood(name, _SMALLER_BYTES)
        smaller = self.run(name, command, _forked)
        self.write_flood(name, _LARGER_BYTES)
        larger = self.run(name, command, _forked)
        self.show(name, command, larger, f"x{larger.cpu_seconds / smaller.cpu_seconds:.1f}")
        if larger.cpu_seconds > _LINEAR_GROWTH * smaller.cpu_seconds + _NOISE_SECONDS:
            times = f"{smaller.cpu_seconds:.2f} s and then {larger.cpu_seconds:.2f} s"
            self.faults.append(f"{name}, {command}: not linear, with {times}")
        return larger.cpu_seconds, name, command

    def floods(self, names, full_size_count, full_size):
        trials = sorted(map(self.try_growth, names), reverse=True)
        # The demangler's few seconds are the same for any size.
        growing = [trial for trial in trials if "demangler" not in trial[1]]
        for _, name, command in growing[:full_size_count]:
            self.write_flood(name, full_size)
            self.show(name, command, self.run(name, command, confined))

    def large_input(self, name):
        write = (GIANTS | HOARDS)[name]
        build_apart(partial(write, self.path, _SMALL_SCALE))
        command = self.costliest(name, "peak_mib")
        build_apart(partial(write, self.path, 1))
        self.show(name, command, self.run(name, command, confined))


def main():
    parser = argparse.ArgumentParser(
        prog="python -m tests.bench.hostile",
        description=__doc__,
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument("pattern", nargs="?", default="", help="a regular expression for the inputs' names")
    parser.add_argument("--only", action="append", choices=["floods", "hoards", "giants"])
    parser.add_argument("--command", action="append", choices=LINES, help="try this one, in place of all")
    parser.add_argument("--quick", action="store_true", help="try only the costliest commands")
    parser.add_argument("--slowest", type=int, default=3, help="how many floods run at full size")
    parser.add_argument("--full-size", type=int, default=5, metavar="MB", help="of a flood")
    parser.add_argument("--jobs", default="1", help="for each command")
    options = parser.parse_args()

    def chosen(group, inputs):
        is_wanted = options.only is None or group in options.only
        return [name for name in inputs if is_wanted and re.search(options.pattern, name)]

    for command in LINES:
        measure(command, SOUND_INPUT, [], lambda words: run(*words))
    commands = options.command or (_COSTLIEST if options.quick else list(LINES))
    print(f"{'INPUT':<42}{'COMMAND':<9}{'MB':>8}{'CPU s':>7}{'MiB':>6}  {'GROWTH':<8}LIMITS REACHED")
    with tempfile.TemporaryDirectory() as folder:
        bench = Bench(Path(folder, "input"), commands, options.jobs)
        bench.floods(chosen("floods", FLOODS), options.slowest, options.full_size * MB)
        for name in chosen("hoards", HOARDS) + chosen("giants", GIANTS):
            bench.large_input(name)
    print(*bench.faults or ["The promise holds."], sep="\n")
    return 1 if bench.faults else 0


if __name__ == "__main__":
    sys.exit(main())
