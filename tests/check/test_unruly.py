"""Whatever a plug-in does, it gets a verdict that says what, and the run goes on."""

import os
import signal
import subprocess

import pytest

from checking import (
    SMALL_PLAN,
    SUBJECT,
    assert_one_line,
    cases,
    check,
    is_alive,
    statuses,
    told,
    wait_for,
)
from harness import SEAM, records

PER_CASE_SLOTS = ["supports", "scratch_size", "upload", "run", "synchronize", "download"]
PLAIN = ["--case", "select/i32+u8/16", "--case", "select/i32+u8/17", "--case", "select/i32+u8/18"]


@pytest.mark.parametrize("slot", PER_CASE_SLOTS)
@pytest.mark.parametrize(
    ("does", "status", "words"),
    [("crash", "crash", "signal 7"), ("exit", "crash", "exited"), ("hang", "timeout", "no answer")],
)
def test_a_mishap_in_a_slot_is_one_verdict(slot, does, status, words, tmp_path):
    check(tmp_path, "--timeout", "1", plan=PLAIN, slot=slot, does=does, at=17)
    assert [case["status"] for case in cases(tmp_path)] == ["pass", status, "pass"]
    assert words in cases(tmp_path)[1]["message"]
    assert f"in {slot}" in cases(tmp_path)[1]["message"]


@pytest.mark.parametrize("slot", ["entry", "open", "describe", "variant_name"])
@pytest.mark.parametrize("does", ["crash", "exit"])
def test_a_mishap_while_opening_is_exit_2(slot, does, tmp_path):
    assert_one_line(check(tmp_path, expect=2, slot=slot, does=does), slot)


def test_a_hang_while_opening_is_exit_2(tmp_path):
    done = check(tmp_path, "--timeout", "1", expect=2, slot="open", does="hang")
    assert_one_line(done, "no answer", "in open")


@pytest.mark.parametrize("slot", ["close", "release", "allocate"])
def test_a_crash_elsewhere_still_fails_the_run(slot, tmp_path):
    assert f"crashed in {slot}" in check(tmp_path, plan=PLAIN, slot=slot, does="crash").stdout


@pytest.mark.parametrize(
    ("slot", "does", "status", "words"),
    [
        ("run", "refuse", "fail", "run returned an error: as"),
        ("synchronize", "lose_device", "fail", "device was lost"),
        ("run", "wild_count", "fail", "count is 9223372036854775807, expected 17"),
        ("scratch_size", "wild_count", "fail", "scratch_size asked for"),
        ("run", "overrun", "fail", "past the end of output count"),
        ("run", "overrun_scratch", "fail", "scratch"),
        ("run", "write_input", "fail", "read-only input values"),
        ("run", "chatter", "timeout", "no answer"),
        ("run", "leak_forever", "crash", "leaks memory"),
        ("run", "lack_memory", "fail", "under a megabyte, out of memory in run"),
    ],
)
def test_other_misbehaviour(slot, does, status, words, tmp_path):
    limits = ["--timeout", "1" if does == "chatter" else "20", "--memory-limit", "300"]
    check(tmp_path, *limits, plan=PLAIN, slot=slot, does=does, at=17)
    assert [case["status"] for case in cases(tmp_path)] == ["pass", status, "pass"]
    assert words in cases(tmp_path)[1]["message"]


def test_a_leak_across_calls_is_named(tmp_path):
    check(tmp_path, "--memory-limit", "150", "--jobs", "1", slot="run", does="leak")
    assert "leaks memory" in cases(tmp_path, "crash")[0]["message"]


def test_a_crash_that_needs_an_earlier_case_is_flaky_and_still_fails(tmp_path):
    check(tmp_path, plan=PLAIN, slot="run", does="crash_when_used", at=17)
    (crash,) = cases(tmp_path, "crash")
    assert crash["flaky"] and "the case before it was select/i32+u8/16" in crash["message"]


def test_crashing_on_every_case_is_given_up_on(tmp_path):
    check(tmp_path, "--no-diagnosis", plan=["--suite", "quick"], slot="run", does="crash")
    counts = statuses(tmp_path)
    assert counts["pass"] == 0 and 0 < counts["crash"] < 150 and counts["skipped"] > 10000
    assert records(tmp_path / "out.jsonl", "end")[0]["exit"] == 1


@pytest.mark.parametrize("how", [signal.SIGKILL, signal.SIGINT, signal.SIGTERM])
def test_no_worker_outlives_its_supervisor(how):
    command = [SEAM, "check", "--impl", SUBJECT, *SMALL_PLAN, "--jobs", "2"]
    with subprocess.Popen(command, env=told(slot="run", does="hang")) as supervisor:
        listing = ["pgrep", "-P", str(supervisor.pid)]

        def workers():
            return subprocess.run(listing, capture_output=True, check=False).stdout.split()

        wait_for(lambda: len(workers()) == 2)
        pids = [int(pid) for pid in workers()]
        os.kill(supervisor.pid, how)
    assert supervisor.returncode != 0
    wait_for(lambda: not any(map(is_alive, pids)))
