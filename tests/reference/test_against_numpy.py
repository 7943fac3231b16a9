"""The references against NumPy, on seeded data of every type that both have."""

import numpy as np
import pytest
from numpy.testing import assert_array_equal

from running import run

REAL = ["i1", "u1", "i2", "u2", "i4", "u4", "i8", "u8", "f2", "f4", "f8"]
SHAPE = (3, 5, 37)


def data(dtype, shape=SHAPE):
    values = np.random.default_rng(7).integers(0 if dtype[0] == "u" else -9, 10, shape)
    return (values + 1j * values[::-1] if dtype[0] == "c" else values).astype(dtype)


@pytest.mark.parametrize("axis", [0, 1, 2])
@pytest.mark.parametrize("dtype", REAL)
def test_folds(dtype, axis):
    x = data(dtype)
    wide = x.astype(np.float64)
    for combine, ufunc in [("sum", np.add), ("min", np.minimum), ("max", np.maximum)]:
        reduced = ufunc.reduce(wide, axis, keepdims=True)
        assert_array_equal(run("reduce", x, combine=combine, axis=axis)[0], reduced)
        scanned = ufunc.accumulate(wide, axis)
        assert_array_equal(run("scan", x, combine=combine, axis=axis)[0], scanned)
    for combine, function in [("count", np.count_nonzero), ("all", np.all), ("any", np.any)]:
        expected = function(x, axis, keepdims=True)
        assert_array_equal(run("reduce", x, combine=combine, axis=axis)[0], expected)
    for combine, function in [("min", np.argmin), ("max", np.argmax)]:
        expected = function(x, axis, keepdims=True)
        assert_array_equal(run("arg_reduce", x, combine=combine, axis=axis)[1], expected)
    assert_array_equal(run("reduce", x, combine="product")[0], wide.prod(0, keepdims=True))


@pytest.mark.parametrize("dtype", [*REAL, "c8", "c16"])
def test_by_key(dtype):
    x = data(dtype)
    keys = np.random.default_rng(8).integers(0, 2, SHAPE[2]).astype(np.uint64)
    starts = np.flatnonzero(np.r_[True, keys[1:] != keys[:-1]])
    wide = x.astype(np.complex128)
    run_keys, sums, _ = run("reduce_by_key", keys, x, axis=2)
    assert_array_equal(run_keys, keys[starts])
    assert_array_equal(sums, np.add.reduceat(wide, starts, axis=2))
    pieces = [piece.cumsum(2) for piece in np.split(wide, starts[1:], axis=2)]
    assert_array_equal(run("scan_by_key", keys, x, axis=2)[0], np.concatenate(pieces, axis=2))


@pytest.mark.parametrize("dtype", ["f4", "f8", "c8", "c16"])
def test_gradient(dtype):
    x = (data(dtype) * np.random.default_rng(9).random(SHAPE)).astype(dtype)
    for ours, theirs in zip(run("gradient", x), np.gradient(x, axis=(1, 2)), strict=True):
        assert_array_equal(ours, theirs, strict=True)


@pytest.mark.parametrize("dtype", REAL)
def test_histogram_select_and_sort(dtype):
    x = data(dtype)
    counts = run("histogram", x, bins=8, min=-4.5, max=7.5, outside="drop")[0]
    assert_array_equal(counts, [np.histogram(b.astype(float), 8, (-4.5, 7.5))[0] for b in x])

    flags = data("u1", x.size) % 3
    assert_array_equal(run("select", x.ravel(), flags)[0], x.ravel()[flags != 0], strict=True)

    positions = np.broadcast_to(np.arange(SHAPE[2]), SHAPE)
    keys, order = run("sort", x, positions)
    assert_array_equal(keys, np.sort(x), strict=True)
    assert_array_equal(order, np.argsort(x, kind="stable"))
