"""`kernels`: registers, spills, memory and occupancy."""

import argparse
from math import prod

from softgpu.analysis.kernels.rows import SORT_KEYS
from softgpu.api.kernels import GROUPINGS, kernels
from softgpu.api.options import keyword
from softgpu.cli.console import Console
from softgpu.cli.options import Parser, byte_count, exit_status, positive
from softgpu.core.errors import quoted
from softgpu.render.kernel_table import TableWriter
from softgpu.render.kernels import CsvWriter, JsonWriter, TemplateWriter

EXAMPLES = (
    "kernels libfoo.so --target gfx90a --spills --top 20",
    "kernels libfoo.so --name gemm --args",
    "kernels libfoo.so --device MI300X --block-size 256 --dynamic-lds 16K --sort occupancy",
    "kernels libfoo.so --device MI300X --trace 1234_kernel_trace.csv --top 10",
    "kernels package.whl --by template --top 10",
    "kernels libfoo.so --format json > baseline.json",
)


def work_items(text: str) -> int:
    if "," in text:
        # Other options take lists with commas, so this could mean several sizes as well as one shape.
        raise argparse.ArgumentTypeError(
            f"{quoted(text)} has a comma; give one size, such as 256, or one shape, such as 16x16"
        )
    return prod(map(positive, text.lower().split("x", maxsplit=2)))


def add_options(parser: Parser) -> None:
    parser.add_inputs()
    parser.add_target_filter()
    parser.add_devices()
    parser.add_argument(
        "--name", action="append", default=[], metavar="PATTERN", help="part of a name, or a wildcard pattern"
    )
    parser.add_argument(
        "--spills", action="store_true", help="only kernels that spill VGPRs or SGPRs, the most first"
    )
    parser.add_argument(
        "--scratch", action="store_true", help="only kernels that use scratch, the most first"
    )
    parser.add_argument("--hostcall", action="store_true", help="only kernels that need hostcall")
    parser.add_argument("--sort", metavar="KEY", help=f"worst first: {', '.join(SORT_KEYS)}")
    parser.add_argument("--top", type=positive, metavar="N", help="only the first N")
    parser.add_argument(
        "--block-size", type=work_items, metavar="N", help="occupancy for blocks of N, or XxYxZ"
    )
    parser.add_argument(
        "--dynamic-lds", type=byte_count, metavar="BYTES", help="occupancy with this much more LDS"
    )
    parser.add_argument(
        "--trace", metavar="FILE", help="only the kernels in this CSV from rocprofv3, the slowest first"
    )
    parser.add_argument(
        "--by", type=keyword, choices=GROUPINGS, default="kernel", help="template: counts and code size"
    )
    parser.add_argument("--args", action="store_true", help="show each kernel's argument layout")
    parser.add_format("text", "json", "csv")


def _writer(options: argparse.Namespace) -> JsonWriter | TemplateWriter | TableWriter | CsvWriter:
    if options.format == "json":
        return JsonWriter()
    if options.by == "template":
        return TemplateWriter(as_csv=options.format == "csv")
    return CsvWriter() if options.format == "csv" else TableWriter(options.args)


def run(options: argparse.Namespace) -> int:
    writer = _writer(options)
    streams = options.format != "text" and not (
        options.sort or options.trace or options.spills or options.scratch
    )
    with Console(options, streams) as console:
        result = kernels(
            options.inputs,
            target=options.target,
            device=options.device,
            name=options.name,
            spills=options.spills,
            hostcall=options.hostcall,
            scratch=options.scratch,
            block_size=options.block_size,
            dynamic_lds=options.dynamic_lds,
            trace=options.trace,
            by=options.by,
            sort=options.sort,
            top=options.top,
            each=writer.add,
            **console.reading,
        )
    writer.close(result)
    return exit_status(result.complete, result.ok)
