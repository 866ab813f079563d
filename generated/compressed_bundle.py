# This is a generated file! Please edit source .ksy file and use kaitai-struct-compiler to rebuild
# type: ignore

import kaitaistruct
from kaitaistruct import KaitaiStruct, KaitaiStream, BytesIO
from enum import IntEnum


if getattr(kaitaistruct, 'API_VERSION', (0, 9)) < (0, 11):
    raise Exception("Incompatible Kaitai Struct Python API: 0.11 or later is required, but you have %s" % (kaitaistruct.__version__))

class CompressedBundle(KaitaiStruct):
    """A header, then one zlib or zstd stream that expands to a plain offload bundle.
    Kaitai Struct cannot expand zstd: `softgpu-ksy extract --bundles FILE -o DIR`
    writes the plain bundle.
    
    .. seealso::
       Source - https://github.com/llvm/llvm-project/blob/llvmorg-22.1.0/llvm/lib/Object/OffloadBundle.cpp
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
        pass


    def _fetch_instances(self):
        pass

    class CompressedBundleHeader(KaitaiStruct):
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



