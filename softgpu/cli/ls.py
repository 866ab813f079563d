"""`ls`: which GPUs, and what they cost in bytes."""

import argparse

from softgpu.analysis.sizes import GROUPINGS
from softgpu.api.ls import ls
from softgpu.api.options import keyword
from softgpu.cli.console import Console
from softgpu.cli.options import Parser, exit_status
from softgpu.render.ls import print_listing

EXAMPLES = (
    "ls package.whl",
    "ls package.whl --without gfx1030,gfx1031",
    "ls /opt/rocm/lib --by file",
    "ls libfoo.so --by bundle --format json",
)


def add_options(parser: Parser) -> None:
    parser.add_inputs()
    parser.add_target_filter()
    parser.add_devices()
    parser.add_argument(
        "--without",
        action="append",
        metavar="GPU",
        help="measure what dropping this GPU, or a list, would save",
    )
    parser.add_argument("--by", type=keyword, choices=GROUPINGS, default="target")
    parser.add_format("text", "json")


def run(options: argparse.Namespace) -> int:
    with Console(options) as console:
        result = ls(
            options.inputs,
            target=options.target,
            device=options.device,
            without=options.without,
            by=options.by,
            **console.reading,
        )
    if options.format == "json":
        from softgpu.render.document import write_document

        write_document(result.to_dict())
    else:
        print_listing(result)
    return exit_status(result.complete, result.ok)
