"""NumPy, called as its own documentation would. docs/python-adapters.md lists the calls."""

import hashlib
from collections.abc import Callable
from typing import Any

import numpy as np

__version__ = np.__version__
KEEPS_SUBNORMALS = True
OPERATIONS = "transpose gather scatter top_k segmented_reduce softmax normalize matmul attention"

Array = np.ndarray[Any, Any]
# Applies a ufunc along an axis, starting from a seed unless that is None, and writes to an array.
Engine = Callable[[np.ufunc, Array, Any, Array], object]

UFUNCS: dict[str, np.ufunc] = {
    "sum": np.add,
    "product": np.multiply,
    "min": np.minimum,
    "max": np.maximum,
    "count": np.add,
    "all": np.logical_and,
    "any": np.logical_or,
}

np.seterr(all="ignore")  # infinities and NaNs are there on purpose


def supports(call: Any) -> bool | str:
    first = call.inputs[0]
    if call.op == "gradient" and min(first.shape[-2:]) < 2:
        return "np.gradient needs two samples along each axis"
    if call.params.get("precision") == "input" and first.type[0] in "iu":
        return counts_bytes(first.dtype, **call.params) or "np.histogram bins integers as floats"
    if call.op == "sort" and (call.params["nan"] == "by_sign" or call.params["zeros"] == "signed"):
        return "NumPy sorts every NaN last, and the zeros as equal"
    if (call.op, call.params.get("combine")) == ("scatter", "sum") and first.type.endswith("f16"):
        return "np.add.at rounds a half-type sum after each update"
    return True


def identity(combine: str, dtype: Any) -> Any:
    if combine not in ("min", "max"):
        return 1 if combine in ("product", "all") else 0
    if dtype.kind not in "iu":
        return np.inf if combine == "min" else -np.inf
    return np.iinfo(dtype).max if combine == "min" else np.iinfo(dtype).min


def prepend(seed: Any, x: Array, axis: int, dtype: Any) -> Array:
    first = np.full(x.shape[:axis] + (1,) + x.shape[axis + 1 :], seed, dtype)
    return np.concatenate((first, x), axis, dtype=dtype, casting="unsafe")


def fold(engine: Engine, x: Array, out: Array, p: dict[str, Any], needs_seed: bool = False) -> None:
    """Turns `combine`, `nan` and `init` into a ufunc, its operand and a seed for `engine`."""
    combine, axis = p["combine"], p["axis"]
    neutral = identity(combine, out.dtype)
    seed = out.dtype.type(p["init"]) if p.get("has_init") else neutral if needs_seed else None
    if combine == "last_nonzero":  # the usual forward fill: the greatest index of a non-zero
        index = np.arange(1, x.shape[axis] + 1).reshape((-1,) + (1,) * (x.ndim - 1 - axis))
        latest = np.empty(out.shape, np.intp)
        engine(np.maximum, index * (x != 0), None if seed is None else 0, latest)
        out[...] = np.take_along_axis(prepend(seed or 0, x, axis, x.dtype), latest, axis)
        return
    ufunc = UFUNCS[combine]
    if combine in ("count", "all", "any"):
        x, out = x != 0, out if combine == "count" else out.view(bool)
    elif p["nan"] == "skip_unless_all":
        ufunc = np.fmin if combine == "min" else np.fmax
    elif p["nan"] in ("skip", "replace"):
        x = np.where(
            np.isnan(x), x.dtype.type(neutral if p["nan"] == "skip" else p["nan_value"]), x
        )
    engine(ufunc, x, seed, out)


def run_heads(keys: Array) -> Array:
    heads = np.ones(keys.size, bool)
    np.not_equal(keys[1:], keys[:-1], out=heads[1:])
    return heads


def reduce(values: Array, *, out: Array, **p: Any) -> None:
    def engine(ufunc: np.ufunc, x: Array, seed: Any, into: Array) -> None:
        initial = {} if seed is None else {"initial": seed}
        ufunc.reduce(x, p["axis"], into.dtype, into, keepdims=True, **initial)

    fold(engine, values, out, p, needs_seed=values.shape[p["axis"]] == 0)


def reduce_by_key(keys: Array, values: Array, *, out: tuple[Array, ...], **p: Any) -> None:
    def engine(ufunc: np.ufunc, x: Array, _seed: None, into: Array) -> None:
        ufunc.reduceat(x, starts, p["axis"], into.dtype, into)

    starts = np.flatnonzero(run_heads(keys))
    out[0][: starts.size] = keys[starts]
    out[2][0] = starts.size
    fold(engine, values, out[1][(slice(None),) * p["axis"] + (slice(starts.size),)], p)


def segmented_reduce(values: Array, offsets: Array, *, out: Array, **p: Any) -> None:
    def engine(ufunc: np.ufunc, x: Array, seed: Any, into: Array) -> None:
        x = x[(*before, slice(offsets[-1]))]
        if seed is None:
            ufunc.reduceat(x, starts, p["axis"], into.dtype, into)
            return
        into[...] = seed  # for an empty segment, reduceat would give the next element
        totals = ufunc.reduceat(x, starts[is_filled], p["axis"], into.dtype)
        into[(*before, is_filled)] = ufunc(seed, totals) if p["has_init"] else totals

    before = (slice(None),) * p["axis"]
    starts, is_filled = offsets[:-1], offsets[:-1] < offsets[1:]
    fold(engine, values, out, p, needs_seed=not is_filled.all())


def scan(values: Array, *, out: Array, **p: Any) -> None:
    def engine(ufunc: np.ufunc, x: Array, seed: Any, into: Array) -> None:
        if seed is None:
            ufunc.accumulate(x, axis, into.dtype, into)
            return
        running = ufunc.accumulate(prepend(seed, x, axis, into.dtype), axis, into.dtype)
        into[...] = np.delete(running, -1 if p["exclusive"] else 0, axis)

    axis = p["axis"]
    fold(engine, values, out, p, needs_seed=p["exclusive"])


def scan_by_key(keys: Array, values: Array, *, out: Array, **p: Any) -> None:
    """NumPy has no such call. This doubles the reach of a masked ufunc until it spans each run."""

    def engine(ufunc: np.ufunc, x: Array, seed: Any, into: Array) -> None:
        lines = np.moveaxis(x, p["axis"], -1).astype(into.dtype)
        if p["exclusive"]:
            lines = np.roll(lines, 1, -1)
            lines[..., heads] = seed
        elif seed is not None:
            lines[..., heads] = ufunc(seed, lines[..., heads])
        for shift in (1 << bit for bit in range(int(place.max(initial=0)).bit_length())):
            later = lines[..., shift:]
            np.copyto(later, ufunc(lines[..., :-shift], later), where=place[shift:] >= shift)
        into[...] = np.moveaxis(lines, -1, p["axis"])

    heads = run_heads(keys)
    place = np.arange(keys.size)
    place -= np.maximum.accumulate(place * heads)
    fold(engine, values, out, p, needs_seed=p["exclusive"])


def arg_reduce(values: Array, *, combine: str, axis: int, nan: str) -> tuple[Array, Array]:
    find = getattr(np, ("nanarg" if nan == "skip" else "arg") + combine)
    indices = find(values, axis, keepdims=True)
    return np.take_along_axis(values, indices, axis), indices


def gradient(values: Array) -> Any:
    return np.gradient(values, axis=(-2, -1))


def counts_bytes(dtype: Any, **p: Any) -> bool:
    """Whether every u8 value has a bin of its own, which is np.bincount's job."""
    return bool(dtype == "uint8" and (p["min"], p["max"], p["bins"]) == (0, 256, 256))


def histogram(values: Array, *, out: Array, **p: Any) -> None:
    low, high = np.float64(p["min"]), np.float64(p["max"])  # the edges take the limits' type
    for batch in np.ndindex(out.shape[:-1]):
        samples = values[batch].ravel()
        if counts_bytes(samples.dtype, **p):
            out[batch] = np.bincount(samples, minlength=256)
            continue
        if p["outside"] == "clamp":
            samples = np.clip(samples, low, high)
        elif p["upper"] == "open":
            samples = samples[samples != high]
        out[batch] = np.histogram(samples, p["bins"], (low, high))[0]


def parts(x: Array) -> tuple[Array, ...]:
    return (x.real, x.imag) if x.dtype.kind == "c" else (x,)


def equal(a: Array, b: Array, *, atol: float) -> bool:
    if (a.dtype, a.shape) != (b.dtype, b.shape):
        return False
    if np.array_equal(a, b):
        return True
    return a.dtype.kind in "fc" and all(
        np.all((x == y) | (np.isnan(x) & np.isnan(y)) | (np.abs(x - y) < atol))
        for x, y in zip(parts(a), parts(b), strict=True)
    )


def hash(*tensors: Array, out: Array) -> None:
    """NumPy has no such call. This digests the bytes, with one form for zero and one for NaN."""
    for index, x in enumerate(tensors):
        digest = hashlib.sha256(repr((x.dtype.str, x.shape)).encode())
        for part in parts(x):
            if part.dtype.kind == "f":
                part = part + part.dtype.type(0)
                part[np.isnan(part)] = np.nan
            digest.update(part.ravel().view(np.uint8).data)
        out[index] = int.from_bytes(digest.digest()[:8], "little")


def select(values: Array, flags: Array, *, out: tuple[Array, Array]) -> None:
    kept = np.flatnonzero(flags != 0)
    np.take(values, kept, out=out[0][: kept.size], mode="clip")  # the default mode buffers `out`
    out[1][0] = kept.size


def sort(keys: Array, values: Array | None = None, *, out: Any, **p: Any) -> Any:
    # Equal integers cannot be told apart, so they may always take the faster, vectorised sort.
    stable = p["stable"] and (values is not None or keys.dtype.kind == "f")
    kind: Any = "stable" if stable else "quicksort"
    step = -1 if p["descending"] else 1  # reversed twice, ties keep their order
    if values is None:
        np.copyto(out, keys)
        out[..., ::step].sort(kind=kind)
        return out
    order = np.argsort(keys[..., ::step], kind=kind)[..., ::step]
    return tuple(np.take_along_axis(x[..., ::step], order, -1) for x in (keys, values))


def transpose(values: Array, *, first: int, second: int, out: Array) -> None:
    np.copyto(out, values.swapaxes(first, second))


def gather(values: Array, indices: Array, *, axis: int, form: str, out: Array) -> Array:
    if form == "along":
        return np.take_along_axis(values, indices, axis)
    return np.take(values, indices, axis, out, mode="clip")


def scatter(values: Array, indices: Array, updates: Array, *, out: Array, **p: Any) -> None:
    if p["in_place"] == "none":
        np.copyto(out, values)
    cells: list[Any] = [slice(None)] * out.ndim
    if p["form"] == "along" and out.ndim > 1:
        cells = list(np.indices(indices.shape, sparse=True))
    cells[p["axis"]] = indices
    if p["combine"] == "set":
        out[tuple(cells)] = updates
    else:
        UFUNCS[p["combine"]].at(out, tuple(cells), updates)


def top_k(values: Array, *, k: int, axis: int, combine: str, ties: str, sorted: int) -> Any:
    lines = np.moveaxis(values, axis, -1)
    length, step = lines.shape[-1], -1 if combine == "max" else 1
    if ties == "first" or k == 0:  # a partition breaks ties in any way
        order = np.argsort(lines[..., ::step], kind="stable")[..., ::step][..., :k]
        best = order if step == 1 else length - 1 - order
    else:
        best = np.argpartition(lines, k - 1 if step == 1 else -k)[..., ::step][..., :k]
        if sorted:
            order = np.argsort(np.take_along_axis(lines, best, -1))[..., ::step]
            best = np.take_along_axis(best, order, -1)
    indices = np.moveaxis(best, -1, axis)
    return np.take_along_axis(values, indices, axis), indices


def widened(x: Array) -> Array:
    """NumPy would round each step on a half type."""
    return x.astype(np.float32) if x.itemsize == 2 else x


def softmax(values: Array, *, axis: int, log: int, out: Array) -> None:
    """NumPy has no such call, nor `normalize` or `attention`. These are the usual few lines."""
    x = widened(values)
    shifted = x - x.max(axis, keepdims=True, initial=-np.inf)
    if log:
        np.subtract(shifted, np.log(np.exp(shifted).sum(axis, keepdims=True)), out)
    else:
        np.exp(shifted, shifted)
        np.divide(shifted, shifted.sum(axis, keepdims=True), out)


def normalize(values: Array, weight: Array, bias: Any = None, *, out: Array, **p: Any) -> None:
    x, length = widened(values), values.shape[-1]
    if p["kind"] == "layer":
        x = x - x.sum(-1, keepdims=True) / length
    scaled = x / np.sqrt(np.vecdot(x, x)[..., None] / length + p["eps"])
    if bias is None:
        np.multiply(scaled, widened(weight), out)
    else:
        np.add(np.multiply(scaled, widened(weight), scaled), widened(bias), out)


def matmul(a: Array, b: Array, *, out: Array) -> None:
    np.matmul(a, b, out, dtype=np.int32 if a.dtype == np.int8 else None)


def attention(q: Array, k: Array, v: Array, *, causal: str, scale: float, out: Array) -> None:
    (batches, heads, queries, depth), (_, groups, keys, _) = q.shape, k.shape
    if out.size == 0:
        return
    grouped = widened(q).reshape(batches, groups, heads // groups, queries, depth)
    scores = grouped @ widened(k).mT[:, :, None]
    scores *= scale or max(depth, 1) ** -0.5
    if causal != "none":
        is_seen = np.tri(queries, keys, keys - queries if causal == "bottom_right" else 0, bool)
        np.copyto(scores, -np.inf, where=~is_seen)
    softmax(scores, axis=-1, log=0, out=scores)
    np.matmul(scores, widened(v)[:, :, None], out.reshape(*grouped.shape[:-1], -1))


def copy(source: Array, *, out: Array) -> None:
    np.copyto(out, source)
