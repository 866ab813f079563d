"""The command line. Each command is one module, imported only when it runs."""

import atexit
import errno
import os
import signal
import sys
from collections.abc import Sequence
from importlib import import_module
from typing import NamedTuple, NoReturn

from softgpu import __version__
from softgpu.cli.options import INCOMPLETE, NO, PROGRAM, USAGE, YES, Parser
from softgpu.core.errors import Error, UsageError
from softgpu.core.garbage import relax_garbage_collection
from softgpu.core.region import io_error
from softgpu.render.text import say, warn

COMMANDS = {
    "inspect": "everything about each image, as JSON (the default command)",
    "ls": "which GPUs, and how many images and bytes each has",
    "extract": "write the images to files, byte for byte",
    "check": "whether there is compatible code for a device, and if not, why",
    "doctor": "why a program fails on this GPU, and what to type next",
    "target": "what a target ID means; with no ID, the known processors",
    "kernels": "registers, spills, memory and occupancy of each kernel",
    "symbols": "kernels, functions and variables, and which one holds an address",
    "lint": "disagreements between headers, metadata, descriptors and symbols",
    "diff": "what changed between two builds",
    "gate": "hold a build to the policy in softgpu-ksy.toml",
    "report": "all of it on one HTML page",
    "schema": "the JSON Schema of a command's output",
    "validate": "check a saved JSON document against its schema",
    "completion": "a completion script for your shell",
}
_COMMAND_LINES = "\n".join(f"  {name:<10} {summary}" for name, summary in COMMANDS.items())
HELP = f"""\
usage: {PROGRAM} [COMMAND] INPUT... [options]

See what is in AMD GPU binaries. Nothing in them is decoded as instructions or run.
An INPUT is a code object, bundle, library, DLL, archive, package, container image or
directory, or - for standard input.

commands:
{_COMMAND_LINES}

examples:
  {PROGRAM} file.hsaco                  admits gfx1201 only, unless --target says otherwise
  {PROGRAM} libfoo.so --target any
  {PROGRAM} doctor --device 'RX 7900 XTX'
  {PROGRAM} ls package.whl
  {PROGRAM} check package.whl --device gfx942,gfx1201
  {PROGRAM} kernels libfoo.so --spills --top 20

`{PROGRAM} COMMAND --help` lists a command's options, and `{PROGRAM} --version` gives the version.
exit status: 0 yes, {NO} no, {USAGE} wrong usage, {INCOMPLETE} the answer is incomplete
"""
# What a shell reports for a process that SIGINT or SIGPIPE ended.
_INTERRUPTED, _PIPE_CLOSED = 130, 141
_BUFFER_BYTES = 1 << 16


class _Terminated(BaseException):
    """SIGTERM, raised so that temporary files and child processes are cleared away."""


def _terminate(*_: object) -> None:
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
    raise _Terminated


class _Invocation(NamedTuple):
    command: str
    arguments: Sequence[str]
    names_command: bool


def _is_option(word: str) -> bool:
    """A lone `-` is standard input, and `--` ends the options."""
    return word.startswith("-") and word not in ("-", "--")


def _takes_next_word(option: str, following: str) -> bool:
    """A guess, since the command, which knows its options, has not been found yet."""
    has_its_value = "=" in option or (not option.startswith("--") and len(option) > 2)
    return not (has_its_value or following in COMMANDS or following.startswith("--"))


def _command_position(arguments: Sequence[str]) -> int | None:
    """Options may come first. The command is the first word that is neither one nor its value."""
    position = 0
    while position < len(arguments):
        word = arguments[position]
        if not _is_option(word):
            return position
        following = arguments[position + 1] if position + 1 < len(arguments) else ""
        position += 2 if _takes_next_word(word, following) else 1
    return None


def _invocation(arguments: Sequence[str]) -> _Invocation:
    default = _Invocation("inspect", arguments, names_command=False)
    position = _command_position(arguments)
    if position is None:
        return default
    word = arguments[position]
    may_be_a_file = not word.isalpha() or os.path.lexists(word)
    if may_be_a_file and arguments[0] not in COMMANDS:
        return default
    if word.lower() in COMMANDS:
        others = [*arguments[:position], *arguments[position + 1 :]]
        return _Invocation(word.lower(), others, names_command=True)
    from difflib import get_close_matches

    if close := get_close_matches(word.lower(), COMMANDS, 1):
        raise UsageError(f"{word!r} is no command and no file; did you mean {close[0]}?")
    if position + 1 < len(arguments) and os.path.lexists(arguments[position + 1]):
        raise UsageError(f"{word!r} is no command and no file; the commands are {', '.join(COMMANDS)}")
    return default


def _point_to_ls(arguments: Sequence[str]) -> None:
    """Someone who gives only a file often wants its GPUs, and gets every detail of one of them."""
    if not any(word.startswith("-") for word in arguments):
        sys.stdout.flush()
        warn(f"{PROGRAM}: that was every detail for gfx1201; `{PROGRAM} ls INPUT` lists all of the GPUs")


def _run_command(invocation: _Invocation) -> int:
    command = import_module(f"softgpu.cli.{invocation.command}")
    parser = Parser(invocation.command, COMMANDS[invocation.command], command.EXAMPLES)
    command.add_options(parser)
    try:
        options = parser.parse(invocation.arguments)
    except SystemExit:  # argparse has printed the help.
        return YES
    status: int = command.run(options)
    if not invocation.names_command and sys.stdout.isatty():
        _point_to_ls(invocation.arguments)
    return status


def run(arguments: Sequence[str]) -> int:
    if not arguments:
        for line in HELP.splitlines():
            warn(line)
        return USAGE
    if arguments[0] == "help" and len(arguments) > 1 and arguments[1] in COMMANDS:
        arguments = [arguments[1], "--help"]
    if arguments[0] in ("-h", "--help", "help"):
        sys.stdout.write(HELP)
        return YES
    if arguments[0] == "--version":
        say(f"{PROGRAM} {__version__}")
        return YES
    program = PROGRAM
    try:
        invocation = _invocation(arguments)
        program = f"{PROGRAM} {invocation.command}"
        return _run_command(invocation)
    except UsageError as error:
        warn(f"{program}: error: {error}")
        warn(f"`{program} --help` shows the options.")
        return USAGE
    except Error as error:
        warn(f"{PROGRAM}: {error.code}: {error}")
        return INCOMPLETE


def _is_closed_pipe(error: OSError) -> bool:
    """Windows reports a write to a closed pipe as an invalid argument."""
    return isinstance(error, BrokenPipeError) or (sys.platform == "win32" and error.errno == errno.EINVAL)


def main() -> NoReturn:
    relax_garbage_collection()
    sys.stderr = sys.stderr or open(os.devnull, "w")  # noqa: SIM115
    try:
        signal.signal(signal.SIGTERM, _terminate)
        buffering = -1 if os.isatty(1) else _BUFFER_BYTES
        # Buffered even under PYTHONUNBUFFERED, where a write may stop part of the way without an error.
        sys.stdout = open(1, "w", buffering, "utf-8", "backslashreplace", closefd=False)  # noqa: SIM115
        status = run(sys.argv[1:])
        sys.stdout.flush()
    except KeyboardInterrupt:
        status = _INTERRUPTED
    except _Terminated:
        signal.raise_signal(signal.SIGTERM)
    except OSError as error:
        status = _PIPE_CLOSED if _is_closed_pipe(error) else INCOMPLETE
        if status == INCOMPLETE:
            # Every read and every named output reports its own failure, which leaves standard output.
            warn(f"{PROGRAM}: Io: {io_error('write the output', error)}")
    # Tearing the interpreter down takes a tenth of a short run, and would flush a broken pipe aloud.
    if "multiprocessing" in sys.modules:
        atexit._run_exitfuncs()
    os._exit(status)
