"""What people paste. Each text is an imitation, in the shape that the program prints in public reports."""

from io import BytesIO

import pytest

from softgpu.core.errors import LimitExceeded, UnsupportedTarget
from softgpu.reading.device_logs import merged_logs, read_log
from softgpu.target.pci import PROCESSOR_OF_DEVICE
from softgpu.target.processors import PROCESSORS
from tests.support import ROOT

CASES = ROOT / "tests/cases/devices"
OLLAMA = "time=2026-01-02T03:04:05Z level=INFO source=types.go:1 "
AMD_ATI = "Advanced Micro Devices, Inc. [AMD/ATI]"

SHAPES = {
    "comfyui": (
        "pytorch version: 2.9.0+rocm6.4\nAMD arch: gfx1032\nDevice: cuda:0 AMD Radeon RX 6600 : native",
        "gfx1032",
    ),
    "comfyui_older": ("Device: cuda:0 AMD Radeon RX 6700 XT : native", "gfx1031"),
    "comfyui_report": ("- **Name:** cuda:0 AMD Radeon RX 9070 : hipMallocAsync", "gfx1201"),
    "ollama_refuses": (
        OLLAMA + 'msg="amdgpu is not supported (supported types:[gfx1030 gfx1100])" gpu_type=gfx1103 gpu=0',
        "gfx1103",
    ),
    "ollama_refuses_older": (
        OLLAMA + 'msg="amdgpu is not supported" gpu=0 gpu_type=gfx90c supported_types="[gfx900 gfx906]"',
        "gfx90c",
    ),
    "ollama_drops": (
        OLLAMA
        + 'msg="dropping ROCm device" device=ROCm1 gfx_target=gfx1036 supported="[gfx1030]"\n'
        + OLLAMA
        + 'msg="inference compute" library=ROCm compute=gfx1101 name=ROCm0 description="AMD Radeon Graphics"',
        "gfx1036 gfx1101",
    ),
    "ollama_vulkan": ('library=Vulkan compute=0.0 description="AMD Radeon 780M (RADV PHOENIX)"', "gfx1103"),
    "llama_cpp": (
        "ggml_cuda_init: found 2 ROCm devices:\n"
        "  Device 0: AMD Instinct MI210, gfx90a:sramecc+:xnack- (0x90a), VMM: no, Wave Size: 64\n"
        "  Device 1: AMD Radeon(TM) Graphics, gfx1036 (0x1036), VMM: no, Wave Size: 32",
        "gfx90a:sramecc+:xnack- gfx1036",
    ),
    "llama_cpp_no_name": ("  Device 0: , gfx1151 (0x1151), VMM: no", "gfx1151"),
    "llama_cpp_older": ("  Device 0: Radeon RX 7900 XT, compute capability 11.0, VMM: no", "gfx1100"),
    "llama_cpp_list": ("Available devices:\n  ROCm0: Radeon 8060S Graphics (9 MiB, 8 MiB free)", "gfx1151"),
    "collect_env": (
        "GPU models and configuration: AMD Radeon(TM) Graphics (gfx1150)\n"
        "Model name: AMD Ryzen 9 7950X 16-Core Processor\nPYTORCH_ROCM_ARCH=gfx90a;gfx942",
        "gfx1150",
    ),
    "collect_env_no_name": ("GPU models and configuration:  (gfx90a:xnack-)", "gfx90a:xnack-"),
    "collect_env_older": (
        "GPU models and configuration: AMD Instinct MI250X/MI250NoGCNArchNameOnOldPyTorch",
        "gfx90a",
    ),
    "torch_properties": (
        "['gfx900', 'gfx906']\n_CudaDeviceProperties(name='', major=9, minor=4, gcnArchName='gfx942:xnack-')",
        "gfx942:xnack-",
    ),
    "torch_properties_older": ("_CudaDeviceProperties(name='AMD Radeon RX 6800', major=10)", "gfx1030"),
    "rocm_smi_product": (
        "GPU[0]\t\t: Card Series: \t\tN/A\nGPU[0]\t\t: GFX Version: \t\tgfx1200\n",
        "gfx1200",
    ),
    "rocm_smi_json": ('{"card0": {"Card Series": "N/A", "GFX Version": "gfx950"}}', "gfx950"),
    "rocm_smi_decimal": ("GFX Version: \t\tgfx9010\nGFX Version: \t\tgfx11001", "gfx90a gfx1101"),
    "rocm_smi_hardware": (
        "GPU  NODE  DID     GUID   GFX VER\n0    2     0x738c  111  gfx9008  N/A",
        "gfx908",
    ),
    "rocm_smi_table": ("0       1     0x744c,   12345  41.0°C  9.0W  N/A, N/A, 0  0Mhz", "gfx1100"),
    "rocm_smi_older": ("GPU[0]\t\t: Card series: \t\tNavi 22 [Radeon RX 6700/6700 XT / 6800M]\n", "gfx1031"),
    "amd_smi_static": (
        "GPU: 0\n  ASIC:\n    MARKET_NAME: AMD Radeon Graphics\n    TARGET_GRAPHICS_VERSION: gfx1151",
        "gfx1151",
    ),
    "amd_smi_json": ('[{"gpu": 0, "asic": {"target_graphics_version": "gfx942"}}]', "gfx942"),
    "amd_smi_table": (
        "| 0000:11:00.0 AMD Instinct MI300X VF | 0 %  40 °C |\n"
        "| 0000:12:00.0 ...deon 8060S Graphics | N/A |\n"
        "| 0000:13:00.0                 0x7550 | N/A |",
        "gfx942 gfx1151 gfx1201",
    ),
    "amdgpu_arch": ("gfx1100\ngfx1036\n", "gfx1100 gfx1036"),
    "amdgpu_arch_with_prompt": ("me@pc:~$ /opt/rocm/llvm/bin/amdgpu-arch\ngfx1201\nme@pc:~$", "gfx1201"),
    "enumerator": ("```\ngfx000\ngfx1010\n```", "gfx1010"),
    "enumerator_names": (
        "$ rocm_agent_enumerator -name\ngfx942:sramecc+:xnack-\ngfx9-4-generic:sramecc+:xnack-\n",
        "gfx942:sramecc+:xnack-",
    ),
    "lspci": (
        f"01:00.0 PCI bridge: {AMD_ATI} Navi 10 XL Upstream Port of PCI Express Switch (rev 10)\n"
        f"03:00.0 VGA compatible controller: {AMD_ATI} Navi 32 [Radeon RX 7700 XT / 7800 XT] (rev c8)\n"
        f"03:00.1 Audio device: {AMD_ATI} Navi 31 HDMI/DP Audio\n"
        f"0e:00.0 VGA compatible controller: {AMD_ATI} Raphael (rev c1)\n"
        "0f:00.0 VGA compatible controller: NVIDIA Corporation Device 7550 (rev a1)",
        "gfx1101 gfx1036",
    ),
    "lspci_numbers": (f"c1:00.0 VGA compatible controller [0300]: {AMD_ATI} Phoenix1 [1002:15bf]", "gfx1103"),
    "lspci_chip_with_a_number": (
        f"c1:00.0 VGA compatible controller: {AMD_ATI} Phoenix1 (rev c4)",
        "gfx1103",
    ),
    "lspci_unknown_models": (f"{AMD_ATI} Ellesmere [Radeon RX 470/480/570/570X/580] (rev e7)", "gfx803"),
    "lspci_grade": (f"Display controller: {AMD_ATI} Navi 23 WKS-XL [Radeon PRO W6600]", "gfx1032"),
    "lspci_unnamed": (f"c6:00.0 Display controller: {AMD_ATI} Device 150e (rev c1)", "gfx1150"),
    "lspci_one_chip_name_for_two": (f"accelerators: {AMD_ATI} Aqua Vanjaram [Instinct MI355X]", "gfx950"),
    "hipblaslt": (
        'rocblaslt error: Cannot read "C:\\Program Files\\x\\TensileLibrary_lazy_gfx1201.dat": No such file',
        "gfx1201",
    ),
    "rocblas_lists_what_it_has": (
        "rocBLAS error: Cannot read /x/TensileLibrary.dat: Illegal seek for GPU arch : gfx1103 List of "
        'available TensileLibrary Files : "/x/TensileLibrary_lazy_gfx1100.dat"',
        "gfx1103",
    ),
    "kpack": ("Could not load kpack object for ISA amdgcn-amd-amdhsa--gfx1036, err: 5", "gfx1036"),
    "hip_wrapped": ("Rebuild the application with\r\noption --offload-arch=gfx1201", "gfx1201"),
    "hip_with_and_without_features": (
        "for device: amdgcn-amd-amdhsa--gfx90a:xnack- code objects found for: gfx90a,",
        "gfx90a:xnack-",
    ),
    "hipinfo": ("Name: AMD Radeon RX 7600\ngcnArchName: gfx1102", "gfx1102"),
    "clinfo": ("  Board name: AMD Radeon RX 5700\n  Name:\t\t gfx1010:xnack-", "gfx1010:xnack-"),
    "rocminfo_quoted": (
        "> Name: gfx1100\n>  Name: amdgcn-amd-amdhsa--gfx1100\n> Name: gfx90c",
        "gfx1100 gfx90c",
    ),
    "rocminfo_coloured": ("Name: \x1b[01;31m\x1b[Kgfx\x1b[m\x1b[K90a", "gfx90a"),
    "rocminfo_revision": (
        "Name: gfx1250\nASIC Revision: 0(0x0)\nName: amdgcn-amd-amdhsa--gfx1250:xnack-",
        "gfx1250-a0",
    ),
    "rocminfo_next_agent": ("Name: gfx1250\nAgent 3\nName: CPU\nASIC Revision: 0(0x0)", "gfx1250"),
    "an_id_outweighs_a_name": ("AMD arch: gfx1030\nDevice: cuda:0 AMD Radeon RX 6700 XT : native", "gfx1030"),
}


def log_of(text, encoding="utf-8"):
    return read_log(BytesIO(text.encode(encoding)))


def ids(log):
    return " ".join(gpu.target.id for gpu in log.gpus)


@pytest.mark.parametrize("shape", SHAPES)
def test_a_shape_gives_its_gpus_however_it_was_saved(shape):
    text, expected = SHAPES[shape]
    assert ids(log_of(text)) == expected
    assert ids(log_of(text.replace("\n", "\r\n"), "utf-16")) == expected


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("rocminfo.txt", "gfx942:sramecc+:xnack- gfx1103"),
        ("hip_list.log", "gfx1032"),
        ("hip_bundle.log", "gfx90a:sramecc+:xnack-"),
        ("hip_compatible.log", "gfx1152"),
        ("hip_rebuild.log", "gfx1201"),
    ],
)
def test_the_runtimes_own_output(name, expected):
    assert ids(log_of((CASES / name).read_text())) == expected


@pytest.mark.parametrize(
    "text",
    [
        "Supported GPUs:\ngfx900\ngfx906\ngfx1100\n",
        "['gfx900', 'gfx906', 'gfx1100']",
        "gfx900 gfx906",
        "clang --offload-arch=gfx90a \\\ngfx942\n",
        "-- GPU_TARGETS: gfx90a;gfx942\nPYTORCH_ROCM_ARCH=gfx1100",
        'msg="rocm supported GPUs" types="[gfx1030 gfx1100]"',
        "Radeon RX 7900 XTX (gfx1100)\nRadeon RX 9070 (gfx1201)",
        "/opt/rocm/lib/rocblas/library/TensileLibrary_lazy_gfx1100.dat",
        "hipv4-amdgcn-amd-amdhsa--gfx1030 - [Code object targetID is amdgcn-amd-amdhsa--gfx1030]",
        "GPU models and configuration: GPU 0: NVIDIA GeForce RTX 4090\nModel name: AMD Ryzen 7 7840U",
        "Device: cuda:0 AMD Radeon Graphics : native",
        f"{AMD_ATI} Thames [Radeon HD 7500M/7600M Series]",
    ],
)
def test_what_is_no_device_gives_no_gpu(text):
    assert log_of(text).gpus == ()


def test_a_processor_that_is_unknown_is_not_passed_over():
    with pytest.raises(UnsupportedTarget, match="gfx199a"):
        log_of("AMD arch: gfx199a")


def test_a_gpu_keeps_its_name_and_its_numbers():
    log = log_of(
        "Device 0: AMD Radeon Graphics, gfx1036\nDevice 1: Card, gfx1100\nDevice 2: Card, gfx1100\n" * 2
    )
    assert [gpu.name for gpu in log.gpus] == ["AMD Radeon Graphics", "Card"]
    assert log.hip_indices == {"gfx1036": (0,), "gfx1100": (1, 2)}
    assert log_of((CASES / "rocminfo.txt").read_text()).hip_indices == {"gfx942": (0,), "gfx1103": (1,)}
    assert log_of("gpu_type=gfx1036\ngpu_type=gfx1100").hip_indices == {}


def test_several_logs_add_up():
    first = log_of("WSL environment detected.\nName: gfx90a\nName: amdgcn-amd-amdhsa--gfx90a:xnack-")
    second = log_of("rocBLAS error: Cannot read x for GPU arch : gfx90a\nAMD arch: gfx1100")
    third = log_of("MIOpen(HIP): Error [Do]\nMemory access fault by GPU node-1")
    assert (first.blamed_libraries, first.has_memory_fault, second.is_wsl) == (set(), False, False)
    merged = merged_logs([first, second, third])
    assert ids(merged) == "gfx90a:xnack- gfx1100"
    assert (merged.blamed_libraries, merged.has_memory_fault) == ({"rocblas", "miopen"}, True)
    assert merged.is_wsl


@pytest.mark.parametrize(
    ("line", "times"), [(" " * 1024, 65_537), ("AMD arch: gfx900\n", 100_001)], ids=["long", "busy"]
)
def test_a_log_past_the_limits_is_refused(line, times):
    with pytest.raises(LimitExceeded, match="keep the lines around the first error"):
        log_of(line * times)


def test_every_pci_device_has_a_known_processor():
    assert set(PROCESSOR_OF_DEVICE.values()) <= set(PROCESSORS)


def test_a_log_tells_of_an_absent_library_and_a_denied_device():
    absent = b"ImportError: libamdhip64.so.6: cannot open shared object file: No such file or directory"
    denied = b"Unable to open /dev/kfd read-write: Permission denied"
    log = merged_logs([read_log(BytesIO(text)) for text in (absent, denied)])
    assert (log.absent_libraries, log.is_device_denied) == ({"libamdhip64.so.6"}, True)
