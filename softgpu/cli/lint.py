"""`lint`: disagreements within the device code."""

import argparse

from softgpu.analysis.lint.findings import Finding
from softgpu.api.lint import lint
from softgpu.cli.console import Console
from softgpu.cli.options import Parser, exit_status
from softgpu.render.document import StreamedDocument
from softgpu.render.lint import print_finding, print_totals
from softgpu.schemas.lint import finding_record

EXAMPLES = (
    "lint package.whl",
    "lint package.whl --device gfx1100",
    "lint libfoo.so --strict --ignore sgpr-allocation",
)


def add_options(parser: Parser) -> None:
    parser.add_inputs()
    parser.add_target_filter()
    parser.add_devices()
    parser.add_argument("--strict", action="store_true", help="warnings fail too")
    parser.add_argument(
        "--ignore", action="append", default=[], metavar="RULE", help="leave out this rule, or a list"
    )
    parser.add_format("text", "json")


def run(options: argparse.Namespace) -> int:
    document = StreamedDocument("lint", "findings") if options.format == "json" else None

    def show(finding: Finding) -> None:
        if document:
            document.add(finding_record(finding), "finding")
        else:
            print_finding(finding)

    with Console(options, streams=True) as console:
        result = lint(
            options.inputs,
            target=options.target,
            device=options.device,
            strict=options.strict,
            ignore=options.ignore,
            each=show,
            **console.reading,
        )
    if document:
        document.close(result.to_dict())
    else:
        print_totals(result)
    return exit_status(result.complete, result.ok)
