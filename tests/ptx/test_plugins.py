"""A plug-in that seam nvcc built is a simulator for seam check."""

import os
import shlex

import pytest

from harness import ROOT, records, require_impl, seam
from ptx.emulating import HERE, compile_cuda, lines_marked, lines_named

SOURCE = HERE / "careless_plugin.cu"
QUICK = ["--suite", "quick", "--jobs", 1]


@pytest.fixture(scope="module")
def careless(tmp_path_factory):
    output = tmp_path_factory.mktemp("plugin") / "careless.so"
    return compile_cuda(SOURCE, output, "-shared", "-Xcompiler", "-fPIC", f"-I{ROOT / 'include'}")


def test_a_right_plugin_passes_and_is_named_as_emulated(careless, tmp_path):
    done = seam("check", "--impl", careless, "--op", "reduce", *QUICK, cwd=tmp_path)
    assert "careless-ptx on seam PTX emulator (no GPU)" in done.stdout


@pytest.mark.parametrize(
    ("mistake", "kind"), [("barrier", "race"), ("bound", "out of bounds"), ("start", "unset value")]
)
def test_a_mistake_fails_with_its_lines_and_replays(careless, tmp_path, mistake, kind):
    options = {"cwd": tmp_path, "env": {**os.environ, "MISTAKE": mistake}, "expect": 1}
    flags = ["--op", "reduce", "--fail-fast", "--out", "out.jsonl", *QUICK]
    printed = seam("check", "--impl", careless, *flags, **options).stdout
    assert f": {kind}: " in printed
    assert lines_marked(SOURCE, mistake) <= lines_named(printed, SOURCE.name)
    replay = records(tmp_path / "out.jsonl", "cause")[0]["replay"]
    assert f": {kind}: " in seam(*shlex.split(replay)[1:], **options).stdout


@pytest.mark.parametrize(("mistake", "status"), [("", 0), ("barrier", 1)])
def test_a_defined_operation_runs_on_it(careless, tmp_path, mistake, status):
    (tmp_path / "ops.py").write_text(
        'import seamtest\n@seamtest.op("x: i32[N] -> y: i32[]")\ndef total(x): return x.sum()\n'
    )
    flags = ["--define", "ops.py", "--rule", "lengths", "--fail-fast", *QUICK]
    options = {"cwd": tmp_path, "env": os.environ | {"MISTAKE": mistake}, "expect": status}
    assert (": race: " in seam("check", "--impl", careless, *flags, **options).stdout) == status


@pytest.mark.parametrize(
    ("mistake", "status", "words"),
    [("waste", "skipped", "the emulator would need about"), ("hang", "timeout", "gave no answer")],
)
def test_a_huge_grid_is_no_hang(careless, tmp_path, mistake, status, words):
    flags = ["--case", "reduce/i32/5", "--timeout", 5, "--no-diagnosis", "--out", "out.jsonl"]
    options = {"cwd": tmp_path, "env": os.environ | {"MISTAKE": mistake}, "expect": None}
    assert seam("check", "--impl", careless, *flags, **options).returncode != 0
    [case] = records(tmp_path / "out.jsonl", "case")
    assert case["status"] == status
    assert words in case["message"]


@pytest.mark.parametrize("variables", [{}, {"WITHOUT_DESCRIBE": "1"}])
def test_it_is_never_timed(careless, variables):
    done = seam("bench", "--impl", careless, env={**os.environ, **variables}, expect=2)
    assert "is a simulator" in done.stderr


def test_a_bad_option_is_refused(careless):
    assert (
        "races=maybe is not on or off"
        in seam("check", "--impl", f"{careless}:races=maybe", expect=2).stderr
    )


def test_the_ptx_plugins_run_only_by_name():
    assert "-ptx" not in seam("list", "devices").stdout


def test_seams_own_kernels_raise_no_alarm(tmp_path):
    require_impl("cuda-ptx")
    seam("check", "--impl", "cuda-ptx", *QUICK, cwd=tmp_path)


def test_cub_fails_only_by_its_known_bugs(tmp_path):
    require_impl("cub-ptx")
    known = ROOT / "impl_vendor" / "expectations" / "cub.txt"
    check = ["check", "--impl", "cub-ptx", "--expect", known, *QUICK]
    seam(*check, "--match", "op!=segmented_reduce", cwd=tmp_path)
    # Every segment takes a whole block, which is slow to emulate.
    seam(*check, "--op", "segmented_reduce", "--shard", "1/40", cwd=tmp_path)


def test_cubs_histogram_bugs_are_separate_causes(tmp_path):
    require_impl("cub-ptx")
    plan = ["--op", "histogram", "--rule", "crossing", "--match", "n<=64", *QUICK]
    plan += ["--match", "type!=i16|i32"]  # the fourth bug, C4, is not told apart from these
    seam("check", "--impl", "cub-ptx", *plan, "--out", "out.jsonl", cwd=tmp_path, expect=1)
    causes = records(tmp_path / "out.jsonl", "cause")
    assert sorted(cause["case"].split("/")[1] for cause in causes) == ["f16", "f32", "i8"]
