"""`make corpus`: downloads each package with its own client, checks its hash and unpacks it."""

import hashlib
import shutil
import subprocess
import sys
import zipfile

from tests.corpus.files import CACHE, PACKAGES


def download(package):
    if package.platform:
        selection = ["--only-binary=:all:", "--python-version=3.12", f"--platform={package.platform}"]
        command = [
            sys.executable,
            "-m",
            "pip",
            "download",
            "--quiet",
            "--no-deps",
            *selection,
            package.requirement,
        ]
    else:
        command = ["apt-get", "download", package.requirement.replace("=", ":amd64=")]
    if not shutil.which(command[0]) or subprocess.run(command, cwd=CACHE, check=False).returncode:
        hint = "" if package.platform else " It is in Debian 12; run `apt-get update` first."
        sys.exit(
            f"Could not download {package.requirement}.{hint} You can also put {package.archive} in {CACHE}."
        )


def fetch(name, package):
    archive, folder, partial = CACHE / package.archive, CACHE / name, CACHE / f"{name}.partial"
    if not archive.exists():
        download(package)
    with archive.open("rb") as file:
        if (digest := hashlib.file_digest(file, "sha256").hexdigest()) != package.sha256:
            sys.exit(f"{archive} has SHA-256 {digest}, expected {package.sha256}. Delete it and try again.")
    if folder.exists():
        return
    shutil.rmtree(partial, ignore_errors=True)
    if package.platform:
        with zipfile.ZipFile(archive) as wheel:
            wheel.extractall(partial)
    else:
        subprocess.run(["dpkg-deb", "--extract", archive, partial], check=True)
    partial.rename(folder)


if __name__ == "__main__":
    CACHE.mkdir(parents=True, exist_ok=True)
    for name, package in PACKAGES.items():
        fetch(name, package)
    print(f"The corpus is in {CACHE}")
