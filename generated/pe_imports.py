# This is a generated file! Please edit source .ksy file and use kaitai-struct-compiler to rebuild
# type: ignore

import kaitaistruct
from kaitaistruct import KaitaiStruct, KaitaiStream, BytesIO


if getattr(kaitaistruct, 'API_VERSION', (0, 9)) < (0, 11):
    raise Exception("Incompatible Kaitai Struct Python API: 0.11 or later is required, but you have %s" % (kaitaistruct.__version__))

class PeImports(KaitaiStruct):
    """The records that name the libraries and functions that an image needs, and
    those that it offers. The root is the optional header, which follows the COFF
    header of `pe_coff`.
    Every address is relative to the image's base, and the section table turns it
    into an offset.
    
    .. seealso::
       Source - https://learn.microsoft.com/en-us/windows/win32/debug/pe-format
    """
    def __init__(self, _io, _parent=None, _root=None):
        super(PeImports, self).__init__(_io)
        self._parent = _parent
        self._root = _root or self
        self._read()

    def _read(self):
        self.magic = self._io.read_u2le()
        if not  ((self.magic == 267) or (self.magic == 523)) :
            raise kaitaistruct.ValidationNotAnyOfError(self.magic, self._io, u"/seq/0")
        self.reserved1 = self._io.read_bytes((106 if self.is_64 else 90))
        self.num_directories = self._io.read_u4le()
        self.directories = []
        for i in range((self.num_directories if self.num_directories < 16 else 16)):
            self.directories.append(PeImports.PeDataDirectory(self._io, self, self._root))



    def _fetch_instances(self):
        pass
        for i in range(len(self.directories)):
            pass
            self.directories[i]._fetch_instances()


    class PeDataDirectory(KaitaiStruct):
        def __init__(self, _io, _parent=None, _root=None):
            super(PeImports.PeDataDirectory, self).__init__(_io)
            self._parent = _parent
            self._root = _root
            self._read()

        def _read(self):
            self.address = self._io.read_u4le()
            self.size = self._io.read_u4le()


        def _fetch_instances(self):
            pass


    class PeDelayedImport(KaitaiStruct):
        """One library that is loaded at its first use. Zeros end the table."""
        def __init__(self, _io, _parent=None, _root=None):
            super(PeImports.PeDelayedImport, self).__init__(_io)
            self._parent = _parent
            self._root = _root
            self._read()

        def _read(self):
            self.attributes = self._io.read_u4le()
            self.name_address = self._io.read_u4le()
            self.reserved1 = self._io.read_bytes(8)
            self.lookup_address = self._io.read_u4le()
            self.reserved2 = self._io.read_bytes(12)


        def _fetch_instances(self):
            pass


    class PeExportName(KaitaiStruct):
        """One function that is exported by name."""
        def __init__(self, _io, _parent=None, _root=None):
            super(PeImports.PeExportName, self).__init__(_io)
            self._parent = _parent
            self._root = _root
            self._read()

        def _read(self):
            self.name_address = self._io.read_u4le()


        def _fetch_instances(self):
            pass


    class PeExports(KaitaiStruct):
        """The name that a library was linked under, and the functions it offers."""
        def __init__(self, _io, _parent=None, _root=None):
            super(PeImports.PeExports, self).__init__(_io)
            self._parent = _parent
            self._root = _root
            self._read()

        def _read(self):
            self.reserved1 = self._io.read_bytes(12)
            self.name_address = self._io.read_u4le()
            self.reserved2 = self._io.read_bytes(8)
            self.num_names = self._io.read_u4le()
            self.reserved3 = self._io.read_bytes(4)
            self.names_address = self._io.read_u4le()
            self.reserved4 = self._io.read_bytes(4)


        def _fetch_instances(self):
            pass


    class PeImport(KaitaiStruct):
        """One library. A record of zeros ends the table."""
        def __init__(self, _io, _parent=None, _root=None):
            super(PeImports.PeImport, self).__init__(_io)
            self._parent = _parent
            self._root = _root
            self._read()

        def _read(self):
            self.lookup_address = self._io.read_u4le()
            self.reserved1 = self._io.read_bytes(8)
            self.name_address = self._io.read_u4le()
            self.slots_address = self._io.read_u4le()


        def _fetch_instances(self):
            pass


    class PeLookup(KaitaiStruct):
        """One imported function."""
        def __init__(self, is_64, _io, _parent=None, _root=None):
            super(PeImports.PeLookup, self).__init__(_io)
            self._parent = _parent
            self._root = _root
            self.is_64 = is_64
            self._read()

        def _read(self):
            self.low_word = self._io.read_u4le()
            if self.is_64:
                pass
                self.high_word = self._io.read_u4le()



        def _fetch_instances(self):
            pass
            if self.is_64:
                pass


        @property
        def is_last(self):
            if hasattr(self, '_m_is_last'):
                return self._m_is_last

            self._m_is_last =  ((self.low_word == 0) and ((not (self.is_ordinal)))) 
            return getattr(self, '_m_is_last', None)

        @property
        def is_ordinal(self):
            if hasattr(self, '_m_is_ordinal'):
                return self._m_is_ordinal

            self._m_is_ordinal = (self.high_word if self.is_64 else self.low_word) > 2147483647
            return getattr(self, '_m_is_ordinal', None)


    @property
    def is_64(self):
        if hasattr(self, '_m_is_64'):
            return self._m_is_64

        self._m_is_64 = self.magic == 523
        return getattr(self, '_m_is_64', None)


