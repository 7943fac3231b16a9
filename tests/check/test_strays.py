"""An access to the unmapped pages around a tensor is named, and costs no worker."""

import pytest

from checking import build_scan, cases, check_file


@pytest.mark.parametrize(
    ("mistake", "guard", "words"),
    [
        ("reads_past", "page", "past the end of input values, at end + 2,"),
        ("reads_before", "page_before", "before the start of input values, at start - 3,"),
        ("reads_far", "garbage", "past the end of input values, at end + 100000,"),
        ("writes_past", "page", "wrote past the end of output values, at end + 1,"),
        ("reads_on", "page", "past the end of input values, at end + 0, and then crashed in run"),
    ],
)
def test_a_stray_access_names_the_tensor_and_the_distance(mistake, guard, words, tmp_path):
    plan = [f"--case=scan/i32/{n}/guard={guard}" for n in (5, 64)]
    check_file(tmp_path, build_scan(tmp_path, mistake), plan=plan, expect=1)
    assert [(case["status"], words in case["message"]) for case in cases(tmp_path)] == [
        ("crash", True)
    ] * 2


def test_an_operation_is_not_given_up_for_crashes_that_are_understood(tmp_path):
    check_file(tmp_path, build_scan(tmp_path, "reads_far"), "--no-diagnosis", expect=1)
    assert len(cases(tmp_path, "crash")) > 100 and not cases(tmp_path, "skipped")


def test_a_stray_access_between_two_calls_is_not_lost(tmp_path):
    (tmp_path / "mine.py").write_text("""
import ctypes
ends = []
def supports(call):
    return not ends or ctypes.c_int8.from_address(ends[0]).value or True
def scan(values, *, out):
    ends.append(values.ctypes.data + values.nbytes)
    values.cumsum(out=out)
""")
    check_file(
        tmp_path, "mine.py", plan=[f"--case=scan/i32/{n}/guard=page" for n in (5, 6)], expect=1
    )
