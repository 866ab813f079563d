"""An imitation of a machine, for --root, with an active venv. No variable of the real one is left."""

import os
from unittest import mock

import pytest

from tests.support import run

NODES = "sys/class/kfd/kfd/topology/nodes"


class Pc:
    def __init__(self, root):
        self.root, self.rocm, self.venv = root, root / "opt/rocm", root / "venv"
        self.site = self.venv / "lib/python3.12/site-packages"
        self.site.mkdir(parents=True)
        self.write({"pyvenv.cfg": "version = 3.12.3\n"}, self.venv)

    def write(self, files, folder=None):
        for name, data in files.items():
            path = (folder or self.root) / name
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(data.encode() if isinstance(data, str) else data)

    def install(self, name, version, files, site=None, metadata=""):
        files = {f"{name}/{path}": data for path, data in files.items()}
        folder = f"{name.replace('-', '_')}-{version}.dist-info"
        files[f"{folder}/METADATA"] = f"Name: {name}\nVersion: {version}\n{metadata}"
        self.write(files | {f"{folder}/RECORD": "".join(f"{path},,\n" for path in files)}, site or self.site)

    def install_rocm(self, version, files):
        self.write(files | {".info/version": f"{version}\n"}, self.rocm)
        self.write(
            {
                "etc/ld.so.conf": "include ld.so.conf.d/*.conf\n",
                "etc/ld.so.conf.d/rocm.conf": "/opt/rocm/lib\n",
            }
        )

    def plug_in(self, *versions):
        self.write({"dev/kfd": "", f"{NODES}/0/properties": "cpu_cores_count 8\nsimd_count 0\n"})
        for node, version in enumerate(versions, 1):
            text = f"simd_count 4\ngfx_target_version {version}\ndrm_render_minor {127 + node}\n"
            self.write({f"{NODES}/{node}/properties": text, f"dev/dri/renderD{127 + node}": ""})

    def run(self, *words):
        return run("doctor", *words, "--root", self.root)

    def diagnose(self, *words):
        """The status, and the first GPU's records as one, with the problems."""
        result = self.run(*words, "--format", "json")
        document = result.json
        return result.status, document["gpus"][0] | document["results"][0] | {
            "problems": document["problems"]
        }

    def problems(self, *words):
        """The status, and whether each kind of problem fails."""
        status, gpu = self.diagnose(*words)
        return status, {problem["code"]: problem["fails"] for problem in gpu["problems"]}

    def last_line(self, *words):
        return self.run(*words).out.splitlines()[-1].strip()


@pytest.fixture
def pc(tmp_path):
    variables = {"PATH": str(tmp_path / "usr/local/bin"), "VIRTUAL_ENV": str(tmp_path / "venv")}
    with mock.patch.dict(os.environ, variables, clear=True):
        yield Pc(tmp_path)
