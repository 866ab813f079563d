"""`inspect`: everything about each image, as JSON."""

import argparse
import sys
from functools import partial

from softgpu.cli.options import Parser
from softgpu.cli.session import Session
from softgpu.render.document import StreamedDocument, encode_image

DEFAULT_TARGET = "gfx1201"
EXAMPLES = (
    "file.hsaco",
    "libfoo.so --target gfx942 --target gfx90a:xnack-",
    "package.whl --target any --format jsonl",
)


def add_options(parser: Parser) -> None:
    parser.add_inputs()
    parser.add_target_filter(f"admit this target, or `any`; repeat it for more (default: {DEFAULT_TARGET})")
    parser.add_format("json", "jsonl")


def run(options: argparse.Namespace) -> int:
    options.target = options.target or [DEFAULT_TARGET]
    session = Session(options)
    as_lines = options.format == "jsonl"
    document = StreamedDocument(sys.stdout.buffer, "inspect", "images", as_lines)
    encode = partial(encode_image, sys.stdout.isatty() and not as_lines)
    for done in session.read(encode, streams=True, whole_images=True):
        document.add_encoded(done.outcome.product)
        done.outcome.product.clear()  # Else it stays in memory while the next image is read.
    document.close({}, session.errors, session.complete)
    return session.status()
