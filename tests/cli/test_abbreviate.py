import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from softgpu.render.abbreviate import abbreviations, function_name

NAMES = st.lists(st.sampled_from(["gemm", "::", "<", ">", ", ", "16", "float", "(", " "]), max_size=60).map(
    "".join
)
TYPES = (
    "int",
    "unsigned int",
    "long",
    "long long",
    "unsigned long long",
    "float",
    "float2",
    "float const*",
    "complex<float>",
    "__half",
    "__half2",
)


@settings(derandomize=True, database=None, deadline=None)
@given(st.lists(NAMES, max_size=12), st.integers(20, 80))
def test_a_cut_name_fits_and_holds_only_parts_of_the_whole_in_order(names, width):
    short = abbreviations(names, width, function_name)
    assert set(short) == {name for name in names if len(name) > width}
    assert len(set(short.values())) == len(short)
    for name, label in short.items():
        assert len(label) <= width
        parts = re.sub(r" #\d+$", "", label).split("..")
        assert re.fullmatch(".+".join(map(re.escape, parts)), name)


@pytest.mark.parametrize("width", range(20, 90, 3))
def test_a_type_is_shown_whole_or_not_at_all(width):
    trait = "a_library::detail::some_wordy_configuration<128u, 4u>"
    types = {f"void a_library::reduce<{trait}, {each}, {trait}>()": each for each in TYPES}
    for name, label in abbreviations(types, width, function_name).items():
        assert types[name] in label or not re.search("signed|int|long|float|half|const", label)


@pytest.mark.parametrize("width", range(20, 60, 3))
def test_a_type_in_a_plain_name_is_not_cut_either(width):
    kinds = ("int8", "uint8", "int16", "bf16", "f16")
    names = {f"fused_moe_{kind}_per_token_{kind}_stage_one_with_weights_32x512": kind for kind in kinds}
    for name, label in abbreviations(names, width, function_name).items():
        assert set(re.findall(r"u?int\d*|b?f\d+|bf", label)) <= {names[name]}


def test_a_label_grows_to_hold_every_difference_and_is_numbered_where_it_may_not():
    filler = ", a_trait_that_all_share" * 4
    names = [f"gemm<{a}{filler}, {b}{filler}>()" for a in TYPES for b in TYPES]
    roomy = abbreviations(names, 20, function_name, widest=80)
    assert roomy[f"gemm<unsigned int{filler}, long long{filler}>()"] == "gemm<unsigned int..long long.."
    assert not any("#" in label for label in roomy.values())
    tight = abbreviations(names, 20, function_name)
    assert len(set(tight.values())) == len(names)
    assert max(map(len, tight.values())) <= 20
