# This is a generated file! Please edit source .ksy file and use kaitai-struct-compiler to rebuild
# type: ignore

import kaitaistruct
from kaitaistruct import KaitaiStruct, KaitaiStream, BytesIO
from enum import IntEnum


if getattr(kaitaistruct, 'API_VERSION', (0, 9)) < (0, 11):
    raise Exception("Incompatible Kaitai Struct Python API: 0.11 or later is required, but you have %s" % (kaitaistruct.__version__))

class ElfObject(KaitaiStruct):
    """The tables of an ELF file of either class and byte order. They carry both the
    host programs that embed GPU code and the AMDGPU code objects themselves.
    
    .. seealso::
       Source - https://www.sco.com/developers/gabi/2013-06-10/contents.html
    """

    class DynamicTags(IntEnum):
        last = 0
        needed = 1
        hash = 4
        strtab = 5
        symtab = 6
        rela = 7
        strsz = 10
        syment = 11
        gnu_hash = 1879047925

    class FileTypes(IntEnum):
        no_type = 0
        rel = 1
        executable = 2
        dynamic = 3
        core = 4

    class Machines(IntEnum):
        i386 = 3
        ppc64 = 21
        x86_64 = 62
        aarch64 = 183
        cuda = 190
        amdgpu = 224
        riscv = 243

    class SectionTypes(IntEnum):
        unused = 0
        progbits = 1
        symtab = 2
        strtab = 3
        rela = 4
        hash = 5
        dynamic = 6
        note = 7
        nobits = 8
        rel = 9
        dynsym = 11
        symtab_shndx = 18
        llvm_offloading = 1879002123
        gnu_hash = 1879048182

    class SegmentTypes(IntEnum):
        unused = 0
        load = 1
        dynamic = 2
        interp = 3
        note = 4
        phdr = 6
        tls = 7
        gnu_eh_frame = 1685382480
        gnu_stack = 1685382481
        gnu_relro = 1685382482

    class SymbolTypes(IntEnum):
        no_type = 0
        data = 1
        code = 2
        section = 3
        file = 4
        amdgpu_hsa_kernel = 10
    def __init__(self, _io, _parent=None, _root=None):
        super(ElfObject, self).__init__(_io)
        self._parent = _parent
        self._root = _root or self
        self._read()

    def _read(self):
        self.magic = self._io.read_bytes(4)
        if not self.magic == b"\x7F\x45\x4C\x46":
            raise kaitaistruct.ValidationNotEqualError(b"\x7F\x45\x4C\x46", self.magic, self._io, u"/seq/0")
        self.elf_class = self._io.read_u1()
        if not  ((self.elf_class == 1) or (self.elf_class == 2)) :
            raise kaitaistruct.ValidationNotAnyOfError(self.elf_class, self._io, u"/seq/1")
        self.byte_order = self._io.read_u1()
        if not  ((self.byte_order == 1) or (self.byte_order == 2)) :
            raise kaitaistruct.ValidationNotAnyOfError(self.byte_order, self._io, u"/seq/2")
        self.ident_version = self._io.read_u1()
        self.os_abi = self._io.read_u1()
        self.abi_version = self._io.read_u1()
        self.reserved1 = self._io.read_bytes(7)
        self.header = ElfObject.ElfHeader(self._io, self, self._root)


    def _fetch_instances(self):
        pass
        self.header._fetch_instances()

    class ElfDynamicEntry(KaitaiStruct):
        """
        .. seealso::
           Source - https://www.sco.com/developers/gabi/2013-06-10/ch5.dynamic.html
        """
        def __init__(self, _io, _parent=None, _root=None):
            super(ElfObject.ElfDynamicEntry, self).__init__(_io)
            self._parent = _parent
            self._root = _root
            self._read()

        def _read(self):
            _on = self._root.is_le
            if _on == True:
                pass
                self._is_le = True
            elif _on == False:
                pass
                self._is_le = False
            if not hasattr(self, '_is_le'):
                raise kaitaistruct.UndecidedEndiannessError("/types/elf_dynamic_entry")
            elif self._is_le == True:
                self._read_le()
            elif self._is_le == False:
                self._read_be()

        def _read_le(self):
            _on = self._root.is_64
            if _on == False:
                pass
                self.tag = self._io.read_s4le()
            elif _on == True:
                pass
                self.tag = self._io.read_s8le()
            _on = self._root.is_64
            if _on == False:
                pass
                self.value = self._io.read_u4le()
            elif _on == True:
                pass
                self.value = self._io.read_u8le()

        def _read_be(self):
            _on = self._root.is_64
            if _on == False:
                pass
                self.tag = self._io.read_s4be()
            elif _on == True:
                pass
                self.tag = self._io.read_s8be()
            _on = self._root.is_64
            if _on == False:
                pass
                self.value = self._io.read_u4be()
            elif _on == True:
                pass
                self.value = self._io.read_u8be()


        def _fetch_instances(self):
            pass
            _on = self._root.is_64
            if _on == False:
                pass
            elif _on == True:
                pass
            _on = self._root.is_64
            if _on == False:
                pass
            elif _on == True:
                pass


    class ElfGnuHashHeader(KaitaiStruct):
        """The Bloom filter, the buckets and the chains follow. The last dynamic
        symbol ends the chain of the highest bucket; bit 0 marks a chain's end.
        
        .. seealso::
           Elf_GnuHash_Impl - https://github.com/llvm/llvm-project/blob/llvmorg-22.1.0/llvm/include/llvm/Object/ELFTypes.h
        """
        def __init__(self, _io, _parent=None, _root=None):
            super(ElfObject.ElfGnuHashHeader, self).__init__(_io)
            self._parent = _parent
            self._root = _root
            self._read()

        def _read(self):
            _on = self._root.is_le
            if _on == True:
                pass
                self._is_le = True
            elif _on == False:
                pass
                self._is_le = False
            if not hasattr(self, '_is_le'):
                raise kaitaistruct.UndecidedEndiannessError("/types/elf_gnu_hash_header")
            elif self._is_le == True:
                self._read_le()
            elif self._is_le == False:
                self._read_be()

        def _read_le(self):
            self.num_buckets = self._io.read_u4le()
            self.first_symbol_index = self._io.read_u4le()
            self.num_bloom_words = self._io.read_u4le()
            self.bloom_shift = self._io.read_u4le()

        def _read_be(self):
            self.num_buckets = self._io.read_u4be()
            self.first_symbol_index = self._io.read_u4be()
            self.num_bloom_words = self._io.read_u4be()
            self.bloom_shift = self._io.read_u4be()


        def _fetch_instances(self):
            pass


    class ElfHashHeader(KaitaiStruct):
        """
        .. seealso::
           Source - https://www.sco.com/developers/gabi/2013-06-10/ch5.dynamic.html#hash
        """
        def __init__(self, _io, _parent=None, _root=None):
            super(ElfObject.ElfHashHeader, self).__init__(_io)
            self._parent = _parent
            self._root = _root
            self._read()

        def _read(self):
            _on = self._root.is_le
            if _on == True:
                pass
                self._is_le = True
            elif _on == False:
                pass
                self._is_le = False
            if not hasattr(self, '_is_le'):
                raise kaitaistruct.UndecidedEndiannessError("/types/elf_hash_header")
            elif self._is_le == True:
                self._read_le()
            elif self._is_le == False:
                self._read_be()

        def _read_le(self):
            self.num_buckets = self._io.read_u4le()
            self.num_chains = self._io.read_u4le()

        def _read_be(self):
            self.num_buckets = self._io.read_u4be()
            self.num_chains = self._io.read_u4be()


        def _fetch_instances(self):
            pass


    class ElfHeader(KaitaiStruct):
        """
        .. seealso::
           Source - https://www.sco.com/developers/gabi/2013-06-10/ch4.eheader.html
        """
        def __init__(self, _io, _parent=None, _root=None):
            super(ElfObject.ElfHeader, self).__init__(_io)
            self._parent = _parent
            self._root = _root
            self._read()

        def _read(self):
            _on = self._root.is_le
            if _on == True:
                pass
                self._is_le = True
            elif _on == False:
                pass
                self._is_le = False
            if not hasattr(self, '_is_le'):
                raise kaitaistruct.UndecidedEndiannessError("/types/elf_header")
            elif self._is_le == True:
                self._read_le()
            elif self._is_le == False:
                self._read_be()

        def _read_le(self):
            self.file_type = self._io.read_u2le()
            self.machine = self._io.read_u2le()
            self.version = self._io.read_u4le()
            _on = self._root.is_64
            if _on == False:
                pass
                self.entry_address = self._io.read_u4le()
            elif _on == True:
                pass
                self.entry_address = self._io.read_u8le()
            _on = self._root.is_64
            if _on == False:
                pass
                self.ofs_segments = self._io.read_u4le()
            elif _on == True:
                pass
                self.ofs_segments = self._io.read_u8le()
            _on = self._root.is_64
            if _on == False:
                pass
                self.ofs_sections = self._io.read_u4le()
            elif _on == True:
                pass
                self.ofs_sections = self._io.read_u8le()
            self.flags = self._io.read_u4le()
            self.len_header = self._io.read_u2le()
            self.len_segment = self._io.read_u2le()
            self.num_segments = self._io.read_u2le()
            self.len_section = self._io.read_u2le()
            self.num_sections = self._io.read_u2le()
            self.names_section_index = self._io.read_u2le()

        def _read_be(self):
            self.file_type = self._io.read_u2be()
            self.machine = self._io.read_u2be()
            self.version = self._io.read_u4be()
            _on = self._root.is_64
            if _on == False:
                pass
                self.entry_address = self._io.read_u4be()
            elif _on == True:
                pass
                self.entry_address = self._io.read_u8be()
            _on = self._root.is_64
            if _on == False:
                pass
                self.ofs_segments = self._io.read_u4be()
            elif _on == True:
                pass
                self.ofs_segments = self._io.read_u8be()
            _on = self._root.is_64
            if _on == False:
                pass
                self.ofs_sections = self._io.read_u4be()
            elif _on == True:
                pass
                self.ofs_sections = self._io.read_u8be()
            self.flags = self._io.read_u4be()
            self.len_header = self._io.read_u2be()
            self.len_segment = self._io.read_u2be()
            self.num_segments = self._io.read_u2be()
            self.len_section = self._io.read_u2be()
            self.num_sections = self._io.read_u2be()
            self.names_section_index = self._io.read_u2be()


        def _fetch_instances(self):
            pass
            _on = self._root.is_64
            if _on == False:
                pass
            elif _on == True:
                pass
            _on = self._root.is_64
            if _on == False:
                pass
            elif _on == True:
                pass
            _on = self._root.is_64
            if _on == False:
                pass
            elif _on == True:
                pass


    class ElfRelocation(KaitaiStruct):
        """`r_info` is read as two fields, so that no expression needs 64 bits.
        
        .. seealso::
           Source - https://www.sco.com/developers/gabi/2013-06-10/ch4.reloc.html
        """
        def __init__(self, has_addend, _io, _parent=None, _root=None):
            super(ElfObject.ElfRelocation, self).__init__(_io)
            self._parent = _parent
            self._root = _root
            self.has_addend = has_addend
            self._read()

        def _read(self):
            _on = self._root.is_le
            if _on == True:
                pass
                self._is_le = True
            elif _on == False:
                pass
                self._is_le = False
            if not hasattr(self, '_is_le'):
                raise kaitaistruct.UndecidedEndiannessError("/types/elf_relocation")
            elif self._is_le == True:
                self._read_le()
            elif self._is_le == False:
                self._read_be()

        def _read_le(self):
            _on = self._root.is_64
            if _on == False:
                pass
                self.place = self._io.read_u4le()
            elif _on == True:
                pass
                self.place = self._io.read_u8le()
            self.info_first = self._io.read_u4le()
            if self._root.is_64:
                pass
                self.info_second = self._io.read_u4le()

            if self.has_addend:
                pass
                _on = self._root.is_64
                if _on == False:
                    pass
                    self.addend = self._io.read_s4le()
                elif _on == True:
                    pass
                    self.addend = self._io.read_s8le()


        def _read_be(self):
            _on = self._root.is_64
            if _on == False:
                pass
                self.place = self._io.read_u4be()
            elif _on == True:
                pass
                self.place = self._io.read_u8be()
            self.info_first = self._io.read_u4be()
            if self._root.is_64:
                pass
                self.info_second = self._io.read_u4be()

            if self.has_addend:
                pass
                _on = self._root.is_64
                if _on == False:
                    pass
                    self.addend = self._io.read_s4be()
                elif _on == True:
                    pass
                    self.addend = self._io.read_s8be()



        def _fetch_instances(self):
            pass
            _on = self._root.is_64
            if _on == False:
                pass
            elif _on == True:
                pass
            if self._root.is_64:
                pass

            if self.has_addend:
                pass
                _on = self._root.is_64
                if _on == False:
                    pass
                elif _on == True:
                    pass


        @property
        def relocation_type(self):
            """Specific to the machine."""
            if hasattr(self, '_m_relocation_type'):
                return self._m_relocation_type

            self._m_relocation_type = ((self.info_first if self._root.is_le else self.info_second) if self._root.is_64 else self.info_first % 256)
            return getattr(self, '_m_relocation_type', None)

        @property
        def symbol_index(self):
            if hasattr(self, '_m_symbol_index'):
                return self._m_symbol_index

            self._m_symbol_index = ((self.info_second if self._root.is_le else self.info_first) if self._root.is_64 else self.info_first // 256)
            return getattr(self, '_m_symbol_index', None)


    class ElfSection(KaitaiStruct):
        """
        .. seealso::
           Source - https://www.sco.com/developers/gabi/2013-06-10/ch4.sheader.html
        """
        def __init__(self, _io, _parent=None, _root=None):
            super(ElfObject.ElfSection, self).__init__(_io)
            self._parent = _parent
            self._root = _root
            self._read()

        def _read(self):
            _on = self._root.is_le
            if _on == True:
                pass
                self._is_le = True
            elif _on == False:
                pass
                self._is_le = False
            if not hasattr(self, '_is_le'):
                raise kaitaistruct.UndecidedEndiannessError("/types/elf_section")
            elif self._is_le == True:
                self._read_le()
            elif self._is_le == False:
                self._read_be()

        def _read_le(self):
            self.ofs_name = self._io.read_u4le()
            self.section_type = self._io.read_u4le()
            _on = self._root.is_64
            if _on == False:
                pass
                self.flags = self._io.read_u4le()
            elif _on == True:
                pass
                self.flags = self._io.read_u8le()
            _on = self._root.is_64
            if _on == False:
                pass
                self.address = self._io.read_u4le()
            elif _on == True:
                pass
                self.address = self._io.read_u8le()
            _on = self._root.is_64
            if _on == False:
                pass
                self.ofs_body = self._io.read_u4le()
            elif _on == True:
                pass
                self.ofs_body = self._io.read_u8le()
            _on = self._root.is_64
            if _on == False:
                pass
                self.len_body = self._io.read_u4le()
            elif _on == True:
                pass
                self.len_body = self._io.read_u8le()
            self.link = self._io.read_u4le()
            self.info = self._io.read_u4le()
            _on = self._root.is_64
            if _on == False:
                pass
                self.alignment = self._io.read_u4le()
            elif _on == True:
                pass
                self.alignment = self._io.read_u8le()
            _on = self._root.is_64
            if _on == False:
                pass
                self.len_entry = self._io.read_u4le()
            elif _on == True:
                pass
                self.len_entry = self._io.read_u8le()

        def _read_be(self):
            self.ofs_name = self._io.read_u4be()
            self.section_type = self._io.read_u4be()
            _on = self._root.is_64
            if _on == False:
                pass
                self.flags = self._io.read_u4be()
            elif _on == True:
                pass
                self.flags = self._io.read_u8be()
            _on = self._root.is_64
            if _on == False:
                pass
                self.address = self._io.read_u4be()
            elif _on == True:
                pass
                self.address = self._io.read_u8be()
            _on = self._root.is_64
            if _on == False:
                pass
                self.ofs_body = self._io.read_u4be()
            elif _on == True:
                pass
                self.ofs_body = self._io.read_u8be()
            _on = self._root.is_64
            if _on == False:
                pass
                self.len_body = self._io.read_u4be()
            elif _on == True:
                pass
                self.len_body = self._io.read_u8be()
            self.link = self._io.read_u4be()
            self.info = self._io.read_u4be()
            _on = self._root.is_64
            if _on == False:
                pass
                self.alignment = self._io.read_u4be()
            elif _on == True:
                pass
                self.alignment = self._io.read_u8be()
            _on = self._root.is_64
            if _on == False:
                pass
                self.len_entry = self._io.read_u4be()
            elif _on == True:
                pass
                self.len_entry = self._io.read_u8be()


        def _fetch_instances(self):
            pass
            _on = self._root.is_64
            if _on == False:
                pass
            elif _on == True:
                pass
            _on = self._root.is_64
            if _on == False:
                pass
            elif _on == True:
                pass
            _on = self._root.is_64
            if _on == False:
                pass
            elif _on == True:
                pass
            _on = self._root.is_64
            if _on == False:
                pass
            elif _on == True:
                pass
            _on = self._root.is_64
            if _on == False:
                pass
            elif _on == True:
                pass
            _on = self._root.is_64
            if _on == False:
                pass
            elif _on == True:
                pass


    class ElfSegment(KaitaiStruct):
        """
        .. seealso::
           Source - https://www.sco.com/developers/gabi/2013-06-10/ch5.pheader.html
        """
        def __init__(self, _io, _parent=None, _root=None):
            super(ElfObject.ElfSegment, self).__init__(_io)
            self._parent = _parent
            self._root = _root
            self._read()

        def _read(self):
            _on = self._root.is_le
            if _on == True:
                pass
                self._is_le = True
            elif _on == False:
                pass
                self._is_le = False
            if not hasattr(self, '_is_le'):
                raise kaitaistruct.UndecidedEndiannessError("/types/elf_segment")
            elif self._is_le == True:
                self._read_le()
            elif self._is_le == False:
                self._read_be()

        def _read_le(self):
            self.segment_type = self._io.read_u4le()
            if self._root.is_64:
                pass
                self.flags64 = self._io.read_u4le()

            _on = self._root.is_64
            if _on == False:
                pass
                self.ofs_body = self._io.read_u4le()
            elif _on == True:
                pass
                self.ofs_body = self._io.read_u8le()
            _on = self._root.is_64
            if _on == False:
                pass
                self.address = self._io.read_u4le()
            elif _on == True:
                pass
                self.address = self._io.read_u8le()
            _on = self._root.is_64
            if _on == False:
                pass
                self.physical_address = self._io.read_u4le()
            elif _on == True:
                pass
                self.physical_address = self._io.read_u8le()
            _on = self._root.is_64
            if _on == False:
                pass
                self.len_body = self._io.read_u4le()
            elif _on == True:
                pass
                self.len_body = self._io.read_u8le()
            _on = self._root.is_64
            if _on == False:
                pass
                self.memory_size = self._io.read_u4le()
            elif _on == True:
                pass
                self.memory_size = self._io.read_u8le()
            if (not (self._root.is_64)):
                pass
                self.flags32 = self._io.read_u4le()

            _on = self._root.is_64
            if _on == False:
                pass
                self.alignment = self._io.read_u4le()
            elif _on == True:
                pass
                self.alignment = self._io.read_u8le()

        def _read_be(self):
            self.segment_type = self._io.read_u4be()
            if self._root.is_64:
                pass
                self.flags64 = self._io.read_u4be()

            _on = self._root.is_64
            if _on == False:
                pass
                self.ofs_body = self._io.read_u4be()
            elif _on == True:
                pass
                self.ofs_body = self._io.read_u8be()
            _on = self._root.is_64
            if _on == False:
                pass
                self.address = self._io.read_u4be()
            elif _on == True:
                pass
                self.address = self._io.read_u8be()
            _on = self._root.is_64
            if _on == False:
                pass
                self.physical_address = self._io.read_u4be()
            elif _on == True:
                pass
                self.physical_address = self._io.read_u8be()
            _on = self._root.is_64
            if _on == False:
                pass
                self.len_body = self._io.read_u4be()
            elif _on == True:
                pass
                self.len_body = self._io.read_u8be()
            _on = self._root.is_64
            if _on == False:
                pass
                self.memory_size = self._io.read_u4be()
            elif _on == True:
                pass
                self.memory_size = self._io.read_u8be()
            if (not (self._root.is_64)):
                pass
                self.flags32 = self._io.read_u4be()

            _on = self._root.is_64
            if _on == False:
                pass
                self.alignment = self._io.read_u4be()
            elif _on == True:
                pass
                self.alignment = self._io.read_u8be()


        def _fetch_instances(self):
            pass
            if self._root.is_64:
                pass

            _on = self._root.is_64
            if _on == False:
                pass
            elif _on == True:
                pass
            _on = self._root.is_64
            if _on == False:
                pass
            elif _on == True:
                pass
            _on = self._root.is_64
            if _on == False:
                pass
            elif _on == True:
                pass
            _on = self._root.is_64
            if _on == False:
                pass
            elif _on == True:
                pass
            _on = self._root.is_64
            if _on == False:
                pass
            elif _on == True:
                pass
            if (not (self._root.is_64)):
                pass

            _on = self._root.is_64
            if _on == False:
                pass
            elif _on == True:
                pass


    class ElfSymbol(KaitaiStruct):
        """The two classes order the fields differently.
        
        .. seealso::
           Source - https://www.sco.com/developers/gabi/2013-06-10/ch4.symtab.html
        """
        def __init__(self, _io, _parent=None, _root=None):
            super(ElfObject.ElfSymbol, self).__init__(_io)
            self._parent = _parent
            self._root = _root
            self._read()

        def _read(self):
            _on = self._root.is_le
            if _on == True:
                pass
                self._is_le = True
            elif _on == False:
                pass
                self._is_le = False
            if not hasattr(self, '_is_le'):
                raise kaitaistruct.UndecidedEndiannessError("/types/elf_symbol")
            elif self._is_le == True:
                self._read_le()
            elif self._is_le == False:
                self._read_be()

        def _read_le(self):
            self.ofs_name = self._io.read_u4le()
            if (not (self._root.is_64)):
                pass
                self.value32 = self._io.read_u4le()

            if (not (self._root.is_64)):
                pass
                self.size32 = self._io.read_u4le()

            self.info = self._io.read_u1()
            self.other = self._io.read_u1()
            self.section_index = self._io.read_u2le()
            if self._root.is_64:
                pass
                self.value64 = self._io.read_u8le()

            if self._root.is_64:
                pass
                self.size64 = self._io.read_u8le()


        def _read_be(self):
            self.ofs_name = self._io.read_u4be()
            if (not (self._root.is_64)):
                pass
                self.value32 = self._io.read_u4be()

            if (not (self._root.is_64)):
                pass
                self.size32 = self._io.read_u4be()

            self.info = self._io.read_u1()
            self.other = self._io.read_u1()
            self.section_index = self._io.read_u2be()
            if self._root.is_64:
                pass
                self.value64 = self._io.read_u8be()

            if self._root.is_64:
                pass
                self.size64 = self._io.read_u8be()



        def _fetch_instances(self):
            pass
            if (not (self._root.is_64)):
                pass

            if (not (self._root.is_64)):
                pass

            if self._root.is_64:
                pass

            if self._root.is_64:
                pass


        @property
        def is_local(self):
            if hasattr(self, '_m_is_local'):
                return self._m_is_local

            self._m_is_local = self.info < 16
            return getattr(self, '_m_is_local', None)

        @property
        def size(self):
            if hasattr(self, '_m_size'):
                return self._m_size

            self._m_size = (self.size64 if self._root.is_64 else self.size32)
            return getattr(self, '_m_size', None)

        @property
        def symbol_type(self):
            """See the enum `symbol_types`."""
            if hasattr(self, '_m_symbol_type'):
                return self._m_symbol_type

            self._m_symbol_type = self.info & 15
            return getattr(self, '_m_symbol_type', None)

        @property
        def value(self):
            """An address; in a relocatable file, an offset into the section."""
            if hasattr(self, '_m_value'):
                return self._m_value

            self._m_value = (self.value64 if self._root.is_64 else self.value32)
            return getattr(self, '_m_value', None)


    class ElfWord(KaitaiStruct):
        """One item of an extended section index table or of a hash table."""
        def __init__(self, _io, _parent=None, _root=None):
            super(ElfObject.ElfWord, self).__init__(_io)
            self._parent = _parent
            self._root = _root
            self._read()

        def _read(self):
            _on = self._root.is_le
            if _on == True:
                pass
                self._is_le = True
            elif _on == False:
                pass
                self._is_le = False
            if not hasattr(self, '_is_le'):
                raise kaitaistruct.UndecidedEndiannessError("/types/elf_word")
            elif self._is_le == True:
                self._read_le()
            elif self._is_le == False:
                self._read_be()

        def _read_le(self):
            self.value = self._io.read_u4le()

        def _read_be(self):
            self.value = self._io.read_u4be()


        def _fetch_instances(self):
            pass


    @property
    def is_64(self):
        if hasattr(self, '_m_is_64'):
            return self._m_is_64

        self._m_is_64 = self.elf_class == 2
        return getattr(self, '_m_is_64', None)

    @property
    def is_le(self):
        if hasattr(self, '_m_is_le'):
            return self._m_is_le

        self._m_is_le = self.byte_order == 1
        return getattr(self, '_m_is_le', None)


