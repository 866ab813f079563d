"""`report`: coverage, sizes, kernels and findings on one HTML page."""

import argparse
import sys

from softgpu.api.files import display_name
from softgpu.cli.console import Console
from softgpu.cli.options import PROGRAM, Parser, exit_status
from softgpu.core.words import count
from softgpu.render.report import report
from softgpu.render.text import warn

EXAMPLES = (
    "report package.whl -o report.html",
    "report dist/ --device MI300X -o report.html",
    "report /opt/rocm/lib --target gfx942 -o gfx942.html",
)


def add_options(parser: Parser) -> None:
    parser.add_inputs()
    parser.add_argument(
        "-o", "--output", required=True, metavar="FILE.html", help="the page, or - for standard output"
    )
    parser.add_target_filter()
    parser.add_devices("open the page on this GPU's verdict and kernels")


def run(options: argparse.Namespace) -> int:
    output = sys.stdout.buffer if options.output == "-" else options.output
    with Console(options) as console:
        result = report(
            options.inputs, output=output, target=options.target, device=options.device, **console.reading
        )
    if options.output != "-":
        contents = f"{count(result.kernels, 'kernel')} in {count(result.images, 'image')}"
        warn(f"{PROGRAM}: wrote {display_name(options.output)}: {contents}")
    return exit_status(result.complete, result.ok)
