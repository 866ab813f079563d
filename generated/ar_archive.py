# This is a generated file! Please edit source .ksy file and use kaitai-struct-compiler to rebuild
# type: ignore

import kaitaistruct
from kaitaistruct import KaitaiStruct, KaitaiStream, BytesIO


if getattr(kaitaistruct, 'API_VERSION', (0, 9)) < (0, 11):
    raise Exception("Incompatible Kaitai Struct Python API: 0.11 or later is required, but you have %s" % (kaitaistruct.__version__))

class ArArchive(KaitaiStruct):
    """A static library: members with text headers, each padded to an even length. A
    thin archive stores only its symbol and name tables, and names other files.
    
    .. seealso::
       Source - https://github.com/llvm/llvm-project/blob/llvmorg-22.1.8/llvm/lib/Object/Archive.cpp
    """
    def __init__(self, _io, _parent=None, _root=None):
        super(ArArchive, self).__init__(_io)
        self._parent = _parent
        self._root = _root or self
        self._read()

    def _read(self):
        self.header = ArArchive.ArHeader(self._io, self, self._root)
        self.members = []
        i = 0
        while not self._io.is_eof():
            self.members.append(ArArchive.ArMember(self._io, self, self._root))
            i += 1



    def _fetch_instances(self):
        pass
        self.header._fetch_instances()
        for i in range(len(self.members)):
            pass
            self.members[i]._fetch_instances()

        _ = self.name_table_steps
        if hasattr(self, '_m_name_table_steps'):
            pass
            for i in range(len(self._m_name_table_steps)):
                pass
                self._m_name_table_steps[i]._fetch_instances()



    class ArHeader(KaitaiStruct):
        def __init__(self, _io, _parent=None, _root=None):
            super(ArArchive.ArHeader, self).__init__(_io)
            self._parent = _parent
            self._root = _root
            self._read()

        def _read(self):
            self.magic = (self._io.read_bytes(8)).decode(u"ASCII")
            if not  ((self.magic == u"!<arch>\n") or (self.magic == u"!<thin>\n")) :
                raise kaitaistruct.ValidationNotAnyOfError(self.magic, self._io, u"/types/ar_header/seq/0")


        def _fetch_instances(self):
            pass

        @property
        def is_thin(self):
            if hasattr(self, '_m_is_thin'):
                return self._m_is_thin

            self._m_is_thin = self.magic == u"!<thin>\n"
            return getattr(self, '_m_is_thin', None)


    class ArLongName(KaitaiStruct):
        def __init__(self, _io, _parent=None, _root=None):
            super(ArArchive.ArLongName, self).__init__(_io)
            self._parent = _parent
            self._root = _root
            self._read()

        def _read(self):
            self.text = (KaitaiStream.bytes_terminate(self._io.read_bytes_full(), 0, False)).decode(u"UTF-8")


        def _fetch_instances(self):
            pass


    class ArMember(KaitaiStruct):
        def __init__(self, _io, _parent=None, _root=None):
            super(ArArchive.ArMember, self).__init__(_io)
            self._parent = _parent
            self._root = _root
            self._read()

        def _read(self):
            from . import checked_range, gpu_binary
            self._raw_header = self._io.read_bytes(60)
            _io__raw_header = KaitaiStream(BytesIO(self._raw_header))
            self.header = ArArchive.ArMemberHeader(_io__raw_header, self, self._root)
            _ = self.header
            if not  ((len(_.raw_name) != 0) and (len(_.len_body_text) != 0) and (int(_.len_body_text) >= 0)) :
                raise kaitaistruct.ValidationExprError(self.header, self._io, u"/types/ar_member/seq/0")
            if self.has_body:
                pass
                self.body_range = checked_range.CheckedRange(self._io.pos(), self.len_body, 1, self._io.size(), self._io)
                _ = self.body_range
                if not  ((self.len_bsd_name >= 0) and (self.len_bsd_name <= self.len_body)) :
                    raise kaitaistruct.ValidationExprError(self.body_range, self._io, u"/types/ar_member/seq/1")

            if  ((self.has_body) and (self.len_bsd_name != 0)) :
                pass
                self.bsd_name = (KaitaiStream.bytes_terminate(self._io.read_bytes(self.len_bsd_name), 0, False)).decode(u"UTF-8")

            if self.is_table:
                pass
                self._raw_table = self._io.read_bytes(self.len_body - self.len_bsd_name)
                _io__raw_table = KaitaiStream(BytesIO(self._raw_table))
                self.table = ArArchive.ArTable(_io__raw_table, self, self._root)

            if  ((self.has_body) and ((not (self.is_table)))) :
                pass
                self._raw_body = self._io.read_bytes(self.len_body - self.len_bsd_name)
                _io__raw_body = KaitaiStream(BytesIO(self._raw_body))
                self.body = gpu_binary.GpuBinary(_io__raw_body)

            if  ((self.has_body) and (self.len_body % 2 == 1) and ((not (self._io.is_eof())))) :
                pass
                self.padding = self._io.read_bytes(1)



        def _fetch_instances(self):
            pass
            self.header._fetch_instances()
            if self.has_body:
                pass
                self.body_range._fetch_instances()

            if  ((self.has_body) and (self.len_bsd_name != 0)) :
                pass

            if self.is_table:
                pass
                self.table._fetch_instances()

            if  ((self.has_body) and ((not (self.is_table)))) :
                pass
                self.body._fetch_instances()

            if  ((self.has_body) and (self.len_body % 2 == 1) and ((not (self._io.is_eof())))) :
                pass

            _ = self.long_name
            if hasattr(self, '_m_long_name'):
                pass
                self._m_long_name._fetch_instances()

            _ = self.name_offset
            if hasattr(self, '_m_name_offset'):
                pass
                self._m_name_offset._fetch_instances()

            _ = self.name_range
            if hasattr(self, '_m_name_range'):
                pass
                self._m_name_range._fetch_instances()

            _ = self.name_table_range
            if hasattr(self, '_m_name_table_range'):
                pass
                self._m_name_table_range._fetch_instances()


        @property
        def has_body(self):
            if hasattr(self, '_m_has_body'):
                return self._m_has_body

            self._m_has_body =  ((self.is_table) or ((not (self._root.header.is_thin)))) 
            return getattr(self, '_m_has_body', None)

        @property
        def has_long_name(self):
            if hasattr(self, '_m_has_long_name'):
                return self._m_has_long_name

            self._m_has_long_name =  ((len(self.header.raw_name) > 1) and (KaitaiStream.byte_array_index(self.header.raw_name, 0) == 47) and (KaitaiStream.byte_array_index(self.header.raw_name, 1) >= 48) and (KaitaiStream.byte_array_index(self.header.raw_name, 1) <= 57)) 
            return getattr(self, '_m_has_long_name', None)

        @property
        def is_name_table(self):
            if hasattr(self, '_m_is_name_table'):
                return self._m_is_name_table

            self._m_is_name_table = self.short_name == u"//"
            return getattr(self, '_m_is_name_table', None)

        @property
        def is_table(self):
            """A GNU or COFF table of symbols or of long names."""
            if hasattr(self, '_m_is_table'):
                return self._m_is_table

            self._m_is_table =  ((KaitaiStream.byte_array_index(self.header.raw_name, 0) == 47) and ((not (self.has_long_name)))) 
            return getattr(self, '_m_is_table', None)

        @property
        def len_body(self):
            if hasattr(self, '_m_len_body'):
                return self._m_len_body

            self._m_len_body = int(self.header.len_body_text)
            return getattr(self, '_m_len_body', None)

        @property
        def len_bsd_name(self):
            if hasattr(self, '_m_len_bsd_name'):
                return self._m_len_bsd_name

            self._m_len_bsd_name = (int(self.short_name[3:len(self.short_name)]) if  ((len(self.short_name) > 3) and (self.short_name[0:3] == u"#1/"))  else 0)
            return getattr(self, '_m_len_bsd_name', None)

        @property
        def long_name(self):
            """At most 4096 bytes are read."""
            if hasattr(self, '_m_long_name'):
                return self._m_long_name

            if self.has_long_name:
                pass
                io = self._root.members[self.name_table_range.offset].table._io
                _pos = io.pos()
                io.seek(self.name_range.start)
                self._raw__m_long_name = KaitaiStream.bytes_terminate(io.read_bytes((self.name_range.limit - self.name_range.offset if self.name_range.limit - self.name_range.offset < 4096 else 4096)), 10, False)
                _io__raw__m_long_name = KaitaiStream(BytesIO(self._raw__m_long_name))
                self._m_long_name = ArArchive.ArLongName(_io__raw__m_long_name, self, self._root)
                io.seek(_pos)

            return getattr(self, '_m_long_name', None)

        @property
        def name(self):
            """In a thin archive, a path from the archive's folder."""
            if hasattr(self, '_m_name'):
                return self._m_name

            self._m_name = (self.stored_name[0:len(self.stored_name) - 1] if  (((not (self.is_table))) and (len(self.stored_name) != 0) and (self.stored_name[len(self.stored_name) - 1:len(self.stored_name)] == u"/"))  else self.stored_name)
            return getattr(self, '_m_name', None)

        @property
        def name_offset(self):
            if hasattr(self, '_m_name_offset'):
                return self._m_name_offset

            if self.has_long_name:
                pass
                io = self.header._io
                _pos = io.pos()
                io.seek(1)
                self._raw__m_name_offset = KaitaiStream.bytes_terminate(io.read_bytes(15), 32, False)
                _io__raw__m_name_offset = KaitaiStream(BytesIO(self._raw__m_name_offset))
                self._m_name_offset = ArArchive.ArNameOffset(_io__raw__m_name_offset, self, self._root)
                io.seek(_pos)

            return getattr(self, '_m_name_offset', None)

        @property
        def name_range(self):
            if hasattr(self, '_m_name_range'):
                return self._m_name_range

            from . import checked_range
            if self.has_long_name:
                pass
                self._m_name_range = checked_range.CheckedRange(int(self.name_offset.digits), 1, 1, self._root.members[self.name_table_range.offset].len_body, self._io)

            return getattr(self, '_m_name_range', None)

        @property
        def name_table_range(self):
            if hasattr(self, '_m_name_table_range'):
                return self._m_name_table_range

            from . import checked_range
            if self.has_long_name:
                pass
                self._m_name_table_range = checked_range.CheckedRange(self._root.name_table_steps[-1].index, 1, 1, (len(self._root.members) if self._root.name_table_steps[-1].is_match else 0), self._io)

            return getattr(self, '_m_name_table_range', None)

        @property
        def short_name(self):
            if hasattr(self, '_m_short_name'):
                return self._m_short_name

            self._m_short_name = (self.header.raw_name).decode(u"UTF-8")
            return getattr(self, '_m_short_name', None)

        @property
        def stored_name(self):
            if hasattr(self, '_m_stored_name'):
                return self._m_stored_name

            self._m_stored_name = (self.long_name.text if self.has_long_name else (self.bsd_name if  ((self.has_body) and (self.len_bsd_name != 0))  else self.short_name))
            return getattr(self, '_m_stored_name', None)


    class ArMemberHeader(KaitaiStruct):
        def __init__(self, _io, _parent=None, _root=None):
            super(ArArchive.ArMemberHeader, self).__init__(_io)
            self._parent = _parent
            self._root = _root
            self._read()

        def _read(self):
            self.raw_name = KaitaiStream.bytes_strip_right(self._io.read_bytes(16), 32)
            self.timestamp = self._io.read_bytes(12)
            self.owner_id = self._io.read_bytes(6)
            self.group_id = self._io.read_bytes(6)
            self.mode = self._io.read_bytes(8)
            self.len_body_text = (KaitaiStream.bytes_strip_right(self._io.read_bytes(10), 32)).decode(u"ASCII")
            self.magic = self._io.read_bytes(2)
            if not self.magic == b"\x60\x0A":
                raise kaitaistruct.ValidationNotEqualError(b"\x60\x0A", self.magic, self._io, u"/types/ar_member_header/seq/6")


        def _fetch_instances(self):
            pass


    class ArNameOffset(KaitaiStruct):
        def __init__(self, _io, _parent=None, _root=None):
            super(ArArchive.ArNameOffset, self).__init__(_io)
            self._parent = _parent
            self._root = _root
            self._read()

        def _read(self):
            self.digits = (KaitaiStream.bytes_terminate(self._io.read_bytes_full(), 58, False)).decode(u"ASCII")


        def _fetch_instances(self):
            pass


    class ArTable(KaitaiStruct):
        def __init__(self, _io, _parent=None, _root=None):
            super(ArArchive.ArTable, self).__init__(_io)
            self._parent = _parent
            self._root = _root
            self._read()

        def _read(self):
            self.data = self._io.read_bytes_full()


        def _fetch_instances(self):
            pass


    @property
    def name_table_steps(self):
        if hasattr(self, '_m_name_table_steps'):
            return self._m_name_table_steps

        from . import search_probe
        if len(self.members) != 0:
            pass
            self._m_name_table_steps = []
            i = 0
            while True:
                _ = search_probe.SearchProbe(i, self.members[i].is_name_table, self._io)
                self._m_name_table_steps.append(_)
                if  ((_.is_match) or (_.index == len(self.members) - 1)) :
                    break
                i += 1

        return getattr(self, '_m_name_table_steps', None)


