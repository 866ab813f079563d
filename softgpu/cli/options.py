"""Exit statuses, and the options that commands share."""

import argparse
import os
import re
from collections.abc import Iterable, Sequence
from functools import partial
from typing import NoReturn

from softgpu.api.options import keyword
from softgpu.core.errors import UsageError, quoted
from softgpu.core.limits import Limits
from softgpu.core.sizes import parse_size

PROGRAM = "softgpu-ksy"
YES, NO, USAGE, INCOMPLETE = 0, 1, 2, 3
_SECOND_SPELLINGS = {
    "--gpu": "--device",
    "--gpus": "--device",
    "--devices": "--device",
    "--targets": "--target",
}


def exit_status(is_settled: bool, is_yes: bool) -> int:
    """An answer is settled if nothing that went unread could change it."""
    if not is_settled:
        return INCOMPLETE
    return YES if is_yes else NO


def positive(text: str) -> int:
    if not re.fullmatch(r"\s*0*[1-9][0-9]{0,17}\s*", text):
        raise argparse.ArgumentTypeError(f"{quoted(text)} is not a whole number of 1 or more")
    return int(text)


def byte_count(text: str) -> int:
    if (size := parse_size(text)) is None:
        raise argparse.ArgumentTypeError(f"{quoted(text)} is not a number such as 5000 or 8G")
    return size


def parse_limits(settings: Iterable[str]) -> Limits:
    values = {}
    for setting in settings:
        name, _, text = keyword(setting).partition("=")
        name = name.strip().replace("-", "_")
        if name not in Limits._fields:
            raise UsageError(f"--limit: {quoted(name)} is not one of {', '.join(Limits._fields)}")
        try:
            values[name] = byte_count(text)
        except argparse.ArgumentTypeError as error:
            raise UsageError(f"--limit {name}: {error}") from None
    return Limits(**values)


def _cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def _with_usual_spellings(arguments: Sequence[str]) -> list[str]:
    """Replaces the second spellings of options. What follows `--` is a file's name."""
    words = list(arguments)
    for position, word in enumerate(words):
        if word == "--":
            break
        option, equals, value = word.partition("=")
        if option in _SECOND_SPELLINGS:
            words[position] = _SECOND_SPELLINGS[option] + equals + value
    return words


class Parser(argparse.ArgumentParser):
    def __init__(self, command: str, summary: str, examples: Sequence[str]) -> None:
        super().__init__(
            prog=f"{PROGRAM} {command}",
            description=f"{command}: {summary}",
            epilog="examples:\n" + "\n".join(f"  {PROGRAM} {example}" for example in examples),
            # With no width, argparse imports shutil on every run to ask for one.
            formatter_class=partial(argparse.RawDescriptionHelpFormatter, width=100),
            # An abbreviation that works today would break when an option is added.
            allow_abbrev=False,
        )
        # What to tell someone who gives an option for which this command has another way.
        self.advice_for: dict[str, str] = {}

    def error(self, message: str) -> NoReturn:
        if message.startswith("unrecognized arguments: "):
            options = [word.partition("=")[0] for word in message.split()]
            message = "; ".join([message, *dict.fromkeys(filter(None, map(self._in_place_of, options)))])
        raise UsageError(message)

    def _in_place_of(self, option: str) -> str | None:
        """Advice for an option that other commands have, and this one lacks."""
        if option in self.advice_for:
            return self.advice_for[option]
        other = {"--device": "--target", "--target": "--device"}.get(option)
        if other is None:
            return None
        return f"this command takes {other if other in self._option_string_actions else 'no GPU'}"

    def parse(self, arguments: Sequence[str]) -> argparse.Namespace:
        arguments = _with_usual_spellings(arguments)
        if any(argument.startswith("--device") for argument in arguments):
            from softgpu.cli.devices import with_devices_joined

            arguments = with_devices_joined(arguments)
        # Intermixed parsing lets options stand between inputs, but loses `--` before Python 3.12.
        return self.parse_args(arguments) if "--" in arguments else self.parse_intermixed_args(arguments)

    def add_format(self, *formats: str) -> None:
        self.add_argument(
            "--format", type=keyword, choices=formats, default=formats[0], help=f"default: {formats[0]}"
        )
        if "json" in formats:
            self.add_argument(
                "--json",
                dest="format",
                action="store_const",
                const="json",
                default=formats[0],
                help="the same as --format json",
            )

    def add_inputs(self) -> None:
        self.add_argument(
            "inputs", nargs="+", metavar="INPUT", help="a file, a directory, or - for standard input"
        )
        self.add_reading_options()

    def add_target_filter(self, help: str = "only this target; repeat it for more") -> None:
        self.add_argument("--target", action="append", metavar="ID", help=help)

    def add_devices(
        self, help: str = "only the code that this GPU would load", required: bool = False
    ) -> None:
        self.add_argument("--device", action="append", required=required, metavar="GPU", help=help)

    def add_reading_options(self) -> None:
        self.add_argument(
            "--exclude", action="append", metavar="PATTERN", help="leave out files and members by path"
        )
        self.add_argument(
            "--follow-links", action="store_true", help="read what symbolic links in a directory lead to"
        )
        self.add_argument(
            "--scan", action="store_true", help="also search the bytes for bundles and code objects"
        )
        self.add_argument("--limit", action="append", default=[], metavar="NAME=VALUE", help="change a limit")
        self.add_argument(
            "-j", "--jobs", type=positive, default=_cores(), metavar="N", help="default: all cores"
        )
