# This is a generated file! Please edit source .ksy file and use kaitai-struct-compiler to rebuild
# type: ignore

import kaitaistruct
from kaitaistruct import KaitaiStruct, KaitaiStream, BytesIO
from enum import IntEnum


if getattr(kaitaistruct, 'API_VERSION', (0, 9)) < (0, 11):
    raise Exception("Incompatible Kaitai Struct Python API: 0.11 or later is required, but you have %s" % (kaitaistruct.__version__))

class CcobHeader(KaitaiStruct):
    """What `--offload-compress` makes Clang write in place of a plain offload
    bundle. One zlib or zstd stream follows, which expands to the plain bundle.
    
    For a sample, run `clang -x hip --offload-device-only --offload-compress
    --offload-arch=gfx1100 -nogpuinc -nogpulib -c k.hip -o k.hipfb`.
    
    .. seealso::
       Source - https://github.com/llvm/llvm-project/blob/llvmorg-22.1.8/llvm/lib/Object/OffloadBundle.cpp
    """

    class Methods(IntEnum):
        zlib = 0
        zstd = 1
    def __init__(self, _io, _parent=None, _root=None):
        super(CcobHeader, self).__init__(_io)
        self._parent = _parent
        self._root = _root or self
        self._read()

    def _read(self):
        self.magic = self._io.read_bytes(4)
        if not self.magic == b"\x43\x43\x4F\x42":
            raise kaitaistruct.ValidationNotEqualError(b"\x43\x43\x4F\x42", self.magic, self._io, u"/seq/0")
        self.version = self._io.read_u2le()
        if not  ((self.version == 1) or (self.version == 2) or (self.version == 3)) :
            raise kaitaistruct.ValidationNotAnyOfError(self.version, self._io, u"/seq/1")
        self.method = KaitaiStream.resolve_enum(CcobHeader.Methods, self._io.read_u2le())
        if not isinstance(self.method, CcobHeader.Methods):
            raise kaitaistruct.ValidationNotInEnumError(self.method, self._io, u"/seq/2")
        if self.version >= 2:
            pass
            _on = self.version
            if _on == 2:
                pass
                self.total_size = self._io.read_u4le()
            elif _on == 3:
                pass
                self.total_size = self._io.read_u8le()
            if not self.total_size >= self.len_header:
                raise kaitaistruct.ValidationLessThanError(self.len_header, self.total_size, self._io, u"/seq/3")

        _on = self.version
        if _on == 3:
            pass
            self.uncompressed_size = self._io.read_u8le()
        else:
            pass
            self.uncompressed_size = self._io.read_u4le()
        self.hash = self._io.read_bytes(8)


    def _fetch_instances(self):
        pass
        if self.version >= 2:
            pass
            _on = self.version
            if _on == 2:
                pass
            elif _on == 3:
                pass

        _on = self.version
        if _on == 3:
            pass
        else:
            pass

    @property
    def len_header(self):
        if hasattr(self, '_m_len_header'):
            return self._m_len_header

        self._m_len_header = (20 if self.version == 1 else (24 if self.version == 2 else 32))
        return getattr(self, '_m_len_header', None)


