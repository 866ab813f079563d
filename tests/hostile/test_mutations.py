"""Damaged fixtures through every command, and built inputs that must read back exactly."""

import io
import zipfile
from contextlib import redirect_stdout
from pathlib import Path
from tempfile import TemporaryDirectory

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

import softgpu
from softgpu.render.document import StreamedDocument
from softgpu.render.inspect import encode_image
from softgpu.schemas import records
from tests import build
from tests.hostile.promise import check_every_command, document_of, errors_in
from tests.hostile.test_fields import WRAPPERS
from tests.support import FIXTURES, Result, fixture, run

seeded = settings(derandomize=True, database=None, deadline=None, suppress_health_check=list(HealthCheck))
EDGES = [bytes(8), b"\xff" * 4, b"\xff" * 8, b"\0\0\0\x80", b"CCOB", build.BUNDLE_MAGIC, b"\x7fELF"]


@st.composite
def damaged_fixtures(draw):
    data = bytearray(fixture(draw(st.sampled_from(sorted(FIXTURES)))))
    # Most of a fixture is padding, where a change would show nothing.
    places = [offset for offset, byte in enumerate(data) if byte]
    for _ in range(draw(st.integers(0, 6))):
        offset, patch = draw(st.sampled_from(places)), draw(st.sampled_from(EDGES) | st.binary(max_size=2))
        data[offset : offset + len(patch)] = patch
    return bytes(data[: draw(st.none() | st.integers(0, len(data)))])


@pytest.mark.slow
@settings(seeded, max_examples=60)
@given(damaged_fixtures(), st.booleans())
def test_every_command_answers_for_a_damaged_fixture(data, scan):
    with TemporaryDirectory() as folder:
        (path := Path(folder, "input")).write_bytes(data)
        document = check_every_command(path, *["--scan"] * scan)
    errors = []
    images = list(softgpu.read(data, scan=scan, on_error=errors.append))
    assert [image.status for image in images] == [image["status"] for image in document["images"]]
    assert [error.code for error in errors] == [error["code"] for error in document["errors"]]


def _inspected(data):
    """The document of `inspect`, without the command line's start-up."""
    out, errors = io.TextIOWrapper(io.BytesIO()), []
    images = list(softgpu.read(data, on_error=errors.append))
    with redirect_stdout(out):
        output = StreamedDocument("inspect", "images")
    for image in images:
        output.add_encoded(encode_image(False, image))
    complete = not errors and not any(image.errors for image in images)
    output.close(records.document("inspect", {"images": []}, errors, complete=complete))
    return document_of(Result(0, out.buffer.getvalue().decode(), ""))


SMALL = fixture("note_only_gfx1201.hsaco")
WHOLE_FILES = {
    "code object": fixture("hand_gfx942.hsaco"),
    "code object without sections": fixture("no_sections.hsaco"),
    "host ELF": build.host(build.bundle((build.HIP + "gfx1201", SMALL))),
    "COFF": fixture("win_rdc.obj"),
    "zlib bundle, version 1": fixture("ccob1_zlib.hipfb"),
    "zstd bundle, version 1": fixture("ccob1_zstd.hipfb"),
    "stored zip": build.zip_file({"a": SMALL}, zipfile.ZIP_STORED),
    **{kind: wrap(SMALL) for kind, wrap in WRAPPERS.items()},
}


@pytest.mark.slow
@pytest.mark.parametrize("kind", WHOLE_FILES)
def test_every_prefix_is_an_error_or_loses_nothing(kind):
    def contents(document):
        return [(image["target"], image["metadata"], image["kernels"]) for image in document["images"]]

    data = WHOLE_FILES[kind]
    whole = contents(_inspected(data))
    assert whole
    for size in range(len(data)):
        document = _inspected(data[:size])
        # An archive's magic alone is a sound, empty archive.
        assert errors_in(document) or contents(document) == whole or data[:size] == build.ar(), size


texts = st.text(max_size=20)
counts = st.integers(0, 2**64 - 1)
values = st.recursive(
    st.none() | st.booleans() | st.integers(-(2**63), 2**64 - 1) | st.floats(-1e300, 1e300) | texts,
    lambda inner: st.lists(inner, max_size=4) | st.dictionaries(texts, inner, max_size=4),
    max_leaves=8,
)
arguments = st.fixed_dictionaries(
    {".size": counts, ".offset": counts}, optional={".name": texts, ".x": values}
)
kernels = st.builds(
    build.kernel,
    st.text(st.characters(min_codepoint=1, codec="utf-8"), min_size=1, max_size=20),
    vgpr_count=counts,
    args=st.lists(arguments, max_size=3),
    unknown=values,
)


@pytest.mark.slow
@settings(seeded, max_examples=100)
@given(
    st.lists(kernels, max_size=3, unique_by=lambda kernel: kernel[".name"].replace(".kd", "")),
    st.integers(0, 2**32 - 1),
    st.lists(st.sampled_from(sorted(WRAPPERS)), max_size=4),
)
def test_a_built_input_reads_back_exactly(described, lds, wrappers):
    data = code = build.code_object(*described, fields={"lds": lds})
    for kind in wrappers:
        data = WRAPPERS[kind](data)
    with TemporaryDirectory() as folder:
        (path := Path(folder, "input")).write_bytes(data)
        (image,) = run(path).json["images"]
        assert Path(run("extract", path, "-o", Path(folder, "out")).out.strip()).read_bytes() == code
    assert image["errors"] == []
    assert [kernel["metadata"] for kernel in image["kernels"]] == described
    assert all(kernel["descriptor"]["group_segment_fixed_size"] == lds for kernel in image["kernels"])
