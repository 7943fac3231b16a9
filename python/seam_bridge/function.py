"""Which callables of a module are meant for seam, and which arguments each takes."""

from __future__ import annotations

import ast
import inspect
import re
import sys
from collections.abc import Callable
from itertools import takewhile
from typing import Any

from seam_bridge.call import Call
from seam_bridge.operation import OPERATIONS

# Their functions share names with operations: sort, select, histogram, gradient, equal, copy.
LIBRARIES = ("numpy", "torch", "cupy", "jax.numpy", "scipy", "torch.nn.functional")


def is_from_standard_library(name: str, function: object) -> bool:
    """Whether it is only there through an import such as `from functools import reduce`."""
    home = getattr(function, "__module__", None) or ""
    return home in sys.stdlib_module_names and getattr(sys.modules[home], name, None) is function


def is_from_array_library(name: str, function: object) -> bool:
    loaded = (vars(sys.modules[library]) for library in LIBRARIES if library in sys.modules)
    return any(namespace.get(name) is function for namespace in loaded)


def names_on_offer(source: bytes) -> set[str]:
    """What a file assigns, as in `sort = np.sort`, or imports by name and has no use for itself."""
    nodes = list(ast.walk(ast.parse(source)))
    names = [node for node in nodes if isinstance(node, ast.Name)]
    imported = {node.asname or node.name for node in nodes if isinstance(node, ast.alias)}
    assigned = {name.id for name in names if isinstance(name.ctx, ast.Store)}
    return assigned | (imported - {name.id for name in names})


def documented_parameters(function: object) -> list[inspect.Parameter] | None:
    """pybind11 and nanobind give a signature only as text: `scan(values: T, axis: int = 0)`."""
    lines = (getattr(function, "__doc__", None) or "").splitlines()
    if "Overloaded function." in lines:
        lines = lines[1:]
    found = (re.fullmatch(r"(?:1\. )?\w+\((.*?)\)(?: -> .*)?", line) for line in lines[:3])
    text = next((match[1] for match in found if match), None)
    if text is None:
        return None
    nested = 1
    while nested:  # a type or a default may hold commas
        text, nested = re.subn(r"\[[^][]*\]|\([^()]*\)|<[^<>]*>", "", text)
    kinds = {"": inspect.Parameter.POSITIONAL_OR_KEYWORD, "**": inspect.Parameter.VAR_KEYWORD}
    parts = (re.match(r"\s*(\**)([A-Za-z_]\w*)[^=]*(=?)", part) for part in text.split(","))
    return [
        inspect.Parameter(
            part[2],
            kinds.get(part[1], inspect.Parameter.VAR_POSITIONAL),
            default=None if part[3] else inspect.Parameter.empty,
        )
        for part in parts
        if part
    ]


def count_inputs(call: Call) -> int:
    """Absent ones too. The benchmarks' `copy` has no description."""
    return max(len(OPERATIONS[call.op].inputs), len(call.inputs))


class Function:
    """A callable that is given only the keyword arguments that it names."""

    def __init__(self, function: Callable[..., Any]) -> None:
        self.function = function
        self.is_native = False
        parameters: list[inspect.Parameter] | None
        try:
            parameters = list(inspect.signature(function).parameters.values())
        except (TypeError, ValueError):
            self.is_native = True
            parameters = documented_parameters(function)
        self.has_signature = parameters is not None
        self.takes_all = any(p.kind is p.VAR_KEYWORD for p in parameters or ())
        self.names = [p.name for p in parameters or () if p.kind is not p.VAR_KEYWORD]
        self.keyword_only = [p.name for p in parameters or () if p.kind is p.KEYWORD_ONLY]
        self.required = [
            p.name
            for p in parameters or ()
            if p.default is p.empty and p.kind not in (p.VAR_KEYWORD, p.VAR_POSITIONAL)
        ]

    def takes(self, name: str) -> bool:
        return self.takes_all or name in self.names

    def keywords(self, call: Call, places: int) -> dict[str, Any]:
        """The parameters that it takes, and the extents that it needs."""
        params = {name: value for name, value in call.params.items() if self.takes(name)}
        return self.extents_needed(call, places) | params

    def extents_needed(self, call: Call, places: int) -> dict[str, int]:
        """None in the tensors' `places`, or with a default: `B` may be a bias, `K=128` a tile."""
        later = {*self.names[places:], *self.keyword_only}
        return {k: size for k, size in call.extents.items() if k in later and k in self.required}

    def inputs_by_keyword(self, call: Call) -> list[str]:
        """The last of the operation's inputs, if it names them after a `*`."""
        names = [each["name"] for each in OPERATIONS[call.op].inputs]
        return [*takewhile(self.keyword_only.__contains__, reversed(names))][::-1]

    def arguments(self, call: Call, inputs: list[Any]) -> tuple[list[Any], dict[str, Any]]:
        """An optional input that is absent is left out, or is None if the function needs it."""
        keywords = self.keywords(call, count_inputs(call))
        if self.is_native:
            return inputs, keywords
        named = self.inputs_by_keyword(call) if self.keyword_only else []
        places = count_inputs(call) - len(named)
        keywords |= {name: None for name in named if name in self.required}
        keywords |= zip(named, inputs[places:], strict=False)
        absent = min(places, self.count_tensors(call)) - len(inputs)
        return inputs[:places] + [None] * absent, keywords

    def count_tensors(self, call: Call) -> int:
        """How many arguments it must be given by position."""
        extents = self.extents_needed(call, count_inputs(call))
        by_name = {*call.params, *extents, *self.keyword_only, "out"}
        return sum(name not in by_name for name in self.required)

    def takes_outputs_by_position(self, call: Call) -> bool:
        """As `scan(arg0, arg1)` does, whose binding names no arguments."""
        every = len(call.inputs) + len(call.outputs)
        return self.is_native and "out" not in self.names and self.count_tensors(call) == every

    def why_not_callable(self, call: Call) -> str | None:
        if not self.is_native or self.takes_outputs_by_position(call):
            return None
        if self.has_signature and self.count_tensors(call) <= len(call.inputs):
            return None
        return (
            f"cannot tell which arguments the compiled function {call.op} takes: "
            f"call it from a `def {call.op}(...)` in Python"
        )
