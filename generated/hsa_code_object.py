# This is a generated file! Please edit source .ksy file and use kaitai-struct-compiler to rebuild
# type: ignore

import kaitaistruct
from kaitaistruct import KaitaiStruct, KaitaiStream, BytesIO


if getattr(kaitaistruct, 'API_VERSION', (0, 9)) < (0, 11):
    raise Exception("Incompatible Kaitai Struct Python API: 0.11 or later is required, but you have %s" % (kaitaistruct.__version__))

class HsaCodeObject(KaitaiStruct):
    """The header, segments, sections, notes, symbols and kernel descriptors of a
    64-bit little-endian code object, as every GCN and later GPU has them. It
    searches for nothing, so that it compiles in Go and Rust too.
    
    A kernel is a symbol for which `has_descriptor` is true. The kernels of code
    object V1 and V2 have no descriptor, and a file without section headers shows
    no symbols. Extended section numbering and relocations are not read, the
    metadata note stays bytes, and ranges are left to the runtime to check.
    
    For a sample, compile any OpenCL kernel with `clang -target amdgcn-amd-amdhsa
    -mcpu=gfx1100 -nogpulib k.cl -o k.hsaco`.
    
    .. seealso::
       ELF Code Object - https://github.com/llvm/llvm-project/blob/llvmorg-22.1.8/llvm/docs/AMDGPUUsage.rst
    
    
    .. seealso::
       Source - https://www.sco.com/developers/gabi/2012-12-31/contents.html
    """
    def __init__(self, _io, _parent=None, _root=None):
        super(HsaCodeObject, self).__init__(_io)
        self._parent = _parent
        self._root = _root or self
        self._read()

    def _read(self):
        self.magic = self._io.read_bytes(4)
        if not self.magic == b"\x7F\x45\x4C\x46":
            raise kaitaistruct.ValidationNotEqualError(b"\x7F\x45\x4C\x46", self.magic, self._io, u"/seq/0")
        self.elf_class = self._io.read_u1()
        if not self.elf_class == 2:
            raise kaitaistruct.ValidationNotEqualError(2, self.elf_class, self._io, u"/seq/1")
        self.byte_order = self._io.read_u1()
        if not self.byte_order == 1:
            raise kaitaistruct.ValidationNotEqualError(1, self.byte_order, self._io, u"/seq/2")
        self.ident_version = self._io.read_u1()
        self.os_abi = self._io.read_u1()
        self.abi_version = self._io.read_u1()
        self.reserved1 = self._io.read_bytes(7)
        self.file_type = self._io.read_u2le()
        self.elf_machine = self._io.read_u2le()
        if not self.elf_machine == 224:
            raise kaitaistruct.ValidationNotEqualError(224, self.elf_machine, self._io, u"/seq/8")
        self.version = self._io.read_u4le()
        self.entry_address = self._io.read_u8le()
        self.ofs_segments = self._io.read_u8le()
        self.ofs_sections = self._io.read_u8le()
        self.machine = self._io.read_u1()
        self.features = self._io.read_u2le()
        self.generic_version = self._io.read_u1()
        self.len_header = self._io.read_u2le()
        self.len_segment = self._io.read_u2le()
        if not  ((self.len_segment == 0) or (self.len_segment == 56)) :
            raise kaitaistruct.ValidationNotAnyOfError(self.len_segment, self._io, u"/seq/17")
        self.num_segments = self._io.read_u2le()
        self.len_section = self._io.read_u2le()
        if not  ((self.len_section == 0) or (self.len_section == 64)) :
            raise kaitaistruct.ValidationNotAnyOfError(self.len_section, self._io, u"/seq/19")
        self.num_sections = self._io.read_u2le()
        self.names_section_index = self._io.read_u2le()


    def _fetch_instances(self):
        pass
        _ = self.processor
        if hasattr(self, '_m_processor'):
            pass
            self._m_processor._fetch_instances()

        _ = self.sections
        if hasattr(self, '_m_sections'):
            pass
            for i in range(len(self._m_sections)):
                pass
                self._m_sections[i]._fetch_instances()


        _ = self.segments
        if hasattr(self, '_m_segments'):
            pass
            for i in range(len(self._m_segments)):
                pass
                self._m_segments[i]._fetch_instances()



    class HsaNote(KaitaiStruct):
        def __init__(self, _io, _parent=None, _root=None):
            super(HsaCodeObject.HsaNote, self).__init__(_io)
            self._parent = _parent
            self._root = _root
            self._read()

        def _read(self):
            self.len_owner = self._io.read_u4le()
            self.len_body = self._io.read_u4le()
            self.note_type = self._io.read_u4le()
            self.owner = (KaitaiStream.bytes_terminate(self._io.read_bytes(((self.len_owner + 3) // 4) * 4), 0, False)).decode(u"UTF-8")
            self.body = self._io.read_bytes(self.len_body)
            if (not (self._io.is_eof())):
                pass
                self.padding = self._io.read_bytes((4 - self.len_body % 4) % 4)



        def _fetch_instances(self):
            pass
            if (not (self._io.is_eof())):
                pass



    class HsaNoteTable(KaitaiStruct):
        def __init__(self, _io, _parent=None, _root=None):
            super(HsaCodeObject.HsaNoteTable, self).__init__(_io)
            self._parent = _parent
            self._root = _root
            self._read()

        def _read(self):
            self.notes = []
            i = 0
            while not self._io.is_eof():
                self.notes.append(HsaCodeObject.HsaNote(self._io, self, self._root))
                i += 1



        def _fetch_instances(self):
            pass
            for i in range(len(self.notes)):
                pass
                self.notes[i]._fetch_instances()



    class HsaSection(KaitaiStruct):
        def __init__(self, _io, _parent=None, _root=None):
            super(HsaCodeObject.HsaSection, self).__init__(_io)
            self._parent = _parent
            self._root = _root
            self._read()

        def _read(self):
            self.ofs_name = self._io.read_u4le()
            self.section_type = self._io.read_u4le()
            self.flags = self._io.read_u8le()
            self.address = self._io.read_u8le()
            self.ofs_body = self._io.read_u8le()
            self.len_body = self._io.read_u8le()
            self.link = self._io.read_u4le()
            self.info = self._io.read_u4le()
            self.alignment = self._io.read_u8le()
            self.len_entry = self._io.read_u8le()


        def _fetch_instances(self):
            pass
            _ = self.name
            if hasattr(self, '_m_name'):
                pass

            _ = self.note_table
            if hasattr(self, '_m_note_table'):
                pass
                self._m_note_table._fetch_instances()

            _ = self.symbols
            if hasattr(self, '_m_symbols'):
                pass
                for i in range(len(self._m_symbols)):
                    pass
                    self._m_symbols[i]._fetch_instances()



        @property
        def len_note_table(self):
            if hasattr(self, '_m_len_note_table'):
                return self._m_len_note_table

            self._m_len_note_table = self.len_body
            return getattr(self, '_m_len_note_table', None)

        @property
        def name(self):
            if hasattr(self, '_m_name'):
                return self._m_name

            if self._root.names_section_index != 0:
                pass
                _pos = self._io.pos()
                self._io.seek(self._root.sections[self._root.names_section_index].ofs_body + self.ofs_name)
                self._m_name = (self._io.read_bytes_term(0, False, True, True)).decode(u"UTF-8")
                self._io.seek(_pos)

            return getattr(self, '_m_name', None)

        @property
        def note_table(self):
            if hasattr(self, '_m_note_table'):
                return self._m_note_table

            if self.section_type == 7:
                pass
                _pos = self._io.pos()
                self._io.seek(self.ofs_body)
                self._raw__m_note_table = self._io.read_bytes(self.len_note_table)
                _io__raw__m_note_table = KaitaiStream(BytesIO(self._raw__m_note_table))
                self._m_note_table = HsaCodeObject.HsaNoteTable(_io__raw__m_note_table, self, self._root)
                self._io.seek(_pos)

            return getattr(self, '_m_note_table', None)

        @property
        def symbols(self):
            if hasattr(self, '_m_symbols'):
                return self._m_symbols

            if  ((self.section_type == 2) or (self.section_type == 11)) :
                pass
                _pos = self._io.pos()
                self._io.seek(self.ofs_body)
                self._m_symbols = []
                for i in range(self.len_body // 24):
                    self._m_symbols.append(HsaCodeObject.HsaSymbol(self._root.sections[self.link].ofs_body, self._io, self, self._root))

                self._io.seek(_pos)

            return getattr(self, '_m_symbols', None)


    class HsaSegment(KaitaiStruct):
        def __init__(self, _io, _parent=None, _root=None):
            super(HsaCodeObject.HsaSegment, self).__init__(_io)
            self._parent = _parent
            self._root = _root
            self._read()

        def _read(self):
            self.segment_type = self._io.read_u4le()
            self.flags = self._io.read_u4le()
            self.ofs_body = self._io.read_u8le()
            self.address = self._io.read_u8le()
            self.physical_address = self._io.read_u8le()
            self.len_body = self._io.read_u8le()
            self.memory_size = self._io.read_u8le()
            self.alignment = self._io.read_u8le()


        def _fetch_instances(self):
            pass
            _ = self.note_table
            if hasattr(self, '_m_note_table'):
                pass
                self._m_note_table._fetch_instances()


        @property
        def len_note_table(self):
            if hasattr(self, '_m_len_note_table'):
                return self._m_len_note_table

            self._m_len_note_table = self.len_body
            return getattr(self, '_m_len_note_table', None)

        @property
        def note_table(self):
            if hasattr(self, '_m_note_table'):
                return self._m_note_table

            if self.segment_type == 4:
                pass
                _pos = self._io.pos()
                self._io.seek(self.ofs_body)
                self._raw__m_note_table = self._io.read_bytes(self.len_note_table)
                _io__raw__m_note_table = KaitaiStream(BytesIO(self._raw__m_note_table))
                self._m_note_table = HsaCodeObject.HsaNoteTable(_io__raw__m_note_table, self, self._root)
                self._io.seek(_pos)

            return getattr(self, '_m_note_table', None)


    class HsaSymbol(KaitaiStruct):
        def __init__(self, ofs_names, _io, _parent=None, _root=None):
            super(HsaCodeObject.HsaSymbol, self).__init__(_io)
            self._parent = _parent
            self._root = _root
            self.ofs_names = ofs_names
            self._read()

        def _read(self):
            self.ofs_name = self._io.read_u4le()
            self.info = self._io.read_u1()
            self.other = self._io.read_u1()
            self.section_index = self._io.read_u2le()
            self.value = self._io.read_u8le()
            self.len_data = self._io.read_u8le()


        def _fetch_instances(self):
            pass
            _ = self.descriptor
            if hasattr(self, '_m_descriptor'):
                pass
                self._m_descriptor._fetch_instances()

            _ = self.name_bytes
            if hasattr(self, '_m_name_bytes'):
                pass

            _ = self.name_suffix
            if hasattr(self, '_m_name_suffix'):
                pass


        @property
        def descriptor(self):
            if hasattr(self, '_m_descriptor'):
                return self._m_descriptor

            from . import amdgpu_kernel_descriptor
            if self.has_descriptor:
                pass
                _pos = self._io.pos()
                self._io.seek(self.ofs_data)
                self._raw__m_descriptor = self._io.read_bytes(64)
                _io__raw__m_descriptor = KaitaiStream(BytesIO(self._raw__m_descriptor))
                self._m_descriptor = amdgpu_kernel_descriptor.AmdgpuKernelDescriptor(self._root.processor.number, _io__raw__m_descriptor)
                self._io.seek(_pos)

            return getattr(self, '_m_descriptor', None)

        @property
        def has_descriptor(self):
            """The name is that of a kernel, with `.kd` after it."""
            if hasattr(self, '_m_has_descriptor'):
                return self._m_has_descriptor

            self._m_has_descriptor =  ((self.is_in_section) and (len(self.name_bytes) > 3) and (self.name_suffix == b"\x2E\x6B\x64")) 
            return getattr(self, '_m_has_descriptor', None)

        @property
        def is_in_section(self):
            if hasattr(self, '_m_is_in_section'):
                return self._m_is_in_section

            self._m_is_in_section =  ((self.section_index != 0) and (self.section_index < 65280)) 
            return getattr(self, '_m_is_in_section', None)

        @property
        def name(self):
            if hasattr(self, '_m_name'):
                return self._m_name

            self._m_name = (self.name_bytes).decode(u"UTF-8")
            return getattr(self, '_m_name', None)

        @property
        def name_bytes(self):
            if hasattr(self, '_m_name_bytes'):
                return self._m_name_bytes

            _pos = self._io.pos()
            self._io.seek(self.ofs_names + self.ofs_name)
            self._m_name_bytes = self._io.read_bytes_term(0, False, True, True)
            self._io.seek(_pos)
            return getattr(self, '_m_name_bytes', None)

        @property
        def name_suffix(self):
            if hasattr(self, '_m_name_suffix'):
                return self._m_name_suffix

            if len(self.name_bytes) > 3:
                pass
                _pos = self._io.pos()
                self._io.seek(self.ofs_names + ((self.ofs_name + len(self.name_bytes)) - 3))
                self._m_name_suffix = self._io.read_bytes(3)
                self._io.seek(_pos)

            return getattr(self, '_m_name_suffix', None)

        @property
        def ofs_data(self):
            """Where the symbol's bytes are in the file."""
            if hasattr(self, '_m_ofs_data'):
                return self._m_ofs_data

            if self.is_in_section:
                pass
                self._m_ofs_data = (self._root.sections[self.section_index].ofs_body + (self.value - self._root.sections[self.section_index].address))

            return getattr(self, '_m_ofs_data', None)


    @property
    def processor(self):
        if hasattr(self, '_m_processor'):
            return self._m_processor

        from . import amdgpu_generation
        self._m_processor = amdgpu_generation.AmdgpuGeneration(self.machine, self._io)
        return getattr(self, '_m_processor', None)

    @property
    def sections(self):
        if hasattr(self, '_m_sections'):
            return self._m_sections

        _pos = self._io.pos()
        self._io.seek(self.ofs_sections)
        self._m_sections = []
        for i in range(self.num_sections):
            self._m_sections.append(HsaCodeObject.HsaSection(self._io, self, self._root))

        self._io.seek(_pos)
        return getattr(self, '_m_sections', None)

    @property
    def segments(self):
        if hasattr(self, '_m_segments'):
            return self._m_segments

        _pos = self._io.pos()
        self._io.seek(self.ofs_segments)
        self._m_segments = []
        for i in range(self.num_segments):
            self._m_segments.append(HsaCodeObject.HsaSegment(self._io, self, self._root))

        self._io.seek(_pos)
        return getattr(self, '_m_segments', None)


