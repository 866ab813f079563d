"""No two kernels of a real package look alike, in the page or on a terminal."""

import re

import pytest

import softgpu
from softgpu.analysis.kernels.names import template_of
from softgpu.render.abbreviate import abbreviations, function_name
from softgpu.render.page_labels import kernel_labels, place_labels
from tests.corpus.files import PACKAGES, corpus_path
from tests.support import run

pytestmark = pytest.mark.slow

# Reading every target of the largest packages would take a minute.
ONE_TARGET = {"librocsparse": "gfx1030", "librocblas": "gfx1030", "jax-pjrt": "gfx942"}
BUILT_IN_TYPE = re.compile(r"\b(?:(?:un)?signed |long )*(?:char|short|int|long|float|double)\b")


def assert_types_are_true(name, label):
    """Every built-in type in the label is one of the name's, with all its words."""
    arguments = label.replace(template_of(name), "")
    assert set(BUILT_IN_TYPE.findall(arguments)) <= set(BUILT_IN_TYPE.findall(name)), (name, label)


@pytest.mark.parametrize("package", PACKAGES)
def test_no_two_kernels_of_a_package_share_a_label(package):
    rows = list(softgpu.kernels(corpus_path(package), target=ONE_TARGET.get(package)).kernels)
    names = {row.name: row.demangled for row in rows}

    labels = dict(zip(names, kernel_labels(list(names.values())), strict=True))
    assert len(set(labels.values())) == len(names)
    for name, label in labels.items():
        assert_types_are_true(names[name], label)

    places = list(dict.fromkeys(row.location for row in rows))
    files = dict(zip(places, place_labels(places, rows), strict=True))
    assert len({(labels[row.name], files[row.location], row.target) for row in rows}) == len(rows)

    short = abbreviations(names.values(), 36, function_name)
    assert len({short.get(name, name) for name in names.values()}) == len(set(names.values()))
    for name, label in short.items():
        assert len(label) <= 36
        assert_types_are_true(name, label)


def test_a_terminal_shows_each_of_cupys_kernels_under_a_label_of_its_own(monkeypatch):
    library = next(corpus_path("cupy").glob("cupy/cuda/cub.*.so"))
    monkeypatch.setenv("COLUMNS", "140")
    title, *lines = run("kernels", library, "--target", "gfx942").out.splitlines()
    labels = [line[title.index("KERNEL") :] for line in lines if line.startswith("gfx942")]
    assert len(set(labels)) == len(labels) > 1000
