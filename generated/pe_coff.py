# This is a generated file! Please edit source .ksy file and use kaitai-struct-compiler to rebuild
# type: ignore

import kaitaistruct
from kaitaistruct import KaitaiStruct, KaitaiStream, BytesIO


if getattr(kaitaistruct, 'API_VERSION', (0, 9)) < (0, 11):
    raise Exception("Incompatible Kaitai Struct Python API: 0.11 or later is required, but you have %s" % (kaitaistruct.__version__))

class PeCoff(KaitaiStruct):
    """The section table of a PE image, a COFF object or a bigobj, which is all that
    finding GPU code needs. `host_binary` gives the sections their meaning.
    
    .. seealso::
       Source - https://learn.microsoft.com/en-us/windows/win32/debug/pe-format
    """
    def __init__(self, _io, _parent=None, _root=None):
        super(PeCoff, self).__init__(_io)
        self._parent = _parent
        self._root = _root or self
        self._read()

    def _read(self):
        if self.is_image:
            pass
            self.dos = PeCoff.DosHeader(self._io, self, self._root)

        if self.is_bigobj:
            pass
            self.bigobj = PeCoff.BigobjHeader(self._io, self, self._root)

        if  (((not (self.is_image))) and ((not (self.is_bigobj)))) :
            pass
            self.object_header = PeCoff.CoffHeader(self._io, self, self._root)
            _ = self.object_header
            if not  ((_.machine == 34404) or (_.machine == 43620) or (_.machine == 42561) or (_.machine == 42574) or (_.machine == 332)) :
                raise kaitaistruct.ValidationExprError(self.object_header, self._io, u"/seq/2")



    def _fetch_instances(self):
        pass
        if self.is_image:
            pass
            self.dos._fetch_instances()

        if self.is_bigobj:
            pass
            self.bigobj._fetch_instances()

        if  (((not (self.is_image))) and ((not (self.is_bigobj)))) :
            pass
            self.object_header._fetch_instances()

        _ = self.magic
        if hasattr(self, '_m_magic'):
            pass

        _ = self.pe
        if hasattr(self, '_m_pe'):
            pass
            self._m_pe._fetch_instances()

        _ = self.pe_range
        if hasattr(self, '_m_pe_range'):
            pass
            self._m_pe_range._fetch_instances()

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

        _ = self.strings
        if hasattr(self, '_m_strings'):
            pass
            self._m_strings._fetch_instances()

        _ = self.strings_header
        if hasattr(self, '_m_strings_header'):
            pass
            self._m_strings_header._fetch_instances()

        _ = self.symbols_range
        if hasattr(self, '_m_symbols_range'):
            pass
            self._m_symbols_range._fetch_instances()


    class BigobjHeader(KaitaiStruct):
        """Import library members start with the same four bytes, so only the class
        ID tells a bigobj. The section table follows.
        
        .. seealso::
           BigObjHeader - https://github.com/llvm/llvm-project/blob/llvmorg-22.1.8/llvm/include/llvm/BinaryFormat/COFF.h
        """
        def __init__(self, _io, _parent=None, _root=None):
            super(PeCoff.BigobjHeader, self).__init__(_io)
            self._parent = _parent
            self._root = _root
            self._read()

        def _read(self):
            self.magic = self._io.read_bytes(4)
            if not self.magic == b"\x00\x00\xFF\xFF":
                raise kaitaistruct.ValidationNotEqualError(b"\x00\x00\xFF\xFF", self.magic, self._io, u"/types/bigobj_header/seq/0")
            self.version = self._io.read_u2le()
            if not self.version >= 2:
                raise kaitaistruct.ValidationLessThanError(2, self.version, self._io, u"/types/bigobj_header/seq/1")
            self.machine = self._io.read_u2le()
            self.timestamp = self._io.read_u4le()
            self.class_id = self._io.read_bytes(16)
            if not self.class_id == b"\xC7\xA1\xBA\xD1\xEE\xBA\xA9\x4B\xAF\x20\xFA\xF6\x6A\xA4\xDC\xB8":
                raise kaitaistruct.ValidationNotEqualError(b"\xC7\xA1\xBA\xD1\xEE\xBA\xA9\x4B\xAF\x20\xFA\xF6\x6A\xA4\xDC\xB8", self.class_id, self._io, u"/types/bigobj_header/seq/4")
            self.reserved1 = self._io.read_bytes(16)
            self.num_sections = self._io.read_u4le()
            self.ofs_symbols = self._io.read_u4le()
            self.num_symbols = self._io.read_u4le()


        def _fetch_instances(self):
            pass


    class CoffBase64Digit(KaitaiStruct):
        """The alphabet is that of RFC 4648, and the first digit is the highest."""
        def __init__(self, letter, previous_number, _io, _parent=None, _root=None):
            super(PeCoff.CoffBase64Digit, self).__init__(_io)
            self._parent = _parent
            self._root = _root
            self.letter = letter
            self.previous_number = previous_number
            self._read()

        def _read(self):
            pass


        def _fetch_instances(self):
            pass

        @property
        def number(self):
            if hasattr(self, '_m_number'):
                return self._m_number

            self._m_number = (self.previous_number * 64 + ((self.letter - 97) + 26 if self.letter >= 97 else (self.letter - 65 if self.letter >= 65 else ((self.letter - 48) + 52 if self.letter >= 48 else (62 if self.letter == 43 else 63)))))
            return getattr(self, '_m_number', None)


    class CoffHeader(KaitaiStruct):
        """The optional header follows, and then the section table."""
        def __init__(self, _io, _parent=None, _root=None):
            super(PeCoff.CoffHeader, self).__init__(_io)
            self._parent = _parent
            self._root = _root
            self._read()

        def _read(self):
            self.machine = self._io.read_u2le()
            self.num_sections = self._io.read_u2le()
            self.timestamp = self._io.read_u4le()
            self.ofs_symbols = self._io.read_u4le()
            self.num_symbols = self._io.read_u4le()
            self.len_optional_header = self._io.read_u2le()
            self.characteristics = self._io.read_u2le()


        def _fetch_instances(self):
            pass


    class CoffSection(KaitaiStruct):
        def __init__(self, _io, _parent=None, _root=None):
            super(PeCoff.CoffSection, self).__init__(_io)
            self._parent = _parent
            self._root = _root
            self._read()

        def _read(self):
            self.short_name = KaitaiStream.bytes_terminate(self._io.read_bytes(8), 0, False)
            self.virtual_size = self._io.read_u4le()
            self.address = self._io.read_u4le()
            self.len_raw_data = self._io.read_u4le()
            self.ofs_body = self._io.read_u4le()
            self.ofs_relocations = self._io.read_u4le()
            self.ofs_line_numbers = self._io.read_u4le()
            self.num_relocations = self._io.read_u2le()
            self.num_line_numbers = self._io.read_u2le()
            self.characteristics = self._io.read_u4le()


        def _fetch_instances(self):
            pass
            _ = self.body
            if hasattr(self, '_m_body'):
                pass

            _ = self.body_range
            if hasattr(self, '_m_body_range'):
                pass
                self._m_body_range._fetch_instances()

            _ = self.long_name
            if hasattr(self, '_m_long_name'):
                pass

            _ = self.name_digits
            if hasattr(self, '_m_name_digits'):
                pass
                for i in range(len(self._m_name_digits)):
                    pass
                    self._m_name_digits[i]._fetch_instances()


            _ = self.name_range
            if hasattr(self, '_m_name_range'):
                pass
                self._m_name_range._fetch_instances()


        @property
        def body(self):
            if hasattr(self, '_m_body'):
                return self._m_body

            if self.has_body:
                pass
                _pos = self._io.pos()
                self._io.seek(self.body_range.start)
                self._m_body = self._io.read_bytes(self.body_range.size)
                self._io.seek(_pos)

            return getattr(self, '_m_body', None)

        @property
        def body_range(self):
            if hasattr(self, '_m_body_range'):
                return self._m_body_range

            from . import checked_range
            if self.has_body:
                pass
                self._m_body_range = checked_range.CheckedRange(self.ofs_body, self.len_body, 1, self._io.size(), self._io)

            return getattr(self, '_m_body_range', None)

        @property
        def has_body(self):
            if hasattr(self, '_m_has_body'):
                return self._m_has_body

            self._m_has_body =  ((self.ofs_body != 0) and (self.len_body != 0)) 
            return getattr(self, '_m_has_body', None)

        @property
        def has_long_name(self):
            if hasattr(self, '_m_has_long_name'):
                return self._m_has_long_name

            self._m_has_long_name =  ((self._root.has_strings) and (len(self.short_name) > 1) and (KaitaiStream.byte_array_index(self.short_name, 0) == 47)) 
            return getattr(self, '_m_has_long_name', None)

        @property
        def len_body(self):
            if hasattr(self, '_m_len_body'):
                return self._m_len_body

            self._m_len_body = (self.virtual_size if  ((self._root.is_image) and (self.virtual_size != 0) and (self.virtual_size < self.len_raw_data))  else self.len_raw_data)
            return getattr(self, '_m_len_body', None)

        @property
        def long_name(self):
            if hasattr(self, '_m_long_name'):
                return self._m_long_name

            if self.has_long_name:
                pass
                io = self._root.strings._io
                _pos = io.pos()
                io.seek(self.name_range.start)
                self._m_long_name = (io.read_bytes_term(0, False, True, False)).decode(u"UTF-8")
                io.seek(_pos)

            return getattr(self, '_m_long_name', None)

        @property
        def name(self):
            if hasattr(self, '_m_name'):
                return self._m_name

            self._m_name = (self.long_name if self.has_long_name else (self.short_name).decode(u"UTF-8"))
            return getattr(self, '_m_name', None)

        @property
        def name_digits(self):
            if hasattr(self, '_m_name_digits'):
                return self._m_name_digits

            if  ((self.has_long_name) and (KaitaiStream.byte_array_index(self.short_name, 1) == 47)) :
                pass
                self._m_name_digits = []
                for i in range(len(self.short_name) - 2):
                    self._m_name_digits.append(PeCoff.CoffBase64Digit(KaitaiStream.byte_array_index(self.short_name, i + 2), (0 if i == 0 else self.name_digits[i - 1].number), self._io, self, self._root))


            return getattr(self, '_m_name_digits', None)

        @property
        def name_range(self):
            if hasattr(self, '_m_name_range'):
                return self._m_name_range

            from . import checked_range
            if self.has_long_name:
                pass
                self._m_name_range = checked_range.CheckedRange((self.name_digits[-1].number if  ((KaitaiStream.byte_array_index(self.short_name, 1) == 47) and (len(self.short_name) > 2))  else int((self.short_name).decode(u"UTF-8")[1:len(self.short_name)])), 1, 1, self._root.strings._io.size(), self._io)

            return getattr(self, '_m_name_range', None)


    class CoffStringTable(KaitaiStruct):
        def __init__(self, _io, _parent=None, _root=None):
            super(PeCoff.CoffStringTable, self).__init__(_io)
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
            self._io.seek(4)
            self._m_strings = []
            i = 0
            while not self._io.is_eof():
                self._m_strings.append((self._io.read_bytes_term(0, False, True, False)).decode(u"UTF-8"))
                i += 1

            self._io.seek(_pos)
            return getattr(self, '_m_strings', None)


    class CoffStringsHeader(KaitaiStruct):
        def __init__(self, _io, _parent=None, _root=None):
            super(PeCoff.CoffStringsHeader, self).__init__(_io)
            self._parent = _parent
            self._root = _root
            self._read()

        def _read(self):
            self.total_size = self._io.read_u4le()


        def _fetch_instances(self):
            pass


    class DosHeader(KaitaiStruct):
        def __init__(self, _io, _parent=None, _root=None):
            super(PeCoff.DosHeader, self).__init__(_io)
            self._parent = _parent
            self._root = _root
            self._read()

        def _read(self):
            self.magic = self._io.read_bytes(2)
            if not self.magic == b"\x4D\x5A":
                raise kaitaistruct.ValidationNotEqualError(b"\x4D\x5A", self.magic, self._io, u"/types/dos_header/seq/0")
            self.reserved1 = self._io.read_bytes(58)
            self.ofs_pe_header = self._io.read_u4le()


        def _fetch_instances(self):
            pass


    class PeHeader(KaitaiStruct):
        def __init__(self, _io, _parent=None, _root=None):
            super(PeCoff.PeHeader, self).__init__(_io)
            self._parent = _parent
            self._root = _root
            self._read()

        def _read(self):
            self.magic = self._io.read_bytes(4)
            if not self.magic == b"\x50\x45\x00\x00":
                raise kaitaistruct.ValidationNotEqualError(b"\x50\x45\x00\x00", self.magic, self._io, u"/types/pe_header/seq/0")
            self.coff = PeCoff.CoffHeader(self._io, self, self._root)


        def _fetch_instances(self):
            pass
            self.coff._fetch_instances()


    @property
    def coff(self):
        if hasattr(self, '_m_coff'):
            return self._m_coff

        if (not (self.is_bigobj)):
            pass
            self._m_coff = (self.pe.coff if self.is_image else self.object_header)

        return getattr(self, '_m_coff', None)

    @property
    def has_strings(self):
        if hasattr(self, '_m_has_strings'):
            return self._m_has_strings

        self._m_has_strings = (self.bigobj.ofs_symbols if self.is_bigobj else self.coff.ofs_symbols) != 0
        return getattr(self, '_m_has_strings', None)

    @property
    def is_bigobj(self):
        if hasattr(self, '_m_is_bigobj'):
            return self._m_is_bigobj

        self._m_is_bigobj = self.magic == b"\x00\x00"
        return getattr(self, '_m_is_bigobj', None)

    @property
    def is_image(self):
        if hasattr(self, '_m_is_image'):
            return self._m_is_image

        self._m_is_image = self.magic == b"\x4D\x5A"
        return getattr(self, '_m_is_image', None)

    @property
    def magic(self):
        if hasattr(self, '_m_magic'):
            return self._m_magic

        _pos = self._io.pos()
        self._io.seek(0)
        self._m_magic = self._io.read_bytes(2)
        self._io.seek(_pos)
        return getattr(self, '_m_magic', None)

    @property
    def num_sections(self):
        if hasattr(self, '_m_num_sections'):
            return self._m_num_sections

        self._m_num_sections = self.sections_range.count
        return getattr(self, '_m_num_sections', None)

    @property
    def pe(self):
        if hasattr(self, '_m_pe'):
            return self._m_pe

        if self.is_image:
            pass
            _pos = self._io.pos()
            self._io.seek(self.pe_range.start)
            self._m_pe = PeCoff.PeHeader(self._io, self, self._root)
            self._io.seek(_pos)

        return getattr(self, '_m_pe', None)

    @property
    def pe_range(self):
        if hasattr(self, '_m_pe_range'):
            return self._m_pe_range

        from . import checked_range
        if self.is_image:
            pass
            self._m_pe_range = checked_range.CheckedRange(self.dos.ofs_pe_header, 1, 24, self._io.size(), self._io)

        return getattr(self, '_m_pe_range', None)

    @property
    def sections(self):
        if hasattr(self, '_m_sections'):
            return self._m_sections

        _pos = self._io.pos()
        self._io.seek(self.sections_range.start)
        self._m_sections = []
        for i in range(self.num_sections):
            self._m_sections.append(PeCoff.CoffSection(self._io, self, self._root))

        self._io.seek(_pos)
        return getattr(self, '_m_sections', None)

    @property
    def sections_range(self):
        if hasattr(self, '_m_sections_range'):
            return self._m_sections_range

        from . import checked_range
        self._m_sections_range = checked_range.CheckedRange((56 if self.is_bigobj else (self.pe_range.offset + 24 if self.is_image else 20) + self.coff.len_optional_header), (self.bigobj.num_sections if self.is_bigobj else self.coff.num_sections), 40, self._io.size(), self._io)
        return getattr(self, '_m_sections_range', None)

    @property
    def strings(self):
        if hasattr(self, '_m_strings'):
            return self._m_strings

        if self.has_strings:
            pass
            _pos = self._io.pos()
            self._io.seek(self.symbols_range.start + self.symbols_range.size)
            self._raw__m_strings = self._io.read_bytes(self.strings_header.total_size)
            _io__raw__m_strings = KaitaiStream(BytesIO(self._raw__m_strings))
            self._m_strings = PeCoff.CoffStringTable(_io__raw__m_strings, self, self._root)
            self._io.seek(_pos)

        return getattr(self, '_m_strings', None)

    @property
    def strings_header(self):
        if hasattr(self, '_m_strings_header'):
            return self._m_strings_header

        if self.has_strings:
            pass
            _pos = self._io.pos()
            self._io.seek(self.symbols_range.start + self.symbols_range.size)
            self._m_strings_header = PeCoff.CoffStringsHeader(self._io, self, self._root)
            _ = self._m_strings_header
            if not _.total_size <= (self._io.size() - self.symbols_range.offset) - self.symbols_range.size:
                raise kaitaistruct.ValidationExprError(self._m_strings_header, self._io, u"/instances/strings_header")
            self._io.seek(_pos)

        return getattr(self, '_m_strings_header', None)

    @property
    def symbols_range(self):
        """Leaves room for the size of the string table."""
        if hasattr(self, '_m_symbols_range'):
            return self._m_symbols_range

        from . import checked_range
        if self.has_strings:
            pass
            self._m_symbols_range = checked_range.CheckedRange((self.bigobj.ofs_symbols if self.is_bigobj else self.coff.ofs_symbols), (self.bigobj.num_symbols if self.is_bigobj else self.coff.num_symbols), (20 if self.is_bigobj else 18), (self._io.size() - 4), self._io)

        return getattr(self, '_m_symbols_range', None)


