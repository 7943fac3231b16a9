"""PyOpenCL's arrays and parallel algorithms. docs/python-adapters.md lists the calls."""

import functools
from typing import Any

import pyopencl as cl
from pyopencl import algorithm
from pyopencl import array as cl_array
from pyopencl.reduction import get_minmax_neutral
from pyopencl.scan import GenericScanKernel
from pyopencl.tools import dtype_to_ctype

from seam_bridge.abi import NO_DEVICE, Refusal

__version__ = cl.VERSION_TEXT
OPERATIONS = ("gather",)

# The driver takes seconds to build the programs for each type and operator.
TYPES = {
    "reduce": ("i8", "u8", "i32", "u32", "i64", "u64", "f32", "f64", "c64"),
    "scan": ("i32", "f32", "f64"),
    "scan_by_key": ("i32",),
    "select": ("u8", "i32", "f32", "f64"),
    "sort": ("u8", "u32", "u64"),
    "gather": ("u8", "i32", "f32", "f64", "c64"),
}
OPERATORS = {
    "sum": "a + b",
    "product": "a * b",
    "min": "min(a, b)",
    "max": "max(a, b)",
    "last_nonzero": "b ? b : a",
}


@functools.cache
def queue() -> Any:
    return cl.CommandQueue(cl.create_some_context(interactive=False))  # PYOPENCL_CTX chooses


def configure() -> None:
    try:
        queue()
    except cl.Error as error:
        raise Refusal(f"PyOpenCL finds no device: {error}", NO_DEVICE) from error


def upload(*arrays: Any) -> list[Any]:
    return [cl_array.to_device(queue(), array) for array in arrays]


def supports(call: Any) -> bool | str:
    values, p = call.inputs[call.op == "scan_by_key"], call.params
    if any(tensor.ndim > 1 or not tensor.dense for tensor in call.inputs):
        return "PyOpenCL's algorithms take one dense range"
    if values.type not in TYPES[call.op]:
        return f"to bound compile time, only {' '.join(TYPES[call.op])} are adapted"
    if p.get("in_place", "none") != "none":
        return "the adapter copies its inputs to the device"
    decline = DECLINERS.get(call.op)
    return (decline and decline(call, p)) or True


def decline_reduce(call: Any, p: dict[str, Any]) -> str | None:
    values, combine = call.inputs[0], p["combine"]
    if combine not in ("sum", "min", "max", "all", "any"):
        return "PyOpenCL's arrays have sum, min, max, all and any"
    if combine in ("all", "any") and p["has_init"]:
        return "all and any take no initial value"
    if combine in ("min", "max") and values.size == 0 and not p["has_init"]:
        return "min and max refuse an empty array"
    return None if p["nan"] in ("none", "propagate") else "PyOpenCL propagates NaN"


def reduce(values: Any, *, combine: str, has_init: int, init: float, out: Any) -> None:
    options = {"dtype": out.dtype} if combine == "sum" else {}
    if has_init:
        options["initial"] = out.dtype.type(init)
    result = getattr(cl_array, combine)(*upload(values), **options)
    out[0] = result.get() if isinstance(result, cl_array.Array) else result


def decline_scan(call: Any, p: dict[str, Any]) -> str | None:
    if p["has_init"] or call.outputs[0].type != call.inputs[-1].type:
        return "a scan starts from the neutral element, here in the values' type"
    if call.op == "scan_by_key" and call.inputs[0].type != "i32":
        return "to bound compile time, only i32 keys are adapted"
    propagates = p["nan"] == "propagate" and p["combine"] in ("sum", "product")
    return None if p["nan"] == "none" or propagates else "OpenCL's operators have no such NaN rule"


@functools.cache
def scan_kernel(dtype: Any, combine: str, exclusive: int, by_key: bool) -> Any:
    ctype, operator = dtype_to_ctype(dtype), OPERATORS[combine]
    picks = combine in ("min", "max")
    neutral = get_minmax_neutral(combine, dtype) if picks else str(int(combine == "product"))
    return GenericScanKernel(
        queue().context,
        dtype,
        arguments=f"{'int *keys, ' if by_key else ''}{ctype} *values, {ctype} *out",
        input_expr="values[i]",
        scan_expr=f"(across_seg_boundary ? b : ({operator}))" if by_key else f"({operator})",
        neutral=neutral.replace("MY_", ""),
        is_segment_start_expr="i == 0 || keys[i] != keys[i - 1]" if by_key else None,
        output_statement=f"out[i] = {'prev_item' if exclusive else 'item'};",
    )


def scan(*inputs: Any, combine: str, exclusive: int, out: Any) -> None:
    results = cl_array.empty(queue(), out.shape, out.dtype)
    scan_kernel(out.dtype, combine, exclusive, len(inputs) == 2)(*upload(*inputs), results)
    results.get(ary=out)


scan_by_key = scan


def select(values: Any, flags: Any) -> tuple[Any, int]:
    values, flags = upload(values, flags)
    kept, count, _ = algorithm.copy_if(values, "flags[i]", [("flags", flags)])
    return kept.get(), int(count.get())


def decline_sort(call: Any, p: dict[str, Any]) -> str | None:
    if len(call.inputs) == 2 and (call.inputs[0].type, call.inputs[1].type) != ("u32", "i32"):
        return "to bound compile time, pairs are u32 keys with i32 values"
    return "RadixSort only ascends" if p["descending"] else None


@functools.cache
def sorter(*dtypes: Any) -> Any:
    names = ["keys", "values"][: len(dtypes)]
    arguments = (f"{dtype_to_ctype(t)} *{name}" for t, name in zip(dtypes, names, strict=True))
    context = queue().context
    return algorithm.RadixSort(context, ", ".join(arguments), "keys[i]", names, key_dtype=dtypes[0])


def sort(*inputs: Any) -> Any:
    results, _ = sorter(*(array.dtype for array in inputs))(*upload(*inputs))
    return [result.get() for result in results]


def gather(values: Any, indices: Any) -> Any:
    return cl_array.take(*upload(values, indices)).get()


DECLINERS = {
    "reduce": decline_reduce,
    "scan": decline_scan,
    "scan_by_key": decline_scan,
    "sort": decline_sort,
}
