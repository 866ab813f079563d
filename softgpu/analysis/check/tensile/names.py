"""What the files in a Tensile folder are called, as TensileCreateLibrary writes them."""

import re
from collections.abc import Collection

from softgpu.analysis.check.gpu_names import gpu_name
from softgpu.core.errors import Location
from softgpu.model.tree_path import file_name

PART_PREFIX = "TensileLibrary_"
LAZY_PREFIX = "TensileLibrary_lazy_"
HELPERS_PREFIX = "Kernels.so-000-"
CATALOGUE_SUFFIXES = (".dat", ".dat.zlib", ".yaml")

_CODE = re.compile(r"(?:TensileLibrary|Kernels\.so-000-).*\.(?:co|hsaco)")
_CODE_ENDING = re.compile(r"(?:-xnack[-+])?\.(?:co|hsaco)$")
_CATALOGUE = re.compile(r"TensileLibrary(?:_[-+\w]+)?\.(?:dat|yaml)(?:\.zlib)?")
_MAPPING = re.compile(r"TensileLiteLibrary_lazy_(?:[-+\w]+_)?Mapping\.dat(?:\.zlib)?")
# No file system has longer names.
_LONGEST_NAME = 255


def processor_of_code(name: str) -> str | None:
    """The processor that a Tensile code object is named for. None for any other file."""
    gpu = gpu_name(name) if _CODE.fullmatch(name) else None
    return gpu.processor if gpu else None


def stem_of_code(name: str) -> str:
    """The name of the part that a code object belongs to."""
    return _CODE_ENDING.sub("", name)


def is_mapping(name: str) -> bool:
    return len(name) <= _LONGEST_NAME and bool(_MAPPING.fullmatch(name))


def is_catalogue(name: str) -> bool:
    """A main catalogue, a part, or the mapping from the index of an algorithm to its part."""
    return (len(name) <= _LONGEST_NAME and bool(_CATALOGUE.fullmatch(name))) or is_mapping(name)


def main_stems(processor: str) -> tuple[str, ...]:
    """The main catalogues without their suffix, in the order in which they are tried."""
    return LAZY_PREFIX + processor, PART_PREFIX + processor, "TensileLibrary"


def mapping_names(processor: str) -> tuple[str, ...]:
    """hipBLASLt 7.1 and 7.2 open the first. Later source has one for each GPU, and may compress it."""
    names = "TensileLiteLibrary_lazy_Mapping.dat", f"TensileLiteLibrary_lazy_{processor}_Mapping.dat"
    return (*names, *(f"{name}.zlib" for name in names))


def is_code_for_others(processors: Collection[str], location: Location) -> bool:
    """Whether a file is Tensile code that no library opens on any of these processors."""
    processor = processor_of_code(file_name(location))
    return processor is not None and processor not in processors
