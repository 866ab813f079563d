# This is a generated file! Please edit source .ksy file and use kaitai-struct-compiler to rebuild
# type: ignore

import kaitaistruct
from kaitaistruct import KaitaiStruct, KaitaiStream, BytesIO


if getattr(kaitaistruct, 'API_VERSION', (0, 9)) < (0, 11):
    raise Exception("Incompatible Kaitai Struct Python API: 0.11 or later is required, but you have %s" % (kaitaistruct.__version__))

class PeCoff(KaitaiStruct):
    """The section table of a PE image, a COFF object or a bigobj, which is all that
    finding GPU code needs.
    
    .. seealso::
       Source - https://learn.microsoft.com/en-us/windows/win32/debug/pe-format
    """
    def __init__(self, _io, _parent=None, _root=None):
        super(PeCoff, self).__init__(_io)
        self._parent = _parent
        self._root = _root or self
        self._read()

    def _read(self):
        pass


    def _fetch_instances(self):
        pass

    class BigobjHeader(KaitaiStruct):
        """Import library members start with the same four bytes, so only the class
        ID tells a bigobj. The section table follows.
        
        .. seealso::
           BigObjHeader - https://github.com/llvm/llvm-project/blob/llvmorg-22.1.0/llvm/include/llvm/BinaryFormat/COFF.h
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



