"""JAX on the CPU, each call under one `jit`. docs/python-adapters.md lists the calls."""

import functools
import itertools
from collections.abc import Callable
from typing import Any

import jax
import jax.numpy as jnp
import numpy as np

__version__ = jax.__version__
OPERATIONS = "transpose gather scatter top_k segmented_reduce softmax normalize matmul attention"

jax.config.update("jax_enable_x64", True)
jax.config.update("jax_platforms", "cpu")

MOST_PROGRAMS = 500  # JAX would keep one for every shape, until the worker's memory ran out
programs_traced = itertools.count(1)
NAMES = {"product": "prod", "count": "count_nonzero"}  # where they are not seam's
HALF_TYPES = ("f16", "bf16")


def jitted(function: Callable[..., Any]) -> Callable[..., Any]:
    """Compiles for each shape and choice of parameters. `dtype` is that of the first output."""
    is_full = False

    @functools.partial(jax.jit, static_argnums=0)
    def program(params: tuple[tuple[str, Any], ...], *arrays: Any) -> Any:
        nonlocal is_full
        is_full = next(programs_traced) % MOST_PROGRAMS == 0
        return function(*arrays, **dict(params))

    def run(*arrays: Any, out: Any, **params: Any) -> Any:
        nonlocal is_full
        params["dtype"] = (out[0] if isinstance(out, tuple) else out).dtype
        results = jax.tree.map(np.asarray, program(tuple(params.items()), *arrays))
        if is_full:
            jax.clear_caches()
            is_full = False
        return results

    return run


def supports(call: Any) -> bool | str:
    if call.params.get("in_place", "none") != "none":
        return "JAX's arrays cannot be written"
    if not all(tensor.dense for tensor in call.inputs):
        return "JAX's arrays have no strides"
    decline = DECLINERS.get(call.op)
    return (decline and decline(call, call.params)) or True


def decline_reduce(call: Any, p: dict[str, Any]) -> str | None:
    combine, picks = p["combine"], p["combine"] in ("min", "max")
    if combine == "last_nonzero" or (p["has_init"] and combine in ("count", "all", "any")):
        return "JAX has no such reduction"
    if picks and not p["has_init"] and call.inputs[0].shape[p["axis"]] == 0:
        return "min and max refuse an empty axis"
    skipping = "skip_unless_all" if picks and not p["has_init"] else "skip"
    return None if p["nan"] in ("none", "propagate", skipping) else "JAX has no such rule for NaN"


@jitted
def reduce(values: Any, *, combine: str, axis: int, nan: str, dtype: Any, **p: Any) -> Any:
    fold = getattr(jnp, ("nan" if "skip" in nan else "") + NAMES.get(combine, combine))
    options = {"dtype": dtype} if combine in ("sum", "product") else {}
    if p["has_init"]:
        options["initial"] = dtype.type(p["init"])
    result = fold(values, axis, keepdims=True, **options)
    return result.astype(dtype) if combine == "count" else result


@jitted
def arg_reduce(values: Any, *, combine: str, axis: int, nan: str, **_: Any) -> Any:
    find = getattr(jnp, ("nanarg" if nan == "skip" else "arg") + combine)
    indices = find(values, axis, keepdims=True)
    return jnp.take_along_axis(values, indices, axis), indices


def decline_scan(_call: Any, p: dict[str, Any]) -> str | None:
    if p["has_init"] or p["exclusive"]:
        return "JAX's scans are inclusive, with no initial value"
    skips = p["nan"] == "skip" and p["combine"] in ("sum", "product")
    return None if skips or p["nan"] in ("none", "propagate") else "JAX has no such rule for NaN"


@jitted
def scan(values: Any, *, combine: str, axis: int, nan: str, dtype: Any, **_: Any) -> Any:
    if combine == "last_nonzero":
        return jax.lax.associative_scan(lambda a, b: jnp.where(b != 0, b, a), values, axis=axis)
    if combine in ("min", "max"):
        return getattr(jax.lax, "cum" + combine)(values, axis)
    fold = getattr(jnp, ("nancum" if nan == "skip" else "cum") + NAMES.get(combine, combine))
    return fold(values, axis, dtype)


@jitted
def select(values: Any, flags: Any, **_: Any) -> Any:
    return jnp.compress(flags, values, size=values.size), jnp.count_nonzero(flags)


def decline_sort(_call: Any, p: dict[str, Any]) -> str | None:
    plain = p["nan"] != "by_sign" and p["zeros"] == "equal"
    return None if plain else "JAX sorts every NaN as the greatest, and the zeros as equal"


@jitted
def sort(keys: Any, values: Any = None, *, descending: int, stable: int, **_: Any) -> Any:
    options = {"stable": bool(stable), "descending": bool(descending)}
    if values is None:
        return jnp.sort(keys, **options)
    order = jnp.argsort(keys, **options)
    return jnp.take_along_axis(keys, order, -1), jnp.take_along_axis(values, order, -1)


def decline_histogram(call: Any, p: dict[str, Any]) -> str | None:
    samples = call.inputs[0]
    if samples.ndim > 2 or (p["outside"], p["upper"]) != ("drop", "closed"):
        return "jnp.histogram counts one batch, drops what is outside and counts x = max"
    if samples.type not in ("f32", "f64") or samples.size > 1 << 24:
        return "jnp.histogram bins and counts in the samples' floating type"
    return None


@jitted
def histogram(values: Any, *, bins: int, dtype: Any, **p: Any) -> Any:
    return jnp.histogram(values, bins, (p["min"], p["max"]))[0].astype(dtype)


def decline_gradient(call: Any, _p: dict[str, Any]) -> str | None:
    return "jnp.gradient needs two samples" if min(call.inputs[0].shape[-2:]) < 2 else None


@jitted
def gradient(values: Any, **_: Any) -> Any:
    return jnp.gradient(values, axis=(values.ndim - 2, values.ndim - 1))


def decline_equal(call: Any, p: dict[str, Any]) -> str | None:
    a, b = call.inputs
    plain = a.type == b.type and a.type[0] != "c" and p["atol"] == 0
    return None if plain else "array_equal has no tolerance, and ignores types and complex parts"


@jitted
def equal(a: Any, b: Any, **_: Any) -> Any:
    return jnp.array_equal(a, b, equal_nan=True)


@jitted
def transpose(values: Any, *, first: int, second: int, **_: Any) -> Any:
    return jnp.swapaxes(values, first, second)


@jitted
def gather(values: Any, indices: Any, *, axis: int, form: str, **_: Any) -> Any:
    return (jnp.take if form == "take" else jnp.take_along_axis)(values, indices, axis)


def decline_scatter(call: Any, p: dict[str, Any]) -> str | None:
    rounds = p["combine"] == "sum" and call.inputs[0].type in HALF_TYPES
    return "JAX rounds a half-type sum after each update" if rounds else None


@jitted
def scatter(values: Any, indices: Any, updates: Any, *, axis: int, form: str, **p: Any) -> Any:
    along = jnp.indices(indices.shape, sparse=True)
    index = [slice(None)] * values.ndim if form == "take" else list(along)
    index[axis] = indices
    return getattr(values.at[tuple(index)], p["combine"].replace("sum", "add"))(updates)


def decline_top_k(_call: Any, p: dict[str, Any]) -> str | None:
    plain = p["combine"] == "max" and p["nan"] == "none"
    return None if plain else "lax.top_k finds the largest, and does not say where NaN ranks"


@jitted
def top_k(values: Any, *, k: int, axis: int, **_: Any) -> Any:
    best, indices = jax.lax.top_k(values, k, axis=axis)
    return best, indices.astype(jnp.int64)


def decline_segmented_reduce(call: Any, p: dict[str, Any]) -> str | None:
    if p["combine"] not in ("sum", "product", "min", "max") or p["has_init"] or p["axis"] != 0:
        return "JAX has segment_sum, _prod, _min and _max, along the first axis"
    if call.outputs[0].type != call.inputs[0].type:
        return "JAX reduces segments in the values' type"
    return None if p["nan"] in ("none", "propagate") else "JAX propagates NaN"


@jitted
def segmented_reduce(values: Any, offsets: Any, *, combine: str, **_: Any) -> Any:
    segment_of = jnp.searchsorted(offsets, jnp.arange(len(values)), side="right") - 1
    fold = getattr(jax.ops, "segment_" + NAMES.get(combine, combine))
    return fold(values, segment_of, len(offsets) - 1, indices_are_sorted=True)


def decline_half_types(call: Any, _p: dict[str, Any]) -> str | None:
    return "JAX rounds each step to the half type" if call.inputs[0].type in HALF_TYPES else None


@jitted
def softmax(values: Any, *, axis: int, log: int, **_: Any) -> Any:
    return (jax.nn.log_softmax if log else jax.nn.softmax)(values, axis)


def decline_normalize(call: Any, p: dict[str, Any]) -> str | None:
    return "JAX has no RMS norm" if p["kind"] == "rms" else decline_half_types(call, p)


@jitted
def normalize(values: Any, weight: Any, bias: Any = 0, *, eps: float, **_: Any) -> Any:
    return jax.nn.standardize(values, epsilon=eps, algorithm="stable") * weight + bias


@jitted
def matmul(a: Any, b: Any, *, precision: str, dtype: Any) -> Any:
    least = "highest" if precision == "input" else "tensorfloat32"
    return jnp.matmul(a, b, precision=least, preferred_element_type=dtype)


def decline_attention(call: Any, p: dict[str, Any]) -> str | None:
    q, _, v = call.inputs
    if q.type == "f64":
        return "dot_product_attention takes its softmax in f32"
    if q.type == "f16":
        return "under jit, the CPU refuses the precision that dot_product_attention asks for in f16"
    if q.shape[-1] != v.shape[-1]:
        return "dot_product_attention has one head size"
    return "is_causal is aligned at the top left" if p["causal"] == "bottom_right" else None


@jitted
def attention(*qkv: Any, causal: str, scale: float, **_: Any) -> Any:
    by_position = (x.swapaxes(1, 2) for x in qkv)
    options = {"scale": scale or None, "is_causal": causal != "none"}
    return jax.nn.dot_product_attention(*by_position, **options).swapaxes(1, 2)


DECLINERS = {
    "attention": decline_attention,
    "equal": decline_equal,
    "gradient": decline_gradient,
    "histogram": decline_histogram,
    "normalize": decline_normalize,
    "reduce": decline_reduce,
    "scan": decline_scan,
    "scatter": decline_scatter,
    "segmented_reduce": decline_segmented_reduce,
    "softmax": decline_half_types,
    "sort": decline_sort,
    "top_k": decline_top_k,
}
