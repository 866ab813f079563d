"""ROCm's own libraries and releases, by name."""

import re
from functools import lru_cache
from typing import NamedTuple


class RocmLibrary(NamedTuple):
    """One of ROCm's shared libraries. `name` is what `library_name` makes of its file's name."""

    name: str
    title: str
    # The project whose build gives it this name, and whose public header has its functions.
    source: str
    # How the names of its C functions start.
    function_starts: tuple[str, ...] = ()
    # It serves the other libraries, and is not read for device code.
    is_support: bool = False


# A list, because a prefix such as "hip" would also take in libraries of other makers.
_TABLE = (
    RocmLibrary("amdhip64", "HIP", "clr/hipamd", ("hip", "__hip")),
    RocmLibrary("hiprtc", "hipRTC", "clr/hipamd", ("hiprtc",)),
    RocmLibrary("hsa-runtime64", "ROCr", "ROCR-Runtime", ("hsa_",)),
    RocmLibrary("rocblas", "rocBLAS", "rocm-libraries/rocblas", ("rocblas_",)),
    RocmLibrary("hipblas", "hipBLAS", "rocm-libraries/hipblas", ("hipblas",)),
    RocmLibrary("hipblaslt", "hipBLASLt", "rocm-libraries/hipblaslt", ("hipblasLt",)),
    RocmLibrary("rocsolver", "rocSOLVER", "rocm-libraries/rocsolver", ("rocsolver_",)),
    RocmLibrary("hipsolver", "hipSOLVER", "rocm-libraries/hipsolver", ("hipsolver",)),
    RocmLibrary("rocsparse", "rocSPARSE", "rocm-libraries/rocsparse", ("rocsparse_",)),
    RocmLibrary("hipsparse", "hipSPARSE", "rocm-libraries/hipsparse", ("hipsparse",)),
    RocmLibrary("hipsparselt", "hipSPARSELt", "rocm-libraries/hipsparselt", ("hipsparseLt",)),
    RocmLibrary("rocfft", "rocFFT", "rocm-libraries/rocfft", ("rocfft_",)),
    RocmLibrary("hipfft", "hipFFT", "rocm-libraries/hipfft", ("hipfft",)),
    RocmLibrary("hipfftw", "hipFFTW", "rocm-libraries/hipfft"),
    RocmLibrary("rocrand", "rocRAND", "rocm-libraries/rocrand", ("rocrand_",)),
    RocmLibrary("hiprand", "hipRAND", "rocm-libraries/hiprand", ("hiprand",)),
    RocmLibrary("miopen", "MIOpen", "rocm-libraries/miopen", ("miopen",)),
    RocmLibrary("hiptensor", "hipTensor", "rocm-libraries/hiptensor", ("hiptensor",)),
    RocmLibrary("rocroller", "rocRoller", "rocm-libraries/rocroller"),
    RocmLibrary("rocalution", "rocALUTION", "rocALUTION"),
    RocmLibrary("migraphx", "MIGraphX", "AMDMIGraphX"),
    RocmLibrary("rccl", "RCCL", "rccl", ("nccl",)),
    RocmLibrary("rocshmem", "rocSHMEM", "rocSHMEM"),
    RocmLibrary("rocdecode", "rocDecode", "rocDecode"),
    RocmLibrary("rocjpeg", "rocJPEG", "rocJPEG"),
    RocmLibrary("rocal", "rocAL", "rocAL"),
    RocmLibrary("rpp", "RPP", "rpp"),
    RocmLibrary("rocprofiler-sdk", "ROCprofiler-SDK", "rocprofiler-sdk"),
    RocmLibrary("rocm-debug-agent", "the debug agent", "rocr_debug_agent"),
    RocmLibrary("amd_comgr", "comgr", "llvm-project/amd/comgr", is_support=True),
    RocmLibrary("hsakmt", "libhsakmt", "ROCR-Runtime/libhsakmt", is_support=True),
    RocmLibrary("rocprofiler-register", "rocprofiler-register", "rocprofiler-register", is_support=True),
    RocmLibrary("roctracer64", "ROCTracer", "roctracer", is_support=True),
    RocmLibrary("roctx64", "ROCTX", "roctracer", is_support=True),
    RocmLibrary("rocm_smi64", "ROCm SMI", "rocm_smi_lib", is_support=True),
    RocmLibrary("amd_smi", "AMD SMI", "amdsmi", is_support=True),
    RocmLibrary("rocm-core", "rocm-core", "rocm-core", is_support=True),
)
BY_NAME = {library.name: library for library in _TABLE}
# Those that may hold or open device code.
LIBRARIES = frozenset(library.name for library in _TABLE if not library.is_support)
HIP_RUNTIME, HSA_RUNTIME = "amdhip64", "hsa-runtime64"
COMPILE_FUNCTION = "hiprtcCompileProgram"
_BY_FUNCTION_START = {start: library for library in _TABLE for start in library.function_starts}
FUNCTION_STARTS = tuple(_BY_FUNCTION_START)

# auditwheel adds a hash to a name. Windows adds a version, as in amdhip64_7.dll and hiprtc0700.dll.
_LIBRARY_FILE = re.compile(
    r"(?:lib)?(?P<name>.+?)(?:-[0-9a-f]{8})*"
    r"(?:\.so(?:\.(?P<so>[0-9]+)(?:\.[0-9]+)*)?|(?:_(?P<dll>[0-9])|0(?P<dated>[0-9])[0-9]{2})?\.dll)"
)
_LONGEST_FILE_NAME = 255
# Parts that a library opens or links under a longer name.
_PART = re.compile(r"(miopen)ck.*|(migraphx)_.*|(rocfft)-device.*|(rocalution)_hip")


class Release(NamedTuple):
    major: int
    minor: int

    def __str__(self) -> str:
        return f"{self.major}.{self.minor}"


def parse_release(text: str) -> Release | None:
    """From `6.4`, `6.4.1-83`, `rocm6.4` or `7`."""
    found = re.fullmatch(r"(?i)(?:rocm[ -]?|v)?([0-9]{1,2})(?:\.([0-9]{1,2})(?:[.+-]\S*)?)?", text.strip())
    return Release(int(found[1]), int(found[2] or 0)) if found else None


@lru_cache(maxsize=4096)
def _library_file(file_name: str) -> re.Match[str] | None:
    return _LIBRARY_FILE.fullmatch(file_name.lower()) if len(file_name) <= _LONGEST_FILE_NAME else None


def library_name(file_name: str) -> str | None:
    """`rocblas` for librocblas.so.4 or rocblas.dll. None for a file that is no shared library."""
    if not (found := _library_file(file_name)):
        return None
    part = _PART.fullmatch(found["name"])
    return part[part.lastindex or 0] if part else found["name"]


def is_library_part(file_name: str) -> bool:
    found = _library_file(file_name)
    return bool(found and _PART.fullmatch(found["name"]))


def major_version(file_name: str) -> int | None:
    """4 for librocblas.so.4.2, and 7 for amdhip64_7.dll."""
    found = _library_file(file_name)
    digits = found and (found["so"] or found["dll"] or found["dated"])
    return int(digits) if digits else None


def rocm_library(file_name: str) -> RocmLibrary | None:
    return BY_NAME.get(library_name(file_name) or "")


def library_of_function(function: str) -> RocmLibrary | None:
    """The longest start decides, so that hipblasLtMatmul is neither hipBLAS's nor HIP's."""
    start = max((start for start in FUNCTION_STARTS if function.startswith(start)), key=len, default=None)
    if start is None:
        return None
    # hipMalloc is HIP's, and hipquant_init is another maker's.
    is_whole_word = start.endswith("_") or function[len(start) :][:1].isupper()
    return _BY_FUNCTION_START[start] if is_whole_word else None
