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
    `host_binary` and `amdgpu_code_object` give the contents their meaning.
    
    .. seealso::
       Source - https://www.sco.com/developers/gabi/2012-12-31/contents.html
    """

    class DynamicTags(IntEnum):
        last = 0
        needed = 1
        hash = 4
        strtab = 5
        symtab = 6
        rela = 7
        relasz = 8
        relaent = 9
        strsz = 10
        syment = 11
        soname = 14
        rpath = 15
        runpath = 29
        flags = 30
        gnu_hash = 1879047925
        flags_1 = 1879048187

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
        init_array = 14
        fini_array = 15
        group = 17
        symtab_shndx = 18
        llvm_addrsig = 1879002115
        llvm_offloading = 1879002123
        gnu_hash = 1879048182
        gnu_verdef = 1879048189
        gnu_verneed = 1879048190
        gnu_versym = 1879048191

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
        common = 5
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
        _ = self.first_section
        if hasattr(self, '_m_first_section'):
            pass
            self._m_first_section._fetch_instances()

        _ = self.first_section_range
        if hasattr(self, '_m_first_section_range'):
            pass
            self._m_first_section_range._fetch_instances()

        _ = self.section_names
        if hasattr(self, '_m_section_names'):
            pass
            self._m_section_names._fetch_instances()

        _ = self.sections
        if hasattr(self, '_m_sections'):
            pass
            for i in range(len(self._m_sections)):
                pass
                self._m_sections[i]._fetch_instances()


        _ = self.sections_range
        if hasattr(self, '_m_sections_range'):
            pass
            self._m_sections_range._fetch_instances()

        _ = self.segments
        if hasattr(self, '_m_segments'):
            pass
            for i in range(len(self._m_segments)):
                pass
                self._m_segments[i]._fetch_instances()


        _ = self.segments_range
        if hasattr(self, '_m_segments_range'):
            pass
            self._m_segments_range._fetch_instances()

        _ = self.symbol_search
        if hasattr(self, '_m_symbol_search'):
            pass
            self._m_symbol_search._fetch_instances()


    class ElfAddressSearch(KaitaiStruct):
        """Reads the segment table as far as the segment that maps an address."""
        def __init__(self, wanted, _io, _parent=None, _root=None):
            super(ElfObject.ElfAddressSearch, self).__init__(_io)
            self._parent = _parent
            self._root = _root
            self.wanted = wanted
            self._read()

        def _read(self):
            self.segments = []
            i = 0
            while True:
                _ = ElfObject.ElfSegment(self._io, self, self._root)
                self.segments.append(_)
                if  (( ((_.kind == ElfObject.SegmentTypes.load) and (self.wanted >= _.address) and (self.wanted - _.address < _.len_body)) ) or (self._io.is_eof())) :
                    break
                i += 1


        def _fetch_instances(self):
            pass
            for i in range(len(self.segments)):
                pass
                self.segments[i]._fetch_instances()


        @property
        def len_rest(self):
            """From the address to the segment's end; 0 when none maps it."""
            if hasattr(self, '_m_len_rest'):
                return self._m_len_rest

            self._m_len_rest = (self.segments[-1].body_range.size - self.ofs_in_segment if  ((self.segments[-1].kind == ElfObject.SegmentTypes.load) and (self.wanted >= self.segments[-1].address) and (self.ofs_in_segment < self.segments[-1].len_body))  else 0)
            return getattr(self, '_m_len_rest', None)

        @property
        def offset(self):
            """Of the address, in the file."""
            if hasattr(self, '_m_offset'):
                return self._m_offset

            self._m_offset = (0 if self.len_rest == 0 else self.segments[-1].body_range.offset + self.ofs_in_segment)
            return getattr(self, '_m_offset', None)

        @property
        def ofs_in_segment(self):
            if hasattr(self, '_m_ofs_in_segment'):
                return self._m_ofs_in_segment

            if self.wanted >= self.segments[-1].address:
                pass
                self._m_ofs_in_segment = (self.wanted - self.segments[-1].address)

            return getattr(self, '_m_ofs_in_segment', None)


    class ElfDynamicEntry(KaitaiStruct):
        """
        .. seealso::
           Source - https://www.sco.com/developers/gabi/2012-12-31/ch5.dynamic.html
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

        @property
        def kind(self):
            if hasattr(self, '_m_kind'):
                return self._m_kind

            self._m_kind = KaitaiStream.resolve_enum(ElfObject.DynamicTags, self.tag)
            return getattr(self, '_m_kind', None)


    class ElfDynamicSymbols(KaitaiStruct):
        """The dynamic symbols, found without section headers. Only the hash tables
        say how many there are.
        
        .. seealso::
           Source - https://www.sco.com/developers/gabi/2012-12-31/ch5.dynamic.html
        """
        def __init__(self, tags_range, _io, _parent=None, _root=None):
            super(ElfObject.ElfDynamicSymbols, self).__init__(_io)
            self._parent = _parent
            self._root = _root
            self.tags_range = tags_range
            self._read()

        def _read(self):
            pass


        def _fetch_instances(self):
            pass
            _ = self.gnu_hash
            if hasattr(self, '_m_gnu_hash'):
                pass
                self._m_gnu_hash._fetch_instances()

            _ = self.gnu_hash_table
            if hasattr(self, '_m_gnu_hash_table'):
                pass
                self._m_gnu_hash_table._fetch_instances()

            _ = self.hash
            if hasattr(self, '_m_hash'):
                pass
                self._m_hash._fetch_instances()

            _ = self.hash_header
            if hasattr(self, '_m_hash_header'):
                pass
                self._m_hash_header._fetch_instances()

            _ = self.hash_search
            if hasattr(self, '_m_hash_search'):
                pass
                self._m_hash_search._fetch_instances()

            _ = self.names_search
            if hasattr(self, '_m_names_search'):
                pass
                self._m_names_search._fetch_instances()

            _ = self.strsz
            if hasattr(self, '_m_strsz'):
                pass
                self._m_strsz._fetch_instances()

            _ = self.strtab
            if hasattr(self, '_m_strtab'):
                pass
                self._m_strtab._fetch_instances()

            _ = self.symbol_table
            if hasattr(self, '_m_symbol_table'):
                pass
                self._m_symbol_table._fetch_instances()

            _ = self.symbols_range
            if hasattr(self, '_m_symbols_range'):
                pass
                self._m_symbols_range._fetch_instances()

            _ = self.symbols_search
            if hasattr(self, '_m_symbols_search'):
                pass
                self._m_symbols_search._fetch_instances()

            _ = self.symtab
            if hasattr(self, '_m_symtab'):
                pass
                self._m_symtab._fetch_instances()


        @property
        def gnu_hash(self):
            if hasattr(self, '_m_gnu_hash'):
                return self._m_gnu_hash

            if (not (self.hash.is_found)):
                pass
                _pos = self._io.pos()
                self._io.seek(self.tags_range.start)
                self._raw__m_gnu_hash = self._io.read_bytes(self.tags_range.size)
                _io__raw__m_gnu_hash = KaitaiStream(BytesIO(self._raw__m_gnu_hash))
                self._m_gnu_hash = ElfObject.ElfTagSearch(int(ElfObject.DynamicTags.gnu_hash), _io__raw__m_gnu_hash, self, self._root)
                _ = self._m_gnu_hash
                if not _.is_found:
                    raise kaitaistruct.ValidationExprError(self._m_gnu_hash, self._io, u"/types/elf_dynamic_symbols/instances/gnu_hash")
                self._io.seek(_pos)

            return getattr(self, '_m_gnu_hash', None)

        @property
        def gnu_hash_table(self):
            if hasattr(self, '_m_gnu_hash_table'):
                return self._m_gnu_hash_table

            if (not (self.hash.is_found)):
                pass
                _pos = self._io.pos()
                self._io.seek(self.hash_search.offset)
                self._m_gnu_hash_table = ElfObject.ElfGnuHashTable(self._io, self, self._root)
                self._io.seek(_pos)

            return getattr(self, '_m_gnu_hash_table', None)

        @property
        def hash(self):
            if hasattr(self, '_m_hash'):
                return self._m_hash

            _pos = self._io.pos()
            self._io.seek(self.tags_range.start)
            self._raw__m_hash = self._io.read_bytes(self.tags_range.size)
            _io__raw__m_hash = KaitaiStream(BytesIO(self._raw__m_hash))
            self._m_hash = ElfObject.ElfTagSearch(int(ElfObject.DynamicTags.hash), _io__raw__m_hash, self, self._root)
            self._io.seek(_pos)
            return getattr(self, '_m_hash', None)

        @property
        def hash_header(self):
            if hasattr(self, '_m_hash_header'):
                return self._m_hash_header

            if self.hash.is_found:
                pass
                _pos = self._io.pos()
                self._io.seek(self.hash_search.offset)
                self._m_hash_header = ElfObject.ElfHashHeader(self._io, self, self._root)
                self._io.seek(_pos)

            return getattr(self, '_m_hash_header', None)

        @property
        def hash_search(self):
            if hasattr(self, '_m_hash_search'):
                return self._m_hash_search

            _pos = self._io.pos()
            self._io.seek(self._root.segments_range.start)
            self._raw__m_hash_search = self._io.read_bytes(self._root.segments_range.size)
            _io__raw__m_hash_search = KaitaiStream(BytesIO(self._raw__m_hash_search))
            self._m_hash_search = ElfObject.ElfAddressSearch((self.hash.value if self.hash.is_found else self.gnu_hash.value), _io__raw__m_hash_search, self, self._root)
            _ = self._m_hash_search
            if not _.len_rest >= 8:
                raise kaitaistruct.ValidationExprError(self._m_hash_search, self._io, u"/types/elf_dynamic_symbols/instances/hash_search")
            self._io.seek(_pos)
            return getattr(self, '_m_hash_search', None)

        @property
        def names_search(self):
            if hasattr(self, '_m_names_search'):
                return self._m_names_search

            _pos = self._io.pos()
            self._io.seek(self._root.segments_range.start)
            self._raw__m_names_search = self._io.read_bytes(self._root.segments_range.size)
            _io__raw__m_names_search = KaitaiStream(BytesIO(self._raw__m_names_search))
            self._m_names_search = ElfObject.ElfAddressSearch(self.strtab.value, _io__raw__m_names_search, self, self._root)
            _ = self._m_names_search
            if not  ((_.len_rest != 0) and (_.len_rest >= self.strsz.value)) :
                raise kaitaistruct.ValidationExprError(self._m_names_search, self._io, u"/types/elf_dynamic_symbols/instances/names_search")
            self._io.seek(_pos)
            return getattr(self, '_m_names_search', None)

        @property
        def num_symbols(self):
            if hasattr(self, '_m_num_symbols'):
                return self._m_num_symbols

            self._m_num_symbols = (self.hash_header.num_chains if self.hash.is_found else self.gnu_hash_table.num_symbols)
            return getattr(self, '_m_num_symbols', None)

        @property
        def strsz(self):
            if hasattr(self, '_m_strsz'):
                return self._m_strsz

            _pos = self._io.pos()
            self._io.seek(self.tags_range.start)
            self._raw__m_strsz = self._io.read_bytes(self.tags_range.size)
            _io__raw__m_strsz = KaitaiStream(BytesIO(self._raw__m_strsz))
            self._m_strsz = ElfObject.ElfTagSearch(int(ElfObject.DynamicTags.strsz), _io__raw__m_strsz, self, self._root)
            _ = self._m_strsz
            if not _.is_found:
                raise kaitaistruct.ValidationExprError(self._m_strsz, self._io, u"/types/elf_dynamic_symbols/instances/strsz")
            self._io.seek(_pos)
            return getattr(self, '_m_strsz', None)

        @property
        def strtab(self):
            if hasattr(self, '_m_strtab'):
                return self._m_strtab

            _pos = self._io.pos()
            self._io.seek(self.tags_range.start)
            self._raw__m_strtab = self._io.read_bytes(self.tags_range.size)
            _io__raw__m_strtab = KaitaiStream(BytesIO(self._raw__m_strtab))
            self._m_strtab = ElfObject.ElfTagSearch(int(ElfObject.DynamicTags.strtab), _io__raw__m_strtab, self, self._root)
            _ = self._m_strtab
            if not _.is_found:
                raise kaitaistruct.ValidationExprError(self._m_strtab, self._io, u"/types/elf_dynamic_symbols/instances/strtab")
            self._io.seek(_pos)
            return getattr(self, '_m_strtab', None)

        @property
        def symbol_table(self):
            if hasattr(self, '_m_symbol_table'):
                return self._m_symbol_table

            _pos = self._io.pos()
            self._io.seek(self.symbols_search.offset)
            self._raw__m_symbol_table = self._io.read_bytes(self.symbols_range.size)
            _io__raw__m_symbol_table = KaitaiStream(BytesIO(self._raw__m_symbol_table))
            self._m_symbol_table = ElfObject.ElfSymbolTable(self.names_search.offset, self.strsz.value, _io__raw__m_symbol_table, self, self._root)
            self._io.seek(_pos)
            return getattr(self, '_m_symbol_table', None)

        @property
        def symbols_range(self):
            if hasattr(self, '_m_symbols_range'):
                return self._m_symbols_range

            from . import checked_range
            self._m_symbols_range = checked_range.CheckedRange(0, self.num_symbols, self._root.len_symbol, self.symbols_search.len_rest, self._io)
            return getattr(self, '_m_symbols_range', None)

        @property
        def symbols_search(self):
            if hasattr(self, '_m_symbols_search'):
                return self._m_symbols_search

            _pos = self._io.pos()
            self._io.seek(self._root.segments_range.start)
            self._raw__m_symbols_search = self._io.read_bytes(self._root.segments_range.size)
            _io__raw__m_symbols_search = KaitaiStream(BytesIO(self._raw__m_symbols_search))
            self._m_symbols_search = ElfObject.ElfAddressSearch(self.symtab.value, _io__raw__m_symbols_search, self, self._root)
            _ = self._m_symbols_search
            if not _.len_rest != 0:
                raise kaitaistruct.ValidationExprError(self._m_symbols_search, self._io, u"/types/elf_dynamic_symbols/instances/symbols_search")
            self._io.seek(_pos)
            return getattr(self, '_m_symbols_search', None)

        @property
        def symtab(self):
            if hasattr(self, '_m_symtab'):
                return self._m_symtab

            _pos = self._io.pos()
            self._io.seek(self.tags_range.start)
            self._raw__m_symtab = self._io.read_bytes(self.tags_range.size)
            _io__raw__m_symtab = KaitaiStream(BytesIO(self._raw__m_symtab))
            self._m_symtab = ElfObject.ElfTagSearch(int(ElfObject.DynamicTags.symtab), _io__raw__m_symtab, self, self._root)
            _ = self._m_symtab
            if not _.is_found:
                raise kaitaistruct.ValidationExprError(self._m_symtab, self._io, u"/types/elf_dynamic_symbols/instances/symtab")
            self._io.seek(_pos)
            return getattr(self, '_m_symtab', None)


    class ElfDynamicTable(KaitaiStruct):
        def __init__(self, _io, _parent=None, _root=None):
            super(ElfObject.ElfDynamicTable, self).__init__(_io)
            self._parent = _parent
            self._root = _root
            self._read()

        def _read(self):
            self.entries = []
            i = 0
            while True:
                _ = ElfObject.ElfDynamicEntry(self._io, self, self._root)
                self.entries.append(_)
                if  ((_.tag == 0) or (self._io.is_eof())) :
                    break
                i += 1


        def _fetch_instances(self):
            pass
            for i in range(len(self.entries)):
                pass
                self.entries[i]._fetch_instances()



    class ElfGnuHashHeader(KaitaiStruct):
        """The Bloom filter, the buckets and the chains follow. The last dynamic
        symbol ends the chain of the highest bucket; bit 0 marks a chain's end.
        
        .. seealso::
           Elf_GnuHash_Impl - https://github.com/llvm/llvm-project/blob/llvmorg-22.1.8/llvm/include/llvm/Object/ELFTypes.h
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


    class ElfGnuHashTable(KaitaiStruct):
        """Read only as far as counting the dynamic symbols needs."""
        def __init__(self, _io, _parent=None, _root=None):
            super(ElfObject.ElfGnuHashTable, self).__init__(_io)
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
                raise kaitaistruct.UndecidedEndiannessError("/types/elf_gnu_hash_table")
            elif self._is_le == True:
                self._read_le()
            elif self._is_le == False:
                self._read_be()

        def _read_le(self):
            from . import checked_range
            self.header = ElfObject.ElfGnuHashHeader(self._io, self, self._root)
            self.bloom_range = checked_range.CheckedRange(self._io.pos(), self.header.num_bloom_words, self._root.len_word, self._root.len_file, self._io)
            self.bloom_filter = self._io.read_bytes(self.bloom_range.size)
            self.buckets_range = checked_range.CheckedRange(self._io.pos(), self.header.num_buckets, 4, self._root.len_file, self._io)
            self.buckets = []
            for i in range(self.header.num_buckets):
                self.buckets.append(self._io.read_u4le())

            if self.last_bucket != 0:
                pass
                self.last_chain_range = checked_range.CheckedRange(self._io.pos(), self.last_bucket - self.header.first_symbol_index, 4, self._root.len_file, self._io)

            if self.last_bucket != 0:
                pass
                self.earlier_chains = self._io.read_bytes(self.last_chain_range.size)

            if self.last_bucket != 0:
                pass
                self.last_chain = []
                i = 0
                while True:
                    _ = ElfObject.ElfWord(self._io, self, self._root)
                    self.last_chain.append(_)
                    if _.value & 1 == 1:
                        break
                    i += 1


        def _read_be(self):
            from . import checked_range
            self.header = ElfObject.ElfGnuHashHeader(self._io, self, self._root)
            self.bloom_range = checked_range.CheckedRange(self._io.pos(), self.header.num_bloom_words, self._root.len_word, self._root.len_file, self._io)
            self.bloom_filter = self._io.read_bytes(self.bloom_range.size)
            self.buckets_range = checked_range.CheckedRange(self._io.pos(), self.header.num_buckets, 4, self._root.len_file, self._io)
            self.buckets = []
            for i in range(self.header.num_buckets):
                self.buckets.append(self._io.read_u4be())

            if self.last_bucket != 0:
                pass
                self.last_chain_range = checked_range.CheckedRange(self._io.pos(), self.last_bucket - self.header.first_symbol_index, 4, self._root.len_file, self._io)

            if self.last_bucket != 0:
                pass
                self.earlier_chains = self._io.read_bytes(self.last_chain_range.size)

            if self.last_bucket != 0:
                pass
                self.last_chain = []
                i = 0
                while True:
                    _ = ElfObject.ElfWord(self._io, self, self._root)
                    self.last_chain.append(_)
                    if _.value & 1 == 1:
                        break
                    i += 1



        def _fetch_instances(self):
            pass
            self.header._fetch_instances()
            self.bloom_range._fetch_instances()
            self.buckets_range._fetch_instances()
            for i in range(len(self.buckets)):
                pass

            if self.last_bucket != 0:
                pass
                self.last_chain_range._fetch_instances()

            if self.last_bucket != 0:
                pass

            if self.last_bucket != 0:
                pass
                for i in range(len(self.last_chain)):
                    pass
                    self.last_chain[i]._fetch_instances()



        @property
        def last_bucket(self):
            if hasattr(self, '_m_last_bucket'):
                return self._m_last_bucket

            self._m_last_bucket = (max(self.buckets) if self.header.num_buckets != 0 else 0)
            return getattr(self, '_m_last_bucket', None)

        @property
        def num_symbols(self):
            if hasattr(self, '_m_num_symbols'):
                return self._m_num_symbols

            self._m_num_symbols = (self.header.first_symbol_index if self.last_bucket == 0 else self.last_bucket + len(self.last_chain))
            return getattr(self, '_m_num_symbols', None)


    class ElfHashHeader(KaitaiStruct):
        """
        .. seealso::
           Source - https://www.sco.com/developers/gabi/2012-12-31/ch5.dynamic.html#hash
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
           Source - https://www.sco.com/developers/gabi/2012-12-31/ch4.eheader.html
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

        @property
        def kind(self):
            if hasattr(self, '_m_kind'):
                return self._m_kind

            self._m_kind = KaitaiStream.resolve_enum(ElfObject.FileTypes, self.file_type)
            return getattr(self, '_m_kind', None)

        @property
        def machine_kind(self):
            if hasattr(self, '_m_machine_kind'):
                return self._m_machine_kind

            self._m_machine_kind = KaitaiStream.resolve_enum(ElfObject.Machines, self.machine)
            return getattr(self, '_m_machine_kind', None)


    class ElfLinkedStrings(KaitaiStruct):
        """The string table in the section that an index names."""
        def __init__(self, index, _io, _parent=None, _root=None):
            super(ElfObject.ElfLinkedStrings, self).__init__(_io)
            self._parent = _parent
            self._root = _root
            self.index = index
            self._read()

        def _read(self):
            from . import checked_range
            self.index_range = checked_range.CheckedRange(self.index, 1, 1, self._root.num_sections, self._io)
            self.strings_range = checked_range.CheckedRange(self._root.sections[self.index].ofs_body, self._root.sections[self.index].len_body, 1, self._root.len_file, self._io)


        def _fetch_instances(self):
            pass
            self.index_range._fetch_instances()
            self.strings_range._fetch_instances()
            _ = self.strings
            if hasattr(self, '_m_strings'):
                pass
                self._m_strings._fetch_instances()


        @property
        def strings(self):
            if hasattr(self, '_m_strings'):
                return self._m_strings

            io = self._root._io
            _pos = io.pos()
            io.seek(self.strings_range.start)
            self._raw__m_strings = io.read_bytes(self.strings_range.size)
            _io__raw__m_strings = KaitaiStream(BytesIO(self._raw__m_strings))
            self._m_strings = ElfObject.ElfStringTable(_io__raw__m_strings, self, self._root)
            io.seek(_pos)
            return getattr(self, '_m_strings', None)


    class ElfRelocation(KaitaiStruct):
        """`r_info` is read as two fields, so that no expression needs 64 bits.
        
        .. seealso::
           Source - https://www.sco.com/developers/gabi/2012-12-31/ch4.reloc.html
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
            """Specific to the machine; `amdgpu_code_object` has the enum
            `relocation_types`.
            """
            if hasattr(self, '_m_relocation_type'):
                return self._m_relocation_type

            self._m_relocation_type = ((self.info_first if self._root.is_le else self.info_second) if self._root.is_64 else self.info_first & 255)
            return getattr(self, '_m_relocation_type', None)

        @property
        def symbol_index(self):
            if hasattr(self, '_m_symbol_index'):
                return self._m_symbol_index

            self._m_symbol_index = ((self.info_second if self._root.is_le else self.info_first) if self._root.is_64 else self.info_first // 256)
            return getattr(self, '_m_symbol_index', None)


    class ElfRelocationTable(KaitaiStruct):
        def __init__(self, has_addends, _io, _parent=None, _root=None):
            super(ElfObject.ElfRelocationTable, self).__init__(_io)
            self._parent = _parent
            self._root = _root
            self.has_addends = has_addends
            self._read()

        def _read(self):
            self.relocations = []
            i = 0
            while not self._io.is_eof():
                self.relocations.append(ElfObject.ElfRelocation(self.has_addends, self._io, self, self._root))
                i += 1



        def _fetch_instances(self):
            pass
            for i in range(len(self.relocations)):
                pass
                self.relocations[i]._fetch_instances()



    class ElfSection(KaitaiStruct):
        """
        .. seealso::
           Source - https://www.sco.com/developers/gabi/2012-12-31/ch4.sheader.html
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
            _ = self.body
            if hasattr(self, '_m_body'):
                pass
                _on = self.kind
                if _on == ElfObject.SectionTypes.dynamic:
                    pass
                    self._m_body._fetch_instances()
                elif _on == ElfObject.SectionTypes.dynsym:
                    pass
                    self._m_body._fetch_instances()
                elif _on == ElfObject.SectionTypes.rel:
                    pass
                    self._m_body._fetch_instances()
                elif _on == ElfObject.SectionTypes.rela:
                    pass
                    self._m_body._fetch_instances()
                elif _on == ElfObject.SectionTypes.strtab:
                    pass
                    self._m_body._fetch_instances()
                elif _on == ElfObject.SectionTypes.symtab:
                    pass
                    self._m_body._fetch_instances()
                elif _on == ElfObject.SectionTypes.symtab_shndx:
                    pass
                    self._m_body._fetch_instances()
                else:
                    pass

            _ = self.body_range
            if hasattr(self, '_m_body_range'):
                pass
                self._m_body_range._fetch_instances()

            _ = self.linked_strings
            if hasattr(self, '_m_linked_strings'):
                pass
                self._m_linked_strings._fetch_instances()

            _ = self.stored_name
            if hasattr(self, '_m_stored_name'):
                pass


        @property
        def body(self):
            if hasattr(self, '_m_body'):
                return self._m_body

            if self.has_body:
                pass
                io = self._root._io
                _pos = io.pos()
                io.seek(self.body_range.start)
                if self._is_le:
                    _on = self.kind
                    if _on == ElfObject.SectionTypes.dynamic:
                        pass
                        self._raw__m_body = io.read_bytes(self.body_range.size)
                        _io__raw__m_body = KaitaiStream(BytesIO(self._raw__m_body))
                        self._m_body = ElfObject.ElfDynamicTable(_io__raw__m_body, self, self._root)
                    elif _on == ElfObject.SectionTypes.dynsym:
                        pass
                        self._raw__m_body = io.read_bytes(self.body_range.size)
                        _io__raw__m_body = KaitaiStream(BytesIO(self._raw__m_body))
                        self._m_body = ElfObject.ElfSymbolTable(self.linked_strings.strings_range.offset, self.linked_strings.strings_range.size, _io__raw__m_body, self, self._root)
                    elif _on == ElfObject.SectionTypes.rel:
                        pass
                        self._raw__m_body = io.read_bytes(self.body_range.size)
                        _io__raw__m_body = KaitaiStream(BytesIO(self._raw__m_body))
                        self._m_body = ElfObject.ElfRelocationTable(False, _io__raw__m_body, self, self._root)
                    elif _on == ElfObject.SectionTypes.rela:
                        pass
                        self._raw__m_body = io.read_bytes(self.body_range.size)
                        _io__raw__m_body = KaitaiStream(BytesIO(self._raw__m_body))
                        self._m_body = ElfObject.ElfRelocationTable(True, _io__raw__m_body, self, self._root)
                    elif _on == ElfObject.SectionTypes.strtab:
                        pass
                        self._raw__m_body = io.read_bytes(self.body_range.size)
                        _io__raw__m_body = KaitaiStream(BytesIO(self._raw__m_body))
                        self._m_body = ElfObject.ElfStringTable(_io__raw__m_body, self, self._root)
                    elif _on == ElfObject.SectionTypes.symtab:
                        pass
                        self._raw__m_body = io.read_bytes(self.body_range.size)
                        _io__raw__m_body = KaitaiStream(BytesIO(self._raw__m_body))
                        self._m_body = ElfObject.ElfSymbolTable(self.linked_strings.strings_range.offset, self.linked_strings.strings_range.size, _io__raw__m_body, self, self._root)
                    elif _on == ElfObject.SectionTypes.symtab_shndx:
                        pass
                        self._raw__m_body = io.read_bytes(self.body_range.size)
                        _io__raw__m_body = KaitaiStream(BytesIO(self._raw__m_body))
                        self._m_body = ElfObject.ElfWordTable(_io__raw__m_body, self, self._root)
                    else:
                        pass
                        self._m_body = io.read_bytes(self.body_range.size)
                else:
                    _on = self.kind
                    if _on == ElfObject.SectionTypes.dynamic:
                        pass
                        self._raw__m_body = io.read_bytes(self.body_range.size)
                        _io__raw__m_body = KaitaiStream(BytesIO(self._raw__m_body))
                        self._m_body = ElfObject.ElfDynamicTable(_io__raw__m_body, self, self._root)
                    elif _on == ElfObject.SectionTypes.dynsym:
                        pass
                        self._raw__m_body = io.read_bytes(self.body_range.size)
                        _io__raw__m_body = KaitaiStream(BytesIO(self._raw__m_body))
                        self._m_body = ElfObject.ElfSymbolTable(self.linked_strings.strings_range.offset, self.linked_strings.strings_range.size, _io__raw__m_body, self, self._root)
                    elif _on == ElfObject.SectionTypes.rel:
                        pass
                        self._raw__m_body = io.read_bytes(self.body_range.size)
                        _io__raw__m_body = KaitaiStream(BytesIO(self._raw__m_body))
                        self._m_body = ElfObject.ElfRelocationTable(False, _io__raw__m_body, self, self._root)
                    elif _on == ElfObject.SectionTypes.rela:
                        pass
                        self._raw__m_body = io.read_bytes(self.body_range.size)
                        _io__raw__m_body = KaitaiStream(BytesIO(self._raw__m_body))
                        self._m_body = ElfObject.ElfRelocationTable(True, _io__raw__m_body, self, self._root)
                    elif _on == ElfObject.SectionTypes.strtab:
                        pass
                        self._raw__m_body = io.read_bytes(self.body_range.size)
                        _io__raw__m_body = KaitaiStream(BytesIO(self._raw__m_body))
                        self._m_body = ElfObject.ElfStringTable(_io__raw__m_body, self, self._root)
                    elif _on == ElfObject.SectionTypes.symtab:
                        pass
                        self._raw__m_body = io.read_bytes(self.body_range.size)
                        _io__raw__m_body = KaitaiStream(BytesIO(self._raw__m_body))
                        self._m_body = ElfObject.ElfSymbolTable(self.linked_strings.strings_range.offset, self.linked_strings.strings_range.size, _io__raw__m_body, self, self._root)
                    elif _on == ElfObject.SectionTypes.symtab_shndx:
                        pass
                        self._raw__m_body = io.read_bytes(self.body_range.size)
                        _io__raw__m_body = KaitaiStream(BytesIO(self._raw__m_body))
                        self._m_body = ElfObject.ElfWordTable(_io__raw__m_body, self, self._root)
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
                if self._is_le:
                    self._m_body_range = checked_range.CheckedRange(self.ofs_body, self.len_body, 1, self._root.len_file, self._io)
                    _ = self._m_body_range
                    if not self.len_body % (self._root.len_symbol if self.is_symbol_table else (3 * self._root.len_word if self.kind == ElfObject.SectionTypes.rela else (2 * self._root.len_word if self.kind == ElfObject.SectionTypes.rel else (4 if self.kind == ElfObject.SectionTypes.symtab_shndx else 1)))) == 0:
                        raise kaitaistruct.ValidationExprError(self._m_body_range, self._io, u"/types/elf_section/instances/body_range")
                else:
                    self._m_body_range = checked_range.CheckedRange(self.ofs_body, self.len_body, 1, self._root.len_file, self._io)
                    _ = self._m_body_range
                    if not self.len_body % (self._root.len_symbol if self.is_symbol_table else (3 * self._root.len_word if self.kind == ElfObject.SectionTypes.rela else (2 * self._root.len_word if self.kind == ElfObject.SectionTypes.rel else (4 if self.kind == ElfObject.SectionTypes.symtab_shndx else 1)))) == 0:
                        raise kaitaistruct.ValidationExprError(self._m_body_range, self._io, u"/types/elf_section/instances/body_range")

            return getattr(self, '_m_body_range', None)

        @property
        def has_body(self):
            if hasattr(self, '_m_has_body'):
                return self._m_has_body

            self._m_has_body =  ((self.kind != ElfObject.SectionTypes.unused) and (self.kind != ElfObject.SectionTypes.nobits) and (self.len_body != 0)) 
            return getattr(self, '_m_has_body', None)

        @property
        def is_symbol_table(self):
            if hasattr(self, '_m_is_symbol_table'):
                return self._m_is_symbol_table

            self._m_is_symbol_table =  ((self.kind == ElfObject.SectionTypes.symtab) or (self.kind == ElfObject.SectionTypes.dynsym)) 
            return getattr(self, '_m_is_symbol_table', None)

        @property
        def kind(self):
            if hasattr(self, '_m_kind'):
                return self._m_kind

            self._m_kind = KaitaiStream.resolve_enum(ElfObject.SectionTypes, self.section_type)
            return getattr(self, '_m_kind', None)

        @property
        def linked_strings(self):
            if hasattr(self, '_m_linked_strings'):
                return self._m_linked_strings

            if self.is_symbol_table:
                pass
                if self._is_le:
                    self._m_linked_strings = ElfObject.ElfLinkedStrings(self.link, self._io, self, self._root)
                else:
                    self._m_linked_strings = ElfObject.ElfLinkedStrings(self.link, self._io, self, self._root)

            return getattr(self, '_m_linked_strings', None)

        @property
        def name(self):
            if hasattr(self, '_m_name'):
                return self._m_name

            self._m_name = (u"" if self._root.header.names_section_index == 0 else self.stored_name)
            return getattr(self, '_m_name', None)

        @property
        def stored_name(self):
            if hasattr(self, '_m_stored_name'):
                return self._m_stored_name

            if self._root.header.names_section_index != 0:
                pass
                io = self._root.section_names.strings._io
                _pos = io.pos()
                io.seek(self.ofs_name)
                if self._is_le:
                    self._m_stored_name = (io.read_bytes_term(0, False, True, False)).decode(u"UTF-8")
                    _ = self._m_stored_name
                    if not self.ofs_name < self._root.section_names.strings_range.size:
                        raise kaitaistruct.ValidationExprError(self._m_stored_name, self._io, u"/types/elf_section/instances/stored_name")
                else:
                    self._m_stored_name = (io.read_bytes_term(0, False, True, False)).decode(u"UTF-8")
                    _ = self._m_stored_name
                    if not self.ofs_name < self._root.section_names.strings_range.size:
                        raise kaitaistruct.ValidationExprError(self._m_stored_name, self._io, u"/types/elf_section/instances/stored_name")
                io.seek(_pos)

            return getattr(self, '_m_stored_name', None)


    class ElfSectionSearch(KaitaiStruct):
        """Reads the section table as far as the first section of a type."""
        def __init__(self, section_type, _io, _parent=None, _root=None):
            super(ElfObject.ElfSectionSearch, self).__init__(_io)
            self._parent = _parent
            self._root = _root
            self.section_type = section_type
            self._read()

        def _read(self):
            self.sections = []
            i = 0
            while True:
                _ = ElfObject.ElfSection(self._io, self, self._root)
                self.sections.append(_)
                if  ((_.section_type == self.section_type) or (self._io.is_eof())) :
                    break
                i += 1


        def _fetch_instances(self):
            pass
            for i in range(len(self.sections)):
                pass
                self.sections[i]._fetch_instances()


        @property
        def index(self):
            if hasattr(self, '_m_index'):
                return self._m_index

            self._m_index = len(self.sections) - 1
            return getattr(self, '_m_index', None)

        @property
        def is_found(self):
            if hasattr(self, '_m_is_found'):
                return self._m_is_found

            self._m_is_found =  ((self.sections[-1].section_type == self.section_type) and (self.sections[-1].has_body)) 
            return getattr(self, '_m_is_found', None)


    class ElfSegment(KaitaiStruct):
        """
        .. seealso::
           Source - https://www.sco.com/developers/gabi/2012-12-31/ch5.pheader.html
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
            _ = self.body
            if hasattr(self, '_m_body'):
                pass
                _on = self.kind
                if _on == ElfObject.SegmentTypes.dynamic:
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

            if self.len_body != 0:
                pass
                io = self._root._io
                _pos = io.pos()
                io.seek(self.body_range.start)
                if self._is_le:
                    _on = self.kind
                    if _on == ElfObject.SegmentTypes.dynamic:
                        pass
                        self._raw__m_body = io.read_bytes(self.body_range.size)
                        _io__raw__m_body = KaitaiStream(BytesIO(self._raw__m_body))
                        self._m_body = ElfObject.ElfDynamicTable(_io__raw__m_body, self, self._root)
                    else:
                        pass
                        self._m_body = io.read_bytes(self.body_range.size)
                else:
                    _on = self.kind
                    if _on == ElfObject.SegmentTypes.dynamic:
                        pass
                        self._raw__m_body = io.read_bytes(self.body_range.size)
                        _io__raw__m_body = KaitaiStream(BytesIO(self._raw__m_body))
                        self._m_body = ElfObject.ElfDynamicTable(_io__raw__m_body, self, self._root)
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
            if self.len_body != 0:
                pass
                if self._is_le:
                    self._m_body_range = checked_range.CheckedRange(self.ofs_body, self.len_body, 1, self._root.len_file, self._io)
                else:
                    self._m_body_range = checked_range.CheckedRange(self.ofs_body, self.len_body, 1, self._root.len_file, self._io)

            return getattr(self, '_m_body_range', None)

        @property
        def kind(self):
            if hasattr(self, '_m_kind'):
                return self._m_kind

            self._m_kind = KaitaiStream.resolve_enum(ElfObject.SegmentTypes, self.segment_type)
            return getattr(self, '_m_kind', None)


    class ElfSegmentSearch(KaitaiStruct):
        """Reads the segment table as far as the first segment of a type."""
        def __init__(self, segment_type, _io, _parent=None, _root=None):
            super(ElfObject.ElfSegmentSearch, self).__init__(_io)
            self._parent = _parent
            self._root = _root
            self.segment_type = segment_type
            self._read()

        def _read(self):
            self.segments = []
            i = 0
            while True:
                _ = ElfObject.ElfSegment(self._io, self, self._root)
                self.segments.append(_)
                if  ((_.segment_type == self.segment_type) or (self._io.is_eof())) :
                    break
                i += 1


        def _fetch_instances(self):
            pass
            for i in range(len(self.segments)):
                pass
                self.segments[i]._fetch_instances()


        @property
        def is_found(self):
            if hasattr(self, '_m_is_found'):
                return self._m_is_found

            self._m_is_found =  ((self.segments[-1].segment_type == self.segment_type) and (self.segments[-1].len_body != 0)) 
            return getattr(self, '_m_is_found', None)


    class ElfStringTable(KaitaiStruct):
        """A name may start in the middle of a string, to share its end.
        
        .. seealso::
           Source - https://www.sco.com/developers/gabi/2012-12-31/ch4.strtab.html
        """
        def __init__(self, _io, _parent=None, _root=None):
            super(ElfObject.ElfStringTable, self).__init__(_io)
            self._parent = _parent
            self._root = _root
            self._read()

        def _read(self):
            pass


        def _fetch_instances(self):
            pass
            _ = self.strings
            if hasattr(self, '_m_strings'):
                pass
                for i in range(len(self._m_strings)):
                    pass



        @property
        def strings(self):
            if hasattr(self, '_m_strings'):
                return self._m_strings

            _pos = self._io.pos()
            self._io.seek(0)
            self._m_strings = []
            i = 0
            while not self._io.is_eof():
                self._m_strings.append((self._io.read_bytes_term(0, False, True, False)).decode(u"UTF-8"))
                i += 1

            self._io.seek(_pos)
            return getattr(self, '_m_strings', None)


    class ElfSymbol(KaitaiStruct):
        """The two classes order the fields differently.
        
        .. seealso::
           Source - https://www.sco.com/developers/gabi/2012-12-31/ch4.symtab.html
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

            _ = self.address_search
            if hasattr(self, '_m_address_search'):
                pass
                self._m_address_search._fetch_instances()

            _ = self.name
            if hasattr(self, '_m_name'):
                pass


        @property
        def address_search(self):
            """Finds the symbol's bytes in a file without section headers."""
            if hasattr(self, '_m_address_search'):
                return self._m_address_search

            if self._root.num_sections == 0:
                pass
                io = self._root._io
                _pos = io.pos()
                io.seek(self._root.segments_range.start)
                if self._is_le:
                    self._raw__m_address_search = io.read_bytes(self._root.segments_range.size)
                    _io__raw__m_address_search = KaitaiStream(BytesIO(self._raw__m_address_search))
                    self._m_address_search = ElfObject.ElfAddressSearch(self.value, _io__raw__m_address_search, self, self._root)
                else:
                    self._raw__m_address_search = io.read_bytes(self._root.segments_range.size)
                    _io__raw__m_address_search = KaitaiStream(BytesIO(self._raw__m_address_search))
                    self._m_address_search = ElfObject.ElfAddressSearch(self.value, _io__raw__m_address_search, self, self._root)
                io.seek(_pos)

            return getattr(self, '_m_address_search', None)

        @property
        def is_local(self):
            if hasattr(self, '_m_is_local'):
                return self._m_is_local

            self._m_is_local = self.info < 16
            return getattr(self, '_m_is_local', None)

        @property
        def kind(self):
            if hasattr(self, '_m_kind'):
                return self._m_kind

            self._m_kind = KaitaiStream.resolve_enum(ElfObject.SymbolTypes, self.symbol_type)
            return getattr(self, '_m_kind', None)

        @property
        def name(self):
            if hasattr(self, '_m_name'):
                return self._m_name

            io = self._parent.names._io
            _pos = io.pos()
            io.seek(self.ofs_name)
            if self._is_le:
                self._m_name = (io.read_bytes_term(0, False, True, False)).decode(u"UTF-8")
                _ = self._m_name
                if not self.ofs_name < self._parent.len_names:
                    raise kaitaistruct.ValidationExprError(self._m_name, self._io, u"/types/elf_symbol/instances/name")
            else:
                self._m_name = (io.read_bytes_term(0, False, True, False)).decode(u"UTF-8")
                _ = self._m_name
                if not self.ofs_name < self._parent.len_names:
                    raise kaitaistruct.ValidationExprError(self._m_name, self._io, u"/types/elf_symbol/instances/name")
            io.seek(_pos)
            return getattr(self, '_m_name', None)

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


    class ElfSymbolSearch(KaitaiStruct):
        def __init__(self, _io, _parent=None, _root=None):
            super(ElfObject.ElfSymbolSearch, self).__init__(_io)
            self._parent = _parent
            self._root = _root
            self._read()

        def _read(self):
            pass


        def _fetch_instances(self):
            pass
            _ = self.dynamic
            if hasattr(self, '_m_dynamic'):
                pass
                self._m_dynamic._fetch_instances()

            _ = self.dynamic_symbols
            if hasattr(self, '_m_dynamic_symbols'):
                pass
                self._m_dynamic_symbols._fetch_instances()

            _ = self.dynsym
            if hasattr(self, '_m_dynsym'):
                pass
                self._m_dynsym._fetch_instances()

            _ = self.symtab
            if hasattr(self, '_m_symtab'):
                pass
                self._m_symtab._fetch_instances()

            _ = self.symtab_shndx
            if hasattr(self, '_m_symtab_shndx'):
                pass
                self._m_symtab_shndx._fetch_instances()


        @property
        def dynamic(self):
            if hasattr(self, '_m_dynamic'):
                return self._m_dynamic

            if  ((self._root.num_sections == 0) and (self._root.num_segments != 0)) :
                pass
                _pos = self._io.pos()
                self._io.seek(self._root.segments_range.start)
                self._raw__m_dynamic = self._io.read_bytes(self._root.segments_range.size)
                _io__raw__m_dynamic = KaitaiStream(BytesIO(self._raw__m_dynamic))
                self._m_dynamic = ElfObject.ElfSegmentSearch(int(ElfObject.SegmentTypes.dynamic), _io__raw__m_dynamic, self, self._root)
                self._io.seek(_pos)

            return getattr(self, '_m_dynamic', None)

        @property
        def dynamic_symbols(self):
            if hasattr(self, '_m_dynamic_symbols'):
                return self._m_dynamic_symbols

            if self.is_in_segment:
                pass
                self._m_dynamic_symbols = ElfObject.ElfDynamicSymbols(self.dynamic.segments[-1].body_range, self._io, self, self._root)

            return getattr(self, '_m_dynamic_symbols', None)

        @property
        def dynsym(self):
            if hasattr(self, '_m_dynsym'):
                return self._m_dynsym

            if self._root.num_sections != 0:
                pass
                _pos = self._io.pos()
                self._io.seek(self._root.sections_range.start)
                self._raw__m_dynsym = self._io.read_bytes(self._root.sections_range.size)
                _io__raw__m_dynsym = KaitaiStream(BytesIO(self._raw__m_dynsym))
                self._m_dynsym = ElfObject.ElfSectionSearch(int(ElfObject.SectionTypes.dynsym), _io__raw__m_dynsym, self, self._root)
                self._io.seek(_pos)

            return getattr(self, '_m_dynsym', None)

        @property
        def extended_indexes(self):
            """The section of each symbol whose `section_index` is 0xffff."""
            if hasattr(self, '_m_extended_indexes'):
                return self._m_extended_indexes

            if self.has_extended_indexes:
                pass
                self._m_extended_indexes = self._root.sections[self.symtab_shndx.index].body

            return getattr(self, '_m_extended_indexes', None)

        @property
        def has_extended_indexes(self):
            if hasattr(self, '_m_has_extended_indexes'):
                return self._m_has_extended_indexes

            self._m_has_extended_indexes =  ((self._root.num_sections != 0) and (self.symtab_shndx.is_found)) 
            return getattr(self, '_m_has_extended_indexes', None)

        @property
        def is_found(self):
            if hasattr(self, '_m_is_found'):
                return self._m_is_found

            self._m_is_found =  ((self.is_in_section) or (self.is_in_segment)) 
            return getattr(self, '_m_is_found', None)

        @property
        def is_in_section(self):
            if hasattr(self, '_m_is_in_section'):
                return self._m_is_in_section

            self._m_is_in_section =  ((self._root.num_sections != 0) and ( ((self.dynsym.is_found) or (self.symtab.is_found)) )) 
            return getattr(self, '_m_is_in_section', None)

        @property
        def is_in_segment(self):
            if hasattr(self, '_m_is_in_segment'):
                return self._m_is_in_segment

            self._m_is_in_segment =  ((self._root.num_sections == 0) and (self._root.num_segments != 0) and (self.dynamic.is_found)) 
            return getattr(self, '_m_is_in_segment', None)

        @property
        def num_symbols(self):
            if hasattr(self, '_m_num_symbols'):
                return self._m_num_symbols

            self._m_num_symbols = (len(self.table.symbols) if self.is_found else 0)
            return getattr(self, '_m_num_symbols', None)

        @property
        def symtab(self):
            if hasattr(self, '_m_symtab'):
                return self._m_symtab

            if self._root.num_sections != 0:
                pass
                _pos = self._io.pos()
                self._io.seek(self._root.sections_range.start)
                self._raw__m_symtab = self._io.read_bytes(self._root.sections_range.size)
                _io__raw__m_symtab = KaitaiStream(BytesIO(self._raw__m_symtab))
                self._m_symtab = ElfObject.ElfSectionSearch(int(ElfObject.SectionTypes.symtab), _io__raw__m_symtab, self, self._root)
                self._io.seek(_pos)

            return getattr(self, '_m_symtab', None)

        @property
        def symtab_shndx(self):
            if hasattr(self, '_m_symtab_shndx'):
                return self._m_symtab_shndx

            if self._root.num_sections != 0:
                pass
                _pos = self._io.pos()
                self._io.seek(self._root.sections_range.start)
                self._raw__m_symtab_shndx = self._io.read_bytes(self._root.sections_range.size)
                _io__raw__m_symtab_shndx = KaitaiStream(BytesIO(self._raw__m_symtab_shndx))
                self._m_symtab_shndx = ElfObject.ElfSectionSearch(int(ElfObject.SectionTypes.symtab_shndx), _io__raw__m_symtab_shndx, self, self._root)
                self._io.seek(_pos)

            return getattr(self, '_m_symtab_shndx', None)

        @property
        def table(self):
            if hasattr(self, '_m_table'):
                return self._m_table

            if self.is_found:
                pass
                self._m_table = (self.dynamic_symbols.symbol_table if self.is_in_segment else self._root.sections[(self.dynsym.index if self.dynsym.is_found else self.symtab.index)].body)

            return getattr(self, '_m_table', None)


    class ElfSymbolTable(KaitaiStruct):
        def __init__(self, ofs_names, len_names, _io, _parent=None, _root=None):
            super(ElfObject.ElfSymbolTable, self).__init__(_io)
            self._parent = _parent
            self._root = _root
            self.ofs_names = ofs_names
            self.len_names = len_names
            self._read()

        def _read(self):
            self.symbols = []
            i = 0
            while not self._io.is_eof():
                self.symbols.append(ElfObject.ElfSymbol(self._io, self, self._root))
                i += 1



        def _fetch_instances(self):
            pass
            for i in range(len(self.symbols)):
                pass
                self.symbols[i]._fetch_instances()

            _ = self.names
            if hasattr(self, '_m_names'):
                pass
                self._m_names._fetch_instances()


        @property
        def names(self):
            if hasattr(self, '_m_names'):
                return self._m_names

            io = self._root._io
            _pos = io.pos()
            io.seek(self.ofs_names)
            self._raw__m_names = io.read_bytes(self.len_names)
            _io__raw__m_names = KaitaiStream(BytesIO(self._raw__m_names))
            self._m_names = ElfObject.ElfStringTable(_io__raw__m_names, self, self._root)
            io.seek(_pos)
            return getattr(self, '_m_names', None)


    class ElfTagSearch(KaitaiStruct):
        """Reads the dynamic table as far as a tag."""
        def __init__(self, wanted, _io, _parent=None, _root=None):
            super(ElfObject.ElfTagSearch, self).__init__(_io)
            self._parent = _parent
            self._root = _root
            self.wanted = wanted
            self._read()

        def _read(self):
            self.entries = []
            i = 0
            while True:
                _ = ElfObject.ElfDynamicEntry(self._io, self, self._root)
                self.entries.append(_)
                if  ((_.tag == self.wanted) or (_.tag == 0) or (self._io.is_eof())) :
                    break
                i += 1


        def _fetch_instances(self):
            pass
            for i in range(len(self.entries)):
                pass
                self.entries[i]._fetch_instances()


        @property
        def is_found(self):
            if hasattr(self, '_m_is_found'):
                return self._m_is_found

            self._m_is_found = self.entries[-1].tag == self.wanted
            return getattr(self, '_m_is_found', None)

        @property
        def value(self):
            """Of no use unless `is_found`."""
            if hasattr(self, '_m_value'):
                return self._m_value

            self._m_value = self.entries[-1].value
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


    class ElfWordTable(KaitaiStruct):
        def __init__(self, _io, _parent=None, _root=None):
            super(ElfObject.ElfWordTable, self).__init__(_io)
            self._parent = _parent
            self._root = _root
            self._read()

        def _read(self):
            self.words = []
            i = 0
            while not self._io.is_eof():
                self.words.append(ElfObject.ElfWord(self._io, self, self._root))
                i += 1



        def _fetch_instances(self):
            pass
            for i in range(len(self.words)):
                pass
                self.words[i]._fetch_instances()



    @property
    def first_section(self):
        """Holds the counts and the index that do not fit in the header."""
        if hasattr(self, '_m_first_section'):
            return self._m_first_section

        if self.header.ofs_sections != 0:
            pass
            _pos = self._io.pos()
            self._io.seek(self.first_section_range.start)
            self._m_first_section = ElfObject.ElfSection(self._io, self, self._root)
            self._io.seek(_pos)

        return getattr(self, '_m_first_section', None)

    @property
    def first_section_range(self):
        if hasattr(self, '_m_first_section_range'):
            return self._m_first_section_range

        from . import checked_range
        if self.header.ofs_sections != 0:
            pass
            self._m_first_section_range = checked_range.CheckedRange(self.header.ofs_sections, 1, (64 if self.is_64 else 40), self.len_file, self._io)
            _ = self._m_first_section_range
            if not self.header.len_section == _.len_item:
                raise kaitaistruct.ValidationExprError(self._m_first_section_range, self._io, u"/instances/first_section_range")

        return getattr(self, '_m_first_section_range', None)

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

    @property
    def len_file(self):
        if hasattr(self, '_m_len_file'):
            return self._m_len_file

        self._m_len_file = self._io.size()
        return getattr(self, '_m_len_file', None)

    @property
    def len_symbol(self):
        if hasattr(self, '_m_len_symbol'):
            return self._m_len_symbol

        self._m_len_symbol = (24 if self.is_64 else 16)
        return getattr(self, '_m_len_symbol', None)

    @property
    def len_word(self):
        """Size of an address or an offset."""
        if hasattr(self, '_m_len_word'):
            return self._m_len_word

        self._m_len_word = (8 if self.is_64 else 4)
        return getattr(self, '_m_len_word', None)

    @property
    def num_sections(self):
        """With extended numbering applied."""
        if hasattr(self, '_m_num_sections'):
            return self._m_num_sections

        self._m_num_sections = (self.sections_range.count if self.header.ofs_sections != 0 else 0)
        return getattr(self, '_m_num_sections', None)

    @property
    def num_segments(self):
        """With extended numbering applied."""
        if hasattr(self, '_m_num_segments'):
            return self._m_num_segments

        self._m_num_segments = (self.segments_range.count if self.header.ofs_segments != 0 else 0)
        return getattr(self, '_m_num_segments', None)

    @property
    def section_names(self):
        if hasattr(self, '_m_section_names'):
            return self._m_section_names

        if  ((self.num_sections != 0) and (self.header.names_section_index != 0)) :
            pass
            self._m_section_names = ElfObject.ElfLinkedStrings((self.first_section.link if self.header.names_section_index == 65535 else self.header.names_section_index), self._io, self, self._root)

        return getattr(self, '_m_section_names', None)

    @property
    def sections(self):
        if hasattr(self, '_m_sections'):
            return self._m_sections

        _pos = self._io.pos()
        self._io.seek((self.sections_range.start if self.num_sections != 0 else 0))
        self._m_sections = []
        for i in range(self.num_sections):
            self._m_sections.append(ElfObject.ElfSection(self._io, self, self._root))

        self._io.seek(_pos)
        return getattr(self, '_m_sections', None)

    @property
    def sections_range(self):
        if hasattr(self, '_m_sections_range'):
            return self._m_sections_range

        from . import checked_range
        if self.header.ofs_sections != 0:
            pass
            self._m_sections_range = checked_range.CheckedRange(self.header.ofs_sections, (self.first_section.len_body if self.header.num_sections == 0 else self.header.num_sections), self.first_section_range.len_item, self.len_file, self._io)

        return getattr(self, '_m_sections_range', None)

    @property
    def segments(self):
        if hasattr(self, '_m_segments'):
            return self._m_segments

        _pos = self._io.pos()
        self._io.seek((self.segments_range.start if self.num_segments != 0 else 0))
        self._m_segments = []
        for i in range(self.num_segments):
            self._m_segments.append(ElfObject.ElfSegment(self._io, self, self._root))

        self._io.seek(_pos)
        return getattr(self, '_m_segments', None)

    @property
    def segments_range(self):
        if hasattr(self, '_m_segments_range'):
            return self._m_segments_range

        from . import checked_range
        if self.header.ofs_segments != 0:
            pass
            self._m_segments_range = checked_range.CheckedRange(self.header.ofs_segments, (self.first_section.info if  ((self.header.num_segments == 65535) and (self.num_sections != 0))  else self.header.num_segments), (56 if self.is_64 else 32), self.len_file, self._io)
            _ = self._m_segments_range
            if not  ((_.count == 0) or (self.header.len_segment == _.len_item)) :
                raise kaitaistruct.ValidationExprError(self._m_segments_range, self._io, u"/instances/segments_range")

        return getattr(self, '_m_segments_range', None)

    @property
    def symbol_search(self):
        if hasattr(self, '_m_symbol_search'):
            return self._m_symbol_search

        self._m_symbol_search = ElfObject.ElfSymbolSearch(self._io, self, self._root)
        return getattr(self, '_m_symbol_search', None)

    @property
    def symbol_table(self):
        """The symbols that a loader or, failing that, a linker would use."""
        if hasattr(self, '_m_symbol_table'):
            return self._m_symbol_table

        if self.symbol_search.is_found:
            pass
            self._m_symbol_table = self.symbol_search.table

        return getattr(self, '_m_symbol_table', None)


