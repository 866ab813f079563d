"""Each limit trips when it is lowered, says how to raise it, and is in the manual."""

import re

import pytest

import softgpu
from softgpu.core import limits
from tests import build
from tests import build_packages as pack
from tests.hostile import floods
from tests.support import ROOT, fixture, run

KERNEL = build.code_object(build.kernel("scale", args=[{".size": 4}]), build.kernel("shift"))
COMPRESSED = fixture("ccob3_zstd.hipfb")
BOMB = build.ccob(build.bundle((build.HIP + "gfx1201", KERNEL)) + bytes(100_000))
BASELINE = run("kernels", "v6_gfx1201.hsaco", "--format", "json").out.encode()
# A limit: the value that is too low, an input that passes by default, and the command with its other options.
CASES = {
    "file_bytes": (100, KERNEL, "ls"),
    "decompressed_bytes": (100, COMPRESSED, "ls"),
    "expansion_ratio": (0, BOMB * 2, "ls", "--limit=decompressed_bytes=150000"),
    "zstd_window_bytes": (100, COMPRESSED, "ls"),
    "depth": (1, COMPRESSED, "ls"),
    "overlap_ratio": (1, floods.sharing(floods.filled(KERNEL, 6 << 20), 4), "ls"),
    "entries": (2, KERNEL, "kernels"),
    "table_bytes": (10, KERNEL, "kernels"),
    "directory_bytes": (10, fixture("demo.whl"), "ls"),
    "name_bytes": (4, KERNEL, "kernels"),
    "notes": (1, fixture("two_notes.hsaco"), "kernels"),
    "note_bytes": (100, KERNEL, "kernels"),
    "string_bytes": (20, KERNEL, "kernels"),
    "collection_items": (5, KERNEL, "kernels"),
    "metadata_depth": (4, KERNEL, "kernels"),
    "kernels": (1, KERNEL, "kernels"),
    "container_memory_bytes": (1000, fixture("libfat.so"), "ls"),
    "image_memory_bytes": (1000, KERNEL, "kernels"),
    "result_memory_bytes": (1000, KERNEL, "ls", "--by=image"),
    "document_bytes": (100, BASELINE, "validate"),
    "document_memory_bytes": (100, BASELINE, "validate"),
    "errors": (1, floods.junk_between_bundles(500), "ls"),
    "work": (10, KERNEL, "kernels"),
}


@pytest.mark.parametrize("name", softgpu.Limits._fields)
def test_a_lowered_limit_names_itself_the_value_and_the_way_out(save, name):
    value, data, command, *options = CASES[name]
    path = save(data)
    assert "LimitExceeded" not in run(command, path, *options).err
    result = run(command, path, *options, "--limit", f"{name}={value}")
    way_out = f"raise it with --limit {name}=VALUE or softgpu.Limits({name}=VALUE)"
    finding = re.search(
        rf"LimitExceeded: .*: (.*), more than the limit {name}={value} allows; (.*)", result.err
    )
    assert result.status == 3
    assert finding and finding[2].startswith(way_out), result.err
    assert max(map(int, re.findall(r"\d+", finding[1]))) > value


def test_the_api_raises_what_the_command_line_reports():
    with pytest.raises(softgpu.LimitExceeded, match="depth=1"):
        list(softgpu.read(COMPRESSED, limits=softgpu.Limits(depth=1)))


def test_each_input_has_a_budget_of_its_own(save):
    assert run("kernels", *[save(KERNEL)] * 20, "--limit=work=2000").status == 0


def test_a_container_gives_back_its_memory_when_it_ends(save):
    path = save(build.ar(*[("a.whl", fixture("demo.whl"))] * 50))
    assert run("ls", path, "--limit=container_memory_bytes=100k", "--limit=directory_bytes=2k").status == 0


def test_an_image_that_passes_its_limit_costs_only_itself(save):
    heavy = build.code_object(*[build.kernel()] * 200)
    for limit in ("image_memory_bytes=50k", "work=3000"):
        # Zeros earn work for the walk, and none for the image.
        path = save(build.ar(("a", KERNEL), ("b", heavy), ("c", KERNEL), ("pad", bytes(40 << 20))))
        result = run(path, f"--limit={limit}")
        assert [image["status"] for image in result.json["images"]] == ["ok", "error", "ok"]
        assert result.codes == ["LimitExceeded"]


def test_large_tables_around_a_large_window_leave_an_image_less_room():
    def statuses(**limits):
        tight = softgpu.Limits(image_memory_bytes=50_000, **limits)
        window = {build.zstd.CompressionParameter.window_log: 20}
        compressor = build.zstd.ZstdCompressor(options=window)
        inner = compressor.compress(pack.tar({"a": KERNEL, "pad": bytes(2 << 20)})) + compressor.flush()
        wheel = build.zip_file({"a.tar.zst": inner} | {str(n): b"" for n in range(1000)})
        return [image.status for image in softgpu.read(wheel, limits=tight)]

    assert statuses() == ["ok"]
    assert statuses(zstd_window_bytes=1 << 20, container_memory_bytes=1 << 20) == ["error"]


def test_the_manual_lists_every_limit_with_its_default():
    rows = re.findall(
        r"^\| `(\w+)` \| ([\d,]+)(?: ([MG]iB))? \|", (ROOT / "docs/security.md").read_text(), re.M
    )
    units = {"": 1, "MiB": limits.MIB, "GiB": limits.GIB}
    documented = {name: int(number.replace(",", "")) * units[unit] for name, number, unit in rows}
    assert documented == softgpu.Limits()._asdict()
