import pytest

from tests.hostile.promise import check_every_command, errors_in


@pytest.fixture
def examine(save):
    """Sends bytes through every command. Gives the error codes and the images that `inspect` printed."""

    def through_every_command(data, *options):
        document = check_every_command(save(data), *options)
        return [error["code"] for error in errors_in(document)], document["images"]

    return through_every_command
