"""A machine with mock GPUs, and the questions that tests put to the real runtime on it."""

import resource
import shutil
import signal
import subprocess
import tempfile
import weakref
from dataclasses import dataclass, field
from pathlib import Path

from tests.runtime.installed import chosen_runtime
from tests.runtime.topology import write_topology

SUCCESS = "hipSuccess"
SECONDS_FOR_A_PROGRAM = 900


@dataclass(frozen=True)
class Load:
    """A file for HIP to load, and the kernels to look up in it. c/load.c describes the ways."""

    path: Path
    kernels: tuple[str, ...] = ()
    way: str = "data"


@dataclass
class Symbol:
    """What HIP says of a kernel or a variable."""

    status: str
    # max_threads, lds, constants, scratch and registers, from hipFuncGetAttribute.
    figures: dict[str, int] = field(default_factory=dict)
    # From a block size and a size of dynamic LDS to the blocks that fit a multiprocessor.
    blocks: dict[tuple[int, int], int] = field(default_factory=dict)


@dataclass
class Answer:
    # The first error, such as hipErrorNoBinaryForGpu or SIGSEGV; None if all went well.
    error: str | None = None
    symbols: dict[str, Symbol] = field(default_factory=dict)
    # What the runtime printed meanwhile. AMD_LOG_LEVEL=1 and LOADER_ENABLE_LOGGING=1 make it give reasons.
    log: str = ""


@dataclass(frozen=True)
class Device:
    node: int  # Its place in the machine's list of GPUs, from 1.
    target: str


@dataclass(frozen=True)
class LoadedCopy:
    base: int  # Where the object's address 0 lies.
    data: bytes  # From address 0.


@dataclass(frozen=True)
class Gemm:
    failed_step: str | None  # The library's function that failed or crashed.
    loaded: list[str]  # The files that HIP loaded for it.
    refused: list[str]
    kernels: list[str]  # The kernels that it found.
    index: int | None  # hipBLASLt's algorithm.
    log: str


class MockMachine:
    """Name each GPU in full, as in gfx906:sramecc+:xnack-. `variables` are added to the environment."""

    def __init__(self, *gpus, variables=None, runtime=None):
        self.runtime = runtime or chosen_runtime()
        # Its sys/class/kfd/kfd/topology is what the runtime reads.
        self.root = Path(tempfile.mkdtemp(prefix="mock-gpu"))
        weakref.finalize(self, shutil.rmtree, self.root, ignore_errors=True)
        topology = self.root / "sys/class/kfd/kfd/topology"
        write_topology(topology, gpus)
        self.environment = {
            "PATH": "/usr/bin:/bin",
            "LD_PRELOAD": str(self.runtime.mock()),
            "LD_LIBRARY_PATH": str(self.runtime.libraries),
            "MOCK_TOPOLOGY": str(topology),
            "MOCK_GPUS": str(len(gpus)),
            "MOCK_XNACK": "1" if any("xnack+" in gpu for gpu in gpus) else "0",
            "HSA_ENABLE_SDMA": "0",
            "HSA_DISABLE_IMAGE": "1",
            # The cache of comgr 7.0.2 gives one compressed bundle the code of another.
            "AMD_COMGR_CACHE": "0",
            "TMPDIR": str(self.root),
        } | (variables or {})

    def run(self, program, *arguments, stdin=""):
        """Runs a program of our own, never one from a package, and gives the finished process."""
        return subprocess.run(
            [*self.runtime.command(program), *map(str, arguments)],
            input=stdin,
            env=self.environment,
            capture_output=True,
            text=True,
            errors="replace",
            preexec_fn=_limit_resources,
            timeout=SECONDS_FOR_A_PROGRAM,
            check=False,
        )

    def load(self, loads, launches=()):
        """One answer for each load. `launches` are pairs of a block size and a size of dynamic LDS.

        They share a process, since starting HIP costs far more than a load. A crash is an answer too, and
        the rest then go to a new process.
        """
        program, sizes = self.runtime.program("load"), [size for launch in launches for size in launch]
        lines = [
            "\t".join([load.way, str(Path(load.path).resolve()), *load.kernels]) + "\n" for load in loads
        ]
        answers = []
        while len(answers) < len(lines):
            process = self.run(program, *sizes, stdin="".join(lines[len(answers) :]))
            _, *transcripts = process.stderr.split("\n@request\n")
            if not transcripts:
                raise RuntimeError(f"HIP does not start ({_ending(process)}): {process.stderr}")
            answers += [_read_answer(transcript, _ending(process)) for transcript in transcripts]
        return answers

    def devices(self):
        """The GPUs that HIP offers a program, in its order."""
        process = self.run(self.runtime.program("devices"))
        process.check_returncode()
        rows = [line.split() for line in process.stdout.splitlines()]
        return [Device(node=int(address.split(":")[1], 16), target=target) for address, target in rows]

    def launch(self, bundle, kernel, device=0, after_start=False):
        """Registers a bundle and launches a kernel as a compiled program does. Gives the error, or None."""
        when = "after" if after_start else "before"
        process = self.run(self.runtime.program("launch"), bundle, kernel, device, when)
        status = _ending(process) if process.returncode else process.stdout.split()[-1]
        return None if status == SUCCESS else status

    def loaded_copy(self, code_object):
        """A bare code object as ROCr lays it out and relocates it, without HIP. None if ROCr refuses it."""
        copy = self.root / "copy"
        process = self.run(self.runtime.program("rocr"), code_object, copy)
        return None if process.returncode else LoadedCopy(base=int(process.stdout), data=copy.read_bytes())

    def gemm(self, way, library, size=1024, index=None):
        """One multiplication by rocBLAS or hipBLASLt. c/gemm.c describes the ways."""
        optional = [] if index is None else [index]
        process = self.run(self.runtime.program("gemm"), way, library, size, *optional)

        def printed(key):
            prefix = f"@{key} "
            return [
                line.removeprefix(prefix) for line in process.stdout.splitlines() if line.startswith(prefix)
            ]

        if not printed("step"):
            raise RuntimeError(f"{library} does not open ({_ending(process)}): {process.stderr}")
        return Gemm(
            failed_step=printed("step")[-1] if process.returncode else None,
            loaded=printed("loaded"),
            refused=printed("refused"),
            kernels=printed("kernel"),
            index=next(map(int, printed("index")), None),
            log=process.stderr,
        )


def _limit_resources():
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    # RLIMIT_AS would not do: ROCr reserves far more than it uses.
    resource.setrlimit(resource.RLIMIT_DATA, (4 << 30, 4 << 30))


def _ending(process):
    status = process.returncode
    return signal.Signals(-status).name if status < 0 else f"exit status {status}"


def _read_answer(transcript, ending):
    """Reads what c/load.c printed for one request. If that is cut short, the ending is the error."""
    answer, statuses, symbol = Answer(), [], None
    for line in filter(None, transcript.splitlines()):
        match line.split(" "):
            case ["@load", *words]:
                statuses.append(" ".join(words))
            case ["@symbol", status, *words]:
                statuses.append(status)
                symbol = answer.symbols[" ".join(words)] = Symbol(status)
            case ["@figure", name, value]:
                symbol.figures[name] = int(value)
            case ["@blocks", threads, lds, blocks]:
                symbol.blocks[int(threads), int(lds)] = int(blocks)
            case ["@done"]:
                break
            case _:
                answer.log += f"{line}\n"
    else:
        statuses.append(ending)
    answer.error = next((status for status in statuses if status != SUCCESS), None)
    return answer
