"""A bug of ours must not pass as bad input."""

import subprocess
import sys

import pytest

import softgpu
from tests.hostile import floods
from tests.support import FIXTURES, run

# A function of ours that runs inside some error handling, and a fixture that reaches it.
SITES = {
    "softgpu.formats.elf.ElfObject.ElfSymbol._read": "v6_gfx1201.hsaco",
    "softgpu.formats.containers.bundle.OffloadBundle.BundleHeader._read": "plain.hipfb",
    "softgpu.formats.code_object.plain._decode": "v6_gfx1201.hsaco",
    "softgpu.formats.messagepack.Decoder._map": "demo_gfx1201.kpack",
    "softgpu.formats.code_object.kernels._descriptor_at": "gnu.a",
    "softgpu.formats.containers.pe_coff._layout": "win.dll",
    "softgpu.formats.containers.offload_binary._strings": "omp.o",
    "softgpu.formats.containers.codecs._Decoder.__new__": "ccob1_zstd.hipfb",
    "softgpu.formats.containers.zip._overlapping": "demo.whl",
    "softgpu.formats.containers.scan._Scanner.until": "libfat_no_sections.so",
    "softgpu.core.limits.Budget.load_directory": "demo.whl",
}


@pytest.mark.parametrize("bug", [KeyError, IndexError, TypeError, AttributeError, AssertionError])
@pytest.mark.parametrize("site", SITES)
def test_an_unexpected_exception_is_not_caught(monkeypatch, site, bug):
    def fail(*_):
        raise bug("injected")

    monkeypatch.setattr(site, fail)
    with pytest.raises(bug, match="injected"):
        run(SITES[site], "--target", "any", "--scan")
    with pytest.raises(bug, match="injected"):
        list(softgpu.read(FIXTURES[SITES[site]], scan=True, on_error=print))


LATE_BUG = """import softgpu.cli, softgpu.reading.results

def read_image(found, *rest, real=softgpu.reading.results.read_image):
    return real(found, *rest) if found.location.offset < 300_000 else {}["injected"]

softgpu.reading.results.read_image = read_image
if __name__ == "__main__":
    softgpu.cli.main()
"""


@pytest.mark.slow
def test_a_bug_in_a_worker_is_not_taken_for_its_death(save):
    line = [sys.executable, save(LATE_BUG.encode()), save(floods.tiny_objects(400_000)), "--jobs=2"]
    result = subprocess.run(line, capture_output=True, text=True, timeout=120)
    assert result.returncode not in (0, 3)
    assert result.stderr.endswith("KeyError: 'injected'\n")
    assert '"complete"' not in result.stdout
