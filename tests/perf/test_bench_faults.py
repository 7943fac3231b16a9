"""`seam bench` with plug-ins that misbehave, and with mistakes on the command line."""

import signal
import subprocess
import time

import pytest

from harness import SEAM, require_impl, seam
from perf.benching import SCAN, Run, bench


@pytest.mark.parametrize("device", [0, 1])
@pytest.mark.parametrize(
    ("fault", "workload", "start", "detail"),
    [
        ("is-wrong", "scan.sum.i32", "wrong: ", "999"),
        ("is-wrong-late", "scan.sum.i32", "wrong: ", "timed call"),
        ("works-once", "scan.sum.i32", "wrong: ", "timed call"),
        ("errs", "scan.sum.i32", "wrong: ", "run returned an error"),
        ("crashes", "scan.sum.i32", "crash: ", "in run"),
        ("crashes-late", "scan.sum.i32", "crash: ", "in run"),
        ("leaves-a-key", "sort.u32", "wrong: ", "order"),
        ("doubles-a-key", "sort.u32", "wrong: ", "not those of the input"),
        ("sorts-its-input", "sort.u32", "wrong: ", "read-only input"),
    ],
)
def test_fault_costs_one_benchmark(tmp_path, subject, device, fault, workload, start, detail):
    impl = f"{subject}:device={device},fault={fault},at=1000"
    workloads = ("--workload", workload, "--workload", "histogram.u8")
    run = bench(tmp_path, "--impl", impl, *workloads, "--size=1000", "--size=1024", expect=1)
    key = (workload, "subject", 1000)
    assert list(run.errors) == [key]
    assert run.errors[key].startswith(start)
    assert detail in run.errors[key]
    assert run.errors[key] in run.done.stdout
    assert {entry["real_time"] for entry in run.entries[key]} == {0}
    assert {(workload, "subject", 1024), ("histogram.u8", "subject", 1000)} <= run.timed


def test_large_result_of_timed_calls_is_judged(tmp_path, subject):
    run = bench(tmp_path, f"--impl={subject}:fault=works-once", *SCAN, "--size=2^21", expect=1)
    assert "timed call" in run.errors["scan.sum.i32", "subject", 2**21]


def test_hang_is_a_timeout(tmp_path, subject):
    impl = f"{subject}:fault=hangs"
    run = bench(tmp_path, "--impl", impl, *SCAN, "--size", 64, "--timeout", 2, expect=1)
    assert run.errors["scan.sum.i32", "subject", 64].startswith("timeout: ")
    assert ("copy", "subject", 64) in run.timed


def test_wrong_copy_is_no_roof(tmp_path, subject):
    run = bench(tmp_path, "--impl", f"{subject}:fault=copies-half", *SCAN, "--size=64", expect=1)
    assert list(run.errors) == [("copy", "subject", 64)]


def test_constant_answer_gets_no_time(tmp_path, subject):
    run = bench(tmp_path, "--impl", f"{subject}:fault=finds-all-equal", "--size=64", expect=1)
    assert "pair=last" in run.errors["equal.f32", "subject", 64]


def test_clock_that_cannot_be_right(tmp_path, subject):
    impl = f"{subject}:device=1,fault=has-a-wild-clock"
    run = bench(tmp_path, "--impl", impl, *SCAN, "--size", 64, expect=1)
    assert "timer_stop gave 1e+03 s" in run.errors["scan.sum.i32", "subject", 64]


@pytest.mark.parametrize("options", ["fault=is-out-of-memory,at=65536", "device=1,memory=100000"])
def test_what_does_not_fit_is_skipped_visibly(tmp_path, subject, options):
    run = bench(tmp_path, f"--impl={subject}:{options}", *SCAN, "--size=64", "--size=2^16")
    assert {n for workload, _, n in run.entries if workload != "copy"} == {64}
    assert "Skipped scan.sum.i32/subject/65536: " in run.done.stdout


def test_device_too_small_for_all_at_once(tmp_path, subject):
    impls = [f"--impl={subject}:device=1,memory=1000000,at={i}" for i in range(3)]
    run = bench(tmp_path, *impls, *SCAN, "--size=2^16")
    assert len([key for key in run.timed if key[0] != "copy"]) == 3


def test_default_leaves_out_the_emulator(tmp_path):
    require_impl("cuda-emu")
    run = bench(tmp_path, *SCAN, "--size", 64)
    assert "cuda-emu is left out: a simulator is never timed" in run.done.stdout
    assert "cuda-emu" not in {label for _, label, _ in run.entries}


@pytest.mark.parametrize(
    ("options", "arguments", "cause"),
    [
        (":simulator=1", [], "is a simulator"),
        (":fault=declines", [], "nothing was timed"),
        ("", ["--workload=hash.f32"], "nothing was timed"),
        (":device=1,memory=1000", [*SCAN, "--size=2^20"], "too large for the memory"),
        ("", ["--workload=scan.sum.i33"], "unknown workload 'scan.sum.i33'"),
        ("", ["--size=0"], "from 1 to"),
        ("", ["--size=2^9999"], "from 1 to"),
        ("", ["--size=-5"], "not a size"),
        ("", ["--size=1e6"], "not a size"),
        ("", ["--repetitions=0"], "--repetitions"),
        ("", ["--timeout=nan"], "--timeout"),
        ("", ["--out=/no/such/folder/bench.json"], "No such file"),
        ("", ["--out=."], "name of a file"),
    ],
)
def test_refusal_is_one_line_and_loses_nothing(tmp_path, subject, options, arguments, cause):
    out = tmp_path / "bench.json"
    out.write_text("earlier")
    done = seam("bench", f"--impl={subject}{options}", "--out", out, *arguments, expect=2)
    assert cause in done.stderr
    assert len(done.stderr.splitlines()) == 1
    assert out.read_text() == "earlier"


def test_plugin_is_not_overwritten(subject):
    assert "overwrite" in seam("bench", "--impl", subject, "--out", subject, expect=2).stderr


def test_ctrl_c_keeps_what_finished(tmp_path, subject):
    log, out = tmp_path / "log", tmp_path / "bench.json"
    impls = [f"--impl={subject}:at=1", f"--impl={subject}:fault=hangs,at=2000,log={log}"]
    command = [SEAM, "bench", *impls, *SCAN, "--size=1000", "--size=2000", "--out", out]
    with subprocess.Popen([*command, "--repetitions=2"], stderr=subprocess.PIPE) as running:
        # Only a worker that hangs ticks for this long without a call.
        while not (log.exists() and log.read_text().rpartition("run")[2].count("tick") > 5000):
            assert running.poll() is None
            time.sleep(0.1)
        running.send_signal(signal.SIGINT)
        assert b"interrupted" in running.communicate()[1]
    assert running.returncode == 2
    run = Run(out)
    assert run.context["seam_finished"] == "no"
    assert ("scan.sum.i32", "subject:at=1", 1000) in run.timed
    assert not run.errors
