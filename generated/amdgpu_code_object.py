# This is a generated file! Please edit source .ksy file and use kaitai-struct-compiler to rebuild
# type: ignore

import kaitaistruct
from kaitaistruct import KaitaiStruct, KaitaiStream, BytesIO
from enum import IntEnum


if getattr(kaitaistruct, 'API_VERSION', (0, 9)) < (0, 11):
    raise Exception("Incompatible Kaitai Struct Python API: 0.11 or later is required, but you have %s" % (kaitaistruct.__version__))

class AmdgpuCodeObject(KaitaiStruct):
    """An ELF file that holds the kernels for one AMD GPU target. The header names
    the target, notes describe the kernels, and each kernel has a descriptor that
    the hardware reads at launch. Start at `flags`, `note_areas` and `kernels`.
    
    .. seealso::
       ELF Code Object - https://github.com/llvm/llvm-project/blob/llvmorg-22.1.8/llvm/docs/AMDGPUUsage.rst
    """

    class FeatureStates(IntEnum):
        unsupported = 0
        either = 1
        disabled = 2
        enabled = 3

    class OsAbis(IntEnum):
        no_os = 0
        hsa = 64
        pal = 65
        mesa3d = 66

    class Processors(IntEnum):
        no_processor = 0
        r600 = 1
        r630 = 2
        rs880 = 3
        rv670 = 4
        rv710 = 5
        rv730 = 6
        rv770 = 7
        cedar = 8
        cypress = 9
        juniper = 10
        redwood = 11
        sumo = 12
        barts = 13
        caicos = 14
        cayman = 15
        turks = 16
        gfx600 = 32
        gfx601 = 33
        gfx700 = 34
        gfx701 = 35
        gfx702 = 36
        gfx703 = 37
        gfx704 = 38
        gfx801 = 40
        gfx802 = 41
        gfx803 = 42
        gfx810 = 43
        gfx900 = 44
        gfx902 = 45
        gfx904 = 46
        gfx906 = 47
        gfx908 = 48
        gfx909 = 49
        gfx90c = 50
        gfx1010 = 51
        gfx1011 = 52
        gfx1012 = 53
        gfx1030 = 54
        gfx1031 = 55
        gfx1032 = 56
        gfx1033 = 57
        gfx602 = 58
        gfx705 = 59
        gfx805 = 60
        gfx1035 = 61
        gfx1034 = 62
        gfx90a = 63
        gfx940 = 64
        gfx1100 = 65
        gfx1013 = 66
        gfx1150 = 67
        gfx1103 = 68
        gfx1036 = 69
        gfx1101 = 70
        gfx1102 = 71
        gfx1200 = 72
        gfx1250 = 73
        gfx1151 = 74
        gfx941 = 75
        gfx942 = 76
        gfx1201 = 78
        gfx950 = 79
        gfx1310 = 80
        gfx9_generic = 81
        gfx10_1_generic = 82
        gfx10_3_generic = 83
        gfx11_generic = 84
        gfx1152 = 85
        gfx1154 = 87
        gfx1153 = 88
        gfx12_generic = 89
        gfx1251 = 90
        gfx12_5_generic = 91
        gfx1172 = 92
        gfx1170 = 93
        gfx1171 = 94
        gfx9_4_generic = 95
        gfx11_7_generic = 98
        gfx13_generic = 99

    class RelocationTypes(IntEnum):
        no_relocation = 0
        abs32_lo = 1
        abs32_hi = 2
        abs64 = 3
        rel32 = 4
        rel64 = 5
        abs32 = 6
        gotpcrel = 7
        gotpcrel32_lo = 8
        gotpcrel32_hi = 9
        rel32_lo = 10
        rel32_hi = 11
        relative64 = 13
        rel16 = 14
    def __init__(self, _io, _parent=None, _root=None):
        super(AmdgpuCodeObject, self).__init__(_io)
        self._parent = _parent
        self._root = _root or self
        self._read()

    def _read(self):
        from . import elf_object
        self.elf = elf_object.ElfObject(self._io)
        _ = self.elf
        if not _.header.machine == 224:
            raise kaitaistruct.ValidationExprError(self.elf, self._io, u"/seq/0")


    def _fetch_instances(self):
        pass
        self.elf._fetch_instances()
        _ = self.flags
        if hasattr(self, '_m_flags'):
            pass
            self._m_flags._fetch_instances()

        _ = self.kernel_search
        if hasattr(self, '_m_kernel_search'):
            pass
            self._m_kernel_search._fetch_instances()

        _ = self.kernels
        if hasattr(self, '_m_kernels'):
            pass
            for i in range(len(self._m_kernels)):
                pass
                self._m_kernels[i]._fetch_instances()


        _ = self.note_areas
        if hasattr(self, '_m_note_areas'):
            pass
            for i in range(len(self._m_note_areas)):
                pass
                self._m_note_areas[i]._fetch_instances()


        _ = self.note_search
        if hasattr(self, '_m_note_search'):
            pass
            self._m_note_search._fetch_instances()


    class AmdgpuAreaSearch(KaitaiStruct):
        """Looks for a kernel's metadata in each note of one area."""
        def __init__(self, index, name, _io, _parent=None, _root=None):
            super(AmdgpuCodeObject.AmdgpuAreaSearch, self).__init__(_io)
            self._parent = _parent
            self._root = _root
            self.index = index
            self.name = name
            self._read()

        def _read(self):
            if self.num_notes != 0:
                pass
                self.steps = []
                i = 0
                while True:
                    _ = AmdgpuCodeObject.AmdgpuMetadataSearch(i, self.name, self._root.note_areas[self.index].body.notes[i], self._io, self, self._root)
                    self.steps.append(_)
                    if  ((_.is_found) or (_.index == self.num_notes - 1)) :
                        break
                    i += 1



        def _fetch_instances(self):
            pass
            if self.num_notes != 0:
                pass
                for i in range(len(self.steps)):
                    pass
                    self.steps[i]._fetch_instances()



        @property
        def is_found(self):
            if hasattr(self, '_m_is_found'):
                return self._m_is_found

            self._m_is_found =  ((self.num_notes != 0) and (self.steps[-1].is_found)) 
            return getattr(self, '_m_is_found', None)

        @property
        def num_notes(self):
            if hasattr(self, '_m_num_notes'):
                return self._m_num_notes

            self._m_num_notes = len(self._root.note_areas[self.index].body.notes)
            return getattr(self, '_m_num_notes', None)


    class AmdgpuEntrySearch(KaitaiStruct):
        """Finds the relocation that fills in a descriptor's entry offset. The offset
        counts from the descriptor and the field is 16 bytes into it, so the
        addend is 16 more than the entry.
        
        .. seealso::
           Relocation Records - https://github.com/llvm/llvm-project/blob/llvmorg-22.1.8/llvm/docs/AMDGPUUsage.rst
        """
        def __init__(self, section_index, place, _io, _parent=None, _root=None):
            super(AmdgpuCodeObject.AmdgpuEntrySearch, self).__init__(_io)
            self._parent = _parent
            self._root = _root
            self.section_index = section_index
            self.place = place
            self._read()

        def _read(self):
            from . import checked_range, elf_object, search_probe
            self.section_steps = []
            i = 0
            while True:
                _ = search_probe.SearchProbe(i,  ((self._root.elf.sections[i].kind == elf_object.ElfObject.SectionTypes.rela) and (self._root.elf.sections[i].info == self.section_index) and (self._root.elf.sections[i].has_body)) , self._io)
                self.section_steps.append(_)
                if  ((_.is_match) or (_.index == self._root.elf.num_sections - 1)) :
                    break
                i += 1
            if self.section_steps[-1].is_match:
                pass
                self.steps = []
                i = 0
                while True:
                    _ = search_probe.SearchProbe(i,  ((self.table.relocations[i].place == self.place) and (self.table.relocations[i].relocation_type == int(AmdgpuCodeObject.RelocationTypes.rel64))) , self._io)
                    self.steps.append(_)
                    if  ((_.is_match) or (_.index == len(self.table.relocations) - 1)) :
                        break
                    i += 1

            if self.is_found:
                pass
                self.symbol_range = checked_range.CheckedRange(self.table.relocations[self.steps[-1].index].symbol_index, 1, 1, self._root.elf.symbol_search.num_symbols, self._io)



        def _fetch_instances(self):
            pass
            for i in range(len(self.section_steps)):
                pass
                self.section_steps[i]._fetch_instances()

            if self.section_steps[-1].is_match:
                pass
                for i in range(len(self.steps)):
                    pass
                    self.steps[i]._fetch_instances()


            if self.is_found:
                pass
                self.symbol_range._fetch_instances()


        @property
        def entry_address(self):
            if hasattr(self, '_m_entry_address'):
                return self._m_entry_address

            if self.is_found:
                pass
                self._m_entry_address = ((self._root.elf.symbol_table.symbols[self.symbol_range.offset].value + self.table.relocations[self.steps[-1].index].addend) - 16)

            return getattr(self, '_m_entry_address', None)

        @property
        def is_found(self):
            if hasattr(self, '_m_is_found'):
                return self._m_is_found

            self._m_is_found =  ((self.section_steps[-1].is_match) and (self.steps[-1].is_match)) 
            return getattr(self, '_m_is_found', None)

        @property
        def table(self):
            if hasattr(self, '_m_table'):
                return self._m_table

            if self.section_steps[-1].is_match:
                pass
                self._m_table = self._root.elf.sections[self.section_steps[-1].index].body

            return getattr(self, '_m_table', None)


    class AmdgpuFlags(KaitaiStruct):
        """V4 and later give each feature two bits. V3, PAL, Mesa and V2 as clang 14
        writes it give each feature one bit, which is set for both on and any.
        
        .. seealso::
           Header - https://github.com/llvm/llvm-project/blob/llvmorg-22.1.8/llvm/docs/AMDGPUUsage.rst
        """
        def __init__(self, word, is_v4_layout, _io, _parent=None, _root=None):
            super(AmdgpuCodeObject.AmdgpuFlags, self).__init__(_io)
            self._parent = _parent
            self._root = _root
            self.word = word
            self.is_v4_layout = is_v4_layout
            self._read()

        def _read(self):
            pass


        def _fetch_instances(self):
            pass
            _ = self.generation_search
            if hasattr(self, '_m_generation_search'):
                pass
                self._m_generation_search._fetch_instances()


        @property
        def features(self):
            """What follows the processor in a target ID of this version.
            
            .. seealso::
               Target ID - https://github.com/llvm/llvm-project/blob/llvmorg-22.1.8/llvm/docs/AMDGPUUsage.rst
            """
            if hasattr(self, '_m_features'):
                return self._m_features

            self._m_features = ((u":sramecc+" if self.sramecc == AmdgpuCodeObject.FeatureStates.enabled else (u":sramecc-" if self.sramecc == AmdgpuCodeObject.FeatureStates.disabled else u"")) + (u":xnack+" if self.xnack == AmdgpuCodeObject.FeatureStates.enabled else (u":xnack-" if self.xnack == AmdgpuCodeObject.FeatureStates.disabled else u"")) if self.is_v4_layout else (u"+xnack" if self.is_xnack_v3 == True else u"") + (u"+sram-ecc" if self.is_sramecc_v3 == True else u""))
            return getattr(self, '_m_features', None)

        @property
        def generation(self):
            """The parameter of `amdgpu_kernel_descriptor`; 0 where the layout is not
            known.
            """
            if hasattr(self, '_m_generation'):
                return self._m_generation

            self._m_generation = self.generation_search.number
            return getattr(self, '_m_generation', None)

        @property
        def generation_search(self):
            if hasattr(self, '_m_generation_search'):
                return self._m_generation_search

            from . import amdgpu_generation
            self._m_generation_search = amdgpu_generation.AmdgpuGeneration(self.machine, self._io)
            return getattr(self, '_m_generation_search', None)

        @property
        def generic_version(self):
            """From V6 on, 1 or more for a generic processor; otherwise 0."""
            if hasattr(self, '_m_generic_version'):
                return self._m_generic_version

            if self.is_v4_layout:
                pass
                self._m_generic_version = self.word >> 24 & 255

            return getattr(self, '_m_generic_version', None)

        @property
        def is_sramecc_v3(self):
            if hasattr(self, '_m_is_sramecc_v3'):
                return self._m_is_sramecc_v3

            if (not (self.is_v4_layout)):
                pass
                self._m_is_sramecc_v3 = self.word & 512 != 0

            return getattr(self, '_m_is_sramecc_v3', None)

        @property
        def is_xnack_v3(self):
            if hasattr(self, '_m_is_xnack_v3'):
                return self._m_is_xnack_v3

            if (not (self.is_v4_layout)):
                pass
                self._m_is_xnack_v3 = self.word & 256 != 0

            return getattr(self, '_m_is_xnack_v3', None)

        @property
        def machine(self):
            """The processor; 0 when the header names none."""
            if hasattr(self, '_m_machine'):
                return self._m_machine

            self._m_machine = self.word & 255
            return getattr(self, '_m_machine', None)

        @property
        def processor(self):
            """For a processor newer than this spec, only `machine` is of use."""
            if hasattr(self, '_m_processor'):
                return self._m_processor

            self._m_processor = KaitaiStream.resolve_enum(AmdgpuCodeObject.Processors, self.machine)
            return getattr(self, '_m_processor', None)

        @property
        def sramecc(self):
            if hasattr(self, '_m_sramecc'):
                return self._m_sramecc

            if self.is_v4_layout:
                pass
                self._m_sramecc = KaitaiStream.resolve_enum(AmdgpuCodeObject.FeatureStates, (self.word >> 10 & 3))

            return getattr(self, '_m_sramecc', None)

        @property
        def xnack(self):
            if hasattr(self, '_m_xnack'):
                return self._m_xnack

            if self.is_v4_layout:
                pass
                self._m_xnack = KaitaiStream.resolve_enum(AmdgpuCodeObject.FeatureStates, (self.word >> 8 & 3))

            return getattr(self, '_m_xnack', None)


    class AmdgpuKernel(KaitaiStruct):
        def __init__(self, symbol_index, _io, _parent=None, _root=None):
            super(AmdgpuCodeObject.AmdgpuKernel, self).__init__(_io)
            self._parent = _parent
            self._root = _root
            self.symbol_index = symbol_index
            self._read()

        def _read(self):
            pass


        def _fetch_instances(self):
            pass
            _ = self.code
            if hasattr(self, '_m_code'):
                pass

            _ = self.descriptor
            if hasattr(self, '_m_descriptor'):
                pass
                self._m_descriptor._fetch_instances()

            _ = self.entry_search
            if hasattr(self, '_m_entry_search'):
                pass
                self._m_entry_search._fetch_instances()

            _ = self.function_place
            if hasattr(self, '_m_function_place'):
                pass
                self._m_function_place._fetch_instances()

            _ = self.function_steps
            if hasattr(self, '_m_function_steps'):
                pass
                for i in range(len(self._m_function_steps)):
                    pass
                    self._m_function_steps[i]._fetch_instances()


            _ = self.legacy_header
            if hasattr(self, '_m_legacy_header'):
                pass
                self._m_legacy_header._fetch_instances()

            _ = self.metadata_steps
            if hasattr(self, '_m_metadata_steps'):
                pass
                for i in range(len(self._m_metadata_steps)):
                    pass
                    self._m_metadata_steps[i]._fetch_instances()


            _ = self.place
            if hasattr(self, '_m_place'):
                pass
                self._m_place._fetch_instances()


        @property
        def code(self):
            """The machine code, without the functions that it calls."""
            if hasattr(self, '_m_code'):
                return self._m_code

            if self.len_code > 0:
                pass
                _pos = self._io.pos()
                self._io.seek((self.function_place.offset + self.function_place.size) - self.len_code)
                self._m_code = self._io.read_bytes(self.len_code)
                self._io.seek(_pos)

            return getattr(self, '_m_code', None)

        @property
        def descriptor(self):
            if hasattr(self, '_m_descriptor'):
                return self._m_descriptor

            from . import amdgpu_kernel_descriptor
            if (not (self.is_legacy)):
                pass
                _pos = self._io.pos()
                self._io.seek(self.place.offset)
                self._raw__m_descriptor = self._io.read_bytes(64)
                _io__raw__m_descriptor = KaitaiStream(BytesIO(self._raw__m_descriptor))
                self._m_descriptor = amdgpu_kernel_descriptor.AmdgpuKernelDescriptor(self._root.flags.generation, _io__raw__m_descriptor)
                self._io.seek(_pos)

            return getattr(self, '_m_descriptor', None)

        @property
        def entry_address(self):
            """Of the first instruction; in a relocatable file, an offset into its
            section.
            """
            if hasattr(self, '_m_entry_address'):
                return self._m_entry_address

            from . import elf_object
            self._m_entry_address = (self.symbol.value + self.legacy_header.kernel_code_entry_byte_offset if self.is_legacy else (self.entry_search.entry_address if  ((self._root.elf.num_sections != 0) and (self._root.elf.header.kind == elf_object.ElfObject.FileTypes.rel) and (self.entry_search.is_found))  else self.symbol.value + self.descriptor.kernel_code_entry_byte_offset))
            return getattr(self, '_m_entry_address', None)

        @property
        def entry_search(self):
            if hasattr(self, '_m_entry_search'):
                return self._m_entry_search

            from . import elf_object
            if  (((not (self.is_legacy))) and (self._root.elf.num_sections != 0) and (self._root.elf.header.kind == elf_object.ElfObject.FileTypes.rel)) :
                pass
                self._m_entry_search = AmdgpuCodeObject.AmdgpuEntrySearch(self.place.section_index, self.symbol.value + 16, self._io, self, self._root)

            return getattr(self, '_m_entry_search', None)

        @property
        def function_place(self):
            if hasattr(self, '_m_function_place'):
                return self._m_function_place

            if self.len_code > 0:
                pass
                self._m_function_place = AmdgpuCodeObject.AmdgpuSymbolPlace(self.function_steps[-1].index, self._root.elf.symbol_table.symbols[self.function_steps[-1].index].size, self._io, self, self._root)
                _ = self._m_function_place
                if not self.len_code <= _.size:
                    raise kaitaistruct.ValidationExprError(self._m_function_place, self._io, u"/types/amdgpu_kernel/instances/function_place")

            return getattr(self, '_m_function_place', None)

        @property
        def function_steps(self):
            if hasattr(self, '_m_function_steps'):
                return self._m_function_steps

            from . import search_probe
            self._m_function_steps = []
            i = 0
            while True:
                _ = search_probe.SearchProbe(i, self._root.elf.symbol_table.symbols[i].name == self.name, self._io)
                self._m_function_steps.append(_)
                if  ((_.is_match) or (_.index == self._root.elf.symbol_search.num_symbols - 1)) :
                    break
                i += 1
            return getattr(self, '_m_function_steps', None)

        @property
        def has_metadata(self):
            if hasattr(self, '_m_has_metadata'):
                return self._m_has_metadata

            self._m_has_metadata =  ((len(self._root.note_areas) != 0) and (self.metadata_steps[-1].is_found)) 
            return getattr(self, '_m_has_metadata', None)

        @property
        def is_legacy(self):
            """V1, V2 and Mesa kernels have a `legacy_header` and no `descriptor`."""
            if hasattr(self, '_m_is_legacy'):
                return self._m_is_legacy

            from . import elf_object
            self._m_is_legacy = self.symbol.kind == elf_object.ElfObject.SymbolTypes.amdgpu_hsa_kernel
            return getattr(self, '_m_is_legacy', None)

        @property
        def legacy_header(self):
            if hasattr(self, '_m_legacy_header'):
                return self._m_legacy_header

            from . import amd_kernel_code
            if self.is_legacy:
                pass
                _pos = self._io.pos()
                self._io.seek(self.place.offset)
                self._raw__m_legacy_header = self._io.read_bytes(256)
                _io__raw__m_legacy_header = KaitaiStream(BytesIO(self._raw__m_legacy_header))
                self._m_legacy_header = amd_kernel_code.AmdKernelCode(self._root.flags.generation, _io__raw__m_legacy_header)
                self._io.seek(_pos)

            return getattr(self, '_m_legacy_header', None)

        @property
        def len_code(self):
            """From the symbol that has the kernel's name. Not above 0 if there is no
            such symbol, or it states no size.
            """
            if hasattr(self, '_m_len_code'):
                return self._m_len_code

            self._m_len_code = (self.symbol.size - self.legacy_header.kernel_code_entry_byte_offset if self.is_legacy else (self._root.elf.symbol_table.symbols[self.function_steps[-1].index].size if self.function_steps[-1].is_match else 0))
            return getattr(self, '_m_len_code', None)

        @property
        def metadata(self):
            """The map in `amdhsa.kernels` whose `.name` is this kernel's, in code
            object V3 and later. It has the arguments, and the registers in use.
            """
            if hasattr(self, '_m_metadata'):
                return self._m_metadata

            if self.has_metadata:
                pass
                self._m_metadata = self.metadata_steps[-1].steps[-1].metadata

            return getattr(self, '_m_metadata', None)

        @property
        def metadata_steps(self):
            if hasattr(self, '_m_metadata_steps'):
                return self._m_metadata_steps

            if len(self._root.note_areas) != 0:
                pass
                self._m_metadata_steps = []
                i = 0
                while True:
                    _ = AmdgpuCodeObject.AmdgpuAreaSearch(i, self.name, self._io, self, self._root)
                    self._m_metadata_steps.append(_)
                    if  ((_.is_found) or (_.index == len(self._root.note_areas) - 1)) :
                        break
                    i += 1

            return getattr(self, '_m_metadata_steps', None)

        @property
        def name(self):
            if hasattr(self, '_m_name'):
                return self._m_name

            self._m_name = (self.symbol.name if self.is_legacy else self.symbol.name[0:len(self.symbol.name) - 3])
            return getattr(self, '_m_name', None)

        @property
        def place(self):
            if hasattr(self, '_m_place'):
                return self._m_place

            self._m_place = AmdgpuCodeObject.AmdgpuSymbolPlace(self.symbol_index, (256 if self.is_legacy else 64), self._io, self, self._root)
            return getattr(self, '_m_place', None)

        @property
        def summary(self):
            """For display."""
            if hasattr(self, '_m_summary'):
                return self._m_summary

            self._m_summary = ((str(self.legacy_header.workitem_vgpr_count) + u" VGPRs, " + str(self.legacy_header.wavefront_sgpr_count) + u" SGPRs, ") + u"LDS " + str(self.legacy_header.workgroup_group_segment_byte_size) if self.is_legacy else (u"" if self.descriptor.generation == 0 else (str(self.descriptor.vgprs_allocated) + u" VGPRs allocated, " if self.descriptor.generation >= 100 else str(self.descriptor.vgprs_allocated) + u" VGPRs and " + str(self.descriptor.sgprs_allocated) + u" SGPRs allocated, ")) + u"LDS " + str(self.descriptor.group_segment_fixed_size))
            return getattr(self, '_m_summary', None)

        @property
        def symbol(self):
            if hasattr(self, '_m_symbol'):
                return self._m_symbol

            self._m_symbol = self._root.elf.symbol_table.symbols[self.symbol_index]
            return getattr(self, '_m_symbol', None)


    class AmdgpuKernelSearch(KaitaiStruct):
        def __init__(self, _io, _parent=None, _root=None):
            super(AmdgpuCodeObject.AmdgpuKernelSearch, self).__init__(_io)
            self._parent = _parent
            self._root = _root
            self._read()

        def _read(self):
            from . import search_step
            self.symbols = []
            for i in range(self.last_index + 1):
                self.symbols.append(AmdgpuCodeObject.AmdgpuSymbolTest(i, self._io, self, self._root))

            self.steps = []
            for i in range(self.last_index + 1):
                self.steps.append(search_step.SearchStep(self.last_index - i, self.symbols[self.last_index - i].is_kernel, (0 if i == 0 else self.steps[i - 1].num_matches), (0 if i == 0 else self.steps[i - 1].match_index), self._io))



        def _fetch_instances(self):
            pass
            for i in range(len(self.symbols)):
                pass
                self.symbols[i]._fetch_instances()

            for i in range(len(self.steps)):
                pass
                self.steps[i]._fetch_instances()


        @property
        def last_index(self):
            if hasattr(self, '_m_last_index'):
                return self._m_last_index

            self._m_last_index = self._root.elf.symbol_search.num_symbols - 1
            return getattr(self, '_m_last_index', None)

        @property
        def num_matches(self):
            if hasattr(self, '_m_num_matches'):
                return self._m_num_matches

            self._m_num_matches = (0 if self.last_index < 0 else self.steps[-1].num_matches)
            return getattr(self, '_m_num_matches', None)


    class AmdgpuMetadataSearch(KaitaiStruct):
        """Looks for a kernel's metadata in one note.
        
        .. seealso::
           Code Object V3 Metadata - https://github.com/llvm/llvm-project/blob/llvmorg-22.1.8/llvm/docs/AMDGPUUsage.rst
        """
        def __init__(self, index, name, note, _io, _parent=None, _root=None):
            super(AmdgpuCodeObject.AmdgpuMetadataSearch, self).__init__(_io)
            self._parent = _parent
            self._root = _root
            self.index = index
            self.name = name
            self.note = note
            self._read()

        def _read(self):
            from . import msgpack_value, search_probe
            if self.has_keys:
                pass
                self.key_steps = []
                i = 0
                while True:
                    _ = search_probe.SearchProbe(i,  ((self.map.entries[i].key.label == u"amdhsa.kernels") and (self.map.entries[i].value.kind == msgpack_value.MsgpackValue.Kinds.array) and (self.map.entries[i].value.count != 0)) , self._io)
                    self.key_steps.append(_)
                    if  ((_.is_match) or (_.index == self.map.count - 1)) :
                        break
                    i += 1

            if self.has_kernels:
                pass
                self.kernel_steps = []
                i = 0
                while True:
                    _ = search_probe.SearchProbe(i, self.kernel_list.items[i].name == self.name, self._io)
                    self.kernel_steps.append(_)
                    if  ((_.is_match) or (_.index == self.kernel_list.count - 1)) :
                        break
                    i += 1



        def _fetch_instances(self):
            pass
            if self.has_keys:
                pass
                for i in range(len(self.key_steps)):
                    pass
                    self.key_steps[i]._fetch_instances()


            if self.has_kernels:
                pass
                for i in range(len(self.kernel_steps)):
                    pass
                    self.kernel_steps[i]._fetch_instances()



        @property
        def has_kernels(self):
            if hasattr(self, '_m_has_kernels'):
                return self._m_has_kernels

            self._m_has_kernels =  ((self.has_keys) and (self.key_steps[-1].is_match)) 
            return getattr(self, '_m_has_kernels', None)

        @property
        def has_keys(self):
            if hasattr(self, '_m_has_keys'):
                return self._m_has_keys

            from . import amdgpu_notes, msgpack_value
            self._m_has_keys =  ((self.note.kind == amdgpu_notes.AmdgpuNotes.NoteTypes.amdgpu_metadata) and (self.map.kind == msgpack_value.MsgpackValue.Kinds.map) and (self.map.count != 0)) 
            return getattr(self, '_m_has_keys', None)

        @property
        def is_found(self):
            if hasattr(self, '_m_is_found'):
                return self._m_is_found

            self._m_is_found =  ((self.has_kernels) and (self.kernel_steps[-1].is_match)) 
            return getattr(self, '_m_is_found', None)

        @property
        def kernel_list(self):
            if hasattr(self, '_m_kernel_list'):
                return self._m_kernel_list

            if self.has_kernels:
                pass
                self._m_kernel_list = self.map.entries[self.key_steps[-1].index].value

            return getattr(self, '_m_kernel_list', None)

        @property
        def map(self):
            if hasattr(self, '_m_map'):
                return self._m_map

            from . import amdgpu_notes
            if self.note.kind == amdgpu_notes.AmdgpuNotes.NoteTypes.amdgpu_metadata:
                pass
                self._m_map = self.note.body

            return getattr(self, '_m_map', None)

        @property
        def metadata(self):
            if hasattr(self, '_m_metadata'):
                return self._m_metadata

            if self.is_found:
                pass
                self._m_metadata = self.kernel_list.items[self.kernel_steps[-1].index]

            return getattr(self, '_m_metadata', None)


    class AmdgpuNoteArea(KaitaiStruct):
        def __init__(self, index, _io, _parent=None, _root=None):
            super(AmdgpuCodeObject.AmdgpuNoteArea, self).__init__(_io)
            self._parent = _parent
            self._root = _root
            self.index = index
            self._read()

        def _read(self):
            pass


        def _fetch_instances(self):
            pass
            _ = self.body
            if hasattr(self, '_m_body'):
                pass
                self._m_body._fetch_instances()

            _ = self.body_range
            if hasattr(self, '_m_body_range'):
                pass
                self._m_body_range._fetch_instances()


        @property
        def body(self):
            if hasattr(self, '_m_body'):
                return self._m_body

            from . import amdgpu_notes
            _pos = self._io.pos()
            self._io.seek(self.body_range.start)
            self._raw__m_body = self._io.read_bytes(self.body_range.size)
            _io__raw__m_body = KaitaiStream(BytesIO(self._raw__m_body))
            self._m_body = amdgpu_notes.AmdgpuNotes(self._root.elf.is_le, _io__raw__m_body)
            self._io.seek(_pos)
            return getattr(self, '_m_body', None)

        @property
        def body_range(self):
            if hasattr(self, '_m_body_range'):
                return self._m_body_range

            from . import checked_range
            self._m_body_range = checked_range.CheckedRange((self._root.elf.sections[self.index].ofs_body if self.is_section else self._root.elf.segments[self.index].ofs_body), (self._root.elf.sections[self.index].len_body if self.is_section else self._root.elf.segments[self.index].len_body), 1, self._root.elf.len_file, self._io)
            return getattr(self, '_m_body_range', None)

        @property
        def is_section(self):
            if hasattr(self, '_m_is_section'):
                return self._m_is_section

            self._m_is_section = self._root.elf.num_sections != 0
            return getattr(self, '_m_is_section', None)

        @property
        def name(self):
            if hasattr(self, '_m_name'):
                return self._m_name

            self._m_name = (self._root.elf.sections[self.index].name if self.is_section else u"PT_NOTE")
            return getattr(self, '_m_name', None)


    class AmdgpuNoteSearch(KaitaiStruct):
        def __init__(self, _io, _parent=None, _root=None):
            super(AmdgpuCodeObject.AmdgpuNoteSearch, self).__init__(_io)
            self._parent = _parent
            self._root = _root
            self._read()

        def _read(self):
            from . import elf_object, search_step
            self.steps = []
            for i in range(self.last_index + 1):
                self.steps.append(search_step.SearchStep(self.last_index - i, (self._root.elf.sections[self.last_index - i].kind == elf_object.ElfObject.SectionTypes.note if self._root.elf.num_sections != 0 else self._root.elf.segments[self.last_index - i].kind == elf_object.ElfObject.SegmentTypes.note), (0 if i == 0 else self.steps[i - 1].num_matches), (0 if i == 0 else self.steps[i - 1].match_index), self._io))



        def _fetch_instances(self):
            pass
            for i in range(len(self.steps)):
                pass
                self.steps[i]._fetch_instances()


        @property
        def last_index(self):
            if hasattr(self, '_m_last_index'):
                return self._m_last_index

            self._m_last_index = (self._root.elf.num_sections if self._root.elf.num_sections != 0 else self._root.elf.num_segments) - 1
            return getattr(self, '_m_last_index', None)

        @property
        def num_matches(self):
            if hasattr(self, '_m_num_matches'):
                return self._m_num_matches

            self._m_num_matches = (0 if self.last_index < 0 else self.steps[-1].num_matches)
            return getattr(self, '_m_num_matches', None)


    class AmdgpuSymbolPlace(KaitaiStruct):
        """Finds the bytes of a symbol in the file."""
        def __init__(self, symbol_index, size, _io, _parent=None, _root=None):
            super(AmdgpuCodeObject.AmdgpuSymbolPlace, self).__init__(_io)
            self._parent = _parent
            self._root = _root
            self.symbol_index = symbol_index
            self.size = size
            self._read()

        def _read(self):
            from . import checked_range, elf_object
            if self._root.elf.num_sections != 0:
                pass
                self.check = self._io.read_bytes(0)
                _ = self.check
                if not  ((self.symbol.section_index != 65535) or ( ((self._root.elf.symbol_search.has_extended_indexes) and (self.symbol_index < len(self._root.elf.symbol_search.extended_indexes.words))) )) :
                    raise kaitaistruct.ValidationExprError(self.check, self._io, u"/types/amdgpu_symbol_place/seq/0")

            if self._root.elf.num_sections != 0:
                pass
                self.index_range = checked_range.CheckedRange(self.section_index, 1, 1, self._root.elf.num_sections, self._io)
                _ = self.index_range
                if not self._root.elf.sections[self.section_index].has_body:
                    raise kaitaistruct.ValidationExprError(self.index_range, self._io, u"/types/amdgpu_symbol_place/seq/1")

            if self._root.elf.num_sections != 0:
                pass
                self.range_in_section = checked_range.CheckedRange(self.symbol.value - (0 if self._root.elf.header.kind == elf_object.ElfObject.FileTypes.rel else self._root.elf.sections[self.section_index].address), self.size, 1, self._root.elf.sections[self.section_index].body_range.size, self._io)

            if self._root.elf.num_sections == 0:
                pass
                self.range_in_segment = checked_range.CheckedRange(0, self.size, 1, self.symbol.address_search.len_rest, self._io)



        def _fetch_instances(self):
            pass
            if self._root.elf.num_sections != 0:
                pass

            if self._root.elf.num_sections != 0:
                pass
                self.index_range._fetch_instances()

            if self._root.elf.num_sections != 0:
                pass
                self.range_in_section._fetch_instances()

            if self._root.elf.num_sections == 0:
                pass
                self.range_in_segment._fetch_instances()


        @property
        def offset(self):
            if hasattr(self, '_m_offset'):
                return self._m_offset

            self._m_offset = (self._root.elf.sections[self.section_index].body_range.start + self.range_in_section.start if self._root.elf.num_sections != 0 else self.symbol.address_search.offset)
            return getattr(self, '_m_offset', None)

        @property
        def section_index(self):
            if hasattr(self, '_m_section_index'):
                return self._m_section_index

            self._m_section_index = (self._root.elf.symbol_search.extended_indexes.words[self.symbol_index].value if  ((self.symbol.section_index == 65535) and (self._root.elf.num_sections != 0))  else self.symbol.section_index)
            return getattr(self, '_m_section_index', None)

        @property
        def symbol(self):
            if hasattr(self, '_m_symbol'):
                return self._m_symbol

            self._m_symbol = self._root.elf.symbol_table.symbols[self.symbol_index]
            return getattr(self, '_m_symbol', None)


    class AmdgpuSymbolTest(KaitaiStruct):
        """
        .. seealso::
           Symbols - https://github.com/llvm/llvm-project/blob/llvmorg-22.1.8/llvm/docs/AMDGPUUsage.rst
        """
        def __init__(self, index, _io, _parent=None, _root=None):
            super(AmdgpuCodeObject.AmdgpuSymbolTest, self).__init__(_io)
            self._parent = _parent
            self._root = _root
            self.index = index
            self._read()

        def _read(self):
            pass


        def _fetch_instances(self):
            pass

        @property
        def is_kernel(self):
            if hasattr(self, '_m_is_kernel'):
                return self._m_is_kernel

            from . import elf_object
            self._m_is_kernel =  ((self.symbol.section_index != 0) and ( ((self.symbol.section_index < 65280) or (self.symbol.section_index == 65535)) ) and ( ((self.symbol.kind == elf_object.ElfObject.SymbolTypes.amdgpu_hsa_kernel) or ( ((len(self.symbol.name) > 3) and (self.symbol.name[len(self.symbol.name) - 3:len(self.symbol.name)] == u".kd")) )) )) 
            return getattr(self, '_m_is_kernel', None)

        @property
        def symbol(self):
            if hasattr(self, '_m_symbol'):
                return self._m_symbol

            self._m_symbol = self._root.elf.symbol_table.symbols[self.index]
            return getattr(self, '_m_symbol', None)


    @property
    def code_object_version(self):
        """V1 also reads as 2; only the code object version note tells them apart."""
        if hasattr(self, '_m_code_object_version'):
            return self._m_code_object_version

        if self.is_hsa:
            pass
            self._m_code_object_version = self.elf.abi_version + 2

        return getattr(self, '_m_code_object_version', None)

    @property
    def flags(self):
        if hasattr(self, '_m_flags'):
            return self._m_flags

        _pos = self._io.pos()
        self._io.seek(0)
        self._m_flags = AmdgpuCodeObject.AmdgpuFlags(self.elf.header.flags,  ((self.is_hsa) and (self.elf.abi_version >= 2)) , self._io, self, self._root)
        self._io.seek(_pos)
        return getattr(self, '_m_flags', None)

    @property
    def is_hsa(self):
        if hasattr(self, '_m_is_hsa'):
            return self._m_is_hsa

        self._m_is_hsa = self.elf.os_abi == int(AmdgpuCodeObject.OsAbis.hsa)
        return getattr(self, '_m_is_hsa', None)

    @property
    def kernel_search(self):
        if hasattr(self, '_m_kernel_search'):
            return self._m_kernel_search

        self._m_kernel_search = AmdgpuCodeObject.AmdgpuKernelSearch(self._io, self, self._root)
        return getattr(self, '_m_kernel_search', None)

    @property
    def kernels(self):
        """In symbol table order. A loader finds kernels by their symbols too, so the
        list does not depend on the metadata notes.
        """
        if hasattr(self, '_m_kernels'):
            return self._m_kernels

        self._m_kernels = []
        for i in range(self.kernel_search.num_matches):
            self._m_kernels.append(AmdgpuCodeObject.AmdgpuKernel(self.kernel_search.steps[self.kernel_search.last_index - (0 if i == 0 else self.kernels[i - 1].symbol_index + 1)].match_index, self._io, self, self._root))

        return getattr(self, '_m_kernels', None)

    @property
    def note_areas(self):
        """The note sections or, in a file without section headers, the note
        segments. A linked file has the same notes in both.
        """
        if hasattr(self, '_m_note_areas'):
            return self._m_note_areas

        self._m_note_areas = []
        for i in range(self.note_search.num_matches):
            self._m_note_areas.append(AmdgpuCodeObject.AmdgpuNoteArea(self.note_search.steps[self.note_search.last_index - (0 if i == 0 else self.note_areas[i - 1].index + 1)].match_index, self._io, self, self._root))

        return getattr(self, '_m_note_areas', None)

    @property
    def note_search(self):
        if hasattr(self, '_m_note_search'):
            return self._m_note_search

        self._m_note_search = AmdgpuCodeObject.AmdgpuNoteSearch(self._io, self, self._root)
        return getattr(self, '_m_note_search', None)

    @property
    def os_abi(self):
        if hasattr(self, '_m_os_abi'):
            return self._m_os_abi

        self._m_os_abi = KaitaiStream.resolve_enum(AmdgpuCodeObject.OsAbis, self.elf.os_abi)
        return getattr(self, '_m_os_abi', None)


