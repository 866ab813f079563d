"""From a saved container image's JSON documents to its layers (the OCI specification, image-layout.md)."""

from collections.abc import Callable
from contextlib import suppress
from typing import Any, NamedTuple

from softgpu.core.errors import Malformed, cut
from softgpu.core.limits import Budget
from softgpu.formats.containers.image_names import DOCKER_INDEX, OCI_INDEX, digest_in_name
from softgpu.formats.containers.tar_entries import normal_path
from softgpu.formats.kaitai import admit_rows
from softgpu.model.package import Archive

_NAME_ANNOTATIONS = ("io.containerd.image.name", "org.opencontainers.image.ref.name")
_TITLE_ANNOTATION = "org.opencontainers.image.title"

# From a file's name to its JSON. It gives None for a file that is absent or has been given before.
DocumentReader = Callable[[str], Any]


class LayerReference(NamedTuple):
    """What an image says of one of its layers."""

    name: str
    # Such as "sha256:e3b0...": of a blob as it is stored, and of any other layer once it is expanded.
    digest: str | None
    size: int | None = None
    # Attestations and artifacts put files of any kind in the place of layers.
    is_attachment: bool = False


class Manifests(NamedTuple):
    """The first image's name, and each image's layers from the lowest up."""

    identity: Archive
    stacks: list[list[LayerReference]]


def read_manifests(
    read_document: DocumentReader, has_file: Callable[[str], bool], budget: Budget
) -> Manifests:
    docker_index = read_document(DOCKER_INDEX)
    listed = docker_index if isinstance(docker_index, list) else []
    images = [image for image in listed if _field(image, "Layers", list)]
    if not images:
        return _oci_manifests(read_document, budget)
    stacks = [_docker_stack(image, read_document, budget) for image in images]

    # Since version 25, Docker writes both indexes. Only the OCI one has every platform that was saved.
    known = {_names(stack) for stack in stacks}
    with suppress(Malformed):
        for stack in _oci_manifests(read_document, budget).stacks:
            if _names(stack) not in known and all(map(has_file, _names(stack))):
                stacks.append(stack)
    tags = _field(images[0], "RepoTags", list)
    return Manifests(_identity(tags[0] if tags else None), stacks)


def _names(stack: list[LayerReference]) -> tuple[str, ...]:
    return tuple(layer.name for layer in stack)


def _field(document: Any, key: str, kind: type) -> Any:
    """An empty value, unless the document has one of this kind."""
    value = document.get(key) if isinstance(document, dict) else None
    return value if isinstance(value, kind) else kind()


def _rows(document: Any, key: str, budget: Budget) -> list[Any]:
    rows: list[Any] = _field(document, key, list)
    admit_rows(len(rows), f"the number of the image's {key}", budget)
    return rows


def _identity(reference: Any) -> Archive:
    """From a reference such as registry:5000/team/app:1.0."""
    if not (isinstance(reference, str) and reference):
        return Archive("image")
    name, colon, tag = cut(reference).rpartition(":")
    if colon and "/" not in tag:
        return Archive("image", name=name, version=tag)
    return Archive("image", name=cut(reference))


def _docker_stack(image: Any, read_document: DocumentReader, budget: Budget) -> list[LayerReference]:
    configuration = read_document(normal_path(_field(image, "Config", str)))
    expanded_digests = _field(_field(configuration, "rootfs", dict), "diff_ids", list)
    stack = []
    for number, path in enumerate(_rows(image, "Layers", budget)):
        name = normal_path(str(path))
        digest = digest_in_name(name)
        if digest is None and number < len(expanded_digests):
            digest = cut(str(expanded_digests[number]))
        stack.append(LayerReference(name, digest))
    return stack


def _blob_name(descriptor: Any) -> str:
    return "blobs/" + cut(_field(descriptor, "digest", str)).replace(":", "/")


def _oci_layer(descriptor: Any) -> LayerReference:
    media_type = _field(descriptor, "mediaType", str) or "tar"
    has_title = _TITLE_ANNOTATION in _field(descriptor, "annotations", dict)
    return LayerReference(
        name=_blob_name(descriptor),
        digest=cut(_field(descriptor, "digest", str)),
        size=_field(descriptor, "size", int) or None,
        is_attachment="tar" not in media_type or has_title,
    )


def _oci_manifests(read_document: DocumentReader, budget: Budget) -> Manifests:
    descriptors = _rows(read_document(OCI_INDEX), "manifests", budget)
    if not descriptors:
        return Manifests(Archive("image"), [])
    annotations = _field(descriptors[0], "annotations", dict)
    references = [annotations[key] for key in _NAME_ANNOTATIONS if annotations.get(key)]

    # An index may lead to further indexes. It names the manifests of every platform, and only some are saved.
    pending, stacks = [_blob_name(descriptor) for descriptor in descriptors], []
    for name in pending:
        document = read_document(name)
        pending += map(_blob_name, _rows(document, "manifests", budget))
        if isinstance(document, dict) and "layers" in document:
            stacks.append([_oci_layer(layer) for layer in _rows(document, "layers", budget)])
    if not stacks:
        raise Malformed(f"the archive lacks every manifest that {OCI_INDEX} leads to")
    return Manifests(_identity(references[0] if references else None), stacks)
