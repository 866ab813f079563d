"""The keywords of the public functions: their second spellings, and the refusal of all others."""

from collections.abc import Callable
from functools import wraps
from typing import ParamSpec, TypeVar

from softgpu.api.session import ReadingOptions
from softgpu.core.errors import UsageError

Parameters = ParamSpec("Parameters")
Answer = TypeVar("Answer")

_OTHER_SPELLING = {"device": "devices", "devices": "device", "target": "targets", "targets": "target"}


class WrongKeyword(UsageError, TypeError):
    """A wrong option, and also what Python itself raises for one."""


def checks_keywords(function: Callable[Parameters, Answer]) -> Callable[Parameters, Answer]:
    """For a public function that takes `ReadingOptions`."""
    own = [name for name in function.__annotations__ if name not in ("sources", "options", "return")]
    known = [*own, *ReadingOptions.__annotations__]

    @wraps(function)
    def checked(*arguments: Parameters.args, **keywords: Parameters.kwargs) -> Answer:
        for name in [name for name in keywords if name not in known]:
            meant = _OTHER_SPELLING.get(name)
            if meant not in known:
                raise WrongKeyword(
                    f"{function.__name__}() has no keyword {name!r}; it takes {', '.join(known)}"
                )
            if meant in keywords:
                raise WrongKeyword(f"{function.__name__}() got both {name!r} and {meant!r}; give one")
            keywords[meant] = keywords.pop(name)
        return function(*arguments, **keywords)

    return checked
