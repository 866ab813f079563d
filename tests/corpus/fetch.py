"""`make corpus`: downloads each package with its own client, checks its hash and unpacks it."""

import hashlib
import shutil
import subprocess
import sys
import zipfile

from tests.corpus import debian
from tests.corpus.files import CACHE, PACKAGES


def download_wheel(package):
    selection = [
        "--only-binary=:all:",
        f"--python-version={package.python}",
        f"--platform={package.platform}",
    ]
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
    subprocess.run(command, cwd=CACHE, check=True)


def download(package):
    try:
        if package.platform:
            download_wheel(package)
        else:
            debian.download(package.requirement, package.suite, CACHE)
    except (OSError, subprocess.CalledProcessError) as error:
        sys.exit(
            f"Could not download {package.requirement}: {error}\n"
            f"You can also put {package.archive} in {CACHE}."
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
