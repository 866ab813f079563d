"""The libraries work with stand-ins for what they import in vain, and the stand-ins do not stay."""

import subprocess
import sys

PROGRAM = """
import sys
from softgpu.core.startup import import_json_libraries

import_json_libraries()
assert not {"email.utils", "uuid", "dataclasses"} & sys.modules.keys()

import email.utils, jsonschema_rs, orjson, uuid

assert orjson.dumps({"a": [1, 2.5, None, "b"]}) == b'{"a":[1,2.5,null,"b"]}'
assert not jsonschema_rs.is_valid({"type": "string"}, 1)
assert (uuid.UUID(int=1).int, email.utils.unquote("<a>")) == (1, "a")
"""


def test_the_json_libraries_load_without_their_unused_imports():
    result = subprocess.run([sys.executable, "-c", PROGRAM], capture_output=True, text=True, timeout=60)
    assert (result.returncode, result.stderr) == (0, "")
