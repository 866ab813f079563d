# This is a generated file! Please edit source .ksy file and use kaitai-struct-compiler to rebuild
# type: ignore

import kaitaistruct
from kaitaistruct import KaitaiStruct, KaitaiStream, BytesIO
from enum import IntEnum


if getattr(kaitaistruct, 'API_VERSION', (0, 9)) < (0, 11):
    raise Exception("Incompatible Kaitai Struct Python API: 0.11 or later is required, but you have %s" % (kaitaistruct.__version__))

class HostBinary(KaitaiStruct):
    """An ELF, PE or COFF file in which Clang has stored device code for HIP or
    OpenMP. Start at `offload_sections`. They are known by name, so a file whose
    section headers were stripped shows none.
    
    .. seealso::
       Source - https://github.com/llvm/llvm-project/blob/llvmorg-22.1.8/clang/lib/CodeGen/CGCUDANV.cpp
    
    
    .. seealso::
       Source - https://github.com/llvm/llvm-project/blob/llvmorg-22.1.8/clang/docs/OffloadingDesign.rst
    """

    class HostSectionKinds(IntEnum):
        other = 0
        fat_binary = 1
        fat_wrappers = 2
        offload_binaries = 3
        kpack_reference = 4
        bundle_entry = 5
    def __init__(self, _io, _parent=None, _root=None):
        super(HostBinary, self).__init__(_io)
        self._parent = _parent
        self._root = _root or self
        self._read()

    def _read(self):
        from . import elf_object, pe_coff
        if self.is_elf:
            pass
            self.elf = elf_object.ElfObject(self._io)

        if (not (self.is_elf)):
            pass
            self.coff = pe_coff.PeCoff(self._io)



    def _fetch_instances(self):
        pass
        if self.is_elf:
            pass
            self.elf._fetch_instances()

        if (not (self.is_elf)):
            pass
            self.coff._fetch_instances()

        _ = self.magic
        if hasattr(self, '_m_magic'):
            pass

        _ = self.offload_sections
        if hasattr(self, '_m_offload_sections'):
            pass
            for i in range(len(self._m_offload_sections)):
                pass
                self._m_offload_sections[i]._fetch_instances()


        _ = self.section_search
        if hasattr(self, '_m_section_search'):
            pass
            self._m_section_search._fetch_instances()


    class HostSection(KaitaiStruct):
        def __init__(self, index, _io, _parent=None, _root=None):
            super(HostBinary.HostSection, self).__init__(_io)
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
                _on = self.kind
                if _on == HostBinary.HostSectionKinds.bundle_entry:
                    pass
                    self._m_body._fetch_instances()
                elif _on == HostBinary.HostSectionKinds.fat_binary:
                    pass
                    self._m_body._fetch_instances()
                elif _on == HostBinary.HostSectionKinds.fat_wrappers:
                    pass
                    self._m_body._fetch_instances()
                elif _on == HostBinary.HostSectionKinds.kpack_reference:
                    pass
                    self._m_body._fetch_instances()
                elif _on == HostBinary.HostSectionKinds.offload_binaries:
                    pass
                    self._m_body._fetch_instances()
                else:
                    pass

            _ = self.body_range
            if hasattr(self, '_m_body_range'):
                pass
                self._m_body_range._fetch_instances()


        @property
        def body(self):
            if hasattr(self, '_m_body'):
                return self._m_body

            from . import device_image, hip_fat_binary, msgpack_value, offload_binary
            if  ((self.has_body) and (self.kind != HostBinary.HostSectionKinds.other)) :
                pass
                io = self._root._io
                _pos = io.pos()
                io.seek(self.body_range.start)
                _on = self.kind
                if _on == HostBinary.HostSectionKinds.bundle_entry:
                    pass
                    self._raw__m_body = io.read_bytes(self.body_range.size)
                    _io__raw__m_body = KaitaiStream(BytesIO(self._raw__m_body))
                    self._m_body = device_image.DeviceImage(_io__raw__m_body)
                elif _on == HostBinary.HostSectionKinds.fat_binary:
                    pass
                    self._raw__m_body = io.read_bytes(self.body_range.size)
                    _io__raw__m_body = KaitaiStream(BytesIO(self._raw__m_body))
                    self._m_body = hip_fat_binary.HipFatBinary(_io__raw__m_body)
                elif _on == HostBinary.HostSectionKinds.fat_wrappers:
                    pass
                    self._raw__m_body = io.read_bytes(self.body_range.size)
                    _io__raw__m_body = KaitaiStream(BytesIO(self._raw__m_body))
                    self._m_body = HostBinary.HostWrapperTable(_io__raw__m_body, self, self._root)
                elif _on == HostBinary.HostSectionKinds.kpack_reference:
                    pass
                    self._raw__m_body = io.read_bytes(self.body_range.size)
                    _io__raw__m_body = KaitaiStream(BytesIO(self._raw__m_body))
                    self._m_body = msgpack_value.MsgpackValue(_io__raw__m_body)
                elif _on == HostBinary.HostSectionKinds.offload_binaries:
                    pass
                    self._raw__m_body = io.read_bytes(self.body_range.size)
                    _io__raw__m_body = KaitaiStream(BytesIO(self._raw__m_body))
                    self._m_body = offload_binary.OffloadBinary(_io__raw__m_body)
                else:
                    pass
                    self._m_body = io.read_bytes(self.body_range.size)
                io.seek(_pos)

            return getattr(self, '_m_body', None)

        @property
        def body_range(self):
            if hasattr(self, '_m_body_range'):
                return self._m_body_range

            from . import checked_range
            if self.has_body:
                pass
                self._m_body_range = checked_range.CheckedRange((self._root.elf.sections[self.index].ofs_body if self._root.is_elf else self._root.coff.sections[self.index].ofs_body), (self._root.elf.sections[self.index].len_body if self._root.is_elf else self._root.coff.sections[self.index].len_body), 1, self._root._io.size(), self._io)

            return getattr(self, '_m_body_range', None)

        @property
        def has_body(self):
            """False for the fat binary of a split debug file, and of an ELF file
            whose code kpack has moved out.
            """
            if hasattr(self, '_m_has_body'):
                return self._m_has_body

            self._m_has_body = (self._root.elf.sections[self.index].has_body if self._root.is_elf else self._root.coff.sections[self.index].has_body)
            return getattr(self, '_m_has_body', None)

        @property
        def kind(self):
            """The short names are those of a PE image, which keeps 8 bytes."""
            if hasattr(self, '_m_kind'):
                return self._m_kind

            self._m_kind = (HostBinary.HostSectionKinds.fat_binary if  ((self.name == u".hip_fatbin") or (self.name == u".hip_fat"))  else (HostBinary.HostSectionKinds.fat_wrappers if  ((self.name == u".hipFatBinSegment") or (self.name == u".hipFatB"))  else (HostBinary.HostSectionKinds.offload_binaries if  ((self.name == u".llvm.offloading") or (self.name == u".llvm.of") or (self.name == u".llvm.offloading.relocatable"))  else (HostBinary.HostSectionKinds.kpack_reference if  ((self.name == u".rocm_kpack_ref") or (self.name == u".kpackrf"))  else (HostBinary.HostSectionKinds.bundle_entry if  ((len(self.name) > 24) and (self.name[0:24] == u"__CLANG_OFFLOAD_BUNDLE__"))  else HostBinary.HostSectionKinds.other)))))
            return getattr(self, '_m_kind', None)

        @property
        def name(self):
            if hasattr(self, '_m_name'):
                return self._m_name

            self._m_name = (self._root.elf.sections[self.index].name if self._root.is_elf else self._root.coff.sections[self.index].name)
            return getattr(self, '_m_name', None)


    class HostSectionSearch(KaitaiStruct):
        def __init__(self, _io, _parent=None, _root=None):
            super(HostBinary.HostSectionSearch, self).__init__(_io)
            self._parent = _parent
            self._root = _root
            self._read()

        def _read(self):
            from . import search_step
            self.sections = []
            for i in range(self.last_index + 1):
                self.sections.append(HostBinary.HostSection(i, self._io, self, self._root))

            self.steps = []
            for i in range(self.last_index + 1):
                self.steps.append(search_step.SearchStep(self.last_index - i, self.sections[self.last_index - i].kind != HostBinary.HostSectionKinds.other, (0 if i == 0 else self.steps[i - 1].num_matches), (0 if i == 0 else self.steps[i - 1].match_index), self._io))



        def _fetch_instances(self):
            pass
            for i in range(len(self.sections)):
                pass
                self.sections[i]._fetch_instances()

            for i in range(len(self.steps)):
                pass
                self.steps[i]._fetch_instances()


        @property
        def last_index(self):
            if hasattr(self, '_m_last_index'):
                return self._m_last_index

            self._m_last_index = (self._root.elf.num_sections if self._root.is_elf else self._root.coff.num_sections) - 1
            return getattr(self, '_m_last_index', None)

        @property
        def num_matches(self):
            if hasattr(self, '_m_num_matches'):
                return self._m_num_matches

            self._m_num_matches = (0 if self.last_index < 0 else self.steps[-1].num_matches)
            return getattr(self, '_m_num_matches', None)


    class HostWrapperTable(KaitaiStruct):
        def __init__(self, _io, _parent=None, _root=None):
            super(HostBinary.HostWrapperTable, self).__init__(_io)
            self._parent = _parent
            self._root = _root
            self._read()

        def _read(self):
            from . import hip_fat_wrapper
            self.wrappers = []
            for i in range(self._io.size() // 24):
                self.wrappers.append(hip_fat_wrapper.HipFatWrapper(self._io))



        def _fetch_instances(self):
            pass
            for i in range(len(self.wrappers)):
                pass
                self.wrappers[i]._fetch_instances()



    @property
    def is_elf(self):
        if hasattr(self, '_m_is_elf'):
            return self._m_is_elf

        self._m_is_elf = self.magic == b"\x7F\x45\x4C\x46"
        return getattr(self, '_m_is_elf', None)

    @property
    def magic(self):
        if hasattr(self, '_m_magic'):
            return self._m_magic

        _pos = self._io.pos()
        self._io.seek(0)
        self._m_magic = self._io.read_bytes(4)
        self._io.seek(_pos)
        return getattr(self, '_m_magic', None)

    @property
    def offload_sections(self):
        """The sections that hold device code or refer to it, in table order."""
        if hasattr(self, '_m_offload_sections'):
            return self._m_offload_sections

        self._m_offload_sections = []
        for i in range(self.section_search.num_matches):
            self._m_offload_sections.append(HostBinary.HostSection(self.section_search.steps[self.section_search.last_index - (0 if i == 0 else self.offload_sections[i - 1].index + 1)].match_index, self._io, self, self._root))

        return getattr(self, '_m_offload_sections', None)

    @property
    def section_search(self):
        if hasattr(self, '_m_section_search'):
            return self._m_section_search

        self._m_section_search = HostBinary.HostSectionSearch(self._io, self, self._root)
        return getattr(self, '_m_section_search', None)


