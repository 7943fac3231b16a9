"""A run is never silent, and what is done to it from outside is not the kernel's fault."""

import os
import signal
import subprocess
import time
from pathlib import Path

import pytest

from checking import build_scan, cases, is_alive, statuses, wait_for
from harness import SEAM, records

PLAN = [f"--case=scan/i32/{n}" for n in range(1, 16)]
FAILS_THEN_HANGS = """
import pathlib, subprocess, time
def scan(values, *, out):
    if len(values) == 3:
        child = subprocess.Popen(["sleep", "100"])
        pathlib.Path("pid").write_text(str(child.pid))
        pathlib.Path("pid").rename("child.pid")
        time.sleep(100)
    out[...] = values.cumsum() + (len(values) == 2)
"""


def start(folder, impl, *args):
    command = [SEAM, "check", "--impl", impl, *PLAN, "--out", "out.jsonl", *args]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    return subprocess.Popen(command, cwd=folder, **pipes)


def start_dawdling(folder, *args):
    """Returns the supervisor and its worker's id, once a case has passed."""
    run, out = start(folder, build_scan(folder, "dawdles"), *args), folder / "out.jsonl"
    wait_for(lambda: out.exists() and '"pass"' in out.read_text())
    listing = subprocess.run(["pgrep", "-P", str(run.pid)], capture_output=True, check=True)
    return run, int(listing.stdout)


@pytest.mark.parametrize("how", [signal.SIGINT, signal.SIGTERM, signal.SIGHUP, signal.SIGKILL])
def test_a_signal_gets_the_summary_and_leaves_no_child(how, tmp_path):
    (tmp_path / "mine.py").write_text(FAILS_THEN_HANGS)
    with start(tmp_path, "mine.py") as run:
        assert run.stdout.readline().startswith(
            "first failure: mine scan/i32/2/combine=sum: values[0]"
        )
        wait_for((tmp_path / "child.pid").exists)
        run.send_signal(how)
        summary = run.stdout.read()
    wait_for(lambda: not is_alive(int(Path(tmp_path, "child.pid").read_text())))
    assert not records(tmp_path / "out.jsonl", "end")
    if how != signal.SIGKILL:
        assert run.returncode == 2
        assert "--case scan/i32/2" in summary and "INTERRUPTED: 1 passed, 1 failed" in summary


def test_a_pipe_gets_progress_even_while_a_case_hangs(tmp_path):
    (tmp_path / "mine.py").write_text(FAILS_THEN_HANGS)
    with start(tmp_path, "mine.py", "--tap") as run:
        assert run.stderr.readline().startswith("# first failure: ")
        while not (line := run.stderr.readline()).endswith("2 cases, 1 failed\n"):
            assert line.startswith("# ")
        run.terminate()
        lines = run.stdout.read().splitlines()
    assert lines[1].startswith("not ok 1 ") and lines[-1].startswith("Bail out! interrupted")


def test_a_paused_job_is_no_timeout(tmp_path):
    run, worker = start_dawdling(tmp_path, "--timeout", "2")
    with run:
        for pid in (worker, run.pid):
            os.kill(pid, signal.SIGSTOP)
        time.sleep(3)
        for pid in (run.pid, worker):
            os.kill(pid, signal.SIGCONT)
            time.sleep(0.2)
    assert statuses(tmp_path) == {"pass": len(PLAN)}


@pytest.mark.parametrize("how", [signal.SIGKILL, signal.SIGUSR1])
def test_a_worker_killed_from_outside_is_no_crash(how, tmp_path):
    run, worker = start_dawdling(tmp_path)
    os.kill(worker, how)
    assert "was killed" in run.communicate()[0]
    assert (run.returncode, statuses(tmp_path)) == (0, {"pass": len(PLAN)})


def test_a_kernel_that_kills_its_worker_is_a_crash(tmp_path):
    source = (
        "import os\ndef scan(values, *, out):\n    if len(values) == 2: os.kill(os.getpid(), 9)\n"
    )
    (tmp_path / "mine.py").write_text(source + "    values.cumsum(out=out)\n")
    start(tmp_path, "mine.py").communicate()
    assert [case["shape"] for case in cases(tmp_path, "crash")] == [[2]]
