"""The operations that move or pick elements, against answers worked out by hand."""

import math

import numpy as np
import pytest

from running import run

NAN, INF = math.nan, math.inf
GRID = np.array([[1, 2, 3], [4, 5, 6]], np.int32)
# A signalling NaN, a negative one with a payload, -0.0 and the least subnormal.
ODD_BITS = np.array([0x7F800001, 0xFFC01234, 0x80000000, 1], np.uint32)


def f32(*values):
    return np.array(values, np.float32)


def i64(*values):
    return np.array(values, np.int64)


def test_transpose_swaps_the_first_two_axes_by_default():
    assert run("transpose", GRID)[0].tolist() == [[1, 4], [2, 5], [3, 6]]
    cube = np.arange(6).reshape(1, 2, 3)
    assert run("transpose", cube, first=2, second=0)[0].tolist() == [
        [[0], [3]],
        [[1], [4]],
        [[2], [5]],
    ]


def test_gather_takes_whole_slices_or_single_elements():
    assert run("gather", GRID, i64(2, 2, 0), axis=1)[0].tolist() == [[3, 3, 1], [6, 6, 4]]
    assert run("gather", GRID, i64([1, 0, 1]), form="along")[0].tolist() == [[4, 2, 6]]
    assert run("gather", GRID, i64())[0].shape == (0, 3)


def test_moved_elements_keep_their_bits():
    odd, backwards = ODD_BITS.view(np.float32), i64(3, 2, 1, 0)
    moved = [
        run("transpose", odd.reshape(4, 1))[0][0],
        run("gather", odd[::-1], backwards)[0],
        run("scatter", np.zeros(4, np.float32), backwards, odd[::-1])[0],
        run("top_k", odd, k=4)[0][[0, 1, 3, 2]],
    ]
    assert [each.view(np.uint32).tolist() for each in moved] == [ODD_BITS.tolist()] * 4
    assert run("gather", i64(2**63 - 1, 2**53 + 1), i64(1, 0))[0].tolist() == [2**53 + 1, 2**63 - 1]


@pytest.mark.parametrize(
    ("combine", "expected"),
    [("set", [3, 20, 7]), ("sum", [63, 20, 37]), ("min", [3, 20, 7]), ("max", [50, 20, 30])],
)
def test_scatter_includes_the_old_value(combine, expected):
    result = run("scatter", i64(10, 20, 30), i64(0, 2, 0), i64(50, 7, 3), combine=combine)
    assert result[0].tolist() == expected


def test_scatter_of_nothing_leaves_the_values():
    assert run("scatter", f32(1, 2), i64(), f32())[0].tolist() == [1, 2]


def test_scatter_rounds_a_half_sum_once():
    ones = np.ones(4, np.float16)
    result = run("scatter", np.float16([2048]), i64(0, 0, 0, 0), ones, combine="sum")
    assert result[0].tolist() == [2052]


@pytest.mark.parametrize(
    ("values", "params", "expected"),
    [
        (f32(3, 9, 1, 9, 5), {"k": 3}, [1, 3, 4]),
        (f32(3, 9, 1, 9, 5), {"k": 4, "combine": "min"}, [2, 0, 4, 1]),
        (f32(INF, -NAN, 1), {"k": 2}, [1, 0]),
        (f32(-NAN, INF, 1), {"k": 3, "combine": "min"}, [2, 1, 0]),
        (f32(-0.0, 0), {"k": 1}, [0]),
        (i64(2**62, 2**62 + 1), {"k": 1}, [1]),
        (f32(1, 2), {"k": 0}, []),
    ],
)
def test_top_k(values, params, expected):
    assert run("top_k", values, **params)[1].tolist() == expected


@pytest.mark.parametrize(
    ("params", "expected"),
    [
        ({}, [6, 0, 8]),
        ({"combine": "max"}, [4, -INF, 8]),
        ({"combine": "product", "has_init": 1, "init": 3}, [24, 3, 24]),
        ({"combine": "count"}, [2, 0, 1]),
    ],
)
def test_segments_leave_out_both_ends(params, expected):
    result = run("segmented_reduce", f32(1, 2, 4, 8, 16), i64(1, 3, 3, 4), **params)
    assert result[0].tolist() == expected


def test_a_segment_of_no_values_still_has_a_result():
    assert run("segmented_reduce", f32(), i64(0, 0), combine="min")[0].tolist() == [INF]
    assert run("segmented_reduce", f32(1, 2), i64(1))[0].shape == (0,)
