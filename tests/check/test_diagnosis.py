"""Failures come grouped, shrunk, put into words, saved and replayable."""

import json
import shutil
import subprocess

import numpy as np
import pytest

from checking import SUBJECT, assert_one_line, cases, check, told
from harness import BUILD, records, seam

PLANTED = BUILD / "faults" / "planted.so"


def diagnose(folder, fault, tile, plugin=PLANTED):
    impl = f"{plugin}:fault={fault},tile={tile}"
    plan = ["--suite", "quick", "--op", fault.split(".")[0]]
    seam("check", "--impl", impl, *plan, "--out", "out.jsonl", expect=1, cwd=folder)
    return records(folder / "out.jsonl", "cause")


@pytest.mark.parametrize(
    ("fault", "tile", "pattern", "where"),
    [
        (
            "reduce_by_key.count_mapped_twice",
            128,
            "128 elements, fails from 129",
            ["combine=count"],
        ),
        ("gradient.lone_column_ignored", 37, "only at 37k+1 columns", []),
        ("select.offsets_restart", 97, "fails from 9410", []),
        ("equal.first_nan_unequal", 32, "1 or more elements", ["mark=nan|nnan|nans|mixed"]),
    ],
)
def test_one_bug_is_one_cause_with_its_boundary(fault, tile, pattern, where, tmp_path):
    (cause,) = diagnose(tmp_path, fault, tile)
    assert pattern in cause["pattern"] and cause["where"] == where
    assert cause["count"] == len(cases(tmp_path, "fail"))


def test_the_zero_key_bug_shrinks_to_a_few_elements(tmp_path):
    causes = diagnose(tmp_path, "reduce_by_key.key_read_past_end", 32)
    assert causes and all(np.prod(cause["shape"]) <= 3 for cause in causes)


def test_two_bugs_are_two_causes(tmp_path):
    check(tmp_path, plan=["--suite", "quick", "--op", "reduce"], slot="run", does="two_bugs")
    causes = records(tmp_path / "out.jsonl", "cause")
    found = {(c["where"][-1], np.prod(c["shape"])) for c in causes}
    assert found == {("combine=sum", 10), ("combine=max", 200)}


@pytest.mark.parametrize(
    "fault", ["reduce_by_key.key_read_past_end", "reduce.zero_stride_taken_as_dense"]
)
def test_the_line_and_the_vector_both_replay(fault, tmp_path):
    plugin = tmp_path / "it's a plugin; café.so"
    plugin.symlink_to(PLANTED)
    cause = diagnose(tmp_path, fault, 32, plugin)[0]
    replayed = subprocess.run(cause["replay"], shell=True, cwd=tmp_path, check=False)
    assert replayed.returncode == 1
    vector = tmp_path / cause["vector"]
    seam("check", "--impl", f"{plugin}:fault={fault},tile=32", "--vectors", vector, expect=1)
    seam("check", "--impl", "reference", "--vectors", vector)


def test_stale_scratch_is_found_and_its_vector_replays(tmp_path):
    fault = {"slot": "run", "does": "trust_scratch"}
    check(tmp_path, **fault)
    (cause,) = records(tmp_path / "out.jsonl", "cause")
    assert "state=" in cause["case"] and not cause.get("flaky")
    check(tmp_path, plan=["--vectors", cause["vector"]], **fault)


def test_a_failure_that_does_not_repeat_is_flaky_and_still_fails(tmp_path):
    assert "flaky" in check(tmp_path, slot="run", does="wrong_sometimes", at=17).stdout
    assert any(case.get("flaky") for case in cases(tmp_path, "fail"))


@pytest.fixture
def vector(tmp_path):
    np.save(tmp_path / "in0.npy", np.array([1.5, 2, 4], np.float32))
    np.save(tmp_path / "out0.npy", np.array([7.5], np.float32))
    (tmp_path / "case.json").write_text('\ufeff{"op": "Reduce",\r\n "params": {"axis": 0}}\r\n')
    return tmp_path


def test_a_vector_is_judged_by_its_stored_answer(vector):
    command = ["check", "--impl", "reference", "--vectors", vector]
    seam(*command)
    np.save(vector / "out0.npy", np.array([7.6], np.float32))
    assert "is 7.5, expected 7.5999999" in seam(*command, expect=1).stdout
    (vector / "case.json").write_text(json.dumps({"op": "reduce", "atol": 0.2}))
    seam(*command)
    seam("check", "--impl", SUBJECT, "--vectors", vector, env=told(declines="f32"), expect=2)


def test_a_broken_vector_is_named(vector):
    command = ["check", "--impl", "reference", "--vectors", vector]
    shutil.copy(vector / "in0.npy", vector / "out0.npy")
    assert_one_line(seam(*command, expect=2), "out0.npy must have the shape 1")
    (vector / "case.json").write_text('{"op": "reduce", "version": 3}')
    assert_one_line(seam(*command, expect=2), "format 3", "newer")
    (vector / "case.json").write_text('{"op": "reduce",}')
    assert_one_line(seam(*command, expect=2), "case.json, line 1")


@pytest.mark.parametrize(
    ("members", "words"),
    [
        ({"version": "2"}, "version in case.json"),
        ({"atol": "0.1"}, "atol in case.json"),
        ({"inputs": [{"strides": [1.0]}]}, "whole numbers"),
        ({"inputs": [{"strides": [0]}]}, "different elements in one place"),
    ],
)
def test_a_mistyped_member_of_a_vector_is_named(members, words, vector):
    (vector / "case.json").write_text(json.dumps({"op": "reduce"} | members))
    assert_one_line(seam("check", "--impl", "reference", "--vectors", vector, expect=2), words)
