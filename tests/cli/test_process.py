"""What only a real process shows: terminals, pipes, signals and workers."""

import errno
import os
import re
import signal
import subprocess
import sys
from contextlib import suppress

import pytest

import softgpu
from softgpu import cli
from softgpu.cli import COMMANDS
from tests import build
from tests.support import COMMAND, FIXTURES, fixture, run

WITH_SPAWN = (
    "import multiprocessing, softgpu.cli; multiprocessing.set_start_method('spawn'); softgpu.cli.main()"
)
COLOUR = re.compile(rb"\x1b\[[0-9;]*3[0-7]m")


@pytest.fixture(scope="module")
def large(tmp_path_factory):
    """Enough work to start the workers, in every kind of store, with damage along the way."""
    folder = tmp_path_factory.mktemp("large")
    code = build.code_object(*(build.kernel(f"_Z2k{n % 10}ILi{n}EEvv") for n in range(40)))
    bundle = build.bundle((build.HIP + "gfx1201", code), (build.HIP + "gfx942", fixture("hand_gfx942.hsaco")))
    (folder / "a.so").write_bytes(build.host((bundle + build.ccob(bundle)) * 80))
    (folder / "b.whl").write_bytes(
        build.zip_file({f"{n}.so": code[: None if n % 7 else 500] for n in range(120)})
    )
    return folder


def output(*arguments, command=COMMAND):
    process = subprocess.run([*command, *map(str, arguments)], capture_output=True, timeout=120, check=False)
    return process.returncode, process.stdout, process.stderr


@pytest.mark.slow
@pytest.mark.parametrize(
    "arguments", [["inspect"], ["kernels", "--format", "json"], ["inspect", "--limit", "work=3000"]]
)
def test_any_number_of_jobs_prints_the_same(large, arguments):
    alone = output(*arguments, large, "--jobs", 1)
    assert alone[0] == 3
    assert (b"limit work=" in alone[2]) == ("--limit" in arguments)
    assert output(*arguments, large, "--jobs", 3) == alone
    assert output(*arguments, large, "--jobs", 2, command=[sys.executable, "-c", WITH_SPAWN]) == alone


@pytest.mark.slow
def test_only_large_inputs_start_workers(large):
    def imports(*arguments):
        return output(*arguments, "--jobs", 2, command=[sys.executable, "-X", "importtime", *COMMAND[1:]])[2]

    assert b"multiprocessing" in imports(large)
    small = imports(FIXTURES["v6_gfx1201.hsaco"])
    assert not re.search(rb"\| +(multiprocessing|rich|jinja2|jsonschema|zipfile)\n", small)


def test_a_closed_pipe_ends_quietly(large):
    with subprocess.Popen(
        [*COMMAND, large / "a.so"], stdout=subprocess.PIPE, stderr=subprocess.PIPE
    ) as process:
        process.stdout.read(10)
        process.stdout.close()
        assert (process.stderr.read(), process.wait(60)) == (b"", 141)


@pytest.mark.parametrize(
    ("redirection", "status"), [(">&-", 3), (">/dev/full", 3), ("2>&-", 1), ("2>/dev/full", 1)]
)
def test_a_stream_that_cannot_be_written(redirection, status):
    result = output(
        "ls",
        FIXTURES["libfat.debug"],
        "--format",
        "json",
        command=["sh", "-c", f'"$@" {redirection}', "sh", *COMMAND],
    )
    assert (result[0], b"Traceback" in result[2]) == (status, False)


@pytest.mark.slow
def test_ctrl_c_ends_quietly(large):
    options = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "start_new_session": True}
    restore = lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)  # noqa: E731  # A background job inherits SIG_IGN.
    with subprocess.Popen(
        [*COMMAND, large / "a.so", "--jobs", "2"], preexec_fn=restore, **options
    ) as process:
        process.stdout.read(4_000_000)
        os.killpg(process.pid, signal.SIGINT)
        assert (process.communicate(timeout=60)[1], process.returncode) == (b"", 130)


def test_sigterm_leaves_no_temporary_file(tmp_path):
    stall = (
        "import os, signal, softgpu.cli; "
        "os.replace = lambda *_: (signal.raise_signal(signal.SIGTERM), signal.pause()); softgpu.cli.main()"
    )
    result = output("extract", FIXTURES["libfat.so"], "-o", tmp_path, command=[sys.executable, "-c", stall])
    assert (result[0], result[2], list(tmp_path.iterdir())) == (-signal.SIGTERM, b"", [])


def test_a_closed_pipe_as_windows_reports_it(monkeypatch):
    error = OSError(errno.EINVAL, "Invalid argument")
    assert not cli._is_closed_pipe(error)
    monkeypatch.setattr(sys, "platform", "win32")
    assert cli._is_closed_pipe(error)


def on_terminal(command, stream, **environment):
    controller, terminal = os.openpty()
    inherited = {key: value for key, value in os.environ.items() if "COLOR" not in key}
    streams = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL, stream: terminal}
    with subprocess.Popen(command, env=inherited | {"TERM": "xterm"} | environment, **streams):
        os.close(terminal)
        shown = b""
        try:
            while chunk := os.read(controller, 65536):
                shown += chunk
        except OSError:  # How Linux says that the other end has closed.
            pass
    os.close(controller)
    return shown


@pytest.mark.slow
def test_colour_only_on_a_terminal_that_wants_it():
    command = [*COMMAND, "check", FIXTURES["libfat.so"], "--device", "gfx1201"]
    assert COLOUR.search(on_terminal(command, "stdout"))
    assert not COLOUR.search(on_terminal(command, "stdout", NO_COLOR="1"))
    assert b"\x1b" not in output(command=command)[1]


def test_markup_in_a_name_stays_text_on_a_terminal(save):
    path = save(build.code_object(build.kernel("[/bold]:smile:\x1b]0;x\x07"), fields={"lds": 4}))
    assert rb"[/bold]:smile:\x1b]0;x\x07" in on_terminal([*COMMAND, "lint", path], "stdout")


def test_long_work_shows_progress(large):
    eager = "from softgpu.cli import main, progress; progress._SECONDS_BEFORE_PROGRESS = 0; main()"
    assert b"0:00:0" in on_terminal([sys.executable, "-c", eager, "ls", large / "a.so"], "stderr")


@pytest.mark.parametrize("command", COMMANDS)
def test_help_has_examples(command):
    result = run(command, "--help")
    assert (result.status, "examples:\n  softgpu-ksy " in result.out, command in run("--help").out) == (
        0,
        True,
        True,
    )


@pytest.mark.parametrize(
    "words",
    ["--format json ls libfat.so", "--scan ls libfat.so --format=json", "-j1 --format json LS libfat.so"],
)
def test_options_may_come_before_the_command(words):
    assert run(*words.split()).json == run("ls", "libfat.so", "--format", "json").json


@pytest.mark.parametrize(("words", "meant"), [("docter", "doctor"), ("--device gfx90a chek x", "check")])
def test_a_misspelt_command_gets_a_hint(words, meant):
    result = run(*words.split())
    assert (result.status, f"did you mean {meant}?" in result.err) == (2, True)


@pytest.mark.parametrize(
    ("words", "hint"),
    [
        ("ls x --target MI300X", "did you mean gfx942?"),
        ("check x --device gfx942 --target gfx942", "takes --device"),
        ("gate x --device gfx942", "devices = "),
        ("gate x --gpu=gfx942", "devices = "),
        ("gate x --each", "once for each"),
        ("gate x --target gfx942", "devices = "),
    ],
)
def test_a_gpu_where_a_target_belongs_gets_a_hint(words, hint):
    result = run(*words.split())
    assert (result.status, hint in result.err) == (2, True)


def test_version():
    assert run("--version").out == f"softgpu-ksy {softgpu.__version__}\n"


@pytest.mark.parametrize(
    "arguments",
    [
        "",
        "ls",
        "kernel x",
        "x --jobs 0",
        "x --target gfx12010",
        "x --limit size=1",
        "x --limit depth=lots",
        "check x",
        "diff x",
        "x --format csv",
    ],
)
def test_wrong_usage(arguments):
    result = run(*arguments.split())
    assert (result.status, result.out) == (2, "")
    assert result.err


@pytest.mark.parametrize("words", ["--gpu gfx90a --json", "--json --gpus=gfx90a", "--devices gfx90a --json"])
@pytest.mark.parametrize("command", ["check", "ls", "kernels", "inspect"])
def test_the_options_that_people_guess(command, words):
    expected = run(command, "libfat.so", "--device", "gfx90a", "--format", "json")
    guessed = run(command, "libfat.so", *words.split())
    assert (guessed.status, guessed.json) == (expected.status, expected.json)


@pytest.mark.parametrize(("size", "status"), [("1.5G", 0), ("0.5 KiB", 3), ("1,5G", 2)])
def test_a_limit_takes_the_sizes_that_a_policy_takes(size, status):
    assert run("ls", "libfat.so", "--limit", f"file_bytes={size}").status == status


@pytest.mark.parametrize(("words", "points"), [([], True), (["--target", "any"], False)])
def test_on_a_terminal_a_bare_file_points_to_ls(words, points):
    pty = pytest.importorskip("pty")
    terminal, other_end = pty.openpty()
    command = [*COMMAND, FIXTURES["v6_gfx1201.hsaco"], *words]
    with subprocess.Popen(command, stdout=other_end, stderr=subprocess.PIPE) as process:
        os.close(other_end)
        with suppress(OSError):  # Linux reports the closed other end as an error.
            while os.read(terminal, 1 << 16):
                pass
        os.close(terminal)
        assert (b"softgpu-ksy ls INPUT" in process.stderr.read()) == points
    assert run("v6_gfx1201.hsaco").err == ""


def test_a_word_that_is_no_command_gets_the_list_of_commands():
    result = run("disasm", "libfat.so")
    assert (result.status, result.out, "the commands are inspect, ls" in result.err) == (2, "", True)


def test_an_output_that_is_named_like_a_file_gets_a_hint(tmp_path):
    assert "-o - >" in run("extract", "v6_gfx1201.hsaco", "-o", tmp_path / "k.co").err
    assert run("extract", "v6_gfx1201.hsaco", "-o", tmp_path / "out").err == ""
