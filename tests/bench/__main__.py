"""`make bench`: runs us and the peer in turn, and prints the ratio of the median wall times. Needs Linux."""

import argparse
import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from tests import build
from tests.corpus.files import CACHE, PACKAGES
from tests.hostile.giants import realistic_kernel

ROOT = Path(__file__).parents[2]
# An editable install slows every start of Python, the peer's too, so the benchmark makes an ordinary one.
INSTALL = ROOT / ".cache" / "bench"
OURS = INSTALL / "bin" / "softgpu-ksy"
LIBROCSPARSE = CACHE / "librocsparse" / PACKAGES["librocsparse"].inside
SMALL = ROOT / "fixtures/amd-code-object/v6_gfx1201.hsaco"


def run_once(command, folder, with_peak):
    """Wall seconds, and the peak of the largest process in MB, with the output discarded."""
    with tempfile.NamedTemporaryFile("r") as usage:
        # A child's peak starts at its parent's size, so a small program must start it.
        measured = ["/usr/bin/time", "-f", "%M", "-o", usage.name, *map(str, command)]
        started = time.perf_counter()
        subprocess.run(measured if with_peak else command, stdout=subprocess.DEVNULL, cwd=folder, check=True)
        return time.perf_counter() - started, int(usage.read() or 0) * 1024 / 1e6


def compare(title, ours, peer, target, runs):
    samples = ([], [])
    for round_number in range(runs + 1):
        for command, taken in zip((ours, peer), samples, strict=True):
            with tempfile.TemporaryDirectory() as scratch:
                taken.append(run_once(command, scratch, with_peak=round_number == 0))
    # The first round warms the page cache and gives the peaks; the others give the times.
    (our_time, our_peak), (peer_time, peer_peak) = (
        (statistics.median(seconds for seconds, _ in taken[1:]), max(peak for _, peak in taken))
        for taken in samples
    )
    ratio = our_time / peer_time
    print(
        f"| {title} | {our_time:.3f} s, {our_peak:.0f} MB | {peer_time:.3f} s, {peer_peak:.0f} MB "
        f"| {ratio:.2f} | {target or ''}{', missed' if target and ratio > target else ''} |",
        flush=True,
    )


def against_llvm(runs):
    inspect = [OURS, "inspect", "--target", "any"]
    chain = 'ln -s "$0" x.so && llvm-objdump-22 --offloading x.so && llvm-readelf-22 --notes x.so.*gfx*'
    compare("`inspect` librocsparse", [*inspect, LIBROCSPARSE], ["sh", "-c", chain, LIBROCSPARSE], 0.3, runs)
    listing = ["llvm-readobj-22", "--offloading", LIBROCSPARSE]
    compare("`ls` librocsparse", [OURS, "ls", LIBROCSPARSE], listing, 1.0, 3 * runs)
    for command, target in (("check", 3.0), ("doctor", 5.0)):
        ours = [OURS, command, LIBROCSPARSE, "--device", "gfx1030"]
        compare(f"`{command}` librocsparse", ours, listing, target, 3 * runs)
    objects = sorted(path for path in (CACHE / "aiter").rglob("*") if path.suffix in (".co", ".hsaco"))
    notes = ["llvm-readelf-22", "--notes", *objects]
    compare("`inspect` amd-aiter, the objects by name", [*inspect, *objects], notes, 0.75, 2 * runs)
    compare("`inspect` amd-aiter, the whole folder", [*inspect, CACHE / "aiter"], notes, 1.5, 2 * runs)


def against_unzip(runs):
    for name, title, target in (("jax-pjrt", "jax-rocm7-pjrt", 2.0), ("cupy", "cupy-rocm-7-0", 0.6)):
        wheel = CACHE / PACKAGES[name].archive
        compare(f"`ls` the {title} wheel", [OURS, "ls", wheel], ["unzip", "-tq", wheel], target, runs)


def against_dpkg(runs):
    package = CACHE / PACKAGES["librocsparse"].archive
    peer = ["dpkg-deb", "--fsys-tarfile", package]
    compare("`ls` librocsparse's `.deb`", [OURS, "ls", package], peer, None, 1)


def start_up(runs):
    compare("One small `.hsaco`", [OURS, SMALL], [INSTALL / "bin" / "python", "-c", "pass"], 6.5, 8 * runs)


def code_object(kernels):
    return build.code_object(*map(realistic_kernel, range(kernels)))


def scaling(runs):
    bundle = build.padded(build.bundle((build.HIP + "gfx1201", code_object(50))), 4096)

    def write_files(path, count):
        path.mkdir()
        for number in range(count):
            shutil.copy(SMALL, path / f"{number}.hsaco")

    writers = {
        "bundles": (300, lambda path, count: path.write_bytes(build.host(bundle * count))),
        "kernels in one object": (5000, lambda path, count: path.write_bytes(code_object(count))),
        "files": (2000, write_files),
    }
    for name, (count, write) in writers.items():
        with tempfile.TemporaryDirectory() as folder:
            usual, tenfold = Path(folder, "usual"), Path(folder, "tenfold")
            write(usual, count)
            write(tenfold, 10 * count)
            compare(f"{10 * count:,} {name}, against {count:,}", [OURS, tenfold], [OURS, usual], 11, runs)


if __name__ == "__main__":
    groups = {
        "llvm": against_llvm,
        "wheels": against_unzip,
        "deb": against_dpkg,
        "start-up": start_up,
        "scaling": scaling,
    }
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=5)
    parser.add_argument("--only", action="append", choices=groups)
    options = parser.parse_args()
    for tool in ("/usr/bin/time", "llvm-objdump-22", "unzip"):
        if not shutil.which(tool):
            sys.exit(f"The benchmark needs {tool} (Debian: apt install time llvm-22 unzip).")
    subprocess.run([sys.executable, "-m", "venv", INSTALL], check=True)
    subprocess.run([INSTALL / "bin" / "pip", "install", "--quiet", ROOT], check=True)
    print(f"{len(os.sched_getaffinity(0))} cores, Python {sys.version.split()[0]}\n")
    print("| Work | softgpu-ksy | Peer | Ratio | Target |\n|---|---|---|---|---|")
    for name, group in groups.items():
        if name in (options.only or groups):
            group(options.runs)
