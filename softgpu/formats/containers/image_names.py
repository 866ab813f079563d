"""The names that the parts of a saved container image have."""

import re

from softgpu.core.region import Region
from softgpu.core.stream import ByteStream

DOCKER_INDEX, OCI_INDEX = "manifest.json", "index.json"
WHITEOUT, OPAQUE_WHITEOUT = ".wh.", ".wh..wh..opq"
OUTSIDE_IMAGE = (
    "this looks like layers outside their image, so the files that they delete or replace still count"
)

_INDEX_KEYS = {DOCKER_INDEX: b'"Layers"', OCI_INDEX: b'"manifests"'}
_INDEX_KEY_WITHIN_BYTES = 1 << 16
# A blob is named by its digest.
_BLOB = r"blobs/([a-z0-9]{1,32})/([0-9a-f]{64,128})"
# What Docker before version 25, Podman and crane write in place of blobs.
_OLDER_LAYER = r"[0-9a-f]{64}(/layer)?\.(tar|tar\.gz|tgz)"
_OLDER_CONFIGURATION = r"[0-9a-f]{64}\.json|sha256:[0-9a-f]{64}"


def digest_in_name(name: str) -> str | None:
    """Such as "sha256:e3b0...", for a blob."""
    blob = re.fullmatch(_BLOB, name)
    return f"{blob[1]}:{blob[2]}" if blob else None


def may_be_layer(name: str) -> bool:
    return bool(digest_in_name(name) or re.fullmatch(_OLDER_LAYER, name))


def may_be_document(name: str) -> bool:
    return name in _INDEX_KEYS or bool(digest_in_name(name) or re.fullmatch(_OLDER_CONFIGURATION, name))


def suggests_image(name: str, data: Region | ByteStream) -> bool:
    """Whether a file at the top of an archive is worth a search for the rest of an image."""
    if name in _INDEX_KEYS:
        return _INDEX_KEYS[name] in ByteStream.of(data).peek(_INDEX_KEY_WITHIN_BYTES)
    return may_be_layer(name)


def is_whiteout(path: str) -> bool:
    return path.rpartition("/")[2].startswith(WHITEOUT)


def is_part_of_image(path: str) -> bool:
    """For the files of an archive that is not read as an image."""
    return is_whiteout(path) or path.endswith(("/layer.tar", "/oci-layout"))
