"""The convolution as one matrix product (im2col), accumulated in f32."""

from typing import Any

import numpy as np


def conv2d(x: Any, w: Any, *, stride: int) -> Any:
    windows = np.lib.stride_tricks.sliding_window_view(x, w.shape[2:], axis=(2, 3))
    patches = windows[:, :, ::stride, ::stride].transpose(0, 2, 3, 1, 4, 5).astype(np.float32)
    columns = patches.reshape(*patches.shape[:3], -1)
    y = columns @ w.reshape(len(w), -1).astype(np.float32).T
    return y.transpose(0, 3, 1, 2).astype(x.dtype)
