"""Downloads a package from any Debian suite. apt gets its own state, so the machine's is untouched."""

import subprocess
import tempfile
from functools import cache
from pathlib import Path

_KEYRING = "/usr/share/keyrings/debian-archive-keyring.gpg"
# The hooks are cleared because those of Debian's container images empty the machine's own cache.
_CONFIGURATION = """
Dir::State "{folder}";
Dir::State::status "{folder}/status";
Dir::Cache "{folder}";
Dir::Etc::SourceList "{folder}/sources.list";
Dir::Etc::SourceParts "{folder}/no-parts";
APT::Architecture "amd64";
APT::Sandbox::User "root";
Acquire::Languages "none";
#clear APT::Architectures;
#clear APT::Update;
"""


def _mirror():
    """The one that this machine gets Debian 12 from."""
    query = ["--no-release-info", "--format", "$(REPO_URI)", "Release: bookworm", "Component: main"]
    mirrors = subprocess.check_output(["apt-get", "indextargets", *query], text=True).split()
    if not mirrors:
        raise FileNotFoundError("apt's sources name no mirror of Debian 12")
    return mirrors[0]


@cache
def _private_apt(suite):
    """The command, and its folder, which lasts as long as this process."""
    temporary = tempfile.TemporaryDirectory()
    folder = Path(temporary.name)
    for name in ("lists/partial", "archives/partial", "no-parts"):
        (folder / name).mkdir(parents=True)
    (folder / "status").touch()
    (folder / "sources.list").write_text(f"deb [signed-by={_KEYRING}] {_mirror()} {suite} main\n")
    (folder / "apt.conf").write_text(_CONFIGURATION.format(folder=folder))
    command = ["apt-get", "-qq", "--config-file", folder / "apt.conf"]
    subprocess.run([*command, "update"], check=True)
    return command, temporary


def download(requirement, suite, folder):
    command, _ = _private_apt(suite)
    subprocess.run([*command, "download", requirement], cwd=folder, check=True)
