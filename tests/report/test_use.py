"""What a reader does with a report: asks about a GPU, follows links, sends the address, prints."""

import re

import pytest
from selenium.webdriver.common.keys import Keys
from selenium.webdriver.support.ui import Select

from tests import build
from tests.report.page import FULL, NONE, llvm_kernels, numbered_kernels
from tests.support import fixture, run

pytestmark = pytest.mark.slow

CLIPPED = """[...document.querySelectorAll('main td, main th, main button, main input')]
  .filter(n => n.checkVisibility())
  .filter(n => n.getBoundingClientRect().right > innerWidth || n.scrollWidth > n.clientWidth + 8)
  .map(n => n.textContent)"""


@pytest.fixture
def wheels(save):
    def wheel(name, library):
        members = {
            f"{name}/lib.so": library,
            f"{name}-1.0.dist-info/METADATA": f"Name: {name}\nVersion: 1.0\n".encode(),
        }
        return save(build.zip_file(members), f"{name}.whl")

    return (
        wheel("cpu", build.host(b"", ".data")),
        wheel("both", fixture("fat_a.o")),
        wheel("one", fixture("fat_b.o")),
    )


def state(page):
    values = page.evaluate("[...document.querySelectorAll('input, select')].map(n => [n.value, n.checked])")
    return (
        values,
        page.rows("main tbody tr"),
        page.texts("[aria-sort]"),
        page.selected,
        page.texts(".pager span"),
    )


def test_the_address_holds_the_whole_view(show, save):
    page = show(save(numbered_kernels(300)), "libfat.so")
    page.find("#gpu").send_keys("RX 9070 XT")
    page.find("#only-gaps").click()
    page.find("#kernel-search").send_keys("k01")
    Select(page.find("#kernel-target")).select_by_visible_text("gfx1201")
    page.sort("SGPRs")
    page.sort("SGPRs")
    page.find("#kernel-pager button:nth-of-type(3)").click()
    page.find("#kernel-table tbody tr:nth-child(5) td").click()
    before = state(page)
    assert page.selected == "k0108"
    assert state(page.open(page.driver.current_url)) == before


def test_an_address_from_another_report_does_no_harm(show):
    page = show("libfat.so")
    page.open(
        page.driver.current_url + "#kernel=999&sort=x&target=x&rule=x&file-pager=-5&at=x&gpu=%3Cscript%3E"
    )
    assert page.column("Kernel") == ["scale", "scale", "flip"]
    assert "No known GPU is called <script>" in page.find("#verdict").text


@pytest.mark.parametrize("link", ["#kernel-chart button", "#finding-list button", "#matrix button"])
def test_back_returns_from_a_link(show, save, link):
    page = show(
        save(build.code_object(build.kernel("liar", group_segment_fixed_size=64))),
        "libfat.so",
        "spill_gfx90a.hsaco",
    )
    page.find("#kernel-search").send_keys("scale")
    before = state(page)
    page.find(link).click()
    assert page.selected != "scale"
    page.back()
    assert state(page) == before


@pytest.mark.parametrize(
    "link", ["#kernel-chart li:nth-child(2) button", "#matrix tr:last-child button", "a[href='#findings']"]
)
def test_back_returns_the_focus_to_the_link(show, link):
    page = show("libfat.so", "spill_gfx90a.hsaco")
    page.find(link).send_keys(Keys.ENTER)
    assert page.focused != page.find(link)
    page.back()
    assert page.focused == page.find(link)


def test_the_address_of_a_filter_opens_on_its_table(show, save):
    page = show(save(numbered_kernels(300)), "libfat.so")
    assert not page.is_in_view("#kernel-table tbody tr:last-child")
    page.find("#kernel-search").send_keys("k01")
    assert page.reload().is_in_view("#kernel-table tbody tr:last-child")
    assert page.open(page.driver.current_url).is_in_view("#kernel-table tbody tr:last-child")
    assert page.column("Kernel")[0] == "k0100"


def test_a_tile_keeps_the_view(show):
    page = show("libfat.so")
    page.find("#kernel-search").send_keys("flip")
    page.find("a[href='#findings']").click()
    assert page.open(page.driver.current_url).column("Kernel") == ["flip"]


def test_a_wheel_without_device_code_has_a_row(show, wheels):
    page = show(*wheels)
    assert page.texts("#package-table b") == ["both 1.0", "one 1.0", "cpu 1.0"]
    assert page.records("#package-table")[-1]["Device code"] == "No device code"
    assert page.records("#matrix")[-1]["File"] == "cpu.whl no device code"


@pytest.mark.parametrize(
    ("typed", "gpu"), [("gfx90a", "gfx90a"), ("amd  radeon rx9070xt", "gfx1201"), ("MI300X", "gfx942")]
)
def test_the_verdicts_are_those_of_check(show, wheels, typed, gpu):
    page = show(*wheels, "--target", "gfx1201")
    page.find("#gpu").send_keys(typed)
    (result,) = run("check", *wheels, "--device", gpu, "--format", "json").json["results"]
    assert re.search(rf"{gpu}\)?: {result['verdict']}", page.find("#verdict").text)
    shown = dict(zip(page.texts("#package-table b"), page.texts("#package-table td > .badge"), strict=True))
    assert shown == {f"{p['name']} 1.0": p["verdict"].replace("_", " ") for p in result["packages"]}


def test_a_damaged_wheel_in_a_folder_has_a_row_under_its_own_name(show, wheels, monkeypatch):
    damaged = wheels[2]
    damaged.write_bytes(damaged.read_bytes()[:300])
    monkeypatch.chdir(damaged.parent)
    page = show(".")
    page.find("#gpu").send_keys("gfx1201")
    assert page.texts("#package-table b") == ["./one.whl", "both 1.0", "cpu 1.0"]
    assert page.texts("#package-table td > .badge") == ["not read whole", "unknown", "native"]


def test_a_device_opens_the_page_on_its_verdict_and_its_kernels(show):
    page = show("libfat.so", "spill_gfx90a.hsaco", "--device", "RX 9070 XT")
    assert (page.status, page.summary["Kernels"][0]) == (0, "5")
    assert "gfx1201: partial" in page.find("#verdict").text
    assert (page.column("Kernel"), page.column("Target")) == (["scale", "flip"], ["gfx1201"] * 2)
    # What the reader then chooses goes before the option.
    Select(page.find("#kernel-target")).select_by_index(0)
    assert len(page.reload().column("Kernel")) == 5


def test_a_device_has_the_verdict_for_its_own_features(show):
    page = show("fat_a.o", "--device", "gfx90a:xnack+")
    assert page.status == 1
    assert "gfx90a:xnack+: missing" in page.find("#verdict").text
    assert page.texts("#kernel-table td") == ["No kernel matches."]
    page.type("#gpu", "gfx90a")
    assert "gfx90a: native" in page.find("#verdict").text


def test_the_package_at_fault_leads_with_its_reason(show, wheels):
    page = show(*wheels[1:])
    page.driver.find_element("xpath", "//*[@id='gpu-choices']//button[.='gfx90a']").send_keys(Keys.ENTER)
    assert page.texts("#package-table b") == ["one 1.0", "both 1.0"]
    assert "one/lib.so: no image is for gfx90a" in page.records("#package-table")[0]["Verdict"]
    assert "--offload-arch=gfx90a" in page.find("#verdict").text


def test_part_of_a_name_is_never_guessed_at(show):
    page = show("libfat.so")
    page.find("#gpu").send_keys("rx 7900 x")
    assert page.texts("#verdict .banner") == []
    page.driver.find_element("xpath", "//button[.='Radeon RX 7900 XTX (gfx1100)']").click()
    assert "(gfx1100): missing" in page.find("#verdict").text


@pytest.mark.parametrize("typed", ["gfx1201", "RX 9070 XT", "navi48 FAT_"])
def test_the_matrix_finds_a_column_that_is_behind_its_pager(show, save, typed):
    entries = [(f"{build.HIP}gfx{number}", b"BC\xc0\xde") for number in range(1000, 1040)]
    page = show(save(build.bundle(*entries), "old.hipfb"), "fat_a.o")
    assert "gfx1201" not in page.texts("#matrix thead th")
    page.find("#file-search").send_keys(typed)
    assert page.records("#matrix") == [{"File": "fat_a.o", "gfx1201": FULL}]


def test_the_gaps_in_a_searched_column_are_the_files_that_lack_it(show):
    page = show("fat_a.o", "fat_b.o")
    page.find("#file-search").send_keys("MI250X")
    page.find("#only-gaps").click()
    assert page.records("#matrix") == [{"File": "fat_b.o", "gfx90a:xnack-": NONE}]


def test_files_are_found_by_target_and_an_absent_one_is_named(show):
    page = show("fat_a.o", "fat_b.o")
    page.find("#file-search").send_keys("GFX90a")
    assert [record["File"] for record in page.records("#matrix")] == ["fat_a.o"]
    page.find("#file-search").send_keys(Keys.BACKSPACE * 2, "42")
    assert "No file has code with the ID gfx942" in page.find("#matrix").text
    page.find("#matrix button").click()
    assert "gfx942: missing" in page.find("#verdict").text


def test_kernels_are_filtered_by_scratch_and_by_file(show):
    page = show("libfat.so", "spill_gfx90a.hsaco")
    page.find("#only-scratch").click()
    expected = [k for k in llvm_kernels("spill_gfx90a.hsaco") if int(k[".private_segment_fixed_size"])]
    assert page.column("Scratch") == [k[".private_segment_fixed_size"] for k in expected] != []
    page.find("#only-scratch").click()
    page.find("#kernel-file").send_keys("LIBFAT")
    assert page.column("Kernel") == ["scale", "scale", "flip"]
    page.find("#matrix tr:last-child button").click()
    assert [name[:6] for name in page.column("Kernel")] == ["demo::"] * 2


def test_instances_of_a_long_template_differ(show, save):
    filler = "17a_very_long_trait" * 30
    names = [f"_ZN5outer4gemmI{filler}Li{m}E{filler}Li{n}EEEvv" for m in (16, 32, 64) for n in (1, 2, 4, 8)]
    page = show(save(build.code_object(*map(build.kernel, names))))
    labels = page.column("Kernel")
    assert (len(set(labels)), all("gemm" in label for label in labels)) == (12, True)
    assert page.evaluate(CLIPPED) == []


def test_a_selected_kernel_stays_in_view_when_sorted(show, save):
    page = show(save(numbered_kernels(300)))
    page.find("#kernel-table tbody tr:nth-child(3) td").click()
    for title in ("SGPRs", "SGPRs", "Kernel", "Kernel"):
        page.sort(title)
        assert page.texts("tr[aria-current] button") == [page.selected] == ["k0002"]


def test_a_selected_kernel_shows_its_limit_and_its_findings(show, save):
    liar = build.kernel("liar", group_segment_fixed_size=65536)
    page = show(save(build.code_object(liar, build.kernel("sound"))))
    facts = dict(page.rows("#details dl div"))
    assert (facts["Limited by"], facts["Cut to gain a wave"]) == ("LDS", "32,768 LDS bytes")
    assert page.texts("#details .faults b") == ["lds-mismatch"]
    page.find("#kernel-table tbody tr:last-child td").click()
    assert page.texts("#details .faults b") == []


@pytest.fixture
def wide(show, save):
    entries = [(f"{build.HIP}gfx{number}", b"BC\xc0\xde") for number in range(1000, 1030)]
    page = show(save(build.bundle(*entries)), save(numbered_kernels(40)), "spill_gfx90a.hsaco")
    page.find("#gpu").send_keys("gfx90a")
    return page


@pytest.mark.parametrize("width", [360, 700, 1000])
def test_nothing_is_clipped_in_a_narrow_window(wide, width):
    with wide.narrowed(width):
        assert wide.evaluate(CLIPPED) == []


def test_paper_gets_whole_rows_and_more_than_a_page_of_them(wide):
    wide.evaluate(
        "addEventListener('beforeprint', () => window.printed = "
        "['#kernel-table tbody tr', '.stacked'].map(selector => document.querySelectorAll(selector).length))"
    )
    wide.driver.print_page()
    assert wide.evaluate("window.printed") == [42, 3]
    assert len(wide.column("Kernel")) == 12


def test_a_link_that_leads_outside_leaves_the_verdict_open(show, save):
    folder = save(fixture("fat_a.o"), "tree/a.o").parent
    (folder / "libb.so").symlink_to(save(fixture("fat_b.o"), "store/libb.so"))
    page = show(folder)
    page.find("#gpu").send_keys("gfx90a")
    assert (page.status, "gfx90a: unknown" in page.find("#verdict").text) == (0, True)
    assert "libb.so" in page.find("#skipped").text
