"""PyTorch, on a CUDA device where there is one. docs/python-adapters.md lists the calls."""

from typing import Any

import torch
from torch.nn import functional

__version__ = torch.__version__
ARRAYS = "torch"
KEEPS_SUBNORMALS = True
OPERATIONS = "transpose gather scatter top_k segmented_reduce softmax normalize matmul attention"

# PyTorch can store these, and has almost no kernels for them.
SHELL_TYPES = ("u16", "u32", "u64")


def configure(threads: str | None = None) -> None:
    if threads is not None:
        torch.set_num_threads(int(threads))


def supports(call: Any) -> bool | str:
    decline = DECLINERS.get(call.op)
    return (decline and decline(call, call.params)) or True


def decline_fold(values: Any, results: Any, p: dict[str, Any]) -> str | None:
    counts = p["combine"] == "count"  # counted as i32, which is u32's bits below 2^31
    if values.type in SHELL_TYPES or (results.type in SHELL_TYPES and not counts):
        return "PyTorch has no arithmetic on u16, u32 and u64"
    if counts and values.shape[p["axis"]] >= 1 << 31:
        return "the count may not fit i32"
    if p.get("has_init") or p.get("exclusive") or p["combine"] == "last_nonzero":
        return "PyTorch has no initial values, exclusive scans or forward fill"
    return None if p["nan"] in ("none", "propagate") else "PyTorch propagates NaN"


def decline_reduce(call: Any, p: dict[str, Any]) -> str | None:
    values = call.inputs[0]
    if p["combine"] in ("min", "max") and values.shape[p["axis"]] == 0:
        return "amin and amax refuse an empty axis"
    by_nansum = (p["combine"], p["nan"]) == ("sum", "skip") and values.type[0] != "c"
    return decline_fold(values, call.outputs[0], p | {"nan": "none"} if by_nansum else p)


def reduce(values: Any, *, combine: str, axis: int, nan: str, out: Any) -> None:
    if combine in ("min", "max"):
        getattr(torch, "a" + combine)(values, axis, keepdim=True, out=out)
    elif combine in ("all", "any"):
        out.copy_(getattr(torch, combine)(values, axis, keepdim=True))
    elif combine == "count":
        out.view(torch.int32).copy_(torch.count_nonzero(values, axis).unsqueeze(axis))
    else:
        fold = torch.prod if combine == "product" else torch.nansum if nan == "skip" else torch.sum
        fold(values, axis, keepdim=True, dtype=out.dtype, out=out)


def decline_first_input(call: Any, p: dict[str, Any]) -> str | None:
    return decline_fold(call.inputs[0], call.outputs[0], p)


def arg_reduce(values: Any, *, combine: str, axis: int, out: Any) -> None:
    getattr(torch, combine)(values, axis, keepdim=True, out=out)


def scan(values: Any, *, combine: str, axis: int, out: Any) -> None:
    if combine in ("min", "max"):
        out.copy_(getattr(torch, "cum" + combine)(values, axis).values)
    else:
        fold = torch.cumsum if combine == "sum" else torch.cumprod
        fold(values, axis, dtype=out.dtype, out=out)


def decline_reduce_by_key(call: Any, p: dict[str, Any]) -> str | None:
    if p["combine"] not in ("sum", "count"):
        return "only sums and counts are adapted"
    return decline_fold(call.inputs[1], call.outputs[1], p)


def as_signed(x: Any) -> Any:
    """The same bits in a type that every kernel takes."""
    return x.view(getattr(torch, f"int{8 * x.element_size()}")) if x.element_size() < 16 else x


def reduce_by_key(keys: Any, values: Any, *, combine: str, axis: int, out: Any) -> None:
    distinct, run_of = torch.unique_consecutive(as_signed(keys), return_inverse=True)
    as_signed(out[0])[: len(distinct)] = distinct
    out[2][0] = len(distinct)
    sums = out[1].narrow(axis, 0, len(distinct))
    if combine == "count":
        values, sums = values != 0, as_signed(sums)
    sums.zero_().index_add_(axis, run_of, values.to(sums.dtype))


def decline_gradient(call: Any, _p: dict[str, Any]) -> str | None:
    return "torch.gradient needs two samples" if min(call.inputs[0].shape[-2:]) < 2 else None


def gradient(values: Any) -> Any:
    return torch.gradient(values, dim=(-2, -1))


def counts_bytes(dtype: str, p: dict[str, Any]) -> bool:
    """Whether every u8 value has a bin of its own, which is torch.bincount's job."""
    return dtype.endswith("uint8") and (p["min"], p["max"], p["bins"]) == (0, 256, 256)


def decline_histogram(call: Any, p: dict[str, Any]) -> str | None:
    samples = call.inputs[0]
    if samples.ndim > 2 or samples.size >= 1 << 31:
        return "PyTorch counts one batch at a time, here as i32"
    if counts_bytes(samples.dtype, p):
        return None
    if "f" not in samples.type:
        return "torch.histc takes floats"
    return "torch.histc counts x = max" if p["upper"] == "open" else None


def histogram(values: Any, *, out: Any, **p: Any) -> None:
    if counts_bytes(str(values.dtype), p):
        as_signed(out).copy_(torch.bincount(values.ravel(), minlength=256))
        return
    # histc counts in the samples' own type, and f32 cannot count past 2^24.
    wide = values.dtype == torch.float64 or values.numel() > 1 << 24
    samples = values.double() if wide else values.float()
    if p["outside"] == "clamp":
        samples = samples.clamp(p["min"], p["max"])
    as_signed(out).copy_(torch.histc(samples, p["bins"], p["min"], p["max"]))


def equal(a: Any, b: Any, *, atol: float) -> bool:
    if (a.dtype, a.shape) != (b.dtype, b.shape):
        return False
    if a.is_complex():
        a, b = torch.view_as_real(a), torch.view_as_real(b)
    if not a.is_floating_point():
        return bool(torch.equal(as_signed(a), as_signed(b)))
    return bool(torch.equal(a, b) or torch.allclose(a, b, rtol=0, atol=atol, equal_nan=True))


def select(values: Any, flags: Any) -> tuple[Any, int]:
    kept = torch.masked_select(as_signed(values), flags.bool()).view(values.dtype)
    return kept, len(kept)


def decline_sort(call: Any, p: dict[str, Any]) -> str | None:
    if call.inputs[0].type in SHELL_TYPES:
        return "PyTorch sorts u16, u32 and u64 only while they are short"
    plain = p["nan"] != "by_sign" and p["zeros"] == "equal"
    return None if plain else "PyTorch sorts every NaN as the greatest, and the zeros as equal"


def sort(keys: Any, values: Any = None, *, descending: int, stable: int) -> Any:
    ordered, order = torch.sort(keys, stable=bool(stable), descending=bool(descending))
    if values is None:
        return ordered
    return ordered, as_signed(values).gather(-1, order).view(values.dtype)


def movable(x: Any) -> Any:
    """Its own type where PyTorch has kernels for that."""
    return as_signed(x) if x.dtype in (torch.uint16, torch.uint32, torch.uint64) else x


def transpose(values: Any, *, first: int, second: int, out: Any) -> None:
    out.copy_(values.transpose(first, second))


def gather(values: Any, indices: Any, *, axis: int, form: str, out: Any) -> None:
    pick = torch.index_select if form == "take" else torch.gather
    pick(movable(values), axis, indices, out=movable(out))


def decline_scatter(call: Any, p: dict[str, Any]) -> str | None:
    values, indices, _ = call.inputs
    if p["combine"] != "set" and values.type in SHELL_TYPES:
        return "PyTorch has no arithmetic on u16, u32 and u64"
    if p["combine"] == "sum" and values.type in ("f16", "bf16"):
        return "PyTorch rounds a half-type sum after each update"
    by_index_copy = (p["form"], p["combine"]) == ("take", "set")
    return "index_copy_ takes i64 indices" if by_index_copy and indices.type != "i64" else None


def scatter(values: Any, indices: Any, updates: Any, *, out: Any, **p: Any) -> None:
    if p["in_place"] == "none":
        out.copy_(values)
    out, operands = movable(out), (p["axis"], indices, movable(updates))
    takes = p["form"] == "take"
    if p["combine"] == "set":
        (out.index_copy_ if takes else out.scatter_)(*operands)
    elif p["combine"] == "sum":
        (out.index_add_ if takes else out.scatter_add_)(*operands)
    else:
        (out.index_reduce_ if takes else out.scatter_reduce_)(*operands, "a" + p["combine"])


def decline_top_k(call: Any, _p: dict[str, Any]) -> str | None:
    return "PyTorch cannot rank u16, u32 and u64" if call.inputs[0].type in SHELL_TYPES else None


def top_k(values: Any, *, k: int, axis: int, combine: str, ties: str, sorted: int, out: Any) -> Any:
    if ties == "any":
        return tuple(torch.topk(values, k, axis, combine == "max", bool(sorted), out=out))
    ranked = torch.sort(values, dim=axis, stable=True, descending=combine == "max")
    return tuple(x.narrow(axis, 0, k) for x in ranked)


def decline_segmented_reduce(call: Any, p: dict[str, Any]) -> str | None:
    values = call.inputs[0]
    if "f" not in values.type or p["combine"] not in ("sum", "product", "min", "max"):
        return "segment_reduce has the sum, product, min and max of floats"
    if call.outputs[0].type != values.type:
        return "segment_reduce works in the values' type"
    return None if p["nan"] in ("none", "propagate") else "PyTorch propagates NaN"


def segmented_reduce(values: Any, offsets: Any, *, combine: str, axis: int, **p: Any) -> Any:
    return torch.segment_reduce(
        values,
        combine.removesuffix("uct"),
        offsets=offsets.expand(*values.shape[:axis], -1),
        axis=axis,
        initial=p["init"] if p["has_init"] else None,
    )


def softmax(values: Any, *, axis: int, log: int, out: Any) -> None:
    (torch.log_softmax if log else torch.softmax)(values, axis, out=out)


def decline_normalize(call: Any, p: dict[str, Any]) -> str | None:
    return "rms_norm has no bias" if (p["kind"], len(call.inputs)) == ("rms", 3) else None


def normalize(values: Any, weight: Any, bias: Any = None, *, kind: str, eps: float) -> Any:
    if kind == "rms":
        return functional.rms_norm(values, weight.shape, weight, eps)
    return functional.layer_norm(values, weight.shape, weight, bias, eps)


def decline_matmul(call: Any, _p: dict[str, Any]) -> str | None:
    a = call.inputs[0]
    return "_int_mm takes no batches" if a.type == "i8" and a.ndim > 2 else None


def matmul(a: Any, b: Any, *, precision: str, out: Any) -> None:
    torch.backends.cuda.matmul.allow_tf32 = precision == "tf32"
    (torch._int_mm if a.dtype == torch.int8 else torch.matmul)(a, b, out=out)


def attention(q: Any, k: Any, v: Any, *, causal: str, scale: float) -> Any:
    torch.backends.cuda.matmul.allow_tf32 = False
    queries, keys, is_seen = q.shape[2], k.shape[2], None
    if causal == "bottom_right":
        is_seen = q.new_ones(queries, keys, dtype=torch.bool).tril(keys - queries)
    options = {"scale": scale or None, "enable_gqa": q.shape[1] != k.shape[1]}
    return functional.scaled_dot_product_attention(
        q, k, v, is_seen, is_causal=causal == "top_left", **options
    )


def copy(source: Any, *, out: Any) -> None:
    out.copy_(source)


DECLINERS = {
    "arg_reduce": decline_first_input,
    "gradient": decline_gradient,
    "histogram": decline_histogram,
    "matmul": decline_matmul,
    "normalize": decline_normalize,
    "reduce": decline_reduce,
    "reduce_by_key": decline_reduce_by_key,
    "scan": decline_first_input,
    "scatter": decline_scatter,
    "segmented_reduce": decline_segmented_reduce,
    "sort": decline_sort,
    "top_k": decline_top_k,
}
