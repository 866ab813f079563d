"""`check`: whether there is compatible code for a device."""

import argparse

from softgpu.api.check import check
from softgpu.cli.console import Console
from softgpu.cli.options import Parser, exit_status
from softgpu.render.check import print_check, unreadable_line
from softgpu.render.text import warn

EXAMPLES = (
    "check package.whl --device gfx1201",
    'check lib/ --device "$PYTORCH_ROCM_ARCH" --format json',
    "check dist/*.whl --each --device MI300X,gfx1100 --format markdown",
)


def add_options(parser: Parser) -> None:
    parser.add_inputs()
    parser.add_devices("a target ID, product name, group or auto, or a list of them", required=True)
    parser.add_argument(
        "--asic-revision", type=int, metavar="N", help="the devices' revision, where it matters"
    )
    parser.add_argument(
        "--each", action="store_true", help="judge each input by itself, not all as one installation"
    )
    parser.add_format("text", "json", "markdown", "csv")


def run(options: argparse.Namespace) -> int:
    with Console(options) as console:
        result = check(
            options.inputs,
            devices=options.device,
            each=options.each,
            asic_revision=options.asic_revision,
            **console.reading,
        )
    if options.format == "json":
        from softgpu.render.document import write_document

        write_document(result.to_dict())
    elif options.format == "text":
        print_check(result)
    else:
        from softgpu.render.check_table import print_csv, print_markdown

        print_table = print_csv if options.format == "csv" else print_markdown
        print_table(result)
        for line in dict.fromkeys(unreadable_line(each) for each in result.results if each.unreadable):
            warn(line)
    return exit_status(result.is_settled, result.ok)
