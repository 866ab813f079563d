# This is a generated file! Please edit source .ksy file and use kaitai-struct-compiler to rebuild
# type: ignore

import kaitaistruct
from kaitaistruct import KaitaiStruct, KaitaiStream, BytesIO
from enum import IntEnum


if getattr(kaitaistruct, 'API_VERSION', (0, 9)) < (0, 11):
    raise Exception("Incompatible Kaitai Struct Python API: 0.11 or later is required, but you have %s" % (kaitaistruct.__version__))

class MsgpackValue(KaitaiStruct):
    """The encoding of AMDGPU metadata and of kpack's tables. This description keeps
    the tree shallow and gives each value a one-line summary. A program is better
    served by a MessagePack library, which is faster and limits nesting.
    
    .. seealso::
       Formats - https://github.com/msgpack/msgpack/blob/8aa09e2a6a9180a49fc62ecfefe149f063cc5e4b/spec.md
    """

    class Kinds(IntEnum):
        nothing = 0
        boolean = 1
        integer = 2
        real = 3
        text = 4
        binary = 5
        array = 6
        map = 7
        extension = 8
    def __init__(self, _io, _parent=None, _root=None):
        super(MsgpackValue, self).__init__(_io)
        self._parent = _parent
        self._root = _root or self
        self._read()

    def _read(self):
        self.tag = self._io.read_u1()
        _ = self.tag
        if not _ != 193:
            raise kaitaistruct.ValidationExprError(self.tag, self._io, u"/seq/0")
        if  (( ((self.tag >= 196) and (self.tag <= 201)) ) or ( ((self.tag >= 217) and (self.tag <= 223)) )) :
            pass
            _on = self.tag
            if _on == 196:
                pass
                self.stored_count = self._io.read_u1()
            elif _on == 197:
                pass
                self.stored_count = self._io.read_u2be()
            elif _on == 198:
                pass
                self.stored_count = self._io.read_u4be()
            elif _on == 199:
                pass
                self.stored_count = self._io.read_u1()
            elif _on == 200:
                pass
                self.stored_count = self._io.read_u2be()
            elif _on == 201:
                pass
                self.stored_count = self._io.read_u4be()
            elif _on == 217:
                pass
                self.stored_count = self._io.read_u1()
            elif _on == 218:
                pass
                self.stored_count = self._io.read_u2be()
            elif _on == 219:
                pass
                self.stored_count = self._io.read_u4be()
            elif _on == 220:
                pass
                self.stored_count = self._io.read_u2be()
            elif _on == 221:
                pass
                self.stored_count = self._io.read_u4be()
            elif _on == 222:
                pass
                self.stored_count = self._io.read_u2be()
            elif _on == 223:
                pass
                self.stored_count = self._io.read_u4be()
            if not self.stored_count <= self._io.size() - self._io.pos():
                raise kaitaistruct.ValidationGreaterThanError(self._io.size() - self._io.pos(), self.stored_count, self._io, u"/seq/1")

        if  ((self.tag >= 204) and (self.tag <= 207)) :
            pass
            _on = self.tag
            if _on == 204:
                pass
                self.stored_unsigned = self._io.read_u1()
            elif _on == 205:
                pass
                self.stored_unsigned = self._io.read_u2be()
            elif _on == 206:
                pass
                self.stored_unsigned = self._io.read_u4be()
            elif _on == 207:
                pass
                self.stored_unsigned = self._io.read_u8be()

        if  ((self.tag >= 208) and (self.tag <= 211)) :
            pass
            _on = self.tag
            if _on == 208:
                pass
                self.stored_signed = self._io.read_s1()
            elif _on == 209:
                pass
                self.stored_signed = self._io.read_s2be()
            elif _on == 210:
                pass
                self.stored_signed = self._io.read_s4be()
            elif _on == 211:
                pass
                self.stored_signed = self._io.read_s8be()

        if self.kind == MsgpackValue.Kinds.real:
            pass
            _on = self.tag
            if _on == 202:
                pass
                self.real = self._io.read_f4be()
            elif _on == 203:
                pass
                self.real = self._io.read_f8be()

        if self.kind == MsgpackValue.Kinds.text:
            pass
            self.text = (self._io.read_bytes(self.count)).decode(u"UTF-8")

        if self.kind == MsgpackValue.Kinds.extension:
            pass
            self.extension_type = self._io.read_s1()

        if  ((self.kind == MsgpackValue.Kinds.binary) or (self.kind == MsgpackValue.Kinds.extension)) :
            pass
            self.data = self._io.read_bytes(self.count)

        if self.kind == MsgpackValue.Kinds.array:
            pass
            self.items = []
            for i in range(self.count):
                self.items.append(MsgpackValue(self._io, self, self._root))


        if self.kind == MsgpackValue.Kinds.map:
            pass
            self.entries = []
            for i in range(self.count):
                self.entries.append(MsgpackValue.MsgpackEntry(self._io, self, self._root))




    def _fetch_instances(self):
        pass
        if  (( ((self.tag >= 196) and (self.tag <= 201)) ) or ( ((self.tag >= 217) and (self.tag <= 223)) )) :
            pass
            _on = self.tag
            if _on == 196:
                pass
            elif _on == 197:
                pass
            elif _on == 198:
                pass
            elif _on == 199:
                pass
            elif _on == 200:
                pass
            elif _on == 201:
                pass
            elif _on == 217:
                pass
            elif _on == 218:
                pass
            elif _on == 219:
                pass
            elif _on == 220:
                pass
            elif _on == 221:
                pass
            elif _on == 222:
                pass
            elif _on == 223:
                pass

        if  ((self.tag >= 204) and (self.tag <= 207)) :
            pass
            _on = self.tag
            if _on == 204:
                pass
            elif _on == 205:
                pass
            elif _on == 206:
                pass
            elif _on == 207:
                pass

        if  ((self.tag >= 208) and (self.tag <= 211)) :
            pass
            _on = self.tag
            if _on == 208:
                pass
            elif _on == 209:
                pass
            elif _on == 210:
                pass
            elif _on == 211:
                pass

        if self.kind == MsgpackValue.Kinds.real:
            pass
            _on = self.tag
            if _on == 202:
                pass
            elif _on == 203:
                pass

        if self.kind == MsgpackValue.Kinds.text:
            pass

        if self.kind == MsgpackValue.Kinds.extension:
            pass

        if  ((self.kind == MsgpackValue.Kinds.binary) or (self.kind == MsgpackValue.Kinds.extension)) :
            pass

        if self.kind == MsgpackValue.Kinds.array:
            pass
            for i in range(len(self.items)):
                pass
                self.items[i]._fetch_instances()


        if self.kind == MsgpackValue.Kinds.map:
            pass
            for i in range(len(self.entries)):
                pass
                self.entries[i]._fetch_instances()


        _ = self.name_steps
        if hasattr(self, '_m_name_steps'):
            pass
            for i in range(len(self._m_name_steps)):
                pass
                self._m_name_steps[i]._fetch_instances()



    class MsgpackEntry(KaitaiStruct):
        def __init__(self, _io, _parent=None, _root=None):
            super(MsgpackValue.MsgpackEntry, self).__init__(_io)
            self._parent = _parent
            self._root = _root
            self._read()

        def _read(self):
            self.key = MsgpackValue(self._io, self, self._root)
            self.value = MsgpackValue(self._io, self, self._root)


        def _fetch_instances(self):
            pass
            self.key._fetch_instances()
            self.value._fetch_instances()


    @property
    def count(self):
        """Bytes of `text` or `data`, or the number of `items` or `entries`."""
        if hasattr(self, '_m_count'):
            return self._m_count

        self._m_count = (self.tag % 16 if  ((self.tag >= 128) and (self.tag < 160))  else (self.tag % 32 if  ((self.tag >= 160) and (self.tag < 192))  else (1 << self.tag - 212 if  ((self.tag >= 212) and (self.tag <= 216))  else (self.stored_count if  (( ((self.tag >= 196) and (self.tag <= 201)) ) or ( ((self.tag >= 217) and (self.tag <= 223)) ))  else 0))))
        return getattr(self, '_m_count', None)

    @property
    def has_name(self):
        if hasattr(self, '_m_has_name'):
            return self._m_has_name

        self._m_has_name =  ((self.kind == MsgpackValue.Kinds.map) and (self.count != 0) and (self.name_steps[-1].is_match)) 
        return getattr(self, '_m_has_name', None)

    @property
    def integer(self):
        if hasattr(self, '_m_integer'):
            return self._m_integer

        if self.kind == MsgpackValue.Kinds.integer:
            pass
            self._m_integer = (self.tag if self.tag < 128 else (self.tag - 256 if self.tag >= 224 else (self.stored_unsigned if self.tag < 208 else self.stored_signed)))

        return getattr(self, '_m_integer', None)

    @property
    def kind(self):
        if hasattr(self, '_m_kind'):
            return self._m_kind

        self._m_kind = (MsgpackValue.Kinds.integer if  ((self.tag < 128) or (self.tag >= 224))  else (MsgpackValue.Kinds.map if  ((self.tag < 144) or (self.tag >= 222))  else (MsgpackValue.Kinds.array if  ((self.tag < 160) or (self.tag >= 220))  else (MsgpackValue.Kinds.text if  ((self.tag < 192) or (self.tag >= 217))  else (MsgpackValue.Kinds.nothing if self.tag == 192 else (MsgpackValue.Kinds.boolean if self.tag < 196 else (MsgpackValue.Kinds.binary if self.tag < 199 else (MsgpackValue.Kinds.extension if  ((self.tag < 202) or (self.tag >= 212))  else (MsgpackValue.Kinds.real if self.tag < 204 else MsgpackValue.Kinds.integer)))))))))
        return getattr(self, '_m_kind', None)

    @property
    def label(self):
        """The value as text, without what it contains."""
        if hasattr(self, '_m_label'):
            return self._m_label

        self._m_label = (self.text if self.kind == MsgpackValue.Kinds.text else (str(self.integer) if self.kind == MsgpackValue.Kinds.integer else ((u"true" if self.tag == 195 else u"false") if self.kind == MsgpackValue.Kinds.boolean else (u"nil" if self.kind == MsgpackValue.Kinds.nothing else (u"real" if self.kind == MsgpackValue.Kinds.real else (u"map of " + str(self.count) if self.kind == MsgpackValue.Kinds.map else (u"array of " + str(self.count) if self.kind == MsgpackValue.Kinds.array else str(self.count) + u" bytes")))))))
        return getattr(self, '_m_label', None)

    @property
    def name(self):
        """In a map, such as a kernel's, the value of the key `.name`."""
        if hasattr(self, '_m_name'):
            return self._m_name

        self._m_name = (self.entries[self.name_steps[-1].index].value.label if self.has_name else u"")
        return getattr(self, '_m_name', None)

    @property
    def name_steps(self):
        if hasattr(self, '_m_name_steps'):
            return self._m_name_steps

        from . import search_probe
        if  ((self.kind == MsgpackValue.Kinds.map) and (self.count != 0)) :
            pass
            self._m_name_steps = []
            i = 0
            while True:
                _ = search_probe.SearchProbe(i, self.entries[i].key.label == u".name", self._io)
                self._m_name_steps.append(_)
                if  ((_.is_match) or (_.index == self.count - 1)) :
                    break
                i += 1

        return getattr(self, '_m_name_steps', None)

    @property
    def summary(self):
        """For display. A short array shows its items, and a map with the key
        `.name`, such as a kernel, shows that name. Empty for a real, which
        Kaitai Struct cannot turn into text.
        """
        if hasattr(self, '_m_summary'):
            return self._m_summary

        self._m_summary = (u"map for " + self.name if self.has_name else ((((u"[" + self.items[0].label) + (u", " + self.items[1].label if self.count > 1 else u"")) + (u", " + self.items[2].label if self.count > 2 else u"")) + u"]" if  ((self.kind == MsgpackValue.Kinds.array) and (self.count > 0) and (self.count <= 3) and (self.items[0].kind != MsgpackValue.Kinds.map))  else (u"" if self.kind == MsgpackValue.Kinds.real else self.label)))
        return getattr(self, '_m_summary', None)


