"""A run that is broken off loses nothing. SEAM_KILLS sets how many runs are killed."""

import os
import random
import resource
import shutil
import signal
import subprocess
import time

import pytest

from checking import SUBJECT, VECTOR, assert_one_line, check, told, verdicts
from harness import SEAM, records, seam

PLAN = ["--suite", "quick", "--op", "select", "--match", "n<=200", "--no-diagnosis"]
FAULT = {"slot": "run", "does": "wrong", "at": 17}


@pytest.fixture(scope="module")
def unbroken(tmp_path_factory):
    folder = tmp_path_factory.mktemp("unbroken")
    check(folder, plan=PLAN, **FAULT)
    return folder / "out.jsonl"


def assert_resumes_to(unbroken, folder):
    check(folder, "--resume", plan=PLAN, **FAULT)
    assert verdicts(folder / "out.jsonl") == verdicts(unbroken)
    for kind in ("header", "cause", "end"):
        assert len(records(folder / "out.jsonl", kind)) == len(records(unbroken, kind))


@pytest.mark.parametrize("seed", range(int(os.environ.get("SEAM_KILLS", "8"))))
def test_a_run_killed_at_a_random_moment_resumes(seed, unbroken, tmp_path):
    dice = random.Random(seed)
    out = tmp_path / "out.jsonl"
    size = dice.randrange(unbroken.stat().st_size)
    command = [SEAM, "check", "--impl", SUBJECT, *PLAN, "--out", out]
    with subprocess.Popen(command, env=told(**FAULT)) as process:
        while process.poll() is None and (not out.exists() or out.stat().st_size < size):
            time.sleep(0.0005)
        process.send_signal(dice.choice([signal.SIGKILL, signal.SIGKILL, signal.SIGINT]))
    assert_resumes_to(unbroken, tmp_path)


@pytest.mark.parametrize("where", ["empty", "header", "newline", "case", "end", "whole"])
def test_a_file_cut_anywhere_resumes(where, unbroken, tmp_path):
    whole = unbroken.read_bytes()
    newline = whole.index(b"\n", 5000)
    cuts = {"empty": 0, "header": 40, "newline": newline, "case": newline + 30, "end": -9}
    (tmp_path / "out.jsonl").write_bytes(whole[: cuts.get(where)])
    assert_resumes_to(unbroken, tmp_path)


def test_a_full_disk_is_an_error_and_resumes(unbroken, tmp_path):
    def limit():
        resource.setrlimit(resource.RLIMIT_FSIZE, (20000, 20000))

    command = ["check", "--impl", SUBJECT, *PLAN, "--out", tmp_path / "out.jsonl"]
    done = seam(*command, expect=2, env=told(**FAULT), preexec_fn=limit)
    assert_one_line(done, "cannot write")
    assert "PASSED" not in done.stdout
    assert_resumes_to(unbroken, tmp_path)
    assert_one_line(seam(*command[:-1], "/dev/full", expect=2), "No space left")


@pytest.mark.parametrize("other", [["--seed", "2"], ["--op", "scan"], ["--shard", "1/2"]])
def test_a_file_from_another_plan_is_refused_untouched(other, unbroken, tmp_path):
    (tmp_path / "out.jsonl").write_bytes(unbroken.read_bytes())
    assert_one_line(check(tmp_path, "--resume", *other, plan=PLAN, expect=2), "another plan")
    assert (tmp_path / "out.jsonl").read_bytes() == unbroken.read_bytes()


def test_a_file_that_is_no_results_file_is_refused_untouched(tmp_path):
    (tmp_path / "out.jsonl").write_text("my notes")
    assert_one_line(check(tmp_path, "--resume", expect=2), "not a results file")
    assert (tmp_path / "out.jsonl").read_text() == "my notes"


def test_a_forgotten_resume_loses_no_unfinished_run(unbroken, tmp_path):
    unfinished = [unbroken.read_bytes()[:size] for size in (20000, 5000)]
    for copy, contents in enumerate(unfinished, 1):
        (tmp_path / "out.jsonl").write_bytes(contents)
        assert_one_line(check(tmp_path, expect=0), f"kept as out.jsonl.unfinished-{copy}")
    assert check(tmp_path, expect=0).stderr == "", "a finished run is replaced"
    kept = sorted(tmp_path.glob("out.jsonl.*"))
    assert [each.read_bytes() for each in kept] == unfinished
    kept[0].replace(tmp_path / "out.jsonl")
    assert_resumes_to(unbroken, tmp_path)


def test_a_link_still_leads_to_the_results_once_a_run_is_set_aside(unbroken, tmp_path):
    (tmp_path / "real").write_bytes(unbroken.read_bytes()[:5000])
    (tmp_path / "out.jsonl").symlink_to("real")
    check(tmp_path, expect=0)
    assert records(tmp_path / "real", "end")
    assert (tmp_path / "real.unfinished-1").stat().st_size == 5000


@pytest.mark.parametrize("name", ["case.json", "in1.npy", "out1.npy"])
def test_vectors_may_move_but_not_change(name, tmp_path):
    check(tmp_path, plan=["--vectors", VECTOR], expect=0)
    moved = shutil.copytree(VECTOR, tmp_path / VECTOR.name)
    check(tmp_path, "--resume", plan=["--vectors", moved], expect=0)
    (moved / name).write_bytes((moved / name).read_bytes()[:-1] + b"\t")
    assert_one_line(check(tmp_path, "--resume", plan=["--vectors", moved], expect=2), "vectors")


def test_a_random_seed_is_taken_from_the_file(tmp_path):
    check(tmp_path, "--seed", "random", expect=0)
    before = verdicts(tmp_path / "out.jsonl")
    check(tmp_path, "--seed", "random", "--resume", expect=0)
    assert verdicts(tmp_path / "out.jsonl") == before


def test_eight_shards_together_are_the_whole_run(tmp_path):
    fault = FAULT | {"declines": "f32"}
    check(tmp_path, plan=PLAN, **fault)
    whole = verdicts(tmp_path / "out.jsonl")
    for shard in range(1, 9):
        check(tmp_path, "--shard", f"{shard}/8", plan=PLAN, expect=None, **fault)
        (tmp_path / "out.jsonl").rename(tmp_path / f"shard-{shard}.jsonl")
    assert verdicts(*tmp_path.glob("shard-*.jsonl")) == whole


def test_another_build_of_the_plugin_is_refused(unbroken, tmp_path):
    rebuilt = tmp_path / "subject.so"
    rebuilt.write_bytes(SUBJECT.read_bytes() + b"rebuilt")
    (tmp_path / "out.jsonl").write_bytes(unbroken.read_bytes())
    command = ["check", "--impl", rebuilt, *PLAN, "--out", tmp_path / "out.jsonl", "--resume"]
    libraries = {"LD_LIBRARY_PATH": str(SEAM.parent.parent / "lib")}
    assert_one_line(seam(*command, expect=2, env=os.environ | libraries), "another build")
