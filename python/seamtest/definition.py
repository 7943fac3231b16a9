"""`@seamtest.op`: an operation as a signature and a reference function."""

from __future__ import annotations

import functools
import numbers
import re
from collections.abc import Callable, Iterable, Mapping
from typing import Any, Literal


def join_words(words: str | Iterable[str]) -> str:
    return words if isinstance(words, str) else " ".join(words)


def is_held_by_a_double(value: object) -> bool:
    if isinstance(value, numbers.Integral):
        return not isinstance(value, bool) and abs(int(value)) <= 2**53
    return isinstance(value, numbers.Real)


def spell_values(values: Iterable[object]) -> dict[str, object]:
    """Each value of a parameter by its word in a case id. A word that is no number is quoted."""
    listed = list(values)
    if all(isinstance(value, bool) for value in listed):
        return {str(value).lower(): value for value in listed}
    if all(map(is_held_by_a_double, listed)):
        return {str(value): value for value in listed}
    words = [re.sub(r"[^\w.+-]+", "_", str(value), flags=re.ASCII).strip("_") for value in listed]
    if len({word.lower() for word in words if word}) < len(words):  # as for "a<b" and "a>b"
        words = [f"{word or 'value'}_{place}" for place, word in enumerate(words, 1)]
    return {f"'{word}'": value for word, value in zip(words, listed, strict=True)}


class Definition:
    """What `op` makes of a reference function. Calling it calls that function."""

    def __init__(
        self,
        reference: Callable[..., Any],
        texts: dict[str, str],
        words: dict[str, dict[str, object]],
        where: Callable[..., object] | None,
        accept: Callable[..., object] | None,
        slack: float,
        arrays: str,
    ) -> None:
        functools.update_wrapper(self, reference)
        self.reference = reference
        self.texts = texts  # the members of a `seam_op` in <seam/op.h>
        self.words = words  # for each parameter, the Python value behind each word
        self.where = where
        self.accept = accept
        self.slack = slack
        self.arrays = arrays

    def __call__(self, *inputs: Any, **params: Any) -> Any:
        return self.reference(*inputs, **params)

    def __repr__(self) -> str:
        return f"<operation {self.texts['name']}: {self.texts['signature']}>"


def op(
    signature: str,
    *,
    types: Mapping[str, str | Iterable[str]] | None = None,
    params: Mapping[str, object] | None = None,
    values: Mapping[str, str] | None = None,
    where: Callable[..., object] | None = None,
    empty: str | Iterable[str] = "",
    exact: Literal["bits", "integers"] | None = None,
    accept: Callable[..., object] | None = None,
    slack: float = 1,
    work: str | int = "",
    arrays: Literal["numpy", "torch"] = "numpy",
    name: str | None = None,
) -> Callable[[Callable[..., Any]], Definition]:
    """Defines an operation by its reference, which gets every float as a float64.

        @seamtest.op("x: T[M,N] -> y: T[M]", types={"T": "f16 f32"})
        def row_sum(x):
            return x.sum(-1)

    signature: the inputs and outputs, each as `name: TYPE[EXTENTS]`.
    types: each type variable's types; `{"T,A": "f16,f32 i8,i32"}` ties two.
    params: each parameter's values: a list, or a range of integers such as `"1..N"`.
    values: what an input may hold, such as `"index(V)"` or `"range(-9,9) or -inf"`.
    where: a function of the extents and parameters that it names, false where there is no meaning.
    empty: the extents that may be 0.
    exact: `"bits"` if it only moves or compares data, `"integers"` if it is a sum of products.
    accept: `accept(inputs, expected, observed, **params)`, where several answers are right.
    slack: multiplies the allowance for rounding errors.
    work: the cost of a call, such as `"2*M*N*K"`; by default the product of the extents.
    arrays: the library whose arrays the reference gets.
    name: by default the function's.
    """
    if not isinstance(signature, str):
        raise TypeError('give the signature first: @seamtest.op("x: T[N] -> y: T[N]", types=...)')
    if arrays not in ("numpy", "torch"):
        raise ValueError(f'arrays is {arrays!r}, expected "numpy" or "torch"')
    if not slack > 0:
        raise ValueError(f"slack is {slack!r}, expected a positive number")
    for what, given in (("types", types), ("params", params), ("values", values)):
        if not isinstance(given, Mapping | None):
            raise TypeError(f"{what} is {given!r}, expected a dict")
    spelt, words = {}, {}
    for param, choices in (params or {}).items():
        if isinstance(choices, range) and choices.step == 1:
            spelt[param] = f"{choices.start}..{choices.stop - 1}"
        elif isinstance(choices, str):
            spelt[param] = choices
        else:
            listed = spell_values(choices if isinstance(choices, Iterable) else [choices])
            spelt[param] = " ".join(listed)
            words[param] = {word.strip("'"): value for word, value in listed.items()}

    def define(reference: Callable[..., Any]) -> Definition:
        texts = {
            "name": name or getattr(reference, "__name__", ""),
            "signature": signature,
            "types": "; ".join(f"{k}: {join_words(v)}" for k, v in (types or {}).items()),
            "params": "; ".join(f"{k}: {v}" for k, v in spelt.items()),
            "values": "; ".join(f"{k}: {v}" for k, v in (values or {}).items()),
            "empty": join_words(empty),
            "exact": exact or "",
            "work": str(work),
            "summary": (reference.__doc__ or "").strip().partition("\n")[0][:200],
        }
        return Definition(reference, texts, words, where, accept, slack, arrays)

    return define
