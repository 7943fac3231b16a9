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


@pytest.mark.parametrize("op", ["scan", "select", "sort", "histogram"])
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
