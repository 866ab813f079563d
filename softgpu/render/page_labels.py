"""The short forms by which the report's table tells kernels, and their files, apart."""

from collections import Counter
from collections.abc import Sequence

from softgpu.analysis.kernels.rows import KernelRow
from softgpu.core.errors import Location, cut
from softgpu.render.abbreviate import NAMES_COMPARED, abbreviations, file_name, function_name, numbered
from softgpu.render.text import printable

# One line of the table's column, and the two that a label may take to hold its differences.
_NAME_WIDTH, _WIDEST_NAME = 60, 120
_FILE_WIDTH, _WIDEST_FILE = 40, 96
# Names that differ only after this many characters are told apart by a number.
_CHARACTERS_COMPARED = 4096


def _made_distinct(labels: list[str]) -> list[str]:
    """Two symbols can have one demangled name, as static functions of two sources do."""
    uses = Counter(labels)
    with_numbers = numbered(labels)
    return [with_numbers[index] if uses[label] > 1 else label for index, label in enumerate(labels)]


def kernel_labels(names: Sequence[str]) -> list[str]:
    """A different label for each of the demangled names."""
    # Every kernel returns void, so that word only takes room.
    compared = [
        printable(name[:_CHARACTERS_COMPARED].removeprefix("void ")) for name in names[:NAMES_COMPARED]
    ]
    short = abbreviations(compared, _NAME_WIDTH, function_name, _WIDEST_NAME)
    labels = [short.get(name, name) for name in compared]
    labels += [printable(cut(name.removeprefix("void "), _NAME_WIDTH)) for name in names[NAMES_COMPARED:]]
    return _made_distinct(labels)


def _file_labels(files: Sequence[Location]) -> dict[Location, str]:
    """A file's own name. Where several have that name, also the folders in which they differ."""
    paths = ["/".join([file.file, *map(str, file.path)]) for file in files]
    paths = [printable(path[-_CHARACTERS_COMPARED:]) for path in paths]
    names = [path[file_name(path).start :] for path in paths]
    uses = Counter(names)
    needed = [path if uses[name] > 1 else name for path, name in zip(paths, names, strict=True)]
    short = abbreviations(needed[:NAMES_COMPARED], _FILE_WIDTH, file_name, _WIDEST_FILE)
    labels = [short.get(text) or cut(text, _WIDEST_FILE) for text in needed]
    return dict(zip(files, _made_distinct(labels), strict=True))


def _bundle_of(place: Location) -> str:
    return " > ".join(str(step) for step in place.path if step.kind == "bundle")


def _entry_of(place: Location) -> str:
    """By its number, since the name of an entry in a pack can take several lines."""
    return f"entry {place.path[-1].index}" if place.path else ""


def _with_copies(labels: dict[Location, str], rows: Sequence[KernelRow]) -> set[str]:
    """The labels under which some kernel stands twice for one target."""
    copies = Counter((labels[row.location], row.target, row.name) for row in rows)
    return {label for (label, _target, _name), total in copies.items() if total > 1}


def place_labels(places: Sequence[Location], rows: Sequence[KernelRow]) -> list[str]:
    """Each image's file. Its bundle and then its entry are added where the rows would look alike without."""
    files = _file_labels(list(dict.fromkeys(place.whole_file for place in places)))
    labels = {place: files[place.whole_file] for place in places}
    for part_of in (_bundle_of, _entry_of):
        unclear = _with_copies(labels, rows)
        parts = {place: part_of(place) for place, label in labels.items() if label in unclear}
        parts_by_label: dict[str, set[str]] = {label: set() for label in unclear}
        for place, part in parts.items():
            parts_by_label[labels[place]].add(part)
        for place, part in parts.items():
            # A part that all the places share tells nothing.
            if part and len(parts_by_label[labels[place]]) > 1:
                labels[place] += f" > {printable(cut(part, _FILE_WIDTH))}"
    return list(labels.values())
