import json

import pytest

from tests.specs.node import HERE, generate, run_node


@pytest.fixture(scope="session")
def release_parsers(tmp_path_factory):
    return generate("javascript", tmp_path_factory.mktemp("release"))


@pytest.fixture(scope="session")
def debug_parsers(tmp_path_factory):
    return generate("javascript", tmp_path_factory.mktemp("debug"), "--debug")


@pytest.fixture(scope="session")
def walk(debug_parsers):
    """Takes (spec class, file, paths to select) and gives a report for each, from one Node process."""

    def run(*jobs):
        result = run_node(HERE / "walk.cjs", debug_parsers, input=json.dumps(jobs, default=str))
        assert result.returncode == 0, result.stderr
        return json.loads(result.stdout)

    return run


@pytest.fixture
def walk_bytes(walk, tmp_path):
    def run(spec_class, data, *paths):
        (tmp_path / "input").write_bytes(data)
        return walk((spec_class, tmp_path / "input", paths))[0]

    return run
