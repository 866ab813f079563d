"""`diff`: what changed between two builds."""

import argparse

from softgpu.analysis.compare.changes import DEFAULT_FAILURES, FAILURES
from softgpu.api.diff import diff
from softgpu.cli.console import Console
from softgpu.cli.options import Parser, exit_status
from softgpu.render.diff import FORMATS, Text

EXAMPLES = (
    "diff old/libfoo.so new/libfoo.so",
    "diff baseline.json libfoo.so --fail-on spills,args --exempt 'debug::*' --format markdown",
    "diff libfoo.so --between gfx942 gfx950",
)


def add_options(parser: Parser) -> None:
    parser.add_argument(
        "old", metavar="OLD", help="any input, or a baseline from `gate --update` or `kernels --format json`"
    )
    parser.add_argument("new", metavar="NEW", nargs="?", help="likewise; with --between it defaults to OLD")
    parser.add_reading_options()
    parser.add_target_filter()
    parser.add_devices("only the targets whose code suits this GPU")
    parser.add_argument(
        "--name", action="append", default=[], metavar="PATTERN", help="only these kernels and functions"
    )
    parser.add_argument(
        "--between", action="extend", nargs=2, metavar=("OLD_ID", "NEW_ID"), help="compare two targets"
    )
    failures = f"what exits 1: {', '.join(FAILURES)} or none (default: {','.join(DEFAULT_FAILURES)})"
    parser.add_argument("--fail-on", action="append", metavar="KINDS", help=failures)
    parser.add_argument("--exempt", action="append", metavar="PATTERN", help="kernels that never fail")
    parser.add_argument("--all", action="store_true", help="do not fold a long list in the text")
    parser.add_format(*FORMATS)


def run(options: argparse.Namespace) -> int:
    printer = Text(options.all) if options.format == "text" else FORMATS[options.format]()
    with Console(options, streams=options.format == "json") as console:
        result = diff(
            options.old,
            options.new,
            target=options.target,
            device=options.device,
            name=options.name,
            between=options.between,
            fail_on=options.fail_on,
            exempt=options.exempt,
            each=printer.add,
            **console.reading,
        )
    printer.close(result)
    return exit_status(result.complete, result.ok)
