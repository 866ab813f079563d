"""The result of `ls`, for people."""

from softgpu.analysis.sizes import Part, Total
from softgpu.api.ls import LsResult
from softgpu.render.text import byte_size, cell, print_table, say

_UNKNOWN = "unknown"


def print_listing(result: LsResult) -> None:
    if result.parts:
        {"image": _print_images, "file": _print_files, "bundle": _print_bundles}[result.by](result.parts)
    elif result.targets:
        _print_targets(result.targets, points_to_without=result.saved_bytes is None)
    if result.without and result.saved_bytes is not None:
        _print_saving(result.without, result.saved_bytes)


def _print_saving(without: tuple[str, ...], saved: int) -> None:
    exact = f" ({saved:,} bytes)" if saved >= 1024 else ""
    say(f"Dropping {', '.join(without)} would save about {byte_size(saved)}{exact}, as stored.", "bold")


def _print_targets(totals: tuple[Total, ...], points_to_without: bool) -> None:
    whole = Total(
        id="total",
        images=sum(t.images for t in totals),
        bytes=sum(t.bytes for t in totals),
        stored_bytes=sum(t.stored_bytes for t in totals),
        is_stored_estimated=any(t.is_stored_estimated for t in totals),
    )
    rows = [
        (
            t.id or _UNKNOWN,
            f"{t.images:,}",
            f"{t.bytes:,}",
            byte_size(t.bytes),
            _share(t, whole),
            _stored(t),
            "",
        )
        for t in (*totals, whole)
    ]
    print_table(("TARGET", "IMAGES", "BYTES", "SIZE", "SHARE", "STORED", ""), "<>>>>>", rows)
    if whole.is_stored_estimated:
        say("~ is an estimate: compressed data is shared out in proportion to size.", "dim")
        if points_to_without:
            say("Similar GPUs share bytes, so --without GPU measures what dropping one would save.", "dim")


def _stored(total: Total) -> str:
    return "~" * total.is_stored_estimated + byte_size(total.stored_bytes)


def _share(total: Total, whole: Total) -> str:
    return f"{total.bytes / (whole.bytes or 1):.1%}"


def _targets(part: Part) -> str:
    return " ".join(total.id or _UNKNOWN for total in part.targets)


def _print_images(parts: tuple[Part, ...]) -> None:
    rows = [
        (
            cell(_targets(p) or None),
            p.kind,
            f"{p.bytes:,}" if p.images else "-",
            f"{p.location}  {p.uri or ''}",
        )
        for p in parts
    ]
    print_table(("TARGET", "KIND", "BYTES", "IMAGE"), "<<>", rows)


def _print_files(parts: tuple[Part, ...]) -> None:
    rows = [(f"{p.images:,}", f"{p.bytes:,}", f"{p.location}: {_targets(p)}") for p in parts]
    print_table(("IMAGES", "BYTES", "FILE: TARGETS"), ">>", rows)


def _print_bundles(parts: tuple[Part, ...]) -> None:
    rows = []
    for part in parts:
        packing = part.packing
        stored = "-" if not packing or packing.stored_size is None else f"{packing.stored_size:,}"
        form = " ".join(filter(None, (packing.format, packing.compression))) if packing else "none"
        rows.append(
            (f"{part.images:,}", f"{part.bytes:,}", stored, form, f"{part.location}: {_targets(part)}")
        )
    print_table(("IMAGES", "BYTES", "STORED", "FORMAT", "BUNDLE: TARGETS"), ">>><", rows)
