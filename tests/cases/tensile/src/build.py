"""Lays out the inputs, from the parts of ../stacks. README.md says what each one is."""

from pathlib import Path

from parts import run, tensile, under, wheel, write

LIBRARY = "libhipblaslt.so.1"
FOLDER = "hipblaslt/library"
MAPPING = "TensileLiteLibrary_lazy_Mapping.dat"


def library(text):
    """A library with this string in its read-only data."""
    Path("t.c").write_text(f'const char name[] = "{text}";\n')
    run(
        "clang",
        "-fPIC",
        "-nostdlib",
        "-shared",
        "-fuse-ld=lld",
        f"-Wl,-soname,{LIBRARY}",
        "t.c",
        "-o",
        "t.out",
    )
    return {LIBRARY: Path("t.out").read_bytes()}


def mapping(part):
    """MessagePack's map from the index 0 to a part."""
    return {MAPPING: bytes([0x81, 0x00, 0xD9, len(part)]) + part.encode()}


pruned = under(FOLDER, tensile("gfx1100"))
whole = pruned | under(FOLDER, mapping("TensileLibrary_Type_SS_gfx1100"))
write("lt_pruned.whl", wheel("lt_pruned", library(MAPPING), pruned))
write("lt_whole.whl", wheel("lt_whole", library(MAPPING), whole))
write("lt_older.whl", wheel("lt_older", library("TensileLibrary_lazy_"), pruned))
