"""`--device auto`, names without quotes, and `target`. The KFD files are imitations."""

import shutil

import pytest

from softgpu.cli.devices import with_devices_joined
from softgpu.reading import machine
from tests.support import ROOT, run

NODES = ROOT / "tests/cases/devices/kfd/nodes"


@pytest.fixture
def nodes(tmp_path, monkeypatch):
    monkeypatch.setattr(machine, "KFD_NODES", shutil.copytree(NODES, tmp_path / "nodes"))
    monkeypatch.delenv("HSA_ENABLE_SRAMECC", raising=False)
    return machine.KFD_NODES


def add_node(nodes, number, properties):
    (nodes / str(number)).mkdir()
    (nodes / str(number) / "properties").write_text(f"simd_count 4\n{properties}\n")


def checked(*words):
    result = run("check", "libmixed.so", "--format", "json", *words)
    return [each["device"] for each in result.json["results"]]


def test_auto_gives_each_kind_of_gpu_once(nodes):
    add_node(nodes, 10, "gfx_target_version 110501")
    (nodes / "11").mkdir()
    assert checked("--device", " AUTO") == ["gfx90a:sramecc+", "gfx1151"]


def test_auto_follows_the_sramecc_variable(nodes, monkeypatch):
    monkeypatch.setenv("HSA_ENABLE_SRAMECC", "0")
    assert checked("--device", "auto")[0] == "gfx90a:sramecc-"


@pytest.mark.parametrize(
    ("version", "capability", "expected"),
    [
        (120500, 0, "gfx1250-a0"),
        (120500, 1 << 22, "gfx1250"),
        (120500, 5 << 22, "gfx1250"),
        (90402, 1 << 19, "gfx942:sramecc-"),
        (90012, 1 << 26, "gfx90c"),
    ],
)
def test_auto_reads_the_capability(nodes, version, capability, expected):
    add_node(nodes, 3, f"gfx_target_version {version}\ncapability {capability}")
    assert checked("--device", "auto")[-1] == expected


@pytest.mark.parametrize(("version", "message"), [(0, "does not say what GPU"), (190000, "has a gfx1900")])
def test_auto_passes_over_no_gpu(nodes, version, message):
    add_node(nodes, 3, f"gfx_target_version {version}")
    result = run("check", "libmixed.so", "--device", "auto")
    assert (result.status, message in result.err) == (2, True)


def test_auto_without_a_gpu_says_what_to_do(nodes):
    shutil.rmtree(nodes)
    result = run("check", "libmixed.so", "--device", "auto")
    assert (result.status, "no AMD GPU was found on this machine; name one" in result.err) == (2, True)


def test_a_group_gives_a_result_for_each_member():
    assert checked("--device", "gfx120X,RX 9070 XT") == ["gfx1200", "gfx1201"]


@pytest.mark.parametrize(
    ("typed", "joined"),
    [
        ("--device gfx90a gfx942 lib.so", "--device=gfx90a gfx942|lib.so"),
        ("--device RX 7900 XTX here --scan", "--device=RX 7900 XTX|here|--scan"),
        ("--device=Strix Halo 11.0.0 -", "--device=Strix Halo 11.0.0|-"),
        ("--device AMD Instinct MI250X/MI250 a/b", "--device=AMD Instinct MI250X/MI250|a/b"),
        ("--device Radeon VII auto", "--device=Radeon VII auto"),
        ("--device gfx90a gfx9422", "--device=gfx90a gfx9422"),
        ("--device gfx90a gfx1100", "--device=gfx90a|gfx1100"),
        ("--device gfx90a absent", "--device=gfx90a|absent"),
        ("--device gfx90a dist/v2", "--device=gfx90a|dist/v2"),
        ("-- --device a1 b1", "--|--device|a1|b1"),
        ("--device --scan", "--device|--scan"),
    ],
)
def test_words_after_the_option_are_gpus_unless_they_are_inputs(typed, joined, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "here").touch()
    (tmp_path / "gfx1100").mkdir()
    assert with_devices_joined(typed.split()) == joined.split("|")


def test_target_takes_a_product_and_a_group():
    assert run("target", "RX", "7900", "XTX", "--format", "json").json["target"]["id"] == "gfx1100"
    group = run("target", "gfx120X", "--format", "json").json
    assert (group["target"], [target["id"] for target in group["targets"]]) == (None, ["gfx1200", "gfx1201"])
    assert [line.split()[0] for line in run("target", "gfx120X").out.splitlines()[1:]] == [
        "gfx1200",
        "gfx1201",
    ]


def test_target_lists_the_products():
    (processor,) = run("target", "gfx1151", "--products", "--format", "json").json["processors"]
    assert {"Strix Halo", "Radeon 8060S"} <= set(processor["products"])
    assert "Instinct MI300X product gfx942 rocm" in " ".join(run("target", "--products").out.split())
