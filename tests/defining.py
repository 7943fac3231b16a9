"""Writes a definition and a kernel as a user would, and checks the one against the other."""

from textwrap import dedent

from harness import records, seam

IMPORTS = "import os\nimport numpy as np\n"

ROW_SUM = """
@seamtest.op("x: T[M,N] -> y: T[M]", types={"T": "f32"})
def row_sum(x):
    return x.sum(-1)
"""

RIGHT_SUM = "def row_sum(x): return x.sum(-1)"
SHORT_SUM = "def row_sum(x): return x[:, :128].sum(-1)"


def write(folder, definition, kernel=""):
    (folder / "ops.py").write_text(f"{IMPORTS}import seamtest\n{dedent(definition)}")
    (folder / "mine.py").write_text(IMPORTS + dedent(kernel))


def run(folder, command, *args, expect=0):
    return seam(command, *args, "--define", "ops.py", expect=expect, cwd=folder, timeout=600)


def check(folder, *args, expect=0, out="out.jsonl"):
    """The quick suite, unless the arguments choose other cases."""
    suite = [] if {"--case", "--vectors", "--suite"} & set(args) else ["--suite", "quick"]
    command = ["--impl", "mine.py", "--jobs", "1", "--out", out, *suite, *args]
    return run(folder, "check", *command, expect=expect)


def passes(folder):
    return [case for case in records(folder / "out.jsonl", "case") if case["status"] == "pass"]
