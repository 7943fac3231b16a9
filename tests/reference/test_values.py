"""The references against answers worked out from the definitions, apart from the C code."""

import math
from fractions import Fraction

import numpy as np
import pytest
from numpy.testing import assert_array_equal

from running import run

NAN, INF = math.nan, math.inf


def f32(*values):
    return np.array(values, np.float32)


def i32(*values):
    return np.array(values, np.int32)


def test_a_run_is_adjacent_keys_and_zero_is_a_key():
    keys, values, count = run("reduce_by_key", i32(7, 7, 0, 7, 0, 0, 0), i32(1, 2, 3, 4, 1, 2, 3))
    assert (keys.tolist(), values.tolist(), count.tolist()) == ([7, 0, 7, 0], [3, 3, 4, 6], [4])


def test_count_by_key_counts_nan_and_not_negative_zero():
    values = np.concatenate([np.full(129, 5, np.float32), f32(NAN, -0.0, 0)])
    _, counts, _ = run("reduce_by_key", np.zeros(132, np.int64), values, combine="count")
    assert counts.tolist() == [130] and counts.dtype == np.uint32


def test_no_keys_give_no_runs():
    assert run("reduce_by_key", i32(), f32())[2].tolist() == [0]


@pytest.mark.parametrize(
    ("values", "params", "expected"),
    [
        (f32(1, NAN, 2), {}, NAN),
        (f32(1, NAN, 2), {"nan": "skip"}, 3),
        (f32(1, NAN, 2), {"nan": "replace", "nan_value": 10}, 13),
        (f32(NAN, NAN), {"combine": "min", "nan": "skip"}, INF),
        (f32(NAN, NAN), {"combine": "min", "nan": "skip_unless_all"}, NAN),
        (f32(NAN), {"combine": "max", "nan": "skip_unless_all", "has_init": 1, "init": 4}, 4),
        (f32(INF, -INF), {"nan": "skip"}, NAN),
        (f32(INF, INF), {"combine": "min"}, INF),
        (f32(NAN, 1), {"combine": "max"}, NAN),
        (f32(), {"combine": "max"}, -INF),
        (i32(), {"combine": "min"}, 2**31 - 1),
        (i32(), {"combine": "product", "has_init": 1, "init": 6}, 6),
        (i32(3, 0, 5, 0), {"combine": "last_nonzero"}, 5),
        (i32(3, 0, 5), {"combine": "count", "has_init": 1, "init": 10}, 12),
        (f32(NAN, 1), {"combine": "all"}, 1),
        (f32(-0.0, 0), {"combine": "any"}, 0),
        (np.ones(5000, np.float16), {}, 5000),
        (np.array([2**32 - 1, 2], np.uint32), {}, 1),
        (np.array([2**63, 1], np.uint64), {"combine": "max"}, 2**63),
        (np.array([1 + 2j, complex(1, NAN)], np.complex64), {"nan": "skip"}, 1 + 2j),
    ],
)
def test_reduce(values, params, expected):
    assert_array_equal(run("reduce", values, **params)[0], [expected])


def test_the_output_type_is_the_accumulator():
    ones = np.ones(300, np.uint8)
    assert run("reduce", ones)[0].tolist() == [300]
    assert run("reduce", ones, flags=["--out-type", "u8"])[0].tolist() == [44]
    assert run("reduce", -ones.astype(np.int8), flags=["--out-type", "i64"])[0].tolist() == [-300]


def test_scans():
    assert run("scan", i32(1, 2, 3), exclusive=1, has_init=1, init=10)[0].tolist() == [10, 11, 13]
    assert run("scan", i32(0, 4, 0, 2, 0), combine="last_nonzero")[0].tolist() == [0, 4, 4, 2, 2]
    filled = run("scan", f32(NAN, 3, NAN, 1), combine="min", nan="skip_unless_all")[0]
    assert_array_equal(filled, [NAN, 3, 3, 1])


@pytest.mark.parametrize("in_place", ["none", "values", "keys"])
def test_each_run_of_a_scan_starts_from_init(in_place):
    params = {"exclusive": 1, "has_init": 1, "init": 5, "in_place": in_place}
    scanned = run("scan_by_key", i32(0, 0, 5, 5, 5, 0), i32(1, 2, 3, 4, 5, 6), **params)[0]
    assert scanned.tolist() == [5, 6, 5, 8, 12, 5]


def test_arg_reduce():
    assert run("arg_reduce", f32(1, 0.0, -0.0, 1))[1].tolist() == [1]
    assert run("arg_reduce", f32(1, NAN, 9, NAN), combine="max")[1].tolist() == [1]
    assert run("arg_reduce", f32(NAN, -INF, NAN), combine="max", nan="skip")[1].tolist() == [1]


def test_gradient():
    down, across = run("gradient", f32([1, 2, 4, 8]))
    assert (down.tolist(), across.tolist()) == ([[0, 0, 0, 0]], [[1, 1.5, 3, 4]])


@pytest.mark.parametrize(
    ("params", "expected"),
    [({}, [3, 4]), ({"outside": "drop"}, [1, 2]), ({"outside": "drop", "upper": "open"}, [1, 1])],
)
def test_histogram_limits(params, expected):
    samples = f32(-INF, 0.5, 1, 2, 3, 3.5, INF, NAN)
    assert run("histogram", samples, bins=2, min=1, max=3, **params)[0].tolist() == expected


def test_an_f16_sample_is_binned_in_wider_arithmetic():
    counts = run("histogram", np.ones(1, np.float16), bins=4096, min=-2048, max=2048)[0]
    assert np.flatnonzero(counts).tolist() == [2049]


@pytest.mark.parametrize(
    ("dtype", "low", "high", "bins"),
    [
        (np.int64, -(2.0**63), 2.0**63, 997),
        (np.uint64, 0.375, 2.0**64, 1001),
        (np.float64, -1.0, 2.0, 3000),
        (np.float64, -(2.0**-100), 2.0**100, 7),
    ],
)
def test_histogram_edges_are_exact(dtype, low, high, bins):
    low_exact, width = Fraction(low), Fraction(high) - Fraction(low)
    edges = [low_exact + width * k / bins for k in range(1, bins)]
    if dtype is np.float64:
        samples = [math.nextafter(float(e), to) for e in edges for to in (-INF, float(e), INF)]
    else:
        samples = [math.floor(edge) + step for edge in edges for step in (-1, 0, 1)]
    expected = [math.floor((Fraction(x) - low_exact) * bins / width) for x in samples]
    counts = run("histogram", np.array(samples, dtype), bins=bins, min=low, max=high)[0]
    assert_array_equal(counts, np.bincount(expected, minlength=bins))


OTHER_NAN = np.array([0xFFC01234], np.uint32).view(np.float32)


@pytest.mark.parametrize(
    ("a", "b", "expected"),
    [
        (f32(NAN), OTHER_NAN, True),
        (f32(0.0, INF), f32(-0.0, INF), True),
        (f32(NAN), f32(INF), False),
        (f32(1, 2), f32(2, 1), False),
        (f32(0), i32(0), False),
        (f32(1, 2), f32([1, 2]), False),
        (np.zeros((0, 2)), np.zeros((2, 0)), False),
        (np.array([2**62], np.int64), np.array([2**62 + 1], np.int64), False),
    ],
)
def test_hash_agrees_with_equal(a, b, expected):
    hashes = run("hash", a, b)[0]
    assert run("equal", a, b)[0].tolist() == [expected]
    assert (hashes[0] == hashes[1]) == expected


def test_atol_is_strict():
    assert run("equal", f32(1), f32(1.5), atol=0.5)[0].tolist() == [0]
    assert run("equal", f32(1), f32(1.25), atol=0.5)[0].tolist() == [1]


def test_the_hash_is_the_documented_function():
    mask, step = 2**64 - 1, 0x9E3779B97F4A7C15

    def finish(z, added):
        for term in (step, added):
            z = (z + term) & mask
            z = (z ^ z >> 30) * 0xBF58476D1CE4E5B9 & mask
            z = (z ^ z >> 27) * 0x94D049BB133111EB & mask
            z ^= z >> 31
        return z

    def term(index, word):
        z = (word + (index + 1) * step) & mask
        for multiplier in (0xB5297A4E, 0xD3A2646E, 0x8DA6B346):
            z ^= (z & 0xFFFFFFFF) * multiplier
            z = (z << 32 | z >> 32) & mask
        return z

    header = finish(finish(finish(2, 32), 1), 5)  # kDLFloat, 32 bits, rank 1, 5 elements
    words = [0x40000000_3F800000, 0xFFFFFFFF_00000000, 0x3F800000]
    total = sum(term(i, word) for i, word in enumerate(words)) & mask
    assert run("hash", f32(1, 2, -0.0, NAN, 1))[0].tolist() == [finish(header, total)]


@pytest.mark.parametrize(
    ("params", "order"),
    [
        ({}, [5, 1, 3, 2, 0, 4]),
        ({"descending": 1}, [0, 4, 2, 1, 3, 5]),
        ({"nan": "by_sign"}, [4, 5, 1, 3, 2, 0]),
        ({"zeros": "signed"}, [5, 3, 1, 2, 0, 4]),
    ],
)
def test_sort_orders_nans_and_zeros_and_keeps_bits(params, order):
    keys = np.concatenate([f32(NAN, 0.0, 1, -0.0), OTHER_NAN, f32(-INF)])
    sorted_keys, moved = run("sort", keys, np.arange(6, dtype=np.int32), **params)
    assert moved.tolist() == order
    assert sorted_keys.tobytes() == keys[order].tobytes()
