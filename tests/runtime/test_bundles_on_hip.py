"""Entry IDs, the choice among entries, and the forms of a bundle."""

import zlib

import pytest

from tests import build
from tests.build import HIP, bundle, ccob
from tests.runtime.compare import Sample, assert_agreement
from tests.runtime.hip import MockMachine
from tests.runtime.installed import CHOSEN
from tests.runtime.toolchain import GPU, code_object

pytestmark = pytest.mark.slow

KINDS = ["hip", "hipv4", "hcc", "openmp", "sycl", "cuda", "host", "HIP", "hipv5"]
TRIPLES_AND_TARGETS = [
    "amdgcn-amd-amdhsa-unknown-gfx1030",
    "amdgcn-amd-amdhsa-gnu-gfx1030",
    "amdgcn-amd-amdhsa-gfx1030",
    "amdgcn-amd-amdhsa---gfx1030",
    "amdgcn-unknown-amdhsa--gfx1030",
    "amdgcn--amdhsa--gfx1030",
    "amdgcn-amd-amdpal--gfx1030",
    "amdgcn-amd---gfx1030",
    "amdgpu10.30-amd-amdhsa--gfx1030",
    "amdgcn2-amd-amdhsa--gfx1030",
    "AMDGCN-amd-amdhsa--gfx1030",
    "amdgcn-amd-amdhsa--",
    "amdgcn-amd-amdhsa--GFX1030",
    "amdgcn-amd-amdhsa--gfx1031",
    "amdgcn-amd-amdhsa--gfx1030:xnack-",
]
HOST_IDS = ["host-x86_64-unknown-linux-gnu-", "host-x86_64-unknown-linux-gnu", "host-x86_64-unknown-linux"]
FEATURES = ["", ":xnack-", ":xnack+", ":sramecc+", ":sramecc-", ":sramecc+:xnack-"]
GENERIC_VERSION_OFFSET = 51  # The top byte of e_flags.
# For each family, members that the runtimes treat differently. HIP 6.3 does not start on gfx1153.
FAMILIES = {
    "gfx9-generic": ["gfx900:xnack-", "gfx906:sramecc+:xnack-", "gfx90a:sramecc+:xnack-"],
    "gfx9-4-generic": ["gfx942:sramecc+:xnack-"],
    "gfx10-1-generic": ["gfx1010:xnack-"],
    "gfx10-3-generic": ["gfx1030", "gfx1036", "gfx1100"],
    "gfx11-generic": ["gfx1100", "gfx1151", *(["gfx1153"] if CHOSEN == "newest" else [])],
    "gfx12-generic": ["gfx1201"],
}


@pytest.fixture(scope="module")
def built_for(tmp_path_factory):
    folder = tmp_path_factory.mktemp("objects")

    def build_once(target):
        path = folder / target
        if not path.exists():
            code_object("plain.hip", path, f"--no-offload-arch=all --offload-arch={target}")
        return path.read_bytes()

    return build_once


def both_forms(save, name, entries, gpu=GPU):
    plain = bundle(*entries)
    return [
        Sample(name=f"plain {name}", path=save(plain), gpu=gpu, kernels=("k",)),
        Sample(name=f"compressed {name}", path=save(ccob(plain, version=2)), gpu=gpu, kernels=("k",)),
    ]


def test_entry_ids(save, built_for):
    code, samples = built_for(GPU), []
    ids = [f"{kind}-amdgcn-amd-amdhsa--{GPU}" for kind in KINDS] + [
        f"hipv4-{id}" for id in TRIPLES_AND_TARGETS
    ]
    for entry_id in ids:
        samples += both_forms(save, entry_id, [(entry_id, code)])
    for entry_id in HOST_IDS:
        samples += both_forms(save, entry_id, [(entry_id, b""), (HIP + GPU, code)])
    assert_agreement("ids", samples)


def test_the_choice_among_entries(save, built_for):
    good, bad = built_for(GPU), build.code_object(build.kernel(max_flat_workgroup_size=0), flags=0x36)
    own, other_kind, padding = HIP + GPU, f"hip-amdgcn-amd-amdhsa--{GPU}", f"{HOST_IDS[0]}{'x' * 4096}"
    cases = {
        "good, bad": [(own, good), (own, bad)],
        "bad, good": [(own, bad), (own, good)],
        "good, empty": [(own, good), (own, b"")],
        "empty, good": [(own, b""), (own, good)],
        "good of another kind, bad": [(other_kind, good), (own, bad)],
        "bad, good of another kind": [(own, bad), (other_kind, good)],
        "bad, generic": [(own, bad), (HIP + "gfx10-3-generic", built_for("gfx10-3-generic"))],
        "code for another GPU": [(own, built_for("gfx1100"))],
        "no code": [(own, b"text" * 64)],
        "nested": [(own, bundle((own, good)))],
        "long table": [(own, good), (padding, b"")],
    }
    samples = [sample for name, entries in cases.items() for sample in both_forms(save, name, entries)]
    assert_agreement("choice", samples)


def test_compressed_forms(save, built_for):
    plain = bundle((HIP + GPU, built_for(GPU)))
    forms = {"wrong hash": ccob(plain, version=2, digest=bytes(8))}
    for version in (1, 2, 3):
        forms[f"version {version}, zstd"] = ccob(plain, version=version)
        forms[f"version {version}, zlib"] = ccob(
            plain, version=version, method=0, stream=zlib.compress(plain)
        )
    samples = [Sample(name=name, path=save(data), gpu=GPU, kernels=("k",)) for name, data in forms.items()]
    assert_agreement("forms", samples)


def test_features(save, built_for):
    """The ID and the header each state the features, and need not agree."""
    samples = []
    for in_header in FEATURES:
        code = built_for(f"gfx90a{in_header}")
        for gpu in ("gfx90a:sramecc+:xnack-", "gfx90a:sramecc-:xnack+"):
            samples.append(Sample(name=f"bare {in_header}", path=save(code), gpu=gpu, kernels=("k",)))
            for in_id in dict.fromkeys([in_header, "", ":xnack-:sramecc+"]):
                entries = [(f"{HIP}gfx90a{in_id}", code)]
                samples += both_forms(save, f"ID {in_id}, header {in_header}", entries, gpu)
    assert_agreement("features", samples)


def test_generic_targets(save, built_for):
    samples = []
    for family, gpus in FAMILIES.items():
        code = built_for(family)
        for gpu in gpus:
            samples.append(Sample(name=f"bare {family} on {gpu}", path=save(code), gpu=gpu, kernels=("k",)))
            samples += both_forms(save, f"{family} on {gpu}", [(HIP + family, code)], gpu)
    unversioned = build.patched(built_for("gfx10-3-generic"), GENERIC_VERSION_OFFSET, "B", 0)
    samples.append(Sample(name="generic version 0", path=save(unversioned), gpu=GPU, kernels=("k",)))
    assert_agreement("generic", samples)


def test_a_gpu_without_code_can_break_the_next(save, built_for):
    """A verdict is for one GPU, and docs/loading.md warns of this."""
    path = save(bundle((HIP + GPU, built_for(GPU))))
    assert MockMachine("gfx1100").launch(path, "k") is not None
    assert MockMachine("gfx1100", GPU).launch(path, "k", device=1) is not None
    assert MockMachine("gfx1100", GPU, variables={"HIP_VISIBLE_DEVICES": "1"}).launch(path, "k") is None
