"""`python -m tests.runtime.setup pinned|newest` downloads and unpacks a HIP runtime. It installs nothing."""

import platform
import re
import shutil
import subprocess
import sys
from urllib.parse import unquote

from tests.runtime.hip import MockMachine
from tests.runtime.installed import RUNTIMES, Runtime

PINNED = [
    "hip-runtime-amd=6.3.3=hecca717_2",
    "rocr-runtime=6.3.3=h8077cac_2",
    "rocm-comgr=6.3.3=h4e8538b_0",
    "libllvm19=19.1.7",
]
NO_MICROMAMBA = """\
The pinned runtime comes from conda-forge, through micromamba, which is not on PATH.
It is a single program: see https://mamba.readthedocs.io/en/latest/installation/micromamba-installation.html,
or run `conda install -c conda-forge micromamba`."""

SUITES = ["sid", "experimental"]
KEYRING = "/usr/share/keyrings/debian-archive-keyring.gpg"
# Debian ends each of these names in the library's major version.
DEBIAN_LIBRARIES = ["libamdhip64-", "librocblas", "libhipblaslt"]


def output_of(*command, **options):
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True, **options).stdout


def set_up_pinned(runtime):
    if runtime.hip:
        return
    if not shutil.which("micromamba"):
        sys.exit(NO_MICROMAMBA)
    options = ["--yes", "--quiet", "--override-channels", "--channel=conda-forge"]
    output_of("micromamba", "create", *options, f"--prefix={RUNTIMES / runtime.name}", *PINNED)


def private_apt(folder):
    """Options that give apt other suites and an empty system, and keep it away from this machine's state."""
    for name in ("empty", "lists/partial", "cache/archives/partial"):
        (folder / name).mkdir(parents=True, exist_ok=True)
    (folder / "status").touch()
    mirrors = output_of("apt-get", "indextargets", "--format=$(REPO_URI)", "Origin: Debian", "Label: Debian")
    if not mirrors:
        sys.exit("apt knows no Debian mirror. Run `apt-get update` on a Debian system first.")
    sources = [f"deb [signed-by={KEYRING}] {mirrors.split()[0]} {suite} main\n" for suite in SUITES]
    (folder / "sources.list").write_text("".join(sources))
    settings = {
        "Dir::Etc::SourceList": folder / "sources.list",
        "Dir::Etc::SourceParts": folder / "empty",
        "Dir::State::Lists": folder / "lists",
        "Dir::State::status": folder / "status",
        "Dir::State::extended_states": folder / "extended_states",
        "Dir::Cache": folder / "cache",
        "Dir::Cache::pkgcache": folder / "cache/pkgcache.bin",
        "APT::Sandbox::User": "root",
        "Acquire::Languages": "none",
        "Debug::NoLocking": "true",
    }
    return [f"--option={name}={value}" for name, value in settings.items()]


def newest_package(apt, stem):
    names = output_of("apt-cache", *apt, "pkgnames", stem).split()
    majors = [int(name.removeprefix(stem)) for name in names if re.fullmatch(rf"{stem}\d+", name)]
    return f"{stem}{max(majors)}"


def needed_archives(apt):
    """The file names of the newest libraries and of every library that they need, glibc too."""
    wanted = [newest_package(apt, stem) for stem in DEBIAN_LIBRARIES]
    options = ["-qq", "--print-uris", "--no-install-recommends", f"--target-release={SUITES[-1]}"]
    rows = output_of("apt-get", *apt, *options, "install", *wanted).splitlines()
    archives = [row.split()[1] for row in rows]
    return sorted(archive for archive in archives if archive.startswith(("lib", "zlib")))


def set_up_newest(runtime):
    folder, downloads = RUNTIMES / runtime.name, RUNTIMES / "debs"
    apt = private_apt(RUNTIMES / "apt")
    output_of("apt-get", *apt, "update")
    archives = needed_archives(apt)
    listing = folder / "packages"
    if listing.exists() and listing.read_text().split() == archives:
        return
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir()
    downloads.mkdir(exist_ok=True)
    for archive in archives:
        if not (downloads / archive).exists():
            name, version, _ = unquote(archive).split("_")
            output_of("apt-get", *apt, "download", f"{name}={version}", cwd=downloads)
        output_of("dpkg-deb", "--extract", downloads / archive, folder / "root")
    runtime.libraries.symlink_to("root/usr/lib/x86_64-linux-gnu")
    listing.write_text("".join(f"{archive}\n" for archive in archives))


def main(name):
    if (platform.system(), platform.machine()) != ("Linux", "x86_64"):
        sys.exit("AMD's runtime is packaged only for Linux on x86-64.")
    runtime = Runtime(name)
    RUNTIMES.mkdir(parents=True, exist_ok=True)
    {"pinned": set_up_pinned, "newest": set_up_newest}[name](runtime)
    if not MockMachine("gfx1030", runtime=runtime).devices():
        sys.exit(f"{runtime.hip} does not find the mock GPU.")
    print(f"{runtime.hip} runs on the mock GPU.")


if __name__ == "__main__":
    if sys.argv[1:] not in (["pinned"], ["newest"]):
        sys.exit(__doc__)
    main(sys.argv[1])
