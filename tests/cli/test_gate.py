import glob
import json
import os
import pickle
import re
import shlex
import subprocess
from pathlib import Path

import pytest

import softgpu
from tests import build
from tests.build import code_object, kernel
from tests.support import COMMAND, FIXTURES, ROOT, fixture, run

CASES = ROOT / "tests/cases/gates"
LEAN, SPILL = "lean_gfx90a.hsaco", "spill_gfx90a.hsaco"
BLEND = "void demo::blend<48>(float volatile*, char, double)"
BASELINE = 'baseline = "ci/kernels.baseline"\n'
SAVED = Path("ci/kernels.baseline")


@pytest.fixture(autouse=True)
def repository(tmp_path, monkeypatch):
    (tmp_path / ".git").mkdir()
    monkeypatch.chdir(tmp_path)


def policy(text):
    Path("softgpu-ksy.toml").write_text(text)


def gate(*words):
    """The status, and each failure's rule, kind, value and limit."""
    result = run("gate", *words, "--format", "json")
    assert result.json["passed"] == (result.status == 0)
    keys = ("rule", "kind", "value", "limit")
    return result.status, [tuple(failure[key] for key in keys) for failure in result.json["failures"]]


def blocks(language):
    return re.findall(rf"```{language}\n(.*?)```", (ROOT / "docs/gate.md").read_text(), re.DOTALL)


def test_the_manuals_recipe_catches_a_spill_a_lost_gpu_and_growth(save):
    def command(text):
        words = shlex.split(text.partition(">>")[0].removeprefix("- run: "))[1:]
        return run(*(match for word in words for match in glob.glob(word) or [word]))

    def wheel(files):
        save(build.zip_file({f"foo/{name}": data for name, data in files.items()}), "dist/foo.whl")

    def library(**objects):
        return build.host(build.bundle(*((build.HIP + gpu, data) for gpu, data in objects.items())))

    (update, check, _), (step,) = blocks("sh"), blocks("yaml")
    policy(blocks("toml")[0].replace("400M", "14K"))
    for_gfx942 = (CASES / "old/small/matmul.hsaco").read_bytes()
    wheel({"lib.so": library(gfx90a=fixture(LEAN), gfx942=for_gfx942)})
    assert [command(text).status for text in (check, update, check, step)] == [1, 0, 0, 0]

    wheel({"lib.so": library(gfx90a=fixture(SPILL) + bytes(8000))})
    result = command(check)
    assert (result.status, command(step).status) == (1, 1)
    for expected in (
        "devices: gfx942: the verdict is missing",
        "To do: Build with --offload-arch=gfx942",
        "and the limit is 14,336 bytes",
        "or raise max-bytes",
        f"baseline (spills): gfx90a {BLEND}: vgpr_spill_count 0 -> 24, and the baseline allows at most 0",
        "in foo/lib.so",
        "--update",
    ):
        assert expected in result.out


@pytest.mark.slow
def test_the_manuals_recipe_for_cibuildwheel_checks_each_wheel_alone(save):
    def wheel(name, **objects):
        bundle = build.bundle(*((build.HIP + gpu, data) for gpu, data in objects.items()))
        save(build.zip_file({"foo/lib.so": build.host(bundle)}), f"wheelhouse/{name}.whl")

    def status():
        program = f'softgpu-ksy() {{ {shlex.join(COMMAND)} "$@"; }}\n'
        return subprocess.run(["bash", "-c", program + blocks("sh")[2]], capture_output=True).returncode

    Path("pyproject.toml").write_text(blocks("toml")[1])
    wheel("cp312", gfx90a=fixture(LEAN), gfx942=(CASES / "plain.hsaco").read_bytes())
    assert status() == 0
    wheel("cp311", gfx90a=fixture(LEAN))
    assert status() == 1


def test_the_manuals_full_policy_and_baseline_are_valid(save):
    policy(blocks("toml")[2])
    assert run("gate", LEAN).status == 1
    assert run("validate", save(blocks("text")[0].encode())).status == 0


@pytest.mark.parametrize(
    ("text", "hint"),
    [
        ('device = ["gfx90a"]', "unknown key 'device'; did you mean 'devices'?"),
        ("devices = []", "devices is [], expected at least one"),
        ('devices = [" "]', "devices is [' '], expected"),
        ("devices = [942]", "devices is [942], expected a string"),
        ('devices = ["gfx9999"]', "devices: "),
        ('devices = ["gfx90a"]\naccept = ["partial"]', "accept: 'partial' is unknown"),
        ('accept = ["native"]', "accept does nothing without devices"),
        ('fail-on = ["spills"]', "fail-on does nothing without baseline"),
        ('max-bytes = "lots"', "max-bytes is 'lots', expected a number of bytes"),
        ("max-bytes = true", "max-bytes is true"),
        ("max-bytes = -1", "max-bytes is -1"),
        ("max-bytes = 1\nmax_bytes = 2", "max-bytes is given twice"),
        ("max-vgprs = 1", "it belongs under [[kernels]]"),
        ('exclude = [""]', "exclude is ['']"),
        ('baseline = ""', "baseline is ''"),
        ('lint = "loud"', "lint is 'loud'"),
        ('lint-ignore = ["reserved-bit"]', "did you mean 'reserved-bits'?"),
        (BASELINE + "fail-on = []", "fail-on is []"),
        (BASELINE + 'fail-on = ["spill"]', "did you mean 'spills'?"),
        (BASELINE + "tolerance = 4", "tolerance is 4, expected a table"),
        (BASELINE + "tolerance = { vgpr = 4 }", "did you mean 'vgprs'?"),
        (BASELINE + "tolerance = { code = 0.1 }", 'a share such as "10%"'),
        ("[kernels]\nmax-vgprs = 1", "double brackets"),
        ("[[kernels]]\nmax-vgpr = 1", "rule 1: unknown key 'max-vgpr'; did you mean 'max-vgprs'?"),
        ('[[kernels]]\nmax-vgprs = "128"', "max-vgprs is '128', expected a whole number"),
        ('[[kernels]]\nname = ""', "name is ''"),
        ('[[kernels]]\ntarget = "gfx0"', "rule 1: target: "),
        ('[[kernels]]\ndevices = ["gfx90a"]', "it belongs above the first [[kernels]]"),
        ("devices = gfx90a", "not valid TOML"),
        pytest.param("a = " + "[" * 5000, "nested more deeply", id="deep"),
        pytest.param("a." * 50_000 + "a = 1", "dots", id="long key"),
        pytest.param("max-bytes = " + "9" * 5000, "digits", id="long number"),
        pytest.param("max-bytes = 0x" + "f" * 5000, "max-bytes", id="long hexadecimal number"),
        pytest.param("#" * 300_000, "at most 262144", id="large"),
        pytest.param("[[kernels]]\n" * 1001, "more than 1000", id="many rules"),
    ],
)
def test_a_wrong_policy_is_wrong_usage_with_a_hint(text, hint):
    policy(text)
    result = run("gate", LEAN, "--format", "json")
    assert (result.status, result.out) == (2, "")
    assert "softgpu-ksy.toml: " in result.err
    assert hint in result.err


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_policy_and_a_baseline_however_they_were_saved(encoding):
    text = f'Devices = "GFX90A"\n{BASELINE}\n[[kernels]]\nmax_spills = 0\n'
    Path("softgpu-ksy.toml").write_bytes(text.replace("\n", "\r\n").encode(encoding))
    assert gate(LEAN, "--update") == (0, [])
    SAVED.write_bytes(SAVED.read_text().replace("\n", "\r\n").encode(encoding))
    assert gate(LEAN) == (0, [])
    assert [failure[0] for failure in gate(SPILL)[1]] == ["max-spills", "baseline", "baseline"]


def test_finding_the_policy(save, monkeypatch):
    save(b"[project]\nname = 'foo'", "sub/pyproject.toml")
    monkeypatch.chdir("sub")
    for words in ([], ["--policy", ""], ["--policy", "absent.toml"], ["--policy", "pyproject.toml"]):
        assert run("gate", LEAN, *words).status == 2
    top = save(f"[tool.softgpu-ksy]\n{BASELINE}".encode(), "pyproject.toml").parent
    assert gate(LEAN, "--update") == gate(LEAN, "--policy", top / "pyproject.toml") == (0, [])
    assert (top / SAVED).is_file()
    save(b"max-bytes = 1", "softgpu-ksy.toml")
    assert gate(LEAN) == (1, [("max-bytes", None, len(fixture(LEAN)), 1)])


@pytest.mark.parametrize("table", ["[[kernels]]\nmax-spills = 0", "[tolerance]\nvgprs = 4"])
def test_a_table_beside_the_policy_in_pyproject_is_refused(table):
    Path("pyproject.toml").write_text(f'[tool.softgpu-ksy]\ndevices = ["gfx90a"]\n{table}')
    result = run("gate", "spill_gfx90a.hsaco")
    assert (result.status, "call it tool.softgpu-ksy." in result.err) == (2, True)


def test_a_baseline_from_a_failing_build_is_not_recommended():
    Path("softgpu-ksy.toml").write_text('devices = ["gfx942"]\nbaseline = "kernels.baseline"')
    result = run("gate", "spill_gfx90a.hsaco", "--update")
    assert (result.status, "from a build that fails" in result.out, "commit" in result.out) == (
        1,
        True,
        False,
    )


def test_exclusions_count_from_the_policys_folder(save, monkeypatch):
    save(fixture(LEAN), "tests/repo/build/lib.hsaco")
    built = save(fixture(SPILL), "tests/repo/build/debug/a.hsaco").parents[1]
    save(
        b'exclude = ["build/debug/*", "*/tests/*"]\n[[kernels]]\nmax-spills = 0',
        "tests/repo/softgpu-ksy.toml",
    )
    monkeypatch.chdir(built)
    assert gate(".") == gate(built) == (0, [])
    assert gate(".", "--exclude", "lib.hsaco")[1][0][0] == "device-code"


def test_a_gate_that_examined_nothing_fails(save):
    policy("")
    assert gate(LEAN) == (0, [])
    assert gate(save(b"text", "empty/readme").parent) == (1, [("device-code", None, None, None)])
    assert gate("no such file") == (3, [])


def test_accept_chooses_the_verdicts():
    policy('devices = ["gfx1201", "gfx1200"]')
    assert gate("v6_gfx1201.hsaco") == (1, [("devices", "missing", None, None)])
    policy('devices = ["gfx1201"]\naccept = ["generic"]')
    assert gate("v6_gfx1201.hsaco") == (1, [("devices", "native", None, None)])


def test_max_bytes_counts_expanded_code_as_ls_does():
    size = sum(
        target["bytes"] for target in run("ls", "ccob3_zstd.hipfb", "--format", "json").json["targets"]
    )
    policy(f"max-bytes = {size}")
    assert gate("ccob3_zstd.hipfb") == (0, [])
    policy(f"max-bytes = {size - 1}")
    assert gate("ccob3_zstd.hipfb") == (1, [("max-bytes", None, size, size - 1)])


def test_lint_errors_fail_unless_ignored(save):
    faulty = save(code_object(kernel(group_segment_fixed_size=64)))
    rules = {finding["rule"] for finding in run("lint", faulty, "--format", "json").json["findings"]}
    policy("")
    status, failures = gate(faulty)
    assert (status, {kind for _, kind, _, _ in failures}, "lds-mismatch" in rules) == (1, rules, True)
    for text in ('lint = "off"', "lint = false", f"lint-ignore = {json.dumps(sorted(rules))}"):
        policy(text)
        assert gate(faulty) == (0, [])


@pytest.mark.parametrize(
    ("key", "value"),
    [
        ("max-vgprs", 32),
        ("max-sgprs", 16),
        ("max-spills", 24),
        ("max-scratch", 100),
        ("max-code", 2124),
        ("min-occupancy", 8),
    ],
)
def test_a_budget_holds_up_to_its_limit(key, value):
    beyond = value + (1 if key == "min-occupancy" else -1)
    policy(f'[[kernels]]\nname = "demo::blend*"\n{key} = {value}')
    assert gate(SPILL) == (0, [])
    policy(f'[[kernels]]\n[[kernels]]\nname = "demo::blend*"\ntarget = "gfx90a"\n{key} = {beyond}')
    assert gate(SPILL) == (1, [(key, key[4:], value, beyond)])
    assert re.search(
        rf"{key}: gfx90a {re.escape(BLEND)}: {value} .* rule 2 .* {beyond}\n", run("gate", SPILL).out
    )


def test_a_budget_counts_tritons_lds():
    policy('[[kernels]]\nmax-lds = "16K"')
    assert gate(CASES / "triton") == (1, [("max-lds", "lds", 32768, 16384)])


def test_what_is_unknown_is_not_within_a_budget(save):
    policy('lint = "off"\n[[kernels]]\nmax-scratch = 100\nmax-vgprs = 8\nmax-agprs = 0\nmax-spills = 0')
    keys = kernel(uses_dynamic_stack=True)
    del keys[".vgpr_count"]
    assert gate(save(code_object(keys))) == (
        1,
        [("max-vgprs", "vgprs", None, 8), ("max-scratch", "scratch", 0, 100)],
    )


@pytest.mark.parametrize("scope", ['name = "gemm::*"', 'target = "gfx942"'])
def test_a_rule_that_matches_no_kernel_fails(scope):
    policy(f"[[kernels]]\n{scope}\nmax-spills = 0")
    assert gate(LEAN) == (1, [("kernels", None, None, None)])


@pytest.mark.parametrize(
    ("text", "failures"),
    [
        ("", [("scratch", 100, 0), ("spills", 24, 0)]),
        ('fail-on = "none"', []),
        ('exempt = ["demo::*"]', []),
        ("tolerance = { spills = 24, scratch = 99 }", [("scratch", 100, 99)]),
        ('fail-on = ["lds"]\ntolerance = { sgprs = 5, code = "31%" }', []),
        (
            'fail-on = ["lds"]\ntolerance = { sgprs = 4, code = "30%" }',
            [("code", 2124, 2111), ("sgprs", 16, 15)],
        ),
        (
            'fail-on = "any"\ntolerance = { spills = 24, scratch = 100, sgprs = 5, code = "1K" }',
            [("any", None, None)],
        ),
    ],
)
def test_what_fails_against_the_baseline(text, failures):
    policy(BASELINE + text)
    assert gate(LEAN, "--update") == gate(LEAN) == (0, [])
    assert gate(SPILL) == (int(bool(failures)), [("baseline", *failure) for failure in failures])


def test_a_missing_baseline_and_one_for_other_gpus_fail():
    policy(BASELINE + 'fail-on = ["spills"]')
    assert gate(LEAN) == (1, [("baseline", "missing", None, None)])
    run("gate", "v6_gfx1201.hsaco", "--update")
    assert gate(LEAN) == (1, [("baseline", "nothing-compared", None, None)])


def test_a_baseline_holds_all_that_diff_compares(save):
    names = ["", " a b ", "end", '"q"', "x\ny", "#é", "_ZL1kv.intern.3f2a"]
    odd = code_object(
        *(kernel(name, reqd_workgroup_size=[64, 2, 1], uses_dynamic_stack=True) for name in names)
    )
    files = {name: path.read_bytes() for name, path in FIXTURES.items() if name.endswith((".hsaco", ".co"))}
    files = {name: data for name, data in files.items() if softgpu.kernels(data).complete}
    archive = save(build.zip_file(files | {" odd\nname ": odd, "libfat.so": fixture("libfat.so")}))
    policy(BASELINE + 'lint = "off"\nfail-on = "any"')
    assert gate(archive, CASES / "triton", "--update") == gate(archive, CASES / "triton") == (0, [])
    result = softgpu.diff(SAVED, [archive, CASES / "triton"], fail_on="any")
    assert (result.ok, result.unchanged) == (True, len(softgpu.kernels(archive).kernels) + 1)


def test_a_baseline_is_the_same_wherever_the_build_lies_and_in_any_order(save, tmp_path):
    files = {"b/spill.hsaco": fixture(SPILL), "a/lib.so": fixture("libfat.so")}
    paths = [save(data, f"build/{name}") for name, data in files.items()]
    policy(BASELINE)
    texts = set()
    for inputs in (["build"], [tmp_path / "build"], paths, paths[::-1], [save(build.zip_file(files))]):
        assert gate(*inputs, "--update") == (0, [])
        texts.add(SAVED.read_text())
    (text,) = texts
    names = re.findall(r"^kernel (.*)", text, re.MULTILINE)
    assert names == sorted(set(names))
    assert set(re.findall(r"^  in (.*)", text, re.MULTILINE)) == set(files)


def test_one_changed_kernel_changes_one_line():
    policy(BASELINE)
    lines = []
    for name in (LEAN, SPILL):
        run("gate", name, "--update")
        lines.append(SAVED.read_text().splitlines())
    ((_, after),) = [pair for pair in zip(*lines, strict=True) if pair[0] != pair[1]]
    assert after.startswith("    gfx90a vgprs=32 agprs=0 sgprs=16 spills=24/0 scratch=100 lds=0 code=2124 ")


def test_update_never_writes_less_than_the_whole(save):
    policy(BASELINE)
    run("gate", LEAN, "--update")
    before = SAVED.read_bytes()
    assert gate(SPILL, save(fixture("plain.hipfb")[:-100]), "--update")[0] == 3
    assert gate("no_kernels.hsaco", "--update")[0] == 1
    assert (SAVED.read_bytes(), os.listdir("ci")) == (before, [SAVED.name])


def test_update_leaves_a_file_that_is_no_baseline(save):
    other = save(b'{"name": "my package"}', "package.json")
    for text in ('baseline = "package.json"', ""):
        policy(text)
        assert run("gate", LEAN, "--update").status == 2
    assert other.read_bytes() == b'{"name": "my package"}'


@pytest.mark.parametrize("name", ["kernels-1.json", "baseline-2.txt"])
def test_the_baselines_of_each_format_still_open(save, name):
    path = save((ROOT / "tests/saved" / name).read_bytes(), str(SAVED))
    policy(BASELINE)
    assert gate(LEAN) == (0, [])
    assert gate(SPILL)[0] == run("diff", path, SPILL).status == 1
    assert gate(SPILL, "--update") == gate(SPILL) == (0, [])


def test_markdown_has_room_for_each_kind_and_keeps_names_as_text(save):
    policy('lint = "off"\n[[kernels]]\nmax-vgprs = 1\nmax-sgprs = 1')
    many = save(code_object(*(kernel(f"<b>|`{number}") for number in range(200))))
    out = run("gate", many, "--format", "markdown").out
    rows = [line for line in out.splitlines() if line.startswith("| max-")]
    assert [row.split()[1] for row in rows] == ["max-vgprs"] * 15 + ["max-sgprs"] * 15
    assert all(row.count("|") == 5 and "<b>" not in row and "`" not in row for row in rows)
    assert (out.count("To do:"), "370 more are not shown" in out) == (2, True)


def test_the_function_answers_as_the_command_does():
    policy('devices = ["gfx942"]\n[[kernels]]\nmax-spills = 0')
    result = pickle.loads(pickle.dumps(softgpu.gate(FIXTURES[SPILL], policy=Path("softgpu-ksy.toml"))))
    assert result.to_dict() == run("gate", SPILL, "--format", "json").json
    assert (result.ok, result.complete, result.failures[1].demangled) == (False, True, BLEND)
    assert softgpu.gate(fixture(SPILL)).failure_count == 2


def test_each_named_file_is_held_to_the_size_of_an_upload(save):
    small = save(build.zip_file({"a.hsaco": fixture(LEAN)}), "dist/small.whl")
    large = save(build.zip_file({"a.hsaco": fixture(LEAN), "data": os.urandom(5000)}), "dist/large.whl")
    limit = small.stat().st_size
    policy(f"max-file-bytes = {limit}")
    assert gate(small, small) == (0, [])
    assert gate(small, large) == (1, [("max-file-bytes", None, large.stat().st_size, limit)])
    assert gate("dist") == (1, [("max-file-bytes", None, None, None)])
    assert [failure.rule for failure in softgpu.gate(small, fixture(LEAN)).failures] == ["max-file-bytes"]


def test_the_exclusion_that_the_gate_advises_settles_its_verdict(save):
    save(build.zip_file({"a.hsaco": fixture(LEAN), "half.whl": b"PK\3\4" + bytes(60)}), "a.whl")
    policy('devices = ["gfx90a"]')
    result = run("gate", "a.whl")
    pattern = re.search(r"add ('.*') to exclude", result.out)[1]
    policy(f'devices = ["gfx90a"]\nexclude = [{pattern}]')
    assert (result.status, gate("a.whl")) == (3, (0, []))
