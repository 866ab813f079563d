"""GPUs as people name them. The processors are those of AMD's and LLVM's tables."""

import pytest

from softgpu import UnsupportedTarget
from softgpu.api.devices import resolve_devices, resolve_gpus
from softgpu.target.names import one_device
from softgpu.target.processors import PROCESSORS
from softgpu.target.products import PRODUCTS
from tests.support import ROOT


def ids(text, asic_revision=None):
    return " ".join(device.id for device in resolve_devices(text, asic_revision))


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("RX 9070 XT", "gfx1201"),
        ("rx6700xt", "gfx1031"),
        ("MI300X", "gfx942"),
        ("AMD Instinct™ MI250X Accelerator", "gfx90a"),
        ("Radeon 780M", "gfx1103"),
        ("AMD Radeon(TM) 890M Graphics", "gfx1150"),
        ("strix-halo", "gfx1151"),
        ("navi32", "gfx1101"),
        ("7900 XTX", "gfx1100"),
        ("w7900", "gfx1100"),
        ("RX 9060 XT 16GB", "gfx1200"),
        ("ryzen ai max 395", "gfx1151"),
        ("AMD Ryzen 7 7840U w/ Radeon 780M Graphics", "gfx1103"),
        ("Radeon Pro 5600M", "gfx1011"),
        ("RX 5600M", "gfx1010"),
        ("RX 7700 XT", "gfx1101"),
        ("RX 7700S", "gfx1102"),
        ("vega20", "gfx906"),
        ("Radeon Pro Vega 20", "gfx904"),
        ("AMD Instinct MI300X VF", "gfx942"),
        ("AMD Instinct MI300X OAM", "gfx942"),
        ("MI250X/MI250", "gfx90a"),
        ("AMD Instinct MI250X / MI250 RX 6600", "gfx90a gfx1032"),
        ("Navi 31 [Radeon RX 7900 XT/7900 XTX/7900 GRE/7900M]", "gfx1100"),
        ("AMD Radeon(TM) 780M", "gfx1103"),
        ("AMD Radeon Graphics (gfx1151)", "gfx1151"),
        ("Radeon RX 7800 XT 16GB", "gfx1101"),
        ("SAPPHIRE NITRO+ AMD Radeon™ RX 7900 XTX Vapor-X 24GB GDDR6", "gfx1100"),
        ("XFX Speedster MERC 310 7900XT Black Edition", "gfx1100"),
        ("ASUS ROG Strix Radeon RX 6700 XT OC Edition", "gfx1031"),
        ("Gigabyte Radeon RX 9060 XT GAMING OC 16G", "gfx1200"),
        ("ASRock Radeon AI PRO R9700 Creator 32GB", "gfx1201"),
        ("MSI RX 6800M", "gfx1031"),
        ("PowerColor Red Devil RX 580 RX 7600", "gfx803 gfx1102"),
        ("RX 9070 XT Nitro+", "gfx1201"),
        ("AMD Ryzen 9 7950X 16-Core Processor", "gfx1036"),
        ("AMD RYZEN AI MAX+ 395 w/ Radeon 8060S", "gfx1151"),
        ("AMD Ryzen 7 PRO 7840U w/ Radeon 780M Graphics", "gfx1103"),
        ("AMD Ryzen 7 8745HS w/ Radeon 780M Graphics", "gfx1103"),
        ("AMD Ryzen 5 3500U with Radeon Vega Mobile Gfx", "gfx902"),
        ("Ryzen 7 5700G with Radeon Graphics RX 7600", "gfx90c gfx1102"),
        ("MI210:xnack+", "gfx90a:xnack+"),
        ("11.0.0", "gfx1100"),
        ("9.0.12", "gfx90c"),
        ("gfx90a-xnack-", "gfx90a:xnack-"),
        ("GFX 1100", "gfx1100"),
        ("fiji", "gfx803"),
        ("gfx110X", "gfx1100 gfx1101 gfx1102 gfx1103"),
        ("gfx110X-dgpu", "gfx1100 gfx1101 gfx1102"),
        ("gfx94X-dcgpu", "gfx942"),
        ("gfx950-dcgpu", "gfx950"),
        ("gfx12_0", "gfx1200 gfx1201"),
        ("gfx11", "gfx1100 gfx1101 gfx1102 gfx1103 gfx1150 gfx1151 gfx1152 gfx1153"),
        ("gfx11-generic", "gfx11-generic"),
        ("\ufeffgfx90a : xnack- ; RX 6600,MI100", "gfx90a:xnack- gfx1032 gfx908"),
        ("MI300X:xnack+ RX 7700 XT gfx900 Strix Halo", "gfx942:xnack+ gfx1101 gfx900 gfx1151"),
    ],
)
def test_a_name_gives_its_processors(text, expected):
    assert ids(text) == expected


def test_where_one_gpu_is_needed_a_group_is_refused():
    assert [one_device(name).id for name in ("RX 6600", "gfx90a : xnack-")] == ["gfx1032", "gfx90a:xnack-"]
    with pytest.raises(UnsupportedTarget, match="is a group"):
        one_device("gfx120X")


def test_a_gpu_keeps_the_name_as_it_was_typed():
    typed = [gpu.typed for gpu in resolve_gpus("rx 7900 XTX, GFX90A gfx120X")]
    assert typed == ["rx 7900 XTX", "GFX90A", "gfx120X", "gfx120X"]


def test_a_revision_applies_to_a_product():
    assert ids("MI455X gfx942", 0) == "gfx1250-a0 gfx942"


@pytest.mark.parametrize(
    ("text", "advice"),
    [
        ("5600M", "ambiguous: Radeon RX 5600M (gfx1010), Radeon PRO 5600M (gfx1011)"),
        ("Radeon 840M", "gfx1152 or gfx1153"),
        ("Vega 10", "Vega 10 (gfx900), Radeon Vega 10 (gfx902)"),
        ("RX 7900", "Radeon RX 7900 XTX (gfx1100)"),
        ("RX 7700 XTZ", "Radeon RX 7700 XT (gfx1101)"),
        ("MI250X/MI300X", "ambiguous"),
        ("RX 7900 XTX/RTX 4090", "unknown GPU"),
        ("ASUS GeForce RTX 4070", "unknown GPU"),
        ("MSI GeForce RTX 5070", "unknown GPU"),
        ("AMD Ryzen 7 5800X 8-Core Processor", "unknown GPU"),
        ("7600", "unknown GPU"),
        ("1100", "did you mean gfx1100?"),
        ("AMD Radeon Graphics", "target --products"),
        ("gfx119X", "unknown processor"),
        ("11.0.9", "unknown processor 'gfx1109'"),
        ("RX 6600:xnack+", "has no feature xnack"),
        ("amdgcnspirv", "a kind of code"),
        ("RX " * 10_000, "unknown GPU"),
    ],
    ids=lambda value: value[:20],
)
def test_it_never_guesses(text, advice):
    with pytest.raises(UnsupportedTarget) as error:
        ids(text)
    assert advice in str(error.value)


def test_every_row_is_found_by_its_name_and_has_a_documented_source():
    manual = (ROOT / "docs/devices.md").read_text()
    for product in PRODUCTS:
        assert set(product.processors) <= set(PROCESSORS)
        assert product.sources and all(f"| `{source}` |" in manual for source in product.sources)
        if len(product.processors) == 1 and product.name not in ("Vega 10", "Radeon Vega 10"):
            assert ids(product.name) == ids(product.name.upper().replace(" ", "")) == product.processors[0]
