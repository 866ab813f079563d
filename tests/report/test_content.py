"""What a browser shows of a report."""

import os
import re

import pytest
from elftools.elf.elffile import ELFFile
from selenium.webdriver.common.keys import Keys
from selenium.webdriver.support.ui import Select

from softgpu.render import page_text
from tests import build
from tests.corpus.files import corpus_path
from tests.report.page import FULL, MISSING, NONE, llvm_kernels, numbered_kernels
from tests.support import FIXTURES, fixture

pytestmark = pytest.mark.slow


def test_the_table_has_llvms_figures(show):
    page = show("spill_gfx90a.hsaco")
    keys = {
        "VGPRs": ".vgpr_count",
        "AGPRs": ".agpr_count",
        "SGPRs": ".sgpr_count",
        "VGPR spills": ".vgpr_spill_count",
        "SGPR spills": ".sgpr_spill_count",
        "Scratch": ".private_segment_fixed_size",
        "LDS": ".group_segment_fixed_size",
        "Kernarg": ".kernarg_segment_size",
        "Wave": ".wavefront_size",
        "Code": "code_size",
    }
    for title, key in keys.items():
        assert page.column(title) == [
            f"{int(kernel[key]):,}" for kernel in llvm_kernels("spill_gfx90a.hsaco")
        ]
    assert page.column("Kernel") == ["demo::blend<48>(float volatile*, char, double)", "demo::notify(long*)"]
    assert page.summary["Kernels"] == ["2", "1 with spills"]
    assert page.status == 0


def test_missing_values_show_as_missing_and_sort_last(show, save):
    kernels = build.kernel("none"), *(build.kernel(f"k{n}", vgpr_spill_count=n) for n in (9, 0, 2**64 - 1))
    page = show(save(build.code_object(*kernels)))
    assert dict(page.rows("#details dl div"))["VGPR spills"] == MISSING
    assert page.summary["Kernels"] == ["4", "2 with spills, 2 unknown"]
    page.sort("VGPR spills")
    assert page.column("VGPR spills") == ["18,446,744,073,709,551,615", "9", "0", MISSING]
    page.sort("VGPR spills")
    assert page.column("Kernel") == ["k0", "k9", f"k{2**64 - 1}", "none"]
    assert page.texts("[aria-sort=ascending]") == ["VGPR spills"]


def test_search_and_filters_combine(show):
    page = show("libfat.so", "spill_gfx90a.hsaco")
    page.sort("Kernel")
    assert [name[:7] for name in page.column("Kernel")] == ["demo::b", "demo::n", "flip", "scale", "scale"]
    Select(page.find("#kernel-target")).select_by_visible_text("gfx1201")
    assert page.column("Kernel") == ["flip", "scale"]
    page.find("#only-spills").click()
    assert page.texts("#kernel-table td") == ["No kernel matches."]
    assert not page.find("#details").is_displayed()
    Select(page.find("#kernel-target")).select_by_index(0)
    assert [name[:11] for name in page.column("Kernel")] == ["demo::blend"]
    page.find("#only-spills").click()
    page.find("#kernel-search").send_keys("LONG* _ZN4demo")
    assert page.column("Kernel") == ["demo::notify(long*)"]


def test_the_keyboard_reaches_every_kernel_of_a_long_table(show, save):
    page = show(save(numbered_kernels(3000)))
    assert len(page.column("Kernel")) == 12
    page.find("#kernel-table th:last-child button").send_keys(Keys.TAB)
    for key, name in [
        (Keys.DOWN, "k0001"),
        (Keys.PAGE_DOWN, "k0013"),
        (Keys.END, "k2999"),
        (Keys.DOWN, "k2999"),
        (Keys.UP, "k2998"),
        (Keys.HOME, "k0000"),
    ]:
        page.press(key)
        assert page.selected == page.driver.switch_to.active_element.text == name
    page.press(Keys.TAB, Keys.TAB, Keys.TAB, Keys.ENTER)
    assert page.texts("#kernel-pager span") == ["13\N{EN DASH}24 of 3,000 kernels"]


def test_the_picture_sets_padding_and_hidden_arguments_apart(show):
    page = show("spill_gfx90a.hsaco")

    def drawn():
        boxes = "[...document.querySelectorAll('.slot')]"
        return page.evaluate(f"{boxes}.map(box => [box.classList[1], box.style.gridColumn])")

    # blend(float *, char, double)
    assert drawn()[:4] == [
        ["explicit", "1 / span 8"],
        ["explicit", "9 / span 1"],
        ["padding", "10 / span 7"],
        ["explicit", "17 / span 8"],
    ]
    page.find("#kernel-table tbody tr:last-child td").click()
    arguments = llvm_kernels("spill_gfx90a.hsaco")[1][".args"]
    listed = [row for row in page.rows("#argument-table tbody tr") if row[2] != "(padding)"]
    assert [[offset, size, text.split()[0]] for offset, size, text in listed] == [
        [argument[".offset"], argument[".size"], argument[".value_kind"]] for argument in arguments
    ]
    assert [kind for kind, _ in drawn() if kind != "padding"] == ["explicit"] + ["hidden"] * len(
        arguments[1:]
    )


def test_absurd_layouts_make_a_small_picture(show, save):
    odd = [{".offset": 4, ".size": 2**40}, {".offset": 4, ".size": 4}, {".size": 2**64 - 1}]
    many = [{".offset": n, ".size": 1} for n in range(3000)]
    page = show(save(build.code_object(build.kernel("odd", args=odd), build.kernel("many", args=many))))
    assert page.texts(".picture .offset") == ["", "0", "32", f"{2**40:,}", "0"]
    assert page.rows("#argument-table tbody tr")[-1][:2] == [MISSING, f"{2**64 - 1:,}"]
    page.find("#kernel-table tbody tr:last-child td").click()
    assert len(page.texts(".slot")) == 2048
    assert "Left out: 952 more" in page.find("#details").text


def test_the_matrix_tells_gaps_from_what_was_not_read(show, save):
    page = show("fat_a.o", "fat_b.o", "libfat.so", save(fixture("libfat.so")[:3000], "cut.so"))
    assert page.records("#matrix") == [
        {"File": "fat_a.o", "gfx90a:xnack-": FULL, "gfx1201": FULL},
        {"File": "fat_b.o", "gfx90a:xnack-": NONE, "gfx1201": FULL},
        {"File": "libfat.so", "gfx90a:xnack-": "1/2", "gfx1201": FULL},
        {"File": "cut.so not read whole", "gfx90a:xnack-": "?", "gfx1201": "?"},
    ]
    page.find("#only-gaps").click()
    page.find("#file-search").send_keys("FAT_ .o")
    assert [record["File"] for record in page.records("#matrix")] == ["fat_b.o"]
    assert page.status == 3
    assert page.find("#incomplete").is_displayed()
    assert page.texts("#error-list b") == ["Truncated"]


def test_a_target_filter_keeps_the_gaps(show):
    page = show("fat_b.o", "libfat.so", "--target", "gfx90a,gfx942")
    assert page.records("#matrix") == [
        {"File": "fat_b.o", "gfx90a:xnack-": NONE, "gfx942": NONE},
        {"File": "libfat.so", "gfx90a:xnack-": "1/2", "gfx942": NONE},
    ]
    assert page.column("Target") == ["gfx90a:xnack-"]
    assert "gfx90a, gfx942" in page.find("#target-filter").text


def test_thousands_of_files_and_targets_make_a_small_matrix(show, save):
    members = {f"{n}.hipfb": build.bundle((f"{build.HIP}gfxz{n:04}", b"BC\xc0\xde")) for n in range(2000)}
    page = show(save(build.zip_file(members)))
    assert (page.summary["Files"][0], page.summary["Targets"][0]) == ("2,000", "2,000")
    assert len(page.texts("#matrix .mark")) == 12 * 32
    page.find("#file-pager button:last-child").click()
    page.find("#column-pager button:last-child").click()
    assert page.records("#matrix")[-1]["gfxz1999"] == FULL


def test_the_charts_rank_by_size_and_lead_to_the_kernel(show):
    names = "v6_gfx1201.hsaco", "spill_gfx90a.hsaco"
    page = show(*names)
    small, large = (FIXTURES[name].stat().st_size for name in names)
    assert page.rows("#target-chart li") == [
        [target, "", f"{size / 1024:.1f} KiB", f"{size / (small + large):.1%}"]
        for target, size in (("gfx90a", large), ("gfx1201", small))
    ]
    sizes = sorted((kernel["code_size"] for name in names for kernel in llvm_kernels(name)), reverse=True)
    widths = page.evaluate("[...document.querySelectorAll('#kernel-chart .fill')].map(n => n.style.width)")
    assert [float(width[:-1]) for width in widths] == pytest.approx([100 * s / sizes[0] for s in sizes], 1e-4)
    page.find("#kernel-search").send_keys("scale")
    page.find("#kernel-chart button").click()
    assert page.selected.startswith("void demo::blend<48>")


def test_findings_are_shown_and_leave_the_status_alone(show, save):
    image = build.code_object(build.kernel("sound"), build.kernel("liar", group_segment_fixed_size=64))
    page = show(save(build.bundle(*[(f"{build.HIP}gfx1201", image)] * 2)))
    assert page.status == 0
    assert page.summary["Lint"] == ["3 errors", "0 warnings"]
    assert page.texts("#finding-list b") == ["lds-mismatch", "duplicate-entry", "lds-mismatch"]
    page.find("#finding-list li:last-child button").click()
    assert page.selected == "liar"
    assert page.evaluate("document.querySelector('tr[aria-current]').sectionRowIndex") == 3
    Select(page.find("#finding-rule")).select_by_value("duplicate-entry")
    assert page.texts("#finding-list b") == ["duplicate-entry"]


def test_a_file_that_cannot_be_read_is_listed(show, save):
    page = show(save(fixture("libfat.so")[:3000]))
    assert page.status == 3
    assert page.texts("#error-list b") == ["Truncated"]
    assert page.texts("#finding-list li") == ["None in the part that was read."]


def test_no_device_code_still_gives_a_page(show, save):
    page = show(save(build.host(b"", ".data")))
    assert page.status == 1
    assert "No device code was found" in page.find("#no-code").text
    assert page.texts("#kernel-table td") == ["There are no kernels."]


def test_a_page_that_lists_fewer_says_so(show, save, monkeypatch):
    monkeypatch.setattr("softgpu.analysis.report.MOST_KERNELS", 10)
    monkeypatch.setattr("softgpu.analysis.report.MOST_FINDINGS", 15)
    page = show(
        save(build.code_object(*(build.kernel(f"k{n}", group_segment_fixed_size=64) for n in range(100))))
    )
    assert (page.status, page.summary["Kernels"][0], page.summary["Lint"][0]) == (0, "100", "100 errors")
    assert "first 10 of 100 kernels" in page.find("#fewer-kernels").text
    assert "first 15" in page.find("#fewer-findings").text
    assert (len(page.column("Kernel")), len(page.texts("#finding-list li"))) == (10, 15)


@pytest.mark.parametrize(
    ("name", "shown"),
    [
        ("</script></title><script>document.title='taken'</script>", None),
        ('<img src=x onerror="alert(1)"><!--<script>&amp;{{7*7}}', None),
        ("__proto__", None),
        ("a\x1b[2J\n\u202egpj.\u2028", "a\\x1b[2J\\n\\u202egpj.\\u2028"),
    ],
)
def test_names_stay_text(show, save, tmp_path, monkeypatch, name, shown):
    shown = shown or name
    argument = {".name": name, ".offset": 0, ".size": 8, ".value_kind": "by_value"}
    image = build.code_object(build.kernel(name, args=[argument], group_segment_fixed_size=64))
    save(build.zip_file({name: image, f"{name}.cut": image[:100]}), name)
    monkeypatch.chdir(tmp_path)
    page = show(name)
    for selector in (
        "h1",
        "#kernel-table td button",
        "#kernel-chart button",
        "#details h3",
        ".slot.explicit",
    ):
        assert page.texts(selector)[0].strip() == shown
    assert page.texts("#finding-list button")[0] == shown
    assert page.texts("#error-list .note")[0] == f"{shown} > {shown}.cut"
    assert page.texts("#matrix .folder")[0] + page.records("#matrix")[0]["File"] == f"{shown} > {shown}"
    assert page.driver.title.startswith(shown)
    assert (len(page.texts("script")), page.texts("img")) == (2, [])


def test_a_long_name_and_a_file_name_that_is_not_text_fit_a_narrow_window(show, save):
    page = show(save(build.code_object(build.kernel("n" * 70_000)), os.fsdecode(b"\xff.co")), "libfat.so")
    assert page.selected == "n" * 65_536 + "... (70,000 characters in all)"
    assert page.records("#matrix")[0]["File"] == "\\xff.co"
    with page.narrowed(360) as width:
        assert page.evaluate("document.documentElement.scrollWidth") <= width


def test_text_is_cut_short_before_it_outgrows_the_browser(show, save, monkeypatch):
    monkeypatch.setattr(page_text, "_ROOM_FOR_TEXT", 50_000)
    page = show(save(build.code_object(build.kernel("a" * 60_000), build.kernel("b" * 60_000))))
    assert page.selected == "a" * 60_000
    page.find("#kernel-table tbody tr:last-child td").click()
    assert page.selected == "b" * 120 + "... (60,000 characters in all)"


def test_the_page_says_why_the_runtimes_own_objects_do_not_count(show):
    page = show(corpus_path("libhsa"))
    page.find("#gpu").send_keys("gfx90a")
    assert page.find("#only-runtime").is_displayed()
    assert "the runtime's own, for its image copies, and do not count" in page.find("#verdict").text
    assert "These are the runtime's own" in page.records("#package-table")[0]["Device code"]
    assert set(page.texts("#matrix .mark")) == {"\N{WHITE CIRCLE}"}


def test_stored_sizes_are_marked_as_estimates_and_point_to_the_measure(show):
    assert not show("libfat.so").find("#stored-note").is_displayed()
    page = show("ccob3_zstd.hipfb")
    stored = [re.fullmatch(r"~([\d.]+) (K?)i?B stored", row[-1]) for row in page.rows("#target-chart li")]
    total = sum(float(match[1]) * (1024 if match[2] else 1) for match in stored)
    assert total == pytest.approx(len(fixture("ccob3_zstd.hipfb")), rel=0.1)
    assert "ls --without" in page.find("#stored-note").text


def test_an_estimated_code_size_is_marked(show):
    path = corpus_path("aiter") / "aiter_meta/hsa/gfx942/fmha_v3_fwd/MI300/fwd_hd128_bf16.co"
    with path.open("rb") as file:
        text_bytes = ELFFile(file).get_section_by_name(".text")["sh_size"]
    page = show(path)
    assert page.column("Code") == [f"~{text_bytes:,}"]
    assert dict(page.rows("#details dl div"))["Code size, estimated"] == f"~{text_bytes:,} bytes"
    assert page.texts("#kernel-chart .figure") == [f"~{text_bytes / 1024:.1f} KiB"]


def test_a_real_library(show):
    page = show(corpus_path("librocrand"))
    assert page.status == 0
    assert (page.summary["Kernels"][0], page.summary["Targets"]) == ("560", ["7", "7 images"])
    assert page.texts("#matrix .mark") == [FULL] * 7
