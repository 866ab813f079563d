# This is a generated file! Please edit source .ksy file and use kaitai-struct-compiler to rebuild
# type: ignore

import kaitaistruct
from kaitaistruct import KaitaiStruct, KaitaiStream, BytesIO


if getattr(kaitaistruct, 'API_VERSION', (0, 9)) < (0, 11):
    raise Exception("Incompatible Kaitai Struct Python API: 0.11 or later is required, but you have %s" % (kaitaistruct.__version__))

class OffloadBinary(KaitaiStruct):
    """Device images with a string map each, as OpenMP and HIP's new driver put them
    in the section `.llvm.offloading`. Several binaries may sit back to back. All
    offsets count from the binary's own magic.
    
    .. seealso::
       Source - https://github.com/llvm/llvm-project/blob/llvmorg-22.1.8/llvm/include/llvm/Object/OffloadBinary.h
    """
    def __init__(self, _io, _parent=None, _root=None):
        super(OffloadBinary, self).__init__(_io)
        self._parent = _parent
        self._root = _root or self
        self._read()

    def _read(self):
        self.binaries = []
        i = 0
        while not self._io.is_eof():
            self.binaries.append(OffloadBinary.OffloadContainer(self._io.pos(), self._io, self, self._root))
            i += 1



    def _fetch_instances(self):
        pass
        for i in range(len(self.binaries)):
            pass
            self.binaries[i]._fetch_instances()


    class OffloadContainer(KaitaiStruct):
        def __init__(self, offset, _io, _parent=None, _root=None):
            super(OffloadBinary.OffloadContainer, self).__init__(_io)
            self._parent = _parent
            self._root = _root
            self.offset = offset
            self._read()

        def _read(self):
            self.header = OffloadBinary.OffloadHeader(self._io, self, self._root)
            _ = self.header
            if not _.total_size <= self._io.size() - self.offset:
                raise kaitaistruct.ValidationExprError(self.header, self._io, u"/types/offload_container/seq/0")
            self.data = self._io.read_bytes(self.header.total_size - 32)
            self.padding = self._io.read_bytes(len(self.gap))
            _ = self.padding
            if not  ((len(_) == 0) or (KaitaiStream.byte_array_max(_) == 0)) :
                raise kaitaistruct.ValidationExprError(self.padding, self._io, u"/types/offload_container/seq/2")


        def _fetch_instances(self):
            pass
            self.header._fetch_instances()
            _ = self.entries
            if hasattr(self, '_m_entries'):
                pass
                for i in range(len(self._m_entries)):
                    pass
                    self._m_entries[i]._fetch_instances()


            _ = self.entries_range
            if hasattr(self, '_m_entries_range'):
                pass
                self._m_entries_range._fetch_instances()

            _ = self.gap
            if hasattr(self, '_m_gap'):
                pass


        @property
        def entries(self):
            if hasattr(self, '_m_entries'):
                return self._m_entries

            _pos = self._io.pos()
            self._io.seek(self.offset + self.entries_range.start)
            self._m_entries = []
            for i in range(self.entries_range.count):
                self._m_entries.append(OffloadBinary.OffloadEntry(self._io, self, self._root))

            self._io.seek(_pos)
            return getattr(self, '_m_entries', None)

        @property
        def entries_range(self):
            if hasattr(self, '_m_entries_range'):
                return self._m_entries_range

            from . import checked_range
            self._m_entries_range = checked_range.CheckedRange(self.header.ofs_entries, self.header.num_entries, 40, self.header.total_size, self._io)
            return getattr(self, '_m_entries_range', None)

        @property
        def gap(self):
            """Reads ahead to the first byte of the next magic."""
            if hasattr(self, '_m_gap'):
                return self._m_gap

            _pos = self._io.pos()
            self._io.seek((self.offset + self.header.total_size))
            self._m_gap = KaitaiStream.bytes_terminate(self._io.read_bytes(((self._io.size() - self.offset) - self.header.total_size if (self._io.size() - self.offset) - self.header.total_size < 4096 else 4096)), 16, False)
            self._io.seek(_pos)
            return getattr(self, '_m_gap', None)


    class OffloadEntry(KaitaiStruct):
        def __init__(self, _io, _parent=None, _root=None):
            super(OffloadBinary.OffloadEntry, self).__init__(_io)
            self._parent = _parent
            self._root = _root
            self._read()

        def _read(self):
            self.image_kind = self._io.read_u2le()
            self.offload_kind = self._io.read_u2le()
            self.flags = self._io.read_u4le()
            self.ofs_strings = self._io.read_u8le()
            self.num_strings = self._io.read_u8le()
            self.ofs_image = self._io.read_u8le()
            self.len_image = self._io.read_u8le()


        def _fetch_instances(self):
            pass
            _ = self.arch_steps
            if hasattr(self, '_m_arch_steps'):
                pass
                for i in range(len(self._m_arch_steps)):
                    pass
                    self._m_arch_steps[i]._fetch_instances()


            _ = self.image
            if hasattr(self, '_m_image'):
                pass
                self._m_image._fetch_instances()

            _ = self.image_range
            if hasattr(self, '_m_image_range'):
                pass
                self._m_image_range._fetch_instances()

            _ = self.strings
            if hasattr(self, '_m_strings'):
                pass
                for i in range(len(self._m_strings)):
                    pass
                    self._m_strings[i]._fetch_instances()


            _ = self.strings_range
            if hasattr(self, '_m_strings_range'):
                pass
                self._m_strings_range._fetch_instances()


        @property
        def arch(self):
            """The target ID."""
            if hasattr(self, '_m_arch'):
                return self._m_arch

            self._m_arch = (self.strings[self.arch_steps[-1].index].value if  ((self.num_strings != 0) and (self.arch_steps[-1].is_match))  else u"")
            return getattr(self, '_m_arch', None)

        @property
        def arch_steps(self):
            if hasattr(self, '_m_arch_steps'):
                return self._m_arch_steps

            from . import search_probe
            if self.num_strings != 0:
                pass
                self._m_arch_steps = []
                i = 0
                while True:
                    _ = search_probe.SearchProbe(i, self.strings[i].key == u"arch", self._io)
                    self._m_arch_steps.append(_)
                    if  ((_.is_match) or (_.index == len(self.strings) - 1)) :
                        break
                    i += 1

            return getattr(self, '_m_arch_steps', None)

        @property
        def image(self):
            if hasattr(self, '_m_image'):
                return self._m_image

            from . import device_image
            if self.len_image != 0:
                pass
                _pos = self._io.pos()
                self._io.seek(self._parent.offset + self.image_range.start)
                self._raw__m_image = self._io.read_bytes(self.image_range.size)
                _io__raw__m_image = KaitaiStream(BytesIO(self._raw__m_image))
                self._m_image = device_image.DeviceImage(_io__raw__m_image)
                self._io.seek(_pos)

            return getattr(self, '_m_image', None)

        @property
        def image_range(self):
            if hasattr(self, '_m_image_range'):
                return self._m_image_range

            from . import checked_range
            if self.len_image != 0:
                pass
                self._m_image_range = checked_range.CheckedRange(self.ofs_image, self.len_image, 1, self._parent.header.total_size, self._io)

            return getattr(self, '_m_image_range', None)

        @property
        def is_metadata_only(self):
            """The entry has no image. Defined from version 2 on."""
            if hasattr(self, '_m_is_metadata_only'):
                return self._m_is_metadata_only

            self._m_is_metadata_only = self.flags & 1 != 0
            return getattr(self, '_m_is_metadata_only', None)

        @property
        def strings(self):
            if hasattr(self, '_m_strings'):
                return self._m_strings

            _pos = self._io.pos()
            self._io.seek(self._parent.offset + self.strings_range.start)
            self._m_strings = []
            for i in range(self.num_strings):
                self._m_strings.append(OffloadBinary.OffloadString(self._parent.header.version, self._io, self, self._root))

            self._io.seek(_pos)
            return getattr(self, '_m_strings', None)

        @property
        def strings_range(self):
            if hasattr(self, '_m_strings_range'):
                return self._m_strings_range

            from . import checked_range
            self._m_strings_range = checked_range.CheckedRange(self.ofs_strings, self.num_strings, (16 if self._parent.header.version == 1 else 24), self._parent.header.total_size, self._io)
            return getattr(self, '_m_strings_range', None)


    class OffloadHeader(KaitaiStruct):
        def __init__(self, _io, _parent=None, _root=None):
            super(OffloadBinary.OffloadHeader, self).__init__(_io)
            self._parent = _parent
            self._root = _root
            self._read()

        def _read(self):
            self.magic = self._io.read_bytes(4)
            if not self.magic == b"\x10\xFF\x10\xAD":
                raise kaitaistruct.ValidationNotEqualError(b"\x10\xFF\x10\xAD", self.magic, self._io, u"/types/offload_header/seq/0")
            self.version = self._io.read_u4le()
            if not  ((self.version == 1) or (self.version == 2)) :
                raise kaitaistruct.ValidationNotAnyOfError(self.version, self._io, u"/types/offload_header/seq/1")
            self.total_size = self._io.read_u8le()
            if not self.total_size >= 32:
                raise kaitaistruct.ValidationLessThanError(32, self.total_size, self._io, u"/types/offload_header/seq/2")
            if not self.total_size <= self._io.size():
                raise kaitaistruct.ValidationGreaterThanError(self._io.size(), self.total_size, self._io, u"/types/offload_header/seq/2")
            self.ofs_entries = self._io.read_u8le()
            if not self.ofs_entries >= 32:
                raise kaitaistruct.ValidationLessThanError(32, self.ofs_entries, self._io, u"/types/offload_header/seq/3")
            if not self.ofs_entries <= self.total_size:
                raise kaitaistruct.ValidationGreaterThanError(self.total_size, self.ofs_entries, self._io, u"/types/offload_header/seq/3")
            self.entry_size_or_count = self._io.read_u8le()


        def _fetch_instances(self):
            pass

        @property
        def num_entries(self):
            if hasattr(self, '_m_num_entries'):
                return self._m_num_entries

            self._m_num_entries = (1 if self.version == 1 else self.entry_size_or_count)
            return getattr(self, '_m_num_entries', None)


    class OffloadString(KaitaiStruct):
        """The usual keys are `triple` and `arch`, in either order."""
        def __init__(self, version, _io, _parent=None, _root=None):
            super(OffloadBinary.OffloadString, self).__init__(_io)
            self._parent = _parent
            self._root = _root
            self.version = version
            self._read()

        def _read(self):
            self.ofs_key = self._io.read_u8le()
            self.ofs_value = self._io.read_u8le()
            if self.version >= 2:
                pass
                self.len_value = self._io.read_u8le()



        def _fetch_instances(self):
            pass
            if self.version >= 2:
                pass

            _ = self.key
            if hasattr(self, '_m_key'):
                pass

            _ = self.key_range
            if hasattr(self, '_m_key_range'):
                pass
                self._m_key_range._fetch_instances()

            _ = self.sized_value
            if hasattr(self, '_m_sized_value'):
                pass

            _ = self.terminated_value
            if hasattr(self, '_m_terminated_value'):
                pass

            _ = self.value_range
            if hasattr(self, '_m_value_range'):
                pass
                self._m_value_range._fetch_instances()


        @property
        def key(self):
            if hasattr(self, '_m_key'):
                return self._m_key

            _pos = self._io.pos()
            self._io.seek(self._parent._parent.offset + self.key_range.start)
            self._m_key = (self._io.read_bytes_term(0, False, True, True)).decode(u"UTF-8")
            self._io.seek(_pos)
            return getattr(self, '_m_key', None)

        @property
        def key_range(self):
            if hasattr(self, '_m_key_range'):
                return self._m_key_range

            from . import checked_range
            self._m_key_range = checked_range.CheckedRange(self.ofs_key, 1, 1, self._parent._parent.header.total_size, self._io)
            return getattr(self, '_m_key_range', None)

        @property
        def sized_value(self):
            if hasattr(self, '_m_sized_value'):
                return self._m_sized_value

            if self.version != 1:
                pass
                _pos = self._io.pos()
                self._io.seek(self._parent._parent.offset + self.value_range.start)
                self._m_sized_value = (self._io.read_bytes(self.value_range.size)).decode(u"UTF-8")
                self._io.seek(_pos)

            return getattr(self, '_m_sized_value', None)

        @property
        def terminated_value(self):
            if hasattr(self, '_m_terminated_value'):
                return self._m_terminated_value

            if self.version == 1:
                pass
                _pos = self._io.pos()
                self._io.seek(self._parent._parent.offset + self.value_range.start)
                self._m_terminated_value = (self._io.read_bytes_term(0, False, True, True)).decode(u"UTF-8")
                self._io.seek(_pos)

            return getattr(self, '_m_terminated_value', None)

        @property
        def value(self):
            if hasattr(self, '_m_value'):
                return self._m_value

            self._m_value = (self.terminated_value if self.version == 1 else self.sized_value)
            return getattr(self, '_m_value', None)

        @property
        def value_range(self):
            if hasattr(self, '_m_value_range'):
                return self._m_value_range

            from . import checked_range
            self._m_value_range = checked_range.CheckedRange(self.ofs_value, (1 if self.version == 1 else self.len_value), 1, self._parent._parent.header.total_size, self._io)
            return getattr(self, '_m_value_range', None)



