"""Each coverage rule is in the plan, and the plan finds what a narrow kernel accepts."""

import re

import pytest

from checking import check_file
from defining import ROW_SUM, check, passes, run, write
from harness import seam


def listed_rules(suite):
    lines = seam("list", "rules", "--suite", suite).stdout.splitlines()
    return [line.split()[0] for line in lines if not line.startswith(" ")]


def test_a_second_rule_is_refused_and_not_dropped():
    refused = seam("list", "cases", "--rule", "fills", "--rule", "lengths", expect=2)
    assert "one rule" in refused.stderr


def test_the_rules_make_up_the_plan(tmp_path):
    write(tmp_path, ROW_SUM)
    ops = [f"--op={op}" for op in ("row_sum", "histogram", "select", "top_k", "segmented_reduce")]

    def planned(*args):
        return set(run(tmp_path, "list", "cases", "--suite", "quick", *ops, *args).stdout.split())

    by_rule = {rule: planned("--rule", rule) for rule in listed_rules("quick") if rule != "hints"}
    assert all(by_rule.values())
    assert set().union(*by_rule.values()) == planned()


@pytest.mark.parametrize(
    ("op", "rule", "patterns"),
    [
        ("row_sum", "lengths", [rf"N={n}\b" for n in range(1, 4201, 997)]),
        ("row_sum", "long-extents", [r"M=[67]\d{4}\b", r"N=[67]\d{4}\b"]),
        ("row_sum", "far-strides", [r"layout=far\b", "layout=farther"]),
        ("row_sum", "two-regimes", [r"split=\d+.*then="]),
        ("scan", "plain-call", [r"^scan/f32/\d+/combine=sum/\S*mark=nan\b", "layout=transposed"]),
        ("histogram", "counts", [r"/1677\d{4}/"]),
    ],
)
def test_a_standard_rule_holds(tmp_path, op, rule, patterns):
    write(tmp_path, ROW_SUM)
    ids = run(tmp_path, "list", "cases", "--op", op, "--rule", rule).stdout
    assert not [pattern for pattern in patterns if not re.search(pattern, ids, re.MULTILINE)]


def test_an_offset_in_32_bits_fails_on_a_small_tensor(tmp_path):
    kernel = """
    def row_sum(x):
        offsets = np.arange(len(x)) * (x.strides[0] // x.itemsize)
        return np.where(offsets == offsets.astype(np.int32), x.sum(-1), np.float32(0))
    """
    write(tmp_path, ROW_SUM, kernel)
    check(tmp_path, "--rule", "layouts")
    assert "layout=far" in check(tmp_path, "--rule", "far-strides", expect=1).stdout


def test_where_is_swept(tmp_path):
    where = ROW_SUM.replace("types=", "where=lambda N: N % 96 == 0, types=")
    write(tmp_path, where, "def row_sum(x): return x.reshape(len(x), -1, 96).sum((1, 2))")
    check(tmp_path)
    assert len({case["extents"]["N"] for case in passes(tmp_path)}) > 20


SCAN_OF_WHOLE_TILES = """
import numpy as np

def supports(call):
    x, p = call.inputs[0], call.params
    is_plain = p["combine"] == "sum" and not p["exclusive"] and not p["has_init"]
    is_i32 = x.type == call.outputs[0].type == "i32"
    return is_plain and is_i32 and x.ndim == 1 and x.size > 0 and x.size % 1024 == 0

def scan(values):
    return np.cumsum(values, dtype=np.int32)
"""

HISTOGRAM_OF_BYTES = """
import numpy as np

def supports(call):
    x, p = call.inputs[0], call.params
    return x.type == "u8" and x.ndim == 1 and (p["bins"], p["min"], p["max"]) == (256, 0, 256)

def histogram(values, *, out):
    out[:] = np.bincount(values, minlength=256)
"""


@pytest.mark.parametrize(
    ("op", "kernel"), [("scan", SCAN_OF_WHOLE_TILES), ("histogram", HISTOGRAM_OF_BYTES)]
)
def test_a_narrow_kernel_runs_hundreds_of_cases(tmp_path, op, kernel):
    (tmp_path / "mine.py").write_text(kernel)
    check_file(tmp_path, "mine.py", plan=["--suite", "quick", "--op", op])
    lengths = [case["shape"][0] for case in passes(tmp_path)]
    assert len(lengths) >= 200
    assert len({length for length in lengths if length > 4096}) >= 10
