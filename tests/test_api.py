import pickle

import pytest

import softgpu
from softgpu.schemas import load
from tests.support import FIXTURES, fixture


@pytest.mark.parametrize(
    "convert",
    [lambda path: path, str, lambda path: path.read_bytes(), lambda path: memoryview(path.read_bytes())],
)
def test_kernels_arguments_and_descriptors_are_attributes(convert):
    (image,) = softgpu.read(convert(FIXTURES["opencl_gfx1201.hsaco"]))
    (kernel,) = image.kernels
    assert (image.target.processor, image.elf.code_object_version) == ("gfx1201", 6)
    assert (kernel.name, kernel.reqd_workgroup_size, kernel.agpr_count) == ("mirror", [64, 1, 1], None)
    assert [(a.name, a.offset, a.size, a.hidden) for a in kernel.args] == [
        ("dst", 0, 8, False),
        ("src", 8, 8, False),
        ("bias", 16, 4, False),
    ]
    assert kernel.descriptor.group_segment_fixed_size == kernel.group_segment_fixed_size == 256
    assert kernel.descriptor.kernel_code_properties["enable_wavefront_size32"] is True
    assert pickle.loads(pickle.dumps(image)) == image


def test_it_has_no_gate_unless_asked():
    assert [image.target.id for image in softgpu.read(fixture("plain.hipfb"))] == ["gfx1201", "gfx90a:xnack-"]
    assert [image.target.id for image in softgpu.read(fixture("plain.hipfb"), targets="gfx90a")] == [
        "gfx90a:xnack-"
    ]


def test_images_come_lazily_and_errors_are_raised_in_turn():
    images = softgpu.read(fixture("v6_gfx1201.hsaco"), "no such file")
    assert next(images).status == "ok"
    with pytest.raises(softgpu.Io) as caught:
        next(images)
    assert (caught.value.code, caught.value.location.file) == ("Io", "no such file")


def test_on_error_lets_reading_go_on():
    errors = []
    assert len(list(softgpu.read(b"junk", fixture("plain.hipfb"), on_error=errors.append))) == 2
    assert [type(error) for error in errors] == [softgpu.UnrecognizedFormat]


def test_an_images_own_errors_stay_with_it():
    (image,) = softgpu.read(fixture("note_only_version_2_0.hsaco"))
    assert (image.status, [type(error) for error in image.errors]) == (
        "error",
        [softgpu.UnsupportedMetadataVersion],
    )


def test_limits():
    with pytest.raises(softgpu.LimitExceeded, match="file_bytes=100"):
        list(softgpu.read(fixture("plain.hipfb"), limits=softgpu.Limits(file_bytes=100)))


def test_shared_descriptor_fields_cannot_be_changed():
    (image,) = softgpu.read(fixture("v6_gfx1201.hsaco"))
    with pytest.raises(TypeError):
        image.kernels[0].descriptor.compute_pgm_rsrc1["priority"] = 3


def test_each_error_code_is_a_public_class():
    for code in load("inspect")["$defs"]["error"]["properties"]["code"]["enum"]:
        assert code in softgpu.__all__
        assert issubclass(getattr(softgpu, code), softgpu.Error)
        assert getattr(softgpu, code).code == code
