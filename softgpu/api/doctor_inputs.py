"""What `doctor` reads first: what was named, or else the Python environment and ROCm."""

import os
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from softgpu.analysis.doctor.frameworks import MODULES
from softgpu.api.session import ReadingOptions, Session
from softgpu.core.errors import UsageError, quoted
from softgpu.model.environment import PythonEnvironment, RocmInstallation
from softgpu.reading.environment import candidate_environments, find_program, named_environment
from softgpu.reading.inputs import Source
from softgpu.reading.request import HEADERS_ONLY, Request
from softgpu.reading.rocm_installations import find_rocm, rocm_at
from softgpu.reading.rooted import small_text

_LONGEST_SCRIPT = 1 << 20


class ChosenInput(NamedTuple):
    """An environment, installation or program that `doctor` found, how, and the parts that were read."""

    path: str
    origin: str
    parts: tuple[str, ...]


@dataclass
class DoctorInputs:
    """Libraries are looked for in `machines_rocm`, whether or not it is among the `installations` to read."""

    machines_rocm: RocmInstallation | None
    named: list[Source] = field(default_factory=list)
    environments: list[PythonEnvironment] = field(default_factory=list)
    installations: list[RocmInstallation] = field(default_factory=list)
    chosen: list[ChosenInput] = field(default_factory=list)

    @property
    def environment_parts(self) -> list[str]:
        return [part for environment in self.environments for part in environment.parts]

    @property
    def parts(self) -> list[str]:
        """What is read beside `named`."""
        return self.environment_parts + [part for rocm in self.installations for part in rocm.parts]

    def choose(self, found: PythonEnvironment | RocmInstallation) -> None:
        if isinstance(found, PythonEnvironment):
            self.environments.append(found)
        else:
            self.installations.append(found)
        self.chosen.append(ChosenInput(found.path, found.origin, found.parts))


def is_inside(path: str, folders: Iterable[str]) -> bool:
    """Whether it is one of the folders or lies below one, with its links or without."""
    spellings = (os.path.abspath, os.path.realpath)
    return any(Path(spell(path)).is_relative_to(spell(folder)) for folder in folders for spell in spellings)


def doctor_inputs(
    sources: Sequence[Source], root: Path, variables: Mapping[str, str], options: ReadingOptions
) -> DoctorInputs:
    inputs = DoctorInputs(machines_rocm=find_rocm(root, variables))
    for source in sources:
        if isinstance(source, str | os.PathLike) and "\0" not in os.fspath(source):
            _add_path(inputs, source, root, variables)
        else:
            inputs.named.append(source)
    if not sources and (environment := _likeliest(list(candidate_environments(root, variables)), options)):
        inputs.choose(environment)
    if not options.get("scan"):
        _refuse_scripts(inputs.named)
    rocm = inputs.machines_rocm
    if rocm and not inputs.installations and (inputs.environments or not sources):
        # ROCM_PATH may lead into the environment, as it does with conda's and TheRock's packages.
        ours = inputs.environment_parts
        if not (is_inside(rocm.path, ours) or any(is_inside(part, rocm.parts) for part in ours)):
            inputs.choose(rocm)
    return inputs


def _add_path(
    inputs: DoctorInputs, source: str | os.PathLike[str], root: Path, variables: Mapping[str, str]
) -> None:
    path = os.fspath(source)
    if environment := named_environment(path, root, variables):
        inputs.choose(environment)
    elif rocm := rocm_at(path, "named", root):
        inputs.installations.append(rocm)
    elif not os.path.lexists(path) and (program := find_program(path, variables)):
        inputs.named.append(program)
        inputs.chosen.append(ChosenInput(program, "on PATH", (program,)))
    else:
        inputs.named.append(source)


def _refuse_scripts(sources: Sequence[Source]) -> None:
    """A script for Python stands for its environment. What any other would start is not known."""
    if len(sources) == 1 and isinstance(path := sources[0], str | os.PathLike):
        is_small = os.path.isfile(path) and os.path.getsize(path) <= _LONGEST_SCRIPT
        if is_small and small_text(Path(path)).startswith("#!"):
            raise UsageError(f"{quoted(os.fspath(path), 200)} is a script; name the program that it starts")


def _likeliest(candidates: Sequence[PythonEnvironment], options: ReadingOptions) -> PythonEnvironment | None:
    """The first that holds a GPU framework or AMD device code, and else the first."""
    for candidate in candidates if len(candidates) > 1 else ():
        if not MODULES.isdisjoint(candidate.modules) or _has_device_code(candidate, options):
            return candidate
    return candidates[0] if candidates else None


def _has_device_code(environment: PythonEnvironment, options: ReadingOptions) -> bool:
    session = Session(environment.parts, follow_links=True, limits=options.get("limits"))
    return any(True for _ in session.images(bool, Request(kernels_for=HEADERS_ONLY)))
