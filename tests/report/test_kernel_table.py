"""Finding a kernel in the report's table, and telling it from the others."""

import pytest
from selenium.webdriver.common.keys import Keys

from tests import build
from tests.corpus.files import corpus_path
from tests.report.page import numbered_kernels

pytestmark = pytest.mark.slow

NEXT, PREVIOUS = "#kernel-pager button:nth-of-type(3)", "#kernel-pager button:nth-of-type(2)"
THIRD_ROW = "#kernel-table tbody tr:nth-child(3) td"


@pytest.fixture
def spilling(show, save):
    """Each kernel spills more than the one before."""
    return show(save(build.code_object(*(build.kernel(f"k{n}", vgpr_spill_count=n) for n in range(100)))))


def test_cupys_reductions_differ_in_their_labels(show):
    library = next(corpus_path("cupy").glob("cupy/cuda/cub.*.so"))
    page = show(library, "--target", "gfx942")
    page.find("#kernel-search").send_keys("block_reduce_kernel __half ArgMin")
    labels = page.column("Kernel")
    assert len(set(labels)) == len(labels) == 12
    assert any("<true, false, 1u" in label for label in labels)


def test_turning_a_page_selects_nothing(spilling):
    spilling.find(NEXT).click()
    spilling.find(PREVIOUS).click()
    spilling.sort("VGPR spills")
    assert spilling.column("Kernel")[0] == "k99"
    assert spilling.texts("tr[aria-current]") == []


def test_the_address_keeps_a_turned_page_and_sorting_leaves_it(spilling):
    spilling.find(NEXT).click()
    assert spilling.reload().column("Kernel")[0] == "k12"
    spilling.sort("VGPR spills")
    assert spilling.column("Kernel")[0] == "k99"


@pytest.mark.parametrize("way", ["button", "escape"])
def test_a_selection_can_be_cleared(spilling, way):
    spilling.find(NEXT).click()
    spilling.find(THIRD_ROW).click()
    assert spilling.texts("tr[aria-current] button") == ["k14"]
    if way == "button":
        spilling.find("#clear-selection").click()
    else:
        spilling.press(Keys.ESCAPE)
    assert (spilling.texts("tr[aria-current]"), spilling.column("Kernel")[0]) == ([], "k12")
    spilling.sort("VGPR spills")
    assert spilling.column("Kernel")[0] == "k99"


def test_the_file_of_a_kernel_with_a_long_name_is_in_view(show, save):
    page = show(save(build.code_object(*(build.kernel(f"k{n}" + "x" * 5000) for n in range(12))), "long.co"))
    page.find(THIRD_ROW).click()
    assert page.find("#kernel-place").text.endswith("long.co")
    assert page.is_in_view("#kernel-place")


def test_kernels_of_one_name_differ_in_their_file(show, save):
    image = build.code_object(build.kernel("attn_fwd"))
    folders = [f"lib/aotriton.images/amd-gfx120x/flash/attn_fwd/{kind}" for kind in ("bf16", "fp16")]
    members = {f"{folder}/kernel.hsaco": image for folder in folders} | {"lib/other.co": image}
    page = show(save(build.zip_file(members)))
    assert page.column("File") == ["..bf16/kernel.hsaco", "..fp16/kernel.hsaco", "other.co"]


def test_copies_of_a_kernel_in_one_file_differ_in_their_bundle(show, save):
    bundle = build.bundle((f"{build.HIP}gfx1201", build.code_object(build.kernel("copy"))))
    page = show(save(build.host(bundle.ljust(8192, b"\0") * 2), "lib.so"))
    assert page.column("File") == ["lib.so > bundle 0", "lib.so > bundle 1"]


def test_the_kernels_of_a_pack_differ_in_their_entry(show):
    page = show(min(corpus_path("hipengine").rglob("*.aks2")))
    assert set(page.column("Kernel")) == {"attn_fwd"}
    assert [file.rpartition(" > ")[2] for file in page.column("File")] == [f"entry {n}" for n in range(12)]


def test_both_boxes_keep_the_kernels_with_either(show, save):
    kernels = [
        build.kernel("neither"),
        build.kernel("spills", sgpr_spill_count=1),
        build.kernel("scratch", private_segment_fixed_size=16),
        build.kernel("both", vgpr_spill_count=1, private_segment_fixed_size=16),
    ]
    page = show(save(build.code_object(*kernels)))
    page.find("#only-spills").click()
    assert page.column("Kernel") == ["spills", "both"]
    page.find("#only-scratch").click()
    assert page.column("Kernel") == ["spills", "scratch", "both"]


@pytest.mark.parametrize("way_back", ["button", "history"])
def test_a_tap_on_a_phone_leads_to_the_details_and_back(show, save, way_back):
    page = show(save(numbered_kernels(30)))
    with page.narrowed(390):
        page.find(THIRD_ROW).click()
        assert (page.selected, page.is_in_view("#details h3")) == ("k0002", True)
        assert not page.is_in_view(THIRD_ROW)
        if way_back == "button":
            page.find("#to-table").click()
        else:
            page.back()
        assert (page.focused.text, page.is_in_view(THIRD_ROW)) == ("k0002", True)
