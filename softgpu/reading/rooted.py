"""A machine's own places, which `--root` may put below a folder, and the small files that describe it."""

import os
from pathlib import Path, PurePosixPath

THIS_MACHINE = Path("/")
# Nothing lies below a device.
NOWHERE = Path(os.devnull, "nowhere")
# Where distributions keep shared libraries: Debian's folders, then Fedora's, then Arch's.
SYSTEM_LIBRARIES = (
    "/usr/lib/x86_64-linux-gnu",
    "/usr/lib/aarch64-linux-gnu",
    "/usr/lib/powerpc64le-linux-gnu",
    "/usr/lib64",
    "/usr/lib",
)
_MOST_LINKS = 40  # Linux's own limit
_MOST_CHARACTERS = 4 << 20


def below(root: Path, path: str | Path) -> Path:
    """Where an absolute path leads for a process whose root is `root`. No link leads out of it."""
    if root == THIS_MACHINE:
        return Path(path)
    reached: list[str] = []
    ahead = list(PurePosixPath(Path(path).as_posix()).parts)
    links = 0
    while ahead:
        name = ahead.pop(0)
        if name.startswith("/"):
            reached = []
        elif name == "..":
            reached = reached[:-1]
        elif not os.path.islink(link := root.joinpath(*reached, name)):
            reached.append(name)
        elif links == _MOST_LINKS:
            return NOWHERE
        else:
            links += 1
            ahead[:0] = PurePosixPath(os.readlink(link)).parts
    return root.joinpath(*reached)


def small_text(path: Path, most: int = _MOST_CHARACTERS) -> str:
    """The start of a regular file. Empty if there is none, or if it may not be read."""
    if not os.path.isfile(path):
        return ""
    try:
        with path.open(encoding="utf-8-sig", errors="replace") as file:
            return file.read(most)
    except OSError:
        return ""


def entries(folder: Path) -> list[Path]:
    """What a folder holds, by name. Empty if there is no folder, or if it may not be read."""
    try:
        return [folder / name for name in sorted(os.listdir(folder))]
    except (OSError, ValueError):
        return []
