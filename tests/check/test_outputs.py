"""--out loses nothing, and inputs are not half read."""

import json
import resource
import shutil

import numpy as np
import pytest

from checking import VECTOR, assert_one_line, check
from harness import records, seam

CHECK = ["check", "--impl", "reference", "--case", "scan/i32/3"]
BENCH = [
    "bench",
    "--impl",
    "reference",
    "--workload",
    "scan.sum.i32",
    "--size",
    "64",
    "--repetitions",
    "1",
]


@pytest.mark.parametrize(
    ("command", "name", "text"),
    [
        (CHECK, "kernel.cu", "// mine\n"),
        (CHECK, "other.jsonl", '{"record": "header", "of": "another tool"}\n'),
        (BENCH, "kernel.cu", "// mine\n"),
        (BENCH, "package.json", '{"name": "mine"}'),
        (["report", "run.jsonl"], "README.md", "# Mine\n"),
    ],
)
def test_a_file_of_another_kind_is_never_overwritten(command, name, text, tmp_path):
    seam(*CHECK, "--out", "run.jsonl", cwd=tmp_path)
    (tmp_path / name).write_text(text)
    assert_one_line(seam(*command, "--out", name, cwd=tmp_path, expect=2), name, "another name")
    assert (tmp_path / name).read_text() == text
    (tmp_path / name).write_text("")
    for _ in range(2):
        seam(*command, "--out", name, cwd=tmp_path)


def test_bench_keeps_an_unfinished_run_of_either_kind(tmp_path):
    seam(*CHECK, "--out", "run", cwd=tmp_path)
    seam(*BENCH, "--out", "run", cwd=tmp_path, expect=2)
    assert records(tmp_path / "run", "case")
    unfinished = json.dumps({"context": {"seam_finished": "no"}, "benchmarks": []})
    (tmp_path / "run").write_text(unfinished)
    seam(*BENCH, "--out", "run", cwd=tmp_path)
    assert (tmp_path / "run.unfinished-1").read_text() == unfinished


def test_a_check_that_runs_no_case_leaves_a_finished_run(tmp_path):
    check(tmp_path, expect=0)
    before = (tmp_path / "out.jsonl").read_bytes()
    assert "still holds" in check(tmp_path, expect=2, declines="all").stdout
    check(tmp_path, "--match", "n>99", expect=2)
    assert (tmp_path / "out.jsonl").read_bytes() == before
    check(tmp_path, plan=["--case=scan/f32/3", "--case=scan/i32/3"], expect=0, declines="f32")
    assert [each["status"] for each in records(tmp_path / "out.jsonl", "case")] == [
        "unsupported",
        "pass",
    ]


def test_a_dash_is_standard_output(tmp_path):
    lines = seam(*CHECK, "--out", "-", cwd=tmp_path).stdout.splitlines()
    assert json.loads(lines[0])["record"] == "header" and json.loads(lines[-1])["exit"] == 0
    assert seam(*BENCH, "--out", "-", cwd=tmp_path).stdout.startswith("{")
    assert "require scan i32" in seam(*CHECK, "--write-expect", "-", cwd=tmp_path).stdout
    seam("run", "scan", VECTOR / "in1.npy", "--out", "-", cwd=tmp_path, expect=2)
    assert not list(tmp_path.iterdir())


def test_run_leaves_no_output_of_an_earlier_call(tmp_path):
    np.save(tmp_path / "x.npy", np.ones(3, np.float32))
    for op in ("arg_reduce", "scan"):
        seam("run", op, "x.npy", "--out", "out", cwd=tmp_path)
    assert [path.name for path in (tmp_path / "out").iterdir()] == ["out0.npy"]


def test_bytes_after_an_arrays_data_are_refused(tmp_path):
    vector = shutil.copytree(VECTOR, tmp_path / "vector")
    (vector / "out0.npy").write_bytes((VECTOR / "out0.npy").read_bytes() * 2)
    assert_one_line(seam("check", "--vectors", vector, expect=2), "out0.npy", "more bytes follow")


@pytest.mark.parametrize("entry", ["{},", "[],", "0,"])
def test_a_file_of_tiny_values_is_refused_in_little_memory(entry, tmp_path):
    def limit():
        resource.setrlimit(resource.RLIMIT_AS, (200 << 20, 200 << 20))

    (tmp_path / "b.json").write_text('{"context": {}, "benchmarks": [' + entry * 10_000_000 + "0]}")
    done = seam("report", "b.json", "--out", "r.md", cwd=tmp_path, expect=2, preexec_fn=limit)
    assert_one_line(done, "not a benchmark file")
