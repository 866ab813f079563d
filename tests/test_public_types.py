"""What a program meets when it annotates, prints or tabulates a result."""

import dataclasses
import inspect
import io
import typing

import pytest

import softgpu
from tests.build import code_object, kernel
from tests.support import FIXTURES

SCREEN_CHARACTERS = 24 * 80


def attribute_types(record_type):
    hints = typing.get_type_hints(record_type)
    for name, member in inspect.getmembers(record_type, lambda member: isinstance(member, property)):
        hints[name] = typing.get_type_hints(member.fget).get("return")
    return [hint for name, hint in hints.items() if not name.startswith("_")]


def held_types():
    """Every class of ours that a public function's answer can lead to."""
    functions = filter(inspect.isfunction, (getattr(softgpu, name) for name in softgpu.__all__))
    waiting, found = [typing.get_type_hints(function)["return"] for function in functions], set()
    while waiting:
        hint = waiting.pop()
        waiting += typing.get_args(hint)
        hint = typing.get_origin(hint) or hint
        if isinstance(hint, type) and hint.__module__.startswith("softgpu") and hint not in found:
            found.add(hint)
            waiting += attribute_types(hint)
    return found


def records_in(value):
    if type(value).__module__.startswith("softgpu"):
        yield value
    if dataclasses.is_dataclass(value):
        value = [getattr(value, field.name) for field in dataclasses.fields(value)]
    if isinstance(value, tuple | list):
        for item in value:
            yield from records_in(item)


def test_every_type_that_a_result_holds_is_exported_and_has_type_hints():
    held = held_types()
    assert softgpu.KernelRow in held
    assert [each for each in held if each.__name__ not in softgpu.__all__] == []
    assert [each for each in held if getattr(softgpu, each.__name__) is not each] == []


MANY = code_object(*(kernel(f"kernel_{number}") for number in range(300)))
SOURCES = [MANY, *(FIXTURES[name] for name in ("libfat.so", "features_gfx942.hsaco"))] * 10
QUESTIONS = {
    "read": lambda: list(softgpu.read(SOURCES[:3], include="all", with_data=True)),
    "ls": lambda: softgpu.ls(SOURCES, by="bundle"),
    "kernels": lambda: softgpu.kernels(SOURCES[:3]),
    "symbols": lambda: softgpu.symbols(SOURCES[:3]),
    "lint": lambda: softgpu.lint(SOURCES[:3]),
    "check": lambda: softgpu.check(SOURCES, devices="gfx1201,gfx90a,gfx1031"),
    "doctor": lambda: softgpu.doctor(SOURCES, devices="gfx1201,gfx90a,gfx1031"),
    "diff": lambda: softgpu.diff(MANY, FIXTURES["libfat.so"]),
    "report": lambda: softgpu.report(SOURCES[:3], output=io.BytesIO()),
}


@pytest.mark.parametrize("question", QUESTIONS)
def test_the_repr_of_each_record_fits_a_screen(question):
    lengths = [(len(repr(record)), type(record).__name__) for record in records_in(QUESTIONS[question]())]
    assert {name for length, name in lengths if length > SCREEN_CHARACTERS} == set()
    assert lengths


def test_a_kernel_row_has_no_column_of_raw_bytes():
    """pandas makes a column of each field of a named tuple."""
    rows = softgpu.kernels(FIXTURES["features_gfx942.hsaco"]).kernels
    assert [name for name, value in rows[0]._asdict().items() if isinstance(value, bytes)] == []
