# This is a generated file! Please edit source .ksy file and use kaitai-struct-compiler to rebuild
# type: ignore

import kaitaistruct
from kaitaistruct import KaitaiStruct, KaitaiStream, BytesIO
from enum import IntEnum
import zlib


if getattr(kaitaistruct, 'API_VERSION', (0, 9)) < (0, 11):
    raise Exception("Incompatible Kaitai Struct Python API: 0.11 or later is required, but you have %s" % (kaitaistruct.__version__))

class CompressedBundle(KaitaiStruct):
    """A header, then one zlib or zstd stream that expands to a plain offload bundle.
    Kaitai Struct cannot expand zstd: `softgpu-ksy extract --bundles FILE -o DIR`
    writes the plain bundle.
    
    .. seealso::
       Source - https://github.com/llvm/llvm-project/blob/llvmorg-22.1.8/llvm/lib/Object/OffloadBundle.cpp
    """

    class Methods(IntEnum):
        zlib = 0
        zstd = 1
    def __init__(self, _io, _parent=None, _root=None):
        super(CompressedBundle, self).__init__(_io)
        self._parent = _parent
        self._root = _root or self
        self._read()

    def _read(self):
        self.header = CompressedBundle.CompressedBundleHeader(self._io, self, self._root)
        self.data = self._io.read_bytes((self._io.size() if self.header.version == 1 else self.header.total_size) - self.len_header)


    def _fetch_instances(self):
        pass
        self.header._fetch_instances()
        _ = self.bundle
        if hasattr(self, '_m_bundle'):
            pass
            self._m_bundle._fetch_instances()

        _ = self.zstd_header
        if hasattr(self, '_m_zstd_header'):
            pass
            self._m_zstd_header._fetch_instances()


    class CompressedBundleHeader(KaitaiStruct):
        """The spec `ccob_header` has the same fields, and imports nothing."""
        def __init__(self, _io, _parent=None, _root=None):
            super(CompressedBundle.CompressedBundleHeader, self).__init__(_io)
            self._parent = _parent
            self._root = _root
            self._read()

        def _read(self):
            self.magic = self._io.read_bytes(4)
            if not self.magic == b"\x43\x43\x4F\x42":
                raise kaitaistruct.ValidationNotEqualError(b"\x43\x43\x4F\x42", self.magic, self._io, u"/types/compressed_bundle_header/seq/0")
            self.version = self._io.read_u2le()
            if not  ((self.version == 1) or (self.version == 2) or (self.version == 3)) :
                raise kaitaistruct.ValidationNotAnyOfError(self.version, self._io, u"/types/compressed_bundle_header/seq/1")
            self.method = KaitaiStream.resolve_enum(CompressedBundle.Methods, self._io.read_u2le())
            if not isinstance(self.method, CompressedBundle.Methods):
                raise kaitaistruct.ValidationNotInEnumError(self.method, self._io, u"/types/compressed_bundle_header/seq/2")
            if self.version >= 2:
                pass
                _on = self.version == 2
                if _on == False:
                    pass
                    self.total_size = self._io.read_u8le()
                elif _on == True:
                    pass
                    self.total_size = self._io.read_u4le()
                if not self.total_size >= (24 if self.version == 2 else 32):
                    raise kaitaistruct.ValidationLessThanError((24 if self.version == 2 else 32), self.total_size, self._io, u"/types/compressed_bundle_header/seq/3")
                if not self.total_size <= self._io.size():
                    raise kaitaistruct.ValidationGreaterThanError(self._io.size(), self.total_size, self._io, u"/types/compressed_bundle_header/seq/3")

            _on = self.version == 3
            if _on == False:
                pass
                self.uncompressed_size = self._io.read_u4le()
            elif _on == True:
                pass
                self.uncompressed_size = self._io.read_u8le()
            self.hash = self._io.read_bytes(8)


        def _fetch_instances(self):
            pass
            if self.version >= 2:
                pass
                _on = self.version == 2
                if _on == False:
                    pass
                elif _on == True:
                    pass

            _on = self.version == 3
            if _on == False:
                pass
            elif _on == True:
                pass


    @property
    def bundle(self):
        """No runtime limits the output, and the size is checked only afterwards.
        With untrusted input, expand `data` yourself.
        """
        if hasattr(self, '_m_bundle'):
            return self._m_bundle

        from . import offload_bundle
        if self.header.method == CompressedBundle.Methods.zlib:
            pass
            _pos = self._io.pos()
            self._io.seek(self.len_header)
            self._raw__raw__m_bundle = self._io.read_bytes(len(self.data))
            self._raw__m_bundle = zlib.decompress(self._raw__raw__m_bundle)
            _io__raw__m_bundle = KaitaiStream(BytesIO(self._raw__m_bundle))
            self._m_bundle = offload_bundle.OffloadBundle(_io__raw__m_bundle)
            _ = self._m_bundle
            if not _._io.size() == self.header.uncompressed_size:
                raise kaitaistruct.ValidationExprError(self._m_bundle, self._io, u"/instances/bundle")
            self._io.seek(_pos)

        return getattr(self, '_m_bundle', None)

    @property
    def hint(self):
        """For display."""
        if hasattr(self, '_m_hint'):
            return self._m_hint

        self._m_hint = (u". To expand it, run: softgpu-ksy extract --bundles FILE -o DIR" if self.header.method == CompressedBundle.Methods.zstd else u"")
        return getattr(self, '_m_hint', None)

    @property
    def len_header(self):
        if hasattr(self, '_m_len_header'):
            return self._m_len_header

        self._m_len_header = (20 if self.header.version == 1 else (24 if self.header.version == 2 else 32))
        return getattr(self, '_m_len_header', None)

    @property
    def zstd_header(self):
        if hasattr(self, '_m_zstd_header'):
            return self._m_zstd_header

        from . import zstd_frame_header
        if self.header.method == CompressedBundle.Methods.zstd:
            pass
            _pos = self._io.pos()
            self._io.seek(self.len_header)
            self._m_zstd_header = zstd_frame_header.ZstdFrameHeader(self._io)
            self._io.seek(_pos)

        return getattr(self, '_m_zstd_header', None)


