"""NumPy, called as its own documentation would. docs/adapters.md lists the calls."""

import hashlib
from collections.abc import Callable
from typing import Any

import numpy as np

__version__ = np.__version__
KEEPS_SUBNORMALS = True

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
    return True


def identity(combine: str, dtype: Any) -> Any:
    if combine not in ("min", "max"):
        return 1 if combine in ("product", "all") else 0
    if dtype.kind == "f":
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


def copy(source: Array, *, out: Array) -> None:
    np.copyto(out, source)
