"""Finds a runtime that setup.py has unpacked, and compiles the programs in c/ against it."""

import hashlib
import os
import shutil
import subprocess
from dataclasses import dataclass
from pathlib import Path

from tests.oracle import require

SOURCES = Path(__file__).parent / "c"
CACHE = Path(__file__).parents[2] / ".cache"
# Checkouts can share the downloads through this variable, or through a link.
RUNTIMES = Path(os.environ.get("SOFTGPU_RUNTIMES", CACHE / "runtimes")).resolve()
# "pinned" or "newest": the runtime that the tests ask.
CHOSEN = os.environ.get("SOFTGPU_RUNTIME", "pinned")


@dataclass(frozen=True)
class Runtime:
    name: str

    @property
    def libraries(self):
        return RUNTIMES / self.name / "lib"

    @property
    def hip(self):
        """The file whose name holds the whole version, such as libamdhip64.so.6.3.42134."""
        return next(self.libraries.glob("libamdhip64.so.*.*.*"), None)

    @property
    def release(self):
        """HIP's major and minor version, which are ROCm's."""
        major, minor = self.hip.name.split(".")[2:4]
        return int(major), int(minor)

    def command(self, program):
        """A runtime from another Debian suite brings its own glibc, and must start through that ld.so."""
        loader = self.libraries / "ld-linux-x86-64.so.2"
        return [loader, program] if loader.exists() else [program]

    def mock(self):
        return self._compiled("mock_gpu", ["-shared", "-fPIC", f"-I{SOURCES}"])

    def program(self, name):
        rocr = self.libraries / "libhsa-runtime64.so.1"
        # The programs stand in for some of HIP's functions, so they export their own.
        options = ["-rdynamic", "-Wl,--no-as-needed,--allow-shlib-undefined", self.hip, rocr]
        return self._compiled(name, options)

    def _compiled(self, name, options):
        """Compiles c/NAME.c, unless that was done since the sources last changed."""
        sources = b"".join(path.read_bytes() for path in sorted(SOURCES.rglob("*.[ch]")))
        digest = hashlib.sha256(sources + bytes(self.hip)).hexdigest()[:16]
        output = CACHE / "runtime-programs" / digest / name
        if not output.exists():
            output.parent.mkdir(parents=True, exist_ok=True)
            compiler = require(shutil.which("gcc"), "gcc")
            partial = output.with_suffix(f".{os.getpid()}")
            source = SOURCES / f"{name}.c"
            subprocess.run([compiler, "-O1", "-Wall", source, "-o", partial, *options], check=True)
            partial.rename(output)
        return output


def chosen_runtime():
    """Skips the test if the runtime is not set up, except in CI."""
    runtime = Runtime(CHOSEN)
    require(runtime.hip, f"the {CHOSEN} HIP runtime in {RUNTIMES}: run `make runtime`")
    return runtime
