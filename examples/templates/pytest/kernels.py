"""The kernel to check. It may call Triton, CUDA or a compiled extension just as well."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

TILE = 128


def rms_norm(x: NDArray[Any], w: NDArray[Any], *, eps: float) -> NDArray[Any]:
    squares = np.zeros((len(x), 1), np.float32)
    for start in range(0, x.shape[1], TILE):
        tile = x[:, start : start + TILE].astype(np.float32)
        squares += (tile * tile).sum(-1, keepdims=True)
    y: NDArray[Any] = x / np.sqrt(squares / x.shape[1] + eps) * w
    return y.astype(x.dtype)
