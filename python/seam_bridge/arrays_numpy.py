"""NumPy arrays, built from the address because `from_dlpack` would make them all read-only."""

import functools
import importlib
from typing import Any

import numpy as np

from seam_bridge.arrays import Arrays, host_bytes, span
from seam_bridge.call import Tensor


@functools.cache
def why_no_bfloat16() -> str | None:
    try:
        importlib.import_module("ml_dtypes")  # which teaches NumPy the name
    except ImportError:
        return "NumPy has bf16 only with ml_dtypes: pip install ml_dtypes"
    return None


class Library(Arrays):
    version = f"NumPy {np.__version__}"

    def view(self, tensor: Tensor, writable: bool) -> Any:
        if tensor.size == 0:
            return np.empty(tensor.shape, tensor.dtype)
        before, size = span(tensor)
        memory = host_bytes(tensor.memory, tensor.byte_offset - before, size)
        memory = memory if writable else memory.toreadonly()
        return np.ndarray(tensor.shape, tensor.dtype, memory, before, tensor.byte_strides)

    def is_array(self, value: object) -> bool:
        return isinstance(value, np.ndarray | np.generic)

    def add_bfloat16(self, tensor: Tensor) -> str | None:
        return why_no_bfloat16()
