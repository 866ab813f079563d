"""How each language's example is built and run. Nothing is optimised: compiling is the slow part."""

import shutil
from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from tests.languages import expected
from tests.specs.node import ROOT

EXAMPLES = ROOT / "docs/examples"
HERE = ROOT / "tests/languages"


class Recipe(NamedTuple):
    """Commands that run in the language's build folder, which has the generated code in `parsers`."""

    build: list[list]
    example: list
    open_all: list | None = None
    # From a file and the tool's images of it: the lines to print, or None if the example must refuse it.
    expect: Callable = expected.whole_set_lines


def cpp_stl(folder, runtime):
    # One translation unit, because the standard headers take most of the time.
    sources = [*sorted(folder.glob("parsers/*.cpp")), runtime / "kaitai/kaitaistream.cpp"]
    (folder / "all.cpp").write_text("".join(f'#include "{source}"\n' for source in sources))
    options = ["-std=c++17", "-DKS_ZLIB", "-DKS_STR_ENCODING_ICONV", "-Iparsers", f"-I{runtime}"]
    compile_all = ["g++", *options, "all.cpp", EXAMPLES / "list_kernels.cpp", "-lz", "-lzstd"]
    expect = partial(expected.whole_set_lines, expands_zstd=True)
    return Recipe(build=[[*compile_all, "-o", "example"]], example=[folder / "example"], expect=expect)


def java(folder, runtime):
    sources = [*folder.glob("parsers/**/*.java"), EXAMPLES / "list_kernels.java"]
    compile_all = ["javac", "-nowarn", "-d", "classes", "-sourcepath", runtime / "src/main/java", *sources]
    return Recipe(build=[compile_all], example=["java", "-cp", "classes", "ListKernels"])


def csharp(folder, runtime):
    sources = [*folder.glob("parsers/*.cs"), *runtime.glob("*.cs")]
    builds = [
        ["mcs", "-warn:0", "-target:library", "-out:parsers.dll", *sources],
        ["mcs", "-reference:parsers.dll", "-out:example.exe", EXAMPLES / "list_kernels.cs"],
        ["mcs", "-reference:parsers.dll", "-out:open_all.exe", HERE / "open_all.cs"],
    ]
    return Recipe(build=builds, example=["mono", "example.exe"], open_all=["mono", "open_all.exe"])


def ruby(folder, runtime):
    return Recipe(build=[], example=["ruby", "-Iparsers", f"-I{runtime}/lib", EXAMPLES / "list_kernels.rb"])


def php(folder, runtime):
    options = ["-d", f"include_path=parsers:{runtime}/lib", "-d", "memory_limit=-1"]
    return Recipe(build=[], example=["php", *options, EXAMPLES / "list_kernels.php"])


def lua(folder, runtime):
    command = ["lua", "-e", f"package.path = [[parsers/?.lua;{runtime}/?.lua]]"]
    return Recipe(
        build=[],
        example=[*command, EXAMPLES / "list_kernels.lua"],
        open_all=[*command, HERE / "open_all.lua"],
    )


def go(folder, runtime):
    shutil.copytree(folder / "parsers", folder / "gpuspecs", dirs_exist_ok=True)
    shutil.copy(EXAMPLES / "list_kernels.go", folder)
    module = "github.com/kaitai-io/kaitai_struct_go_runtime"
    (folder / "go.mod").write_text(
        f"module example\ngo 1.23.0\nrequire github.com/klauspost/compress v1.15.12\n"
        f'require {module} v0.0.0\nreplace {module} => "{runtime}"\n'
    )
    build = ["go", "build", "-mod=mod", "-buildvcs=false", "-o", "example", "."]
    return Recipe(build=[build], example=[folder / "example"], expect=expected.loader_lines)


def rust(folder, runtime):
    shutil.copy(EXAMPLES / "list_kernels.rs", folder / "parsers")
    (folder / "Cargo.toml").write_text(
        '[package]\nname = "example"\nversion = "0.0.0"\nedition = "2021"\n'
        '[[bin]]\nname = "example"\npath = "parsers/list_kernels.rs"\n'
        f"[dependencies]\nkaitai = {{ path = '{runtime}' }}\n"
        'flate2 = "1"\nzstd = "0.12"\n'
        'object = { version = "0.30", default-features = false, features = ["read_core", "elf", "std"] }\n'
    )
    build = ["cargo", "build", "--quiet", "--target-dir", "target"]
    return Recipe(build=[build], example=[folder / "target/debug/example"], expect=expected.loader_lines)


# By the compiler's name for the language, which is also in the name of the runtime's repository.
RECIPES = {recipe.__name__: recipe for recipe in (cpp_stl, java, csharp, ruby, php, lua, rust, go)}
