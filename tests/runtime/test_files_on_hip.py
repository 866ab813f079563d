"""The device code in every fixture and case, and in samples of the corpus."""

import os
import random
import subprocess
from pathlib import Path

import pytest

import softgpu
from tests import oracle
from tests.corpus.files import corpus_path
from tests.runtime.compare import Sample, assert_agreement, hip_answers

pytestmark = pytest.mark.slow
ROOT = Path(__file__).parents[2]
# The GPUs that every runtime starts on, with their usual features.
GPUS = [
    *("gfx900:xnack-", "gfx906:sramecc+:xnack-", "gfx908:sramecc+:xnack-", "gfx90a:sramecc+:xnack-"),
    *("gfx942:sramecc+:xnack-", "gfx1010:xnack-", "gfx1030", "gfx1100", "gfx1151", "gfx1201"),
]
PACKAGES = ["librocrand", "jax", "hip-quant", "aiter", "cupy", "vllm", "bitsandbytes"]
SAMPLES_FROM_A_PACKAGE = int(os.environ.get("SOFTGPU_SAMPLES", 6))
LARGEST_FILE_BYTES = 32 << 20
KERNELS_LOOKED_UP = 50


def device_code(path):
    """A bare code object's bytes, or those of each bundle in a file or a host. No host code runs."""
    with path.open("rb") as file:
        head = file.read(32)
    if head.startswith(b"\x7fELF") and 224 in head[18:20]:
        return [path.read_bytes()]
    if oracle.BUNDLE_START.match(head):
        return [path.read_bytes()]
    if not head.startswith((b"\x7fELF", b"MZ")):
        return []
    name = ".hip_fat" if head.startswith(b"MZ") else ".hip_fatbin"
    command = [oracle.tool("llvm-objcopy"), f"--dump-section={name}=-", path, os.devnull]
    section = subprocess.run(command, capture_output=True, check=False).stdout
    starts = [match.start() for match in oracle.BUNDLE_START.finditer(section)]
    return [section[start:end] for start, end in zip(starts, [*starts[1:], None], strict=False)]


def kernels_by_gpu(path):
    """For each GPU that the code has something for, the kernels of the first image that may serve it."""
    found = {}
    for image in softgpu.read(path, on_error=lambda error: None):
        for gpu in GPUS:
            profile = softgpu.parse_target(gpu).profile
            if image.target and image.target.processor in (profile.name, profile.generic):
                found.setdefault(gpu, [kernel for kernel in image.kernels or () if kernel.metadata])
    return found


def samples_of(name, path, save):
    for data in device_code(path):
        copy = save(data)
        # Code that serves none of the GPUs must be refused by one.
        for gpu, kernels in (kernels_by_gpu(copy) or {GPUS[-1]: []}).items():
            names = tuple(kernel.name for kernel in kernels[:KERNELS_LOOKED_UP])
            yield Sample(name=name, path=copy, gpu=gpu, kernels=names)


def test_fixtures_and_cases(save):
    paths = [path for folder in ("fixtures", "tests/cases") for path in sorted((ROOT / folder).rglob("*"))]
    samples, seen = [], set()
    for path in paths:
        if path.is_file() and not path.is_symlink() and (data := path.read_bytes()) not in seen:
            seen.add(data)
            samples += samples_of(path.relative_to(ROOT).as_posix(), path, save)
    assert_agreement("files", samples)


def package_samples(package, save):
    """A seeded choice among the package's files that hold device code, and among their bundles and GPUs."""
    root, chance = corpus_path(package), random.Random(1)
    paths = [root] if root.is_file() else sorted(path for path in root.rglob("*") if path.is_file())
    chance.shuffle(paths)
    samples = []
    for path in paths:
        if len(samples) >= SAMPLES_FROM_A_PACKAGE:
            break
        pieces = [data for data in device_code(path) if len(data) <= LARGEST_FILE_BYTES]
        for data in chance.sample(pieces, min(len(pieces), 2)):
            own = list(samples_of(f"{package}: {path.name}", save(data), save))
            samples += chance.sample(own, min(len(own), 2))
    return samples


@pytest.mark.parametrize("package", PACKAGES)
def test_real_packages_and_their_figures(package, save):
    samples = package_samples(package, save)
    assert_agreement("corpus", samples)
    for sample, answer in hip_answers(samples).items():
        rows = softgpu.kernels(sample.path, device=sample.gpu).kernels if answer.error is None else ()
        for row in rows:
            if symbol := answer.symbols.get(row.name):
                theirs = {key: symbol.figures[key] for key in ("lds", "scratch", "registers", "max_threads")}
                ours = {
                    "lds": row.group_segment_fixed_size,
                    "scratch": row.private_segment_fixed_size,
                    "registers": row.vgpr_count,
                    "max_threads": row.max_flat_workgroup_size,
                }
                assert ours == theirs, row.name
