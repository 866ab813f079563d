"""The rules for one image: its entry ID, header and notes against one another, and then each kernel."""

from collections.abc import Iterator

from softgpu.analysis.check.loading import is_linked, load_refusals
from softgpu.analysis.lint.findings import Fault, Finding
from softgpu.analysis.lint.kernel import kernel_faults
from softgpu.core.errors import quoted
from softgpu.model.image import HSA, ElfInfo, Image, Kernel
from softgpu.target.identity import FEATURES, SPIRV, Target, declared_target


def lint_image(image: Image) -> list[Finding]:
    location = image.location
    findings = [Finding(rule, message, location) for rule, message in _image_faults(image)]
    refusals = list(load_refusals(image))
    for refusal in refusals:
        message = f"the image cannot be loaded: {refusal.reason}"
        findings.append(Finding(refusal.rule, message, location, refusal.kernel))
    # Where a kernel's fault fails the whole image, the refusal has said so already.
    reported = {(refusal.rule, refusal.kernel) for refusal in refusals}
    for kernel, (rule, message) in _faults_of_kernels(image):
        if (rule, kernel.name) not in reported:
            findings.append(Finding(rule, message, location, kernel.name))
    return findings


def _faults_of_kernels(image: Image) -> Iterator[tuple[Kernel, Fault]]:
    processor = image.target.profile if image.target else None
    symbols: set[str] = set()
    for kernel in image.kernels or ():
        faults = list(kernel_faults(kernel, processor))
        symbol = kernel.symbol or f"{kernel.name}.kd"
        if symbol in symbols:
            faults.append(Fault("duplicate-kernel", "the metadata describes this kernel more than once"))
        symbols.add(symbol)
        # Damage is already an error, and may be what hides the missing part.
        if not image.errors:
            faults += _missing_parts(kernel, image)
        for fault in faults:
            yield kernel, fault


def _missing_parts(kernel: Kernel, image: Image) -> Iterator[Fault]:
    descriptor = kernel.descriptor
    if descriptor is None:
        if image.elf and image.elf.os_abi == HSA:
            yield Fault("descriptor-missing", "no symbol gives the descriptor that the metadata names")
    elif descriptor.amd_kernel_code:
        return
    elif kernel.metadata is None:
        yield Fault("descriptor-without-metadata", "no metadata note describes this descriptor")
    elif not is_linked(image):
        if kernel.descriptor_symbol and not kernel.descriptor_symbol.exported:
            yield Fault("descriptor-symbol", "the descriptor's symbol is local, so no loader will find it")
    elif _is_hidden_from_modules(kernel, image):
        message = (
            "its function is not in .dynsym, so hipModuleGetFunction does not find it; "
            "link with -shared, and export the function as well as its .kd symbol"
        )
        yield Fault("function-not-exported", message)


def _is_hidden_from_modules(kernel: Kernel, image: Image) -> bool:
    """Other rules report an image that does not load, and a kernel whose names disagree."""
    if (image.loading and image.loading.flaws) or kernel.symbol != f"{kernel.name}.kd":
        return False
    return kernel.function_symbol is None or not kernel.function_symbol.exported


def _image_faults(image: Image) -> Iterator[Fault]:
    claimed = declared_target(image.entry_id) if image.entry_id else None
    if claimed and not _is_of_promised_kind(image, claimed):
        yield Fault("entry-not-code", f"the entry is for {claimed}, but its bytes are of kind {image.kind}")
    elf, target = image.elf, image.target
    if elf is None:
        return
    if elf.machine and target and target.profile:
        yield from _target_faults(image, elf, target, claimed)
    elif elf.machine:
        message = f"machine number {elf.machine:#x} is unknown, so most checks could not run"
        yield Fault("unknown-processor", message)
    yield from _note_faults(image)


def _is_of_promised_kind(image: Image, claimed: Target) -> bool:
    """Bitcode may stand under any ID."""
    if image.kind in ("bitcode", "other"):
        return image.kind == "bitcode"
    return (image.kind == "spirv") == (claimed.selector == SPIRV)


def _agree(header: Target, stated: Target | None, may_omit_features: bool) -> bool:
    if stated is None or stated.processor != header.processor:
        return False
    for name in FEATURES:
        is_unknown = getattr(header, name) is None
        is_excused = may_omit_features and name not in stated.stated
        if not (is_unknown or is_excused) and header.stated.get(name) != stated.stated.get(name):
            return False
    return True


def _target_faults(image: Image, elf: ElfInfo, target: Target, claimed: Target | None) -> Iterator[Fault]:
    # Before V4 the header cannot say `any`.
    is_old = (elf.code_object_version or 0) < 4
    if claimed and claimed.selector != SPIRV and not _agree(target, claimed, may_omit_features=is_old):
        yield Fault("entry-id-mismatch", f"the entry ID says {claimed}, but the ELF header says {target}")
    if (noted := _disagreeing_note(image, target, is_old)) is not None:
        message = f"amdhsa.target is {quoted(noted)}, but the ELF header says {target}"
        yield Fault("metadata-target-mismatch", message)
    is_generic = target.kind == "generic"
    if elf.code_object_version and is_generic != bool(elf.generic_version):
        found = f"V{elf.code_object_version} with generic version {elf.generic_version or 0}"
        expected = "V6 and 1 or more" if is_generic else "0"
        yield Fault("generic-version", f"this {target.processor} object is {found}, expected {expected}")


def _disagreeing_note(image: Image, target: Target, is_old: bool) -> str | None:
    noted = [note.content.get("amdhsa.target") for note in image.notes or () if note.content]
    # Linking `any` code with `off` code gives an `off` header, and keeps both notes.
    may_omit_features = is_old or len(noted) > 1
    # gfx1250-strict is a mode of gfx1250, so a note may name either.
    allowed = (target, target._replace(selector=target.selector.removesuffix("-strict")))
    for text in (text for text in noted if isinstance(text, str)):
        if not any(_agree(each, declared_target(text), may_omit_features) for each in allowed):
            return text
    return None


def _note_faults(image: Image) -> Iterator[Fault]:
    for key in ("amdhsa.version", "amdhsa.printf"):
        if _notes_differ_in(key, image):
            message = f"the metadata notes differ in {key}, so comgr skips the later one"
            yield Fault("conflicting-notes", message)
    printf_tables = sum("amdhsa.printf" in note.content for note in image.notes or () if note.content)
    if printf_tables > 1 and not _notes_differ_in("amdhsa.printf", image):
        message = (
            "two metadata notes have amdhsa.printf, so comgr skips the later one up to ROCm 7.2; "
            "link the parts as bitcode, which gives one note"
        )
        yield Fault("repeated-printf", message)
    if _notes_differ_in("amdhsa.target", image):
        yield Fault("notes-differ", "the metadata notes give different values of amdhsa.target")


def _notes_differ_in(key: str, image: Image) -> bool:
    """The image's metadata has the first note's value."""
    if not image.metadata:
        return False
    contents = (note.content for note in image.notes or () if note.content)
    return any(key in content and content[key] != image.metadata.get(key) for content in contents)
