"""`doctor`: why the software cannot use this GPU, and what to do."""

import argparse

from softgpu.api.doctor import doctor
from softgpu.cli.console import Console
from softgpu.cli.options import Parser, exit_status
from softgpu.render.doctor import print_result

EXAMPLES = (
    "doctor",
    'doctor --device "RX 7900 XTX"',
    "doctor ~/ComfyUI/.venv --log error.txt",
    "doctor ollama",
)


def add_options(parser: Parser) -> None:
    parser.add_argument(
        "inputs",
        nargs="*",
        metavar="INPUT",
        help="a Python environment, a program, or any files; default: the active Python environment",
    )
    parser.add_devices("a product name, target ID or group; default: those of --log, else of this machine")
    parser.add_argument(
        "--log",
        metavar="FILE",
        action="append",
        help="the failing program's output, or rocminfo's; - for standard input. Several add up",
    )
    parser.add_argument(
        "--root", metavar="DIR", help="look up /sys, /dev, /etc, /opt/rocm and system libraries below DIR"
    )
    parser.add_argument(
        "--rocm", metavar="VERSION", help="the runtime's version; default: that of the HIP that is loaded"
    )
    parser.add_argument(
        "--asic-revision", type=int, metavar="N", help="the revision of --device, where it matters"
    )
    parser.add_format("text", "json")
    parser.add_reading_options()


def run(options: argparse.Namespace) -> int:
    with Console(options) as console:
        result = doctor(
            *options.inputs,
            devices=options.device,
            log=options.log,
            rocm=options.rocm,
            root=options.root,
            asic_revision=options.asic_revision,
            **console.reading,
        )
    if options.format == "json":
        from softgpu.render.document import write_document

        write_document(result.to_dict())
    else:
        print_result(result)
    return exit_status(result.is_settled, result.ok)
