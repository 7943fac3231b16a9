"""Runs `seam check` on tests/check/subject.c, which misbehaves as it is told."""

import os
from collections import Counter

from harness import BUILD, ROOT, records, seam

SUBJECT = BUILD / "tests" / "check" / "subject.so"
VECTOR = ROOT / "tests" / "frozen" / "samples" / "vector-1"
SMALL_PLAN = ["--suite", "quick", "--op", "select", "--match", "n<=40"]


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
    assert done.stderr.count("\n") == 1, done.stderr
    assert all(word in done.stderr for word in words), done.stderr
