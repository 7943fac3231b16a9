"""Stores what a function returns in the call's outputs. Nothing is cast or broadcast."""

from collections.abc import Sequence
from typing import Any

from seam_bridge.abi import Refusal
from seam_bridge.arrays import Arrays
from seam_bridge.call import Call, Tensor
from seam_bridge.operation import OPERATIONS, Operation


def count_of(described: Operation, results: Sequence[Any]) -> int:
    """The length of the results that the data decides."""
    result, output = next(
        pair for pair in zip(results, described.outputs, strict=False) if pair[1]["cut_axis"]
    )
    if len(getattr(result, "shape", ())) < -output["cut_axis"]:
        raise Refusal(f"{output['name']} has too few axes")
    return int(result.shape[output["cut_axis"]])


def is_one_integer(arrays: Arrays, result: Any) -> bool:
    """A count may have any integer type, as it may be a Python integer."""
    return (
        arrays.is_array(result) and "int" in str(result.dtype) and tuple(result.shape) in ((), (1,))
    )


def store_results(arrays: Arrays, call: Call, outputs: Sequence[Any], returned: object) -> None:
    """Where the outputs end with a count, the others may be cut to it."""
    described = OPERATIONS[call.op]
    results = returned if isinstance(returned, tuple | list) else (returned,)
    if described.has_count and not described.is_classic and len(results) == len(outputs) - 1:
        results = (*results, count_of(described, results))
    if len(results) != len(outputs):
        raise Refusal(f"{call.op} returned {len(results)} result(s), expected {len(outputs)}")
    count = None
    for index in reversed(range(len(outputs))):
        result, output, tensor = results[index], outputs[index], call.outputs[index]
        what = f"output {index} of {call.op}"
        if described.has_count and count is None and is_one_integer(arrays, result):
            result = int(result.item())
        if result is output:
            pass
        elif arrays.is_array(result):
            store_array(what, result, output, tensor, count)
        elif isinstance(result, float) and tensor.ndim == 0 and tensor.type[0] in "fb":
            output[...] = result
        else:
            store_integer(what, result, output, tensor)
        if described.has_count and count is None:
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
    if not isinstance(result, int) or tensor.shape not in ((), (1,)) or tensor.type[0] not in "iu":
        kind = f"{type(result).__module__}.{type(result).__name__}".removeprefix("builtins.")
        raise Refusal(
            f"{what} is a {kind}, expected an array of {tensor.dtype}; "
            "a function that writes to out returns None"
        )
    bits = 8 * tensor.itemsize
    lowest = -(1 << bits - 1) if tensor.type[0] == "i" else 0
    if not lowest <= result < lowest + (1 << bits):
        raise Refusal(f"{what} is {result}, which does not fit {tensor.dtype}")
    output[...] = int(result)
