"""The GPUs that the variables leave visible. AMD's real runtime, on the mock, is the oracle."""

import os
import sys

import pytest

from softgpu.core.errors import UnsupportedTarget
from softgpu.reading.machine import read_machine
from softgpu.reading.rooted import THIS_MACHINE
from tests.machine.test_environment import write
from tests.runtime.hip import MockMachine
from tests.runtime.topology import write_topology

HIP, CUDA, ROCR = (f"{name}_VISIBLE_DEVICES" for name in ("HIP", "CUDA", "ROCR"))
OVERRIDE = "HSA_OVERRIDE_GFX_VERSION"
TOPOLOGY = "sys/class/kfd/kfd/topology"
GPUS = ("gfx1100", "gfx1036", "gfx90a:sramecc+:xnack-")


def plug_in(root, *gpus):
    write_topology(root / TOPOLOGY, gpus)
    return write(root, ["dev/kfd", *(f"dev/dri/renderD{128 + index}" for index in range(len(gpus)))])


def assert_agrees_with_hip(gpus, variables):
    mock = MockMachine(*gpus, variables=variables)
    ours = [
        (each.gpu.node, each.seen_as.id) for each in read_machine(mock.root, variables).gpus if each.seen_as
    ]
    assert ours == [(device.node, device.target) for device in mock.devices()]


@pytest.mark.slow
@pytest.mark.parametrize(
    "variables",
    [
        {},
        *({HIP: value} for value in ("", "2,0", "0, 1", "1,1,0", "1,7,0", "-1", "01", "0,")),
        *({HIP: value} for value in ("GPU-0000000000000002,0", "GPU-0", "gpu-0", "GPU-9")),
        {CUDA: "1"},
        {CUDA: "1", HIP: "2"},
        {CUDA: "1", HIP: ""},
        *({ROCR: value} for value in ("", "2,0", "1,1,0", " 0x2, 00", "0,", "1,x,0", "3")),
        *({ROCR: value} for value in ("gpu-0000000000000002,0", "GPU-0")),
        {ROCR: "2,1", HIP: "1"},
        {ROCR: "1", HIP: "1"},
        *({OVERRIDE: value} for value in ("10.3.0", "9.0.10", "0.0.0", "", "11.0", "11.0.0 ", "11.0.9")),
        {OVERRIDE: "11.0.0", f"{OVERRIDE}_2": "10.3.0", ROCR: "1,0"},
        {f"{OVERRIDE}_1": "11.0.9", HIP: "0"},
        {f"{OVERRIDE}_1": "gfx1100", ROCR: "1"},
        {"HSA_ENABLE_SRAMECC": "0"},
    ],
    ids=str,
)
def test_the_variables_act_as_in_hip(variables):
    assert_agrees_with_hip(GPUS, {"HSA_XNACK": "0"} | variables)


@pytest.mark.slow
def test_xnack_is_turned_on_as_in_hip():
    assert_agrees_with_hip(["gfx90a:sramecc+:xnack-", "gfx942:sramecc-:xnack-"], {"HSA_XNACK": "1"})


def seen(root, **variables):
    return [each.seen_as and each.seen_as.id for each in read_machine(root, variables).gpus]


def test_xnack_stays_open_unless_set_and_linux_refuses_it_beside_rdna(tmp_path):
    plug_in(tmp_path, *GPUS)
    assert seen(tmp_path)[2] == seen(tmp_path, HSA_XNACK="yes")[2] == "gfx90a:sramecc+"
    assert seen(tmp_path, HSA_XNACK="1")[2] == "gfx90a:sramecc+:xnack-"


def test_revision_0_of_gfx1250_is_strict_on_request(tmp_path):
    plug_in(tmp_path, "gfx1250")
    assert seen(tmp_path) == seen(tmp_path, HSA_DISABLE_GFX12_STRICT="1") == ["gfx1250-a0"]
    assert seen(tmp_path, HSA_DISABLE_GFX12_STRICT="0") == ["gfx1250-strict"]


def test_each_gpu_says_what_hides_it_and_what_would_show_it(tmp_path):
    machine = read_machine(plug_in(tmp_path, *GPUS), {ROCR: "2,1", CUDA: "0"})
    assert [
        (each.gpu.node, each.hip_index, str(each.hidden_by), each.is_integrated)
        for each in machine.gpus + machine.hidden_gpus
    ] == [(3, 0, "None", False), (1, None, f"{ROCR}=2,1", False), (2, 1, f"{CUDA}=0", True)]


def test_a_gpu_that_an_override_loses_is_kept_to_name_the_cause(tmp_path):
    (gpu,) = read_machine(plug_in(tmp_path, "gfx1100"), {OVERRIDE: "11.0.9", HIP: "0"}).gpus
    assert (gpu.seen_as, str(gpu.override)) == (None, f"{OVERRIDE}=11.0.9")


@pytest.mark.parametrize("absent", [f"{TOPOLOGY}/nodes/1/properties", "dev/dri/renderD128"])
def test_a_node_that_cannot_be_opened_is_not_counted(tmp_path, absent):
    (plug_in(tmp_path, "gfx1100", "gfx1031") / absent).unlink()
    assert seen(tmp_path, **{f"{OVERRIDE}_1": "10.3.0", HIP: "0"}) == ["gfx1030"]
    assert seen(tmp_path, **{f"{OVERRIDE}_2": "10.3.0"}) == ["gfx1031"]


def test_an_unknown_gpu_matters_only_if_it_is_visible(tmp_path):
    plug_in(tmp_path, "gfx1900", "gfx1100")
    assert seen(tmp_path, **{HIP: "1"}) == ["gfx1100"]
    with pytest.raises(UnsupportedTarget, match="has a gfx1900"):
        seen(tmp_path)


def test_device_files_that_are_absent_or_denied(tmp_path, monkeypatch):
    assert read_machine(tmp_path, {}).absent_files == ()
    machine = read_machine(plug_in(tmp_path, "gfx1100"), {})
    assert (machine.absent_files, machine.denied_files) == ((), ())
    (tmp_path / "dev/dri/renderD128").unlink()
    # The tests may run as root, whom no mode keeps out.
    monkeypatch.setattr(os, "access", lambda path, mode: False)
    machine = read_machine(tmp_path, {})
    assert len(machine.gpus) == 1
    assert machine.absent_files == (str(tmp_path / "dev/dri/renderD128"),)
    assert machine.denied_files == (str(tmp_path / "dev/kfd"),)


def test_wsl_and_glibc_are_those_of_the_root(tmp_path):
    machine = read_machine(tmp_path, {})
    assert (machine.is_wsl, machine.glibc) == (False, None)
    banner = "\0GNU C Library (GNU libc) stable release version 2.41.\n"
    write(tmp_path, {"proc/version": "Linux 6.6-microsoft-standard-WSL2", "lib64/libc.so.6": banner})
    machine = read_machine(tmp_path, {})
    assert (machine.is_wsl, machine.glibc) == (True, (2, 41))


def test_this_machines_glibc_is_what_glibc_says():
    assert "glibc {}.{}".format(*read_machine(THIS_MACHINE, {}).glibc) == os.confstr("CS_GNU_LIBC_VERSION")


def test_on_windows_clinfo_lists_the_gpus(tmp_path, monkeypatch):
    lines = "echo '  Name: gfx1036'; echo '  Name: gfx1010:xnack-'; echo '  Name: gfx1010:xnack-'"
    write(tmp_path, {"clinfo.exe": f"#!/bin/sh\n{lines}"})
    (tmp_path / "clinfo.exe").chmod(0o755)
    monkeypatch.setattr(sys, "platform", "win32")
    variables = {"PATH": str(tmp_path), HIP: "2,1", ROCR: "", OVERRIDE: "11.0.0"}
    assert seen(THIS_MACHINE, **variables) == ["gfx1010:xnack-"] * 2
