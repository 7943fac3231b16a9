"""Stores what a function returns in the call's outputs. Nothing is cast or broadcast."""

from collections.abc import Sequence
from typing import Any

from seam_bridge.abi import Refusal
from seam_bridge.arrays import Arrays
from seam_bridge.call import Call, Tensor

# These end with a count, and may return their other outputs cut to it.
COUNTED_OPERATIONS = frozenset(("reduce_by_key", "select"))


def store_results(arrays: Arrays, call: Call, outputs: Sequence[Any], returned: object) -> None:
    results = returned if isinstance(returned, tuple | list) else (returned,)
    if len(results) != len(outputs):
        raise Refusal(f"{call.op} returned {len(results)} result(s), expected {len(outputs)}")
    count = None
    for index in reversed(range(len(outputs))):
        result, output, tensor = results[index], outputs[index], call.outputs[index]
        what = f"output {index} of {call.op}"
        if result is output:
            pass
        elif arrays.is_array(result):
            store_array(what, result, output, tensor, count)
        else:
            store_integer(what, result, output, tensor)
        if call.op in COUNTED_OPERATIONS and count is None:
            count = int(result) if isinstance(result, int) else int(output[0])


def store_array(what: str, result: Any, output: Any, tensor: Tensor, count: int | None) -> None:
    dtype = str(result.dtype).removeprefix("torch.")
    if dtype != tensor.dtype and (dtype, tensor.type) != ("bool", "u8"):
        raise Refusal(f"{what} has dtype {dtype}, expected {tensor.dtype}")
    shape = tuple(result.shape)
    if shape == tensor.shape or (shape, tensor.shape) == ((), (1,)):
        output[...] = result
    elif len(shape) == tensor.ndim and all(
        extent == full or (extent == count and extent < full)
        for extent, full in zip(shape, tensor.shape, strict=True)
    ):
        output[tuple(map(slice, shape))] = result
    else:
        cut = "" if count is None else f", or that cut to the count of {count}"
        raise Refusal(f"{what} has shape {shape}, expected {tensor.shape}{cut}")


def store_integer(what: str, result: object, output: Any, tensor: Tensor) -> None:
    """A Python integer has no dtype to get wrong, so it may stand for a count or a truth value."""
    if not isinstance(result, int) or tensor.shape != (1,) or tensor.type[0] not in "iu":
        kind = f"{type(result).__module__}.{type(result).__name__}".removeprefix("builtins.")
        raise Refusal(f"{what} is a {kind}, expected an array of {tensor.dtype}")
    bits = 8 * tensor.itemsize
    lowest = -(1 << bits - 1) if tensor.type[0] == "i" else 0
    if not lowest <= result < lowest + (1 << bits):
        raise Refusal(f"{what} is {result}, which does not fit {tensor.dtype}")
    output[0] = int(result)
