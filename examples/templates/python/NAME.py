"""One function per operation. Inputs are strided NumPy arrays, and parameters are keywords."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

__version__ = "0.1"


def supports(call: Any) -> bool | str:
    """Sees types, shapes and parameters, but no data. A string declines, and says why."""
    if call.op == "select":
        return True
    if call.params["combine"] != "sum" or call.params["exclusive"] or call.params["has_init"]:
        return "inclusive sums only"
    return bool(call.inputs[0].type == call.outputs[0].type == "i32")


def select(values: NDArray[Any], flags: NDArray[np.uint8]) -> tuple[NDArray[Any], int]:
    """A function may return its results..."""
    kept = values[flags != 0]
    return kept, len(kept)


def scan(values: NDArray[np.int32], *, axis: int, out: NDArray[np.int32]) -> None:
    """...or write them to `out`, which saves a copy."""
    np.cumsum(values, axis, dtype=out.dtype, out=out)
