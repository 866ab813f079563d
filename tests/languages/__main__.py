"""`make languages`: builds each language's example, and compares what it prints with the Python tool."""

import argparse
import difflib
import hashlib
import subprocess
import sys
from pathlib import Path

from tests.corpus.files import corpus_path
from tests.languages import expected
from tests.languages.toolchains import EXAMPLES, HERE, RECIPES
from tests.specs.node import FIXTURES, ROOT, generate
from tests.specs.reach import images_in_python

BUILD = ROOT / "build/languages"
SHOWN_LINES = 20
CUT_FIXTURES = ["libfat.so", "plain.hipfb", "ccob3_zlib.hipfb", "ccob3_zstd.hipfb", "v6_gfx1201.hsaco"]


class Failure(Exception):
    pass


def run(command, folder, status=0):
    try:
        result = subprocess.run(list(map(str, command)), cwd=folder, capture_output=True, text=True)
    except FileNotFoundError:
        raise Failure(f"{command[0]} is not installed") from None
    if result.returncode != status:
        output = result.stdout.splitlines()[-2:] + result.stderr.splitlines()[:SHOWN_LINES]
        raise Failure("\n".join([f"{command[0]} exited with {result.returncode}", *output]))
    return result


def build(language, runtime):
    """Compiles again only when the generated code, an example or the runtime has changed."""
    folder = BUILD / language
    generate(language, folder / "parsers")
    recipe = RECIPES[language](folder, runtime)
    digest = hashlib.sha256(str(runtime).encode())
    for source in (folder / "parsers", runtime, EXAMPLES, HERE):
        for path in sorted(source.rglob("*")):
            if path.is_file() and not {".git", "__pycache__"} & set(path.parts):
                digest.update(path.read_bytes())
    stamp = folder / "built"
    if not stamp.exists() or stamp.read_text() != digest.hexdigest():
        stamp.unlink(missing_ok=True)
        for command in recipe.build:
            run(command, folder)
        stamp.write_text(digest.hexdigest())
    return recipe


def write_cut_files():
    (BUILD / "inputs").mkdir(parents=True, exist_ok=True)
    for name in CUT_FIXTURES:
        data, path = FIXTURES[name].read_bytes(), BUILD / "inputs" / f"cut-{name}"
        path.write_bytes(data[: len(data) // 2])
        yield path


def compare(wanted, printed, language):
    if printed != wanted:
        difference = difflib.unified_diff(wanted, printed, "expected", language, lineterm="", n=2)
        raise Failure("\n".join(list(difference)[:SHOWN_LINES]))


def check(language, runtimes, images, cut_files):
    runtime = runtimes / f"kaitai_struct_{language}_runtime"
    if not runtime.is_dir():
        raise Failure(f"there is no checkout at {runtime}")
    recipe, folder = build(language, runtime), BUILD / language
    answers = {path: recipe.expect(path, images[path]) for path in images}

    readable = [path for path in answers if answers[path]]
    wanted = expected.in_order(text for path in readable for text in (f"file\t{path}", *answers[path]))
    printed = expected.in_order(run([*recipe.example, *readable], folder).stdout.splitlines())
    compare(wanted, printed, language)

    # Each of the others must get one line that names it: neither silence nor a stack trace.
    refused = [*(path for path in answers if not answers[path]), *cut_files]
    complaints = run([*recipe.example, *refused], folder, status=1).stderr.splitlines()
    compare(list(map(str, refused)), [text.partition(": ")[0] for text in complaints], language)

    if recipe.open_all:
        run([*recipe.open_all, *FIXTURES.values()], folder)
    kernels = sum(text.startswith("kernel") for text in printed)
    return f"{len(readable)} files with {kernels} kernels, and refuses {len(refused)}"


def main():
    parser = argparse.ArgumentParser(prog="make languages", description=__doc__)
    parser.add_argument("runtimes", type=Path, help="holds checkouts named kaitai_struct_LANGUAGE_runtime")
    parser.add_argument("languages", nargs="*", help=f"of {', '.join(RECIPES)}; all by default")
    options = parser.parse_args()
    if unknown := set(options.languages) - RECIPES.keys():
        parser.error(f"unknown language {min(unknown)}; choose from {', '.join(RECIPES)}")
    libraries = [corpus_path("librocrand"), corpus_path("jax") / "jax_rocm7_plugin/_solver.so"]
    images, cut_files = images_in_python([*FIXTURES.values(), *libraries]), list(write_cut_files())
    status = 0
    for language in options.languages or RECIPES:
        try:
            result = check(language, options.runtimes.expanduser().resolve(), images, cut_files)
            print(f"{language}: agrees on {result}", flush=True)
        except Failure as failure:
            print(f"{language}: FAILED: {failure}", flush=True)
            status = 1
    return status


sys.exit(main())
