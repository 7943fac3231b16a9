"""Runs `seam check` on tests/check/subject.c, which misbehaves as it is told."""

import os
import time
from collections import Counter
from pathlib import Path

from harness import BUILD, ROOT, compile_plugin, records, seam

SUBJECT = BUILD / "tests" / "check" / "subject.so"
VECTOR = ROOT / "tests" / "frozen" / "samples" / "vector-1"
SMALL_PLAN = ["--suite", "quick", "--op", "select", "--match", "n<=40"]
SCAN_PLAN = ["--suite", "quick", "--op", "scan"]


def told(**settings):
    return os.environ | {f"SUBJECT_{name.upper()}": str(value) for name, value in settings.items()}


def check(folder, *args, expect=1, plan=SMALL_PLAN, **settings):
    """Leaves its results in `folder`/out.jsonl."""
    command = ["check", "--impl", SUBJECT, *plan, "--out", "out.jsonl", *args]
    return seam(*command, expect=expect, env=told(**settings), cwd=folder, timeout=300)


def cases(folder, status=None):
    return [c for c in records(folder / "out.jsonl", "case") if status in (None, c["status"])]


def statuses(folder):
    return Counter(case["status"] for case in cases(folder))


def verdicts(*paths):
    """Every case with its status, in an order that does not depend on the run."""
    return sorted((c["impl"], c["case"], c["status"]) for p in paths for c in records(p, "case"))


def assert_one_line(done, *words):
    """Lines of progress aside."""
    lines = [line for line in done.stderr.splitlines() if not line.startswith("# ")]
    assert len(lines) == 1, done.stderr
    assert all(word in lines[0] for word in words), done.stderr


def build_scan(folder, mistake="none"):
    """Builds tests/check/host_scan.c as `folder`/mine.so."""
    source = ROOT / "tests" / "check" / "host_scan.c"
    return compile_plugin(source, folder / "mine.so", f'-DMISTAKE="{mistake}"')


def check_file(folder, impl, *args, expect=0, out="out.jsonl", plan=SCAN_PLAN, **options):
    command = ["check", "--impl", impl, *plan, "--jobs", "1", "--out", out, *args]
    return seam(*command, expect=expect, cwd=folder, timeout=300, **options)


def end_record(folder, name="out.jsonl"):
    (end,) = records(folder / name, "end")
    return end


def is_alive(pid):
    try:
        return Path(f"/proc/{pid}/stat").read_text().rsplit(")", 1)[1].split()[0] != "Z"
    except OSError:
        return False


def wait_for(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)
