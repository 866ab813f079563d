"""The fast path for metadata must give what the careful decoder gives, for sound notes and damaged ones."""

import msgpack
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from softgpu.core.errors import Error
from softgpu.core.limits import Limits, Meter
from softgpu.formats.code_object import plain
from softgpu.formats.code_object.metadata_note import MetadataNote
from softgpu.formats.messagepack import Decoder
from tests import build
from tests.hostile.giants import realistic_kernel

FAST = Limits()
# The fast path checks no limit, so it steps aside where one is low enough to matter.
CAREFUL = Limits(collection_items=60_000)

SCALARS = st.sampled_from(
    [None, True, 0, 1, -1, 200, 2**64 - 1, 1.0, float("nan"), "", "a", "\xe9", b"a", msgpack.ExtType(1, b"")]
)
# The fast path looks for these keys in the bytes, so they turn up inside values too.
LANDMARKS = st.sampled_from([".args", ".group_segment_fixed_size", "amdhsa.version", "amdhsa.target"])
KEYS = LANDMARKS | st.sampled_from(
    [".name", ".size", ".agpr_count", ".is_const", ".language_version", ".x", 7]
)
VALUES = st.recursive(
    SCALARS | LANDMARKS,
    lambda inner: st.lists(inner, max_size=4) | st.dictionaries(KEYS, inner, max_size=3),
    max_leaves=4,
)
# A list of pairs, since a key may come twice.
CHANGES = st.just([]) | st.lists(st.tuples(KEYS, VALUES), max_size=2)


def packed_map(pairs):
    """With the keys in LLVM's order. A value that is a bytearray is packed already."""
    packed = msgpack.Packer().pack_map_header(len(pairs))
    for key, value in sorted(pairs, key=lambda pair: str(pair[0])):
        packed += msgpack.packb(key) + (value if isinstance(value, bytearray) else msgpack.packb(value))
    return bytearray(packed)


def packed_array(items):
    return bytearray(msgpack.Packer().pack_array_header(len(items)) + b"".join(items))


def packed_kernel(kernel_changes=(), argument_changes=()):
    kernel = realistic_kernel(0)
    arguments = [packed_map([*argument.items(), *argument_changes]) for argument in kernel[".args"][:2]]
    return packed_map([*(kernel | {".args": packed_array(arguments)}).items(), *kernel_changes])


def packed_note(kernels, has_target=True, changes=()):
    pairs = [("amdhsa.kernels", packed_array(kernels)), ("amdhsa.version", [1, 2]), *changes]
    return packed_map(pairs + [("amdhsa.target", build.HIP + "gfx1201")] * has_target)


@st.composite
def notes(draw):
    kernels = draw(st.lists(st.builds(packed_kernel, CHANGES, CHANGES), min_size=1, max_size=2))
    note = packed_note(kernels, draw(st.booleans()), draw(CHANGES))
    for _ in range(draw(st.integers(0, 2))):
        offset = draw(st.integers(0, len(note)))
        note[offset : offset + draw(st.integers(0, 1))] = draw(st.binary(max_size=1))
    return bytes(note)


def decoded(data, limits):
    """As text, since 1, 1.0 and True are equal in Python."""
    try:
        note = MetadataNote(data, Meter(limits, 1 << 20), is_pal=False)
        return repr((note.content, note.checked_kernels()))
    except Error as error:
        return error.code


@pytest.mark.slow
@settings(max_examples=300, deadline=None)
@given(notes())
def test_both_decoders_agree(data):
    assert decoded(data, FAST) == decoded(data, CAREFUL)


@pytest.mark.slow
@pytest.mark.parametrize("kernel_count", [1, 2])
def test_they_agree_whichever_byte_becomes_a_tag(kernel_count):
    note = bytes(packed_note([packed_kernel()] * kernel_count))
    for offset in range(0, len(note), kernel_count):
        for tag in (b"\x81", b"\x90", b"\xc3"):
            data = note[:offset] + tag + note[offset + 1 :]
            assert decoded(data, FAST) == decoded(data, CAREFUL), offset


def test_each_of_the_two_is_really_taken(monkeypatch):
    assert plain.applies(FAST) and not plain.applies(CAREFUL)
    monkeypatch.setattr(Decoder, "_apart", None)
    for kernel_count in (1, 2):
        note = bytes(packed_note([packed_kernel()] * kernel_count))
        assert decoded(note, FAST).count("global_buffer") == 2 * kernel_count
