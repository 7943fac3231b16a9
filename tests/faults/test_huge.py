"""The huge suite's formulas, checked at sizes that take no time."""

import json
import math

import pytest

from fault_collection import FOLDER, check, planted
from harness import records, seam

PLAN = [c for c in seam("list", "cases", "--suite", "huge").stdout.split() if "landmarks" in c]

# By rank. Between them: one element, ragged stairs, bands of several lines, and several chunks.
SHAPES = {
    1: ["1", "102", "1100003"],
    2: ["1x1", "2x3", "2111x3", "3x2111", "307x509"],
    3: ["1x1x1", "5x103x7", "47x3x53"],
}


def reshaped(case, shape):
    parts = case.split("/")
    return "/".join([*parts[:2], shape, *parts[3:]])


def extents(case):
    return [int(extent) for extent in case.split("/")[2].split("x")]


def verdict(impl, case, folder, expect):
    check(impl, "--case", case, "--out", folder / "results.jsonl", expect=expect)
    (record,) = records(folder / "results.jsonl", "case")
    return record


@pytest.mark.parametrize("case", sorted({reshaped(c, str(len(extents(c)))) for c in PLAN}))
def test_formulas_agree_with_the_reference(case):
    (rank,) = extents(case)
    for shape in SHAPES[rank]:
        assert "1 passed" in check("reference", "--case", reshaped(case, shape), expect=0).stdout


def test_plan_passes_32_bits_wherever_the_tensors_fit():
    largest = {}
    for case in PLAN:
        op = case.split("/")[0]
        largest[op] = max(largest.get(op, 0), math.prod(extents(case)))
    assert 2**30 < largest.pop("gradient") < 2**31
    assert len(largest) == 10
    assert min(largest.values()) > 2**32


@pytest.mark.parametrize(
    ("fault", "case", "message"),
    [
        ("reduce.third_pass_missing", "reduce/u8/20000/combine=sum", "expected"),
        ("scan.third_level_missing", "scan/u8/20000/combine=sum", "[16384]"),
        ("select.offsets_restart", "select/u8+u8/20000", "[0]"),
        ("scan.vector_store_past_end", "scan/u8/131/combine=sum", "past the end"),
        ("scan.scratch_one_flag_short", "scan/u8/129/combine=sum", "scratch"),
        ("sort.input_used_as_buffer", "sort/u8/129", "after the call, input"),
        ("gradient.lone_row_ignored", "gradient/f32/129x2", "[127, 0]"),
    ],
)
def test_a_wrong_result_is_located(fault, case, message, tmp_path):
    record = verdict(planted(fault), f"{case}/fill=landmarks", tmp_path, expect=1)
    assert record["status"] == "fail"
    assert message in record["message"], json.dumps(record)


def test_a_hash_is_held_to_the_law(tmp_path):
    case = "hash/u8+u8/129/fill=landmarks,pair=last"
    record = verdict(planted("hash.lone_element_unhashed"), case, tmp_path, expect=1)
    assert "hash alike" in record["message"]


@pytest.mark.parametrize(
    ("case", "reason"),
    [
        ("scan/u8/4000000000/combine=sum", "needs 18.6 GiB"),
        ("scan/f32/100/combine=sum", "only for the huge suite's cases"),
        ("reduce/f32/2x16777217/combine=sum,axis=1", "only for the huge suite's cases"),
        ("gradient/f32/2x33554470", "only for the huge suite's cases"),
    ],
)
def test_what_cannot_be_done_is_skipped_with_a_reason(case, reason, tmp_path):
    record = verdict(FOLDER / "planted.so", f"{case}/fill=landmarks", tmp_path, expect=2)
    assert record["status"] == "skipped"
    assert reason in record["message"]


def test_a_tile_squared_is_within_reach():
    impl = planted("reduce.third_pass_missing", 4096)
    check(impl, "--suite", "huge", "--op", "reduce", "--fail-fast", expect=1)
