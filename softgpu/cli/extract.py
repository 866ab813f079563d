"""`extract`: the images, byte for byte."""

import argparse
import sys

from softgpu.api.extract import extract
from softgpu.cli.console import Console
from softgpu.cli.options import Parser, exit_status, positive
from softgpu.core.errors import UsageError
from softgpu.render.text import say

EXAMPLES = (
    "extract package.whl -o out --target gfx1201",
    "extract libfoo.so -o out --bundles",
    "extract libfoo.so --device MI300X --name gemm -o - | llvm-objdump -d -",
)


def add_options(parser: Parser) -> None:
    parser.add_inputs()
    parser.add_argument(
        "-o",
        "--output",
        required=True,
        metavar="DIR",
        help="the folder to write into, or - for one image on standard output",
    )
    parser.add_target_filter()
    parser.add_devices()
    parser.add_argument(
        "--name",
        action="append",
        default=[],
        metavar="PATTERN",
        help="only the images that have such a kernel",
    )
    parser.add_argument("--pick", type=positive, metavar="N", help="only the Nth of the images that remain")
    parser.add_argument("--bundles", action="store_true", help="write decompressed bundles instead of images")
    parser.add_argument("--force", action="store_true", help="overwrite files that exist")
    parser.add_format("text", "json")


def run(options: argparse.Namespace) -> int:
    is_stream = options.output == "-"
    if is_stream and (options.format == "json" or sys.stdout.isatty()):
        raise UsageError(
            "-o - writes the image itself: redirect it to a file or a pipe, without --format json"
        )
    lists_files = options.format == "text" and not is_stream
    with Console(options, streams=lists_files) as console:
        result = extract(
            options.inputs,
            output=sys.stdout.buffer if is_stream else options.output,
            target=options.target,
            device=options.device,
            name=options.name,
            pick=options.pick,
            bundles=options.bundles,
            force=options.force,
            each=(lambda file: say(file.path)) if lists_files else None,
            **console.reading,
        )
    if options.format == "json":
        from softgpu.render.document import write_document

        write_document(result.to_dict())
    return exit_status(result.complete, result.ok)
