"""The shapes in which programs print a GPU or an error. docs/devices.md lists the programs.

Every shape starts with words that are printed for a device alone, so that a list of the GPUs that some code
was built for never matches. Starting with fixed words also keeps the search of a long log quick.
"""

import re

# A whole word, so that generic families, which are listed beside a device, do not match.
_ID = r"(?P<id>gfx[0-9]{2,4}[0-9a-f](?:-strict)?(?::(?:sramecc|xnack)[+-]){0,2})(?![\w-])"
_PIECES = {
    # PowerShell wraps long lines, so any gap may hold a line break.
    " ": r"\s{1,200}+",
    "<id>": _ID,
    "<isa>": "amdgcn-amd-amdhsa--",
    # A name holds no long gap, and no gap gives back what it took. Otherwise a run of spaces takes minutes.
    "<name>": r"(?P<name>(?:[!-~]| (?!  )){0,120}?)",
    "<pci>": r"(?P<pci>[0-9a-f]{4})\b",
    # What stands between a key and its value in plain text, in JSON and in a Python repr.
    "<is>": r"""\\?["']?\s{0,200}+[:=]\s{0,200}+\\?["']?""",
    "<blank>": r"[ \t]{0,200}+",
    "<end>": r"[ \t]{0,200}+(?:[\r\n]|\Z)",
}


def _shapes(*patterns: str) -> tuple[re.Pattern[str], ...]:
    pieces = re.compile("|".join(_PIECES))
    return tuple(re.compile(pieces.sub(lambda piece: _PIECES[piece[0]], pattern)) for pattern in patterns)


# Lines that state a device's target ID. `name` is its product, and `index` its number in HIP.
ID_SHAPES = _shapes(
    # rocminfo, where only the lines of the ISAs were kept
    r"Name: <isa><id>",
    # HIP's hip_fatbin.cpp and hip_code_object.cpp, and its kpack loader
    r"for (?:ISA:?|device:) (?:<isa>)?<id>",
    r"code objects found for: (?:<isa>)?<id>",
    r"<isa><id> - \[(?:Not )?Found\]",
    r"with option --offload-arch=<id>",
    # rocBLAS's tensile_host.cpp
    r"for GPU arch\s{0,200}+: <id>",
    # hipBLASLt's. The first file after these words is the one it wants; those it has may be listed later.
    r"C(?:annot read|ould not load) (?:(?!TensileLibrary).){0,260}TensileLibrary_(?:lazy_)?<id>\.",
    # PyTorch's device properties and collect_env, and hipInfo
    r"DeviceProperties\(name='<name>', major=\d+, minor=\d+, gcnArchName='<id>",
    r"gcnArchName<is><id>",
    r"GPU models and configuration: <name>\s?\(<id>\)",
    # ComfyUI
    r"AMD arch: <id>",
    # Ollama
    r"compute=\"?<id>(?: name=\S{1,40} description=\"<name>\")?",
    r"gpu_type=\"?<id>",
    r"gfx_target=\"?<id>",
    # llama.cpp and whatever else uses ggml
    r"Device (?P<index>\d{1,3}): <name>, <id>",
    # rocm-smi --showproductname and --showhw
    r"GFX Version<is><id>",
    r"0x[0-9a-f]{4} \w{1,6} <id>",
    # amd-smi static, as text and as JSON
    r"TARGET_GRAPHICS_VERSION<is><id>",
    r"target_graphics_version<is><id>",
)

# Lines that give only a product's name or a PCI device ID. They count where a text states no target ID.
HARDWARE_SHAPES = _shapes(
    # lspci, with and without -nn
    r"\[AMD/ATI\] <name>(?: \[1002:\w{4}\])?(?: \(rev \w\w\).{0,60})?<end>",
    r"\[AMD/ATI\] Device <pci>",
    r"1002:<pci>",
    # rocm-smi's table, and --showproductname
    r"0x<pci>, \d{1,6}\b",
    r"Card [Mm]odel<is>0x<pci>",
    r"Card [Ss]eries:<blank><name><end>",
    # amd-smi's table, and amd-smi static
    r":[0-9a-f]{2}\.[0-7] (?:0x<pci>|(?:\.\.\.[a-z]*)?<name>) \|",
    r"DEVICE_ID<is>0x<pci>",
    r"MARKET_NAME:<blank><name><end>",
    # ComfyUI's log, and its error report
    r"cuda:\d{1,3} <name> (?::|\[ZLUDA\])",
    # Older PyTorch and llama.cpp
    r"GPU models and configuration: <name>(?:NoGCNArchName|<end>)",
    r"DeviceProperties\(name='<name>'",
    r"Device \d{1,3}: <name>, compute capability",
    # llama.cpp's list of devices, and Ollama's
    r"ROCm\d{1,3}: <name> \(\d+ MiB",
    r"description=\"<name>\"",
)

# rocminfo and clinfo describe each agent in a block of lines.
AGENT, NEXT_AGENT, AGENT_PRODUCT, AGENT_REVISION, AGENT_ISA = _shapes(
    r"Name: <id>",
    r"Agent \d",
    r"Marketing Name:<blank><name><end>",
    r"ASIC Revision: (?P<revision>\d{1,3})",
    r"Name: <isa><id>",
)

# amdgpu-arch and its like print bare IDs. Any list looks the same, so these count only after the command
# or at the very start of a text.
BARE_IDS, BARE_ID = _shapes(r"(?:[\s`]{0,200}+gfx[\w:+-]{3,40}<end>){1,1000}", "<id>")
ENUMERATORS = _shapes(
    r"amdgpu-arch.{0,60}\n",
    r"offload-arch(?<!-offload-arch).{0,60}\n",
    r"rocm_agent_enumerator.{0,60}\n",
)

# The words with which each library reports an error, which show that it was loaded.
LIBRARY_ERRORS = {
    "rocblas": ("rocBLAS error",),
    "hipblaslt": ("rocblaslt error",),
    "miopen": ("MIOpen(HIP): Error", "MIOpen Error", "miopenStatusUnknownError"),
}
MEMORY_FAULTS = ("Memory access fault",)
# What rocminfo prints there, and the end of its kernel's version.
WSL_SIGNS = ("WSL environment detected", "microsoft-standard-WSL")
# glibc's loader, at a program's start and in dlopen.
ABSENT_LIBRARY = re.compile(
    r"(?<![\w.+-])(?P<file>lib[\w.+-]{1,100}): cannot open shared object file: No such file"
)
# rocminfo's CheckInitialState.
DENIED_DEVICE = "Unable to open /dev/kfd read-write: Permission denied"
