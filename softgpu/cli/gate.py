"""`gate`: holds a build to a policy."""

import argparse

from softgpu.api.gate import gate
from softgpu.cli.console import Console
from softgpu.cli.options import Parser, exit_status
from softgpu.render.gate import FORMATS

EXAMPLES = (
    "gate dist/package.whl",
    "gate dist/package.whl --update",
    "gate build/lib --policy ci/gpu.toml --format markdown",
)


def add_options(parser: Parser) -> None:
    parser.add_inputs()
    in_the_policy = 'a gate takes its GPUs from the policy, as in devices = ["gfx942"]'
    parser.advice_for = {
        "--device": in_the_policy,
        "--target": in_the_policy,
        "--each": "to judge each input by itself, run gate once for each",
    }
    parser.add_argument(
        "--policy",
        metavar="FILE",
        help="default: the nearest softgpu-ksy.toml, or [tool.softgpu-ksy] in pyproject.toml",
    )
    parser.add_argument("--update", action="store_true", help="write the policy's baseline from these inputs")
    parser.add_format(*FORMATS)


def run(options: argparse.Namespace) -> int:
    printer = FORMATS[options.format]()
    with Console(options, streams=True) as console:
        result = gate(
            *options.inputs, policy=options.policy, update=options.update, each=printer.add, **console.reading
        )
    printer.close(result)
    return exit_status(result.is_settled, result.ok)
