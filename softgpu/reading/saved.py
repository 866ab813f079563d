"""Opens JSON documents that this tool printed and someone saved, and validates them piece by piece."""

from collections.abc import Iterator, Sequence
from typing import Any

import jsonschema_rs

from softgpu.core.errors import Malformed, Unsupported, quoted
from softgpu.core.limits import Limits
from softgpu.core.region import Region
from softgpu.reading.json_stream import LARGE, JsonStream

Schema = dict[str, Any]

# A schema with only these keywords holds for an array or object when it holds for each part.
_DIVISIBLE = {"type", "items", "properties", "required", "additionalProperties"}
_DIVISIBLE |= {"$schema", "$defs", "title", "description"}
_CHARACTERS_PER_FAULT = 200


class Validator:
    """Holds the values of a stream to a schema, without needing a large one whole."""

    def __init__(self, stream: JsonStream, schema: Schema) -> None:
        self.stream = stream
        self._definitions = schema["$defs"]
        # A dictionary cannot be a key, so each schema is kept beside what was made of it.
        self._compiled: dict[int, tuple[Schema, jsonschema_rs.Draft202012Validator]] = {}

    def faults_of(self, value: Any, schema: Schema, place: str) -> list[str]:
        if id(schema) not in self._compiled:
            compiled = jsonschema_rs.Draft202012Validator(schema | {"$defs": self._definitions})
            self._compiled[id(schema)] = schema, compiled
        _, validator = self._compiled[id(schema)]
        try:
            if not validator.is_valid(value):
                validator.validate(value)
        except jsonschema_rs.ValidationError as error:
            steps = (
                f"[{step}]" if isinstance(step, int) else f".{step[:80]}" for step in error.instance_path
            )
            return [f"{place}{''.join(steps)}: {_shortened(error.message)}"]
        except ValueError as error:
            return [f"{place}: this tool never writes such a value: {_shortened(str(error))}"]
        return []

    def faults(self, schema: Schema, place: str) -> Iterator[str]:
        """Of the next value."""
        if (value := self.stream.small()) is not LARGE:
            yield from self.faults_of(value, schema, place)
            return
        while "$ref" in schema:
            schema = self._definitions[schema["$ref"].rpartition("/")[2]]
        if not schema.keys() <= _DIVISIBLE:
            yield from self.faults_of(self.stream.whole(), schema, place)
        elif self.stream.peek() == "[":
            yield from self.faults_of([], schema, place)
            for index in self.stream.items():
                yield from self._part_faults(schema.get("items"), f"{place}[{index}]")
        else:
            yield from self.object_faults(schema, place)

    def _part_faults(self, schema: object, place: str) -> Iterator[str]:
        if isinstance(schema, dict):
            yield from self.faults(schema, place)
        else:
            self.stream.skip()

    def object_faults(self, schema: Schema, place: str, optional: str | None = None) -> Iterator[str]:
        """Of the next value, which must be an object."""
        kinds = schema.get("type", "object")
        if "object" not in kinds:
            yield f"{place}: found an object, expected {kinds}"
        missing = dict.fromkeys(key for key in schema.get("required", ()) if key != optional)
        for key in self.stream.members():
            missing.pop(key, None)
            part = schema.get("properties", {}).get(key, schema.get("additionalProperties"))
            if part is False:
                yield f"{place}: the key {quoted(key)} is not allowed"
            yield from self._part_faults(part, f"{place}.{key[:80]}")
        yield from (f"{place}: the key {key!r} is missing" for key in missing)


def _shortened(message: str) -> str:
    half = _CHARACTERS_PER_FAULT // 2
    return message if len(message) <= _CHARACTERS_PER_FAULT else f"{message[:half]} ... {message[-half:]}"


def command_of(region: Region, limits: Limits, commands: Sequence[str], version: int) -> str | None:
    """None where the first value is no document, as in JSON Lines. The keys may come in any order."""
    limits.check("document_bytes", region.size, "the document's size")
    stream = JsonStream(region, limits)
    if stream.peek() != "{":
        raise Malformed("expected a JSON object, as this tool prints")
    heading = {}
    for key in stream.members():
        if key in ("command", "schema_version"):
            heading[key] = stream.small()
            if heading[key] is LARGE or len(heading) == 2:
                break
        else:
            stream.skip()
    if not heading and stream.peek():
        return None
    found, command = heading.get("schema_version"), heading.get("command")
    if isinstance(found, int) and found > version:
        raise Unsupported(f"schema_version is {quoted(found)}, expected {version}: it needs a later release")
    if command not in commands:
        shown = quoted(command) if isinstance(command, str) else "missing or no string"
        raise Malformed(f"command is {shown}, expected one of {', '.join(commands)}")
    return str(command)


def document_faults(region: Region, limits: Limits, command: str | None, schema: Schema) -> Iterator[str]:
    """Without a command, `schema` is that of `inspect`, whose images may come first, one a line."""
    stream = JsonStream(region, limits)
    validator = Validator(stream, schema)
    if command is None:
        own_keys = schema["properties"].keys() - schema["$defs"]["image"]["properties"].keys()
        index = 0
        while stream.peek() and stream.first_key() not in own_keys:
            yield from validator.faults(schema["properties"]["images"]["items"], f"$.images[{index}]")
            index += 1
        if not stream.peek():
            raise Malformed("the last line, with the key 'command', is missing")
    yield from validator.object_faults(
        schema, "$", optional="images" if command in (None, "inspect") else None
    )
    stream.expect_end()
