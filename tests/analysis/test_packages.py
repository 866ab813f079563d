import json

import pytest

from softgpu.analysis.check.packages import Packages
from softgpu.api.session import Session
from softgpu.model.found import ReadImage
from softgpu.model.package import Archive
from softgpu.model.tree_path import Tree
from softgpu.reading.request import HEADERS_ONLY, Request
from tests import build
from tests import build_packages as pack
from tests.support import ROOT

UNSEEN = ROOT / "tests/cases/unseen"
CODE = build.code_object(build.kernel())
REQUEST = Request(kernels_for=HEADERS_ONLY, wanted_files=(Packages.wanted_bytes,), facts=frozenset({Archive}))


def survey(source):
    """The packages around each image, and all that were seen."""
    session = Session([source], "any")
    packages, places = Packages(Tree(session.paths)), []
    for item in session.read(str, REQUEST):
        packages.add(item)
        places += [item.place.location] if isinstance(item, ReadImage) else []
    owners = [[package[:3] for package in packages.containing(place)] for place in places]
    return owners, {package[:3] for package in packages}


def distribution(name, *files):
    folder = f"{name.replace('-', '_')}-2.0.dist-info"
    return {
        f"{folder}/METADATA": f"\ufeffName: {name}\r\nVersion: 2.0+rocm\r\n".encode(),
        f"{folder}/RECORD": "".join(f'"{file}",sha256=x,1\r\n' for file in files).encode(),
    }


@pytest.mark.parametrize(
    ("name", "identity"),
    [
        ("packages/demo.deb", ("deb", "demo", "1.0")),
        ("packages/demo.rpm", ("rpm", "demo", "1.0-1")),
        ("packages/demo-1.0-0.conda", ("conda", "demo", "1.0")),
        ("packages/demo-1.0-0.tar.bz2", ("conda", "demo", "1.0")),
        ("docker.tar.gz", ("image", "demo", "1")),
        ("oci.tar", ("image", None, None)),
        ("tars/demo.tar.xz", ("tar", None, None)),
        ("hidden.whl", ("zip", None, None)),
    ],
)
def test_an_archive_is_one_package(name, identity):
    owners, seen = survey(UNSEEN / name)
    assert (owners[0], seen) == ([identity], {identity})


@pytest.mark.parametrize("name", ["singles/a.co.gz", "lto_mixed.a", "libblob.so"])
def test_a_library_is_no_package(name):
    assert survey(UNSEEN / name)[1] == set()


def test_a_wheel_owns_all_that_it_holds():
    wheel, identity = {"x/a.so": CODE, **distribution("my-gpu")}, ("wheel", "my-gpu", "2.0+rocm")
    assert survey(build.zip_file(wheel)) == ([[identity]], {identity})
    assert survey(build.zip_file(distribution("my-gpu"))) == ([], {identity})


@pytest.mark.parametrize("form", ["folder", "zip", "image"])
def test_installed_files_belong_to_the_record_that_lists_them(save, tmp_path, form):
    site = {"a/x, y.so": CODE, "stray.so": CODE, **distribution("a", "a/x, y.so"), **distribution("cpu")}
    files = {f"lib/{name}": data for name, data in (site | distribution("tool", "../bin/tool")).items()}
    files["bin/tool"] = CODE
    if form == "folder":
        for name, data in files.items():
            save(data, name)
    source = {"folder": tmp_path, "zip": build.zip_file(files), "image": pack.PACKERS["docker"](files)}[form]
    owners, seen = survey(source)
    names = sorted("".join(name for kind, name, _ in around if kind == "wheel") for around in owners)
    assert (names, {name for kind, name, _ in seen if kind == "wheel"}) == (
        ["", "a", "tool"],
        {"a", "cpu", "tool"},
    )


def test_a_conda_environment(save, tmp_path):
    record = {"name": "rocblas", "version": "6.3", "files": ["lib/a.so"]}
    save(json.dumps(record).encode(), "conda-meta/rocblas-6.3-0.json")
    save(CODE, "lib/a.so")
    assert survey(tmp_path)[0] == [[("conda", "rocblas", "6.3")]]


@pytest.mark.parametrize(
    "text", [b"", b'\xff\0"', b"[" * 100_000, b'{"name": 1}', b'{"name": "x", "files": [1]}'], ids=len
)
def test_faulty_metadata_costs_only_the_name(text):
    names = ("d/x-1.dist-info/RECORD", "d/x-1.dist-info/METADATA", "conda-meta/x.json", "control")
    owners, _ = survey(pack.tar({**dict.fromkeys(names, text), "a.so": CODE}))
    assert owners == [[("tar", None, None)]]
