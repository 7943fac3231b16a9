"""The references against NumPy, on seeded data of every type that both have."""

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from running import run

REAL = ["i1", "u1", "i2", "u2", "i4", "u4", "i8", "u8", "f2", "f4", "f8"]
SHAPE = (3, 5, 37)


def data(dtype, shape=SHAPE):
    values = np.random.default_rng(7).integers(0 if dtype[0] == "u" else -9, 10, shape)
    return (values + 1j * values[::-1] if dtype[0] == "c" else values).astype(dtype)


def indices(length, shape):
    return np.random.default_rng(8).integers(0, length, shape)


def resized(axis, extent):
    return (*SHAPE[:axis], extent, *SHAPE[axis + 1 :])


def normal(*shapes):
    random = np.random.default_rng(9)
    return [random.normal(size=shape) for shape in shapes]


def assert_rounded(result, wide, dtype):
    assert result.dtype == dtype and result.shape == wide.shape
    limits = np.finfo(dtype)
    assert_allclose(result, wide, rtol=limits.eps, atol=max(limits.smallest_subnormal, 1e-14))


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


@pytest.mark.parametrize("dtype", ["u1", "i8", "f2", "c16"])
def test_transpose_and_gather(dtype):
    x = data(dtype)
    for axis, length in enumerate(SHAPE):
        swapped = run("transpose", x, first=axis, second=(axis + 1) % 3)[0]
        assert_array_equal(swapped, x.swapaxes(axis, (axis + 1) % 3), strict=True)
        line, each = indices(length, 6), indices(length, resized(axis, 6))
        assert_array_equal(run("gather", x, line, axis=axis)[0], x.take(line, axis), strict=True)
        along = run("gather", x, each.astype(np.int32), axis=axis, form="along")[0]
        assert_array_equal(along, np.take_along_axis(x, each, axis), strict=True)


@pytest.mark.parametrize("axis", [0, 1, 2])
@pytest.mark.parametrize("dtype", ["u2", "i8", "f2"])
def test_scatter(dtype, axis):
    x, updates = data(dtype), data(dtype, resized(axis, 6))
    line, each = indices(SHAPE[axis], 6), indices(SHAPE[axis], updates.shape)
    along = list(np.indices(updates.shape))
    along[axis] = each
    forms = [("take", line, (slice(None),) * axis + (line,)), ("along", each, tuple(along))]
    for form, given, cells in forms:
        for combine, ufunc in [("sum", np.add), ("min", np.minimum), ("max", np.maximum)]:
            expected = x.copy()
            ufunc.at(expected, cells, updates)
            result = run("scatter", x, given, updates, axis=axis, form=form, combine=combine)[0]
            assert_array_equal(result, expected, strict=True)
        expected = x.copy()
        expected[cells] = updates
        assert_array_equal(run("scatter", x, given, updates, axis=axis, form=form)[0], expected)


@pytest.mark.parametrize("axis", [0, 1, 2])
@pytest.mark.parametrize("dtype", ["i1", "u8", "f4"])
def test_top_k_and_segments(dtype, axis):
    x = data(dtype)
    wide = x.astype(np.float64)
    for combine, keys in [("max", -wide), ("min", wide)]:
        order = np.argsort(keys, axis, kind="stable").take(range(3), axis)
        values, positions = run("top_k", x, k=3, axis=axis, combine=combine)
        assert_array_equal(positions, order, strict=True)
        assert_array_equal(values, np.take_along_axis(x, order, axis), strict=True)
    offsets = np.sort(indices(SHAPE[axis] + 1, 5))
    sums = [piece.sum(axis) for piece in np.split(wide, offsets, axis)[1:-1]]
    assert_array_equal(run("segmented_reduce", x, offsets, axis=axis)[0], np.stack(sums, axis))


def softmax(x, axis=-1):
    powers = np.exp(x - x.max(axis, keepdims=True))
    return powers / powers.sum(axis, keepdims=True)


@pytest.mark.parametrize("dtype", ["f2", "f4", "f8"])
def test_softmax_and_normalize(dtype):
    x, weight, bias = (each.astype(dtype) for each in normal(SHAPE, SHAPE[2], SHAPE[2]))
    wide = x.astype(np.float64)
    for axis in range(3):
        assert_rounded(run("softmax", x, axis=axis)[0], softmax(wide, axis), dtype)
        assert_rounded(run("softmax", x, axis=axis, log=1)[0], np.log(softmax(wide, axis)), dtype)
    layer = (wide - wide.mean(2, keepdims=True)) / np.sqrt(wide.var(2, keepdims=True) + 0.125)
    assert_rounded(run("normalize", x, weight, bias, eps=0.125)[0], layer * weight + bias, dtype)
    rms = wide / np.sqrt((wide**2).mean(2, keepdims=True) + 0.125)
    assert_rounded(run("normalize", x, weight, eps=0.125, kind="rms")[0], rms * weight, dtype)


@pytest.mark.parametrize("batch", [(), (2,), (2, 3)])
def test_matmul(batch):
    a, b = normal((*batch, 5, 37), (*batch, 37, 4))
    assert_rounded(run("matmul", a, b)[0], a @ b, "f8")
    a, b = ((40 * each).clip(-128, 127).astype(np.int8) for each in (a, b))
    assert_array_equal(run("matmul", a, b)[0], a.astype(np.int32) @ b, strict=True)


@pytest.mark.parametrize(
    ("causal", "diagonal"), [("none", 9), ("top_left", 0), ("bottom_right", 4)]
)
def test_attention(causal, diagonal):
    q, k, v = normal((2, 6, 5, 4), (2, 2, 9, 4), (2, 2, 9, 3))
    for given, scale in [(0, 0.5), (0.3, 0.3)]:
        scores = scale * q @ k.repeat(3, axis=1).swapaxes(2, 3)
        weights = softmax(np.where(np.tri(5, 9, diagonal, bool), scores, -np.inf))
        result = run("attention", q, k, v, causal=causal, scale=given)[0]
        assert_rounded(result, weights @ v.repeat(3, axis=1), "f8")
