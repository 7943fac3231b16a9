"""softmax, the norms, matmul and attention, against answers worked out by hand."""

import math

import numpy as np
import pytest
from numpy.testing import assert_allclose

from running import run

NAN, INF, LN3 = math.nan, math.inf, math.log(3)


def f64(*values):
    return np.array(values, np.float64)


@pytest.mark.parametrize("shift", [0, 1e4, -1e4])
def test_softmax_ignores_a_shift_and_a_masked_element(shift):
    logits = f64(0, LN3, -INF) + shift
    assert_allclose(run("softmax", logits)[0], [0.25, 0.75, 0])
    assert_allclose(run("softmax", logits, log=1)[0], [math.log(0.25), math.log(0.75), -INF])


def test_a_free_row_changes_no_other():
    rows = f64([-INF, -INF], [5, 5], [INF, 0], [NAN, 0])
    assert run("softmax", rows, axis=1)[0][1].tolist() == [0.5, 0.5]


@pytest.mark.parametrize("mean", [0, 1e9])
def test_layer_norm_divides_by_n_with_eps_inside_the_root(mean):
    result = run("normalize", f64(-3, 3) + mean, f64(10, 20), f64(1, 2), eps=16)
    assert_allclose(result[0], [-5, 14])


def test_rms_norm_keeps_the_mean():
    assert_allclose(run("normalize", f64(1, 7), f64(6, 12), kind="rms", eps=11)[0], [1, 14])


def test_matmul():
    assert run("matmul", f64([1, 2], [3, 4]), f64([5], [6]))[0].tolist() == [[17], [39]]
    assert run("matmul", np.zeros((2, 0)), np.zeros((0, 1)))[0].tolist() == [[0], [0]]
    lowest = np.full((1, 3), -128, np.int8)
    assert run("matmul", lowest, lowest.T)[0].tolist() == [[49152]]


@pytest.mark.parametrize(
    ("causal", "queries", "expected"),
    [
        ("none", 2, [7, 7]),
        ("top_left", 1, [4]),
        ("bottom_right", 1, [7]),
        ("top_left", 3, [4, 7, 7]),
        ("bottom_right", 3, [NAN, 4, 7]),
    ],
)
def test_attention_masks(causal, queries, expected):
    q = np.full((1, 1, queries, 4), 0.5)  # the default scale is 1/2, so the scores are 0 and ln 3
    k, v = f64(0, LN3).repeat(4).reshape(1, 1, 2, 4), f64(4, 8).reshape(1, 1, 2, 1)
    assert_allclose(run("attention", q, k, v, causal=causal)[0].ravel(), expected)


def test_neighbouring_heads_share_a_group():
    q, k, v = np.ones((1, 4, 1, 1)), np.ones((1, 2, 1, 1)), f64(10, 20).reshape(1, 2, 1, 1)
    assert run("attention", q, k, v)[0].ravel().tolist() == [10, 10, 20, 20]
