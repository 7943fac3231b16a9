"""What the suites cannot show about the CUDA back end."""

import math
from fractions import Fraction
from pathlib import Path

import numpy as np
import pytest

from harness import require_impl, seam


def test_a_missing_driver_is_named():
    require_impl("cuda")
    if Path("/dev/nvidiactl").exists() or Path("/dev/dxg").exists():
        pytest.skip("this machine has a CUDA driver")
    done = seam("check", "--impl", "cuda", "--suite", "quick", expect=2)
    assert "no NVIDIA driver" in done.stderr


@pytest.mark.parametrize("upper", ["closed", "open"])
@pytest.mark.parametrize(
    ("dtype", "low", "high", "bins"),
    [
        (np.int64, 2.0**-149, 2.0**62, 1024),  # the low limit moves every edge past an integer
        (np.int64, -(2.0**127), 2.0**127, 6),  # an edge at 0, with limits far outside the type
        (np.int64, -(2.0**63), 2.0**-100, 1000),
        (np.uint64, 2.0**64 - 2.0**40, 2.0**64, 13001),  # neighbouring floats, global counters
        (np.int16, -(2.0**-149), 2.0**-149, 5),
    ],
)
def test_integers_are_binned_exactly_between_any_limits(tmp_path, dtype, low, high, bins, upper):
    """The suites draw only limits that are multiples of 2^-16, but a user may pass any."""
    start, width = Fraction(low), (Fraction(high) - Fraction(low)) / bins
    limits = np.iinfo(dtype)
    near_edges = (math.floor(start + width * i) + j for i in range(bins + 1) for j in (-1, 0, 1))
    samples = [limits.min, limits.max, *(x for x in near_edges if limits.min <= x <= limits.max)]
    expected = np.zeros(bins, np.uint32)
    for x in samples:
        if low <= x < high or (x == high and upper == "closed"):
            expected[min((x - start) // width, bins - 1)] += 1

    np.save(tmp_path / "in.npy", np.array(samples, dtype))
    params = {"bins": bins, "min": low, "max": high, "upper": upper}
    words = [f"{name}={value}" for name, value in params.items()]
    words += ["outside=drop", "precision=input"]
    seam("run", "histogram", "--impl", "cuda-emu", *words, tmp_path / "in.npy", "--out", tmp_path)
    np.testing.assert_array_equal(np.load(tmp_path / "out0.npy"), expected)
