"""The openmp back end's options, and inputs that the suites do not generate."""

import math
import os
from fractions import Fraction

import numpy as np
import pytest

from harness import records, seam


def run(tmp_path, op, *arguments, inputs, impl="openmp"):
    files = [tmp_path / f"in{i}.npy" for i in range(len(inputs))]
    for file, array in zip(files, inputs, strict=True):
        np.save(file, array)
    seam("run", op, "--impl", impl, *arguments, *files, "--out", tmp_path / "out")
    return [np.load(file) for file in sorted((tmp_path / "out").glob("out*.npy"))]


@pytest.mark.parametrize(
    ("option", "reason"),
    [
        ("threads=0", "from 1 to 1024"),
        ("threads=2x", "from 1 to 1024"),
        ("threads=99999999999999999999", "from 1 to 1024"),
        ("isa=neon", "portable, avx2 or avx512"),
        ("device=1", "the only device is 0"),
        ("thread=2", "unknown option"),
    ],
)
def test_a_bad_option_is_named(option, reason):
    done = seam("check", "--impl", f"openmp:{option}", "--suite", "quick", expect=2)
    assert option in done.stderr
    assert reason in done.stderr


@pytest.mark.parametrize(
    "op", ["scan", "select", "sort", "histogram", "scatter", "top_k", "segmented_reduce", "softmax"]
)
def test_fewer_threads_than_asked_for(op, tmp_path):
    results = tmp_path / "results.jsonl"
    limited = {**os.environ, "OMP_THREAD_LIMIT": "1" if op == "scan" else "2"}
    arguments = ["--impl", "openmp:threads=5", "--suite", "quick", "--op", op, "--out", results]
    seam("check", *arguments, env=limited)
    assert any(case["status"] == "pass" for case in records(results, "case"))


def exact_histogram(samples, bins, low, high):
    counts = [0] * bins
    for x in samples:
        if low <= x < high:
            counts[math.floor((x - low) * bins / (high - low))] += 1
    return counts


@pytest.mark.parametrize("bins", [1, 6, 1000])
@pytest.mark.parametrize(
    ("low", "high"),
    [(1e-30, 600), (-1e-30, 600), (-3e38, 3e38), (-1e-45, 9e18), (2.0**62, 2.0**62 + 2.0**39)],
)
def test_integers_are_binned_exactly_between_any_f32_limits(low, high, bins, tmp_path):
    low, high = (Fraction(float(np.float32(limit))) for limit in (low, high))
    edges = [math.floor(low + (high - low) * k / bins) for k in range(bins + 1)]
    near = [edge + step for edge in [0, *edges] for step in (-1, 0, 1)]
    samples = [x for x in near if abs(x) < 2**63]
    limits = [f"min={float(low)!r}", f"max={float(high)!r}", f"bins={bins}"]
    conventions = ["outside=drop", "upper=open", "precision=input"]
    inputs = [np.array(samples, np.int64)]
    (counts,) = run(tmp_path, "histogram", *limits, *conventions, inputs=inputs)
    assert counts.tolist() == exact_histogram(samples, bins, low, high)


@pytest.mark.parametrize("impl", ["openmp:threads=1", "openmp:threads=3,isa=portable"])
def test_sort_is_stable_when_buckets_are_uneven(impl, tmp_path):
    """Keys of every magnitude leave most in one bucket, level after level, with many ties."""
    random = np.random.default_rng(1)
    count = 300_000
    keys = random.integers(0, 2**64, count, np.uint64) >> random.integers(0, 64, count, np.uint64)
    sorted_keys, order = run(tmp_path, "sort", inputs=[keys, np.arange(count)], impl=impl)
    assert np.array_equal(order, np.argsort(keys, kind="stable"))
    assert np.array_equal(sorted_keys, keys[order])


IMPLS = ["openmp:threads=1", "openmp:threads=3", "openmp:threads=2,isa=portable"]


@pytest.mark.parametrize("impl", IMPLS)
@pytest.mark.parametrize(("dtype", "lowest"), [(np.float32, -110), (np.float64, -750)])
def test_softmax_is_accurate_down_to_the_subnormals(dtype, lowest, impl, tmp_path):
    """The judge allows a small absolute error, which would hide a poor exp far from the maximum."""
    pairs = np.stack([np.zeros(50_001), np.linspace(lowest, 0, 50_001)], axis=1).astype(dtype)
    (observed,) = run(tmp_path, "softmax", "axis=1", inputs=[pairs], impl=impl)
    exponentials = np.exp(pairs.astype(np.longdouble))
    expected = exponentials / exponentials.sum(axis=1, keepdims=True)
    limits = np.finfo(dtype)
    assert np.all(abs(observed - expected) <= 4 * limits.eps * expected + limits.smallest_subnormal)


@pytest.mark.parametrize("impl", IMPLS)
@pytest.mark.parametrize("shape", [(400, 5), (40, 1001), (1, 400_001)])
def test_a_large_mean_costs_layer_norm_no_digits(shape, impl, tmp_path):
    """The judge would excuse an error of a rounding of the mean, which here is 3% of the spread."""
    values = np.random.default_rng(1).normal(1e6, 1, shape).astype(np.float32)
    inputs = [values, np.ones(shape[1], np.float32)]
    (observed,) = run(tmp_path, "normalize", "eps=1e-5", inputs=inputs, impl=impl)
    wide = values.astype(np.float64)
    expected = (wide - wide.mean(1, keepdims=True)) / np.sqrt(wide.var(1, keepdims=True) + 1e-5)
    assert abs(observed - expected).max() < 1e-4


@pytest.mark.parametrize("impl", IMPLS)
@pytest.mark.parametrize("k", [1, 1000, 90_000])
def test_top_k_of_one_line_that_rises_in_ties(k, impl, tmp_path):
    """Every tile beats the bar, and the k-th key ties with keys that must be left out."""
    values = (np.arange(200_000) // 7).astype(np.int32)
    best, indices = run(tmp_path, "top_k", f"k={k}", inputs=[values], impl=impl)
    assert np.array_equal(indices, np.argsort(-values, kind="stable")[:k])
    assert np.array_equal(best, values[indices])


@pytest.mark.parametrize("impl", IMPLS)
def test_the_last_update_wins_whatever_the_threads(impl, tmp_path):
    indices = np.random.default_rng(1).integers(0, 1000, 100_000)
    inputs = [np.full(1000, -1), indices, np.arange(100_000)]
    (observed,) = run(tmp_path, "scatter", inputs=inputs, impl=impl)
    expected = np.full(1000, -1)
    np.maximum.at(expected, indices, np.arange(100_000))
    assert np.array_equal(observed, expected)
