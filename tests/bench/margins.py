"""Prints the largest value that the corpus reaches for each limit, for the table in docs/security.md."""

import tempfile
from collections import Counter
from contextlib import ExitStack, redirect_stdout
from pathlib import Path
from unittest.mock import patch

import softgpu
from softgpu import cli
from softgpu.core.limits import Budget, Limits, Meter
from softgpu.formats.names import StringTable
from softgpu.reading.reader import Reader
from softgpu.reading.walk import _File
from tests.corpus.files import PACKAGES, corpus_path, wheel_path

largest = Counter()


def record(name, value):
    largest[name] = max(largest[name], value)


def after(owner, method, observe):
    real = getattr(owner, method)

    def observed(self, *arguments):
        result = real(self, *arguments)
        observe(self, result, *arguments)
        return result

    return patch.object(owner, method, observed)


def record_metadata(value, depth):
    """These limits are compared in line, for speed, so no call shows their values."""
    if isinstance(value, str):
        record("string_bytes", len(value))
    elif isinstance(value, dict | list):
        record("metadata_depth", depth)
        record("collection_items", len(value))
        for item in value.values() if isinstance(value, dict) else value:
            record_metadata(item, depth + 1)


def record_work(meter, *_):
    whose = "an input" if isinstance(meter, Budget) else "an image"
    record(f"work of {whose}, in percent", 100 * meter.steps / meter.allowed_steps)


def record_budget(budget):
    available = budget.input_bytes + budget.expanded_bytes
    record("expansion_ratio", budget.expanded_bytes / (budget.input_bytes or 1))
    record("overlap_ratio", max(budget.claimed_bytes.values(), default=0) / (available or 1))


def measure(path, budgets):
    for image in softgpu.read(path):
        record("errors", len(image.errors))
        record("collection_items", len(image.kernels or ()))
        record_metadata(image.metadata, 1)
        for kernel in image.kernels or ():
            record_metadata(kernel.metadata, 3)
    softgpu.check(path, devices="gfx1030")
    with tempfile.TemporaryDirectory() as folder:
        with (saved := Path(folder, "baseline.json")).open("w") as file, redirect_stdout(file):
            cli.run(["kernels", path, "--format=json", "--sort=name", "--jobs=1"])
        assert cli.run(["validate", str(saved)]) == 0
        record("document_bytes", saved.stat().st_size)
    while budgets:
        record_budget(budgets.pop())


def main():
    paths = [corpus_path(name) for name in PACKAGES]
    paths += [wheel_path(name) for name, package in PACKAGES.items() if package.platform]
    budgets, readers = [], []
    with ExitStack() as patches:
        for watcher in (
            after(Limits, "check", lambda _, __, name, found, *rest: record(name, found)),
            after(Meter, "hold", lambda meter, *_: record(meter.memory_limit, meter.held_bytes)),
            after(Meter, "charge", record_work),
            after(Reader, "read", lambda reader, *_: readers.append(reader)),
            after(StringTable, "raw", lambda _, name, *rest: record("name_bytes", len(name))),
            after(_File, "items", lambda file, *_: budgets.append(file.descent.budget)),
        ):
            patches.enter_context(watcher)
        for path in paths:
            measure(str(path), budgets)
            while readers:
                record("result_memory_bytes", readers.pop().kept_bytes)
    for name, value in sorted(largest.items()):
        print(f"{name:<30}{round(value, 2):>15,}")


if __name__ == "__main__":
    main()
