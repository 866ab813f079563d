"""A report as one HTML page. The template prints the summary; the page's scripts draw the rest from data."""

import hashlib
import zlib
from base64 import b64encode
from collections.abc import Iterable, Iterator
from importlib.resources import files

import jinja2
import orjson

from softgpu import __version__
from softgpu.analysis.report import Report
from softgpu.core.words import count
from softgpu.render.page_data import tables
from softgpu.render.page_text import Table, Wording
from softgpu.render.text import byte_size

DOCTYPE = b"<!doctype html>"
_SCRIPTS = (
    "elements",
    "view",
    "pager",
    "gpu_names",
    "packages",
    "coverage",
    "charts",
    "details",
    "kernels",
    "faults",
    "main",
)


def _json_pieces(tables: Iterable[Table]) -> Iterator[bytes]:
    """A table that is not a list goes item by item: escaping can make its text many times larger."""
    for number, (name, items) in enumerate(tables):
        yield (b"," if number else b"{") + orjson.dumps(name) + b":"
        if isinstance(items, list):
            yield orjson.dumps(items)
        else:
            yield b"["
            yield from ((b"," if index else b"") + orjson.dumps(item) for index, item in enumerate(items))
            yield b"]"
    yield b"}"


def _packed(pieces: Iterable[bytes]) -> Iterator[str]:
    """Deflated, which browsers undo by themselves, and in Base64, which cannot hold markup."""
    compressor, pending = zlib.compressobj(), b""
    for piece in pieces:
        pending += compressor.compress(piece)
        if whole_groups := len(pending) // 3 * 3:
            yield b64encode(pending[:whole_groups]).decode()
            pending = pending[whole_groups:]
    yield b64encode(pending + compressor.flush()).decode()


def _template_file(name: str) -> str:
    return (files("softgpu.render") / "templates" / name).read_text("utf-8")


def _policy_hash(source: str) -> str:
    return b64encode(hashlib.sha256(source.encode()).digest()).decode()


def render_page(report: Report) -> Iterator[bytes]:
    environment = jinja2.Environment(
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    environment.filters |= {
        "shown": Wording(),
        "counted": count,
        "byte_size": byte_size,
        "grouped": "{:,}".format,
        "policy_hash": _policy_hash,
    }
    pieces = environment.from_string(_template_file("report.html")).generate(
        report=report,
        version=__version__,
        files_with_code=sum(bool(file.tally.images) for file in report.files.values()),
        known_targets=sum(total.id is not None for total in report.tally.totals),
        style=_template_file("report.css"),
        script="\n".join(_template_file(f"{name}.js") for name in _SCRIPTS),
        data=_packed(_json_pieces(tables(report))),
    )
    return (piece.encode() for piece in pieces)
