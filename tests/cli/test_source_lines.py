"""`symbols --address` against llvm-symbolizer, and on DWARF that is damaged or hostile."""

import json
import struct

import pytest

import softgpu
from softgpu.reading import source_lines
from tests import build, oracle
from tests.support import ROOT, run

LIBRARY = ROOT / "tests/cases/kernels/libtune.so"
FILES = {
    "include/deep.h": """
__attribute__((device)) inline float leaf(volatile float *p, int i) { return p[i] * p[i + 1]; }
struct Box {
  volatile float *p;
  __attribute__((device)) float sum(int n);
};
__attribute__((device)) inline float Box::sum(int n) {
  float total = 0;
  for (int i = 0; i < n; i++) total += leaf(p, i);
  return total;
}
""",
    "k.hip": """
#include "include/deep.h"
namespace NAME {
__attribute__((device, noinline)) float callee(volatile float *p) { return leaf(p, 3); }
template <int N> __attribute__((global)) void kernel(float *p, int n) {
  auto twice = [&](int i) { return Box{p}.sum(i) + leaf(p, N); };
  if (n > 3) p[0] = twice(n);
  else p[1] = callee(p);
}
template __attribute__((global)) void kernel<2>(float *, int);
}
""",
}


def llvm_frames(path, addresses):
    text = oracle.run("llvm-symbolizer", f"--obj={path}", "--output-style=JSON", *map(hex, addresses))
    return [
        [(frame["FunctionName"], frame["FileName"], frame["Line"]) for frame in answer["Symbol"]]
        for answer in json.loads(text)
    ]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("options", "linker_options"),
    [
        ("-g -O2", ""),
        ("-gdwarf-4 -O2", ""),
        ("-gline-tables-only -O3", ""),
        ("-g -O0", ""),
        ("-g -O2 -ffunction-sections -fdebug-compilation-dir=.", "--compress-debug-sections=zlib"),
    ],
)
def test_every_instruction_has_the_frames_that_llvm_gives(save, tmp_path, options, linker_options):
    for name, text in FILES.items():
        save(text.encode(), name)
    compiler = (
        "-x hip -nogpulib -nogpuinc --offload-arch=gfx942 --offload-device-only --no-gpu-bundle-output -S"
    )
    for unit in ("first", "second"):
        words = [*compiler.split(), *options.split(), f"-DNAME={unit}", f"-cuid={unit}", "-emit-llvm"]
        oracle.run("clang", *words, "k.hip", "-o", f"{unit}.ll", cwd=tmp_path)
        level = "-O0" if "-O0" in options else "-O2"
        oracle.run(
            "llc", level, "-mcpu=gfx942", "-filetype=obj", f"{unit}.ll", "-o", f"{unit}.o", cwd=tmp_path
        )
    oracle.run(
        "ld.lld", "-shared", *linker_options.split(), "first.o", "second.o", "-o", "k.co", cwd=tmp_path
    )
    path = tmp_path / "k.co"
    functions = softgpu.symbols(path, kind="kernel,function").symbols
    addresses = [address for row in functions for address in range(row.address, row.address + row.size, 4)]
    addresses = addresses[:: len(addresses) // 1000 + 1]
    ours = [list(row.source) for row in softgpu.symbols(path, address=addresses).symbols]
    assert ours == llvm_frames(path, addresses)
    assert max(map(len, ours)) == (1 if "-O0" in options else 4)


def test_a_compressed_bundle_gives_lines_too():
    (kernel,) = softgpu.symbols(LIBRARY, name="tile<8192", kind="kernel").symbols
    lines = (LIBRARY.parent / "src/tune.hip").read_text().splitlines()
    (row,) = run("symbols", LIBRARY, "--address", kernel.address + 0x18, "--format", "json").json["symbols"]
    inner, outer = row["source"]
    assert (inner["function"], inner["file"]) == ("app::load(float const*, int)", "./tune.hip")
    assert ("float load(" in lines[inner["line"] - 1], "void tile(" in lines[outer["line"] - 1]) == (
        True,
        True,
    )


def test_without_dwarf_there_is_a_hint_and_no_failure():
    result = run("symbols", "v6_gfx1201.hsaco", "--address", "0x1610", "--format", "json")
    assert (result.status, result.json["symbols"][0]["source"], "-g" in result.err) == (0, [], True)


def with_dwarf(**bodies):
    """A function at 0x1000, and these debug sections."""
    symbols = bytes(24) + build.symbol(1, build.FUNCTION, 1, 0x1000, 64)
    sections = [
        build.Section(".text", build.PROGBITS, bytes(64), 0x1000),
        build.Section(".symtab", build.SYMTAB, symbols, link=3, entry_size=24),
        build.Section(".strtab", build.STRTAB, b"\0f\0"),
    ]
    return build.elf(sections + [build.Section(f".debug_{n}", build.PROGBITS, b) for n, b in bodies.items()])


def with_length(body):
    return struct.pack("<I", len(body)) + body


# A unit that covers the function, and has its line table at offset 0.
ABBREVIATIONS = bytes([1, 0x11, 0, 0x11, 0x01, 0x12, 0x06, 0x10, 0x17, 0, 0, 0])
UNIT = with_length(struct.pack("<HBBIBQII", 5, 1, 8, 0, 1, 0x1000, 64, 0))
# Folders that have no fields take no bytes, so their count is bounded by nothing.
ENDLESS_FOLDERS = with_length(
    struct.pack("<HBBI6B", 5, 8, 0, 0, 1, 1, 1, 0, 1, 1) + b"\0" + b"\xff" * 8 + b"\x7f"
)


def test_damaged_dwarf_is_an_error_that_spares_the_symbol(save):
    path = save(with_dwarf(info=UNIT, abbrev=ABBREVIATIONS, line=b"\xff"))
    result = run("symbols", path, "--address", "0x1004", "--format", "json")
    assert (result.status, result.codes, result.json["symbols"][0]["name"]) == (3, ["Malformed"], "f")


@pytest.mark.slow
def test_dwarf_without_end_is_stopped_once(save, monkeypatch):
    monkeypatch.setattr(source_lines, "_SPARE_SECONDS", 1.0)
    path = save(with_dwarf(info=UNIT, abbrev=ABBREVIATIONS, line=ENDLESS_FOLDERS))
    first, second = softgpu.symbols(path, save(path.read_bytes()), address=0x1004).errors
    assert (first.code, "earlier object" in second.message) == ("LimitExceeded", True)
