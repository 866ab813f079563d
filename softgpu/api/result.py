"""What every answer has."""

from dataclasses import dataclass, fields
from typing import ClassVar

from softgpu.api.session import Outcome
from softgpu.core.brief import describe
from softgpu.core.errors import Error
from softgpu.model.found import Notice, Skipped
from softgpu.schemas.records import Record, document


@dataclass(frozen=True)
class Result:
    """A command's answer. A subclass adds its own fields, its JSON keys and what makes it a yes."""

    command: ClassVar[str]
    outcome: Outcome

    def __init_subclass__(cls) -> None:
        # `dataclass` writes a `repr` of every field for each class that has none of its own.
        cls.__repr__ = Result.__repr__  # type: ignore[method-assign]

    def __repr__(self) -> str:
        own = [field.name for field in fields(self) if field.name != "outcome"]
        return describe(self, ["ok", "complete", "errors", *own])

    def __bool__(self) -> bool:
        return self.ok

    @property
    def ok(self) -> bool:
        """Whether the command would exit 0."""
        return self.complete and self._is_yes()

    @property
    def complete(self) -> bool:
        return self.outcome.complete

    @property
    def errors(self) -> tuple[Error, ...]:
        return self.outcome.errors

    @property
    def skipped(self) -> tuple[Skipped, ...]:
        return self.outcome.skipped

    @property
    def notices(self) -> tuple[Notice, ...]:
        return self.outcome.notices

    def to_dict(self) -> Record:
        """The command's JSON document."""
        return document(self.command, self._body(), self.errors, self.skipped, self.complete)

    def _is_yes(self) -> bool:
        return self.outcome.images > 0

    def _body(self) -> Record:
        raise NotImplementedError
