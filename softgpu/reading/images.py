"""Reads one image that the walk found, and admits or rejects it by target. docs/cli.md gives the reasons."""

from softgpu.core.errors import Error, ExternalCode, UnsupportedTarget, quoted
from softgpu.core.limits import Meter
from softgpu.core.region import NamedFile, Region
from softgpu.formats.code_object.reader import CodeObject
from softgpu.model.image import External, Image, Kernel, Metadata
from softgpu.reading.request import Request
from softgpu.reading.walk import Found
from softgpu.target.identity import Target, declared_target
from softgpu.target.matching import admits

# One read of a small object is quicker than a read for each of its tables.
_SMALL_OBJECT_BYTES = 1 << 16


def _rejected(image: Image, request: Request, found: str, way_out: str = "any") -> Image:
    admitted = ", ".join(map(str, request.targets or ()))
    error = UnsupportedTarget(f"{found}, expected {admitted}; --target {way_out} admits it", image.location)
    return image._replace(status="rejected", errors=(error,))


def _rejected_for_target(image: Image, request: Request) -> Image:
    if image.target is None:
        machine = image.elf.machine if image.elf else 0
        found = (
            f"the machine number is {machine:#x}, which is unknown"
            if machine
            else "the image names no AMD GPU"
        )
        return _rejected(image, request, found)
    is_known = image.target.profile is not None or image.kind == "spirv"
    return _rejected(image, request, f"the target is {image.target}", image.target.id if is_known else "any")


def _failed(image: Image, errors: list[Error]) -> Image:
    return image._replace(status="error", errors=tuple(error.at(image.location) for error in errors))


def _missing_code(external: External) -> ExternalCode:
    if external.kind == "thin_archive":
        return ExternalCode(
            f"a thin archive only names its member {quoted(external.key, 200)}; add it to the inputs"
        )
    return ExternalCode(
        f"the code is in a kpack archive under the key {quoted(external.key, 200)}; add it to the inputs "
        f"(the library looks in {quoted(list(external.search_paths), 300)})"
    )


def read_image(found: Found, request: Request, meter: Meter) -> Image:
    entry_id, target = (found.label.entry_id, found.label.target) if found.label else (None, None)
    image = Image(found.location, found.size, found.kind, entry_id, target=target, external=found.external)
    if found.external:
        return image if found.external.resolved else _failed(image, [_missing_code(found.external)])
    if request.chosen is not None and found.location not in request.chosen:
        error = UnsupportedTarget("this is not code that the device would load", found.location)
        return image._replace(status="rejected", errors=(error,))
    if found.kind != "code_object":
        return image if admits(request.targets, target) else _rejected_for_target(image, request)
    assert found.region
    try:
        return _read_code_object(image, found.region, request, meter)
    except Error as error:
        return _failed(image, [error])
    finally:
        if isinstance(found.region.store, NamedFile):
            found.region.store.close()


def _read_code_object(bare: Image, region: Region, request: Request, meter: Meter) -> Image:
    if request.kernels_for is None and region.size <= _SMALL_OBJECT_BYTES:
        region = region.in_memory()
    code, notes = CodeObject(region, meter), None

    def described(kernels: tuple[Kernel, ...] | None = None, metadata: Metadata | None = None) -> Image:
        return Image(*bare[:4], "ok", (), code.target(bare.target), code.info, notes, metadata, kernels)

    names_processor = bool(code.info.machine)
    if names_processor and not admits(request.targets, code.header_target):
        return _rejected_for_target(described(), request)
    try:
        wants_kernels = _is_among(code.header_target, request.kernels_for)
        # The loader takes a V2 object's target from its ISA note, whatever the header says.
        if wants_kernels or code.header_target is None or code.info.code_object_version == 2:
            code.read_notes()
            notes = tuple(code.notes) if code.notes or not code.errors else None
        else:
            code.check_header()
        if request.targets is not None and (rejection := _gate_on_notes(described(), code, request)):
            return rejection._replace(notes=None)
        if wants_kernels:
            image = described(code.read_kernels(code.target(bare.target)), code.metadata)
        else:
            image = described()
        if _is_among(image.target, request.loading_for):
            image = image._replace(loading=code.read_loading())
        if request.parts:
            image = _with_parts(image, code, request.parts)
    except Error as error:
        return _failed(described(), [*code.errors, error])
    return _failed(image, code.errors) if code.errors else image


def _is_among(target: Target | None, processors: frozenset[str] | None) -> bool:
    return processors is None or (target is not None and target.processor in processors)


def _with_parts(image: Image, code: CodeObject, parts: frozenset[str]) -> Image:
    return image._replace(
        definitions=code.read_definitions() if "definitions" in parts else None,
        segments=code.read_segments() if "segments" in parts else None,
        symbols=code.read_symbols() if "symbols" in parts else None,
        relocations=code.read_relocations() if "relocations" in parts else None,
    )


def _gate_on_notes(image: Image, code: CodeObject, request: Request) -> Image | None:
    """The header or a note must name a processor, and each that does must name an admitted one."""
    for text in code.noted_targets:
        noted = declared_target(text)
        if not admits(request.targets, noted):
            if noted and noted == image.target:
                return _rejected_for_target(image, request)
            return _rejected(image, request, f"amdhsa.target is {quoted(text)}")
    if code.header_target or code.noted_targets:
        return None if admits(request.targets, image.target) else _rejected_for_target(image, request)
    # Damage may be what hides the target, and is then the answer.
    return (
        None
        if code.errors
        else _rejected(image, request, "neither the ELF header nor a note names a processor")
    )
