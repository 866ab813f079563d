# This is a generated file! Please edit source .ksy file and use kaitai-struct-compiler to rebuild
# type: ignore

import kaitaistruct
from kaitaistruct import KaitaiStruct, KaitaiStream, BytesIO


if getattr(kaitaistruct, 'API_VERSION', (0, 9)) < (0, 11):
    raise Exception("Incompatible Kaitai Struct Python API: 0.11 or later is required, but you have %s" % (kaitaistruct.__version__))

class ZstdFrameHeader(KaitaiStruct):
    """Says how much memory a decoder needs. Compressed bundles and kpack archives
    hold such frames.
    
    .. seealso::
       Source - https://www.rfc-editor.org/rfc/rfc8878#section-3.1.1.1
    """
    def __init__(self, _io, _parent=None, _root=None):
        super(ZstdFrameHeader, self).__init__(_io)
        self._parent = _parent
        self._root = _root or self
        self._read()

    def _read(self):
        self.magic = self._io.read_bytes(4)
        if not self.magic == b"\x28\xB5\x2F\xFD":
            raise kaitaistruct.ValidationNotEqualError(b"\x28\xB5\x2F\xFD", self.magic, self._io, u"/seq/0")
        self.content_size_flag = self._io.read_bits_int_be(2)
        self.is_single_segment = self._io.read_bits_int_be(1) != 0
        self.reserved1 = self._io.read_bits_int_be(2)
        self.has_checksum = self._io.read_bits_int_be(1) != 0
        self.dictionary_id_flag = self._io.read_bits_int_be(2)
        if (not (self.is_single_segment)):
            pass
            self.window_exponent = self._io.read_bits_int_be(5)

        if (not (self.is_single_segment)):
            pass
            self.window_mantissa = self._io.read_bits_int_be(3)

        self.dictionary_id = self._io.read_bytes((4 if self.dictionary_id_flag == 3 else self.dictionary_id_flag))
        if  ((self.is_single_segment) or (self.content_size_flag != 0)) :
            pass
            _on = self.content_size_flag
            if _on == 0:
                pass
                self.content_size = self._io.read_u1()
            elif _on == 1:
                pass
                self.content_size = self._io.read_u2le()
            elif _on == 2:
                pass
                self.content_size = self._io.read_u4le()
            elif _on == 3:
                pass
                self.content_size = self._io.read_u8le()



    def _fetch_instances(self):
        pass
        if (not (self.is_single_segment)):
            pass

        if (not (self.is_single_segment)):
            pass

        if  ((self.is_single_segment) or (self.content_size_flag != 0)) :
            pass
            _on = self.content_size_flag
            if _on == 0:
                pass
            elif _on == 1:
                pass
            elif _on == 2:
                pass
            elif _on == 3:
                pass



