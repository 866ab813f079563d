"""Sound packages of very many files are read with the default limits, within 2 GiB.

The tests take a fortieth of each size, under a fortieth of each limit that grows with it.
`python -m tests.formats.test_large_packages` reads them at full size, which takes a few minutes.
"""

import bz2
import hashlib
import json
import os
import subprocess
import sys
import tempfile
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import pytest

import softgpu
from tests import build
from tests import build_packages as pack
from tests.support import COMMAND

CODE = build.host(build.bundle((build.HIP + "gfx1201", build.code_object(build.kernel()))))
SCALED_LIMITS = ("entries", "directory_bytes", "container_memory_bytes", "result_memory_bytes")


def small_files(count, top="opt/venv"):
    folder = f"{top}/lib/python3.12/site-packages/package/include/operators"
    files = {f"{folder}/group_{n // 100}/operator_{n}_native.h": b"#pragma once\n" for n in range(count)}
    return files | {f"{top}/libk.so": CODE}


def wheel(count):
    return build.zip_file(small_files(count))


def image(count):
    return pack.tar(pack.oci_files(small_files(count), method="zstd"))


def image_of_two_platforms(count):
    platforms = [pack.oci_files(small_files(count, top), method="zstd") for top in ("amd64", "arm64")]
    manifests = [json.loads(files["index.json"])["manifests"][0] for files in platforms]
    index = {"index.json": json.dumps({"manifests": manifests}).encode()}
    return pack.tar(platforms[0] | platforms[1] | index)


def kernel_database(count):
    code = build.code_object(build.kernel())
    row = (bz2.compress(code), hashlib.md5(code).hexdigest(), len(code))
    return pack.database(pack.KDB_TABLE, ((f"kernel_{n}.o", *row) for n in range(count)))


# Each writer, its number of files or rows, and how many images that gives.
INPUTS = {
    "wheel": (wheel, 200_000, lambda count: 1),
    "image": (image, 200_000, lambda count: 1),
    "two platforms": (image_of_two_platforms, 400_000, lambda count: 2),
    "kernel database": (kernel_database, 50_000, lambda count: count),
}


@pytest.mark.slow
@pytest.mark.parametrize("name", INPUTS)
def test_a_fortieth_fits_a_fortieth_of_the_limits(name):
    write, count, images = INPUTS[name]
    limits = softgpu.Limits(**{limit: getattr(softgpu.Limits(), limit) // 40 for limit in SCALED_LIMITS})
    listing = softgpu.ls(write(count // 40), limits=limits)
    assert list(listing.errors) == []
    assert [total.images for total in listing.targets] == [images(count // 40)]


def measure(name, path):
    """Whether `check` says yes within the promised memory."""
    process = subprocess.Popen([*COMMAND, "check", path, "--device=gfx1201"], stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    process.returncode, mebibytes = os.waitstatus_to_exitcode(status), usage.ru_maxrss >> 10
    print(
        f"{name}: exit {process.returncode}, {usage.ru_utime + usage.ru_stime:.0f} s of CPU, {mebibytes} MiB"
    )
    return process.returncode == 0 and mebibytes <= 2048


def write_input(name, path):
    write, count, _ = INPUTS[name]
    path.write_bytes(write(count))


if __name__ == "__main__":
    passed = []
    for name in sys.argv[1:] or INPUTS:
        with tempfile.TemporaryDirectory() as folder:
            # In another process, since a child's peak memory starts from its parent's.
            with ProcessPoolExecutor(1) as writer:
                writer.submit(write_input, name, Path(folder, "input")).result()
            passed.append(measure(name, Path(folder, "input")))
    sys.exit(0 if all(passed) else 1)
