"""The segments, symbols and relocations of real code objects, against llvm-readelf."""

import pytest

from tests.comparison import assert_same_tables
from tests.corpus.files import corpus_path

pytestmark = pytest.mark.slow

OBJECTS = {"librocrand": 7, "librocsparse": 777, "jax": 162, "hip-quant": 272, "aiter": 2_613, "cupy": 27}


@pytest.mark.parametrize("name", OBJECTS)
def test_the_tables_equal_llvms(name, tmp_path):
    totals = assert_same_tables(corpus_path(name), tmp_path)
    assert totals["objects"] == OBJECTS[name]
    assert totals["symbols"] > totals["objects"]
    print(name, dict(totals))
