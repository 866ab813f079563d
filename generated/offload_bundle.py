# This is a generated file! Please edit source .ksy file and use kaitai-struct-compiler to rebuild
# type: ignore

import kaitaistruct
from kaitaistruct import KaitaiStruct, KaitaiStream, BytesIO


if getattr(kaitaistruct, 'API_VERSION', (0, 9)) < (0, 11):
    raise Exception("Incompatible Kaitai Struct Python API: 0.11 or later is required, but you have %s" % (kaitaistruct.__version__))

class OffloadBundle(KaitaiStruct):
    """A table of entries, one for each target, followed by their bodies. It states
    no total size: it ends with the table or the furthest body, whichever is
    later. Only the bytes of a body say what it is; its ID does not.
    
    `offload_bundle_header` reads the table alone, and imports nothing.
    
    .. seealso::
       Bundled Binary File Layout - https://github.com/llvm/llvm-project/blob/llvmorg-22.1.8/clang/docs/ClangOffloadBundler.rst
    """
    def __init__(self, _io, _parent=None, _root=None):
        super(OffloadBundle, self).__init__(_io)
        self._parent = _parent
        self._root = _root or self
        self._read()

    def _read(self):
        self.header = OffloadBundle.BundleHeader(self._io, self, self._root)
        self.entries = []
        for i in range(self.header.num_entries):
            self.entries.append(OffloadBundle.BundleEntry(self._io, self, self._root))



    def _fetch_instances(self):
        pass
        self.header._fetch_instances()
        for i in range(len(self.entries)):
            pass
            self.entries[i]._fetch_instances()


    class BundleEntry(KaitaiStruct):
        def __init__(self, _io, _parent=None, _root=None):
            super(OffloadBundle.BundleEntry, self).__init__(_io)
            self._parent = _parent
            self._root = _root
            self._read()

        def _read(self):
            self.header = OffloadBundle.BundleEntryHeader(self._io, self, self._root)
            self.id = (KaitaiStream.bytes_strip_right(self._io.read_bytes(self.header.len_id), 0)).decode(u"UTF-8")


        def _fetch_instances(self):
            pass
            self.header._fetch_instances()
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

            from . import device_image
            if self.header.len_body != 0:
                pass
                _pos = self._io.pos()
                self._io.seek(self.body_range.start)
                self._raw__m_body = self._io.read_bytes(self.body_range.size)
                _io__raw__m_body = KaitaiStream(BytesIO(self._raw__m_body))
                self._m_body = device_image.DeviceImage(_io__raw__m_body)
                self._io.seek(_pos)

            return getattr(self, '_m_body', None)

        @property
        def body_range(self):
            if hasattr(self, '_m_body_range'):
                return self._m_body_range

            from . import checked_range
            if self.header.len_body != 0:
                pass
                self._m_body_range = checked_range.CheckedRange(self.header.ofs_body, self.header.len_body, 1, self._io.size(), self._io)

            return getattr(self, '_m_body_range', None)


    class BundleEntryHeader(KaitaiStruct):
        def __init__(self, _io, _parent=None, _root=None):
            super(OffloadBundle.BundleEntryHeader, self).__init__(_io)
            self._parent = _parent
            self._root = _root
            self._read()

        def _read(self):
            self.ofs_body = self._io.read_u8le()
            self.len_body = self._io.read_u8le()
            self.len_id = self._io.read_u8le()
            if not self.len_id >= 0:
                raise kaitaistruct.ValidationLessThanError(0, self.len_id, self._io, u"/types/bundle_entry_header/seq/2")
            if not self.len_id <= (self._io.size() - self._io.pos()):
                raise kaitaistruct.ValidationGreaterThanError((self._io.size() - self._io.pos()), self.len_id, self._io, u"/types/bundle_entry_header/seq/2")


        def _fetch_instances(self):
            pass


    class BundleHeader(KaitaiStruct):
        def __init__(self, _io, _parent=None, _root=None):
            super(OffloadBundle.BundleHeader, self).__init__(_io)
            self._parent = _parent
            self._root = _root
            self._read()

        def _read(self):
            self.magic = self._io.read_bytes(24)
            if not self.magic == b"\x5F\x5F\x43\x4C\x41\x4E\x47\x5F\x4F\x46\x46\x4C\x4F\x41\x44\x5F\x42\x55\x4E\x44\x4C\x45\x5F\x5F":
                raise kaitaistruct.ValidationNotEqualError(b"\x5F\x5F\x43\x4C\x41\x4E\x47\x5F\x4F\x46\x46\x4C\x4F\x41\x44\x5F\x42\x55\x4E\x44\x4C\x45\x5F\x5F", self.magic, self._io, u"/types/bundle_header/seq/0")
            self.num_entries = self._io.read_u8le()
            if not self.num_entries >= 0:
                raise kaitaistruct.ValidationLessThanError(0, self.num_entries, self._io, u"/types/bundle_header/seq/1")
            if not self.num_entries <= ((self._io.size() - self._io.pos()) // 24):
                raise kaitaistruct.ValidationGreaterThanError(((self._io.size() - self._io.pos()) // 24), self.num_entries, self._io, u"/types/bundle_header/seq/1")


        def _fetch_instances(self):
            pass



