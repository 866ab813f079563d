# This is a generated file! Please edit source .ksy file and use kaitai-struct-compiler to rebuild
# type: ignore

import kaitaistruct
from kaitaistruct import KaitaiStruct, KaitaiStream, BytesIO


if getattr(kaitaistruct, 'API_VERSION', (0, 9)) < (0, 11):
    raise Exception("Incompatible Kaitai Struct Python API: 0.11 or later is required, but you have %s" % (kaitaistruct.__version__))

class OffloadBinary(KaitaiStruct):
    """Device images with a string map each, as OpenMP and HIP's new driver put them
    in the section `.llvm.offloading`. Several binaries may sit back to back. All
    offsets count from the binary's own magic.
    
    .. seealso::
       Source - https://github.com/llvm/llvm-project/blob/llvmorg-22.1.0/llvm/include/llvm/Object/OffloadBinary.h
    """
    def __init__(self, _io, _parent=None, _root=None):
        super(OffloadBinary, self).__init__(_io)
        self._parent = _parent
        self._root = _root or self
        self._read()

    def _read(self):
        pass


    def _fetch_instances(self):
        pass

    class OffloadEntry(KaitaiStruct):
        def __init__(self, _io, _parent=None, _root=None):
            super(OffloadBinary.OffloadEntry, self).__init__(_io)
            self._parent = _parent
            self._root = _root
            self._read()

        def _read(self):
            self.image_kind = self._io.read_u2le()
            self.offload_kind = self._io.read_u2le()
            self.flags = self._io.read_u4le()
            self.ofs_strings = self._io.read_u8le()
            self.num_strings = self._io.read_u8le()
            self.ofs_image = self._io.read_u8le()
            self.len_image = self._io.read_u8le()


        def _fetch_instances(self):
            pass

        @property
        def is_metadata_only(self):
            """The entry has no image. Defined from version 2 on."""
            if hasattr(self, '_m_is_metadata_only'):
                return self._m_is_metadata_only

            self._m_is_metadata_only = self.flags & 1 != 0
            return getattr(self, '_m_is_metadata_only', None)


    class OffloadHeader(KaitaiStruct):
        def __init__(self, _io, _parent=None, _root=None):
            super(OffloadBinary.OffloadHeader, self).__init__(_io)
            self._parent = _parent
            self._root = _root
            self._read()

        def _read(self):
            self.magic = self._io.read_bytes(4)
            if not self.magic == b"\x10\xFF\x10\xAD":
                raise kaitaistruct.ValidationNotEqualError(b"\x10\xFF\x10\xAD", self.magic, self._io, u"/types/offload_header/seq/0")
            self.version = self._io.read_u4le()
            if not  ((self.version == 1) or (self.version == 2)) :
                raise kaitaistruct.ValidationNotAnyOfError(self.version, self._io, u"/types/offload_header/seq/1")
            self.total_size = self._io.read_u8le()
            if not self.total_size >= 32:
                raise kaitaistruct.ValidationLessThanError(32, self.total_size, self._io, u"/types/offload_header/seq/2")
            if not self.total_size <= self._io.size():
                raise kaitaistruct.ValidationGreaterThanError(self._io.size(), self.total_size, self._io, u"/types/offload_header/seq/2")
            self.ofs_entries = self._io.read_u8le()
            if not self.ofs_entries >= 32:
                raise kaitaistruct.ValidationLessThanError(32, self.ofs_entries, self._io, u"/types/offload_header/seq/3")
            if not self.ofs_entries <= self.total_size:
                raise kaitaistruct.ValidationGreaterThanError(self.total_size, self.ofs_entries, self._io, u"/types/offload_header/seq/3")
            self.entry_size_or_count = self._io.read_u8le()


        def _fetch_instances(self):
            pass

        @property
        def num_entries(self):
            if hasattr(self, '_m_num_entries'):
                return self._m_num_entries

            self._m_num_entries = (1 if self.version == 1 else self.entry_size_or_count)
            return getattr(self, '_m_num_entries', None)


    class OffloadString(KaitaiStruct):
        """The usual keys are `triple` and `arch`, in either order."""
        def __init__(self, version, _io, _parent=None, _root=None):
            super(OffloadBinary.OffloadString, self).__init__(_io)
            self._parent = _parent
            self._root = _root
            self.version = version
            self._read()

        def _read(self):
            self.ofs_key = self._io.read_u8le()
            self.ofs_value = self._io.read_u8le()
            if self.version >= 2:
                pass
                self.len_value = self._io.read_u8le()



        def _fetch_instances(self):
            pass
            if self.version >= 2:
                pass




