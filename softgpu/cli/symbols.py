"""`symbols`: kernels, functions and variables, and which one holds an address."""

import argparse

from softgpu.api.symbols import KINDS, symbols
from softgpu.cli.console import Console
from softgpu.cli.options import Parser, exit_status
from softgpu.render.symbols import JsonWriter, TextWriter

EXAMPLES = (
    "symbols libfoo.so --device MI300X --name gemm",
    "symbols file.hsaco --kind undefined",
    "symbols file.hsaco --address 0x7f3c52e01a04 --load-base 0x7f3c52e00000",
)


def add_options(parser: Parser) -> None:
    parser.add_inputs()
    parser.add_target_filter()
    parser.add_devices()
    parser.add_argument(
        "--name", action="append", default=[], metavar="PATTERN", help="part of a name, or a wildcard pattern"
    )
    parser.add_argument("--kind", action="append", help=f"{', '.join(KINDS)} or all (default: all but other)")
    parser.add_argument(
        "--address", action="append", help="show its symbol and source line; repeat it for more"
    )
    parser.add_argument("--load-base", metavar="ADDRESS", help="where the code object was loaded")
    parser.add_format("text", "json")


def run(options: argparse.Namespace) -> int:
    writer = JsonWriter() if options.format == "json" else TextWriter()
    with Console(options, streams=True) as console:
        result = symbols(
            options.inputs,
            target=options.target,
            device=options.device,
            name=options.name,
            kind=options.kind,
            address=options.address,
            load_base=options.load_base,
            each=writer.add,
            **console.reading,
        )
    writer.close(result)
    return exit_status(result.complete, result.ok)
