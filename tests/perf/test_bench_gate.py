"""Labels, --fail-if-slower on scripted clocks, and runs that leave their question open."""

import json
import shutil

import pytest

from harness import seam
from perf.benching import SCAN, bench

GATE = ("--fail-if-slower", "10", *SCAN, "--size=1000")


def scripted(subject, label, tick, more=""):
    return f"--impl={label}={subject}:device=1,tick={tick}{more}"


def labels_of(run):
    return {label for workload, label, _ in run.timed if workload != "copy"}


@pytest.mark.parametrize(("tick", "status"), [(100, 0), (109, 0), (20, 0), (112, 1), (900, 1)])
def test_the_gate_fires_past_its_limit(tmp_path, subject, tick, status):
    impls = scripted(subject, "old", 100), scripted(subject, "new", tick)
    run = bench(tmp_path, *impls, *GATE, expect=status)
    slower = f"Slower: new takes {tick / 100:.2f} times as long as old on scan.sum.i32 at 1000\n"
    assert (slower in run.done.stdout) == bool(status)
    assert f"10% slower than old in {1 - status} of the 1 that both ran" in run.done.stdout
    assert len(run.entries["scan.sum.i32", "new", 1000]) == 2


def test_every_other_is_held_to_the_first(tmp_path, subject):
    impls = [scripted(subject, *each) for each in (("a", 100), ("b", 50), ("c", 100), ("d", 130))]
    lines = bench(tmp_path, *impls, *GATE, expect=1).done.stdout.splitlines()
    assert [line.split()[1] for line in lines if line.startswith("Slower")] == ["d"]


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ([""], "name two or more"),
        (["", ":fault=declines"], "nothing was timed on b"),
        ([":fault=declines", ""], "nothing was timed on a"),
        ([":fault=declines,at=64", ":fault=declines,at=1000"], "nothing in common"),
        (["", ":fault=declines,at=1000"], "cannot fire on scan.sum.i32/b/1000"),
    ],
)
def test_a_gate_that_cannot_fire(subject, options, cause):
    impls = [f"--impl={label}={subject}{each}" for label, each in zip("ab", options, strict=False)]
    done = seam("bench", *impls, *GATE, "--size=64", "--fail-if-slower=900%", expect=2)
    assert cause in done.stderr


def test_a_named_implementation_with_nothing_timed_is_no_success(tmp_path, subject):
    run = bench(
        tmp_path,
        "--impl=reference",
        f"--impl={subject}",
        "--workload=hash.f32",
        "--size=64",
        expect=2,
    )
    assert "nothing was timed on subject" in run.done.stderr
    assert labels_of(run) == {"reference"}
    left_out = json.loads(run.context["seam_left_out"])
    assert left_out["hash.f32/subject/64"] == "unsupported: declined"


def test_labels(tmp_path, subject):
    shutil.copy(subject, tmp_path / "x=y.so")
    impls = [
        "reference",
        f"reference={subject}",
        f"v1.2={subject}",
        f"é={subject}:at=1",
        "x=y.so:at=2",
    ]
    args = [f"--impl={each}" for each in impls]
    run = bench(tmp_path, *args, *SCAN, "--size=64", cwd=tmp_path)
    assert labels_of(run) == {"reference-2", "reference", "v1.2", "é", "subject:at=2"}
    assert run.context["seam_version:reference"] == "2.5"


@pytest.mark.parametrize(
    ("args", "cause"),
    [
        (["--impl=a=reference", "--impl=a=openmp"], "two implementations have the label 'a'"),
        (["--impl=my own=reference"], "one word"),
        (["--impl==reference"], "one word"),
        (["--impl=memcpy=reference"], "kept for the platform"),
        (["--impl=a-driver=reference"], "kept for the platform"),
        (["--impl=a="], "unknown implementation"),
        (["--fail-if-slower=10"], "name two or more"),
        *(([f"--fail-if-slower={bad}"], "percentage") for bad in ("-1", "nan", "inf", "", "ten")),
    ],
)
def test_slips_are_refused(args, cause):
    (line,) = seam("bench", *args, expect=2).stderr.splitlines()
    assert cause in line
