"""An image as JSON text. This runs in the workers."""

from collections.abc import Collection, Sequence
from operator import itemgetter
from typing import Any

from orjson import Fragment

from softgpu.model.descriptor import DESCRIPTOR_WORDS, Fields
from softgpu.model.image import Image
from softgpu.render.document import LARGE_BYTES, encode, encode_large
from softgpu.schemas import checker
from softgpu.schemas.image import image_record, kernel_record
from softgpu.schemas.records import Record

_ITEMS_PER_BATCH = 2048
_INDENTED_ITEMS = 8192
_LONG_KEYS = ("notes", "metadata")
_TABLES = ("segments", "symbols", "relocations")
_MOST_REMEMBERED = 1024
_LARGEST_REMEMBERED_BYTES = 1 << 14

# Most of an image's text is its kernels' register words and arguments, and few of those differ. So each is
# checked against the schema and encoded only once.
_words_of = itemgetter(*DESCRIPTOR_WORDS)
_EMPTY_WORDS: Record = {name: {} for name in DESCRIPTOR_WORDS}
_word_texts: dict[tuple[Fields, ...], Record] = {}
# A list cannot be hashed, so it goes by its `id`. The entry holds the list, which keeps the `id` taken.
_argument_texts: dict[int, tuple[object, Fragment]] = {}


def _encoded_arguments(arguments: object) -> Fragment:
    if known := _argument_texts.get(id(arguments)):
        return known[1]
    text = encode(arguments)
    if len(text) <= _LARGEST_REMEMBERED_BYTES:
        if len(_argument_texts) >= _MOST_REMEMBERED:
            _argument_texts.clear()
        _argument_texts[id(arguments)] = arguments, Fragment(text)
    return Fragment(text)


def _check_and_share(image: Record, kernels: list[Record]) -> None:
    """Checks the image, then puts ready text in the place of what these kernels of it share."""
    if len(_word_texts) >= _MOST_REMEMBERED:
        _word_texts.clear()
    repeats = []
    for descriptor in filter(None, (kernel["descriptor"] for kernel in kernels)):
        words = _words_of(descriptor)
        if texts := _word_texts.get(words):
            repeats.append((descriptor, texts))
            descriptor |= _EMPTY_WORDS
        else:
            # This descriptor keeps its words, so that the check below sees them.
            _word_texts[words] = {name: Fragment(encode(descriptor[name])) for name in DESCRIPTOR_WORDS}
    checker("inspect", "image")(image)
    for descriptor, texts in repeats:
        descriptor |= texts
    for kernel in kernels:
        if (metadata := kernel["metadata"]) and ".args" in metadata:
            kernel["metadata"] = {**metadata, ".args": _encoded_arguments(metadata[".args"])}


def _records(key: str, items: Sequence[Any], parts: Collection[str]) -> list[Record]:
    if key != "kernels":
        return [item._asdict() for item in items]
    with_registers = "registers" in parts
    return [kernel_record(kernel, with_registers) for kernel in items]


def encode_image(indent: bool, image: Image, parts: Collection[str] = ()) -> list[bytes]:
    record = image_record(image)
    lists: dict[str, Sequence[Any] | None] = {key: getattr(image, key) for key in _TABLES if key in parts}
    if formats := image.printf_formats:
        lists["printf_formats"] = formats
    lists["kernels"] = image.kernels
    is_large = sum(note.size for note in image.notes or ()) > LARGE_BYTES
    item_count = sum(len(items) for items in lists.values() if items)
    most_items = _INDENTED_ITEMS if indent else _ITEMS_PER_BATCH
    if is_large or item_count > most_items:
        return _in_pieces(record, lists, parts, is_large)
    for key, items in lists.items():
        record[key] = None if items is None else _records(key, items, parts)
    # Text that is encoded beforehand would not be indented.
    _check_and_share(record, [] if indent else record["kernels"] or [])
    return [encode(record, indent)]


def _in_pieces(
    record: Record, lists: dict[str, Sequence[Any] | None], parts: Collection[str], is_large: bool
) -> list[bytes]:
    """So that no buffer grows with the number of kernels."""
    _check_and_share(record | {"kernels": None}, [])
    bare = record | {"notes": None, "metadata": None, "kernels": None}
    pieces = [encode({key: value for key, value in record.items() if key not in _LONG_KEYS})[:-1]]
    for key in _LONG_KEYS:
        pieces += [b',"%s":' % key.encode(), encode_large(record[key]) if is_large else encode(record[key])]
    for key, items in lists.items():
        pieces.append(b',"%s":%s' % (key.encode(), b"null" if items is None else b"["))
        if items is None:
            continue
        encode_batch = encode_large if is_large and key == "printf_formats" else encode
        for start in range(0, len(items), _ITEMS_PER_BATCH):
            batch = _records(key, items[start : start + _ITEMS_PER_BATCH], parts)
            # An argument list that fills a large note is not worth a second copy.
            _check_and_share(bare | {key: batch}, batch if key == "kernels" and not is_large else [])
            pieces += [b"," if start else b"", encode_batch(batch)[1:-1]]
        pieces.append(b"]")
    return [*pieces, b"}"]
