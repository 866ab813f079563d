import io
import multiprocessing
import pickle
from multiprocessing.pool import ThreadPool

import pytest

import softgpu
from softgpu.schemas import load
from tests.support import FIXTURES, fixture, run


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


LIBRARY, SPILL = str(FIXTURES["libfat.so"]), str(FIXTURES["spill_gfx90a.hsaco"])
QUESTIONS = [
    ("ls", [LIBRARY], {}),
    ("ls", [LIBRARY, "no such file"], {"by": "bundle"}),
    ("ls", [LIBRARY], {"by": "image", "target": "gfx90a"}),
    ("kernels", [LIBRARY, SPILL], {"sort": "vgprs", "top": 3}),
    ("kernels", [SPILL], {"by": "template", "name": "demo::*", "dynamic_lds": 4096}),
    ("kernels", [LIBRARY], {"device": "RX 9070 XT"}),
    ("lint", [LIBRARY], {"ignore": "sgpr-allocation"}),
    ("symbols", [LIBRARY], {"target": "gfx1201"}),
    ("check", [LIBRARY], {"devices": "gfx1201"}),
    ("check", [LIBRARY], {"devices": "gfx90a,gfx1100"}),
    ("doctor", [LIBRARY], {"devices": "gfx90a"}),
    ("diff", [LIBRARY, LIBRARY], {}),
    ("diff", [LIBRARY, SPILL], {"fail_on": "any"}),
    ("extract", [LIBRARY], {"output": "out", "force": True}),
    ("gate", [LIBRARY], {"policy": "softgpu-ksy.toml"}),
]


@pytest.mark.parametrize(("command", "sources", "keywords"), QUESTIONS)
def test_a_function_answers_as_its_command(command, sources, keywords, tmp_path, monkeypatch, capfd):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "softgpu-ksy.toml").write_text('devices = ["gfx90a"]')
    result = getattr(softgpu, command)(*sources, **keywords)
    assert capfd.readouterr() == ("", "")
    flags = {
        "--" + key.replace("_", "-").replace("devices", "device"): value for key, value in keywords.items()
    }
    options = [flag if value is True else f"{flag}={value}" for flag, value in flags.items()]
    printed = run(command, *sources, *options, "--format=json")
    assert result.to_dict() == printed.json
    assert (result.ok, result.complete) == (printed.status == 0, printed.status != 3)
    assert [error.code for error in result.errors] == printed.codes
    assert pickle.loads(pickle.dumps(result)).to_dict() == printed.json


def test_report_writes_the_commands_page():
    page = io.BytesIO()
    assert softgpu.report(LIBRARY, output=page).ok
    assert page.getvalue().decode() == run("report", LIBRARY, "-o", "-").out


def demangled_names(path):
    return [row.demangled for row in softgpu.kernels(path, name="blend").kernels]


@pytest.mark.parametrize("pool", [multiprocessing.get_context("spawn").Pool, ThreadPool])
def test_the_functions_work_in_a_pool(pool):
    with pool(2) as workers:
        names = workers.map(demangled_names, [SPILL] * 4)
        listings = workers.map(softgpu.ls, [LIBRARY, SPILL])
    assert names == [["void demo::blend<48>(float volatile*, char, double)"]] * 4
    assert [listing.targets[0].id for listing in listings] == ["gfx90a:xnack-", "gfx90a"]


def test_sources_may_be_file_objects_and_lists():
    with open(SPILL, "rb") as file:
        images = list(softgpu.read([file, io.BytesIO(fixture("v6_gfx1201.hsaco"))], [SPILL]))
    assert [image.location.file for image in images] == [SPILL, "<stream 2>", SPILL]
    with open(SPILL) as file, pytest.raises(TypeError, match="binary"):
        softgpu.read(file)


def test_a_device_chooses_and_the_bytes_come_on_request():
    sources = [fixture("generic_gfx12.hsaco"), fixture("spill_gfx90a.hsaco")]
    (image,) = softgpu.read(sources, device="gfx1200", with_data=True)
    assert image.data == sources[0]
    assert next(softgpu.read(sources)).data is None


def test_notices_are_kept_and_passed_on():
    heard = []
    result = softgpu.ls(FIXTURES["libfat.debug"], on_notice=heard.append)
    assert (result.ok, result.complete, list(result.notices)) == (False, True, heard)
    assert "no device code" in str(heard[-1])


@pytest.mark.parametrize("keywords", [{"target": "gfx12010"}, {"sort": "size"}, {"top": 0}, {"exclude": " "}])
def test_a_wrong_option_raises(keywords):
    with pytest.raises(softgpu.UsageError):
        softgpu.kernels(LIBRARY, **keywords)


def test_a_bad_target_is_still_an_unsupported_one():
    with pytest.raises(softgpu.UnsupportedTarget) as caught:
        softgpu.read(LIBRARY, targets="gfx12010")
    assert caught.value.code == "UnsupportedTarget"
    assert list(softgpu.read(LIBRARY, targets=[])) == []


def test_every_public_name_is_there():
    assert [name for name in softgpu.__all__ if getattr(softgpu, name).__name__ != name] == []


@pytest.mark.parametrize("name", ["target", "targets", "devise", "sources"])
def test_a_stray_keyword_is_refused_by_name(name):
    """`target` once reached the reader, which then hid the bundle that lacks the GPU."""
    with pytest.raises(softgpu.UsageError, match=f"no keyword '{name}'") as caught:
        softgpu.check(LIBRARY, devices="gfx90a", **{name: "gfx90a"})
    assert isinstance(caught.value, TypeError)


@pytest.mark.parametrize("command", ["check", "doctor", "kernels", "ls", "symbols"])
def test_device_and_devices_are_one_keyword(command):
    function = getattr(softgpu, command)
    assert function(LIBRARY, device="gfx90a").to_dict() == function(LIBRARY, devices=["gfx90a"]).to_dict()
    with pytest.raises(softgpu.UsageError, match="both"):
        function(LIBRARY, device="gfx90a", devices="gfx1201")


@pytest.mark.parametrize("command", ["kernels", "ls", "symbols", "lint"])
def test_target_and_targets_are_one_keyword(command):
    function = getattr(softgpu, command)
    assert function(LIBRARY, target="gfx90a").to_dict() == function(LIBRARY, targets=["gfx90a"]).to_dict()


def test_a_result_is_true_only_if_it_is_ok():
    assert softgpu.check(LIBRARY, devices="gfx1201")
    assert not softgpu.check(LIBRARY, devices="gfx90a")
