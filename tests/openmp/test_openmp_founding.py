"""The quick suite catches each founding bug of the openmp back end, and can replay it."""

import shlex

import pytest

from harness import BUILD, records, seam


@pytest.mark.parametrize(
    ("bug", "op", "types"),
    [
        ("histogram", "histogram", {"f16"}),
        ("nan", "equal", {"f16", "bf16", "f32", "f64", "c64", "c128"}),
        ("nan", "hash", {"f16", "bf16", "f32", "f64", "c64", "c128"}),
        ("zero-key", "reduce_by_key", {"i32", "u32", "i64", "u64"}),
    ],
)
def test_caught_and_replayed(bug, op, types, tmp_path):
    plugin = BUILD / "faults" / f"{bug}-openmp.so"
    results = tmp_path / "results.jsonl"
    arguments = ["--impl", plugin, "--suite", "quick", "--op", op, "--fail-fast", "--out", results]
    done = seam("check", *arguments, expect=1, cwd=tmp_path)
    failures = [case for case in records(results, "case") if case["status"] in ("fail", "crash")]
    assert failures
    assert all(types.intersection(case["types"]) for case in failures)

    cause = records(results, "cause")[0]
    assert cause["replay"] in done.stdout
    seam(*shlex.split(cause["replay"])[1:], expect=1, cwd=tmp_path)
    seam("check", "--impl", "openmp", "--case", cause["case"], cwd=tmp_path)
