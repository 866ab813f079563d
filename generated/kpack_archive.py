# This is a generated file! Please edit source .ksy file and use kaitai-struct-compiler to rebuild
# type: ignore

import kaitaistruct
from kaitaistruct import KaitaiStruct, KaitaiStream, BytesIO


if getattr(kaitaistruct, 'API_VERSION', (0, 9)) < (0, 11):
    raise Exception("Incompatible Kaitai Struct Python API: 0.11 or later is required, but you have %s" % (kaitaistruct.__version__))

class KpackArchive(KaitaiStruct):
    """Code objects that were split from their host libraries. A MessagePack table at
    the end maps a key (`lib/x.so#0`) and a target to an ordinal. With the scheme
    `none`, the table's `blobs` give each ordinal's offset and size. With
    `zstd-per-kernel`, its `zstd_offset` points at one frame for each ordinal.
    
    .. seealso::
       kpack.py, compression.py - https://github.com/ROCm/rocm-kpack
    """
    def __init__(self, _io, _parent=None, _root=None):
        super(KpackArchive, self).__init__(_io)
        self._parent = _parent
        self._root = _root or self
        self._read()

    def _read(self):
        pass


    def _fetch_instances(self):
        pass

    class KpackFrameHeader(KaitaiStruct):
        def __init__(self, _io, _parent=None, _root=None):
            super(KpackArchive.KpackFrameHeader, self).__init__(_io)
            self._parent = _parent
            self._root = _root
            self._read()

        def _read(self):
            self.len_frame = self._io.read_u4le()
            if not self.len_frame <= self._io.size() - self._io.pos():
                raise kaitaistruct.ValidationGreaterThanError(self._io.size() - self._io.pos(), self.len_frame, self._io, u"/types/kpack_frame_header/seq/0")


        def _fetch_instances(self):
            pass


    class KpackFramesHeader(KaitaiStruct):
        def __init__(self, _io, _parent=None, _root=None):
            super(KpackArchive.KpackFramesHeader, self).__init__(_io)
            self._parent = _parent
            self._root = _root
            self._read()

        def _read(self):
            self.num_frames = self._io.read_u4le()
            if not self.num_frames <= (self._io.size() - self._io.pos()) // 4:
                raise kaitaistruct.ValidationGreaterThanError((self._io.size() - self._io.pos()) // 4, self.num_frames, self._io, u"/types/kpack_frames_header/seq/0")


        def _fetch_instances(self):
            pass


    class KpackHeader(KaitaiStruct):
        def __init__(self, _io, _parent=None, _root=None):
            super(KpackArchive.KpackHeader, self).__init__(_io)
            self._parent = _parent
            self._root = _root
            self._read()

        def _read(self):
            self.magic = self._io.read_bytes(4)
            if not self.magic == b"\x4B\x50\x41\x4B":
                raise kaitaistruct.ValidationNotEqualError(b"\x4B\x50\x41\x4B", self.magic, self._io, u"/types/kpack_header/seq/0")
            self.version = self._io.read_u4le()
            if not self.version == 1:
                raise kaitaistruct.ValidationNotEqualError(1, self.version, self._io, u"/types/kpack_header/seq/1")
            self.ofs_table = self._io.read_u8le()
            if not self.ofs_table >= 16:
                raise kaitaistruct.ValidationLessThanError(16, self.ofs_table, self._io, u"/types/kpack_header/seq/2")
            if not self.ofs_table <= self._io.size():
                raise kaitaistruct.ValidationGreaterThanError(self._io.size(), self.ofs_table, self._io, u"/types/kpack_header/seq/2")


        def _fetch_instances(self):
            pass



