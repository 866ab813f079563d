"""check's support table, --each, and the advice on what could not be read."""

import csv
import io
import shlex
from pathlib import Path

import pytest

import softgpu
from tests import build
from tests.analysis.test_check_stacks import (  # noqa: F401  Fixtures.
    code,
    distribution,
    host,
    kpack,
    kpack_host,
    tree,
    wheel,
)
from tests.support import run

# ruff: noqa: F811  A fixture's name is also an argument's.
DAMAGED_ZIP = b"PK\3\4" + bytes(60)


@pytest.fixture
def wheels(wheel):
    return [wheel("a", {"a/k.so": host("gfx942")}), wheel("b", {"b/k.so": host("gfx942 gfx1100")})]


def rows(text):
    return list(csv.reader(io.StringIO(text)))


def test_csv_has_a_row_for_each_package_and_a_column_for_each_device(wheels):
    result = run("check", *wheels, "--device", "MI300X,gfx1100", "--format", "csv")
    assert (result.status, rows(result.out)) == (
        1,
        [["package", "gfx942", "gfx1100"], ["a 1.0", "native", "missing"], ["b 1.0", "native", "native"]],
    )


def test_markdown_names_a_device_as_it_was_typed(wheels):
    assert run("check", *wheels, "--device", "mi300x,gfx1100", "--format", "markdown").out.splitlines() == [
        "| Package | gfx942 (mi300x) | gfx1100 |",
        "|---|---|---|",
        "| a 1.0 | native | missing |",
        "| b 1.0 | native | native |",
        "",
        "All together: gfx942: native; gfx1100: partial.",
        "",
        "- native: has compatible code, built for this processor",
        "- missing: none of the device code is compatible with this device",
        "",
        "The runtime must support: code object V6.",
    ]


def test_a_long_title_keeps_the_packages_name_and_stays_apart_from_its_twin(wheels, save):
    def titles(*names):
        paths = [save(Path(wheels[0]).read_bytes(), name) for name in names]
        lines = run("check", *paths, "--each", "--device", "gfx942").out.splitlines()
        return [line.split()[0] for line in lines[1 : 1 + len(names)]]

    assert titles(f"vllm-{'x' * 80}.whl")[0].startswith("vllm-")
    assert len(set(titles(*(f"{'x' * 50}{tag}{'x' * 50}.whl" for tag in "ab")))) == 2


def test_the_text_has_the_table_for_several_of_both(wheels):
    lines = run("check", *wheels, "--device", "MI300X,gfx1100").out.splitlines()
    assert lines[:3] == [
        "PACKAGE  gfx942 (MI300X)  gfx1100",
        "a 1.0    native           missing",
        "b 1.0    native           native",
    ]
    assert "  To add it, build with --offload-arch=gfx1100" in lines
    assert "PACKAGE" not in run("check", *wheels, "--device", "gfx1100").out
    assert "PACKAGE" not in run("check", wheels[0], "--device", "gfx942,gfx1100").out


def test_the_text_still_gives_what_the_table_cannot(wheels, wheel):
    broken = wheel("c", {"c/k_gfx942.co": b"", "c/k_gfx1100.co": code("gfx1100")})
    assert (
        "c/k_gfx942.co: it is no code object"
        in run("check", *wheels, broken, "--device", "gfx942,gfx1100").out
    )


def test_of_many_packages_those_at_fault_are_shown(tree):
    sound = [distribution(f"p{n}", {f"p{n}/k.so": host("gfx942 gfx1100")}) for n in range(30)]
    folder = tree(*sound, distribution("z", {"z/k.so": host("gfx942")}))
    lines = run("check", folder, "--device", "gfx942,gfx1100").out.splitlines()
    assert (len(lines) <= 24, lines[1].split()) == (True, ["z", "1.0", "native", "missing"])
    assert len(rows(run("check", folder, "--device", "gfx942,gfx1100", "--format", "csv").out)) == 32


def test_an_alternative_that_fails_is_not_needed(wheel):
    inputs = [wheel(f"device_{gpu}", {"k.so": host(gpu)}) for gpu in ("gfx942", "gfx1100")]
    result = run("check", *inputs, "--device", "gfx942,gfx1100", "--format", "markdown")
    assert (result.status, "| device_gfx942 1.0 | native | missing (not needed) |" in result.out) == (0, True)


def test_packages_with_one_name_are_told_apart(save):
    paths = [
        save(build.zip_file(distribution("a", {"k.so": host("gfx942")})), f"cp{n}.whl") for n in (311, 312)
    ]
    titles = [row.title for row in softgpu.check(paths, devices="gfx942").table]
    assert titles == [f"a 1.0 ({path})" for path in paths]


def test_a_name_stays_text_in_a_cell(save):
    files = {"k.so": host("gfx942"), "a-1.dist-info/METADATA": b"Name: =a|<b>,\x1b[1m\nVersion: 1\n"}
    path = save(build.zip_file(files), "a.whl")
    assert rows(run("check", path, "--device", "gfx942", "--format", "csv").out)[1] == [
        "'=a|<b>,\\x1b[1m 1",
        "native",
    ]
    line = run("check", path, "--device", "gfx942", "--format", "markdown").out.splitlines()[2]
    assert (line.count("|"), "<" in line, "\x1b" in line) == (3, False, False)


def test_each_input_must_pass_by_itself(save):
    modules = [save(code(gpu), f"{name}.hsaco") for name, gpu in (("a", "gfx90a"), ("b", "gfx942"))]
    assert run("check", *modules, "--device", "MI210,MI300X").status == 0
    result = run("check", *modules, "--device", "MI210,MI300X", "--each", "--format", "json")
    assert (result.status, [each["verdict"] for each in result.json["results"]]) == (
        1,
        ["partial", "partial"],
    )
    assert [(each["input"], [r["verdict"] for r in each["results"]]) for each in result.json["inputs"]] == [
        (str(modules[0]), ["native", "missing"]),
        (str(modules[1]), ["missing", "native"]),
    ]


def test_each_lists_the_inputs_that_pass(wheels):
    result = run("check", *wheels, "--device", "gfx942", "--each")
    assert (result.status, [line.split()[-1] for line in result.out.splitlines()[:3]]) == (
        0,
        ["gfx942", "native", "native"],
    )


def test_each_fails_an_input_without_code():
    sources = host("gfx942"), build.host(b"", ".text")
    assert softgpu.check(sources, devices="gfx942")
    result = softgpu.check(sources, devices="gfx942", each=True)
    assert (result.ok, [row.cells[0].verdict for row in result.table]) == (
        False,
        ["native", "no_device_code"],
    )


def test_with_each_no_input_serves_another(wheel):
    inputs = wheel("a", {"libk.so": kpack_host("k.kpack")}), wheel("b", {"k.kpack": kpack("gfx942")})
    assert [run("check", *inputs, "--device", "gfx942", *more).status for more in ([], ["--each"])] == [0, 3]


@pytest.mark.parametrize("is_wheel", [False, True])
@pytest.mark.parametrize(
    ("name", "damage"),
    [
        ("x [1]/it's.zip", DAMAGED_ZIP),
        ("-k.so", host("gfx942")[:100]),
        ("x/k.so", build.host(b"CCOB\3\0\1\0" + bytes(40))),
    ],
    ids=["archive", "host", "bundle"],
)
def test_the_advised_exclude_settles_an_unknown_verdict(tree, wheel, is_wheel, name, damage):
    files = {"a/k.so": host("gfx942"), name: damage}
    source = wheel("a", files) if is_wheel else tree(files)
    unknown = run("check", source, "--device", "gfx942")
    assert (unknown.status, unknown.out.split()[1]) == (3, "unknown:")
    options = shlex.split(unknown.out.partition("could not be read, add ")[2].splitlines()[0])
    assert run("check", source, "--device", "gfx942", *options).status == 0
    (file,) = run("check", source, "--device", "gfx942", "--format", "json").json["results"][0]["unreadable"]
    assert options == ["--exclude", file["exclude"]]
    assert shlex.join(options) in run("check", source, "--device", "gfx942", "--format", "csv").err


def test_no_exclude_is_advised_that_leaves_nothing_or_settles_nothing(tree):
    assert not softgpu.check(DAMAGED_ZIP, devices="gfx942").results[0].unreadable
    folder = tree({"bad.zip": DAMAGED_ZIP, "libk.so": kpack_host("k.kpack")})
    assert not softgpu.check(folder, devices="gfx942").results[0].unreadable
