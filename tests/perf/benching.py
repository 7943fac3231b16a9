"""Running `seam bench` and reading its file. No test here asserts how long anything took."""

import json
from collections import defaultdict
from pathlib import Path

from harness import seam

SUBJECT = Path(__file__).with_name("subject.c")
SCAN = ("--workload", "scan.sum.i32")


def refuse_constant(name):
    raise AssertionError(f"{name} is not JSON")


class Run:
    """`entries` maps (workload, label, n) to its repetitions."""

    def __init__(self, path, done=None):
        self.path, self.done = path, done
        file = json.loads(path.read_text(encoding="utf-8"), parse_constant=refuse_constant)
        self.context = file["context"]
        self.entries = defaultdict(list)
        for entry in file["benchmarks"]:
            workload, label, n = entry["name"].split("/")[:3]
            if entry["run_type"] == "iteration":
                self.entries[workload, label, int(n)].append(entry)
        self.errors = {
            key: entries[0]["error_message"]
            for key, entries in self.entries.items()
            if any(entry.get("error_occurred") for entry in entries)
        }
        self.timed = set(self.entries) - set(self.errors)


def bench(folder, *args, expect=0, name="bench.json", **options):
    out = folder / name
    done = seam("bench", "--repetitions", 2, "--out", out, *args, expect=expect, **options)
    return Run(out, done)
