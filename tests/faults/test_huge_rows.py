"""Huge cases of defined operations, at the least size that is made by repeating rows."""

import math
import re

import pytest

from harness import records, seam

DEFINITIONS = """
import numpy as np
import seamtest

ROWS = "x: u8[M,N], w: u8[N] -> y: u8[M,N]"

@seamtest.op(ROWS)
def mask(x, w):
    return x ^ w

@seamtest.op(ROWS)
def numbered(x, w):
    return x ^ (np.arange(len(x)) % 256).astype("u1")[:, None]

@seamtest.op(ROWS)
def running(x, w):
    return np.bitwise_xor.accumulate(x, 0)

@seamtest.op("x: T[M,N] -> y: T[N,M]", types={"T": "f32"}, exact="bits")
def turned(x):
    return x.T
"""
KERNEL = """
import numpy as np

def mask(x, w, *, out):
    np.bitwise_xor(x, w, out=out)
    {then}

numbered = running = mask
"""
SIZES = "u8/M=261960,N=4099"


def check(folder, *args, then="pass", expect):
    (folder / "ops.py").write_text(DEFINITIONS)
    (folder / "mine.py").write_text(KERNEL.format(then=then))
    files = ("--define", "ops.py", "--impl", "mine.py", "--out", "results.jsonl")
    return seam("check", *files, *args, expect=expect, cwd=folder)


def test_the_plan_passes_both_limits(tmp_path):
    (tmp_path / "ops.py").write_text(DEFINITIONS)
    args = ("--define", tmp_path / "ops.py", "--suite", "huge", "--op", "mask")
    cases = seam("list", "cases", *args).stdout.split()
    sizes = [math.prod(map(int, re.findall(r"=(\d+)", case))) for case in cases]
    assert 2**31 < sizes[0] < 2**32 < sizes[1]


def test_a_right_kernel_passes(tmp_path):
    assert "1 passed" in check(tmp_path, "--case", f"mask/{SIZES}", expect=0).stdout


@pytest.mark.parametrize(
    ("then", "message"),
    [
        ("out[-1, -1] ^= 1", "counting from row 261888, y[71, 4098] is"),
        ("out.ravel()[2**29 :][:9999] = out.ravel()[:9999]", "counting from row 130944, y[32, "),
    ],
)
def test_a_wrong_row_is_located(then, message, tmp_path):
    check(tmp_path, "--case", f"mask/{SIZES}", then=then, expect=1)
    (record,) = records(tmp_path / "results.jsonl", "case")
    assert message in record["message"]


@pytest.mark.parametrize(
    ("case", "reason"),
    [
        (f"numbered/{SIZES}", "depends on where it lies"),
        (f"running/{SIZES}", "no independent rows"),
        (f"mask/{SIZES}/x.layout=transposed", "needs dense"),
    ],
)
def test_rows_that_cannot_repeat_are_skipped(case, reason, tmp_path):
    check(tmp_path, "--case", case, expect=2)
    (record,) = records(tmp_path / "results.jsonl", "case")
    assert (record["status"], reason in record["message"]) == ("skipped", True)


def test_an_operation_without_rows_is_named(tmp_path):
    done = check(tmp_path, "--suite", "huge", "--op", "turned", expect=2)
    assert "the huge suite has no case for turned" in done.stderr
