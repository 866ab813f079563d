"""The short forms by which the report's table tells kernels, and their files, apart."""

from collections import Counter
from collections.abc import Sequence

from softgpu.analysis.kernels.rows import KernelRow
from softgpu.core.errors import Location, cut
from softgpu.render.abbreviate import abbreviations, file_name, function_name, numbered
from softgpu.render.text import printable

# One line of the table's column, and the two that a label may take to hold its differences.
_NAME_WIDTH, _WIDEST_NAME = 60, 120
_FILE_WIDTH, _WIDEST_FILE = 40, 96
# Past these bounds a label is only the start of the name, with a number.
_NAMES_COMPARED, _CHARACTERS_COMPARED = 50_000, 4096


def _made_distinct(labels: list[str]) -> list[str]:
    """Two symbols can have one demangled name, as static functions of two sources do."""
    uses = Counter(labels)
    with_numbers = numbered(labels)
    return [with_numbers[index] if uses[label] > 1 else label for index, label in enumerate(labels)]


def kernel_labels(names: Sequence[str]) -> list[str]:
    """A different label for each of the demangled names."""
    # Every kernel returns void, so that word only takes room.
    compared = [
        printable(name[:_CHARACTERS_COMPARED].removeprefix("void ")) for name in names[:_NAMES_COMPARED]
    ]
    short = abbreviations(compared, _NAME_WIDTH, function_name, _WIDEST_NAME)
    labels = [short.get(name, name) for name in compared]
    labels += [printable(cut(name.removeprefix("void "), _NAME_WIDTH)) for name in names[_NAMES_COMPARED:]]
    return _made_distinct(labels)


def _file_labels(files: Sequence[Location]) -> dict[Location, str]:
    """A file's own name. Where several have that name, also the folders in which they differ."""
    paths = ["/".join([file.file, *map(str, file.path)]) for file in files]
    paths = [printable(path[-_CHARACTERS_COMPARED:]) for path in paths]
    names = [path[file_name(path).start :] for path in paths]
    uses = Counter(names)
    needed = [path if uses[name] > 1 else name for path, name in zip(paths, names, strict=True)]
    short = abbreviations(needed[:_NAMES_COMPARED], _FILE_WIDTH, file_name, _WIDEST_FILE)
    labels = [short.get(text) or cut(text, _WIDEST_FILE) for text in needed]
    return dict(zip(files, _made_distinct(labels), strict=True))


def _place_in_file(place: Location) -> str:
    """A bundle's number says enough, since the table has the target."""
    inner = [step for step in place.path if step.kind != "member"]
    bundles = [step for step in inner if step.kind == "bundle"]
    return printable(cut(" > ".join(map(str, bundles or inner)), _WIDEST_FILE))


def place_labels(places: Sequence[Location], rows: Sequence[KernelRow]) -> list[str]:
    """Each image's file, and its place there if the file has one of its kernels twice for one target."""
    file_of = {place: place.whole_file for place in places}
    files = _file_labels(list(dict.fromkeys(file_of.values())))
    copies = Counter((file_of[row.location], row.target, row.name) for row in rows)
    with_copies = {file for (file, _target, _name), total in copies.items() if total > 1}
    labels = []
    for place, file in file_of.items():
        inside = _place_in_file(place) if file in with_copies else ""
        labels.append(f"{files[file]} > {inside}" if inside else files[file])
    return labels
