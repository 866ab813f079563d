# This is a generated file! Please edit source .ksy file and use kaitai-struct-compiler to rebuild
# type: ignore

import kaitaistruct
from kaitaistruct import KaitaiStruct, KaitaiStream, BytesIO


if getattr(kaitaistruct, 'API_VERSION', (0, 9)) < (0, 11):
    raise Exception("Incompatible Kaitai Struct Python API: 0.11 or later is required, but you have %s" % (kaitaistruct.__version__))

class HipFatBinary(KaitaiStruct):
    """The content of the section `.hip_fatbin`. The linker joins one offload bundle
    for each translation unit, plain or compressed, and fills the gaps with zeros.
    Nothing lists the bundles, so each is found from the end of the one before.
    
    .. seealso::
       Source - https://github.com/llvm/llvm-project/blob/llvmorg-22.1.8/clang/docs/ClangOffloadBundler.rst
    """
    def __init__(self, _io, _parent=None, _root=None):
        super(HipFatBinary, self).__init__(_io)
        self._parent = _parent
        self._root = _root or self
        self._read()

    def _read(self):
        self.bundles = []
        i = 0
        while not self._io.is_eof():
            self.bundles.append(HipFatBinary.FatBundle(self._io.pos(), self._io, self, self._root))
            i += 1



    def _fetch_instances(self):
        pass
        for i in range(len(self.bundles)):
            pass
            self.bundles[i]._fetch_instances()


    class FatBundle(KaitaiStruct):
        def __init__(self, offset, _io, _parent=None, _root=None):
            super(HipFatBinary.FatBundle, self).__init__(_io)
            self._parent = _parent
            self._root = _root
            self.offset = offset
            self._read()

        def _read(self):
            from . import compressed_bundle, offload_bundle
            if (not (self.extent.is_compressed)):
                pass
                self._raw_plain = self._io.read_bytes(self.extent.len_bundle)
                _io__raw_plain = KaitaiStream(BytesIO(self._raw_plain))
                self.plain = offload_bundle.OffloadBundle(_io__raw_plain)

            if self.extent.is_compressed:
                pass
                self._raw_compressed = self._io.read_bytes(self.extent.len_bundle)
                _io__raw_compressed = KaitaiStream(BytesIO(self._raw_compressed))
                self.compressed = compressed_bundle.CompressedBundle(_io__raw_compressed)

            self.padding = self._io.read_bytes(self.extent.len_padding)
            _ = self.padding
            if not  ((len(_) == 0) or (KaitaiStream.byte_array_max(_) == 0)) :
                raise kaitaistruct.ValidationExprError(self.padding, self._io, u"/types/fat_bundle/seq/2")


        def _fetch_instances(self):
            pass
            if (not (self.extent.is_compressed)):
                pass
                self.plain._fetch_instances()

            if self.extent.is_compressed:
                pass
                self.compressed._fetch_instances()

            _ = self.extent
            if hasattr(self, '_m_extent'):
                pass
                self._m_extent._fetch_instances()


        @property
        def extent(self):
            if hasattr(self, '_m_extent'):
                return self._m_extent

            _pos = self._io.pos()
            self._io.seek(self.offset)
            self._m_extent = HipFatBinary.FatBundleExtent(self.offset, self._io, self, self._root)
            self._io.seek(_pos)
            return getattr(self, '_m_extent', None)

        @property
        def has_table(self):
            if hasattr(self, '_m_has_table'):
                return self._m_has_table

            self._m_has_table = (not (self.is_zstd))
            return getattr(self, '_m_has_table', None)

        @property
        def is_zstd(self):
            if hasattr(self, '_m_is_zstd'):
                return self._m_is_zstd

            from . import compressed_bundle
            self._m_is_zstd =  ((self.extent.is_compressed) and (self.compressed.header.method == compressed_bundle.CompressedBundle.Methods.zstd)) 
            return getattr(self, '_m_is_zstd', None)

        @property
        def table(self):
            """The plain bundle, whether it is stored as it is or with zlib."""
            if hasattr(self, '_m_table'):
                return self._m_table

            if self.has_table:
                pass
                self._m_table = (self.compressed.bundle if self.extent.is_compressed else self.plain)

            return getattr(self, '_m_table', None)


    class FatBundleExtent(KaitaiStruct):
        """Reads ahead to learn where a bundle ends and where the next one starts."""
        def __init__(self, offset, _io, _parent=None, _root=None):
            super(HipFatBinary.FatBundleExtent, self).__init__(_io)
            self._parent = _parent
            self._root = _root
            self.offset = offset
            self._read()

        def _read(self):
            from . import ccob_header, offload_bundle_header
            if self.is_compressed:
                pass
                self.compressed_header = ccob_header.CcobHeader(self._io)

            if (not (self.is_compressed)):
                pass
                self.plain_header = offload_bundle_header.OffloadBundleHeader(self._io)

            self.check = self._io.read_bytes(0)
            _ = self.check
            if not  ((self.len_bundle > 0) and (self.len_bundle <= self._io.size() - self.offset)) :
                raise kaitaistruct.ValidationExprError(self.check, self._io, u"/types/fat_bundle_extent/seq/2")


        def _fetch_instances(self):
            pass
            if self.is_compressed:
                pass
                self.compressed_header._fetch_instances()

            if (not (self.is_compressed)):
                pass
                self.plain_header._fetch_instances()

            _ = self.gap
            if hasattr(self, '_m_gap'):
                pass

            _ = self.magic
            if hasattr(self, '_m_magic'):
                pass


        @property
        def gap(self):
            """Up to the letter C, which is the first byte of a compressed bundle and
            the third of a plain one. A gap of 64 KiB or more is an error.
            """
            if hasattr(self, '_m_gap'):
                return self._m_gap

            _pos = self._io.pos()
            self._io.seek(self.offset + self.len_bundle)
            self._m_gap = KaitaiStream.bytes_terminate(self._io.read_bytes(((self._io.size() - self.offset) - self.len_bundle if (self._io.size() - self.offset) - self.len_bundle < 65536 else 65536)), 67, False)
            self._io.seek(_pos)
            return getattr(self, '_m_gap', None)

        @property
        def is_compressed(self):
            if hasattr(self, '_m_is_compressed'):
                return self._m_is_compressed

            self._m_is_compressed = self.magic == b"\x43\x43\x4F\x42"
            return getattr(self, '_m_is_compressed', None)

        @property
        def len_bundle(self):
            """A compressed bundle of version 1 states no size. It gets the rest of
            the section, which hides any bundle after it.
            """
            if hasattr(self, '_m_len_bundle'):
                return self._m_len_bundle

            self._m_len_bundle = (self.plain_header.len_bundle if (not (self.is_compressed)) else (self._io.size() - self.offset if self.compressed_header.version == 1 else self.compressed_header.total_size))
            return getattr(self, '_m_len_bundle', None)

        @property
        def len_padding(self):
            if hasattr(self, '_m_len_padding'):
                return self._m_len_padding

            self._m_len_padding = len(self.gap) - (2 if  ((len(self.gap) >= 2) and (KaitaiStream.byte_array_index(self.gap, -1) == 95))  else 0)
            return getattr(self, '_m_len_padding', None)

        @property
        def magic(self):
            if hasattr(self, '_m_magic'):
                return self._m_magic

            _pos = self._io.pos()
            self._io.seek(self.offset)
            self._m_magic = self._io.read_bytes((self._io.size() - self.offset if self._io.size() - self.offset < 4 else 4))
            self._io.seek(_pos)
            return getattr(self, '_m_magic', None)



