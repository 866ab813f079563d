# This is a generated file! Please edit source .ksy file and use kaitai-struct-compiler to rebuild
# type: ignore

import kaitaistruct
from kaitaistruct import KaitaiStruct, KaitaiStream, BytesIO
from enum import IntEnum


if getattr(kaitaistruct, 'API_VERSION', (0, 9)) < (0, 11):
    raise Exception("Incompatible Kaitai Struct Python API: 0.11 or later is required, but you have %s" % (kaitaistruct.__version__))

class AmdgpuNotes(KaitaiStruct):
    """The content of a note section or segment. Names and bodies are padded to four
    bytes whatever the section's alignment says: V1 objects declare 8 and pad
    to 4. A linker concatenates notes, so there may be several metadata notes.
    
    .. seealso::
       Note Records - https://github.com/llvm/llvm-project/blob/llvmorg-22.1.8/llvm/docs/AMDGPUUsage.rst
    """

    class NoteTypes(IntEnum):
        amd_hsa_code_object_version = 1
        amd_hsa_hsail = 2
        amd_hsa_isa_version = 3
        amd_hsa_metadata = 10
        amd_hsa_isa_name = 11
        amd_pal_metadata = 12
        amdgpu_metadata = 32
    def __init__(self, is_le, _io, _parent=None, _root=None):
        super(AmdgpuNotes, self).__init__(_io)
        self._parent = _parent
        self._root = _root or self
        self.is_le = is_le
        self._read()

    def _read(self):
        self.notes = []
        i = 0
        while not self._io.is_eof():
            self.notes.append(AmdgpuNotes.AmdgpuNote(self._io, self, self._root))
            i += 1



    def _fetch_instances(self):
        pass
        for i in range(len(self.notes)):
            pass
            self.notes[i]._fetch_instances()


    class AmdgpuNote(KaitaiStruct):
        def __init__(self, _io, _parent=None, _root=None):
            super(AmdgpuNotes.AmdgpuNote, self).__init__(_io)
            self._parent = _parent
            self._root = _root
            self._read()

        def _read(self):
            from . import msgpack_value
            self.header = AmdgpuNotes.NoteHeader(self._io, self, self._root)
            _ = self.header
            if not  ((_.len_owner <= self._io.size() - self._io.pos()) and (_.len_owner_padding <= (self._io.size() - self._io.pos()) - _.len_owner) and (_.len_body <= ((self._io.size() - self._io.pos()) - _.len_owner) - _.len_owner_padding)) :
                raise kaitaistruct.ValidationExprError(self.header, self._io, u"/types/amdgpu_note/seq/0")
            self.owner = (KaitaiStream.bytes_terminate(self._io.read_bytes(self.header.len_owner), 0, False)).decode(u"UTF-8")
            self.owner_padding = self._io.read_bytes(self.header.len_owner_padding)
            _on = self.kind
            if _on == AmdgpuNotes.NoteTypes.amd_hsa_code_object_version:
                pass
                self._raw_body = self._io.read_bytes(self.header.len_body)
                _io__raw_body = KaitaiStream(BytesIO(self._raw_body))
                self.body = AmdgpuNotes.CodeObjectVersionNote(_io__raw_body, self, self._root)
            elif _on == AmdgpuNotes.NoteTypes.amd_hsa_hsail:
                pass
                self._raw_body = self._io.read_bytes(self.header.len_body)
                _io__raw_body = KaitaiStream(BytesIO(self._raw_body))
                self.body = AmdgpuNotes.HsailNote(_io__raw_body, self, self._root)
            elif _on == AmdgpuNotes.NoteTypes.amd_hsa_isa_name:
                pass
                self._raw_body = self._io.read_bytes(self.header.len_body)
                _io__raw_body = KaitaiStream(BytesIO(self._raw_body))
                self.body = AmdgpuNotes.TextNote(_io__raw_body, self, self._root)
            elif _on == AmdgpuNotes.NoteTypes.amd_hsa_isa_version:
                pass
                self._raw_body = self._io.read_bytes(self.header.len_body)
                _io__raw_body = KaitaiStream(BytesIO(self._raw_body))
                self.body = AmdgpuNotes.IsaVersionNote(_io__raw_body, self, self._root)
            elif _on == AmdgpuNotes.NoteTypes.amd_hsa_metadata:
                pass
                self._raw_body = self._io.read_bytes(self.header.len_body)
                _io__raw_body = KaitaiStream(BytesIO(self._raw_body))
                self.body = AmdgpuNotes.TextNote(_io__raw_body, self, self._root)
            elif _on == AmdgpuNotes.NoteTypes.amd_pal_metadata:
                pass
                self._raw_body = self._io.read_bytes(self.header.len_body)
                _io__raw_body = KaitaiStream(BytesIO(self._raw_body))
                self.body = AmdgpuNotes.PalRegistersNote(_io__raw_body, self, self._root)
            elif _on == AmdgpuNotes.NoteTypes.amdgpu_metadata:
                pass
                self._raw_body = self._io.read_bytes(self.header.len_body)
                _io__raw_body = KaitaiStream(BytesIO(self._raw_body))
                self.body = msgpack_value.MsgpackValue(_io__raw_body)
            else:
                pass
                self.body = self._io.read_bytes(self.header.len_body)
            self.body_padding = self._io.read_bytes((self.header.len_body_padding if self.header.len_body_padding < self._io.size() - self._io.pos() else self._io.size() - self._io.pos()))


        def _fetch_instances(self):
            pass
            self.header._fetch_instances()
            _on = self.kind
            if _on == AmdgpuNotes.NoteTypes.amd_hsa_code_object_version:
                pass
                self.body._fetch_instances()
            elif _on == AmdgpuNotes.NoteTypes.amd_hsa_hsail:
                pass
                self.body._fetch_instances()
            elif _on == AmdgpuNotes.NoteTypes.amd_hsa_isa_name:
                pass
                self.body._fetch_instances()
            elif _on == AmdgpuNotes.NoteTypes.amd_hsa_isa_version:
                pass
                self.body._fetch_instances()
            elif _on == AmdgpuNotes.NoteTypes.amd_hsa_metadata:
                pass
                self.body._fetch_instances()
            elif _on == AmdgpuNotes.NoteTypes.amd_pal_metadata:
                pass
                self.body._fetch_instances()
            elif _on == AmdgpuNotes.NoteTypes.amdgpu_metadata:
                pass
                self.body._fetch_instances()
            else:
                pass

        @property
        def kind(self):
            """0 for a note of another owner, whose types mean other things."""
            if hasattr(self, '_m_kind'):
                return self._m_kind

            self._m_kind = KaitaiStream.resolve_enum(AmdgpuNotes.NoteTypes, (self.header.note_type if self.owner == (u"AMDGPU" if self.header.note_type == 32 else u"AMD") else 0))
            return getattr(self, '_m_kind', None)


    class CodeObjectVersionNote(KaitaiStruct):
        def __init__(self, _io, _parent=None, _root=None):
            super(AmdgpuNotes.CodeObjectVersionNote, self).__init__(_io)
            self._parent = _parent
            self._root = _root
            self._read()

        def _read(self):
            _on = self._root.is_le
            if _on == True:
                pass
                self._is_le = True
            elif _on == False:
                pass
                self._is_le = False
            if not hasattr(self, '_is_le'):
                raise kaitaistruct.UndecidedEndiannessError("/types/code_object_version_note")
            elif self._is_le == True:
                self._read_le()
            elif self._is_le == False:
                self._read_be()

        def _read_le(self):
            self.major_version = self._io.read_u4le()
            self.minor_version = self._io.read_u4le()

        def _read_be(self):
            self.major_version = self._io.read_u4be()
            self.minor_version = self._io.read_u4be()


        def _fetch_instances(self):
            pass


    class HsailNote(KaitaiStruct):
        def __init__(self, _io, _parent=None, _root=None):
            super(AmdgpuNotes.HsailNote, self).__init__(_io)
            self._parent = _parent
            self._root = _root
            self._read()

        def _read(self):
            _on = self._root.is_le
            if _on == True:
                pass
                self._is_le = True
            elif _on == False:
                pass
                self._is_le = False
            if not hasattr(self, '_is_le'):
                raise kaitaistruct.UndecidedEndiannessError("/types/hsail_note")
            elif self._is_le == True:
                self._read_le()
            elif self._is_le == False:
                self._read_be()

        def _read_le(self):
            self.hsail_major_version = self._io.read_u4le()
            self.hsail_minor_version = self._io.read_u4le()
            self.profile = self._io.read_u1()
            self.machine_model = self._io.read_u1()
            self.default_float_round = self._io.read_u1()

        def _read_be(self):
            self.hsail_major_version = self._io.read_u4be()
            self.hsail_minor_version = self._io.read_u4be()
            self.profile = self._io.read_u1()
            self.machine_model = self._io.read_u1()
            self.default_float_round = self._io.read_u1()


        def _fetch_instances(self):
            pass


    class IsaVersionNote(KaitaiStruct):
        def __init__(self, _io, _parent=None, _root=None):
            super(AmdgpuNotes.IsaVersionNote, self).__init__(_io)
            self._parent = _parent
            self._root = _root
            self._read()

        def _read(self):
            _on = self._root.is_le
            if _on == True:
                pass
                self._is_le = True
            elif _on == False:
                pass
                self._is_le = False
            if not hasattr(self, '_is_le'):
                raise kaitaistruct.UndecidedEndiannessError("/types/isa_version_note")
            elif self._is_le == True:
                self._read_le()
            elif self._is_le == False:
                self._read_be()

        def _read_le(self):
            self.len_vendor = self._io.read_u2le()
            self.len_architecture = self._io.read_u2le()
            self.major_version = self._io.read_u4le()
            self.minor_version = self._io.read_u4le()
            self.stepping = self._io.read_u4le()
            self.vendor = (KaitaiStream.bytes_terminate(self._io.read_bytes(self.len_vendor), 0, False)).decode(u"UTF-8")
            self.architecture = (KaitaiStream.bytes_terminate(self._io.read_bytes_full(), 0, False)).decode(u"UTF-8")

        def _read_be(self):
            self.len_vendor = self._io.read_u2be()
            self.len_architecture = self._io.read_u2be()
            self.major_version = self._io.read_u4be()
            self.minor_version = self._io.read_u4be()
            self.stepping = self._io.read_u4be()
            self.vendor = (KaitaiStream.bytes_terminate(self._io.read_bytes(self.len_vendor), 0, False)).decode(u"UTF-8")
            self.architecture = (KaitaiStream.bytes_terminate(self._io.read_bytes_full(), 0, False)).decode(u"UTF-8")


        def _fetch_instances(self):
            pass


    class NoteHeader(KaitaiStruct):
        def __init__(self, _io, _parent=None, _root=None):
            super(AmdgpuNotes.NoteHeader, self).__init__(_io)
            self._parent = _parent
            self._root = _root
            self._read()

        def _read(self):
            _on = self._root.is_le
            if _on == True:
                pass
                self._is_le = True
            elif _on == False:
                pass
                self._is_le = False
            if not hasattr(self, '_is_le'):
                raise kaitaistruct.UndecidedEndiannessError("/types/note_header")
            elif self._is_le == True:
                self._read_le()
            elif self._is_le == False:
                self._read_be()

        def _read_le(self):
            self.len_owner = self._io.read_u4le()
            if not self.len_owner <= self._io.size() - self._io.pos():
                raise kaitaistruct.ValidationGreaterThanError(self._io.size() - self._io.pos(), self.len_owner, self._io, u"/types/note_header/seq/0")
            self.len_body = self._io.read_u4le()
            if not self.len_body <= self._io.size() - self._io.pos():
                raise kaitaistruct.ValidationGreaterThanError(self._io.size() - self._io.pos(), self.len_body, self._io, u"/types/note_header/seq/1")
            self.note_type = self._io.read_u4le()

        def _read_be(self):
            self.len_owner = self._io.read_u4be()
            if not self.len_owner <= self._io.size() - self._io.pos():
                raise kaitaistruct.ValidationGreaterThanError(self._io.size() - self._io.pos(), self.len_owner, self._io, u"/types/note_header/seq/0")
            self.len_body = self._io.read_u4be()
            if not self.len_body <= self._io.size() - self._io.pos():
                raise kaitaistruct.ValidationGreaterThanError(self._io.size() - self._io.pos(), self.len_body, self._io, u"/types/note_header/seq/1")
            self.note_type = self._io.read_u4be()


        def _fetch_instances(self):
            pass

        @property
        def len_body_padding(self):
            if hasattr(self, '_m_len_body_padding'):
                return self._m_len_body_padding

            self._m_len_body_padding = (4 - self.len_body % 4) % 4
            return getattr(self, '_m_len_body_padding', None)

        @property
        def len_owner_padding(self):
            if hasattr(self, '_m_len_owner_padding'):
                return self._m_len_owner_padding

            self._m_len_owner_padding = (4 - self.len_owner % 4) % 4
            return getattr(self, '_m_len_owner_padding', None)


    class PalRegister(KaitaiStruct):
        """One item of the legacy PAL metadata note, which is a list of these."""
        def __init__(self, _io, _parent=None, _root=None):
            super(AmdgpuNotes.PalRegister, self).__init__(_io)
            self._parent = _parent
            self._root = _root
            self._read()

        def _read(self):
            _on = self._root.is_le
            if _on == True:
                pass
                self._is_le = True
            elif _on == False:
                pass
                self._is_le = False
            if not hasattr(self, '_is_le'):
                raise kaitaistruct.UndecidedEndiannessError("/types/pal_register")
            elif self._is_le == True:
                self._read_le()
            elif self._is_le == False:
                self._read_be()

        def _read_le(self):
            self.key = self._io.read_u4le()
            self.value = self._io.read_u4le()

        def _read_be(self):
            self.key = self._io.read_u4be()
            self.value = self._io.read_u4be()


        def _fetch_instances(self):
            pass


    class PalRegistersNote(KaitaiStruct):
        def __init__(self, _io, _parent=None, _root=None):
            super(AmdgpuNotes.PalRegistersNote, self).__init__(_io)
            self._parent = _parent
            self._root = _root
            self._read()

        def _read(self):
            self.registers = []
            i = 0
            while not self._io.is_eof():
                self.registers.append(AmdgpuNotes.PalRegister(self._io, self, self._root))
                i += 1



        def _fetch_instances(self):
            pass
            for i in range(len(self.registers)):
                pass
                self.registers[i]._fetch_instances()



    class TextNote(KaitaiStruct):
        def __init__(self, _io, _parent=None, _root=None):
            super(AmdgpuNotes.TextNote, self).__init__(_io)
            self._parent = _parent
            self._root = _root
            self._read()

        def _read(self):
            self.text = (KaitaiStream.bytes_terminate(self._io.read_bytes_full(), 0, False)).decode(u"UTF-8")


        def _fetch_instances(self):
            pass



