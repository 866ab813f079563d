"""The rules of the Kaitai style guide and of the Web IDE that the compiler does not check."""

import re
from collections import Counter
from graphlib import TopologicalSorter

import pytest

from tests.specs.node import (
    ROOT,
    SPEC_IDS,
    expressions_of,
    fields_of,
    imports_of,
    load_spec,
    type_names,
    types_of,
)

each_spec = pytest.mark.parametrize("spec_id", SPEC_IDS)

# These describe no vendor's format, so they have nothing to cite.
OUR_OWN_SPECS = {"checked_range", "device_image", "gpu_binary", "search_probe", "search_step"}
OUR_OWN_ENUMS = {"file_kinds", "host_section_kinds", "image_kinds"}
# The IDE leaves top-level parameters undefined, with no error.
SPECS_WITH_PARAMETERS = {
    "amd_kernel_code",
    "amdgpu_generation",
    "amdgpu_kernel_descriptor",
    "amdgpu_notes",
    "checked_range",
    "search_probe",
    "search_step",
}
# Fields that their format's own documents do not name. Each has a `doc` instead.
UNNAMED = re.compile(
    r"\w+\.(check|data|\w*padding|reserved\d+)|msgpack_value\.\w+|pal_register\.\w+"
    r"|ar_member\.bsd_name|ar_long_name\.text|coff_strings_header\.total_size"
)
# The orders of https://doc.kaitai.io/ksy_style_guide.html, version 0.11.
META_KEYS = (
    "id title application file-extension xref tags license ks-version imports encoding endian bit-endian"
)
TYPE_KEYS = "meta doc doc-ref to-string params seq instances types enums"
FIELD_KEYS = (
    "id -orig-id io pos value size size-eos type enum terminator include consume eos-error pad-right encoding"
    " process valid contents repeat repeat-expr repeat-until if doc doc-ref"
)
# Each with the specs that must go with it.
GALLERY_SPECS = {
    "amdgpu_generation": set(),
    "amdgpu_kernel_descriptor": set(),
    "ccob_header": set(),
    "hsa_code_object": {"amdgpu_generation", "amdgpu_kernel_descriptor"},
    "offload_bundle_header": set(),
}


def reads_plain_data(field):
    return all(re.fullmatch(r"|[usfb]\d+(le|be)?|strz?", name) for name in type_names(field))


def is_ordered(mapping, order):
    known = [key for key in mapping if key in order.split()]
    return known == sorted(known, key=order.split().index)


def as_list(value):
    return value if isinstance(value, list) else [value]


@each_spec
def test_meta_is_complete(spec_id):
    spec = load_spec(spec_id)
    meta = spec["meta"]
    assert (meta["id"], meta["license"]) == (spec_id, "MIT")
    # The gallery asks for the lowest version that compiles a spec.
    assert meta["ks-version"] == ("0.9" if spec_id in GALLERY_SPECS.keys() - {"ccob_header"} else "0.11")
    assert meta["title"] and spec["doc"]
    assert "doc-ref" in spec or spec_id in OUR_OWN_SPECS
    assert not {"ks-debug", "ks-opaque-types"} & meta.keys()
    for key in ("imports", "xref", "tags"):
        values = list(meta.get(key, []))
        assert values == sorted(values), key


def test_imports_are_flat_and_only_archives_close_a_cycle():
    imports = {spec_id: imports_of(spec_id) for spec_id in SPEC_IDS}
    imports["ar_archive"].remove("gpu_binary")
    assert sorted(TopologicalSorter(imports).static_order()) == SPEC_IDS


@each_spec
def test_imports_are_the_specs_in_use(spec_id):
    used = {name.partition("::")[0] for _, field in fields_of(spec_id) for name in type_names(field)}
    used |= {
        name for _, field in fields_of(spec_id) for name in re.findall(r"(\w+)::", expressions_of(field))
    }
    assert imports_of(spec_id) == used & set(SPEC_IDS) - {spec_id}


@pytest.mark.parametrize("spec_id", GALLERY_SPECS)
def test_a_spec_for_the_gallery_needs_nothing_else_of_this_project(spec_id):
    text = (ROOT / f"ksy/{spec_id}.ksy").read_text()
    assert imports_of(spec_id) == GALLERY_SPECS[spec_id]
    assert set(re.findall(r"\w+", text)) & {"softgpu", *SPEC_IDS} <= GALLERY_SPECS.keys()
    assert "application" in load_spec(spec_id)["meta"]


def test_the_readme_has_a_row_for_each_spec():
    rows = re.findall(r"^\| \[`(\w+)`\]\(\1\.ksy\) \|", (ROOT / "ksy/README.md").read_text(), re.MULTILINE)
    assert sorted(rows) == SPEC_IDS


def test_entry_points_take_no_parameters():
    assert {spec_id for spec_id in SPEC_IDS if "params" in load_spec(spec_id)} == SPECS_WITH_PARAMETERS


def test_type_names_are_unique_across_specs():
    names = Counter(name for spec_id in SPEC_IDS for name in [spec_id, *load_spec(spec_id).get("types", {})])
    assert [name for name, count in names.items() if count > 1] == []


@each_spec
def test_keys_follow_the_style_guide_order(spec_id):
    assert is_ordered(load_spec(spec_id)["meta"], META_KEYS)
    assert [name for name, body in types_of(spec_id).items() if not is_ordered(body, TYPE_KEYS)] == []
    assert [name for name, field in fields_of(spec_id) if not is_ordered(field, FIELD_KEYS)] == []


@each_spec
def test_stored_fields_have_the_vendors_name(spec_id):
    for name, field in fields_of(spec_id):
        if "id" in field and reads_plain_data(field) and "-orig-id" not in field:
            assert UNNAMED.fullmatch(name), f"{name} lacks -orig-id"
            assert "doc" in field or ".reserved" in name, f"{name} lacks both -orig-id and doc"


@each_spec
def test_enum_members_have_the_vendors_name(spec_id):
    enums = load_spec(spec_id).get("enums", {})
    members = [member for name in enums.keys() - OUR_OWN_ENUMS for member in enums[name].values()]
    assert [member for member in members if "-orig-id" not in member] == []


@each_spec
def test_lists_are_plural_and_encodings_canonical(spec_id):
    for name, field in fields_of(spec_id):
        assert "repeat" not in field or name.endswith(("s", "_chain")), name
        assert field.get("encoding") in (None, "ASCII", "UTF-8"), f"{name}: Lua has no other"


@each_spec
def test_references_name_a_fixed_revision(spec_id):
    holders = [*types_of(spec_id).values(), *(field for _, field in fields_of(spec_id))]
    for reference in (item for holder in holders for item in as_list(holder.get("doc-ref", []))):
        assert reference.startswith("https://")
        assert "github.com" not in reference or re.search(r"/blob/(llvmorg-[\d.]+|[0-9a-f]{40})/", reference)


@each_spec
def test_lines_fit_80_columns(spec_id):
    lines = (ROOT / f"ksy/{spec_id}.ksy").read_text().splitlines()
    assert [line for line in lines if len(line) > 80 and "https://" not in line] == []


@each_spec
def test_no_expression_needs_bit_31_or_64_bits(spec_id):
    """JavaScript does bit operations on signed 32-bit integers."""
    for name, field in fields_of(spec_id):
        text = expressions_of(field)
        assert "~" not in text, name
        assert all(int(mask, 0) < 2**31 for mask in re.findall(r"[&|^] (0x\w+|\d+)", text)), name
        assert all(int(shift) < 31 for shift in re.findall(r"(?:<<|>>) (\d+)", text)), name
        assert all(int(kind[1:]) <= 32 for kind in type_names(field) if re.fullmatch(r"b\d+", kind)), name


@each_spec
def test_rows_of_lists_read_well_while_collapsed(spec_id):
    types = {name: body for other in SPEC_IDS for name, body in types_of(other).items()}
    rows = {name for _, field in fields_of(spec_id) if "repeat" in field for name in type_names(field)}
    assert [name for name in rows & types.keys() if "-webide-representation" not in types[name]] == []


@each_spec
def test_representations_name_fields_that_the_ide_has_loaded(spec_id):
    """The IDE shows nothing for a misspelt or a lazy field."""
    for type_name, body in types_of(spec_id).items():
        loaded = {"this", "_parent", *(field["id"] for field in body.get("params", []) + body.get("seq", []))}
        for name, field in body.get("instances", {}).items():
            if field.get("-webide-parse-mode", "eager" if "value" in field else "lazy") == "eager":
                loaded.add(name)
        assert set(re.findall(r"\{(\w+)", body.get("-webide-representation", ""))) <= loaded, type_name
