"""The Triton kernels that FlagGems puts behind PyTorch's operators, called by their own names.

docs/python-adapters.md lists the calls.
"""

import math
from typing import Any

import torch

from seam_adapters import triton_device
from seam_adapters.flaggems_import import import_flag_gems

gems = import_flag_gems()

__version__ = gems.__version__
ARRAYS = "torch"
DEVICE = triton_device.DEVICE
OPERATIONS = ("gather", "scatter", "top_k", "softmax", "normalize", "matmul", "attention")
__seam_simulator__ = triton_device.IS_SIMULATED
__seam_invoke__ = triton_device.invoke

TYPES = ("i8", "u8", "i16", "i32", "i64", "f16", "bf16", "f32")
HEAD_SIZES = (16, 32, 64, 128, 256)
# The interpreter takes milliseconds for each program, and for each element of a user's combiner.
MOST_ELEMENTS, MOST_LINES, MOST_COMBINED = 1 << 14, 16, 64
WITH_COMBINER = {("reduce", "product"), ("reduce", "all"), ("reduce", "any")}
WITH_COMBINER |= {("scan", "min"), ("scan", "max")}


def supports(call: Any) -> bool | str:
    if any(tensor.type not in TYPES for tensor in call.inputs):
        return "FlagGems computes in f32 at most, and has no u16, u32, u64 or complex kernels"
    if any(tensor.size == 0 for tensor in call.inputs):
        return "most of FlagGems' launchers divide by an extent"
    if call.params.get("in_place", "none") != "none" and call.op != "scatter":
        return "FlagGems makes its own output"
    decline = DECLINERS.get(call.op)
    reason = triton_device.why_not_interpretable(call) or (decline and decline(call, call.params))
    if not reason and triton_device.IS_INTERPRETED and is_too_slow_to_interpret(call, call.params):
        return "too large for Triton's interpreter"
    return reason or True


def is_too_slow_to_interpret(call: Any, p: dict[str, Any]) -> bool:
    first, largest = call.inputs[0], max(tensor.size for tensor in call.inputs + call.outputs)
    lines = first.size // first.shape[p.get("axis", -1)]
    if call.op == "sort":  # a pass for every four bits, and a loop over the buckets in each
        return bool(lines > 1 or first.itemsize > 2 or largest > 16)
    if call.op == "top_k":
        lines *= p["k"]
    elif call.op == "attention":
        lines = math.prod(first.shape[:2])
    elif call.op == "matmul":
        lines = math.prod(first.shape[:-2]) * max(*first.shape, *call.outputs[0].shape) // 32
    elif call.op in ("gather", "scatter"):
        lines = 1
    elif (call.op, p.get("combine")) in WITH_COMBINER:
        return bool(first.ndim > 1 or largest > MOST_COMBINED)
    return bool(lines > MOST_LINES or largest > MOST_ELEMENTS)


def decline_fold(call: Any, p: dict[str, Any]) -> str | None:
    if p.get("has_init") or p.get("exclusive") or p["combine"] == "last_nonzero":
        return "PyTorch has no initial values, exclusive scans or forward fill"
    if call.outputs[0].type not in TYPES and p["combine"] != "count":
        return "PyTorch has no arithmetic on u16, u32 and u64"
    if (call.op, p["combine"]) == ("scan", "product"):
        return "FlagGems has no cumprod"
    if call.op != "scan" and p["combine"] in ("min", "max") and p["nan"] != "none":
        return "FlagGems' min and max lose NaN"
    return None if p["nan"] in ("none", "propagate") else "PyTorch propagates NaN"


def reduce(values: Any, *, combine: str, axis: int, out: Any) -> Any:
    if combine == "count":
        out.view(torch.int32).copy_(gems.count_nonzero(values, axis).unsqueeze(axis))
        return out
    if combine in ("sum", "product"):
        name, options = combine.removesuffix("uct"), {"dtype": out.dtype}
    else:
        name, options = combine, {}
    if values.ndim == 1:  # the whole tensor, for which there are other kernels
        return getattr(gems, name)(values, **options)
    if combine == "max":
        return gems.amax(values, [axis], True)
    if combine == "min":
        return gems.min_dim(values, axis, True).values
    axes = [axis] if combine == "sum" else axis
    return getattr(gems, name + "_dim")(values, axes, True, **options)


def arg_reduce(values: Any, *, combine: str, axis: int) -> Any:
    return tuple(getattr(gems, combine + "_dim")(values, axis, True))


def scan(values: Any, *, combine: str, axis: int, out: Any) -> Any:
    if combine == "sum":
        return gems.cumsum_out(values, axis, dtype=out.dtype, out=out)
    return getattr(gems, "cum" + combine)(values, axis)[0]


def select(values: Any, flags: Any) -> tuple[Any, int]:
    kept = gems.masked_select(values, flags.bool())
    return kept, len(kept)


def decline_sort(call: Any, p: dict[str, Any]) -> str | None:
    by_bits = p["nan"] != "greatest" and p["zeros"] == "signed"
    return None if by_bits or "f" not in call.inputs[0].type else "FlagGems sorts floats by bits"


def sort(keys: Any, values: Any = None, *, descending: int, stable: int) -> Any:
    ordered, order = gems.sort_stable(keys, stable=bool(stable), descending=bool(descending))
    return ordered if values is None else (ordered, values.gather(-1, order))


def gather(values: Any, indices: Any, *, axis: int, form: str) -> Any:
    return (gems.index_select if form == "take" else gems.gather)(values, axis, indices)


def decline_scatter(call: Any, p: dict[str, Any]) -> str | None:
    if p["combine"] in ("min", "max") or (p["form"], p["combine"]) == ("take", "set"):
        return "FlagGems has no scatter_reduce, index_reduce or index_copy"
    if p["combine"] == "sum" and call.inputs[0].itemsize < 4:
        return "FlagGems adds with atomics of the values' own type"
    return None


def scatter(values: Any, indices: Any, updates: Any, *, out: Any, **p: Any) -> None:
    if p["in_place"] == "none":
        out.copy_(values)
    if p["form"] == "take":
        gems.index_add_(out, p["axis"], indices, updates)
    else:
        write = gems.scatter_ if p["combine"] == "set" else gems.scatter_add_
        write(out, p["axis"], indices, updates)


def decline_top_k(call: Any, p: dict[str, Any]) -> str | None:
    values = call.inputs[0]
    if "f" not in values.type or p["axis"] != values.ndim - 1:
        return "FlagGems ranks floats, along the last axis"
    plain = (p["ties"], p["nan"]) == ("any", "none")
    return None if plain else "PyTorch's topk says nothing of the order of ties or NaN"


def top_k(values: Any, *, k: int, combine: str, sorted: int) -> Any:
    return gems.topk(values, k, -1, combine == "max", bool(sorted))


def softmax(values: Any, *, axis: int, log: int) -> Any:
    return (gems.log_softmax if log else gems.softmax)(values, axis)


def decline_normalize(call: Any, p: dict[str, Any]) -> str | None:
    return "rms_norm has no bias" if (p["kind"], len(call.inputs)) == ("rms", 3) else None


def normalize(values: Any, weight: Any, bias: Any = None, *, kind: str, eps: float) -> Any:
    if kind == "rms":
        return gems.rms_norm(values, weight.shape, weight, eps)
    return gems.layer_norm(values, weight.shape, weight, bias, eps)[0]


def decline_matmul(call: Any, _p: dict[str, Any]) -> str | None:
    a = call.inputs[0]
    return None if a.ndim < 4 and "f" in a.type else "mm and bmm take floats of rank 2 and 3"


def matmul(a: Any, b: Any, *, out: Any) -> None:
    (gems.mm_out if a.ndim == 2 else gems.bmm_out)(a, b, out=out)


def decline_attention(call: Any, p: dict[str, Any]) -> str | None:
    q, _, v = call.inputs
    if q.shape[-1] != v.shape[-1] or q.shape[-1] not in HEAD_SIZES:
        return "FlagGems takes one head size, a power of two from 16 to 256"
    return "is_causal is aligned at the top left" if p["causal"] == "bottom_right" else None


def attention(q: Any, k: Any, v: Any, *, causal: str, scale: float) -> Any:
    return gems.scaled_dot_product_attention(
        q, k, v, is_causal=causal != "none", scale=scale or None, enable_gqa=True
    )


DECLINERS = {
    "arg_reduce": decline_fold,
    "attention": decline_attention,
    "matmul": decline_matmul,
    "normalize": decline_normalize,
    "reduce": decline_fold,
    "scan": decline_fold,
    "scatter": decline_scatter,
    "sort": decline_sort,
    "top_k": decline_top_k,
}
