# This is a generated file! Please edit source .ksy file and use kaitai-struct-compiler to rebuild
# type: ignore

import kaitaistruct
from kaitaistruct import KaitaiStruct, KaitaiStream, BytesIO


if getattr(kaitaistruct, 'API_VERSION', (0, 9)) < (0, 11):
    raise Exception("Incompatible Kaitai Struct Python API: 0.11 or later is required, but you have %s" % (kaitaistruct.__version__))

class OffloadBundleHeader(KaitaiStruct):
    """Clang joins the outputs of one translation unit for several targets into an
    offload bundle. HIP programs keep theirs in the section `.hip_fatbin`. This
    table starts the bundle, and says where the body for each target is.
    
    For a sample, run `clang -x hip --offload-device-only --offload-arch=gfx1100
    -nogpuinc -nogpulib -c k.hip -o k.hipfb`.
    
    .. seealso::
       Bundled Binary File Layout - https://github.com/llvm/llvm-project/blob/llvmorg-22.1.8/clang/docs/ClangOffloadBundler.rst
    """
    def __init__(self, _io, _parent=None, _root=None):
        super(OffloadBundleHeader, self).__init__(_io)
        self._parent = _parent
        self._root = _root or self
        self._read()

    def _read(self):
        self.magic = self._io.read_bytes(24)
        if not self.magic == b"\x5F\x5F\x43\x4C\x41\x4E\x47\x5F\x4F\x46\x46\x4C\x4F\x41\x44\x5F\x42\x55\x4E\x44\x4C\x45\x5F\x5F":
            raise kaitaistruct.ValidationNotEqualError(b"\x5F\x5F\x43\x4C\x41\x4E\x47\x5F\x4F\x46\x46\x4C\x4F\x41\x44\x5F\x42\x55\x4E\x44\x4C\x45\x5F\x5F", self.magic, self._io, u"/seq/0")
        self.num_entries = self._io.read_u8le()
        if not self.num_entries >= 0:
            raise kaitaistruct.ValidationLessThanError(0, self.num_entries, self._io, u"/seq/1")
        if not self.num_entries <= ((self._io.size() - self._io.pos()) // 24):
            raise kaitaistruct.ValidationGreaterThanError(((self._io.size() - self._io.pos()) // 24), self.num_entries, self._io, u"/seq/1")
        self.entries = []
        for i in range(self.num_entries):
            self.entries.append(OffloadBundleHeader.BundleHeaderEntry((self.entries[i - 1].table_end if i != 0 else 32), (self.entries[i - 1].bodies_end if i != 0 else 0), self._io, self, self._root))



    def _fetch_instances(self):
        pass
        for i in range(len(self.entries)):
            pass
            self.entries[i]._fetch_instances()


    class BundleHeaderEntry(KaitaiStruct):
        def __init__(self, previous_table_end, previous_bodies_end, _io, _parent=None, _root=None):
            super(OffloadBundleHeader.BundleHeaderEntry, self).__init__(_io)
            self._parent = _parent
            self._root = _root
            self.previous_table_end = previous_table_end
            self.previous_bodies_end = previous_bodies_end
            self._read()

        def _read(self):
            self.ofs_body = self._io.read_u8le()
            self.len_body = self._io.read_u8le()
            self.len_id = self._io.read_u8le()
            if not self.len_id >= 0:
                raise kaitaistruct.ValidationLessThanError(0, self.len_id, self._io, u"/types/bundle_header_entry/seq/2")
            if not self.len_id <= (self._io.size() - self._io.pos()):
                raise kaitaistruct.ValidationGreaterThanError((self._io.size() - self._io.pos()), self.len_id, self._io, u"/types/bundle_header_entry/seq/2")
            self.id = (KaitaiStream.bytes_strip_right(self._io.read_bytes(self.len_id), 0)).decode(u"UTF-8")


        def _fetch_instances(self):
            pass

        @property
        def bodies_end(self):
            """The furthest end of this body and all earlier ones."""
            if hasattr(self, '_m_bodies_end'):
                return self._m_bodies_end

            self._m_bodies_end = (self.body_end if  ((self.len_body != 0) and (self.body_end > self.previous_bodies_end))  else self.previous_bodies_end)
            return getattr(self, '_m_bodies_end', None)

        @property
        def body_end(self):
            if hasattr(self, '_m_body_end'):
                return self._m_body_end

            self._m_body_end = (self.ofs_body + self.len_body)
            return getattr(self, '_m_body_end', None)

        @property
        def table_end(self):
            """Where this entry ends, from the bundle's magic."""
            if hasattr(self, '_m_table_end'):
                return self._m_table_end

            self._m_table_end = ((self.previous_table_end + 24) + self.len_id)
            return getattr(self, '_m_table_end', None)


    @property
    def len_bundle(self):
        """A bundle states no size. It ends with the table or with the furthest body,
        whichever is later.
        """
        if hasattr(self, '_m_len_bundle'):
            return self._m_len_bundle

        self._m_len_bundle = (32 if self.num_entries == 0 else (self.entries[-1].bodies_end if self.entries[-1].bodies_end > self.entries[-1].table_end else self.entries[-1].table_end))
        return getattr(self, '_m_len_bundle', None)


