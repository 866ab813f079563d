# This is a generated file! Please edit source .ksy file and use kaitai-struct-compiler to rebuild
# type: ignore

import kaitaistruct
from kaitaistruct import KaitaiStruct, KaitaiStream, BytesIO


if getattr(kaitaistruct, 'API_VERSION', (0, 9)) < (0, 11):
    raise Exception("Incompatible Kaitai Struct Python API: 0.11 or later is required, but you have %s" % (kaitaistruct.__version__))

class ArArchive(KaitaiStruct):
    """A static library: members with text headers, each padded to an even length. A
    thin archive stores only its symbol and name tables, and names other files.
    
    .. seealso::
       Source - https://github.com/llvm/llvm-project/blob/llvmorg-22.1.0/llvm/lib/Object/Archive.cpp
    """
    def __init__(self, _io, _parent=None, _root=None):
        super(ArArchive, self).__init__(_io)
        self._parent = _parent
        self._root = _root or self
        self._read()

    def _read(self):
        pass


    def _fetch_instances(self):
        pass

    class ArHeader(KaitaiStruct):
        def __init__(self, _io, _parent=None, _root=None):
            super(ArArchive.ArHeader, self).__init__(_io)
            self._parent = _parent
            self._root = _root
            self._read()

        def _read(self):
            self.magic = (self._io.read_bytes(8)).decode(u"ISO-8859-1")
            if not  ((self.magic == u"!<arch>\n") or (self.magic == u"!<thin>\n")) :
                raise kaitaistruct.ValidationNotAnyOfError(self.magic, self._io, u"/types/ar_header/seq/0")


        def _fetch_instances(self):
            pass

        @property
        def is_thin(self):
            if hasattr(self, '_m_is_thin'):
                return self._m_is_thin

            self._m_is_thin = self.magic == u"!<thin>\n"
            return getattr(self, '_m_is_thin', None)


    class ArMemberHeader(KaitaiStruct):
        def __init__(self, _io, _parent=None, _root=None):
            super(ArArchive.ArMemberHeader, self).__init__(_io)
            self._parent = _parent
            self._root = _root
            self._read()

        def _read(self):
            self.raw_name = KaitaiStream.bytes_strip_right(self._io.read_bytes(16), 32)
            self.timestamp = self._io.read_bytes(12)
            self.owner_id = self._io.read_bytes(6)
            self.group_id = self._io.read_bytes(6)
            self.mode = self._io.read_bytes(8)
            self.len_body_text = (KaitaiStream.bytes_strip_right(self._io.read_bytes(10), 32)).decode(u"ISO-8859-1")
            self.magic = self._io.read_bytes(2)
            if not self.magic == b"\x60\x0A":
                raise kaitaistruct.ValidationNotEqualError(b"\x60\x0A", self.magic, self._io, u"/types/ar_member_header/seq/6")


        def _fetch_instances(self):
            pass



