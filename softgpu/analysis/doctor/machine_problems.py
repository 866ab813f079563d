"""What a machine, or a log from one, shows to be wrong, whatever code the software has."""

from collections.abc import Iterator, Sequence

from softgpu.analysis.doctor.gpus import Evidence
from softgpu.analysis.doctor.problems import Advice, DoctorProblem, Shell
from softgpu.analysis.doctor.process import Process
from softgpu.analysis.doctor.releases import runtime_in
from softgpu.core.errors import Location, cut
from softgpu.core.words import listed
from softgpu.model.machine import Machine
from softgpu.model.rocm import HSA_RUNTIME, Release

# From glibc's NEWS for 2.41: dlopen no longer makes the stack executable.
_REFUSES_EXECUTABLE_STACK = (2, 41)
# From TheRock's RELEASES.md: ROCr looks for WSL's driver by itself, as it does before that with the variable.
_FINDS_WSL_BY_ITSELF = Release(7, 13)
_WSL_DRIVER = "libdxcore.so"


def machine_problems(evidence: Evidence, process: Process, shell: Shell) -> Iterator[DoctorProblem]:
    if evidence.machine:
        yield from _device_files(evidence.machine)
        yield from _all_hidden(evidence.machine, shell)
    elif evidence.log and evidence.log.is_device_denied:
        yield _denied(["/dev/kfd"])
    yield from _wsl_runtime(evidence, process, shell)
    yield from _executable_stacks(evidence, process, shell)
    if evidence.log and evidence.log.has_memory_fault:
        yield _MEMORY_FAULT


_MEMORY_FAULT = DoctorProblem(
    code="memory-fault",
    message="The log has a memory access fault: a kernel did load and run, and then used a bad address.",
    fails=False,
    advice=(
        Advice(
            "Run the program in rocgdb, which stops at the faulting instruction. Its offset in the code "
            "object gives the kernel and the source line, as docs/guides/tune-a-kernel.md shows",
            "softgpu-ksy symbols FILE --address OFFSET",
        ),
    ),
)


def _denied(files: Sequence[str]) -> DoctorProblem:
    text = "Join the groups that may use the GPU, then log out and in again"
    return DoctorProblem(
        code="device-permission",
        message=f"You may not open {listed(files)}, so ROCm finds no GPU.",
        fails=True,
        files=tuple(map(Location, files)),
        advice=(Advice(text, "sudo usermod -aG render,video $USER"),),
    )


def _device_files(machine: Machine) -> Iterator[DoctorProblem]:
    if machine.denied_files:
        yield _denied(machine.denied_files)
    if machine.absent_files:
        yield DoctorProblem(
            code="device-absent",
            message=f"There is no {listed(machine.absent_files)}, so ROCm cannot reach the GPU.",
            fails=True,
            files=tuple(map(Location, machine.absent_files)),
            advice=(Advice("If this is a container, start it with", "--device=/dev/kfd --device=/dev/dri"),),
        )


def _all_hidden(machine: Machine, shell: Shell) -> Iterator[DoctorProblem]:
    settings = dict.fromkeys(gpu.hidden_by for gpu in machine.hidden_gpus if gpu.hidden_by)
    for setting in () if machine.gpus else settings:
        yield DoctorProblem(
            code="gpu-hidden",
            message=f"{cut(str(setting), 80)} is set, and leaves no GPU for a program to see.",
            fails=True,
            advice=(shell.unsetting(setting.name),),
        )


def _wsl_runtime(evidence: Evidence, process: Process, shell: Shell) -> Iterator[DoctorProblem]:
    """A package's own ROCr talks to Linux's driver, which WSL does not have."""
    software, hosts = process.software, process.hosts
    copies = process.copies_of(HSA_RUNTIME)
    for_wsl = next((copy for copy in copies if _WSL_DRIVER in hosts[copy].needed and not copy.path), None)
    is_wsl = any(known and known.is_wsl for known in (evidence.machine, evidence.log))
    if not (is_wsl or for_wsl) or evidence.variables.get("HSA_ENABLE_DXG_DETECTION") == "1":
        return
    for copy in copies:
        package, runtime = software.package_of(copy), runtime_in(copy, software)
        if copy not in process.loaded or package is None or _WSL_DRIVER in hosts[copy].needed:
            continue
        if runtime and runtime.release >= _FINDS_WSL_BY_ITSELF:
            continue
        own = shell.quoted(copy.file)
        command = f"mv {own} {own}.unused"
        if for_wsl and (real_path := process.context.disk.real_path(for_wsl.file)):
            command = f"ln -sfb {shell.quoted(real_path)} {own}"
        yield DoctorProblem(
            code="wsl-runtime",
            message=f"{package} brings its own ROCm runtime, which finds no GPU under WSL.",
            fails=is_wsl,
            files=(copy,),
            advice=(
                Advice(
                    f"Make {package.name} use the runtime of ROCm for WSL", None if copy.path else command
                ),
            ),
        )


def _executable_stacks(evidence: Evidence, process: Process, shell: Shell) -> Iterator[DoctorProblem]:
    """A library that a program needs at its start is not refused."""
    glibc = evidence.machine.glibc if evidence.machine else None
    is_allowed = "glibc.rtld.execstack=2" in evidence.variables.get("GLIBC_TUNABLES", "")
    if is_allowed or (glibc and glibc < _REFUSES_EXECUTABLE_STACK):
        return
    hosts = process.hosts
    opened = (
        file for root, load in process.loads.items() if not hosts[root].is_program for file in load.files
    )
    wanting = dict.fromkeys(file for file in opened if hosts[file].wants_executable_stack)
    files = [file for file in wanting if process.library_name(file) or process.links_rocm(file)]
    if not files:
        return
    on_disk = " ".join(shell.quoted(file.file) for file in files if not file.path)
    names = listed([process.software.parts_of(file)[-1] for file in files])
    yield DoctorProblem(
        code="executable-stack",
        message=f"glibc 2.41 and later refuse to open a library that asks for an executable stack: {names}.",
        fails=glibc is not None,
        files=tuple(files),
        advice=(
            Advice(
                "Install a later build, or clear the flag for that stack with patchelf 0.18 or later",
                f"patchelf --clear-execstack {on_disk}" if on_disk else None,
            ),
        ),
    )
