"""Where the page goes, and what its bytes depend on."""

import io
import os
import re
import stat
import subprocess

import pytest

import softgpu
from tests import build
from tests.report.page import numbered_kernels
from tests.support import COMMAND, FIXTURES, ROOT, fixture, run


def test_an_earlier_report_is_replaced_even_in_a_directory_of_inputs(save, tmp_path):
    save(fixture("libfat.so"))
    page = tmp_path / "report.html"
    assert run("report", "spill_gfx90a.hsaco", "-o", page).status == 0
    result = run("report", tmp_path, "-o", page)
    assert (result.status, result.out) == (0, "")
    assert "3 kernels in 3 images" in result.err
    assert page.read_text("utf-8") == run("report", tmp_path, "-o", "-").out
    assert len(list(tmp_path.iterdir())) == 2


@pytest.mark.parametrize("way", ["itself", "directory", "symbolic link", "hard link"])
def test_an_input_is_never_overwritten(save, tmp_path, way):
    library = save(fixture("libfat.so"), "lib/libfat.so")
    named = {"itself": library, "directory": tmp_path}.get(way, tmp_path / "link")
    if way.endswith("link"):
        (os.symlink if way == "symbolic link" else os.link)(library, named)
    result = run("report", named, "-o", library)
    assert result.status == 2
    assert "is one of the inputs" in result.err
    assert library.read_bytes() == fixture("libfat.so")


def test_the_file_on_standard_input_is_never_overwritten(save):
    library = save(fixture("libfat.so"))
    with library.open("rb") as file:
        done = subprocess.run([*COMMAND, "report", "-", "-o", library], stdin=file, capture_output=True)
    assert done.returncode == 2
    assert library.read_bytes() == fixture("libfat.so")


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (os.mkdir, "is a directory"),
        (os.mkfifo, "is a device, a pipe or a socket"),
        (lambda path: os.symlink("elsewhere", path), "is a symbolic link"),
    ],
)
def test_only_a_regular_file_is_replaced(tmp_path, make, message):
    path = tmp_path / "out"
    make(path)
    result = run("report", "libfat.so", "-o", path)
    assert result.status == 2
    assert message in result.err
    assert not stat.S_ISREG(path.lstat().st_mode)


def test_a_destination_that_cannot_be_written_is_explained(tmp_path):
    for path, status, message in [
        (tmp_path / "absent" / "report.html", 2, "there is no directory"),
        ("", 2, "-o is empty"),
        (tmp_path / ("n" * 300), 3, "cannot write the file"),
    ]:
        result = run("report", "libfat.so", "-o", path)
        assert result.status == status
        assert message in result.err
    assert list(tmp_path.iterdir()) == []


@pytest.mark.slow
def test_the_bytes_depend_on_neither_the_run_nor_the_jobs(save):
    # Enough work for the workers to start.
    many = save(build.zip_file({f"{n}.co": numbered_kernels(100 + n) for n in range(60)}))
    pages = [
        subprocess.run(
            [*COMMAND, "report", many, ROOT / "fixtures", "--jobs", jobs, "-o", "-"],
            capture_output=True,
            env=os.environ | {"PYTHONHASHSEED": jobs},
        ).stdout
        for jobs in ("1", "2")
    ]
    assert pages[0] == pages[1]
    assert pages[0].endswith(b"</html>\n")


def test_the_page_refers_to_nothing_outside_itself():
    page = run("report", "libfat.so", "-o", "-").out
    markup = re.sub(r'id="data">[^<]*', "", page)
    assert "default-src 'none'" in markup
    assert "metadata_only_no_isa_execution" in markup
    assert {link[0] for link in re.findall(r'(?:href|src)="(?!data:,)([^"]*)', markup)} == {"#"}
    assert not re.search(r"https?:|url\(|@import|unsafe-", markup)


def test_a_device_that_would_load_nothing_is_no_success():
    library, notices = FIXTURES["libfat.so"], []
    assert softgpu.report(library, output=io.BytesIO(), device="RX 9070 XT").ok
    assert not softgpu.report(library, output=io.BytesIO(), devices=["MI300X"], on_notice=notices.append).ok
    assert "the verdict for gfx942 is missing" in str(notices[0])
    assert run("report", library, "--device", "RX 9999", "-o", "-")[:2] == (2, "")


def test_repeated_names_and_layouts_take_little_room(save):
    # Random, so that compression cannot stand in for sharing.
    name, argument = os.urandom(40_000).hex()[:60_000], os.urandom(30_000).hex()
    image = build.code_object(build.kernel(name, args=[{".name": argument, ".offset": 0, ".size": 0}]))
    once, often = (run("report", *[save(image)] * copies, "-o", "-").out for copies in (1, 20))
    assert len(often) < len(once) + 2000
