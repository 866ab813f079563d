"""The record of a cause other than code that lacks the GPU, and of what to do about it."""

import re
import shlex
from typing import Literal, NamedTuple

from softgpu.core.errors import Location
from softgpu.model.environment import PythonEnvironment

# docs/doctor.md describes each. They are keys of the JSON, so they stay.
ProblemCode = Literal[
    "wrong-build",
    "package-hidden",
    "library-missing",
    "library-version",
    "library-off-path",
    "function-missing",
    "two-runtimes",
    "device-wheel-missing",
    "kernel-missing",
    "faulty-code",
    "rocm-too-old",
    "rocm-too-new",
    "override",
    "gpu-hidden",
    "device-permission",
    "device-absent",
    "wsl-runtime",
    "executable-stack",
    "memory-fault",
]
_PLAIN_WORD = re.compile(r"[A-Za-z0-9][A-Za-z0-9._+-]*")


class Advice(NamedTuple):
    """One thing to do: a sentence without its full stop, and the command that does it, if one is known."""

    text: str
    command: str | None = None

    def capitalized(self) -> "Advice":
        """For a text that starts in lower case, so that it can also be an alternative."""
        return self._replace(text=self.text[:1].upper() + self.text[1:])

    def as_alternative(self) -> "Advice":
        return self._replace(text=f"Or {self.text}")

    def __str__(self) -> str:
        return f"{self.text}: {self.command}" if self.command else f"{self.text}."


class DoctorProblem(NamedTuple):
    """A cause other than code that lacks the GPU. One that does not fail the answer is a remark."""

    code: ProblemCode
    message: str
    fails: bool
    files: tuple[Location, ...] = ()
    advice: tuple[Advice, ...] = ()


class Shell(NamedTuple):
    """Spells commands for the user's shell. A name or path from an input stays one word in them."""

    is_windows: bool
    environment: PythonEnvironment | None

    def quoted(self, word: str) -> str:
        if not self.is_windows:
            return shlex.quote(word)
        # cmd and PowerShell expand these inside double quotes too.
        word = re.sub(r'["%$`]', "?", word)
        return word if re.fullmatch(r"[\w.:\\/-]+", word) else f'"{word}"'

    @property
    def pip_install(self) -> str:
        """For the environment that was read, which need not be active. uv's have no pip."""
        if self.environment is None or self.environment.python is None:
            return "pip install"
        python = self.quoted(self.environment.python)
        return (
            f"{python} -m pip install" if "pip" in self.environment.modules else f"uv pip install -p {python}"
        )

    def setting(self, name: str, value: str) -> str:
        return f"set {name}={value}" if self.is_windows else f"export {name}={value}"

    def searching_first(self, folder: str) -> str:
        return self.setting("LD_LIBRARY_PATH", f"{self.quoted(folder)}:$LD_LIBRARY_PATH")

    def unsetting(self, name: str) -> Advice:
        command = f"set {name}=" if self.is_windows else f"unset {name}"
        return Advice("Remove the variable, here and in the script or service that sets it", command)

    def filled(self, command: str, processor: str) -> str:
        """A command of the table of frameworks."""
        return command.format(pip=self.pip_install, gpu=processor)


def is_plain_word(text: str) -> bool:
    """Whether a package's name or version can stand in a command as it is."""
    return bool(_PLAIN_WORD.fullmatch(text))
