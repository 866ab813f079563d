"""A kernel is found by its name as each demangler spells it, and no other kernel is."""

import shutil
import subprocess

import pytest

import softgpu
from softgpu.analysis.kernels.names import matches
from tests import oracle
from tests.corpus.files import corpus_path

SOURCE = """
#define KERNEL __attribute__((global))
struct dim3 { unsigned x, y, z; };
extern "C" int hipLaunchKernel(const void *, dim3, dim3, void **, unsigned long, void *);
template <class T> struct Sum {};
template <bool, class T> struct enable_if { using type = T; };
enum Mode { fast, exact };
typedef float pair __attribute__((ext_vector_type(2)));
template <class... T> KERNEL void each(T...) {}
template <Mode M> KERNEL void with_mode() {}
template <int N> KERNEL typename enable_if<(N > 0) && N != 3, void>::type guarded(float *) {}
namespace { template <class T> KERNEL void unseen(T) {} }
KERNEL void overloaded(int) {}
KERNEL void overloaded(pair) {}
template <class T> long outer(T) {
  auto first = [](auto) {};
  auto second = [](auto) {};
  return (long)each<decltype(first)> + (long)each<decltype(second)>;
}
void *kept[] = {
  (void *)each<Sum<Sum<float>>>, (void *)each<Sum<Sum<int>>>, (void *)each<decltype(nullptr)>,
  (void *)each<void (*)(int)>, (void *)each<int (*)(int)>, (void *)with_mode<fast>, (void *)with_mode<exact>,
  (void *)guarded<1>, (void *)guarded<2>, (void *)unseen<unsigned>, (void *)outer<int>, (void *)outer<char>,
};
"""


@pytest.fixture(scope="module")
def rows():
    options = "-x hip -nogpulib -nogpuinc --offload-arch=gfx942 --offload-device-only -c - -o -"
    return softgpu.kernels(oracle.run("clang", *options.split(), input=SOURCE.encode(), text=False)).kernels


@pytest.mark.slow
@pytest.mark.parametrize("suffix", ["", ".kd"])
@pytest.mark.parametrize("demangler", ["c++filt", "llvm-cxxfilt-22"])
def test_each_demanglers_spelling_finds_its_kernel_alone(rows, demangler, suffix):
    program = oracle.require(shutil.which(demangler), demangler)
    symbols = [row.name + suffix for row in rows]
    spelt = subprocess.run(
        [program, *symbols], capture_output=True, text=True, check=True
    ).stdout.splitlines()
    assert len(rows) == 16
    for row, pattern in zip(rows, spelt, strict=True):
        found = [other.name for other in rows if matches([pattern], other.demangled, other.name)]
        assert found == [row.name], pattern


@pytest.mark.slow
def test_gnus_spelling_finds_each_kernel_of_a_real_package():
    rows = softgpu.kernels(corpus_path("cupy"), target="gfx942").kernels
    program = oracle.require(shutil.which("c++filt"), "c++filt")
    symbols = "".join(f"{row.symbol}\n" for row in rows)
    spelt = subprocess.run([program], input=symbols, capture_output=True, text=True, check=True).stdout
    pairs = zip(rows, spelt.splitlines(), strict=True)
    assert [pattern for row, pattern in pairs if not matches([pattern], row.demangled, row.name)] == []
    assert len(rows) > 2000


@pytest.mark.parametrize(
    ("pattern", "name", "expected"),
    [
        ("hold<40,256>", "void hold<40, 256>(float volatile*)", True),
        ("voidhold<40,256>(floatvolatile*)", "void hold<40, 256>(float volatile*)", True),
        ("hold<40,*>", "void hold<40, 256>(float volatile*)", True),
        ("hold<4,*>", "void hold<40, 256>(float volatile*)", False),
        ("Sum<float> >", "void reduce<Sum<float>>(float*)", True),
        ("scale.kd", "scale", True),
        ("scale.kd", "scale2", False),
        (".kd", "scale", False),
        ("f(int) [clone .intern] [clone .ab12] [clone .kd]", "f(int) (.intern.ab12)", True),
        ("dot", "void other<int>()", False),
        ("void f<int>(int)", "void gf<int>(int)", False),
        ("CIJK_*_mt64", "Cijk_Ailk_MT64", True),
    ],
)
def test_what_a_pattern_matches(pattern, name, expected):
    assert matches([pattern], name) == expected
