"""kpack archives, and the references to them that a stripped host library keeps."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import Any, TypeVar

from softgpu.core.errors import Malformed, Step, Truncated, Unsupported, quoted
from softgpu.core.limits import Budget
from softgpu.core.region import Region
from softgpu.core.stream import ByteStream
from softgpu.formats.containers.container import EntryLabel, Item, Member, Reference
from softgpu.formats.containers.decompress import Expansion
from softgpu.formats.kaitai import admit_rows, header_stream, parse, stream_over, table_stream
from softgpu.formats.messagepack import Decoder
from softgpu.generated.hip_fat_wrapper import HipFatWrapper
from softgpu.generated.kpack_archive import KpackArchive
from softgpu.model.image import External, Packing
from softgpu.target.identity import SPIRV, declared_target

T = TypeVar("T")
_HEADER_BYTES = 16
_WRAPPER_BYTES = 24
_TYPE_NAMES = {int: "an integer of 0 or more", str: "a string", list: "a list", dict: "a map"}


def _decode(region: Region, what: str, budget: Budget, padding_allowed: bool = False) -> dict[str, Any]:
    return Decoder(region.read(0, region.size, what), budget, what, Malformed).document(padding_allowed)


def _field(table: Any, key: str, kind: type[T]) -> T:
    value = table.get(key) if type(table) is dict else None
    if type(value) is not kind or (isinstance(value, int) and value < 0):
        found = "missing" if value is None else f"of type {type(value).__name__}"
        raise Malformed(f"the kpack key {quoted(key)} is {found}, expected {_TYPE_NAMES[kind]}")
    return value


def _ordinal(entry: Any, count: int) -> int:
    ordinal = _field(entry, "ordinal", int)
    if ordinal >= count:
        raise Malformed(f"the ordinal is {ordinal}, but the archive has {count} code objects")
    return ordinal


def _open_blob(region: Region, blobs: list[Any], entry: Any) -> Region:
    blob = blobs[_ordinal(entry, len(blobs))]
    offset = _field(blob, "offset", int)
    if offset < _HEADER_BYTES:
        raise Malformed(f"the code object starts at offset {offset}, inside the {_HEADER_BYTES}-byte header")
    return region.slice(offset, _field(blob, "size", int), "the code object")


def _frames(area: Region, budget: Budget) -> list[Region]:
    stream = stream_over(area)
    count = parse("the zstd area", KpackArchive.KpackFramesHeader, stream).num_frames
    admit_rows(count, "the number of zstd frames", budget)
    frames = []
    for ordinal in range(count):
        size = parse(f"frame {ordinal}", KpackArchive.KpackFrameHeader, stream).len_frame
        frames.append(area.slice(stream.pos(), size, "a frame"))
        stream.seek(stream.pos() + size)
    return frames


def _open_frame(frames: list[Region], budget: Budget, entry: Any) -> Region | ByteStream:
    frame = frames[_ordinal(entry, len(frames))]
    return Expansion("zstd", frame, _field(entry, "original_size", int), budget)()


def _label(name: str, listed: set[str]) -> EntryLabel:
    """With what makes kpack's loader pass over an entry (loader.cpp, hip_fatbin.cpp)."""
    target, obstacle = declared_target(name), None
    if target and target.selector == SPIRV:
        obstacle = "HIP does not look for SPIR-V in a kpack archive"
    elif name not in listed:
        obstacle = "the archive's gfx_arches does not list it"
    return EntryLabel(name, target, obstacle)


def _entries(
    packing: Packing,
    opener: Callable[[Any], Region | ByteStream],
    targets: dict[str, Any],
    listed: set[str],
    *_: Any,
) -> Iterator[Item]:
    yield packing
    for index, (name, entry) in enumerate(targets.items()):
        yield Member(Step("entry", name, index), None, partial(opener, entry), label=_label(name, listed))


def _stated_size(entry: Any) -> int:
    size = entry.get("original_size") if type(entry) is dict else None
    return size if type(size) is int and 0 <= size < 1 << 40 else 0


def _stored_size(entry: Any, frames: list[Region]) -> int:
    ordinal = entry.get("ordinal") if type(entry) is dict else None
    return frames[ordinal].size if type(ordinal) is int and 0 <= ordinal < len(frames) else 0


def _packing(targets: dict[str, Any], frames: list[Region] | None) -> Packing:
    """A damaged entry adds nothing here. It is reported when it is opened."""
    size = sum(map(_stated_size, targets.values()))
    if frames is None:
        return Packing("kpack", size=size, stored_size=size)
    stored_size = sum(_stored_size(entry, frames) for entry in targets.values())
    return Packing("kpack", size=size, stored_size=stored_size, compression="zstd")


def _read_table(region: Region, budget: Budget) -> dict[str, Any]:
    header = parse("the kpack header", KpackArchive.KpackHeader, header_stream(region, _HEADER_BYTES))
    table = region.rest(header.ofs_table, "the kpack table")
    if not table.size:
        raise Truncated(f"the archive ends at offset {header.ofs_table}, where its table should start")
    budget.load_directory(table.size)
    return _decode(table, "the kpack table", budget)


def members(region: Region, budget: Budget) -> Iterator[Item]:
    """Each key becomes a bundle, with an entry for each target."""
    table = _read_table(region, budget)
    scheme = table.get("compression_scheme", "none")
    opener: Callable[[Any], Region | ByteStream]
    if scheme == "none":
        frames = None
        opener = partial(_open_blob, region, _field(table, "blobs", list))
    elif scheme == "zstd-per-kernel":
        offset, size = _field(table, "zstd_offset", int), _field(table, "zstd_size", int)
        frames = _frames(region.slice(offset, size, "the zstd area"), budget)
        opener = partial(_open_frame, frames, budget)
    else:
        raise Unsupported(f"the compression scheme is {quoted(scheme)}, expected 'none' or 'zstd-per-kernel'")

    contents = _field(table, "toc", dict)
    arches = _field(table, "gfx_arches", list) if "gfx_arches" in table else []
    listed = {name for name in arches if type(name) is str}
    # A key has no bytes of its own: its entries point into the whole archive.
    open_nothing = partial(region.slice, 0, 0, "a key")
    for index, key in enumerate(contents):
        targets = _field(contents, key, dict)
        lister = partial(_entries, _packing(targets, frames), opener, targets, listed)
        yield Member(Step("bundle", key, index), region.offset, open_nothing, lister)


def references(
    wrappers: Callable[[], Region | ByteStream] | None, marker: Region, budget: Budget
) -> Iterator[Item]:
    """One reference for each bundle that the host once held."""
    budget.limits.check("name_bytes", marker.size, "the size of the kpack reference")
    table = _decode(marker, "the kpack reference", budget, padding_allowed=True)
    name, paths = _field(table, "kernel_name", str), _field(table, "kpack_search_paths", list)
    if not all(type(path) is str for path in paths):
        raise Malformed("the kpack key 'kpack_search_paths' must hold only strings")
    indexes: dict[int, None] = {}
    if wrappers:
        area = ByteStream.of(wrappers()).spool()
        count = area.size // _WRAPPER_BYTES
        stream = table_stream(area, 0, count, _WRAPPER_BYTES, "the fat binary wrappers", budget)
        rows = (HipFatWrapper(stream) for _ in range(count))
        indexes = dict.fromkeys(row.kpack_index for row in rows if row.is_kpack)
    search_paths = tuple(paths)
    for position, index in enumerate(indexes or [0]):
        # Each reference repeats the marker.
        budget.claim(marker.size)
        external = External("kpack", f"{name}#{index}", search_paths)
        yield Reference(Step("bundle", external.key, position), marker.offset, None, external)
