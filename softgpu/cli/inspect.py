"""`inspect`: everything about each image, as JSON or for people."""

import argparse
import sys
from collections.abc import Callable
from functools import partial

from softgpu.api.read import PARTS, chosen_parts, inspect
from softgpu.api.session import Outcome
from softgpu.cli.console import Console
from softgpu.cli.options import Parser, exit_status
from softgpu.model.image import Image
from softgpu.render.document import StreamedDocument
from softgpu.render.inspect import encode_image
from softgpu.schemas.records import document

DEFAULT_TARGET = "gfx1201"
EXAMPLES = (
    "file.hsaco",
    "file.hsaco --target any --format text",
    "libfoo.so --target gfx942 --target gfx90a:xnack-",
    "libfoo.so --device MI300X --include segments,registers",
    "libfoo.so --name gemm --format text",
    "package.whl --target any --format jsonl",
)


def add_options(parser: Parser) -> None:
    parser.add_inputs()
    parser.add_target_filter(f"admit this target, or `any`; repeat it for more (default: {DEFAULT_TARGET})")
    parser.add_devices("admit the code that this GPU would load")
    parser.add_argument(
        "--name",
        action="append",
        default=[],
        metavar="PATTERN",
        help="only the images, of any target, that have such a kernel",
    )
    parser.add_argument(
        "--include", action="append", default=[], metavar="PART", help=f"{', '.join(PARTS)} or all"
    )
    parser.add_format("json", "jsonl", "text")


def _read(
    options: argparse.Namespace,
    parts: frozenset[str],
    render: Callable[[Image], list[bytes]],
    write: Callable[[list[bytes]], object],
) -> Outcome:
    def write_and_free(pieces: list[bytes]) -> None:
        write(pieces)
        pieces.clear()  # Else they stay in memory while the next image is read.

    with Console(options, streams=True) as console:
        return inspect(
            options.inputs,
            summarize=render,
            each=write_and_free,
            target=options.target or (None if options.device or options.name else DEFAULT_TARGET),
            device=options.device,
            name=options.name,
            parts=parts,
            **console.reading,
        )


def run(options: argparse.Namespace) -> int:
    parts = chosen_parts(options.include)
    if options.format == "text":
        from softgpu.render.image import image_text

        outcome = _read(options, parts | {"registers"}, image_text, sys.stdout.buffer.writelines)
    else:
        as_lines = options.format == "jsonl"
        output = StreamedDocument("inspect", "images", as_lines)
        render = partial(encode_image, sys.stdout.isatty() and not as_lines, parts=parts)
        outcome = _read(options, parts, render, output.add_encoded)
        output.close(document("inspect", {"images": []}, outcome.errors, outcome.skipped, outcome.complete))
    return exit_status(outcome.complete, outcome.images > 0)
