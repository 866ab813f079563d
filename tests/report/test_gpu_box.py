"""The page reads a GPU's name as `check` does."""

import pytest

from softgpu.api.devices import named_gpus
from softgpu.core.errors import UnsupportedTarget
from softgpu.render.page_verdicts import naming_rules
from softgpu.target.groups import group_names
from softgpu.target.processors import BY_SELECTOR
from softgpu.target.products import PRODUCTS
from tests.support import ROOT

pytestmark = pytest.mark.slow

# As drivers, shops and lspci write a product's name.
DRESSES = (
    "{}",
    "AMD {} 16GB",
    "Sapphire PULSE {} Gaming OC",
    "{} (RADV NAVI31)",
    "Chip [{}]",
    "gfx90a, {}",
    "{} MI300X",
)
OTHER_NAMES = (
    "AMD Radeon(TM) 780M",
    "AMD Radeon™ RX 7900 XTX",
    "7900xtx",
    "7900",
    "AMD Instinct MI250X/MI250",
    "MI250X : xnack+",
    "Navi 31 [Radeon RX 7900 XT/7900 XTX]",
    "AMD Ryzen 9 9999HS w/ Radeon 780M Graphics",
    "AMD Radeon Graphics (gfx1151)",
    "AMD Radeon Graphics",
    "MSI GeForce RTX 4090",
    "amdgcn-amd-amdhsa--gfx90a:sramecc+:xnack-",
    "hipv4-amdgcn-amd-amdhsa--gfx1201",
    "gfx90a-xnack-",
    "GFX 1100",
    "gfx1100 gfx1201;gfx942",
    "gfx110X-dgpu",
    "11.0.0",
    "9.0.10",
    "gfx9999",
    "__proto__",
    "constructor",
)
# It gives the processors of each name, or null where the page would say that it knows no such GPU.
READ_NAMES = """
const names = new GpuNames(arguments[0]);
return arguments[1].map((text) => {
  const terms = names.terms(text);
  const ids = terms.flatMap(({ gpus }) => gpus.map(({ id }) => id));
  return terms.every(({ gpus }) => gpus.length) ? ids : null;
});
"""


def answer_of_check(name):
    try:
        return {gpu.target.selector for gpu in named_gpus(name, None)}
    except UnsupportedTarget as error:
        return "ambiguous" if "is ambiguous" in str(error) else None


def test_the_script_and_check_agree_on_every_name(browser):
    names = [dress.format(product.name) for product in PRODUCTS for dress in DRESSES]
    names += [*BY_SELECTOR, *group_names(), *OTHER_NAMES]
    templates = ROOT / "softgpu" / "render" / "templates"
    scripts = [(templates / name).read_text("utf-8") for name in ("elements.js", "gpu_names.js")]
    browser.get("about:blank")
    answers = browser.execute_script("\n".join([*scripts, READ_NAMES]), naming_rules(), names)
    differences = {}
    for name, ids in zip(names, answers, strict=True):
        expected, found = answer_of_check(name), ids and set(ids)
        if found != expected and not (expected == "ambiguous" and found and len(found) > 1):
            differences[name] = (expected, found)
    assert differences == {}


@pytest.mark.parametrize(
    ("typed", "answer"),
    [("AMD Radeon(TM) 780M", "(gfx1103): missing"), ("Radeon RX 7800 XT 16GB", "(gfx1101): missing")],
)
def test_a_name_as_a_driver_gives_it_has_a_verdict(show, typed, answer):
    page = show("libfat.so")
    page.find("#gpu").send_keys(typed)
    assert answer in page.find("#verdict .banner").text


@pytest.mark.parametrize(
    ("typed", "offered"),
    [("RX 9070 XTT", "Radeon RX 9070 XT (gfx1201)"), ("1201", "gfx1201"), ("gfx120X", "gfx1201")],
)
def test_a_slip_or_a_group_gets_choices_and_no_verdict(show, typed, offered):
    page = show("libfat.so")
    page.find("#gpu").send_keys(typed)
    assert page.texts("#verdict .banner") == []
    page.driver.find_element("xpath", f"//*[@id='verdict']//button[.='{offered}']").click()
    assert "native" in page.find("#verdict .banner").text
