"""Segments, symbols and relocations, and what the loader finds in them."""

import pytest

from softgpu import read
from softgpu.api.session import Session
from softgpu.reading.request import HEADERS_ONLY, Request
from tests import build, oracle
from tests.comparison import assert_same_tables
from tests.support import FIXTURES, ROOT, fixture, run

LOADING = ROOT / "tests/cases/loading"
SOUND = FIXTURES["v6_gfx1201.hsaco"]


@pytest.mark.slow
def test_the_fixtures_equal_llvms_reading(tmp_path):
    # llvm-readelf lists no symbols without section headers or string table.
    paths = [*FIXTURES.values(), *LOADING.glob("*.hsaco"), *LOADING.glob("*.o")]
    listed = [path for path in paths if not path.name.startswith(("no_sections", "no_strtab"))]
    totals = assert_same_tables(listed, tmp_path, on_error=lambda _: None)
    assert min(totals.values()) >= 10


def test_tables_are_read_only_on_request():
    image = next(read(SOUND))
    assert (image.segments, image.symbols, image.relocations) == (None, None, None)
    (record,) = run(SOUND, "--include", "Segments, registers").json["images"]
    assert ("segments" in record, "symbols" in record) == (True, False)
    assert record["kernels"][0]["initial_registers"][0]["register"] == "s[0:1]"
    assert run(SOUND, "--include", "sections").status == run(SOUND, "--include", "").status == 2


@pytest.mark.slow
def test_the_dynamic_segment_serves_without_section_headers(tmp_path):
    whole, stripped = LOADING / "undefined.hsaco", tmp_path / "stripped"
    oracle.run("llvm-objcopy", "--strip-sections", whole, stripped)
    before, after = read(whole, stripped, include="all")
    exported = [s._replace(section=None, tables=("dynsym",)) for s in before.symbols if "dynsym" in s.tables]
    assert list(after.symbols) == exported
    assert [(r.type_name, r.symbol) for r in after.relocations] == [("R_AMDGPU_ABS64", "cos")]


def test_a_damaged_table_costs_only_its_own_symbols():
    image = next(read(LOADING / "no_strtab.hsaco", include="symbols"))
    assert [error.code for error in image.errors] == ["Malformed"]
    assert {"halve", "halve.kd"} < {symbol.name for symbol in image.symbols}


@pytest.mark.slow
def test_a_descriptor_has_the_address_of_its_symbol():
    (tables,) = oracle.read_tables([SOUND])
    (address,) = (symbol[1] for symbol in tables["symbols"] if symbol[0] == "scale.kd")
    assert run(SOUND).json["images"][0]["kernels"][0]["descriptor"]["address"] == address


@pytest.mark.slow
def test_long_lists_are_printed_whole(save):
    data = build.code_object(*(build.kernel(f"k{number}") for number in range(2100)))
    (image,) = run(save(data), "--include", "all").json["images"]
    assert (len(image["kernels"]), len(image["symbols"]), image["relocations"]) == (2100, 4200, [])


def loading_of(source):
    request = Request(kernels_for=HEADERS_ONLY, loading_for=None)
    (image,) = Session([source]).images(lambda image: image, request)
    return image.summary.loading


@pytest.mark.slow
@pytest.mark.parametrize(
    ("options", "expected"),
    [
        ([], []),
        (["--discard-all"], []),
        (["--weaken-symbol=scale.kd"], []),
        (["--strip-symbol=scale"], []),
        (["--strip-symbol=scale.kd"], [("descriptor_stripped", ("scale",))]),
        (["--localize-symbol=scale.kd"], [("descriptor_stripped", ("scale",))]),
        (
            ["--localize-symbol=scale.kd", "--globalize-symbol=_DYNAMIC"],
            [("descriptor_stripped", ("scale",))],
        ),
        (["--redefine-sym=scale.kd=rescale.kd"], [("descriptor_stripped", ("scale",))]),
        (["--strip-all"], [("no_symbol_table", ())]),
        (["--allow-broken-links", "--remove-section=.strtab"], [("no_symbol_names", ())]),
    ],
)
def test_the_loader_finds_kernels_in_the_static_table(tmp_path, options, expected):
    oracle.run("llvm-objcopy", *options, SOUND, tmp_path / "changed")
    assert list(loading_of(tmp_path / "changed").flaws) == expected


@pytest.mark.parametrize(
    ("name", "unresolved"),
    [("undefined.hsaco", ("cos",)), ("undefined_weak.hsaco", ("optional_hook",)), ("relocated.hsaco", ())],
)
def test_only_a_dynamic_relocation_needs_its_symbol(name, unresolved):
    assert dict(loading_of(LOADING / name).flaws).get("unresolved_relocation", ()) == unresolved


def test_the_loader_is_not_given_a_relocatable_object():
    assert loading_of(fixture("rel_a.o")) is None
