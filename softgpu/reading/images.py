"""Reads one image that the walk found, and admits or rejects it by target. docs/cli.md gives the reasons."""

from softgpu.core.errors import Error, ExternalCode, UnsupportedTarget, quoted
from softgpu.core.limits import Meter
from softgpu.core.region import Region
from softgpu.formats.code_object.reader import CodeObject
from softgpu.model.image import External, Image
from softgpu.reading.position import Found
from softgpu.reading.request import Request
from softgpu.target.identity import Target, declared_target
from softgpu.target.matching import admits

# One read of a small object is quicker than a read for each of its tables.
_SMALL_OBJECT_BYTES = 1 << 16


def _rejected(image: Image, request: Request, finding: str, way_out: str = "any") -> Image:
    admitted = ", ".join(map(str, request.targets or ()))
    message = f"{finding}, expected {admitted}; --target {way_out} admits it"
    error = UnsupportedTarget(message, image.location)
    return image._replace(status="rejected", errors=(error,))


def _rejected_for_target(image: Image, request: Request) -> Image:
    if image.target is None:
        machine = image.elf.machine if image.elf else 0
        finding = f"the machine number is {machine:#x}, which is unknown"
        return _rejected(image, request, finding if machine else "the image names no AMD GPU")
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
    """Reads as much of an image as the request asks for. Damage and rejection are in its `status`."""
    label = found.label
    image = Image(
        location=found.location,
        size=found.size,
        kind=found.kind,
        entry_id=label.entry_id if label else None,
        target=label.target if label else None,
        external=found.external,
    )
    if found.external:
        return image if found.external.resolved else _failed(image, [_missing_code(found.external)])
    is_chosen = request.chosen is None or found.location in request.chosen
    if found.kind != "code_object":
        if not is_chosen:
            return _not_chosen(image)
        return image if admits(request.targets, image.target) else _rejected_for_target(image, request)
    assert found.region
    try:
        if is_chosen:
            return _read_code_object(image, found.region, request, meter)
        return _not_chosen(_with_names_only(image, found.region, request, meter))
    except Error as error:
        return _failed(image, [error])


def _not_chosen(image: Image) -> Image:
    error = UnsupportedTarget("this is not code that the device would load", image.location)
    return image._replace(status="rejected", errors=(error,))


def _with_names_only(image: Image, region: Region, request: Request, meter: Meter) -> Image:
    """Adds what an image exports, if others are compared with it. Damage in it is of no concern."""
    if request.names_in is None or not request.names_in(image.location):
        return image
    try:
        code = CodeObject(region, meter)
        definitions = code.read_definitions()
    except Error:
        return image
    return image._replace(elf=code.info, target=code.target(image.target), definitions=definitions)


def _so_far(image: Image, code: CodeObject) -> Image:
    """Adds what the header and any notes that were read say to what the container says."""
    return image._replace(target=code.target(image.target), elf=code.info, notes=code.notes)


def _read_code_object(image: Image, region: Region, request: Request, meter: Meter) -> Image:
    if request.kernels_for is None and region.size <= _SMALL_OBJECT_BYTES:
        region = region.in_memory()
    code = CodeObject(region, meter)
    names_processor = bool(code.info.machine)
    if names_processor and not admits(request.targets, code.header_target):
        return _rejected_for_target(_so_far(image, code), request)
    try:
        whole = _read_past_header(image, code, request)
    except Error as error:
        return _failed(_so_far(image, code), [*code.errors, error])
    return _failed(whole, code.errors) if code.errors and whole.status != "rejected" else whole


def _read_past_header(image: Image, code: CodeObject, request: Request) -> Image:
    is_wanted_here = request.kernels_in is None or request.kernels_in(image.location)
    wants_kernels = is_wanted_here and _is_among(code.header_target, request.kernels_for)
    # The loader takes a V2 object's target from its ISA note, whatever the header says.
    if wants_kernels or code.header_target is None or code.info.code_object_version == 2:
        code.read_notes()
    else:
        code.check_header()
    image = _so_far(image, code)
    if rejection := _rejection_by_notes(image, code, request):
        return rejection._replace(notes=None)
    if wants_kernels:
        image = _with_kernels(image, code, request)
    else:
        image = _with_names_only(image, code.elf.region, request, code.elf.meter)
    return _with_parts(image, code, request)


def _with_kernels(image: Image, code: CodeObject, request: Request) -> Image:
    kernels = code.read_kernels(image.target, request.estimates_sizes)
    wants_definitions = kernels is not None and "definitions" in request.parts
    definitions = code.read_definitions() if wants_definitions else None
    return image._replace(elf=code.info, metadata=code.metadata, kernels=kernels, definitions=definitions)


def _is_among(target: Target | None, processors: frozenset[str] | None) -> bool:
    return processors is None or (target is not None and target.processor in processors)


def _with_parts(image: Image, code: CodeObject, request: Request) -> Image:
    if _is_among(image.target, request.loading_for):
        image = image._replace(loading=code.read_loading())
    if "segments" in request.parts:
        image = image._replace(segments=code.read_segments())
    if "symbols" in request.parts:
        image = image._replace(symbols=code.read_symbols())
    if "relocations" in request.parts:
        image = image._replace(relocations=code.read_relocations())
    return image


def _rejection_by_notes(image: Image, code: CodeObject, request: Request) -> Image | None:
    """The header or a note must name a processor, and each that does must name an admitted one."""
    if request.targets is None:
        return None
    for text in code.noted_targets:
        noted = declared_target(text)
        if not admits(request.targets, noted):
            if noted and noted == image.target:
                return _rejected_for_target(image, request)
            return _rejected(image, request, f"amdhsa.target is {quoted(text)}")
    if code.header_target or code.noted_targets:
        return None if admits(request.targets, image.target) else _rejected_for_target(image, request)
    # Damage may be what hides the target, and is then the answer.
    if code.errors:
        return None
    return _rejected(image, request, "neither the ELF header nor a note names a processor")
