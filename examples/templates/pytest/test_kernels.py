from typing import Any

import kernels
import numpy as np

import seamtest


@seamtest.op(
    "x: T[M,N], w: T[N] -> y: T[M,N]", types={"T": "f16 f32"}, params={"eps": [1e-5, 1e-3]}
)
def rms_norm(x: Any, w: Any, *, eps: float) -> Any:
    """The reference. It gets every float as a float64."""
    return x / np.sqrt((x * x).mean(-1, keepdims=True) + eps) * w


def test_rms_norm() -> None:
    seamtest.check(kernels.rms_norm, against=rms_norm)
