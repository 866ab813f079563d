# This is a generated file! Please edit source .ksy file and use kaitai-struct-compiler to rebuild
# type: ignore

import kaitaistruct
from kaitaistruct import KaitaiStruct, KaitaiStream, BytesIO
from enum import IntEnum


if getattr(kaitaistruct, 'API_VERSION', (0, 9)) < (0, 11):
    raise Exception("Incompatible Kaitai Struct Python API: 0.11 or later is required, but you have %s" % (kaitaistruct.__version__))

class DeviceImage(KaitaiStruct):
    """What a bundle entry, an offload binary or a kpack archive holds for one
    target. The bytes decide what it is: containers label code objects and bitcode
    alike, and may give a valid ELF file no kind at all.
    """

    class ImageKinds(IntEnum):
        other = 0
        code_object = 1
        bitcode = 2
        spirv = 3
        brig = 4
    def __init__(self, _io, _parent=None, _root=None):
        super(DeviceImage, self).__init__(_io)
        self._parent = _parent
        self._root = _root or self
        self._read()

    def _read(self):
        from . import amdgpu_code_object
        if self.kind == DeviceImage.ImageKinds.code_object:
            pass
            self.code_object = amdgpu_code_object.AmdgpuCodeObject(self._io)

        if self.kind != DeviceImage.ImageKinds.code_object:
            pass
            self.data = self._io.read_bytes_full()



    def _fetch_instances(self):
        pass
        if self.kind == DeviceImage.ImageKinds.code_object:
            pass
            self.code_object._fetch_instances()

        if self.kind != DeviceImage.ImageKinds.code_object:
            pass

        _ = self.brig_magic
        if hasattr(self, '_m_brig_magic'):
            pass

        _ = self.elf_machine
        if hasattr(self, '_m_elf_machine'):
            pass

        _ = self.magic
        if hasattr(self, '_m_magic'):
            pass


    @property
    def brig_magic(self):
        """The second half of `HSA BRIG`."""
        if hasattr(self, '_m_brig_magic'):
            return self._m_brig_magic

        _pos = self._io.pos()
        self._io.seek(len(self.magic))
        self._m_brig_magic = self._io.read_bytes((0 if self._io.size() < 8 else 4))
        self._io.seek(_pos)
        return getattr(self, '_m_brig_magic', None)

    @property
    def elf_machine(self):
        """In the file's own byte order."""
        if hasattr(self, '_m_elf_machine'):
            return self._m_elf_machine

        if self.magic == b"\x7F\x45\x4C\x46":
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

        self._m_kind = ((DeviceImage.ImageKinds.code_object if  ((self.elf_machine == b"\xE0\x00") or (self.elf_machine == b"\x00\xE0"))  else DeviceImage.ImageKinds.other) if self.magic == b"\x7F\x45\x4C\x46" else (DeviceImage.ImageKinds.bitcode if  ((self.magic == b"\x42\x43\xC0\xDE") or (self.magic == b"\xDE\xC0\x17\x0B"))  else (DeviceImage.ImageKinds.spirv if  ((self.magic == b"\x03\x02\x23\x07") or (self.magic == b"\x07\x23\x02\x03"))  else (DeviceImage.ImageKinds.brig if  ((self.magic == b"\x48\x53\x41\x20") and (self.brig_magic == b"\x42\x52\x49\x47"))  else DeviceImage.ImageKinds.other))))
        return getattr(self, '_m_kind', None)

    @property
    def magic(self):
        if hasattr(self, '_m_magic'):
            return self._m_magic

        _pos = self._io.pos()
        self._io.seek(0)
        self._m_magic = self._io.read_bytes((self._io.size() if self._io.size() < 4 else 4))
        self._io.seek(_pos)
        return getattr(self, '_m_magic', None)


