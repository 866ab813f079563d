# This is a generated file! Please edit source .ksy file and use kaitai-struct-compiler to rebuild
# type: ignore

import kaitaistruct
from kaitaistruct import KaitaiStruct, KaitaiStream, BytesIO
from . import elf_object
from enum import IntEnum


if getattr(kaitaistruct, 'API_VERSION', (0, 9)) < (0, 11):
    raise Exception("Incompatible Kaitai Struct Python API: 0.11 or later is required, but you have %s" % (kaitaistruct.__version__))

class AmdgpuCodeObject(KaitaiStruct):
    """An ELF file that holds the kernels for one AMD GPU target. The header names
    the target, notes describe the kernels, and each kernel has a descriptor that
    the hardware reads at launch.
    
    .. seealso::
       ELF Code Object - https://github.com/llvm/llvm-project/blob/llvmorg-22.1.0/llvm/docs/AMDGPUUsage.rst
    """

    class FeatureStates(IntEnum):
        unsupported = 0
        either = 1
        disabled = 2
        enabled = 3

    class OsAbis(IntEnum):
        no_os = 0
        hsa = 64
        pal = 65
        mesa3d = 66

    class RelocationTypes(IntEnum):
        no_relocation = 0
        abs32_lo = 1
        abs32_hi = 2
        abs64 = 3
        rel32 = 4
        rel64 = 5
        abs32 = 6
        gotpcrel = 7
        gotpcrel32_lo = 8
        gotpcrel32_hi = 9
        rel32_lo = 10
        rel32_hi = 11
        relative64 = 13
        rel16 = 14
    def __init__(self, _io, _parent=None, _root=None):
        super(AmdgpuCodeObject, self).__init__(_io)
        self._parent = _parent
        self._root = _root or self
        self._read()

    def _read(self):
        self.elf = elf_object.ElfObject(self._io)
        _ = self.elf
        if not _.header.machine == 224:
            raise kaitaistruct.ValidationExprError(self.elf, self._io, u"/seq/0")


    def _fetch_instances(self):
        pass
        self.elf._fetch_instances()
        _ = self.flags
        if hasattr(self, '_m_flags'):
            pass
            self._m_flags._fetch_instances()


    class AmdgpuFlags(KaitaiStruct):
        """V4 and later give each feature two bits. V3, PAL, Mesa and V2 as clang 14
        writes it give each feature one bit, which is set for both on and any.
        
        .. seealso::
           Header - https://github.com/llvm/llvm-project/blob/llvmorg-22.1.0/llvm/docs/AMDGPUUsage.rst
        """
        def __init__(self, word, is_v4_layout, _io, _parent=None, _root=None):
            super(AmdgpuCodeObject.AmdgpuFlags, self).__init__(_io)
            self._parent = _parent
            self._root = _root
            self.word = word
            self.is_v4_layout = is_v4_layout
            self._read()

        def _read(self):
            pass


        def _fetch_instances(self):
            pass

        @property
        def generic_version(self):
            """From V6 on, 1 or more for a generic processor; otherwise 0."""
            if hasattr(self, '_m_generic_version'):
                return self._m_generic_version

            if self.is_v4_layout:
                pass
                self._m_generic_version = self.word >> 24 & 255

            return getattr(self, '_m_generic_version', None)

        @property
        def is_sramecc_v3(self):
            if hasattr(self, '_m_is_sramecc_v3'):
                return self._m_is_sramecc_v3

            if (not (self.is_v4_layout)):
                pass
                self._m_is_sramecc_v3 = self.word & 512 != 0

            return getattr(self, '_m_is_sramecc_v3', None)

        @property
        def is_xnack_v3(self):
            if hasattr(self, '_m_is_xnack_v3'):
                return self._m_is_xnack_v3

            if (not (self.is_v4_layout)):
                pass
                self._m_is_xnack_v3 = self.word & 256 != 0

            return getattr(self, '_m_is_xnack_v3', None)

        @property
        def machine(self):
            """The processor; 0 when the header names none."""
            if hasattr(self, '_m_machine'):
                return self._m_machine

            self._m_machine = self.word & 255
            return getattr(self, '_m_machine', None)

        @property
        def sramecc(self):
            if hasattr(self, '_m_sramecc'):
                return self._m_sramecc

            if self.is_v4_layout:
                pass
                self._m_sramecc = KaitaiStream.resolve_enum(AmdgpuCodeObject.FeatureStates, self.word >> 10 & 3)

            return getattr(self, '_m_sramecc', None)

        @property
        def xnack(self):
            if hasattr(self, '_m_xnack'):
                return self._m_xnack

            if self.is_v4_layout:
                pass
                self._m_xnack = KaitaiStream.resolve_enum(AmdgpuCodeObject.FeatureStates, self.word >> 8 & 3)

            return getattr(self, '_m_xnack', None)


    @property
    def code_object_version(self):
        """V1 also reads as 2; only the code object version note tells them apart."""
        if hasattr(self, '_m_code_object_version'):
            return self._m_code_object_version

        if self.is_hsa:
            pass
            self._m_code_object_version = self.elf.abi_version + 2

        return getattr(self, '_m_code_object_version', None)

    @property
    def flags(self):
        if hasattr(self, '_m_flags'):
            return self._m_flags

        _pos = self._io.pos()
        self._io.seek(0)
        self._m_flags = AmdgpuCodeObject.AmdgpuFlags(self.elf.header.flags,  ((self.is_hsa) and (self.elf.abi_version >= 2)) , self._io, self, self._root)
        self._io.seek(_pos)
        return getattr(self, '_m_flags', None)

    @property
    def is_hsa(self):
        if hasattr(self, '_m_is_hsa'):
            return self._m_is_hsa

        self._m_is_hsa = self.elf.os_abi == int(AmdgpuCodeObject.OsAbis.hsa)
        return getattr(self, '_m_is_hsa', None)


