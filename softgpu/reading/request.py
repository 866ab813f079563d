"""What a question needs of the inputs. Reading does no work that is not asked for."""

from collections.abc import Callable
from typing import NamedTuple

from softgpu.core.errors import Location
from softgpu.target.identity import Target

ALL_PROCESSORS = None
NO_PROCESSORS: frozenset[str] = frozenset()
# As `kernels_for`, it leaves each image with no more than its header says.
HEADERS_ONLY = NO_PROCESSORS

# From a plain file's path to the most bytes of it that are wanted: 0 for its name and size, None for nothing.
FileFilter = Callable[[str], int | None]


class Request(NamedTuple):
    """What a question needs of the inputs. It goes to the workers, so it must be picklable."""

    # The images of other targets, or at other places, are rejected. None admits all.
    targets: tuple[Target, ...] | None = None
    chosen: frozenset[Location] | None = None
    # The processors whose notes and kernels are read. None is all of them.
    kernels_for: frozenset[str] | None = ALL_PROCESSORS
    # Narrows `kernels_for` to the images at certain places.
    kernels_in: Callable[[Location], bool] | None = None
    # Fills in `Kernel.estimated_code_size`, which takes a look at the static symbol table.
    estimates_sizes: bool = True
    with_data: bool = False
    wanted_files: tuple[FileFilter, ...] = ()
    # Looks only for the wanted files: it enters archives, and reads no image.
    files_only: bool = False
    # With `files_only`, also gives the location of every file, member and kpack key.
    with_locations: bool = False
    # The files and archive members that are neither read nor expanded. Each gives a `PlainFile`.
    # A file that the user named is read all the same.
    passes_over: Callable[[Location], bool] | None = None
    # Reads a hard link in an archive under each of its names, as in a folder, and not only under the first.
    every_name: bool = False
    # The types of `Fact.detail` that are wanted.
    facts: frozenset[type] = frozenset()
    # The caller keeps a small record of each image until the end, which counts as result memory.
    keeps_results: bool = False
    # Makes an error of a link that leads out of the inputs, which a verdict on all the code cannot ignore.
    is_verdict: bool = False
    # The processors whose images get `Image.loading`, which needs no metadata. None is all of them.
    loading_for: frozenset[str] | None = NO_PROCESSORS
    # Where the names that an image exports are read although its kernels are not, to compare it with others.
    names_in: Callable[[Location], bool] | None = None
    # The optional parts, such as "symbols", that are read of every admitted code object.
    parts: frozenset[str] = frozenset()

    @property
    def reads_all_kernels(self) -> bool:
        return self.kernels_for is ALL_PROCESSORS

    def wanted_bytes(self, path: str) -> int | None:
        sizes = (size for wants in self.wanted_files if (size := wants(path)) is not None)
        return max(sizes, default=None)
