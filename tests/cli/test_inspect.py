import json

import pytest
from jsonschema import Draft202012Validator

from softgpu.schemas import COMMANDS, load
from tests import build
from tests.support import ROOT, fixture, run


@pytest.mark.parametrize(
    ("arguments", "status", "codes"),
    [
        ("v6_gfx1201.hsaco", 0, []),
        ("note_only_gfx1201.hsaco", 0, []),
        ("bitcode.hipfb", 0, []),
        ("note_only_gfx900.hsaco", 1, ["UnsupportedTarget"]),
        ("generic_gfx12.hsaco", 1, ["UnsupportedTarget"]),
        ("features_gfx942.hsaco", 1, ["UnsupportedTarget"]),
        ("header_only_hsa.elf", 1, ["UnsupportedTarget"]),
        ("header_only.brig", 1, ["UnsupportedTarget"]),
        ("libmixed.so", 0, ["UnsupportedTarget"]),
        ("note_only_version_2_0.hsaco", 3, ["UnsupportedMetadataVersion"]),
        ("note_only_version_2_0.hsaco --target gfx900", 1, ["UnsupportedTarget"]),
        ("features_gfx942.hsaco --target GFX942", 0, []),
        ("features_gfx942.hsaco --target gfx942:xnack+", 1, ["UnsupportedTarget"]),
        ("hand_gfx942.hsaco --target gfx942:xnack+", 0, []),
        ("v6_gfx1201.hsaco --target gfx942", 1, ["UnsupportedTarget"]),
        ("--target gfx1201 libmixed.so --target gfx90a v6_gfx1201.hsaco", 0, []),
        ("header_only_hsa.elf --target Any", 0, []),
        ("generic_gfx12.hsaco missing.hsaco", 3, ["UnsupportedTarget", "Io"]),
    ],
)
def test_the_gate(arguments, status, codes):
    result = run(*arguments.split())
    assert (result.status, result.codes, result.json["complete"]) == (status, codes, status != 3)


def test_a_rejection_names_the_way_in():
    result = run("features_gfx942.hsaco")
    (image,) = result.json["images"]
    assert (image["status"], image["notes"], image["metadata"], image["kernels"]) == (
        "rejected",
        None,
        None,
        None,
    )
    assert "--target gfx942:sramecc+:xnack-" in image["errors"][0]["message"]
    assert "UnsupportedTarget" in result.err


def test_a_header_that_rejects_has_no_note_decoded(save):
    assert run(save(build.with_note(b"\xc1 not MessagePack", flags=build.GFX942))).codes == [
        "UnsupportedTarget"
    ]


@pytest.mark.parametrize("noted", ["gfx1200", "gfx12-generic", "gfx12010", "nonsense"])
@pytest.mark.parametrize("flags", [0, build.GFX1201])
def test_the_note_must_name_an_admitted_processor_too(save, flags, noted):
    result = run(save(build.with_note(build.metadata(target=f"amdgcn-amd-amdhsa--{noted}"), flags=flags)))
    assert (result.status, result.codes) == (1, ["UnsupportedTarget"])


@pytest.mark.parametrize("version", [[1, 3], [0, 9], [1], [1, 2, 0]])
def test_every_note_has_its_version_checked(save, version):
    result = run(save(build.code_object(notes=[build.metadata(), build.metadata(version=version)])))
    assert (result.status, result.codes) == (3, ["UnsupportedMetadataVersion"])


def test_json_lines_hold_the_same_document():
    *images, rest = map(json.loads, run("libmixed.so", "--format", "JSONL").out.splitlines())
    assert rest | {"images": images} == run("libmixed.so").json


def test_many_kernels_are_encoded_in_batches(save):
    names = [f"k{number}" for number in range(4100)]
    kernels = json.loads(run(save(build.code_object(*map(build.kernel, names)))).out)["images"][0]["kernels"]
    assert [kernel["name"] for kernel in kernels] == names


def test_names_cannot_steer_a_terminal(save):
    name = "\x1b[2J\x9b31m\u202eé"
    result = run(save(build.code_object(build.kernel(name))))
    assert result.json["images"][0]["kernels"][0]["name"] == name
    assert result.out.replace("\n", "").isprintable()


def test_a_file_name_need_not_be_text(save, tmp_path):
    save(fixture("v6_gfx1201.hsaco"), "caf\udce9.hsaco")
    assert run(tmp_path).json["images"][0]["location"]["file"].endswith("caf\\xe9.hsaco")


def objects_in(schema):
    if isinstance(schema, dict):
        yield from [schema] if "properties" in schema else []
        for value in schema.values():
            yield from objects_in(value)


@pytest.mark.parametrize("command", COMMANDS)
def test_a_schema_is_closed_and_documents_each_key(command):
    schema = json.loads(run("schema", command).out)
    assert schema == load(command)
    Draft202012Validator.check_schema(schema)
    for record in objects_in(schema):
        assert record["additionalProperties"] is False
        assert all("description" in value or "$ref" in value for value in record["properties"].values())


@pytest.mark.parametrize("options", [[], ["--format", "jsonl"]])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_validate_accepts_what_was_saved(save, options, encoding):
    assert (
        run("validate", save(run("libmixed.so", *options).out.replace("\n", "\r\n").encode(encoding))).status
        == 0
    )


@pytest.mark.parametrize("path", sorted((ROOT / "tests/saved").glob("*.json")), ids=lambda path: path.name)
def test_documents_of_earlier_releases_stay_valid(path):
    assert run("validate", path).status == 0


def test_validate_names_the_place_of_a_fault(save):
    document = run("v6_gfx1201.hsaco").json
    document["images"][0]["kernels"][0]["descriptor"]["kernarg_size"] = "12"
    result = run("validate", save(json.dumps(document).encode()))
    assert result.status == 1
    assert "$.images[0].kernels[0].descriptor.kernarg_size" in result.err
    assert [run("validate", save(data)).status for data in (b"", b"[1]", b"{", b"\xff\xfe\x00")] == [1] * 4
    assert run("validate", "no such file").status == 3
