"""`kernels --trace`. The columns are those of rocprofiler-sdk's generateCSV.cpp."""

import pytest

import softgpu
from tests.build import code_object, kernel
from tests.support import ROOT, run

CASES = ROOT / "tests/cases/kernels"
LIBRARY, TRACE = CASES / "libtune.so", CASES / "kernel_trace.csv"
TITLES = "Kernel_Name,Start_Timestamp,End_Timestamp,Workgroup_Size_X,Workgroup_Size_Y,Workgroup_Size_Z"
SLOWEST_FIRST = [
    ("void app::tile<8192, 256>(float*)", 3, 912_000 + 905_000 + 909_000, 256),
    ("void app::hold<70, 1024>(float volatile*)", 2, 310_000 + 306_000, 1024),
    ("app::thin(float*)", 1, 42_000, 64),
]


def timings(result):
    return [(row.demangled, row.calls, row.total_ns, row.block_size) for row in result.kernels]


def test_the_kernels_that_ran_come_slowest_first_and_the_others_are_named():
    result = run("kernels", LIBRARY, "--trace", TRACE, "--format", "json")
    assert [row["demangled"] for row in result.json["kernels"]] == [row[0] for row in SLOWEST_FIRST]
    missing = {"name": "__amd_rocclr_fillBufferAligned", "calls": 1, "total_ns": 4100}
    assert (result.status, result.json["unmatched_trace"]) == (0, [missing])
    assert missing["name"] in result.err


@pytest.mark.parametrize(
    "saved",
    [
        lambda text: text,
        lambda text: b"\xef\xbb\xbf" + text.replace(b"\n", b"\r\n") + b"\r\n",
        lambda text: text.replace(b"Kernel_Name", b"KERNEL_NAME").replace(b',"', b', "'),
    ],
    ids=["clean", "bom-crlf", "case-spaces"],
)
def test_a_trace_reads_alike_however_it_was_saved(save, saved):
    assert timings(softgpu.kernels(LIBRARY, trace=save(saved(TRACE.read_bytes())))) == SLOWEST_FIRST


def test_statistics_have_no_launch(save):
    text = '"Name","Calls","TotalDurationNs","AverageNs"\n"app::thin(float*)",4,1000,250.0\n'
    assert timings(softgpu.kernels(LIBRARY, trace=save(text.encode()))) == [
        ("app::thin(float*)", 4, 1000, None)
    ]


def test_a_filter_does_not_make_a_kernel_look_absent():
    result = softgpu.kernels(LIBRARY, trace=TRACE, scratch=True, name="app")
    assert (timings(result), len(result.unmatched_trace)) == (SLOWEST_FIRST[2:], 1)


def test_each_shape_of_launch_has_a_row_and_spellings_are_summed(save):
    path = save(code_object(kernel("_Z1kv")))
    trace = save(f"{TITLES}\nk(),0,5,8,8,1\n_Z1kv.kd,0,7,64,1,1\nk(),0,20,256,1,1\n".encode())
    assert timings(softgpu.kernels(path, trace=trace)) == [("k()", 1, 20, 256), ("k()", 2, 12, 64)]
    assert timings(softgpu.kernels(path, trace=trace, block_size=32)) == [("k()", 3, 32, 32)]


@pytest.mark.parametrize(
    ("column", "traced", "dynamic"),
    [("LDS_Block_Size", 1024, None), ("LDS_Block_Size", 4096, 3096), ("Group_Segment_Size", 1024, 24)],
)
def test_the_profilers_rounding_is_not_taken_for_dynamic_lds(save, column, traced, dynamic):
    path = save(code_object(kernel(group_segment_fixed_size=1000)))
    trace = save(f"{TITLES},{column}\nk,0,5,64,1,1,{traced}\n".encode())
    assert softgpu.kernels(path, trace=trace).kernels[0].dynamic_lds == dynamic


def test_a_trace_with_no_kernel_of_the_inputs_is_a_no(save):
    result = run("kernels", LIBRARY, "--trace", save(f"{TITLES}\nhold,0,5,64,1,1\n".encode()))
    assert (result.status, result.out, "--truncate-kernels" in result.err) == (1, "", True)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"", "records no kernel"),
        (b"a,b\n1,2\n", "line 1: expected the columns"),
        (b"SQLite format 3\0", "--output-format csv"),
        (TITLES.encode("utf-16"), "not UTF-8"),
        (f"{TITLES},Counter_Name\n".encode(), "counters"),
        (f"{TITLES}\nk,0,5,64,1,1\nk,0".encode(), "line 3: it has 2 cells, expected 6"),
        (f"{TITLES}\nk,0,1.2E+14,64,1,1".encode(), "line 2: end_timestamp is '1.2E+14'"),
        (f"{TITLES}\nk,9,5,64,1,1".encode(), "before its start"),
        (b"x" * (2 << 20), "more than 1048576 characters"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_trace_is_refused_with_its_cause(save, content, message):
    result = run("kernels", LIBRARY, "--trace", save(content))
    assert (result.status, message in result.err) == (2, True), result.err


def test_a_name_that_several_kernels_fit_is_remarked():
    folder = ROOT / "tests/cases/kernels"
    library, trace = folder / "libtune.so", folder / "kernel_trace.csv"
    assert "several kernels fit" not in run("kernels", library, "--trace", trace).err
    assert "several kernels fit 3 names" in run("kernels", library, library, "--trace", trace).err
