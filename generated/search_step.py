# This is a generated file! Please edit source .ksy file and use kaitai-struct-compiler to rebuild
# type: ignore

import kaitaistruct
from kaitaistruct import KaitaiStruct, KaitaiStream, BytesIO


if getattr(kaitaistruct, 'API_VERSION', (0, 9)) < (0, 11):
    raise Exception("Incompatible Kaitai Struct Python API: 0.11 or later is required, but you have %s" % (kaitaistruct.__version__))

class SearchStep(KaitaiStruct):
    """Kaitai Struct can neither search nor filter a list. A list of these steps does
    both and reads nothing: each looks at one row and takes over the result of the
    step before, so that the last step holds the answer.
    
    Steps that run from the last row to the first also filter. The step of a row
    then knows the nearest match at or after it, which chains the matches in table
    order.
    """
    def __init__(self, index, is_match, previous_num_matches, previous_match_index, _io, _parent=None, _root=None):
        super(SearchStep, self).__init__(_io)
        self._parent = _parent
        self._root = _root or self
        self.index = index
        self.is_match = is_match
        self.previous_num_matches = previous_num_matches
        self.previous_match_index = previous_match_index
        self._read()

    def _read(self):
        pass


    def _fetch_instances(self):
        pass

    @property
    def match_index(self):
        """The row that matched most recently; 0 while none has."""
        if hasattr(self, '_m_match_index'):
            return self._m_match_index

        self._m_match_index = (self.index if self.is_match else self.previous_match_index)
        return getattr(self, '_m_match_index', None)

    @property
    def num_matches(self):
        if hasattr(self, '_m_num_matches'):
            return self._m_num_matches

        self._m_num_matches = self.previous_num_matches + (1 if self.is_match else 0)
        return getattr(self, '_m_num_matches', None)


