"""`Image.load` against the copy that ROCr's loader makes on the mock GPU."""

import pickle
import struct

import pytest

import softgpu
from tests import oracle
from tests.runtime.hip import MockMachine
from tests.support import FIXTURES

# Pointers to an exported variable, a local one and a function; each half of an address; and zeroed memory.
SOURCE = """
@exported = addrspace(1) global [4 x i32] [i32 1, i32 2, i32 3, i32 4]
@local = internal addrspace(1) global i32 7
@zeros = addrspace(1) global [5000 x i8] zeroinitializer
@pointers = addrspace(1) global { ptr addrspace(1), ptr addrspace(1), ptr } {
  ptr addrspace(1) getelementptr (i8, ptr addrspace(1) @exported, i64 8),
  ptr addrspace(1) @local, ptr @helper }
define void @helper() { ret void }
define amdgpu_kernel void @k() { ret void }
"""
NEEDS_A_SYMBOL = """
@elsewhere = external addrspace(1) global i32
@pointer = addrspace(1) global ptr addrspace(1) @elsewhere
"""


def linked(source, folder, *options):
    compiler = ["-mtriple=amdgcn-amd-amdhsa", "-mcpu=gfx1100", "--amdhsa-code-object-version=5"]
    oracle.run("llc", *compiler, "-filetype=obj", "-o", folder / "k.o", input=source)
    oracle.run("ld.lld", "-shared", *options, folder / "k.o", "-o", folder / "k.co")
    return folder / "k.co"


def image_of(source, **options):
    return next(softgpu.read(source, with_data=True, **options))


@pytest.mark.slow
@pytest.mark.parametrize("options", [[], ["--emit-relocs"], ["-Bsymbolic"]])
def test_the_bytes_are_those_that_rocr_lays_out(tmp_path, options):
    path = linked(SOURCE, tmp_path, *options)
    copy = MockMachine("gfx1100").loaded_copy(path)
    image = image_of(path)
    assert image.load(copy.base) == copy.data
    assert image.load(0) != copy.data
    # Without section headers, the relocations come from the dynamic segment.
    oracle.run("llvm-objcopy", "--strip-sections", path, tmp_path / "bare.co")
    assert image_of(tmp_path / "bare.co").load(copy.base)[64:] == copy.data[64:]


@pytest.mark.slow
def test_an_undefined_symbol_takes_the_address_that_is_given(tmp_path):
    path = linked(NEEDS_A_SYMBOL, tmp_path)
    ((_, place, *_),) = oracle.read_tables([path])[0]["relocations"]
    assert image_of(path).load(0x1000, {"elsewhere": 0xABC})[place : place + 8] == struct.pack("<Q", 0xABC)
    with pytest.raises(softgpu.Unsupported, match=r"k\.co: .*'elsewhere'"):
        image_of(path).load()


def test_a_descriptor_has_the_bytes_that_lie_at_its_address():
    image = image_of(FIXTURES["ccob3_zstd.hipfb"], target="gfx1201")
    descriptor = image.kernel("scale").descriptor
    assert image.load()[descriptor.address :][:64] == descriptor.raw
    assert struct.unpack_from("<8xI", descriptor.raw) == (12,)  # A pointer and a float.
    assert image.kernel("scale.kd") is image.kernel("scale")
    assert pickle.loads(pickle.dumps(image)) == image
    with pytest.raises(KeyError, match="has no kernel 'scal'"):
        image.kernel("scal")


def test_what_cannot_be_loaded_says_why():
    with pytest.raises(ValueError, match="with_data=True"):
        next(softgpu.read(FIXTURES["v6_gfx1201.hsaco"])).load()
    with pytest.raises(softgpu.Unsupported, match="link it first"):
        image_of(FIXTURES["rel_a.o"]).load()
    huge = bytearray(FIXTURES["v6_gfx1201.hsaco"].read_bytes())
    struct.pack_into("<Q", huge, 64 + 56 + 40, 1 << 40)  # `p_memsz` of the first loadable segment.
    with pytest.raises(softgpu.LimitExceeded, match="image_memory_bytes"):
        image_of(bytes(huge)).load()
