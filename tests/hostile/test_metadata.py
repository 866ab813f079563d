"""Bad MessagePack is `InvalidMetadata` for its image, and never a failure of our own schemas."""

import msgpack
import pytest

import softgpu
from softgpu.formats.code_object.metadata import ARGUMENT_KEYS, KERNEL_KEYS, TOP_KEYS, VERSION
from tests import build
from tests.build import HIP
from tests.hostile.floods import with_extra
from tests.hostile.promise import check_every_command

SOUND = build.code_object(build.kernel())
BAD_VALUES = {
    "deep arrays": b"\x91" * 100_000 + b"\0",
    "deep maps": b"\x81\xa1k" * 100_000 + b"\0",
    "duplicate key": b"\x82\xa1k\x01\xa1k\x02",
    "a key as an integer and as a string": b"\x82\x01\x01\xa11\x01",
    "boolean key": b"\x81\xc3\x01",
    "array key": b"\x81\x90\x01",
    "map key": b"\x81\x80\x01",
    "nil key": b"\x81\xc0\x01",
    "binary": msgpack.packb(b"x"),
    "extension": msgpack.packb(msgpack.ExtType(1, b"x")),
    "timestamp": msgpack.packb(msgpack.Timestamp(2**62)),
    "not a number": msgpack.packb(float("nan")),
    "infinity": msgpack.packb([float("inf")]),
    "not UTF-8": b"\xa1\xff",
    "surrogate": b"\xa3\xed\xa0\x80",
    "unused tag": b"\xc1",
    "cut short": b"\xa5ab",
    "bytes after the end": b"\x01\x01",
}
ANY_TYPE = (None, True, -1, 1.0, "text", [], [-1], ["a", 1], [1, 2, 3, 4], [{}, 1], {}, {"a": 1})


def in_kernel(value):
    start = msgpack.packb(build.metadata({".name": "k", ".x": None}))
    return build.with_note(start.removesuffix(b"\xc0") + value)


def in_argument(value):
    argument = {".size": 1, ".offset": 0, ".name": None}
    return build.with_note(msgpack.packb(build.metadata({".name": "k", ".args": [argument]}))[:-1] + value)


@pytest.mark.slow
@pytest.mark.parametrize("place", [with_extra, in_kernel, in_argument])
@pytest.mark.parametrize("fault", BAD_VALUES)
def test_a_bad_value_costs_only_its_image(examine, place, fault):
    codes, images = examine(
        build.bundle((HIP + "gfx1201", place(BAD_VALUES[fault])), (HIP + "gfx1201", SOUND))
    )
    assert codes == ["LimitExceeded" if fault.startswith("deep") else "InvalidMetadata"]
    assert [image["status"] for image in images] == ["error", "ok"]


def test_integer_keys_are_shown_as_strings(examine):
    codes, images = examine(in_kernel(msgpack.packb({1: "a", -2: {3: "b"}})))
    assert (codes, images[0]["kernels"][0]["metadata"][".x"]) == ([], {"1": "a", "-2": {"3": "b"}})


def test_a_key_twice_in_a_kernel_of_the_usual_shape(examine):
    note = msgpack.packb(build.metadata(build.kernel())).replace(b".sgpr_count", b".vgpr_count")
    assert examine(build.with_note(note))[0] == ["InvalidMetadata"]


PLACES = {
    "top": (TOP_KEYS, lambda keys: build.metadata(build.kernel()) | keys),
    "kernel": (KERNEL_KEYS, lambda keys: build.metadata(build.kernel() | keys)),
    "argument": (
        ARGUMENT_KEYS,
        lambda keys: build.metadata(build.kernel(args=[{".size": 1, ".offset": 0, ".name": ""} | keys])),
    ),
}


@pytest.mark.slow
@pytest.mark.parametrize("place", PLACES)
def test_each_wrong_type_in_each_known_key(save, place):
    types, document = PLACES[place]
    wrong = [(key, value) for key in types for value in ANY_TYPE if not types[key].accepts(value)]
    assert len(wrong) >= 9 * len(types)
    objects = [build.code_object(build.kernel(), notes=[document({key: value})]) for key, value in wrong]
    images = check_every_command(save(build.ar(*(("a", code) for code in objects))))["images"]
    for (key, _), image in zip(wrong, images, strict=True):
        (error,) = image["errors"]
        assert error["code"] == "InvalidMetadata"
        assert f"{key} is " in error["message"]


@pytest.mark.parametrize("value", [None, True, "1.2", [True, 2], [1.0, 2.0], {}], ids=repr)
def test_a_version_of_the_wrong_type(examine, value):
    assert examine(build.with_note({VERSION: value}))[0] == ["InvalidMetadata"]


@pytest.mark.slow
@pytest.mark.parametrize("number", [0, 2**32, 2**64 - 1])
def test_extreme_numbers_of_the_right_type_are_read(examine, number):
    def extremes(types):
        choices = (number, [number] * 2, [number] * 3)
        return {key: value for key in types for value in choices if types[key].accepts(value)}

    kernel = build.kernel(args=[extremes(ARGUMENT_KEYS)] * 2) | extremes(KERNEL_KEYS)
    for flags in (build.GFX1201, build.GFX90A):
        codes, images = examine(build.code_object(kernel, flags=flags))
        assert (codes, images[0]["kernels"][0]["metadata"]) == ([], kernel)


def test_text_cannot_steer_a_terminal(examine, save):
    text = "\x1b[2J\x9b\r\n\u202e\x00\x7f"
    kernel = build.kernel(
        text, language=text, args=[{".name": text, ".type_name": text, ".value_kind": text}]
    )
    data = build.bundle((HIP + text + "x", build.with_note(build.metadata(kernel, target=text))))
    codes, images = examine(data)
    assert (codes, images[0]["kernels"][0]["metadata"]) == ([], kernel)
    assert next(softgpu.read(data)).kernels[0].name == text
