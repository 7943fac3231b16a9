"""A 2-D convolution, defined in Python: seam check --define ops.py --impl kernel.py"""

from typing import Any

import numpy as np

import seamtest


@seamtest.op(
    "x: T[B,C,H,W], w: T[K,C,R,S] -> y: T[B,K,(H-R)//stride+1,(W-S)//stride+1]",
    types={"T": "f16 f32"},
    params={"stride": [1, 2]},
    exact="integers",
    work="2*B*K*C*R*S*((H-R)//stride+1)*((W-S)//stride+1)",
)
def conv2d(x: Any, w: Any, *, stride: int) -> Any:
    """a 2-D convolution with no padding"""
    windows = np.lib.stride_tricks.sliding_window_view(x, w.shape[2:], axis=(2, 3))
    return np.einsum("bchwrs,kcrs->bkhw", windows[:, :, ::stride, ::stride], w)
