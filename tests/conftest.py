import sys

import pytest

# These confine their child processes with limits that only Linux has.
if sys.platform != "linux":
    collect_ignore_glob = ["hostile/*", "runtime/*", "*_on_hip.py", "machine/test_gpus.py"]


@pytest.fixture
def save(tmp_path):
    """Writes bytes to a new file, and gives its path."""

    def write(data, name=None):
        path = tmp_path / (name or f"input{len(list(tmp_path.iterdir()))}")
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(data)
        return path

    return write


@pytest.fixture(autouse=True)
def no_terminal_width(monkeypatch):
    monkeypatch.delenv("COLUMNS", raising=False)
