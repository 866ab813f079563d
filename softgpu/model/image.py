"""What reading gives: images and their kernels. Use them by attribute, not by position."""

from collections.abc import Callable, Mapping, Sequence
from typing import Literal, NamedTuple

from softgpu.core.brief import brief_repr
from softgpu.core.errors import Error, Location, quoted
from softgpu.model.argument import Argument as Argument
from softgpu.model.argument import Metadata as Metadata
from softgpu.model.argument import MetadataKey
from softgpu.model.descriptor import DESCRIPTOR_WORDS as DESCRIPTOR_WORDS
from softgpu.model.descriptor import Descriptor as Descriptor
from softgpu.model.descriptor import Fields as Fields
from softgpu.model.loader import Definitions, NamedSymbol, Relocation, Segment
from softgpu.model.loading import Loading
from softgpu.model.printf import PrintfFormat, parse_format
from softgpu.model.registers import InitialRegister, initial_registers
from softgpu.target.identity import Target
from softgpu.target.processors import PROCESSORS

ImageKind = Literal["code_object", "bitcode", "spirv", "brig", "external", "other"]
# Makes a record from a tuple of all its fields, in a third of its constructor's time.
record = tuple.__new__


class Symbol(NamedTuple):
    address: int
    size: int
    symbol_type: int
    section_index: int
    exported: bool


class _Kernel(NamedTuple):
    name: str
    metadata: Metadata | None
    descriptor: Descriptor | None
    descriptor_symbol: Symbol | None
    function_symbol: Symbol | None
    processor: str | None = None
    # Where `code_size` is None: the bytes up to the next function, or to the end of the section.
    estimated_code_size: int | None = None


class Kernel(_Kernel):
    """One kernel. The counts and sizes below come from `metadata` alone, never from the descriptor."""

    __slots__ = ()
    symbol = MetadataKey[str]()
    language = MetadataKey[str]()
    kind = MetadataKey[str]()
    vgpr_count = MetadataKey[int]()
    agpr_count = MetadataKey[int]()
    sgpr_count = MetadataKey[int]()
    vgpr_spill_count = MetadataKey[int]()
    sgpr_spill_count = MetadataKey[int]()
    private_segment_fixed_size = MetadataKey[int]()
    group_segment_fixed_size = MetadataKey[int]()
    kernarg_segment_size = MetadataKey[int]()
    kernarg_segment_align = MetadataKey[int]()
    wavefront_size = MetadataKey[int]()
    max_flat_workgroup_size = MetadataKey[int]()
    reqd_workgroup_size = MetadataKey[list[int]]()
    uses_dynamic_stack = MetadataKey[bool]()
    workgroup_processor_mode = MetadataKey[int]()
    uniform_work_group_size = MetadataKey[int]()

    @property
    def args(self) -> tuple[Argument, ...] | None:
        return None if self.metadata is None else tuple(map(Argument, self.metadata.get(".args", ())))

    @property
    def code_size(self) -> int | None:
        """From the function symbol. Hand-written assembly often states no size."""
        return (self.function_symbol.size or None) if self.function_symbol else None

    @property
    def initial_registers(self) -> tuple[InitialRegister, ...] | None:
        """What a wave finds in its registers. None without a descriptor or a known processor."""
        gpu = PROCESSORS.get(self.processor or "")
        if not (self.descriptor and gpu and gpu.generation):
            return None
        return tuple(initial_registers(self.descriptor, self.args or (), gpu))

    def pack_args(
        self,
        *values: object,
        grid: int | Sequence[int] | None = None,
        block: int | Sequence[int] | None = None,
        global_size: int | Sequence[int] | None = None,
        dynamic_lds: int = 0,
        hidden: Mapping[str, object] | None = None,
    ) -> bytes:
        """The kernarg segment for a launch, from an int, a float or bytes for each explicit argument.

        `grid` counts blocks, as HIP does, and `global_size` work-items, as OpenCL does. `hidden` sets other
        hidden arguments by their value kind; the rest are 0. What does not fit raises ValueError.
        """
        from softgpu.model.kernargs import Signature, hidden_values, pack_arguments

        signature = Signature(
            name=self.name,
            arguments=self.args,
            segment_size=self.kernarg_segment_size,
            largest_block=self.max_flat_workgroup_size,
            required_block=self.reqd_workgroup_size,
        )
        implied = hidden_values(signature, block, grid, global_size, hidden or {})
        return pack_arguments(signature, values, {"hidden_dynamic_lds_size": dynamic_lds} | implied)

    def __repr__(self) -> str:
        return brief_repr(self)


class Note(NamedTuple):
    """`content` is None for an unknown type, and for metadata that could not be decoded."""

    owner: str
    type: int
    type_name: str | None
    size: int
    content: Metadata | None


# Values of `ElfInfo.file_type` and `ElfInfo.os_abi`.
RELOCATABLE = 1
HSA, PAL, MESA = 64, 65, 66


class ElfInfo(NamedTuple):
    format: str
    arch: str | None
    code_object_version: int | None
    os_abi: int
    file_type: int
    flags: int
    machine: int
    generic_version: int | None
    hsa_sections: tuple[Metadata, ...] | None = None


class External(NamedTuple):
    """Where an external image's code is: a kpack key, or the path of a thin archive's member."""

    kind: Literal["kpack", "thin_archive"]
    key: str
    search_paths: tuple[str, ...]
    resolved: bool = False


class Packing(NamedTuple):
    """How a set of alternative images is stored. A size is None where the set has no bytes of its own."""

    format: Literal["bundle", "rdc", "offload_binary", "kpack", "aks2", "kdb"]
    size: int | None
    stored_size: int | None
    compression: str | None = None
    compressed_version: int | None = None
    # The host maps the section that holds it (SHF_ALLOC), as in a linked file.
    is_loaded: bool = False


class Bundle(NamedTuple):
    """A set of images from which a runtime picks one."""

    location: Location
    packing: Packing
    embedded: bool
    # Which input it is in. A file that is named twice gives two bundles at one location.
    input_number: int = 0


class Image(NamedTuple):
    """One device image. `notes`, `metadata`, `kernels` and the loader's tables are None unless read."""

    location: Location
    size: int | None
    kind: ImageKind
    entry_id: str | None
    status: Literal["ok", "rejected", "error"] = "ok"
    errors: tuple[Error, ...] = ()
    target: Target | None = None
    elf: ElfInfo | None = None
    notes: tuple[Note, ...] | None = None
    metadata: Metadata | None = None
    kernels: tuple[Kernel, ...] | None = None
    external: External | None = None
    data: bytes | None = None
    loading: Loading | None = None
    definitions: Definitions | None = None
    segments: tuple[Segment, ...] | None = None
    symbols: tuple[NamedSymbol, ...] | None = None
    relocations: tuple[Relocation, ...] | None = None
    # What `load` calls. `read` supplies it with the data, since the model parses nothing itself.
    loader: Callable[[bytes, int, Mapping[str, int]], bytes] | None = None

    def __repr__(self) -> str:
        return brief_repr(self)

    def kernel(self, name: str) -> Kernel:
        """The kernel of this mangled name, with or without `.kd`. Raises KeyError if there is none."""
        for kernel in self.kernels or ():
            if name in (kernel.name, kernel.symbol, f"{kernel.name}.kd"):
                return kernel
        raise KeyError(f"{self.location} has no kernel {quoted(name, 200)}")

    def load(self, base: int = 0, externals: Mapping[str, int] | None = None) -> bytes:
        """The bytes as they lie in memory, from the object's address 0 on, once it is loaded at `base`.

        `externals` gives the addresses of symbols that the object needs and does not define.
        """
        if self.kind != "code_object" or self.external:
            raise ValueError(f"{self.location} is no code object, so it cannot be loaded")
        if self.data is None or self.loader is None:
            raise ValueError("`load` needs the image's bytes: call softgpu.read(..., with_data=True)")
        if not 0 <= base < 1 << 64:
            raise ValueError(f"`base` is {base:#x}, expected an address of 64 bits")
        try:
            return self.loader(self.data, base, externals or {})
        except Error as error:
            raise error.at(self.location) from None

    @property
    def printf_formats(self) -> tuple[PrintfFormat, ...] | None:
        """The entries of `amdhsa.printf`. None where no metadata was read."""
        if self.metadata is None:
            return None
        entries = self.metadata.get("amdhsa.printf")
        if not isinstance(entries, list):
            return ()
        return tuple(parse_format(entry) for entry in entries if isinstance(entry, str))

    @property
    def remark(self) -> str | None:
        """What a reader should know that is no error."""
        if self.kind == "brig":
            return "BRIG is HSAIL in binary form: it needs a finalizer before any GPU can load it"
        if self.elf and self.elf.machine and not (self.target and self.target.profile):
            return (
                f"unknown machine number {self.elf.machine:#x}: the processor may be newer than this release"
            )
        return None
