"""What a reading of the inputs gives, item by item and in file order."""

from typing import Generic, Literal, NamedTuple, TypeVar

from softgpu.core.errors import Error, Location
from softgpu.core.region import Region
from softgpu.model.image import Bundle, External, ImageKind
from softgpu.target.identity import Target

Summary = TypeVar("Summary", covariant=True)
# What the part being read may be: anything, part of a host binary, or device code on its own.
Scope = Literal["any", "host", "loose"]


class EntryLabel(NamedTuple):
    """A container's word that a member is a device image, and for what."""

    entry_id: str | None
    target: Target | None
    # Why HIP would pass over this entry whatever the device.
    obstacle: str | None = None
    triple: str | None = None

    @property
    def is_foreign(self) -> bool:
        """For another vendor's GPU."""
        stated = self.triple or self.entry_id
        return self.target is None and stated is not None and "amd" not in stated

    @property
    def is_host(self) -> bool:
        return self.entry_id is not None and self.entry_id.startswith("host-")


class ImagePlace(NamedTuple):
    """What its containers say of an image."""

    location: Location
    kind: ImageKind
    size: int | None
    label: EntryLabel | None = None
    external: External | None = None
    bundle: Bundle | None = None
    # The bytes of the input file for each byte of the image: an estimate, inside compressed data.
    stored_share: float = 1.0
    # The innermost compression method around the image, such as "deflate" or "zstd".
    stored_with: str | None = None
    # The same bytes have been read before, under another name of a hard link.
    is_repeat: bool = False


class ReadImage(NamedTuple, Generic[Summary]):
    """An image, cut down to the `summary` that the question needs.

    `data` and `bundle_data` are there on request, and last until the next item.
    """

    place: ImagePlace
    status: Literal["ok", "rejected", "error"]
    errors: tuple[Error, ...]
    remark: str | None
    summary: Summary
    data: Region | None = None
    bundle_data: Region | None = None


class Problem(NamedTuple):
    """An error that belongs to no image, with what is known of the part that it hides."""

    error: Error
    scope: Scope = "any"
    bundle: Bundle | None = None
    label: EntryLabel | None = None
    is_unfollowed_link: bool = False


class Notice(NamedTuple):
    """Something to tell the user that is no error."""

    location: Location | None
    message: str

    def __str__(self) -> str:
        return f"{self.location}: {self.message}" if self.location else self.message


class Skipped(NamedTuple):
    """What was recognised and left unread on purpose."""

    location: Location
    reason: str


class PlainFile(NamedTuple):
    """A file or member that is no image and no container. `data` is None if it is larger than was asked."""

    location: Location
    size: int
    data: bytes | None
    # A link that was not followed has no size and no data.
    is_link: bool = False
    # The request passed over it, so it may well hold device code.
    is_passed_over: bool = False
    # For a symbolic link in an archive, the path that it holds.
    link_target: str | None = None


class Fact(NamedTuple):
    """What a container says of itself, such as a package's name. The type of `detail` tells which."""

    location: Location
    detail: object
