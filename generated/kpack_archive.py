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
       Source - https://github.com/ROCm/rocm-kpack/blob/e3483286e751060b3a70b792792cc122632c66e8/python/rocm_kpack/kpack.py
    
    
    .. seealso::
       Source - https://github.com/ROCm/rocm-kpack/blob/e3483286e751060b3a70b792792cc122632c66e8/python/rocm_kpack/compression.py
    """
    def __init__(self, _io, _parent=None, _root=None):
        super(KpackArchive, self).__init__(_io)
        self._parent = _parent
        self._root = _root or self
        self._read()

    def _read(self):
        self.header = KpackArchive.KpackHeader(self._io, self, self._root)


    def _fetch_instances(self):
        pass
        self.header._fetch_instances()
        _ = self.blob_list
        if hasattr(self, '_m_blob_list'):
            pass
            self._m_blob_list._fetch_instances()

        _ = self.blobs
        if hasattr(self, '_m_blobs'):
            pass
            for i in range(len(self._m_blobs)):
                pass
                self._m_blobs[i]._fetch_instances()


        _ = self.frame_list
        if hasattr(self, '_m_frame_list'):
            pass
            self._m_frame_list._fetch_instances()

        _ = self.frame_list_range
        if hasattr(self, '_m_frame_list_range'):
            pass
            self._m_frame_list_range._fetch_instances()

        _ = self.scheme
        if hasattr(self, '_m_scheme'):
            pass
            self._m_scheme._fetch_instances()

        _ = self.table
        if hasattr(self, '_m_table'):
            pass
            self._m_table._fetch_instances()

        _ = self.zstd_offset
        if hasattr(self, '_m_zstd_offset'):
            pass
            self._m_zstd_offset._fetch_instances()

        _ = self.zstd_size
        if hasattr(self, '_m_zstd_size'):
            pass
            self._m_zstd_size._fetch_instances()


    class KpackBlob(KaitaiStruct):
        def __init__(self, ordinal, _io, _parent=None, _root=None):
            super(KpackArchive.KpackBlob, self).__init__(_io)
            self._parent = _parent
            self._root = _root
            self.ordinal = ordinal
            self._read()

        def _read(self):
            from . import msgpack_value
            self.offset = KpackArchive.KpackLookup(self._root.blob_list.value.items[self.ordinal], u"offset", msgpack_value.MsgpackValue.Kinds.integer, self._io, self, self._root)
            self.size = KpackArchive.KpackLookup(self._root.blob_list.value.items[self.ordinal], u"size", msgpack_value.MsgpackValue.Kinds.integer, self._io, self, self._root)


        def _fetch_instances(self):
            pass
            self.offset._fetch_instances()
            self.size._fetch_instances()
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
            self._m_body_range = checked_range.CheckedRange(self.offset.value.integer, self.size.value.integer, 1, self._io.size(), self._io)
            return getattr(self, '_m_body_range', None)


    class KpackFrame(KaitaiStruct):
        """Kaitai Struct cannot expand zstd: `softgpu-ksy extract FILE -o DIR` writes
        the code objects.
        """
        def __init__(self, _io, _parent=None, _root=None):
            super(KpackArchive.KpackFrame, self).__init__(_io)
            self._parent = _parent
            self._root = _root
            self._read()

        def _read(self):
            self.header = KpackArchive.KpackFrameHeader(self._io, self, self._root)
            self._raw_body = self._io.read_bytes(self.header.len_frame)
            _io__raw_body = KaitaiStream(BytesIO(self._raw_body))
            self.body = KpackArchive.KpackFrameBody(_io__raw_body, self, self._root)


        def _fetch_instances(self):
            pass
            self.header._fetch_instances()
            self.body._fetch_instances()


    class KpackFrameBody(KaitaiStruct):
        def __init__(self, _io, _parent=None, _root=None):
            super(KpackArchive.KpackFrameBody, self).__init__(_io)
            self._parent = _parent
            self._root = _root
            self._read()

        def _read(self):
            self.data = self._io.read_bytes_full()


        def _fetch_instances(self):
            pass
            _ = self.zstd_header
            if hasattr(self, '_m_zstd_header'):
                pass
                self._m_zstd_header._fetch_instances()


        @property
        def zstd_header(self):
            if hasattr(self, '_m_zstd_header'):
                return self._m_zstd_header

            from . import zstd_frame_header
            _pos = self._io.pos()
            self._io.seek(0)
            self._m_zstd_header = zstd_frame_header.ZstdFrameHeader(self._io)
            self._io.seek(_pos)
            return getattr(self, '_m_zstd_header', None)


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


    class KpackFrameList(KaitaiStruct):
        def __init__(self, _io, _parent=None, _root=None):
            super(KpackArchive.KpackFrameList, self).__init__(_io)
            self._parent = _parent
            self._root = _root
            self._read()

        def _read(self):
            self.header = KpackArchive.KpackFramesHeader(self._io, self, self._root)
            self.frames = []
            for i in range(self.header.num_frames):
                self.frames.append(KpackArchive.KpackFrame(self._io, self, self._root))



        def _fetch_instances(self):
            pass
            self.header._fetch_instances()
            for i in range(len(self.frames)):
                pass
                self.frames[i]._fetch_instances()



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


    class KpackLookup(KaitaiStruct):
        """Finds the value of a key that a MessagePack map must have."""
        def __init__(self, source, key, kind, _io, _parent=None, _root=None):
            super(KpackArchive.KpackLookup, self).__init__(_io)
            self._parent = _parent
            self._root = _root
            self.source = source
            self.key = key
            self.kind = kind
            self._read()

        def _read(self):
            from . import search_probe
            if self.has_keys:
                pass
                self.steps = []
                i = 0
                while True:
                    _ = search_probe.SearchProbe(i, self.source.entries[i].key.label == self.key, self._io)
                    self.steps.append(_)
                    if  ((_.is_match) or (_.index == self.source.count - 1)) :
                        break
                    i += 1

            self.check = self._io.read_bytes(0)
            _ = self.check
            if not  ((self.has_keys) and (self.steps[-1].is_match) and (self.value.kind == self.kind)) :
                raise kaitaistruct.ValidationExprError(self.check, self._io, u"/types/kpack_lookup/seq/1")


        def _fetch_instances(self):
            pass
            if self.has_keys:
                pass
                for i in range(len(self.steps)):
                    pass
                    self.steps[i]._fetch_instances()



        @property
        def has_keys(self):
            if hasattr(self, '_m_has_keys'):
                return self._m_has_keys

            from . import msgpack_value
            self._m_has_keys =  ((self.source.kind == msgpack_value.MsgpackValue.Kinds.map) and (self.source.count != 0)) 
            return getattr(self, '_m_has_keys', None)

        @property
        def value(self):
            if hasattr(self, '_m_value'):
                return self._m_value

            self._m_value = self.source.entries[self.steps[-1].index].value
            return getattr(self, '_m_value', None)


    @property
    def blob_list(self):
        if hasattr(self, '_m_blob_list'):
            return self._m_blob_list

        from . import msgpack_value
        if self.scheme.value.text == u"none":
            pass
            self._m_blob_list = KpackArchive.KpackLookup(self.table, u"blobs", msgpack_value.MsgpackValue.Kinds.array, self._io, self, self._root)

        return getattr(self, '_m_blob_list', None)

    @property
    def blobs(self):
        if hasattr(self, '_m_blobs'):
            return self._m_blobs

        if self.scheme.value.text == u"none":
            pass
            self._m_blobs = []
            for i in range(self.blob_list.value.count):
                self._m_blobs.append(KpackArchive.KpackBlob(i, self._io, self, self._root))


        return getattr(self, '_m_blobs', None)

    @property
    def frame_list(self):
        if hasattr(self, '_m_frame_list'):
            return self._m_frame_list

        if self.is_zstd:
            pass
            _pos = self._io.pos()
            self._io.seek(self.frame_list_range.start)
            self._raw__m_frame_list = self._io.read_bytes(self.frame_list_range.size)
            _io__raw__m_frame_list = KaitaiStream(BytesIO(self._raw__m_frame_list))
            self._m_frame_list = KpackArchive.KpackFrameList(_io__raw__m_frame_list, self, self._root)
            self._io.seek(_pos)

        return getattr(self, '_m_frame_list', None)

    @property
    def frame_list_range(self):
        if hasattr(self, '_m_frame_list_range'):
            return self._m_frame_list_range

        from . import checked_range
        if self.is_zstd:
            pass
            self._m_frame_list_range = checked_range.CheckedRange(self.zstd_offset.value.integer, self.zstd_size.value.integer, 1, self._io.size(), self._io)

        return getattr(self, '_m_frame_list_range', None)

    @property
    def has_bodies(self):
        """The code objects can be read where they are."""
        if hasattr(self, '_m_has_bodies'):
            return self._m_has_bodies

        self._m_has_bodies = self.scheme.value.text == u"none"
        return getattr(self, '_m_has_bodies', None)

    @property
    def is_zstd(self):
        if hasattr(self, '_m_is_zstd'):
            return self._m_is_zstd

        self._m_is_zstd = self.scheme.value.text == u"zstd-per-kernel"
        return getattr(self, '_m_is_zstd', None)

    @property
    def num_bodies(self):
        if hasattr(self, '_m_num_bodies'):
            return self._m_num_bodies

        self._m_num_bodies = (len(self.blobs) if self.has_bodies else 0)
        return getattr(self, '_m_num_bodies', None)

    @property
    def scheme(self):
        if hasattr(self, '_m_scheme'):
            return self._m_scheme

        from . import msgpack_value
        self._m_scheme = KpackArchive.KpackLookup(self.table, u"compression_scheme", msgpack_value.MsgpackValue.Kinds.text, self._io, self, self._root)
        return getattr(self, '_m_scheme', None)

    @property
    def table(self):
        if hasattr(self, '_m_table'):
            return self._m_table

        from . import msgpack_value
        _pos = self._io.pos()
        self._io.seek(self.header.ofs_table)
        self._m_table = msgpack_value.MsgpackValue(self._io)
        self._io.seek(_pos)
        return getattr(self, '_m_table', None)

    @property
    def zstd_offset(self):
        if hasattr(self, '_m_zstd_offset'):
            return self._m_zstd_offset

        from . import msgpack_value
        if self.is_zstd:
            pass
            self._m_zstd_offset = KpackArchive.KpackLookup(self.table, u"zstd_offset", msgpack_value.MsgpackValue.Kinds.integer, self._io, self, self._root)

        return getattr(self, '_m_zstd_offset', None)

    @property
    def zstd_size(self):
        if hasattr(self, '_m_zstd_size'):
            return self._m_zstd_size

        from . import msgpack_value
        if self.is_zstd:
            pass
            self._m_zstd_size = KpackArchive.KpackLookup(self.table, u"zstd_size", msgpack_value.MsgpackValue.Kinds.integer, self._io, self, self._root)

        return getattr(self, '_m_zstd_size', None)


