"""Real libraries and wheels, against the counts that LLVM gives and its reading of each object."""

import json
import subprocess
import tempfile
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import orjson
import pytest

from tests import oracle
from tests.comparison import assert_same
from tests.corpus.files import PACKAGES, corpus_path, wheel_path
from tests.support import COMMAND, reference_validator, run

pytestmark = pytest.mark.slow

COUNTS = {
    "librocrand": (7, 560),
    "librocsparse": (777, 88_137),
    "jax": (162, 729),
    "hip-quant": (272, 5_176),
    "aiter": (2_613, 2_613),
}
WHEELS = [name for name in COUNTS if PACKAGES[name].platform]


def image_lines(*arguments):
    with subprocess.Popen([*COMMAND, *arguments, "--format", "jsonl"], stdout=subprocess.PIPE) as process:
        yield from (line for line in process.stdout if line.startswith(b'{"location"'))
    assert process.returncode == 0


def counts(*arguments):
    images = (orjson.loads(line) for line in image_lines(*arguments))
    kernels = [len(image["kernels"]) for image in images if image["status"] == "ok"]
    return len(kernels), sum(kernels)


def llvm_objects(name, folder):
    """Every code object as LLVM extracts it, by its file, its bundle's number and its ID."""
    root, found = corpus_path(name), {}
    if name not in WHEELS:  # The bundler refuses the host entry's ID in these older bundles.
        Path(folder, "x").symlink_to(root)
        oracle.run("llvm-objdump", "--offloading", "x", cwd=folder)
        return {
            (str(root), int(path.name.split(".")[1]), path.name.split(".")[2]): path
            for path in Path(folder).glob("x.*gfx*")
        }
    for path in [root] if root.is_file() else sorted(root.rglob("*")):
        if path.suffix in (".co", ".hsaco"):
            found[str(path), None, None] = path
        elif path == root or path.suffix in (".so", ".dll", ".pyd"):
            for image in oracle.extract(path, tempfile.mkdtemp(dir=folder)):
                number, entry_id = image.name.split(".", 1)
                found[str(path), int(number), entry_id] = image
    return found


def compare(line, path):
    image = orjson.loads(line)
    decoded = assert_same(image, oracle.read_code_object(path))
    return Counter(objects=1, kernels=len(image["kernels"]), descriptors=decoded)


@pytest.mark.parametrize("name", COUNTS)
def test_every_kernel_equals_llvms(name):
    oracle.tool("llvm-readelf")
    totals = Counter()
    with tempfile.TemporaryDirectory() as folder, ProcessPoolExecutor() as pool:
        objects, pending = llvm_objects(name, folder), []
        for line in image_lines(corpus_path(name), "--target", "any"):
            image = orjson.loads(line)
            steps = image["location"]["path"]
            key = (image["location"]["file"], steps[-2]["index"] if steps else None, image["entry_id"])
            pending.append(pool.submit(compare, line, objects.pop(key)))
        for future in pending:
            totals += future.result()
    assert (totals["objects"], totals["kernels"], objects) == (*COUNTS[name], {})
    assert totals["descriptors"] > 0
    print(name, dict(totals))  # `pytest -rP` shows how many descriptors LLVM could decode.


@pytest.mark.parametrize("name", WHEELS)
def test_a_wheel_reads_like_its_folder(name):
    def without_places(path):
        return sorted(line[line.index(b'"size"') :] for line in image_lines(path, "--target", "any"))

    assert counts(wheel_path(name), "--target", "any") == COUNTS[name]
    assert without_places(wheel_path(name)) == without_places(corpus_path(name))


def test_the_default_gate_on_the_jax_plugin():
    assert counts(corpus_path("jax")) == (6, 27)
    reference_validator("inspect").validate(json.loads(run(wheel_path("jax")).out))


def test_librocsparse_needs_little_memory():
    limited = [
        "sh",
        "-c",
        'ulimit -v 250000 && exec "$@"',
        "sh",
        *COMMAND,
        corpus_path("librocsparse"),
        "--target",
        "any",
    ]
    assert subprocess.run(limited, stdout=subprocess.DEVNULL, check=False).returncode == 0


def test_scan_finds_the_objects_of_the_hsa_runtime(tmp_path):
    images = run(corpus_path("libhsa"), "--scan", "--target", "any").json["images"]
    assert Counter(image["elf"]["code_object_version"] for image in images) == {1: 3, 4: 26}
    assert all(len(image["kernels"]) == 10 and image["target"] for image in images)
    files = run("extract", corpus_path("libhsa"), "--scan", "-o", tmp_path, "--format", "json").json["files"]
    for image, file in zip(images[3:], files[3:], strict=True):
        assert_same(image, oracle.read_code_object(file["path"]))


def test_extract_from_the_windows_wheel(tmp_path):
    assert run("extract", wheel_path("hip-quant"), "--target", "gfx1201", "-o", tmp_path).status == 0
    assert [oracle.read_code_object(path, descriptors=False)["flags"][1] for path in tmp_path.iterdir()] == [
        "gfx1201"
    ] * 34


@pytest.mark.parametrize(
    ("name", "device", "verdict", "conditions"),
    [
        ("jax", "gfx1201", "native", []),
        ("jax", "gfx1151", "native", []),
        ("hip-quant", "gfx1151", "missing", []),
        ("librocrand", "gfx90a:xnack+", "native", []),
        ("librocrand", "gfx906:xnack+", "missing", []),
        ("librocrand", "gfx906", "native", ["needs xnack-"]),
    ],
)
def test_check(name, device, verdict, conditions):
    path = wheel_path(name) if name in WHEELS else corpus_path(name)
    (answer,) = run("check", path, "--device", device, "--format", "json").json["results"]
    assert (answer["verdict"], answer["conditions"]) == (verdict, conditions)


def test_lint_raises_no_false_alarm():
    result = run("lint", *map(corpus_path, [*COUNTS, "libhsa"]), "--scan", "--format", "json")
    found = [(finding["rule"], Path(finding["location"]["file"]).name) for finding in result.json["findings"]]
    assert (result.status, found) == (0, [("sgpr-allocation", "pa_a16w8_b16.co")])


def test_a_real_library_equals_its_baseline(save):
    baseline = save(run("kernels", wheel_path("hip-quant"), "--format", "json").out.encode())
    document = run("diff", baseline, corpus_path("hip-quant"), "--format", "json").json
    assert (document["kernels"], document["unchanged"]) == ([], COUNTS["hip-quant"][1])
