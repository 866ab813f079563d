# This is a generated file! Please edit source .ksy file and use kaitai-struct-compiler to rebuild
# type: ignore

import kaitaistruct
from kaitaistruct import KaitaiStruct, KaitaiStream, BytesIO
from . import hip_fat_binary
from . import host_binary
from . import amdgpu_code_object
from . import offload_binary
from enum import IntEnum


if getattr(kaitaistruct, 'API_VERSION', (0, 9)) < (0, 11):
    raise Exception("Incompatible Kaitai Struct Python API: 0.11 or later is required, but you have %s" % (kaitaistruct.__version__))

class GpuBinary(KaitaiStruct):
    """Looks at the first bytes and picks the spec for a code object, a host file,
    offload bundles or offload binaries. Archives have specs of their own,
    `ar_archive` and `kpack_archive`.
    """

    class FileKinds(IntEnum):
        other = 0
        code_object = 1
        host = 2
        bundles = 3
        offload_binaries = 4
    def __init__(self, _io, _parent=None, _root=None):
        super(GpuBinary, self).__init__(_io)
        self._parent = _parent
        self._root = _root or self
        self._read()

    def _read(self):
        pass


    def _fetch_instances(self):
        pass
        _ = self.bigobj_class
        if hasattr(self, '_m_bigobj_class'):
            pass

        _ = self.coff_machine
        if hasattr(self, '_m_coff_machine'):
            pass

        _ = self.content
        if hasattr(self, '_m_content'):
            pass
            _on = self.kind
            if _on == GpuBinary.FileKinds.bundles:
                pass
                self._m_content._fetch_instances()
            elif _on == GpuBinary.FileKinds.code_object:
                pass
                self._m_content._fetch_instances()
            elif _on == GpuBinary.FileKinds.host:
                pass
                self._m_content._fetch_instances()
            elif _on == GpuBinary.FileKinds.offload_binaries:
                pass
                self._m_content._fetch_instances()

        _ = self.elf_machine
        if hasattr(self, '_m_elf_machine'):
            pass

        _ = self.magic
        if hasattr(self, '_m_magic'):
            pass


    @property
    def bigobj_class(self):
        """Its first bytes, which tell a bigobj from an import library's member."""
        if hasattr(self, '_m_bigobj_class'):
            return self._m_bigobj_class

        if self._io.size() >= 20:
            pass
            _pos = self._io.pos()
            self._io.seek(12)
            self._m_bigobj_class = self._io.read_bytes(4)
            self._io.seek(_pos)

        return getattr(self, '_m_bigobj_class', None)

    @property
    def coff_machine(self):
        """A COFF object has no magic; 0x5a4d is the `MZ` of a PE image."""
        if hasattr(self, '_m_coff_machine'):
            return self._m_coff_machine

        if self._io.size() >= 20:
            pass
            _pos = self._io.pos()
            self._io.seek(0)
            self._m_coff_machine = self._io.read_u2le()
            self._io.seek(_pos)

        return getattr(self, '_m_coff_machine', None)

    @property
    def content(self):
        if hasattr(self, '_m_content'):
            return self._m_content

        if self.kind != GpuBinary.FileKinds.other:
            pass
            _pos = self._io.pos()
            self._io.seek(0)
            _on = self.kind
            if _on == GpuBinary.FileKinds.bundles:
                pass
                self._m_content = hip_fat_binary.HipFatBinary(self._io)
            elif _on == GpuBinary.FileKinds.code_object:
                pass
                self._m_content = amdgpu_code_object.AmdgpuCodeObject(self._io)
            elif _on == GpuBinary.FileKinds.host:
                pass
                self._m_content = host_binary.HostBinary(self._io)
            elif _on == GpuBinary.FileKinds.offload_binaries:
                pass
                self._m_content = offload_binary.OffloadBinary(self._io)
            self._io.seek(_pos)

        return getattr(self, '_m_content', None)

    @property
    def elf_machine(self):
        """In the file's own byte order."""
        if hasattr(self, '_m_elf_machine'):
            return self._m_elf_machine

        if self._io.size() >= 20:
            pass
            _pos = self._io.pos()
            self._io.seek(18)
            self._m_elf_machine = self._io.read_bytes(2)
            self._io.seek(_pos)

        return getattr(self, '_m_elf_machine', None)

    @property
    def kind(self):
        if hasattr(self, '_m_kind'):
            return self._m_kind

        self._m_kind = (GpuBinary.FileKinds.other if self._io.size() < 20 else ((GpuBinary.FileKinds.code_object if  ((self.elf_machine == b"\xE0\x00") or (self.elf_machine == b"\x00\xE0"))  else GpuBinary.FileKinds.host) if self.magic == b"\x7F\x45\x4C\x46" else (GpuBinary.FileKinds.bundles if  ((self.magic == b"\x5F\x5F\x43\x4C") or (self.magic == b"\x43\x43\x4F\x42"))  else (GpuBinary.FileKinds.offload_binaries if self.magic == b"\x10\xFF\x10\xAD" else (GpuBinary.FileKinds.host if  ((self.coff_machine == 23117) or (self.coff_machine == 34404) or (self.coff_machine == 43620) or (self.coff_machine == 332) or ( ((self.magic == b"\x00\x00\xFF\xFF") and (self.bigobj_class == b"\xC7\xA1\xBA\xD1")) ))  else GpuBinary.FileKinds.other)))))
        return getattr(self, '_m_kind', None)

    @property
    def magic(self):
        """No file of a known kind is shorter than a COFF header."""
        if hasattr(self, '_m_magic'):
            return self._m_magic

        if self._io.size() >= 20:
            pass
            _pos = self._io.pos()
            self._io.seek(0)
            self._m_magic = self._io.read_bytes(4)
            self._io.seek(_pos)

        return getattr(self, '_m_magic', None)


